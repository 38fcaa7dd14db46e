//! Declarations of variables: locals, the globals of top-level code, and initial values.

use apus_source::{Name, Span};
use apus_syntax::{self as syntax, AccessorKind, ItemKind, ModifierKind, VariableBinding};
use apus_types::tree::{
    Argument, Block, ClosureId, ClosureKind, Condition, ExprId, ExprKind, LocalId, LocalKind, PatternKind,
    Stmt, StmtKind,
};
use apus_types::{DeclId, FunctionParam, Reference, Type};

use super::patterns::{Binder, Place};
use super::results::Destination;
use super::scope::Binding;
use super::wrappers::custom_attributes;
use super::{BodyChecker, without_dynamic_self};
use crate::{BodySyntax, VariableSyntax};

impl BodyChecker<'_, '_> {
    pub(super) fn check_local_item(&mut self, item: syntax::ItemId, block: &mut Block) {
        let item = &self.syntax()[item];
        let bindings = match &item.kind {
            ItemKind::Variable { bindings, .. } => bindings,
            ItemKind::Function(_) | ItemKind::Nominal(_) | ItemKind::TypeAlias { .. } => return,
            _ => return self.error(item.span, "this declaration cannot stand inside a function"),
        };
        if item.has_modifier(ModifierKind::Async) {
            if matches!(item.kind, ItemKind::Variable { is_mutable: true, .. }) {
                self.error(item.span, "'async' goes with 'let', not with 'var'");
            }
            return bindings.iter().for_each(|binding| self.check_async_let(binding, block));
        }
        for binding in bindings {
            let mut wrappers = custom_attributes(&item.attributes);
            wrappers.retain(|attribute| self.checker.global_actor(self.scope, attribute).is_none());
            if !wrappers.is_empty() {
                self.check_wrapped_variable(&wrappers, binding, block);
                continue;
            }
            match binding.accessors.is_empty() && !item.has_modifier(ModifierKind::Lazy) {
                true => self.check_stored_variable(item, binding, Place::Local, block),
                false => self.check_computed_variable(binding, item.has_modifier(ModifierKind::Lazy), block),
            }
        }
    }

    pub(super) fn check_top_level_variables(&mut self, item: syntax::ItemId, block: &mut Block) {
        if self.syntax()[item].has_modifier(ModifierKind::Async) {
            return self.check_local_item(item, block);
        }
        let (syntax, item) = (self.syntax(), &self.syntax()[item]);
        let ItemKind::Variable { bindings, .. } = &item.kind else { return };
        for binding in bindings {
            let mut globals = syntax
                .bindings(binding.pattern)
                .into_iter()
                .map(|(name, _)| self.checker.top_level_variable(syntax.file, name));
            let is_initialized_here = |global: Option<DeclId>| {
                global
                    .and_then(|it| self.program.decl(it).storage())
                    .is_some_and(|it| it.is_stored && it.is_top_level)
            };
            if globals.all(is_initialized_here) {
                self.check_stored_variable(item, binding, Place::TopLevel, block);
            }
        }
    }

    fn check_stored_variable(
        &mut self,
        item: &syntax::Item,
        binding: &VariableBinding,
        place: Place,
        block: &mut Block,
    ) {
        let references = [
            (ModifierKind::Weak, Reference::Weak),
            (ModifierKind::Unowned, Reference::Unowned),
            (ModifierKind::UnownedUnsafe, Reference::Unmanaged),
        ];
        let reference = references
            .into_iter()
            .find(|&(modifier, _)| item.has_modifier(modifier))
            .map_or(Reference::Strong, |it| it.1);
        let written = binding.ty.map(|ty| &self.syntax()[ty].kind);
        let is_implicitly_unwrapped = matches!(written, Some(syntax::TypeExprKind::ImplicitlyUnwrapped(_)));
        let (mut value, mut ty) = self.check_variable_value(binding);
        if reference == Reference::Weak && self.program.wrapped_type(ty).is_none() {
            ty = self.program.optional(ty);
            value = value.map(|value| self.coerce(value, ty));
        }
        self.check_referent(reference, ty, binding.span);
        let is_mutable = matches!(item.kind, ItemKind::Variable { is_mutable: true, .. });
        if value.is_none() && is_mutable && binding.ty.is_some_and(|ty| self.syntax().starts_as_nil(ty)) {
            value = Some(self.nil_literal(ty, binding.span));
        }
        let mut binder = Binder::variables(place, reference, is_implicitly_unwrapped);
        let pattern = self.check_pattern(binding.pattern, ty, &mut binder);
        self.declare_bindings(&binder);
        for (_, bound, _) in binder.bound {
            if let (Binding::Local { local, .. }, None) = (bound, value) {
                self.unassigned.insert(local);
            }
            if let (Binding::Local { local, .. }, true) =
                (bound, item.has_modifier(ModifierKind::NonisolatedUnsafe))
            {
                self.marks.unchecked.insert(local);
            }
        }
        block.push(Stmt { kind: StmtKind::Let { pattern, value }, span: binding.span });
    }

