//! Dynamic exclusivity checks. The accesses in progress form a list through the stack, latest first.

use std::mem::offset_of;

use apus_layout::WORD;
use apus_layout::object::AccessRecord;
use apus_lir::{Access, BinaryOp, Builder, IntCondition, Likelihood, Type, Value};

use crate::{ACCESS_REGION, Context, Entry};

const RECORD: Access = Access::region(ACCESS_REGION);
const PREVIOUS: u64 = offset_of!(AccessRecord, previous) as u64;
const ADDRESS: u64 = offset_of!(AccessRecord, address) as u64;
const MODIFIES: u64 = offset_of!(AccessRecord, modifies) as u64;

/// The variable that points at the latest record, and its value.
fn latest(context: &mut Context, b: &mut Builder) -> (Value, Value) {
    let variable = context.variable(b, "apus_latest_access", WORD);
    (variable, b.load(Type::Ptr, variable, 0, RECORD))
}

pub(crate) fn begin(context: &mut Context, b: &mut Builder) {
    let (record, address, modifies) = (b.param(0), b.param(1), b.param(2));
    context.call(b, Entry::CheckAccess, &[address, modifies]);
    let (variable, previous) = latest(context, b);
    b.store(previous, record, PREVIOUS, RECORD);
    b.store(address, record, ADDRESS, RECORD);
    b.store(modifies, record, MODIFIES, RECORD);
    b.store(record, variable, 0, RECORD);
    b.ret(&[]);
}

pub(crate) fn end(context: &mut Context, b: &mut Builder) {
    let record = b.param(0);
    let (variable, latest) = latest(context, b);
    let is_earlier = b.compare(IntCondition::NotEqual, latest, record);
    b.when(Likelihood::Unlikely, is_earlier, |b| {
        context.call(b, Entry::EndEarlierAccess, &[record]);
        b.ret(&[]);
    });
    let previous = b.load(Type::Ptr, record, PREVIOUS, RECORD);
    b.store(previous, variable, 0, RECORD);
    b.ret(&[]);
}

pub(crate) fn check(context: &mut Context, b: &mut Builder) {
    let (_, latest) = latest(context, b);
    let any_in_progress = b.compare_with(IntCondition::NotEqual, latest, 0);
    b.when(Likelihood::Unknown, any_in_progress, |b| {
        context.call(b, Entry::FindConflict, &b.params());
    });
    b.ret(&[]);
}

/// Requires that an access is in progress.
pub(crate) fn find_conflict(context: &mut Context, b: &mut Builder) {
    let (address, modifies) = (b.param(0), b.param(1));
    let (visit, done) = (b.new_block_with(&[Type::Ptr]), b.new_block());
    let (_, latest) = latest(context, b);
    b.jump(visit.with(&[latest]));

    b.switch_to(visit);
    let record = b.block_params(visit)[0];
    let other_address = b.load(Type::Ptr, record, ADDRESS, RECORD);
    let overlaps = b.compare(IntCondition::Equal, other_address, address);
    b.when(Likelihood::Unlikely, overlaps, |b| {
        let other_modifies = b.load(Type::I1, record, MODIFIES, RECORD);
        let conflicts = b.binary(BinaryOp::Or, modifies, other_modifies);
        b.when(Likelihood::Unlikely, conflicts, |b| {
            context.call(b, Entry::ReportConflict, &[record, modifies]);
            b.unreachable();
        });
    });
    let previous = b.load(Type::Ptr, record, PREVIOUS, RECORD);
    let is_last = b.compare_with(IntCondition::Equal, previous, 0);
    b.branch(is_last, done, visit.with(&[previous]));

    b.switch_to(done);
    b.ret(&[]);
}
