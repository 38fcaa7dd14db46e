//! Computed, observed and lazy locals. Each is a pair of closures, or one if it cannot be set.

use apus_source::{Name, Span};
use apus_syntax::{self as syntax, AccessorKind, ModifierKind, VariableBinding};
use apus_types::tree::{
    Argument, Block, ClosureId, ClosureKind, Condition, ExprId, ExprKind, LocalId, LocalKind, PatternKind,
    Stmt, StmtKind,
};
use apus_types::{FunctionParam, Type};

use super::BodyChecker;
use super::mutability::Change;
use super::scope::Binding;
use super::solver::Solver;
use crate::resolve::wants_old_value;

fn accessor(binding: &VariableBinding, kind: AccessorKind) -> Option<&syntax::Accessor> {
    binding.accessors.iter().find(|accessor| accessor.kind == kind)
}

impl BodyChecker<'_, '_> {
    pub(super) fn check_variable_with_accessors(
        &mut self,
        item: &syntax::Item,
        binding: &VariableBinding,
        block: &mut Block,
    ) {
        let (span, is_lazy) = (binding.span, item.has_modifier(ModifierKind::Lazy));
        let syntax::PatternKind::Binding { name, .. } = self.syntax()[binding.pattern].kind else {
            return self.error(span, "only a single variable can have accessors");
        };
        let getter = accessor(binding, AccessorKind::Get);
        if is_lazy && binding.initializer.is_none() {
            self.error(span, "a 'lazy' variable needs an initial value");
        } else if getter.is_some() && binding.initializer.is_some() {
            self.error(span, "a computed variable cannot have an initial value");
        }
        let unobserved = if is_lazy {
            self.lazy_variable(binding, block)
        } else if let Some(getter) = getter {
            self.computed_variable(binding, getter, block)
        } else {
            let (value, ty, reference) = self.check_stored_value(item, binding);
            let value = value.or_else(|| self.program.wrapped_type(ty).map(|_| self.nil_literal(ty, span)));
            let local = self.new_local(name.name, ty, LocalKind::Var, name.span);
            self.tree.locals[local].reference = reference;
            block.push(self.declare(local, value));
            Binding::Local { local, is_implicitly_unwrapped: self.is_implicitly_unwrapped(binding) }
        };
        let observed = self.with_observers(binding, name.name, unobserved, block);
        self.add_binding(name.name, name.span, observed);
    }

    fn computed_variable(
        &mut self,
        binding: &VariableBinding,
        getter: &syntax::Accessor,
        block: &mut Block,
    ) -> Binding {
        let (ty, span) = (self.check_variable_value(binding).1, binding.span);
        let (closure, getter) = self.accessor_closure(None, ty, span, |body, _| body.check_accessor(getter));
        let Some(setter) = accessor(binding, AccessorKind::Set) else { return Binding::Getter(closure) };
        let (_, setter) = self.accessor_closure(Some(ty), Type::void(), span, |body, new| {
            body.check_accessor_with(setter, "newValue", new.first().copied(), binding)
        });
        self.bind_accessors(binding, ty, [getter, setter], block)
    }

    /// The variable that is used through a getter and a setter.
    fn bind_accessors(
        &mut self,
        binding: &VariableBinding,
        ty: Type,
        accessors: [ExprId; 2],
        block: &mut Block,
    ) -> Binding {
        let (maker, ty) = match self.program.wrapped_type(ty) {
            Some(wrapped) if self.is_implicitly_unwrapped(binding) => {
                ("_makeUnwrappingLocalAccessors", wrapped)
            }
            _ => ("_makeLocalAccessors", ty),
        };
        let accessors = self.call_library(maker, &[ty], accessors.map(Argument::Value).into(), binding.span);
        Binding::Member {
            local: self.bind(accessors, LocalKind::Let, block),
            name: Name::from("value"),
            depth: 1,
        }
    }

