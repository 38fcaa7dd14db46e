//! The executor of Swift's tasks. Actors, groups and cancellation are in the standard library, which sees this as
//! functions that suspend a job, resume it, schedule it and set timers.
//!
//! Nothing here runs, and no thread starts, until a program has a job to schedule.

mod frames;
mod idle;
mod pool;
mod stacks;
mod timers;

/// The address of a task's state, which begins with [`frames::Saved`].
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
#[repr(transparent)]
struct Job(usize);

type JobFunction = extern "C" fn(Job);
