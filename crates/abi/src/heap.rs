//! The fast paths of allocation: each size class has a list of free blocks, linked by their first word.

use std::mem::offset_of;

use apus_layout::WORD;
use apus_layout::object::{
    BOX_METADATA_OFFSET, ERROR_BOX_CONTENT_OFFSET, ERROR_BOX_TYPE, ErrorBox, FreeLists, Header, HeapType,
    LARGEST_SIZE_CLASS, SIZE_CLASS_MASK, SIZE_CLASS_STEP, TYPE_NUMBER_SHIFT, VALUE_BOX_CONTENT_OFFSET,
    VALUE_BOX_TYPE, WEAK_COUNT_MASK,
};
use apus_lir::{Access, BinaryOp, Builder, IntCondition, Likelihood, Type, Value};

use crate::counts::COUNT;
use crate::{Context, Entry, FREE_LIST_REGION, INFO_REGION};

const INFO: Access = Access::region(INFO_REGION);
const INFO_OFFSET: u64 = offset_of!(Header, info) as u64;
const FREE_LIST: Access = Access::region(FREE_LIST_REGION);

/// The largest alignment of any type.
const TAIL_ALIGNMENT: u64 = 16;

fn size_class(b: &mut Builder, size: Value) -> Value {
    let rounded = b.binary_with(BinaryOp::Add, size, SIZE_CLASS_STEP - 1);
    b.binary_with(BinaryOp::UnsignedShiftRight, rounded, SIZE_CLASS_STEP.ilog2())
}

fn free_lists(context: &mut Context, b: &mut Builder) -> Value {
    context.variable(b, "apus_free_lists", size_of::<FreeLists>() as u64)
}

fn free_list(context: &mut Context, b: &mut Builder, class: Value) -> Value {
    let lists = free_lists(context, b);
    b.index(lists, class, WORD)
}

/// Changes how many more blocks `list` may take, and returns that.
fn add_room(b: &mut Builder, list: Value, amount: i32) -> Value {
    const ROOM: u64 = offset_of!(FreeLists, room) as u64;
    let room = b.load(Type::I64, list, ROOM, FREE_LIST);
    let room = b.binary_with(BinaryOp::Add, room, amount);
    b.store(room, list, ROOM, FREE_LIST);
    room
}

pub(crate) fn allocate(context: &mut Context, b: &mut Builder) {
    let (size, type_number) = (b.param(0), b.param(1));
    let (small, pop, slow) = (b.new_block(), b.new_block(), b.new_block());
    let is_small = b.compare_with(
        IntCondition::UnsignedLessOrEqual,
        size,
        u64::from(LARGEST_SIZE_CLASS) * SIZE_CLASS_STEP,
    );
    b.branch_with(Likelihood::Likely, is_small, small, slow);

    b.switch_to(small);
    let class = size_class(b, size);
    let list = free_list(context, b, class);
    let block = b.load(Type::Ptr, list, 0, FREE_LIST);
    let is_empty = b.compare_with(IntCondition::Equal, block, 0);
    b.branch_with(Likelihood::Unlikely, is_empty, slow, pop);

    b.switch_to(pop);
    let next = b.load(Type::Ptr, block, 0, Access::ANY);
    b.store(next, list, 0, FREE_LIST);
    if context.runtime.has_threads {
        add_room(b, list, 1);
    }
    let one = b.int(Type::I32, 1);
    b.store(one, block, 0, COUNT);
    let class = b.resize(class, Type::I32, false);
    let info = b.binary_with(BinaryOp::ShiftLeft, type_number, TYPE_NUMBER_SHIFT);
    let info = b.binary(BinaryOp::Or, info, class);
    b.store(info, block, INFO_OFFSET, INFO);
    b.ret(&[block]);

    b.switch_to(slow);
    let lists = free_lists(context, b);
    let object = context.call(b, Entry::AllocateSlowly, &[size, type_number, lists]);
    b.ret(&object);
}

fn allocate_aligned(context: &mut Context, b: &mut Builder, size: Value, type_number: Value) -> Value {
    let size = b.binary_with(BinaryOp::Add, size, TAIL_ALIGNMENT - 1);
    let size = b.binary_with(BinaryOp::And, size, !(TAIL_ALIGNMENT - 1));
    context.call(b, Entry::Allocate, &[size, type_number])[0]
}

pub(crate) fn allocate_with_tail(context: &mut Context, b: &mut Builder) {
    let object = allocate_aligned(context, b, b.param(0), b.param(1));
    b.ret(&[object]);
}