    /// Puts the observers of `binding`, if it has any, around a variable. In them, `name` is that variable itself.
    pub(super) fn with_observers(
        &mut self,
        binding: &VariableBinding,
        name: Name,
        unobserved: Binding,
        block: &mut Block,
    ) -> Binding {
        let [will_set, did_set] =
            [AccessorKind::WillSet, AccessorKind::DidSet].map(|kind| accessor(binding, kind));
        if will_set.or(did_set).is_none() {
            return unobserved;
        }
        let span = binding.span;
        let place = |body: &mut Self| {
            let mut solver = Solver::new(body);
            let place = solver.generate_variable(unobserved, span);
            solver.finish(&place)
        };
        let (ty, getter) = self.inferred_closure(None, span, |body, _, _| place(body));
        let (_, setter) = self.accessor_closure(Some(ty), Type::void(), span, |body, new| {
            body.add_binding(name, span, unobserved);
            let mut block = Block::new();
            let old = did_set.filter(|observer| wants_old_value(body.syntax(), observer)).map(|_| {
                let old = place(body);
                body.bind(old, LocalKind::Let, &mut block)
            });
            let observe = |body: &mut Self, observer, default_name: &str, value: Option<LocalId>| {
                let (closure, _) = body.accessor_closure(None, Type::void(), span, |body, _| {
                    body.check_accessor_with(observer, default_name, value, binding)
                });
                let call = body.call_getter(closure, span);
                body.evaluate(call)
            };
            block.extend(will_set.map(|observer| observe(body, observer, "newValue", Some(new[0]))));
            let (target, value) = (place(body), body.read(new[0], span));
            body.require_mutable(target, Change::Assign);
            let assignment = body.expr(ExprKind::Assign { target, value }, Type::void(), span);
            block.push(body.evaluate(assignment));
            block.extend(did_set.map(|observer| observe(body, observer, "oldValue", old)));
            block
        });
        self.bind_accessors(binding, ty, [getter, setter], block)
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
    ) -> (ClosureId, ExprId) {
        let params: Vec<FunctionParam> = new_value.map(FunctionParam::plain).into_iter().collect();
        let closure = self.begin_closure(ClosureKind::Escaping, result, None, span);
        let locals = self.parameter_locals(&params, span);
        let uses_of_self = self.implicit_self.len();
        let block = self.in_new_scope(|body| check(body, &locals));
        self.implicit_self.truncate(uses_of_self);
        self.end_closure(locals, block);
        (closure, self.expr(ExprKind::Closure(closure), Type::function(params, result, None), span))
    }

    fn check_accessor(&mut self, accessor: &syntax::Accessor) -> Block {
        accessor
            .body
            .as_ref()
            .map(|body| self.check_function_block(&body.statements, None, body.span))
            .unwrap_or_default()
    }

    /// A closure that returns what `build` makes after its statements, and the type of that.
    pub(super) fn inferred_closure(
        &mut self,
        param: Option<Type>,
        span: Span,
        build: impl FnOnce(&mut Self, &[LocalId], &mut Block) -> ExprId,
    ) -> (Type, ExprId) {
        let mut ty = Type::void();
        let (closure, made) = self.accessor_closure(param, ty, span, |body, params| {
            let mut block = Block::new();
            let value = build(body, params, &mut block);
            ty = body.type_of(value);
            block.push(Stmt { kind: StmtKind::Return(Some(value)), span });
            block
        });
        self.tree.closures[closure].result = ty;
        self.tree.exprs[made].ty =
            Type::function(param.map(FunctionParam::plain).into_iter().collect(), ty, None);
        (ty, made)
    }

    fn check_accessor_with(
        &mut self,
        accessor: &syntax::Accessor,
        default_name: &str,
        value: Option<LocalId>,
        binding: &VariableBinding,
    ) -> Block {
        self.in_new_scope(|body| {
            if let Some(local) = value {
                let name = accessor.parameter.map_or(Name::from(default_name), |parameter| parameter.name);
                let is_implicitly_unwrapped = body.is_implicitly_unwrapped(binding);
                body.add_binding(name, accessor.span, Binding::Local { local, is_implicitly_unwrapped });
            }
            body.check_accessor(accessor)
        })
    }

    fn lazy_variable(&mut self, binding: &VariableBinding, block: &mut Block) -> Binding {
        let span = binding.span;
        // Its type is known once the initial value, which belongs to the getter, has been checked.
        let cache = self.temporary(Type::void(), LocalKind::Var, span);
        let (ty, getter) = self.inferred_closure(None, span, |body, _, block| {
            let (value, ty) = body.check_variable_value(binding);
            let optional = body.program.optional(ty);
            body.tree.locals[cache].ty = optional;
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
            block.push(Stmt { kind, span });
            let value = value.unwrap_or_else(|| body.invalid(span));
            let computed = body.bind(value, LocalKind::Let, block);
            block.push(body.store_optional(cache, computed, span));
            body.read(computed, span)
        });
        let nil = self.nil_literal(self.program.optional(ty), span);
        block.push(self.declare(cache, Some(nil)));
        let (_, setter) = self.accessor_closure(Some(ty), Type::void(), span, |body, new| {
            vec![body.store_optional(cache, new[0], span)]
        });
        self.bind_accessors(binding, ty, [getter, setter], block)
    }

    fn store_optional(&mut self, optional: LocalId, value: LocalId, span: Span) -> Stmt {
        let value = self.read(value, span);
        let value = self.expr(ExprKind::Some(value), self.tree.locals[optional].ty, span);
        self.assign(optional, value)
    }
}
