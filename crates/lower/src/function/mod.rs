//! Translates the body of one SIL function. This file has the blocks and their terminators.

mod accesses;
mod instructions;

use apus_lir::{self as lir, Likelihood};
use apus_sil::{self as sil, Block, Terminator, TerminatorKind, Value};
use apus_source::activity;
use apus_types::Type;
use cranelift_entity::SecondaryMap;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::context::Context;
use crate::convention::Exit;
use crate::emitter::Emitter;
use crate::values::{Lowered, Merge};

pub(crate) struct Lowering<'a, 'p> {
    pub e: Emitter<'a, 'p>,
    pub function: &'p sil::Function,
    exit: Exit,
    values: SecondaryMap<Value, Option<Lowered>>,
    /// Dynamic metatypes that are constants. They need metadata only where they are used as values.
    known_types: FxHashMap<Value, Type>,

    /// The tokens of accesses that are checked but not recorded.
    instant_accesses: FxHashSet<Value>,
    /// Integers that the library says are not negative.
    pub counts: FxHashSet<Value>,
    pub expectations: FxHashMap<Value, bool>,
    predecessors: sil::Predecessors,
    starts: SecondaryMap<Block, Option<Start>>,
}

#[derive(Clone)]
struct Start {
    block: lir::Block,
    /// Empty if there is one predecessor, which defines the parameters itself.
    params: Vec<Merge>,
}

pub(crate) fn lower(cx: &mut Context, id: sil::FunctionId) -> lir::Body {
    let function = cx.sil.function(id);
    let _note = activity::function(&function.name);
    let convention = cx.convention(&function.signature);
    let mut e = Emitter::new(cx, &convention.signature);
    // Shared code reaches one piece of memory under several types.
    e.has_regions = !e.cx.sil.shared.functions.contains_key(&id);
    e.set_location(&sil::Location::at(function.span));
    let (params, exit) = e.enter(&convention);
    let order = function.reverse_postorder();
    let insts = order.iter().flat_map(|&block| &function.blocks[block].insts);
    let assumed =
        insts.filter(|inst| matches!(inst.op, sil::Op::Builtin(sil::Builtin::AssumeNonNegative, _)));
    let mut lowering = Lowering {
        e,
        function,
        exit,
        values: SecondaryMap::new(),
        known_types: FxHashMap::default(),

        instant_accesses: FxHashSet::default(),
        counts: assumed.map(|inst| inst.operands[0]).collect(),
        expectations: FxHashMap::default(),
        predecessors: function.predecessors(&order),
        starts: SecondaryMap::new(),
    };
    lowering.start_at(sil::Function::ENTRY, lir::Block::ENTRY, params);
    for block in order {
        lowering.block(id, block);
    }
    lowering.e.finish()
}

impl Lowering<'_, '_> {
    pub fn get(&mut self, value: Value) -> Lowered {
        if let Some(lowered) = &self.values[value] {
            return lowered.clone();
        }
        let metadata = self.e.metadata(self.known_types[&value]);
        Lowered::registers(self.e.repr(self.function.type_of(value)), &[metadata])
    }

    pub fn scalar(&mut self, value: Value) -> lir::Value {
        let lowered = self.get(value);
        self.e.scalar(&lowered)
    }

    fn get_all(&mut self, values: &[Value]) -> Vec<Lowered> {
        values.iter().map(|&value| self.get(value)).collect()
    }

    /// Gives `value` the form that its ownership calls for.
    fn define(&mut self, value: Value, lowered: Lowered) {
        self.values[value] = Some(match self.function.ownership(value) {
            sil::Ownership::Address => lowered,
            sil::Ownership::Borrowed => self.e.settle(lowered),
            sil::Ownership::Owned => self.e.detach(lowered),
        });
    }

    fn block(&mut self, id: sil::FunctionId, block: Block) {
        let data = &self.function.blocks[block];
        self.e.b.switch_to(self.starts[block].as_ref().expect("a predecessor came first").block);
        for (index, inst) in data.insts.iter().enumerate() {
            self.e.set_location(&inst.location);
            self.e.meter_instruction(id, block, index);
            self.instruction(inst, &data.insts[index + 1..]);
        }
        self.e.set_location(&data.terminator.location);
        self.e.meter_instruction(id, block, data.insts.len());
        if self.e.cx.describes_variables() && self.e.b.location().is_some() {
            // A terminator has the location of the statement before it, and this one has no code.
            self.e.b.memory_barrier();
        }
        self.terminator(&data.terminator);
    }

