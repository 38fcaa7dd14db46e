//! The pipeline as a library, and the only crate of the compiler that touches files or starts processes.
//!
//! ```text
//! load -> syntax -> sema -> silgen -> opt -> lower -> LLVM -> link
//! ```
//!
//! A [`Compiler`] holds the sources and diagnostics of one compilation. A stage runs only if those before it
//! found no error, so that one mistake does not set off others. Checking recurses as deep as the program
//! nests: run it on a thread with [`STACK_BYTES`] of stack.

mod explain;
mod failure;
mod library;
mod link;
mod load;
mod options;
mod output;
mod pipeline;

use std::path::{Path, PathBuf};

use apus_source::{Diagnostics, FileId, Severity, SourceMap};

pub use apus_explain::{Appearance, Format};
pub use apus_opt::{DebugOptions, Level, Scope};
pub use apus_syntax::{Version, is_identifier};
pub use explain::Questions;
pub use failure::Failure;
pub use library::Library;
pub use options::{Options, default_module_name};
pub use output::Output;
pub use pipeline::{Checked, Listing};

/// Enough for the deepest program that the parser accepts. Only the pages that are touched take memory.
pub const STACK_BYTES: usize = 1 << 30;

pub struct Compiler {
    options: Options,
    sources: SourceMap,
    diagnostics: Diagnostics,
    /// The files of the program's own module.
    files: Vec<FileId>,
    /// The modules that it may import besides the library's, each with its files.
    modules: Vec<(String, Vec<FileId>)>,
}

impl Compiler {
    pub fn new(options: Options) -> Self {
        Self {
            options,
            sources: SourceMap::default(),
            diagnostics: Diagnostics::default(),
            files: Vec::new(),
            modules: Vec::new(),
        }
    }

    /// Reads a file of the program.
    pub fn add_file(&mut self, path: &Path) -> Result<(), Failure> {
        let name = path.to_string_lossy();
        if self.files.iter().any(|&file| self.sources[file].path == name) {
            return Err(Failure::RepeatedInput(path.into()));
        }
        let file = self.read_source(path)?;
        self.files.push(file);
        Ok(())
    }

    /// Adds a file from memory to a module that the program may import.
    pub fn add_module_source(&mut self, module: &str, path: &str, text: &str) {
        let file = self.sources.add(path, text, false).id;
        match self.modules.iter_mut().find(|(name, _)| name == module) {
            Some((_, files)) => files.push(file),
            None => self.modules.push((module.to_string(), vec![file])),
        }
    }

    /// Reads the Swift files in and under `folder` as a module to import.
    pub fn add_module(&mut self, name: &str, folder: &Path) -> Result<(), Failure> {
        let is_taken = name == self.options.module_name
            || self.modules.iter().any(|(other, _)| other == name)
            || self.options.library.module_names()?.iter().any(|other| other == name);
        if is_taken {
            return Err(Failure::RepeatedModule(name.to_string()));
        }
        let paths = library::swift_files_under(folder)?;
        if paths.is_empty() {
            return Err(Failure::EmptyModule(folder.into()));
        }
        let files = paths.iter().map(|path| self.read_source(path)).collect::<Result<_, _>>()?;
        self.modules.push((name.to_string(), files));
        Ok(())
    }

    /// Of the program and of the modules that have been added.
    pub fn source_paths(&self) -> Vec<PathBuf> {
        self.own_files().map(|file| PathBuf::from(&self.sources[file].path)).collect()
    }

    fn own_files(&self) -> impl Iterator<Item = FileId> {
        self.files.iter().chain(self.modules.iter().flat_map(|(_, files)| files)).copied()
    }

    fn read_source(&self, path: &Path) -> Result<FileId, Failure> {
        let bytes = load::read(path)?;
        let source = self.sources.add(path.to_string_lossy(), String::from_utf8_lossy(&bytes), false);
        if let Err(invalid) = str::from_utf8(&bytes) {
            let offset = invalid.valid_up_to() as u32;
            let message = format!("the byte {:#04x} is not valid UTF-8", bytes[offset as usize]);
            self.diagnostics.error(source.span(offset, offset), message);
        }
        Ok(source.id)
    }

    /// Adds a file of the program from memory.
    pub fn add_source(&mut self, path: &str, text: &str) {
        self.files.push(self.sources.add(path, text, false).id);
    }

    /// Removes and renders what has been reported. Warnings about the library are not the user's concern.
    pub fn take_diagnostics(&self, is_colored: bool) -> String {
        let mut diagnostics = self.diagnostics.take();
        diagnostics.retain(|diagnostic| {
            let is_in_library = self.sources.file_of(diagnostic.span).is_some_and(|file| file.is_library);
            diagnostic.severity == Severity::Error || !is_in_library || self.files.is_empty()
        });
        diagnostics.iter().map(|diagnostic| diagnostic.render(&self.sources, is_colored)).collect()
    }

    fn stop_on_errors(&self) -> Result<(), Failure> {
        if self.diagnostics.has_errors() { Err(Failure::Reported) } else { Ok(()) }
    }
}
