//! What can be asked of a compilation.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use apus_cache::Cache;
use apus_opt::{DebugOptions, Level, Scope};
use apus_syntax::{Configuration, Version};

use crate::{BackEnd, Library};

const FALLBACK_MODULE_NAME: &str = "main";

#[derive(Clone, Debug)]
pub struct Options {
    pub module_name: String,
    pub level: Level,
    /// `None` leaves the choice to the level, and to whether there is an LLVM.
    pub back_end: Option<BackEnd>,
    /// Describes the program to debuggers, which will look for its sources from this folder.
    pub debug_info: Option<PathBuf>,
    pub scope: Scope,
    /// Compiles the user's generic code once for all types.
    pub shares_generics: bool,
    /// The names that `#if` finds true.
    pub defines: Vec<String>,
    pub language_mode: Version,
    /// The upcoming and experimental features that are turned on.
    pub features: Vec<String>,
    /// What has no other isolation belongs to the main actor.
    pub defaults_to_main_actor: bool,
    /// No file has top-level code, and the program starts at its `@main` type.
    pub parse_as_library: bool,
    pub library: Library,
    /// Where the results of earlier builds are found, and those of this one are kept.
    pub cache: Cache,
    /// How many threads work at once; by default one for each core. The first compilation of a process decides.
    pub jobs: Option<NonZeroUsize>,
    /// Freeing takes time, which a process that ends after this compilation can save.
    pub frees_memory: bool,
    pub debug: DebugOptions,
}

impl Options {
    /// Optimized code does not keep its variables where they were declared.
    pub(crate) fn names_variables(&self) -> bool {
        self.debug_info.is_some() && self.level == Level::None
    }
}

impl Default for Options {
    fn default() -> Self {
        Self {
            module_name: FALLBACK_MODULE_NAME.to_string(),
            level: Level::None,
            back_end: None,
            debug_info: None,
            scope: Scope::Program,
            shares_generics: false,
            defines: Vec::new(),
            language_mode: Configuration::default().language_mode,
            features: Vec::new(),
            defaults_to_main_actor: false,
            parse_as_library: false,
            library: Library::Embedded,
            cache: Cache::NONE,
            jobs: None,
            frees_memory: true,
            debug: DebugOptions::default(),
        }
    }
}

/// As swiftc chooses it: after the output, or else the only source file, where that is a usable name.
pub fn default_module_name(files: &[PathBuf], output: Option<&Path>) -> String {
    let only_file = files.first().filter(|_| files.len() == 1).map(PathBuf::as_path);
    let stem = output.or(only_file).and_then(Path::file_stem).and_then(|stem| stem.to_str());
    stem.filter(|stem| apus_syntax::is_identifier(stem)).unwrap_or(FALLBACK_MODULE_NAME).to_string()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn name(files: &[&str], output: Option<&str>) -> String {
        default_module_name(&files.iter().map(PathBuf::from).collect::<Vec<_>>(), output.map(Path::new))
    }

    #[test]
    fn the_module_is_named_after_the_output_or_the_only_file() {
        assert_eq!(name(&["src/shapes.swift"], None), "shapes");
        assert_eq!(name(&["shapes.swift"], Some("bin/draw")), "draw");
        assert_eq!(name(&["a.swift", "b.swift"], None), "main");
        assert_eq!(name(&["two-words.swift"], None), "main");
    }
}
