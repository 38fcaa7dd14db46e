//! Splits each coroutine into a function that runs up to the yield and one that runs the rest.
//!
//! ```text
//!                                      %buffer = alloc_stack
//! %value, %token = begin_call @f       %pointer, %resume = call @f %buffer
//!                                 =>   %value = pointer_to_address %pointer
//! end_call %token                      call value %buffer, %resume
//! ```
//!
//! The caller's buffer holds the frame: the coroutine's stack memory, and the values that live across the yield.
//! It is as large as the largest frame that the call can reach. Only a coroutine that can call itself keeps its
//! frame on the heap.

use apus_layout::object::AccessRecord;
use apus_sil::{
    Block, Builder, Callee, Function, FunctionId, Inst, LoadKind, Location, Module, Op, Ownership, Param,
    Signature, TerminatorKind, Value, Values,
};
use apus_source::activity;
use apus_types::{Convention, FunctionParam, Type};
use cranelift_entity::EntitySet;
use indexmap::IndexSet;
use rustc_hash::FxHashMap;

use crate::Context;

const ACCESS_RECORD_WORDS: usize = size_of::<AccessRecord>().div_ceil(size_of::<usize>());

pub fn run(module: &mut Module, context: &Context<'_>) {
    let pointer = context.program.raw_pointer_type();
    let resume = Type::function(vec![FunctionParam::plain(pointer)], Type::void(), None);
    let functions: Vec<FunctionId> = module.live_functions().map(|(id, _)| id).collect();
    let recursive = functions.iter().copied().filter(|&id| begins_itself(module, id)).collect();
    let mut splitter = Splitter { module, context, pointer, resume, recursive, frames: FxHashMap::default() };
    for id in functions {
        splitter.rewrite(id);
    }
    for slot in splitter.module.slots.keys() {
        if splitter.module.slots[slot].signature.yields.is_some() {
            splitter.module.slots[slot].signature =
                splitter.begin_signature(&splitter.module.slots[slot].signature);
        }
    }
}

struct Splitter<'a> {
    module: &'a mut Module,
    context: &'a Context<'a>,
    pointer: Type,
    /// The type of a resume function as a value.
    resume: Type,
    recursive: IndexSet<FunctionId>,
    /// What each function that has been rewritten keeps in its caller's buffer.
    frames: FxHashMap<FunctionId, Type>,
}

/// One yield, which has been cut from the end of its block.
struct Suspension {
    block: Block,
    yielded: Value,
    location: Location,
    rest: Block,
    /// What the rest uses, each with its field of the frame.
    saved: Vec<(Value, u32)>,
    /// The closures on the stack that the rest uses. Their contexts are gone by then, so it makes them again.
    closures: Vec<Inst>,
}

fn possible_callees(module: &Module, callee: &Callee) -> Vec<FunctionId> {
    match callee {
        Callee::Function(id) => vec![*id],
        Callee::Table(slot) => module.slots[*slot].entries.values().copied().collect(),
        _ => Vec::new(),
    }
}

fn begun_callees(function: &Function) -> impl Iterator<Item = &Callee> {
    function.insts().filter(|inst| matches!(inst.op, Op::BeginCall(_))).filter_map(|inst| inst.op.callee())
}

fn begins_itself(module: &Module, id: FunctionId) -> bool {
    let mut seen = IndexSet::new();
    let mut pending = Vec::from_iter(module.function(id).signature.yields.map(|_| id));
    while let Some(next) = pending.pop() {
        let callees =
            begun_callees(module.function(next)).flat_map(|callee| possible_callees(module, callee));
        pending.extend(callees.filter(|&callee| seen.insert(callee)));
    }
    seen.contains(&id)
}

