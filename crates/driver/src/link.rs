//! Joins the program's object files and the embedded runtime into an executable.

use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::{env, fs};

use apus_runtime_archive::{ARCHIVE, LINK_FLAGS};

use crate::Failure;

/// The shared libraries that a program may use, in the folder of the C library.
const SHARED_LIBRARIES: [&str; 3] = ["libc.so.6", "libm.so.6", "libgcc_s.so.1"];

/// Starting `cc` takes many times as long as apus's own linker does, so it is left for what that cannot do.
pub(crate) fn link(objects: &[Vec<u8>]) -> Result<Vec<u8>, Failure> {
    apus_link::link(objects, ARCHIVE, &shared_libraries()).or_else(|_| link_with_cc(objects))
}

fn link_with_cc(objects: &[Vec<u8>]) -> Result<Vec<u8>, Failure> {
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

/// Those that apus itself runs with. Empty on a system that is laid out in its own way, which only `cc` knows.
pub(crate) fn shared_libraries() -> Vec<PathBuf> {
    let loaded = loaded_libraries(|name| name == SHARED_LIBRARIES[0] || name.starts_with("ld-"));
    let has_usual_loader = fs::canonicalize(apus_link::LOADER).is_ok_and(|loader| loaded.contains(&loader));
    match loaded.iter().find(|path| path.ends_with(SHARED_LIBRARIES[0])) {
        Some(libc) if has_usual_loader => SHARED_LIBRARIES.map(|name| libc.with_file_name(name)).into(),
        _ => Vec::new(),
    }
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
