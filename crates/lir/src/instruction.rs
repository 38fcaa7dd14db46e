//! Instructions and terminators.

use crate::{Block, Convention, FamilyId, FunctionId, Module, Signature, Type, Value, Values};

/// An operation on two values of one type, with a result of that type. Integers wrap.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BinaryOp {
    Add,
    Sub,
    Mul,
    /// Like `Add`, `Sub` and `Mul`, but signed overflow is undefined, which helps loop analysis.
    AddInRange,
    SubInRange,
    MulInRange,
    /// Division and remainder are undefined for a zero divisor and for the signed `MIN / -1`.
    SignedDiv,
    UnsignedDiv,
    SignedRem,
    UnsignedRem,
    And,
    Or,
    Xor,
    /// Shifts are undefined unless the amount is less than the width.
    ShiftLeft,
    SignedShiftRight,
    UnsignedShiftRight,
    FloatAdd,
    FloatSub,
    FloatMul,
    FloatDiv,
    /// The remainder of truncating division, as C's `fmod`.
    FloatRem,
    /// The lesser or greater operand; if one is a NaN, the other.
    FloatMin,
    FloatMax,
    /// The magnitude of the first operand with the sign of the second.
    CopySign,
}

/// An operation whose result has the type of its operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnaryOp {
    /// Counting zeros gives the width for an operand of zero.
    LeadingZeros,
    TrailingZeros,
    PopulationCount,
    /// Requires a width that is a multiple of 16.
    ByteSwap,
    FloatNegate,
    FloatAbs,
    SquareRoot,
    Floor,
    Ceiling,
    RoundTowardZero,
    RoundHalfAway,
    RoundHalfEven,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OverflowOp {
    SignedAdd,
    UnsignedAdd,
    SignedSub,
    UnsignedSub,
    SignedMul,
    UnsignedMul,
}

/// A comparison of two integers or two pointers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum IntCondition {
    Equal,
    NotEqual,
    SignedLess,
    SignedLessOrEqual,
    SignedGreater,
    SignedGreaterOrEqual,
    UnsignedLess,
    UnsignedLessOrEqual,
    UnsignedGreater,
    UnsignedGreaterOrEqual,
}

/// With a NaN operand only `NotEqual` and `Unordered` hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FloatCondition {
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    Unordered,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Conversion {
    Truncate,
    ZeroExtend,
    SignExtend,
    FloatTruncate,
    FloatExtend,
    /// Rounds toward zero. Undefined when the result does not fit.
    FloatToSigned,
    FloatToUnsigned,
    SignedToFloat,
    UnsignedToFloat,
    PointerToInt,
    IntToPointer,
    /// Between an integer and a float of the same width.
    Bitcast,
}

/// How an atomic update combines what is in memory with its operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AtomicOp {
    Exchange,
    Add,
    And,
    Or,
    Xor,
}

/// A part of memory. Accesses to two different numbered regions never overlap.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Region {
    /// May overlap anything.
    #[default]
    Unknown,
    Numbered(u32),
}

/// What is known about a load or a store. The default claims only natural alignment.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Access {
    pub region: Region,
    /// In bytes. `None` is the type's size rounded up to a power of two, and at most 8.
    pub alignment: Option<u32>,
    /// Loads only: the memory never changes while the program runs.
    pub invariant: bool,
    /// Loads only: the load stays even if its result is unused, and so does everything stored in that object.
    pub volatile: bool,
    /// Loads of pointers only.
    pub non_null: bool,
    /// Loads of integers only: the value lies in `start..end`, which may wrap around.
    pub range: Option<(u64, u64)>,
}

impl Access {
    pub const ANY: Access = Access {
        region: Region::Unknown,
        alignment: None,
        invariant: false,
        volatile: false,
        non_null: false,
        range: None,
    };
    pub const INVARIANT: Access = Access { invariant: true, ..Access::ANY };

    pub const fn region(region: Region) -> Self {
        Access { region, ..Access::ANY }
    }

    pub const fn aligned(self, alignment: u32) -> Self {
        Access { alignment: Some(alignment), ..self }
    }

    pub const fn non_null(self) -> Self {
        Access { non_null: true, ..self }
    }

    pub const fn in_range(self, start: u64, end: u64) -> Self {
        Access { range: Some((start, end)), ..self }
    }

    pub fn alignment_for(&self, ty: Type) -> u32 {
        self.alignment.unwrap_or(ty.bytes().next_power_of_two().min(8))
    }
}

#[derive(Clone, Debug)]
pub enum Callee {
    Direct(FunctionId),
    Indirect { code: Value, signature: Box<Signature>, family: Option<FamilyId> },
}

