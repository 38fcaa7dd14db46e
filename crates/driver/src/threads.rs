//! The one pool of threads that all stages share.

use std::num::NonZeroUsize;
use std::thread;

use rustix::process::{Resource, getrlimit};

use crate::STACK_BYTES;

/// The address space to allow for each thread: its stack, and a share of the heap.
const THREAD_BYTES: u64 = 2 * STACK_BYTES as u64;

/// Does nothing if an earlier compilation has started them.
pub(crate) fn start(jobs: Option<NonZeroUsize>) {
    let wanted = jobs.or_else(|| thread::available_parallelism().ok()).map_or(1, usize::from);
    // Under `ulimit -v` even stacks that are never touched count, and that of the calling thread is one of them.
    let limit = getrlimit(Resource::As).current.unwrap_or(u64::MAX);
    let count = wanted.min((limit / THREAD_BYTES).saturating_sub(1) as usize).max(1);
    rayon::ThreadPoolBuilder::new().stack_size(STACK_BYTES).num_threads(count).build_global().ok();
}
