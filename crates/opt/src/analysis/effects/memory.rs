//! What the steps of one function do, given the summaries of what they call.

use apus_sil::analysis::may_synchronize;
use apus_sil::{
    Builtin, Callee, Function, Inst, LoadKind, Module, Op, Ownership, Service, Symbol, TypeFacts, Value,
};
use apus_types::{Primitive, Type};
use rustc_hash::FxHashMap;
use smallvec::smallvec;

use super::{Effect, Effects};
use crate::analysis::calls::{Node, Step};
use crate::analysis::places::{Addresses, Origin, Place, Places, Pointees};
use crate::scope::Visibility;

/// What a step does itself.
pub(super) enum Action {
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

impl Effects {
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
                if self.addresses.is_exposed(place)
                    || matches!(place, Place::Global(global) if self.effects.exposed_globals.contains(&global))
                {
                    places.extend(through_pointer());
                }
                Some(places)
            }
        }
    }

    fn pointee_places(&self, ty: Option<Type>) -> Places {
        ty.map_or(smallvec![Place::Bytes], |ty| self.effects.pointees.touched(ty, self.facts))
    }

    pub(super) fn seen_by_callers(&self, action: Action) -> Vec<Effect> {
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

    pub(super) fn actions(&self, step: Step<'_>, act: &mut dyn FnMut(Action)) {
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
