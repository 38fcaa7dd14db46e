//! The command line in a Swift package.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

use apus_driver::{Cache, Failure, Level};
use apus_package::{Configuration, Request, Template, Workspace, create_package, find_root, remove_products};
use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};

use crate::arguments::Compilation;
use crate::console::print;
use crate::launch::replace_process;

#[derive(Args, Default, PartialEq)]
#[command(next_help_heading = "Packages")]
pub struct PackageOptions {
    /// The package's folder [default: the nearest one with a Package.swift]
    #[arg(long, value_name = "FOLDER")]
    package_path: Option<PathBuf>,
    /// debug (the default) is -Onone and defines DEBUG; release is -O
    #[arg(short, long, value_parser = configuration_parser(), hide_possible_values = true)]
    configuration: Option<Configuration>,
    /// The executable or library to build or run
    #[arg(long, value_name = "NAME")]
    product: Option<String>,
    /// The traits to enable in place of the default ones
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    traits: Option<Vec<String>>,
    /// Enable every trait of the package
    #[arg(long)]
    enable_all_traits: bool,
    /// Enable no trait but those of --traits
    #[arg(long)]
    disable_default_traits: bool,
}

#[derive(Args)]
pub struct Test {
    /// The package's folder [default: the nearest one with a Package.swift]
    #[arg(value_name = "PACKAGE", conflicts_with = "package_path")]
    folder: Option<PathBuf>,
    /// Run only the tests whose Module.Suite/name matches
    #[arg(long, value_name = "REGEX")]
    filter: Vec<OsString>,
    /// Leave out the tests that match
    #[arg(long, value_name = "REGEX")]
    skip: Vec<OsString>,
    /// Name the tests instead of running them
    #[arg(long, short, alias = "list-tests")]
    list: bool,
    /// Also write a JUnit report
    #[arg(long, value_name = "FILE")]
    xunit_output: Option<PathBuf>,
    #[command(flatten)]
    pub compilation: Compilation,
}

#[derive(Args)]
pub struct Clean {
    /// The package whose products to remove [default: the nearest one with a Package.swift, if any]
    #[arg(long, value_name = "FOLDER")]
    package_path: Option<PathBuf>,
}

#[derive(Args)]
pub struct Init {
    /// Where to make it
    #[arg(default_value = ".")]
    folder: PathBuf,
    /// What it has: a library with tests, or an executable
    #[arg(long = "type", value_name = "TYPE", default_value = "library", value_parser = template_parser())]
    template: Template,
    /// The name of the package [default: that of the folder]
    #[arg(long)]
    name: Option<String>,
}

/// A package that a command is about.
pub struct Selection {
    pub workspace: Workspace,
    pub product: Option<String>,
}

impl Selection {
    /// `None` if `inputs` are Swift files. Otherwise they are nothing, a package's folder, or the name of a product.
    pub fn of(inputs: &[PathBuf], compilation: &Compilation) -> Result<Option<Selection>, Failure> {
        let options = &compilation.package;
        let current = std::env::current_dir().unwrap_or_default();
        let around = options.package_path.as_deref().or_else(|| find_root(&current));
        let is_name =
            |input: &Path| !input.is_file() && input.extension().is_none() && input.components().count() == 1;
        let (root, product) = match (inputs, around) {
            ([folder], _) if folder.join("Package.swift").is_file() => {
                (folder.as_path(), options.product.clone())
            }
            ([name], Some(root)) if is_name(name) => (root, Some(name.to_string_lossy().into_owned())),
            ([], Some(root)) => (root, options.product.clone()),
            ([], None) => {
                return refuse(
                    "there is no Package.swift here or above; name Swift files, or make a package with 'apus init'",
                );
            }
            _ if *options == PackageOptions::default() => return Ok(None),
            _ => {
                return refuse(
                    "the options for packages do not go with Swift files; use -O to optimize these",
                );
            }
        };
        Ok(Some(Selection { workspace: open(root, compilation)?, product }))
    }

    /// Returns only if the program cannot be built or started.
    pub fn run(&self, arguments: &[OsString]) -> Result<(), Failure> {
        let executable = self.workspace.build_executable(self.product.as_deref())?;
        Err(replace_process(Command::new(executable).args(arguments)))
    }
}

pub fn refuse<T>(reason: &str) -> Result<T, Failure> {
    Err(Failure::Package(reason.to_string()))
}

fn open(root: &Path, compilation: &Compilation) -> Result<Workspace, Failure> {
    if !compilation.modules.is_empty() {
        return refuse("--module does not go with a package; add a target to its manifest");
    }
    let package = &compilation.package;
    let configuration = package.configuration.unwrap_or_default();
    let mut options = compilation.options(&[], None);
    if compilation.level.is_none() && configuration == Configuration::Release {
        options.level = Level::Speed;
    }
    let traits = package.traits.clone().or_else(|| package.disable_default_traits.then(Vec::new));
    let request = Request {
        root: root.into(),
        configuration,
        traits,
        enables_all_traits: package.enable_all_traits,
        options,
    };
    Workspace::open(request, |compiler, task| crate::report(compiler, task))
}

impl Test {
    /// Returns only if the tests cannot be built or started.
    pub fn run(&self) -> Result<(), Failure> {
        let current = std::env::current_dir().unwrap_or_default();
        let named = self.folder.as_deref().or(self.compilation.package.package_path.as_deref());
        let workspace = open(named.or_else(|| find_root(&current)).unwrap_or(&current), &self.compilation)?;
        let mut command = Command::new(workspace.build_tests(self.xunit_output.as_deref())?);
        for (option, patterns) in [("--filter", &self.filter), ("--skip", &self.skip)] {
            command.args(patterns.iter().flat_map(|pattern| [option.as_ref(), pattern.as_os_str()]));
        }
        command.args(self.list.then_some("--list"));
        if let Some(report) = &self.xunit_output {
            command.arg("--xunit-output").arg(current.join(report));
        }
        Err(replace_process(command.current_dir(workspace.root())))
    }
}

impl Clean {
    pub fn run(&self) -> Result<(), Failure> {
        let current = std::env::current_dir().unwrap_or_default();
        if let Some(root) = self.package_path.as_deref().or_else(|| find_root(&current)) {
            remove_products(root)?;
            print(format!("removed the products of the package in {}\n", root.display()))?;
        }
        let cache = Cache::from_environment();
        let Some(folder) = cache.folder() else { return Ok(()) };
        let freed = cache.clear().map_err(|cause| Failure::Unwritable { path: folder.into(), cause })?;
        print(format!("removed {:.1} MiB from {}\n", freed as f64 / f64::from(1 << 20), folder.display()))
    }
}

impl Init {
    pub fn run(&self) -> Result<(), Failure> {
        let made = create_package(&self.folder, self.name.as_deref(), self.template)?;
        let line = |path: &PathBuf| format!("made {}\n", path.strip_prefix(".").unwrap_or(path).display());
        print(made.iter().map(line).collect::<String>())
    }
}

fn configuration_parser() -> impl TypedValueParser<Value = Configuration> {
    PossibleValuesParser::new(["debug", "release"])
        .map(|name| if name == "release" { Configuration::Release } else { Configuration::Debug })
}

fn template_parser() -> impl TypedValueParser<Value = Template> {
    PossibleValuesParser::new(["library", "executable"])
        .map(|name| if name == "library" { Template::Library } else { Template::Executable })
}
