//! What each step may read, write or release, with all the code that it runs.
//!
//! [`Effects`] summarizes every node of the call graph, and [`Effects::within`] answers for the steps of one
//! function. Summaries stay true while passes inline, specialize or remove code, so one computation can serve a
//! whole pass. A function that is added later may do anything.
//!
//! A summary leaves out the function's parameters, which the caller charges to its arguments, and the objects that
//! the function allocates, which no caller can have seen.

use apus_sil::analysis::{may_start_threads, may_synchronize};
use apus_sil::{
    Builtin, Callee, Function, Inst, LoadKind, Module, Op, Ownership, Service, Symbol, TypeFacts, Value,
};
use apus_types::{Primitive, Type};
use fixedbitset::FixedBitSet;
use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use smallvec::smallvec;

use super::calls::{Node, Step, steps};
use super::places::{Addresses, Origin, Place, Places, Pointees};
use crate::scope::Visibility;
use crate::{Context, Scope};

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

/// What a step does itself.
enum Action {
    Have(Effect),
    Run(Node),
    Touch {
        address: Value,
        writes: bool,
    },
    /// Touches values of a type, or raw bytes, through a pointer.
    TouchPointee {
        pointer: Value,
        ty: Option<Type>,
        writes: bool,
    },
}

#[derive(Clone)]
pub struct Effects {
    effects: IndexSet<Effect, FxBuildHasher>,
    /// For each node, the positions in `effects` of those that it may have.
    summaries: IndexMap<Node, FixedBitSet, FxBuildHasher>,
    pointees: Pointees,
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

    /// Answers for `function` as it is now. It may be out of `module`.
    pub fn within<'a>(
        &'a self,
        function: &'a Function,
        module: &'a Module,
        facts: &'a TypeFacts<'a>,
    ) -> Memory<'a> {
        let begins = function.insts().filter(|inst| matches!(inst.op, Op::BeginCall(_)));
        let coroutines = begins.map(|inst| (inst.results[1], inst)).collect();
        Memory {
            effects: self,
            function,
            module,
            facts,
            addresses: Addresses::new(function, module, facts),
            coroutines,
        }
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

/// The effects of the steps of one function. Every method takes an `&Inst` or a `&Terminator`.
pub struct Memory<'a> {
    effects: &'a Effects,
    function: &'a Function,
    module: &'a Module,
    facts: &'a TypeFacts<'a>,
    addresses: Addresses,
    /// The call that each token belongs to.
    coroutines: FxHashMap<Value, &'a Inst>,
}

