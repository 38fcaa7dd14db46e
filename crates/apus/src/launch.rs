//! Runs a compiled program in place of apus, so that it has the terminal, the signals and the exit status.

use std::ffi::OsString;
use std::fs::File;
use std::os::fd::AsRawFd;
use std::os::unix::process::CommandExt;
use std::process::Command;

use apus_driver::{Compiler, Failure, Output};

/// An executable that is open and already deleted, since nobody is left to delete it after it has run.
pub struct Executable(File);

impl Executable {
    pub fn build(compiler: &Compiler) -> Result<Self, Failure> {
        let unwritable = |cause| Failure::Unwritable { path: std::env::temp_dir(), cause };
        let scratch = tempfile::tempdir().map_err(unwritable)?;
        let path = scratch.path().join("program");
        compiler.build(&Output::new(&path, &[])?)?;
        File::open(&path).map(Self).map_err(|cause| Failure::Unreadable { path, cause })
    }

    /// Returns only if the program cannot be started.
    pub fn replace_process(self, name: &str, arguments: &[OsString]) -> Failure {
        let path = format!("/proc/self/fd/{}", self.0.as_raw_fd());
        Failure::CannotRun(Command::new(path).arg0(name).args(arguments).exec())
    }
}
