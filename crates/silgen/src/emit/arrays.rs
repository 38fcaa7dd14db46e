//! Array literals. A long run of similar elements is a loop over a table, so its code does not grow with its length.

use apus_sil::{Builtin, LoadKind, Op, TerminatorKind, Value};
use apus_types::tree::{ExprId, ExprKind};
use apus_types::walk::{Node, for_each_node};
use apus_types::{Type, Types};

use super::Emitter;
use super::tables::{Form, Position, Table, Template, operands_of};
use crate::facts::Effects;

/// How many expressions a run has before it is made from a table. The optimizer can see through a shorter one.
const SMALLEST_TABLE: usize = 600;
/// Fewer elements are not looked at together, though each may hold a table.
const FEWEST_ROWS: usize = 4;

/// A table that is being read. The two addresses hold pointers to what comes next.
struct Reader<'t> {
    template: &'t Template,
    bytes: Value,
    strings: Value,
}

impl Emitter<'_> {
    /// Elements go straight into the array, unless one may leave it half filled.
    pub(super) fn array(&mut self, elements: &[ExprId], effects: Effects, ty: Type) -> Value {
        let early = effects.exits.then(|| self.owned_all(elements));
        let count = self.int(elements.len());
        let (array, start) = self.allocate_array(ty, count);
        let may_have_table = early.is_none() && self.is_long(elements);
        let mut position = 0;
        while position < elements.len() {
            let mut run = &elements[position..];
            if may_have_table {
                run = &run[..run.iter().take_while(|&&element| self.fits_in_table(element)).count().max(1)];
            }
            if let Some(table) = (may_have_table && self.is_long(run)).then(|| self.tabulate(run)).flatten() {
                let first = self.pointer_to_element(start, position);
                self.fill_from_table(first, run, table);
            } else {
                for (position, &element) in (position..).zip(run) {
                    let value = early.as_ref().map_or_else(|| self.owned(element), |values| values[position]);
                    let pointer = self.pointer_to_element(start, position);
                    self.initialize_element(pointer, value);
                }
            }
            position += run.len();
        }
        array
    }

    fn is_long(&self, elements: &[ExprId]) -> bool {
        let mut size = 0;
        elements.len() >= FEWEST_ROWS
            && elements.iter().any(|&element| {
                for_each_node(self.body, Node::Expr(element), &mut |_| size += 1);
                size >= SMALLEST_TABLE
            })
    }

    fn int(&mut self, value: usize) -> Value {
        let int = self.program.int_type();
        self.build().owned(Op::Integer(value as i128), &[], int)
    }

    fn primitive_operation(
        &mut self,
        builtin: Builtin,
        types: &[Type],
        operands: &[Value],
        ty: Type,
    ) -> Value {
        self.build().owned(Op::Builtin(builtin, Types::from_slice(types)), operands, ty)
    }

    /// The array, and a pointer to its uninitialized elements.
    fn allocate_array(&mut self, ty: Type, count: Value) -> (Value, Value) {
        let element = self.program.library_args(ty, "Array").expect("an array literal makes an Array")[0];
        let pair =
            Type::unlabelled_tuple([ty, self.program.library_type("UnsafeMutablePointer", &[element])]);
        let allocation = self.call_library("_allocateArray", &[element], &[count], pair);
        let parts = self.destructure(allocation);
        (parts[0], parts[1])
    }

    fn pointee(&self, pointer: Value) -> Type {
        self.type_of(pointer).as_nominal().expect("it points to elements").1[0]
    }

    fn advanced(&mut self, pointer: Value, index: Value, element: Type) -> Value {
        let (ty, metatype) = (self.type_of(pointer), self.metatype(element.metatype()));
        self.primitive_operation(Builtin::Index, &[ty, element], &[pointer, index, metatype], ty)
    }

    fn pointer_to_element(&mut self, start: Value, position: usize) -> Value {
        if position == 0 {
            return start;
        }
        let index = self.int(position);
        self.advanced(start, index, self.pointee(start))
    }

    fn initialize_element(&mut self, pointer: Value, value: Value) {
        let element = self.pointee(pointer);
        let address = self.build().address(Op::PointerToAddress, &[pointer], element);
        self.build().store(value, address);
    }

    fn fill_from_table(&mut self, start: Value, rows: &[ExprId], table: Table) {
        let Table { template, bytes, strings } = table;
        let (raw, size) = (self.program.library_type("UnsafeRawPointer", &[]), bytes.len());
        let bytes = self.build().owned(Op::Bytes(bytes.into()), &[], raw);
        if template.is_only_constants() {
            let (types, size) = ([self.type_of(start), raw], self.int(size));
            self.primitive_operation(Builtin::MoveBytes, &types, &[start, bytes, size], Type::void());
            return;
        }
        let strings = self.build().owned(Op::Strings(strings.into()), &[], raw);
        let [bytes, strings] = [bytes, strings].map(|first| {
            let next = self.build().address(Op::AllocStack, &[], raw);
            self.build().store(first, next);
            next
        });
        let count = self.int(rows.len());
        self.fill(start, count, Position::ROW, &Reader { template: &template, bytes, strings });
    }

    fn fill(&mut self, start: Value, count: Value, position: Position, reader: &Reader<'_>) {
        let (int, zero) = (self.program.int_type(), self.int(0));
        let (header, index) = self.block_with_param(int);
        self.jump(header, &[zero]);
        self.begin(header);
        let [body, done] = self.fork_if_less(index, count);
        self.begin(body);
        let value = self.read_value(position, reader);
        let pointer = self.advanced(start, index, self.pointee(start));
        self.initialize_element(pointer, value);
        let one = self.int(1);
        let next = self.primitive_operation(Builtin::Add, &[int], &[index, one], int);
        self.jump(header, &[next]);
        self.begin(done);
    }

    fn fork_if_less(&mut self, left: Value, right: Value) -> [apus_sil::Block; 2] {
        let (ty, bool) = (self.type_of(left), self.program.bool_type());
        let is_less = self.primitive_operation(Builtin::Less, &[ty], &[left, right], bool);
        self.fork(TerminatorKind::Branch, is_less)
    }

    /// Gives the pointer at `next`, and moves that past a `ty`.
    fn step(&mut self, next: Value, ty: Type) -> Value {
        let (pointer, one) = (self.build().load(LoadKind::Copy, next), self.int(1));
        let after = self.advanced(pointer, one, ty);
        self.build().store(after, next);
        pointer
    }

    fn read_constant(&mut self, ty: Type, reader: &Reader<'_>) -> Value {
        let pointer = self.step(reader.bytes, ty);
        self.primitive_operation(Builtin::LoadUnaligned, &[self.type_of(pointer), ty], &[pointer], ty)
    }

    /// A choice of form, or the length of an array.
    fn read_number(&mut self, reader: &Reader<'_>) -> Value {
        let (stored, int) = (self.program.library_type("UInt32", &[]), self.program.int_type());
        let number = self.read_constant(stored, reader);
        self.primitive_operation(Builtin::Convert, &[stored, int], &[number], int)
    }

    fn read_value(&mut self, position: Position, reader: &Reader<'_>) -> Value {
        let forms = reader.template.forms(position);
        if let [only] = forms {
            return self.read_form(only, reader);
        }
        let choice = self.read_number(reader);
        let (done, value) = self.block_with_param(self.expr_type(forms[0].model));
        let mut pending = vec![(0..forms.len(), self.block)];
        while let Some((range, block)) = pending.pop() {
            self.block = block;
            if range.len() == 1 {
                let value = self.read_form(&forms[range.start], reader);
                self.jump(done, &[value]);
                continue;
            }
            let middle = range.start.midpoint(range.end);
            let bound = self.int(middle);
            let [below, above] = self.fork_if_less(choice, bound);
            if self.reached.contains(below) {
                pending.extend([(middle..range.end, above), (range.start..middle, below)]);
            }
        }
        self.begin(done);
        value
    }

    fn read_form(&mut self, form: &Form, reader: &Reader<'_>) -> Value {
        let (model, ty) = (form.model, self.expr_type(form.model));
        match &self.body.exprs[model].kind {
            ExprKind::Integer { .. } | ExprKind::Float(_) | ExprKind::Bool(_) => {
                self.read_constant(ty, reader)
            }
            ExprKind::String(_) => {
                let pointer = self.step(reader.strings, ty);
                let address = self.build().address(Op::PointerToAddress, &[pointer], ty);
                self.copy(address)
            }
            ExprKind::Array(_) => {
                let count = self.read_number(reader);
                let (array, start) = self.allocate_array(ty, count);
                if !reader.template.forms(form.operands[0]).is_empty() {
                    self.fill(start, count, form.operands[0], reader);
                }
                array
            }
            ExprKind::Local(_) => self.scoped(|this| this.read(model)),
            kind => self.scoped(|this| {
                let values: Vec<Value> =
                    form.operands.iter().map(|&it| this.read_value(it, reader)).collect();
                this.evaluated.extend(operands_of(this.body, kind).into_iter().zip(values));
                this.evaluate(model)
            }),
        }
    }
}
