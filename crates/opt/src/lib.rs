//! From generic SIL to a whole, optimized [`Module`].
//!
//! `required` runs at every level: it specializes what `main` reaches, fills the tables of a closed world,
//! shares the generic code that it does not specialize, and in the end splits coroutines and drops what is dead.
//! `scope` says what a pass may see. `passes` are optional, and run in between.
//! Most of them work on a function whose copies `ownership` has taken out, and afterwards places again.
//! `parallel` runs those on all cores. `transform` has the rewrites that required and optional passes share, and `pipeline` the order and the tools
//! for finding a bug.

mod analysis;
mod context;
mod options;
mod ownership;
mod parallel;
mod passes;
mod pipeline;
mod required;
mod scope;
mod transform;

use apus_sil::{FunctionSource, Module};
use apus_types::{Program, Type};

use context::Context;
pub use options::{DebugOptions, Level, Options};
pub use scope::Scope;

/// In bytes, as `MemoryLayout` gives them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TypeSize {
    pub size: u64,
    pub stride: u64,
    pub alignment: u64,
}

/// Answers for concrete types.
pub type Layouts<'a> = &'a dyn Fn(Type) -> TypeSize;

/// `None` where errors have been reported.
pub fn compile(
    program: &dyn Program,
    source: &dyn FunctionSource,
    layouts: Layouts<'_>,
    options: &Options,
) -> Option<Module> {
    pipeline::compile(source, Context::new(program, layouts, options))
}

/// Runs the named passes, and no others, on a module that is specialized already.
pub fn run_passes(
    program: &dyn Program,
    module: &mut Module,
    names: &[&str],
    layouts: Layouts<'_>,
    options: &Options,
) -> Result<(), String> {
    pipeline::run_named(module, names, Context::new(program, layouts, options))
}

/// Only what every level starts with: the module that the first pass sees.
pub fn specialize(
    program: &dyn Program,
    source: &dyn FunctionSource,
    layouts: Layouts<'_>,
    options: &Options,
) -> Option<Module> {
    pipeline::specialize(source, &Context::new(program, layouts, options))
}
