//! SIL as text. Results come first and their types last; a value is owned unless its type says otherwise.
//!
//! ```text
//! func @"Node.count.get"(%0: borrowed Node) -> Int {
//! bb0:
//!   %1 = field_address #Node.count %0 : inout Int
//!   %2 = load_copy %1 : Int
//!   return %2
//! }
//! ```

mod parse;
mod parse_types;
mod print;
mod scanner;

use apus_types::Inline;

pub use parse::parse_module;
pub use print::{Printer, print_function, print_module};

use crate::{LoadKind, Op};

/// The instructions that are spelled as one word.
const WORDS: &[(&str, Op)] = &[
    ("metatype", Op::Metatype),
    ("undefined", Op::Undefined),
    ("copy", Op::Copy),
    ("destroy", Op::Destroy),
    ("reinterpret", Op::Reinterpret),
    ("aggregate", Op::Aggregate),
    ("destructure", Op::Destructure),
    ("alloc_stack", Op::AllocStack),
    ("alloc_box", Op::AllocBox),
    ("alloc_object", Op::AllocObject),
    ("deallocate", Op::Deallocate),
    ("box_address", Op::BoxAddress),
    ("payload_address", Op::PayloadAddress),
    ("pointer_to_address", Op::PointerToAddress),
    ("address_to_pointer", Op::AddressToPointer),
    ("load_copy", Op::Load(LoadKind::Copy)),
    ("load_take", Op::Load(LoadKind::Take)),
    ("load_borrow", Op::Load(LoadKind::Borrow)),
    ("store", Op::Store),
    ("end_access", Op::EndAccess),
    ("make_reference", Op::MakeReference),
    ("load_reference", Op::LoadReference),
    ("make_existential", Op::MakeExistential),
    ("unwrap_existential", Op::UnwrapExistential),
    ("existential_address", Op::ExistentialAddress),
    ("type_of", Op::TypeOf),
    ("cast", Op::Cast { is_forced: false }),
    ("cast_forced", Op::Cast { is_forced: true }),
    ("end_call", Op::EndCall),
    ("yield", Op::Yield),
];

const INLINE_WORDS: &[(&str, Inline)] = &[
    ("never_inline", Inline::Never),
    ("always_inline", Inline::Always),
    ("transparent", Inline::Transparent),
];
