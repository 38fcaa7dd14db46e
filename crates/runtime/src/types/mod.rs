//! What the runtime does with metadata: boxes, casts and reflection.

mod boxes;
pub mod cast;
mod reflect;
mod shared;
mod value;

use core::{ptr, slice};

use apus_layout::metadata::{List, Member, Metadata, Protocol, WitnessTable};

pub use shared::name;

type Type = &'static Metadata;

fn items<T>(list: &'static List<T>) -> &'static [T] {
    // SAFETY: the lists in metadata are immortal and have `count` items.
    if list.count == 0 { &[] } else { unsafe { slice::from_raw_parts(list.items, list.count) } }
}

/// The wrapped type of an optional, or the instance type of a metatype.
fn argument(ty: Type) -> Type {
    shared::complete(items(&ty.arguments)[0])
}

fn members(ty: Type) -> &'static [Member] {
    if ty.members.count == 0 && ty.constructor.is_some() { shared::members(ty) } else { items(&ty.members) }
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
    match ty.constructor {
        None => with_superclasses(ty).find_map(listed).map(|found| found.witness_table),
        // The table of a superclass does not know a subclass that was made at run time.
        Some(_) => {
            listed(ty).map(|found| found.witness_table).or_else(|| shared::find_conformance(ty, protocol))
        }
    }
}

#[unsafe(no_mangle)]
extern "C" fn apus_find_conformance(ty: Type, protocol: &Protocol) -> WitnessTable {
    find_conformance(ty, protocol).unwrap_or(ptr::null())
}
