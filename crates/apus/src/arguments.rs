//! The command line.

use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use apus_driver::{
    BackEnd, Cache, DebugOptions, Level, Library, Listing, Options, Scope, Version, default_module_name,
};
use clap::builder::{PossibleValuesParser, RangedU64ValueParser, TypedValueParser};
use clap::error::ErrorKind;
use clap::{Args, CommandFactory, Parser, Subcommand};

use crate::explain::{self, Explain};
use crate::package::{Clean, Init, PackageOptions, Test};
use crate::reference::{Completions, Manual};

const EXAMPLES: &str = "\
Examples:
  apus script.swift a b                Run a script with arguments, as '#!/usr/bin/env apus' does
  apus run hello.swift                 Compile quickly and run
  apus run -O solve.swift -- 25        Optimize, and pass an argument to the program
  apus build -O *.swift -o app         Make an executable from main.swift and other files
  apus check *.swift                   Only look for mistakes
  apus explain --measure solve.swift   Count the allocations, copies and dynamic calls of each line
  apus test -c release                 Run the tests of the package in this folder, optimized

Environment:
  APUS_CACHE_DIR    The folder for the results of earlier builds [default: ~/.cache/apus]
  APUS_CACHE_SIZE   Its limit in MiB; 0 turns the cache off
  APUS_LLVM         The LLVM shared library to optimize with

Exit status: 0 on success, 1 for errors in the program or its files, 2 for a wrong command line, and 70 for
a fault in apus. A script or 'run' ends as the program does.";

const SPELLING: &str = "Long options may be written with one dash, as for swiftc: -module-name, -emit-sil.";

/// An optimizing compiler for Swift
#[derive(Parser)]
#[command(name = "apus", version, after_help = EXAMPLES, args_override_self = true)]
#[command(override_usage = "apus <COMMAND>\n       apus [OPTIONS] <SCRIPT> [ARGS]...")]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Compile a program and run it
    #[command(after_help = SPELLING)]
    Run(Run),
    /// Compile a program to an executable
    #[command(after_help = SPELLING)]
    Build(Build),
    /// Report the mistakes in a program without compiling it
    #[command(after_help = SPELLING)]
    Check(Check),
    /// Show what each line of a program costs, why, and what to change
    #[command(after_help = explain::EXAMPLES)]
    Explain(Explain),
    /// Build and run the tests of a package
    Test(Test),
    /// Make a new package
    Init(Init),
    /// Empty the cache of earlier builds, and remove the products of the package here
    Clean(Clean),
    /// Print the script that completes apus's commands in a shell
    Completions(Completions),
    /// Write the manual pages
    Manual(Manual),
}

impl Command {
    pub fn shows_timings(&self) -> bool {
        match self {
            Self::Run(Run { compilation, .. })
            | Self::Build(Build { compilation, .. })
            | Self::Check(Check { compilation, .. })
            | Self::Explain(Explain { compilation, .. })
            | Self::Test(Test { compilation, .. }) => compilation.timings,
            Self::Init(_) | Self::Clean(_) | Self::Completions(_) | Self::Manual(_) => false,
        }
    }
}

#[derive(Args)]
pub struct Run {
    /// Swift files, of which main.swift has the top-level code; or a package or its product [default: the package here]
    #[arg(value_name = "FILES | PACKAGE")]
    pub files: Vec<PathBuf>,
    /// Arguments for the program
    #[arg(last = true, value_name = "ARGS")]
    pub arguments: Vec<OsString>,
    /// The program's name for itself is the path of its file
    #[arg(long, hide = true)]
    pub as_script: bool,
    #[command(flatten)]
    pub compilation: Compilation,
}

#[derive(Args)]
pub struct Build {
    /// Swift files, of which main.swift has the top-level code; or a package or its product [default: the package here]
    #[arg(value_name = "FILES | PACKAGE")]
    pub files: Vec<PathBuf>,
    /// Where to write the result [default: named after the source file; standard output for --emit-*]
    #[arg(short, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// Write the optimized SIL instead of an executable
    #[arg(long, group = "listing")]
    emit_sil: bool,
    /// Write LLVM IR instead of an executable
    #[arg(long, group = "listing")]
    emit_ir: bool,
    /// Write the generic SIL of the program's own code, before any pass
    #[arg(long, group = "listing", hide = true)]
    emit_silgen: bool,
    #[command(flatten)]
    pub compilation: Compilation,
}

