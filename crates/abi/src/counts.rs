//! The fast paths of reference counting.

use apus_layout::LEAST_ADDRESS;
use apus_layout::object::{DYING_COUNT, Header, LEAST_IMMORTAL_COUNT, WEAK_COUNT_MASK};
use apus_lir::{Access, AtomicOp, BinaryOp, Builder, IntCondition, Likelihood, Signature, Type, Value};

use crate::threads::when_started;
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

fn is_mortal(b: &mut Builder, count: Value) -> Value {
    b.compare_with(IntCondition::SignedLess, count, LEAST_IMMORTAL_COUNT)
}

pub(crate) fn retain(context: &mut Context, b: &mut Builder) {
    let object = b.param(0);
    when_started(context, b, |_, b| {
        let count = b.load(Type::I32, object, 0, COUNT);
        let is_mortal = is_mortal(b, count);
        b.when(Likelihood::Unknown, is_mortal, |b| {
            let one = b.int(Type::I32, 1);
            b.atomic_update_in(COUNT_REGION, AtomicOp::Add, object, one);
        });
        b.ret(&[]);
    });
    add_to_count(b, object, 1);
    b.ret(&[]);
}

pub(crate) fn retain_if_object(context: &mut Context, b: &mut Builder) {
    when_object(b, b.param(0), |b| retain(context, b));
    b.ret(&[]);
}

/// The only reference, strong or weak, needs no atomic instruction: no other thread can reach the object.
pub(crate) fn release_atomically(_: &mut Context, b: &mut Builder) {
    let object = b.param(0);
    let header = b.load(Type::I64, object, 0, Access::ANY);
    let counts = b.binary_with(BinaryOp::And, header, Header { count: -1, info: WEAK_COUNT_MASK }.to_bits());
    let is_only = b.compare_with(IntCondition::Equal, counts, 1);
    let count = b.resize(header, Type::I32, false);
    let is_mortal = is_mortal(b, count);
    let is_needless = b.not(is_mortal);
    b.when(Likelihood::Unknown, is_only, |b| b.ret(&[is_only]));
    b.when(Likelihood::Unknown, is_needless, |b| b.ret(&[is_mortal]));
    let minus_one = b.int(Type::I32, -1);
    let before = b.atomic_update(AtomicOp::Add, object, minus_one);
    let was_last = b.compare_with(IntCondition::Equal, before, 1);
    b.ret(&[was_last]);
}

fn release_with(context: &mut Context, b: &mut Builder, destroy: impl FnOnce(&mut Context, &mut Builder)) {
    let (object, last, done) = (b.param(0), b.new_block(), b.new_block());
    when_started(context, b, |context, b| {
        let was_last = context.call(b, Entry::ReleaseAtomically, &[object])[0];
        b.branch(was_last, last, done);
    });
    let count = add_to_count(b, object, -1);
    let was_last = b.compare_with(IntCondition::Equal, count, 0);
    b.branch(was_last, last, done);
    b.switch_to(last);
    destroy(context, b);
    b.jump(done);
    b.switch_to(done);
    b.ret(&[]);
}

pub(crate) fn release(context: &mut Context, b: &mut Builder) {
    release_with(context, b, |context, b| {
        context.call(b, Entry::Destroy, &[b.param(0)]);
    });
}

pub(crate) fn release_if_object(context: &mut Context, b: &mut Builder) {
    when_object(b, b.param(0), |b| release(context, b));
    b.ret(&[]);
}

pub(crate) fn release_known(context: &mut Context, b: &mut Builder) {
    let (object, destroyer) = (b.param(0), b.param(1));
    release_with(context, b, |_, b| {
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

pub(crate) fn is_forgotten(context: &mut Context, b: &mut Builder) {
    let count = load_count(b, b.param(0));
    let is_kept = b.compare_with(IntCondition::SignedGreater, count, DYING_COUNT);
    b.when(Likelihood::Unlikely, is_kept, |b| {
        context.call(b, Entry::ReportResurrection, &[b.param(0)]);
    });
    let is_forgotten = b.not(is_kept);
    b.ret(&[is_forgotten]);
}

/// Returns the word, retained if it is an object. Leaves the builder in the block for an object that is gone.
fn load_reference(context: &mut Context, b: &mut Builder) {
    let (word, alive, gone) = (b.param(0), b.new_block(), b.new_block());
    when_object(b, word, |b| {
        when_started(context, b, |context, b| {
            let is_alive = context.call(b, Entry::RetainIfAlive, &[word])[0];
            b.branch_with(Likelihood::Likely, is_alive, alive, gone);
        });
        let count = load_count(b, word);
        let is_gone = b.compare_with(IntCondition::SignedLess, count, 0);
        b.when(Likelihood::Unlikely, is_gone, |b| b.jump(gone));
        add_to_count(b, word, 1);
    });
    b.jump(alive);
    b.switch_to(alive);
    b.ret(&[word]);
    b.switch_to(gone);
}

pub(crate) fn weak_load(context: &mut Context, b: &mut Builder) {
    load_reference(context, b);
    let nil = b.null();
    b.ret(&[nil]);
}

pub(crate) fn unowned_load(context: &mut Context, b: &mut Builder) {
    load_reference(context, b);
    context.call(b, Entry::ReportDanglingReference, &[b.param(0)]);
    b.unreachable();
}
