//! Checks the modules outside the library, except those that an earlier build has checked.

mod helpers;
mod progress;

use apus_archive::Archive;
use apus_cache::Key;
use apus_opt::TypeSize;
use apus_sema::Checker;
use apus_silgen::Generator;
use apus_syntax::OperatorTable;
use apus_types::{Module, ModuleId, Program};
use cranelift_entity::EntityRef;

use self::progress::Progress;
use crate::load::Loaded;
use crate::{Checked, Compiler, Failure, Library};

/// What the checker has to know afterwards.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Extent {
    /// Only what it is asked about.
    OnDemand,
    /// Every body and local type, so that they can be listed.
    Whole,
}

impl Compiler {
    /// Checks the program, its control flow included, and runs `then` if it has no errors.
    pub(crate) fn with_extent<T>(
        &self,
        extent: Extent,
        then: impl FnOnce(&Checked) -> Result<T, Failure>,
    ) -> Result<T, Failure> {
        let Loaded { modules, operators } = self.timed("parse", || self.load(&[]))?;
        let in_library = self.options.library.module_names()?;
        let options = apus_sema::Options { parse_as_library: self.options.parse_as_library };
        let checker = self.timed("declare", || {
            Checker::new(modules, &self.sources, &operators, &self.diagnostics, options)
        });
        let inputs = |module| self.module_inputs(&checker, module, &in_library);
        let archive = self.timed("cache", || Archive::new(&checker, &self.options.cache, inputs));
        let program = checker.program();
        let mut generator = Generator::with_store(program, &archive);
        generator.names_variables = self.options.names_variables();
        self.timed("check", || {
            self.check_modules(Progress::new(&checker, &generator, &archive), &operators, extent)
        });

        let layouts = apus_lower::Layouts::new(program);
        let size_of = |ty| {
            let layout = layouts.of(ty);
            TypeSize { size: layout.size, stride: layout.stride(), alignment: layout.alignment.into() }
        };
        let checked = Checked { program, generator: &generator, layouts: &size_of, archive: &archive };
        let result = self.stop_on_errors().and_then(|()| then(&checked));
        self.discard((generator, layouts));
        self.timed("cache", || drop(archive));
        self.discard(checker);
        result
    }

    /// Stands for a module's own sources and settings. `None` if its code is not to be kept.
    fn module_inputs(&self, checker: &Checker, module: ModuleId, in_library: &[String]) -> Option<Key> {
        let &Module { name, is_library } = checker.module(module);
        if self.options.cache.folder().is_none() || module == checker.main_module() {
            return None;
        }
        let settings = match is_library {
            true => format!("{in_library:?}"),
            false => {
                let settings = &self.modules.iter().find(|added| added.name == *name)?.settings;
                format!(
                    "{:?}",
                    (settings, self.configuration(settings, in_library), self.options.names_variables())
                )
            }
        };
        // The embedded library is part of the compiler, which every key covers.
        let is_embedded = is_library && matches!(self.options.library, Library::Embedded);
        let files = if is_embedded { &[] } else { checker.files_of_module(module) };
        let files: Vec<_> =
            files.iter().map(|&file| (&self.sources[file].path, &self.sources[file].text)).collect();
        Some(Key::new("module inputs", (name.as_str(), is_library, settings, files)))
    }

    fn check_modules(&self, mut progress: Progress, operators: &OperatorTable, extent: Extent) {
        let Progress { checker, archive, .. } = progress;
        let mut unchecked = Vec::new();
        let modules = (0..=checker.main_module().index()).map(ModuleId::new);
        for module in modules.filter(|&module| !checker.module(module).is_library) {
            match archive.verdict(module).filter(|_| extent == Extent::OnDemand) {
                Some(warnings) => warnings.into_iter().for_each(|warning| self.diagnostics.report(warning)),
                None => unchecked.push(module),
            }
        }
        let parts: Vec<_> = unchecked.iter().flat_map(|&module| checker.parts_of(module)).collect();
        if extent == Extent::Whole || !self.share_out(&parts, &mut progress, operators) {
            parts[progress.count..].iter().for_each(|&part| progress.check(part));
            progress.generate();
        }
        let faultless = unchecked.into_iter().filter(|&module| progress.is_faultless(module));
        faultless.for_each(|module| archive.note_checked(module));
    }
}
