//! Turns the functions that may suspend into state machines.
//!
//! Such a function is called as any other, and keeps its values in registers for as long as nothing suspends. When
//! something does, it returns at once, and a flag says that the stack is unwinding. Each caller then saves what it
//! still needs in a frame on the heap, adds that to a chain, and returns too:
//!
//! ```text
//!                          f(x):  return machine(null, null, x)
//! f(x):  r = call g()      machine(frame, results, x):
//!        return r + x  =>         if frame { x = frame.x; r = results.r; goto after }
//!                                 r = call g()
//!                                 if unwinding { frame = save(frame, resume); frame.x = x; return 0 }
//!                          after: free frame; return r + x
//!                          resume(frame, results):  results.r = machine(frame, results, undefined)
//! ```
//!
//! Whoever has the chain resumes its frames one by one, innermost first, with one buffer for their results. A stack
//! slot whose address must outlast a suspension lies in the frame, and then the frame is made on entry.

mod survivors;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::slots::{Space, definitions, pass_through_slots, room_for};
use crate::{
    Access, Block, BlockData, Body, Builder, Convention, Function, FunctionId, Inline, Instruction,
    IntCondition, Likelihood, Location, Module, Signature, Statement, Terminator, Type, Value, ValueKind,
    Values,
};
use survivors::Survivors;

/// A value that outlives more suspensions than this is stored in the frame once, which keeps the code linear.
const MOST_SAVES: usize = 8;
/// In statements. A machine up to this size is inlined into both its callers, which leaves the usual path clean.
const LARGEST_COPIED: usize = 120;

/// How frames are made and linked. A frame's first bytes belong to these functions.
#[derive(Clone, Copy, Debug)]
pub struct FrameServices {
    /// `() -> I1`
    pub is_unwinding: FunctionId,
    /// `(size) -> frame`, aligned to 16 if the size is a multiple of that.
    pub allocate: FunctionId,
    /// `(frame, size)`
    pub free: FunctionId,
    /// `(frame or null, size, resume function) -> frame`: adds it to the chain, and makes it first if it is null.
    pub link: FunctionId,
    pub header_size: u64,
    /// Of the buffer for results.
    pub results_size: u64,
}

/// A call that may suspend. It ends `block`, which jumps to `after`.
struct Point {
    block: Block,
    after: Block,
    results: Values,
}

pub fn make_state_machines(module: &mut Module, services: &FrameServices) {
    let may_suspend = |function: &Function| {
        function.signature.convention == Convention::Suspending && function.body.is_some()
    };
    let functions: Vec<FunctionId> =
        module.functions().filter(|(_, function)| may_suspend(function)).map(|(id, _)| id).collect();
    for function in functions {
        convert(module, function, services);
    }
}

fn convert(module: &mut Module, id: FunctionId, services: &FrameServices) {
    let mut body = module[id].body.take().expect("it was chosen for its body");
    let points = split_after_calls(&mut body, module);
    // The caller's frame can wait for the callee just as well.
    let only_forwards =
        module[id].attributes.only_forwards || points.iter().all(|point| is_last(&body, point));
    if points.is_empty() || only_forwards && !has_slots(&body) {
        return module.define_function(id, body);
    }
    let (name, signature) = (module[id].name.clone(), module[id].signature.clone());
    let param_types = signature.params.iter().map(|param| param.ty);
    let result_types = signature.results.iter().map(|result| result.ty);
    let machine_signature =
        Signature::internal([Type::Ptr; 2].into_iter().chain(param_types.clone()), result_types);
    let mut machine = Function::new(&name, machine_signature.clone());
    if body.blocks.values().map(|block| block.statements.len()).sum::<usize>() <= LARGEST_COPIED {
        machine.attributes.inline = Inline::WhenOptimizing;
    }
    let machine = module.declare_function(machine);
    let mut resume = Function::new(name, Signature::internal([Type::Ptr; 2], []));
    resume.attributes.only_resumes = true;
    let resume = module.declare_function(resume);

    // Backtraces leave out frames without a line, but a debugger would not step into them.
    let has_line = module.debug.is_complete;
    let location =
        body.location.map(|start| Location { line: if has_line { start.line } else { 0 }, ..start });
    let body = Machine::new(module, services, body, &machine_signature, &points, resume).build(&points);
    module.define_function(machine, body);

    let mut b = Builder::new(&signature);
    b.set_location(location);
    let arguments: Values = [b.null(); 2].into_iter().chain(b.params()).collect();
    let results = b.call(module, machine, &arguments);
    b.ret(&results);
    module.define_function(id, b.finish());

    let mut b = Builder::new(&module[resume].signature);
    b.set_location(location);
    let arguments: Values = b.params().into_iter().chain(param_types.map(|ty| b.undefined(ty))).collect();
    let mut buffer = Space::default();
    for result in b.call(module, machine, &arguments) {
        let offset = buffer.take(room_for(b.type_of(result)));
        b.store(result, b.param(1), offset, Access::ANY);
    }
    assert!(buffer.size <= services.results_size, "large results are returned in memory");
    b.ret(&[]);
    module.define_function(resume, b.finish());
}

