//! File operations whose failures name the path.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::{fs, io};

use apus_driver::{Failure, Output};

use crate::Outcome;

pub fn unreadable(path: &Path) -> impl FnOnce(io::Error) -> Failure {
    move |cause| Failure::Unreadable { path: path.into(), cause }
}

pub fn unwritable(path: &Path) -> impl FnOnce(io::Error) -> Failure {
    move |cause| Failure::Unwritable { path: path.into(), cause }
}

pub fn read(path: &Path) -> Outcome<Vec<u8>> {
    fs::read(path).map_err(unreadable(path))
}

pub fn create_folder(path: &Path) -> Outcome<()> {
    fs::create_dir_all(path).map_err(unwritable(path))
}

/// The file appears whole or not at all.
pub fn write(path: &Path, text: &str) -> Outcome<()> {
    path.parent().map_or(Ok(()), create_folder)?;
    Output::new(path)?.write(text.as_bytes())
}

/// Has `fill` make the folder under another name, which does not exist yet, so that it appears whole or not at all.
pub fn replace_folder(path: &Path, fill: impl FnOnce(&Path) -> Outcome<()>) -> Outcome<()> {
    let parent = path.parent().unwrap_or(Path::new("."));
    create_folder(parent)?;
    let scratch = tempfile::Builder::new().prefix(".apus-").tempdir_in(parent).map_err(unwritable(parent))?;
    let draft = scratch.path().join("new");
    fill(&draft)?;
    if path.exists() {
        fs::rename(path, scratch.path().join("old")).map_err(unwritable(path))?;
    }
    fs::rename(&draft, path).map_err(unwritable(path))
}

/// The files at or under `path`, sorted, without what is hidden and what `skips` says.
pub fn files_under(path: &Path, skips: &dyn Fn(&Path) -> bool) -> Outcome<Vec<PathBuf>> {
    let is_wanted = |entry: &walkdir::DirEntry| {
        (entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b"."))
            && !skips(entry.path())
    };
    let mut files = Vec::new();
    for entry in
        walkdir::WalkDir::new(path).follow_links(true).sort_by_file_name().into_iter().filter_entry(is_wanted)
    {
        match entry {
            Ok(entry) if entry.file_type().is_file() => files.push(entry.into_path()),
            Ok(_) => {}
            // A link may lead nowhere, or back to a folder that it is in.
            Err(error) if error.depth() > 0 && error.path().is_some_and(Path::is_symlink) => {}
            Err(error) => {
                let path = error.path().unwrap_or(path).into();
                return Err(Failure::Unreadable { path, cause: error.into() });
            }
        }
    }
    Ok(files)
}

/// The same for equal values in one build of apus, which is all that a name in `.build` needs.
pub fn fingerprint(value: &impl Hash) -> String {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    format!("{:016x}", hasher.finish())
}
