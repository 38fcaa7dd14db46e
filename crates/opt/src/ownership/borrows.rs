//! Decides which loads, parts of values and block parameters must be owned.
//!
//! Each inherits the *conditions* of what it comes from: that an owned value stays alive, or that memory keeps
//! what it holds. It is borrowed if they hold wherever it is alive, and otherwise becomes an owner in its turn.
//! Parameters start out borrowed, and the function is gone over until none of them changes.

use std::rc::Rc;

use apus_sil::{Block, Builtin, Function, Inst, LoadKind, Op, Ownership, TerminatorKind, Value};
use cranelift_entity::{EntitySet, SecondaryMap};
use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use super::ranges::{BEYOND, Range, UseKind, Uses};
use super::{Role, Scope};
use crate::analysis::calls::Step;
use crate::analysis::effects::{Effect, Memory};
use crate::analysis::flow::ControlFlow;

/// A copy costs little beside code that is longer than this, so the search for a write gives up.
const MOST_QUERIES: usize = 400;
const MOST_CONDITIONS: usize = 16;
/// After this many rounds, the parameters that are still changing are owned.
const MOST_ROUNDS: usize = 6;
/// A larger borrowed value may be read from its memory late, so its trivial fields must not change either.
const MOST_BYTES_IN_REGISTERS: u64 = 16;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Condition {
    Alive(Value),
    /// Nothing takes the value at this address.
    Unchanged(Value),
    /// The coroutine with this token is not resumed.
    Suspended(Value),
    /// No collection is freed, which the pointer may be into. Other memory is emptied first, which is a write.
    Allocated,
}

type Conditions = SmallVec<[Condition; 4]>;

/// The values that are not owned in the relaxed function, but have to be.
pub(super) fn decide(
    function: &Function,
    flow: &ControlFlow,
    pins: &EntitySet<Value>,
    scope: &Scope<'_>,
) -> EntitySet<Value> {
    let is_view = |inst: &Inst| scope.role(function, inst) == Role::View;
    let mut decider = Decider {
        function,
        flow,
        pins,
        scope,
        memory: scope.memory(function),
        uses: Uses::new(function, flow, scope, is_view),
        hazards: hazards(function, flow, scope),
        owned: EntitySet::new(),
        conditions: SecondaryMap::new(),
        verdicts: FxHashMap::default(),
        ranges: FxHashMap::default(),
    };
    for round in 0.. {
        decider.visit_all();
        if !decider.update_loop_params(round >= MOST_ROUNDS) {
            break;
        }
    }
    decider.owned
}

/// For each block, the positions of the steps that may write memory or free it.
fn hazards(function: &Function, flow: &ControlFlow, scope: &Scope<'_>) -> SecondaryMap<Block, Vec<usize>> {
    let is_hazard = |inst: &Inst| match inst.op {
        Op::Store => !scope.is_counted(function, inst.operands[0]),
        Op::Load(kind) => kind == LoadKind::Take,
        Op::Builtin(Builtin::CheckedAdd | Builtin::CheckedSubtract | Builtin::CheckedMultiply, _) => false,
        Op::Builtin(builtin, _) => !builtin.is_pure(),
        Op::Call(_) | Op::BeginCall(_) | Op::EndCall | Op::Yield | Op::Destroy | Op::Deallocate => true,
        Op::ExistentialAddress | Op::InitializeGlobal(_) | Op::Cast { .. } => true,
        _ => false,
    };
    let mut hazards: SecondaryMap<Block, Vec<usize>> = SecondaryMap::new();
    for &block in &flow.order {
        let data = &function.blocks[block];
        hazards[block] = (1..)
            .zip(&data.insts)
            .filter(|(_, inst)| is_hazard(inst))
            .map(|(position, _)| position)
            .collect();
        hazards[block].extend(data.terminator.callee().map(|_| data.insts.len() + 1));
    }
    hazards
}

struct Decider<'a> {
    function: &'a Function,
    flow: &'a ControlFlow,
    pins: &'a EntitySet<Value>,
    scope: &'a Scope<'a>,
    memory: Memory<'a>,
    uses: Uses<'a>,
    hazards: SecondaryMap<Block, Vec<usize>>,
    owned: EntitySet<Value>,
    /// Of the values that are not owned.
    conditions: SecondaryMap<Value, Conditions>,
    /// The conditions that each value was last tested with, and whether they held.
    verdicts: FxHashMap<Value, (Conditions, bool)>,
    /// By value, and by whether all markers count.
    ranges: FxHashMap<(Value, bool), Rc<Range>>,
}

fn merge(into: &mut Conditions, more: Conditions) {
    for condition in more {
        if !into.contains(&condition) {
            into.push(condition);
        }
    }
}

