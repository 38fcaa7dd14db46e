//! Strong references, and the destruction of objects in bounded stack.
//!
//! Destroying an object releases what it owns, which recurses and gives Swift's order of `deinit`s.
//! Once half the stack is used, objects that die are queued instead. A loop then destroys each one's
//! children, in order, before its later siblings, which is the order of the recursion.

use alloc::vec::Vec;
use core::arch::asm;
use core::ptr;

use apus_layout::object::{DYING_COUNT, Header, HeapType, TYPE_NUMBER_LIMIT};

use crate::global::Global;
use crate::trap::fatal;

/// Assumed when the system allows more.
const LARGEST_STACK: u64 = 8 << 20;
/// The value of [`RECURSION_LIMIT`] while the queue is being emptied.
const NO_RECURSION: usize = usize::MAX;

static HEAP_TYPES: Global<*const HeapType> = Global::new(ptr::null());
static OPEN_HEAP_TYPES: Global<Vec<HeapType>> = Global::new(Vec::new());
/// The stack address below which destruction does not recurse.
static RECURSION_LIMIT: Global<usize> = Global::new(0);
/// The next object to destroy is the last.
static QUEUE: Global<Vec<*mut Header>> = Global::new(Vec::new());

pub fn start(heap_types: *const HeapType) {
    HEAP_TYPES.set(heap_types);
    let mut limit = libc::rlimit { rlim_cur: LARGEST_STACK, rlim_max: LARGEST_STACK };
    // SAFETY: it writes one `rlimit`, or nothing.
    unsafe { libc::getrlimit(libc::RLIMIT_STACK, &mut limit) };
    RECURSION_LIMIT.set(stack_pointer() - limit.rlim_cur.min(LARGEST_STACK) as usize / 2);
}

/// Lets [`add_heap_type`] add to the program's table, which has `count` rows.
pub unsafe fn open_heap_types(count: u32) {
    *OPEN_HEAP_TYPES.borrow() = (0..count as usize).map(|row| HEAP_TYPES.get().add(row).read()).collect();
}

/// Gives the next type number.
pub fn add_heap_type(row: HeapType) -> u32 {
    // SAFETY: nothing here runs Swift code.
    let rows = unsafe { OPEN_HEAP_TYPES.borrow() };
    if rows.len() >= TYPE_NUMBER_LIMIT as usize {
        fatal!("The program has made objects of more than {TYPE_NUMBER_LIMIT} types");
    }
    rows.push(row);
    HEAP_TYPES.set(rows.as_ptr());
    rows.len() as u32 - 1
}

/// Taking the address of a local variable would rule out tail calls.
#[inline(always)]
fn stack_pointer() -> usize {
    let address;
    // SAFETY: it only reads a register.
    unsafe { asm!("mov {}, rsp", out(reg) address, options(nomem, nostack, preserves_flags)) };
    address
}

pub unsafe fn heap_type(object: *const Header) -> &'static HeapType {
    &*HEAP_TYPES.get().add((*object).type_number() as usize)
}

pub unsafe fn retain(object: *mut Header) {
    (*object).count = (*object).count.wrapping_add(1);
}

pub unsafe fn release(object: *mut Header) {
    (*object).count = (*object).count.wrapping_sub(1);
    if (*object).count == 0 {
        apus_destroy(object);
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn apus_destroy(object: *mut Header) {
    (*object).count = DYING_COUNT;
    if stack_pointer() < RECURSION_LIMIT.get() {
        return destroy_without_recursion(object);
    }
    (heap_type(object).destroy)(object)
}

#[cold]
#[inline(never)]
unsafe extern "C" fn destroy_without_recursion(object: *mut Header) {
    QUEUE.borrow().push(object);
    let limit = RECURSION_LIMIT.get();
    if limit == NO_RECURSION {
        return;
    }
    RECURSION_LIMIT.set(NO_RECURSION);
    while let Some(object) = QUEUE.borrow().pop() {
        let waiting = QUEUE.borrow().len();
        (heap_type(object).destroy)(object);
        QUEUE.borrow()[waiting..].reverse();
    }
    RECURSION_LIMIT.set(limit);
}
