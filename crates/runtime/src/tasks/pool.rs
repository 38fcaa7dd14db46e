//! The queues of jobs, and how a thread finds its next one.
//!
//! Each thread has a queue that others steal from. A job that is alone in its queue is left there: mostly its maker
//! is about to suspend, so one chain of tasks that wake each other stays on one thread and wakes no other. Should the
//! maker go on instead, the watching thread in [`super::idle`] soon moves the job to the common queue.
//!
//! A thread needs a permit to take a job, and there is one for each core. The main actor's job needs none, so it runs
//! however busy the others are.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::cell::Cell;
use core::ffi::c_void;
use core::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed, Release, SeqCst};
use core::sync::atomic::{AtomicPtr, AtomicUsize, fence};
use core::{hint, mem, ptr};

use crossbeam_queue::SegQueue;
use crossbeam_utils::CachePadded;
use once_cell::race::OnceBox;
use st3::fifo::{Stealer, Worker as Queue};

use super::{Job, JobFunction, idle, stacks, timers};
use crate::threads::futex::NEVER;
use crate::threads::per_thread::per_thread;

const QUEUE_CAPACITY: usize = 256;
/// After so many jobs a thread looks at the timers and the common queue first, so that neither starves.
const FAIRNESS_INTERVAL: usize = 61;
/// How often a thread without work looks at the other queues before it sleeps, and how long it waits in between.
const SEARCH_ROUNDS: usize = 24;
const PAUSES_PER_ROUND: usize = 32;

static POOL: OnceBox<Pool> = OnceBox::new();
static RUN: AtomicPtr<()> = AtomicPtr::new(ptr::null_mut());

per_thread!(fn current_worker() -> Cell<*const Worker> = "apus_current_worker");
per_thread!(fn runs_last_job() -> Cell<bool> = "apus_runs_last_job");

pub struct Pool {
    pub cores: usize,
    /// One for each thread that may be started, and the last for the first thread.
    pub seats: Vec<CachePadded<Seat>>,
    common: SegQueue<Job>,
    /// The job that holds the main actor and is not running, or zero.
    urgent: CachePadded<AtomicUsize>,
    permits_in_use: CachePadded<AtomicUsize>,
    searching: AtomicUsize,
    /// Set if the main code is async. The word is zero while no job has the main actor.
    main_actor: OnceBox<&'static AtomicUsize>,
}

/// What other threads see of a worker.
#[derive(Default)]
pub struct Seat {
    stealer: OnceBox<Stealer<Job>>,
    /// How many jobs it has taken from its own queue.
    taken: AtomicUsize,
    /// What the watcher last read there.
    last_seen: AtomicUsize,
}

pub struct Worker {
    pool: &'static Pool,
    seat: &'static Seat,
    queue: Queue<Job>,
    has_permit: Cell<bool>,
    /// What its timers schedule needs no watch if it is the next thing that it runs. So a program that only sleeps
    /// keeps to one thread.
    is_firing: Cell<bool>,
}

pub fn is_worker() -> bool {
    !current_worker().get().is_null()
}

pub fn pool() -> &'static Pool {
    POOL.get_or_init(|| {
        let cores = crate::threads::apus_processor_count();
        Box::new(Pool {
            cores,
            seats: (0..cores + 2).map(|_| CachePadded::default()).collect(),
            common: SegQueue::new(),
            urgent: CachePadded::default(),
            permits_in_use: CachePadded::default(),
            searching: AtomicUsize::new(0),
            main_actor: OnceBox::new(),
        })
    })
}

#[unsafe(no_mangle)]
extern "C" fn apus_task_schedule(job: Job, is_urgent: bool, run: JobFunction) {
    // SAFETY: a worker lives as long as its thread.
    let Some(worker) = (unsafe { current_worker().get().as_ref() }) else {
        return schedule_from_outside(job, is_urgent, run);
    };
    if is_urgent {
        worker.pool.urgent.store(job.0, Release);
    } else {
        let is_alone = worker.queue.is_empty();
        worker.push(job);
        if !is_alone {
            worker.pool.call_for_help();
        }
    }
    if !worker.is_firing.get() {
        idle::keep_watch();
    }
}

