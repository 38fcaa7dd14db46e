//! Turns the variables of top-level code that only `main` uses into stack slots, which later passes turn into values.
//!
//! Globals are never destroyed, so `main` moves what the slot owns back to the global when it returns.

use apus_sil::analysis::Dominators;
use apus_sil::{Block, Function, LoadKind, Location, Module, Op, Replacements, TerminatorKind, Value};
use apus_types::{DeclId, Type};
use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use crate::Context;
use crate::analysis::calls::{Step, steps_from};
use crate::analysis::globals::usage;

pub fn run(module: &mut Module, context: &Context<'_>) {
    let Some(main) = module.main else { return };
    let usage = usage(module);
    let is_private = |global: DeclId| {
        module.globals[&global].initializer.is_none()
            && usage.get(&global).is_some_and(|usage| usage.users[..] == [main])
    };
    let mut globals = initialized_first(module.function(main));
    globals.retain(|&global, _| is_private(global) && context.may_rewrite(&module.function(main).name));
    module.rewrite(main, |main, _| localize(main, &globals, context));
}

fn exits(main: &Function) -> Vec<Block> {
    let mut blocks = main.reverse_postorder();
    blocks.retain(|&block| {
        matches!(main.blocks[block].terminator.kind, TerminatorKind::Return | TerminatorKind::Throw)
    });
    blocks
}

/// The globals whose first use is a store that dominates all other uses and every exit, with their types.
fn initialized_first(main: &Function) -> IndexMap<DeclId, Type> {
    let dominators = Dominators::of(main);
    let mut addresses: FxHashMap<Value, DeclId> = FxHashMap::default();
    let mut first_stores: IndexMap<DeclId, Option<(Block, Type)>> = IndexMap::new();
    for block in main.reverse_postorder() {
        for step in steps_from(main, block, 0) {
            if let Step::Inst(inst) = step
                && let Op::GlobalAddress(global) = inst.op
            {
                addresses.insert(inst.results[0], global);
            }
            for (&address, &global) in
                step.operands().iter().filter_map(|operand| addresses.get_key_value(operand))
            {
                let first = first_stores
                    .entry(global)
                    .or_insert((step.op() == Some(&Op::Store)).then(|| (block, main.type_of(address))));
                *first = first.filter(|&(store, _)| dominators.dominates(store, block));
            }
        }
    }
    let exits = exits(main);
    let is_before_exits =
        |&(store, _): &(Block, Type)| exits.iter().all(|&exit| dominators.dominates(store, exit));
    first_stores
        .into_iter()
        .filter_map(|(global, first)| Some((global, first.filter(is_before_exits)?.1)))
        .collect()
}

fn localize(main: &mut Function, globals: &IndexMap<DeclId, Type>, context: &Context<'_>) {
    let rest = std::mem::take(&mut main.blocks[Function::ENTRY].insts);
    let mut builder = main.at_end(Function::ENTRY, Location::NONE);
    let slots: IndexMap<DeclId, Value> =
        globals.iter().map(|(&global, &ty)| (global, builder.address(Op::AllocStack, &[], ty))).collect();
    main.blocks[Function::ENTRY].insts.extend(rest);

    let mut replacements = Replacements::default();
    for block in main.blocks.values_mut() {
        block.insts.retain(|inst| {
            let Op::GlobalAddress(global) = inst.op else { return true };
            replacements.extend(slots.get(&global).map(|&slot| (inst.results[0], slot)));
            !slots.contains_key(&global)
        });
    }
    main.replace_uses(&replacements);

    for exit in exits(main) {
        let mut builder = main.at_end(exit, Location::NONE);
        for (&global, &ty) in globals.iter().filter(|(_, ty)| !context.facts.is_trivial(**ty)) {
            let value = builder.load(LoadKind::Take, slots[&global]);
            let address = builder.address(Op::GlobalAddress(global), &[], ty);
            builder.store(value, address);
        }
    }
}