impl Build {
    pub fn listing(&self) -> Option<Listing> {
        [
            (self.emit_sil, Listing::Sil),
            (self.emit_ir, Listing::Ir),
            (self.emit_silgen, Listing::GeneratedSil),
        ]
        .into_iter()
        .find_map(|(is_asked, listing)| is_asked.then_some(listing))
    }
}

#[derive(Args)]
pub struct Check {
    /// Swift files, of which main.swift has the top-level code; or a package or its product [default: the package here]
    #[arg(value_name = "FILES | PACKAGE")]
    pub files: Vec<PathBuf>,
    /// Check all of apus's own library, or one of its modules, instead of a program
    #[arg(long, value_name = "MODULE", conflicts_with = "files")]
    pub library: Option<Option<String>>,
    #[command(flatten)]
    pub compilation: Compilation,
}

#[derive(Args)]
pub struct Compilation {
    /// Optimize: -O for speed, -Osize for size, -Onone (the default) not at all
    #[arg(short = 'O', value_name = "LEVEL", value_parser = level_parser(), hide_possible_values = true)]
    #[arg(num_args = 0..=1, require_equals = true, default_missing_value = "speed")]
    pub level: Option<Level>,
    /// Make '#if NAME' true
    #[arg(short = 'D', value_name = "NAME")]
    defines: Vec<String>,
    /// The name of the program's module [default: that of the output or the only file, or 'main']
    #[arg(long, value_name = "NAME", value_parser = module_name)]
    module_name: Option<String>,
    /// Add a module to import, made of the Swift files in and under a folder
    #[arg(long = "module", value_name = "NAME=FOLDER", value_parser = module)]
    pub modules: Vec<(String, PathBuf)>,
    /// Allow no top-level code; the program starts at its @main type
    #[arg(long)]
    parse_as_library: bool,
    /// The language mode
    #[arg(long, value_name = "VERSION", default_value = "5", value_parser = language_mode_parser())]
    swift_version: Version,
    /// Turn on a feature of a later language mode
    #[arg(long = "enable-upcoming-feature", alias = "enable-experimental-feature", value_name = "NAME")]
    features: Vec<String>,
    /// The isolation of declarations that have no other
    #[arg(long, value_name = "ACTOR", default_value = "nonisolated", value_parser = ["MainActor", "nonisolated"])]
    default_isolation: String,
    /// What generates the machine code [default: cranelift for -Onone and where there is no LLVM, else llvm]
    #[arg(long, value_name = "NAME", value_parser = back_end_parser())]
    back_end: Option<BackEnd>,
    /// Describe the program to debuggers: every line, and at -Onone the variables
    #[arg(short = 'g')]
    debug_info: bool,
    /// How much of the program the optimizer sees at once
    #[arg(long, default_value = "program", value_parser = scope_parser())]
    scope: Scope,
    /// The same as '--scope file'
    #[arg(long, conflicts_with = "scope")]
    no_whole_module_optimization: bool,
    /// Compile the program's generic code once for all types, to see what specialization buys
    #[arg(long)]
    no_specialize: bool,
    /// Accepted for compatibility; the default scope includes the whole module
    #[arg(long, alias = "whole-module-optimization")]
    wmo: bool,
    /// How many threads compile at once [default: one for each core]
    #[arg(short, long, value_name = "N", value_parser = jobs_parser())]
    jobs: Option<NonZeroUsize>,
    /// Show where the time of compiling went
    #[arg(long)]
    timings: bool,
    #[command(flatten)]
    developer: Developer,
    #[command(flatten)]
    pub package: PackageOptions,
}

