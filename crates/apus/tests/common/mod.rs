//! Runs apus in a folder of its own, and judges the outcome.

use std::fs;
use std::path::PathBuf;
use std::process::{Command, Output};

use tempfile::TempDir;

/// An empty folder to run apus in.
pub struct Folder {
    files: TempDir,
    /// Its own, so that no test depends on another or fills the user's.
    pub cache: TempDir,
}

impl Folder {
    pub fn with(files: &[(&str, &str)]) -> Self {
        let folder = Self { files: tempfile::tempdir().unwrap(), cache: tempfile::tempdir().unwrap() };
        files.iter().for_each(|(name, text)| folder.write(name, text));
        folder
    }

    pub fn write(&self, name: &str, text: &str) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), text).unwrap();
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.files.path().join(name)
    }

    pub fn names(&self) -> Vec<String> {
        let entries = fs::read_dir(self.files.path()).unwrap();
        let mut names: Vec<_> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_apus"));
        command.args(arguments).current_dir(self.files.path()).env_remove("APUS_LIBRARY");
        command.env("APUS_CACHE_DIR", self.cache.path()).env_remove("APUS_CACHE_SIZE");
        command
    }

    pub fn apus(&self, arguments: &[&str]) -> Output {
        self.command(arguments).output().unwrap()
    }
}

/// The standard output of a command that must succeed.
#[track_caller]
pub fn printed(output: Output) -> String {
    assert!(output.status.success(), "{}: {}", output.status, String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// The standard error of a command that must fail with `status`.
#[track_caller]
pub fn complaint(output: Output, status: i32) -> String {
    let stderr = String::from_utf8(output.stderr).unwrap();
    assert_eq!(output.status.code(), Some(status), "{stderr}");
    stderr
}

#[track_caller]
pub fn assert_one_line(output: Output, part: &str) {
    let message = complaint(output, 1);
    assert!(message.starts_with("apus: error: ") && message.contains(part), "{message}");
    assert_eq!(message.lines().count(), 1, "{message}");
}
