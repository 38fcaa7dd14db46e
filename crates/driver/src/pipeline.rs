//! The stages, in order.

use std::time::Instant;

use apus_archive::Archive;
use apus_opt::{Level, Scope};
use apus_sema::Checker;
use apus_sil::{Callees, TypeFacts, assert_valid, print_function};
use apus_silgen::Generator;
use apus_source::trace;
use apus_types::{ModuleId, Program};
use cranelift_entity::EntityRef;

use crate::front::Extent;
use crate::load::Loaded;
use crate::reuse::Goal;
use crate::{Compiler, Failure, Output, gdb, link, timings};

/// A form of the program that can be asked for as text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Listing {
    /// The generic SIL of the program's own code, before any pass.
    GeneratedSil,
    /// The whole program as it leaves the optimizer.
    Sil,
    /// LLVM IR, after LLVM's passes.
    Ir,
}

/// A program without errors: what the optimizer starts from.
pub struct Checked<'a> {
    pub program: &'a dyn Program,
    pub generator: &'a Generator<'a>,
    pub layouts: apus_opt::Layouts<'a>,
    pub(crate) archive: &'a Archive<'a>,
}

impl Compiler {
    /// Reports the mistakes in the program, and generates no code.
    pub fn check(&self) -> Result<(), Failure> {
        self.reusing(Goal::Check, || self.with_extent(Extent::OnDemand, |_| Ok(Vec::new()))).map(drop)
    }

    /// Checks every declaration of one library module or of all, where a build checks only those it reaches.
    pub fn check_library(&self, module: Option<&str>) -> Result<(), Failure> {
        let names = match module {
            Some(name) => vec![name.to_string()],
            None => self.options.library.module_names()?,
        };
        let Loaded { modules, operators } = self.timed("parse", || self.load(&names))?;
        let is_named = |&index: &usize| names.iter().any(|name| modules[index].name == *name);
        let named: Vec<ModuleId> = (0..modules.len()).filter(is_named).map(ModuleId::new).collect();
        let checker = Checker::new(modules, &self.sources, &operators, &self.diagnostics, Default::default());
        self.timed("check", || named.iter().for_each(|&module| checker.check_module(module)));
        let generator = Generator::new(checker.program());
        let bodies = named.iter().flat_map(|&module| checker.bodies_of_module(module));
        let facts = TypeFacts::new(checker.program());
        for function in bodies.flat_map(|owner| generator.functions_of(owner)) {
            assert_valid(function, Callees::Source(&generator), &facts);
        }
        self.stop_on_errors()
    }

    pub fn listing(&self, listing: Listing) -> Result<String, Failure> {
        let extent = if listing == Listing::GeneratedSil { Extent::Whole } else { Extent::OnDemand };
        self.with_extent(extent, |checked| match listing {
            Listing::GeneratedSil => Ok(self.generated_sil(checked)),
            Listing::Sil => Ok(apus_sil::print_module(checked.program, &self.optimize(checked)?)),
            Listing::Ir => self.generate_code(checked, Self::llvm_text),
        })
    }

    pub fn build(&self, output: &Output) -> Result<(), Failure> {
        output.write_executable(&self.executable()?)
    }

    /// The bytes of the program's executable.
    pub fn executable(&self) -> Result<Vec<u8>, Failure> {
        self.reusing(Goal::Executable, || {
            let mut objects = self
                .with_extent(Extent::OnDemand, |checked| self.generate_code(checked, Self::machine_code))?;
            objects.extend(self.options.names_variables().then(gdb::printers_object));
            self.timed("link", || link::link(&objects))
        })
    }

    /// Checks the program, its control flow included, and runs `then` if it has no errors.
    pub fn with_checked<T>(&self, then: impl FnOnce(&Checked) -> Result<T, Failure>) -> Result<T, Failure> {
        self.with_extent(Extent::Whole, then)
    }

    fn generated_sil(&self, &Checked { program, generator, .. }: &Checked) -> String {
        let facts = TypeFacts::new(program);

        let mut texts = Vec::new();
        for function in program.user_bodies().into_iter().flat_map(|owner| generator.functions_of(owner)) {
            if self.options.debug.verifies {
                assert_valid(function, Callees::Source(generator), &facts);
            }
            texts.push(print_function(program, None, function));
        }
        texts.join("\n")
    }

    fn optimize(&self, checked: &Checked) -> Result<apus_sil::Module, Failure> {
        let options = apus_opt::Options {
            level: self.options.level,
            scope: self.options.scope,
            shares_generics: self.options.shares_generics,
            debug: self.options.debug.clone(),
            ..Default::default()
        };
        self.optimize_with(checked, &options)
    }

    pub(crate) fn optimize_with(
        &self,
        checked: &Checked,
        options: &apus_opt::Options,
    ) -> Result<apus_sil::Module, Failure> {
        let compile = || apus_opt::compile(checked.program, checked.generator, checked.layouts, options);
        let module = self.timed("optimize", compile);
        checked.archive.save();
        self.stop_on_errors()?;
        module.ok_or(Failure::Reported)
    }

    fn generate_code<T>(
        &self,
        checked: &Checked,
        translate: fn(&Self, &apus_lir::Module, Level) -> Result<T, Failure>,
    ) -> Result<T, Failure> {
        let sil = self.optimize(checked)?;
        let has_debug_info = self.options.debug_info.is_some();
        let options = apus_lower::Options {
            has_debug_info,
            ..lowering_options(self.options.level, self.options.scope)
        };
        let mut lir =
            self.timed("lower", || apus_lower::lower(checked.program, &self.sources, &sil, &options));
        self.stop_on_errors()?;
        lir.debug.folder.extend(self.options.debug_info.iter().map(|folder| folder.to_string_lossy()));
        let code = translate(self, &lir, self.options.level);
        self.discard((sil, lir));
        code
    }

    pub(crate) fn timed<T>(&self, stage: &'static str, run: impl FnOnce() -> T) -> T {
        let start = Instant::now();
        let result = timings::timed(stage, run);
        if self.options.debug.times {
            trace!("{:9.1} ms  stage {stage}", start.elapsed().as_secs_f64() * 1e3);
        }
        result
    }
}

pub(crate) fn lowering_options(level: Level, scope: Scope) -> apus_lower::Options {
    apus_lower::Options {
        optimize: level != Level::None,
        has_narrow_scope: scope != Scope::Program,
        has_debug_info: false,
    }
}
