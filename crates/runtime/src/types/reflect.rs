//! Looking inside values, for default printing.

use alloc::vec;
use core::ffi::c_char;
use core::{ptr, slice};

use apus_layout::metadata::{Kind, Member, Storage};

use super::value::{Container, Value};
use super::{Type, items};
use crate::memory::weak;
use crate::trap::fatal;

#[unsafe(no_mangle)]
extern "C" fn apus_type_kind(ty: Type) -> isize {
    ty.kind as isize
}

#[unsafe(no_mangle)]
extern "C" fn apus_type_name(ty: Type, qualified: bool) -> *const c_char {
    if qualified { ty.qualified_name } else { ty.name }
}

#[unsafe(no_mangle)]
extern "C" fn apus_member_name(ty: Type, index: usize) -> *const c_char {
    items(&ty.members).get(index).map_or(ptr::null(), |member| member.name)
}

#[unsafe(no_mangle)]
extern "C" fn apus_payload_label(ty: Type, case: usize) -> *const c_char {
    items(&ty.members).get(case).map_or(ptr::null(), |member| member.payload_label)
}

#[unsafe(no_mangle)]
unsafe extern "C" fn apus_dynamic_type(address: *const u8, ty: Type) -> Type {
    Value { address, ty }.dynamic().ty
}

#[unsafe(no_mangle)]
unsafe extern "C" fn apus_case_index(any: *const Container) -> isize {
    Container::content(any).case() as isize
}

/// The members that are children of `value`, which is not an optional.
unsafe fn children(value: Value) -> &'static [Member] {
    let members = items(&value.ty.members);
    match value.ty.kind {
        Kind::Struct | Kind::Tuple => members,
        Kind::Enum => {
            members.get(value.case() as usize).filter(|case| case.ty.is_some()).map_or(&[], slice::from_ref)
        }
        _ => &[],
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn apus_child_count(any: *const Container) -> usize {
    let value = Container::content(any);
    match value.ty.kind {
        Kind::Optional => value.unwrapped().iter().len(),
        _ => children(value).len(),
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn apus_child(any: *const Container, index: usize, result: *mut Container) {
    let parent = Container::content(any);
    let give = |child: Value| Container::initialize(result, child.dynamic());
    if parent.ty.kind == Kind::Optional
        && let Some(payload) = parent.unwrapped()
    {
        return give(payload);
    }
    let Some(&Member { ty: Some(ty), offset, storage, .. }) = children(parent).get(index) else {
        fatal!("Child index out of range")
    };

    // An enum's payload is its bytes without the tag, and a dangling weak reference reads as zeros.
    let mut scratch = vec![0u128; (parent.ty.size as usize).div_ceil(size_of::<u128>())];
    let bytes = slice::from_raw_parts_mut(scratch.as_mut_ptr().cast::<u8>(), parent.ty.size as usize);
    let mut base = parent;
    if parent.ty.kind == Kind::Enum {
        bytes.copy_from_slice(parent.bytes());
        parent.ty.encoding.clear_tag(bytes);
        base.address = bytes.as_ptr();
    }
    if storage == Storage::Indirect {
        base.address = base.object().cast();
    }
    let child = Value { address: base.address.add(offset as usize), ty };
    match storage {
        Storage::Weak if weak::is_dangling(child.object()) => give(Value { address: bytes.as_ptr(), ty }),
        Storage::Unowned if weak::is_dangling(child.object()) => {
            weak::apus_report_dangling_reference(child.object())
        }
        _ => give(child),
    }
}
