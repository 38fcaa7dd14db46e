//! The types that programs use, and how a value of each is reduced to a number.

use std::fmt;

use super::declarations::Kind;
use super::places::Place;
use super::{Generator, when};

#[derive(Clone, PartialEq, Default)]
pub enum Type {
    #[default]
    Void,
    Int,
    Byte,
    Double,
    Bool,
    String,
    Any,
    Optional(Box<Type>),
    Array(Box<Type>),
    /// Its keys are `Int`s.
    Dictionary(Box<Type>),
    Pair(Box<Type>, Box<Type>),
    /// A generic type of the prelude, all of which have a `value`.
    Holder(&'static str, Box<Type>),
    Function(Box<FunctionType>),
    /// The struct, class or enum with this index, or an existential of the protocol.
    Nominal(usize, Kind),
    /// The parameter of the generic routine.
    Generic(Bound),
}

#[derive(Clone, PartialEq)]
pub struct FunctionType {
    pub parameter: Type,
    pub is_inout: bool,
    pub throws: bool,
    pub result: Type,
}

impl FunctionType {
    /// `label` names the parameter, as a closure does.
    pub fn spelled(&self, label: &str) -> String {
        let FunctionType { parameter, is_inout, throws, result } = self;
        let passing =
            if *is_inout { "inout " } else { keyword(matches!(parameter, Type::Function(_)), "@escaping ") };
        format!("({label}{passing}{parameter}){} -> {result}", keyword(*throws, " throws"))
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Bound {
    Nothing,
    Value,
    Protocol(usize),
}

pub const ANY_HOLDER: &str = "any Holder";
pub const CONCRETE_HOLDERS: [&str; 4] = ["Box", "Ref", "Shared", "Chain"];

impl Type {
    pub fn optional(&self) -> Type {
        Type::Optional(self.clone().into())
    }

    pub fn array(&self) -> Type {
        Type::Array(self.clone().into())
    }

    pub fn is_scalar(&self) -> bool {
        matches!(self, Type::Int | Type::Byte | Type::Double | Type::Bool)
    }

    /// Whether it conforms to the prelude's `Value`.
    pub fn is_value(&self) -> bool {
        match self {
            Type::Int | Type::Byte | Type::Double | Type::Bool | Type::String => true,
            Type::Optional(part) | Type::Array(part) | Type::Holder("Box", part) => part.is_value(),
            Type::Nominal(_, kind) => *kind != Kind::Protocol,
            Type::Generic(bound) => *bound != Bound::Nothing,
            _ => false,
        }
    }

    /// Puts `argument` in place of the generic parameter.
    pub fn with(&self, argument: &Type) -> Type {
        let with = |part: &Type| Box::new(part.with(argument));
        match self {
            Type::Generic(_) => argument.clone(),
            Type::Optional(part) => Type::Optional(with(part)),
            Type::Array(part) => Type::Array(with(part)),
            Type::Dictionary(part) => Type::Dictionary(with(part)),
            Type::Holder(name, part) => Type::Holder(name, with(part)),
            Type::Pair(first, second) => Type::Pair(with(first), with(second)),
            Type::Function(function) => Type::Function(Box::new(FunctionType {
                parameter: function.parameter.with(argument),
                result: function.result.with(argument),
                ..**function
            })),
            _ => self.clone(),
        }
    }

    /// An `Int` that depends on all of `value`, which is evaluated more than once. It follows `depth` references.
    pub fn digest(&self, value: &str, depth: &str) -> String {
        let part = format!("p{}", self.to_string().len());
        match self {
            _ if self.is_value() => format!("{value}.digest({depth})"),
            Type::Nominal(..) => format!("{value}.digest({depth})"),
            Type::Any => format!("inspect({value}, {depth})"),
            Type::Optional(ty) => format!("({value}.map({{ {part} in {} }}) ?? -1)", ty.digest(&part, depth)),
            Type::Array(ty) => {
                format!("{value}.reduce(1, {{ sum, {part} in mix(sum, {}) }})", ty.digest(&part, depth))
            }
            Type::Dictionary(ty) => {
                let entry = ty.digest(&format!("{part}.value"), depth);
                format!("{value}.reduce(1, {{ sum, {part} in sum &+ mix({part}.key, {entry}) }})")
            }
            Type::Holder(_, ty) => ty.digest(&format!("{value}.value"), depth),
            Type::Pair(a, b) => {
                format!(
                    "mix({}, {})",
                    a.digest(&format!("{value}.0"), depth),
                    b.digest(&format!("{value}.1"), depth)
                )
            }
            _ => "0".into(),
        }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Type::Void => f.write_str("Void"),
            Type::Int => f.write_str("Int"),
            Type::Byte => f.write_str("UInt8"),
            Type::Double => f.write_str("Double"),
            Type::Bool => f.write_str("Bool"),
            Type::String => f.write_str("String"),
            Type::Any => f.write_str("Any"),
            Type::Optional(part) => write!(f, "Optional<{part}>"),
            Type::Array(part) => write!(f, "[{part}]"),
            Type::Dictionary(part) => write!(f, "[Int: {part}]"),
            Type::Pair(first, second) => write!(f, "({first}, {second})"),
            Type::Holder(name, part) => write!(f, "{name}<{part}>"),
            Type::Function(function) => f.write_str(&function.spelled("")),
            Type::Nominal(index, kind) => {
                write!(f, "{}{}", keyword(*kind == Kind::Protocol, "any "), kind.name(*index))
            }
            Type::Generic(_) => f.write_str("T"),
        }
    }
}

pub fn keyword(applies: bool, text: &str) -> &str {
    if applies { text } else { "" }
}

impl Generator {
    /// Often that of a variable, so that values meet.
    pub(super) fn likely_type(&mut self) -> Type {
        let counts_references = self.chance(70);
        let fits = |place: &Place| !(counts_references && place.ty.is_scalar());
        let known = self.chance(70).then(|| self.any_place(&fits)).flatten();
        known.map_or_else(|| self.random_type(2), |place| place.ty)
    }