fn has_slots(body: &Body) -> bool {
    body.values.values().any(|(_, kind)| matches!(kind, ValueKind::StackSlot(_)))
}

/// Whether the function does nothing after the call but return its results.
fn is_last(body: &Body, point: &Point) -> bool {
    /// A loop of empty blocks is not followed for ever.
    const MOST_JUMPS: usize = 8;
    let next = |data: &&BlockData| match &data.terminator {
        Some(Terminator::Jump(target)) if data.statements.is_empty() => Some(&body.blocks[target.block]),
        _ => None,
    };
    std::iter::successors(Some(&body.blocks[point.after]), next).take(MOST_JUMPS).any(|data| {
        data.statements.is_empty()
            && matches!(&data.terminator, Some(Terminator::Return(results)) if *results == point.results)
    })
}

fn split_after_calls(body: &mut Body, module: &Module) -> Vec<Point> {
    let mut points = Vec::new();
    for mut block in body.reachable_blocks() {
        let terminator = body.blocks[block].terminator.take();
        for statement in std::mem::take(&mut body.blocks[block].statements) {
            let results = statement.instruction.may_suspend(module).then(|| statement.results.clone());
            body.blocks[block].statements.push(statement);
            if let Some(results) = results {
                let after = body.blocks.push(BlockData::default());
                body.blocks[block].terminator = Some(Terminator::Jump(after.into()));
                points.push(Point { block, after, results });
                block = after;
            }
        }
        body.blocks[block].terminator = terminator;
    }
    points
}

struct Machine<'a> {
    module: &'a Module,
    services: &'a FrameServices,
    b: Builder,
    resume: FunctionId,
    /// Where each value that outlives a suspension is kept between blocks.
    slots: FxHashMap<Value, Value>,
    /// Offsets in the frame: of the number of the point to resume at, of slots, and of the values of each point.
    state_offset: u64,
    pinned: Vec<(Value, u64)>,
    saved: Vec<Vec<(Value, u64)>>,
    frame_size: u64,
}

impl<'a> Machine<'a> {
    fn new(
        module: &'a Module,
        services: &'a FrameServices,
        mut body: Body,
        signature: &Signature,
        points: &[Point],
        resume: FunctionId,
    ) -> Self {
        let mut homes = definitions(&body, body.reachable_blocks().into_iter());
        let Survivors { values, slots: mut pinned } = Survivors::find(&mut body, module, points, &homes);
        let results = points.iter().flat_map(|point| &point.results);
        let crossing = values.iter().map(|(value, _)| value).chain(results);
        homes = crossing.map(|&value| (value, homes[&value])).collect();
        let slots = pass_through_slots(&mut body, &homes);

        // A debugger may read a variable at any point.
        let mut unpinned: FxHashSet<Value> = body.variables.iter().map(|variable| variable.slot).collect();
        pinned.iter().for_each(|slot| _ = unpinned.remove(slot));
        pinned
            .extend(body.variables.iter().map(|variable| variable.slot).filter(|slot| unpinned.remove(slot)));

        let mut saves = vec![Vec::new(); points.len()];
        for (value, outlived) in values {
            if outlived.len() > MOST_SAVES {
                pinned.push(slots[&value]);
            } else {
                outlived.into_iter().for_each(|point| saves[point].push(value));
            }
        }
        let mut space = Space { size: services.header_size, alignment: 8 };
        let state_offset = space.take(room_for(Type::I32));
        let place = |slot: Value| match body.kind_of(slot) {
            ValueKind::StackSlot(room) => (slot, space.take(room)),
            _ => unreachable!("only slots are pinned"),
        };
        let pinned = pinned.into_iter().map(place).collect();
        let mut frame_size = 0;
        let place_all = |mut values: Vec<Value>| {
            let mut space = space;
            values.sort_by_key(|&value| body.type_of(value).bytes());
            let placed =
                values.into_iter().map(|value| (value, space.take(room_for(body.type_of(value))))).collect();
            frame_size = space.size.next_multiple_of(space.alignment.into()).max(frame_size);
            placed
        };
        let saved = saves.into_iter().map(place_all).collect();
        let frame_size = frame_size.next_multiple_of(16);
        let b = Builder::reopen(body, signature);
        Machine { module, services, b, resume, slots, state_offset, pinned, saved, frame_size }
    }

    fn build(mut self, points: &[Point]) -> Body {
        let blocks = self.b.body_mut().reachable_blocks();
        let start = self.b.new_block();
        let body = self.b.body_mut();
        body.blocks[start] = std::mem::take(&mut body.blocks[Block::ENTRY]);
        let moved = |block: Block| if block == Block::ENTRY { start } else { block };

        let restores: Vec<Block> = points.iter().map(|_| self.b.new_block()).collect();
        let frame = self.enter(start, &restores);
        for block in blocks {
            self.adapt(moved(block), frame);
        }
        for (index, (point, restore)) in points.iter().zip(restores).enumerate() {
            self.save_if_unwinding(moved(point.block), point.after, index, frame);
            self.b.switch_to(restore);
            self.restore(point, index, frame);
        }
        self.b.finish()
    }

