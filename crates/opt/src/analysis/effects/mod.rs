//! What each step may read, write or release, with all the code that it runs.
//!
//! [`Effects`] summarizes every node of the call graph, and [`Effects::within`] answers for the steps of one
//! function. Summaries stay true while passes inline, specialize or remove code, so one computation can serve a
//! whole pass. A function that is added later may do anything.
//!
//! A summary leaves out the function's parameters, which the caller charges to its arguments, and the objects that
//! the function allocates, which no caller can have seen.

mod memory;

use apus_sil::analysis::may_start_threads;
use apus_sil::{Function, Inst, Module, Op, Symbol, TypeFacts};
use fixedbitset::FixedBitSet;
use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::calls::{Node, Step, steps};
use super::places::{Place, Pointees};
use crate::{Context, Scope};
use memory::Action;
pub use memory::Memory;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Effect {
    Read(Place),
    Write(Place),
    /// Gives up a reference, which may be the last.
    Release,
    TestUniqueness,
    /// Reads a weak or unowned reference, and so notices when an object dies.
    LoadReference,
    /// Calls a C function, which may be input or output.
    CallC,
    /// Writes or calls C in a way that the program could notice if it happened twice.
    LeaveTrace,
    /// Lets the work of another thread show, or lets another see this one's. Each thread has its own accesses, so
    /// this has every effect but on those.
    Synchronize,
    /// Runs shared code, or a body that the scope hides, and so has every other effect.
    Anything,
}

impl Effect {
    fn includes(self, other: Effect) -> bool {
        match (self, other) {
            (Effect::Synchronize, Effect::Read(Place::Access(_)) | Effect::Write(Place::Access(_))) => false,
            (Effect::Synchronize | Effect::Anything, _) => true,
            _ => self == other,
        }
    }
}

#[derive(Clone)]
pub struct Effects {
    effects: IndexSet<Effect, FxBuildHasher>,
    /// For each node, the positions in `effects` of those that it may have.
    summaries: IndexMap<Node, FixedBitSet, FxBuildHasher>,
    pointees: Pointees,
    exposed_globals: FxHashSet<apus_types::DeclId>,
    has_threads: bool,
    scope: Scope,
}

impl Effects {
    pub fn new(module: &Module, context: &Context<'_>) -> Effects {
        let facts = &context.facts;
        let mut this = Effects {
            effects: IndexSet::default(),
            summaries: IndexMap::default(),
            pointees: Pointees::default(),
            exposed_globals: super::globals::pointed_to(module),
            has_threads: may_start_threads(module),
            scope: context.options.scope,
        };
        let mut calls: Vec<(Node, Node)> = Vec::new();
        let mut traceless = FxHashSet::default();
        for (id, function) in module.live_functions() {
            let mut own = Vec::new();
            let memory = this.within(function, module, facts);
            for step in steps(function) {
                memory.actions(step, &mut |action| match action {
                    Action::Run(callee) => calls.push((Node::Function(id), callee)),
                    action => own.extend(memory.seen_by_callers(action)),
                });
                calls.extend(closure_edge(step, function, facts));
            }
            if only_examines_text(function, facts) {
                traceless.insert(Node::Function(id));
            } else if own.iter().any(|effect| matches!(effect, Effect::Write(_) | Effect::CallC)) {
                own.push(Effect::LeaveTrace);
            }
            let summary = own.into_iter().map(|effect| this.effects.insert_full(effect).0).collect();
            this.summaries.insert(Node::Function(id), summary);
        }
        for (slot, entries) in &module.slots {
            this.summaries.entry(Node::Slot(slot)).or_default();
            calls.extend(entries.entries.values().map(|&entry| (Node::Slot(slot), Node::Function(entry))));
        }
        for (&class, &destructor) in &module.classes {
            if let Some(destructor) = destructor.filter(|_| facts.has_user_deinit(class)) {
                calls.push((Node::Deinits, Node::Function(destructor)));
            }
        }
        if module.is_open() {
            let anything = this.effects.insert_full(Effect::Anything).0;
            this.summaries.insert(Node::Deinits, FixedBitSet::from_iter([anything]));
        }
        this.propagate(calls, &traceless);
        this
    }

    /// Gives each caller the effects of its callees, but no trace to those that are `traceless`.
    fn propagate(&mut self, calls: Vec<(Node, Node)>, traceless: &FxHashSet<Node>) {
        let trace = self.effects.insert_full(Effect::LeaveTrace).0;
        let mut callers: FxHashMap<usize, Vec<usize>> = FxHashMap::default();
        for (caller, callee) in calls {
            let [caller, callee] = [caller, callee].map(|node| {
                let entry = self.summaries.entry(node);
                let index = entry.index();
                entry.or_default();
                index
            });
            callers.entry(callee).or_default().push(caller);
        }
        // Functions are numbered as they were reached, so from the last, callees mostly come first.
        let mut pending: IndexSet<usize, FxBuildHasher> = (0..self.summaries.len()).collect();
        while let Some(callee) = pending.pop() {
            let (node, summary) = self.summaries.get_index_mut(callee).expect("every node has a summary");
            if summary.contains(trace) && traceless.contains(node) {
                summary.remove(trace);
            }
            let summary = summary.clone();
            for &caller in callers.get(&callee).into_iter().flatten() {
                if !summary.is_subset(&self.summaries[caller]) {
                    self.summaries[caller].union_with(&summary);
                    pending.insert(caller);
                }
            }
        }
    }

    /// Whether running `node` may have `effect`.
    pub fn may_have(&self, node: &Node, effect: Effect) -> bool {
        match (self.summaries.get(node), node) {
            (Some(summary), _) => {
                let has =
                    |effect| self.effects.get_index_of(&effect).is_some_and(|index| summary.contains(index));
                [effect, Effect::Synchronize, Effect::Anything]
                    .into_iter()
                    .any(|own| own.includes(effect) && has(own))
            }
            (None, Node::Function(_) | Node::Slot(_)) => true,
            (None, Node::Closures(_) | Node::Deinits) => false,
        }
    }

    /// Whether running `node` once more leaves no trace.
    pub fn is_silent(&self, node: &Node) -> bool {
        self.summaries.contains_key(node) && !self.may_have(node, Effect::LeaveTrace)
    }
}

/// Whether it is one of the library's slow paths for hashing or comparing text. They call the runtime's Unicode
/// functions and fill buffers, but keep nothing.
fn only_examines_text(function: &Function, facts: &TypeFacts<'_>) -> bool {
    let program = facts.program;
    let Some(Symbol::Decl(member, _)) = function.origin.as_ref().map(|origin| &origin.symbol) else {
        return false;
    };
    let is_text = |ty| ["String", "Substring"].iter().any(|name| program.library_args(ty, name).is_some());
    program.is_library(*member)
        && matches!(program.decl(*member).name.as_str(), "_hashSlowly" | "_hash" | "_isEqual" | "_compare")
        && function.signature.params.last().is_some_and(|receiver| is_text(receiver.ty))
}

/// Calling a function value may run any closure that was made with its shape.
fn closure_edge(step: Step<'_>, function: &Function, facts: &TypeFacts<'_>) -> Option<(Node, Node)> {
    let Step::Inst(inst @ Inst { op: Op::MakeClosure { callee, .. }, .. }) = step else { return None };
    let closures = Node::of_value(function.type_of(inst.results[0]), facts.program)?;
    Some((closures, Node::of_call(callee, &inst.operands, function, facts.program)?))
}