#[cold]
fn schedule_from_outside(job: Job, is_urgent: bool, run: JobFunction) {
    let pool = pool();
    RUN.store(run as *mut (), Relaxed);
    if is_urgent {
        pool.urgent.store(job.0, Release);
        idle::summon();
    } else {
        pool.common.push(job);
        // Either a thread that is falling asleep sees the job, or this sees that it is needed.
        fence(SeqCst);
        pool.call_for_help();
        idle::keep_watch();
    }
}

#[unsafe(no_mangle)]
extern "C" fn apus_task_join_pool(job: Job, main_actor: &'static AtomicUsize, run: JobFunction) -> ! {
    extern "C" fn work_in_last_seat() {
        work(ptr::without_provenance_mut(pool().seats.len() - 1));
    }
    RUN.store(run as *mut (), Relaxed);
    pool().main_actor.get_or_init(|| Box::new(main_actor));
    pool().urgent.store(job.0, Release);
    idle::count_first_thread();
    stacks::switch(work_in_last_seat)
}

/// The process ends on whichever thread finished the main task, since the first may be busy for good.
#[unsafe(no_mangle)]
extern "C" fn apus_task_end_program() {
    if is_worker() { runs_last_job().set(true) } else { exit() }
}

fn exit() -> ! {
    // SAFETY: the program has ended.
    unsafe {
        crate::process::apus_finish();
        libc::exit(0)
    }
}

/// The life of a worker. Its argument is the number of its seat.
pub extern "C" fn work(seat: *mut c_void) -> *mut c_void {
    let pool = pool();
    let worker = Worker {
        pool,
        seat: &pool.seats[seat.addr()],
        queue: Queue::new(QUEUE_CAPACITY),
        has_permit: Cell::new(false),
        is_firing: Cell::new(false),
    };
    worker.seat.stealer.get_or_init(|| Box::new(worker.queue.stealer()));
    current_worker().set(&worker);
    let run = |job| {
        // SAFETY: it was stored from a `JobFunction` before the first job was.
        unsafe { mem::transmute::<*mut (), JobFunction>(RUN.load(Relaxed))(job) };
        if runs_last_job().get() {
            exit();
        }
    };
    let mut is_new = seat.addr() + 1 < pool.seats.len();
    loop {
        if !is_new {
            (0..).map_while(|turn: usize| worker.next(turn.is_multiple_of(FAIRNESS_INTERVAL))).for_each(run);
            worker.retire();
        }
        idle::wait(&worker, mem::take(&mut is_new)).into_iter().for_each(run);
    }
}

impl Pool {
    fn call_for_help(&self) {
        if self.searching.load(Relaxed) == 0 && self.has_free_permit() {
            idle::summon();
        }
    }

    fn has_free_permit(&self) -> bool {
        self.permits_in_use.load(Relaxed) < self.cores
    }

    /// Whether a thread without work would find some in the queues that no thread owns.
    pub fn has_work(&self) -> bool {
        self.urgent.load(Relaxed) != 0 || (self.has_free_permit() && !self.common.is_empty())
    }

    fn take_urgent(&self) -> Option<Job> {
        (self.urgent.load(Relaxed) != 0).then(|| Job(self.urgent.swap(0, Acquire))).filter(|job| job.0 != 0)
    }
}

impl Worker {
    fn push(&self, job: Job) {
        if self.queue.push(job).is_err() {
            self.share(|count| count / 2);
            self.queue.push(job).unwrap_or_else(|job| self.pool.common.push(job));
        }
    }

    /// Moves its oldest jobs to the common queue.
    fn share(&self, how_many: fn(usize) -> usize) {
        self.queue.drain(how_many).into_iter().flatten().for_each(|job| self.pool.common.push(job));
    }