impl Decider<'_> {
    fn is_owner(&self, value: Value) -> bool {
        self.owned.contains(value) || self.scope.facts.needs_consuming(self.function, value)
    }

    /// What must hold for a view of `value` to be valid.
    fn inherited(&self, value: Value) -> Conditions {
        if self.is_owner(value) { smallvec![Condition::Alive(value)] } else { self.conditions[value].clone() }
    }

    fn range(&mut self, value: Value, with_markers: bool) -> Rc<Range> {
        let (uses, pins) = (&self.uses, (!with_markers).then_some(self.pins));
        let find = || Rc::new(uses.range(value, &uses.all(value, pins)));
        Rc::clone(self.ranges.entry((value, with_markers)).or_insert_with(find))
    }

    fn visit_all(&mut self) {
        let function = self.function;
        for &block in &self.flow.order {
            for index in 0..function.blocks[block].params.len() {
                self.visit_param(block, index, false, false);
            }
            function.blocks[block].insts.iter().for_each(|inst| self.visit(inst));
        }
    }

    /// Whether any of them changed.
    fn update_loop_params(&mut self, is_last_chance: bool) -> bool {
        let mut changed = false;
        for &block in self.flow.order.iter().filter(|&&block| self.flow.is_loop_header(block)) {
            for index in 0..self.function.blocks[block].params.len() {
                changed |= self.visit_param(block, index, true, is_last_chance);
            }
        }
        changed
    }

    /// Whether the parameter changed. Those of a loop only ever gain conditions, or become owned.
    fn visit_param(
        &mut self,
        block: Block,
        index: usize,
        with_back_edges: bool,
        is_last_chance: bool,
    ) -> bool {
        let function = self.function;
        let param = function.blocks[block].params[index];
        if block == Function::ENTRY
            || !self.scope.is_counted(function, param)
            || function.ownership(param) == Ownership::Owned
        {
            return false;
        }
        let is_header = self.flow.is_loop_header(block);
        if is_header && self.owned.contains(param) {
            return false;
        }
        let mut conditions = if is_header { self.conditions[param].clone() } else { Conditions::new() };
        for &from in self.flow.predecessors[block]
            .iter()
            .filter(|&&from| with_back_edges || !self.flow.goes_back(from, block))
        {
            let terminator = &function.blocks[from].terminator;
            debug_assert_eq!(terminator.kind, TerminatorKind::Jump);
            merge(&mut conditions, self.inherited(terminator.targets[0].args[index]));
        }
        let has_grown = conditions != self.conditions[param];
        // To borrow what could be moved here, and then copy it, would gain nothing.
        let is_given = self
            .uses
            .all(param, Some(self.pins))
            .iter()
            .any(|used| used.kind == UseKind::Consumes && self.scope.is_counted(function, used.value));
        let outlives = |condition: &Condition| match *condition {
            Condition::Alive(owner) => self.range(owner, !is_given).is_live_into(block),
            _ => true,
        };
        if conditions.iter().all(outlives) && !(is_last_chance && has_grown) {
            self.settle(param, conditions);
        } else {
            self.owned.insert(param);
        }
        has_grown || self.owned.contains(param)
    }

    fn visit(&mut self, inst: &Inst) {
        let (function, scope) = (self.function, self.scope);
        let role = scope.role(function, inst);
        if role == Role::Independent {
            return;
        }
        let mut conditions = Conditions::new();
        for (index, &operand) in inst.operands.iter().enumerate() {
            if role == Role::Part || !inst.consumes(index, function, apus_sil::Callees::Module(scope.module))
            {
                merge(&mut conditions, self.inherited(operand));
            }
        }
        let result = inst.results[0];
        match inst.op {
            Op::PointerToAddress if !self.uses.is_followed(inst.operands[0]) => {
                conditions.push(Condition::Allocated)
            }
            Op::Builtin(Builtin::Index | Builtin::Convert | Builtin::BitCast, _) | Op::Reinterpret
                if role == Role::View && !self.uses.is_followed(inst.operands[0]) =>
            {
                conditions.push(Condition::Allocated)
            }
            Op::Load(_) => conditions.push(Condition::Unchanged(inst.operands[0])),
            Op::BeginCall(_) => conditions.push(Condition::Suspended(inst.results[1])),
            _ => {}
        }
        let source_is_owner = role == Role::Part && self.is_owner(inst.operands[0]);
        match inst.op {
            Op::Destructure => {
                for &field in inst.results.iter().filter(|&&field| scope.is_counted(function, field)) {
                    if source_is_owner {
                        self.owned.insert(field);
                    } else {
                        self.settle(field, conditions.clone());
                    }
                }
            }
            Op::Payload(_) | Op::Reinterpret if source_is_owner && self.ends_at(inst.operands[0], result) => {
                self.owned.extend([result])
            }
            Op::BeginCall(_) if scope.is_counted(function, result) => self.settle(result, conditions),
            _ if role == Role::Part => self.settle(result, conditions),
            _ => self.conditions[result] = conditions,
        }
    }

    /// Whether `source` is not needed once `part` has been taken from it.
    fn ends_at(&mut self, source: Value, part: Value) -> bool {
        let (block, position) = self.range(part, false).home();
        !self.range(source, false).is_live_after(block, position)
    }

    fn settle(&mut self, value: Value, conditions: Conditions) {
        let holds = match self.verdicts.get(&value) {
            Some((tested, holds)) if *tested == conditions => *holds,
            _ => conditions.len() <= MOST_CONDITIONS && self.hold(value, &conditions),
        };
        if holds {
            self.owned.remove(value);
        } else {
            self.owned.insert(value);
        }
        self.verdicts.insert(value, (conditions.clone(), holds));
        self.conditions[value] = conditions;
    }

    fn hold(&mut self, value: Value, conditions: &[Condition]) -> bool {
        if conditions.is_empty() {
            return true;
        }
        let range = self.range(value, false);
        let owners = conditions.iter().filter_map(|condition| {
            if let Condition::Alive(owner) = condition { Some(*owner) } else { None }
        });
        let owners: SmallVec<[Value; 2]> = owners.collect();
        owners.iter().all(|&owner| self.outlives(owner, &range))
            && (owners.len() == conditions.len() || self.memory_stays(value, &range, conditions))
    }

    /// Whether `owner` is alive throughout `range`, and is not given away for good within it.
    fn outlives(&mut self, owner: Value, range: &Range) -> bool {
        let (written, needed) = (self.range(owner, true), self.range(owner, false));
        let is_covered =
            range.ends.iter().all(|(block, end)| written.ends.get(block).is_some_and(|own| own >= end));
        is_covered
            && !self.uses.all(owner, Some(self.pins)).iter().any(|used| {
                used.kind == UseKind::Consumes
                    && self.scope.is_counted(self.function, used.value)
                    && range.is_live_after(used.block, used.position - 1)
                    && !needed.is_live_after(used.block, used.position)
            })
    }

    fn memory_stays(&self, value: Value, range: &Range, conditions: &[Condition]) -> bool {
        let function = self.function;
        let is_read_late =
            (self.scope.context.layouts)(function.type_of(value)).size > MOST_BYTES_IN_REGISTERS;
        let mut budget = MOST_QUERIES;
        range.ends.iter().all(|(&block, &end)| {
            let (hazards, data) = (&self.hazards[block], &function.blocks[block]);
            let later = &hazards[hazards.partition_point(|&position| position <= range.start(block))..];
            later.iter().take_while(|&&position| position <= end).all(|&position| {
                let step =
                    data.insts.get(position - 1).map_or(Step::Terminator(&data.terminator), Step::Inst);
                match step.op() {
                    Some(Op::Store) if !is_read_late => return true,
                    Some(Op::Destroy) if step.operands()[0] == value => return true,
                    _ if position == end && end != BEYOND && self.only_consumes(value, block, position) => {
                        return true;
                    }
                    _ => budget = budget.saturating_sub(1),
                }
                budget > 0 && !conditions.iter().any(|&condition| self.breaks(step, condition, is_read_late))
            })
        })
    }

    /// Whether the step is given a copy of `value`, which is made before it, and no view.
    fn only_consumes(&self, value: Value, block: Block, position: usize) -> bool {
        let all = self.uses.all(value, Some(self.pins));
        all.iter()
            .filter(|used| (used.block, used.position) == (block, position))
            .all(|used| used.kind == UseKind::Consumes && self.scope.is_counted(self.function, used.value))
    }

    fn breaks(&self, step: Step<'_>, condition: Condition, is_read_late: bool) -> bool {
        match condition {
            Condition::Alive(_) => false,
            Condition::Unchanged(address) => self.memory.may_write(step, address),
            Condition::Suspended(token) => step.op() == Some(&Op::EndCall) && step.operands()[0] == token,
            Condition::Allocated => match step.op() {
                Some(Op::Destroy) if !is_read_late => {
                    self.scope.may_own_elements(self.function.type_of(step.operands()[0]))
                }
                _ => {
                    self.memory.may_have(step, Effect::Release)
                        || is_read_late && self.memory.may_have(step, Effect::CallC)
                }
            },
        }
    }
}