    pub(super) fn check_referent(&mut self, reference: Reference, ty: Type, span: Span) {
        if reference == Reference::Strong || ty.has_error() {
            return;
        }
        let referent = self.program.wrapped_type(ty).unwrap_or(ty);
        if !referent.as_existential().is_some_and(|existential| existential.is_class_bound)
            && !self.program.requires_class(referent, self.environment())
        {
            self.error(span, "only a reference to an object can be 'weak' or 'unowned'");
        }
    }

    fn check_variable_value(&mut self, binding: &VariableBinding) -> (Option<ExprId>, Type) {
        match (binding.initializer, binding.ty) {
            (Some(initializer), Some(written)) if self.has_opaque(written) => {
                let owner = self.checker.declare_local_opaque(self.scope, written);
                let ty = self.program.value_type(owner);
                (Some(self.hide(&|solver| solver.generate(initializer), ty, owner)), ty)
            }
            (Some(initializer), annotation) => {
                let parts = match &self.syntax()[binding.pattern].kind {
                    syntax::PatternKind::Tuple(elements) if elements.len() > 1 => Some(elements.len()),
                    _ => None,
                };
                let (value, ty) = self.check_initializer(initializer, annotation, parts);
                (Some(value), ty)
            }
            (None, Some(written)) => (None, self.resolve_type(written)),
            (None, None) => {
                self.error(binding.span, "this variable needs a type or an initial value");
                (None, Type::error())
            }
        }
    }

    fn has_opaque(&self, written: syntax::TypeExprId) -> bool {
        use syntax::TypeExprKind::{Array, Opaque, Optional, Tuple};
        match &self.syntax()[written].kind {
            Array(inner) | Optional(inner) => self.has_opaque(*inner),
            Tuple(elements) => elements.iter().any(|element| self.has_opaque(element.ty)),
            other => matches!(other, Opaque(_)),
        }
    }

    /// A computed, observed or lazy local is a pair of closures, or one if it cannot be set.
    fn check_computed_variable(&mut self, binding: &VariableBinding, is_lazy: bool, block: &mut Block) {
        let span = binding.span;
        let syntax::PatternKind::Binding { name, .. } = self.syntax()[binding.pattern].kind else {
            return self.error(span, "only a single variable can have accessors");
        };
        let accessor = |kind: AccessorKind| binding.accessors.iter().find(|accessor| accessor.kind == kind);
        if is_lazy && binding.initializer.is_none() {
            self.error(span, "a 'lazy' variable needs an initial value");
        } else if accessor(AccessorKind::Get).is_some() && binding.initializer.is_some() {
            self.error(span, "a computed variable cannot have an initial value");
        }
        let (ty, getter, setter) = if is_lazy {
            self.lazy_accessors(binding, block)
        } else if let Some(getter) = accessor(AccessorKind::Get) {
            let ty = self.check_variable_value(binding).1;
            let getter = self.accessor_closure(None, ty, span, |body, _| body.check_accessor(getter));
            let Some(setter) = accessor(AccessorKind::Set) else {
                if let ExprKind::Closure(closure) = self.tree.exprs[getter].kind {
                    self.add_binding(name.name, name.span, Binding::Getter(closure));
                }
                return;
            };
            let setter = self.accessor_closure(Some(ty), Type::void(), span, |body, new| {
                body.check_observer(setter, "newValue", new[0])
            });
            (ty, getter, setter)
        } else {
            self.observed_accessors(binding, name, block)
        };
        let accessors = self.call_library(
            "_makeLocalAccessors",
            &[ty],
            vec![Argument::Value(getter), Argument::Value(setter)],
            span,
        );
        let accessors = self.bind(accessors, LocalKind::Let, block);
        self.add_binding(
            name.name,
            name.span,
            Binding::Member { local: accessors, name: Name::from("value"), depth: 1 },
        );
    }

