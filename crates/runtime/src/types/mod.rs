//! What the runtime does with metadata: boxes, casts and reflection.

mod boxes;
pub mod cast;
mod reflect;
mod shared;
mod value;

use core::ffi::c_char;
use core::{ptr, slice};

use apus_layout::metadata::{List, Member, Metadata, Protocol, WitnessTable};

use shared::QUERIES;

type Type = &'static Metadata;

fn items<T>(list: &'static List<T>) -> &'static [T] {
    // SAFETY: the lists in metadata are immortal and have `count` items.
    if list.count == 0 { &[] } else { unsafe { slice::from_raw_parts(list.items, list.count) } }
}

/// The wrapped type of an optional, or the instance type of a metatype.
fn argument(ty: Type) -> Type {
    let argument = items(&ty.arguments)[0];
    QUERIES.get().map_or(argument, |shared| (shared.complete)(argument))
}

pub fn name(ty: Type, qualified: bool) -> *const c_char {
    let own = if qualified { ty.qualified_name } else { ty.name };
    QUERIES.get().map_or(own, |shared| (shared.name)(ty, qualified))
}

/// Frees what this thread has kept for shared code.
pub fn end_thread() {
    QUERIES.get().into_iter().for_each(|shared| (shared.end_thread)());
}

fn members(ty: Type) -> &'static [Member] {
    QUERIES.get().filter(|_| ty.members.count == 0).map_or(items(&ty.members), |shared| (shared.members)(ty))
}

fn with_superclasses(ty: Type) -> impl Iterator<Item = Type> {
    core::iter::successors(Some(ty), |ty| ty.superclass)
}

#[unsafe(no_mangle)]
extern "C" fn apus_is_subclass(class: Type, ancestor: Type) -> bool {
    with_superclasses(class).any(|class| ptr::eq(class, ancestor))
}

fn find_conformance(ty: Type, protocol: &Protocol) -> Option<WitnessTable> {
    let listed = |ty: Type| items(&ty.conformances).iter().find(|found| ptr::eq(found.protocol, protocol));
    match QUERIES.get() {
        None => with_superclasses(ty).find_map(listed).map(|found| found.witness_table),
        // The table of a superclass does not know a subclass that was made at run time.
        Some(shared) => {
            listed(ty).map(|found| found.witness_table).or_else(|| (shared.find_conformance)(ty, protocol))
        }
    }
}

#[unsafe(no_mangle)]
extern "C" fn apus_find_conformance(ty: Type, protocol: &Protocol) -> WitnessTable {
    find_conformance(ty, protocol).unwrap_or(ptr::null())
}
