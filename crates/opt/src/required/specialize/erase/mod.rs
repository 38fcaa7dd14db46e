//! Makes a function whose types have parameters concrete, as `apus_sil::SharedCode` describes.
//!
//! ```text
//! %1 = copy %0 : T0      =>     call external @apus_shared_copy %buffer, %pointer0, %metadata
//! ```
//!
//! A value or address of such a type is *in memory*: a pointer stands for it. Pointers are the exception, and
//! become raw ones. An instruction that mentions a parameter anywhere works wholly on memory, so its concrete
//! operands are stored first and its concrete results loaded afterwards. That also joins the types that only a
//! requirement makes equal, such as `Int` and `T0.Element`.

mod builtins;
mod calls;
mod instructions;
mod memory;

use apus_sil::{
    Block, Builder, Callee, Function, FunctionId, Inst, LoadKind, Local, Location, Op, Ownership, Service,
    SharedFunction, Terminator, TerminatorKind, Value, ValueData, Values,
};
use apus_types::{Inline, Primitive, Type};
use cranelift_entity::PrimaryMap;
use rustc_hash::FxHashMap;

use super::Specializer;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    /// It gets the universal signature, and has this many generic parameters.
    Universal(u32),
    /// It is concrete and keeps its signature, but calls shared code.
    Bridge,
    /// As a bridge, where the function value that it calls is a universal closure.
    CallingUniversal,
}

struct Eraser<'s, 'a> {
    specializer: &'s mut Specializer<'a>,
    form: Form,
    function: Function,
    /// Where code is appended, and its location.
    block: Block,
    location: Location,
    /// The values as they were.
    original: PrimaryMap<Value, ValueData>,
    pointers: FxHashMap<Value, Value>,
    shared: SharedFunction,
    context: Value,
    /// The frame, as the address of a tuple with a word for each local.
    words: Value,
    metadata: FxHashMap<Type, Value>,
    /// The stack slots whose copies of concrete operands are to be destroyed after the instruction.
    loans: Values,
    /// The same for each coroutine that has begun, by its token.
    suspended_loans: FxHashMap<Value, Values>,
    /// Where jumps put the argument for each block parameter that is in memory, which may itself be an argument.
    incoming: FxHashMap<Value, Value>,
    /// The stack slots that own the non-escaping closures until the function ends.
    closure_owners: Values,
    pointer_type: Type,
}

impl Specializer<'_> {
    /// Also adds its description to the module's shared code, under `id`.
    pub(super) fn erase(&mut self, id: FunctionId, mut function: Function, form: Form) -> Function {
        let position = self.module.shared.functions.insert_full(id, SharedFunction::default()).0;
        let pointer_type = self.program.raw_pointer_type();
        let original = function.values.clone();
        let order = function.reverse_postorder();
        // The entry keeps only what loads the locals, as they are first needed.
        let body = function.add_block();
        let params = std::mem::take(&mut function.blocks[Function::ENTRY].params);
        function.blocks[body] = function.blocks[Function::ENTRY].clone();
        function.blocks[Function::ENTRY].insts.clear();
        let location = Location::at(function.span);
        function.blocks[Function::ENTRY].terminator = Terminator::jump(body, &[], location.clone());
        function.inline = Inline::Never;
        let mut eraser = Eraser {
            specializer: self,
            form,
            block: Function::ENTRY,
            location,
            original,
            pointers: FxHashMap::default(),
            shared: SharedFunction {
                arity: if let Form::Universal(arity) = form { arity } else { 0 },
                ..Default::default()
            },
            context: function.add_value(pointer_type, Ownership::Borrowed),
            words: function.add_value(Type::void(), Ownership::Address),
            function,
            metadata: FxHashMap::default(),
            loans: Values::new(),
            suspended_loans: FxHashMap::default(),
            incoming: FxHashMap::default(),
            closure_owners: Values::new(),
            pointer_type,
        };
        eraser.retype_pointers();
        eraser.enter(&params, position);
        for block in order {
            eraser.erase_block(if block == Function::ENTRY { body } else { block });
        }
        let (function, shared) = eraser.finish();
        self.module.shared.functions.insert(id, shared);
        function
    }
}

