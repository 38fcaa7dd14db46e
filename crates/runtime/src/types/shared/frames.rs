//! The frames of calls to shared functions. A thread keeps those that have ended: their words are still right, so
//! the next call allocates nothing.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::cell::Cell;
use core::ptr;

use super::contexts::Context;
use super::patterns::evaluate;
use super::{Type, complete, items};
use crate::memory::system;
use crate::threads::{self, per_thread::per_thread};

/// Of one context. A task can end its frames on another thread than it began them, where they would pile up.
const MOST_SPARES: usize = 256;

/// The words for the locals follow, and then their buffers.
#[repr(C, align(16))]
struct Frame {
    context: &'static Context,
    next_spare: *mut Frame,
}

#[derive(Clone, Copy, Default)]
struct Spares {
    first: *mut Frame,
    count: usize,
}

per_thread! {
    /// By the number of the context. Null until it is needed.
    fn table() -> Cell<*mut Vec<Spares>> = "apus_spare_frames"
}

/// The result must not outlive a call that may come back here.
unsafe fn spares<'a>(context: &Context) -> &'a mut Spares {
    #[cold]
    unsafe fn extend<'a>(number: usize) -> &'a mut Spares {
        if table().get().is_null() {
            threads::set_up();
            table().set(Box::into_raw(Box::default()));
        }
        let table = &mut *table().get();
        table.resize(number + 1, Spares::default());
        &mut table[number]
    }
    table()
        .get()
        .as_mut()
        .and_then(|table| table.get_mut(context.number))
        .unwrap_or_else(|| extend(context.number))
}

pub fn free_spares() {
    let table = table().take();
    if table.is_null() {
        return;
    }
    // SAFETY: the table is this thread's box, and no call uses its frames, which are from `malloc`.
    unsafe {
        for Spares { mut first, .. } in *Box::from_raw(table) {
            while !first.is_null() {
                let next = (*first).next_spare;
                libc::free(first.cast());
                first = next;
            }
        }
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn apus_shared_enter(context: &'static Context) -> *mut *const u8 {
    let spares = spares(context);
    let frame = spares.first;
    if frame.is_null() {
        return new_frame(context).add(1).cast();
    }
    *spares = Spares { first: (*frame).next_spare, count: spares.count - 1 };
    frame.add(1).cast()
}

#[unsafe(no_mangle)]
unsafe extern "C" fn apus_shared_leave(words: *mut *const u8) {
    let frame = words.cast::<Frame>().sub(1);
    let spares = spares((*frame).context);
    if spares.count >= MOST_SPARES && !threads::is_alone() {
        return libc::free(frame.cast());
    }
    (*frame).next_spare = spares.first;
    *spares = Spares { first: frame, count: spares.count + 1 };
}

#[cold]
unsafe fn new_frame(context: &'static Context) -> *mut Frame {
    let locals = items(&context.function.locals);
    let types = context.locals.get_or_init(|| {
        locals.iter().map(|local| complete(evaluate(local.ty, &context.arguments))).collect()
    });
    let mut size = size_of::<Frame>() + locals.len() * size_of::<*const u8>();
    let mut place = |ty: Type| {
        let offset = size.next_multiple_of(ty.alignment as usize);
        size = offset + ty.size.max(1) as usize;
        offset
    };
    let offsets: Vec<Option<usize>> =
        locals.iter().zip(types).map(|(local, ty)| local.is_buffer.then(|| place(ty))).collect();

    let frame = system::allocate(size, align_of::<Frame>()).cast::<Frame>();
    frame.write(Frame { context, next_spare: ptr::null_mut() });
    let words = frame.add(1).cast::<*const u8>();
    for (index, (offset, &ty)) in offsets.into_iter().zip(types).enumerate() {
        words
            .add(index)
            .write(offset.map_or(ptr::from_ref(ty).cast(), |offset| frame.cast::<u8>().add(offset)));
    }
    frame
}
