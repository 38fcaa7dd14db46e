//! Class instances and boxes that shared code makes.

use core::mem::transmute;

use apus_layout::metadata::Kind;
use apus_layout::object::{
    DYING_COUNT, HEADER_SIZE, Header, HeapType, PLAIN_TYPE, allocation_size, tail_offset,
};

use super::contexts::{Context, select};
use super::layouts::{instance_layout, value_layout};
use super::{Type, cache, items, program};
use crate::memory::heap::{allocate_object, apus_free_object};
use crate::memory::objects::{add_heap_type, apus_report_resurrection, heap_type};
use crate::types::value::Value;

/// The largest alignment of any type.
const TAIL_ALIGNMENT: usize = 16;

/// `(result, error, reference to the object, context) -> whether it threw`.
type Destructor = unsafe extern "C" fn(*mut u8, *mut u8, *const *mut Header, &Context) -> u8;

fn type_number(ty: Type) -> u32 {
    if ty.type_number != 0 {
        return ty.type_number;
    }
    *cache(ty).type_number.get_or_init(|| match ty.kind {
        Kind::Class => add_heap_type(HeapType { destroy: apus_shared_destroy_object, metadata: Some(ty) }),
        _ if instance_layout(ty).fields[0].1.destroy.is_none() => PLAIN_TYPE,
        _ => add_heap_type(HeapType { destroy: destroy_box, metadata: Some(ty) }),
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn apus_shared_allocate(ty: Type, tail: usize) -> *mut Header {
    let layout = &instance_layout(ty).layout;
    let size = allocation_size(layout) as usize;
    let size = if tail == 0 { size } else { (size + tail).next_multiple_of(TAIL_ALIGNMENT) };
    let object = allocate_object(size, type_number(ty));
    object.add(1).cast::<u8>().write_bytes(0, (layout.size - HEADER_SIZE) as usize);
    object
}

#[unsafe(no_mangle)]
unsafe extern "C" fn apus_shared_deallocate(object: *mut Header) {
    apus_free_object(object);
}

#[unsafe(no_mangle)]
unsafe extern "C" fn apus_shared_class_of(object: *mut Header) -> Option<Type> {
    heap_type(object).metadata
}

#[unsafe(no_mangle)]
unsafe extern "C" fn apus_shared_destroy_object(object: *mut Header) {
    if let Some(class) = heap_type(object).metadata {
        let context = select(items(&program().destructors), class, &[]);
        let mut unused = 0u128;
        let unused = (&raw mut unused).cast::<u8>();
        transmute::<*const u8, Destructor>(context.code)(unused, unused, &object, context);
    }
    if (*object).count > DYING_COUNT {
        return apus_report_resurrection(object);
    }
    apus_free_object(object);
}

unsafe extern "C" fn destroy_box(object: *mut Header) {
    if let Some(boxed) = heap_type(object).metadata {
        let (offset, ty) = instance_layout(boxed).fields[0];
        Value { address: object.cast::<u8>().add(offset), ty }.destroy();
    }
    apus_free_object(object);
}

#[unsafe(no_mangle)]
unsafe extern "C" fn apus_shared_property(object: *mut u8, ty: Type, index: usize) -> *mut u8 {
    object.add(instance_layout(ty).fields[index].0)
}

#[unsafe(no_mangle)]
unsafe extern "C" fn apus_shared_tail(object: *mut u8, class: Type, element: Type) -> *mut u8 {
    object.add(tail_offset(&instance_layout(class).layout, &value_layout(element).layout) as usize)
}
