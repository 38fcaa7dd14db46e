//! Making, walking and changing a function.

use apus_source::Span;
use apus_types::{Convention, FunctionType, Inline, Type};
use cranelift_entity::{EntitySet, PrimaryMap, SecondaryMap};
use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use crate::{
    Block, BlockData, Callee, Function, Inst, Location, Op, Ownership, Param, Signature, Target, Terminator,
    TerminatorKind, Value, ValueData, Values,
};

/// The reachable blocks that branch to each block.
pub type Predecessors = SecondaryMap<Block, SmallVec<[Block; 2]>>;

/// What stands for each value from now on. A replacement may be replaced in turn.
pub type Replacements = FxHashMap<Value, Value>;

impl Function {
    /// A function whose entry block has the signature's parameters and nothing else.
    pub fn new(name: String, signature: Signature, span: Span) -> Function {
        let mut values = PrimaryMap::new();
        let params = signature.params.iter().map(|param| values.push(param.value_data())).collect();
        let mut function = Function {
            name,
            origin: None,
            environment: None,
            signature,
            inline: Inline::Default,
            is_library: false,
            span,
            blocks: PrimaryMap::new(),
            values,
        };
        let entry = function.add_block();
        function.blocks[entry].params = params;
        function
    }

    /// Gives back spare room. Touching fresh memory is the largest cost of making a module.
    pub fn trim(&mut self) {
        // The allocator would shrink them in place, and keep the rest.
        fn exact<T>(items: &mut Vec<T>) {
            if items.capacity() > items.len() {
                let mut moved = Vec::with_capacity(items.len());
                moved.append(items);
                *items = moved;
            }
        }
        self.blocks.values_mut().for_each(|block| exact(&mut block.insts));
        let mut blocks = Vec::from(std::mem::take(&mut self.blocks));
        exact(&mut blocks);
        (self.blocks, self.values) = (blocks.into(), self.values.clone());
    }

    pub fn params(&self) -> &[Value] {
        &self.blocks[Function::ENTRY].params
    }

    pub fn type_of(&self, value: Value) -> Type {
        self.values[value].ty
    }

    pub fn ownership(&self, value: Value) -> Ownership {
        self.values[value].ownership
    }

    pub fn add_value(&mut self, ty: Type, ownership: Ownership) -> Value {
        self.values.push(ValueData { ty, ownership })
    }

    /// `inst` with new results, which are added to `copies`, and with operands as `copies` has them.
    pub fn copy_inst(&mut self, inst: &Inst, copies: &mut FxHashMap<Value, Value>) -> Inst {
        let operands = inst.operands.iter().map(|operand| *copies.get(operand).unwrap_or(operand)).collect();
        let results: Values =
            inst.results.iter().map(|&result| self.values.push(self.values[result])).collect();
        copies.extend(inst.results.iter().copied().zip(results.iter().copied()));
        Inst { op: inst.op.clone(), operands, results, location: inst.location.clone() }
    }

    /// An empty block that ends in `Unreachable`.
    pub fn add_block(&mut self) -> Block {
        let terminator = Terminator::unreachable(Location::NONE);
        self.blocks.push(BlockData { params: Vec::new(), insts: Vec::new(), terminator })
    }

    pub fn add_block_param(&mut self, block: Block, ty: Type) -> Value {
        let value = self.add_value(ty, Ownership::Owned);
        self.blocks[block].params.push(value);
        value
    }

    pub fn successors(&self, block: Block) -> impl DoubleEndedIterator<Item = Block> {
        self.blocks[block].terminator.targets.iter().map(|target| target.block)
    }

    /// The reachable blocks. Each comes after those that dominate it, and first targets come first.
    pub fn reverse_postorder(&self) -> Vec<Block> {
        let mut seen = EntitySet::with_capacity(self.blocks.len());
        let mut order = Vec::new();
        let mut stack = vec![(Function::ENTRY, self.successors(Function::ENTRY))];
        while let Some((block, successors)) = stack.last_mut() {
            match successors.next_back() {
                Some(next) if seen.insert(next) => stack.push((next, self.successors(next))),
                Some(_) => {}
                None => {
                    order.push(*block);
                    stack.pop();
                }
            }
        }
        order.reverse();
        order
    }

    /// `blocks` are the reachable ones.
    pub fn predecessors(&self, blocks: &[Block]) -> Predecessors {
        let mut predecessors = Predecessors::with_capacity(self.blocks.len());
        for &block in blocks {
            self.successors(block).for_each(|successor| predecessors[successor].push(block));
        }
        predecessors
    }

    /// Rewrites every use in one sweep, so collect all of a pass's replacements first.
    pub fn replace_uses(&mut self, replacements: &Replacements) {
        if replacements.is_empty() {
            return;
        }
        // Replacements may be replaced in turn, and a long chain of them is followed only once.
        let mut ends = Replacements::default();
        for block in self.blocks.values_mut() {
            let operands = block.insts.iter_mut().flat_map(|inst| &mut inst.operands);
            for used in operands.chain(block.terminator.uses_mut()) {
                let mut path = Values::new();
                while let Some(&next) = replacements.get(used) {
                    path.push(*used);
                    *used = ends.get(used).copied().unwrap_or(next);
                }
                if path.spilled() {
                    ends.extend(path.into_iter().map(|passed| (passed, *used)));
                }
            }
        }
    }

