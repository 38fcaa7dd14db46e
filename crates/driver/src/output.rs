//! An output file that appears whole or not at all.

use std::fs::{self, Permissions};
use std::io::{self, Write};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::Path;

use crate::library::is_swift;
use crate::{Compiler, Failure};

pub struct Output<'a> {
    path: &'a Path,
}

impl Compiler {
    /// An output that the user has named. It may replace neither a source of this program nor any other Swift file,
    /// such as a manifest, or the first that `-o *.swift` names.
    pub fn output<'a>(&self, path: &'a Path) -> Result<Output<'a>, Failure> {
        if self.has_read(path) || path.canonicalize().is_ok_and(|file| is_swift(&file)) {
            return Err(Failure::OutputIsSource(path.into()));
        }
        Output::new(path)
    }
}

impl<'a> Output<'a> {
    /// Refuses a path that cannot be the output, before any time is spent on compiling.
    pub fn new(path: &'a Path) -> Result<Self, Failure> {
        let output = Self { path };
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
        // A device, a pipe or a name of an open file, such as /dev/stdout, is written to: renaming would put a file
        // in its place.
        let names_open_file =
            self.path.is_symlink() && ["/dev", "/proc"].iter().any(|folder| self.path.starts_with(folder));
        if names_open_file || fs::metadata(self.path).is_ok_and(|metadata| !metadata.is_file()) {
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