    pub(super) fn call_getter(&mut self, getter: ClosureId, span: Span) -> ExprId {
        let ty = Type::function(Vec::new(), self.tree.closures[getter].result, None);
        let callee = self.expr(ExprKind::Closure(getter), ty, span);
        self.call_value(callee, Vec::new(), span)
    }

    fn accessor_closure(
        &mut self,
        new_value: Option<Type>,
        result: Type,
        span: Span,
        check: impl FnOnce(&mut Self, &[LocalId]) -> Block,
    ) -> ExprId {
        let params: Vec<FunctionParam> = new_value.map(FunctionParam::plain).into_iter().collect();
        let closure = self.begin_closure(ClosureKind::Escaping, result, None, span);
        let locals = self.parameter_locals(&params, span);
        let uses_of_self = self.implicit_self.len();
        let block = self.in_new_scope(|body| check(body, &locals));
        self.implicit_self.truncate(uses_of_self);
        self.end_closure(locals, block);
        self.expr(ExprKind::Closure(closure), Type::function(params, result, None), span)
    }

    fn check_accessor(&mut self, accessor: &syntax::Accessor) -> Block {
        accessor
            .body
            .as_ref()
            .map(|body| self.check_function_block(&body.statements, None, body.span))
            .unwrap_or_default()
    }

    fn check_observer(&mut self, accessor: &syntax::Accessor, default_name: &str, value: LocalId) -> Block {
        self.in_new_scope(|body| {
            let name = accessor.parameter.map_or(Name::from(default_name), |parameter| parameter.name);
            body.add_binding(
                name,
                accessor.span,
                Binding::Local { local: value, is_implicitly_unwrapped: false },
            );
            body.check_accessor(accessor)
        })
    }

    fn returning(&mut self, local: LocalId, span: Span) -> Stmt {
        Stmt { kind: StmtKind::Return(Some(self.read(local, span))), span }
    }

    fn observed_accessors(
        &mut self,
        binding: &VariableBinding,
        name: syntax::Ident,
        block: &mut Block,
    ) -> (Type, ExprId, ExprId) {
        let span = binding.span;
        let (value, ty) = self.check_variable_value(binding);
        let value = value.or_else(|| self.program.wrapped_type(ty).map(|_| self.nil_literal(ty, span)));
        let stored = self.new_local(name.name, ty, LocalKind::Var, name.span);
        block.push(self.declare(stored, value));
        let getter = self.accessor_closure(None, ty, span, |body, _| vec![body.returning(stored, span)]);
        let setter = self.accessor_closure(Some(ty), Type::void(), span, |body, new| {
            body.bring_into_scope(stored, false);
            let mut block = Block::new();
            let old = body.read(stored, span);
            let old = body.bind(old, LocalKind::Let, &mut block);
            let observe = |body: &mut Self, kind: AccessorKind, default_name: &str, value: LocalId| {
                let observer = binding.accessors.iter().find(|accessor| accessor.kind == kind)?;
                let closure = body.accessor_closure(None, Type::void(), span, |body, _| {
                    body.check_observer(observer, default_name, value)
                });
                let call = body.call_value(closure, Vec::new(), span);
                Some(body.evaluate(call))
            };
            block.extend(observe(body, AccessorKind::WillSet, "newValue", new[0]));
            let value = body.read(new[0], span);
            block.push(body.assign(stored, value));
            block.extend(observe(body, AccessorKind::DidSet, "oldValue", old));
            block
        });
        (ty, getter, setter)
    }

    fn lazy_accessors(&mut self, binding: &VariableBinding, block: &mut Block) -> (Type, ExprId, ExprId) {
        let span = binding.span;
        let cache = self.temporary(Type::void(), LocalKind::Var, span);
        // Stands until the initial value, which belongs to the getter, has been checked.
        let mut ty = Type::void();
        let getter = self.accessor_closure(None, ty, span, |body, _| {
            let value;
            (value, ty) = body.check_variable_value(binding);
            let (closure, optional) = (body.function().closure, body.program.optional(ty));
            (body.tree.closures[closure].result, body.tree.locals[cache].ty) = (ty, optional);
            let known = body.temporary(ty, LocalKind::Let, span);
            let payload = body.pattern(PatternKind::Bind(known), ty, span);
            let conditions = vec![Condition::Case {
                pattern: body.optional_pattern(Some(payload), optional, span),
                value: body.read(cache, span),
            }];
            let kind = StmtKind::If {
                label: None,
                conditions,
                then: vec![body.returning(known, span)],
                otherwise: Block::new(),
            };
            let mut block = vec![Stmt { kind, span }];
            let value = value.unwrap_or_else(|| body.invalid(span));
            let computed = body.bind(value, LocalKind::Let, &mut block);
            block.extend([body.store_optional(cache, computed, span), body.returning(computed, span)]);
            block
        });
        self.tree.exprs[getter].ty = Type::function(Vec::new(), ty, None);
        let nil = self.nil_literal(self.program.optional(ty), span);
        block.push(self.declare(cache, Some(nil)));
        (
            ty,
            getter,
            self.accessor_closure(Some(ty), Type::void(), span, |body, new| {
                vec![body.store_optional(cache, new[0], span)]
            }),
        )
    }

