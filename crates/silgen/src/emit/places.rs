//! Formal evaluation: works out which variable, property or element an expression means, and evaluates its
//! subscripts, without yet accessing it.

use std::rc::Rc;

use apus_sil::{CallDispatch, Op, Value, Values};
use apus_types::tree::{Dispatch, ExprId, ExprKind, Label, LocalId, LocalKind, Operand, Use};
use apus_types::{DeclId, Reference, Type, TypeKind, Types};

use super::Emitter;
use super::tracked::{Part, Root};
use super::variables::Binding;
use crate::checks::initialization::Requirement;
use crate::facts::{Effects, is_struct_field, reference_to, written_argument};

/// A value, or the address of one, with what can invalidate it.
#[derive(Clone, Copy)]
pub(super) struct Source {
    pub value: Value,
    pub stability: Stability,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Stability {
    /// Nothing changes it in the current scope.
    Lasting,
    /// Only a change of this local, in this function, does.
    Local(LocalId),
    /// It belongs to the expression, which should not keep it longer than it needs to.
    Temporary,
    /// Any call may change it.
    Shared,
}

impl Stability {
    pub fn survives(self, effects: Effects) -> bool {
        match self {
            Stability::Lasting => true,
            Stability::Local(local) => !effects.may_write(local),
            Stability::Temporary | Stability::Shared => !effects.calls,
        }
    }
}

#[derive(Clone)]
pub(super) enum Place {
    Known(Source),
    /// Memory whose accesses are checked at run time. Holds the class property or global, if it is one.
    Exclusive(Source, Option<DeclId>),
    Tracked(Part, Stability, Requirement),
    /// Of a tuple or struct, with its stored type.
    Element(Box<Place>, u32, Type),
    Unwrapped {
        optional: Box<Place>,
        is_implicit: bool,
    },
    /// The object behind a weak or unowned variable, with its type.
    Referent(Box<Place>, Type),
    Accessed(Rc<Accessed>),
}

/// A property or subscript that is reached through accessors.
#[derive(Clone)]
pub(super) struct Accessed {
    pub decl: DeclId,
    pub generic_args: Types,
    pub dispatch: CallDispatch,
    pub opened: Vec<(Operand, Type)>,
    pub receiver: Option<Place>,
    pub indices: Values,
    pub ty: Type,
    pub can_throw: bool,
    /// Whether a lazy property is changed as a copy that is written back.
    pub copies_if_lazy: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Intent {
    Read,
    Write,
}

impl Place {
    pub fn known(value: Value, stability: Stability) -> Place {
        Place::Known(Source { value, stability })
    }

    /// The place that users see, given the memory of a variable of type `ty`.
    pub fn through(self, reference: Reference, ty: Type) -> Place {
        if reference == Reference::Strong { self } else { Place::Referent(Box::new(self), ty) }
    }
}

impl Emitter<'_> {
    /// `meanwhile` is what may happen from now until the access ends.
    pub(super) fn place(&mut self, id: ExprId, intent: Intent, meanwhile: Effects) -> Place {
        let expr = &self.body.exprs[id];
        if let Some(part) = self.tracked_part(id).cloned() {
            return self.tracked_place(id, part);
        }
        self.at(expr.span, |this| match &expr.kind {
            &ExprKind::Local(local) => this.local_place(local),
            ExprKind::Storage(used) => this.storage_place(id, used, intent, meanwhile),
            &ExprKind::TupleElement(base, index) => {
                Place::Element(Box::new(this.place(base, intent, meanwhile)), index, expr.ty)
            }
            &ExprKind::ForceUnwrap { value, is_implicit } => {
                Place::Unwrapped { optional: Box::new(this.place(value, intent, meanwhile)), is_implicit }
            }
            &ExprKind::BindOptional(base, chain) => this.bound_place(base, chain, intent, meanwhile),
            _ => Place::Known(this.lend_source(id, meanwhile)),
        })
    }

    fn tracked_place(&self, id: ExprId, part: Part) -> Place {
        let expr = &self.body.exprs[id];
        let is_object = part.value.is_some_and(|value| !self.is_address(value));
        let stability = match expr.kind {
            _ if is_object => Stability::Lasting,
            ExprKind::Local(local) if !self.is_movable(local) => self.stability_of(local),
            ExprKind::Storage(ref used) if part.is_constant && used.receiver.is_none() => Stability::Lasting,
            _ => Stability::Shared,
        };
        let requirement = if self.is_self(id) { Requirement::UseOfSelf } else { Requirement::Use };
        let is_reference =
            part.value.is_some_and(|value| matches!(self.type_of(value).kind(), TypeKind::Reference { .. }));
        let place = Place::Tracked(part, stability, requirement);
        if is_reference { Place::Referent(Box::new(place), expr.ty) } else { place }
    }

