//! The modules of a program besides the library's, and how each is parsed.

use std::path::{Path, PathBuf};

use apus_source::FileId;
use apus_syntax::{Configuration, Version};

use crate::{Compiler, Failure, Options, library};

#[derive(Clone, Debug)]
pub struct ModuleSettings {
    /// The names that `#if` finds true.
    pub defines: Vec<String>,
    /// The upcoming and experimental features that are turned on.
    pub features: Vec<String>,
    pub language_mode: Version,
    /// The package that it belongs to, for `package` access.
    pub package: Option<String>,
    /// What has no other isolation belongs to the main actor.
    pub defaults_to_main_actor: bool,
    /// The added modules for which `canImport` is true; `None` for all of them.
    pub importable: Option<Vec<String>>,
}

/// A module as a build system describes it.
pub struct ModuleInput {
    pub name: String,
    pub files: Vec<PathBuf>,
    /// Further files, each a name and its text.
    pub generated: Vec<(String, String)>,
    pub settings: ModuleSettings,
}

pub(crate) struct AddedModule {
    pub name: String,
    pub files: Vec<FileId>,
    pub settings: ModuleSettings,
}

impl Default for ModuleSettings {
    fn default() -> Self {
        ModuleSettings::of(&Options::default())
    }
}

impl ModuleSettings {
    pub(crate) fn of(options: &Options) -> Self {
        Self {
            defines: options.defines.clone(),
            features: options.features.clone(),
            defaults_to_main_actor: options.defaults_to_main_actor,
            language_mode: options.language_mode,
            package: None,
            importable: None,
        }
    }
}

impl Compiler {
    /// Reads the Swift files in and under `folder` as a module to import.
    pub fn add_module(&mut self, name: &str, folder: &Path) -> Result<(), Failure> {
        if name == self.options.module_name {
            return Err(Failure::RepeatedModule(name.to_string()));
        }
        self.check_name_is_free(name)?;
        let files = library::swift_files_under(folder)?;
        if files.is_empty() {
            return Err(Failure::EmptyModule(folder.into()));
        }
        let settings = self.settings.clone();
        self.add_module_input(ModuleInput { name: name.to_string(), files, generated: Vec::new(), settings })
    }

    /// Adds a file from memory to a module that the program may import.
    pub fn add_module_source(&mut self, module: &str, path: &str, text: &str) {
        let file = self.sources.add(path, text, false).id;
        match self.modules.iter_mut().find(|added| added.name == module) {
            Some(added) => added.files.push(file),
            None => self.modules.push(AddedModule {
                name: module.to_string(),
                files: vec![file],
                settings: self.settings.clone(),
            }),
        }
    }

    pub fn add_module_input(&mut self, input: ModuleInput) -> Result<(), Failure> {
        self.check_name_is_free(&input.name)?;
        let module = self.read_module(input)?;
        self.modules.push(module);
        Ok(())
    }

    /// Makes `input` the module that has the entry point.
    pub fn set_program(&mut self, input: ModuleInput) -> Result<(), Failure> {
        let AddedModule { name, files, settings } = self.read_module(input)?;
        self.options.module_name = name;
        (self.files, self.settings) = (files, settings);
        Ok(())
    }

    pub fn has_module(&self, name: &str) -> bool {
        self.modules.iter().any(|added| added.name == name)
    }

    fn check_name_is_free(&self, name: &str) -> Result<(), Failure> {
        let is_taken =
            self.has_module(name) || self.options.library.module_names()?.iter().any(|other| other == name);
        if is_taken { Err(Failure::RepeatedModule(name.to_string())) } else { Ok(()) }
    }

    fn read_module(
        &mut self,
        ModuleInput { name, files, generated, settings }: ModuleInput,
    ) -> Result<AddedModule, Failure> {
        let mut files = files.iter().map(|path| self.read_source(path)).collect::<Result<Vec<_>, _>>()?;
        files.extend(generated.into_iter().map(|(path, text)| self.sources.add(path, text, false).id));
        Ok(AddedModule { name, files, settings })
    }

    pub(crate) fn own_files(&self) -> impl Iterator<Item = FileId> {
        self.files.iter().chain(self.modules.iter().flat_map(|added| &added.files)).copied()
    }

    pub(crate) fn configuration(&self, settings: &ModuleSettings, in_library: &[String]) -> Configuration {
        let all = || self.modules.iter().map(|added| added.name.clone()).collect();
        Configuration {
            defines: settings.defines.clone(),
            features: settings.features.clone(),
            language_mode: settings.language_mode,
            importable: [in_library, &settings.importable.clone().unwrap_or_else(all)].concat(),
            ..Configuration::default()
        }
    }
}
