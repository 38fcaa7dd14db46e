//! Merges a block into its only predecessor, and simplifies block parameters.
//!
//! A parameter that always gets the same value, or the same as another, is replaced. One that always gets a newly made struct, or
//! the same case of an enum, becomes a parameter for each part:
//!
//! ```text
//!   %some = enum 1 %x                 jump bb1(%x)
//!   jump bb1(%some)            =>   bb1(%y: Int):
//! bb1(%optional: Int?):               %optional = enum 1 %y
//! ```

use apus_sil::{
    Block, Function, Inst, Location, Op, Ownership, Replacements, Terminator, TerminatorKind, Value, Values,
    resolve,
};
use apus_types::Types;
use cranelift_entity::EntitySet;
use rustc_hash::FxHashMap;

use crate::analysis::definitions::Definitions;
use crate::analysis::flow::ControlFlow;
use crate::ownership::Scope;

/// A struct with more fields is better passed whole.
const MOST_FIELDS: usize = 8;

pub fn run(function: &mut Function, scope: &Scope<'_>) -> bool {
    let flow = ControlFlow::new(function);
    let jumps = |&from: &Block| function.blocks[from].terminator.kind == TerminatorKind::Jump;
    let joins: Vec<Block> = flow
        .order
        .iter()
        .copied()
        .filter(|&block| flow.predecessors[block].first().is_some_and(jumps))
        .collect();
    let mut replacements = Replacements::default();
    while joins.iter().fold(false, |changed, &block| {
        remove_fixed_params(function, &flow, block, &mut replacements) | changed
    }) {}
    function.replace_uses(&replacements);
    let has_split = split_params(function, &flow, &joins, scope);
    merge_blocks(function, &flow) || has_split || !replacements.is_empty()
}

fn args(function: &Function, flow: &ControlFlow, block: Block, index: usize) -> impl Iterator<Item = Value> {
    flow.predecessors[block].iter().map(move |&from| function.blocks[from].terminator.targets[0].args[index])
}

fn remove_param(function: &mut Function, flow: &ControlFlow, block: Block, index: usize) {
    function.blocks[block].params.remove(index);
    for &from in &flow.predecessors[block] {
        function.blocks[from].terminator.targets[0].args.remove(index);
    }
}

/// Whether it removed any.
fn remove_fixed_params(
    function: &mut Function,
    flow: &ControlFlow,
    block: Block,
    replacements: &mut Replacements,
) -> bool {
    let count = function.blocks[block].params.len();
    let mut by_args: FxHashMap<Values, Value> = FxHashMap::default();
    for index in (0..count).rev() {
        let param = function.blocks[block].params[index];
        let all: Values = args(function, flow, block, index).map(|arg| resolve(replacements, arg)).collect();
        let mut others = all.iter().copied().filter(|&arg| arg != param);
        let only = others.next().filter(|&first| others.all(|other| other == first));
        let only = only.or_else(|| Some(*by_args.entry(all).or_insert(param)).filter(|&twin| twin != param));
        if let Some(only) = only {
            replacements.insert(param, only);
            remove_param(function, flow, block, index);
        }
    }
    function.blocks[block].params.len() < count
}

fn split_params(function: &mut Function, flow: &ControlFlow, joins: &[Block], scope: &Scope<'_>) -> bool {
    if joins.iter().all(|&block| function.blocks[block].params.is_empty()) {
        return false;
    }
    let mut definitions = Definitions::new(function, flow);
    let mut projected = EntitySet::new();
    projected.extend(
        function.insts().filter(|inst| matches!(inst.op, Op::Extract(_))).map(|inst| inst.operands[0]),
    );
    let mut changed = false;
    for &block in joins {
        for index in (0..function.blocks[block].params.len()).rev() {
            let param = function.blocks[block].params[index];
            let makers: Vec<Option<&Op>> =
                args(function, flow, block, index).map(|arg| Some(definitions.get(arg)?.0)).collect();
            let (program, ty) = (scope.facts.program, function.type_of(param));
            let is_uniform = makers.iter().all(|maker| *maker == makers[0]);
            let (maker, types) = match makers[0] {
                Some(&Op::Enum(case)) if is_uniform => {
                    (Op::Enum(case), program.stored_payload(ty, case, None).into_iter().collect())
                }
                Some(&Op::Integer(value)) if is_uniform => (Op::Integer(value), Types::new()),
                _ if makers.contains(&Some(&Op::Aggregate)) && (is_uniform || projected.contains(param)) => {
                    (Op::Aggregate, program.field_types(ty, None))
                }
                _ => continue,
            };
            if types.len() > MOST_FIELDS {
                continue;
            }
            for &from in &flow.predecessors[block] {
                let arg = function.blocks[from].terminator.targets[0].args[index];
                let parts: Values = match definitions.get(arg) {
                    Some((op, parts)) if *op == maker => Values::from_slice(parts),
                    _ => {
                        let mut builder = function.at_end(from, Location::NONE);
                        (0..)
                            .zip(&types)
                            .map(|(field, &ty)| builder.borrowed(Op::Extract(field), &[arg], ty))
                            .collect()
                    }
                };
                function.blocks[from].terminator.targets[0].args.extend(parts);
            }
            let parts: Values = types.iter().map(|&ty| function.add_value(ty, Ownership::Borrowed)).collect();
            function.blocks[block].params.extend(&parts);
            remove_param(function, flow, block, index);
            let inst = Inst::new(maker, &parts, &[param], Location::NONE);
            definitions.record(&inst);
            function.blocks[block].insts.insert(0, inst);
            changed = true;
        }
    }
    changed
}

/// Parameters of the merged blocks have been removed already.
fn merge_blocks(function: &mut Function, flow: &ControlFlow) -> bool {
    let mut changed = false;
    for &block in &flow.order {
        while let Terminator { kind: TerminatorKind::Jump, targets, .. } = &function.blocks[block].terminator
            && flow.predecessors[targets[0].block].len() == 1
        {
            let next = targets[0].block;
            let next = &mut function.blocks[next];
            let insts = std::mem::take(&mut next.insts);
            let terminator = std::mem::replace(&mut next.terminator, Terminator::unreachable(Location::NONE));
            function.blocks[block].insts.extend(insts);
            function.blocks[block].terminator = terminator;
            changed = true;
        }
    }
    changed
}
