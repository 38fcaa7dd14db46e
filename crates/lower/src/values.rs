//! Values in registers and in memory: taking them apart, putting them together and moving them.
//!
//! Nothing here retains or releases.

use std::rc::Rc;

use apus_lir::{self as lir, Access, Block, Value, Values};
use smallvec::smallvec;

use crate::bits::{Piece, gather};
use crate::emitter::Emitter;
use crate::repr::{Fact, Field, Repr, Scalar};

/// A Swift value, or the memory at a SIL address.
#[derive(Clone)]
pub(crate) struct Lowered {
    pub repr: Rc<Repr>,
    pub form: Form,
}

#[derive(Clone)]
pub(crate) enum Form {
    /// One for each of the type's scalars.
    Registers(Values),
    /// Stable memory keeps these bytes wherever the value can be used, even after it is destroyed: it is a
    /// stack slot that only the value's definition writes, or a parameter.
    Memory { address: Value, is_stable: bool },
}

impl Lowered {
    pub fn registers(repr: Rc<Repr>, values: &[Value]) -> Lowered {
        Lowered { repr, form: Form::Registers(values.into()) }
    }

    /// What is now at `address`, which may change.
    pub fn at(repr: Rc<Repr>, address: Value) -> Lowered {
        Lowered { repr, form: Form::Memory { address, is_stable: false } }
    }

    pub fn stable(repr: Rc<Repr>, address: Value) -> Lowered {
        Lowered { repr, form: Form::Memory { address, is_stable: true } }
    }

    fn pieces(&self, values: &[Value], offset: u64) -> impl Iterator<Item = Piece> {
        self.repr
            .scalars
            .iter()
            .flatten()
            .zip(values)
            .map(move |(scalar, &value)| (offset + scalar.offset, value))
    }
}

/// Where several paths deliver a value of one type.
#[derive(Clone)]
pub(crate) struct Merge {
    pub value: Lowered,
}

impl Emitter<'_, '_> {
    /// Uninitialized memory for a value.
    pub fn stack_slot(&mut self, repr: &Repr) -> Value {
        self.temporary(repr.layout.size, repr.layout.alignment)
    }

    pub fn size_of(&mut self, repr: &Repr) -> Value {
        self.word(repr.layout.size)
    }

    /// The address of an element of an array of `repr`.
    pub fn element_address(&mut self, base: Value, index: Value, repr: &Repr) -> Value {
        self.index(base, index, repr.layout.stride())
    }

    /// One element of a fixed array.
    pub fn element(&mut self, array: &Lowered, index: Value, repr: Rc<Repr>) -> Lowered {
        let base = self.address(array);
        let address = self.element_address(base, index, &repr);
        Lowered::at(repr, address)
    }

    pub fn undefined(&mut self, repr: Rc<Repr>) -> Lowered {
        let form = match &repr.scalars {
            Some(scalars) => {
                Form::Registers(scalars.iter().map(|scalar| self.b.undefined(scalar.ty)).collect())
            }
            None => Form::Memory { address: self.stack_slot(&repr), is_stable: true },
        };
        Lowered { repr, form }
    }

    /// A value that is never read. A trivial one may be put in an enum, which must still tell its case.
    pub fn placeholder(&mut self, repr: Rc<Repr>) -> Lowered {
        let niche = repr.layout.niche;
        if niche.count == 0 || !repr.is_trivial() {
            return self.undefined(repr);
        }
        let bytes = Scalar::bytes(niche.offset.into(), niche.size.into());
        let outside_niche = self.b.int(bytes.ty, u64::from(niche.start) + u64::from(niche.count));
        if repr.scalars.is_some() {
            return self.combine(repr, &[(bytes.offset, outside_niche)], false);
        }
        let slot = self.stack_slot(&repr);
        self.store_scalar(outside_niche, slot, bytes.offset, repr.layout.alignment);
        Lowered::stable(repr, slot)
    }

