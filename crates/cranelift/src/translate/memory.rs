//! Translates addresses, and all that reads or writes memory.

use std::iter;

use apus_lir::{Access, AtomicOp, Type, Value};
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{self, AtomicRmwOp, InstBuilder, MemFlags, Opcode, types};
use smallvec::SmallVec;

use super::Translator;
use super::operands::{Base, Operand};
use crate::target::container;

const PLAIN: MemFlags = MemFlags::new().with_notrap();
/// More bytes than this are copied or filled by the C library.
const LARGEST_UNROLLED: u128 = 128;
/// Copies up to this size go by words, which is how the bytes were most likely written: a wider load would have to
/// wait for those stores.
const LARGEST_BY_WORDS: u128 = 80;
/// Leaves room to add an offset within one access.
const LARGEST_OFFSET: i64 = 1 << 30;

/// Offsets and types that cover `size` bytes, none of more than `widest`.
fn pieces(size: u32, widest: u32) -> impl Iterator<Item = (i32, ir::Type)> {
    let mut done = 0;
    iter::from_fn(move || {
        let (offset, width) = (done, 1 << (size - done).min(widest).checked_ilog2()?);
        done += width;
        Some((offset as i32, if width == 16 { types::I8X16 } else { container(Type::Int(8 * width as u8)) }))
    })
}

impl Translator<'_> {
    fn split(&mut self, address: Value) -> (Base, i32) {
        match self.operand(address) {
            Operand::Address(base, offset) => (base, offset),
            other => (Base::Computed(self.materialize(other, types::I64)), 0),
        }
    }

    fn place(&mut self, address: Value) -> (ir::Value, i32) {
        let (base, offset) = self.split(address);
        (self.base(base), offset)
    }

    pub(super) fn index(&mut self, base: Value, index: Value, stride: u64) -> Operand {
        let (base, offset) = self.split(base);
        if let Operand::Constant(index) = self.operand(index) {
            let total = (index as i64).wrapping_mul(stride as i64).wrapping_add(offset.into());
            if (-LARGEST_OFFSET..LARGEST_OFFSET).contains(&total) {
                return Operand::Address(base, total as i32);
            }
        }
        let (base, index) = (self.base(base), self.value(index));
        let distance = if stride.is_power_of_two() {
            self.shift(Opcode::Ishl, index, stride.ilog2())
        } else {
            self.apply_with(Opcode::Imul, index, stride.into())
        };
        Operand::Address(Base::Computed(self.cursor.ins().iadd(base, distance)), offset)
    }

    pub(super) fn load(&mut self, ty: Type, address: Value, access: Access) -> ir::Value {
        let (base, offset) = self.place(address);
        let flags = if access.volatile { MemFlags::new() } else { PLAIN };
        let whole = container(ty);
        let value = if ty.bytes() == whole.bytes() {
            self.cursor.ins().load(whole, flags, base, offset)
        } else {
            let zero = self.constant(whole, 0);
            pieces(ty.bytes(), 8).fold(zero, |lower, (start, piece)| {
                let piece = self.cursor.ins().load(piece, flags, base, offset + start);
                let piece = self.fit(piece, whole, false);
                let piece = self.shift(Opcode::Ishl, piece, 8 * start as u32);
                self.cursor.ins().bor(lower, piece)
            })
        };
        if ty == Type::I1 || ty.bits().is_multiple_of(8) { value } else { self.wrap(value, ty) }
    }

    pub(super) fn store(&mut self, value: Value, address: Value) {
        let (ty, value, (base, offset)) = (self.type_of(value), self.value(value), self.place(address));
        if ty.bytes() == container(ty).bytes() {
            self.cursor.ins().store(PLAIN, value, base, offset);
            return;
        }
        for (start, piece) in pieces(ty.bytes(), 8) {
            let shifted = self.shift(Opcode::Ushr, value, 8 * start as u32);
            let piece = self.fit(shifted, piece, false);
            self.cursor.ins().store(PLAIN, piece, base, offset + start);
        }
    }

    /// Everything is read before anything is written, so the two places may overlap.
    pub(super) fn copy_memory(&mut self, destination: Value, source: Value, size: Value) {
        let Operand::Constant(size @ ..=LARGEST_UNROLLED) = self.operand(size) else {
            let arguments = self.values(&[destination, source, size]);
            self.call_library("memmove", &arguments, types::I64);
            return;
        };
        let (base, offset) = self.place(source);
        let loaded: SmallVec<[(i32, ir::Value); 12]> =
            pieces(size as u32, if size > LARGEST_BY_WORDS { 16 } else { 8 })
                .map(|(start, piece)| (start, self.cursor.ins().load(piece, PLAIN, base, offset + start)))
                .collect();
        let (base, offset) = self.place(destination);
        for (start, piece) in loaded {
            self.cursor.ins().store(PLAIN, piece, base, offset + start);
        }
    }

    pub(super) fn fill_memory(&mut self, destination: Value, byte: Value, size: Value) {
        if let (Operand::Constant(byte), Operand::Constant(size @ ..=LARGEST_UNROLLED)) =
            (self.operand(byte), self.operand(size))
        {
            let (base, offset) = self.place(destination);
            for (start, piece) in pieces(size as u32, 8) {
                let piece = self.constant(piece, u128::from_le_bytes([byte as u8; 16]));
                self.cursor.ins().store(PLAIN, piece, base, offset + start);
            }
        } else {
            let [destination, byte, size] = [destination, byte, size].map(|operand| self.value(operand));
            let byte = self.fit(byte, types::I32, false);
            self.call_library("memset", &[destination, byte, size], types::I64);
        }
    }

    /// One bit for each of 16 bytes: whether it equals `byte`, or without one, its top bit.
    pub(super) fn test_bytes(&mut self, group: Value, byte: Option<Value>) -> ir::Value {
        let (base, offset) = self.place(group);
        let mut lanes = self.cursor.ins().load(types::I8X16, PLAIN, base, offset);
        if let Some(byte) = byte {
            let byte = self.value(byte);
            let wanted = self.cursor.ins().splat(types::I8X16, byte);
            lanes = self.cursor.ins().icmp(IntCC::Equal, lanes, wanted);
        }
        self.cursor.ins().vhigh_bits(types::I16, lanes)
    }

    pub(super) fn atomic_load(&mut self, ty: Type, address: Value) -> ir::Value {
        let address = self.value(address);
        self.cursor.ins().atomic_load(container(ty), PLAIN, address)
    }

    pub(super) fn atomic_update(&mut self, op: AtomicOp, address: Value, operand: Value) -> ir::Value {
        let op = match op {
            AtomicOp::Exchange => AtomicRmwOp::Xchg,
            AtomicOp::Add => AtomicRmwOp::Add,
            AtomicOp::And => AtomicRmwOp::And,
            AtomicOp::Or => AtomicRmwOp::Or,
            AtomicOp::Xor => AtomicRmwOp::Xor,
        };
        let (ty, address, operand) =
            (container(self.type_of(operand)), self.value(address), self.value(operand));
        self.cursor.ins().atomic_rmw(ty, PLAIN, op, address, operand)
    }

    pub(super) fn compare_exchange(&mut self, operands: [Value; 3]) -> ir::Value {
        let [address, expected, desired] = operands.map(|operand| self.value(operand));
        self.cursor.ins().atomic_cas(PLAIN, address, expected, desired)
    }
}
