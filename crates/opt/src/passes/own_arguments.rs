//! Passes an argument as owned where the callee would copy it, so that a caller that is done with it can move it.
//!
//! ```text
//! func @adding(%set: borrowed Set)          func @adding(%set: Set)
//!   %own = copy %set                  =>      %own = copy %set
//!   ...                                       ...
//!                                             destroy %set
//! ```
//!
//! Callers copy the argument. The next `optimize-functions` cancels what it can on both sides. A parameter is
//! changed if every call would copy it anyway, or if the callee changes its copy and some caller has no further
//! use for the original. Only functions that are always called directly are changed.

use apus_sil::analysis::Dominators;
use apus_sil::{Callee, Function, FunctionId, Inst, Module, Op, Ownership, TerminatorKind, Value};
use apus_source::activity;
use apus_types::Convention;
use cranelift_entity::{EntitySet, SecondaryMap};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use crate::Context;
use crate::analysis::calls::{steps, steps_from};
use crate::analysis::frequency::CallGraph;
use crate::analysis::lifetimes::Lifetimes;

/// The positions of the parameters that have become owned.
type Changes = SecondaryMap<FunctionId, SmallVec<[usize; 2]>>;

pub fn run(module: &mut Module, context: &Context<'_>) {
    let lifetimes = Lifetimes::new(module, &context.facts);
    let (fixed, spare) = (fixed_signatures(module), spare_arguments(module));
    let mut changes = Changes::new();
    for id in CallGraph::new(module).bottom_up {
        let function = module.function(id);
        let _note = activity::function(&function.name);
        if fixed.contains(id) || function.signature.yields.is_some() {
            continue;
        }
        let copied = copied_params(function, &changes, context);
        for (index, param) in function.signature.params.iter().enumerate() {
            let is_wanted = |need: &Need| *need == Need::Always || spare.contains(&(id, index));
            if param.convention == Convention::Borrowed
                && copied.get(&function.params()[index]).is_some_and(is_wanted)
                && !lifetimes.is_observed(param.ty, &context.facts)
                && !lifetimes.holds_pointer(function.signature.result, &context.facts)
                && context.may_rewrite(&function.name)
            {
                changes[id].push(index);
            }
        }
    }
    for (id, function) in module.functions.iter_mut() {
        if let Some(function) = function {
            let _note = activity::function(&function.name);
            copy_arguments(function, &changes);
            changes[id].iter().for_each(|&index| own_param(function, index));
        }
    }
}

/// The functions that something other than a direct call leads to.
fn fixed_signatures(module: &Module) -> EntitySet<FunctionId> {
    let mut fixed = EntitySet::new();
    fixed.extend(
        module
            .slots
            .values()
            .flat_map(|slot| slot.entries.values())
            .chain(module.classes.values().flatten())
            .copied(),
    );
    fixed.extend(module.cast_hook);
    for inst in module.live_functions().flat_map(|(_, function)| function.insts()) {
        if let Op::MakeClosure { callee: Callee::Function(id), .. } = inst.op {
            fixed.insert(id);
        }
    }
    fixed
}

/// For each view of a whole or a part of a value, that value.
fn wholes(function: &Function) -> FxHashMap<Value, Value> {
    let mut wholes = FxHashMap::default();
    for inst in
        function.insts().filter(|inst| matches!(inst.op, Op::Extract(_) | Op::Payload(_) | Op::Reinterpret))
    {
        wholes.insert(inst.results[0], *wholes.get(&inst.operands[0]).unwrap_or(&inst.operands[0]));
    }
    wholes
}

