//! What the runtime does with metadata: boxes, casts and reflection.

mod boxes;
pub mod cast;
mod reflect;
mod value;

use core::{ptr, slice};

use apus_layout::metadata::{List, Metadata, Protocol, WitnessTable};

type Type = &'static Metadata;

fn items<T>(list: &'static List<T>) -> &'static [T] {
    // SAFETY: the lists in metadata are immortal and have `count` items.
    if list.count == 0 { &[] } else { unsafe { slice::from_raw_parts(list.items, list.count) } }
}

/// The wrapped type of an optional, or the instance type of a metatype.
fn argument(ty: Type) -> Type {
    items(&ty.arguments)[0]
}

fn with_superclasses(ty: Type) -> impl Iterator<Item = Type> {
    core::iter::successors(Some(ty), |ty| ty.superclass)
}

#[unsafe(no_mangle)]
extern "C" fn apus_is_subclass(class: Type, ancestor: Type) -> bool {
    with_superclasses(class).any(|class| ptr::eq(class, ancestor))
}

fn find_conformance(ty: Type, protocol: &Protocol) -> Option<WitnessTable> {
    let mut conformances = with_superclasses(ty).flat_map(|ty| items(&ty.conformances));
    conformances.find(|found| ptr::eq(found.protocol, protocol)).map(|found| found.witness_table)
}

#[unsafe(no_mangle)]
extern "C" fn apus_find_conformance(ty: Type, protocol: &Protocol) -> WitnessTable {
    find_conformance(ty, protocol).unwrap_or(ptr::null())
}