    /// Any bytes of `value`, as one scalar.
    pub fn read(&mut self, value: &Lowered, scalar: Scalar) -> Value {
        match &value.form {
            Form::Registers(values) => {
                let pieces: Vec<Piece> = value.pieces(values, 0).collect();
                gather(&mut self.b, &pieces, scalar).unwrap_or_else(|| self.b.zero(scalar.ty))
            }
            Form::Memory { address, .. } => self.load_scalar(*address, scalar, value.repr.layout.alignment),
        }
    }

    /// The value of a type that has one scalar.
    pub fn scalar(&mut self, value: &Lowered) -> Value {
        self.scalars(value)[0]
    }

    /// The first word of a reference, a class existential or a metatype, or of an optional one.
    pub fn pointer(&mut self, value: &Lowered) -> Value {
        let first = value.repr.scalars.as_ref().and_then(|scalars| scalars.first());
        let own = first.filter(|scalar| scalar.ty == lir::Type::Ptr).copied();
        self.read(value, own.unwrap_or(Scalar::pointer(0)))
    }

    /// Requires a type that has scalars.
    pub fn scalars(&mut self, value: &Lowered) -> Values {
        match &value.form {
            Form::Registers(values) => values.clone(),
            Form::Memory { .. } => {
                value.repr.scalars.iter().flatten().map(|&scalar| self.read(value, scalar)).collect()
            }
        }
    }

    /// The bytes of `value` from `offset` on, seen as a `repr`. Nothing is loaded.
    pub fn view(&mut self, value: &Lowered, offset: u64, repr: Rc<Repr>) -> Lowered {
        let form = match (&value.form, &repr.scalars) {
            (&Form::Memory { address, is_stable }, _) => {
                Form::Memory { address: self.offset(address, offset), is_stable }
            }
            (Form::Registers(_), Some(scalars)) => {
                Form::Registers(scalars.iter().map(|scalar| self.read(value, scalar.moved(offset))).collect())
            }
            (Form::Registers(_), None) => {
                let address = self.address(value);
                Form::Memory { address: self.offset(address, offset), is_stable: true }
            }
        };
        Lowered { repr, form }
    }

    pub fn field(&mut self, record: &Lowered, field: &Field) -> Lowered {
        self.view(record, field.offset, Rc::clone(&field.repr))
    }

    /// `value` as a borrowed SIL value. One of a trivial type may outlive the memory that it came from.
    pub fn settle(&mut self, value: Lowered) -> Lowered {
        if value.repr.scalars.is_some() || value.repr.is_trivial() { self.detach(value) } else { value }
    }

    /// `value` in registers or in stable memory.
    pub fn detach(&mut self, value: Lowered) -> Lowered {
        match value.form {
            Form::Memory { .. } if value.repr.scalars.is_some() => {
                Lowered { form: Form::Registers(self.scalars(&value)), ..value }
            }
            Form::Memory { is_stable: false, .. } => self.spill(&value),
            _ => value,
        }
    }

    /// The bytes of `value` in a stack slot of their own.
    pub fn spill(&mut self, value: &Lowered) -> Lowered {
        let slot = self.stack_slot(&value.repr);
        self.store(value, slot);
        Lowered::stable(Rc::clone(&value.repr), slot)
    }

    /// Where `value` is, or else a temporary that holds its bytes.
    pub fn address(&mut self, value: &Lowered) -> Value {
        match value.form {
            Form::Memory { address, .. } => address,
            Form::Registers(_) => {
                let spilled = self.spill(value);
                self.address(&spilled)
            }
        }
    }

    pub fn store(&mut self, value: &Lowered, destination: Value) {
        self.store_aligned(value, destination, value.repr.layout.alignment);
    }

    pub fn store_aligned(&mut self, value: &Lowered, destination: Value, alignment: u32) {
        if value.repr.scalars.is_some() {
            let values = self.scalars(value);
            for (offset, scalar) in value.pieces(&values, 0) {
                self.store_scalar(scalar, destination, offset, alignment);
            }
        } else {
            let (source, size) = (self.address(value), self.size_of(&value.repr));
            self.b.copy_memory(destination, source, size, alignment);
        }
    }

