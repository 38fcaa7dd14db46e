//! The beginning and the end of ordinary functions, and the small functions that every declaration implies.

use apus_sil::{Callee, Entry, LoadKind, Op, Ownership, Symbol, Value, Values};
use apus_source::{Diagnostic, Span};
use apus_types::tree::{Body, ClosureId, ClosureKind, LocalId};
use apus_types::{AccessorKind, BodyOwner, DeclId, DeclKind, FunctionType, Inline, Type, TypeKind, Types};

use super::Emitter;
use super::calls::direct;
use super::tracked::Root;
use super::variables::Binding;
use crate::checks::initialization::Subject;

impl Emitter<'_> {
    pub(super) fn main(&mut self) -> Option<()> {
        self.use_body(BodyOwner::Main, Body::ROOT)?;
        if self.body.is_async {
            self.start_async_main();
            return Some(());
        }
        let (caught, error) = self.catching(self.program.any_error(), Self::run_body);
        self.begin(caught);
        if self.is_reachable() {
            self.fail_with("_topLevelError", error);
        }
        Some(())
    }

    /// Top-level code that awaits is a closure, which the library runs as the first task.
    fn start_async_main(&mut self) {
        let throwing = FunctionType::plain(Vec::new(), Type::void(), Some(self.program.any_error()));
        let ty = Type::new(TypeKind::Function(FunctionType { is_async: true, ..throwing }));
        let main = self.make_closure(Body::ROOT, ty);
        self.hold(main);
        self.call_library("_runAsyncMain", &[], &[main], Type::void());
        self.return_void();
    }

    /// The `Call` entry of a declaration.
    pub(super) fn callable(&mut self, id: DeclId) -> Option<()> {
        let decl = self.program.decl(id);
        match decl.kind {
            DeclKind::Initializer(_) if self.generator.is_designated(id) => self.allocating_initializer(id),
            _ if self.is_constructor(id) => self.constructor(id),
            DeclKind::Initializer(_) => self.value_initializer(id)?,
            DeclKind::Accessor(AccessorKind::Init) => self.init_accessor(id)?,
            _ => match decl.attributes.external_name {
                Some(name) => self.forward_to(Callee::External(name), self.program.callable(id).params.len()),
                None => self.closure(BodyOwner::Decl(id), Body::ROOT)?,
            },
        }
        Some(())
    }

    pub(super) fn closure(&mut self, owner: BodyOwner, id: ClosureId) -> Option<()> {
        self.use_body(owner, id)?;
        let closure = &self.body.closures[id];
        if let ClosureKind::LocalFunction(decl) = closure.kind {
            self.function.inline = self.program.decl(decl).attributes.inline;
        }
        let rest = self.bind_params();
        match (closure.receiver, rest.first()) {
            (Some(receiver), Some(&value)) => self.bind_param(receiver, value),
            _ => self.bind_captures(&rest),
        }
        if self.function.signature.yields.is_some() {
            let step = self.indivisible(Subject::Yield, None, true);
            self.track(Root::Yield, step);
            self.required_at_return.push(Root::Yield);
        }
        self.run_body();
        Some(())
    }

    pub(super) fn use_body(&mut self, owner: BodyOwner, closure: ClosureId) -> Option<()> {
        (self.body, self.facts) = self.generator.body(owner)?;
        self.owner = Some(owner);
        self.closure = closure;
        self.function.environment = self.facts.closures[closure].environment;
        if closure != Body::ROOT || owner == BodyOwner::Main {
            self.function.span = self.body.closures[closure].span;
        }
        self.span = self.function.span;
        Some(())
    }

    /// Binds the declared parameters, and returns the others.
    pub(super) fn bind_params(&mut self) -> Values {
        let mut params = self.ordinary_params();
        let declared = &self.body.closures[self.closure].params;
        for (&local, value) in declared.iter().zip(params.drain(..declared.len())) {
            self.bind_param(local, value);
        }
        params
    }

    fn bind_param(&mut self, local: LocalId, value: Value) {
        match self.function.ownership(value) {
            Ownership::Owned => self.bind_owned(local, value),
            Ownership::Borrowed => self.bind_lent(local, value),
            Ownership::Address => {
                self.bind(local, Binding::Memory { address: value, cell: None });
                if self.is_movable(local) {
                    self.track_movable(local, value);
                }
            }
        }
    }

    /// Holds the parameters that are owned, and returns them all.
    pub(super) fn hold_params(&mut self) -> Values {
        let params = self.ordinary_params();
        for &param in &params {
            if self.function.ownership(param) == Ownership::Owned {
                self.hold(param);
            }
        }
        params
    }

    /// The statements, then what happens at the closing brace.
    pub(super) fn run_body(&mut self) {
        let closure = &self.body.closures[self.closure];
        let scope = self.scope();
        self.statements(&closure.block);
        let end = Span { start: closure.span.end.saturating_sub(1).max(closure.span.start), ..closure.span };
        if self.is_reachable() {
            self.at(end, |this| this.reach_end(closure.result));
        }
        self.close(scope);
    }

    fn reach_end(&mut self, result: Type) {
        if self.construction.is_some() {
            return self.finish_construction();
        }
        if result.is_void() {
            return self.return_statement(None);
        }
        // A function that takes a `Never` cannot be called.
        if !self.function.params().iter().any(|&param| self.program.is_uninhabited(self.type_of(param))) {
            self.report_missing_return(result);
        }
        self.unreachable();
    }

    fn report_missing_return(&mut self, result: Type) {
        let name = self.program.describe(result);
        let message = if self.program.is_uninhabited(result) {
            format!("a function whose result is '{name}' must not reach its end")
        } else {
            format!("missing 'return': this can be reached without returning a value of type '{name}'")
        };
        self.report(Diagnostic::error(self.span, message));
    }

    /// An enum's case, or a struct's memberwise initializer, as a function.
    fn constructor(&mut self, decl: DeclId) {
        self.function.inline = Inline::Always;
        let scope = self.scope();
        let mut params = self.hold_params();
        params.pop();
        let value =
            self.construct(decl, &self.own_generic_args(), &params, self.function.signature.result, scope);
        self.return_value(value);
    }

    /// Passes on the first `count` parameters.
    fn forward_to(&mut self, callee: Callee, count: usize) {
        let scope = self.scope();
        let mut params = self.hold_params();
        params.truncate(count);
        let result = self.apply(callee, params, self.function.signature.result, None, scope);
        self.return_value(result);
    }

    /// A class's `deinit` runs before its superclass's, and its properties are destroyed after the superclass's.
    pub(super) fn destructor(&mut self, class: DeclId) {
        let program = self.program;
        let object = self.function.params()[0];
        let ty = self.type_of(object);
        if let Some(actor) = program.deinitializer_actor(class) {
            self.destroy_only_on(actor, object);
        }
        if let Some(deinitializer) = program.deinitializer(class) {
            self.call_on(direct(Symbol::Decl(deinitializer, Entry::Call), self.own_generic_args()), object);
        }
        if let Some(superclass) = program.superclass_of_decl(class)
            && let Some((decl, args)) = superclass.as_nominal()
        {
            let inherited = self.reinterpret(object, superclass, Ownership::Borrowed);
            self.call_on(direct(Symbol::Destructor(decl), Types::from_slice(args)), inherited);
        }
        for (&field, stored) in
            program.stored_properties(class).iter().zip(program.field_types(ty, Some(class)))
        {
            if !self.generator.types.is_trivial(stored) || !self.is_copyable(stored) {
                let address = self.build().address(Op::FieldAddress(field), &[object], stored);
                self.destroy_at(address);
            }
        }
        self.return_void();
    }

    /// Continues if `actor` is held. Otherwise the object's memory cannot wait, so its properties move to a new
    /// object, which is released there.
    fn destroy_only_on(&mut self, actor: Type, object: Value) {
        let (program, environment, ty) = (self.program, self.environment(), self.type_of(object));
        let actor_type = self.metatype(actor.metatype());
        let is_held = self.call_library("_holdsGlobalActor", &[actor], &[actor_type], program.bool_type());
        let hand_over = |this: &mut Self| {
            let metatype = this.metatype(ty.metatype());
            let heir = this.build().owned(Op::AllocObject, &[metatype], ty);
            for class in program.ancestors(ty, environment) {
                let fields = class.as_nominal().map_or(&[][..], |(decl, _)| program.stored_properties(decl));
                let owners = [object, heir].map(|it| this.reinterpret(it, class, Ownership::Borrowed));
                for (&field, stored) in fields.iter().zip(program.field_types(class, environment)) {
                    let [from, to] =
                        owners.map(|it| this.build().address(Op::FieldAddress(field), &[it], stored));
                    let value = this.build().load(LoadKind::Take, from);
                    this.build().store(value, to);
                }
            }
            let unmanaged = program.library_type("Unmanaged", &[ty]);
            let kept = this.call_library("_retainForLater", &[ty], &[heir], unmanaged);
            this.destroy(heir);
            this.call_library("_releaseOnGlobalActor", &[actor, ty], &[actor_type, kept], Type::void());
            this.return_void();
        };
        self.choose(is_held, |_| {}, hand_over);
    }

    fn call_on(&mut self, callee: Callee, object: Value) {
        self.apply(callee, Values::from_slice(&[object]), Type::void(), None, self.scope());
    }
}