impl Memory<'_> {
    /// Whether the value that `address` holds before `step` may be changed or moved out by it. Testing the
    /// uniqueness of the reference there counts. The death of the object that the address is in does not.
    pub fn may_write<'s>(&self, step: impl Into<Step<'s>>, address: Value) -> bool {
        self.may_touch(step.into(), address, true)
    }

    /// Whether `step` may read what is at `address`.
    pub fn may_read<'s>(&self, step: impl Into<Step<'s>>, address: Value) -> bool {
        self.may_touch(step.into(), address, false)
    }

    /// For the effects that name no memory, and for [`Place::Access`].
    pub fn may_have<'s>(&self, step: impl Into<Step<'s>>, effect: Effect) -> bool {
        self.any_action(step.into(), |action| match action {
            Action::Have(own) => own.includes(effect),
            Action::Run(node) => self.effects.may_have(&node, effect),
            Action::Touch { .. } | Action::TouchPointee { .. } => false,
        })
    }

    /// Whether two addresses may share a byte.
    pub fn may_overlap(&self, first: Value, second: Value) -> bool {
        let (Some(touched), Some(watched)) =
            (self.places(first, Pointees::touched), self.places(second, Pointees::watched))
        else {
            return true;
        };
        !self.addresses.origin(first).is_beside(self.addresses.origin(second))
            && touched.iter().any(|place| watched.contains(place))
    }

    fn may_touch(&self, step: Step<'_>, address: Value, is_write: bool) -> bool {
        let effect = if is_write { Effect::Write } else { Effect::Read };
        let is_watched = |is_touched: &dyn Fn(Place) -> bool| {
            self.places(address, Pointees::watched).is_none_or(|watched| watched.into_iter().any(is_touched))
        };
        self.any_action(step, |action| match action {
            Action::Have(Effect::Synchronize) if is_write && self.is_constant(address) => false,
            Action::Have(effect) => {
                matches!(effect, Effect::Synchronize | Effect::Anything)
                    && is_watched(&|place| !matches!(place, Place::Local(_)))
            }
            Action::Run(node) if is_write && self.is_constant(address) && !self.is_destructor(&node) => false,
            Action::Run(node) => is_watched(&|place| {
                !matches!(place, Place::Local(_)) && self.effects.may_have(&node, effect(place))
            }),
            Action::Touch { address: touched, writes } => {
                writes == is_write && self.may_overlap(touched, address)
            }
            Action::TouchPointee { ty, writes, .. } => {
                writes == is_write && is_watched(&|place| self.pointee_places(ty).contains(&place))
            }
        })
    }

    /// Whether it is in a `let`, which no call changes once it has its value.
    fn is_constant(&self, address: Value) -> bool {
        let Some(Place::Global(variable) | Place::Field(variable, _)) =
            self.addresses.origin(address).place()
        else {
            return false;
        };
        self.facts.program.decl(variable).storage().is_some_and(|storage| storage.is_let)
    }

    /// That of an object on the stack is called directly.
    fn is_destructor(&self, node: &Node) -> bool {
        let &Node::Function(id) = node else { return false };
        let origin = self.module.functions.get(id).and_then(|function| function.as_ref()?.origin.as_ref());
        origin.is_some_and(|origin| matches!(origin.symbol, Symbol::Destructor(_)))
    }

    /// `None` if it may be anywhere.
    fn places(
        &self,
        address: Value,
        of_pointee: fn(&Pointees, Type, &TypeFacts<'_>) -> Places,
    ) -> Option<Places> {
        let through_pointer =
            || of_pointee(&self.effects.pointees, self.function.type_of(address), self.facts);
        match *self.addresses.origin(address) {
            Origin::Unknown => None,
            Origin::Pointer => Some(through_pointer()),
            Origin::Known { place, .. } => {
                let mut places = self.addresses.aliases(place);
                if self.addresses.is_exposed(place) {
                    places.extend(through_pointer());
                }
                Some(places)
            }
        }
    }

    fn pointee_places(&self, ty: Option<Type>) -> Places {
        ty.map_or(smallvec![Place::Bytes], |ty| self.effects.pointees.touched(ty, self.facts))
    }

    fn seen_by_callers(&self, action: Action) -> Vec<Effect> {
        let (places, writes) = match action {
            Action::Have(effect) => return vec![effect],
            Action::Touch { address, writes } if !self.addresses.is_fresh(address) => {
                match *self.addresses.origin(address) {
                    // The coroutine that yields an address answers for what is done with it.
                    Origin::Unknown | Origin::Known { place: Place::Local(_), .. } => return Vec::new(),
                    Origin::Known { place, .. } => (smallvec![place], writes),
                    Origin::Pointer => (self.pointee_places(Some(self.function.type_of(address))), writes),
                }
            }
            Action::TouchPointee { pointer, ty, writes } if !self.addresses.is_fresh(pointer) => {
                (self.pointee_places(ty), writes)
            }
            _ => return Vec::new(),
        };
        places.into_iter().map(if writes { Effect::Write } else { Effect::Read }).collect()
    }

    fn any_action(&self, step: Step<'_>, test: impl Fn(Action) -> bool) -> bool {
        // A coroutine's caller may do anything before resuming it.
        let mut found = step.op() == Some(&Op::Yield);
        self.actions(step, &mut |action| found = found || test(action));
        found
    }

    fn actions(&self, step: Step<'_>, act: &mut dyn FnMut(Action)) {
        if let Some((callee, operands)) = step.as_call() {
            return self.call(callee, operands, act);
        }
        let Step::Inst(Inst { op, operands, .. }) = step else { return };
        match *op {
            Op::Load(LoadKind::Copy | LoadKind::Borrow) => {
                act(Action::Touch { address: operands[0], writes: false })
            }
            Op::Store => act(Action::Touch { address: operands[1], writes: true }),
            Op::Load(LoadKind::Take) | Op::AddressToPointer | Op::Yield | Op::MakeClosure { .. } => {
                self.lend(operands, act)
            }
            Op::ExistentialAddress => {
                self.lend(operands, act);
                act(Action::Have(Effect::TestUniqueness));
            }
            Op::Destroy => self.release(self.function.type_of(operands[0]), act),
            Op::LoadReference => act(Action::Have(Effect::LoadReference)),
            Op::BeginAccess { modifies: true, storage } => {
                act(Action::Have(Effect::Write(Place::Access(storage))))
            }
            Op::BeginAccess { modifies: false, storage } => {
                act(Action::Have(Effect::Read(Place::Access(storage))))
            }
            Op::InitializeGlobal(global) => {
                let initializer = self.module.globals.get(&global).and_then(|global| global.initializer);
                initializer.into_iter().for_each(|initializer| act(Action::Run(Node::Function(initializer))));
            }
            Op::Cast { .. } => {
                self.module.cast_hook.into_iter().for_each(|hook| act(Action::Run(Node::Function(hook))))
            }
            Op::EndCall => self
                .coroutines
                .get(&operands[0])
                .into_iter()
                .for_each(|&begin| self.actions(begin.into(), act)),
            Op::Builtin(builtin, _) if !builtin.is_pure() => self.builtin(builtin, operands, act),
            _ => {}
        }
    }

    /// Whoever gets an address may read and write it.
    fn lend(&self, operands: &[Value], act: &mut dyn FnMut(Action)) {
        for &address in
            operands.iter().filter(|&&operand| self.function.ownership(operand) == Ownership::Address)
        {
            act(Action::Touch { address, writes: false });
            act(Action::Touch { address, writes: true });
        }
    }

    /// The library's destructors touch only the object that is dying.
    fn release(&self, ty: Type, act: &mut dyn FnMut(Action)) {
        if !self.facts.is_trivial(ty) {
            act(Action::Have(Effect::Release));
        }
        if self.facts.may_run_user_deinit(ty) {
            act(Action::Run(Node::Deinits));
        }
    }

    fn call(&self, callee: &Callee, operands: &[Value], act: &mut dyn FnMut(Action)) {
        self.lend(operands, act);
        if self.is_opaque(callee) {
            act(Action::Have(Effect::Anything));
        }
        if let Some(node) = Node::of_call(callee, operands, self.function, self.facts.program) {
            return act(Action::Run(node));
        }
        act(Action::Have(Effect::CallC));
        if self.effects.has_threads && matches!(callee, Callee::External(name) if may_synchronize(name)) {
            act(Action::Have(Effect::Synchronize));
        }
        let program = self.facts.program;
        for &operand in operands {
            let ty = self.function.type_of(operand);
            let ty = program.wrapped_type(ty).unwrap_or(ty);
            if let Some(callback) = Node::of_value(ty, program) {
                act(Action::Run(callback));
            } else if program.primitive(ty) == Some(Primitive::Pointer) {
                let is_read_only = ["UnsafePointer", "UnsafeRawPointer"]
                    .iter()
                    .any(|name| program.library_args(ty, name).is_some());
                self.through(operand, false, act);
                if !is_read_only {
                    self.through(operand, true, act);
                }
            }
        }
    }

    fn is_opaque(&self, callee: &Callee) -> bool {
        let scope = Visibility { program: self.facts.program, scope: self.effects.scope };
        match callee {
            Callee::External(name) => Service::includes(name),
            Callee::Function(id) => {
                self.module.functions[*id].as_ref().is_some_and(|body| !scope.sees_body(self.function, body))
            }
            Callee::Table(slot) => !scope.sees_entries(self.function, &self.module.slots[*slot]),
            Callee::Value | Callee::Symbol(_) => false,
        }
    }

    fn through(&self, pointer: Value, writes: bool, act: &mut dyn FnMut(Action)) {
        let ty = self.function.type_of(pointer);
        let ty = self.facts.program.wrapped_type(ty).unwrap_or(ty);
        act(Action::TouchPointee {
            pointer,
            ty: ty.as_nominal().and_then(|(_, args)| args.first().copied()),
            writes,
        });
    }

    fn builtin(&self, builtin: Builtin, operands: &[Value], act: &mut dyn FnMut(Action)) {
        let mut bytes = |writes| act(Action::TouchPointee { pointer: operands[0], ty: None, writes });
        match builtin {
            Builtin::MatchBytes | Builtin::TopBitsOfBytes | Builtin::LoadUnaligned | Builtin::Trap => {
                bytes(false)
            }
            Builtin::StoreUnaligned | Builtin::FillBytes => bytes(true),
            Builtin::MoveBytes => {
                self.through(operands[0], true, act);
                self.through(operands[1], false, act);
                // References that are moved are gone from the source.
                let source =
                    self.function.type_of(operands[1]).as_nominal().and_then(|(_, args)| args.first());
                if source.is_some_and(|&element| !self.facts.is_trivial(element)) {
                    self.through(operands[1], true, act);
                }
            }
            Builtin::IsUnique => {
                self.lend(operands, act);
                act(Action::Have(Effect::TestUniqueness));
            }
            Builtin::Release => self.release(self.function.type_of(operands[0]), act),
            _ if builtin.is_atomic() && self.effects.has_threads => act(Action::Have(Effect::Synchronize)),
            Builtin::AtomicFence => {}
            _ if builtin.is_atomic() => {
                self.through(operands[0], false, act);
                self.through(operands[0], true, act);
            }
            Builtin::Child => act(Action::Have(Effect::LoadReference)),
            _ => {}
        }
    }
}
