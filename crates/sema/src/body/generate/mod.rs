//! Turns an expression into constraints, and into a [`Node`] tree that remembers its unknowns and sites.

mod calls;
mod closures;
mod key_paths;
mod literals;
mod names;
mod node;

use apus_source::{Name, Span};
use apus_syntax::{self as syntax, CastKind, ExprKind, SyntaxTree, TryKind};
use apus_types::limits::oversized;
use apus_types::tree::{self, Label};
use apus_types::{TupleElement, Type, TypeKind};

pub(super) use calls::Call;
pub(super) use node::{ClosureBody, ClosureNode, KeyPathNode, Node, NodeKind};

use super::concurrency::Placeholder;
use super::solver::{Blame, Candidate, Origin, Relation, Role, SiteId, Solver};

#[derive(Default)]
pub(super) struct State {
    /// The optional chains around the expression being generated.
    chains: Vec<Label>,
    /// The types that the `.name` at the start of each enclosing postfix expression is looked up in.
    implicit_bases: Vec<Type>,
    /// The expression being generated as the target of an assignment, or after `&`.
    written_place: Option<Span>,
    /// The closure about to be generated is an argument for what may be a result builder's parameter.
    may_take_builder: bool,
    /// The whole value of a variable, assignment or `throw`, which alone may be an `if` or `switch`.
    pub statement: Option<syntax::ExprId>,
    /// Inside `repeat`.
    pub walked: Option<super::packs::Walked>,
    /// The sites whose receiver is a `self` that is not written.
    pub implicit_receivers: Vec<SiteId>,
    /// While building a key path: what it is applied to.
    pub key_path_root: Option<tree::ExprId>,
}

