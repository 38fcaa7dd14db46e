//! Generic signatures.

use apus_source::Name;

use crate::{DeclId, Type, TypeKind, Types};

/// Every generic parameter in scope in a declaration, outer ones first, and what is required of them.
#[derive(Clone, Debug, Default)]
pub struct GenericSignature {
    pub params: Vec<GenericParam>,
    /// As written and inferred, outer ones included; those that follow from protocols are left out.
    pub requirements: Vec<Requirement>,
}

#[derive(Clone, Copy, Debug)]
pub struct GenericParam {
    pub name: Name,
    pub kind: GenericParamKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GenericParamKind {
    Type,
    /// `T: ~Copyable`.
    MaybeNoncopyable,
    Pack,
    Integer,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Requirement {
    Conforms(Type, DeclId),
    Superclass(Type, Type),
    SameType(Type, Type),
    /// `T: AnyObject`.
    Class(Type),
}

impl GenericSignature {
    /// Each parameter as a type: the arguments that substitute to no effect.
    pub fn identity(&self) -> Types {
        let as_type =
            |(index, param): (u32, &GenericParam)| Type::new(TypeKind::Param { index, name: param.name });
        (0..).zip(&self.params).map(as_type).collect()
    }
}

impl Requirement {
    pub fn map_types(self, mut map: impl FnMut(Type) -> Type) -> Requirement {
        match self {
            Requirement::Conforms(subject, protocol) => Requirement::Conforms(map(subject), protocol),
            Requirement::Superclass(subject, class) => Requirement::Superclass(map(subject), map(class)),
            Requirement::SameType(left, right) => Requirement::SameType(map(left), map(right)),
            Requirement::Class(subject) => Requirement::Class(map(subject)),
        }
    }
}
