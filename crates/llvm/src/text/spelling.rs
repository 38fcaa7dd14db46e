//! How LLVM spells names, types, values and signatures.

use std::fmt::{self, Display, Formatter, Write};

use apus_lir::{
    Body, Convention, Extension, Linkage, Module, Param, Signature, Symbol, Type, Value, ValueKind,
};
use cranelift_entity::EntityRef;
use rustc_hash::FxHashSet;

/// What goes before item `index` of a list.
pub(super) fn separator(index: usize) -> &'static str {
    if index == 0 { "" } else { ", " }
}

/// Bytes as they are written between quotes.
pub(super) struct Escaped<'a>(pub &'a [u8]);

impl Display for Escaped<'_> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        self.0.iter().try_for_each(|&byte| match byte {
            b' '..=b'~' if byte != b'"' && byte != b'\\' => f.write_char(byte.into()),
            _ => write!(f, "\\{byte:02X}"),
        })
    }
}

/// The name of every symbol, with its `@`.
pub(super) struct Names {
    functions: Vec<String>,
    data: Vec<String>,
}

impl Names {
    pub(super) fn new(module: &Module) -> Self {
        let functions = || module.functions().map(|(_, function)| (&function.name, function.linkage));
        let data = || module.data().map(|(_, data)| (&data.name, data.linkage));
        let linked = functions().chain(data()).filter(|(_, linkage)| *linkage != Linkage::Internal);
        let mut taken: FxHashSet<String> = linked.map(|(name, _)| name.clone()).collect();
        let mut serial = 0;
        let mut spell = |(name, linkage): (&String, Linkage)| {
            let name = match linkage {
                Linkage::Internal => internal_name(name, &mut taken, &mut serial),
                Linkage::Export | Linkage::Import => name.clone(),
            };
            format!("@\"{}\"", Escaped(name.as_bytes()))
        };
        Names { functions: functions().map(&mut spell).collect(), data: data().map(&mut spell).collect() }
    }

    pub(super) fn of(&self, symbol: Symbol) -> &str {
        match symbol {
            Symbol::Function(function) => &self.functions[function.index()],
            Symbol::Data(data) => &self.data[data.index()],
        }
    }
}

/// A name that is not taken, and that LLVM cannot mistake for an intrinsic or a C library function.
fn internal_name(wanted: &str, taken: &mut FxHashSet<String>, serial: &mut u32) -> String {
    // To a linker, `@` begins the version of a symbol.
    let mut base = wanted.replace(|c: char| c.is_control() || c == '@', "?");
    if base.starts_with("llvm.") || base.starts_with('.') {
        base.insert(0, '_');
    }
    let is_c_name = base.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    if !is_c_name && taken.insert(base.clone()) {
        return base;
    }
    loop {
        *serial += 1;
        let name = format!("{base}.{serial}");
        if taken.insert(name.clone()) {
            return name;
        }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Ty(pub Type);

impl Ty {
    /// The type as it appears in the name of an intrinsic.
    pub(super) fn suffix(self) -> String {
        format!("{}{}", if self.0.is_float() { 'f' } else { 'i' }, self.0.bits())
    }
}

impl Display for Ty {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self.0 {
            Type::Int(bits) => write!(f, "i{bits}"),
            Type::F16 => f.write_str("half"),
            Type::F32 => f.write_str("float"),
            Type::F64 => f.write_str("double"),
            Type::Ptr => f.write_str("ptr"),
        }
    }
}

/// A value as an operand. The alternate form, `{:#}`, has its type in front.
#[derive(Clone, Copy)]
pub(super) struct Operand<'a> {
    pub value: Value,
    pub body: &'a Body,
    pub names: &'a Names,
}

impl Display for Operand<'_> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let (ty, kind) = self.body.values[self.value];
        if f.alternate() {
            write!(f, "{} ", Ty(ty))?;
        }
        match (kind, ty) {
            (ValueKind::Computed | ValueKind::StackSlot(_), _) => write!(f, "%{}", self.value),
            (ValueKind::Undefined, _) => f.write_str("undef"),
            (ValueKind::Address(symbol), _) => f.write_str(self.names.of(symbol)),
            (ValueKind::Constant(bits), Type::Int(_)) => write!(f, "{}", Signed(bits, ty)),
            (ValueKind::Constant(0), Type::Ptr) => f.write_str("null"),
            (ValueKind::Constant(bits), Type::Ptr) => write!(f, "inttoptr (i64 {} to ptr)", bits as i64),
            (ValueKind::Constant(bits), Type::F16) => write!(f, "0xH{bits:04X}"),
            (ValueKind::Constant(bits), Type::F32) => write!(f, "bitcast (i32 {} to float)", bits as i32),
            (ValueKind::Constant(bits), Type::F64) => write!(f, "0x{bits:016X}"),
        }
    }
}

/// The bits of an integer of some type, as a signed number.
pub(super) struct Signed(pub u128, pub Type);

impl Display for Signed {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let unused = 128 - self.1.bits();
        match self.1 {
            Type::I1 => write!(f, "{}", self.0 != 0),
            _ => write!(f, "{}", (self.0 << unused) as i128 >> unused),
        }
    }
}

/// The one type that stands for a function's results.
pub(super) struct Results<'a>(pub &'a [Param]);

impl Display for Results<'_> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self.0 {
            [] => f.write_str("void"),
            [only] => write!(f, "{}", Ty(only.ty)),
            several => {
                f.write_str("{ ")?;
                for (index, result) in several.iter().enumerate() {
                    write!(f, "{}{}", separator(index), Ty(result.ty))?;
                }
                f.write_str(" }")
            }
        }
    }
}

/// What precedes a function's name: its convention, and its result with attributes.
pub(super) struct Prototype<'a>(pub &'a Signature);

impl Display for Prototype<'_> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let Signature { convention, results, .. } = self.0;
        f.write_str(match convention {
            Convention::Internal | Convention::Suspending if results.len() > 1 => "swiftcc",
            Convention::Internal | Convention::Suspending | Convention::C => "ccc",
            Convention::PreserveRegisters => "preserve_mostcc",
        })?;
        if let [only] = &results[..] {
            write_hints(f, &Param { read_only: false, ..*only })?;
        }
        write!(f, " {}", Results(results))
    }
}

/// A parameter's type and attributes.
pub(super) struct Parameter<'a>(pub &'a Param);

impl Display for Parameter<'_> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        write!(f, "{}", Ty(self.0.ty))?;
        write_hints(f, self.0)
    }
}

fn write_hints(f: &mut Formatter, param: &Param) -> fmt::Result {
    let is_narrow = matches!(param.ty, Type::Int(..32));
    let flags = [
        (is_narrow && param.extension == Extension::Zero, " zeroext"),
        (is_narrow && param.extension == Extension::Sign, " signext"),
        (param.no_alias, " noalias"),
        (param.non_null, " nonnull"),
        (param.read_only, " readonly"),
    ];
    flags.iter().filter(|(holds, _)| *holds).try_for_each(|(_, word)| f.write_str(word))?;
    if param.dereferenceable > 0 {
        write!(f, " dereferenceable({})", param.dereferenceable)?;
    }
    Ok(())
}
