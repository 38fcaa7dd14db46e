//! Casts whose outcome follows from the two types, and the conversions that they come to.

use apus_sil::{Builder, Op, TerminatorKind, TypeFacts, Value, Values};
use apus_types::{Existential, Program, Type, TypeKind};

/// The case indexes of `Optional`.
pub const NONE: u32 = 0;
pub const SOME: u32 = 1;

/// Whether it is an existential or an existential metatype.
pub fn is_container(ty: Type) -> bool {
    matches!(ty.kind(), TypeKind::Existential(_) | TypeKind::ExistentialMetatype(_))
}

/// The class of an object or of a class metatype.
pub fn class_of(program: &dyn Program, ty: Type) -> Option<Type> {
    let instance = if let TypeKind::Metatype(instance) = ty.kind() { *instance } else { ty };
    program.is_class(instance).then_some(instance)
}

/// Whether both are classes, or both their metatypes, and every value of `ty` is one of `ancestor`.
pub fn is_subclass(program: &dyn Program, ty: Type, ancestor: Type) -> bool {
    match (class_of(program, ty), class_of(program, ancestor)) {
        (Some(class), Some(base)) if (class == ty) == (base == ancestor) => {
            program.ancestors(class, None).any(|other| other == base)
        }
        _ => false,
    }
}

/// Whether `container` can hold a value whose dynamic type is `content`.
pub fn fits(program: &dyn Program, content: Type, container: Type) -> bool {
    match (content.kind(), container.kind()) {
        (_, TypeKind::Existential(existential)) => satisfies(program, content, existential),
        (TypeKind::Metatype(instance), TypeKind::ExistentialMetatype(existential)) => {
            fits(program, *instance, *existential)
        }
        _ => false,
    }
}

fn satisfies(program: &dyn Program, ty: Type, existential: &Existential) -> bool {
    (!existential.is_class_bound || program.is_class(ty))
        && existential.superclass.is_none_or(|class| is_subclass(program, ty, class))
        && existential.protocols.iter().all(|&protocol| program.conforms(ty, protocol, None))
        && existential
            .constraints
            .iter()
            .all(|&(name, fixed)| program.instantiate(ty.member(name), &[]) == fixed)
}

/// Whether both are arrays, both sets or both dictionaries.
pub fn are_like_collections(program: &dyn Program, a: Type, b: Type) -> bool {
    let are = |name| program.library_args(a, name).is_some() && program.library_args(b, name).is_some();
    ["Array", "Set", "Dictionary"].into_iter().any(are)
}

/// Whether a cast succeeds; `None` if that depends on the value, or on generic arguments.
pub fn cast_outcome(program: &dyn Program, source: Type, target: Type) -> Option<bool> {
    let is_optional = |ty| program.wrapped_type(ty).is_some();
    if source == target {
        return Some(true);
    }
    if source.has_param()
        || target.has_param()
        || is_container(source)
        || is_optional(source)
        || is_optional(target)
    {
        return None;
    }
    if fits(program, source, target) || is_subclass(program, source, target) {
        return Some(true);
    }
    let depends_on_value = match (source.kind(), target.kind()) {
        (TypeKind::Tuple(_), TypeKind::Tuple(_)) | (TypeKind::Function(_), TypeKind::Function(_)) => true,
        _ if is_container(target) => class_of(program, source).is_some() || target == Type::any_object(),
        _ => is_subclass(program, target, source) || are_like_collections(program, source, target),
    };
    let wraps = program.stands_for_other_types(source) || program.wraps_other_types(target);
    (!depends_on_value && !wraps).then_some(false)
}

/// Consumes `value` and gives it as a `target`, which it is known to be. May move the builder to a new block.
pub fn convert(builder: &mut Builder<'_>, facts: &TypeFacts<'_>, value: Value, target: Type) -> Value {
    let (program, source) = (facts.program, builder.function.type_of(value));
    if source == target {
        return value;
    }
    if is_container(target) {
        return builder.owned(Op::MakeExistential, &[value], target);
    }
    if class_of(program, source).is_some() && class_of(program, target).is_some() {
        return builder.owned(Op::Reinterpret, &[value], target);
    }
    if let (Some(from), Some(to)) = (program.wrapped_type(source), program.wrapped_type(target)) {
        let [some, none, done] = [(); 3].map(|()| builder.function.add_block());
        builder.terminate(TerminatorKind::SwitchEnum(vec![SOME, NONE]), &[value], &[some, none]);
        builder.block = some;
        let payload = builder.owned(Op::Payload(SOME), &[value], from);
        let payload = convert(builder, facts, payload, to);
        let wrapped = builder.owned(Op::Enum(SOME), &[payload], target);
        builder.jump(done, &[wrapped]);
        builder.block = none;
        facts.destroy(builder, value);
        let nil = builder.owned(Op::Enum(NONE), &[], target);
        builder.jump(done, &[nil]);
        builder.block = done;
        return builder.function.add_block_param(done, target);
    }
    if let (Some(_), Some(elements)) = (source.as_tuple(), target.as_tuple()) {
        let parts = builder.destructure(value, &program.field_types(source, None));
        let parts =
            parts.iter().zip(elements).map(|(&part, element)| convert(builder, facts, part, element.ty));
        let parts: Values = parts.collect();
        return builder.owned(Op::Aggregate, &parts, target);
    }
    let result = builder.owned(Op::Cast { is_forced: true }, &[value], target);
    facts.destroy(builder, value);
    result
}

/// Builds the result, of type `result`, of a cast of `value`, if its outcome is known and is not a trap.
pub fn fold_cast(
    builder: &mut Builder<'_>,
    facts: &TypeFacts<'_>,
    value: Value,
    result: Type,
    is_forced: bool,
) -> Option<Value> {
    let program = facts.program;
    let target = if is_forced { result } else { program.wrapped_type(result)? };
    if !cast_outcome(program, builder.function.type_of(value), target)? {
        return (!is_forced).then(|| builder.owned(Op::Enum(NONE), &[], result));
    }
    let copy = facts.copy(builder, value);
    let converted = convert(builder, facts, copy, target);
    Some(if is_forced { converted } else { builder.owned(Op::Enum(SOME), &[converted], result) })
}