/// Tools for work on apus itself.
#[derive(Args)]
struct Developer {
    /// Read the library from this folder
    #[arg(long, hide = true, env = "APUS_LIBRARY")]
    library_path: Option<PathBuf>,
    /// The options below in one list, such as 'verify,dump=simplify,function=main'
    #[arg(long, hide = true, env = "APUS_PASSES")]
    passes: Option<String>,
    #[arg(long, hide = true)]
    verify: bool,
    #[arg(long, hide = true)]
    time_passes: bool,
    #[arg(long, hide = true, value_name = "PASS")]
    dump_after: Vec<String>,
    /// Dump only the functions whose names contain this
    #[arg(long, hide = true, value_name = "TEXT")]
    dump_function: Option<String>,
    #[arg(long, hide = true, value_name = "PASS")]
    disable_pass: Vec<String>,
    #[arg(long, hide = true, value_name = "N")]
    rewrite_limit: Option<u64>,
}

impl Compilation {
    /// `executable` is where the program is to be written, if the user has said.
    pub fn options(&self, files: &[PathBuf], executable: Option<&Path>) -> Options {
        let folder = self.developer.library_path.clone();
        Options {
            module_name: self.module_name.clone().unwrap_or_else(|| default_module_name(files, executable)),
            level: self.level.unwrap_or_default(),
            back_end: self.back_end,
            debug_info: self.debug_info.then(|| std::env::current_dir().unwrap_or_default()),
            scope: if self.no_whole_module_optimization { Scope::File } else { self.scope },
            shares_generics: self.no_specialize,
            defines: self.defines.clone(),
            language_mode: self.swift_version,
            features: self.features.clone(),
            defaults_to_main_actor: self.default_isolation == "MainActor",
            parse_as_library: self.parse_as_library,
            library: folder.map_or(Library::Embedded, Library::Folder),
            cache: Cache::from_environment(),
            jobs: self.jobs,
            frees_memory: false,
            debug: self.developer.debug_options(),
        }
    }
}

impl Developer {
    fn debug_options(&self) -> DebugOptions {
        let mut items: Vec<String> = self.passes.iter().cloned().collect();
        items.extend(self.verify.then(|| "verify".to_string()));
        items.extend(self.time_passes.then(|| "time".to_string()));
        items.extend(self.dump_after.iter().map(|pass| format!("dump={pass}")));
        items.extend(self.dump_function.iter().map(|text| format!("function={text}")));
        items.extend(self.disable_pass.iter().map(|pass| format!("disable={pass}")));
        items.extend(self.rewrite_limit.map(|limit| format!("limit={limit}")));
        let exit = |message| Arguments::command().error(ErrorKind::InvalidValue, message).exit();
        items.join(",").parse().unwrap_or_else(exit)
    }
}

/// Each thread reserves a large stack.
fn jobs_parser() -> impl TypedValueParser<Value = NonZeroUsize> {
    RangedU64ValueParser::<usize>::new().range(1..=1024).try_map(NonZeroUsize::try_from)
}

fn back_end_parser() -> impl TypedValueParser<Value = BackEnd> {
    PossibleValuesParser::new(["cranelift", "llvm"])
        .map(|name| if name == "llvm" { BackEnd::Llvm } else { BackEnd::Cranelift })
}

fn scope_parser() -> impl TypedValueParser<Value = Scope> {
    PossibleValuesParser::new(["file", "module", "program"]).map(|name| match name.as_str() {
        "file" => Scope::File,
        "module" => Scope::Module,
        _ => Scope::Program,
    })
}

fn level_parser() -> impl TypedValueParser<Value = Level> {
    PossibleValuesParser::new(["none", "speed", "size"]).map(|level| match level.as_str() {
        "speed" => Level::Speed,
        "size" => Level::Size,
        _ => Level::None,
    })
}

fn language_mode_parser() -> impl TypedValueParser<Value = Version> {
    PossibleValuesParser::new(["4", "4.2", "5", "6"]).try_map(|version| version.parse::<Version>())
}

fn module_name(text: &str) -> Result<String, &'static str> {
    if apus_driver::is_identifier(text) { Ok(text.to_string()) } else { Err("it must be a Swift identifier") }
}

fn module(text: &str) -> Result<(String, PathBuf), &'static str> {
    let (name, folder) = text.split_once('=').ok_or("write it as NAME=FOLDER")?;
    Ok((module_name(name)?, folder.into()))
}
