//! Finds the folder and the files of a target.

use std::path::{Path, PathBuf};

use crate::files::files_under;
use crate::manifest::{Manifest, Target, TargetKind};
use crate::{Outcome, problem};

const SOURCE_FOLDERS: [&str; 4] = ["Sources", "Source", "src", "srcs"];
/// Folders that are documents of other tools, whatever they hold.
const OPAQUE_EXTENSIONS: [&str; 6] = ["docc", "playground", "xcassets", "xcodeproj", "xcworkspace", "lproj"];
const C_EXTENSIONS: [&str; 8] = ["c", "cc", "cpp", "cxx", "m", "mm", "s", "S"];
/// Hand-written lists of tests, from before tests were discovered.
const TEST_ENTRY_FILES: [&str; 2] = ["LinuxMain.swift", "XCTMain.swift"];

pub struct Sources {
    pub folder: PathBuf,
    pub swift: Vec<PathBuf>,
    pub has_c: bool,
}

fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|own| extensions.iter().any(|extension| own == *extension))
}

fn is_named(path: &Path, name: &str) -> bool {
    path.file_name().is_some_and(|own| own == name)
}

/// Without `.` parts, so that paths compare equal.
fn tidy(path: PathBuf) -> PathBuf {
    path.components().collect()
}

impl Sources {
    pub fn of(manifest: &Manifest, target: &Target) -> Outcome<Sources> {
        let folder = tidy(find_folder(manifest, target)?);
        let resources = target.resources.iter().map(|resource| &resource.path);
        let left_out: Vec<PathBuf> =
            target.exclude.iter().chain(resources).map(|path| tidy(folder.join(path))).collect();
        let skips = |path: &Path| {
            let is_manifest = path.parent() == Some(&manifest.root)
                && path.file_name().is_some_and(|name| {
                    name == "Package.swift" || name.as_encoded_bytes().starts_with(b"Package@")
                });
            is_manifest
                || left_out.iter().any(|other| path.starts_with(other))
                || path != folder && has_extension(path, &OPAQUE_EXTENSIONS)
                || target.kind == TargetKind::Test && TEST_ENTRY_FILES.iter().any(|name| is_named(path, name))
        };
        let places = match &target.sources {
            Some(listed) => {
                listed.iter().map(|path| tidy(folder.join(path))).filter(|path| path.exists()).collect()
            }
            None => vec![folder.clone()],
        };
        let mut files = Vec::new();
        for place in places {
            files.extend(files_under(&place, &skips)?);
        }
        files.sort();
        files.dedup();
        let has_c = files.iter().any(|file| has_extension(file, &C_EXTENSIONS));
        let has_headers = files.iter().any(|file| has_extension(file, &["h"]));
        files.retain(|file| has_extension(file, &["swift"]));
        Ok(Sources { folder, has_c: has_c || has_headers && files.is_empty(), swift: files })
    }

    /// Older manifests have no other way to say that a target is an executable.
    pub fn has_main_file(&self) -> bool {
        self.swift.iter().any(|file| is_named(file, "main.swift"))
    }
}

fn find_folder(manifest: &Manifest, target: &Target) -> Outcome<PathBuf> {
    let root = &manifest.root;
    if let Some(path) = &target.path {
        return match root.join(path) {
            folder if folder.is_dir() => Ok(folder),
            folder => problem(format!(
                "the path of the target '{}' is '{}', and there is no such folder",
                target.name,
                folder.display()
            )),
        };
    }
    let is_test = target.kind == TargetKind::Test;
    let parents: Vec<PathBuf> =
        is_test.then_some("Tests").into_iter().chain(SOURCE_FOLDERS).map(|name| root.join(name)).collect();
    let is_alone =
        manifest.targets.iter().filter(|other| (other.kind == TargetKind::Test) == is_test).count() == 1;
    // The only target of its kind may have the parent folder to itself.
    let shared = parents.iter().take(if is_test { 1 } else { parents.len() }).filter(|_| is_alone).cloned();
    match parents.iter().map(|parent| parent.join(&target.name)).chain(shared).find(|folder| folder.is_dir())
    {
        Some(folder) => Ok(folder),
        None => problem(format!(
            "the target '{}' has no folder; put its files in '{}', or give it a path",
            target.name,
            parents[0].join(&target.name).display()
        )),
    }
}