/// An operation. The [`Builder`](crate::Builder) method of the same name states its contract.
#[derive(Clone, Debug)]
pub enum Instruction {
    Binary(BinaryOp, Value, Value),
    Unary(UnaryOp, Value),
    Overflowing(OverflowOp, Value, Value),
    MultiplyAdd(Value, Value, Value),
    Compare(IntCondition, Value, Value),
    CompareFloats(FloatCondition, Value, Value),
    Convert(Conversion, Value),
    Select { condition: Value, if_true: Value, if_false: Value },
    Index { base: Value, index: Value, stride: u64 },
    Load { address: Value, access: Access },
    Store { value: Value, address: Value, access: Access },
    CopyMemory { destination: Value, source: Value, size: Value, alignment: u32, may_overlap: bool },
    FillMemory { destination: Value, byte: Value, size: Value, alignment: u32 },
    MatchBytes { group: Value, byte: Value },
    TopBitsOfBytes { group: Value },
    Call { callee: Callee, arguments: Values },
    Assume(Value),
    BeginLifetime(Value),
    EndLifetime(Value),
    MemoryBarrier,
    AtomicLoad { address: Value },
    AtomicStore { value: Value, address: Value },
    AtomicUpdate { op: AtomicOp, address: Value, operand: Value, region: Region },
    CompareExchange { address: Value, expected: Value, desired: Value },
    Fence,
}

impl Instruction {
    pub(crate) fn may_suspend(&self, module: &Module) -> bool {
        let signature = match self {
            Instruction::Call { callee: Callee::Direct(function), .. } => &module[*function].signature,
            Instruction::Call { callee: Callee::Indirect { signature, .. }, .. } => signature,
            _ => return false,
        };
        signature.convention == Convention::Suspending
    }

    pub(crate) fn marks_lifetime(&self) -> bool {
        matches!(self, Instruction::BeginLifetime(_) | Instruction::EndLifetime(_))
    }

    pub(crate) fn for_each_operand(&mut self, visit: &mut dyn FnMut(&mut Value)) {
        use Instruction::*;
        match self {
            MemoryBarrier | Fence => {}
            Unary(_, a)
            | Convert(_, a)
            | Assume(a)
            | BeginLifetime(a)
            | EndLifetime(a)
            | Load { address: a, .. }
            | AtomicLoad { address: a }
            | TopBitsOfBytes { group: a } => visit(a),
            Binary(_, a, b)
            | Overflowing(_, a, b)
            | Compare(_, a, b)
            | CompareFloats(_, a, b)
            | Index { base: a, index: b, .. }
            | Store { value: a, address: b, .. }
            | AtomicStore { value: a, address: b }
            | AtomicUpdate { address: a, operand: b, .. }
            | MatchBytes { group: a, byte: b } => [a, b].into_iter().for_each(visit),
            MultiplyAdd(a, b, c)
            | Select { condition: a, if_true: b, if_false: c }
            | CompareExchange { address: a, expected: b, desired: c }
            | CopyMemory { destination: a, source: b, size: c, .. }
            | FillMemory { destination: a, byte: b, size: c, .. } => [a, b, c].into_iter().for_each(visit),
            Call { callee, arguments } => {
                if let Callee::Indirect { code, .. } = callee {
                    visit(code);
                }
                arguments.iter_mut().for_each(visit);
            }
        }
    }
}

/// A block and the values for its parameters.
#[derive(Clone, Debug)]
pub struct Target {
    pub block: Block,
    pub arguments: Values,
}

impl From<Block> for Target {
    fn from(block: Block) -> Self {
        block.with(&[])
    }
}

/// How probable it is that a condition holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Likelihood {
    #[default]
    Unknown,
    Likely,
    Unlikely,
}

#[derive(Clone, Debug)]
pub enum Terminator {
    Jump(Target),
    Branch { condition: Value, likelihood: Likelihood, if_true: Target, if_false: Target },
    Switch { value: Value, cases: Vec<(u128, Target)>, default: Target },
    Return(Values),
    Unreachable,
}

impl Terminator {
    /// The outgoing edges: true before false, and a switch's default after its cases.
    pub fn targets(&self) -> Vec<&Target> {
        match self {
            Terminator::Jump(target) => vec![target],
            Terminator::Branch { if_true, if_false, .. } => vec![if_true, if_false],
            Terminator::Switch { cases, default, .. } => {
                cases.iter().map(|(_, target)| target).chain([default]).collect()
            }
            Terminator::Return(_) | Terminator::Unreachable => Vec::new(),
        }
    }

    pub(crate) fn targets_mut(&mut self) -> Vec<&mut Target> {
        match self {
            Terminator::Jump(target) => vec![target],
            Terminator::Branch { if_true, if_false, .. } => vec![if_true, if_false],
            Terminator::Switch { cases, default, .. } => {
                cases.iter_mut().map(|(_, target)| target).chain([default]).collect()
            }
            Terminator::Return(_) | Terminator::Unreachable => Vec::new(),
        }
    }

    pub(crate) fn for_each_operand(&mut self, visit: &mut dyn FnMut(&mut Value)) {
        match self {
            Terminator::Branch { condition: value, .. } | Terminator::Switch { value, .. } => visit(value),
            Terminator::Return(results) => results.iter_mut().for_each(&mut *visit),
            Terminator::Jump(_) | Terminator::Unreachable => {}
        }
        self.targets_mut().into_iter().flat_map(|target| &mut target.arguments).for_each(visit);
    }
}
