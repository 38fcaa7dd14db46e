//! Translates a function to Cranelift's IR. This file has the walk over its blocks, and over those of the callees
//! that are inlined into it.

mod branches;
mod calls;
mod distance;
mod floats;
mod integers;
mod memory;
mod operands;

use std::mem;

use apus_lir::{Block, Body, Conversion, FunctionId, Instruction, Location, Statement, Type, Value};
use cranelift_codegen::cursor::{Cursor, FuncCursor};
use cranelift_codegen::ir::{self, InstBuilder, SourceLoc, TrapCode};
use cranelift_entity::{EntitySet, SecondaryMap};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::code::Reference;
use crate::{Job, target};
use distance::Distances;
use operands::{Base, Operand};

const UNREACHABLE: TrapCode = TrapCode::unwrap_user(1);

type Operands = SmallVec<[Operand; 4]>;

/// What the numbers in the translated function stand for.
#[derive(Default)]
pub(crate) struct Notes {
    pub references: Vec<Reference>,
    pub locations: Vec<Location>,
    /// The stack slots of variables.
    pub slots: Vec<(Value, ir::StackSlot)>,
}

struct Translator<'a> {
    job: &'a Job<'a>,
    cursor: FuncCursor<'a>,
    notes: Notes,
    distances: Distances,
    callees: FxHashMap<Reference, ir::FuncRef>,
    globals: FxHashMap<Reference, ir::GlobalValue>,
    /// The function, and then the callees that are being inlined.
    active: Vec<FunctionId>,
    /// Whether the current block is reached only along unlikely edges.
    is_cold: bool,
    location: Option<Location>,
    frame: Frame<'a>,
}

/// One body under translation.
struct Frame<'a> {
    body: &'a Body,
    values: SecondaryMap<Value, Option<Operand>>,
    blocks: SecondaryMap<Block, Option<ir::Block>>,
    /// Blocks that an edge has reached. Taking the likely ones first leaves exactly the cold ones for last.
    likely: Vec<Block>,
    unlikely: Vec<Block>,
    done: EntitySet<Block>,
    /// Where an inlined body goes when it returns.
    exit: Option<ir::Block>,
}

impl<'a> Frame<'a> {
    fn new(body: &'a Body, arguments: &[Operand]) -> Self {
        let mut values = SecondaryMap::new();
        values.resize(body.values.len());
        for (&param, &argument) in body.blocks[Block::ENTRY].params.iter().zip(arguments) {
            values[param] = Some(argument);
        }
        let (blocks, done) = (SecondaryMap::new(), EntitySet::new());
        Frame { body, values, blocks, likely: Vec::new(), unlikely: Vec::new(), done, exit: None }
    }
}

pub(crate) fn translate(job: &Job, id: FunctionId, out: &mut ir::Function) -> Notes {
    let function = &job.module[id];
    out.signature = target::signature(&function.signature, false);
    let entry = out.dfg.make_block();
    let params = function.signature.params.iter();
    let arguments: Operands =
        params.map(|param| out.dfg.append_block_param(entry, target::container(param.ty)).into()).collect();
    let mut cursor = FuncCursor::new(out);
    cursor.insert_block(entry);
    let Some(body) = &function.body else {
        cursor.ins().trap(UNREACHABLE);
        return Notes::default();
    };
    let mut translator = Translator {
        job,
        cursor,
        notes: Notes::default(),
        distances: Distances::default(),
        callees: FxHashMap::default(),
        globals: FxHashMap::default(),
        active: vec![id],
        is_cold: false,
        location: body.location,
        frame: Frame::new(body, &arguments),
    };
    translator.blocks();
    for variable in &body.variables {
        if let Operand::Address(Base::Slot(slot), _) = translator.operand(variable.slot) {
            translator.notes.slots.push((variable.slot, slot));
        }
    }
    translator.notes
}

impl<'a> Translator<'a> {
    /// Translates the frame's body, starting in the current block.
    fn blocks(&mut self) {
        self.block(Block::ENTRY);
        loop {
            let likely = self.frame.likely.pop();
            let Some(block) = likely.or_else(|| self.frame.unlikely.pop()) else { return };
            self.is_cold |= likely.is_none();
            if let Some(start) = self.frame.blocks[block].filter(|_| self.frame.done.insert(block)) {
                self.start(start);
                self.block(block);
            }
        }
    }

    fn start(&mut self, block: ir::Block) {
        self.cursor.func.layout.append_block(block);
        self.cursor.goto_bottom(block);
        self.distances.enter(block);
        if self.is_cold {
            self.cursor.func.layout.set_cold(block);
        }
    }

    fn block(&mut self, block: Block) {
        let data = &self.frame.body.blocks[block];
        data.statements.iter().for_each(|statement| self.statement(statement));
        self.terminator(data.terminator.as_ref());
    }

