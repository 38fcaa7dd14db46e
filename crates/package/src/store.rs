//! The folder `.build/apus`: its lock, and executables that are rebuilt only when something has changed.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::time::Duration;

use apus_driver::{Compiler, Library, Options, Output};
use indicatif::{ProgressBar, ProgressStyle};

use crate::Outcome;
use crate::files::{self, unwritable};

/// Runs a task on a compiler, and shows the diagnostics.
pub type Host = fn(&Compiler, &dyn Fn(&Compiler) -> Outcome<()>) -> Outcome<()>;

pub struct Store {
    pub folder: PathBuf,
    pub library: Library,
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
    pub fn open(root: &Path, library: Library, host: Host) -> Outcome<Store> {
        let folder = root.join(".build/apus");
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
        Ok(Store { folder, library, host, _lock: lock })
    }

    pub fn compiler(&self, options: Options) -> Compiler {
        Compiler::new(Options { library: self.library.clone(), ..options })
    }

    pub fn check(&self, compiler: &Compiler, what: &str) -> Outcome<()> {
        (self.host)(compiler, &|compiler| with_progress(format!("Checking {what}"), || compiler.check()))
    }

    /// Does nothing if `executable` was built from the same input by this same compiler.
    pub fn build(&self, compiler: &Compiler, executable: &Path, what: &str) -> Outcome<()> {
        let stamp = self.folder.join("stamps").join(files::fingerprint(&executable));
        let expected = || {
            Some(files::fingerprint(&(
                compiler.input_fingerprint()?,
                identity(&std::env::current_exe().ok()?)?,
                identity(executable)?,
            )))
        };
        if expected().is_some_and(|expected| fs::read(&stamp).is_ok_and(|found| found == expected.as_bytes()))
        {
            return Ok(());
        }
        executable.parent().map_or(Ok(()), files::create_folder)?;
        let output = Output::new(executable, &compiler.source_paths())?;
        (self.host)(compiler, &|compiler| {
            with_progress(format!("Building {what}"), || compiler.build(&output))
        })?;
        expected().map_or(Ok(()), |expected| files::write(&stamp, &expected))
    }
}

/// Changes whenever the file is replaced.
fn identity(path: &Path) -> Option<impl std::hash::Hash + use<>> {
    let metadata = fs::metadata(path).ok()?;
    Some((metadata.len(), metadata.modified().ok()?))
}
