//! What the commands ask of a package.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use apus_driver::{Compiler, ModuleInput, ModuleSettings, Options};
use indexmap::IndexMap;

use crate::evaluate::{MANIFEST, load_manifest};
use crate::graph::{Graph, module_name};
use crate::manifest::{Configuration, DEFAULT_TRAIT, Manifest, ProductKind, Target, TargetKind, Traits};
use crate::resolve::resolve;
use crate::sources::Sources;
use crate::store::{Host, Store};
use crate::{Outcome, problem};

pub struct Request {
    pub root: PathBuf,
    pub configuration: Configuration,
    /// Those of the root package; `None` for its defaults.
    pub traits: Option<Vec<String>>,
    pub enables_all_traits: bool,
    /// Its module name and language mode are not used.
    pub options: Options,
}

pub struct Workspace {
    store: Store,
    manifest: Rc<Manifest>,
    configuration: Configuration,
    traits: Traits,
    options: Options,
}

/// The nearest folder at or above `start` that has a manifest.
pub fn find_root(start: &Path) -> Option<&Path> {
    start.ancestors().find(|folder| folder.join(MANIFEST).is_file())
}

impl Workspace {
    /// Keeps other builds of the package out for as long as it lives.
    pub fn open(request: Request, host: Host) -> Outcome<Workspace> {
        let Request { root, configuration, traits, enables_all_traits, options } = request;
        let Some(root) = root.canonicalize().ok().filter(|root| root.join(MANIFEST).is_file()) else {
            return problem(format!("there is no {MANIFEST} in '{}'; 'apus init' makes one", root.display()));
        };
        let store = Store::open(&root, options.clone(), host)?;
        let manifest = Rc::new(load_manifest(&store, &root)?);
        let declared: Traits = manifest.traits.iter().map(|declared| declared.name.clone()).collect();
        let traits = match traits {
            _ if enables_all_traits => declared,
            None => Traits::from([DEFAULT_TRAIT.to_owned()]),
            Some(names) => {
                match names.iter().find(|name| !declared.contains(*name) && *name != DEFAULT_TRAIT) {
                    Some(unknown) => {
                        return problem(format!("the package '{}' has no trait '{unknown}'", manifest.name));
                    }
                    None => names.into_iter().collect(),
                }
            }
        };
        Ok(Workspace { store, manifest, configuration, traits, options })
    }

    pub fn root(&self) -> &Path {
        &self.manifest.root
    }

    fn products(&self) -> PathBuf {
        self.store.folder.join(self.configuration.name())
    }

    /// Builds the executables and checks the libraries: all of them, or those of one product.
    pub fn build(&self, product: Option<&str>, only_checks: bool) -> Outcome<()> {
        let mut executables = self.executables()?;
        let mut libraries: Vec<&Target> = Vec::new();
        match product {
            Some(name) if executables.contains_key(name) => executables.retain(|other, _| other == name),
            Some(name) => {
                let Some(product) = self.manifest.product(name) else {
                    return problem(format!("the package '{}' has no product '{name}'", self.manifest.name));
                };
                executables.clear();
                libraries.extend(product.targets.iter().filter_map(|name| self.manifest.target(name)));
            }
            None => {
                for target in self.manifest.targets.iter().filter(|target| target.kind == TargetKind::Regular)
                {
                    let sources = Sources::of(&self.manifest, target)?;
                    libraries.extend((!sources.has_c && !sources.has_main_file()).then_some(target));
                }
            }
        }
        for (name, &target) in &executables {
            let compiler = self.compiler(&[target], None)?;
            if only_checks {
                self.store.check(&compiler, name)?;
            } else {
                self.store.build(&compiler, &self.products().join(name), name)?;
            }
            libraries.retain(|library| !compiler.has_module(&module_name(&library.name)));
        }
        if libraries.is_empty() {
            return Ok(());
        }
        self.store.check(&self.compiler(&libraries, Some(""))?, &self.manifest.name)
    }

    /// Gives its path. `product` may be left out if there is only one.
    pub fn build_executable(&self, product: Option<&str>) -> Outcome<PathBuf> {
        let (name, target) = self.choose_executable(product)?;
        let path = self.products().join(&name);
        self.store.build(&self.compiler(&[target], None)?, &path, &name)?;
        Ok(path)
    }

    /// Ready to compile an executable; or the tests, if that is all there is to run.
    pub fn program(&self, product: Option<&str>) -> Outcome<Compiler> {
        if product.is_none() && self.executables()?.is_empty() && !self.tests().is_empty() {
            return self.test_compiler();
        }
        self.compiler(&[self.choose_executable(product)?.1], None)
    }

