//! The function being checked: the body itself, closures, autoclosures and local functions.

use apus_source::{Diagnostic, Name, Span};
use apus_syntax as syntax;
use apus_types::tree::{
    Argument, Block, Body, Closure, ClosureId, ClosureKind, ExprId, ExprKind, LocalId, LocalKind, Stmt,
    StmtKind,
};
use apus_types::{
    AccessorKind, BodyOwner, Callable, Convention, DeclId, DeclKind, FunctionParam, FunctionType,
    Initializer, Requirement, Type, TypeKind,
};
use rustc_hash::FxHashMap;

use super::concurrency::ClosureOrigin;
use super::effects::Handler;
use super::results::Destination;
use super::solver::{Blame, Role, Solver};
use super::statements::JumpTarget;
use super::wrappers::{LateWrapper, custom_attributes};
use super::{BodyChecker, without_dynamic_self};
use crate::{BodySyntax, Checker};

pub(super) struct Function {
    pub closure: ClosureId,
    /// Where `return` sends its value.
    pub destination: Destination,
    pub handlers: Vec<Handler>,
    /// How many `try`s cover the expression being built.
    pub try_depth: u32,
    pub await_depth: u32,
    pub jumps: Vec<JumpTarget>,
    pub is_in_defer: bool,
    pub is_in_catch: bool,
    pub late_wrappers: Vec<LateWrapper>,
}

pub(super) struct AutoclosureFrame {
    closure: ClosureId,
    ty: Type,
}

/// The type of a default that decides a generic parameter, as in `style: S = Plain()`.
pub(super) fn concrete_default(checker: &Checker, decl: DeclId, index: u32) -> Option<Type> {
    let (program, owner) = (checker.program(), BodyOwner::DefaultArgument(decl, index));
    let param = program.callable(decl).params[index as usize].passing;
    if !param.ty.has_param() || program.is_library(decl) && !param.ty.is_abstract() {
        return None;
    }
    // A default may call the function that it belongs to.
    checker.body_caches.typing_defaults.enter(owner, || type_of_default(checker, decl, owner, param))?
}

fn type_of_default(checker: &Checker, decl: DeclId, owner: BodyOwner, param: FunctionParam) -> Option<Type> {
    let program = checker.program();
    let BodySyntax::Expr { scope, expr } = checker.body_syntax(owner) else { return None };
    let mut body = BodyChecker::new(checker, owner, scope);
    body.trial = Some(Default::default());
    body.begin_closure(ClosureKind::Root, param.ty, None, program.decl(decl).span);
    let delayed = param.ty.as_function().filter(|_| param.is_autoclosure);
    let wanted = delayed.map_or(param.ty, |function| function.result);
    body.check_expr_as(expr, wanted, Role::Argument);
    if !body.has_errors {
        return None;
    }
    let mut solver = Solver::new(&mut body);
    let mut unknowns: FxHashMap<Type, Type> = FxHashMap::default();
    let open = wanted.transform(&mut |part| {
        part.is_abstract()
            .then(|| *unknowns.entry(part).or_insert_with(|| solver.fresh(program.decl(decl).span)))
    });
    for requirement in &program.signature(decl).requirements {
        if let Requirement::Conforms(subject, protocol) = *requirement
            && let Some(&unknown) = unknowns.get(&subject)
        {
            let blame = Blame::new(program.decl(decl).span, Role::Argument);
            solver.require_requirement(Requirement::Conforms(unknown, protocol), blame);
        }
    }
    solver.generate_as(expr, open, Role::Argument);
    let ty =
        solver.solve().then(|| solver.resolve(open)).filter(|ty| ty.is_concrete() && !ty.has_variable())?;
    Some(delayed.map_or(ty, |it| Type::new(TypeKind::Function(FunctionType { result: ty, ..it.clone() }))))
}

impl BodyChecker<'_, '_> {
    pub(super) fn function(&self) -> &Function {
        &self.functions[self.functions.len() - 1]
    }

    pub(super) fn function_mut(&mut self) -> &mut Function {
        let last = self.functions.len() - 1;
        &mut self.functions[last]
    }