/// The parameters for which some call passes a value that it then destroys or replaces, or a parameter of its own.
fn spare_arguments(module: &Module) -> FxHashSet<(FunctionId, usize)> {
    let mut spare = FxHashSet::default();
    for (_, function) in module.live_functions() {
        let mut lasting = EntitySet::new();
        let is_taken: FxHashSet<Value> = function
            .insts()
            .filter(|inst| inst.op == Op::Load(apus_sil::LoadKind::Take))
            .map(|inst| inst.operands[0])
            .collect();
        for inst in function.insts() {
            let is_lasting = match inst.op {
                Op::Load(apus_sil::LoadKind::Borrow) => !is_taken.contains(&inst.operands[0]),
                Op::Extract(_) | Op::Payload(_) | Op::Reinterpret => lasting.contains(inst.operands[0]),
                Op::String(_) => true,
                _ => false,
            };
            lasting.extend(inst.results.iter().copied().filter(|_| is_lasting));
        }
        for (callee, operands) in steps(function).filter_map(|step| step.as_call()) {
            if let &Callee::Function(id) = callee {
                spare.extend(
                    (0..operands.len())
                        .filter(|&index| !lasting.contains(operands[index]))
                        .map(|index| (id, index)),
                );
            }
        }
    }
    spare
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Need {
    /// A copy of it or of a part is put in a variable, or given to a callee that changes it.
    ToChange,
    /// All of it is copied on every path that returns.
    Always,
}

fn copied_params(function: &Function, changes: &Changes, context: &Context<'_>) -> FxHashMap<Value, Need> {
    let (order, dominators, wholes) =
        (function.reverse_postorder(), Dominators::of(function), wholes(function));
    let returns: Vec<_> = order
        .iter()
        .filter(|&&block| function.blocks[block].terminator.kind == TerminatorKind::Return)
        .collect();
    let (mut needs, mut copies, mut slots) = (FxHashMap::default(), FxHashMap::default(), EntitySet::new());
    let mut record = |source: Value, need: Need| {
        let known = needs.entry(*wholes.get(&source).unwrap_or(&source)).or_insert(need);
        *known = need.max(*known);
    };
    for &block in &order {
        for step in steps_from(function, block, 0) {
            if let Some((&Callee::Function(id), operands)) = step.as_call() {
                changes[id].iter().for_each(|&index| record(operands[index], Need::ToChange));
            }
        }
        for Inst { op, operands, results, .. } in &function.blocks[block].insts {
            match op {
                Op::AllocStack => slots.extend(results.iter().copied()),
                Op::ElementAddress(_) if slots.contains(operands[0]) => slots.extend(results.iter().copied()),
                Op::Copy => {
                    copies.insert(results[0], operands[0]);
                    if !wholes.contains_key(&operands[0])
                        && !returns.is_empty()
                        && returns.iter().all(|&&exit| dominators.dominates(block, exit))
                    {
                        record(operands[0], Need::Always);
                    }
                }
                Op::Aggregate | Op::Enum(_) => copies.extend(
                    operands.iter().find_map(|part| copies.get(part)).map(|&source| (results[0], source)),
                ),
                Op::Store if slots.contains(operands[1]) => {
                    copies.get(&operands[0]).into_iter().for_each(|&source| record(source, Need::ToChange))
                }
                _ => {}
            }
        }
    }
    needs.retain(|&value, _| !context.facts.is_trivial(function.type_of(value)));
    needs
}

fn copy_arguments(function: &mut Function, changes: &Changes) {
    let changed = |callee: Option<&Callee>| {
        if let Some(&Callee::Function(id)) = callee { &changes[id][..] } else { &[] }
    };
    for block in function.reverse_postorder() {
        for mut inst in std::mem::take(&mut function.blocks[block].insts) {
            for &index in changed(inst.op.callee()) {
                inst.operands[index] =
                    function.at_end(block, inst.location.clone()).copy(inst.operands[index]);
            }
            function.blocks[block].insts.push(inst);
        }
        for &index in changed(function.blocks[block].terminator.callee()) {
            let terminator = &function.blocks[block].terminator;
            let (argument, location) = (terminator.operands[index], terminator.location.clone());
            function.blocks[block].terminator.operands[index] =
                function.at_end(block, location).copy(argument);
        }
    }
}

fn own_param(function: &mut Function, index: usize) {
    let param = function.params()[index];
    function.signature.params[index].convention = Convention::Owned;
    function.values[param].ownership = Ownership::Owned;
    for block in function.reverse_postorder() {
        let terminator = &function.blocks[block].terminator;
        if matches!(terminator.kind, TerminatorKind::Return | TerminatorKind::Throw) {
            function.at_end(block, terminator.location.clone()).destroy(param);
        }
    }
}
