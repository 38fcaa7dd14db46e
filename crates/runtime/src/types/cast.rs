//! Dynamic casts. Each function here borrows its source, and initializes `result` only if it succeeds.

use core::ffi::CStr;
use core::mem::MaybeUninit;
use core::{iter, ptr, slice};

use apus_layout::ExistentialShape;
use apus_layout::metadata::{Kind, LibraryCast, Member, WitnessTable};
use apus_layout::object::Header;

use super::value::{Container, NONE, SOME, Value};
use super::{Type, apus_is_subclass, argument, boxes, find_conformance, items, members, name};
use crate::global::Global;
use crate::trap::{Text, fatal};

pub static LIBRARY_CAST: Global<Option<LibraryCast>> = Global::new(None);

#[unsafe(no_mangle)]
unsafe extern "C" fn apus_cast(address: *const u8, ty: Type, target: Type, result: *mut u8) -> bool {
    cast(Value { address, ty }, target, result)
}

#[unsafe(no_mangle)]
unsafe extern "C" fn apus_cast_any(any: *const Container, target: Type, result: *mut u8) -> bool {
    cast(Container::content(any), target, result)
}

#[unsafe(no_mangle)]
pub(super) unsafe extern "C" fn apus_cast_failed(address: *const u8, ty: Type, target: Type) -> ! {
    let source = Value { address, ty }.dynamic().ty;
    let [source_name, target_name] = [source, target].map(|ty| Text::from_c(name(ty, true)));
    fatal!("Could not cast value of type '{source_name}' ({source:p}) to '{target_name}' ({target:p}).")
}

pub(super) unsafe fn cast(source: Value, target: Type, result: *mut u8) -> bool {
    let source = if ptr::eq(source.ty, target) { source } else { source.dynamic() };
    if ptr::eq(source.ty, target) {
        source.copy_to(result);
        return true;
    }
    let is_optional = source.ty.kind == Kind::Optional;
    let succeeded = match target.kind {
        // What an `AnyHashable` holds has the first try.
        Kind::Optional if source.ty.kind == Kind::Struct && in_library(source, target, result) => true,
        Kind::Optional => to_optional(source, target, result),
        Kind::Class => to_class(source, target, result),
        Kind::Tuple => to_tuple(source, target, result),
        Kind::Metatype | Kind::ExistentialMetatype => {
            source.as_type().is_some_and(|ty| to_metatype(ty, target, result))
        }
        Kind::Existential => to_existential(source, target, result),
        Kind::Struct | Kind::Enum | Kind::Function | Kind::Other => false,
    };
    succeeded
        || is_optional && source.unwrapped().is_some_and(|payload| cast(payload, target, result))
        || in_library(source, target, result)
}

/// `nil` keeps its distance from the wrapped type: `Int?.none` becomes `Int??.some(.none)`.
unsafe fn to_optional(source: Value, target: Type, result: *mut u8) -> bool {
    let is_optional = |ty: &Type| ty.kind == Kind::Optional;
    let depth = |ty| {
        iter::successors(Some(ty).filter(is_optional), |&ty| Some(argument(ty)).filter(is_optional)).count()
    };
    let is_unwrapped = depth(source.ty) >= depth(target);
    let payload = if is_unwrapped { source.unwrapped() } else { Some(source) };
    // An optional may have a conformance that its payload lacks.
    let fits = |payload| {
        cast(payload, argument(target), result) || is_unwrapped && cast(source, argument(target), result)
    };
    if payload.is_some_and(|payload| !fits(payload)) {
        return false;
    }
    let result = slice::from_raw_parts_mut(result, target.size as usize);
    match payload {
        Some(_) => target.encoding.write_case(result, SOME),
        None => {
            result.fill(0);
            target.encoding.write_case(result, NONE);
        }
    }
    true
}

unsafe fn to_class(source: Value, target: Type, result: *mut u8) -> bool {
    let succeeds = source.ty.kind == Kind::Class && apus_is_subclass(source.ty, target);
    if succeeds {
        source.copy_to(result);
    }
    succeeds
}

