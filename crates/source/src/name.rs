//! Interned strings.
//!
//! The table starts empty and grows. Interners that begin with megabytes of table spend longer on its page faults
//! than apus does on parsing.

use std::cmp::Ordering;
use std::hash::{BuildHasher, Hash, Hasher};
use std::ops::Deref;
use std::sync::{Mutex, PoisonError};
use std::{fmt, ptr};

use rustc_hash::{FxBuildHasher, FxHashMap};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// An interned string: compared by address, but ordered and hashed by text, so that output does not depend on
/// where it lies. Make one with `Name::from`.
#[derive(Clone, Copy)]
pub struct Name(&'static Interned);

struct Interned {
    hash: u64,
    text: Box<str>,
}

/// Each has a cache line of its own, so that threads seldom get in each other's way.
#[repr(align(64))]
struct Shard(Mutex<FxHashMap<&'static str, Name>>);

static SHARDS: [Shard; 64] = [const { Shard(Mutex::new(FxHashMap::with_hasher(FxBuildHasher))) }; 64];

impl Name {
    pub fn as_str(&self) -> &'static str {
        &self.0.text
    }
}

impl From<&str> for Name {
    fn from(text: &str) -> Self {
        let hash = FxBuildHasher.hash_one(text);
        // The map inside a shard goes by the lowest and the highest bits.
        let Shard(shard) = &SHARDS[(hash >> 32) as usize % SHARDS.len()];
        let mut names = shard.lock().unwrap_or_else(PoisonError::into_inner);
        names.get(text).copied().unwrap_or_else(|| {
            let name = Name(Box::leak(Box::new(Interned { hash, text: text.into() })));
            names.insert(name.as_str(), name);
            name
        })
    }
}

impl From<&String> for Name {
    fn from(text: &String) -> Self {
        Self::from(text.as_str())
    }
}

impl From<String> for Name {
    fn from(text: String) -> Self {
        Self::from(text.as_str())
    }
}

impl From<Name> for String {
    fn from(name: Name) -> Self {
        name.as_str().into()
    }
}

impl Default for Name {
    fn default() -> Self {
        Self::from("")
    }
}

impl Deref for Name {
    type Target = str;

    fn deref(&self) -> &str {
        self.as_str()
    }
}

impl PartialEq for Name {
    fn eq(&self, other: &Self) -> bool {
        ptr::eq(self.0, other.0)
    }
}

impl Eq for Name {}

macro_rules! compare_with {
    ($($text:ty),*) => {$(
        impl PartialEq<$text> for Name {
            fn eq(&self, other: &$text) -> bool {
                self[..] == other[..]
            }
        }

        impl PartialEq<Name> for $text {
            fn eq(&self, other: &Name) -> bool {
                other == self
            }
        }
    )*};
}

compare_with!(str, &str, String);

impl Ord for Name {
    fn cmp(&self, other: &Self) -> Ordering {
        self.as_str().cmp(other.as_str())
    }
}

impl PartialOrd for Name {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Hash for Name {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        hasher.write_u64(self.0.hash);
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self)
    }
}

impl fmt::Debug for Name {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.as_str().fmt(f)
    }
}

impl Serialize for Name {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self)
    }
}

impl<'de> Deserialize<'de> for Name {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        <&str>::deserialize(deserializer).map(Name::from)
    }
}
