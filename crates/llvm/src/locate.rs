//! Finds an LLVM shared library.

use std::env;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;

use crate::Error;
use crate::binding::Api;

/// The first version whose IR has opaque pointers by default.
pub(crate) const OLDEST_VERSION: u32 = 15;
/// The system's libraries are looked for by name, from this version down.
const NEWEST_VERSION: u32 = 30;
/// Where a release archive has its library, from the folder above the executable's.
const BUNDLED: &str = "lib/apus/libLLVM.so";

pub(crate) fn load() -> Result<&'static Api, Error> {
    static LOADED: OnceLock<Result<Api, Option<(OsString, String)>>> = OnceLock::new();
    let loaded = LOADED.get_or_init(|| match chosen() {
        Some(path) => Api::load(Path::new(&path)).map_err(|reason| Some((path, reason))),
        None => search().ok_or(None),
    });
    loaded.as_ref().map_err(|failure| match failure {
        Some((path, reason)) => Error::Unusable { path: path.display().to_string(), reason: reason.clone() },
        None => Error::NotFound,
    })
}

/// The files that loading tries first, found without loading. Empty if they are looked for by name.
pub fn expected_files() -> Vec<PathBuf> {
    match chosen().map(PathBuf::from) {
        Some(path) => (path.components().count() > 1).then_some(path).into_iter().collect(),
        None => in_toolchain(Path::new(env!("APUS_RUST_SYSROOT"))),
    }
}

/// The library that the user names, or that came in one archive with apus. If it is unusable, no other is tried.
fn chosen() -> Option<OsString> {
    let bundled = || Some(env::current_exe().ok()?.parent()?.parent()?.join(BUNDLED));
    let named = env::var_os("APUS_LLVM").filter(|path| !path.is_empty());
    named.or_else(|| bundled().filter(|library| library.is_file()).map(OsString::from))
}

fn search() -> Option<Api> {
    let first_usable = |paths: Vec<PathBuf>| paths.iter().find_map(|path| Api::load(path).ok());
    first_usable(in_toolchain(Path::new(env!("APUS_RUST_SYSROOT"))))
        .or_else(|| first_usable(in_toolchain(&current_sysroot()?)))
        .or_else(|| first_usable(system_names()))
}

/// The toolchain that built apus may since have been replaced.
fn current_sysroot() -> Option<PathBuf> {
    let output = Command::new("rustc").args(["--print", "sysroot"]).output().ok()?;
    Some(String::from_utf8(output.stdout).ok()?.trim().into())
}

fn in_toolchain(sysroot: &Path) -> Vec<PathBuf> {
    if !sysroot.is_absolute() {
        return Vec::new();
    }
    let entries = fs::read_dir(sysroot.join("lib")).into_iter().flatten().flatten();
    let mut paths: Vec<PathBuf> = entries
        .filter(|entry| {
            entry
                .file_name()
                .to_str()
                .is_some_and(|name| name.starts_with("libLLVM") && name.contains("-rust-"))
        })
        .map(|entry| entry.path())
        .collect();
    paths.sort_by(|a, b| b.cmp(a));
    paths
}

fn system_names() -> Vec<PathBuf> {
    let names = |version| {
        [
            format!("libLLVM.so.{version}.1"),
            format!("libLLVM-{version}.so.1"),
            format!("libLLVM-{version}.so"),
        ]
    };
    (OLDEST_VERSION..=NEWEST_VERSION).rev().flat_map(names).map(PathBuf::from).collect()
}