    /// Gives the frame, which is null until the first suspension unless slots lie in it.
    fn enter(&mut self, start: Block, restores: &[Block]) -> Value {
        let b = &mut self.b;
        let given = b.add_block_param(Block::ENTRY, Type::Ptr);
        b.add_block_param(Block::ENTRY, Type::Ptr);
        let arguments: Values = b
            .block_params(start)
            .iter()
            .map(|&param| b.add_block_param(Block::ENTRY, b.type_of(param)))
            .collect();
        let (fresh, resumed, dispatch) =
            (b.new_block(), b.new_block(), b.new_block_with(&[Type::Ptr, Type::I32]));
        let is_fresh = b.compare_with(IntCondition::Equal, given, 0);
        b.branch(is_fresh, fresh, resumed);

        b.switch_to(fresh);
        let size = b.int(Type::I64, self.frame_size);
        let frame = if self.pinned.is_empty() {
            given
        } else {
            b.call(self.module, self.services.allocate, &[size])[0]
        };
        let first_state = b.int(Type::I32, restores.len() as u64);
        b.jump(dispatch.with(&[frame, first_state]));

        b.switch_to(resumed);
        let state =
            b.load(Type::I32, given, self.state_offset, Access::ANY.in_range(0, restores.len() as u64));
        b.jump(dispatch.with(&[given, state]));

        b.switch_to(dispatch);
        let (frame, state) = (b.block_params(dispatch)[0], b.block_params(dispatch)[1]);
        for &(slot, offset) in &self.pinned {
            let instruction = Instruction::Index { base: frame, index: b.int(Type::I64, offset), stride: 1 };
            let statement = Statement { instruction, results: [slot][..].into(), location: b.location() };
            b.body_mut().values[slot].1 = ValueKind::Computed;
            b.body_mut().blocks[dispatch].statements.push(statement);
        }
        for mut variable in std::mem::take(&mut b.body_mut().variables) {
            let pointer = b.stack_slot(8, 8);
            b.store(variable.slot, pointer, 0, Access::ANY);
            (variable.slot, variable.indirections) = (pointer, variable.indirections + 1);
            b.add_variable(variable);
        }
        b.switch(state, (0..).zip(restores.iter().copied()), start.with(&arguments));
        frame
    }

    /// Drops the lifetimes of slots, which a resumption would enter in the middle, and frees the frame on return.
    fn adapt(&mut self, block: Block, frame: Value) {
        let b = &mut self.b;
        let data = &mut b.body_mut().blocks[block];
        data.statements.retain(|statement| !statement.instruction.marks_lifetime());
        let is_return = |terminator: &mut Terminator| matches!(terminator, Terminator::Return(_));
        let Some(Terminator::Return(results)) = data.terminator.take_if(is_return) else { return };
        b.continue_block(block);
        let has_frame = b.compare_with(IntCondition::NotEqual, frame, 0);
        b.when(Likelihood::Unknown, has_frame, |b| {
            let size = b.int(Type::I64, self.frame_size);
            b.call(self.module, self.services.free, &[frame, size]);
        });
        b.ret(&results);
    }

    fn save_if_unwinding(&mut self, block: Block, after: Block, index: usize, frame: Value) {
        let b = &mut self.b;
        b.body_mut().blocks[block].terminator = None;
        b.continue_block(block);
        let (is_unwinding, save) = (b.call(self.module, self.services.is_unwinding, &[])[0], b.new_block());
        b.branch_with(Likelihood::Unlikely, is_unwinding, save, after);

        b.switch_to(save);
        let arguments = [frame, b.int(Type::I64, self.frame_size), b.address_of(self.resume)];
        let frame = b.call(self.module, self.services.link, &arguments)[0];
        let state = b.int(Type::I32, index as u64);
        b.store(state, frame, self.state_offset, Access::ANY);
        for &(value, offset) in &self.saved[index] {
            let current = b.load(b.type_of(value), self.slots[&value], 0, Access::ANY);
            b.store(current, frame, offset, Access::ANY);
        }
        b.ret_zeros();
    }

    fn restore(&mut self, point: &Point, index: usize, frame: Value) {
        let b = &mut self.b;
        let mut buffer = Space::default();
        let results: Vec<(Value, Value, u64)> = point
            .results
            .iter()
            .map(|&result| (result, b.param(1), buffer.take(room_for(b.type_of(result)))))
            .collect();
        let saved = self.saved[index].iter().map(|&(value, offset)| (value, frame, offset));
        for (value, base, offset) in saved.chain(results) {
            if let Some(&slot) = self.slots.get(&value) {
                let loaded = b.load(b.type_of(value), base, offset, Access::ANY);
                b.store(loaded, slot, 0, Access::ANY);
            }
        }
        b.jump(point.after);
    }
}
