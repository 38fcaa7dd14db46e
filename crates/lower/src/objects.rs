//! Allocates, reaches into and frees objects: class instances, boxes and closure contexts.

use std::mem::offset_of;
use std::rc::Rc;

use apus_abi::Entry;
use apus_layout::metadata::Metadata;
use apus_layout::object::{HEADER_SIZE, Header, PLAIN_TYPE, tail_offset};
use apus_lir::{self as lir, Access, Signature, Value};
use apus_sil as sil;
use apus_types::{DeclId, Type};
use indexmap::IndexSet;

use crate::classes::Classes;
use crate::context::{Context, Helper};
use crate::emitter::Emitter;
use crate::regions::Memory;
use crate::repr::Cell;
use crate::values::Lowered;

/// The type numbers of boxes and contexts, which follow those of classes.
pub(crate) struct HeapTypes {
    first: u32,
    destroyers: IndexSet<lir::FunctionId>,
}

impl HeapTypes {
    pub fn after(classes: &Classes) -> HeapTypes {
        HeapTypes { first: classes.end(), destroyers: IndexSet::new() }
    }

    pub fn end(&self) -> u32 {
        self.first + self.destroyers.len() as u32
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Placement {
    Heap,
    /// The object is immortal: nothing frees it, and SIL destroys what it owns.
    Stack,
}

/// That of the heap, which suits any tail.
const STACK_ALIGNMENT: u32 = 16;

fn destroyer(name: String) -> lir::Function {
    lir::Function::new(name, Signature::c([lir::Type::Ptr], []))
}

impl Context<'_> {
    /// One for each class, in order of number.
    pub fn class_destroyers(&mut self) -> Vec<lir::FunctionId> {
        let classes: Vec<Type> = self.classes.all().collect();
        classes.into_iter().map(|class| self.class_destroyer(class)).collect()
    }

    fn class_destroyer(&mut self, class: Type) -> lir::FunctionId {
        let Some(&Some(destructor)) = self.sil.classes.get(&class) else {
            let entry = if self.sil.is_open() { Entry::DestroyShared } else { Entry::FreeSlowly };
            return self.runtime.function(&mut self.lir, entry);
        };
        let declare = |cx: &Context| destroyer(format!("destroy {}", cx.program.describe(class)));
        self.helper(Helper::ObjectDestroyer(class), declare, |e| {
            let object = e.b.param(0);
            e.call(&sil::Callee::Function(destructor), &[Lowered::registers(e.repr(class), &[object])], None);
            if e.cx.runs_user_deinit(class) {
                let is_forgotten = e.runtime(Entry::IsForgotten, &[object])[0];
                let is_kept = e.b.not(is_forgotten);
                e.b.when(lir::Likelihood::Unlikely, is_kept, |b| b.ret(&[]));
            }
            // Only the library allocates objects with tails.
            if class.as_nominal().is_some_and(|(decl, _)| e.cx.program.is_library(decl)) {
                e.runtime(Entry::FreeAnySize, &[object]);
            } else {
                e.free(object, &e.cx.layouts.cell(class));
            }
        })
    }

    fn runs_user_deinit(&self, class: Type) -> bool {
        let classes = self.program.ancestors(class, None).filter_map(Type::as_nominal);
        classes
            .filter_map(|(decl, _)| self.program.deinitializer(decl))
            .any(|decl| !self.program.is_library(decl))
    }

    /// The type number of a box or a context, which owns its fields.
    fn cell_number(&mut self, cell: &Cell) -> u32 {
        if cell.fields.iter().all(|field| field.repr.is_trivial()) {
            return PLAIN_TYPE;
        }
        let types: Vec<Type> = cell.fields.iter().map(|field| field.repr.ty).collect();
        let content = Type::unlabelled_tuple(types.iter().copied());
        let declare = |cx: &Context| destroyer(format!("destroy box of {}", cx.program.describe(content)));
        let function = self.helper(Helper::CellDestroyer(types), declare, |e| {
            let object = e.b.param(0);
            for field in cell.fields.iter().filter(|field| !field.repr.is_trivial()) {
                let address = e.offset(object, field.offset);
                e.destroy(&Lowered::at(Rc::clone(&field.repr), address));
            }
            e.free(object, cell);
        });
        self.heap_types.first + self.heap_types.destroyers.insert_full(function).0 as u32
    }

    pub fn register_heap_types(&mut self, class_destroyers: &[lir::FunctionId]) {
        self.runtime.describe_value_boxes(self.records.emitted(self.program.value_box_class()));
        let classes = self.classes.all().zip(class_destroyers);
        let classes = classes.map(|(class, &destroyer)| (destroyer, self.records.emitted(class)));
        for (destroyer, record) in classes.chain(self.heap_types.destroyers.iter().map(|&cell| (cell, None)))
        {
            self.runtime.add_heap_type(destroyer, record).expect("there are enough type numbers");
        }
    }
}

impl Emitter<'_, '_> {
    fn allocate(&mut self, size: u64, number: u32, placement: Placement) -> Value {
        if placement == Placement::Heap {
            let arguments = [self.word(size), self.b.int(lir::Type::I32, number)];
            return self.runtime(Entry::Allocate, &arguments)[0];
        }
        let object = self.temporary(size, STACK_ALIGNMENT);
        let header = self.word(Header::immortal(number).to_bits());
        self.b.store(header, object, 0, Access::ANY);
        object
    }

