//! Moves the marker of a value that is made in the function to what it is made from.
//!
//! ```text
//! %pair = aggregate %a, %b          destroy %a
//! destroy %pair               =>    destroy %b
//! ```
//!
//! A closure or an existential is taken apart in this way only if it has no other use, and is then removed.

use apus_sil::{Function, Inst, Op, Ownership, Value, Values};
use cranelift_entity::{EntitySet, SecondaryMap};

use super::Scope;
use crate::analysis::flow::ControlFlow;

/// Whether it removed a closure or an existential.
pub fn dissolve_markers(function: &mut Function, flow: &ControlFlow, scope: &Scope<'_>) -> bool {
    let mut used = EntitySet::with_capacity(function.values.len());
    for &block in flow.order.iter().rev() {
        let data = &function.blocks[block];
        used.extend(data.terminator.uses());
        for inst in data.insts.iter().rev() {
            let is_unused = is_constructor(&inst.op) && !used.contains(inst.results[0]);
            if !is_unused && !matches!(inst.op, Op::Destroy) {
                used.extend(inst.operands.iter().copied());
            }
        }
    }

    let mut parts: SecondaryMap<Value, Option<Values>> = SecondaryMap::new();
    let mut has_removed = false;
    for &block in &flow.order {
        let old = std::mem::take(&mut function.blocks[block].insts);
        let mut insts = Vec::with_capacity(old.len());
        for inst in old {
            if let (Op::Destroy, Some(parts)) =
                (&inst.op, inst.operands.first().and_then(|&marked| parts[marked].as_ref()))
            {
                insts.extend(
                    parts.iter().map(|&part| Inst::new(Op::Destroy, &[part], &[], inst.location.clone())),
                );
                continue;
            }
            if is_constructor(&inst.op) {
                let result = inst.results[0];
                let is_view = function.ownership(result) == Ownership::Borrowed;
                if is_view || !used.contains(result) {
                    let counted =
                        inst.operands.iter().filter(|&&operand| scope.is_counted(function, operand));
                    let leaves = counted
                        .flat_map(|&part| parts[part].clone().unwrap_or_else(|| Values::from_slice(&[part])));
                    parts[result] = Some(leaves.collect());
                }
                if !used.contains(result) {
                    has_removed |= !is_view && !matches!(inst.op, Op::Aggregate | Op::Enum(_));
                    continue;
                }
            }
            insts.push(inst);
        }
        function.blocks[block].insts = insts;
    }
    has_removed
}

fn is_constructor(op: &Op) -> bool {
    matches!(op, Op::Aggregate | Op::Enum(_) | Op::MakeClosure { .. } | Op::MakeExistential)
}