    /// The initializer whose own statements, not those of a closure in it, are being checked.
    pub(super) fn initializer(&self) -> Option<(DeclId, Initializer)> {
        let BodyOwner::Decl(owner) = self.owner else { return None };
        Some((
            owner,
            self.program.decl(owner).initializer().filter(|_| self.function().closure == Body::ROOT)?,
        ))
    }

    pub(super) fn new_closure(
        &mut self,
        kind: ClosureKind,
        result: Type,
        throws: Option<Type>,
        span: Span,
    ) -> ClosureId {
        self.tree.closures.push(Closure {
            kind,
            receiver: None,
            params: Vec::new(),
            result,
            throws,
            block: Block::new(),
            span,
        })
    }

    fn enter(&mut self, closure: ClosureId) {
        if let Some(parent) = self.functions.last() {
            self.parents.insert(closure, parent.closure);
        }
        let destination = Destination::Return(self.tree.closures[closure].result);
        self.functions.push(Function {
            closure,
            destination,
            handlers: Vec::new(),
            try_depth: 0,
            await_depth: 0,
            jumps: Vec::new(),
            is_in_defer: false,
            is_in_catch: false,
            late_wrappers: Vec::new(),
        });
    }

    /// Builds more of a function that has been checked already.
    pub(super) fn inside<T>(&mut self, closure: ClosureId, build: impl FnOnce(&mut Self) -> T) -> T {
        self.enter(closure);
        let built = build(self);
        self.functions.pop();
        built
    }

    pub(super) fn begin_closure(
        &mut self,
        kind: ClosureKind,
        result: Type,
        throws: Option<Type>,
        span: Span,
    ) -> ClosureId {
        let closure = self.new_closure(kind, result, throws, span);
        self.enter(closure);
        closure
    }

    pub(super) fn end_closure(&mut self, params: Vec<LocalId>, block: Block) {
        if let Some(function) = self.functions.pop() {
            if !function.late_wrappers.is_empty() {
                self.inside(function.closure, |body| {
                    body.initialize_late_wrappers(&function.late_wrappers, &block)
                });
            }
            let closure = &mut self.tree.closures[function.closure];
            (closure.params, closure.block) = (params, block);
        }
    }

    /// A closure of type `ty` that returns what `forward` makes of its arguments.
    pub(super) fn forwarding_closure(
        &mut self,
        ty: Type,
        span: Span,
        forward: impl FnOnce(&mut Self, Vec<Argument>) -> ExprId,
    ) -> ExprId {
        let Some(function) = ty.as_function() else { return self.invalid(span) };
        let closure = self.begin_closure(ClosureKind::Escaping, function.result, function.throws, span);
        let frame = self.function_mut();
        (frame.try_depth, frame.await_depth) = (1, 1);
        let locals = self.parameter_locals(&function.params, span);
        let as_argument = |(&local, param): (&LocalId, &FunctionParam)| match self.read(local, span) {
            place if param.is_inout() => Argument::Inout(place),
            value => Argument::Value(value),
        };
        let arguments = locals.iter().zip(&function.params).map(as_argument).collect();
        let result = forward(self, arguments);
        self.end_closure(locals, vec![Stmt { kind: StmtKind::Return(Some(result)), span }]);
        self.expr(ExprKind::Closure(closure), ty, span)
    }

    pub(super) fn begin_autoclosure(&mut self, param: &FunctionParam, span: Span) -> AutoclosureFrame {
        let (result, throws) = param
            .ty
            .as_function()
            .map_or((Type::error(), None), |function| (function.result, function.throws));
        let kind = if param.is_non_escaping { ClosureKind::NonEscaping } else { ClosureKind::Escaping };
        let try_depth = self.function().try_depth;
        let is_child_task = self.function().await_depth > 0
            && self.closure_marks(self.function().closure).origin == ClosureOrigin::ChildTask;
        let closure = self.begin_closure(kind, result, throws, span);
        let function = self.function_mut();
        (function.try_depth, function.await_depth) = (try_depth, is_child_task.into());
        self.closure_marks(closure).origin = ClosureOrigin::Autoclosure;
        AutoclosureFrame { closure, ty: param.ty }
    }

