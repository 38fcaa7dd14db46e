//! A function that is being built from front to back, and what is known about its values so far.

use apus_sil::{Block, Builtin, Callee, Function, Inst, Op, TerminatorKind, TypeFacts, Value, Values};
use cranelift_entity::SecondaryMap;

use super::constants::fold_integers;

pub struct Rebuilt<'a> {
    pub function: Function,
    pub facts: &'a TypeFacts<'a>,
    /// Instructions are only ever appended, so these positions hold.
    definitions: SecondaryMap<Value, Option<(Block, u32)>>,
}

/// What an instruction comes to, given its operands.
pub enum Folded {
    Integer(i128),
    /// No instruction is needed: these are its results.
    Existing(Values),
}

impl<'a> Rebuilt<'a> {
    /// Starts with the parameters of `original`, and no code.
    pub fn like(original: &Function, facts: &'a TypeFacts<'a>) -> Rebuilt<'a> {
        let function = Function {
            origin: original.origin.clone(),
            environment: original.environment,
            inline: original.inline,
            is_library: original.is_library,
            ..Function::new(original.name.clone(), original.signature.clone(), original.span)
        };
        Rebuilt { function, facts, definitions: SecondaryMap::new() }
    }

    pub fn append(&mut self, block: Block, inst: Inst) {
        let insts = &mut self.function.blocks[block].insts;
        inst.results.iter().for_each(|&result| self.definitions[result] = Some((block, insts.len() as u32)));
        insts.push(inst);
    }

    /// The instruction that made `value`, or the value that it is a copy of.
    pub fn definition(&self, mut value: Value) -> Option<&Inst> {
        loop {
            let (block, index) = self.definitions[value]?;
            let inst = &self.function.blocks[block].insts[index as usize];
            if inst.op != Op::Copy {
                return Some(inst);
            }
            value = inst.operands[0];
        }
    }

    pub fn integer(&self, value: Value) -> Option<i128> {
        match self.definition(value)?.op {
            Op::Integer(constant) => Some(constant),
            _ => None,
        }
    }

    fn case(&self, value: Value) -> Option<u32> {
        match self.definition(value)?.op {
            Op::Enum(case) => Some(case),
            _ => None,
        }
    }

    fn is_trivial(&self, value: Value) -> bool {
        self.facts.is_trivial(self.function.type_of(value))
    }

    /// `inst` is of `source`, and `operands` stand for its own.
    pub fn fold(&self, inst: &Inst, source: &Function, operands: &[Value]) -> Option<Folded> {
        // A part that is not trivial was consumed to make the whole, so it cannot be used again.
        let part = |maker: Op, index: u32| {
            let whole = self.definition(operands[0]).filter(|whole| whole.op == maker)?;
            let part = *whole.operands.get(index as usize)?;
            self.is_trivial(part).then(|| Folded::Existing(Values::from_slice(&[part])))
        };
        match &inst.op {
            Op::Extract(index) => part(Op::Aggregate, *index),
            Op::Payload(case) if self.is_trivial(operands[0]) => part(Op::Enum(*case), 0),
            Op::Destructure if self.is_trivial(operands[0]) => {
                let whole = self.definition(operands[0]).filter(|whole| whole.op == Op::Aggregate)?;
                Some(Folded::Existing(whole.operands.clone()))
            }
            Op::TrapIf(_) => (self.integer(operands[0])? == 0).then(|| Folded::Existing(Values::new())),
            Op::Builtin(Builtin::CaseIndex, _) => Some(Folded::Integer(self.case(operands[0])?.into())),
            Op::Builtin(builtin, _) => {
                let mut args = [0; 2];
                let args = args.get_mut(..operands.len())?;
                for (arg, &operand) in args.iter_mut().zip(operands) {
                    *arg = self.integer(operand)?;
                }
                let operand = self.facts.program.primitive(self.function.type_of(*operands.first()?))?;
                let result = self.facts.program.primitive(source.type_of(inst.results[0]))?;
                fold_integers(*builtin, args, operand, result).map(Folded::Integer)
            }
            _ => None,
        }
    }

    /// The position of the only target that a terminator can take.
    pub fn taken_target(&self, kind: &TerminatorKind, operands: &[Value]) -> Option<usize> {
        match kind {
            TerminatorKind::Branch => Some(usize::from(self.integer(operands[0])? == 0)),
            TerminatorKind::SwitchEnum(cases) => {
                let case = self.case(operands[0])?;
                Some(cases.iter().position(|&listed| listed == case).unwrap_or(cases.len()))
            }
            _ => None,
        }
    }

    /// The callee and the arguments of a call of a closure whose captures are still at hand.
    pub fn direct_call(&self, operands: &[Value]) -> Option<(Callee, Values)> {
        let (&closure, arguments) = operands.split_last()?;
        let Inst { op: Op::MakeClosure { callee, on_stack }, operands: captures, .. } =
            self.definition(closure)?
        else {
            return None;
        };
        let are_at_hand = *on_stack || captures.iter().all(|&capture| self.is_trivial(capture));
        are_at_hand.then(|| (callee.clone(), arguments.iter().chain(captures).copied().collect()))
    }
}
