//! Property wrappers on local variables and parameters: `x` and `$x` are members of a local `_x`.

use apus_source::{Name, Span};
use apus_syntax::{self as syntax, Attribute, AttributeArguments, VariableBinding};
use apus_types::Type;
use apus_types::tree::{Block, ExprId, LocalId, LocalKind};

use super::BodyChecker;
use super::generate::{Call, Node};
use super::scope::Binding;
use super::solver::{Blame, Relation, Role, Solver};

/// The attributes that name a type, outermost first.
pub(super) fn custom_attributes(attributes: &[Attribute]) -> Vec<&Attribute> {
    attributes
        .iter()
        .filter(|attribute| matches!(attribute.arguments, AttributeArguments::Custom { .. }))
        .collect()
}

impl BodyChecker<'_, '_> {
    pub(super) fn check_wrapped_variable(
        &mut self,
        wrappers: &[&Attribute],
        binding: &VariableBinding,
        block: &mut Block,
    ) {
        let syntax::PatternKind::Binding { name, .. } = self.syntax()[binding.pattern].kind else {
            return self.error(binding.span, "a property wrapper applies to a single variable");
        };
        let mut solver = Solver::new(self);
        let declared = binding.ty.map(|written| solver.written_type(written));
        let value = binding.initializer.map(|value| solver.generate(value));
        let storage = solver.wrap(wrappers, value, declared, binding.span);
        self.declare_wrapper(name.name, storage, wrappers.len(), name.span, block);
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
        self.declare_wrapper(name, storage, wrappers.len(), span, block);
    }

    fn declare_wrapper(&mut self, name: Name, value: ExprId, depth: usize, span: Span, block: &mut Block) {
        let storage = self.new_local(name, self.type_of(value), LocalKind::Var, span);
        block.push(self.declare(storage, Some(value)));
        self.add_wrapper_bindings(name, storage, depth, span);
    }

    pub(super) fn add_wrapper_bindings(&mut self, name: Name, storage: LocalId, depth: usize, span: Span) {
        self.add_binding(
            Name::from(&format!("_{name}")),
            span,
            Binding::Local { local: storage, is_implicitly_unwrapped: false },
        );
        self.add_binding(
            name,
            span,
            Binding::Member { local: storage, name: Name::from("wrappedValue"), depth },
        );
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
