//! Cuts huge functions into pieces, since a back end's time grows faster than the size of a function.
//!
//! ```text
//! f():  a; b; c    =>    f():  entry = 0; entry = f1(values, slots, entry); entry = f2(values, slots, entry)
//! ```
//!
//! No loop is cut, so control only passes on to later pieces. A piece runs if `entry` is the number of one of its
//! blocks, and returns where to go on. What two pieces share is in the original function's frame: the values in one
//! area, whose address goes nowhere else, and the stack slots in another.

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashMap;

use crate::slot_uses::{Uses, slot_uses};
use crate::slots::{Space, definitions, pass_through_slots, room_for};
use crate::{
    Access, Attributes, Block, BlockData, Body, Builder, Function, FunctionId, Inline, Instruction, Module,
    Param, Signature, Statement, Terminator, Type, Value, ValueKind, Values,
};

/// In statements, of which a call counts as several, since it may be inlined.
const LARGEST_FUNCTION: usize = 16_000;
const PIECE_SIZE: usize = 2_500;
const CALL_SIZE: usize = 8;
/// Longer blocks are split first, so that a piece can end in one.
const LONGEST_BLOCK: usize = 200;

const VALUES: usize = 0;
const SLOTS: usize = 1;
const ENTRY: usize = 2;

pub fn outline_huge_functions(module: &mut Module) {
    let is_huge = |body: &Body| body.blocks.values().map(size_of_block).sum::<usize>() > LARGEST_FUNCTION;
    let huge = module.functions().filter(|(_, function)| function.body.as_ref().is_some_and(is_huge));
    for id in huge.map(|(id, _)| id).collect::<Vec<_>>() {
        outline(module, id);
    }
}

pub(crate) fn size_of_block(block: &BlockData) -> usize {
    let size = |statement: &Statement| {
        if matches!(statement.instruction, Instruction::Call { .. }) { CALL_SIZE } else { 1 }
    };
    1 + block.statements.iter().map(size).sum::<usize>()
}

fn outline(module: &mut Module, id: FunctionId) {
    let mut body = module[id].body.take().expect("it was chosen for its body");
    split_long_blocks(&mut body);
    let pieces = cut(&body);
    if pieces.len() == 1 {
        return module.define_function(id, body);
    }
    let (name, signature) = (module[id].name.clone(), module[id].signature.clone());
    let plan = Plan::new(body, module, &pieces, &signature);

    let mut b = Builder::new(&signature);
    let areas = plan.areas.map(|area| b.stack_slot(area.size.max(1), area.alignment.max(1)));
    for (param, &offset) in b.params().into_iter().zip(&plan.entries[&Block::ENTRY].offsets) {
        b.store(param, areas[VALUES], offset, Access::ANY);
    }
    let mut entry = b.int(Type::I32, plan.entries[&Block::ENTRY].number);
    let mut piece_signature = Signature::internal([Type::Ptr, Type::Ptr, Type::I32], [Type::I32]);
    piece_signature.params[VALUES] = Param { no_alias: true, ..Type::Ptr.into() };
    for blocks in &pieces {
        let attributes = Attributes { inline: Inline::Never, ..Attributes::default() };
        let piece = module
            .declare_function(Function::new(&name, piece_signature.clone()).with_attributes(attributes));
        module.define_function(piece, plan.build(blocks, &piece_signature));
        entry = b.call(module, piece, &[areas[VALUES], areas[SLOTS], entry])[0];
    }
    let results = signature.results.iter().zip(&plan.exit.offsets);
    let results: Values =
        results.map(|(result, &offset)| b.load(result.ty, areas[VALUES], offset, Access::ANY)).collect();
    b.ret(&results);
    module.define_function(id, b.finish());
}

fn split_long_blocks(body: &mut Body) {
    for block in body.reachable_blocks() {
        while body.blocks[block].statements.len() > LONGEST_BLOCK {
            let data = &mut body.blocks[block];
            let statements = data.statements.split_off(data.statements.len() - LONGEST_BLOCK);
            let rest = BlockData { params: Values::new(), statements, terminator: data.terminator.take() };
            body.blocks[block].terminator = Some(Terminator::Jump(body.blocks.push(rest).into()));
        }
    }
}

/// The blocks of each piece.
fn cut(body: &Body) -> Vec<Vec<Block>> {
    let order = body.reachable_blocks();
    let mut ranks: SecondaryMap<Block, usize> = SecondaryMap::new();
    order.iter().enumerate().for_each(|(rank, &block)| ranks[block] = rank);
    let mut last_jumps: SecondaryMap<Block, usize> = SecondaryMap::new();
    for &block in &order {
        body.successors(block).into_iter().for_each(|next| last_jumps[next] = ranks[block]);
    }
    let (mut pieces, mut size, mut loop_end) = (vec![Vec::new()], 0, 0);
    for (rank, &block) in order.iter().enumerate() {
        if size >= PIECE_SIZE && rank > loop_end {
            pieces.push(Vec::new());
            size = 0;
        }
        pieces.last_mut().expect("there is one from the start").push(block);
        size += size_of_block(&body.blocks[block]);
        loop_end = loop_end.max(last_jumps[block]);
    }
    pieces
}

/// A block that is reached from another piece, or the end of the function.
struct Entry {
    number: u32,
    /// Of its arguments, among the values.
    offsets: Vec<u64>,
}

