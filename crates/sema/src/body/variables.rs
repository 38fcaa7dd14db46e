//! Declarations of variables: locals, the globals of top-level code, and initial values.

use apus_source::Span;
use apus_syntax::{self as syntax, ItemKind, ModifierKind, VariableBinding};
use apus_types::tree::{Block, ClosureKind, ExprId, LocalId, LocalKind, Stmt, StmtKind};
use apus_types::{DeclId, Reference, Type};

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
                self.check_wrapped_variable(&item.attributes, &wrappers, binding, block);
                continue;
            }
            match binding.accessors.is_empty() && !item.has_modifier(ModifierKind::Lazy) {
                true => self.check_stored_variable(item, binding, Place::Local, block),
                false => self.check_variable_with_accessors(item, binding, block),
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
        let (value, ty, reference) = self.check_stored_value(item, binding);
        let is_implicitly_unwrapped = self.is_implicitly_unwrapped(binding);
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

    pub(super) fn is_implicitly_unwrapped(&self, binding: &VariableBinding) -> bool {
        binding
            .ty
            .is_some_and(|ty| matches!(self.syntax()[ty].kind, syntax::TypeExprKind::ImplicitlyUnwrapped(_)))
    }

    /// The first value of a stored variable if it has one, its type, and how it holds an object.
    pub(super) fn check_stored_value(
        &mut self,
        item: &syntax::Item,
        binding: &VariableBinding,
    ) -> (Option<ExprId>, Type, Reference) {
        let references = [
            (ModifierKind::Weak, Reference::Weak),
            (ModifierKind::Unowned, Reference::Unowned),
            (ModifierKind::UnownedUnsafe, Reference::Unmanaged),
        ];
        let reference = references
            .into_iter()
            .find(|&(modifier, _)| item.has_modifier(modifier))
            .map_or(Reference::Strong, |it| it.1);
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
        (value, ty, reference)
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

    pub(super) fn check_variable_value(&mut self, binding: &VariableBinding) -> (Option<ExprId>, Type) {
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

    pub(super) fn returning(&mut self, local: LocalId, span: Span) -> Stmt {
        Stmt { kind: StmtKind::Return(Some(self.read(local, span))), span }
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
