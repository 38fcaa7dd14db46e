//! Builds a function's body. This file has blocks, constants and control flow.
//!
//! The builder checks operand types as it goes, so a mistake panics at the call that made it.

mod arithmetic;
mod memory;

use crate::debug::Variable;
use crate::{
    Block, BlockData, Body, Callee, Conversion, FamilyId, FunctionId, Instruction, Likelihood, Location,
    Module, Signature, Statement, Symbol, Target, Terminator, Type, Value, ValueKind, Values,
};

pub struct Builder {
    body: Body,
    result_types: Vec<Type>,
    current: Block,
    location: Option<Location>,
}

impl Builder {
    /// Starts a body, positioned in its entry block.
    pub fn new(signature: &Signature) -> Self {
        let result_types = signature.results.iter().map(|result| result.ty).collect();
        let mut builder =
            Builder { body: Body::default(), result_types, current: Block::ENTRY, location: None };
        let param_types: Vec<Type> = signature.params.iter().map(|param| param.ty).collect();
        builder.new_block_with(&param_types);
        builder
    }

    /// Goes on with a body that was finished, of a function with that signature.
    pub(crate) fn reopen(body: Body, signature: &Signature) -> Self {
        Builder { location: body.location, body, ..Builder::new(signature) }
    }

    pub(crate) fn body_mut(&mut self) -> &mut Body {
        &mut self.body
    }

    /// Requires that every block that the entry reaches is terminated.
    #[track_caller]
    pub fn finish(self) -> Body {
        for block in self.body.reachable_blocks() {
            let Some(terminator) = &self.body.blocks[block].terminator else {
                panic!("{block} has no terminator");
            };
            for target in terminator.targets() {
                let params = &self.body.blocks[target.block].params;
                self.expect_types(&target.arguments, params.iter().map(|&param| self.type_of(param)));
            }
        }
        self.body
    }

    /// Sets the source location of the instructions that follow.
    ///
    /// Locations become the executable's line table. Code without one, once inlined, takes the
    /// location of its call.
    pub fn set_location(&mut self, location: Option<Location>) {
        self.location = location;
        self.body.location =
            self.body.location.or(location.map(|location| Location { call: None, ..location }));
    }

    pub fn location(&self) -> Option<Location> {
        self.location
    }

    pub fn add_variable(&mut self, variable: Variable) {
        self.body.variables.push(variable);
    }

    pub fn param(&self, index: usize) -> Value {
        self.body.blocks[Block::ENTRY].params[index]
    }

    pub fn params(&self) -> Values {
        self.block_params(Block::ENTRY)
    }

    pub fn type_of(&self, value: Value) -> Type {
        self.body.type_of(value)
    }

    pub fn kind_of(&self, value: Value) -> ValueKind {
        self.body.kind_of(value)
    }

    /// The bits of `value`, zero-extended, if it is a constant.
    pub fn as_constant(&self, value: Value) -> Option<u128> {
        match self.kind_of(value) {
            ValueKind::Constant(bits) => Some(bits),
            _ => None,
        }
    }

    pub fn new_block(&mut self) -> Block {
        self.body.blocks.push(BlockData::default())
    }

    pub fn new_block_with(&mut self, param_types: &[Type]) -> Block {
        let block = self.new_block();
        for &ty in param_types {
            self.add_block_param(block, ty);
        }
        block
    }

    pub fn add_block_param(&mut self, block: Block, ty: Type) -> Value {
        let param = self.new_value(ty, ValueKind::Computed);
        self.body.blocks[block].params.push(param);
        param
    }

    pub fn block_params(&self, block: Block) -> Values {
        self.body.blocks[block].params.clone()
    }

    /// Appends to `block` from now on. A block may be left unfinished and resumed.
    pub fn switch_to(&mut self, block: Block) {
        self.current = block;
    }

    /// Appends to `block`, at the location that it has come to.
    pub(crate) fn continue_block(&mut self, block: Block) {
        let statements = &self.body.blocks[block].statements;
        self.location =
            statements.iter().rev().find_map(|statement| statement.location).or(self.body.location);
        self.current = block;
    }

    pub fn current_block(&self) -> Block {
        self.current
    }

    /// Whether the current block has its terminator. If so, further code goes to a block that
    /// nothing reaches.
    pub fn is_terminated(&self) -> bool {
        self.body.blocks[self.current].terminator.is_some()
    }

    /// The constant of any type that has the low bits of `bits`.
    pub fn constant(&mut self, ty: Type, bits: u128) -> Value {
        self.new_value(ty, ValueKind::Constant(bits & (u128::MAX >> (128 - ty.bits()))))
    }

    /// An integer or pointer constant, wrapped to the width of `ty`.
    pub fn int(&mut self, ty: Type, value: impl Into<i128>) -> Value {
        self.constant(ty, value.into() as u128)
    }

    pub fn bool(&mut self, value: bool) -> Value {
        self.int(Type::I1, value)
    }

    /// A float constant, rounded to `ty`. An `F16` is computed in the current block.
    pub fn float(&mut self, ty: Type, value: f64) -> Value {
        if ty == Type::F32 {
            return self.constant(ty, (value as f32).to_bits().into());
        }
        let double = self.constant(Type::F64, value.to_bits().into());
        self.convert(Conversion::FloatTruncate, double, ty)
    }

    pub fn zero(&mut self, ty: Type) -> Value {
        self.constant(ty, 0)
    }

    pub fn null(&mut self) -> Value {
        self.zero(Type::Ptr)
    }