    /// Translates the body of `callee` in place of a call.
    fn inline(&mut self, callee: FunctionId, body: &'a Body, arguments: &[Operand]) -> Operands {
        let caller = mem::replace(&mut self.frame, Frame::new(body, arguments));
        let (was_cold, location) = (self.is_cold, self.location);
        self.active.push(callee);
        let entry = &body.blocks[Block::ENTRY];
        let results = if let Some(apus_lir::Terminator::Return(results)) = &entry.terminator {
            entry.statements.iter().for_each(|statement| self.statement(statement));
            results.iter().map(|&result| self.operand(result)).collect()
        } else {
            let exit = self.cursor.func.dfg.make_block();
            self.frame.exit = Some(exit);
            self.blocks();
            self.is_cold = was_cold;
            self.start(exit);
            let results = self.job.module[callee].signature.results.iter();
            results.map(|result| self.add_block_param(exit, result.ty)).collect()
        };
        self.active.pop();
        (self.frame, self.location) = (caller, location);
        results
    }

    fn add_block_param(&mut self, block: ir::Block, ty: Type) -> Operand {
        self.cursor.func.dfg.append_block_param(block, target::container(ty)).into()
    }

    /// Gives the current location to the instructions that follow.
    fn mark_location(&mut self) {
        let Some(location) = self.location else { return };
        if self.notes.locations.last() != Some(&location) {
            self.notes.locations.push(location);
        }
        self.cursor.set_srcloc(SourceLoc::new(self.notes.locations.len() as u32 - 1));
    }

    fn statement(&mut self, statement: &'a Statement) {
        self.location = statement.location.or(self.location);
        if self.job.module.debug.is_complete {
            self.mark_location();
        }
        let results = &statement.results[..];
        let result = match statement.instruction {
            Instruction::Call { ref callee, ref arguments } => {
                let values = self.call(callee, arguments, results);
                return self.define(results, &values);
            }
            Instruction::Overflowing(op, left, right) => {
                let (wrapped, overflowed) = self.overflowing(op, left, right);
                return self.define(results, &[wrapped.into(), overflowed.into()]);
            }
            Instruction::Binary(op, left, right) if self.type_of(left).is_float() => {
                self.float_binary(op, left, right).into()
            }
            Instruction::Binary(op, left, right) => self.integer_binary(op, left, right),
            Instruction::Unary(op, operand) if self.type_of(operand).is_float() => {
                self.float_unary(op, operand).into()
            }
            Instruction::Unary(op, operand) => self.integer_unary(op, operand).into(),
            Instruction::MultiplyAdd(left, right, addend) => self.multiply_add([left, right, addend]).into(),
            Instruction::Compare(condition, left, right) => self.compare(condition, left, right),
            Instruction::CompareFloats(condition, left, right) => {
                self.compare_floats(condition, left, right).into()
            }
            Instruction::Convert(conversion, operand) => {
                self.convert(conversion, operand, self.type_of(results[0]))
            }
            Instruction::Select { condition, if_true, if_false } => match self.operand(condition) {
                Operand::Constant(bits) => self.operand(if bits == 0 { if_false } else { if_true }),
                _ => {
                    let [condition, if_true, if_false] =
                        [condition, if_true, if_false].map(|it| self.value(it));
                    self.cursor.ins().select(condition, if_true, if_false).into()
                }
            },
            Instruction::Index { base, index, stride } => self.index(base, index, stride),
            Instruction::Load { address, access } => {
                self.load(self.type_of(results[0]), address, access).into()
            }
            Instruction::Store { value, address, .. } | Instruction::AtomicStore { value, address } => {
                // Cranelift keeps stores in order, and on x86 each is a release.
                return self.store(value, address);
            }
            Instruction::CopyMemory { destination, source, size, .. } => {
                return self.copy_memory(destination, source, size);
            }
            Instruction::FillMemory { destination, byte, size, .. } => {
                return self.fill_memory(destination, byte, size);
            }
            Instruction::MatchBytes { group, byte } => self.test_bytes(group, Some(byte)).into(),
            Instruction::TopBitsOfBytes { group } => self.test_bytes(group, None).into(),
            Instruction::AtomicLoad { address } => self.atomic_load(self.type_of(results[0]), address).into(),
            Instruction::AtomicUpdate { op, address, operand, .. } => {
                self.atomic_update(op, address, operand).into()
            }
            Instruction::CompareExchange { address, expected, desired } => {
                self.compare_exchange([address, expected, desired]).into()
            }
            Instruction::Fence => {
                self.cursor.ins().fence();
                return;
            }
            Instruction::Assume(_)
            | Instruction::BeginLifetime(_)
            | Instruction::EndLifetime(_)
            | Instruction::MemoryBarrier => return,
        };
        self.define(results, &[result]);
    }

    fn convert(&mut self, conversion: Conversion, operand: Value, to: Type) -> Operand {
        let from = self.type_of(operand);
        match conversion {
            Conversion::Truncate
            | Conversion::ZeroExtend
            | Conversion::PointerToInt
            | Conversion::IntToPointer => self.resize(operand, to, false),
            Conversion::SignExtend => self.resize(operand, to, true),
            Conversion::Bitcast => {
                let value = self.value(operand);
                self.bitcast(value, target::container(to)).into()
            }
            Conversion::FloatTruncate | Conversion::FloatExtend => {
                let value = self.value(operand);
                self.resize_float(value, from, to).into()
            }
            Conversion::FloatToSigned => self.float_to_integer(operand, to, true).into(),
            Conversion::FloatToUnsigned => self.float_to_integer(operand, to, false).into(),
            Conversion::SignedToFloat => self.integer_to_float(operand, to, true).into(),
            Conversion::UnsignedToFloat => self.integer_to_float(operand, to, false).into(),
        }
    }
}
