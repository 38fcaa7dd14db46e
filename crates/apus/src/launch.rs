//! Runs a compiled program in place of apus, so that it has the terminal, the signals and the exit status.

use std::ffi::{OsStr, OsString};
use std::fs::{self, File};
use std::io::{self, Write};
use std::os::fd::AsRawFd;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;
use std::process::Command;

use apus_driver::Failure;
use rustix::fs::{MemfdFlags, memfd_create};

/// Returns only if the program cannot be started.
pub fn replace_process(command: &mut Command) -> Failure {
    crate::show_timings();
    Failure::CannotRun(command.exec())
}

/// The same for an executable that is in no file. It gets one without a name, since nobody is left to delete it
/// after it has run: in memory, or where the system forbids running those, in the temporary folder.
pub fn run_executable(executable: &[u8], name: &OsStr, arguments: &[OsString]) -> Failure {
    let in_memory = || Ok(memfd_create("program", MemfdFlags::CLOEXEC)?.into());
    let start = |file: io::Result<File>| match file.and_then(|file| fill(file, executable)) {
        Ok(file) => replace_process(Command::new(path_of(&file)).arg0(name).args(arguments)),
        Err(cause) => Failure::CannotRun(cause),
    };
    start(in_memory());
    start(tempfile::tempfile())
}

/// Opens the file anew, since it cannot be run while it is open for writing.
fn fill(mut file: File, executable: &[u8]) -> io::Result<File> {
    file.write_all(executable)?;
    file.set_permissions(fs::Permissions::from_mode(0o700))?;
    File::open(path_of(&file))
}

fn path_of(file: &File) -> String {
    format!("/proc/self/fd/{}", file.as_raw_fd())
}
