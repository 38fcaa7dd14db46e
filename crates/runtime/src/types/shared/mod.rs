//! What shared generic code needs: types that first appear at run time, and the contexts of its functions.
//!
//! A type is made in two steps, so that it can mention itself: applying its constructor gives it an identity,
//! and [`complete`] a layout. Generated code sees only complete types. All else about a type is worked out from
//! its constructor when it is first asked for, in the same way for static types. Nothing made here is freed.

mod conformances;
mod contexts;
mod frames;
mod layouts;
mod lazy;
mod names;
mod numbers;
mod objects;
mod patterns;
mod services;
mod witnesses;

use alloc::ffi::CString;
use alloc::vec::Vec;
use core::cell::RefCell;
use core::ffi::c_char;
use core::sync::atomic::AtomicPtr;

use apus_layout::metadata::{List, Member, Protocol, WitnessTable};
use apus_layout::shared::{Constructor, Program};

use super::{Type, items};
use crate::global::Global;
use crate::memory;
use crate::trap::fatal;

use layouts::complete;
use lazy::Lazy;
use names::name;

/// What the rest of the runtime asks about a type that has a constructor. Going through these keeps all this code
/// out of a program that has no such types.
pub struct Queries {
    pub complete: fn(Type) -> Type,
    pub members: fn(Type) -> &'static [Member],
    pub name: fn(Type, bool) -> *const c_char,
    pub find_conformance: fn(Type, &Protocol) -> Option<WitnessTable>,
    pub end_thread: fn(),
}

pub static QUERIES: Global<Option<&'static Queries>> = Global::new(None);
static PROGRAM: Global<Option<&'static Program>> = Global::new(None);

#[unsafe(no_mangle)]
unsafe extern "C" fn apus_shared_start(program: &'static Program) {
    PROGRAM.set(Some(program));
    let queries = &Queries {
        complete,
        members: layouts::members,
        name,
        find_conformance: conformances::find_conformance,
        end_thread: frames::free_spares,
    };
    // Otherwise the optimizer sees the only value that is ever stored, and makes the calls direct again.
    QUERIES.set(Some(core::hint::black_box(queries)));
    memory::objects::open_heap_types(program.heap_type_count);
    contexts::start(program.functions.count);
    patterns::register(items(&program.types));
}

fn program() -> &'static Program {
    PROGRAM.get().unwrap_or_else(|| fatal!("Shared code ran before its program was described"))
}

fn constructor(ty: Type) -> &'static Constructor {
    ty.constructor.unwrap_or_else(|| fatal!("Shared code met a type that is not described"))
}

/// What has been worked out about one type.
#[derive(Default)]
struct Cache {
    value: Lazy<layouts::ValueLayout>,
    instance: Lazy<layouts::InstanceLayout>,
    type_number: Lazy<u32>,
    members: Lazy<Vec<Member>>,
    /// Plain, then qualified.
    names: [Lazy<CString>; 2],
    /// Used only while [`lazy::WORKING`] is held.
    conformances: RefCell<Vec<(*const Protocol, bool)>>,
}

fn cache(ty: Type) -> &'static Cache {
    // SAFETY: only this function sets the field.
    unsafe { lazy::get_or_init(AtomicPtr::from_ptr(ty.cache.as_ptr().cast()), Cache::default) }
}

fn list<T>(items: &'static [T]) -> List<T> {
    List { items: items.as_ptr(), count: items.len() }
}