impl Splitter<'_> {
    fn begin_signature(&self, coroutine: &Signature) -> Signature {
        let params = coroutine.params.iter().copied().chain([Param::new(self.pointer, Convention::Borrowed)]);
        Signature::new(params.collect(), Type::unlabelled_tuple([self.pointer, self.resume]))
    }

    /// Gives the type of its frame.
    fn rewrite(&mut self, id: FunctionId) -> Type {
        if let Some(&frame) = self.frames.get(&id) {
            return frame;
        }
        let is_recursive = self.recursive.contains(&id);
        self.frames.insert(id, self.pointer);
        let callees: Vec<Callee> = begun_callees(self.module.function(id)).cloned().collect();
        let buffers = callees.into_iter().map(|callee| (callee.clone(), self.buffer_type(&callee))).collect();
        let mut function = self.module.functions[id].take().expect("the function is in the module");
        let _note = activity::function(&function.name);
        self.rewrite_calls(&mut function, &buffers);
        if function.signature.yields.is_some() {
            let frame = self.split(&mut function, is_recursive);
            self.frames.insert(id, if is_recursive { self.pointer } else { frame });
        }
        self.module.functions[id] = Some(function);
        self.frames[&id]
    }

    /// Words enough for the frame of any coroutine that the call can begin.
    fn buffer_type(&mut self, callee: &Callee) -> Type {
        let (program, layouts) = (self.context.program, self.context.layouts);
        let (mut size, mut word) = (0, program.int_type());
        for id in possible_callees(self.module, callee) {
            let frame = layouts(if self.recursive.contains(&id) { self.pointer } else { self.rewrite(id) });
            size = size.max(frame.size);
            if frame.alignment > layouts(word).alignment {
                word = program.library_type("UInt128", &[]);
            }
        }
        Type::unlabelled_tuple((0..size.div_ceil(layouts(word).size).max(1)).map(|_| word))
    }

    fn rewrite_calls(&self, function: &mut Function, buffers: &FxHashMap<Callee, Type>) {
        if buffers.is_empty() {
            return;
        }
        let mut begun: FxHashMap<Value, [Value; 2]> = FxHashMap::default();
        for block in function.reverse_postorder() {
            for mut inst in std::mem::take(&mut function.blocks[block].insts) {
                let mut builder = function.at_end(block, inst.location.clone());
                match inst.op {
                    Op::BeginCall(callee) => {
                        let buffer = builder.address(Op::AllocStack, &[], buffers[&callee]);
                        let buffer = builder.owned(Op::AddressToPointer, &[buffer], self.pointer);
                        inst.operands.push(buffer);
                        let types = [self.pointer, self.resume];
                        let pair =
                            builder.owned(Op::Call(callee), &inst.operands, Type::unlabelled_tuple(types));
                        let parts = builder.destructure(pair, &types);
                        let yielded = inst.results[0];
                        if builder.function.ownership(yielded) == Ownership::Address {
                            builder.push(Op::PointerToAddress, &parts[..1], &[yielded]);
                        } else {
                            let ty = builder.function.type_of(yielded);
                            let address = builder.address(Op::PointerToAddress, &parts[..1], ty);
                            builder.push(Op::Load(LoadKind::Borrow), &[address], &[yielded]);
                        }
                        begun.insert(inst.results[1], [buffer, parts[1]]);
                    }
                    Op::EndCall => {
                        let [buffer, resume] = begun[&inst.operands[0]];
                        builder.owned(Op::Call(Callee::Value), &[buffer, resume], Type::void());
                        builder.destroy(resume);
                    }
                    _ => function.blocks[block].insts.push(inst),
                }
            }
        }
    }

    /// Leaves the part before the yields in `function`, and gives the type of the frame.
    fn split(&mut self, function: &mut Function, is_on_heap: bool) -> Type {
        let mut suspensions = cut_yields(function);
        self.give_accesses_memory(function);
        let before = function.reverse_postorder();
        // Two empty fields make it a tuple however few the others are.
        let mut fields = vec![Type::void(); 2];
        let mut stack_fields = FxHashMap::default();
        for inst in function.insts().filter(|inst| inst.op == Op::AllocStack) {
            stack_fields.insert(inst.results[0], fields.len() as u32);
            fields.push(function.type_of(inst.results[0]));
        }
        for suspension in &mut suspensions {
            for value in find_saved(function, suspension) {
                suspension.saved.push((value, fields.len() as u32));
                let is_address = function.ownership(value) == Ownership::Address;
                fields.push(if is_address { self.pointer } else { function.type_of(value) });
            }
        }
        let frame_type = Type::unlabelled_tuple(fields);
        let mut resumes = Vec::new();
        for (number, suspension) in (1..).zip(&suspensions) {
            let mut resume = self.resume_function(function, suspension, frame_type, is_on_heap);
            resume.name = format!("{} resume {number}", function.name);
            resumes.push(self.module.functions.push(Some(resume)));
        }

        function.signature = self.begin_signature(&function.signature);
        let buffer = function.add_value(self.pointer, Ownership::Borrowed);
        function.blocks[Function::ENTRY].params.push(buffer);
        let body = std::mem::take(&mut function.blocks[Function::ENTRY].insts);
        let mut builder = function.at_end(Function::ENTRY, Location::at(function.span));
        let heap = is_on_heap.then(|| builder.owned(Op::AllocBox, &[], frame_type.boxed()));
        let frame = frame_address(&mut builder, buffer, heap, frame_type);
        function.blocks[Function::ENTRY].insts.extend(body);
        for block in before {
            for inst in function.blocks[block].insts.iter_mut().filter(|inst| inst.op == Op::AllocStack) {
                (inst.op, inst.operands) =
                    (Op::ElementAddress(stack_fields[&inst.results[0]]), Values::from_slice(&[frame]));
            }
        }
        for (suspension, resume) in suspensions.iter().zip(resumes) {
            let mut builder = function.at_end(suspension.block, suspension.location.clone());
            let pointer = self.save(&mut builder, suspension, frame);
            if let Some(heap) = heap {
                let place = builder.address(Op::PointerToAddress, &[buffer], frame_type.boxed());
                builder.store(heap, place);
            }
            let resume = builder.owned(
                Op::MakeClosure { callee: Callee::Function(resume), on_stack: false },
                &[],
                self.resume,
            );
            let pair = builder.owned(Op::Aggregate, &[pointer, resume], builder.function.signature.result);
            builder.terminate(TerminatorKind::Return, &[pair], &[]);
        }
        frame_type
    }

    /// The record of an access that is in progress at a yield must be in the frame too.
    fn give_accesses_memory(&self, function: &mut Function) {
        let record = Type::unlabelled_tuple([self.pointer; ACCESS_RECORD_WORDS]);
        for block in function.reverse_postorder() {
            for mut inst in std::mem::take(&mut function.blocks[block].insts) {
                if matches!(inst.op, Op::BeginAccess { .. }) {
                    inst.operands.push(function.at_end(block, inst.location.clone()).address(
                        Op::AllocStack,
                        &[],
                        record,
                    ));
                }
                function.blocks[block].insts.push(inst);
            }
        }
    }

    /// Fills the frame, and gives a pointer to what is yielded.
    fn save(&self, builder: &mut Builder<'_>, suspension: &Suspension, frame: Value) -> Value {
        // Storing an owned value ends the views of it, so every view is read first.
        let mut yielded = suspension.yielded;
        let mut stores = Vec::new();
        for &(value, field) in &suspension.saved {
            let stored = match builder.function.ownership(value) {
                Ownership::Address => builder.owned(Op::AddressToPointer, &[value], self.pointer),
                Ownership::Borrowed => self.context.facts.copy(builder, value),
                Ownership::Owned => value,
            };
            let place =
                builder.address(Op::ElementAddress(field), &[frame], builder.function.type_of(stored));
            if value == yielded && builder.function.ownership(value) != Ownership::Address {
                yielded = place;
            }
            stores.push((stored, place));
        }
        let pointer = builder.owned(Op::AddressToPointer, &[yielded], self.pointer);
        stores.into_iter().for_each(|(value, place)| builder.store(value, place));
        pointer
    }

    /// A copy of the coroutine whose entry defines the saved values from the frame, and jumps past the yield.
    fn resume_function(
        &self,
        coroutine: &Function,
        suspension: &Suspension,
        frame_type: Type,
        is_on_heap: bool,
    ) -> Function {
        let signature = Signature::new(vec![Param::new(self.pointer, Convention::Borrowed)], Type::void());
        let mut function = Function { signature, origin: None, ..coroutine.clone() };
        let buffer = function.add_value(self.pointer, Ownership::Borrowed);
        function.blocks[Function::ENTRY].params = vec![buffer];
        function.blocks[Function::ENTRY].insts.clear();
        let mut builder = function.at_end(Function::ENTRY, suspension.location.clone());
        let heap = is_on_heap.then(|| {
            let place = builder.address(Op::PointerToAddress, &[buffer], frame_type.boxed());
            builder.load(LoadKind::Take, place)
        });
        let frame = frame_address(&mut builder, buffer, heap, frame_type);
        let mut copies = Values::new();
        for &(value, field) in &suspension.saved {
            let (ty, ownership) = (coroutine.type_of(value), coroutine.ownership(value));
            if ownership == Ownership::Address {
                let place = builder.address(Op::ElementAddress(field), &[frame], self.pointer);
                let pointer = builder.load(LoadKind::Copy, place);
                builder.push(Op::PointerToAddress, &[pointer], &[value]);
                continue;
            }
            let place = builder.address(Op::ElementAddress(field), &[frame], ty);
            builder.function.values[value].ownership = Ownership::Owned;
            builder.push(Op::Load(LoadKind::Take), &[place], &[value]);
            if ownership == Ownership::Borrowed && !self.context.facts.is_trivial(ty) {
                copies.push(value);
            }
        }
        builder.jump(suspension.rest, &[]);
        function.blocks[Function::ENTRY].insts.extend(suspension.closures.iter().cloned());
        for block in function.reverse_postorder() {
            if function.blocks[block].terminator.kind == TerminatorKind::Return {
                let mut builder = function.at_end(block, suspension.location.clone());
                copies.iter().for_each(|&copy| builder.destroy(copy));
                heap.iter().for_each(|&heap| builder.effect(Op::Deallocate, &[heap]));
            }
        }
        function.compact();
        function
    }
}

