//! Initializers.
//!
//! One that makes a value, or that delegates, keeps `self` in a tracked stack slot and returns it. A class's
//! designated initializer has two entries: `Call` allocates, and `Initialize` fills in the borrowed object.
//! If that fails before the object is complete, each class on the way out destroys the properties that it has
//! set and `Call` frees the memory. If it fails later it says so in a flag, and the object is destroyed as usual.

use apus_sil::{Block, Callee, Entry, Instance, LoadKind, Op, Ownership, Symbol, SymbolCall, Value, Values};
use apus_source::Diagnostic;
use apus_types::tree::{Body, Dispatch, ExprId, ExprKind, Stmt, StmtKind, Use};
use apus_types::{BodyOwner, DeclId, DeclKind, InitializerSource, Inline, Reference, Type, Types};

use super::Emitter;
use super::calls::{Operands, direct};
use super::scopes::{Cleanup, Destination, Scope};
use super::tracked::{Part, Root};
use super::variables::Binding;
use crate::checks::initialization::{Elements, EventKind, Requirement, Subject};
use crate::facts::Effects;

/// What an initializer is making.
#[derive(Clone)]
pub(super) struct Construction {
    instance: Part,
    /// Where it goes once `self` is complete.
    success: Destination,
    kind: ConstructionKind,
}

#[derive(Clone)]
enum ConstructionKind {
    Value { metatype: Value },
    Object { object: Value, fields: Elements, is_complete: Option<Value> },
}