struct Plan {
    body: Body,
    piece_of: SecondaryMap<Block, usize>,
    entries: FxHashMap<Block, Entry>,
    exit: Entry,
    /// The area and the offset of each slot that has moved to one.
    moved: FxHashMap<Value, (usize, u64)>,
    areas: [Space; 2],
}

impl Plan {
    fn new(mut body: Body, module: &Module, pieces: &[Vec<Block>], signature: &Signature) -> Plan {
        let mut piece_of: SecondaryMap<Block, usize> = SecondaryMap::new();
        let order: Vec<Block> = pieces.concat();
        for (piece, blocks) in pieces.iter().enumerate() {
            blocks.iter().for_each(|&block| piece_of[block] = piece);
        }
        let (mut areas, mut moved) = ([Space::default(); 2], FxHashMap::default());
        for &block in &order {
            body.blocks[block].statements.retain(|statement| !statement.instruction.marks_lifetime());
        }
        for (slot, Uses { blocks, escapes, derivations, .. }) in slot_uses(&mut body, module, &order) {
            let mut users = blocks.iter().chain(&derivations).map(|&block| piece_of[block]);
            let first = users.next();
            if let ValueKind::StackSlot(room) = body.kind_of(slot)
                && (!escapes.is_empty() || users.any(|piece| Some(piece) != first))
            {
                moved.insert(slot, (SLOTS, areas[SLOTS].take(room)));
            }
        }

        let (homes, mut crossing) = (definitions(&body, order.iter().copied()), FxHashMap::default());
        for &block in &order {
            body.blocks[block].for_each_operand(&mut |&mut value| {
                crossing.extend(
                    homes
                        .get(&value)
                        .filter(|&&home| piece_of[home] != piece_of[block])
                        .map(|&home| (value, home)),
                )
            });
        }
        let mut slots: Vec<(Value, Value)> = pass_through_slots(&mut body, &crossing).into_iter().collect();
        slots.sort_unstable();
        for (value, slot) in slots {
            moved.insert(slot, (VALUES, areas[VALUES].take(room_for(body.type_of(value)))));
        }

        let mut entry = |number: usize, types: Vec<Type>| Entry {
            number: number as u32,
            offsets: types.into_iter().map(|ty| areas[VALUES].take(room_for(ty))).collect(),
        };
        let exit = entry(0, signature.results.iter().map(|result| result.ty).collect());
        let edges =
            order.iter().flat_map(|&block| body.successors(block).into_iter().map(move |next| (block, next)));
        let entered = edges.filter(|&(block, next)| piece_of[block] != piece_of[next]).map(|(_, next)| next);
        let mut entries = FxHashMap::default();
        for block in [Block::ENTRY].into_iter().chain(entered) {
            let (number, params) = (entries.len() + 1, &body.blocks[block].params);
            entries
                .entry(block)
                .or_insert_with(|| entry(number, params.iter().map(|&param| body.type_of(param)).collect()));
        }
        Plan { body, piece_of, entries, exit, moved, areas }
    }

    fn build(&self, blocks: &[Block], signature: &Signature) -> Body {
        let mut b = Builder::new(signature);
        b.set_location(self.body.location);
        let copies: FxHashMap<Block, Block> = blocks.iter().map(|&block| (block, b.new_block())).collect();
        let mut renamed: FxHashMap<Value, Value> = FxHashMap::default();
        for &block in blocks {
            let mut data = self.body.blocks[block].clone();
            b.switch_to(Block::ENTRY);
            let mut rename = |value: &mut Value| {
                *value = *renamed.entry(*value).or_insert_with(|| match self.moved.get(value) {
                    Some(&(area, offset)) => b.offset(b.param(area), offset),
                    None => b.body_mut().values.push(self.body.values[*value]),
                })
            };
            data.params.iter_mut().for_each(&mut rename);
            data.statements.iter_mut().flat_map(|statement| &mut statement.results).for_each(&mut rename);
            data.for_each_operand(&mut rename);

            let mut leave = |entry: &Entry, arguments: &[Value]| {
                let leaving = b.new_block();
                b.switch_to(leaving);
                for (&argument, &offset) in arguments.iter().zip(&entry.offsets) {
                    b.store(argument, b.param(VALUES), offset, Access::ANY);
                }
                let number = b.int(Type::I32, entry.number);
                b.ret(&[number]);
                leaving.into()
            };
            for target in data.terminator.iter_mut().flat_map(Terminator::targets_mut) {
                match self.piece_of[target.block] == self.piece_of[block] {
                    true => target.block = copies[&target.block],
                    false => *target = leave(&self.entries[&target.block], &target.arguments),
                }
            }
            if let Some(Terminator::Return(results)) = &data.terminator {
                data.terminator = Some(Terminator::Jump(leave(&self.exit, results)));
            }
            b.body_mut().blocks[copies[&block]] = data;
        }

        let mut cases = Vec::new();
        for (block, entry) in
            blocks.iter().filter_map(|block| Some((copies[block], self.entries.get(block)?)))
        {
            let arriving = b.new_block();
            b.switch_to(arriving);
            let params = b.block_params(block).into_iter().zip(&entry.offsets);
            let arguments: Values = params
                .map(|(param, &offset)| b.load(b.type_of(param), b.param(VALUES), offset, Access::ANY))
                .collect();
            b.jump(block.with(&arguments));
            cases.push((entry.number.into(), arriving));
        }
        let passing = b.new_block();
        b.switch_to(passing);
        b.ret(&[b.param(ENTRY)]);
        b.switch_to(Block::ENTRY);
        b.switch(b.param(ENTRY), cases, passing);
        b.finish()
    }
}
