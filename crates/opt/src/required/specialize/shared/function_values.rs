//! Function values in shared code.
//!
//! A function type that specialized code makes or calls keeps its own convention everywhere, as do those with the
//! same [`Type::unadorned`] form. Any other has the universal one. Shared code cannot tell which it has, so it calls
//! and makes function values through slots that are keyed by the function's type, with a default entry for the
//! universal convention.

use std::rc::Rc;

use apus_sil::{
    Callee, Function, FunctionId, LoadKind, Location, Op, Param, SharedFunction, Signature, SlotId,
    TerminatorKind, Values, unknown_type,
};
use apus_source::Span;
use apus_types::{Convention, FunctionParam, FunctionType, Type, TypeKind};
use indexmap::IndexSet;
use rustc_hash::FxHashMap;

use super::super::{Recipe, Specializer};
use super::tables::Selector;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum ValueOperation {
    /// Takes the arguments, then the function value.
    Call,
    /// Consumes a universal closure, and gives a function value.
    Wrap,
}

#[derive(Default)]
pub struct FunctionValues {
    /// The function types that specialized code uses.
    pub concrete: IndexSet<Type>,
    entries: FxHashMap<(ValueOperation, Type), FunctionId>,
    /// By operation and number of parameters.
    defaults: FxHashMap<(ValueOperation, usize), FunctionId>,
    keepers: FxHashMap<Callee, FunctionId>,
}

/// A function that passes all its parameters to `callee`, and passes on what comes back.
fn forwarding(name: String, signature: Signature, callee: Callee, ignores_last: bool) -> Function {
    let mut function = Function::new(name, signature.clone(), Span::NONE);
    function.is_library = true;
    let arguments =
        Values::from_slice(&function.params()[..signature.params.len() - usize::from(ignores_last)]);
    let mut builder = function.at_end(Function::ENTRY, Location::NONE);
    let Some(thrown) = signature.throws else {
        let result = builder.owned(Op::Call(callee), &arguments, signature.result);
        builder.terminate(TerminatorKind::Return, &[result], &[]);
        return function;
    };
    let targets = [(); 2].map(|()| builder.function.add_block());
    builder.terminate(TerminatorKind::TryCall(callee), &arguments, &targets);
    for (block, (kind, ty)) in
        targets.into_iter().zip([(TerminatorKind::Return, signature.result), (TerminatorKind::Throw, thrown)])
    {
        builder.block = block;
        let value = builder.function.add_block_param(block, ty);
        builder.terminate(kind, &[value], &[]);
    }
    function
}

fn with_last(mut signature: Signature, last: Type) -> Signature {
    signature.params.push(Param::new(last, Convention::Borrowed));
    signature
}

impl Specializer<'_> {
    pub(in super::super) fn note_function_types(&mut self, function: &Function) {
        let types = function.values.values().map(|value| value.ty);
        self.sharing
            .values
            .concrete
            .extend(types.filter(|ty| ty.as_function().is_some() && ty.is_concrete()));
    }

    /// The type of a closure with `count` parameters and the universal convention, less the context.
    pub(in super::super) fn universal_closure_type(&self, count: usize) -> Type {
        let pointer = FunctionParam::plain(self.program.raw_pointer_type());
        let plain = FunctionType::plain(vec![pointer; count + 2], self.program.bool_type(), None);
        // It may stand for an async function.
        Type::new(TypeKind::Function(FunctionType { is_async: true, ..plain }))
    }

    pub(in super::super) fn function_value_slot(
        &mut self,
        operation: ValueOperation,
        ty: Type,
        function: &FunctionType,
    ) -> SlotId {
        let pattern = ty.transform(&mut |part| part.is_abstract().then(unknown_type));
        let count = function.params.len();
        let (verb, operands) = match operation {
            ValueOperation::Call => ("call", count + 1),
            ValueOperation::Wrap => ("make", 1),
        };
        let name = format!("{verb} {}", self.program.describe(pattern));
        let slot = self.shared_slot(Selector::Value(operation, pattern), name, operands, false);
        let default = self.default_entry(operation, count);
        self.add_shared_entry(slot, unknown_type(), default);
        slot
    }

    fn default_entry(&mut self, operation: ValueOperation, count: usize) -> FunctionId {
        if let Some(&known) = self.sharing.values.defaults.get(&(operation, count)) {
            return known;
        }
        let closure_type = self.universal_closure_type(count);
        let (name, operands) = match operation {
            ValueOperation::Call => ("call", count + 1),
            ValueOperation::Wrap => ("make", 1),
        };
        let name = format!("{name} universal closure of {count}");
        let mut function = Function::new(name, self.universal_signature(operands, false), Span::NONE);
        let mut params = Values::from_slice(&function.params()[..operands + 2]);
        let mut builder = function.at_end(Function::ENTRY, Location::NONE);
        let closure = builder.address(Op::PointerToAddress, &params[operands + 1..], closure_type);
        let threw = if operation == ValueOperation::Call {
            params[operands + 1] = builder.load(LoadKind::Borrow, closure);
            builder.owned(Op::Call(Callee::Value), &params, self.program.bool_type())
        } else {
            let (closure, result) = (builder.load(LoadKind::Take, closure), params[0]);
            let result = builder.address(Op::PointerToAddress, &[result], closure_type);
            builder.store(closure, result);
            builder.owned(Op::Integer(0), &[], self.program.bool_type())
        };
        builder.terminate(TerminatorKind::Return, &[threw], &[]);
        let id = self.declare_ready(function);
        self.module.shared.functions.insert(id, SharedFunction::default());
        self.sharing.values.defaults.insert((operation, count), id);
        id
    }

    /// The entry for a function type with its own convention.
    pub(super) fn function_value_entry(&mut self, operation: ValueOperation, ty: Type) -> Option<FunctionId> {
        if let Some(&known) = self.sharing.values.entries.get(&(operation, ty)) {
            return Some(known);
        }
        let (direct, text) = (Signature::of_value(ty.as_function()?), self.program.describe(ty));
        let function = if operation == ValueOperation::Call {
            forwarding(format!("call {text}"), with_last(direct, ty), Callee::Value, false)
        } else {
            let closure_type = self.universal_closure_type(direct.params.len());
            let code = forwarding(
                format!("universal closure as {text}"),
                with_last(direct, closure_type),
                Callee::Value,
                false,
            );
            let callee = Callee::Function(self.declare(Recipe::CallingUniversal(Rc::new(code))));
            let signature = Signature::new(vec![Param::new(closure_type, Convention::Owned)], ty);
            let mut function = Function::new(format!("make {text}"), signature, Span::NONE);
            let captures = Values::from_slice(function.params());
            let mut builder = function.at_end(Function::ENTRY, Location::NONE);
            let value = builder.owned(Op::MakeClosure { callee, on_stack: false }, &captures, ty);
            builder.terminate(TerminatorKind::Return, &[value], &[]);
            function
        };
        let function = self.declare_ready(function);
        let id = self.universal(function, 0);
        self.sharing.values.entries.insert((operation, ty), id);
        Some(id)
    }

    /// Calls `code`, which has `count` parameters of its own. Takes one more: the box that the others point into.
    pub(in super::super) fn keeping_alive(&mut self, code: Callee, count: usize) -> FunctionId {
        if let Some(&known) = self.sharing.values.keepers.get(&code) {
            return known;
        }
        let signature = with_last(self.universal_signature(count, false), Type::any_object());
        let id = self.declare_ready(forwarding("shared closure".to_owned(), signature, code.clone(), true));
        self.sharing.values.keepers.insert(code, id);
        id
    }
}
