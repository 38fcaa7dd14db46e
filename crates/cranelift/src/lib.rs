//! The Cranelift back end: LIR in, an object file out, in a fraction of LLVM's time.
//!
//! Each function is translated and compiled by itself, on any core. The results are laid out in the order of the
//! module, so the bytes do not depend on the number of threads.
//!
//! The code is for a position-dependent executable on baseline x86-64 Linux, and keeps frame pointers.

mod code;
mod dwarf;
mod elf;
mod inlining;
mod target;
mod translate;

use std::fmt;

use apus_lir::{FunctionId, Linkage, Module, Symbol};
use cranelift_codegen::Context;
use cranelift_codegen::isa::OwnedTargetIsa;
use cranelift_entity::EntitySet;
use rayon::prelude::*;

use code::{Code, Reference};
use inlining::Inlining;

#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    /// Whether faster code is worth a slower build.
    pub optimizes: bool,
    /// Whether Cranelift checks what it is given.
    pub verifies: bool,
}

/// Cranelift refused a function, or the object file could not be put together. Either is a fault in apus.
#[derive(Debug)]
pub struct Error(String);

impl Error {
    fn from_cause(cause: impl fmt::Display) -> Self {
        Error(cause.to_string())
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "Cranelift rejected the generated code: {}", self.0)
    }
}

impl std::error::Error for Error {}

/// What the work on every function shares.
struct Job<'a> {
    module: &'a Module,
    isa: OwnedTargetIsa,
    inlining: Inlining,
}

/// The bytes of an ELF object file.
pub fn compile(module: &Module, options: Options) -> Result<Vec<u8>, Error> {
    let job = Job { module, isa: target::isa(options)?, inlining: Inlining::new(module, options) };
    elf::write(&job, &job.compile_functions()?)
}

impl Job<'_> {
    /// In the module's order. A function that is inlined is compiled only if some reference to it is left.
    fn compile_functions(&self) -> Result<Vec<(FunctionId, Code)>, Error> {
        let module = self.module;
        let in_data =
            module.data().flat_map(|(_, data)| data.contents.relocations()).map(|(_, it)| it.symbol);
        let called = module
            .functions()
            .filter(|&(id, function)| function.linkage == Linkage::Export || !self.inlining.is_candidate(id));
        let mut wanted: Vec<Symbol> = called.map(|(id, _)| id.into()).chain(in_data).collect();
        let mut seen = EntitySet::new();
        let mut compiled = Vec::new();
        while !wanted.is_empty() {
            let is_new = |symbol| match symbol {
                Symbol::Function(id) if module[id].linkage != Linkage::Import && seen.insert(id) => Some(id),
                _ => None,
            };
            let batch = self.compile_batch(wanted.drain(..).filter_map(is_new).collect())?;
            let references = batch.iter().flat_map(|(_, code)| &code.relocations);
            wanted.extend(references.filter_map(|relocation| match relocation.target {
                Reference::Symbol(symbol) => Some(symbol),
                _ => None,
            }));
            compiled.extend(batch);
        }
        compiled.sort_unstable_by_key(|&(id, _)| id);
        Ok(compiled)
    }

    /// The largest go first, so that no core is left with one at the end.
    fn compile_batch(&self, mut batch: Vec<FunctionId>) -> Result<Vec<(FunctionId, Code)>, Error> {
        let size = |id: FunctionId| self.module[id].body.as_ref().map_or(0, |body| body.values.len());
        batch.sort_by_key(|&id| std::cmp::Reverse(size(id)));
        let compile = |context: &mut Context, id| Ok((id, Code::compile(self, id, context)?));
        batch.into_iter().par_bridge().map_init(Context::new, compile).collect()
    }
}