    pub fn allocate_cell(&mut self, cell: &Cell, placement: Placement) -> Value {
        let number = if placement == Placement::Heap { self.cx.cell_number(cell) } else { PLAIN_TYPE };
        self.allocate(cell.size(), number, placement)
    }

    pub fn allocate_object(&mut self, class: Type, placement: Placement) -> Value {
        self.allocate(self.cx.layouts.cell(class).size(), self.cx.classes.numbers(class).start, placement)
    }

    /// An instance of the class that `metadata` describes.
    pub fn allocate_described(&mut self, metadata: Value) -> Value {
        if self.cx.sil.is_open() {
            let no_tail = self.word(0);
            return self.runtime(Entry::AllocateShared, &[metadata, no_tail])[0];
        }
        let offset = offset_of!(Metadata, instance_size) as u64;
        let size = self.b.load(lir::Type::I32, metadata, offset, Access::INVARIANT);
        let arguments = [self.b.resize(size, lir::Type::I64, false), self.number_in_metadata(metadata)];
        self.runtime(Entry::Allocate, &arguments)[0]
    }

    /// An object whose properties are zero, with `bytes` more after them. `subclass` is the metadata of its class,
    /// which adds no properties. On the stack there is none, and `bytes` is a constant.
    pub fn allocate_with_tail(
        &mut self,
        class: Type,
        subclass: Option<Value>,
        bytes: Value,
        placement: Placement,
    ) -> Value {
        if let Some(metadata) = subclass.filter(|_| self.cx.sil.is_open()) {
            return self.runtime(Entry::AllocateShared, &[metadata, bytes])[0];
        }
        let (cell, number) = (self.cx.layouts.cell(class), self.cx.classes.numbers(class).start);
        let object = match placement {
            Placement::Heap => {
                let size = self.b.binary_with(lir::BinaryOp::Add, bytes, cell.size());
                let number = match subclass {
                    Some(metadata) => self.number_in_metadata(metadata),
                    None => self.b.int(lir::Type::I32, number),
                };
                self.runtime(Entry::AllocateWithTail, &[size, number])[0]
            }
            Placement::Stack => {
                let bytes = self.b.as_constant(bytes).expect("a stack object has a constant size") as u64;
                self.allocate(
                    (cell.size() + bytes).next_multiple_of(STACK_ALIGNMENT.into()),
                    number,
                    placement,
                )
            }
        };
        if cell.layout.size > HEADER_SIZE {
            let (properties, zero) = (self.offset(object, HEADER_SIZE), self.b.zero(lir::Type::I8));
            let size = self.word(cell.layout.size - HEADER_SIZE);
            self.b.fill_memory(properties, zero, size, HEADER_SIZE as u32);
        }
        object
    }

    fn free(&mut self, object: Value, cell: &Cell) {
        let size = self.word(cell.size());
        self.runtime(Entry::Free, &[object, size]);
    }

    pub fn box_content(&mut self, boxed: &Lowered) -> Lowered {
        let field = self.cx.layouts.cell(boxed.repr.ty).fields[0].clone();
        let object = self.pointer(boxed);
        Lowered::at(field.repr, self.interior(object, field.offset, Memory::Box(boxed.repr.ty)))
    }

    pub fn property(&mut self, object: &Lowered, property: DeclId) -> Lowered {
        let program = self.cx.program;
        let ty = object.repr.ty;
        let class = ty.as_existential().and_then(|existential| existential.superclass).unwrap_or(ty);
        let field = program.ancestors(class, None).find_map(|class| {
            let index =
                program.stored_properties(class.as_nominal()?.0).iter().position(|&own| own == property)?;
            Some(self.cx.layouts.cell(class).fields[index].clone())
        });
        let field = field.expect("the class stores the property");
        let object = self.pointer(object);
        Lowered::at(field.repr, self.interior(object, field.offset, Memory::Variable(property)))
    }

    pub fn tail(&mut self, object: &Lowered, element: Type) -> Value {
        let class = object.repr.ty;
        let offset = tail_offset(&self.cx.layouts.cell(class).layout, &self.repr(element).layout);
        let object = self.pointer(object);
        self.interior(object, offset, Memory::Tail(class))
    }

    pub fn number_in_metadata(&mut self, metadata: Value) -> Value {
        self.b.load(lir::Type::I32, metadata, offset_of!(Metadata, type_number) as u64, Access::INVARIANT)
    }

    /// The number of the dynamic class of an object, or of the class that a metatype stands for.
    pub fn class_number(&mut self, value: &Lowered) -> Value {
        let pointer = self.pointer(value);
        match value.repr.ty.instance_type() {
            Some(_) => self.number_in_metadata(pointer),
            None => self.runtime(Entry::TypeNumber, &[pointer])[0],
        }
    }
}
