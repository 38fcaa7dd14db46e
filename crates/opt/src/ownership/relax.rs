//! Removes the copies of a function, and makes everything that can be a view a view.

use apus_sil::{
    Block, Callees, Function, Inst, LoadKind, Op, Ownership, Replacements, TerminatorKind, Value,
};
use apus_types::Type;
use cranelift_entity::SecondaryMap;

use super::{Role, Scope};
use crate::analysis::flow::ControlFlow;

pub fn relax(function: &mut Function, scope: &Scope<'_>) {
    let flow = ControlFlow::new(function);
    mark_survivors(function, &flow, scope);
    let mut replacements = Replacements::default();
    for &block in &flow.order {
        if flow.predecessors[block]
            .first()
            .is_some_and(|&from| function.blocks[from].terminator.kind == TerminatorKind::Jump)
        {
            for &param in &function.blocks[block].params {
                function.values[param].ownership = Ownership::Borrowed;
            }
        }
        let old = std::mem::take(&mut function.blocks[block].insts);
        let mut insts = Vec::with_capacity(old.len());
        for mut inst in old {
            let is_view = match inst.op {
                Op::Copy => {
                    replacements.insert(inst.results[0], inst.operands[0]);
                    continue;
                }
                Op::Destructure => {
                    insts.extend(extracts(function, &inst));
                    continue;
                }
                Op::Load(LoadKind::Copy) => {
                    inst.op = Op::Load(LoadKind::Borrow);
                    true
                }
                Op::Payload(_) => true,
                _ => {
                    inst.results.first().is_some_and(|&result| scope.is_counted(function, result))
                        && scope.role(function, &inst) != Role::Independent
                }
            };
            if is_view {
                function.values[inst.results[0]].ownership = Ownership::Borrowed;
            }
            insts.push(inst);
        }
        function.blocks[block].insts = insts;
    }
    function.replace_uses(&replacements);
}

/// The instructions that give the results of a `destructure` as views.
pub(super) fn extracts(function: &mut Function, destructure: &Inst) -> Vec<Inst> {
    let extract = |(index, &field): (u32, &Value)| {
        function.values[field].ownership = Ownership::Borrowed;
        Inst::new(Op::Extract(index), &destructure.operands, &[field], destructure.location.clone())
    };
    (0..).zip(&destructure.results).map(extract).collect()
}

/// Whether a `ty` that is alive at the end of `block` needs a marker there, since it may never be destroyed:
/// the program ends here, or goes round a loop that could turn out to be endless.
pub fn leaves_values_alive(
    function: &Function,
    flow: &ControlFlow,
    block: Block,
    ty: Type,
    scope: &Scope<'_>,
) -> bool {
    let terminator = &function.blocks[block].terminator;
    match terminator.kind {
        TerminatorKind::Unreachable => true,
        TerminatorKind::Jump => flow.goes_back(block, terminator.targets[0].block) && scope.is_observed(ty),
        _ => false,
    }
}

fn mark_survivors(function: &mut Function, flow: &ControlFlow, scope: &Scope<'_>) {
    let callees = Callees::Module(scope.module);
    let mut live_in: SecondaryMap<Block, Option<Vec<Value>>> = SecondaryMap::new();
    for &block in &flow.order {
        let data = &function.blocks[block];
        let is_owned = |value: &&Value| scope.facts.needs_consuming(function, **value);
        let end = |live: &mut Vec<Value>, value: Value| {
            if let Some(position) = live.iter().rposition(|&other| other == value) {
                live.remove(position);
            }
        };
        let mut live = live_in[block].take().unwrap_or_default();
        live.extend(data.params.iter().filter(is_owned));
        for inst in &data.insts {
            for (index, operand) in inst.operands.iter().enumerate() {
                if inst.consumes(index, function, callees) && is_owned(&operand) {
                    end(&mut live, *operand);
                }
            }
            live.extend(inst.results.iter().filter(is_owned));
        }
        for (index, used) in data.terminator.uses().enumerate() {
            if data.terminator.consumes(index, function, callees) && is_owned(&&used) {
                end(&mut live, used);
            }
        }
        for next in function.successors(block).filter(|&next| !flow.goes_back(block, next)) {
            match &mut live_in[next] {
                Some(known) if *known != live => known.retain(|value| live.contains(value)),
                Some(_) => {}
                unknown => *unknown = Some(live.clone()),
            }
        }
        live.retain(|&value| leaves_values_alive(function, flow, block, function.type_of(value), scope));
        let mut builder = function.at_end(block, data.terminator.location.clone());
        live.into_iter().for_each(|value| builder.destroy(value));
    }
}