    fn stability_of(&self, local: LocalId) -> Stability {
        match self.facts.locals[local] {
            _ if self.body.locals[local].kind == LocalKind::Let => Stability::Lasting,
            facts if facts.is_shared => Stability::Shared,
            _ => Stability::Local(local),
        }
    }

    fn local_place(&mut self, id: LocalId) -> Place {
        let local = &self.body.locals[id];
        self.require(Root::Loan(id), Requirement::Use);
        let memory = match self.binding(id) {
            Binding::Value(value) => Place::known(value, Stability::Lasting),
            Binding::Memory { address, cell } => {
                let source = Source { value: address, stability: self.stability_of(id) };
                let is_checked = cell.is_some() && !self.function.is_library;
                if is_checked { Place::Exclusive(source, None) } else { Place::Known(source) }
            }
        };
        memory.through(local.reference, local.ty)
    }

    /// The rest of an optional chain depends on this step, so its access begins at once.
    fn bound_place(&mut self, base: ExprId, chain: Label, intent: Intent, meanwhile: Effects) -> Place {
        let scope = self.scope();
        let if_nil = self.breaks[&chain];
        let leave = |this: &mut Self| this.exit(if_nil, &[]);
        if intent == Intent::Read {
            let optional = self.lend_source(base, meanwhile);
            return Place::Known(self.unwrap(optional, scope, leave));
        }
        let optional = self.place(base, intent, meanwhile);
        let address = self.modify(&optional);
        Place::known(self.unwrap_address(address, leave), Stability::Shared)
    }

    fn storage_place(&mut self, id: ExprId, used: &Use, intent: Intent, meanwhile: Effects) -> Place {
        let generator = self.generator;
        let storage = generator.storage(used.decl);
        let ty = self.expr_type(id);
        let dispatch = self.dispatch(used);
        let is_direct = storage.is_stored
            && !storage.is_lazy
            && dispatch == CallDispatch::Static
            && (intent == Intent::Read || used.dispatch == Dispatch::Direct || !storage.has_observers());
        let indices = used.arguments.iter().filter_map(written_argument);
        let meanwhile = indices.fold(meanwhile, |all, index| all | self.facts.effects[index])
            | self.facts.effects[id].only_writes();
        let is_field = is_struct_field(self.program, used);
        let writes_receiver =
            storage.getter_mutates || (intent == Intent::Write && (storage.setter_mutates || is_field));
        let receiver = match used.receiver {
            Some(receiver) if is_direct && self.program.decl(used.decl).is_static => {
                self.discard(receiver);
                None
            }
            Some(receiver) if writes_receiver => {
                Some(self.place(receiver, Intent::Write, meanwhile | Effects::CALLS))
            }
            // A value that is only read is read after the subscripts are evaluated, and a reference before.
            Some(receiver) if intent == Intent::Read && !generator.is_class_member(used.decl) => {
                Some(self.place(receiver, Intent::Read, meanwhile))
            }
            Some(receiver) => Some(Place::Known(self.lend_source(receiver, meanwhile))),
            None => None,
        };
        if is_direct {
            let stored = reference_to(ty, storage.reference);
            return self.stored_place(used.decl, receiver, stored).through(storage.reference, ty);
        }
        let indices = self.subscript_indices(used, meanwhile);
        Place::Accessed(Rc::new(Accessed {
            decl: used.decl,
            generic_args: used.generic_args.clone(),
            dispatch,
            opened: used.opened.clone(),
            receiver,
            indices,
            ty,
            can_throw: used.can_throw,
            copies_if_lazy: false,
        }))
    }

    /// The memory of a stored variable, which holds a `stored`. The receiver of a class's is `Known`.
    pub(super) fn stored_place(&mut self, variable: DeclId, receiver: Option<Place>, stored: Type) -> Place {
        let storage = self.generator.storage(variable);
        let (address, stability_if_constant) = match receiver
            .filter(|_| !self.program.decl(variable).is_static)
        {
            None => (self.initialized_global(variable, stored), Stability::Lasting),
            Some(Place::Known(object)) if self.generator.is_class_member(variable) => {
                (self.build().address(Op::FieldAddress(variable), &[object.value], stored), object.stability)
            }
            Some(base) => {
                return Place::Element(Box::new(base), self.generator.field_position(variable), stored);
            }
        };
        if storage.is_let {
            return Place::known(address, stability_if_constant);
        }
        let source = Source { value: address, stability: Stability::Shared };
        let is_checked = !self.function.is_library && !self.program.is_library(variable);
        if is_checked { Place::Exclusive(source, Some(variable)) } else { Place::Known(source) }
    }
}