unsafe fn to_tuple(source: Value, target: Type, result: *mut u8) -> bool {
    let (from, to) = (members(source.ty), members(target));
    let labels_agree = |(a, b): (&Member, &Member)| {
        a.name.is_null() || b.name.is_null() || CStr::from_ptr(a.name) == CStr::from_ptr(b.name)
    };
    // Without members, either the type is `()` or its elements are not described.
    if source.ty.kind != Kind::Tuple
        || to.is_empty()
        || from.len() != to.len()
        || !from.iter().zip(to).all(labels_agree)
    {
        return false;
    }
    let element = |base: *const u8, member: &Member| {
        Some(Value { address: base.add(member.offset as usize), ty: member.ty? })
    };
    let failure = from.iter().zip(to).position(|(from, to)| {
        match (element(source.address, from), element(result, to)) {
            (Some(from), Some(to)) => !cast(from, to.ty, to.address.cast_mut()),
            _ => true,
        }
    });
    let Some(initialized) = failure else { return true };
    to[..initialized].iter().filter_map(|member| element(result, member)).for_each(|value| value.destroy());
    false
}

pub(super) unsafe fn to_metatype(ty: Type, target: Type, result: *mut u8) -> bool {
    let instance = (target.arguments.count > 0).then(|| argument(target));
    let succeeds = match target.kind {
        Kind::Metatype => apus_is_subclass(ty, argument(target)),
        _ => {
            instance.is_none_or(|instance| is_of_required_class(ty, instance))
                && write_witness_tables(ty, target, ExistentialShape::Metatype, result)
        }
    };
    if succeeds && target.size > 0 {
        result.cast::<Type>().write(ty);
    }
    succeeds
}

fn is_of_required_class(ty: Type, existential: Type) -> bool {
    (existential.shape != ExistentialShape::Class || ty.kind == Kind::Class)
        && existential.superclass.is_none_or(|class| apus_is_subclass(ty, class))
}

/// Whether `ty` conforms to all the protocols of `existential`.
unsafe fn write_witness_tables(
    ty: Type,
    existential: Type,
    shape: ExistentialShape,
    container: *mut u8,
) -> bool {
    (0..).zip(items(&existential.protocols)).all(|(index, protocol)| {
        let slot = container.add(shape.witness_table_offset(index) as usize).cast::<WitnessTable>();
        find_conformance(ty, protocol).map(|table| slot.write(table)).is_some()
    })
}

unsafe fn to_existential(source: Value, target: Type, result: *mut u8) -> bool {
    let protocols = items(&target.protocols);
    let reference = result.cast::<*mut Header>();
    match target.shape {
        ExistentialShape::Error => {
            let Some(table) = find_conformance(source.ty, protocols[0]) else { return false };
            reference.write(boxes::new_error_box(source, table));
        }
        // Any value can be an `AnyObject`, in a box. That of an optional is its payload's, if it has one.
        ExistentialShape::Class
            if source.ty.kind != Kind::Class && protocols.is_empty() && target.superclass.is_none() =>
        {
            if source.ty.kind == Kind::Optional && source.unwrapped().is_some() {
                return false;
            }
            reference.write(boxes::new_value_box(source));
        }
        shape
            if !is_of_required_class(source.ty, target)
                || !write_witness_tables(source.ty, target, shape, result) =>
        {
            return false;
        }
        ExistentialShape::Opaque => Container::initialize(result.cast(), source),
        ExistentialShape::Class | ExistentialShape::Metatype => source.copy_to(result),
    }
    true
}

unsafe fn in_library(source: Value, target: Type, result: *mut u8) -> bool {
    // An object has its own conformances, which the library's cast asks for too.
    let has_base =
        source.ty.stands_for_other_types && (source.ty.kind, target.kind) != (Kind::Class, Kind::Existential);
    let Some(library_cast) = LIBRARY_CAST.get().filter(|_| target.is_cast_by_library || has_base) else {
        return false;
    };
    let mut any = MaybeUninit::<Container>::uninit();
    Container::initialize(any.as_mut_ptr(), source);
    let succeeded = library_cast(any.as_ptr().cast(), target, result) & 1 != 0;
    Container::destroy(any.as_mut_ptr());
    succeeded
}