    pub fn undefined(&mut self, ty: Type) -> Value {
        self.new_value(ty, ValueKind::Undefined)
    }

    pub fn address_of(&mut self, symbol: impl Into<Symbol>) -> Value {
        self.new_value(Type::Ptr, ValueKind::Address(symbol.into()))
    }

    #[track_caller]
    pub fn call(&mut self, module: &Module, function: FunctionId, arguments: &[Value]) -> Values {
        self.emit_call(Callee::Direct(function), &module[function].signature, arguments)
    }

    #[track_caller]
    pub fn call_indirect(&mut self, signature: &Signature, code: Value, arguments: &[Value]) -> Values {
        self.call_member(None, signature, code, arguments)
    }

    /// An indirect call whose callee is expected to be in `family`.
    #[track_caller]
    pub fn call_member(
        &mut self,
        family: Option<FamilyId>,
        signature: &Signature,
        code: Value,
        arguments: &[Value],
    ) -> Values {
        self.expect_type(code, Type::Ptr);
        self.emit_call(
            Callee::Indirect { code, signature: Box::new(signature.clone()), family },
            signature,
            arguments,
        )
    }

    /// Tells the optimizer that `condition` holds here.
    #[track_caller]
    pub fn assume(&mut self, condition: Value) {
        self.expect_type(condition, Type::I1);
        self.emit(Instruction::Assume(condition), []);
    }

    pub fn jump(&mut self, target: impl Into<Target>) {
        self.terminate(Terminator::Jump(target.into()));
    }

    #[track_caller]
    pub fn branch(&mut self, condition: Value, if_true: impl Into<Target>, if_false: impl Into<Target>) {
        self.branch_with(Likelihood::Unknown, condition, if_true, if_false);
    }

    #[track_caller]
    pub fn branch_with(
        &mut self,
        likelihood: Likelihood,
        condition: Value,
        if_true: impl Into<Target>,
        if_false: impl Into<Target>,
    ) {
        self.expect_type(condition, Type::I1);
        let (if_true, if_false) = (if_true.into(), if_false.into());
        self.terminate(Terminator::Branch { condition, likelihood, if_true, if_false });
    }

    /// Emits `then` so that it runs only if `condition` holds, and continues after it. `then` may
    /// terminate its block.
    #[track_caller]
    pub fn when(&mut self, likelihood: Likelihood, condition: Value, then: impl FnOnce(&mut Builder)) {
        let (taken, after) = (self.new_block(), self.new_block());
        self.branch_with(likelihood, condition, taken, after);
        self.switch_to(taken);
        then(self);
        if !self.is_terminated() {
            self.jump(after);
        }
        self.switch_to(after);
    }

    /// Branches on an integer. The cases are distinct bit patterns, zero-extended.
    #[track_caller]
    pub fn switch(
        &mut self,
        value: Value,
        cases: impl IntoIterator<Item = (u128, impl Into<Target>)>,
        default: impl Into<Target>,
    ) {
        assert!(self.type_of(value).is_int(), "a switch needs an integer");
        let cases = cases.into_iter().map(|(bits, target)| (bits, target.into())).collect();
        self.terminate(Terminator::Switch { value, cases, default: default.into() });
    }

    #[track_caller]
    pub fn ret(&mut self, results: &[Value]) {
        self.expect_types(results, self.result_types.iter().copied());
        self.terminate(Terminator::Return(results.into()));
    }

    pub(crate) fn ret_zeros(&mut self) {
        let zeros: Values = self.result_types.clone().into_iter().map(|ty| self.zero(ty)).collect();
        self.ret(&zeros);
    }

    /// Ends a block whose end is never reached.
    pub fn unreachable(&mut self) {
        self.terminate(Terminator::Unreachable);
    }

    #[track_caller]
    fn emit_call(&mut self, callee: Callee, signature: &Signature, arguments: &[Value]) -> Values {
        self.expect_types(arguments, signature.params.iter().map(|param| param.ty));
        let call = Instruction::Call { callee, arguments: arguments.into() };
        self.emit(call, signature.results.iter().map(|result| result.ty))
    }

    fn new_value(&mut self, ty: Type, kind: ValueKind) -> Value {
        self.body.values.push((ty, kind))
    }

    fn open_block(&mut self) -> &mut BlockData {
        if self.is_terminated() {
            self.current = self.new_block();
        }
        &mut self.body.blocks[self.current]
    }

    fn emit(&mut self, instruction: Instruction, result_types: impl IntoIterator<Item = Type>) -> Values {
        let results: Values =
            result_types.into_iter().map(|ty| self.new_value(ty, ValueKind::Computed)).collect();
        let statement = Statement { instruction, results: results.clone(), location: self.location };
        self.open_block().statements.push(statement);
        results
    }

    fn emit_value(&mut self, instruction: Instruction, ty: Type) -> Value {
        self.emit(instruction, [ty])[0]
    }

    fn terminate(&mut self, terminator: Terminator) {
        self.open_block().terminator = Some(terminator);
    }

    #[track_caller]
    fn expect_type(&self, value: Value, expected: Type) {
        assert_eq!(self.type_of(value), expected, "{value} has the wrong type");
    }

    #[track_caller]
    fn expect_types(&self, values: &[Value], expected: impl Iterator<Item = Type> + Clone) {
        let found = values.iter().map(|&value| self.type_of(value));
        assert!(
            found.clone().eq(expected.clone()),
            "expected values of types {:?}, found {:?}",
            expected.collect::<Vec<_>>(),
            found.collect::<Vec<_>>()
        );
    }
}
