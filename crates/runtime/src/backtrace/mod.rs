//! Finds the user's frames on the stack of a thread that traps.
//!
//! Only the user's code is in the executable's line table, so they are the return addresses that the table knows.
//! Nothing is spent on this until a trap happens.

mod frames;
mod image;

use alloc::vec::Vec;
use core::ffi::{c_int, c_void};
use core::{fmt, ptr};

use crate::trap::Text;
pub use frames::Frame;
use frames::Tables;

/// How many return addresses are looked at.
const DEEPEST: usize = 512;
/// How many frames are printed. Recursion through up to `LONGEST_CYCLE` of them is printed once.
const MOST_PRINTED: usize = 40;
const LONGEST_CYCLE: usize = 16;

#[derive(Default)]
pub struct Backtrace {
    /// The innermost first. Empty if the executable was stripped.
    pub frames: Vec<Frame>,
    is_cut_short: bool,
}

impl Backtrace {
    pub fn capture() -> Backtrace {
        let mut addresses = [ptr::null_mut::<c_void>(); DEEPEST];
        // SAFETY: the buffer has room for that many addresses.
        let count = unsafe { libc::backtrace(addresses.as_mut_ptr(), DEEPEST as c_int) } as usize;
        let Some(tables) = Tables::load() else { return Backtrace::default() };
        let mut frames = Vec::new();
        // Recursion comes back to the same few addresses.
        let mut known: Vec<(u64, core::ops::Range<usize>)> = Vec::new();
        for address in &addresses[..count] {
            // A return address is that of the instruction after the call.
            let call = (address.addr() as u64).wrapping_sub(1);
            if let Some((_, earlier)) = known.iter().find(|(address, _)| *address == call) {
                frames.extend_from_within(earlier.clone());
            } else {
                let start = frames.len();
                frames.extend(tables.frames_at(call).unwrap_or_default());
                known.push((call, start..frames.len()));
            }
        }
        Backtrace { frames, is_cut_short: count == DEEPEST }
    }
}

/// How many frames at the start make up a cycle, and how often it is there. Both are 1 if nothing repeats.
fn first_cycle(frames: &[Frame]) -> (usize, usize) {
    let repeats =
        |length: usize| frames.chunks_exact(length).take_while(|chunk| frames.starts_with(chunk)).count();
    let cycles = (1..=LONGEST_CYCLE).rev().map(|length| (length, repeats(length)));
    cycles
        .filter(|&(_, count)| count > 1)
        .max_by_key(|&(length, count)| length * (count - 1))
        .unwrap_or((1, 1))
}

impl fmt::Display for Backtrace {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if self.frames.is_empty() {
            return Ok(());
        }
        writeln!(f, "Backtrace:")?;
        let (mut rest, mut printed) = (&self.frames[..], 0);
        while !rest.is_empty() && printed < MOST_PRINTED {
            let (length, count) = first_cycle(rest);
            for Frame { function, location } in &rest[..length] {
                writeln!(f, "  {} at {location}", Text(function))?;
            }
            (rest, printed) = (&rest[length * count..], printed + length);
            let goes_on = self.is_cut_short && rest.len() < length;
            match (length, count, if goes_on { "at least " } else { "" }) {
                (_, 1, _) => continue,
                (1, _, bound) => writeln!(f, "  (that frame {bound}{count} times)")?,
                (_, _, bound) => writeln!(f, "  (those {length} frames {bound}{count} times)")?,
            }
            if goes_on {
                break;
            }
        }
        if self.is_cut_short || !rest.is_empty() {
            writeln!(f, "  ...")?;
        }
        Ok(())
    }
}
