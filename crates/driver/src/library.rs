//! The modules that come with the compiler: one folder of Swift files each.

use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::{fs, io};

use apus_cache::Key;
use include_dir::{Dir, DirEntry, include_dir};

use crate::Failure;

static EMBEDDED: Dir = include_dir!("$CARGO_MANIFEST_DIR/../../library");

/// The module that every file imports without saying so.
pub(crate) const STANDARD_MODULE: &str = "Swift";

#[derive(Clone, Debug)]
pub enum Library {
    Embedded,
    /// A folder laid out as `library/` is, so that work on the library needs no new compiler.
    Folder(PathBuf),
}

#[derive(Hash)]
pub(crate) struct LibraryFile {
    pub path: PathBuf,
    pub text: Cow<'static, str>,
}

impl Library {
    /// Changes with any of the library's files. The embedded ones are part of the compiler, which every key covers.
    pub(crate) fn key(&self) -> Result<Key, Failure> {
        let names = if matches!(self, Self::Embedded) { Vec::new() } else { self.module_names()? };
        let files = names.iter().map(|name| self.files(name)).collect::<Result<Vec<_>, _>>()?;
        Ok(Key::new("library", (names, files)))
    }

    /// In alphabetical order.
    pub(crate) fn module_names(&self) -> Result<Vec<String>, Failure> {
        let folders: Vec<PathBuf> = match self {
            Self::Embedded => EMBEDDED.dirs().map(|folder| folder.path().into()).collect(),
            Self::Folder(root) => entries(root)?.into_iter().filter(|path| path.is_dir()).collect(),
        };
        let mut names: Vec<String> =
            folders.iter().filter_map(|folder| Some(folder.file_name()?.to_str()?.to_string())).collect();
        names.sort();
        Ok(names)
    }

    /// In the order of their paths, so that output does not depend on the file system.
    pub(crate) fn files(&self, module: &str) -> Result<Vec<LibraryFile>, Failure> {
        let mut files = Vec::new();
        match self {
            Self::Embedded => {
                EMBEDDED.get_dir(module).into_iter().for_each(|dir| collect_embedded(dir, &mut files))
            }
            Self::Folder(root) => collect_from_disk(&root.join(module), &mut files)?,
        }
        files.sort_by(|a, b| a.path.cmp(&b.path));
        Ok(files)
    }
}

fn collect_embedded(folder: &'static Dir, files: &mut Vec<LibraryFile>) {
    for entry in folder.entries() {
        match entry {
            DirEntry::Dir(inner) => collect_embedded(inner, files),
            DirEntry::File(file) if is_swift(file.path()) => files.push(LibraryFile {
                path: Path::new("library").join(file.path()),
                text: file.contents_utf8().expect("the library is UTF-8").into(),
            }),
            DirEntry::File(_) => {}
        }
    }
}

fn collect_from_disk(folder: &Path, files: &mut Vec<LibraryFile>) -> Result<(), Failure> {
    for path in swift_files_under(folder)? {
        let text =
            fs::read_to_string(&path).map_err(|cause| Failure::Unreadable { path: path.clone(), cause })?;
        files.push(LibraryFile { path, text: text.into() });
    }
    Ok(())
}

/// Sorted. Links to folders are not followed, so a loop of them does no harm.
pub(crate) fn swift_files_under(folder: &Path) -> Result<Vec<PathBuf>, Failure> {
    let mut files = Vec::new();
    for path in entries(folder)? {
        if path.is_dir() && !path.is_symlink() {
            files.extend(swift_files_under(&path)?);
        } else if is_swift(&path) {
            files.push(path);
        }
    }
    files.sort();
    Ok(files)
}

fn entries(folder: &Path) -> Result<Vec<PathBuf>, Failure> {
    let list = || -> io::Result<_> { fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect() };
    list().map_err(|cause| Failure::Unreadable { path: folder.into(), cause })
}

pub(crate) fn is_swift(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "swift")
}
