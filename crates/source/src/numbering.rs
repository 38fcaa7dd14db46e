//! Serializes values that mean something only in this process, such as the index of a file, as small numbers.
//!
//! Whoever stores the bytes stores beside them what each number stands for, in terms that last. serde hands no
//! context to a derived implementation, so the table of numbers belongs to the thread.

use std::cell::RefCell;
use std::hash::Hash;
use std::thread::LocalKey;

use rustc_hash::FxHashMap;

pub struct NumberTable<T> {
    values: Vec<T>,
    /// Filled only while serializing.
    numbers: FxHashMap<T, u32>,
}

impl<T> Default for NumberTable<T> {
    fn default() -> Self {
        Self { values: Vec::new(), numbers: FxHashMap::default() }
    }
}

pub trait Numbered: Copy + Eq + Hash + 'static {
    fn table() -> &'static LocalKey<RefCell<NumberTable<Self>>>;

    /// Gives the values that have been numbered, in order, and starts again from 0.
    fn take_numbered() -> Vec<Self> {
        Self::table().with_borrow_mut(|table| {
            table.numbers.clear();
            table.values.drain(..).collect()
        })
    }

    /// Gives it the next number, for deserializing.
    fn append(self) {
        Self::table().with_borrow_mut(|table| table.values.push(self));
    }

    fn with_number(number: u32) -> Option<Self> {
        Self::table().with_borrow(|table| table.values.get(number as usize).copied())
    }

    fn known_number(self) -> Option<u32> {
        Self::table().with_borrow(|table| table.numbers.get(&self).copied())
    }

    /// The next one, unless it has one.
    fn number(self) -> u32 {
        Self::table().with_borrow_mut(|NumberTable { values, numbers }| {
            *numbers.entry(self).or_insert_with(|| {
                values.push(self);
                values.len() as u32 - 1
            })
        })
    }
}

/// Implements [`Numbered`].
#[macro_export]
macro_rules! numbered {
    ($ty:ty) => {
        impl $crate::Numbered for $ty {
            fn table() -> &'static std::thread::LocalKey<std::cell::RefCell<$crate::NumberTable<Self>>> {
                thread_local!(static TABLE: std::cell::RefCell<$crate::NumberTable<$ty>> = Default::default());
                &TABLE
            }
        }
    };
}

/// Implements [`Numbered`], and serde's traits by the number alone.
#[macro_export]
macro_rules! serialized_as_number {
    ($ty:ty) => {
        $crate::numbered!($ty);

        impl serde::Serialize for $ty {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.serialize_u32($crate::Numbered::number(*self))
            }
        }

        impl<'de> serde::Deserialize<'de> for $ty {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                $crate::Numbered::with_number(<u32 as serde::Deserialize>::deserialize(deserializer)?)
                    .ok_or_else(|| serde::de::Error::custom("nothing has this number"))
            }
        }
    };
}
