//! What evaluating an expression may do, as far as it decides whether a value can be borrowed meanwhile.

use std::ops::{BitOr, BitOrAssign};

use apus_types::tree::LocalId;

#[derive(Clone, Copy, Default)]
pub struct Effects {
    /// The locals that it may change. Locals share the 64 bits, which at worst costs a copy.
    pub(super) written: u64,
    /// Whether it may run code that changes objects, globals and captured variables.
    pub calls: bool,
    /// Whether it may jump or throw instead of giving a value.
    pub exits: bool,
}

impl Effects {
    pub const NONE: Effects = Effects { written: 0, calls: false, exits: false };
    pub const CALLS: Effects = Effects { calls: true, ..Effects::NONE };
    pub const EXITS: Effects = Effects { exits: true, ..Effects::NONE };
    pub const ANYTHING: Effects = Effects { written: u64::MAX, calls: true, exits: true };

    pub fn writing(local: LocalId) -> Effects {
        Effects { written: 1 << (local.as_u32() % u64::BITS), ..Effects::NONE }
    }

    pub fn may_write(self, local: LocalId) -> bool {
        self.written & Effects::writing(local).written != 0
    }

    pub fn only_writes(self) -> Effects {
        Effects { written: self.written, ..Effects::NONE }
    }
}

impl BitOr for Effects {
    type Output = Effects;

    fn bitor(self, other: Effects) -> Effects {
        Effects {
            written: self.written | other.written,
            calls: self.calls || other.calls,
            exits: self.exits || other.exits,
        }
    }
}

impl BitOrAssign for Effects {
    fn bitor_assign(&mut self, other: Effects) {
        *self = *self | other;
    }
}
