//! Makes a call direct when the closure or the receiver's dynamic type is known, or only one function can be meant.
//!
//! ```text
//! %f = closure @body %captured
//! %r = call value %x, %f          =>    %r = call @body %x, %captured
//! ```
//!
//! A `try_call` of what turns out not to throw becomes a plain call.

use apus_sil::{Block, Callee, Function, FunctionId, Op, Slot, Terminator, TerminatorKind, Value, Values};
use apus_types::{Convention, Type};

use crate::analysis::definitions::Definitions;
use crate::analysis::flow::ControlFlow;
use crate::ownership::Scope;
use crate::transform::casts::{class_of, is_container, is_subclass};

pub fn run(function: &mut Function, scope: &Scope<'_>) -> bool {
    let flow = ControlFlow::new(function);
    let mut resolver = Resolver { scope, flow: &flow, definitions: None };
    let mut changed = false;
    for &block in &flow.order {
        for index in 0..function.blocks[block].insts.len() {
            let inst = &function.blocks[block].insts[index];
            if let Op::Call(callee) | Op::BeginCall(callee) = &inst.op
                && let Some((direct, operands)) = resolver.resolve(function, callee, &inst.operands)
            {
                let inst = &mut function.blocks[block].insts[index];
                inst.operands = operands;
                inst.op.callee_mut().into_iter().for_each(|callee| *callee = direct.clone());
                changed = true;
            }
        }
        let terminator = &function.blocks[block].terminator;
        if let Some((direct, operands)) =
            terminator.callee().and_then(|callee| resolver.resolve(function, callee, &terminator.operands))
        {
            let terminator = &mut function.blocks[block].terminator;
            (terminator.kind, terminator.operands) = (TerminatorKind::TryCall(direct), operands);
            changed = true;
        }
        changed |= remove_needless_try(function, block, scope);
    }
    changed
}

fn remove_needless_try(function: &mut Function, block: Block, scope: &Scope<'_>) -> bool {
    let terminator = function.blocks[block].terminator.clone();
    let Terminator { kind: TerminatorKind::TryCall(callee), operands, targets, location } = terminator else {
        return false;
    };
    let can_throw = match callee {
        Callee::Function(id) => {
            scope.module.functions[id].as_ref().map_or(function.signature.throws.is_some(), |callee| {
                callee.blocks.values().any(|data| data.terminator.kind == TerminatorKind::Throw)
            })
        }
        Callee::Table(slot) => scope.module.slots[slot].signature.throws.is_some(),
        _ => true,
    };
    if !can_throw {
        let results = std::mem::take(&mut function.blocks[targets[0].block].params);
        let mut builder = function.at_end(block, location);
        builder.push(Op::Call(callee), &operands, &results);
        builder.jump(targets[0].block, &[]);
    }
    !can_throw
}

struct Resolver<'a> {
    scope: &'a Scope<'a>,
    flow: &'a ControlFlow,
    /// Found when the first indirect call is.
    definitions: Option<Definitions>,
}

impl Resolver<'_> {
    fn resolve(
        &mut self,
        function: &Function,
        callee: &Callee,
        operands: &[Value],
    ) -> Option<(Callee, Values)> {
        if !matches!(callee, Callee::Value | Callee::Table(_)) {
            return None;
        }
        let definitions = self.definitions.get_or_insert_with(|| Definitions::new(function, self.flow));
        let &Callee::Table(slot) = callee else {
            let (&closure, arguments) = operands.split_last()?;
            let (callee, captures) = match definitions.get(closure) {
                Some((Op::MakeClosure { callee, .. }, captures)) => (callee, captures),
                _ => (self.scope.closures.callee(function.type_of(closure), self.scope.context)?, &[][..]),
            };
            return Some((callee.clone(), arguments.iter().chain(captures).copied().collect()));
        };
        let slot = &self.scope.module.slots[slot];
        let entry = only_entry(
            function,
            slot,
            receiver_type(function, definitions, operands[slot.receiver as usize], self.scope),
            self.scope,
        )?;
        Some((Callee::Function(entry), Values::from_slice(operands)))
    }
}

/// The narrowest type that a receiver is known to have, and whether it cannot be a subclass.
fn receiver_type(
    function: &Function,
    definitions: &Definitions,
    mut receiver: Value,
    scope: &Scope<'_>,
) -> (Type, bool) {
    loop {
        let ty = function.type_of(receiver);
        receiver = match definitions.get(receiver) {
            Some((Op::Metatype, _)) => return (ty, true),
            Some((Op::AllocObject, &[metatype])) => {
                let is_exact = matches!(definitions.get(metatype), Some((Op::Metatype, _)));
                return (function.type_of(metatype).instance_type().unwrap_or(ty), is_exact);
            }
            Some((Op::MakeExistential, &[content])) => content,
            Some((Op::Reinterpret, &[source]))
                if is_subclass(scope.facts.program, function.type_of(source), ty) =>
            {
                source
            }
            _ => return (ty, !is_container(ty) && class_of(scope.facts.program, ty).is_none()),
        };
    }
}

fn only_entry(
    caller: &Function,
    slot: &Slot,
    (ty, is_exact): (Type, bool),
    scope: &Scope<'_>,
) -> Option<FunctionId> {
    let program = scope.facts.program;
    let declared = slot.signature.params[slot.receiver as usize];
    let takes_type = declared.ty.instance_type().is_some() && declared.convention != Convention::Inout;
    let ty = ty.instance_type().filter(|_| takes_type).unwrap_or(ty);
    if is_exact {
        return slot.entries.get(&ty).copied();
    }
    if !scope.context.scope.sees_entries(caller, slot) {
        return None;
    }
    let may_be = |(dynamic, _): &(&Type, &FunctionId)| {
        class_of(program, ty).is_none() || dynamic.has_param() || is_subclass(program, **dynamic, ty)
    };
    let mut entries = slot.entries.iter().filter(may_be).map(|(_, &entry)| entry);
    entries.next().filter(|&first| entries.all(|other| other == first))
}
