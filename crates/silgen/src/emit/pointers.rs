//! Arguments that `&` turns into pointers. As with `inout`, the access begins last and lasts for the whole call.

use std::rc::Rc;

use apus_sil::{Entry, Op, Symbol, Value, Values};
use apus_types::tree::{Argument, ExprId, ExprKind};
use apus_types::{AccessorKind, DeclId, Type, Types};

use super::Emitter;
use super::access::SOME;
use super::calls::direct;
use super::places::{Accessed, Intent, Place, Stability};
use super::scopes::Cleanup;
use crate::facts::Effects;

/// A pointer argument whose place is known, and not yet accessed.
pub(super) struct PendingPointer {
    place: Place,
    only_reads: bool,
    /// The library's function that makes the pointer, with its generic arguments.
    conversion: (DeclId, Types),
    pointer: Type,
    /// The parameter's type, which is `pointer` or an optional of it.
    passed: Type,
}

impl Emitter<'_> {
    /// `None` for any other argument.
    pub(super) fn pending_pointer(&mut self, argument: ExprId, meanwhile: Effects) -> Option<PendingPointer> {
        let exprs = &self.body.exprs;
        let pointer = if let ExprKind::Some(wrapped) = exprs[argument].kind { wrapped } else { argument };
        let ExprKind::Call(used) = &exprs[pointer].kind else { return None };
        let [Argument::Inout(place)] = used.arguments[..] else { return None };
        let only_reads = match &*self.program.decl(used.decl).name {
            _ if !self.program.is_library(used.decl) => return None,
            "_pointerToConstant" | "_pointerToConstantElements" => true,
            "_pointerTo" | "_pointerToMutableElements" => false,
            _ => return None,
        };
        Some(PendingPointer {
            place: self.place(place, Intent::Write, meanwhile),
            only_reads,
            conversion: (used.decl, used.generic_args.clone()),
            pointer: self.expr_type(pointer),
            passed: self.expr_type(argument),
        })
    }

    pub(super) fn begin_pointer(&mut self, pending: PendingPointer) -> Value {
        let PendingPointer { place, only_reads, conversion: (decl, generic_args), pointer, passed } = pending;
        let address =
            if only_reads { self.address_to_read(&place) } else { self.modify(&place.copying_lazy_values()) };
        let callee = direct(Symbol::Decl(decl, Entry::Call), generic_args);
        let mut value = self.apply(callee, Values::from_slice(&[address]), pointer, None, self.scope());
        if passed != pointer {
            value = self.build().owned(Op::Enum(SOME), &[value], passed);
        }
        self.hold(value)
    }

    /// The place's own memory where it has any, and else a copy. No setter or observer runs.
    fn address_to_read(&mut self, place: &Place) -> Value {
        match place {
            Place::Known(_) | Place::Tracked(..) => self.modify(place),
            Place::Exclusive(source, _) => {
                self.keep_reading(place);
                source.value
            }
            Place::Element(base, index, ty) => {
                let base = self.address_to_read(base);
                self.build().address(Op::ElementAddress(*index), &[base], *ty)
            }
            Place::Unwrapped { optional, is_implicit } => {
                let address = self.address_to_read(optional);
                self.unwrap_address(address, |this| this.trap_on_nil(*is_implicit))
            }
            // The callee may read on from an array's element, so it needs the real one.
            Place::Accessed(accessed) if let Some(container) = self.library_container(accessed) => {
                let receiver = Some(Place::known(self.address_to_read(container), Stability::Lasting));
                self.modify(&Place::Accessed(Rc::new(Accessed { receiver, ..(**accessed).clone() })))
            }
            Place::Accessed(_) | Place::Referent(..) => {
                let source = self.locate(place);
                if self.is_address(source.value) {
                    return source.value;
                }
                let copy = self.copy(source.value);
                let slot = self.spill(copy);
                self.push_cleanup(Cleanup::DestroyAt(slot));
                slot
            }
        }
    }

    /// The receiver, if it is a value of the library's that can lend this part of itself.
    fn library_container<'p>(&self, accessed: &'p Accessed) -> Option<&'p Place> {
        let storage = self.generator.storage(accessed.decl);
        let lends = storage.setter_mutates && storage.accessor(AccessorKind::Modify).is_some();
        accessed.receiver.as_ref().filter(|_| lends && self.program.is_library(accessed.decl))
    }
}
