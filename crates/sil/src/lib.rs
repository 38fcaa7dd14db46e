//! SIL: SSA with block arguments, typed with Swift types, in which ownership is explicit.
//!
//! `silgen` gives one generic [`Function`] for each [`Symbol`] that is asked for. Specialization instantiates
//! those that `main` reaches into a [`Module`], which the optimizer rewrites and `lower` translates.
//!
//! Each value is owned, borrowed or an address. An owned value is consumed exactly once on every path that
//! returns or throws; other uses borrow it and come before that. A borrowed value is a parameter, or a view of
//! what it was derived from, valid while that is alive (if loaded from memory, while the memory is
//! unchanged); it is never consumed. Values of trivial types are exempt from all of this.

pub mod analysis;
mod builder;
mod builtin;
mod edit;
mod facts;
mod function;
mod instruction;
mod module;
mod ownership;
mod shared;
mod symbol;
mod text;
mod verify;

pub use builder::Builder;
pub use builtin::Builtin;
pub use edit::{Predecessors, Replacements, resolve};
pub use facts::{ClosedWorld, TypeFacts};
pub use function::*;
pub use instruction::*;
pub use module::*;
pub use ownership::Callees;
pub use shared::*;
pub use symbol::*;
pub use text::*;
pub use verify::{VerifyError, assert_valid, verify_function};
