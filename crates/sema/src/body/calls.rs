//! Builds uses of declarations: calls, storage, functions as values, and delegation.

use apus_source::{Diagnostic, Name, Span};
use apus_types::tree::{
    Argument, Block, Body, ClosureKind, Dispatch, ExprId, ExprKind, Operand, StmtKind, Use,
};
use apus_types::{
    AccessorKind, BodyOwner, Callable, Convention, DeclId, DeclKind, FunctionParam, FunctionType, Parameter,
    Program, Type, TypeKind, Types,
};

use super::mutability::Change;
use super::{BodyChecker, without_dynamic_self};
use crate::BodySyntax;

/// A use of a declaration, before its receiver is adjusted.
#[derive(Clone)]
pub(super) struct Usage {
    pub decl: DeclId,
    pub generic_args: Types,
    /// A static member without one gets its own type.
    pub receiver: Option<ExprId>,
    pub arguments: Vec<Argument>,
    pub is_super: bool,
    pub span: Span,
}

impl Usage {
    pub(super) fn new(decl: DeclId, generic_args: Types, receiver: Option<ExprId>, span: Span) -> Usage {
        Usage { decl, generic_args, receiver, arguments: Vec::new(), is_super: false, span }
    }
}

/// The opened type that an operand of this type stands for, itself, as its metatype or as an optional.
pub(super) fn opened_type(program: &dyn Program, ty: Type) -> Option<Type> {
    Some(ty.instance_type().or(program.wrapped_type(ty)).unwrap_or(ty))
        .filter(|ty| matches!(ty.kind(), TypeKind::Opened { .. }))
}

impl BodyChecker<'_, '_> {
    fn substitute(&self, ty: Type, usage: &Usage) -> Type {
        self.program.substitute(without_dynamic_self(ty), &usage.generic_args, self.environment())
    }

    pub(super) fn parameter_types(&self, usage: &Usage) -> Vec<FunctionParam> {
        let params = self.program.callable(usage.decl).params.iter();
        params
            .map(|param| FunctionParam {
                ty: self.as_seen_by_caller(self.substitute(param.passing.ty, usage)),
                ..param.passing
            })
            .collect()
    }

    /// A function argument is handed the values of an opened existential erased.
    pub(super) fn as_seen_by_caller(&self, parameter: Type) -> Type {
        let Some(function) = parameter.as_function().filter(|_| parameter.has_opened()) else {
            return parameter;
        };
        let erased = |param: &FunctionParam| match param.is_inout() {
            true => *param,
            false => FunctionParam { ty: self.checker.erase_opened(param.ty, self.environment()), ..*param },
        };
        Type::new(TypeKind::Function(FunctionType {
            params: function.params.iter().map(erased).collect(),
            ..function.clone()
        }))
    }

    /// The use, as the type that the solver gave it, which may be a subclass where the declaration says `Self`.
    pub(super) fn use_as(&mut self, usage: Usage, ty: Type) -> ExprId {
        let span = usage.span;
        let value = self.use_decl(usage);
        if self.type_of(value) == ty || self.type_of(value).has_error() {
            value
        } else {
            self.expr(ExprKind::Reinterpret(value), ty, span)
        }
    }

    pub(super) fn use_decl(&mut self, usage: Usage) -> ExprId {
        let (decl, span) = (self.program.decl(usage.decl), usage.span);
        let declared = if decl.storage().is_some() {
            self.program.value_type(usage.decl)
        } else {
            self.program.callable(usage.decl).result
        };
        let mut ty = self.substitute(declared, &usage);
        if ty.has_opened() {
            self.check_hidden_result(&usage, ty);
            ty = self.checker.erase_opened(ty, self.environment());
        }
        if decl.attributes.is_builtin && decl.name == "withoutActuallyEscaping" {
            return self.call_as_if_escaping(&usage);
        }
        let mut complete = self.complete(usage);
        if !decl.attributes.is_builtin && !decl.is_local {
            self.open_dynamic_self(&mut complete);
        }
        let kind = match (&decl.kind, self.local_functions.get(&complete.decl)) {
            (DeclKind::Variable(_) | DeclKind::Subscript(_), _) => ExprKind::Storage(Box::new(complete)),
            (_, Some(&function)) => {
                let arguments = self.with_local_defaults(&complete, span);
                let is_default = |&index: &usize| matches!(complete.arguments[index], Argument::Default);
                ExprKind::CallLocal {
                    function,
                    defaults: (0..arguments.len()).filter(is_default).collect(),
                    generic_args: complete.generic_args,
                    arguments,
                    opened: complete.opened,
                }
            }
            (DeclKind::EnumCase { .. }, _) if self.program.wrapped_type(ty).is_some() => {
                match complete.arguments[..] {
                    [Argument::Value(payload)] => ExprKind::Some(payload),
                    _ => ExprKind::Nil,
                }
            }
            _ => ExprKind::Call(Box::new(complete)),
        };
        let value = self.expr(kind, ty, span);
        self.fold_constant(value);
        value
    }

