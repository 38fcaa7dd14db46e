//! The scalar types.

/// The type of a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    /// An integer of 1 to 128 bits. Operations, not types, are signed or unsigned.
    Int(u8),
    F16,
    F32,
    F64,
    Ptr,
}

impl Type {
    /// The type of conditions. In memory it is one byte that holds 0 or 1.
    pub const I1: Type = Type::Int(1);
    pub const I8: Type = Type::Int(8);
    pub const I16: Type = Type::Int(16);
    pub const I32: Type = Type::Int(32);
    pub const I64: Type = Type::Int(64);
    pub const I128: Type = Type::Int(128);

    pub fn bits(self) -> u32 {
        match self {
            Type::Int(bits) => bits.into(),
            Type::F16 => 16,
            Type::F32 => 32,
            Type::F64 | Type::Ptr => 64,
        }
    }

    /// The number of bytes that a load or a store touches.
    pub fn bytes(self) -> u32 {
        self.bits().div_ceil(8)
    }

    pub fn is_int(self) -> bool {
        matches!(self, Type::Int(_))
    }

    pub fn is_float(self) -> bool {
        matches!(self, Type::F16 | Type::F32 | Type::F64)
    }
}