impl Eraser<'_, '_> {
    fn build(&mut self) -> Builder<'_> {
        self.function.at_end(self.block, self.location.clone())
    }

    /// As it was before erasure, if it existed.
    fn type_of(&self, value: Value) -> Type {
        self.original.get(value).unwrap_or(&self.function.values[value]).ty
    }

    /// What stands for `ty` if it need not be in memory.
    fn direct_type(&self, ty: Type) -> Option<Type> {
        if !ty.has_param() {
            return Some(ty);
        }
        (self.specializer.program.primitive(ty) == Some(Primitive::Pointer)).then_some(self.pointer_type)
    }

    fn is_in_memory(&self, value: Value) -> bool {
        self.direct_type(self.type_of(value)).is_none()
    }

    fn retype_pointers(&mut self) {
        for value in self.original.keys() {
            let ty = self.type_of(value);
            self.function.values[value].ty = self.direct_type(ty).unwrap_or(ty);
        }
    }

    fn enter(&mut self, params: &[Value], position: usize) {
        if !matches!(self.form, Form::Universal(_)) {
            self.function.blocks[Function::ENTRY].params = params.to_vec();
            let position = self.int(position as i128);
            self.context = self.service(Service::Root, &[position]);
            return;
        }
        let signature =
            self.specializer.universal_signature(params.len(), self.function.signature.yields.is_some());
        self.function.signature = signature;
        let pointer = ValueData { ty: self.pointer_type, ownership: Ownership::Borrowed };
        let mut pointers: Vec<Value> =
            (0..params.len() + 2).map(|_| self.function.values.push(pointer)).collect();
        params.iter().zip(&pointers[2..]).for_each(|(&param, &pointer)| self.define(param, pointer));
        pointers.push(self.context);
        self.function.blocks[Function::ENTRY].params = pointers;
    }

    /// Begins the frame before the first local is loaded, and ends it on every way out.
    fn finish(mut self) -> (Function, SharedFunction) {
        let mut frame = None;
        self.location = Location::at(self.function.span);
        if !self.shared.locals.is_empty() {
            let words = self.words;
            self.function.values[words].ty =
                Type::unlabelled_tuple(vec![self.pointer_type; self.shared.locals.len() + 1]);
            let entry = &mut self.function.blocks[Function::ENTRY].insts;
            let first_use =
                entry.iter().position(|inst| inst.operands.contains(&words)).unwrap_or(entry.len());
            let rest = entry.split_off(first_use);
            self.block = Function::ENTRY;
            let pointer = *frame.insert(self.service(Service::Enter, &[self.context]));
            self.build().push(Op::PointerToAddress, &[pointer], &[words]);
            self.function.blocks[Function::ENTRY].insts.extend(rest);
        }
        for block in self.function.reverse_postorder() {
            if matches!(
                self.function.blocks[block].terminator.kind,
                TerminatorKind::Return | TerminatorKind::Throw
            ) {
                self.block = block;
                self.end_loans(&self.closure_owners.clone());
                frame.iter().for_each(|&frame| self.effect(Service::Leave, &[frame]));
            }
        }
        for block in self.function.blocks.keys() {
            let params = std::mem::take(&mut self.function.blocks[block].params);
            self.function.blocks[block].params =
                params.into_iter().filter(|&param| !self.is_in_memory(param)).collect();
        }
        self.function.compact();
        (self.function, self.shared)
    }

    fn local(&mut self, local: Local) -> Value {
        let (Local::Metadata(ty) | Local::Buffer(ty)) = local;
        self.specializer.note_named(ty);
        let index = self.shared.locals.len() as u32;
        self.shared.locals.push(local);
        let mut builder = self.function.at_end(Function::ENTRY, Location::at(self.function.span));
        let word = builder.address(Op::ElementAddress(index), &[self.words], self.pointer_type);
        builder.load(LoadKind::Copy, word)
    }

    fn erase_block(&mut self, block: Block) {
        let data = &mut self.function.blocks[block];
        let (insts, params) = (std::mem::take(&mut data.insts), data.params.clone());
        let terminator = std::mem::replace(&mut data.terminator, Terminator::unreachable(Location::NONE));
        (self.block, self.location) = (block, terminator.location.clone());
        for param in params.into_iter().filter(|&param| self.is_in_memory(param)).collect::<Values>() {
            let incoming = self.incoming(param);
            self.define_copying_bytes(param, incoming);
        }
        for inst in insts {
            self.location = inst.location.clone();
            if self.needs_erasing(&inst) {
                self.erase_inst(inst);
                let loans = std::mem::take(&mut self.loans);
                self.end_loans(&loans);
            } else {
                self.keep(inst);
            }
        }
        self.location = terminator.location.clone();
        self.erase_terminator(terminator);
    }

    fn keep(&mut self, inst: Inst) {
        self.function.blocks[self.block].insts.push(inst);
    }

    fn needs_erasing(&self, inst: &Inst) -> bool {
        let mut values = inst.operands.iter().chain(&inst.results);
        match &inst.op {
            Op::Yield | Op::EndCall => true,
            Op::Builtin(_, args) if args.iter().any(|arg| arg.has_param()) => true,
            op if op.callee().is_some_and(|callee| self.is_shared(callee)) => true,
            Op::Integer(_) | Op::Undefined | Op::AllocStack | Op::Load(_) | Op::BeginAccess { .. } => {
                values.any(|&value| self.is_in_memory(value))
            }
            _ => values.any(|&value| self.type_of(value).has_param()),
        }
    }

    fn is_shared(&self, callee: &Callee) -> bool {
        match callee {
            Callee::Symbol(_) => true,
            Callee::Function(id) => self.specializer.is_generic(*id),
            Callee::Value => self.form == Form::CallingUniversal,
            Callee::Table(_) | Callee::External(_) => false,
        }
    }

    fn incoming(&mut self, param: Value) -> Value {
        if let Some(&known) = self.incoming.get(&param) {
            return known;
        }
        let buffer = self.local(Local::Buffer(self.type_of(param)));
        self.incoming.insert(param, buffer);
        buffer
    }

    fn erase_terminator(&mut self, mut terminator: Terminator) {
        let is_dependent = terminator.operands.iter().any(|&value| self.type_of(value).has_param());
        match &terminator.kind {
            TerminatorKind::Return | TerminatorKind::Throw if matches!(self.form, Form::Universal(_)) => {
                let threw = terminator.kind == TerminatorKind::Throw;
                if self.function.signature.yields.is_none() {
                    self.put(terminator.operands[0], self.function.params()[usize::from(threw)]);
                    terminator.operands[0] = self.bool(threw);
                }
                terminator.kind = TerminatorKind::Return;
            }
            TerminatorKind::Jump => {
                let target = &mut terminator.targets[0];
                let mut args = Values::new();
                for (&param, &arg) in
                    self.function.blocks[target.block].params.clone().iter().zip(&target.args)
                {
                    if self.is_in_memory(param) {
                        let incoming = self.incoming(param);
                        self.put(arg, incoming);
                    } else {
                        args.push(self.take_as(arg, self.function.type_of(param)));
                    }
                }
                target.args = args;
            }
            TerminatorKind::SwitchEnum(cases) if is_dependent => {
                return self.erase_switch(cases, &terminator);
            }
            TerminatorKind::TryCall(callee) => {
                let returns =
                    terminator.targets.iter().flat_map(|target| &self.function.blocks[target.block].params);
                if is_dependent
                    || self.is_shared(callee)
                    || returns.into_iter().any(|&param| self.type_of(param).has_param())
                {
                    return self.erase_try_call(callee, &terminator);
                }
            }
            _ => {}
        }
        self.function.blocks[self.block].terminator = terminator;
    }

    fn erase_switch(&mut self, cases: &[u32], terminator: &Terminator) {
        let index = self.case_index(terminator.operands[0]);
        let Some((last, tested)) = terminator.targets.split_last() else { return };
        for (&case, target) in cases.iter().zip(tested) {
            let case = self.int(case.into());
            let matches = self.equal(index, case);
            let next = self.function.add_block();
            self.build().terminate(TerminatorKind::Branch, &[matches], &[target.block, next]);
            self.block = next;
        }
        self.build().jump(last.block, &[]);
    }
}