    fn start_at(&mut self, block: Block, start: lir::Block, params: impl IntoIterator<Item = Lowered>) {
        self.starts[block] = Some(Start { block: start, params: Vec::new() });
        for (&param, lowered) in self.function.blocks[block].params.iter().zip(params) {
            self.values[param] = Some(lowered);
        }
    }

    /// The translation of a block that has no other predecessor.
    fn open(&mut self, block: Block, param: Option<Lowered>) -> lir::Block {
        let start = self.e.b.new_block();
        self.start_at(block, start, param);
        start
    }

    fn terminator(&mut self, terminator: &Terminator) {
        let operands = self.get_all(&terminator.operands);
        let targets = &terminator.targets;
        match &terminator.kind {
            TerminatorKind::Return => self.e.return_value(&self.exit, &operands[0]),
            TerminatorKind::Throw => self.e.throw(&self.exit, &operands[0]),
            TerminatorKind::Jump => self.jump(&targets[0]),
            TerminatorKind::Branch => {
                let condition = self.e.scalar(&operands[0]);
                let likelihood = match self.expectations.get(&terminator.operands[0]) {
                    Some(true) => Likelihood::Likely,
                    Some(false) => Likelihood::Unlikely,
                    None => Likelihood::Unknown,
                };
                let (if_true, if_false) =
                    (self.open(targets[0].block, None), self.open(targets[1].block, None));
                self.e.b.branch_with(likelihood, condition, if_true, if_false);
            }
            TerminatorKind::SwitchEnum(cases) => {
                let blocks: Vec<lir::Block> =
                    targets.iter().map(|target| self.open(target.block, None)).collect();
                let listed: Vec<(u32, lir::Block)> =
                    cases.iter().copied().zip(blocks.iter().copied()).collect();
                self.e.switch_on_case(&operands[0], &listed, blocks.get(cases.len()).copied());
            }
            TerminatorKind::TryCall(callee) => {
                let outcome = self.e.call(callee, &operands, None);
                let returned = self.open(targets[0].block, Some(outcome.result));
                let (threw, error) = outcome.thrown.unzip();
                let error = error.or_else(|| {
                    let param = *self.function.blocks[targets[1].block].params.first()?;
                    Some(self.e.undefined(self.e.repr(self.function.type_of(param))))
                });
                let failed = self.open(targets[1].block, error);
                match threw {
                    Some(threw) => self.e.b.branch_with(Likelihood::Unlikely, threw, failed, returned),
                    None => self.e.b.jump(returned),
                }
            }
            TerminatorKind::Unreachable => self.e.b.unreachable(),
        }
    }

    fn jump(&mut self, target: &sil::Target) {
        let mut args = self.get_all(&target.args);
        if self.predecessors[target.block].len() == 1 {
            return self.start_at(target.block, self.e.b.current_block(), args);
        }
        let start = match self.starts[target.block].clone() {
            Some(start) => {
                // Around a loop, one argument may lie in the slot that another is about to overwrite.
                let in_memory = |arg: &&mut Lowered| arg.repr.scalars.is_none();
                for arg in args.iter_mut().filter(in_memory).skip(1) {
                    *arg = self.e.spill(arg);
                }
                start
            }
            None => self.open_merge(target.block),
        };
        let arguments: lir::Values =
            start.params.iter().zip(&args).flat_map(|(param, arg)| self.e.deliver(param, arg)).collect();
        self.e.b.jump(start.block.with(&arguments));
    }

    fn open_merge(&mut self, block: Block) -> Start {
        let start = self.e.b.new_block();
        let mut params = Vec::new();
        for &param in &self.function.blocks[block].params {
            let merge = self.e.merge(start, self.e.repr(self.function.type_of(param)));
            self.values[param] = Some(merge.value.clone());
            params.push(merge);
        }
        self.starts[block].insert(Start { block: start, params }).clone()
    }
}
