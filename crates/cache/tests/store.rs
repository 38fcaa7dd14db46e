//! What the cache promises, on real folders.

use std::fs::{self, File};
use std::path::PathBuf;
use std::thread;

use apus_cache::{Cache, FileIdentity, Key};
use tempfile::{TempDir, tempdir};

const LIMIT: u64 = 1 << 20;

fn cache() -> (TempDir, Cache) {
    let root = tempdir().unwrap();
    let cache = Cache::new(root.path(), LIMIT);
    (root, cache)
}

fn key(number: usize) -> Key {
    Key::new("test", number)
}

fn path(cache: &Cache, key: Key) -> PathBuf {
    cache.folder().unwrap().join(key.to_string())
}

#[test]
fn an_entry_is_found_under_its_own_key_only() {
    let (_root, cache) = cache();
    cache.put(key(1), b"one");
    cache.put(key(2), b"");
    assert_eq!(cache.get(key(1)).unwrap(), b"one");
    assert_eq!(cache.get(key(2)).unwrap(), b"");
    assert_eq!(cache.get(Key::new("other", 1_usize)), None);
    assert_ne!(Key::new("test", ("ab", "c")), Key::new("test", ("a", "bc")));
}

#[test]
fn a_damaged_entry_is_not_found_and_can_be_replaced() {
    let (_root, cache) = cache();
    cache.put(key(1), &[7; 100]);
    cache.put(key(2), &[8; 100]);
    let whole = fs::read(path(&cache, key(1))).unwrap();
    let mut flipped = whole.clone();
    flipped[50] ^= 1;
    let of_another = fs::read(path(&cache, key(2))).unwrap();
    for damaged in [&[], &whole[..5], &whole[..60], &flipped, &of_another] {
        fs::write(path(&cache, key(1)), damaged).unwrap();
        assert_eq!(cache.get(key(1)), None);
    }
    cache.put(key(1), b"again");
    assert_eq!(cache.get(key(1)).unwrap(), b"again");
}

#[test]
fn what_was_used_least_recently_goes_first() {
    let (_root, cache) = cache();
    for number in 0..40 {
        cache.put(key(number), &[0; 100_000]);
        assert!(cache.get(key(0)).is_some());
        let files = fs::read_dir(cache.folder().unwrap()).unwrap();
        assert!(files.map(|file| file.unwrap().metadata().unwrap().len()).sum::<u64>() <= LIMIT);
    }
    assert!(cache.get(key(1)).is_none() && cache.get(key(38)).is_some());
}

#[test]
fn readers_never_see_part_of_an_entry() {
    let (_root, cache) = cache();
    thread::scope(|scope| {
        for writer in 0..4 {
            let cache = &cache;
            scope.spawn(move || {
                for round in 0..30 {
                    cache.put(key(round % 3), &[writer; 50_000]);
                    let found = cache.get(key((round + 1) % 3));
                    assert!(found.is_none_or(|bytes| bytes == [bytes[0]; 50_000]));
                }
            });
        }
    });
}

#[test]
fn a_cache_that_cannot_be_written_keeps_nothing() {
    let root = tempdir().unwrap();
    fs::write(root.path().join("file"), "").unwrap();
    for cache in [Cache::new(&root.path().join("file"), LIMIT), Cache::NONE] {
        cache.put(key(1), b"one");
        assert_eq!(cache.get(key(1)), None);
        assert_eq!(cache.clear().unwrap(), 0);
    }
}

#[test]
fn clearing_leaves_other_files_alone() {
    let (root, cache) = cache();
    fs::write(root.path().join("notes.txt"), "mine").unwrap();
    cache.put(key(1), b"one");
    assert!(cache.clear().unwrap() > 0);
    assert_eq!(cache.get(key(1)), None);
    assert!(root.path().join("notes.txt").exists());
}

#[test]
fn a_replaced_file_has_another_identity_though_its_size_and_time_are_kept() {
    let root = tempdir().unwrap();
    let (tool, draft) = (root.path().join("tool"), root.path().join("draft"));
    fs::write(&tool, "old").unwrap();
    let before = FileIdentity::of(&tool).unwrap();
    fs::write(&draft, "new").unwrap();
    File::open(&draft).unwrap().set_modified(tool.metadata().unwrap().modified().unwrap()).unwrap();
    fs::rename(draft, &tool).unwrap();
    assert_ne!(FileIdentity::of(&tool).unwrap(), before);
}
