//! Name lookup and type checking.

mod api;
mod body;

pub(crate) use api::{BodySyntax, Lookup, Scope, VariableSyntax};
pub use api::{Checker, ModuleSource, Options};
