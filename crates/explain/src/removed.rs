//! The costs that the optimizer has taken away, found by comparing with the same program at `-Onone`.

use apus_sil::{Builtin, Op, Ownership};
use apus_source::FileId;
use rustc_hash::FxHashSet;

use crate::findings::Step;
use crate::{Build, Cost, Finding, Position};

type LineKey = (FileId, u32);

fn line_of(position: Position) -> LineKey {
    (position.file, position.line)
}

impl Build<'_> {
    /// Those of `unoptimized` whose kind is no longer on their line, each with how it went as its reason.
    pub fn removed(&self, remaining: &[Finding], unoptimized: Vec<Finding>) -> Vec<Finding> {
        let mut listed: FxHashSet<(LineKey, Cost)> =
            remaining.iter().map(|it| (line_of(it.position), it.cost)).collect();
        let (mut on_stack, mut called) = (FxHashSet::default(), FxHashSet::default());
        for step in self.module.live_functions().flat_map(|(_, function)| Step::all(function)) {
            let line = || self.position(step.location).map(line_of);
            if is_on_stack(step) {
                on_stack.extend(line());
            } else if step.callee.is_some() {
                called.extend(line());
            }
        }
        let how = |line: LineKey, cost: Cost| match cost {
            Cost::Allocation if on_stack.contains(&line) => "moved to the stack, since it does not escape",
            Cost::Allocation => "never made: its parts stay in registers, or it is a constant",
            Cost::ExistentialBox => "never made: the value is used as its own type",
            Cost::CowCopy => "the storage is known to be unique",
            Cost::DynamicCast => "decided while compiling",
            Cost::SharedGenericCall => "specialized",
            Cost::WitnessCall | Cost::VtableCall | Cost::ClosureCall if called.contains(&line) => {
                "the callee is known, and called directly or inlined"
            }
            Cost::WitnessCall | Cost::VtableCall | Cost::ClosureCall => "the callee is known, and inlined",
            Cost::Retain | Cost::Release => "the value is borrowed, moved, or never counted",
            Cost::ExclusivityCheck => "no other access can overlap it",
        };
        let gone = unoptimized.into_iter().filter(|it| listed.insert((line_of(it.position), it.cost)));
        gone.map(|it| Finding { reason: how(line_of(it.position), it.cost).to_owned(), advice: None, ..it })
            .collect()
    }
}

fn is_on_stack(step: Step<'_>) -> bool {
    matches!(
        step.op,
        Some(
            Op::AllocObject
                | Op::AllocBox
                | Op::MakeClosure { .. }
                | Op::Builtin(Builtin::AllocateWithTail, _)
        )
    ) && step.result.is_some_and(|result| step.function.ownership(result) == Ownership::Borrowed)
}
