//! The memory behind the size classes: chunks from the system, cut into runs that each serve one class.
//!
//! Freeing an object only pushes it on a list, so nothing knows when a run is empty. Instead, when the program
//! has asked for a good deal more memory, a sweep sorts the free blocks by run. Empty runs can then serve any
//! class, and empty chunks go back to the system.

use alloc::vec::Vec;
use core::ptr;

use apus_layout::object::{LARGEST_SIZE_CLASS, SIZE_CLASS_STEP};

use super::system::{self, HUGE_PAGE_SIZE};
use crate::global::Global;

/// Little enough to stay in the first-level cache.
const RUN_SIZE: usize = 8 << 10;
/// A chunk is aligned to its size.
const CHUNK_SIZE: usize = HUGE_PAGE_SIZE;
const RUNS_IN_CHUNK: usize = CHUNK_SIZE / RUN_SIZE;
/// Sweeping fewer chunks than this is not worth the time.
const FEWEST_SWEPT_CHUNKS: usize = 8;
/// Large objects mostly reuse memory, so they must add up to this many times what a sweep has left in the lists
/// before those blocks are visited again.
const PATIENCE: usize = 32;

pub struct FreeBlock {
    pub next: *mut FreeBlock,
}

pub type FreeLists = [Global<*mut FreeBlock>; LARGEST_SIZE_CLASS as usize + 1];

/// The free blocks that a sweep has found in a run. All zeros between sweeps.
struct Tally {
    first: *mut FreeBlock,
    last: *mut FreeBlock,
    count: u32,
    class: u32,
}

/// The start of a chunk, which takes up its first run.
type Chunk = [Tally; RUNS_IN_CHUNK];
const _: () = assert!(size_of::<Chunk>() <= RUN_SIZE);

static CHUNKS: Global<Vec<*mut Chunk>> = Global::new(Vec::new());
/// The runs that no class has. The next to be used is the last.
static EMPTY_RUNS: Global<Vec<*mut u8>> = Global::new(Vec::new());
/// How many more bytes of chunks, and of large objects, may be allocated before a sweep.
static CHUNK_ALLOWANCE: Global<usize> = Global::new(0);
static LARGE_ALLOWANCE: Global<usize> = Global::new(0);
/// How many chunks there must be before `malloc` next gives up its free pages.
static CHUNKS_AT_NEXT_RELEASE: Global<usize> = Global::new(2);

fn block_size(class: u32) -> usize {
    class as usize * SIZE_CLASS_STEP as usize
}

/// Gives the empty list of `class` a block, or more.
#[cold]
pub unsafe fn refill(lists: &FreeLists, class: u32) {
    if EMPTY_RUNS.borrow().is_empty() {
        spend(&CHUNK_ALLOWANCE, CHUNK_SIZE, lists);
    }
    let start = EMPTY_RUNS.borrow().pop().unwrap_or_else(|| add_chunk());
    let size = block_size(class);
    lists[class as usize].set((0..RUN_SIZE / size).rev().fold(ptr::null_mut(), |next, index| {
        let block = start.add(index * size).cast::<FreeBlock>();
        block.write(FreeBlock { next });
        block
    }));
}

/// Returns the new chunk's first run, and leaves the others empty.
unsafe fn add_chunk() -> *mut u8 {
    // Chunks cannot reuse the buffers that arrays have outgrown, which would add to the peak. The intervals grow,
    // so that pages that are in fact reused are seldom faulted in again.
    let count = CHUNKS.borrow().len();
    if count >= CHUNKS_AT_NEXT_RELEASE.get() {
        CHUNKS_AT_NEXT_RELEASE.set(count + count.div_ceil(4));
        system::release_free_pages();
    }
    // A small program should not pay for clearing a huge page.
    let chunk = system::map_huge_page(!CHUNKS.borrow().is_empty());
    CHUNKS.borrow().push(chunk.cast());
    EMPTY_RUNS.borrow().extend((2..RUNS_IN_CHUNK).rev().map(|index| chunk.add(index * RUN_SIZE)));
    chunk.add(RUN_SIZE)
}