    /// Adjusts the receiver, finds the opened operands, and checks what the use mutates and throws.
    fn complete(&mut self, usage: Usage) -> Use {
        let decl = self.program.decl(usage.decl);
        self.note_use(usage.decl);
        if let (Some(receiver), Some(&Argument::Value(work))) = (usage.receiver, usage.arguments.last()) {
            self.note_main_queue(receiver, work);
        }
        let mut opened = Vec::new();
        let receiver = decl.parent.filter(|_| self.program.owner(usage.decl).is_some()).map(|context| {
            let own = self.substitute(self.checker.self_type(context), &usage);
            let expected = if decl.is_static || decl.initializer().is_some() { own.metatype() } else { own };
            let receiver =
                usage.receiver.unwrap_or_else(|| self.expr(ExprKind::Metatype, expected, usage.span));
            opened.extend(opened_type(self.program, expected).map(|ty| (Operand::Receiver, ty)));
            if opened.is_empty() { self.coerce(receiver, expected) } else { receiver }
        });
        if !usage.arguments.is_empty() && usage.generic_args.iter().any(|arg| arg.has_opened()) {
            let params = (0..).zip(self.parameter_types(&usage));
            opened.extend(params.filter_map(|(index, param)| {
                Some((Operand::Argument(index), opened_type(self.program, param.ty)?))
            }));
        }
        if !opened.is_empty() {
            self.check_hidden_arguments(&usage);
        }
        let mutates = match decl.storage() {
            Some(storage) => storage.getter_mutates,
            None => {
                matches!(self.program.callable(usage.decl).receiver, Some((_, Convention::Inout)))
                    && decl.initializer().is_none()
            }
        };
        if let Some(receiver) = receiver.filter(|_| mutates) {
            self.require_mutable(receiver, Change::Call(decl.name));
        }
        if let Some(initializer) = decl.initializer()
            && usage.receiver.is_some_and(|receiver| self.may_be_subclass(receiver))
            && !initializer.is_required
            && self.program.owner(usage.decl).is_some_and(|owner| self.program.decl(owner).is_class())
        {
            self.error(usage.span, "an initializer that is called on a class value must be 'required'");
        }
        let thrown = self.thrown_by(&usage);
        if let Some(thrown) = thrown {
            self.note_throwing_call(thrown, usage.span);
            // `throws(E)` for a generic `E` passes on what its arguments throw, as `rethrows` does.
            let passes_on =
                |callable: &Callable| callable.rethrows || callable.throws.is_some_and(Type::is_abstract);
            // So may a local function, which can call those arguments.
            let is_local = self.local_functions.contains_key(&usage.decl);
            if decl.storage().is_some() || !(is_local || passes_on(self.program.callable(usage.decl))) {
                self.note_own_error(usage.span);
            }
        }
        let dispatch = match usage.is_super {
            true => Dispatch::Super,
            false if self.is_direct_access(usage.decl, usage.receiver) => Dispatch::Direct,
            false => Dispatch::Ordinary,
        };
        let Usage { decl, generic_args, arguments, .. } = usage;
        Use { decl, generic_args, receiver, arguments, dispatch, opened, can_throw: thrown.is_some() }
    }

    /// Whether a metatype is only known at run time.
    fn may_be_subclass(&self, metatype: ExprId) -> bool {
        let class = self.type_of(metatype).instance_type().and_then(Type::as_nominal);
        !matches!(self.tree.exprs[metatype].kind, ExprKind::Metatype)
            && class.is_some_and(|(class, _)| !self.program.decl(class).is_final)
    }

