//! Replaces each value by a simpler or an earlier equal one, and each branch by the one that is taken.
//!
//! ```text
//! %pair = aggregate %a, %b
//! %first = extract 0 %pair       =>    %sum = builtin add %a, %a
//! %again = extract 0 %pair
//! %sum = builtin add %first, %again
//! ```
//!
//! It walks down the dominator tree, and remembers the outcome of each branch and check above it. Calls are
//! made direct by `devirtualize`.

use apus_sil::analysis::Dominators;
use apus_sil::{
    Block, Builtin, Function, Inst, Op, Ownership, Replacements, Terminator, TerminatorKind, Value, Values,
    resolve,
};
use apus_types::Type;
use rustc_hash::FxHashMap;

use crate::analysis::definitions::Definitions;
use crate::analysis::flow::ControlFlow;
use crate::ownership::{Scope, dissolve_markers};
use crate::transform::casts::{NONE, SOME, cast_outcome, class_of, is_container};
use crate::transform::constants::fold_builtin;

pub fn run(function: &mut Function, scope: &Scope<'_>) -> bool {
    let flow = ControlFlow::new(function);
    let dominators = flow.dominators();
    let mut folder = Folder {
        scope,
        dominators: &dominators,
        block: Function::ENTRY,
        definitions: Definitions::default(),
        computed: FxHashMap::default(),
        outcomes: FxHashMap::default(),
        replacements: Replacements::default(),
        changed: false,
    };
    for block in dominators.preorder() {
        folder.block = block;
        if let [from] = flow.predecessors[block][..] {
            folder.learn_from_edge(&function.blocks[from].terminator);
        }
        for mut inst in std::mem::take(&mut function.blocks[block].insts) {
            inst.operands.iter_mut().for_each(|operand| *operand = resolve(&folder.replacements, *operand));
            folder.add(function, inst);
        }
        folder.terminator(&mut function.blocks[block].terminator);
    }
    let changed = folder.changed;
    dissolve_markers(function, &ControlFlow::new(function), scope) || changed
}

struct Folder<'a> {
    scope: &'a Scope<'a>,
    dominators: &'a Dominators,
    block: Block,
    definitions: Definitions,
    /// The latest result of each computation, and its block.
    computed: FxHashMap<(Op, Values, Type), (Value, Block)>,
    /// The number that a condition, or the case of an enum, is known to have from a block on.
    outcomes: FxHashMap<Value, Vec<(Block, i128)>>,
    replacements: Replacements,
    changed: bool,
}

enum Folded {
    Existing(Value),
    /// Another instruction with the same result.
    Inst(Op, Values),
    Nothing,
}

