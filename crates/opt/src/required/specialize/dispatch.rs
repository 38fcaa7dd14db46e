//! Turns a call of a symbol into a call of a function or through a slot, and makes the entries of slots.

use apus_sil::{
    Builder, CallDispatch, Callee, FunctionId, Instance, Param, Signature, Slot, SlotId, SymbolCall, Table,
    Value, unknown_type,
};
use apus_types::{Type, TypeKind, Types};

use rustc_hash::FxHashMap;

use super::Specializer;
use super::adapter::Adapter;
use super::instantiate::Substitution;
use super::names::Names;
use super::shared::is_pattern;
use crate::scope::Home;

#[derive(Default)]
pub struct Dispatch {
    witnesses: FxHashMap<(Instance, Option<Home>), FunctionId>,
    overrides: FxHashMap<(SlotId, Instance), FunctionId>,
    slots: FxHashMap<(SymbolCall, Signature), SlotId>,
    /// The call that each slot stands for, and the first function that makes it.
    calls: FxHashMap<SlotId, (SymbolCall, Option<FunctionId>)>,
    pub slot_names: Names,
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
    /// `result` is the type of what the call returns or yields; a closure has none. A call whose target depends on
    /// a generic parameter stays as it is.
    pub(super) fn bind(
        &mut self,
        callee: &mut Callee,
        builder: &Builder<'_>,
        operands: &[Value],
        result: Option<Type>,
        substitution: &mut Substitution<'_>,
    ) {
        let Callee::Symbol(call) = callee else { return };
        call.instance.args = substitution.arguments(&call.instance);
        call.opened.iter_mut().for_each(|(_, opened)| *opened = substitution.ty(*opened));
        let types: Types = operands.iter().map(|&operand| builder.function.type_of(operand)).collect();
        let is_generic = is_pattern(&call.instance) || types.iter().chain(&result).any(|ty| ty.has_param());
        let is_dynamic = call.dispatch == CallDispatch::Class || !call.opened.is_empty();
        let is_witness = call.dispatch == CallDispatch::Witness;
        *callee = match result {
            _ if is_generic && (is_dynamic || is_witness && call.instance.args[0].is_abstract()) => return,
            Some(result) if is_dynamic => {
                let signature = self.call_signature(call, &types, result);
                Callee::Table(self.slot(renumber_opened(call), signature))
            }
            // The two sides may write one type in ways that only a requirement makes equal.
            Some(result) if is_generic => {
                let instance = if is_witness { self.resolve(&call.instance) } else { call.instance.clone() };
                let signature = self.call_signature(call, &types, result);
                Callee::Function(self.with_signature(instance, signature))
            }
            _ if is_witness => Callee::Function(self.witness(&call.instance)),
            _ => Callee::Function(self.instance(call.instance.symbol, &call.instance.args)),
        };
    }

    /// The callee's signature with the types that one call gives it.
    pub(super) fn call_signature(&self, call: &SymbolCall, operands: &[Type], result: Type) -> Signature {
        let declared = self.source.signature(call.instance.symbol);
        let thrown = Substitution::new(self.program, &call.instance.args).thrown(declared.throws);
        Signature {
            params: declared.params.iter().zip(operands).map(|(param, &ty)| Param { ty, ..*param }).collect(),
            result: if declared.yields.is_some() { declared.result } else { result },
            throws: thrown.map(|ty| self.program.as_caught(ty)),
            yields: declared.yields.map(|yielded| Param { ty: result, ..yielded }),
        }
    }

    pub(super) fn signature_of(&self, instance: &Instance) -> Signature {
        Substitution::new(self.program, &instance.args).signature(self.source.signature(instance.symbol))
    }

    fn resolve(&self, requirement: &Instance) -> Instance {
        self.source.resolve_witness(requirement).unwrap_or_else(|| {
            assert!(
                self.program.diagnostics().has_errors(),
                "`{}` has no implementation of `{}`",
                self.program.describe(requirement.args[0]),
                self.printer().symbol(requirement.symbol),
            );
            requirement.clone()
        })
    }

    fn witness(&mut self, requirement: &Instance) -> FunctionId {
        let key = (requirement.clone(), self.budget.viewer());
        if let Some(&known) = self.dispatch.witnesses.get(&key) {
            return known;
        }
        let witness = self.resolve(requirement);
        // Only a subclass can have the witness of another type.
        let id = match self.program.is_class(requirement.args[0]) {
            true => self.with_signature(witness, self.signature_of(requirement)),
            false => self.instance(witness.symbol, &witness.args),
        };
        self.dispatch.witnesses.insert(key, id);
        id
    }

    /// `instance`, behind an adapter if its own signature names other classes.
    fn with_signature(&mut self, instance: Instance, signature: Signature) -> FunctionId {
        if self.signature_of(&instance) == signature {
            return self.instance(instance.symbol, &instance.args);
        }
        let name = format!("adapter for {}", self.instance_name(&instance));
        let call = SymbolCall { instance, dispatch: CallDispatch::Static, opened: Vec::new() };
        self.declare_adapter(Adapter { name, signature, call, unwrapped: Vec::new(), is_bridge: false })
    }

    pub(super) fn instance_name(&self, instance: &Instance) -> String {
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
        self.dispatch.calls.insert(slot, (call, self.budget.current));
        self.dispatch.slots.insert(key, slot);
        slot
    }

    pub(super) fn table_entry(&mut self, slot: SlotId, ty: Type) -> Option<FunctionId> {
        let (call, user) = self.dispatch.calls.get(&slot)?.clone();
        let signature = self.module.slots[slot].signature.clone();
        self.budget.blame_type(ty, user);
        Some(if ty == unknown_type() || self.entries_grow(call.instance.symbol, ty) {
            let name = format!("table entry for {} in shared code", self.module.slots[slot].name);
            self.declare_adapter(Adapter { name, signature, call, unwrapped: Vec::new(), is_bridge: true })
        } else if call.opened.is_empty() {
            self.override_entry(slot, self.source.resolve_override(&call.instance, ty), signature)
        } else {
            self.opening_adapter(&call, signature, ty)
        })
    }

    /// Makes `call` where the first existential that it opens holds a `content`.
    pub(super) fn opening_adapter(
        &mut self,
        call: &SymbolCall,
        signature: Signature,
        content: Type,
    ) -> FunctionId {
        let opened = call.opened[0].1;
        let operands = call.opened.iter().filter(|(_, other)| *other == opened);
        let unwrapped = operands.map(|&(operand, _)| (operand, content)).collect();
        let mut call = map_opened(call, &|part| (part == opened).then_some(content));
        call.opened.retain(|&(_, other)| other != content);
        call.instance.args = Substitution::new(self.program, &[]).types(&call.instance.args);
        let name = format!("table entry for {}", self.instance_name(&call.instance));
        self.declare_adapter(Adapter { name, signature, call, unwrapped, is_bridge: false })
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
