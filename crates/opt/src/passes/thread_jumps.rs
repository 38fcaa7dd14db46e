//! Lets a jump skip a branch or a switch whose outcome its arguments decide.
//!
//! ```text
//!   %some = enum 1 %x                      %some = enum 1 %x
//!   jump bb1(%some)                  =>    jump bb2
//! bb1(%next: Int?):
//!   switch_enum [1] %next to bb2, bb3
//! ```
//!
//! The block's instructions are copied into the predecessor, so it must be short. The header of a loop is never
//! skipped, which would give the loop a second entry. Values of the block that are used after it pass through
//! stack slots for a moment, which gives them block parameters where the paths meet again.

use apus_sil::{Block, Builtin, Function, Inst, Location, Op, Ownership, Terminator, TerminatorKind, Value};
use apus_types::Type;
use cranelift_entity::EntitySet;
use rustc_hash::FxHashMap;

use crate::analysis::definitions::Definitions;
use crate::analysis::flow::ControlFlow;
use crate::ownership::Scope;
use crate::transform::casts::{NONE, SOME, cast_outcome};
use crate::transform::constants::fold_builtin;
use crate::transform::ssa;

/// The most instructions that are copied for one jump, and the most blocks that are looked through.
const MOST_INSTS: usize = 12;
const MOST_BLOCKS: usize = 4;

struct Thread {
    from: Block,
    /// The block to copy.
    through: Block,
    /// Of its branch or switch; `None` if it jumps on towards one.
    outcome: Option<i128>,
}

pub fn run(function: &mut Function, scope: &Scope<'_>) -> bool {
    let flow = ControlFlow::new(function);
    let threads = find_threads(function, &flow, scope);
    if threads.is_empty() {
        return false;
    }
    let mut copied = EntitySet::new();
    copied.extend(threads.iter().map(|thread| thread.through));
    let slots = ssa::demote(function, &flow, &copied);
    let mut has_own_edges = EntitySet::new();
    for thread in &threads {
        if thread.outcome.is_some() && has_own_edges.insert(thread.through) {
            // Its targets are about to gain predecessors.
            for index in 0..function.blocks[thread.through].terminator.targets.len() {
                let edge = function.add_block();
                let target = std::mem::replace(
                    &mut function.blocks[thread.through].terminator.targets[index].block,
                    edge,
                );
                function.at_end(edge, Location::NONE).jump(target, &[]);
            }
        }
        copy_into_predecessor(function, thread);
    }
    ssa::promote(function, &ControlFlow::new(function), &slots);
    true
}

fn find_threads(function: &Function, flow: &ControlFlow, scope: &Scope<'_>) -> Vec<Thread> {
    let jumps = flow.order.iter().filter_map(|&from| {
        let target =
            function.blocks[from].terminator.targets.first().filter(|target| !target.args.is_empty())?;
        (flow.predecessors[target.block].len() > 1 && can_copy(function, flow, target.block))
            .then_some((from, target))
    });
    let mut definitions = None;
    let mut threads = Vec::new();
    let mut copied = EntitySet::new();
    for (from, target) in jumps {
        let definitions = definitions.get_or_insert_with(|| Definitions::new(function, flow));
        // A block that is copied keeps its jump until the next round.
        if !copied.contains(from)
            && let Some((decider, outcome)) = evaluate(function, flow, definitions, from, scope)
        {
            copied.insert(target.block);
            threads.push(Thread {
                from,
                through: target.block,
                outcome: (decider == target.block).then_some(outcome),
            });
        }
    }
    threads
}

fn can_copy(function: &Function, flow: &ControlFlow, block: Block) -> bool {
    let data = &function.blocks[block];
    let is_plain = |inst: &Inst| match inst.op {
        Op::BeginAccess { .. } | Op::BeginCall(_) | Op::Yield | Op::MakeClosure { .. } => false,
        Op::AllocObject | Op::AllocBox | Op::Builtin(Builtin::AllocateWithTail, _) => false,
        _ => {
            ssa::is_recomputed(inst)
                || inst.results.iter().all(|&result| function.ownership(result) != Ownership::Address)
        }
    };
    data.insts.len() <= MOST_INSTS && !flow.is_loop_header(block) && data.insts.iter().all(is_plain)
}

/// Follows the jump at the end of `from` to a block whose branch or switch it decides. Gives the outcome.
fn evaluate(
    function: &Function,
    flow: &ControlFlow,
    definitions: &Definitions,
    mut from: Block,
    scope: &Scope<'_>,
) -> Option<(Block, i128)> {
    let mut known: FxHashMap<Value, i128> = FxHashMap::default();
    let constant = |known: &FxHashMap<Value, i128>, value: Value| {
        known.get(&value).copied().or_else(|| definitions.constant(value))
    };
    // The type of what each existential parameter holds.
    let mut contents: FxHashMap<Value, Type> = FxHashMap::default();
    for _ in 0..MOST_BLOCKS {
        let target = &function.blocks[from].terminator.targets[0];
        let data = &function.blocks[target.block];
        for (&param, &arg) in data.params.iter().zip(&target.args) {
            known.extend(constant(&known, arg).map(|value| (param, value)));
            let content = match definitions.get(arg) {
                Some((Op::MakeExistential, &[content])) => Some(function.type_of(content)),
                _ => contents.get(&arg).copied(),
            };
            contents.extend(content.map(|content| (param, content)));
        }
        if known.is_empty() && contents.is_empty() || !can_copy(function, flow, target.block) {
            return None;
        }
        for inst in &data.insts {
            let program = scope.facts.program;
            let folded = match inst.op {
                Op::Cast { is_forced: false } => contents.get(&inst.operands[0]).and_then(|&content| {
                    let succeeds = cast_outcome(
                        program,
                        content,
                        program.wrapped_type(function.type_of(inst.results[0]))?,
                    )?;
                    Some(if succeeds { SOME } else { NONE }.into())
                }),
                _ => fold_builtin(inst, function, program, |operand| constant(&known, operand)),
            };
            known.extend(folded.map(|value| (inst.results[0], value)));
        }
        match data.terminator.kind {
            TerminatorKind::Jump => from = target.block,
            TerminatorKind::Branch | TerminatorKind::SwitchEnum(_) => {
                return Some((target.block, *known.get(&data.terminator.operands[0])?));
            }
            _ => return None,
        }
    }
    None
}

fn copy_into_predecessor(function: &mut Function, thread: &Thread) {
    let mut data = function.blocks[thread.through].clone();
    let args = &function.blocks[thread.from].terminator.targets[0].args;
    let mut copies: FxHashMap<Value, Value> = data.params.iter().copied().zip(args.iter().copied()).collect();
    for inst in &data.insts {
        let copy = function.copy_inst(inst, &mut copies);
        function.blocks[thread.from].insts.push(copy);
    }
    data.terminator.uses_mut().for_each(|used| *used = *copies.get(used).unwrap_or(used));
    function.blocks[thread.from].terminator = match thread.outcome {
        Some(outcome) => {
            let edge = data.terminator.target_for(outcome);
            Terminator::jump(function.blocks[edge].terminator.targets[0].block, &[], data.terminator.location)
        }
        None => data.terminator,
    };
}
