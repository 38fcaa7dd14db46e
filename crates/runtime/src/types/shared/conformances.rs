//! Decides conformances, with their conditions, from constructors.

use core::ptr;

use apus_layout::ExistentialShape;
use apus_layout::metadata::{Kind, Protocol, WitnessTable};
use apus_layout::shared::{Condition, Relation};

use super::lazy::WORKING;
use super::patterns::evaluate_in;
use super::{Type, cache, complete, constructor, items};
use crate::types::apus_is_subclass;

/// The witness table whose entries serve every conformer.
pub fn find_conformance(ty: Type, protocol: &Protocol) -> Option<WitnessTable> {
    let declared =
        items(&constructor(ty).conformances).iter().find(|found| ptr::eq(found.protocol, protocol))?;
    if declared.conditions.count == 0 {
        return Some(declared.witness_table);
    }
    let _working = WORKING.lock();
    let answers = &cache(ty).conformances;
    let known = answers.borrow().iter().find(|(asked, _)| ptr::eq(*asked, protocol)).map(|&(_, holds)| holds);
    let holds = known.unwrap_or_else(|| {
        // A conformance that is its own condition holds.
        let index = answers.borrow().len();
        answers.borrow_mut().push((protocol, true));
        let holds = items(&declared.conditions).iter().all(|condition| is_met(ty, condition));
        answers.borrow_mut()[index].1 = holds;
        holds
    });
    holds.then_some(declared.witness_table)
}

fn is_met(ty: Type, condition: &Condition) -> bool {
    let subject = evaluate_in(ty, condition.subject);
    let other = condition.other.map(|other| evaluate_in(ty, other));
    match condition.relation {
        Relation::ConformsTo => {
            condition.protocol.and_then(|protocol| find_conformance(subject, protocol)).is_some()
        }
        Relation::SameAs => other.is_some_and(|other| ptr::eq(subject, other)),
        Relation::InheritsFrom => other.is_some_and(|class| apus_is_subclass(complete(subject), class)),
        Relation::IsClass => {
            subject.kind == Kind::Class
                || subject.shape == ExistentialShape::Class && subject.protocols.count == 0
        }
    }
}
