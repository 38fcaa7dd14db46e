//! The leak check, which `APUS_LEAK_CHECK=1` switches on.
//!
//! When the program ends, each strong reference to an object must be stored somewhere: in a global
//! variable, in raw memory or in another live object. The check counts the words there that hold the
//! object's address, and fails if the strong count is higher. A cycle that the program made accounts
//! for its own counts, so it passes without being declared.
//!
//! Freed objects are kept for a while, filled with a pattern and given a header that reports the next
//! release. Any other change to them is reported when they are let go.

use alloc::collections::{BTreeMap, VecDeque};
use core::slice;

use apus_layout::object::{FREED_TYPE, Header, SYSTEM_SIZE_CLASS};

use super::objects::heap_type;
use crate::global::Global;
use crate::trap::{self, Text, fatal};

/// How many bytes of freed objects are kept.
const QUARANTINE_SIZE: usize = 32 << 20;
const FREED_HEADER: Header = Header::new(1, FREED_TYPE, SYSTEM_SIZE_CLASS);
/// As an address this faults, and as a tagged object it is not an immediate.
const FREED_BYTE: u8 = 0x5A;
/// An enum may keep its tag in the top byte of a reference.
const ADDRESS_MASK: usize = usize::MAX >> 8;
const MOST_REPORTS: usize = 20;

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Object,
    Raw,
}

struct Block {
    size: usize,
    role: Role,
}

/// How many blocks the allocator has given out since the check began.
pub static ALLOCATION_COUNT: Global<u64> = Global::new(0);
static IS_ON: Global<bool> = Global::new(false);
static LIVE: Global<BTreeMap<*mut u8, Block>> = Global::new(BTreeMap::new());
static QUARANTINE: Global<VecDeque<(*mut Header, usize)>> = Global::new(VecDeque::new());
static QUARANTINED_BYTES: Global<usize> = Global::new(0);

// The linker puts these around the executable's variables.
unsafe extern "C" {
    static __data_start: u8;
    static _end: u8;
}

pub fn start() {
    IS_ON.set(true);
}

pub fn is_on() -> bool {
    IS_ON.get()
}

/// Records a new block, and clears it so that old contents do not pass for references.
#[cold]
pub unsafe fn add(block: *mut u8, size: usize, role: Role) {
    *ALLOCATION_COUNT.borrow() += 1;
    block.write_bytes(0, size);
    LIVE.borrow().insert(block, Block { size, role });
}

#[cold]
pub unsafe fn remove_raw(block: *mut u8) {
    LIVE.borrow().remove(&block);
}

#[cold]
pub unsafe fn free_object(object: *mut Header) {
    let Some(Block { size, .. }) = LIVE.borrow().remove(&object.cast()) else { apus_report_freed(object) };
    object.cast::<u8>().write_bytes(FREED_BYTE, size);
    object.write(FREED_HEADER);
    QUARANTINE.borrow().push_back((object, size));
    *QUARANTINED_BYTES.borrow() += size;
    shrink_quarantine(QUARANTINE_SIZE);
}

unsafe fn shrink_quarantine(most_bytes: usize) {
    while QUARANTINED_BYTES.get() > most_bytes
        && let Some((object, size)) = QUARANTINE.borrow().pop_front()
    {
        let contents = slice::from_raw_parts(object.add(1).cast::<u8>(), size - size_of::<Header>());
        if (*object).to_bits() != FREED_HEADER.to_bits() || contents.iter().any(|&byte| byte != FREED_BYTE) {
            fatal!("leak check: object {object:p} was changed after it was freed");
        }
        *QUARANTINED_BYTES.borrow() -= size;
        libc::free(object.cast());
    }
}

#[unsafe(no_mangle)]
extern "C" fn apus_report_freed(object: *mut Header) -> ! {
    fatal!("leak check: object {object:p} was freed twice")
}

/// Ends the process if an object has references that nothing holds.
#[cold]
pub unsafe fn check() {
    shrink_quarantine(0);
    let is_alive =
        |start: *mut u8, block: &Block| block.role == Role::Raw || (*start.cast::<Header>()).count > 0;
    let live = || LIVE.borrow().iter().filter(|&(&start, block)| is_alive(start, block));
    let mut unheld: BTreeMap<usize, (*mut Header, i32)> = live()
        .filter(|(_, block)| block.role == Role::Object)
        .map(|(start, _)| (start.addr(), (start.cast(), (*start.cast::<Header>()).count)))
        .collect();

    let variables = (&raw const __data_start, (&raw const _end).addr() - (&raw const __data_start).addr());
    for (start, size) in live().map(|(start, block)| (start.cast_const(), block.size)).chain([variables]) {
        for index in 0..size / size_of::<usize>() {
            let address = start.cast::<usize>().add(index).read_unaligned() & ADDRESS_MASK;
            if let Some((_, references)) = unheld.get_mut(&address) {
                *references -= 1;
            }
        }
    }

    unheld.retain(|_, (_, references)| *references > 0);
    if unheld.is_empty() {
        return;
    }
    trap::report(format_args!("leak check: {} leaked\n", unheld.len()));
    for &(object, references) in unheld.values().take(MOST_REPORTS) {
        let heap_type = heap_type(object);
        let name =
            heap_type.metadata.map_or(Text(b"object"), |class| Text::from_c(crate::types::name(class, true)));
        trap::report(format_args!(
            "  {name} at {object:p} (destroyer {:p}): nothing holds {references} of its {} references\n",
            heap_type.destroy,
            (*object).count
        ));
    }
    libc::exit(libc::EXIT_FAILURE)
}
