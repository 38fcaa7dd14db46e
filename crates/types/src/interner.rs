//! The table that makes equal types the same pointer, shared by all threads.

use std::cell::Cell;
use std::sync::{Mutex, PoisonError};

use hashbrown::HashTable;

use crate::{Type, TypeKind};

const SHARDS: usize = 16;
const RECENT: usize = 2048;

static ALL: [Mutex<HashTable<Type>>; SHARDS] = [const { Mutex::new(HashTable::new()) }; SHARDS];

thread_local! {
    /// The last type that this thread asked for with each hash. Most are found here, without a lock.
    static LAST: [Cell<Option<Type>>; RECENT] = const { [const { Cell::new(None) }; RECENT] };
}

/// The type of this kind, which `make` makes if there is none yet.
pub(crate) fn intern(kind: TypeKind, hash: u64, make: impl FnOnce(TypeKind) -> Type) -> Type {
    // Nearly any recursion that has no end makes types on its way.
    apus_source::activity::guard_stack();
    // The table uses both ends of the hash.
    let slot = (hash >> 32) as usize % RECENT;
    let is_it = |ty: &Type| ty.content_hash() == hash && *ty.kind() == kind;
    if let Some(known) = LAST.with(|last| last[slot].get()).filter(is_it) {
        return known;
    }
    let mut shard = ALL[slot % SHARDS].lock().unwrap_or_else(PoisonError::into_inner);
    let known = shard.find(hash, is_it).copied();
    let ty = known.unwrap_or_else(|| *shard.insert_unique(hash, make(kind), |ty| ty.content_hash()).get());
    LAST.with(|last| last[slot].set(Some(ty)));
    ty
}
