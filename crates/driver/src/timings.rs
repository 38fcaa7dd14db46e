//! Where the time of this process has gone, over all of its compilations.

use std::cell::Cell;
use std::fmt::Write;
use std::fs;
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use apus_source::activity;
use rustix::time::{ClockId, clock_gettime};

#[derive(Clone, Copy, Default)]
struct Spent {
    elapsed: Duration,
    /// Of all threads.
    processor: Duration,
}

/// In the order in which the stages first ended.
static STAGES: Mutex<Vec<(&'static str, Spent)>> = Mutex::new(Vec::new());

thread_local! {
    /// The time of the stages that have run inside the current one, which is not its own.
    static INNER: Cell<Spent> = Cell::default();
}

pub(crate) fn timed<T>(stage: &'static str, run: impl FnOnce() -> T) -> T {
    let _note = activity::stage(stage);
    let (outer, start, processor_start) = (INNER.take(), Instant::now(), processor_time());
    let result = run();
    let whole = Spent { elapsed: start.elapsed(), processor: processor_time() - processor_start };
    let own = whole.minus(INNER.replace(outer.plus(whole)));
    let mut stages = STAGES.lock().unwrap_or_else(PoisonError::into_inner);
    match stages.iter_mut().find(|(name, _)| *name == stage) {
        Some((_, spent)) => *spent = spent.plus(own),
        None => stages.push((stage, own)),
    }
    result
}

/// A table of the stages that have run, and of the rest of the time since `start`.
pub fn timings_table(start: Instant) -> String {
    let total = Spent { elapsed: start.elapsed(), processor: processor_time() };
    let mut rows = STAGES.lock().unwrap_or_else(PoisonError::into_inner).clone();
    let other = rows.iter().fold(total, |left, &(_, spent)| left.minus(spent));
    rows.extend([("other", other), ("total", total)]);

    let mut table = format!("{:12}{:>12}{:>8}{:>12}\n", "stage", "elapsed", "share", "processor");
    for (stage, Spent { elapsed, processor }) in rows {
        let share = elapsed.div_duration_f64(total.elapsed) * 100.0;
        let [elapsed, processor] = [elapsed, processor].map(|time| time.as_secs_f64() * 1e3);
        writeln!(table, "{stage:12}{elapsed:9.1} ms{share:7.0}%{processor:9.1} ms").ok();
    }
    table.extend(peak_kibibytes().map(|peak| format!("peak memory {:8.1} MiB\n", peak / 1024.0)));
    table
}

impl Spent {
    fn plus(self, other: Spent) -> Spent {
        Spent { elapsed: self.elapsed + other.elapsed, processor: self.processor + other.processor }
    }

    fn minus(self, other: Spent) -> Spent {
        Spent {
            elapsed: self.elapsed.saturating_sub(other.elapsed),
            processor: self.processor.saturating_sub(other.processor),
        }
    }
}

fn processor_time() -> Duration {
    clock_gettime(ClockId::ProcessCPUTime).try_into().unwrap_or_default()
}

fn peak_kibibytes() -> Option<f64> {
    let status = fs::read_to_string("/proc/self/status").ok()?;
    status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.strip_suffix("kB")?.trim().parse().ok())
}
