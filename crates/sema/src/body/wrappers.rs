//! Property wrappers on local variables and parameters: `x` and `$x` are members of a local `_x`.

use apus_source::{Name, Span};
use apus_syntax::{self as syntax, Attribute, AttributeArguments, VariableBinding};
use apus_types::Type;
use apus_types::tree::{Argument, Block, ExprId, ExprKind, LocalId, LocalKind, PatternKind, StmtKind};

use super::BodyChecker;
use super::generate::{Call, Node};
use super::scope::Binding;
use super::solver::{Blame, Relation, Role, Solver};
use crate::synthesis::follow_paths;

/// The attributes that name a type, outermost first.
pub(super) fn custom_attributes(attributes: &[Attribute]) -> Vec<&Attribute> {
    attributes
        .iter()
        .filter(|attribute| matches!(attribute.arguments, AttributeArguments::Custom { .. }))
        .collect()
}

/// Those that the closure wraps itself. One that is named `$x` is given as a projection instead.
pub(super) fn wrapped_parameters(closure: &syntax::Closure) -> impl Iterator<Item = &syntax::Parameter> {
    let parameters = closure.parameters.iter().flatten();
    parameters.filter(|it| !custom_attributes(&it.attributes).is_empty() && !it.name.name.starts_with('$'))
}

/// The wrapper of a local that is declared without a value.
pub(super) struct LateWrapper {
    storage: LocalId,
    depth: usize,
    /// A closure that makes it from a value.
    maker: ExprId,
}

fn wrapped_value(storage: LocalId, depth: usize) -> Binding {
    Binding::Member { local: storage, name: Name::from("wrappedValue"), depth }
}

impl BodyChecker<'_, '_> {
    pub(super) fn check_wrapped_variable(
        &mut self,
        attributes: &[Attribute],
        wrappers: &[&Attribute],
        binding: &VariableBinding,
        block: &mut Block,
    ) {
        let syntax::PatternKind::Binding { name, .. } = self.syntax()[binding.pattern].kind else {
            return self.error(binding.span, "a property wrapper applies to a single variable");
        };
        let (span, depth) = (binding.span, wrappers.len());
        let wrap = |body: &mut Self, given: Option<ExprId>| {
            let mut solver = Solver::new(body);
            let declared = binding.ty.map(|written| solver.written_type(written));
            let value = binding.initializer.map(|value| solver.generate(value));
            let value = value.or_else(|| given.map(|given| solver.typed(given)));
            solver.wrap(wrappers, value, declared, span)
        };
        let awaited = binding.ty.filter(|_| {
            binding.initializer.is_none() && self.checker.wrapper_awaits_value(self.scope, attributes)
        });
        let storage =
            match awaited.map(|written| (self.resolve_type(written), self.syntax().starts_as_nil(written))) {
                Some((ty, false)) => {
                    let (wrapper, maker) = self.inferred_closure(Some(ty), span, |body, params, _| {
                        let value = body.read(params[0], span);
                        wrap(body, Some(value))
                    });
                    let storage = self.declare_wrapper(name.name, wrapper, None, name.span, block);
                    self.function_mut().late_wrappers.push(LateWrapper { storage, depth, maker });
                    storage
                }
                starts_as_nil => {
                    let nil = starts_as_nil.map(|(ty, _)| self.nil_literal(ty, span));
                    let wrapper = wrap(self, nil);
                    self.declare_wrapper(name.name, self.type_of(wrapper), Some(wrapper), name.span, block)
                }
            };
        let value = self.with_observers(binding, name.name, wrapped_value(storage, depth), block);
        self.add_wrapper_bindings_with(name.name, storage, value, name.span);
    }

    /// Until a wrapper exists on every path, `x = value` means `_x = Wrapper(wrappedValue: value)`.
    pub(super) fn initialize_late_wrappers(&mut self, wrappers: &[LateWrapper], block: &Block) {
        follow_paths(block, &mut Vec::new(), &mut |statement, missing| match *statement {
            StmtKind::Let { pattern, value: None } => {
                if let PatternKind::Bind(local) = self.tree.patterns[pattern].kind {
                    missing.extend(wrappers.iter().position(|wrapper| wrapper.storage == local));
                }
            }
            StmtKind::Expr(expr) => missing.retain(|&index| !self.initialize_wrapper(&wrappers[index], expr)),
            _ => {}
        });
    }

    /// Returns whether `expr` now assigns the wrapper.
    fn initialize_wrapper(&mut self, wrapper: &LateWrapper, expr: ExprId) -> bool {
        let ExprKind::Assign { target, value } = self.tree.exprs[expr].kind else { return false };
        let outwards = |place: ExprId| match &self.tree.exprs[place].kind {
            ExprKind::Storage(used) if self.program.decl(used.decl).name == "wrappedValue" => used.receiver,
            _ => None,
        };
        let is_wrapper = |&place: &ExprId| matches!(self.tree.exprs[place].kind, ExprKind::Local(local) if local == wrapper.storage);
        let Some(storage) =
            (0..wrapper.depth).try_fold(target, |place, _| outwards(place)).filter(is_wrapper)
        else {
            return is_wrapper(&target);
        };
        let value = self.call_value(wrapper.maker, vec![Argument::Value(value)], self.span_of(value));
        self.tree.exprs[expr].kind = ExprKind::Assign { target: storage, value };
        true
    }

