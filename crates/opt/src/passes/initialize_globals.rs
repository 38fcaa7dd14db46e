//! Removes tests of whether a lazy global has been initialized.
//!
//! An initializer that nothing could notice running early, such as that of an array literal, runs at the start of
//! `main` instead. Of the other tests, those go that another test of the same global dominates.

use apus_sil::analysis::Dominators;
use apus_sil::{Block, Builtin, Function, Inst, Location, Module, Op, TerminatorKind, Value};
use apus_types::{DeclId, Primitive};
use indexmap::IndexSet;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Context;

pub fn run(module: &mut Module, context: &Context<'_>) {
    let Some(main) = module.main else { return };
    let is_early = |&global: &DeclId| {
        let initializer = module.globals[&global].initializer.map(|id| module.function(id));
        initializer.is_some_and(|initializer| {
            is_unnoticeable(initializer, global, context) && context.may_rewrite(&initializer.name)
        })
    };
    let early: IndexSet<DeclId> = module.globals.keys().copied().filter(is_early).collect();
    for function in module.functions.values_mut().flatten() {
        remove_tests(function, &early);
    }
    let tests = early.iter().map(|&global| Inst::new(Op::InitializeGlobal(global), &[], &[], Location::NONE));
    module.rewrite(main, |main, _| drop(main.blocks[Function::ENTRY].insts.splice(0..0, tests)));
}

/// Whether it is straight code that cannot trap, and only builds a value and stores it in `global`.
fn is_unnoticeable(initializer: &Function, global: DeclId, context: &Context<'_>) -> bool {
    let entry = &initializer.blocks[Function::ENTRY];
    let constants = entry.insts.iter().filter(|inst| matches!(inst.op, Op::Integer(_) | Op::Bytes(_)));
    let constants: FxHashSet<Value> = constants.map(|inst| inst.results[0]).collect();
    let is_constant = |operand: &Value| constants.contains(operand);
    let is_harmless = |inst: &Inst| match inst.op {
        Op::GlobalAddress(other) => other == global,
        Op::Builtin(Builtin::AllocateWithTail, _) => inst.operands.last().is_some_and(is_constant),
        Op::Builtin(Builtin::MoveBytes, _) => is_constant(&inst.operands[1]),
        Op::Builtin(builtin, _) => builtin.is_pure(),
        Op::Destroy => !context.facts.may_run_user_deinit(initializer.type_of(inst.operands[0])),
        Op::Call(_)
        | Op::BeginCall(_)
        | Op::InitializeGlobal(_)
        | Op::TrapIf(_)
        | Op::Cast { .. }
        | Op::LoadReference => false,
        Op::BeginAccess { .. } => false,
        // A pointer must come from an object that was made here, not from a number.
        Op::Integer(_) => {
            context.program.primitive(initializer.type_of(inst.results[0])) != Some(Primitive::Pointer)
        }
        _ => true,
    };
    entry.terminator.kind == TerminatorKind::Return && entry.insts.iter().all(is_harmless)
}

fn remove_tests(function: &mut Function, early: &IndexSet<DeclId>) {
    if !function.insts().any(|inst| matches!(inst.op, Op::InitializeGlobal(_))) {
        return;
    }
    let dominators = Dominators::of(function);
    // In preorder, a test that does not dominate this block dominates no later one either.
    let mut latest: FxHashMap<DeclId, Block> = FxHashMap::default();
    let mut pending = vec![Function::ENTRY];
    while let Some(block) = pending.pop() {
        function.blocks[block].insts.retain(|inst| {
            let Op::InitializeGlobal(global) = inst.op else { return true };
            let is_done = early.contains(&global)
                || latest.get(&global).is_some_and(|&test| dominators.dominates(test, block));
            if !is_done {
                latest.insert(global, block);
            }
            !is_done
        });
        pending.extend(dominators.children(block));
    }
}
