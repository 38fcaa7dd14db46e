//! The memory behind the size classes, which all threads share: chunks from the system, cut into runs that each
//! serve one class.
//!
//! A thread frees a block into its own list, whichever thread allocated it. One that frees more than it allocates
//! hands the surplus over in batches of a run's worth, and these are used before any new run.
//!
//! Freeing an object only pushes it on a list, so nothing knows when a run is empty. Instead, when the program
//! has asked for a good deal more memory, a sweep sorts the free blocks by run. Empty runs can then serve any
//! class, and empty chunks go back to the system.

use alloc::vec::Vec;
use core::{mem, ptr};

use apus_layout::object::{FreeBlock, FreeLists, SIZE_CLASS_COUNT, SIZE_CLASS_STEP};

use super::system::{self, HUGE_PAGE_SIZE};
use crate::threads::{self, lock::Lock};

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

pub struct Heap {
    chunks: Vec<*mut Chunk>,
    /// The runs that no class has. The next to be used is the last.
    empty_runs: Vec<*mut u8>,
    /// For each class, the lists that no thread has.
    batches: [Vec<*mut FreeBlock>; SIZE_CLASS_COUNT],
    /// How many more bytes of chunks, and of large objects, may be allocated before a sweep.
    chunk_allowance: usize,
    large_allowance: usize,
    /// How many chunks there must be before `malloc` next gives up its free pages.
    chunks_at_next_release: usize,
}

pub static HEAP: Lock<Heap> = Lock::new(Heap::EMPTY);

fn block_size(class: usize) -> usize {
    class * SIZE_CLASS_STEP as usize
}

fn blocks_in_run(class: usize) -> usize {
    RUN_SIZE / block_size(class)
}

/// Gives the empty list of `class` a block, or more.
#[cold]
pub unsafe fn refill(lists: &FreeLists, class: usize) {
    lists.room[class].set(blocks_in_run(class) as isize);
    let mut heap = HEAP.lock();
    if let Some(batch) = heap.batches[class].pop() {
        return lists.first[class].set(batch);
    }
    let run = heap.take_run(lists);
    drop(heap);
    lists.first[class].set((0..blocks_in_run(class)).rev().fold(ptr::null_mut(), |next, index| {
        let block = run.add(index * block_size(class)).cast::<FreeBlock>();
        block.write(FreeBlock { next });
        block
    }));
}

/// Keeps a run's worth of the blocks that were freed last, and lets any thread have the rest.
pub unsafe fn shorten(lists: &FreeLists, class: usize) {
    lists.room[class].set(blocks_in_run(class) as isize);
    if threads::is_alone() {
        return;
    }
    let mut last_kept = lists.first[class].get();
    for _ in 1..blocks_in_run(class) {
        last_kept = (*last_kept).next;
        if last_kept.is_null() {
            return;
        }
    }
    HEAP.lock().add_batch(class, mem::take(&mut (*last_kept).next));
}

unsafe fn tally_of<'a>(address: *mut u8) -> &'a mut Tally {
    let chunk = address.map_addr(|address| address & !(CHUNK_SIZE - 1)).cast::<Chunk>();
    &mut (*chunk)[address.addr() % CHUNK_SIZE / RUN_SIZE]
}

impl Heap {
    const EMPTY: Heap = Heap {
        chunks: Vec::new(),
        empty_runs: Vec::new(),
        batches: [const { Vec::new() }; _],
        chunk_allowance: 0,
        large_allowance: 0,
        chunks_at_next_release: 2,
    };

    fn add_batch(&mut self, class: usize, first: *mut FreeBlock) {
        if !first.is_null() {
            self.batches[class].push(first);
        }
    }

    /// Takes all the blocks in a thread's lists.
    pub fn adopt(&mut self, lists: &FreeLists) {
        for class in 0..SIZE_CLASS_COUNT {
            self.add_batch(class, lists.first[class].take());
            lists.room[class].set(0);
        }
    }

    unsafe fn take_run(&mut self, lists: &FreeLists) -> *mut u8 {
        if self.empty_runs.is_empty() {
            self.spend(|heap| &mut heap.chunk_allowance, CHUNK_SIZE, lists);
        }
        self.empty_runs.pop().unwrap_or_else(|| self.add_chunk())
    }

