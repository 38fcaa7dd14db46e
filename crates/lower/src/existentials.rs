//! Existential containers: filling them, opening them, and copying what they hold.

use std::mem::offset_of;
use std::rc::Rc;

use apus_abi::Entry;
use apus_layout::metadata::Metadata;
use apus_layout::object::{BOX_METADATA_OFFSET, ERROR_BOX_CONTENT_OFFSET, VALUE_BOX_CONTENT_OFFSET};
use apus_layout::{BUFFER_SIZE, ExistentialShape as Shape, WORD};
use apus_lir::{self as lir, Access, BinaryOp, IntCondition, Likelihood, Value};
use apus_types::{DeclId, Type};

use crate::context::Context;
use crate::counting::Count;
use crate::emitter::Emitter;
use crate::regions::Memory;
use crate::repr::{Container, Part, PartKind, Repr, Scalar};
use crate::values::Lowered;

fn fits_in_buffer(repr: &Repr) -> bool {
    Shape::fits_in_buffer(repr.layout.size, repr.layout.alignment)
}

fn container_of(repr: &Repr) -> Container {
    repr.container().expect("the type is an existential")
}

impl Context<'_> {
    /// The types that a value of this existential type may hold.
    pub fn possible_contents(&self, existential: &Repr) -> impl Iterator<Item = Type> {
        let protocols = container_of(existential).protocols;
        let fits =
            move |&ty: &Type| protocols.iter().all(|&protocol| self.program.conforms(ty, protocol, None));
        self.sil.dynamic_types.iter().copied().filter(|ty| ty.as_existential().is_none()).filter(fits)
    }

    /// Whether a reference of this type may be to a box, whose value only the runtime takes out.
    fn may_be_boxed(&self, ty: Type) -> bool {
        ty == Type::any_object() && self.sil.dynamic_types.contains(&self.program.value_box_class())
    }
}

pub(crate) fn may_hold_metatype(ty: Type) -> bool {
    ty == Type::any() || ty.instance_type().is_some()
}

impl Emitter<'_, '_> {
    /// Consumes `value`.
    pub fn make_existential(&mut self, value: Lowered, repr: Rc<Repr>) -> Lowered {
        let shape = container_of(&repr).shape;
        let source = value.repr.container().map(|container| container.shape);
        match (source, shape) {
            _ if value.repr.ty == repr.ty => value,
            (_, Shape::Metatype) => self.existential_metatype(&value, repr),
            (None | Some(Shape::Class), Shape::Class) if self.is_object(&value) => {
                let words: Vec<Value> =
                    [self.pointer(&value)].into_iter().chain(self.tables_for(&value, &repr)).collect();
                Lowered::registers(repr, &words)
            }
            (None | Some(Shape::Class), Shape::Error) => {
                let arguments = [
                    self.content_size(&value),
                    self.content_metadata(&value),
                    self.tables_for(&value, &repr)[0],
                ];
                let object = self.runtime(Entry::AllocateErrorBox, &arguments)[0];
                let content = self.interior(object, ERROR_BOX_CONTENT_OFFSET, Memory::ExistentialBox);
                self.store_content(&value, content);
                Lowered::registers(repr, &[object])
            }
            (None | Some(Shape::Class | Shape::Opaque | Shape::Metatype), Shape::Opaque)
                if !self.cx.may_be_boxed(value.repr.ty) =>
            {
                self.fill_opaque(&value, repr)
            }
            _ => {
                let converted = self.cast(&value, repr.ty, true);
                self.destroy(&value);
                converted
            }
        }
    }

    fn fill_opaque(&mut self, value: &Lowered, repr: Rc<Repr>) -> Lowered {
        let source = value.repr.container().map(|container| container.shape);
        let metadata = match source {
            Some(Shape::Metatype) => self.metadata(value.repr.ty),
            _ => self.content_metadata(value),
        };
        let container = self.stack_slot(&repr);
        match source {
            Some(Shape::Opaque) => {
                let (buffer, size) = (self.address(value), self.word(BUFFER_SIZE));
                self.b.copy_memory(container, buffer, size, WORD as u32);
            }
            _ if source == Some(Shape::Class) || fits_in_buffer(&value.repr) => {
                self.store_content(value, container)
            }
            _ => {
                let size = self.size_of(&value.repr);
                let object = self.runtime(Entry::AllocateValueBox, &[size, metadata])[0];
                let content = self.interior(object, VALUE_BOX_CONTENT_OFFSET, Memory::ExistentialBox);
                self.store(value, content);
                self.store_scalar(object, container, 0, WORD as u32);
            }
        }
        for (index, word) in (0..).zip([metadata].into_iter().chain(self.tables_for(value, &repr))) {
            self.store_scalar(word, container, BUFFER_SIZE + index * WORD, WORD as u32);
        }
        Lowered::stable(repr, container)
    }