impl Folder<'_> {
    fn learn(&mut self, value: Value, outcome: i128) {
        self.outcomes.entry(value).or_default().push((self.block, outcome));
        if let Some((Op::Builtin(Builtin::Expect, _), operands)) = self.definitions.get(value) {
            self.learn(operands[0], outcome);
        }
    }

    fn learn_from_edge(&mut self, terminator: &Terminator) {
        let Some(position) = terminator.targets.iter().position(|target| target.block == self.block) else {
            return;
        };
        match &terminator.kind {
            TerminatorKind::Branch => self.learn(terminator.operands[0], i128::from(position == 0)),
            TerminatorKind::SwitchEnum(cases) if position < cases.len() => {
                self.learn(terminator.operands[0], cases[position].into())
            }
            _ => {}
        }
    }

    /// The value of an integer or a condition, or the case of an enum.
    fn known(&mut self, value: Value) -> Option<i128> {
        self.definitions.constant(value).or_else(|| {
            let outcomes = self.outcomes.get_mut(&value)?;
            while outcomes.pop_if(|(block, _)| !self.dominators.dominates(*block, self.block)).is_some() {}
            Some(outcomes.last()?.1)
        })
    }

    fn terminator(&mut self, terminator: &mut Terminator) {
        terminator.uses_mut().for_each(|used| *used = resolve(&self.replacements, *used));
        if !matches!(terminator.kind, TerminatorKind::Branch | TerminatorKind::SwitchEnum(_)) {
            return;
        }
        let tested = terminator.operands[0];
        if let Some(outcome) = self.known(tested) {
            *terminator = Terminator::jump(terminator.target_for(outcome), &[], terminator.location.clone());
            self.changed = true;
        } else if let Some((Op::Builtin(Builtin::Not, _), operands)) = self.definitions.get(tested) {
            terminator.operands[0] = operands[0];
            terminator.targets.swap(0, 1);
            self.changed = true;
        }
    }

    /// Appends `inst` or what it folds to.
    fn add(&mut self, function: &mut Function, mut inst: Inst) {
        if let Some(folded) = self.fold(function, &inst) {
            self.changed = true;
            match folded {
                Folded::Existing(value) => return self.replacements.extend([(inst.results[0], value)]),
                Folded::Nothing => return,
                Folded::Inst(op, operands) => (inst.op, inst.operands) = (op, operands),
            }
            if inst.op != Op::MakeExistential {
                function.values[inst.results[0]].ownership = Ownership::Borrowed;
            }
        }
        if is_repeatable(&inst, function, self.scope) {
            let key = (inst.op.clone(), inst.operands.clone(), function.type_of(inst.results[0]));
            match self.computed.get(&key) {
                Some(&(earlier, home)) if self.dominators.dominates(home, self.block) => {
                    self.changed |= !inst.operands.is_empty();
                    return self.replacements.extend([(inst.results[0], earlier)]);
                }
                _ => self.computed.insert(key, (inst.results[0], self.block)),
            };
        }
        if let Op::TrapIf(_) = inst.op {
            self.learn(inst.operands[0], 0);
        }
        self.definitions.record(&inst);
        function.blocks[self.block].insts.push(inst);
    }

    fn fold(&mut self, function: &Function, inst: &Inst) -> Option<Folded> {
        let &first = inst.operands.first()?;
        let result_type = inst.results.first().map(|&result| function.type_of(result));
        let has_result_type = |value: &Value| Some(function.type_of(*value)) == result_type;
        let existing = match (&inst.op, self.definitions.get(first)) {
            (Op::TrapIf(_), _) => return (self.known(first)? == 0).then_some(Folded::Nothing),
            (Op::Load(_), Some((Op::FieldAddress(_), &[object]))) => {
                let is_empty =
                    matches!(self.definitions.get(object), Some((Op::Builtin(Builtin::EmptyStorage, _), _)));
                let is_count = result_type == Some(self.scope.facts.program.int_type());
                return (is_empty && is_count).then(|| Folded::Inst(Op::Integer(0), Values::new()));
            }
            (Op::Extract(index), Some((Op::Aggregate, fields))) => fields[*index as usize],
            (Op::Payload(case), Some((Op::Enum(made), payload))) if case == made => payload[0],
            (Op::Enum(case), Some((Op::Payload(taken), source))) if case == taken => source[0],
            (Op::UnwrapExistential, Some((Op::MakeExistential, content))) => content[0],
            (Op::PointerToAddress, Some((Op::AddressToPointer, address))) => address[0],
            (Op::Aggregate, Some((Op::Extract(_), whole))) => {
                let is_field = |(index, &field): (u32, &Value)| {
                    self.definitions.get(field) == Some((&Op::Extract(index), whole))
                };
                (0..).zip(&inst.operands).all(is_field).then_some(whole[0])?
            }
            (
                Op::Reinterpret
                | Op::Builtin(Builtin::BitCast | Builtin::Convert | Builtin::CastReference, _),
                _,
            ) if has_result_type(&first) => first,
            (Op::Reinterpret, Some((Op::Reinterpret, original))) => original[0],
            (Op::Cast { is_forced }, Some((Op::MakeExistential, content))) => {
                return self.cast(function, inst, content[0], *is_forced);
            }
            (Op::Builtin(Builtin::CaseIndex, _), _) => {
                return Some(Folded::Inst(Op::Integer(self.known(first)?), Values::new()));
            }
            (&Op::Builtin(builtin, _), _) => return self.builtin(function, builtin, inst),
            _ => return None,
        };
        has_result_type(&existing).then_some(Folded::Existing(existing))
    }

    /// Of an existential whose content is known.
    fn cast(&mut self, function: &Function, inst: &Inst, content: Value, is_forced: bool) -> Option<Folded> {
        let program = self.scope.facts.program;
        let (source, result) = (function.type_of(content), function.type_of(inst.results[0]));
        let target = if is_forced { result } else { program.wrapped_type(result)? };
        match (cast_outcome(program, source, target)?, is_forced) {
            (false, false) if class_of(program, source).is_none() && !is_container(source) => {
                Some(Folded::Inst(Op::Enum(NONE), Values::new()))
            }
            (true, false) if source == target => {
                Some(Folded::Inst(Op::Enum(SOME), Values::from_slice(&[content])))
            }
            (true, true) if source == target => Some(Folded::Existing(content)),
            (true, true) if is_container(target) => {
                Some(Folded::Inst(Op::MakeExistential, Values::from_slice(&[content])))
            }
            _ => None,
        }
    }

    fn builtin(&mut self, function: &Function, builtin: Builtin, inst: &Inst) -> Option<Folded> {
        if let Some(value) =
            fold_builtin(inst, function, self.scope.facts.program, |operand| self.known(operand))
        {
            return Some(Folded::Inst(Op::Integer(value), Values::new()));
        }
        let (first, second) =
            (inst.operands[0], inst.operands.get(1).and_then(|&second| self.definitions.constant(second)));
        match (builtin, second, self.definitions.get(first)) {
            (
                Builtin::Add | Builtin::CheckedAdd | Builtin::Subtract | Builtin::CheckedSubtract,
                Some(0),
                _,
            )
            | (Builtin::Multiply | Builtin::CheckedMultiply, Some(1), _) => Some(Folded::Existing(first)),
            (Builtin::And, Some(0), _) => Some(Folded::Existing(inst.operands[1])),
            (Builtin::And, _, Some((Op::Integer(0), _))) => Some(Folded::Existing(first)),
            (Builtin::Not, _, Some((Op::Builtin(Builtin::Not, _), inner))) => {
                Some(Folded::Existing(inner[0]))
            }
            _ => None,
        }
    }
}

/// Whether a second run with the same operands gives the same result, and does nothing more.
fn is_repeatable(inst: &Inst, function: &Function, scope: &Scope<'_>) -> bool {
    let owns_nothing = || !scope.facts.needs_consuming(function, inst.results[0]);
    match inst.op {
        Op::Integer(_)
        | Op::Float(_)
        | Op::String(_)
        | Op::Metatype
        | Op::TypeOf
        | Op::GlobalAddress(_)
        | Op::PointerToAddress => true,
        Op::Extract(_) | Op::Payload(_) | Op::UnwrapExistential | Op::Aggregate | Op::Enum(_) => true,
        Op::BoxAddress | Op::FieldAddress(_) | Op::ElementAddress(_) | Op::PayloadAddress => true,
        Op::Reinterpret => owns_nothing(),
        Op::Builtin(Builtin::CheckedAdd | Builtin::CheckedSubtract | Builtin::CheckedMultiply, _) => true,
        Op::Builtin(builtin, _) => builtin.is_pure() && owns_nothing(),
        _ => false,
    }
}
