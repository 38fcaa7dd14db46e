//! The records of one module: those that the cache has, those from other threads, and those that this build adds.

use std::cell::{OnceCell, RefCell};
use std::sync::Arc;

use apus_cache::{Cache, Key};
use elsa::FrozenVec;

use crate::volume::{RecordId, Volume};

/// The volume of recent records is merged into the other once that is less than this many times as large.
const RATIO_OF_VOLUMES: usize = 8;

pub(crate) struct Shelf {
    cache: Cache,
    key: Option<Key>,
    stored: OnceCell<Arc<Stored>>,
    received: FrozenVec<Box<Volume>>,
    added: RefCell<Vec<(RecordId, Vec<u8>)>>,
}

#[derive(Default)]
struct Stored {
    old: Volume,
    recent: Volume,
}

/// What a build has to write for one module.
pub(crate) struct Update {
    cache: Cache,
    key: Key,
    stored: Arc<Stored>,
    added: Vec<(RecordId, Vec<u8>)>,
}

impl Shelf {
    pub fn new(cache: Cache, key: Option<Key>) -> Shelf {
        Shelf { cache, key, stored: OnceCell::new(), received: FrozenVec::new(), added: RefCell::default() }
    }

    /// `None` if nothing is kept for the module.
    pub fn key(&self) -> Option<Key> {
        self.key
    }

    pub fn is_empty(&self) -> bool {
        self.volumes().all(Volume::is_empty)
    }

    pub fn get(&self, id: RecordId) -> Option<&[u8]> {
        self.volumes().find_map(|volume| volume.get(id))
    }

    pub fn add(&self, id: RecordId, record: Vec<u8>) {
        // One that is there already could not be decoded, and would be written in vain by every build.
        if self.get(id).is_none() {
            self.added.borrow_mut().push((id, record));
        }
    }

    pub fn take_added(&self) -> Volume {
        Volume::of(self.added.take().iter().map(|(id, record)| (*id, record.as_slice())))
    }

    pub fn receive(&self, volume: Volume) {
        if self.key.is_some() {
            volume.records().for_each(|(id, record)| self.add(id, record.to_vec()));
        }
        self.received.push(Box::new(volume));
    }

    pub fn take_update(&self) -> Option<Update> {
        let added = Some(self.added.take()).filter(|added| !added.is_empty())?;
        Some(Update { cache: self.cache.clone(), key: self.key?, stored: self.stored().clone(), added })
    }

    fn volumes(&self) -> impl Iterator<Item = &Volume> {
        [&self.stored().old, &self.stored().recent].into_iter().chain(&self.received)
    }

    fn stored(&self) -> &Arc<Stored> {
        // Records move from the recent volume to the old one, so in this order none is missed.
        let read = |key| Stored { recent: read(&self.cache, recent_key(key)), old: read(&self.cache, key) };
        self.stored.get_or_init(|| Arc::new(self.key.map(read).unwrap_or_default()))
    }
}

impl Update {
    /// Reads again what it replaces, since other builds may have added to that.
    pub fn write(self) {
        let Update { cache, key, stored, added } = self;
        let added = added.iter().map(|(id, record)| (*id, record.as_slice()));
        let recent = Volume::of(read(&cache, recent_key(key)).records().chain(added));
        if recent.0.len() * RATIO_OF_VOLUMES <= stored.old.0.len() {
            return cache.put(recent_key(key), &recent.0);
        }
        let old = read(&cache, key);
        let all = [&old, &stored.old, &stored.recent, &recent].into_iter().flat_map(Volume::records);
        cache.put(key, &Volume::of(all).0);
        cache.put(recent_key(key), &[]);
    }
}

fn recent_key(module: Key) -> Key {
    Key::new("recent records", module)
}

fn read(cache: &Cache, key: Key) -> Volume {
    Volume(cache.get(key).unwrap_or_default())
}