    pub fn load_unaligned(&mut self, repr: Rc<Repr>, source: Value) -> Lowered {
        let form = match &repr.scalars {
            Some(scalars) => {
                Form::Registers(scalars.iter().map(|&scalar| self.load_scalar(source, scalar, 1)).collect())
            }
            None => {
                let (address, size) = (self.stack_slot(&repr), self.size_of(&repr));
                self.b.copy_memory(address, source, size, 1);
                Form::Memory { address, is_stable: true }
            }
        };
        Lowered { repr, form }
    }

    /// `alignment` is that of `base`.
    pub fn load_scalar(&mut self, base: Value, scalar: Scalar, alignment: u32) -> Value {
        let access = self.access(base, scalar, alignment);
        let access = match scalar.fact {
            Fact::Nothing => access,
            Fact::NonNull => access.non_null(),
            Fact::Below(limit) => access.in_range(0, limit),
        };
        self.b.load(scalar.ty, base, scalar.offset, access)
    }

    pub fn store_scalar(&mut self, value: Value, base: Value, offset: u64, alignment: u32) {
        if self.b.kind_of(value) != lir::ValueKind::Undefined {
            let access = self.access(base, Scalar::new(offset, self.b.type_of(value)), alignment);
            self.b.store(value, base, offset, access);
        }
    }

    fn access(&self, base: Value, scalar: Scalar, alignment: u32) -> Access {
        let alignment = 1 << (scalar.offset | scalar.size() | u64::from(alignment)).trailing_zeros();
        Access::region(self.regions[base]).aligned(alignment)
    }

    /// A value whose bytes are those of `parts`, each at its offset.
    pub fn assemble(&mut self, repr: Rc<Repr>, parts: &[(u64, Lowered)]) -> Lowered {
        if repr.scalars.is_some() {
            let pieces = self.pieces_of(parts);
            return self.combine(repr, &pieces, true);
        }
        let slot = self.stack_slot(&repr);
        for (offset, part) in parts {
            let address = self.offset(slot, *offset);
            self.store(part, address);
        }
        Lowered::stable(repr, slot)
    }

    pub fn pieces_of(&mut self, parts: &[(u64, Lowered)]) -> Vec<Piece> {
        let mut pieces = Vec::new();
        for (offset, part) in parts {
            let values = self.scalars(part);
            pieces.extend(part.pieces(&values, *offset));
        }
        pieces
    }

    /// The value in registers that has these bytes. Scalars that have none of them are zero, or undefined.
    pub fn combine(&mut self, repr: Rc<Repr>, pieces: &[Piece], zero_rest: bool) -> Lowered {
        let b = &mut self.b;
        let values = repr.scalars.iter().flatten().map(|&scalar| match gather(b, pieces, scalar) {
            Some(value) => value,
            None if zero_rest => b.zero(scalar.ty),
            None => b.undefined(scalar.ty),
        });
        Lowered { form: Form::Registers(values.collect()), repr }
    }

    /// Gives `block` the parameters or the stack slot through which it receives a value.
    pub fn merge(&mut self, block: Block, repr: Rc<Repr>) -> Merge {
        let value = match &repr.scalars {
            Some(scalars) => {
                let params = scalars.iter().map(|scalar| self.b.add_block_param(block, scalar.ty));
                Lowered { form: Form::Registers(params.collect()), repr }
            }
            // Each predecessor writes it, so its life has no one beginning.
            None => {
                let slot = self.b.stack_slot(repr.layout.size, repr.layout.alignment);
                Lowered::stable(repr, slot)
            }
        };
        Merge { value }
    }

    /// The block arguments that pass `value` to `merge`, for a jump that follows at once.
    pub fn deliver(&mut self, merge: &Merge, value: &Lowered) -> Values {
        match merge.value.form {
            Form::Registers(_) => self.scalars(value),
            Form::Memory { address, .. } => {
                self.store(value, address);
                smallvec![]
            }
        }
    }
}
