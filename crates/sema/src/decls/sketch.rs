//! What a checker starts from, which the checkers of several threads can share.

use std::path::Path;
use std::sync::Arc;

use apus_source::{FileId, SourceMap};
use apus_syntax::SyntaxTree;

use crate::synthesis::expand_expectations;
use crate::{ModuleSource, Options};

/// The syntax of a program, which no longer changes.
#[derive(Clone)]
pub struct Sketch {
    pub(super) modules: Arc<[ModuleSource<Arc<SyntaxTree>>]>,
    /// The file with top-level code.
    pub(super) main_file: Option<FileId>,
}

impl Sketch {
    pub(crate) fn new(modules: Vec<ModuleSource>, sources: &SourceMap, options: &Options) -> Sketch {
        let program = modules.last().filter(|module| !module.is_library && !options.parse_as_library);
        let main_file = program.and_then(|module| choose_main_file(&module.files, sources));
        let has_testing = modules.iter().any(|module| module.is_library && module.name == "Testing");
        let settle = |ModuleSource { name, is_library, language, mut files }: ModuleSource| {
            if has_testing && (!is_library || name == "Testing") {
                files.iter_mut().for_each(|tree| expand_expectations(tree, sources));
            }
            ModuleSource { name, is_library, language, files: files.into_iter().map(Arc::new).collect() }
        };
        Sketch { modules: modules.into_iter().map(settle).collect(), main_file }
    }
}

/// The only file unless it has an `@main` type, or else `main.swift`.
fn choose_main_file(files: &[SyntaxTree], sources: &SourceMap) -> Option<FileId> {
    let is_named_main = |tree: &&SyntaxTree| Path::new(&sources[tree.file].path).ends_with("main.swift");
    let chosen = match files {
        [only] => only,
        _ => files.iter().find(is_named_main)?,
    };
    let has_entry_type = chosen.top_level_items().any(|item| chosen[item].attribute("main").is_some());
    (!has_entry_type).then_some(chosen.file)
}
