//! The folder `.build/apus`: its lock, and the executables that are built in it.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::time::Duration;

use apus_driver::{Compiler, Options, Output};
use indicatif::{ProgressBar, ProgressStyle};

use crate::evaluate::MANIFEST;
use crate::files::{self, unwritable};
use crate::manifest::Configuration;
use crate::{Outcome, problem};

const FOLDER: &str = ".build/apus";

/// Runs a task on a compiler, and shows the diagnostics.
pub type Host = fn(&Compiler, &dyn Fn(&Compiler) -> Outcome<()>) -> Outcome<()>;

pub struct Store {
    pub folder: PathBuf,
    /// What all compilations share is taken from here.
    shared: Options,
    host: Host,
    /// Held until the process ends or becomes the program.
    _lock: File,
}

/// Shows `message` with a spinner while `work` runs, if standard error is a terminal.
pub fn with_progress<T>(message: String, work: impl FnOnce() -> T) -> T {
    let style = ProgressStyle::with_template("{spinner} {msg} ({elapsed})")
        .unwrap_or_else(|_| ProgressStyle::default_spinner());
    let spinner = ProgressBar::new_spinner().with_style(style).with_message(message);
    spinner.enable_steady_tick(Duration::from_millis(100));
    let result = work();
    spinner.finish_and_clear();
    result
}

impl Store {
    /// Waits for any other build of the package to finish.
    pub fn open(root: &Path, shared: Options, host: Host) -> Outcome<Store> {
        let folder = root.join(FOLDER);
        files::create_folder(&folder)?;
        let path = folder.join("lock");
        let lock = File::create(&path).map_err(unwritable(&path))?;
        match lock.try_lock() {
            Ok(()) => Ok(()),
            Err(TryLockError::WouldBlock) => {
                with_progress("Waiting for another build of this package".into(), || lock.lock())
            }
            Err(TryLockError::Error(cause)) => Err(cause),
        }
        .map_err(unwritable(&path))?;
        Ok(Store { folder, shared, host, _lock: lock })
    }

    pub fn compiler(&self, options: Options) -> Compiler {
        let Options { library, cache, jobs, .. } = self.shared.clone();
        Compiler::new(Options { library, cache, jobs, ..options })
    }

    pub fn check(&self, compiler: &Compiler, what: &str) -> Outcome<()> {
        (self.host)(compiler, &|compiler| with_progress(format!("Checking {what}"), || compiler.check()))
    }

    pub fn build(&self, compiler: &Compiler, executable: &Path, what: &str) -> Outcome<()> {
        executable.parent().map_or(Ok(()), files::create_folder)?;
        let output = Output::new(executable)?;
        (self.host)(compiler, &|compiler| {
            with_progress(format!("Building {what}"), || compiler.build(&output))
        })
    }
}

/// Keeps the dependencies that have been fetched.
pub fn remove_products(root: &Path) -> Outcome<()> {
    if !root.join(MANIFEST).is_file() {
        return problem(format!("there is no {MANIFEST} in '{}'", root.display()));
    } else if !root.join(FOLDER).exists() {
        return Ok(());
    }
    let store = Store::open(root, Options::default(), |compiler, task| task(compiler))?;
    let folders = [Configuration::Debug.name(), Configuration::Release.name(), "manifests"];
    let mut built = folders.iter().map(|name| store.folder.join(name)).filter(|folder| folder.exists());
    built.try_for_each(|folder| fs::remove_dir_all(&folder).map_err(unwritable(&folder)))
}