    fn thrown_by(&self, usage: &Usage) -> Option<Type> {
        let callable = match self.program.decl(usage.decl).storage() {
            Some(storage) if storage.is_stored => return None,
            Some(storage) => match storage.accessor(AccessorKind::Get) {
                Some(getter) => self.program.callable(getter),
                None if matches!(self.program.decl(usage.decl).kind, DeclKind::Subscript(_)) => {
                    self.program.callable(usage.decl)
                }
                None => return None,
            },
            None => self.program.callable(usage.decl),
        };
        let thrown = Some(self.substitute(callable.throws?, usage))
            .filter(|&thrown| !self.program.is_uninhabited(thrown))
            .map(|thrown| self.program.as_caught(thrown));
        let takes_function = |param: &Parameter| {
            self.program.wrapped_type(param.passing.ty).unwrap_or(param.passing.ty).as_function().is_some()
        };
        let throws = |index: usize| match usage.arguments[index] {
            Argument::Value(value) => self.is_throwing_function(value),
            Argument::Default => self.default_may_throw(usage.decl, index),
            Argument::Inout(_) => false,
        };
        let (checker, args, environment) = (self.checker, &usage.generic_args, self.environment());
        let through_types = checker
            .throws_through_sequences(usage.decl, args, environment)
            .or_else(|| checker.throws_through_conformances(usage.decl, args, environment));
        thrown.filter(|_| {
            through_types.unwrap_or(!callable.rethrows)
                || (0..usage.arguments.len())
                    .zip(&callable.params)
                    .any(|(index, param)| takes_function(param) && throws(index))
        })
    }

    /// A default that is a function counts by its type, unless it is `nil`.
    fn default_may_throw(&self, callee: DeclId, index: usize) -> bool {
        let ty = self.program.callable(callee).params[index].passing.ty;
        let function = self.program.wrapped_type(ty).unwrap_or(ty).as_function();
        let is_nil = || match self.checker.body_syntax(BodyOwner::DefaultArgument(callee, index as u32)) {
            BodySyntax::Expr { scope, expr } => {
                matches!(
                    self.checker.tree(self.checker.scope_file(scope))[expr].kind,
                    apus_syntax::ExprKind::Nil
                )
            }
            _ => true,
        };
        function.is_some_and(|function| function.throws.is_some()) && !is_nil()
    }

    /// Whether a stored variable is used where its observers do not run.
    fn is_direct_access(&self, variable: DeclId, receiver: Option<ExprId>) -> bool {
        let BodyOwner::Decl(owner) = self.owner else { return false };
        let is_plain_storage = self
            .program
            .decl(variable)
            .storage()
            .is_some_and(|storage| storage.is_stored && !storage.is_lazy);
        let on_self = receiver.is_some_and(|receiver| self.is_self(receiver));
        is_plain_storage
            && self.function().closure == Body::ROOT
            && !self.function().is_in_defer
            && match self.program.decl(owner).kind {
                DeclKind::Initializer(_)
                | DeclKind::Deinitializer
                | DeclKind::Accessor(AccessorKind::Init) => {
                    on_self && self.program.owner(owner) == self.program.owner(variable)
                }
                DeclKind::Accessor(AccessorKind::WillSet | AccessorKind::DidSet) => {
                    // `Self.name` goes through the type, even where that is the value of `self`.
                    let names_type = |it| self.checker.sources().text(self.span_of(it)) == "Self";
                    self.program.decl(owner).parent == Some(variable)
                        && receiver.is_none_or(|it| on_self && !names_type(it))
                }
                _ => false,
            }
    }

    pub(super) fn is_self(&self, expr: ExprId) -> bool {
        matches!(self.tree.exprs[expr].kind, ExprKind::Local(local) if self.tree.closures[Body::ROOT].receiver == Some(local))
    }

    /// A local function's defaults may use the locals around it, so they are checked at each call.
    fn with_local_defaults(&mut self, call: &Use, span: Span) -> Vec<Argument> {
        let params = self.parameter_types(&Usage::new(call.decl, call.generic_args.clone(), None, span));
        let mut arguments = call.arguments.clone();
        for (index, argument) in
            arguments.iter_mut().enumerate().filter(|(_, argument)| matches!(argument, Argument::Default))
        {
            let default = BodyOwner::DefaultArgument(call.decl, index as u32);
            if self.open_defaults.contains(&default) {
                self.error(span, "this call needs the default argument that it is a part of");
                *argument = Argument::Value(self.invalid(span));
                continue;
            }
            self.open_defaults.push(default);
            let syntax = self.checker.body_syntax(default);
            let locals = self.around_functions.get(&call.decl).unwrap_or(&self.locals).clone();
            *argument = Argument::Value(
                self.with_locals(locals, |body| body.default_argument(&syntax, &params[index], span)),
            );
            self.open_defaults.pop();
        }
        arguments
    }

    pub(super) fn call_value(&mut self, callee: ExprId, arguments: Vec<Argument>, span: Span) -> ExprId {
        let Some(function) = self.type_of(callee).as_function() else { return self.invalid(span) };
        if let Some(thrown) = function.throws {
            self.note_throwing_call(thrown, span);
        }
        self.note_function(self.type_of(callee));
        self.mark_non_escaping(callee);
        self.expr(ExprKind::CallValue { callee, arguments }, function.result, span)
    }

