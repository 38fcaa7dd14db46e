//! Name lookup and type checking. Gives the later stages a [`apus_types::Program`].
//!
//! Only the top level of each module is indexed at the start. Everything else is a memoized query, so a
//! library declaration costs nothing until a program reaches it. Queries are layered so that ordinary code
//! never makes one depend on itself; where a program does, the repeated query fails and is reported.
//!
//! | folder | its job |
//! | --- | --- |
//! | `decls` | turns items into declarations |
//! | `lookup` | finds declarations by name, and decides who may use them |
//! | `resolve` | turns written types into types |
//! | `generics` | signatures, and the equality and bounds of abstract types |
//! | `conformance` | who conforms to what, with which associated types and witnesses |
//! | `classes` | overrides and initializers |
//! | `isolation` | which actor a declaration belongs to, and what is safe to share |
//! | `synthesis` | members that the compiler writes, as Swift text |
//! | `validate` | the rules that declarations must keep |
//! | `body` | statements and expressions |

mod body;
mod checker;
mod classes;
mod conformance;
mod decls;
mod generics;
mod influences;
mod isolation;
mod lookup;
mod memo;
mod resolve;
mod synthesis;
mod validate;

pub use checker::{Checker, ModuleSource, Options};
pub(crate) use decls::{BodySyntax, VariableSyntax};
pub use decls::{Sketch, Step};
pub use influences::Influence;
pub use isolation::Language;
pub(crate) use lookup::Scope;
pub use validate::Part;