    pub(super) fn random_type(&mut self, depth: u32) -> Type {
        let (features, nests) = (&self.features, depth > 0);
        let part = |this: &mut Self| Box::new(this.random_type(depth - 1));
        let ty = self.any_of(&[
            (4, &|_| Some(Type::Int)),
            (2, &|this| this.pick([Type::Bool, Type::Byte, Type::Double])),
            (when(features.strings, 4), &|_| Some(Type::String)),
            (when(features.protocols, 1), &|_| Some(Type::Any)),
            (12, &|this| this.pick(this.nominal_types())),
            (8, &|this| this.body.generic.map(Type::Generic)),
            (when(nests, 3), &|this| Some(Type::Optional(part(this)))),
            (when(nests, 5), &|this| Some(Type::Array(part(this)))),
            (when(nests, 1), &|this| Some(Type::Pair(part(this), part(this)))),
            (when(nests && features.dictionaries, 4), &|this| {
                // Entries die in the order of their hashes.
                Some(Type::Dictionary(if this.features.deinits {
                    Type::Int.array().into()
                } else {
                    part(this)
                }))
            }),
            (when(nests && features.generics, 4), &|this| {
                let is_existential = this.features.protocols && this.chance(20);
                let name = if is_existential { ANY_HOLDER } else { this.word(CONCRETE_HOLDERS) };
                Some(Type::Holder(name, part(this)))
            }),
            (when(nests && features.closures, 4), &|this| Some(Type::Function(this.function_type().into()))),
        ]);
        ty.unwrap_or(Type::Int)
    }

    pub(super) fn function_type(&mut self) -> FunctionType {
        FunctionType {
            parameter: self.random_type(0),
            is_inout: self.chance(20),
            throws: self.features.errors && self.chance(25),
            result: self.random_type(0),
        }
    }

    pub(super) fn satisfies(&self, ty: &Type, bound: Bound) -> bool {
        match bound {
            Bound::Nothing => true,
            Bound::Value => ty.is_value(),
            Bound::Protocol(protocol) => ty.is_value() && self.inherits(ty, protocol),
        }
    }
}
