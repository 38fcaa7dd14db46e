//! Checks statements and expressions.

use apus_types::tree::Body;
use apus_types::{BodyOwner, DeclId, Type, Types};

use crate::Checker;

pub(crate) fn check_body(_checker: &Checker, _owner: BodyOwner) -> Option<Body> {
    None
}

pub(crate) fn infer_variable_type(_checker: &Checker, _variable: DeclId) -> Type {
    Type::error()
}

pub(crate) fn opaque_underlying(_checker: &Checker, _decl: DeclId) -> Option<Types> {
    None
}

#[derive(Default)]
pub(crate) struct Caches {}
