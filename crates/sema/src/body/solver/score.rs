//! How good a solution is.

use std::ops::{Add, Sub};

/// What a solution is charged for, worst first. The order is part of the language.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Penalty {
    /// Writes what cannot be written, or lets escape what must not: it is chosen only to report that.
    Misuse,
    /// An async function in synchronous code, where a synchronous one has the same name.
    AsyncInSync,
    /// The reverse, or a synchronous function that is passed as an async one.
    SyncInAsync,
    /// A trailing closure goes to an earlier parameter than the last one that could take it.
    ForwardScan,
    /// From `CGFloat` to `Double`; the other way counts twice.
    FloatConversion,
    /// Found in an outer scope, past a member of the same name.
    Shadowed,
    Disfavored,
    /// `.name` was found in what an optional wraps.
    ThroughOptional,
    ImplicitUnwrap,
    AnyHashable,
    FunctionConversion,
    NonDefaultLiteral,
    CollectionUpcast,
    ValueToOptional,
    ErasureToAny,
    Pointer,
    /// An operator of a type that no operand is known to have.
    UnrelatedOperator,
    /// A function that is named and not called.
    Unapplied,
}

/// A count for each penalty. Lower is better.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Score([u32; Penalty::Unapplied as usize + 1]);

impl Score {
    pub(crate) fn charge(&mut self, penalty: Penalty) {
        self.0[penalty as usize] += 1;
    }

    pub(crate) fn with(mut self, penalty: Penalty) -> Score {
        self.charge(penalty);
        self
    }

    pub(crate) fn has(self, penalty: Penalty) -> bool {
        self.0[penalty as usize] > 0
    }

    pub(crate) fn is_zero(self) -> bool {
        self == Score::default()
    }

    /// Whether it has nothing worse than literals of other types than their default.
    pub(crate) fn is_mild(self) -> bool {
        self.0[..Penalty::NonDefaultLiteral as usize].iter().all(|&count| count == 0)
    }
}

impl Add for Score {
    type Output = Score;

    fn add(self, other: Score) -> Score {
        Score(std::array::from_fn(|index| self.0[index] + other.0[index]))
    }
}

impl Sub for Score {
    type Output = Score;

    fn sub(self, other: Score) -> Score {
        Score(std::array::from_fn(|index| self.0[index] - other.0[index]))
    }
}
