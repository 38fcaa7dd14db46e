//! The leak check, which `APUS_LEAK_CHECK=1` switches on.
//!
//! When the program ends, each strong reference to an object must be stored somewhere: in a global
//! variable, in raw memory or in another live object. The check counts the words there that hold the
//! object's address, and fails if the strong count is higher. A cycle that the program made accounts
//! for its own counts, so it passes without being declared. A thread that is still running may hold
//! any number of references to what its stack or registers point into.
//!
//! Freed objects are kept for a while, filled with a pattern and given a header that reports the next
//! release. Any other change to them is reported when they are let go.

use alloc::collections::{BTreeMap, VecDeque};
use alloc::vec::Vec;
use core::ops::Range;
use core::{ptr, slice};

use apus_layout::object::{FREED_TYPE, Header, SYSTEM_SIZE_CLASS};

use super::objects::heap_type;
use crate::global::Global;
use crate::process::{apus_lock_output, apus_unlock_output};
use crate::threads::lock::Lock;
use crate::threads::per_thread::library_words;
use crate::threads::snapshot::Snapshot;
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

struct Ledger {
    /// How many blocks the allocator has given out since the check began.
    allocation_count: u64,
    live: BTreeMap<*mut u8, Block>,
    quarantine: VecDeque<(*mut Header, usize)>,
    quarantined_bytes: usize,
}

/// A live block at the end of the program.
struct Survivor {
    bytes: Range<usize>,
    role: Role,
    /// How many words hold its address.
    holders: i32,
    is_in_use: bool,
}

static IS_ON: Global<bool> = Global::new(false);
static LEDGER: Lock<Ledger> = Lock::new(Ledger {
    allocation_count: 0,
    live: BTreeMap::new(),
    quarantine: VecDeque::new(),
    quarantined_bytes: 0,
});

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

pub fn allocation_count() -> u64 {
    LEDGER.lock().allocation_count
}

/// Records a new block, and clears it so that old contents do not pass for references.
#[cold]
pub unsafe fn add(block: *mut u8, size: usize, role: Role) {
    block.write_bytes(0, size);
    let mut ledger = LEDGER.lock();
    ledger.allocation_count += 1;
    ledger.live.insert(block, Block { size, role });
}

#[cold]
pub unsafe fn remove_raw(block: *mut u8) {
    LEDGER.lock().live.remove(&block);
}

#[cold]
pub unsafe fn free_object(object: *mut Header) {
    let mut ledger = LEDGER.lock();
    let Some(Block { size, .. }) = ledger.live.remove(&object.cast()) else {
        drop(ledger);
        apus_report_freed(object)
    };
    object.cast::<u8>().write_bytes(FREED_BYTE, size);
    object.write(FREED_HEADER);
    ledger.quarantine.push_back((object, size));
    ledger.quarantined_bytes += size;
    ledger.shrink_quarantine(QUARANTINE_SIZE);
}

impl Ledger {
    unsafe fn shrink_quarantine(&mut self, most_bytes: usize) {
        while self.quarantined_bytes > most_bytes
            && let Some((object, size)) = self.quarantine.pop_front()
        {
            let contents = slice::from_raw_parts(object.add(1).cast::<u8>(), size - size_of::<Header>());
            if (*object).to_bits() != FREED_HEADER.to_bits()
                || contents.iter().any(|&byte| byte != FREED_BYTE)
            {
                fatal!("leak check: object {object:p} was changed after it was freed");
            }
            self.quarantined_bytes -= size;
            libc::free(object.cast());
        }
    }
}

#[unsafe(no_mangle)]
extern "C" fn apus_report_freed(object: *mut Header) -> ! {
    fatal!("leak check: object {object:p} was freed twice")
}

/// The addresses that the words in `bytes` may stand for.
unsafe fn addresses_in(bytes: Range<usize>) -> impl Iterator<Item = usize> {
    let words =
        (0..bytes.len() / size_of::<usize>()).map(move |index| bytes.start + index * size_of::<usize>());
    words.map(|word| ptr::with_exposed_provenance::<usize>(word).read_unaligned() & ADDRESS_MASK)
}

impl Survivor {
    fn object(&self) -> *mut Header {
        ptr::with_exposed_provenance_mut(self.bytes.start)
    }

    /// How many references to it nothing holds.
    unsafe fn excess(&self) -> i32 {
        if self.role == Role::Raw || self.is_in_use {
            0
        } else {
            (*self.object()).count.saturating_sub(self.holders)
        }
    }
}

/// The objects with references that nothing holds, and how many each has.
unsafe fn survey() -> Vec<(*mut Header, i32)> {
    // No thread is to be stopped while it holds what the report needs.
    let has_locked_output = apus_lock_output();
    let mut ledger = LEDGER.lock();
    ledger.shrink_quarantine(0);
    let survivor = |(start, block): (&*mut u8, &Block)| {
        let start = start.expose_provenance();
        Survivor { bytes: start..start + block.size, role: block.role, holders: 0, is_in_use: false }
    };
    let mut survivors: Vec<Survivor> = ledger.live.iter().map(survivor).collect();
    let mut unheld = Vec::with_capacity(survivors.len());

    let snapshot = Snapshot::prepare();
    snapshot.stop_others(|bytes| {
        for address in addresses_in(bytes) {
            let index = survivors.partition_point(|survivor| survivor.bytes.end <= address);
            if let Some(survivor) = survivors.get_mut(index) {
                survivor.is_in_use |= survivor.bytes.contains(&address);
            }
        }
    });
    let count_holders = |survivors: &mut [Survivor], bytes| {
        for address in addresses_in(bytes) {
            if let Ok(index) = survivors.binary_search_by_key(&address, |survivor| survivor.bytes.start) {
                survivors[index].holders += 1;
            }
        }
    };
    let (variables, words) = (&raw const __data_start..&raw const _end, library_words().as_ptr_range());
    count_holders(&mut survivors, variables.start.expose_provenance()..variables.end.addr());
    count_holders(&mut survivors, words.start.expose_provenance()..words.end.addr());
    for index in 0..survivors.len() {
        let survivor = &survivors[index];
        if survivor.role == Role::Raw || survivor.is_in_use || (*survivor.object()).count > 0 {
            let bytes = survivor.bytes.clone();
            count_holders(&mut survivors, bytes);
        }
    }
    unheld.extend(
        survivors.iter().map(|block| (block.object(), block.excess())).filter(|&(_, excess)| excess > 0),
    );
    drop(snapshot);
    if has_locked_output {
        apus_unlock_output();
    }
    unheld
}

/// Ends the process if an object has references that nothing holds.
#[cold]
pub unsafe fn check() {
    let unheld = survey();
    if unheld.is_empty() {
        return;
    }
    trap::report(format_args!("leak check: {} leaked\n", unheld.len()));
    for &(object, references) in unheld.iter().take(MOST_REPORTS) {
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