    /// Drops unreachable blocks and the values that nothing defines, and numbers the rest in reverse postorder.
    pub fn compact(&mut self) {
        let order = self.reverse_postorder();
        let mut old_blocks: PrimaryMap<Block, Option<BlockData>> =
            std::mem::take(&mut self.blocks).into_iter().map(|(_, data)| Some(data)).collect();
        let old_values = std::mem::take(&mut self.values);
        let mut new_blocks = SecondaryMap::with_default(Function::ENTRY);
        for block in order {
            new_blocks[block] = self.blocks.push(old_blocks[block].take().expect("a block is listed once"));
        }
        let mut new_values: SecondaryMap<Value, Option<Value>> =
            SecondaryMap::with_capacity(old_values.len());
        let mut renumber = |value: &mut Value| {
            *value = *new_values[*value].get_or_insert_with(|| self.values.push(old_values[*value]));
        };
        for block in self.blocks.values_mut() {
            block.params.iter_mut().for_each(&mut renumber);
            for inst in &mut block.insts {
                inst.operands.iter_mut().chain(&mut inst.results).for_each(&mut renumber);
            }
            block.terminator.uses_mut().for_each(&mut renumber);
            block.terminator.targets.iter_mut().for_each(|target| target.block = new_blocks[target.block]);
        }
    }

    /// The instructions of the reachable blocks, in reverse postorder.
    pub fn insts(&self) -> impl Iterator<Item = &Inst> {
        self.reverse_postorder().into_iter().flat_map(|block| &self.blocks[block].insts)
    }

    pub fn yields(&self) -> impl Iterator<Item = &Inst> {
        self.insts().filter(|inst| matches!(inst.op, Op::Yield))
    }

    /// The number of reachable instructions and terminators.
    pub fn size(&self) -> usize {
        self.reverse_postorder().into_iter().map(|block| self.blocks[block].insts.len() + 1).sum()
    }

    /// Every call and closure of the reachable blocks.
    pub fn callees(&self) -> impl Iterator<Item = &Callee> {
        self.reverse_postorder().into_iter().flat_map(|block| {
            let block = &self.blocks[block];
            block.insts.iter().filter_map(|inst| inst.op.callee()).chain(block.terminator.callee())
        })
    }
}

/// What stands for `value` after every replacement.
pub fn resolve(replacements: &Replacements, mut value: Value) -> Value {
    while let Some(&replacement) = replacements.get(&value) {
        value = replacement;
    }
    value
}

impl Param {
    pub fn new(ty: Type, convention: Convention) -> Param {
        Param { ty, convention, may_alias: false }
    }

    /// The parameter as the callee sees it.
    pub fn value_data(&self) -> ValueData {
        let ownership = match self.convention {
            Convention::Borrowed => Ownership::Borrowed,
            Convention::Owned => Ownership::Owned,
            Convention::Inout => Ownership::Address,
        };
        ValueData { ty: self.ty, ownership }
    }
}

impl Signature {
    /// Of a function that neither throws nor yields.
    pub fn new(params: Vec<Param>, result: Type) -> Signature {
        Signature { params, result, throws: None, yields: None }
    }

    /// Of a call of a function value, without the value itself.
    pub fn of_value(function: &FunctionType) -> Signature {
        let params = function.params.iter().map(|param| Param::new(param.ty, param.convention)).collect();
        Signature { throws: function.throws, ..Signature::new(params, function.result) }
    }
}

impl Op {
    /// Of a call or a closure.
    pub fn callee(&self) -> Option<&Callee> {
        match self {
            Op::Call(callee) | Op::BeginCall(callee) | Op::MakeClosure { callee, .. } => Some(callee),
            _ => None,
        }
    }

    pub fn callee_mut(&mut self) -> Option<&mut Callee> {
        match self {
            Op::Call(callee) | Op::BeginCall(callee) | Op::MakeClosure { callee, .. } => Some(callee),
            _ => None,
        }
    }
}

impl Inst {
    pub fn new(op: Op, operands: &[Value], results: &[Value], location: Location) -> Inst {
        Inst { op, operands: Values::from_slice(operands), results: Values::from_slice(results), location }
    }
}

impl Terminator {
    /// None of `targets` gets arguments.
    pub fn new(
        kind: TerminatorKind,
        operands: &[Value],
        targets: &[Block],
        location: Location,
    ) -> Terminator {
        let targets = targets.iter().map(|&block| Target { block, args: Values::new() }).collect();
        Terminator { kind, operands: Values::from_slice(operands), targets, location }
    }

    pub fn jump(block: Block, args: &[Value], location: Location) -> Terminator {
        let targets = smallvec![Target { block, args: Values::from_slice(args) }];
        Terminator { kind: TerminatorKind::Jump, operands: Values::new(), targets, location }
    }

    pub fn unreachable(location: Location) -> Terminator {
        Terminator::new(TerminatorKind::Unreachable, &[], &[], location)
    }

    /// Where a branch or a switch goes if its operand has this value or case.
    pub fn target_for(&self, outcome: i128) -> Block {
        let position = match &self.kind {
            TerminatorKind::SwitchEnum(cases) => {
                cases.iter().position(|&case| i128::from(case) == outcome).unwrap_or(cases.len())
            }
            _ => usize::from(outcome == 0),
        };
        self.targets[position].block
    }

    /// Its operands, then the arguments of a jump.
    pub fn uses(&self) -> impl Iterator<Item = Value> {
        self.operands.iter().chain(self.targets.iter().flat_map(|target| &target.args)).copied()
    }

    pub fn uses_mut(&mut self) -> impl Iterator<Item = &mut Value> {
        self.operands.iter_mut().chain(self.targets.iter_mut().flat_map(|target| &mut target.args))
    }

    pub fn callee(&self) -> Option<&Callee> {
        match &self.kind {
            TerminatorKind::TryCall(callee) => Some(callee),
            _ => None,
        }
    }

    pub fn callee_mut(&mut self) -> Option<&mut Callee> {
        match &mut self.kind {
            TerminatorKind::TryCall(callee) => Some(callee),
            _ => None,
        }
    }
}