    /// The statements of a closure, after those that wrap its parameters.
    pub(super) fn check_closure_block(
        &mut self,
        closure: &syntax::Closure,
        builder: Option<Type>,
        span: Span,
    ) -> Block {
        let mut block = Block::new();
        for parameter in wrapped_parameters(closure) {
            if let [Binding::Local { local, .. }] = self.lookup_local(parameter.name.name, span)[..] {
                self.wrap_parameter(&custom_attributes(&parameter.attributes), local, &mut block);
            }
        }
        block.extend(self.check_function_block(&closure.body.statements, builder, span));
        block
    }

    /// A wrapper that the function applies to its own parameter.
    pub(super) fn wrap_parameter(&mut self, wrappers: &[&Attribute], parameter: LocalId, block: &mut Block) {
        let (name, span, ty) = (
            self.tree.locals[parameter].name,
            self.tree.locals[parameter].span,
            self.tree.locals[parameter].ty,
        );
        let mut solver = Solver::new(self);
        let stored = solver.local(parameter, span);
        let storage = solver.wrap(wrappers, Some(stored), Some(ty), span);
        self.locals = self.locals.nested();
        let storage = self.declare_wrapper(name, self.type_of(storage), Some(storage), span, block);
        self.add_wrapper_bindings(name, storage, wrappers.len(), span);
    }

    fn declare_wrapper(
        &mut self,
        name: Name,
        ty: Type,
        value: Option<ExprId>,
        span: Span,
        block: &mut Block,
    ) -> LocalId {
        let storage = self.new_local(Name::from(&format!("_{name}")), ty, LocalKind::Var, span);
        block.push(self.declare(storage, value));
        storage
    }

    pub(super) fn add_wrapper_bindings(&mut self, name: Name, storage: LocalId, depth: usize, span: Span) {
        self.add_wrapper_bindings_with(name, storage, wrapped_value(storage, depth), span);
    }

    fn add_wrapper_bindings_with(&mut self, name: Name, storage: LocalId, value: Binding, span: Span) {
        self.add_binding(
            Name::from(&format!("_{name}")),
            span,
            Binding::Local { local: storage, is_implicitly_unwrapped: false },
        );
        self.add_binding(name, span, value);
        self.add_binding(
            Name::from(&format!("${name}")),
            span,
            Binding::Member { local: storage, name: Name::from("projectedValue"), depth: 1 },
        );
    }

    /// An argument for a parameter that is passed as its wrapper.
    pub(super) fn wrap_argument(&mut self, value: ExprId, wrapper: Type) -> ExprId {
        let span = self.span_of(value);
        let is_projection = self.type_of(value) == self.wrapper_member_type(wrapper, true);
        let mut solver = Solver::new(self);
        let given = vec![(
            Some(Name::from(if is_projection { "projectedValue" } else { "wrappedValue" })),
            solver.typed(value),
        )];
        let wrapped = solver.generate_method_call(
            Node::of_type(wrapper, span),
            "init",
            Call { given, ..Call::new(&[], span) },
        );
        solver.finish(&wrapped)
    }

    /// The type of a wrapper's `wrappedValue` or `projectedValue`.
    pub(super) fn wrapper_member_type(&self, wrapper: Type, is_projection: bool) -> Type {
        let name = Name::from(if is_projection { "projectedValue" } else { "wrappedValue" });
        self.checker.lookup_member(self.scope, wrapper, name).first().map_or(Type::error(), |&member| {
            let args = self.checker.context_args(wrapper, member, self.environment());
            self.program.substitute(self.program.value_type(member), &args, self.environment())
        })
    }
}

impl Solver<'_, '_, '_> {
    /// Initializes the wrappers around `value`, so that what they finally wrap has the declared type.
    fn wrap(
        &mut self,
        wrappers: &[&Attribute],
        mut value: Option<Node>,
        declared: Option<Type>,
        span: Span,
    ) -> ExprId {
        for (depth, wrapper) in wrappers.iter().rev().enumerate() {
            let AttributeArguments::Custom { ty, arguments } = &wrapper.arguments else { continue };
            let ty = self.written_type(*ty);
            if !ty.has_error() && self.body.wrapper_member_type(ty, false).has_error() {
                self.reject(wrapper.span, format!("'{}' is not a property wrapper", wrapper.name.name));
            }
            if let Some(declared) = declared.filter(|_| depth == 0 && !ty.has_error()) {
                self.require(
                    Relation::Equal,
                    self.body.wrapper_member_type(ty, false),
                    declared,
                    Blame::new(span, Role::Initializer),
                );
            }
            let given = value.into_iter().map(|value| (Some(Name::from("wrappedValue")), value)).collect();
            let call = Call { given, ..Call::new(arguments.as_deref().unwrap_or_default(), wrapper.span) };
            value = Some(self.generate_method_call(Node::of_type(ty, wrapper.span), "init", call));
        }
        value.map(|value| self.finish(&value)).unwrap_or_else(|| self.body.invalid(span))
    }
}
