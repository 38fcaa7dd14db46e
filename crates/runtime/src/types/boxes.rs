//! The boxes of existentials and errors, which carry the metadata of their content.

use apus_layout::metadata::WitnessTable;
use apus_layout::object::{
    ERROR_BOX_CONTENT_OFFSET, ERROR_BOX_TYPE, ErrorBox, Header, VALUE_BOX_CONTENT_OFFSET, VALUE_BOX_TYPE,
    ValueBox,
};

use super::value::Value;
use crate::memory::heap::{allocate_object, apus_free_object};
use crate::memory::objects;

fn content_offset(type_number: u32) -> usize {
    (if type_number == ERROR_BOX_TYPE { ERROR_BOX_CONTENT_OFFSET } else { VALUE_BOX_CONTENT_OFFSET }) as usize
}

/// The value in either kind of box. An error box starts as a value box does.
pub unsafe fn content(object: *mut Header) -> Value {
    let address = object.cast::<u8>().add(content_offset((*object).type_number()));
    Value { address, ty: (*object.cast::<ValueBox>()).metadata }
}

unsafe fn new_box(type_number: u32, value: Value) -> *mut Header {
    let offset = content_offset(type_number);
    let size = (offset + value.ty.size as usize).next_multiple_of(align_of::<ValueBox>());
    let object = allocate_object(size, type_number);
    (&raw mut (*object.cast::<ValueBox>()).metadata).write(value.ty);
    value.copy_to(object.cast::<u8>().add(offset));
    object
}

pub unsafe fn new_value_box(value: Value) -> *mut Header {
    new_box(VALUE_BOX_TYPE, value)
}

pub unsafe fn new_error_box(value: Value, witness_table: WitnessTable) -> *mut Header {
    let object = new_box(ERROR_BOX_TYPE, value);
    (*object.cast::<ErrorBox>()).witness_table = witness_table;
    object
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn apus_copy_box(reference: &mut *mut Header) {
    let shared = *reference;
    *reference = match (*shared).type_number() {
        ERROR_BOX_TYPE => new_error_box(content(shared), (*shared.cast::<ErrorBox>()).witness_table),
        _ => new_value_box(content(shared)),
    };
    objects::release(shared);
}

#[unsafe(no_mangle)]
unsafe extern "C" fn apus_destroy_box(object: *mut Header) {
    content(object).destroy();
    apus_free_object(object);
}
