//! Parses the program and the modules that it imports, and folds their operators.

use std::sync::Arc;

use apus_sema::{Language, ModuleSource};
use apus_source::{Diagnostics, FileId, Name, SourceFile, activity};
use apus_syntax::{Configuration, OperatorTable, SyntaxTree, fold_operators, parse, parse_outline};
use rayon::prelude::*;

use crate::library::{LibraryFile, STANDARD_MODULE};
use crate::{Compiler, Failure, Library, ModuleSettings, threads};

pub(crate) struct Loaded {
    /// Each module comes after those that it imports, so the standard one is first and the program last.
    pub modules: Vec<ModuleSource>,
    /// Those in sight of the program.
    pub operators: OperatorTable,
}

impl Compiler {
    /// Loads the program, what it imports, and the library modules named in `extra`.
    pub(crate) fn load(&self, extra: &[String]) -> Result<Loaded, Failure> {
        self.stop_on_errors()?;
        threads::start(self.options.jobs);
        let in_library = self.options.library.module_names()?;

        let mut loader = Loader {
            compiler: self,
            library_configuration: Configuration {
                importable: in_library.clone(),
                ..Configuration::default()
            },
            outlines_library: matches!(self.options.library, Library::Embedded) && extra.is_empty(),
            loading: Vec::new(),
            modules: Vec::new(),
        };
        let name = Name::from(&self.options.module_name);
        let program = loader.parse_module(name, &self.files, &self.settings);
        self.stop_on_errors()?;

        for name in [STANDARD_MODULE].into_iter().chain(extra.iter().map(String::as_str)) {
            if !in_library.iter().any(|module| module == name) {
                return Err(Failure::NoSuchModule(name.to_string()));
            }
            loader.import(Name::from(name))?;
        }
        loader.add(program)?;
        self.stop_on_errors()?;

        let mut modules = loader.modules;
        let is_imported = modules
            .iter()
            .flat_map(|module| &module.files)
            .flat_map(SyntaxTree::imports)
            .any(|it| it.name == name);
        if name == STANDARD_MODULE || is_imported && in_library.contains(&self.options.module_name) {
            return Err(Failure::ReservedModuleName(name.to_string()));
        }
        modules.sort_by_key(|module| !module.is_library);
        let operators = self.fold_modules(&mut modules);
        Ok(Loaded { modules, operators })
    }

    /// Gives the operators of the last module. A module may declare operators anew, which must not change the
    /// code of those before it.
    fn fold_modules(&self, modules: &mut [ModuleSource]) -> OperatorTable {
        let fold = |modules: &mut [ModuleSource], start: usize| {
            let operators =
                OperatorTable::new(modules.iter().flat_map(|module| &module.files), &self.diagnostics);
            for tree in modules[start..].iter_mut().flat_map(|module| &mut module.files) {
                fold_operators(tree, &operators, &self.diagnostics);
            }
            operators
        };
        let library_count = modules.partition_point(|module| module.is_library);
        let mut operators = fold(&mut modules[..library_count], 0);
        for index in library_count..modules.len() {
            operators = fold(&mut modules[..=index], index);
        }
        operators
    }
}

struct Loader<'a> {
    compiler: &'a Compiler,
    /// The library is parsed the same way whatever the program's options.
    library_configuration: Configuration,
    /// Not for a library that is being edited or checked, whose every syntax error must be reported.
    outlines_library: bool,
    /// The modules whose imports are being loaded, each imported by the one before it.
    loading: Vec<Name>,
    modules: Vec<ModuleSource>,
}

impl Loader<'_> {
    fn parse_module(&self, name: Name, files: &[FileId], settings: &ModuleSettings) -> ModuleSource {
        let configuration = self.compiler.configuration(settings, &self.library_configuration.importable);
        let files = self.parse_files(files, |file, diagnostics| parse(&file, &configuration, diagnostics));
        let language = Language::new(
            &configuration,
            settings.package.as_deref().map(Name::from),
            settings.defaults_to_main_actor,
        );
        ModuleSource { name, is_library: false, language, files }
    }

    /// On all cores.
    fn parse_files(
        &self,
        files: &[FileId],
        parse: impl Fn(Arc<SourceFile>, &Diagnostics) -> SyntaxTree + Sync,
    ) -> Vec<SyntaxTree> {
        let files: Vec<_> = files.iter().map(|&file| self.compiler.sources.shared(file)).collect();
        let parse_apart = |file: Arc<SourceFile>| {
            let _note = activity::stage_of("parse", &file.path);
            let diagnostics = Diagnostics::default();
            (parse(file, &diagnostics), diagnostics.take())
        };
        let (trees, reported): (_, Vec<_>) = files.into_par_iter().map(parse_apart).unzip();
        reported.into_iter().flatten().for_each(|diagnostic| self.compiler.diagnostics.report(diagnostic));
        trees
    }

    /// Does nothing for a module that is loaded already, or unknown: checking reports those.
    fn import(&mut self, name: Name) -> Result<(), Failure> {
        let Compiler { options, sources, modules, .. } = self.compiler;
        if self.modules.iter().any(|module| module.name == name) {
            return Ok(());
        }
        if let Some(added) = modules.iter().find(|added| added.name == *name) {
            return self.add(self.parse_module(name, &added.files, &added.settings));
        }
        if !self.library_configuration.importable.iter().any(|module| *module == *name) {
            return Ok(());
        }
        let add =
            |file: LibraryFile| sources.add_text(file.path.to_string_lossy().into(), file.text, true).id;
        let files: Vec<FileId> = options.library.files(&name)?.into_iter().map(add).collect();
        let (configuration, is_outlined) = (&self.library_configuration, self.outlines_library);
        let files = self.parse_files(&files, |file, diagnostics| match is_outlined {
            true => parse_outline(file, configuration, diagnostics),
            false => parse(&file, configuration, diagnostics),
        });
        self.add(ModuleSource { name, is_library: true, language: Language::default(), files })
    }

    /// Adds a module after those that it imports.
    fn add(&mut self, module: ModuleSource) -> Result<(), Failure> {
        self.loading.push(module.name);
        for import in module.files.iter().flat_map(SyntaxTree::imports) {
            if import.name != module.name && self.loading.contains(&import.name) {
                let message = format!("'{}' cannot import '{}', which imports it", module.name, import.name);
                self.compiler.diagnostics.error(import.span, message);
            } else if import.name != module.name {
                self.import(import.name)?;
            }
        }
        self.loading.pop();
        self.modules.push(module);
        Ok(())
    }
}
