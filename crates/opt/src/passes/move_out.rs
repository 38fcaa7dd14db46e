//! Moves a value out of memory at once, instead of copying it and destroying the original later.
//!
//! ```text
//! %old = load_borrow %p                 %old = load_take %p
//! %new = call @appending %old     =>    %new = call @appending %old
//! %again = load_take %p                 store %new, %p
//! store %new, %p
//! destroy %again
//! ```
//!
//! The callee then has the only reference and changes the value in place. Nothing in between may read the
//! memory. On a path that does not take the value, it is stored back.

use apus_sil::{Block, Function, Inst, LoadKind, Location, Op, Ownership, Replacements, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::analysis::calls::{Step, steps_from};
use crate::analysis::effects::Memory;
use crate::analysis::flow::{ControlFlow, Position};
use crate::ownership::{Scope, given_values};

/// How many steps are searched for the take.
const MOST_STEPS: usize = 600;

struct Move {
    load: Position,
    takes: Vec<Position>,
    /// Where the value is stored back: before these instructions.
    stores: Vec<Position>,
}

pub fn run(function: &mut Function, scope: &Scope<'_>) -> bool {
    let flow = ControlFlow::new(function);
    let taken: FxHashSet<Value> = flow
        .insts(function)
        .filter(|(_, inst)| {
            inst.op == Op::Load(LoadKind::Take) && scope.is_counted(function, inst.results[0])
        })
        .map(|(_, inst)| inst.operands[0])
        .collect();
    if taken.is_empty() {
        return false;
    }
    let given = given_values(function, &flow, scope, false);
    let is_given = |inst: &Inst| {
        inst.op == Op::Load(LoadKind::Borrow)
            && given.contains(inst.results[0])
            && scope.is_counted(function, inst.results[0])
    };
    let loads: Vec<(Position, Value)> = flow
        .insts(function)
        .filter(|(_, inst)| is_given(inst))
        .map(|(position, inst)| (position, inst.operands[0]))
        .collect();
    let mut memory = None;
    let moves: Vec<Move> = loads
        .iter()
        .filter(|(_, address)| taken.contains(address))
        .filter_map(|&(load, address)| {
            let memory = memory.get_or_insert_with(|| scope.memory(function));
            Search { function, flow: &flow, memory, address, budget: MOST_STEPS }.plan(load)
        })
        .collect();
    if moves.is_empty() {
        return split_takes(function, &flow, &loads, &taken, scope);
    }
    let mut replacements = Replacements::default();
    let mut edits: Vec<(Position, Option<Inst>)> = Vec::new();
    for Move { load: (block, index), takes, stores } in &moves {
        let load = &mut function.blocks[*block].insts[*index];
        load.op = Op::Load(LoadKind::Take);
        let (value, address) = (load.results[0], load.operands[0]);
        function.values[value].ownership = Ownership::Owned;
        replacements.extend(
            takes.iter().map(|&(block, index)| (function.blocks[block].insts[index].results[0], value)),
        );
        edits.extend(takes.iter().map(|&take| (take, None)));
        edits.extend(
            stores
                .iter()
                .map(|&store| (store, Some(Inst::new(Op::Store, &[value, address], &[], Location::NONE)))),
        );
    }
    edits.sort_by_key(|(position, inst)| std::cmp::Reverse((*position, inst.is_none())));
    for ((block, index), inst) in edits {
        match inst {
            Some(inst) => function.blocks[block].insts.insert(index, inst),
            None => drop(function.blocks[block].insts.remove(index)),
        }
    }
    function.replace_uses(&replacements);
    true
}

/// Takes a struct field by field where one of `loads` is of a part of it. Tells whether there was any.
fn split_takes(
    function: &mut Function,
    flow: &ControlFlow,
    loads: &[(Position, Value)],
    taken: &FxHashSet<Value>,
    scope: &Scope<'_>,
) -> bool {
    let elements = flow.insts(function).filter(|(_, inst)| matches!(inst.op, Op::ElementAddress(_)));
    let parents: FxHashMap<Value, Value> =
        elements.map(|(_, inst)| (inst.results[0], inst.operands[0])).collect();
    let ancestors = loads
        .iter()
        .flat_map(|(_, address)| std::iter::successors(parents.get(address), |&part| parents.get(part)));
    let split: FxHashSet<Value> = ancestors.filter(|address| taken.contains(address)).copied().collect();
    for &block in flow.order.iter().filter(|_| !split.is_empty()) {
        for inst in std::mem::take(&mut function.blocks[block].insts) {
            if inst.op != Op::Load(LoadKind::Take) || !split.contains(&inst.operands[0]) {
                function.blocks[block].insts.push(inst);
                continue;
            }
            let types = scope.facts.program.field_types(function.type_of(inst.results[0]), None);
            let mut builder = function.at_end(block, inst.location);
            let take = |(index, ty)| {
                let address = builder.address(Op::ElementAddress(index), &inst.operands, ty);
                builder.load(LoadKind::Take, address)
            };
            let fields: Vec<Value> = (0..).zip(types).map(take).collect();
            builder.push(Op::Aggregate, &fields, &inst.results);
            function.values[inst.results[0]].ownership = Ownership::Borrowed;
        }
    }
    !split.is_empty()
}

struct Search<'a> {
    function: &'a Function,
    flow: &'a ControlFlow,
    memory: &'a Memory<'a>,
    address: Value,
    budget: usize,
}

