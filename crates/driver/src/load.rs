//! Parses the program and the library modules that it imports, and folds their operators.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use apus_sema::ModuleSource;
use apus_source::{Name, SourceFile};
use apus_syntax::{Configuration, OperatorTable, SyntaxTree, fold_operators, parse};

use crate::library::STANDARD_MODULE;
use crate::{Compiler, Failure};

pub(crate) struct Loaded {
    /// Each module comes after those that it imports, so the standard one is first and the program last.
    pub modules: Vec<ModuleSource>,
    /// Those in sight of the program.
    pub operators: OperatorTable,
}

pub(crate) fn read(path: &Path) -> Result<Vec<u8>, Failure> {
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(SourceFile::MAX_BYTES as u64 + 1).read_to_end(&mut bytes))
        .map_err(|cause| Failure::Unreadable { path: path.into(), cause })?;
    if bytes.len() > SourceFile::MAX_BYTES { Err(Failure::TooLarge(path.into())) } else { Ok(bytes) }
}

impl Compiler {
    /// Loads the program, what it imports, and the library modules named in `extra`.
    pub(crate) fn load(&self, extra: &[String]) -> Result<Loaded, Failure> {
        self.stop_on_errors()?;
        let importable = self.options.library.module_names()?;
        let configuration = Configuration {
            defines: self.options.defines.clone(),
            language_mode: self.options.language_mode,
            importable: importable.clone(),
            ..Configuration::default()
        };
        let parse_file = |&file| parse(&self.sources[file], &configuration, &self.diagnostics);
        let mut files: Vec<SyntaxTree> = self.files.iter().map(parse_file).collect();
        self.stop_on_errors()?;

        let mut loader = Loader {
            compiler: self,
            configuration: Configuration { importable: importable.clone(), ..Configuration::default() },
            unloaded: importable.clone(),
            modules: Vec::new(),
        };
        for name in [STANDARD_MODULE].into_iter().chain(extra.iter().map(String::as_str)) {
            if !importable.iter().any(|module| module == name) {
                return Err(Failure::NoSuchModule(name.to_string()));
            }
            loader.import(name)?;
        }
        loader.import_for(&files)?;
        self.stop_on_errors()?;

        let mut modules = loader.modules;
        let name = Name::from(&self.options.module_name);
        if modules.iter().any(|module| module.name == name) {
            return Err(Failure::ReservedModuleName(name.to_string()));
        }
        // The program may declare the library's operators anew, which must not change the library's code.
        let library_files = || modules.iter().flat_map(|module| &module.files);
        let operators = OperatorTable::new(library_files(), &self.diagnostics);
        let program_operators = OperatorTable::new(library_files().chain(&files), &self.diagnostics);
        for tree in modules.iter_mut().flat_map(|module| &mut module.files) {
            fold_operators(tree, &operators, &self.diagnostics);
        }
        for tree in &mut files {
            fold_operators(tree, &program_operators, &self.diagnostics);
        }
        modules.push(ModuleSource { name, is_library: false, files });
        Ok(Loaded { modules, operators: program_operators })
    }
}

struct Loader<'a> {
    compiler: &'a Compiler,
    /// The library is parsed the same way whatever the program's options.
    configuration: Configuration,
    unloaded: Vec<String>,
    modules: Vec<ModuleSource>,
}

impl Loader<'_> {
    /// Does nothing for a module that is loaded already, or unknown: checking reports those.
    fn import(&mut self, name: &str) -> Result<(), Failure> {
        let Some(position) = self.unloaded.iter().position(|module| module == name) else { return Ok(()) };
        self.unloaded.remove(position);
        let Compiler { options, sources, diagnostics, .. } = self.compiler;
        let mut files = Vec::new();
        for file in options.library.files(name)? {
            let source = sources.add(file.path.to_string_lossy(), file.text, true);
            files.push(parse(source, &self.configuration, diagnostics));
        }
        self.import_for(&files)?;
        self.modules.push(ModuleSource { name: Name::from(name), is_library: true, files });
        Ok(())
    }

    fn import_for(&mut self, files: &[SyntaxTree]) -> Result<(), Failure> {
        files.iter().flat_map(SyntaxTree::imports).try_for_each(|module| self.import(&module.name))
    }
}
