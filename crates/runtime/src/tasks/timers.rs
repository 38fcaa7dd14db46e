//! The jobs that wait for a time.

use alloc::collections::BTreeMap;
use core::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use core::sync::atomic::{AtomicBool, AtomicU64};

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

/// One thread at a time fires them, which keeps their order. It holds no lock meanwhile, since a custom executor may
/// run the job on the spot.
pub fn fire_due() {
    static IS_FIRING: AtomicBool = AtomicBool::new(false);
    if earliest() == NEVER {
        return;
    }
    let now = now();
    if earliest() > now || IS_FIRING.swap(true, Acquire) {
        return;
    }
    while let Some((job, fire)) = take_due(now) {
        fire(job);
    }
    IS_FIRING.store(false, Release);
}

fn take_due(now: u64) -> Option<(Job, JobFunction)> {
    let mut timers = TIMERS.lock();
    let due = timers.first_entry().filter(|first| *first.key() <= now).map(|first| first.remove());
    EARLIEST.store(timers.first_key_value().map_or(NEVER, |(&deadline, _)| deadline), Relaxed);
    due
}