    pub fn is_object(&self, value: &Lowered) -> bool {
        let is_class_bound = value.repr.container().is_some_and(|container| container.shape == Shape::Class);
        is_class_bound || self.cx.program.is_class(value.repr.ty)
    }

    /// A class existential leaves its witness tables behind.
    fn content_size(&mut self, value: &Lowered) -> Value {
        if self.is_object(value) { self.word(WORD) } else { self.size_of(&value.repr) }
    }

    fn store_content(&mut self, value: &Lowered, destination: Value) {
        if self.is_object(value) {
            let object = self.pointer(value);
            self.store_scalar(object, destination, 0, WORD as u32);
        } else {
            self.store(value, destination);
        }
    }

    /// That of the type that the metatype `value` stands for.
    fn existential_metatype(&mut self, value: &Lowered, repr: Rc<Repr>) -> Lowered {
        let instance = value.repr.ty.instance_type().expect("the operand is a metatype");
        let mut words =
            vec![if value.repr.layout.size > 0 { self.pointer(value) } else { self.metadata(instance) }];
        for &protocol in container_of(&repr).protocols {
            words.push(self.witness_table_for(value, instance, protocol));
        }
        Lowered::registers(repr, &words)
    }

    fn tables_for(&mut self, value: &Lowered, existential: &Repr) -> Vec<Value> {
        let protocols = container_of(existential).protocols;
        protocols.iter().map(|&protocol| self.witness_table_for(value, value.repr.ty, protocol)).collect()
    }

    /// `value` is a value or a metatype of `ty`.
    fn witness_table_for(&mut self, value: &Lowered, ty: Type, protocol: DeclId) -> Value {
        if value.repr.container().is_some() {
            self.witness_table_of(value, protocol)
        } else if self.cx.has_subclasses(ty) {
            self.class_witness_table(value, ty, protocol)
        } else {
            let table = self.cx.witness_table(ty, protocol);
            self.b.address_of(table)
        }
    }

    /// The witness table for the content of `existential`, which conforms to `protocol`.
    pub fn witness_table_of(&mut self, existential: &Lowered, protocol: DeclId) -> Value {
        let container = container_of(&existential.repr);
        match container.table_offset(protocol) {
            Some(offset) if container.shape == Shape::Error => self.read_error_box(existential, offset),
            Some(offset) => self.read(existential, Scalar::non_null(offset)),
            None => {
                let arguments = [self.content_metadata(existential), self.protocol_record(protocol)];
                self.runtime(Entry::FindConformance, &arguments)[0]
            }
        }
    }

    fn read_error_box(&mut self, error: &Lowered, offset: u64) -> Value {
        let object = self.pointer(error);
        self.load_scalar(object, Scalar::non_null(offset), WORD as u32)
    }

    /// The metadata of the dynamic type of `value`, of its content if it is an existential, or of the type that
    /// it stands for if it is an existential metatype.
    pub fn content_metadata(&mut self, value: &Lowered) -> Value {
        let ty = value.repr.ty;
        match value.repr.container().map(|container| container.shape) {
            Some(Shape::Opaque) => self.read(value, Scalar::non_null(BUFFER_SIZE)),
            Some(Shape::Error) => self.read_error_box(value, BOX_METADATA_OFFSET),
            Some(Shape::Metatype) => self.pointer(value),
            None if !self.cx.has_subclasses(ty) => self.metadata(ty),
            Some(Shape::Class) | None => {
                self.cx.describe_classes_of(ty);
                let object = self.pointer(value);
                self.runtime(
                    if self.cx.sil.is_open() { Entry::ClassOfShared } else { Entry::ClassOf },
                    &[object],
                )[0]
            }
        }
    }

