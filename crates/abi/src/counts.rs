//! The fast paths of reference counting.

use apus_layout::LEAST_ADDRESS;
use apus_layout::object::DYING_COUNT;
use apus_lir::{Access, BinaryOp, Builder, IntCondition, Likelihood, Signature, Type, Value};

use crate::{COUNT_REGION, Context, Entry};

pub(crate) const COUNT: Access = Access::region(COUNT_REGION).aligned(8);

/// Knowing that a count is never zero, the back end drops a retain that a release follows.
fn load_count(b: &mut Builder, object: Value) -> Value {
    b.load(Type::I32, object, 0, COUNT.in_range(1, 0))
}

fn add_to_count(b: &mut Builder, object: Value, amount: i32) -> Value {
    let count = load_count(b, object);
    let count = b.binary_with(BinaryOp::Add, count, amount);
    b.store(count, object, 0, COUNT);
    count
}

/// One signed comparison rules out extra inhabitants and tagged immediates.
fn when_object(b: &mut Builder, word: Value, then: impl FnOnce(&mut Builder)) {
    let is_object = b.compare_with(IntCondition::SignedGreaterOrEqual, word, LEAST_ADDRESS);
    b.when(Likelihood::Unknown, is_object, then);
}

fn release_with(b: &mut Builder, object: Value, destroy: impl FnOnce(&mut Builder)) {
    let count = add_to_count(b, object, -1);
    let was_last = b.compare_with(IntCondition::Equal, count, 0);
    b.when(Likelihood::Unknown, was_last, destroy);
    b.ret(&[]);
}

pub(crate) fn retain(_: &mut Context, b: &mut Builder) {
    add_to_count(b, b.param(0), 1);
    b.ret(&[]);
}

pub(crate) fn retain_if_object(_: &mut Context, b: &mut Builder) {
    let word = b.param(0);
    when_object(b, word, |b| {
        add_to_count(b, word, 1);
    });
    b.ret(&[]);
}

pub(crate) fn release(context: &mut Context, b: &mut Builder) {
    let object = b.param(0);
    release_with(b, object, |b| {
        context.call(b, Entry::Destroy, &[object]);
    });
}

pub(crate) fn release_if_object(context: &mut Context, b: &mut Builder) {
    let word = b.param(0);
    when_object(b, word, |b| release(context, b));
    b.ret(&[]);
}

pub(crate) fn release_known(_: &mut Context, b: &mut Builder) {
    let (object, destroyer) = (b.param(0), b.param(1));
    release_with(b, object, |b| {
        let dying = b.int(Type::I32, DYING_COUNT);
        b.store(dying, object, 0, COUNT);
        b.call_indirect(&Signature::c([Type::Ptr], []), destroyer, &[object]);
    });
}

pub(crate) fn is_unique(_: &mut Context, b: &mut Builder) {
    let count = load_count(b, b.param(0));
    let is_unique = b.compare_with(IntCondition::Equal, count, 1);
    b.ret(&[is_unique]);
}

pub(crate) fn is_unique_if_object(context: &mut Context, b: &mut Builder) {
    when_object(b, b.param(0), |b| is_unique(context, b));
    let no = b.bool(false);
    b.ret(&[no]);
}

/// Returns the word, retained if it is an object. `when_gone` ends its block.
fn load_reference(b: &mut Builder, when_gone: impl FnOnce(&mut Builder)) {
    let word = b.param(0);
    when_object(b, word, |b| {
        let count = load_count(b, word);
        let is_gone = b.compare_with(IntCondition::SignedLess, count, 0);
        b.when(Likelihood::Unlikely, is_gone, when_gone);
        add_to_count(b, word, 1);
    });
    b.ret(&[word]);
}

pub(crate) fn weak_load(_: &mut Context, b: &mut Builder) {
    load_reference(b, |b| {
        let nil = b.null();
        b.ret(&[nil]);
    });
}

pub(crate) fn unowned_load(context: &mut Context, b: &mut Builder) {
    load_reference(b, |b| {
        context.call(b, Entry::ReportDanglingReference, &[b.param(0)]);
        b.unreachable();
    });
}
