//! What shared generic code needs: types that first appear at run time, and the contexts of its functions.
//!
//! A type is made in two steps, so that it can mention itself: applying its constructor gives it an identity,
//! and [`complete`] a layout. Generated code sees only complete types. All else about a type is worked out from
//! its constructor when it is first asked for, in the same way for static types. Nothing made here is freed.

mod conformances;
mod contexts;
mod layouts;
mod names;
mod numbers;
mod objects;
mod patterns;
mod services;
mod witnesses;

use alloc::boxed::Box;
use alloc::ffi::CString;
use alloc::vec::Vec;
use core::cell::{OnceCell, RefCell};

use apus_layout::metadata::{List, Member, Protocol};
use apus_layout::shared::{Constructor, Program};

use super::{Type, items};
use crate::global::Global;
use crate::memory;
use crate::trap::fatal;

pub use conformances::find_conformance;
pub use layouts::{complete, members};
pub use names::name;

static PROGRAM: Global<Option<&'static Program>> = Global::new(None);

#[unsafe(no_mangle)]
unsafe extern "C" fn apus_shared_start(program: &'static Program) {
    PROGRAM.set(Some(program));
    memory::objects::open_heap_types(program.heap_type_count);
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
    value: OnceCell<layouts::ValueLayout>,
    instance: OnceCell<layouts::InstanceLayout>,
    type_number: OnceCell<u32>,
    members: OnceCell<Vec<Member>>,
    /// Plain, then qualified.
    names: [OnceCell<CString>; 2],
    conformances: RefCell<Vec<(*const Protocol, bool)>>,
}

fn cache(ty: Type) -> &'static Cache {
    if ty.cache.get().is_null() {
        ty.cache.set(Box::into_raw(Box::<Cache>::default()).cast());
    }
    // SAFETY: only this function sets the field, to a cache that is never freed.
    unsafe { &*ty.cache.get().cast() }
}

fn list<T>(items: &'static [T]) -> List<T> {
    List { items: items.as_ptr(), count: items.len() }
}
