//! The threads that have no work. One of them watches: it waits for the next timer, and while any thread is busy it
//! also wakes at intervals to look for jobs that are stranded. The others sleep until they are summoned.
//!
//! That look also makes up for any call for help that came just as a thread fell asleep, so scheduling needs no fence.

use core::sync::atomic::Ordering::{Relaxed, SeqCst};
use core::sync::atomic::{AtomicBool, fence};

use super::pool::{self, Worker, pool};
use super::{Job, stacks, timers};
use crate::threads::futex::{NEVER, apus_uptime as now};
use crate::threads::lock::{Condition, Guard, Lock};

/// In nanoseconds. The interval doubles with each look that finds nothing.
const SHORTEST_INTERVAL: u64 = 50_000;
const LONGEST_INTERVAL: u64 = 1_000_000;

struct Idle {
    started: usize,
    /// Started, but not yet at its first wait.
    starting: usize,
    /// Not waiting here.
    busy: usize,
    sleeping: usize,
    has_watcher: bool,
    interval: u64,
}

static IDLE: Lock<Idle> = Lock::new(Idle {
    started: 0,
    starting: 0,
    busy: 0,
    sleeping: 0,
    has_watcher: false,
    interval: SHORTEST_INTERVAL,
});
static SLEEPERS: Condition = Condition::new();
static WATCHER: Condition = Condition::new();

/// Both change only under the lock.
static IS_SUMMONED: AtomicBool = AtomicBool::new(false);
static IS_LOOKING: AtomicBool = AtomicBool::new(false);

pub fn count_first_thread() {
    IDLE.lock().busy += 1;
}

/// Has a thread come and search for work.
#[inline]
pub fn summon() {
    if !IS_SUMMONED.load(SeqCst) {
        let mut idle = IDLE.lock();
        if !IS_SUMMONED.swap(true, Relaxed) {
            if idle.sleeping == 0 && idle.has_watcher { WATCHER.wake_one() } else { idle.add_thread() }
        }
    }
}

/// Makes sure that the watcher looks at intervals.
#[inline]
pub fn keep_watch() {
    if !IS_LOOKING.load(Relaxed) {
        let mut idle = IDLE.lock();
        IS_LOOKING.store(true, Relaxed);
        idle.interval = SHORTEST_INTERVAL;
        idle.rouse_watcher();
    }
}

/// A worker is about to suspend its task, and then either watches itself or finds a job and has another watch.
pub fn notice_earlier_timer() {
    let mut idle = IDLE.lock();
    if idle.has_watcher || idle.started > 0 || !pool::is_worker() {
        idle.rouse_watcher();
    }
}

impl Idle {
    fn rouse_watcher(&mut self) {
        if self.has_watcher { WATCHER.wake_one() } else { self.add_thread() }
    }

    /// Brings one to the top of the loop in `wait`, unless all are busy.
    fn add_thread(&mut self) {
        if self.sleeping > 0 {
            SLEEPERS.wake_one();
        } else if self.starting == 0 && self.started <= pool().cores {
            stacks::start_thread(pool::work, self.started);
            self.started += 1;
            self.starting += 1;
        }
    }
}

/// Returns when there may be work, or with a job that the worker may run without a permit of the usual kind.
pub fn wait(worker: &Worker, is_new: bool) -> Option<Job> {
    let mut idle = IDLE.lock();
    *(if is_new { &mut idle.starting } else { &mut idle.busy }) -= 1;
    let mut job = None;
    while job.is_none() {
        if idle.busy == 0 {
            IS_LOOKING.store(false, Relaxed);
        }
        let is_summoned = IS_SUMMONED.swap(false, SeqCst);
        fence(SeqCst);
        if is_summoned || pool().has_work() || timers::earliest() <= now() {
            break;
        }
        if idle.has_watcher {
            idle.sleeping += 1;
            SLEEPERS.wait_until(&mut idle, NEVER);
            idle.sleeping -= 1;
        } else {
            job = watch(&mut idle, worker);
        }
    }
    idle.busy += 1;
    let needs_watcher = IS_LOOKING.load(Relaxed) || (timers::earliest() != NEVER && idle.started > 0);
    if needs_watcher && !idle.has_watcher {
        idle.add_thread();
    }
    job
}

fn watch(idle: &mut Guard<'_, Idle>, worker: &Worker) -> Option<Job> {
    let next_look = if IS_LOOKING.load(Relaxed) { now() + idle.interval } else { NEVER };
    idle.has_watcher = true;
    WATCHER.wait_until(idle, next_look.min(timers::earliest()));
    idle.has_watcher = false;
    if now() < next_look {
        return None;
    }
    let found = worker.free_stranded_jobs();
    idle.interval = if found { SHORTEST_INTERVAL } else { LONGEST_INTERVAL.min(idle.interval * 2) };
    if found || pool().has_work() { None } else { worker.stand_in_for_main() }
}