    /// Converts an argument to its parameter's type.
    pub(super) fn pass(&mut self, value: ExprId, param: &FunctionParam) -> ExprId {
        let value = self.coerce(value, param.ty);
        if param.is_non_escaping {
            self.mark_non_escaping(value);
        }
        value
    }

    fn mark_non_escaping(&mut self, value: ExprId) {
        match &mut self.tree.exprs[value].kind {
            ExprKind::Closure(closure) => self.tree.closures[*closure].kind = ClosureKind::NonEscaping,
            // What the block binds lives as long as the whole call.
            ExprKind::Block(block, inner) => {
                let bound = block.iter().filter_map(|statement| match statement.kind {
                    StmtKind::Let { value, .. } => value,
                    _ => None,
                });
                for part in bound.chain([*inner]).collect::<Vec<ExprId>>() {
                    self.mark_non_escaping(part);
                }
            }
            _ => {}
        }
    }

    /// A function or method as a value of type `ty`. The receiver is evaluated now.
    pub(super) fn function_value(&mut self, mut usage: Usage, ty: Type) -> ExprId {
        let mut block = Block::new();
        usage.receiver = usage
            .receiver
            .map(|receiver| if usage.is_super { receiver } else { self.stable(receiver, &mut block) });
        let result = ty.as_function().map_or(ty, |function| function.result);
        let closure = self.forwarding_closure(ty, usage.span, |body, arguments| {
            let mut arguments = body.gather_packs(&usage, arguments);
            let params = body.program.callable(usage.decl).params.iter().zip(body.parameter_types(&usage));
            for (argument, (declared, param)) in arguments.iter_mut().zip(params) {
                match argument {
                    Argument::Value(value) if declared.is_wrapped => {
                        *value = body.wrap_argument(*value, param.ty)
                    }
                    Argument::Value(value) if declared.passing.ty.has_dynamic_self() => {
                        *value = body.expr(ExprKind::Reinterpret(*value), param.ty, usage.span);
                    }
                    _ => {}
                }
            }
            body.use_as(Usage { arguments, ..usage }, result)
        });
        self.after(block, closure)
    }

    /// `Type.method`: a function from an instance to its method.
    pub(super) fn unbound_method(&mut self, usage: Usage, ty: Type) -> ExprId {
        let method = ty.as_function().map_or(ty, |function| function.result);
        self.forwarding_closure(ty, usage.span, |body, arguments| match arguments[..] {
            [Argument::Value(instance)] => {
                body.function_value(Usage { receiver: Some(instance), ..usage }, method)
            }
            _ => body.invalid(usage.span),
        })
    }

    /// A function of module Swift that the compiler knows by name.
    pub(super) fn call_library(
        &mut self,
        name: &str,
        generic_args: &[Type],
        arguments: Vec<Argument>,
        span: Span,
    ) -> ExprId {
        let Some(decl) = self.program.library_decl(name) else {
            return self.missing_from_library(name, span);
        };
        let mut usage = Usage::new(decl, generic_args.into(), None, span);
        let params = self.parameter_types(&usage);
        let pass = |(argument, param): (Argument, FunctionParam)| match argument {
            Argument::Value(value) => Argument::Value(self.pass(value, &param)),
            other => other,
        };
        usage.arguments = arguments.into_iter().zip(params).map(pass).collect();
        self.use_decl(usage)
    }

    /// Calls the requirement of a library protocol that has this full name, on a value or a metatype.
    pub(super) fn call_requirement(
        &mut self,
        protocol: &str,
        name: &str,
        receiver: ExprId,
        arguments: &[ExprId],
    ) -> ExprId {
        let (ty, span) = (self.type_of(receiver), self.span_of(receiver));
        let requirement = self.program.library_decl(protocol).and_then(|protocol| {
            let base_name = Name::from(name.split('(').next()?);
            let members = self.checker.lookup_member(
                self.checker.scope_of(protocol),
                self.checker.self_type(protocol),
                base_name,
            );
            members
                .into_iter()
                .find(|&member| self.program.is_requirement(member) && self.program.full_name(member) == name)
        });
        let Some(requirement) = requirement else { return self.missing_from_library(name, span) };
        let conformer = match ty.kind() {
            TypeKind::Error => return self.invalid(span),
            TypeKind::Existential(_) => Type::new(TypeKind::Opened { existential: ty, id: 0 }),
            _ => ty.instance_type().unwrap_or(ty),
        };
        let arguments = arguments.iter().copied().map(Argument::Value).collect();
        self.use_decl(Usage {
            arguments,
            ..Usage::new(requirement, [conformer].into_iter().collect(), Some(receiver), span)
        })
    }

