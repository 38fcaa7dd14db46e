//! Turns a call of a symbol into a call of a function or through a slot, and makes the entries of slots.

use std::rc::Rc;

use apus_sil::{
    Builder, CallDispatch, Callee, FunctionId, Instance, Param, Signature, Slot, SlotId, SymbolCall, Table,
    Value,
};
use apus_source::{Diagnostic, Span};
use apus_types::{Type, TypeKind};
use cranelift_entity::PrimaryMap;
use rustc_hash::FxHashMap;

use super::adapter::Adapter;
use super::instantiate::Substitution;
use super::names::Names;
use super::{Recipe, Specializer};

#[derive(Default)]
pub struct Dispatch {
    witnesses: FxHashMap<Instance, FunctionId>,
    overrides: FxHashMap<(SlotId, Instance), FunctionId>,
    slots: FxHashMap<(SymbolCall, Signature), SlotId>,
    /// The call that each slot stands for.
    calls: PrimaryMap<SlotId, SymbolCall>,
    slot_names: Names,
}

/// The same call with `replace` applied to each opened type in it.
fn map_opened(call: &SymbolCall, replace: &dyn Fn(Type) -> Option<Type>) -> SymbolCall {
    let map = |ty: Type| ty.transform(&mut |part| if part.has_opened() { replace(part) } else { Some(part) });
    SymbolCall {
        instance: Instance {
            symbol: call.instance.symbol,
            args: call.instance.args.iter().map(|&arg| map(arg)).collect(),
        },
        dispatch: call.dispatch,
        opened: call.opened.iter().map(|&(operand, ty)| (operand, map(ty))).collect(),
    }
}

/// Numbers opened types by their operands, so that calls from different places share a slot.
fn renumber_opened(call: &SymbolCall) -> SymbolCall {
    map_opened(call, &|ty| {
        let &TypeKind::Opened { existential, .. } = ty.kind() else { return None };
        let &(id, _) = call.opened.iter().find(|(_, opened)| *opened == ty)?;
        Some(Type::new(TypeKind::Opened { existential, id }))
    })
}

