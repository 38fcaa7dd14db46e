//! Strong references, and the destruction of objects in bounded stack.
//!
//! Destroying an object releases what it owns, which recurses and gives Swift's order of `deinit`s.
//! Once half the stack is used, objects that die are queued instead. A loop then destroys each one's
//! children, in order, before its later siblings, which is the order of the recursion.

use alloc::vec::Vec;
use core::arch::asm;
use core::cell::{Cell, RefCell};
use core::ptr;
use core::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed, Release};
use core::sync::atomic::{AtomicI32, AtomicPtr};

use apus_layout::object::{DYING_COUNT, Header, HeapType, LEAST_IMMORTAL_COUNT, TYPE_NUMBER_LIMIT};

use crate::threads::{self, lock::Lock, per_thread::per_thread};
use crate::trap::fatal;

static HEAP_TYPES: AtomicPtr<HeapType> = AtomicPtr::new(ptr::null_mut());
static OPEN_HEAP_TYPES: Lock<Vec<HeapType>> = Lock::new(Vec::new());

/// The next object to destroy is the last.
type Queue = RefCell<Vec<*mut Header>>;

per_thread! {
    /// The complement of the stack address at which destruction stops recursing. So zero allows no recursion, as is
    /// right before the thread is set up and while the queue is being emptied.
    fn recursion_limit() -> Cell<usize> = "apus_recursion_limit"
}
per_thread! {
    /// Null unless it is being emptied.
    fn queue() -> Cell<*const Queue> = "apus_destruction_queue"
}

pub fn start(heap_types: *const HeapType) {
    HEAP_TYPES.store(heap_types.cast_mut(), Release);
}

/// Lets destruction use this many more bytes of this thread's stack.
pub fn limit_recursion(bytes: usize) {
    limit_recursion_to(stack_pointer() - bytes);
}

pub fn limit_recursion_to(address: usize) {
    recursion_limit().set(!address);
}

pub fn end_thread() {
    recursion_limit().set(0);
}

/// Lets [`add_heap_type`] add to the program's table, which has `count` rows.
pub unsafe fn open_heap_types(count: u32) {
    *OPEN_HEAP_TYPES.lock() = core::slice::from_raw_parts(HEAP_TYPES.load(Acquire), count as usize).to_vec();
}

/// Gives the next type number.
pub fn add_heap_type(row: HeapType) -> u32 {
    let mut rows = OPEN_HEAP_TYPES.lock();
    if rows.len() >= TYPE_NUMBER_LIMIT as usize {
        fatal!("The program has made objects of more than {TYPE_NUMBER_LIMIT} types");
    }
    if rows.len() == rows.capacity() {
        // Other threads may still be reading the old table.
        let mut larger = Vec::with_capacity(2 * rows.len());
        larger.extend_from_slice(&rows);
        core::mem::replace(&mut *rows, larger).leak();
    }
    rows.push(row);
    HEAP_TYPES.store(rows.as_mut_ptr(), Release);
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
    &*HEAP_TYPES.load(Acquire).add((*object).type_number() as usize)
}

/// Returns the new count.
#[inline(always)]
unsafe fn add_to_count(object: *mut Header, amount: i32) -> i32 {
    let count = AtomicI32::from_ptr(&raw mut (*object).count);
    let before = count.load(Relaxed);
    if threads::is_alone() {
        count.store(before.wrapping_add(amount), Relaxed);
        before.wrapping_add(amount)
    } else if before >= LEAST_IMMORTAL_COUNT {
        before
    } else {
        count.fetch_add(amount, AcqRel).wrapping_add(amount)
    }
}

pub unsafe fn retain(object: *mut Header) {
    add_to_count(object, 1);
}

pub unsafe fn release(object: *mut Header) {
    if add_to_count(object, -1) == 0 {
        apus_destroy(object);
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn apus_destroy(object: *mut Header) {
    AtomicI32::from_ptr(&raw mut (*object).count).store(DYING_COUNT, Relaxed);
    if !stack_pointer() >= recursion_limit().get() {
        return destroy_without_recursion(object);
    }
    (heap_type(object).destroy)(object)
}

/// Returns only if an object that waits to be destroyed may have the reference. The memory must then stay.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn apus_report_resurrection(object: *mut Header) {
    if queue().get().as_ref().is_none_or(|waiting| waiting.borrow().is_empty()) {
        fatal!(
            "Object {object:p} deallocated with non-zero retain count: its deinit kept a reference to self"
        );
    }
}

#[cold]
#[inline(never)]
unsafe extern "C" fn destroy_without_recursion(object: *mut Header) {
    if let Some(waiting) = queue().get().as_ref() {
        return waiting.borrow_mut().push(object);
    }
    if recursion_limit().get() == 0 {
        threads::set_up();
        return (heap_type(object).destroy)(object);
    }
    let (waiting, limit) = (Queue::default(), recursion_limit().take());
    queue().set(&waiting);
    let mut next = Some(object);
    while let Some(object) = next {
        let siblings = waiting.borrow().len();
        (heap_type(object).destroy)(object);
        waiting.borrow_mut()[siblings..].reverse();
        next = waiting.borrow_mut().pop();
    }
    queue().set(ptr::null());
    recursion_limit().set(limit);
}
