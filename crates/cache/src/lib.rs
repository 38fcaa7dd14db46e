//! The store of what earlier builds have made, shared by all of a user's builds.
//!
//! An entry is bytes under a [`Key`], which is a hash of everything that they were made from and of the compiler
//! that made them. The cache only ever saves time: whatever goes wrong in it, [`Cache::get`] finds nothing and
//! [`Cache::put`] does nothing.
//!
//! Each entry is one file: the bytes, and then a checksum of them and the key. It is written under another name and
//! renamed, so builds need no lock. Its modification time is when it was last used.

mod key;
mod trim;

use std::env;
use std::ffi::OsString;
use std::fs::{self, DirBuilder, File};
use std::io::{self, Read, Write};
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

pub use key::{FileIdentity, Key};

const DEFAULT_LIMIT: u64 = 1 << 30;

#[derive(Clone, Debug)]
pub struct Cache {
    /// Holds nothing but the cache's own files, so it is safe to empty whichever folder the user has named.
    folder: Option<PathBuf>,
    limit: u64,
}

impl Cache {
    /// Keeps nothing.
    pub const NONE: Cache = Cache { folder: None, limit: 0 };

    /// Takes about `limit` bytes at most, under `root`, which is made when there is something to keep.
    pub fn new(root: &Path, limit: u64) -> Self {
        Self { folder: (limit > 0).then(|| root.join("apus-entries")), limit }
    }

    /// Under `APUS_CACHE_DIR` or else the XDG cache folder, and of `APUS_CACHE_SIZE` MiB.
    pub fn from_environment() -> Self {
        let path = |name| env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
        let of_user = || {
            let named = path("XDG_CACHE_HOME").filter(|folder| folder.is_absolute());
            Some(named.or_else(|| Some(path("HOME")?.join(".cache")))?.join("apus"))
        };
        let limit = env::var_os("APUS_CACHE_SIZE").and_then(mebibytes).unwrap_or(DEFAULT_LIMIT);
        path("APUS_CACHE_DIR").or_else(of_user).map_or(Self::NONE, |root| Self::new(&root, limit))
    }

    /// Where the entries are.
    pub fn folder(&self) -> Option<&Path> {
        self.folder.as_deref()
    }

    /// Exactly what was put under `key`, or nothing.
    pub fn get(&self, key: Key) -> Option<Vec<u8>> {
        let mut file = File::open(self.folder()?.join(key.to_string())).ok()?;
        let mut bytes = Vec::new();
        file.read_to_end(&mut bytes).ok()?;
        let (contents, checksum) = bytes.split_last_chunk()?;
        if *checksum != key.checksum(contents) {
            return None;
        }
        bytes.truncate(contents.len());
        file.set_modified(SystemTime::now()).ok();
        Some(bytes)
    }

    /// Takes the place of any entry with the same key.
    pub fn put(&self, key: Key, contents: &[u8]) {
        if let Some(folder) = self.folder() {
            write(folder, key, contents).and_then(|size| trim::account(folder, size, self.limit)).ok();
        }
    }

    /// Removes every entry, and gives the number of bytes freed.
    pub fn clear(&self) -> io::Result<u64> {
        match self.folder().filter(|folder| folder.is_dir()) {
            Some(folder) => trim::shrink(folder, 0),
            None => Ok(0),
        }
    }
}

fn mebibytes(text: OsString) -> Option<u64> {
    text.to_str()?.parse::<u64>().ok()?.checked_mul(1 << 20)
}

/// Gives the size of the file.
fn write(folder: &Path, key: Key, contents: &[u8]) -> io::Result<u64> {
    // Entries are run as programs, so nobody else may write them.
    DirBuilder::new().recursive(true).mode(0o700).create(folder)?;
    let mut draft = tempfile::NamedTempFile::new_in(folder)?;
    draft.write_all(contents)?;
    draft.write_all(&key.checksum(contents))?;
    draft.as_file().set_modified(SystemTime::now())?;
    let path = folder.join(key.to_string());
    // Renaming over a file would make ext4 write the new one to disk first.
    fs::remove_file(&path).ok();
    Ok(draft.persist(path)?.metadata()?.len())
}
