//! Compares the structure of two types.

use apus_types::{Type, TypeKind, Types};

/// Whether the types have the same form throughout. `decide` is asked first about each pair of parts, and
/// the structure of a pair is compared only where it has no answer.
pub(crate) fn match_types(
    left: Type,
    right: Type,
    decide: &mut dyn FnMut(Type, Type) -> Option<bool>,
) -> bool {
    decide(left, right).unwrap_or_else(|| {
        let pairs = children(left).into_iter().zip(children(right));
        has_same_form(left, right) && { pairs }.all(|(left, right)| match_types(left, right, decide))
    })
}

fn has_same_form(left: Type, right: Type) -> bool {
    let form = |ty: Type| ty.map_children(&mut |_| Type::void()).without_isolation();
    match (left.kind(), right.kind()) {
        (TypeKind::Nominal { decl: left, .. }, TypeKind::Nominal { decl: right, .. }) => left == right,
        _ => left == right || form(left) == form(right),
    }
}

pub(crate) fn children(ty: Type) -> Types {
    let mut children = Types::new();
    if ty.depth() > 0 {
        ty.for_each_child(&mut |child| children.push(child));
    }
    children
}

/// Whether `is_wanted` holds for `ty` or any part of it.
pub(crate) fn contains(ty: Type, is_wanted: &dyn Fn(Type) -> bool) -> bool {
    is_wanted(ty) || children(ty).into_iter().any(|child| contains(child, is_wanted))
}
