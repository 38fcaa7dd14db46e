//! Builds addresses, loads and stores.

use crate::{Access, AtomicOp, Builder, Instruction, Region, StackSlot, Type, Value, ValueKind};

impl Builder {
    /// The address of uninitialized memory in the function's frame.
    pub fn stack_slot(&mut self, size: u64, alignment: u32) -> Value {
        self.new_value(Type::Ptr, ValueKind::StackSlot(StackSlot { size, alignment }))
    }

    /// Optional: a slot that has these marks holds nothing outside them, and may share its memory.
    #[track_caller]
    pub fn begin_lifetime(&mut self, slot: Value) {
        self.expect_slot(slot);
        self.emit(Instruction::BeginLifetime(slot), []);
    }

    #[track_caller]
    pub fn end_lifetime(&mut self, slot: Value) {
        self.expect_slot(slot);
        self.emit(Instruction::EndLifetime(slot), []);
    }

    /// `base + index * stride` for a signed 64-bit index. The result must lie in the allocation that
    /// `base` points into, or just past it. Other pointer arithmetic goes through integers.
    #[track_caller]
    pub fn index(&mut self, base: Value, index: Value, stride: u64) -> Value {
        self.expect_type(base, Type::Ptr);
        self.expect_type(index, Type::I64);
        if stride == 0 || self.as_constant(index) == Some(0) {
            return base;
        }
        self.emit_value(Instruction::Index { base, index, stride }, Type::Ptr)
    }

    /// `base + bytes`, under the rule of [`Builder::index`].
    #[track_caller]
    pub fn offset(&mut self, base: Value, bytes: u64) -> Value {
        let bytes = self.int(Type::I64, bytes);
        self.index(base, bytes, 1)
    }

    /// Reads a `ty` at `base + offset`.
    #[track_caller]
    pub fn load(&mut self, ty: Type, base: Value, offset: u64, access: Access) -> Value {
        let address = self.offset(base, offset);
        self.emit_value(Instruction::Load { address, access }, ty)
    }

    /// Writes `value` at `base + offset`.
    #[track_caller]
    pub fn store(&mut self, value: Value, base: Value, offset: u64, access: Access) {
        let address = self.offset(base, offset);
        self.emit(Instruction::Store { value, address, access }, []);
    }

    /// Copies `size` bytes between places that are either disjoint or the same.
    #[track_caller]
    pub fn copy_memory(&mut self, destination: Value, source: Value, size: Value, alignment: u32) {
        self.expect_types(&[destination, source, size], [Type::Ptr, Type::Ptr, Type::I64].into_iter());
        self.emit(Instruction::CopyMemory { destination, source, size, alignment, may_overlap: false }, []);
    }

    /// Copies `size` bytes between places that may overlap.
    #[track_caller]
    pub fn move_memory(&mut self, destination: Value, source: Value, size: Value, alignment: u32) {
        self.expect_types(&[destination, source, size], [Type::Ptr, Type::Ptr, Type::I64].into_iter());
        self.emit(Instruction::CopyMemory { destination, source, size, alignment, may_overlap: true }, []);
    }

    #[track_caller]
    pub fn fill_memory(&mut self, destination: Value, byte: Value, size: Value, alignment: u32) {
        self.expect_types(&[destination, byte, size], [Type::Ptr, Type::I8, Type::I64].into_iter());
        self.emit(Instruction::FillMemory { destination, byte, size, alignment }, []);
    }

    /// An `I16` whose bit `i` is set where byte `i` of the 16 bytes at `group` equals `byte`.
    #[track_caller]
    pub fn match_bytes(&mut self, group: Value, byte: Value) -> Value {
        self.expect_types(&[group, byte], [Type::Ptr, Type::I8].into_iter());
        self.emit_value(Instruction::MatchBytes { group, byte }, Type::I16)
    }

    /// An `I16` whose bit `i` is the top bit of byte `i` of the 16 bytes at `group`.
    #[track_caller]
    pub fn top_bits_of_bytes(&mut self, group: Value) -> Value {
        self.expect_type(group, Type::Ptr);
        self.emit_value(Instruction::TopBitsOfBytes { group }, Type::I16)
    }

    /// The compiler moves no access across this point, whatever its region. It costs no machine code.
    /// Memory may pass from one region to another only across a barrier.
    pub fn memory_barrier(&mut self) {
        self.emit(Instruction::MemoryBarrier, []);
    }

    /// Atomic operations take naturally aligned integers of 1, 2, 4 or 8 bytes. All are sequentially consistent,
    /// except [`Builder::atomic_store`].
    #[track_caller]
    pub fn atomic_load(&mut self, ty: Type, address: Value) -> Value {
        self.expect_type(address, Type::Ptr);
        self.emit_value(Instruction::AtomicLoad { address }, ty)
    }

    /// Has release ordering. A sequentially consistent store is an exchange.
    #[track_caller]
    pub fn atomic_store(&mut self, value: Value, address: Value) {
        self.expect_type(address, Type::Ptr);
        self.emit(Instruction::AtomicStore { value, address }, []);
    }

    /// Returns what was there before.
    #[track_caller]
    pub fn atomic_update(&mut self, op: AtomicOp, address: Value, operand: Value) -> Value {
        self.atomic_update_in(Region::Unknown, op, address, operand)
    }

    /// In a numbered region it need not be ordered with any access to another.
    #[track_caller]
    pub fn atomic_update_in(
        &mut self,
        region: Region,
        op: AtomicOp,
        address: Value,
        operand: Value,
    ) -> Value {
        self.expect_type(address, Type::Ptr);
        self.emit_value(Instruction::AtomicUpdate { op, address, operand, region }, self.type_of(operand))
    }

    /// Stores `desired` if `expected` is there, and returns what was there.
    #[track_caller]
    pub fn compare_exchange(&mut self, address: Value, expected: Value, desired: Value) -> Value {
        let ty = self.type_of(desired);
        self.expect_types(&[address, expected], [Type::Ptr, ty].into_iter());
        self.emit_value(Instruction::CompareExchange { address, expected, desired }, ty)
    }

    /// A sequentially consistent fence between threads.
    pub fn fence(&mut self) {
        self.emit(Instruction::Fence, []);
    }

    #[track_caller]
    fn expect_slot(&self, value: Value) {
        assert!(matches!(self.kind_of(value), ValueKind::StackSlot(_)), "{value} is not a stack slot");
    }
}