impl Emitter<'_> {
    /// Any initializer but a class's designated one, unless it only puts its arguments together.
    pub(super) fn value_initializer(&mut self, decl: DeclId) -> Option<()> {
        let is_written = self.program.decl(decl).initializer()?.source == InitializerSource::Written;
        let parameters = self.scope();
        let mut params = self.enter_initializer(decl, is_written)?;
        let metatype = params.pop()?;
        let ty = self.type_of(metatype).instance_type()?;
        let slot = self.build().address(Op::AllocStack, &[], ty);
        let nominal = self.program.owner(decl)?;
        let has_fields = matches!(self.program.decl(nominal).kind, DeclKind::Struct)
            && self.program.primitive(ty).is_none()
            && !self.facts.delegates;
        let instance = if has_fields {
            Part::new(Some(slot), self.track_fields(nominal, slot), false)
        } else {
            self.indivisible(Subject::WholeSelf, Some(slot), self.generator.is_class_member(decl))
        };
        let elements = instance.elements.clone();
        self.track_instance(&instance, Binding::Memory { address: slot, cell: None });
        let scope = self.scope();
        let has_deinit = has_fields && self.program.deinitializer(nominal).is_some();
        self.push_cleanup(if has_deinit {
            Cleanup::Abandon
        } else {
            Cleanup::DestroyTracked(elements.clone(), None)
        });
        let success = self.begin_construction(instance, ConstructionKind::Value { metatype });
        if is_written {
            if has_fields {
                self.set_initial_values(nominal, &[]);
            }
            self.run_body();
        } else {
            let given: Vec<(DeclId, Value)> = params
                .iter()
                .enumerate()
                .map(|(position, &value)| {
                    (self.memberwise_field(decl, position), self.claim(value, parameters))
                })
                .collect();
            self.set_initial_values(nominal, &given);
            self.finish_construction();
        }
        self.begin(success);
        self.cancel_first(scope);
        let mut value = if elements.is_empty() {
            self.build().owned(Op::Aggregate, &[], ty)
        } else {
            self.build().load(LoadKind::Take, slot)
        };
        if self.generator.is_failable(decl) {
            value = self.some(value);
        }
        self.return_value(value);
        Some(())
    }

    /// Each class that an initializer can make has its own, so the metatype is known.
    pub(super) fn allocating_initializer(&mut self, decl: DeclId) {
        let scope = self.scope();
        let mut operands = self.hold_params();
        let metatype =
            operands.pop().map(|metatype| self.type_of(metatype)).expect("an initializer takes a metatype");
        let class = metatype.instance_type().expect("an initializer takes a metatype");
        let metatype = self.metatype(metatype);
        let object = self.build().owned(Op::AllocObject, &[metatype], class);
        let is_complete = self.generator.may_fail(decl).then(|| self.new_flag());
        let allocated = self.scope();
        if let Some(is_complete) = is_complete {
            self.push_cleanup(Cleanup::FreeObject { object, is_complete });
        }
        operands.extend(is_complete.into_iter().chain([object]));
        self.call_initialize(decl, self.own_generic_args(), operands, scope, Self::fail_initializer);
        if is_complete.is_some() {
            self.cancel_first(allocated);
        }
        let result = if self.generator.is_failable(decl) { self.some(object) } else { object };
        self.function.inline = Inline::Always;
        self.return_value(result);
    }

    pub(super) fn designated_initializer(&mut self, decl: DeclId) -> Option<()> {
        let program = self.program;
        let source = program.decl(decl).initializer()?.source;
        let class = program.owner(decl)?;
        let parameters = self.scope();
        let mut params = self.enter_initializer(decl, source == InitializerSource::Written)?;
        let object = params.pop()?;
        let is_complete = if self.generator.may_fail(decl) { params.pop() } else { None };

        let fields = self.track_fields(class, object);
        if program.superclass_of_decl(class).is_some() {
            self.indivisible(Subject::SuperInit, None, true);
        }
        let elements = fields.start..self.tracking.elements.len();
        let instance = Part::new(Some(object), elements, true);
        self.track_instance(&instance, Binding::Value(object));
        let scope = self.scope();
        self.push_cleanup(Cleanup::Abandon);
        let success =
            self.begin_construction(instance, ConstructionKind::Object { object, fields, is_complete });
        self.set_initial_values(class, &[]);
        match source {
            InitializerSource::Written => self.run_body(),
            InitializerSource::Memberwise => self.finish_construction(),
            InitializerSource::Inherited(base) => {
                let args =
                    self.generator.inherited_args(decl, base, &self.own_generic_args(), self.environment());
                self.initialize_superclass(base, args, params, parameters, false);
                self.finish_construction();
            }
        }
        self.begin(success);
        self.cancel_first(scope);
        let result = if self.generator.is_failable(decl) { self.bool(true) } else { self.build().void() };
        self.return_value(result);
        Some(())
    }

    /// Returns the parameters that the body, if it has one, does not name.
    fn enter_initializer(&mut self, decl: DeclId, is_written: bool) -> Option<Values> {
        if !is_written {
            return Some(self.hold_params());
        }
        self.use_body(BodyOwner::Decl(decl), Body::ROOT)?;
        Some(self.bind_params())
    }

    fn track_instance(&mut self, instance: &Part, binding: Binding) {
        self.record(instance.elements.clone(), EventKind::Declare);
        if let Some(receiver) = self.receiver() {
            self.bind(receiver, binding);
            self.tracked.insert(Root::Local(receiver), instance.clone());
        }
    }

    pub(super) fn instance_under_construction(&self) -> Option<Part> {
        self.construction.as_ref().map(|construction| construction.instance.clone())
    }

    /// The type whose stored properties this initializer sets one by one, if it does.
    pub(super) fn constructed_fields(&self) -> Option<DeclId> {
        let is_direct = match self.construction.as_ref()?.kind {
            ConstructionKind::Value { .. } => !self.facts.delegates,
            ConstructionKind::Object { .. } => true,
        };
        self.program.owner(self.environment()?).filter(|_| is_direct)
    }

    /// Returns the block that continues once `self` is complete.
    fn begin_construction(&mut self, instance: Part, kind: ConstructionKind) -> Block {
        let (block, success) = self.destination();
        self.construction = Some(Construction { instance, success, kind });
        block
    }

    /// Makes elements for the stored properties of the struct at an address, or of an object's own class.
    pub(super) fn track_fields(&mut self, nominal: DeclId, base: Value) -> Elements {
        let program = self.program;
        let first = self.tracking.elements.len();
        let args = self.own_generic_args();
        for (index, &field) in (0..).zip(program.stored_properties(nominal)) {
            let op = if self.is_address(base) { Op::ElementAddress(index) } else { Op::FieldAddress(field) };
            let stored = self.substitute(program.stored_type(field), &args);
            let address = self.build().address(op, &[base], stored);
            let name = format!("self.{}", program.decl(field).name);
            let part = self.divide(&name, address, self.generator.storage(field).is_let);
            self.tracked.insert(Root::Field(field), part);
        }
        first..self.tracking.elements.len()
    }

    /// Gives the properties their initial values, or the owned ones that are `given` for them.
    fn set_initial_values(&mut self, nominal: DeclId, given: &[(DeclId, Value)]) {
        let set_later = self.environment().map(|own| self.program.properties_set_by(own)).unwrap_or_default();
        let first_value = |this: &mut Self, property: DeclId| {
            let storage = this.generator.storage(property);
            match given.iter().find(|&&(known, _)| known == property) {
                Some(&(_, value)) => Some(value),
                None if set_later.contains(&property) => None,
                None if storage.has_initial_value || storage.is_lazy => {
                    Some(this.stored_initial_value(property, &this.nominal_args(property)))
                }
                None => None,
            }
        };
        for &field in self.program.stored_properties(nominal) {
            if let Some(value) = first_value(self, field) {
                let part = self.tracked[&Root::Field(field)].clone();
                let value = self.field_form(field, value, &self.nominal_args(field));
                self.assign_tracked(&part, value);
            }
        }
        for accessor in self.program.init_accessors(nominal) {
            if let Some(value) = first_value(self, accessor.property) {
                self.call_init_accessor(&accessor, value);
            }
        }
    }

    /// The generic arguments for a property of the type that this function belongs to.
    pub(super) fn nominal_args(&self, property: DeclId) -> Types {
        let mut args = self.own_generic_args();
        args.truncate(self.program.signature(property).params.len());
        args
    }

    /// Turns an owned value into what a stored property holds.
    fn field_form(&mut self, field: DeclId, value: Value, generic_args: &[Type]) -> Value {
        let storage = self.generator.storage(field);
        if !storage.is_lazy && storage.reference == Reference::Strong {
            return value;
        }
        let stored = self.substitute(self.program.stored_type(field), generic_args);
        if storage.is_lazy && self.type_of(value) != stored {
            self.some(value)
        } else {
            self.stored_form(value, stored)
        }
    }

    /// The owned first value of a stored property; `nil` if it is lazy.
    pub(super) fn stored_initial_value(&mut self, field: DeclId, generic_args: &[Type]) -> Value {
        if self.generator.storage(field).is_lazy {
            return self.nil(self.substitute(self.program.stored_type(field), generic_args));
        }
        self.constant(BodyOwner::InitialValue(field), Symbol::InitialValue(field), generic_args)
    }

    /// The property that a parameter of a memberwise initializer sets.
    pub(super) fn memberwise_field(&self, initializer: DeclId, position: usize) -> DeclId {
        let program = self.program;
        let label = program.callable(initializer).params[position].label;
        let nominal = program.owner(initializer).expect("an initializer belongs to a type");
        let is_named = |&property: &DeclId| Some(program.decl(property).name) == label;
        let computed = || program.init_accessors(nominal).into_iter().map(|it| it.property).find(is_named);
        let stored = program.stored_properties(nominal).iter().copied().find(is_named);
        stored.or_else(computed).expect("each label of a memberwise initializer names a property")
    }

    pub(super) fn memberwise_value(
        &mut self,
        initializer: DeclId,
        generic_args: &[Type],
        arguments: &[Value],
        ty: Type,
        scope: Scope,
    ) -> Value {
        let program = self.program;
        let nominal = program.owner(initializer).expect("an initializer belongs to a type");
        let mut given = program.callable(initializer).params.iter().zip(arguments).peekable();
        let mut values = Values::new();
        for &field in program.stored_properties(nominal) {
            let value = match given.next_if(|(param, _)| param.label == Some(program.decl(field).name)) {
                Some((_, &argument)) => self.claim(argument, scope),
                None => self.stored_initial_value(field, generic_args),
            };
            values.push(self.field_form(field, value, generic_args));
        }
        self.build().owned(Op::Aggregate, &values, ty)
    }

    /// `self.init` or `super.init`.
    pub(super) fn delegate(&mut self, used: &Use, traps_on_nil: bool) {
        let Some(construction) = self.construction.clone() else {
            let message = "'self.init' and 'super.init' can only be called by an initializer itself";
            return self.report(Diagnostic::error(self.span, message));
        };
        let scope = self.scope();
        let symbol = Symbol::Decl(used.decl, Entry::Call);
        let mut operands =
            self.operands(Operands::arguments_of(used, Effects::ANYTHING), &self.conventions_of(symbol));
        let metatype = match construction.kind {
            ConstructionKind::Value { metatype } if used.dispatch != Dispatch::Super => metatype,
            _ => {
                return self.initialize_superclass(
                    used.decl,
                    used.generic_args.clone(),
                    operands,
                    scope,
                    traps_on_nil,
                );
            }
        };
        let own_type = self.type_of(metatype).instance_type().expect("an initializer takes a metatype");
        // A value may be made anew, an object only once.
        let instance = Part { is_constant: self.program.is_class(own_type), ..construction.instance };
        if self.is_constructor(used.decl) {
            let value = self.construct(used.decl, &used.generic_args, &operands, own_type, scope);
            return self.assign_tracked(&instance, value);
        }
        let signature = self.signature(symbol);
        let expected = self.substitute(signature.params[operands.len()].ty, &used.generic_args);
        operands.push(self.reinterpret(metatype, expected, Ownership::Owned));
        let target = Instance { symbol, args: used.generic_args.clone() };
        let call = SymbolCall {
            instance: target,
            dispatch: self.generator.dispatch_of(used.decl),
            opened: super::calls::opened_positions(&used.opened, 0, used.arguments.len()),
        };
        let callee = Callee::Symbol(Box::new(call));
        let throws = self.thrown_by(&callee).filter(|_| used.can_throw);
        let mut value = self.apply(
            callee,
            operands,
            self.substitute(signature.result, &used.generic_args),
            throws,
            scope,
        );
        if self.generator.is_failable(used.decl) {
            value = self.unwrap_owned(value, |this| this.delegate_failed(traps_on_nil));
        }
        let value = self.reinterpret(value, own_type, Ownership::Owned);
        self.assign_tracked(&instance, value);
    }

    fn initialize_superclass(
        &mut self,
        decl: DeclId,
        generic_args: Types,
        mut operands: Values,
        scope: Scope,
        traps_on_nil: bool,
    ) {
        let Some(Construction {
            instance,
            kind: ConstructionKind::Object { object, fields, is_complete },
            ..
        }) = self.construction.clone()
        else {
            return self.unreachable();
        };
        self.record(fields.clone(), EventKind::Require(Requirement::SuperInit));
        if self.generator.may_fail(decl) {
            operands.push(is_complete.unwrap_or_else(|| self.new_flag()));
        }
        let params = &self.signature(Symbol::Decl(decl, Entry::Initialize)).params;
        let superclass = self.substitute(params[operands.len()].ty, &generic_args);
        operands.push(self.reinterpret(object, superclass, Ownership::Borrowed));
        self.call_initialize(decl, generic_args, operands, scope, |this| this.delegate_failed(traps_on_nil));
        self.take_step(fields.end..instance.elements.end);
    }

    /// Continues where the `Initialize` entry has succeeded.
    fn call_initialize(
        &mut self,
        decl: DeclId,
        generic_args: Types,
        operands: Values,
        scope: Scope,
        if_nil: impl FnOnce(&mut Self),
    ) {
        let symbol = Symbol::Decl(decl, Entry::Initialize);
        let callee = direct(symbol, generic_args);
        let throws = self.thrown_by(&callee);
        let succeeded = self.apply(callee, operands, self.signature(symbol).result, throws, scope);
        if self.generator.is_failable(decl) {
            self.choose(succeeded, |_| {}, if_nil);
        }
    }

    pub(super) fn new_flag(&mut self) -> Value {
        let clear = self.bool(false);
        self.spill(clear)
    }

    fn delegate_failed(&mut self, traps_on_nil: bool) {
        let is_failable = self.environment().is_some_and(|decl| self.generator.is_failable(decl));
        if traps_on_nil || !is_failable { self.trap_on_nil(!traps_on_nil) } else { self.fail_initializer() }
    }

    /// `return nil`.
    pub(super) fn fail_initializer(&mut self) {
        let result = self.function.signature.result;
        let value =
            if self.program.wrapped_type(result).is_some() { self.nil(result) } else { self.bool(false) };
        self.return_value(value);
    }

    pub(super) fn return_from_initializer(&mut self) {
        if let Some(call) = self.implicit_super_init() {
            self.discard(call);
        }
        self.finish_construction();
    }

    fn implicit_super_init(&self) -> Option<ExprId> {
        let Stmt { kind: StmtKind::Expr(last), .. } = *self.body.closures[self.closure].block.last()? else {
            return None;
        };
        matches!(self.body.exprs[last].kind, ExprKind::Delegate { is_implicit: true, .. }).then_some(last)
    }

    pub(super) fn finish_construction(&mut self) {
        if let Some(Construction { instance, success, .. }) = self.construction.clone() {
            self.record(instance.elements, EventKind::Require(Requirement::Return));
            self.exit(success, &[]);
        }
    }

    /// The type of `self`, which an initializer may ask for before `self` is complete.
    pub(super) fn type_under_construction(&mut self, ty: Type) -> Option<Value> {
        Some(match self.construction.as_ref()?.kind {
            ConstructionKind::Value { metatype } => self.reinterpret(metatype, ty, Ownership::Owned),
            ConstructionKind::Object { object, .. } => self.build().owned(Op::TypeOf, &[object], ty),
        })
    }

    /// A `deinit` runs only on an instance that is complete.
    pub(super) fn abandon_instance(&mut self) {
        let Some(Construction { instance, kind, .. }) = self.construction.clone() else { return };
        match (kind, instance.value) {
            (ConstructionKind::Object { fields, is_complete: Some(flag), .. }, _) => {
                let is_complete_here = self.is_initialized(instance.elements);
                let destroy_fields = |this: &mut Self| {
                    let superclass_completed_it = this.peek(flag);
                    this.choose(
                        superclass_completed_it,
                        |_| {},
                        |this| this.record(fields, EventKind::Destroy),
                    );
                };
                self.choose(is_complete_here, |this| this.set_flag(flag), destroy_fields);
            }
            (ConstructionKind::Value { .. }, Some(slot)) => {
                let is_complete = self.is_initialized(instance.elements.clone());
                let destroy_fields = |this: &mut Self| this.record(instance.elements, EventKind::Destroy);
                self.choose(is_complete, |this| this.destroy_at(slot), destroy_fields);
            }
            _ => {}
        }
    }
}
