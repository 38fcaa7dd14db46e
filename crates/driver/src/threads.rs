//! The one pool of threads that all stages share.

use std::num::NonZeroUsize;
use std::thread;

use rustix::process::{Resource, getrlimit};

/// Only the pages that are touched take memory.
const LARGEST_STACK: usize = 1 << 30;
/// Enough for the deepest expression that the parser accepts.
const SMALLEST_STACK: usize = 192 << 20;
/// The address space to allow for each thread, in stacks: its own, the optimizer's, and a share of the heap.
const STACKS_PER_THREAD: usize = 5;

/// Under `ulimit -v` even stacks that are never touched count.
fn address_space() -> usize {
    getrlimit(Resource::As).current.map_or(usize::MAX, |limit| limit as usize)
}

/// The stack to give a thread that compiles.
pub fn stack_bytes() -> usize {
    (address_space() / 16).clamp(SMALLEST_STACK, LARGEST_STACK)
}

/// Does nothing if an earlier compilation has started them.
pub(crate) fn start(jobs: Option<NonZeroUsize>) {
    let wanted = jobs.or_else(|| thread::available_parallelism().ok()).map_or(1, usize::from);
    // One share is for the calling thread.
    let count = wanted.min((address_space() / (STACKS_PER_THREAD * stack_bytes())).saturating_sub(1)).max(1);
    rayon::ThreadPoolBuilder::new().stack_size(stack_bytes()).num_threads(count).build_global().ok();
}