    pub(super) fn end_autoclosure(&mut self, frame: AutoclosureFrame, value: ExprId) -> ExprId {
        let span = self.span_of(value);
        let value = self.coerce(value, self.tree.closures[frame.closure].result);
        self.end_closure(Vec::new(), vec![Stmt { kind: StmtKind::Return(Some(value)), span }]);
        self.expr(ExprKind::Closure(frame.closure), frame.ty, span)
    }

    pub(super) fn autoclosure(
        &mut self,
        param: &FunctionParam,
        span: Span,
        build: impl FnOnce(&mut Self) -> ExprId,
    ) -> ExprId {
        let frame = self.begin_autoclosure(param, span);
        let value = build(self);
        self.end_autoclosure(frame, value)
    }

    pub(super) fn check_root(&mut self, syntax: &BodySyntax) {
        match (self.owner, syntax) {
            (BodyOwner::Main, &BodySyntax::Block { statements, span, .. }) => {
                self.begin_closure(ClosureKind::Root, Type::void(), Some(self.program.any_error()), span);
                let block = self.check_top_level(statements);
                self.end_closure(Vec::new(), block);
            }
            (BodyOwner::Decl(decl), &BodySyntax::Block { statements, span, .. }) => {
                let closure = self.declared_closure(decl, ClosureKind::Root, span);
                self.check_declared_body(decl, closure, statements);
            }
            (BodyOwner::InitialValue(variable), _) => self.check_initial_value(variable, syntax),
            (BodyOwner::DefaultArgument(decl, index), _) => {
                let param = self.program.callable(decl).params[index as usize];
                let param = FunctionParam {
                    ty: without_dynamic_self(param.passing.ty),
                    is_non_escaping: false,
                    ..param.passing
                };
                let span = self.program.decl(decl).span;
                self.begin_closure(ClosureKind::Root, param.ty, None, span);
                let ty = concrete_default(self.checker, decl, index).unwrap_or(param.ty);
                let value = self.default_argument(syntax, &FunctionParam { ty, ..param }, span);
                let value = if ty == param.ty {
                    value
                } else {
                    self.expr(ExprKind::Reinterpret(value), param.ty, span)
                };
                self.end_closure(Vec::new(), vec![Stmt { kind: StmtKind::Return(Some(value)), span }]);
            }
            _ => self.has_errors = true,
        }
        self.check_implicit_self();
    }

    pub(super) fn default_argument(
        &mut self,
        syntax: &BodySyntax,
        param: &FunctionParam,
        span: Span,
    ) -> ExprId {
        match (syntax, param.ty.as_function().filter(|_| param.is_autoclosure)) {
            (&BodySyntax::Expr { expr, .. }, Some(delayed)) => {
                self.autoclosure(param, span, |body| body.check_expr_as(expr, delayed.result, Role::Argument))
            }
            (&BodySyntax::Expr { expr, .. }, None) => self.check_expr_as(expr, param.ty, Role::Argument),
            _ => self.nil_literal(param.ty, span),
        }
    }

    pub(super) fn declared_closure(&mut self, decl: DeclId, kind: ClosureKind, span: Span) -> ClosureId {
        let callable = self.program.callable(decl);
        let returns_nothing = matches!(
            self.program.decl(decl).kind,
            DeclKind::Initializer(_) | DeclKind::Accessor(AccessorKind::Read | AccessorKind::Modify)
        );
        let result = if returns_nothing { Type::void() } else { without_dynamic_self(callable.result) };
        self.has_errors |= result.has_error();
        self.new_closure(kind, result, callable.throws, span)
    }

