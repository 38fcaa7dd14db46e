//! LIR: machine-level SSA with block arguments. It knows nothing of Swift.
//!
//! A [`Module`] holds functions and data objects. Every value is a scalar: an integer, a float or a
//! pointer. Aggregates are several values, or bytes in memory, and a call may have several results.
//!
//! A function is first declared, which gives the id that calls need, and later defined with the
//! [`Body`] that a [`Builder`] made. The builder does not borrow the module, so more functions and
//! data can be declared while a body is under way.
//!
//! ```
//! use apus_lir::{Builder, Function, IntCondition, Module, Signature, Type};
//!
//! let mut module = Module::default();
//! let signature = Signature::internal([Type::I64, Type::I64], [Type::I64]);
//! let max = module.declare_function(Function::new("max", signature));
//!
//! let mut b = Builder::new(&module[max].signature);
//! let (x, y) = (b.param(0), b.param(1));
//! let done = b.new_block_with(&[Type::I64]);
//! let less = b.compare(IntCondition::SignedLess, x, y);
//! b.branch(less, done.with(&[y]), done.with(&[x]));
//! b.switch_to(done);
//! b.ret(&b.block_params(done));
//! module.define_function(max, b.finish());
//! ```
//!
//! Constants, symbol addresses and stack slots belong to no block and may be used anywhere in their
//! function. Blocks may be made and filled in any order, and those that the entry does not reach are
//! ignored. Hints (ranges, regions, attributes) may be dropped by a back end; a false one is
//! undefined behaviour.

mod body;
mod builder;
mod data;
pub mod debug;
mod function;
mod guess_callees;
mod instruction;
mod isolate_rare_paths;
mod module;
mod outline;
pub mod parts;
mod run_once;
mod slot_uses;
mod slots;
mod split_switches;
mod state_machine;
mod types;

pub use body::{Block, BlockData, Body, Location, StackSlot, Statement, Value, ValueKind, Values};
pub use builder::Builder;
pub use data::{Contents, Data, Relocation};
pub use function::{Attributes, Convention, Extension, Function, Inline, MemoryEffects, Param, Signature};
pub use guess_callees::Family;
pub use instruction::{
    Access, AtomicOp, BinaryOp, Callee, Conversion, FloatCondition, Instruction, IntCondition, Likelihood,
    OverflowOp, Region, Target, Terminator, UnaryOp,
};
pub use module::{DataId, FamilyId, FileId, FunctionId, Linkage, Module, Symbol};
pub use outline::outline_huge_functions;
pub use split_switches::split_huge_switches;
pub use state_machine::{FrameServices, make_state_machines};
pub use types::Type;

/// `body` after the rewrites that make it faster and larger, or `None` if none applies. They use what a back
/// end does not know, and leave the tidying up to it.
pub fn speed_up(body: &Body, module: &Module) -> Option<Body> {
    let guessed = guess_callees::guess_callees(body, module);
    isolate_rare_paths::isolate_rare_paths(guessed.as_ref().unwrap_or(body)).or(guessed)
}
