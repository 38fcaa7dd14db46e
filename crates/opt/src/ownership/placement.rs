//! Gives a relaxed function its copies and destroys, once it is known which values are owned.

use apus_sil::analysis::blocks_that_can_exit;
use apus_sil::{
    Block, Builder, Builtin, Callees, Function, Inst, LoadKind, Op, Ownership, TerminatorKind, Value, Values,
};
use cranelift_entity::{EntitySet, SecondaryMap};
use rustc_hash::FxHashMap;

use super::ranges::{Use, UseKind, Uses};
use super::relax::extracts;
use super::{Role, Scope};
use crate::analysis::flow::ControlFlow;

pub(super) fn run(
    function: &mut Function,
    flow: &ControlFlow,
    owned: &EntitySet<Value>,
    pins: &EntitySet<Value>,
    scope: &Scope<'_>,
) {
    for &block in &flow.order {
        for &param in function.blocks[block].params.iter().filter(|&&param| owned.contains(param)) {
            function.values[param].ownership = Ownership::Owned;
        }
    }
    let mut giver = Giver { scope, owned, constructors: SecondaryMap::new() };
    flow.order.iter().for_each(|&block| giver.block(function, block));
    let edits = plan(function, flow, pins, scope);
    flow.order.iter().for_each(|&block| edits.apply(function, block));
}

/// Makes owners of the chosen values, and gives every consuming use an owned value.
struct Giver<'a> {
    scope: &'a Scope<'a>,
    owned: &'a EntitySet<Value>,
    /// The views that are made again, owned, at each use that consumes them.
    constructors: SecondaryMap<Value, Option<(Op, Values)>>,
}

impl Giver<'_> {
    fn block(&mut self, function: &mut Function, block: Block) {
        let callees = Callees::Module(self.scope.module);
        for mut inst in std::mem::take(&mut function.blocks[block].insts) {
            let mut builder = function.at_end(block, inst.location.clone());
            if !matches!(inst.op, Op::Destroy | Op::Destructure) {
                for index in 0..inst.operands.len() {
                    if inst.consumes(index, builder.function, callees) {
                        inst.operands[index] = self.give(&mut builder, inst.operands[index]);
                    }
                }
            }
            self.define(&mut builder, inst);
        }
        let mut terminator = function.blocks[block].terminator.clone();
        let consumed: Vec<bool> = (0..terminator.uses().count())
            .map(|index| terminator.consumes(index, function, callees))
            .collect();
        let mut builder = function.at_end(block, terminator.location.clone());
        for (used, _) in terminator.uses_mut().zip(consumed).filter(|(_, is_consumed)| *is_consumed) {
            *used = self.give(&mut builder, *used);
        }
        function.blocks[block].terminator = terminator;
    }

    fn give(&self, builder: &mut Builder<'_>, value: Value) -> Value {
        if builder.function.ownership(value) == Ownership::Owned
            || !self.scope.is_counted(builder.function, value)
        {
            return value;
        }
        let Some((op, operands)) = &self.constructors[value] else { return builder.copy(value) };
        let operands: Values = operands.iter().map(|&operand| self.give(builder, operand)).collect();
        builder.owned(op.clone(), &operands, builder.function.type_of(value))
    }

    fn define(&mut self, builder: &mut Builder<'_>, mut inst: Inst) {
        let function = &mut *builder.function;
        let source_is_owned =
            inst.operands.first().is_some_and(|&source| function.ownership(source) == Ownership::Owned);
        let chosen = inst.results.first().copied().filter(|&result| self.owned.contains(result));
        let mut copied = None;
        match (&inst.op, chosen) {
            (Op::Destructure, _) if source_is_owned => {
                inst.results.iter().for_each(|&field| function.values[field].ownership = Ownership::Owned)
            }
            (Op::Destructure, _) => {
                return extracts(function, &inst)
                    .into_iter()
                    .for_each(|extract| self.define(builder, extract));
            }
            (Op::Aggregate | Op::Enum(_) | Op::Undefined | Op::Builtin(Builtin::TaggedImmediate, _), _) => {
                self.constructors[inst.results[0]] = Some((inst.op.clone(), inst.operands.clone()))
            }
            (_, None) => {}
            (Op::Load(_), Some(result)) => {
                inst.op = Op::Load(LoadKind::Copy);
                function.values[result].ownership = Ownership::Owned;
            }
            (Op::Payload(_) | Op::Reinterpret, Some(result)) if source_is_owned => {
                function.values[result].ownership = Ownership::Owned
            }
            (_, Some(result)) => {
                inst.results[0] = function.add_value(function.type_of(result), Ownership::Borrowed);
                function.values[result].ownership = Ownership::Owned;
                copied = Some((inst.results[0], result));
            }
        }
        function.blocks[builder.block].insts.push(inst);
        if let Some((view, copy)) = copied {
            builder.push(Op::Copy, &[view], &[copy]);
        }
    }
}