    /// Returns the new chunk's first run, and leaves the others empty.
    unsafe fn add_chunk(&mut self) -> *mut u8 {
        // Chunks cannot reuse the buffers that arrays have outgrown, which would add to the peak. The intervals grow,
        // so that pages that are in fact reused are seldom faulted in again.
        let count = self.chunks.len();
        if count >= self.chunks_at_next_release {
            self.chunks_at_next_release = count + count.div_ceil(4);
            system::release_free_pages();
        }
        // A small program should not pay for clearing a huge page.
        let chunk = system::map_huge_page(count > 0);
        self.chunks.push(chunk.cast());
        self.empty_runs.extend((2..RUNS_IN_CHUNK).rev().map(|index| chunk.add(index * RUN_SIZE)));
        chunk.add(RUN_SIZE)
    }

    pub unsafe fn prepare_for_large_objects(&mut self, lists: &FreeLists, size: usize) {
        self.spend(|heap| &mut heap.large_allowance, size, lists);
    }

    unsafe fn spend(&mut self, allowance: fn(&mut Heap) -> &mut usize, size: usize, lists: &FreeLists) {
        match allowance(self).checked_sub(size) {
            Some(left) => *allowance(self) = left,
            None if self.chunks.len() < FEWEST_SWEPT_CHUNKS => {}
            None => {
                self.adopt(lists);
                let kept = self.sweep();
                let growth = self.chunks.len() * CHUNK_SIZE / 8;
                self.chunk_allowance = growth.max(kept);
                self.large_allowance = growth.max(kept * PATIENCE);
            }
        }
    }

    /// Returns the size of the free blocks that are left in runs that are in use. The blocks in the lists of other
    /// threads pass for being in use.
    #[inline(never)]
    unsafe fn sweep(&mut self) -> usize {
        for (class, batches) in (0..).zip(&mut self.batches) {
            for mut block in batches.drain(..) {
                while !block.is_null() {
                    let (tally, next) = (tally_of(block.cast()), (*block).next);
                    (*block).next = tally.first;
                    let last = if tally.count == 0 { block } else { tally.last };
                    *tally = Tally { first: block, last, count: tally.count + 1, class };
                    block = next;
                }
            }
        }
        self.empty_runs.drain(..).for_each(|run| *tally_of(run) = Tally::EMPTY_RUN);

        let mut kept = 0;
        // For each class, how many more blocks its last batch should get.
        let mut missing = [0usize; SIZE_CLASS_COUNT];
        self.chunks.retain(|&chunk| {
            let before = self.empty_runs.len();
            for index in (1..RUNS_IN_CHUNK).rev() {
                let Tally { first, last, count, class } = mem::replace(&mut (*chunk)[index], Tally::NONE);
                let (count, class) = (count as usize, class as usize);
                if count == 0 {
                    continue;
                }
                if count >= blocks_in_run(class) {
                    self.empty_runs.push(chunk.cast::<u8>().add(index * RUN_SIZE));
                    continue;
                }
                match self.batches[class].last_mut() {
                    Some(batch) if count <= missing[class] => (*last).next = mem::replace(batch, first),
                    _ => {
                        self.batches[class].push(first);
                        missing[class] = blocks_in_run(class);
                    }
                }
                missing[class] -= count;
                kept += count * block_size(class);
            }
            let is_empty = self.empty_runs.len() - before == RUNS_IN_CHUNK - 1;
            if is_empty {
                self.empty_runs.truncate(before);
                libc::munmap(chunk.cast(), CHUNK_SIZE);
            }
            !is_empty
        });
        kept
    }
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
        const CLASS: usize = 4;
        // SAFETY: zeros are empty lists, no other test uses the heap, and each block is in one place at a time.
        unsafe {
            let lists: FreeLists = mem::zeroed();
            let list = &lists.first[CLASS];
            let pop = |_| {
                if list.get().is_null() {
                    refill(&lists, CLASS);
                }
                list.replace((*list.get()).next)
            };
            let blocks: Vec<*mut FreeBlock> = (0..3 * CHUNK_SIZE / block_size(CLASS)).map(pop).collect();
            for &block in &blocks[1..] {
                block.write(FreeBlock { next: list.replace(block) });
            }
            let mut heap = HEAP.lock();
            assert_eq!(heap.chunks.len(), 4);
            heap.adopt(&lists);
            assert_eq!(heap.sweep(), RUN_SIZE - block_size(CLASS));
            assert_eq!((heap.chunks.len(), heap.empty_runs.len()), (1, RUNS_IN_CHUNK - 2));
            drop(heap);
            assert_eq!(pop(0), blocks[1]);
        }
    }
}