impl Specializer<'_> {
    /// `result` is the type of what the call returns or yields.
    pub(super) fn bind(
        &mut self,
        callee: &mut Callee,
        builder: &Builder<'_>,
        operands: &[Value],
        result: Type,
        substitution: &mut Substitution<'_>,
    ) {
        let Callee::Symbol(call) = callee else { return };
        call.instance.args = substitution.arguments(&call.instance);
        call.opened.iter_mut().for_each(|(_, opened)| *opened = substitution.ty(*opened));
        *callee = match call.dispatch {
            _ if call.dispatch == CallDispatch::Class || !call.opened.is_empty() => {
                let declared = self.source.signature(call.instance.symbol);
                let params = declared.params.iter().zip(operands);
                let thrown = Substitution::new(self.program, &call.instance.args).thrown(declared.throws);
                let signature = Signature {
                    params: params
                        .map(|(param, &operand)| Param { ty: builder.function.type_of(operand), ..*param })
                        .collect(),
                    result: if declared.yields.is_some() { declared.result } else { result },
                    throws: thrown.map(|ty| if ty.has_opened() { self.program.any_error() } else { ty }),
                    yields: declared.yields.map(|yielded| Param { ty: result, ..yielded }),
                };
                Callee::Table(self.slot(renumber_opened(call), signature))
            }
            CallDispatch::Witness => Callee::Function(self.witness(&call.instance, builder.location.span)),
            _ => Callee::Function(self.instance(call.instance.symbol, &call.instance.args)),
        };
    }

    pub(super) fn signature_of(&self, instance: &Instance) -> Signature {
        Substitution::new(self.program, &instance.args).signature(self.source.signature(instance.symbol))
    }

    fn witness(&mut self, requirement: &Instance, span: Span) -> FunctionId {
        if let Some(&known) = self.dispatch.witnesses.get(requirement) {
            return known;
        }
        let id = match self.source.resolve_witness(requirement) {
            // Only a subclass can have the witness of another type.
            Some(witness) if self.program.is_class(requirement.args[0]) => {
                self.with_signature(witness, self.signature_of(requirement))
            }
            Some(witness) => self.instance(witness.symbol, &witness.args),
            None => {
                if !self.program.diagnostics().has_errors() {
                    let name = self.printer().symbol(requirement.symbol);
                    let conformer = self.program.describe(requirement.args[0]);
                    self.fail(Diagnostic::error(
                        span,
                        format!("`{conformer}` has no implementation of `{name}`"),
                    ));
                }
                self.instance(requirement.symbol, &requirement.args)
            }
        };
        self.dispatch.witnesses.insert(requirement.clone(), id);
        id
    }

    /// `instance`, behind an adapter if its own signature names other classes.
    fn with_signature(&mut self, instance: Instance, signature: Signature) -> FunctionId {
        if self.signature_of(&instance) == signature {
            return self.instance(instance.symbol, &instance.args);
        }
        let name = format!("adapter for {}", self.instance_name(&instance));
        let call = SymbolCall { instance, dispatch: CallDispatch::Static, opened: Vec::new() };
        self.declare(Recipe::Adapter(Rc::new(Adapter { name, signature, call, unwrapped: Vec::new() })))
    }

    fn instance_name(&self, instance: &Instance) -> String {
        self.with_arguments(&self.printer().symbol(instance.symbol), &instance.args)
    }

    fn slot(&mut self, call: SymbolCall, signature: Signature) -> SlotId {
        let key = (call, signature);
        if let Some(&known) = self.dispatch.slots.get(&key) {
            return known;
        }
        let (call, signature) = key.clone();
        let receiver = call.opened.first().map_or(signature.params.len() as u32 - 1, |&(operand, _)| operand);
        let holder = signature.params[receiver as usize].ty;
        let holder = holder.instance_type().unwrap_or(holder);
        let table = match holder.as_existential() {
            Some(existential) => {
                existential.protocols.first().map_or(Table::Metadata, |&named| Table::Protocol(named))
            }
            None => Table::Class(holder),
        };
        let name = self.instance_name(&call.instance);
        let name = self.dispatch.slot_names.unique(name);
        let slot =
            self.module.slots.push(Slot { name, table, receiver, signature, entries: Default::default() });
        self.dispatch.calls.push(call);
        self.dispatch.slots.insert(key, slot);
        slot
    }

    pub(super) fn table_entry(&mut self, slot: SlotId, ty: Type) -> Option<FunctionId> {
        let (call, signature) = (&self.dispatch.calls[slot], self.module.slots[slot].signature.clone());
        let Some(&(_, opened)) = call.opened.first() else {
            let implementation = self.source.resolve_override(&call.instance, ty);
            return Some(self.override_entry(slot, implementation, signature));
        };
        let unwrapped = call
            .opened
            .iter()
            .filter(|(_, other)| *other == opened)
            .map(|&(operand, _)| (operand, ty))
            .collect();
        let mut call = map_opened(call, &|part| (part == opened).then_some(ty));
        call.opened.retain(|&(_, other)| other != ty);
        call.instance.args = Substitution::new(self.program, &[]).types(&call.instance.args);
        let name = format!("table entry for {}", self.instance_name(&call.instance));
        Some(self.declare(Recipe::Adapter(Rc::new(Adapter { name, signature, call, unwrapped }))))
    }

    /// Subclasses that inherit an implementation share its entry.
    fn override_entry(&mut self, slot: SlotId, implementation: Instance, signature: Signature) -> FunctionId {
        let key = (slot, implementation);
        if let Some(&known) = self.dispatch.overrides.get(&key) {
            return known;
        }
        let id = self.with_signature(key.1.clone(), signature);
        self.dispatch.overrides.insert(key, id);
        id
    }
}