    pub(super) fn check_declared_body(
        &mut self,
        decl: DeclId,
        closure: ClosureId,
        statements: &[syntax::StmtId],
    ) {
        let callable = self.program.callable(decl);
        self.enter(closure);
        self.in_new_scope(|body| {
            body.tree.closures[closure].receiver = body.declare_receiver(decl, callable);
            body.locals = body.locals.nested();
            body.locals.is_async = callable.is_async;
            body.note_use(decl);
            let params: Vec<LocalId> =
                callable.params.iter().map(|param| body.declare_parameter(decl, param)).collect();
            body.tree.closures[closure].params.clone_from(&params);
            let span = body.tree.closures[closure].span;
            let mut block = Block::new();
            for (index, (&local, param)) in params.iter().zip(&callable.params).enumerate() {
                let wrappers = custom_attributes(body.checker.parameter_attributes(decl, index));
                if param.is_wrapped {
                    body.locals = body.locals.nested();
                    body.add_wrapper_bindings(param.name, local, wrappers.len(), param.span);
                } else if !wrappers.is_empty() && body.checker.parameter_builder(decl, index).is_none() {
                    body.wrap_parameter(&wrappers, local, &mut block);
                }
            }
            block.extend(body.check_function_block(statements, body.checker.result_builder(decl), span));
            block.extend(body.delegate_implicitly(span).map(|call| body.evaluate(call)));
            body.end_closure(params, block);
        });
    }

    fn declare_parameter(&mut self, decl: DeclId, param: &apus_types::Parameter) -> LocalId {
        let is_consuming = param.passing.convention == Convention::Owned
            && self.checker.parameter_syntax(decl).iter().any(|written| {
                written.name.name == param.name && written.ownership == syntax::Ownership::Consuming
            });
        let kind = match param.passing.convention {
            Convention::Inout => LocalKind::Inout,
            _ if is_consuming => LocalKind::Var,
            _ => LocalKind::Let,
        };
        let local = self.new_local(param.name, without_dynamic_self(param.passing.ty), kind, param.span);
        self.has_errors |= param.passing.ty.has_error();
        self.non_escaping.extend(param.passing.is_non_escaping.then_some(local));
        self.bring_into_scope(local, param.is_implicitly_unwrapped);
        local
    }

    fn declare_receiver(&mut self, decl: DeclId, callable: &Callable) -> Option<LocalId> {
        let (ty, convention) = callable.receiver?;
        let ty = without_dynamic_self(ty);
        let (ty, kind) = match (self.program.decl(decl).initializer().and(ty.instance_type()), convention) {
            (Some(instance), _) if self.program.is_class(instance) => (instance, LocalKind::Let),
            (Some(instance), _) => (instance, LocalKind::Var),
            (None, Convention::Inout) => (ty, LocalKind::Inout),
            (None, Convention::Owned) if !self.program.is_class(ty) => (ty, LocalKind::Var),
            (None, _) => (ty, LocalKind::Let),
        };
        Some(self.declare_self(ty, kind, self.program.decl(decl).span))
    }

    pub(super) fn declare_self(&mut self, ty: Type, kind: LocalKind, span: Span) -> LocalId {
        let local = self.new_local(Name::from("self"), ty, kind, span);
        self.bring_into_scope(local, false);
        local
    }

    pub(super) fn note_implicit_self(&mut self, receiver: ExprId, member: Name, span: Span) {
        if self.trial.is_none()
            && self.is_self(receiver)
            && self.program.is_class(self.type_of(receiver))
            && self.functions.len() > 1
        {
            self.implicit_self.push((self.function().closure, member, span));
        }
    }

    /// An escaping closure keeps an object alive, so it must say that it uses `self`.
    fn check_implicit_self(&mut self) {
        for (closure, member, span) in std::mem::take(&mut self.implicit_self) {
            let mut enclosing =
                std::iter::successors(Some(closure), |closure| self.parents.get(closure).copied());
            let must_say = |closure: ClosureId| {
                self.tree.closures[closure].kind == ClosureKind::Escaping
                    && !self.captures_self_implicitly(closure)
            };
            if enclosing.any(must_say) {
                let diagnostic = Diagnostic::error(
                    span,
                    format!("an escaping closure must show that '{member}' captures 'self'"),
                );
                self.report(diagnostic.with_help(format!("write 'self.{member}', or capture '[self]'")));
            }
        }
    }
}