    fn missing_from_library(&mut self, name: &str, span: Span) -> ExprId {
        self.error(span, format!("the standard library lacks '{name}', which this needs"));
        self.invalid(span)
    }

    /// `self.init(...)` or `super.init(...)`.
    pub(super) fn delegate(&mut self, usage: Usage, traps_on_nil: bool) -> ExprId {
        let span = usage.span;
        if let Some(mistake) = self.delegation_mistake(&usage, traps_on_nil) {
            self.report(mistake);
        }
        self.has_delegated = true;
        let call = Box::new(Use { receiver: None, ..self.complete(usage) });
        self.expr(ExprKind::Delegate { call, traps_on_nil, is_implicit: false }, Type::void(), span)
    }

    /// `try? self.init()` makes the initializer fail where the other one throws.
    pub(super) fn check_optional_try(&mut self, operand: ExprId) {
        let attempted = match self.tree.exprs[operand].kind {
            ExprKind::Some(inner) => inner,
            _ => operand,
        };
        if matches!(self.tree.exprs[attempted].kind, ExprKind::Delegate { .. })
            && self.initializer().is_some_and(|(_, own)| !own.is_failable)
        {
            let error = Diagnostic::error(
                self.span_of(attempted),
                "this initializer cannot fail, but 'try?' would make it",
            );
            self.report(error.with_help("declare it 'init?', or write 'try!'"));
        }
    }

    fn delegation_mistake(&self, usage: &Usage, traps_on_nil: bool) -> Option<Diagnostic> {
        let error = |message: &str| Diagnostic::error(usage.span, message);
        let callee = self.program.decl(usage.decl).initializer()?;
        let Some((owner, own)) = self.initializer() else {
            return Some(error("only an initializer can delegate to another"));
        };
        let is_class = self.program.owner(owner).is_some_and(|nominal| self.program.decl(nominal).is_class());
        if usage.is_super && own.is_convenience {
            Some(error("a convenience initializer must delegate with 'self.init'"))
        } else if usage.is_super && callee.is_convenience {
            Some(error("'super.init' can only call a designated initializer"))
        } else if !usage.is_super && is_class && !own.is_convenience {
            Some(
                error("a designated initializer cannot delegate with 'self.init'")
                    .with_help("mark it 'convenience'"),
            )
        } else if callee.is_failable
            && !own.is_failable
            && !traps_on_nil
            && !self.program.decl(usage.decl).attributes.is_implicitly_unwrapped
        {
            Some(
                error("this initializer cannot fail, but the one that it calls can")
                    .with_help("declare it 'init?', or force the call with '!'"),
            )
        } else {
            None
        }
    }

    /// Ends a designated initializer that never calls `super.init` with the call that Swift implies.
    pub(super) fn delegate_implicitly(&mut self, span: Span) -> Option<ExprId> {
        let (owner, own) =
            self.initializer().filter(|(_, own)| !own.is_convenience && !self.has_delegated)?;
        let superclass = self
            .program
            .superclass(self.checker.self_type(self.program.decl(owner).parent?), self.environment())?;
        let is_implied = |&decl: &DeclId| {
            let callable = self.program.callable(decl);
            let fits =
                |it: apus_types::Initializer| !it.is_convenience && (!it.is_failable || own.is_failable);
            self.program.decl(decl).initializer().is_some_and(fits)
                && callable.params.iter().all(|param| param.has_default)
                && callable.throws.is_none()
        };
        let candidates = self
            .checker
            .lookup_member(self.scope, superclass, Name::from("init"))
            .into_iter()
            .filter(is_implied);
        let Some(decl) = candidates.min_by_key(|&decl| self.program.decl(decl).labels.len()) else {
            self.error(
                Span { start: span.end.saturating_sub(1), ..span },
                "this initializer must call 'super.init'",
            );
            return None;
        };
        let arguments = vec![Argument::Default; self.program.decl(decl).labels.len()];
        let generic_args = self.checker.context_args(superclass, decl, self.environment());
        let call = Box::new(Use {
            receiver: None,
            ..self.complete(Usage { arguments, is_super: true, ..Usage::new(decl, generic_args, None, span) })
        });
        Some(self.expr(
            ExprKind::Delegate { call, traps_on_nil: false, is_implicit: true },
            Type::void(),
            span,
        ))
    }
}