    fn store_optional(&mut self, optional: LocalId, value: LocalId, span: Span) -> Stmt {
        let value = self.read(value, span);
        let value = self.expr(ExprKind::Some(value), self.tree.locals[optional].ty, span);
        self.assign(optional, value)
    }

    /// Starts the body that gives a stored variable its first value. A lazy property's has `self`.
    fn begin_initial_value(&mut self, variable: DeclId, ty: Type) {
        let decl = self.program.decl(variable);
        let root = self.begin_closure(ClosureKind::Root, ty, None, decl.span);
        if let Some((storage, context)) =
            decl.storage().filter(|storage| storage.is_lazy && !decl.is_static).zip(decl.parent)
        {
            let kind = if storage.getter_mutates { LocalKind::Inout } else { LocalKind::Let };
            self.tree.closures[root].receiver =
                Some(self.declare_self(self.checker.self_type(context), kind, decl.span));
        }
    }

    pub(super) fn check_initial_value(&mut self, variable: DeclId, syntax: &BodySyntax) {
        let (ty, span) =
            (without_dynamic_self(self.program.value_type(variable)), self.program.decl(variable).span);
        self.has_errors |= ty.has_error();
        self.begin_initial_value(variable, ty);
        let mut block = Block::new();
        match (
            syntax,
            self.checker.variable_syntax(variable).filter(|written| written.pattern != written.binding),
        ) {
            _ if ty.has_error() => {}
            (BodySyntax::Expr { .. }, Some(written)) => {
                let part = self.destructure(written, &mut block);
                block.extend(part.map(|part| self.returning(part, span)));
            }
            (&BodySyntax::Expr { expr, .. }, None) => {
                self.deliver(expr, Destination::Return(ty), false, &mut block)
            }
            _ => block.push(Stmt { kind: StmtKind::Return(Some(self.nil_literal(ty, span))), span }),
        }
        self.end_closure(Vec::new(), block);
    }

    /// Binds the whole pattern of a variable, and gives the local that stands for the variable itself.
    fn destructure(&mut self, written: VariableSyntax, block: &mut Block) -> Option<LocalId> {
        let (value, ty) = self.check_annotated(written.initializer?, written.annotation);
        let mut binder = Binder::default();
        let pattern = self.check_pattern(written.pattern, ty, &mut binder);
        block.push(Stmt { kind: StmtKind::Let { pattern, value: Some(value) }, span: self.span_of(value) });
        let name = self.syntax().bindings(written.binding).first()?.1;
        binder.bound.into_iter().find_map(|(ident, binding, _)| match binding {
            Binding::Local { local, .. } if ident == name => Some(local),
            _ => None,
        })
    }

    pub(super) fn infer_variable(mut self, variable: DeclId, written: VariableSyntax) -> Type {
        self.begin_initial_value(variable, Type::error());
        // Top-level code reports the mistakes of its own variables, and may throw.
        if self.program.decl(variable).storage().is_some_and(|storage| storage.is_top_level) {
            self.trial = Some((Vec::new(), Vec::new()));
        }
        // The hidden variable of a tuple pattern stands for all of it.
        if let (syntax::PatternKind::Tuple(_), Some(value)) =
            (&self.syntax()[written.binding].kind, written.initializer)
        {
            return self.check_annotated(value, written.annotation).1;
        }
        let ty = self
            .destructure(written, &mut Block::new())
            .map_or(Type::error(), |local| self.tree.locals[local].ty);
        let is_weak =
            self.program.decl(variable).storage().is_some_and(|storage| storage.reference == Reference::Weak);
        if is_weak && self.program.wrapped_type(ty).is_none() { self.program.optional(ty) } else { ty }
    }
}
