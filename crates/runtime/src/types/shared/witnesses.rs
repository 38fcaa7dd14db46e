//! The value witnesses of every type that is made at run time.

use core::slice;

use apus_layout::object::Header;
use apus_layout::shared::Form;
use apus_layout::{Encoding, ExistentialShape, LEAST_ADDRESS};

use super::layouts::value_layout;
use super::{Type, constructor};
use crate::memory::{objects, weak};
use crate::types::reflect::aligned_zeros;
use crate::types::value::{Container, Value, fits_in_buffer};

/// The two addresses may be the same.
pub unsafe extern "C" fn copy(destination: *mut u8, source: *const u8, ty: Type) {
    destination.copy_from(source, ty.size as usize);
    for_each_part(Value { address: destination, ty }, |part| match part {
        Part::Object(object) => objects::retain(object),
        Part::Weak(word) => weak::apus_weak_retain(word),
        Part::Value(value) => value.copy_to(value.address.cast_mut()),
    });
}

/// Leaves the bytes as they are, since a copy may share them.
pub unsafe extern "C" fn destroy(address: *mut u8, ty: Type) {
    for_each_part(Value { address, ty }, |part| match part {
        Part::Object(object) => objects::release(object),
        Part::Weak(word) => weak::apus_weak_release(word),
        Part::Value(value) => value.destroy(),
    });
}

enum Part {
    Object(*mut Header),
    Weak(*mut Header),
    /// Of a type that is not trivial.
    Value(Value),
}

unsafe fn for_each_part(value: Value, visit: impl Fn(Part)) {
    let visit_value = |address: *const u8, ty: Type| {
        if ty.destroy.is_some() {
            visit(Part::Value(Value { address, ty }));
        }
    };
    let ty = value.ty;
    match constructor(ty).form {
        Form::Record | Form::Vector | Form::FixedArray => {
            value_layout(ty)
                .fields
                .iter()
                .for_each(|&(offset, field)| visit_value(value.address.add(offset), field));
        }
        Form::Enum | Form::GenericEnum => {
            let Some(payload) = value_layout(ty).payloads[value.case() as usize] else { return };
            match ty.encoding {
                Encoding::Tag(tag) if u64::from(tag.offset) < payload.size => {
                    let (mut small, mut large) = ([0u128], None);
                    let fits = payload.size as usize <= size_of_val(&small);
                    let copy = if fits { &mut small } else { &mut large.insert(aligned_zeros(payload))[..] };
                    let copy = copy.as_mut_ptr().cast::<u8>();
                    extract_payload(value, payload, copy);
                    visit_value(copy, payload);
                }
                _ => visit_value(value.address, payload),
            }
        }
        Form::Function => {
            let context = value.address.cast::<*mut Header>().add(1).read();
            if context.addr() as isize >= LEAST_ADDRESS as isize {
                visit(Part::Object(context));
            }
        }
        Form::Existential if ty.shape == ExistentialShape::Opaque => {
            let content = Container::content(value.address.cast());
            match fits_in_buffer(content.ty) {
                true => visit_value(content.address, content.ty),
                false => visit(Part::Object(value.object())),
            }
        }
        Form::Weak | Form::Unowned => visit(Part::Weak(value.object())),
        _ => visit(Part::Object(value.object())),
    }
}

/// Writes the bytes of the payload of `value` to `destination`, without the tag.
pub unsafe fn extract_payload(value: Value, payload: Type, destination: *mut u8) {
    destination.copy_from(value.address, payload.size as usize);
    if matches!(value.ty.encoding, Encoding::Tag(tag) if u64::from(tag.offset) < payload.size) {
        value.ty.encoding.clear_tag(slice::from_raw_parts_mut(destination, payload.size as usize));
    }
}
