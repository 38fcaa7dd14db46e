//! How large a type may be. A short program can double one at each step, and much work follows its written-out size.

use crate::Type;

pub const MOST_PARTS: u32 = 10_000;
pub const MOST_LEVELS: u32 = 512;

impl Type {
    pub fn is_oversized(self) -> bool {
        self.parts() > MOST_PARTS || self.depth() > MOST_LEVELS
    }
}

/// The message for `subject`, whose type is oversized.
pub fn oversized(subject: &str) -> String {
    format!(
        "{subject} is too large: a type may have at most {MOST_PARTS} parts, nested at most {MOST_LEVELS} levels deep"
    )
}
