//! What shared code does to values. `apus_sil::Service` has the contracts.

use core::{ptr, slice};

use apus_layout::ExistentialShape;
use apus_layout::metadata::Kind;
use apus_layout::object::Header;
use apus_layout::shared::Form;

use super::layouts::value_layout;
use super::witnesses::extract_payload;
use super::{Type, constructor};
use crate::memory::weak;
use crate::types::cast::{apus_cast_failed, cast, to_metatype};
use crate::types::reflect::apus_dynamic_type;
use crate::types::value::{Container, NONE, SOME, Value, fits_in_buffer};
use crate::types::{argument, boxes};

#[unsafe(no_mangle)]
extern "C" fn apus_shared_size(ty: Type) -> u64 {
    ty.size
}

#[unsafe(no_mangle)]
extern "C" fn apus_shared_stride(ty: Type) -> u64 {
    ty.size.next_multiple_of(ty.alignment.into()).max(1)
}

#[unsafe(no_mangle)]
extern "C" fn apus_shared_alignment(ty: Type) -> u64 {
    ty.alignment.into()
}

#[unsafe(no_mangle)]
extern "C" fn apus_shared_is_trivial(ty: Type) -> bool {
    ty.destroy.is_none()
}

#[unsafe(no_mangle)]
unsafe extern "C" fn apus_shared_copy(target: *mut u8, address: *const u8, ty: Type) {
    Value { address, ty }.copy_to(target);
}

#[unsafe(no_mangle)]
unsafe extern "C" fn apus_shared_move(target: *mut u8, source: *const u8, ty: Type) {
    target.copy_from(source, ty.size as usize);
}

#[unsafe(no_mangle)]
unsafe extern "C" fn apus_shared_destroy(address: *const u8, ty: Type) {
    Value { address, ty }.destroy();
}

#[unsafe(no_mangle)]
unsafe extern "C" fn apus_shared_field(address: *const u8, ty: Type, index: usize) -> *const u8 {
    address.add(value_layout(ty).fields[index].0)
}

#[unsafe(no_mangle)]
extern "C" fn apus_shared_accessed(address: *const u8, ty: Type, spare: *const u8) -> *const u8 {
    if ty.size > 0 { address } else { spare }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn apus_shared_case_index(address: *const u8, ty: Type) -> u64 {
    Value { address, ty }.case().into()
}

#[unsafe(no_mangle)]
unsafe extern "C" fn apus_shared_make_case(target: *mut u8, ty: Type, case: usize, source: *const u8) {
    let size = value_layout(ty).payloads[case].map_or(0, |payload| payload.size as usize);
    if size > 0 {
        target.copy_from(source, size);
    }
    finish_case(target, ty, case as u32, size);
}

/// `target` starts with `size` bytes of payload.
unsafe fn finish_case(target: *mut u8, ty: Type, case: u32, size: usize) {
    let bytes = slice::from_raw_parts_mut(target, ty.size as usize);
    bytes[size..].fill(0);
    ty.encoding.write_case(bytes, case);
}

#[unsafe(no_mangle)]
unsafe extern "C" fn apus_shared_payload(target: *mut u8, address: *const u8, ty: Type, case: usize) {
    if let Some(payload) = value_layout(ty).payloads[case] {
        extract_payload(Value { address, ty }, payload, target);
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn apus_shared_metatype(target: *mut Type, ty: Type) {
    if ty.size > 0 {
        target.write(argument(ty));
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn apus_shared_make_reference(target: *mut u8, ty: Type, source: *const u8, _: Type) {
    Value { address: source, ty }.copy_to(target);
}

#[unsafe(no_mangle)]
unsafe extern "C" fn apus_shared_load_reference(target: *mut u8, strong: Type, address: *const u8, ty: Type) {
    let object = Value { address, ty }.object();
    match constructor(ty).form {
        Form::Weak | Form::Unowned if weak::apus_retain_if_alive(object) => {
            apus_shared_move(target, address, strong)
        }
        Form::Weak => finish_case(target, strong, NONE, 0),
        Form::Unowned => weak::apus_report_dangling_reference(object),
        _ => Value { address, ty: strong }.copy_to(target),
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn apus_shared_make_existential(target: *mut u8, to: Type, address: *const u8, ty: Type) {
    if ptr::eq(to, ty) {
        return apus_shared_move(target, address, ty);
    }
    apus_shared_forced_cast(target, to, address, ty);
    Value { address, ty }.destroy();
}

#[unsafe(no_mangle)]
unsafe extern "C" fn apus_shared_type_of(target: *mut u8, metatype: Type, address: *const u8, ty: Type) {
    if metatype.size == 0 {
        return;
    }
    let dynamic = apus_dynamic_type(address, ty);
    if metatype.kind == Kind::Metatype {
        target.cast::<Type>().write(dynamic);
    } else if !to_metatype(dynamic, metatype, target) {
        apus_cast_failed(address, ty, argument(metatype));
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn apus_shared_cast(target: *mut u8, optional: Type, address: *const u8, ty: Type) {
    let wrapped = argument(optional);
    match cast(Value { address, ty }, wrapped, target) {
        true => finish_case(target, optional, SOME, wrapped.size as usize),
        false => finish_case(target, optional, NONE, 0),
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn apus_shared_forced_cast(target: *mut u8, to: Type, address: *const u8, ty: Type) {
    if !cast(Value { address, ty }, to, target) {
        apus_cast_failed(address, ty, to);
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn apus_shared_content_type(address: *const u8, ty: Type) -> Type {
    let value = Value { address, ty };
    value.as_type().unwrap_or_else(|| value.dynamic().ty)
}

#[unsafe(no_mangle)]
unsafe extern "C" fn apus_shared_content(address: *mut u8, ty: Type, is_for_writing: bool) -> *const u8 {
    let is_boxed = ty.kind == Kind::Existential
        && match ty.shape {
            ExistentialShape::Opaque => !fits_in_buffer(Container::content(address.cast()).ty),
            shape => shape == ExistentialShape::Error,
        };
    let reference = &mut *address.cast::<*mut Header>();
    if is_for_writing && is_boxed && (**reference).count != 1 {
        boxes::apus_copy_box(reference);
    }
    Value { address, ty }.dynamic().address
}
