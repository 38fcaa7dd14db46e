//! Translates specialized SIL to LIR: here Swift's types become bytes and scalars.
//!
//! **Values.** [`Layouts`] gives each type its layout and, if it is small, the scalars that carry it in
//! registers. The scalars are pieces of the memory form, so loading and storing convert nothing. Any other
//! value is the address of bytes that never change while it lives, so most copies share one stack slot.
//! Every value can be moved by copying its bytes; a copy then retains what those bytes refer to.
//!
//! **Shared generic code** arrives as ordinary SIL that asks the runtime to handle values through their metadata.
//! `shared` describes its functions and types. Such a module is *open*: classes and conformers can appear at run
//! time, so every table gets an entry for them, and no cast or copy counts on a closed world.
//!
//! **Calls.** `convention` passes small values as scalars and others by address, and returns an error
//! beside the result. A function value is code and a context, which is its last argument.
//!
//! **Async functions** arrive as ordinary ones. `suspension` finds those that may suspend, and at the end
//! `apus_lir` makes state machines of them.
//!
//! **On demand.** Lowering starts at `main`. A function, table or metadata record is emitted when something
//! already emitted refers to it. The fast paths of counting and allocation come from `apus_abi`.
//!
//! **Traps** name the innermost line of the user's that led to them. In a library function that was not
//! inlined there is none, and the runtime finds it from the stack and the locations of calls.

mod bits;
mod builtins;
mod casts;
mod classes;
mod closures;
mod context;
mod convention;
mod costs;
mod counting;
mod debug;
mod dispatch;
mod emitter;
mod enums;
mod existentials;
mod externals;
mod function;
mod globals;
mod metadata;
mod objects;
mod references;
mod regions;
mod repr;
mod shared;
mod strings;
mod suspension;
mod traps;
mod values;

use apus_source::SourceMap;
use apus_types::Program;

pub use costs::{Anatomy, Member, Site};
pub use repr::Layouts;

#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    /// Whether the back end will optimize. If not, less code is better than faster code.
    pub optimize: bool,
    /// Whether code may count only on what the optimizer has let it see of other files.
    pub has_narrow_scope: bool,
    /// Whether a debugger is told of every line, and of the variables that SIL names.
    pub has_debug_info: bool,
}

/// The whole program, with C's `main`. `module` is specialized and verified.
pub fn lower(
    program: &dyn Program,
    sources: &SourceMap,
    module: &apus_sil::Module,
    options: &Options,
) -> apus_lir::Module {
    translate(context::Context::new(program, sources, module, *options)).0
}

/// The program with counters, and where its costs are.
pub fn lower_with_counters(
    program: &dyn Program,
    sources: &SourceMap,
    module: &apus_sil::Module,
    options: &Options,
) -> (apus_lir::Module, Vec<Site>) {
    let mut cx = context::Context::new(program, sources, module, *options);
    cx.ledger = Some(costs::Ledger::new(&mut cx.lir));
    translate(cx)
}

fn translate(mut cx: context::Context) -> (apus_lir::Module, Vec<Site>) {
    let module = cx.sil;
    let main = cx.function(module.main.expect("a program has an entry point"));
    let cast_hook = module.cast_hook.map(|hook| cx.function(hook));
    cx.finish(main, cast_hook)
}
