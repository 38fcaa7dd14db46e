//! Looking inside values, for default printing.

use alloc::vec;
use alloc::vec::Vec;
use core::ffi::c_char;
use core::{ptr, slice};

use apus_layout::metadata::{Kind, Member, Storage};

use super::value::{Container, Value};
use super::{Type, members, name};
use crate::memory::weak;
use crate::trap::fatal;

#[unsafe(no_mangle)]
extern "C" fn apus_type_kind(ty: Type) -> isize {
    ty.kind as isize
}

#[unsafe(no_mangle)]
extern "C" fn apus_type_name(ty: Type, qualified: bool) -> *const c_char {
    name(ty, qualified)
}

#[unsafe(no_mangle)]
extern "C" fn apus_superclass(ty: Type) -> Option<Type> {
    ty.superclass.filter(|_| ty.kind == Kind::Class)
}

#[unsafe(no_mangle)]
extern "C" fn apus_member_count(ty: Type) -> usize {
    members(ty).len()
}

#[unsafe(no_mangle)]
extern "C" fn apus_member_name(ty: Type, index: usize) -> *const c_char {
    members(ty).get(index).map_or(ptr::null(), |member| member.name)
}

#[unsafe(no_mangle)]
pub(super) unsafe extern "C" fn apus_dynamic_type(address: *const u8, ty: Type) -> Type {
    let value = Value { address, ty }.dynamic();
    value.as_type().and_then(|instance| instance.metatype).unwrap_or(value.ty)
}

#[unsafe(no_mangle)]
unsafe extern "C" fn apus_case_index(any: *const Container) -> isize {
    Container::content(any).case() as isize
}

/// The members that are children of `value`, which is not an optional.
unsafe fn children(value: Value) -> &'static [Member] {
    let members = members(value.ty);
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
    match parent.ty.kind {
        Kind::Optional if let Some(payload) = parent.unwrapped() => {
            Container::initialize(result, payload.dynamic())
        }
        Kind::Enum => {
            let mut payload = aligned_zeros(parent.ty);
            let bytes = slice::from_raw_parts_mut(payload.as_mut_ptr().cast::<u8>(), parent.ty.size as usize);
            bytes.copy_from_slice(parent.bytes());
            parent.ty.encoding.clear_tag(bytes);
            copy_member(bytes.as_ptr(), children(parent).get(index), result);
        }
        _ => copy_member(parent.address, children(parent).get(index), result),
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn apus_copy_field(object: *const u8, class: Type, index: usize, result: *mut Container) {
    copy_member(object, members(class).get(index), result);
}

/// Memory for a value of type `ty`.
pub fn aligned_zeros(ty: Type) -> Vec<u128> {
    vec![0; (ty.size as usize).div_ceil(size_of::<u128>())]
}

/// Initializes `result` with a member of what is at `base`.
unsafe fn copy_member(base: *const u8, member: Option<&Member>, result: *mut Container) {
    let Some(&Member { ty: Some(ty), offset, storage, .. }) = member else {
        fatal!("Child index out of range")
    };
    let base = if storage == Storage::Indirect { base.cast::<*const u8>().read() } else { base };
    let member = Value { address: base.add(offset as usize), ty };
    match storage {
        Storage::Weak | Storage::Unowned if weak::apus_retain_if_alive(member.object()) => {
            Container::initialize(result, member.dynamic());
            member.destroy();
        }
        Storage::Weak => {
            let nil = aligned_zeros(ty);
            Container::initialize(result, Value { address: nil.as_ptr().cast(), ty });
        }
        Storage::Unowned => weak::apus_report_dangling_reference(member.object()),
        _ => Container::initialize(result, member.dynamic()),
    }
}
