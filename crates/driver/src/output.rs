//! An output file that appears whole or not at all.

use std::fs::{self, Permissions};
use std::io::{self, Write};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};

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
        self.replace(bytes, 0o666).map_err(|cause| self.unwritable(cause.kind().into()))
    }

    /// Leaves a file alone that already is this executable.
    pub fn write_executable(&self, bytes: &[u8]) -> Result<(), Failure> {
        let may_be_it = |file: fs::Metadata| file.len() == bytes.len() as u64 && file.mode() & 0o100 != 0;
        if fs::metadata(self.path).is_ok_and(may_be_it) && fs::read(self.path).is_ok_and(|old| old == bytes) {
            return Ok(());
        }
        self.replace(bytes, 0o777).map_err(|cause| self.unwritable(cause.kind().into()))
    }

    /// Writes a draft, which takes the place of any earlier output only when it is whole.
    fn replace(&self, bytes: &[u8], mode: u32) -> io::Result<()> {
        // A device or pipe, such as /dev/null, is written to: renaming would put a file in its place.
        if fs::metadata(self.path).is_ok_and(|metadata| !metadata.is_file()) {
            return fs::write(self.path, bytes);
        }
        let mut builder = tempfile::Builder::new();
        let mut draft =
            builder.prefix(".apus-").permissions(Permissions::from_mode(mode)).tempfile_in(self.folder())?;
        draft.write_all(bytes)?;
        Ok(draft.into_temp_path().persist(self.path)?)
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
