//! Types with parameters.

use std::ops::Range;

use apus_source::Name;
use apus_types::{Type, TypeKind, Types};

/// How many levels of an argument a library function is still specialized for: `Slice<Array<Optional<T0>>>`.
/// The bound is what makes the number of shared functions finite.
const SHAPE_DEPTH: u32 = 3;

pub fn parameter(index: u32) -> Type {
    Type::new(TypeKind::Param { index, name: Name::from(&format!("T{index}")) })
}

pub fn parameters(indexes: Range<u32>) -> Types {
    indexes.map(parameter).collect()
}

/// A body cannot be made without the lengths of its packs and the values of its integer arguments.
pub fn needs_shape(argument: Type) -> bool {
    matches!(argument.kind(), TypeKind::Pack(_) | TypeKind::PackExpansion { .. } | TypeKind::Integer(_))
}

/// Patterns with parameters of their own, and the types that give `args` again when put for those.
pub fn abstract_over(args: &[Type], keeps_shapes: bool) -> (Types, Vec<Type>) {
    fn shape(ty: Type, depth: u32, parts: &mut Vec<Type>) -> Type {
        match ty.kind() {
            _ if ty.is_concrete() && ty.depth() <= depth => ty,
            TypeKind::Pack(_) => ty.map_children(&mut |child| shape(child, depth.saturating_sub(1), parts)),
            &TypeKind::PackExpansion { pattern, count } => {
                let pattern = shape(pattern, depth.saturating_sub(1), parts);
                Type::new(TypeKind::PackExpansion { pattern, count: shape(count, depth, parts) })
            }
            TypeKind::Nominal { .. } | TypeKind::Tuple(_) if depth > 0 => {
                ty.map_children(&mut |child| shape(child, depth - 1, parts))
            }
            _ => {
                let index = parts.iter().position(|&part| part == ty).unwrap_or(parts.len());
                parts.extend((index == parts.len()).then_some(ty));
                parameter(index as u32)
            }
        }
    }

    if !keeps_shapes && !args.iter().copied().any(needs_shape) {
        return (parameters(0..args.len() as u32), args.to_vec());
    }
    let mut parts = Vec::new();
    (args.iter().map(|&arg| shape(arg, SHAPE_DEPTH, &mut parts)).collect(), parts)
}

/// False only where no arguments make the two equal.
pub fn could_be_same(a: Type, b: Type) -> bool {
    let all =
        |a: &[Type], b: &[Type]| a.len() == b.len() && a.iter().zip(b).all(|(&a, &b)| could_be_same(a, b));
    match (a.kind(), b.kind()) {
        _ if a.is_abstract() || b.is_abstract() || a == b => true,
        _ if !a.has_param() && !b.has_param() => false,
        (TypeKind::Nominal { decl, args }, TypeKind::Nominal { decl: other, args: others }) => {
            decl == other && all(args, others)
        }
        // What may throw may turn out not to.
        (TypeKind::Function(a), TypeKind::Function(b)) => {
            a.params.len() == b.params.len()
                && a.params
                    .iter()
                    .zip(&b.params)
                    .all(|(a, b)| a.convention == b.convention && could_be_same(a.ty, b.ty))
                && could_be_same(a.result, b.result)
        }
        (a, b) => std::mem::discriminant(a) == std::mem::discriminant(b),
    }
}

/// `ty` and every type in it.
pub fn for_each_part(ty: Type, visit: &mut dyn FnMut(Type) -> bool) {
    if visit(ty) && ty.depth() > 0 {
        ty.for_each_child(&mut |child| for_each_part(child, visit));
    }
}
