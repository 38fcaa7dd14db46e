//! Answers that are computed once, on demand, and notice when they depend on themselves.

use std::cell::{Cell, OnceCell, RefCell};
use std::hash::Hash;

use elsa::FrozenMap;
use rustc_hash::{FxBuildHasher, FxHashSet};

/// One answer.
pub(crate) struct Memo<T> {
    value: OnceCell<T>,
    is_started: Cell<bool>,
}

impl<T> Default for Memo<T> {
    fn default() -> Self {
        Self { value: OnceCell::new(), is_started: Cell::new(false) }
    }
}

impl<T> Memo<T> {
    /// `None` if the answer is being computed further up the stack.
    pub fn get_or_compute(&self, compute: impl FnOnce() -> T) -> Option<&T> {
        if self.value.get().is_none() && !self.is_started.replace(true) {
            self.set(compute());
        }
        self.value.get()
    }

    /// The first answer stands, also if it is given while another is being computed.
    pub fn set(&self, value: T) {
        self.value.get_or_init(|| value);
    }

    pub fn is_computing(&self) -> bool {
        self.is_started.get() && self.value.get().is_none()
    }
}

/// An answer for each key.
pub(crate) struct MemoTable<K, V> {
    values: FrozenMap<K, Box<V>, FxBuildHasher>,
    active: Active<K>,
}

impl<K: Eq + Hash, V> Default for MemoTable<K, V> {
    fn default() -> Self {
        Self { values: FrozenMap::default(), active: Active::default() }
    }
}

impl<K: Copy + Eq + Hash, V> MemoTable<K, V> {
    /// `None` if the answer is being computed further up the stack.
    pub fn get_or_compute(&self, key: K, compute: impl FnOnce() -> V) -> Option<&V> {
        self.get(key).or_else(|| Some(self.set(key, self.active.enter(key, compute)?)))
    }

    pub fn get(&self, key: K) -> Option<&V> {
        self.values.get(&key)
    }

    /// How many answers are being computed inside each other.
    pub fn depth(&self) -> usize {
        self.active.depth()
    }

    /// The first answer stands.
    pub fn set(&self, key: K, value: V) -> &V {
        self.values.insert(key, Box::new(value))
    }
}

impl<K: Copy + Eq + Hash, V> MemoTable<K, Vec<V>> {
    /// Empty if the list is being computed further up the stack.
    pub fn list(&self, key: K, compute: impl FnOnce() -> Vec<V>) -> &[V] {
        self.get_or_compute(key, compute).map_or(&[], Vec::as_slice)
    }
}

/// The questions that are being answered at the moment.
pub(crate) struct Active<K>(RefCell<FxHashSet<K>>);

impl<K> Default for Active<K> {
    fn default() -> Self {
        Self(RefCell::default())
    }
}

impl<K: Copy + Eq + Hash> Active<K> {
    /// `None` if `key` is being worked on already.
    pub fn enter<T>(&self, key: K, work: impl FnOnce() -> T) -> Option<T> {
        if !self.0.borrow_mut().insert(key) {
            return None;
        }
        let result = work();
        self.0.borrow_mut().remove(&key);
        Some(result)
    }

    pub fn depth(&self) -> usize {
        self.0.borrow().len()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_query_that_asks_for_itself_gets_no_answer() {
        let table = MemoTable::<u32, bool>::default();
        let saw_cycle = table.get_or_compute(1, || table.get_or_compute(1, || false).is_none());
        assert_eq!(saw_cycle, Some(&true));
    }

    #[test]
    fn an_answer_given_during_the_computation_stands() {
        let memo = Memo::default();
        let answer = memo.get_or_compute(|| {
            memo.set(1);
            2
        });
        assert_eq!(answer, Some(&1));
    }
}