/// Takes the content's size and metadata from the first two parameters.
fn allocate_box(context: &mut Context, b: &mut Builder, type_number: u32, content_offset: u64) -> Value {
    let size = b.binary_with(BinaryOp::Add, b.param(0), content_offset);
    let type_number = b.int(Type::I32, type_number);
    let object = allocate_aligned(context, b, size, type_number);
    b.store(b.param(1), object, BOX_METADATA_OFFSET, Access::ANY);
    object
}

pub(crate) fn allocate_value_box(context: &mut Context, b: &mut Builder) {
    let object = allocate_box(context, b, VALUE_BOX_TYPE, VALUE_BOX_CONTENT_OFFSET);
    b.ret(&[object]);
}

pub(crate) fn allocate_error_box(context: &mut Context, b: &mut Builder) {
    let object = allocate_box(context, b, ERROR_BOX_TYPE, ERROR_BOX_CONTENT_OFFSET);
    b.store(b.param(2), object, offset_of!(ErrorBox, witness_table) as u64, Access::ANY);
    b.ret(&[object]);
}

pub(crate) fn make_box_unique(context: &mut Context, b: &mut Builder) {
    let reference = b.param(0);
    let object = b.load(Type::Ptr, reference, 0, Access::ANY);
    let is_unique = context.call(b, Entry::IsUnique, &[object])[0];
    b.when(Likelihood::Likely, is_unique, |b| b.ret(&[]));
    context.call(b, Entry::CopyBox, &[reference]);
    b.ret(&[]);
}

/// The object's size class, if nothing refers to it weakly. Otherwise a number above all classes.
fn class_unless_weakly_held(b: &mut Builder, object: Value) -> Value {
    let info = b.load(Type::I32, object, INFO_OFFSET, INFO);
    let class = b.binary_with(BinaryOp::And, info, SIZE_CLASS_MASK | WEAK_COUNT_MASK);
    b.resize(class, Type::I64, false)
}

fn has_free_list(b: &mut Builder, class: Value) -> Value {
    let index = b.binary_with(BinaryOp::Sub, class, 1);
    b.compare_with(IntCondition::UnsignedLess, index, LARGEST_SIZE_CLASS)
}

fn free_if(context: &mut Context, b: &mut Builder, condition: Value, object: Value, class: Value) {
    b.when(Likelihood::Likely, condition, |b| {
        // The block's next owner will reach it through other regions.
        b.memory_barrier();
        let list = free_list(context, b, class);
        let next = b.load(Type::Ptr, list, 0, FREE_LIST);
        b.store(next, object, 0, Access::ANY);
        b.store(object, list, 0, FREE_LIST);
        if context.runtime.has_threads {
            let room = add_room(b, list, -1);
            let is_too_long = b.compare_with(IntCondition::SignedLess, room, 0);
            b.when(Likelihood::Unlikely, is_too_long, |b| {
                let lists = free_lists(context, b);
                context.call(b, Entry::ShortenList, &[class, lists]);
            });
        }
        b.ret(&[]);
    });
    context.call(b, Entry::FreeSlowly, &[object]);
    b.ret(&[]);
}

pub(crate) fn free(context: &mut Context, b: &mut Builder) {
    let object = b.param(0);
    let class = size_class(b, b.param(1));
    let found = class_unless_weakly_held(b, object);
    let is_usual = b.compare(IntCondition::Equal, found, class);
    let is_small = has_free_list(b, class);
    let is_fast = b.binary(BinaryOp::And, is_usual, is_small);
    free_if(context, b, is_fast, object, class);
}

pub(crate) fn free_any_size(context: &mut Context, b: &mut Builder) {
    let object = b.param(0);
    let class = class_unless_weakly_held(b, object);
    let is_fast = has_free_list(b, class);
    free_if(context, b, is_fast, object, class);
}

pub(crate) fn type_number(_: &mut Context, b: &mut Builder) {
    let info = b.load(Type::I32, b.param(0), INFO_OFFSET, INFO);
    let number = b.binary_with(BinaryOp::UnsignedShiftRight, info, TYPE_NUMBER_SHIFT);
    b.ret(&[number]);
}

pub(crate) fn class_of(context: &mut Context, b: &mut Builder) {
    let number = context.call(b, Entry::TypeNumber, &[b.param(0)])[0];
    let number = b.resize(number, Type::I64, false);
    let table = b.address_of(context.runtime.heap_type_table);
    let row = b.index(table, number, size_of::<HeapType>() as u64);
    let metadata = b.load(Type::Ptr, row, offset_of!(HeapType, metadata) as u64, Access::INVARIANT);
    b.ret(&[metadata]);
}