    /// Gives the path of one executable that runs every test. `report` is where that is to write, if anywhere.
    pub fn build_tests(&self, report: Option<&Path>) -> Outcome<PathBuf> {
        if self.tests().is_empty() {
            return problem(format!("the package '{}' has no test target", self.manifest.name));
        }
        if self.tests_start_processes() {
            for (name, target) in self.executables()? {
                // One that needs what apus lacks, such as a C target, fails only the tests that run it.
                if let Ok(compiler) = self.compiler(&[target], None) {
                    self.store.build(&compiler, &self.products().join(&name), &name)?;
                }
            }
        }
        let path = self.products().join(format!("{}PackageTests", module_name(&self.manifest.name)));
        let compiler = self.test_compiler()?;
        report.map(|report| compiler.output(report)).transpose()?;
        self.store.build(&compiler, &path, &format!("the tests of {}", self.manifest.name))?;
        Ok(path)
    }

    /// Tests that do may look for the package's executables beside their own, where SwiftPM has built them all.
    fn tests_start_processes(&self) -> bool {
        let is_starter = |word: &str| matches!(word, "Process" | "posix_spawn" | "posix_spawnp" | "popen");
        let targets = self
            .manifest
            .targets
            .iter()
            .filter(|it| matches!(it.kind, TargetKind::Test | TargetKind::Regular));
        let mut files = targets.filter_map(|it| Sources::of(&self.manifest, it).ok()).flat_map(|it| it.swift);
        files.any(|file| {
            std::fs::read_to_string(file)
                .is_ok_and(|text| text.split(|it: char| !it.is_alphanumeric() && it != '_').any(is_starter))
        })
    }

    fn tests(&self) -> Vec<&Target> {
        self.manifest.targets.iter().filter(|target| target.kind == TargetKind::Test).collect()
    }

    fn test_compiler(&self) -> Outcome<Compiler> {
        self.compiler(&self.tests(), Some("import _TestSupport\n_TestSupport._runTests()\n"))
    }

    /// By the name of the product, or of the target if no product has it.
    fn executables(&self) -> Outcome<IndexMap<String, &Target>> {
        let mut executables = IndexMap::new();
        for target in &self.manifest.targets {
            let is_executable = match target.kind {
                TargetKind::Regular => {
                    Sources::of(&self.manifest, target).is_ok_and(|sources| sources.has_main_file())
                }
                kind => kind == TargetKind::Executable,
            };
            let products =
                self.manifest.products.iter().filter(|product| product.kind == ProductKind::Executable);
            let mut names: Vec<&String> = products
                .filter(|product| product.targets.contains(&target.name))
                .map(|product| &product.name)
                .collect();
            names.extend(names.is_empty().then_some(&target.name));
            executables
                .extend(names.into_iter().filter(|_| is_executable).map(|name| (name.clone(), target)));
        }
        Ok(executables)
    }

    fn choose_executable(&self, product: Option<&str>) -> Outcome<(String, &Target)> {
        let (mut executables, package) = (self.executables()?, &self.manifest.name);
        let names = executables.keys().map(String::as_str).collect::<Vec<&str>>().join(", ");
        let chosen = match product {
            Some(name) => executables.swap_remove_entry(name),
            None if executables.len() == 1 => executables.pop(),
            None => None,
        };
        match (chosen, product) {
            (Some(chosen), _) => Ok(chosen),
            _ if names.is_empty() => problem(format!("the package '{package}' has no executable")),
            (_, Some(name)) => {
                problem(format!("the package '{package}' has no executable '{name}'; it has {names}"))
            }
            (_, None) => problem(format!(
                "the package '{package}' has several executables; choose one with --product: {names}"
            )),
        }
    }

    /// The program is the last of `goals`, or else `main` after an import of each.
    fn compiler(&self, goals: &[&Target], main: Option<&str>) -> Outcome<Compiler> {
        let packages = resolve(&self.store, &self.manifest, goals, &self.traits)?;
        let (configuration, defines, products) =
            (self.configuration, &self.options.defines, &self.products());
        let mut graph = Graph {
            packages: &packages,
            configuration,
            defines,
            products,
            modules: IndexMap::new(),
            path: Vec::new(),
        };
        let names =
            goals.iter().map(|goal| graph.add(&packages[0], goal)).collect::<Outcome<Vec<String>>>()?;
        let mut modules: Vec<ModuleInput> = graph.modules.into_values().map(|(module, _)| module).collect();
        if let Some(main) = main {
            let imports: String = names.iter().map(|name| format!("import `{name}`\n")).collect();
            let language_mode =
                modules.last().map_or(self.options.language_mode, |module| module.settings.language_mode);
            modules.push(ModuleInput {
                name: "_PackageMain".to_owned(),
                files: Vec::new(),
                generated: vec![("main.swift".to_owned(), imports + main)],
                settings: ModuleSettings { language_mode, ..ModuleSettings::default() },
            });
        }
        // A build of several executables goes on after the first.
        let frees_memory = self.options.frees_memory || self.executables()?.len() > 1;
        let mut compiler = self.store.compiler(Options { frees_memory, ..self.options.clone() });
        let program = modules.pop();
        modules.into_iter().try_for_each(|module| compiler.add_module_input(module))?;
        program.map_or(Ok(()), |program| compiler.set_program(program))?;
        Ok(compiler)
    }
}
