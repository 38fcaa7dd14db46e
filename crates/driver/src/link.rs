//! Joins the program's object files and the embedded runtime into an executable, with `cc`.

use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::{env, fs};

use apus_runtime_archive::{ARCHIVE, LINK_FLAGS};

use crate::Failure;

pub(crate) fn link(objects: &[Vec<u8>]) -> Result<Vec<u8>, Failure> {
    let unwritable = |cause| Failure::Unwritable { path: env::temp_dir(), cause };
    let scratch = tempfile::tempdir().map_err(unwritable)?;
    let mut command = Command::new("cc");
    let parts = objects.iter().enumerate().map(|(index, bytes)| (format!("part{index}.o"), &bytes[..]));
    for (name, bytes) in parts.chain([("libapus_runtime.a".to_owned(), ARCHIVE)]) {
        let path = scratch.path().join(name);
        fs::write(&path, bytes).map_err(unwritable)?;
        command.arg(path);
    }
    let executable = scratch.path().join("program");
    command.args(LINK_FLAGS).arg("-o").arg(&executable).stdin(Stdio::null());
    let linked = command.output().map_err(Failure::NoLinker)?;
    if linked.status.success() {
        fs::read(&executable).map_err(|cause| Failure::Unreadable { path: executable, cause })
    } else {
        Err(Failure::Link(String::from_utf8_lossy(&linked.stderr).into()))
    }
}

/// The files that decide what linking gives.
pub(crate) fn tools() -> Vec<PathBuf> {
    loaded_libraries(|name| name.starts_with("libc.so"))
}

/// The paths of the shared libraries in this process whose file names are wanted.
pub(crate) fn loaded_libraries(is_wanted: impl Fn(&str) -> bool) -> Vec<PathBuf> {
    let mappings = fs::read_to_string("/proc/self/maps").unwrap_or_default();
    let paths = mappings.lines().filter_map(|line| Some(&line[line.find('/')?..]));
    let mut paths: Vec<PathBuf> =
        paths.filter(|path| path.rsplit('/').next().is_some_and(&is_wanted)).map(PathBuf::from).collect();
    paths.dedup();
    paths
}
