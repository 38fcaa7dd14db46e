//! An output file that appears whole or not at all.

use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::{fs, io};

use crate::Failure;

pub struct Output<'a> {
    path: &'a Path,
}

impl<'a> Output<'a> {
    /// Refuses a path that cannot be the output, before any time is spent on compiling.
    pub fn new(path: &'a Path, sources: &[PathBuf]) -> Result<Self, Failure> {
        let output = Self { path };
        if sources.iter().any(|source| identity(source).is_some_and(|file| identity(path) == Some(file))) {
            return Err(Failure::OutputIsSource(path.into()));
        }
        if path.is_dir() {
            return Err(output.unwritable(io::ErrorKind::IsADirectory.into()));
        }
        fs::metadata(output.folder()).map_err(|cause| output.unwritable(cause))?;
        Ok(output)
    }

    pub fn write(&self, bytes: &[u8]) -> Result<(), Failure> {
        self.replace(|draft| fs::write(draft, bytes).map_err(|cause| self.unwritable(cause)))
    }

    /// Has `make` write a draft, which takes the place of any earlier output only if that succeeds.
    pub fn replace(&self, make: impl FnOnce(&Path) -> Result<(), Failure>) -> Result<(), Failure> {
        // A device or pipe, such as /dev/null, is written to: renaming would put a file in its place.
        let is_special = fs::metadata(self.path).is_ok_and(|metadata| !metadata.is_file());
        let mut builder = tempfile::Builder::new();
        let builder = builder.prefix(".apus-");
        let scratch = if is_special { builder.tempdir() } else { builder.tempdir_in(self.folder()) };
        let scratch = scratch.map_err(|cause| self.unwritable(cause.kind().into()))?;
        let draft = scratch.path().join("output");
        make(&draft)?;
        let placed = if is_special {
            fs::read(&draft).and_then(|bytes| fs::write(self.path, bytes))
        } else {
            fs::rename(&draft, self.path)
        };
        placed.map_err(|cause| self.unwritable(cause))
    }

    fn folder(&self) -> &Path {
        self.path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
    }

    fn unwritable(&self, cause: io::Error) -> Failure {
        Failure::Unwritable { path: self.path.into(), cause }
    }
}

/// What two paths share when they lead to one file, through whatever links.
fn identity(path: &Path) -> Option<(u64, u64)> {
    fs::metadata(path).ok().map(|metadata| (metadata.dev(), metadata.ino()))
}
