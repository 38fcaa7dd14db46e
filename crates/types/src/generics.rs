//! Generic signatures.

use apus_source::Name;

use crate::{DeclId, Type, TypeKind, Types};

/// Every generic parameter in scope in a declaration, outer ones first, and what is required of them.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct GenericSignature {
    pub params: Vec<GenericParam>,
    /// As written and inferred, outer ones included; those that follow from protocols are left out.
    pub requirements: Vec<Requirement>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct GenericParam {
    pub name: Name,
    pub kind: GenericParamKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum GenericParamKind {
    Type,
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
    /// The arguments that substitute to no effect.
    pub fn identity(&self) -> Types {
        (0..).zip(&self.params).map(|(index, param)| param.as_argument(index)).collect()
    }
}

impl GenericParam {
    /// For a pack, this is `each T`: one element.
    pub fn as_type(&self, index: u32) -> Type {
        Type::new(TypeKind::Param { index, name: self.name })
    }

    /// For a pack, this is the pack of `repeat each T`.
    pub fn as_argument(&self, index: u32) -> Type {
        let ty = self.as_type(index);
        if self.kind != GenericParamKind::Pack {
            return ty;
        }
        let expansion = Type::new(TypeKind::PackExpansion { pattern: ty, count: ty });
        Type::new(TypeKind::Pack(Types::from_slice(&[expansion])))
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
