//! Joins the program's object files and the embedded runtime into an executable, with `cc`.

use std::path::Path;
use std::process::{Command, Stdio};
use std::{env, fs};

use apus_runtime_archive::{ARCHIVE, LINK_FLAGS};

use crate::Failure;

pub(crate) fn link(objects: &[Vec<u8>], executable: &Path) -> Result<(), Failure> {
    let unwritable = |cause| Failure::Unwritable { path: env::temp_dir(), cause };
    let scratch = tempfile::tempdir().map_err(unwritable)?;
    let mut command = Command::new("cc");
    let parts = objects.iter().enumerate().map(|(index, bytes)| (format!("part{index}.o"), &bytes[..]));
    for (name, bytes) in parts.chain([("libapus_runtime.a".to_owned(), ARCHIVE)]) {
        let path = scratch.path().join(name);
        fs::write(&path, bytes).map_err(unwritable)?;
        command.arg(path);
    }
    command.args(LINK_FLAGS).arg("-o").arg(executable).stdin(Stdio::null());
    let linked = command.output().map_err(Failure::NoLinker)?;
    if linked.status.success() {
        Ok(())
    } else {
        Err(Failure::Link(String::from_utf8_lossy(&linked.stderr).into()))
    }
}
