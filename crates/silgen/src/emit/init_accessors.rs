//! `init` accessors: an initializer's assignment to their property initializes stored ones, until `self` is
//! complete on every path.

use apus_sil::{Entry, Symbol, Value, Values};
use apus_source::Diagnostic;
use apus_types::tree::{Body, ExprId, ExprKind};
use apus_types::{AccessorKind, BodyOwner, DeclId, InitAccessor, Type};

use super::Emitter;
use super::calls::direct;
use super::places::Intent;
use super::tracked::{Part, Root};
use super::variables::Binding;
use crate::checks::initialization::{EventKind, Requirement, Subject};
use crate::facts::Effects;

impl Emitter<'_> {
    /// Only the properties that it `accesses` have values at first, and `self` never has one.
    pub(super) fn init_accessor(&mut self, decl: DeclId) -> Option<()> {
        self.use_body(BodyOwner::Decl(decl), Body::ROOT)?;
        let instance = *self.bind_params().last()?;
        let nominal = self.program.owner(decl)?;
        let accessor = self.program.init_accessors(nominal).into_iter().find(|it| it.accessor == decl)?;
        let fields = self.track_fields(nominal, instance);
        let whole = self.indivisible(Subject::Named("self".to_owned()), None, false);
        let receiver = self.receiver()?;
        let binding = if self.is_address(instance) {
            Binding::Memory { address: instance, cell: None }
        } else {
            Binding::Value(instance)
        };
        self.bind(receiver, binding);
        self.track(Root::Local(receiver), Part::new(Some(instance), fields.start..whole.elements.end, false));
        self.record_fields(&accessor.accesses, EventKind::Fill);
        self.required_at_return = accessor.initializes.iter().copied().map(Root::Field).collect();
        self.run_body();
        Some(())
    }

    fn record_fields(&mut self, fields: &[DeclId], kind: EventKind) {
        for &field in fields {
            self.record(self.tracked[&Root::Field(field)].elements.clone(), kind);
        }
    }

    /// The accessor that an assignment to `target` may have to call.
    pub(super) fn init_accessor_of(&self, target: ExprId) -> Option<InitAccessor> {
        let ExprKind::Storage(used) = &self.body.exprs[target].kind else { return None };
        self.generator.storage(used.decl).accessor(AccessorKind::Init)?;
        let nominal = self.program.owner(used.decl)?;
        let is_own = self.is_self(used.receiver?) && self.constructed_fields() == Some(nominal);
        self.program.init_accessors(nominal).into_iter().find(|it| is_own && it.property == used.decl)
    }

    pub(super) fn initialize_or_set(&mut self, accessor: &InitAccessor, target: ExprId, value: ExprId) {
        let value = self.owned(value);
        let Some(instance) = self.instance_under_construction() else { return };
        if !self.generator.storage(accessor.property).is_settable {
            return self.call_init_accessor(accessor, value);
        }
        let is_complete = self.ask(instance.elements, EventKind::QueryEveryPath);
        let set = |this: &mut Self| {
            // The flow check cannot see that this branch is only taken once `self` is complete.
            let tracked = std::mem::take(&mut this.tracked);
            let place = this.place(target, Intent::Write, Effects::ANYTHING);
            this.assign(&place, value);
            this.tracked = tracked;
            this.record_fields(&accessor.initializes, EventKind::Fill);
        };
        self.choose(is_complete, set, |this| this.call_init_accessor(accessor, value));
    }

    /// Consumes `value`.
    pub(super) fn call_init_accessor(&mut self, accessor: &InitAccessor, value: Value) {
        let Some(instance) = self.instance_under_construction().and_then(|part| part.value) else {
            return self
                .report(Diagnostic::error(self.span, "only an initializer can use an 'init' accessor"));
        };
        self.record_fields(&accessor.accesses, EventKind::Require(Requirement::Use));
        self.record_fields(&accessor.initializes, EventKind::Destroy);
        self.scoped(|this| {
            let scope = this.scope();
            let callee =
                direct(Symbol::Decl(accessor.accessor, Entry::Call), this.nominal_args(accessor.property));
            let operands = Values::from_slice(&[this.hold(value), instance]);
            this.apply(callee, operands, Type::void(), None, scope);
        });
        self.record_fields(&accessor.initializes, EventKind::Fill);
    }
}
