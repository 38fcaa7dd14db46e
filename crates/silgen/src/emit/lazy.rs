//! Swift changes an object's lazy property through its getter and setter, so other code may use it meanwhile. apus
//! changes it in place, which saves a copy of a collection, unless that code could be the user's.

use std::rc::Rc;

use apus_sil::Symbol;
use apus_types::{DeclId, Requirement, Type};

use super::Emitter;
use super::places::{Accessed, Place};

/// The library's types that hold no function or existential of their own.
const PLAIN_DATA: [&str; 11] = [
    "Array",
    "ArraySlice",
    "Character",
    "ClosedRange",
    "ContiguousArray",
    "Dictionary",
    "Optional",
    "Range",
    "Set",
    "String",
    "Substring",
];

impl Place {
    pub fn copying_lazy_values(self) -> Place {
        match self {
            Place::Element(base, index, ty) => {
                Place::Element(Box::new(base.copying_lazy_values()), index, ty)
            }
            Place::Unwrapped { optional, is_implicit } => {
                Place::Unwrapped { optional: Box::new(optional.copying_lazy_values()), is_implicit }
            }
            Place::Accessed(accessed) => {
                let accessed = Rc::unwrap_or_clone(accessed);
                let receiver = accessed.receiver.map(Place::copying_lazy_values);
                Place::Accessed(Rc::new(Accessed { receiver, copies_if_lazy: true, ..accessed }))
            }
            _ => self,
        }
    }
}

impl Emitter<'_> {
    /// Whether a callee is the library's, and is given no function or conformance of the user's to call.
    pub(super) fn stays_in_library(&self, symbol: Symbol, decl: DeclId, generic_args: &[Type]) -> bool {
        let is_librarys = |requirement: &Requirement| match *requirement {
            Requirement::Conforms(subject, protocol) => {
                self.program.decl(protocol).attributes.is_marker
                    || self.is_plain_data(self.substitute(subject, generic_args))
            }
            _ => true,
        };
        self.program.is_library(decl)
            && self.signature(symbol).params.iter().all(|param| param.ty.as_function().is_none())
            && self.program.signature(decl).requirements.iter().all(is_librarys)
    }

    fn is_plain_data(&self, ty: Type) -> bool {
        let Some((decl, args)) = ty.as_nominal() else { return false };
        self.program.primitive(ty).is_some()
            || self.program.is_library(decl)
                && PLAIN_DATA.contains(&self.program.decl(decl).name.as_str())
                && args.iter().all(|&arg| self.is_plain_data(arg))
    }
}
