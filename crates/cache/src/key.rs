//! The names of entries.

use std::fmt;
use std::hash::Hash;
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::sync::LazyLock;
use std::time::SystemTime;

use xxhash_rust::xxh3::Xxh3Default;

/// A 128-bit hash. A key may be among the inputs of another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Key(u128);

/// Changes whenever a file is written or replaced, even if its size and modification time are kept. It stands for
/// the contents of tools that are too large to read in every build.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct FileIdentity {
    device: u64,
    inode: u64,
    size: u64,
    changed: (i64, i64),
}

impl FileIdentity {
    /// Follows links.
    pub fn of(path: &Path) -> Option<Self> {
        let file = path.metadata().ok()?;
        let changed = (file.ctime(), file.ctime_nsec());
        Some(Self { device: file.dev(), inode: file.ino(), size: file.len(), changed })
    }
}

/// The file that this process runs, even if its path now leads to another. A compiler that cannot tell is
/// identified by when it started, and so shares no entry with any other.
static COMPILER: LazyLock<Result<FileIdentity, SystemTime>> =
    LazyLock::new(|| FileIdentity::of(Path::new("/proc/self/exe")).ok_or_else(SystemTime::now));

impl Key {
    /// For the entry of some `kind` that this very compiler makes from `inputs`.
    pub fn new(kind: &str, inputs: impl Hash) -> Self {
        Self(digest((&*COMPILER, kind, inputs)))
    }

    /// Covers the key too, so that an entry under the wrong name counts as damaged.
    pub(crate) fn checksum(self, contents: &[u8]) -> [u8; 16] {
        digest((self, contents)).to_le_bytes()
    }
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{:032x}", self.0)
    }
}

fn digest(value: impl Hash) -> u128 {
    let mut hasher = Xxh3Default::new();
    value.hash(&mut hasher);
    hasher.digest128()
}
