//! Removes the instructions and block parameters that nothing with an effect depends on.
//!
//! An owned value that is not trivial always stays: it is consumed somewhere, and may keep an object alive.

use apus_sil::{Block, Builtin, Function, Inst, LoadKind, Op, TerminatorKind, TypeFacts, Value};
use cranelift_entity::{EntitySet, SecondaryMap};

#[derive(Clone, Copy, Default)]
enum Definition {
    /// Needs nothing else, or is kept anyway.
    #[default]
    Fixed,
    Inst(Block, u32),
    Param(Block, u32),
}

pub fn remove_dead_values(function: &mut Function, facts: &TypeFacts<'_>) {
    remove_dead_values_despite(function, facts, &|_| false);
}

/// A `destroy` of a value that `is_unnoticed` does not count as a use, and goes when the value does.
pub fn remove_dead_values_despite(
    function: &mut Function,
    facts: &TypeFacts<'_>,
    is_unnoticed: &dyn Fn(Value) -> bool,
) {
    let order = function.reverse_postorder();
    let predecessors = function.predecessors(&order);
    let mut definitions: SecondaryMap<Value, Definition> = SecondaryMap::with_capacity(function.values.len());
    let mut pending: Vec<Value> = Vec::new();
    for &block in &order {
        let data = &function.blocks[block];
        let jumps = |&from: &Block| function.blocks[from].terminator.kind == TerminatorKind::Jump;
        if predecessors[block].first().is_some_and(jumps) {
            for (index, &param) in (0..).zip(&data.params) {
                definitions[param] = Definition::Param(block, index);
            }
            pending.extend(data.params.iter().filter(|&&param| facts.needs_consuming(function, param)));
        }
        for (index, inst) in (0..).zip(&data.insts) {
            if is_removable(inst, function, facts) {
                inst.results.iter().for_each(|&result| definitions[result] = Definition::Inst(block, index));
            } else if !matches!(inst.op, Op::Destroy) || !is_unnoticed(inst.operands[0]) {
                pending.extend(&inst.operands);
            }
        }
        pending.extend(&data.terminator.operands);
    }

    let mut live = EntitySet::with_capacity(function.values.len());
    while let Some(value) = pending.pop() {
        match definitions[value] {
            _ if !live.insert(value) => {}
            Definition::Fixed => {}
            Definition::Inst(block, index) => {
                pending.extend(&function.blocks[block].insts[index as usize].operands)
            }
            Definition::Param(block, index) => {
                let argument =
                    |&from: &Block| function.blocks[from].terminator.targets[0].args[index as usize];
                pending.extend(predecessors[block].iter().map(argument));
            }
        }
    }

    let is_dead = |value: &Value| !live.contains(*value) && !matches!(definitions[*value], Definition::Fixed);
    for &block in &order {
        function.blocks[block].insts.retain(|inst| match inst.op {
            Op::Destroy => !is_dead(&inst.operands[0]),
            _ => inst.results.is_empty() || !inst.results.iter().all(is_dead),
        });
        if function.blocks[block].params.iter().any(is_dead) {
            let params = function.blocks[block].params.clone();
            function.blocks[block].params.retain(|param| !is_dead(param));
            for &from in &predecessors[block] {
                let mut params = params.iter();
                function.blocks[from].terminator.targets[0]
                    .args
                    .retain(|_| !params.next().is_some_and(is_dead));
            }
        }
    }
}

fn is_removable(inst: &Inst, function: &Function, facts: &TypeFacts<'_>) -> bool {
    let owns_nothing = || !inst.results.iter().any(|&result| facts.needs_consuming(function, result));
    match &inst.op {
        Op::Integer(_) | Op::Float(_) | Op::String(_) | Op::Metatype | Op::TypeOf => true,
        Op::Bytes(_) | Op::Strings(_) => true,
        Op::Extract(_) | Op::UnwrapExistential | Op::Load(LoadKind::Borrow) => true,
        Op::AllocStack | Op::BoxAddress | Op::FieldAddress(_) | Op::ElementAddress(_) => true,
        Op::PayloadAddress | Op::GlobalAddress(_) | Op::PointerToAddress | Op::AddressToPointer => true,
        Op::MakeClosure { on_stack, .. } => *on_stack,
        Op::Undefined | Op::Copy | Op::Aggregate | Op::Load(_) | Op::MakeExistential => owns_nothing(),
        Op::Enum(_) | Op::AllocObject | Op::AllocBox | Op::Builtin(Builtin::AllocateWithTail, _) => {
            owns_nothing()
        }
        Op::Destructure => !inst.results.is_empty() && owns_nothing(),
        Op::Reinterpret | Op::Payload(_) => {
            inst.is_view(function) || owns_nothing() && facts.is_trivial(function.type_of(inst.operands[0]))
        }
        Op::Builtin(builtin, _) => builtin.is_pure() && owns_nothing(),
        _ => false,
    }
}
