//! One test case on disk, and what it says about itself.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

/// Headers count only among the first lines of a program.
const HEADER_LINES: usize = 5;

/// A file name and a line in it.
pub type Line = (String, usize);

#[derive(Clone)]
pub struct Case {
    /// `NAME.swift`, or a folder `NAME` that holds a `main.swift`.
    pub path: PathBuf,
}

impl Case {
    /// Every case under `path`, in order.
    pub fn find_all(path: &Path) -> Vec<Case> {
        if is_swift(path) || path.join("main.swift").exists() {
            return vec![Case { path: path.into() }];
        }
        entries(path).iter().flat_map(|entry| Case::find_all(entry)).collect()
    }

    /// The folder that the compiler runs in.
    pub fn folder(&self) -> &Path {
        self.path.parent().expect("a case lies in a folder")
    }

    /// Relative to `folder`.
    pub fn sources(&self) -> Vec<PathBuf> {
        let all = if self.path.is_dir() { entries(&self.path) } else { vec![self.path.clone()] };
        let sources = all.iter().filter(|path| is_swift(path));
        sources.filter_map(|path| Some(path.strip_prefix(self.folder()).ok()?.into())).collect()
    }

    /// The value of a `// key: value` line at the top of the program.
    pub fn header(&self, key: &str) -> Option<String> {
        let main = if self.path.is_dir() { self.path.join("main.swift") } else { self.path.clone() };
        let prefix = format!("// {key}:");
        let text = read(&main);
        text.lines().take(HEADER_LINES).find_map(|line| Some(line.strip_prefix(&prefix)?.trim().to_string()))
    }

    pub fn header_words(&self, key: &str) -> Vec<String> {
        self.header(key).unwrap_or_default().split_whitespace().map(String::from).collect()
    }

    /// The lines marked `// error:`.
    pub fn marked_errors(&self) -> BTreeSet<Line> {
        let mut marked = BTreeSet::new();
        for source in self.sources() {
            let text = read(&self.folder().join(&source));
            let lines = (1..).zip(text.lines()).filter(|(_, line)| line.contains("// error:"));
            marked.extend(lines.map(|(number, _)| (source.display().to_string(), number)));
        }
        marked
    }
}

fn entries(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> =
        fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()).collect();
    paths.sort();
    paths
}

fn is_swift(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "swift")
}

fn read(path: &Path) -> String {
    String::from_utf8_lossy(&fs::read(path).expect("a case is readable")).into()
}
