//! The pipeline as a library, and the only stage of the compiler that touches files or starts processes.
//!
//! ```text
//! load -> syntax -> sema -> silgen -> opt -> lower -> Cranelift or LLVM -> link
//! ```
//!
//! A [`Compiler`] holds the sources and diagnostics of one compilation. A stage runs only if those before it
//! found no error, so that one mistake does not set off others. Checking recurses as deep as the program
//! nests: run it on a thread with [`stack_bytes`] of stack.

mod back_end;
mod explain;
mod failure;
mod front;
mod gdb;
mod input;
mod library;
mod link;
mod load;
mod modules;
mod options;
mod output;
mod pipeline;
mod reuse;
mod threads;
mod timings;

use std::cell::Cell;
use std::collections::HashSet;

use apus_source::{Diagnostic, Diagnostics, FileId, Severity, SourceMap};

pub use apus_cache::Cache;
pub use apus_explain::{Appearance, Format};
pub use apus_opt::{DebugOptions, Level, Scope};
pub use apus_source::activity;
pub use apus_syntax::{Version, is_identifier};
pub use back_end::BackEnd;
pub use explain::Questions;
pub use failure::Failure;
pub use library::Library;
pub use modules::{ModuleInput, ModuleSettings};
pub use options::{Options, default_module_name};
pub use output::Output;
pub use pipeline::{Checked, Listing};
pub use threads::stack_bytes;
pub use timings::timings_table;

pub struct Compiler {
    options: Options,
    sources: SourceMap,
    diagnostics: Diagnostics,
    /// The files of the program's own module.
    files: Vec<FileId>,
    /// Every source file that has been read, of any module.
    inputs: HashSet<input::Inode>,
    settings: ModuleSettings,
    /// The modules that it may import besides the library's.
    modules: Vec<modules::AddedModule>,
    /// Those of a compilation that was found in the cache, without and with color.
    recalled_warnings: Cell<[String; 2]>,
}

impl Compiler {
    pub fn new(options: Options) -> Self {
        Self {
            settings: ModuleSettings::of(&options),
            options,
            sources: SourceMap::default(),
            diagnostics: Diagnostics::default(),
            files: Vec::new(),
            inputs: HashSet::new(),
            modules: Vec::new(),
            recalled_warnings: Cell::default(),
        }
    }

    /// Adds a file of the program from memory.
    pub fn add_source(&mut self, path: &str, text: &str) {
        self.files.push(self.sources.add(path, text, false).id);
    }

    /// Removes and renders what has been reported.
    pub fn take_diagnostics(&self, is_colored: bool) -> String {
        let [plain, colored] = self.recalled_warnings.take();
        (if is_colored { colored } else { plain }) + &self.render(&self.diagnostics.take(), is_colored)
    }

    /// Warnings about the library are not the user's concern.
    fn render(&self, diagnostics: &[Diagnostic], is_colored: bool) -> String {
        let is_shown = |diagnostic: &&Diagnostic| {
            let is_in_library = self.sources.file_of(diagnostic.span).is_some_and(|file| file.is_library);
            diagnostic.severity == Severity::Error || !is_in_library || self.files.is_empty()
        };
        diagnostics.iter().filter(is_shown).map(|it| it.render(&self.sources, is_colored)).collect()
    }

    /// Drops `value` only if the memory is wanted back.
    fn discard<T>(&self, value: T) {
        if !self.options.frees_memory {
            std::mem::forget(value);
        }
    }

    fn stop_on_errors(&self) -> Result<(), Failure> {
        if self.diagnostics.has_errors() { Err(Failure::Reported) } else { Ok(()) }
    }
}