/// By block and position.
#[derive(Default)]
struct Edits {
    /// The operands to copy first.
    copies: FxHashMap<(Block, usize), Vec<usize>>,
    /// The values to destroy afterwards.
    destroys: FxHashMap<(Block, usize), Values>,
}

fn plan(function: &Function, flow: &ControlFlow, pins: &EntitySet<Value>, scope: &Scope<'_>) -> Edits {
    let is_view = |inst: &Inst| match scope.role(function, inst) {
        Role::Independent => false,
        Role::View | Role::Part => {
            !inst.results.iter().any(|&result| scope.facts.needs_consuming(function, result))
        }
    };
    let mut uses = Uses::new(function, flow, scope, is_view);
    uses.link_params(function);
    let exiting = blocks_that_can_exit(function, &flow.order, &flow.predecessors);
    let mut edits = Edits::default();
    let blocks = flow.order.iter().map(|&block| &function.blocks[block]);
    let values =
        blocks.flat_map(|data| data.params.iter().chain(data.insts.iter().flat_map(|inst| &inst.results)));
    for &value in values.filter(|&&value| scope.facts.needs_consuming(function, value)) {
        let all = uses.all(value, Some(pins));
        let range = uses.range(value, &all);
        // The uses at the end of the range in each block.
        let mut last: FxHashMap<Block, Vec<&Use>> = FxHashMap::default();
        let consumes = |used: &Use| used.value == value && used.kind == UseKind::Consumes;
        for used in &all {
            if range.ends[&used.block] == used.position {
                last.entry(used.block).or_default().push(used);
            } else if consumes(used) {
                edits.copies.entry((used.block, used.position)).or_default().push(used.index);
            }
        }
        // On the way to a trap nothing is gained by a destroy that no one can notice.
        let may_leak = !pins.contains(value) && exiting.contains(range.home().0);
        for (&block, &end) in &range.ends {
            let here = last.get(&block).map_or(&[][..], Vec::as_slice);
            let is_moved = !here.is_empty() && here.iter().all(|used| consumes(used));
            for used in here.iter().filter(|used| consumes(used)).skip(usize::from(is_moved)) {
                edits.copies.entry((block, end)).or_default().push(used.index);
            }
            let mut destroy = |block: Block, position: usize| {
                if !may_leak || exiting.contains(block) {
                    edits.destroys.entry((block, position)).or_default().push(value);
                }
            };
            match end {
                _ if is_moved => {}
                _ if end <= function.blocks[block].insts.len() => destroy(block, end),
                _ => function
                    .successors(block)
                    .filter(|&next| !range.is_live_into(next))
                    .for_each(|next| destroy(next, 0)),
            }
        }
    }
    edits
}

impl Edits {
    fn apply(&self, function: &mut Function, block: Block) {
        let insts = std::mem::take(&mut function.blocks[block].insts);
        let mut terminator = function.blocks[block].terminator.clone();
        let last = insts.len() + 1;
        let destroys = |position: usize| self.destroys.get(&(block, position)).into_iter().flatten().copied();
        let copies = |position: usize| self.copies.get(&(block, position)).map_or(&[][..], Vec::as_slice);
        let mut builder = function
            .at_end(block, insts.first().map_or(&terminator.location, |first| &first.location).clone());
        destroys(0).for_each(|value| builder.destroy(value));
        for (position, mut inst) in (1..).zip(insts) {
            builder.location = inst.location.clone();
            for &index in copies(position) {
                inst.operands[index] = builder.copy(inst.operands[index]);
            }
            // Taking a trivial payload out is all that destroying its enum comes to.
            let emptied = inst.operands.first().copied().filter(|&source| {
                matches!(inst.op, Op::Payload(_))
                    && destroys(position).any(|value| value == source)
                    && builder.function.ownership(inst.results[0]) == Ownership::Borrowed
            });
            if emptied.is_some() {
                builder.function.values[inst.results[0]].ownership = Ownership::Owned;
            }
            if inst.op != Op::Destroy {
                builder.function.blocks[block].insts.push(inst);
            }
            destroys(position)
                .filter(|&value| Some(value) != emptied)
                .for_each(|value| builder.destroy(value));
        }
        builder.location = terminator.location.clone();
        for (_, used) in terminator.uses_mut().enumerate().filter(|(index, _)| copies(last).contains(index)) {
            *used = builder.copy(*used);
        }
        let data = &mut function.blocks[block];
        if terminator.kind == TerminatorKind::Unreachable {
            while data.insts.pop_if(|inst| inst.op == Op::Destroy).is_some() {}
        }
        data.terminator = terminator;
    }
}
