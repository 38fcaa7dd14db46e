//! The jobs that wait for a time.

use alloc::collections::BTreeMap;
use core::sync::atomic::AtomicU64;
use core::sync::atomic::Ordering::Relaxed;

use super::{Job, JobFunction, idle};
use crate::threads::futex::{NEVER, apus_uptime as now};
use crate::threads::lock::Lock;

/// By deadline. No two have the same, so that those that are set for one length of time fire in order.
static TIMERS: Lock<BTreeMap<u64, (Job, JobFunction)>> = Lock::new(BTreeMap::new());
static EARLIEST: AtomicU64 = AtomicU64::new(NEVER);

pub fn earliest() -> u64 {
    EARLIEST.load(Relaxed)
}

#[unsafe(no_mangle)]
extern "C" fn apus_task_add_timer(job: Job, nanoseconds: u64, fire: JobFunction) -> u64 {
    let mut deadline = now() + nanoseconds;
    let is_earliest = {
        let mut timers = TIMERS.lock();
        while timers.contains_key(&deadline) {
            deadline += 1;
        }
        timers.insert(deadline, (job, fire));
        deadline < EARLIEST.fetch_min(deadline, Relaxed)
    };
    if is_earliest {
        idle::notice_earlier_timer();
    }
    deadline
}

#[unsafe(no_mangle)]
extern "C" fn apus_task_remove_timer(job: Job, deadline: u64) -> bool {
    let mut timers = TIMERS.lock();
    timers.get(&deadline).is_some_and(|&(owner, _)| owner == job) && timers.remove(&deadline).is_some()
}

/// They fire under the lock, so that two threads keep their order. Firing only wakes a job, and sets no timer.
pub fn fire_due() {
    if earliest() == NEVER {
        return;
    }
    let now = now();
    if earliest() > now {
        return;
    }
    let mut timers = TIMERS.lock();
    while let Some(first) = timers.first_entry().filter(|first| *first.key() <= now) {
        let (job, fire) = first.remove();
        fire(job);
    }
    EARLIEST.store(timers.first_key_value().map_or(NEVER, |(&deadline, _)| deadline), Relaxed);
}