    /// `type(of: value)`, as a value of the metatype `repr`.
    pub fn type_of(&mut self, value: &Lowered, repr: Rc<Repr>) -> Lowered {
        if repr.layout.size == 0 {
            return self.undefined(repr);
        }
        // The content may be a metatype, whose own dynamic type only the runtime can name.
        let may_hold_metatype = may_hold_metatype(value.repr.ty);
        let mut words =
            vec![if may_hold_metatype { self.dynamic_type(value) } else { self.content_metadata(value) }];
        if repr.container().is_some() {
            words.extend(self.tables_for(value, &repr));
        }
        Lowered::registers(repr, &words)
    }

    pub fn dynamic_type(&mut self, value: &Lowered) -> Value {
        let arguments = [self.address(value), self.metadata(value.repr.ty)];
        self.runtime(Entry::DynamicType, &arguments)[0]
    }

    /// A view of the content of `existential`, which is known to be a `content`.
    pub fn open(&mut self, existential: &Lowered, content: Rc<Repr>) -> Lowered {
        let Some(offset) = box_offset(existential, &content) else {
            return self.view(existential, 0, content);
        };
        let object = self.read(existential, Scalar::non_null(0));
        Lowered::at(content, self.interior(object, offset, Memory::ExistentialBox))
    }

    /// The memory of the content, which no other container shares.
    pub fn open_in_place(&mut self, place: &Lowered, content: Rc<Repr>) -> Lowered {
        if box_offset(place, &content).is_some() {
            let reference = self.address(place);
            self.runtime(Entry::MakeBoxUnique, &[reference]);
        }
        self.open(place, content)
    }

    /// Retains or releases what an opaque container holds, testing only for what the program can put there.
    pub fn count_content(&mut self, count: Count, container: &Lowered) {
        let contents: Vec<Rc<Repr>> =
            self.cx.possible_contents(&container.repr).map(|ty| self.repr(ty)).collect();
        let is_one_object =
            |repr: &Repr| !fits_in_buffer(repr) || repr.parts == [Part { offset: 0, kind: PartKind::Object }];
        let count_object = |e: &mut Self| {
            let object = e.read(container, Scalar::non_null(0));
            e.count_word(
                if count == Count::Retain { Entry::Retain } else { Entry::Release },
                object,
                container.repr.ty,
            );
            e.b.ret(&[]);
        };
        // Casts and reflection can put any type that has metadata into an `Any`.
        let is_open = container_of(&container.repr).protocols.is_empty() || self.cx.sil.is_open();
        if !is_open && contents.iter().all(|repr| is_one_object(repr)) {
            return count_object(self);
        }
        let metadata = self.content_metadata(container);
        if is_open || !contents.iter().all(|repr| fits_in_buffer(repr)) {
            let is_boxed = self.is_boxed(metadata);
            self.when(Likelihood::Unknown, is_boxed, count_object);
        }
        if is_open || contents.iter().any(|repr| fits_in_buffer(repr) && !repr.is_trivial()) {
            let buffer = self.address(container);
            self.count_through_witness(count, buffer, metadata, BUFFER_SIZE);
        }
    }

    fn is_boxed(&mut self, metadata: Value) -> Value {
        let b = &mut self.b;
        let size = b.load(lir::Type::I64, metadata, offset_of!(Metadata, size) as u64, Access::INVARIANT);
        let alignment =
            b.load(lir::Type::I32, metadata, offset_of!(Metadata, alignment) as u64, Access::INVARIANT);
        let is_large = b.compare_with(IntCondition::UnsignedGreater, size, BUFFER_SIZE);
        let is_overaligned = b.compare_with(IntCondition::UnsignedGreater, alignment, WORD);
        b.binary(BinaryOp::Or, is_large, is_overaligned)
    }
}

/// Where `content` lies in the box that the existential refers to, if it is in one.
fn box_offset(existential: &Lowered, content: &Repr) -> Option<u64> {
    match container_of(&existential.repr).shape {
        Shape::Opaque if !fits_in_buffer(content) => Some(VALUE_BOX_CONTENT_OFFSET),
        Shape::Error => Some(ERROR_BOX_CONTENT_OFFSET),
        _ => None,
    }
}