/// What first touches the memory in a block.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Touch {
    Nothing,
    Take(usize),
    Other,
}

impl Search<'_> {
    fn first_touch(&mut self, block: Block, start: usize) -> Touch {
        for (index, step) in (start..).zip(steps_from(self.function, block, start)) {
            self.budget = self.budget.saturating_sub(1);
            if step.op() == Some(&Op::Load(LoadKind::Take)) && step.operands()[0] == self.address {
                return Touch::Take(index);
            }
            let defines_address = matches!(step, Step::Inst(inst) if inst.results.contains(&self.address));
            if self.budget == 0
                || defines_address
                || self.memory.may_read(step, self.address)
                || self.memory.may_write(step, self.address)
            {
                return Touch::Other;
            }
        }
        Touch::Nothing
    }

    fn plan(mut self, load: Position) -> Option<Move> {
        match self.first_touch(load.0, load.1 + 1) {
            Touch::Take(index) => {
                return Some(Move { load, takes: vec![(load.0, index)], stores: Vec::new() });
            }
            Touch::Other => return None,
            Touch::Nothing => {}
        }
        let (function, flow) = (self.function, self.flow);
        let mut touches: FxHashMap<Block, Touch> = FxHashMap::default();
        let mut region = flow.region(function, &[load.0], |block| {
            *touches.entry(block).or_insert_with(|| self.first_touch(block, 0)) == Touch::Nothing
        });
        region.remove(&load.0);

        let take = |block: &Block| {
            if let Touch::Take(index) = touches[block] { Some((*block, index)) } else { None }
        };
        let takes: Vec<Position> = region.iter().filter_map(take).collect();
        // The blocks that are entered with the memory empty: those of the region that lead to a take.
        let mut empty = FxHashSet::default();
        let mut pending: Vec<Block> = takes.iter().map(|take| take.0).collect();
        while let Some(block) = pending.pop() {
            if block != load.0 && empty.insert(block) {
                pending.extend(&flow.predecessors[block]);
            }
        }
        let passing = empty.iter().copied().filter(|block| touches[block] == Touch::Nothing).chain([load.0]);
        let stores =
            passing.flat_map(|block| function.successors(block)).filter(|next| !empty.contains(next));
        let stores = stores.map(|block| (block, 0)).collect();
        (!takes.is_empty()).then_some(Move { load, takes, stores })
    }
}