impl<'c> Solver<'_, 'c, '_> {
    pub(super) fn syntax(&self) -> &'c SyntaxTree {
        self.body.syntax()
    }

    /// An expression that is used as a value.
    pub(super) fn generate(&mut self, expr: syntax::ExprId) -> Node {
        let node = self.generate_type_or_value(expr);
        self.as_value(node)
    }

    /// A value, or a `repeat` that gives its elements to the list around it.
    pub(super) fn generate_spread(&mut self, expr: syntax::ExprId) -> Node {
        match self.syntax()[expr].kind {
            ExprKind::PackExpansion(_) => self.generate_part(expr),
            _ => self.generate(expr),
        }
    }

    fn as_value(&mut self, node: Node) -> Node {
        match node.kind {
            NodeKind::Module(_) => self.reject(node.span, "a module is not a value"),
            NodeKind::InOut(_) => self.reject(node.span, "'&' is only for the arguments of a call"),
            NodeKind::Expansion(_) => Node {
                ty: Type::unlabelled_tuple([node.ty]),
                span: node.span,
                kind: NodeKind::Tuple(vec![node]),
            },
            NodeKind::Super(_) => {
                self.reject(node.span, "'super' must be followed by a member or a subscript")
            }
            _ => node,
        }
    }

    /// Generates `expr` as a value that converts to `ty`.
    pub(super) fn generate_as(&mut self, expr: syntax::ExprId, ty: Type, role: Role) -> Node {
        let node = self.generate(expr);
        self.converted(node, ty, role)
    }

    pub(super) fn converted(&mut self, node: Node, ty: Type, role: Role) -> Node {
        self.require(Relation::Convert, node.ty, ty, Blame::new(node.span, role));
        Node { ty, span: node.span, kind: NodeKind::Convert(Box::new(node)) }
    }

    fn generate_type_or_value(&mut self, expr: syntax::ExprId) -> Node {
        let Some(name) = self.leading_implicit_member(expr) else { return self.generate_part(expr) };
        let base = self.contextual(Origin::ImplicitMember(name), self.syntax()[expr].span);
        self.generation.implicit_bases.push(base);
        let node = self.generate_part(expr);
        self.generation.implicit_bases.pop();
        self.converted(node, base, Role::Value)
    }

    fn leading_implicit_member(&self, mut expr: syntax::ExprId) -> Option<Name> {
        loop {
            expr = match self.syntax()[expr].kind {
                ExprKind::ImplicitMember(ref member) => return Some(member.name),
                ExprKind::Member { base, .. }
                | ExprKind::TupleIndex { base, .. }
                | ExprKind::Subscript { base, .. }
                | ExprKind::Specialize { base, .. }
                | ExprKind::Call { callee: base, .. }
                | ExprKind::DotSelf(base)
                | ExprKind::OptionalChain(base)
                | ExprKind::BindOptional(base)
                | ExprKind::ForceUnwrap(base) => base,
                _ => return None,
            };
        }
    }

    /// An expression that may be the start of a longer postfix expression: also a type, a module or `super`.
    fn generate_part(&mut self, expr: syntax::ExprId) -> Node {
        let syntax::Expr { kind, span } = &self.syntax()[expr];
        let span = *span;
        match kind {
            ExprKind::Error | ExprKind::Sequence { .. } => self.invalid(span),
            ExprKind::Integer { .. }
            | ExprKind::BigInteger(_)
            | ExprKind::Float(_)
            | ExprKind::Bool(_)
            | ExprKind::Nil
            | ExprKind::String(_)
            | ExprKind::Interpolation(_)
            | ExprKind::SourceLocation(_) => self.generate_scalar_literal(expr),
            ExprKind::Array(elements) => self.generate_array(elements, span),
            ExprKind::Dictionary(entries) => self.generate_dictionary(entries, span),
            ExprKind::Name(_)
            | ExprKind::Member { .. }
            | ExprKind::ImplicitMember(_)
            | ExprKind::Specialize { .. } => self.generate_reference(expr, None),
            ExprKind::Super => self.generate_super(span),
            ExprKind::Discard => self.reject(span, "'_' can only be assigned to, or stand in a pattern"),
            ExprKind::TupleIndex { base, index } => {
                let base = self.generate_part(*base);
                self.generate_tuple_element(base, *index, span)
            }
            ExprKind::DotSelf(base) => match self.generate_part(*base) {
                Node { kind: NodeKind::Type(_), ty, .. } => Node { kind: NodeKind::Metatype, ty, span },
                value => value,
            },
            ExprKind::Type(written) => Node::of_type(self.written_type(*written), span),
            ExprKind::Paren(inner) => match self.generate_type_or_value(*inner) {
                spread @ Node { kind: NodeKind::Expansion(_), .. } => self.as_value(spread),
                other => other,
            },
            ExprKind::Tuple(elements) => self.generate_tuple(elements, span),
            ExprKind::Call { callee, arguments } => {
                self.generate_link(|solver| solver.generate_call(*callee, arguments, span))
            }
            ExprKind::Subscript { base, arguments } => {
                let base = self.generate_part(*base);
                self.generate_subscript(base, arguments, span)
            }
            ExprKind::OptionalChain(inner) => {
                self.generate_chain(span, |solver| solver.generate_part(*inner))
            }
            ExprKind::BindOptional(base) => {
                let base = self.generate_part(*base);
                self.generate_bind(base, span)
            }
            ExprKind::ForceUnwrap(base) => self.generate_force(*base, span),
            ExprKind::Prefix { operator, operand } => {
                self.generate_operator(*operator, syntax::Fixity::Prefix, &[*operand], span)
            }
            ExprKind::Postfix { operator, operand } => {
                self.generate_operator(*operator, syntax::Fixity::Postfix, &[*operand], span)
            }
            ExprKind::Binary { operator, left, right } => match self.syntax()[*left].kind {
                ExprKind::OptionalChain(place) if self.checker.operators().is_assignment(operator.name) => {
                    self.generate_chain(span, |solver| {
                        solver.generate_operator(*operator, syntax::Fixity::Infix, &[place, *right], span)
                    })
                }
                _ => self.generate_link(|solver| {
                    solver.generate_operator(*operator, syntax::Fixity::Infix, &[*left, *right], span)
                }),
            },
            ExprKind::Assign { target, value } => match self.syntax()[*target].kind {
                ExprKind::OptionalChain(place) => {
                    self.generate_chain(span, |solver| solver.generate_assignment(place, *value, span))
                }
                _ => self.generate_assignment(*target, *value, span),
            },
            ExprKind::Ternary { condition, then, otherwise } => {
                let condition = self.generate_as(*condition, self.program.bool_type(), Role::Condition);
                let ty = self.fresh(span);
                let (then, otherwise) =
                    (self.generate_as(*then, ty, Role::Value), self.generate_as(*otherwise, ty, Role::Value));
                Node { kind: NodeKind::Ternary(Box::new([condition, then, otherwise])), ty, span }
            }
            ExprKind::Cast { kind, operand, ty } => {
                self.generation.statement = Some(*operand);
                self.generate_cast(*kind, *operand, *ty, span)
            }
            ExprKind::InOut(place) => {
                let place = self.generate_place(*place);
                Node { ty: place.ty, kind: NodeKind::InOut(Box::new(place)), span }
            }
            ExprKind::Try { kind, operand } => {
                self.generation.statement = Some(*operand);
                let operand = self.generate(*operand);
                let ty = if *kind == TryKind::Optional {
                    self.flattened_optional(&operand, true)
                } else {
                    operand.ty
                };
                Node { kind: NodeKind::Try(*kind, Box::new(operand)), ty, span }
            }
            ExprKind::Unsafe(operand) | ExprKind::Copy(operand) => self.generate(*operand),
            ExprKind::Consume(operand) => {
                let operand = self.generate(*operand);
                Node { ty: operand.ty, kind: NodeKind::Consume(Box::new(operand)), span }
            }
            ExprKind::Closure(closure) => self.generate_closure(expr, closure, span),
            ExprKind::Statement(statement) if self.generation.statement == Some(expr) => {
                self.generate_statement(expr, *statement, span)
            }
            ExprKind::Statement(_) => self.reject(
                span,
                "an 'if' or 'switch' can only give its value to a variable, a 'return' or a 'throw'",
            ),
            ExprKind::KeyPath { root, components } => {
                let root = root.map(|root| self.written_type(root));
                self.generate_key_path(root, components, span)
            }
            ExprKind::Await(operand) => {
                self.generation.statement = Some(*operand);
                let operand = self.generate(*operand);
                Node { ty: operand.ty, kind: NodeKind::Await(Box::new(operand)), span }
            }
            ExprKind::Regex(pattern) => {
                let regex = self.body.regex_literal(pattern, span);
                self.typed(regex)
            }
            ExprKind::PackExpansion(pattern) => self.generate_expansion(*pattern, span),
            ExprKind::PackElement(pack) => {
                let pack = self.generate_part(*pack);
                self.generate_element(pack, span)
            }
            ExprKind::Macro(expansion)
                if let Some(placeholder) = Placeholder::named(&expansion.name.name) =>
            {
                let actor = self.body.placeholder(placeholder, span);
                self.typed(actor)
            }
            ExprKind::Macro(expansion) => {
                self.reject(span, format!("the macro '#{}' is not supported yet", expansion.name.name))
            }
        }
    }

    pub(super) fn invalid(&mut self, span: Span) -> Node {
        self.poison();
        self.body.has_errors = true;
        Node { kind: NodeKind::Error, ty: Type::error(), span }
    }

    pub(super) fn reject(&mut self, span: Span, message: impl Into<String>) -> Node {
        self.body.error(span, message);
        self.invalid(span)
    }

    /// A type as written, with unknowns for what it leaves out.
    pub(super) fn written_type(&mut self, written: syntax::TypeExprId) -> Type {
        let (checker, scope, span) = (self.checker, self.scope, self.syntax()[written].span);
        let ty = checker.resolve_type(scope, written, &mut || self.fresh(span));
        let ty = self.body.as_written(ty, span);
        if ty.has_error() {
            self.invalid(span);
        }
        if let Some(mut walked) = self.generation.walked.take() {
            self.note_packs(ty, &mut walked);
            self.generation.walked = Some(walked);
        }
        ty
    }

    fn generate_tuple(&mut self, elements: &[syntax::Argument], span: Span) -> Node {
        let nodes: Vec<Node> = elements.iter().map(|element| self.generate_spread(element.value)).collect();
        let tuple_of = |types: Vec<Type>| {
            Type::tuple(
                elements
                    .iter()
                    .zip(types)
                    .map(|(element, ty)| TupleElement { label: element.label.map(|it| it.name), ty }),
            )
        };
        match nodes.iter().map(Node::named_type).collect::<Option<Vec<Type>>>() {
            Some(types) if !types.is_empty() => Node::of_type(tuple_of(types), span),
            _ if nodes.len() == 1 && elements[0].label.is_some() => {
                self.reject(span, "a tuple cannot have a single labelled element")
            }
            _ => match tuple_of(nodes.iter().map(|node| node.ty).collect()) {
                ty if ty.is_oversized() => self.reject(span, oversized("the type of this tuple")),
                ty => Node { ty, kind: NodeKind::Tuple(nodes), span },
            },
        }
    }

    fn generate_assignment(&mut self, target: syntax::ExprId, value: syntax::ExprId, span: Span) -> Node {
        let target = self.generate_target(target);
        self.generation.statement = Some(value);
        let value = match target.kind {
            NodeKind::Discard => {
                let value = self.generate(value);
                self.require(Relation::Equal, target.ty, value.ty, Blame::new(span, Role::Assignment));
                value
            }
            _ => self.generate_as(value, target.ty, Role::Assignment),
        };
        Node { kind: NodeKind::Assign(Box::new([target, value])), ty: Type::void(), span }
    }

    fn generate_target(&mut self, target: syntax::ExprId) -> Node {
        let span = self.syntax()[target].span;
        match &self.syntax()[target].kind {
            ExprKind::Discard => Node { kind: NodeKind::Discard, ty: self.fresh(span), span },
            ExprKind::Paren(inner) => self.generate_target(*inner),
            ExprKind::Tuple(elements) if elements.len() > 1 => {
                let nodes: Vec<Node> =
                    elements.iter().map(|element| self.generate_target(element.value)).collect();
                let part = |(element, node): (&syntax::Argument, &Node)| TupleElement {
                    label: element.label.map(|it| it.name),
                    ty: node.ty,
                };
                Node {
                    ty: Type::tuple(elements.iter().zip(&nodes).map(part)),
                    kind: NodeKind::Tuple(nodes),
                    span,
                }
            }
            _ => self.generate_place(target),
        }
    }

    fn generate_place(&mut self, place: syntax::ExprId) -> Node {
        let outer = self.generation.written_place.replace(self.syntax()[place].span);
        let node = self.generate(place);
        self.generation.written_place = outer;
        node
    }

    fn generate_cast(
        &mut self,
        kind: CastKind,
        operand: syntax::ExprId,
        written: syntax::TypeExprId,
        span: Span,
    ) -> Node {
        let target = self.written_type(written);
        let is_self = matches!(&self.syntax()[written].kind, syntax::TypeExprKind::Named { name, .. } if name.name == "Self");
        let dynamic_self = is_self
            .then(|| self.generate_self_type(span))
            .filter(|node| node.named_type().is_none())
            .map(Box::new);
        let (kind, ty) = match kind {
            CastKind::Coerce => return self.generate_coercion(operand, target, span),
            CastKind::Conditional => (tree::CastKind::Conditional, self.program.optional(target)),
            CastKind::Forced => (tree::CastKind::Forced, target),
            CastKind::Is => (tree::CastKind::Is, self.program.bool_type()),
        };
        Node {
            kind: NodeKind::Cast { value: Box::new(self.generate(operand)), target, dynamic_self, kind },
            ty,
            span,
        }
    }

    /// `as` also boxes any value as `AnyObject`, and bridges between Foundation's classes and the value types that match them.
    fn generate_coercion(&mut self, operand: syntax::ExprId, target: Type, span: Span) -> Node {
        let value = self.generate(operand);
        let boxed = target.transform(&mut |part| match part.kind() {
            _ if part == Type::any_object() => Some(Type::any()),
            _ if self.is_covariant(part) || self.program.wrapped_type(part).is_some() => None,
            _ => Some(part),
        });
        let own = self.head(value.ty);
        let payload = self.program.wrapped_type(own).filter(|_| target != Type::any_object());
        let is_object =
            !own.has_variable() && self.program.requires_class(payload.unwrap_or(own), self.environment);
        if boxed != target && (!is_object || self.is_covariant(target)) {
            let value = Box::new(if is_object { value } else { self.converted(value, boxed, Role::Value) });
            let kind = NodeKind::Cast { value, target, dynamic_self: None, kind: tree::CastKind::Forced };
            return Node { kind, ty: target, span };
        }
        let label = Some(Name::from("_bridging"));
        let is_bridge = |candidate: Candidate| {
            candidate.decl().is_some_and(|decl| self.program.decl(decl).labels == [label])
        };
        let crosses = self.program.is_class(target) != self.program.is_class(self.head(value.ty));
        if crosses && self.members(target.metatype(), Name::from("init")).into_iter().any(is_bridge) {
            return self.bridged(value, target, span);
        }
        self.converted(value, target, Role::Value)
    }

    pub(super) fn bridged(&mut self, value: Node, target: Type, span: Span) -> Node {
        let call = Call { given: vec![(Some(Name::from("_bridging")), value)], ..Call::new(&[], span) };
        self.generate_method_call(Node::of_type(target, span), "init", call)
    }

    fn generate_chain(&mut self, span: Span, generate: impl FnOnce(&mut Self) -> Node) -> Node {
        let label = self.body.new_label();
        self.generation.chains.push(label);
        let inner = generate(self);
        self.generation.chains.pop();
        if !inner.binds_optional() {
            return inner;
        }
        Node {
            ty: self.flattened_optional(&inner, false),
            kind: NodeKind::Chain(Box::new(inner), label),
            span,
        }
    }

    /// The type of `value`, made optional unless it is already.
    fn flattened_optional(&mut self, value: &Node, prefers_optional: bool) -> Type {
        let wrapped = self.fresh(value.span);
        self.require(
            Relation::Flatten { prefers_optional },
            value.ty,
            wrapped,
            Blame::new(value.span, Role::Value),
        );
        self.program.optional(wrapped)
    }

    fn generate_bind(&mut self, base: Node, span: Span) -> Node {
        match (base.named_type(), self.generation.chains.last().copied()) {
            (Some(ty), _) => Node::of_type(self.program.optional(ty), span),
            (None, Some(label)) => {
                Node { ty: self.wrapped_type_of(&base), kind: NodeKind::Bind(Box::new(base), label), span }
            }
            (None, None) => self.reject(span, "'?' must be followed by a member, a call or a subscript"),
        }
    }

    fn generate_force(&mut self, base: syntax::ExprId, span: Span) -> Node {
        let mut base = self.generate_part(base);
        if let NodeKind::Delegate { traps_on_nil, .. } = &mut base.kind {
            *traps_on_nil = true;
            return base;
        }
        self.force_unwrapped(base, span)
    }

    fn force_unwrapped(&mut self, base: Node, span: Span) -> Node {
        Node { ty: self.wrapped_type_of(&base), kind: NodeKind::Force(Box::new(base)), span }
    }

    pub(super) fn wrapped_type_of(&mut self, optional: &Node) -> Type {
        if let TypeKind::Nominal { .. } = self.head(optional.ty).kind()
            && let Some(wrapped) = self.program.wrapped_type(self.head(optional.ty))
        {
            return wrapped;
        }
        let wrapped = self.fresh(optional.span);
        self.require(
            Relation::Equal,
            optional.ty,
            self.program.optional(wrapped),
            Blame::new(optional.span, Role::Unwrap),
        );
        wrapped
    }
}
