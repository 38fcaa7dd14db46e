//! What each thread of the compiler is working on, so that an internal error can say where it happened.
//!
//! A note holds until it is dropped, and then the one before it holds again. Taking one only copies a name.

use std::cell::RefCell;
use std::marker::PhantomData;

struct Activity {
    stage: &'static str,
    /// The names in all notes that are held, end to end.
    names: String,
    /// Where the last one starts.
    start: usize,
}

thread_local! {
    static CURRENT: RefCell<Activity> =
        const { RefCell::new(Activity { stage: "", names: String::new(), start: 0 }) };
}

/// Has what held before it.
#[must_use = "the note ends when it is dropped"]
pub struct Note {
    stage: &'static str,
    start: usize,
    end: usize,
    stays_on_thread: PhantomData<*const ()>,
}

/// Notes a stage or pass, which goes on with the same function, if any.
pub fn stage(stage: &'static str) -> Note {
    note(|current| current.stage = stage)
}

/// Notes the function, or other declaration, that the current stage turns to.
pub fn function(name: &str) -> Note {
    note(|current| current.turn_to(name))
}

pub fn stage_of(stage: &'static str, function: &str) -> Note {
    note(|current| {
        current.stage = stage;
        current.turn_to(function);
    })
}

/// This thread's stage and function, each empty if it is unknown.
pub fn current() -> (&'static str, String) {
    let read = |current: &Activity| (current.stage, current.names[current.start..].to_owned());
    CURRENT.try_with(|current| Some(read(&*current.try_borrow().ok()?))).ok().flatten().unwrap_or_default()
}

/// Panics if the stack is nearly used up, while the notes can still tell where. A real overflow is an abort.
pub fn guard_stack() {
    assert!(!is_stack_spent() || std::thread::panicking(), "the compiler's stack overflowed");
}

pub fn is_stack_spent() -> bool {
    /// More than lies between two guards, and enough to report the panic.
    const RESERVE: usize = 256 << 10;
    stacker::remaining_stack().is_some_and(|left| left < RESERVE)
}

fn note(change: impl FnOnce(&mut Activity)) -> Note {
    guard_stack();
    CURRENT.with_borrow_mut(|current| {
        let Activity { stage, start, .. } = *current;
        let note = Note { stage, start, end: current.names.len(), stays_on_thread: PhantomData };
        change(current);
        note
    })
}

impl Activity {
    fn turn_to(&mut self, name: &str) {
        self.start = self.names.len();
        self.names.push_str(name);
    }
}

impl Drop for Note {
    fn drop(&mut self) {
        CURRENT.with_borrow_mut(|current| {
            (current.stage, current.start) = (self.stage, self.start);
            current.names.truncate(self.end);
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn assert_current(expected: (&str, &str)) {
        assert_eq!(current(), (expected.0, expected.1.to_owned()));
    }

    #[test]
    fn the_innermost_note_holds_and_then_the_one_before() {
        let outer = stage_of("specialize", "main");
        {
            let _callee = function("f()");
            let _stage = stage("check");
            assert_current(("check", "f()"));
        }
        assert_current(("specialize", "main"));
        drop(outer);
        assert_current(("", ""));
    }

    #[test]
    fn endless_recursion_ends_in_a_panic() {
        fn descend(depth: u64) -> u64 {
            guard_stack();
            if depth == u64::MAX { 0 } else { std::hint::black_box(descend(depth + 1)) + 1 }
        }
        assert!(std::thread::spawn(|| descend(0)).join().is_err());
    }
}