    fn take_permit(&self, limit: usize) -> bool {
        let taken =
            self.pool.permits_in_use.fetch_update(AcqRel, Relaxed, |used| (used < limit).then_some(used + 1));
        self.has_permit.set(taken.is_ok());
        taken.is_ok()
    }

    fn next(&self, is_fair_turn: bool) -> Option<Job> {
        if !is_fair_turn {
            return self.find(false);
        }
        self.is_firing.set(true);
        timers::fire_due();
        self.is_firing.set(false);
        let job = self.find(true)?;
        if !self.queue.is_empty() || timers::earliest() != NEVER {
            idle::keep_watch();
        }
        Some(job)
    }

    fn find(&self, is_fair_turn: bool) -> Option<Job> {
        let pool = self.pool;
        if let Some(job) = pool.take_urgent() {
            return Some(job);
        }
        if !self.has_permit.get() && !self.take_permit(pool.cores)
            || pool.permits_in_use.load(Relaxed) > pool.cores
        {
            return None;
        }
        let first = is_fair_turn.then(|| self.take_common()).flatten();
        first.or_else(|| self.take_own()).or_else(|| self.take_common()).or_else(|| self.search())
    }

    fn take_own(&self) -> Option<Job> {
        let job = self.queue.pop()?;
        self.seat.taken.store(self.seat.taken.load(Relaxed).wrapping_add(1), Relaxed);
        Some(job)
    }

    fn take_common(&self) -> Option<Job> {
        let job = self.pool.common.pop()?;
        if !self.pool.common.is_empty() {
            self.pool.call_for_help();
            idle::keep_watch();
        }
        Some(job)
    }

    fn search(&self) -> Option<Job> {
        let pool = self.pool;
        let others = || pool.seats.iter().filter_map(|seat| seat.stealer.get());
        let steal = |other: &Stealer<Job>| Some(other.steal_and_pop(&self.queue, |count| count / 2).ok()?.0);
        let rounds = if pool.cores == 1 || crate::threads::is_alone() { 1 } else { SEARCH_ROUNDS };
        pool.searching.fetch_add(1, Relaxed);
        let job = (0..rounds).find_map(|round| {
            (0..PAUSES_PER_ROUND.min(round * 8)).for_each(|_| hint::spin_loop());
            others().find_map(steal).or_else(|| pool.common.pop())
        });
        pool.searching.fetch_sub(1, SeqCst);
        if job.is_some() {
            // There may be more where that came from.
            pool.call_for_help();
            idle::keep_watch();
        }
        job
    }

    /// Leaves its permit and its jobs to the others.
    fn retire(&self) {
        self.share(|count| count);
        if self.has_permit.replace(false) {
            self.pool.permits_in_use.fetch_sub(1, SeqCst);
        }
    }

    /// Moves the jobs of threads that have taken none since the last look to the common queue. Gives whether there
    /// were any.
    pub fn free_stranded_jobs(&self) -> bool {
        let mut found = false;
        for seat in &self.pool.seats {
            let taken = seat.taken.load(Relaxed);
            if seat.last_seen.swap(taken, Relaxed) == taken {
                found |=
                    seat.stealer.get().is_some_and(|other| other.steal(&self.queue, |count| count).is_ok());
                self.share(|count| count);
            }
        }
        found
    }

    /// A thread with a permit may have gone on into the main actor's code, where in Swift it would not count against
    /// the pool. Gives a job to run in its place, with a permit beyond the usual number.
    pub fn stand_in_for_main(&self) -> Option<Job> {
        let pool = self.pool;
        let is_main_running = pool.main_actor.get().is_some_and(|word| word.load(Relaxed) != 0)
            && pool.urgent.load(Relaxed) == 0;
        if !is_main_running || pool.common.is_empty() || !self.take_permit(pool.cores + 1) {
            return None;
        }
        pool.common.pop().or_else(|| {
            self.retire();
            None
        })
    }
}