fn frame_address(builder: &mut Builder<'_>, buffer: Value, heap: Option<Value>, frame_type: Type) -> Value {
    match heap {
        Some(heap) => builder.address(Op::BoxAddress, &[heap], frame_type),
        None => builder.address(Op::PointerToAddress, &[buffer], frame_type),
    }
}

/// Moves what follows each yield to a block that nothing reaches.
fn cut_yields(function: &mut Function) -> Vec<Suspension> {
    let mut suspensions = Vec::new();
    for block in function.reverse_postorder() {
        let Some(index) = function.blocks[block].insts.iter().position(|inst| inst.op == Op::Yield) else {
            continue;
        };
        let rest = function.add_block();
        let mut insts = function.blocks[block].insts.split_off(index);
        let Inst { operands, location, .. } = insts.remove(0);
        let unreachable = function.blocks[rest].terminator.clone();
        function.blocks[rest].terminator =
            std::mem::replace(&mut function.blocks[block].terminator, unreachable);
        function.blocks[rest].insts = insts;
        suspensions.push(Suspension {
            block,
            yielded: operands[0],
            location,
            rest,
            saved: Vec::new(),
            closures: Vec::new(),
        });
    }
    suspensions
}

/// The values from before a yield that are needed after it. Notes the closures that must be made again.
fn find_saved(function: &Function, suspension: &mut Suspension) -> IndexSet<Value> {
    let (mut used, mut defined, mut seen) = (IndexSet::new(), EntitySet::new(), EntitySet::new());
    let mut pending = vec![suspension.rest];
    while let Some(block) = pending.pop() {
        let data = &function.blocks[block];
        defined.extend(data.params.iter().chain(data.insts.iter().flat_map(|inst| &inst.results)).copied());
        used.extend(data.insts.iter().flat_map(|inst| &inst.operands).copied().chain(data.terminator.uses()));
        pending.extend(function.successors(block).filter(|&next| seen.insert(next)));
    }
    if function.ownership(suspension.yielded) != Ownership::Address {
        used.insert(suspension.yielded);
    }
    let closures: Vec<&Inst> =
        function.insts().filter(|inst| matches!(inst.op, Op::MakeClosure { on_stack: true, .. })).collect();
    for closure in closures.into_iter().rev() {
        if used.contains(&closure.results[0]) && defined.insert(closure.results[0]) {
            used.extend(closure.operands.iter().copied());
            suspension.closures.insert(0, closure.clone());
        }
    }
    used.retain(|&value| !defined.contains(value));
    used
}
