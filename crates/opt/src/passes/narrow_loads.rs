//! Loads only the fields that are used.
//!
//! ```text
//! %whole = load_borrow %p            %q = element_address 1 %p
//! %field = extract 1 %whole    =>    %field = load_borrow %q
//! ```
//!
//! A field can then stay borrowed while its neighbours change. Not applied if the whole has another use, or has
//! a marker and an observed type.

use apus_sil::{Function, Inst, LoadKind, Op, Replacements, Value};
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use crate::ownership::Scope;

pub fn run(function: &mut Function, scope: &Scope<'_>) -> bool {
    let order = function.reverse_postorder();
    // For each load, the results of the extracts from it.
    let mut loads: IndexMap<Value, Vec<(u32, Value)>, FxBuildHasher> = IndexMap::default();
    for &block in &order {
        let data = &function.blocks[block];
        for inst in &data.insts {
            match inst.op {
                Op::Load(LoadKind::Borrow) => drop(loads.insert(inst.results[0], Vec::new())),
                Op::Extract(index) => drop(
                    loads
                        .entry(inst.operands[0])
                        .and_modify(|extracts| extracts.push((index, inst.results[0]))),
                ),
                Op::Destroy if !scope.is_observed(function.type_of(inst.operands[0])) => {}
                _ => inst.operands.iter().for_each(|operand| drop(loads.swap_remove(operand))),
            }
        }
        data.terminator.uses().for_each(|used| drop(loads.swap_remove(&used)));
    }
    loads.retain(|_, extracts| !extracts.is_empty());
    if loads.is_empty() {
        return false;
    }
    let mut replacements = Replacements::default();
    for block in order {
        for inst in std::mem::take(&mut function.blocks[block].insts) {
            let whole =
                if matches!(inst.op, Op::Load(_)) { inst.results.first() } else { inst.operands.first() };
            match whole.and_then(|whole| loads.get(whole)) {
                Some(extracts) => narrow(function, block, &inst, extracts, &mut replacements, scope),
                None => function.blocks[block].insts.push(inst),
            }
        }
    }
    function.replace_uses(&replacements);
    true
}

/// Stands in for the load itself, or for one of its uses.
fn narrow(
    function: &mut Function,
    block: apus_sil::Block,
    inst: &Inst,
    extracts: &[(u32, Value)],
    replacements: &mut Replacements,
    scope: &Scope<'_>,
) {
    let mut builder = function.at_end(block, inst.location.clone());
    for &(index, field) in extracts {
        match inst.op {
            Op::Load(_) => {
                let address = builder.address(
                    Op::ElementAddress(index),
                    &inst.operands,
                    builder.function.type_of(field),
                );
                replacements.insert(field, builder.load(LoadKind::Borrow, address));
            }
            Op::Destroy if scope.is_counted(builder.function, field) => builder.destroy(field),
            _ => {}
        }
    }
}