pub unsafe fn prepare_for_large_object(lists: &FreeLists, size: usize) {
    spend(&LARGE_ALLOWANCE, size, lists);
}

unsafe fn spend(allowance: &Global<usize>, size: usize, lists: &FreeLists) {
    match allowance.get().checked_sub(size) {
        Some(left) => allowance.set(left),
        None if CHUNKS.borrow().len() < FEWEST_SWEPT_CHUNKS => {}
        None => {
            let kept = sweep(lists);
            let growth = CHUNKS.borrow().len() * CHUNK_SIZE / 8;
            CHUNK_ALLOWANCE.set(growth.max(kept));
            LARGE_ALLOWANCE.set(growth.max(kept * PATIENCE));
        }
    }
}

unsafe fn tally_of<'a>(address: *mut u8) -> &'a mut Tally {
    let chunk = address.map_addr(|address| address & !(CHUNK_SIZE - 1)).cast::<Chunk>();
    &mut (*chunk)[address.addr() % CHUNK_SIZE / RUN_SIZE]
}

/// Returns the size of the free blocks that are left in runs that are in use.
#[inline(never)]
unsafe fn sweep(lists: &FreeLists) -> usize {
    for (class, list) in (0..).zip(lists) {
        let mut block = list.get();
        list.set(ptr::null_mut());
        while !block.is_null() {
            let (tally, next) = (tally_of(block.cast()), (*block).next);
            (*block).next = tally.first;
            let last = if tally.count == 0 { block } else { tally.last };
            *tally = Tally { first: block, last, count: tally.count + 1, class };
            block = next;
        }
    }
    let empty_runs = EMPTY_RUNS.borrow();
    empty_runs.drain(..).for_each(|run| *tally_of(run) = Tally::EMPTY_RUN);

    let mut kept = 0;
    CHUNKS.borrow().retain(|&chunk| {
        let before = empty_runs.len();
        for index in (1..RUNS_IN_CHUNK).rev() {
            let Tally { first, last, count, class } = core::mem::replace(&mut (*chunk)[index], Tally::NONE);
            if count == 0 {
                continue;
            }
            if count as usize >= RUN_SIZE / block_size(class) {
                empty_runs.push(chunk.cast::<u8>().add(index * RUN_SIZE));
            } else {
                (*last).next = lists[class as usize].get();
                lists[class as usize].set(first);
                kept += count as usize * block_size(class);
            }
        }
        let is_empty = empty_runs.len() - before == RUNS_IN_CHUNK - 1;
        if is_empty {
            empty_runs.truncate(before);
            libc::munmap(chunk.cast(), CHUNK_SIZE);
        }
        !is_empty
    });
    kept
}

impl Tally {
    const NONE: Tally = Tally { first: ptr::null_mut(), last: ptr::null_mut(), count: 0, class: 0 };
    const EMPTY_RUN: Tally = Tally { count: u32::MAX, class: 1, ..Tally::NONE };
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sweep_returns_empty_chunks_and_keeps_the_blocks_of_runs_in_use() {
        const CLASS: u32 = 4;
        let lists: FreeLists = [const { Global::new(ptr::null_mut()) }; _];
        let list = &lists[CLASS as usize];
        // SAFETY: no other test uses the chunks, and each block is in one place at a time.
        unsafe {
            let pop = |_| {
                if list.get().is_null() {
                    refill(&lists, CLASS);
                }
                let block = list.get();
                list.set((*block).next);
                block
            };
            let blocks: Vec<*mut FreeBlock> = (0..3 * CHUNK_SIZE / block_size(CLASS)).map(pop).collect();
            assert_eq!(CHUNKS.borrow().len(), 4);
            for &block in &blocks[1..] {
                block.write(FreeBlock { next: list.get() });
                list.set(block);
            }
            assert_eq!(sweep(&lists), RUN_SIZE - block_size(CLASS));
            assert_eq!((CHUNKS.borrow().len(), EMPTY_RUNS.borrow().len()), (1, RUNS_IN_CHUNK - 2));
            assert_eq!(pop(0), blocks[1]);
        }
    }
}
