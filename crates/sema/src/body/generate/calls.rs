//! Calls, subscripts and operators.

use std::rc::Rc;

use apus_source::{Diagnostic, Name, Span};
use apus_syntax::{self as syntax, ExprKind, Fixity, Ident, NameRef};
use apus_types::tree::LocalKind;
use apus_types::{Convention, FunctionParam, FunctionType, Type, TypeKind};

use super::names::Reference;
use super::{Node, NodeKind};
use crate::body::solver::{Arg, Blame, Origin, Relation, Role, Site, SiteKind, Solver, Target};

/// The arguments of a call.
pub(crate) struct Call<'r> {
    pub listed: &'r [syntax::Argument],
    pub trailing: &'r [syntax::Argument],
    /// Arguments that the checker adds before the written ones.
    pub given: Vec<(Option<Name>, Node)>,
    /// It stands for `_openExistential(value, do: callee)`.
    pub opens: bool,
    pub span: Span,
}

/// How far into an operand its literals are looked for, which keeps a long chain linear.
const LITERAL_DEPTH: u32 = 4;

impl<'r> Call<'r> {
    pub(crate) fn new(listed: &'r [syntax::Argument], span: Span) -> Call<'r> {
        Call { listed, trailing: &[], given: Vec::new(), opens: false, span }
    }

    fn written(arguments: &'r syntax::Arguments, span: Span) -> Call<'r> {
        Call { trailing: &arguments.trailing, ..Call::new(&arguments.list, span) }
    }

    pub(super) fn has_only_label(&self, wanted: &str) -> bool {
        matches!(self.listed, [only] if only.label.is_some_and(|label| label.name == wanted))
            && self.trailing.is_empty()
    }

    pub(super) fn first(&self) -> syntax::ExprId {
        self.listed[0].value
    }
}

impl<'c> Solver<'_, 'c, '_> {
    pub(super) fn generate_call(
        &mut self,
        callee: syntax::ExprId,
        arguments: &'c syntax::Arguments,
        span: Span,
    ) -> Node {
        let call = Call::written(arguments, span);
        match self.syntax()[callee].kind {
            ExprKind::Name(ref name)
                if name.name == "_openExistential"
                    && let [_, function] = call.listed =>
            {
                self.generate_reference(
                    function.value,
                    Some(Call { opens: true, ..Call::new(&call.listed[..1], span) }),
                )
            }
            ExprKind::Name(_)
            | ExprKind::Member { .. }
            | ExprKind::ImplicitMember(_)
            | ExprKind::Specialize { .. } => self.generate_reference(callee, Some(call)),
            ExprKind::Call { callee: method, arguments: ref first }
                if call.listed.iter().any(|argument| argument.label.is_some())
                    && let ExprKind::Member { base, ref name } = self.syntax()[method].kind
                    && name.name != "init" =>
            {
                let first = Call::written(first, self.syntax()[callee].span);
                self.generate_curried_call(base, name, first, call)
            }
            _ => {
                let callee = self.generate_part(callee);
                self.called(callee, Some(call))
            }
        }
    }

    /// `Type.method(value)(label: x)` keeps the method's labels: it is `value.method(label: x)`.
    fn generate_curried_call<'r>(
        &mut self,
        base: syntax::ExprId,
        name: &'r NameRef,
        first: Call<'r>,
        second: Call<'r>,
    ) -> Node {
        let base = self.generate_part(base);
        let has_method = |ty: &Type| {
            self.members(ty.metatype(), name.name).iter().any(|it| matches!(it.target, Target::Unbound(_)))
        };
        let calling =
            |call: Call<'r>| Reference { span: call.span, call: Some(call), ..Reference::plain(name) };
        match (base.named_type().filter(has_method), first.listed, first.trailing) {
            (Some(ty), &[syntax::Argument { label: None, value }], []) => {
                let receiver = self.generate_as(value, ty, Role::Argument);
                self.generate_member(receiver, calling(second))
            }
            _ => {
                let callee = self.generate_member(base, calling(first));
                self.called(callee, Some(second))
            }
        }
    }

    /// `callee` itself if there is no call.
    pub(super) fn called(&mut self, callee: Node, call: Option<Call>) -> Node {
        let Some(call) = call else { return callee };
        if let Some(tuple) =
            callee.named_type().filter(|ty| ty.as_tuple().is_some() && call.trailing.is_empty())
        {
            let value = self.generate_tuple(call.listed, call.span);
            return self.converted(value, tuple, Role::Argument);
        }
        if let Some(literal) = self.literal_of_named_type(&callee, &call) {
            return literal;
        }
        if callee.named_type().is_none()
            && self.head(callee.ty).instance_type().is_some()
            && self.checker.sources().text(callee.span) != "Self"
        {
            self.body.report(
                Diagnostic::error(callee.span, "a metatype value cannot be called")
                    .with_help("write '.init(...)'"),
            );
        }
        let nominal = callee.named_type().and_then(Type::as_nominal);
        let name = NameRef {
            name: nominal.map_or(Name::from("callAsFunction"), |(decl, _)| self.program.decl(decl).name),
            span: callee.span,
            labels: None,
        };
        self.settle_called_closure(&callee, &call);
        self.settle_literal(&callee, name.name);
        let reference = Reference { span: call.span, call: Some(call), ..Reference::plain(&name) };
        self.generate_use(SiteKind::Call(callee.ty), Some(callee), reference)
    }

    /// A closure that is called on the spot takes `inout` what it is given with `&`.
    fn settle_called_closure(&mut self, callee: &Node, call: &Call) {
        let Some(Origin::Closure(shape)) = self.origin(callee.ty).cloned() else { return };
        let mut params: Vec<FunctionParam> = shape.params.iter().map(|param| param.passing).collect();
        for (param, argument) in params.iter_mut().zip(call.listed) {
            if matches!(self.syntax()[argument.value].kind, ExprKind::InOut(_)) {
                param.convention = Convention::Inout;
            }
        }
        let function = FunctionType {
            is_async: shape.is_async,
            isolation: shape.marks.isolation,
            ..FunctionType::plain(params, shape.result, shape.throws)
        };
        self.require(
            Relation::Equal,
            callee.ty,
            Type::new(TypeKind::Function(function)),
            Blame::new(callee.span, Role::Value),
        );
    }

    /// `UInt64(0xffff_ffff_ffff)` is a literal of that type, not a conversion from `Int`.
    fn literal_of_named_type(&mut self, callee: &Node, call: &Call) -> Option<Node> {
        let ty = self.resolve(callee.named_type()?);
        let (&[syntax::Argument { label: None, mut value }], []) = (call.listed, call.trailing) else {
            return None;
        };
        while let ExprKind::Paren(inner) = self.syntax()[value].kind {
            value = inner;
        }
        let protocol = self.program.library_decl(self.scalar_literal(value)?.1.protocol())?;
        let is_literal_type = !ty.has_variable() && self.program.conforms(ty, protocol, self.environment);
        is_literal_type.then(|| self.generate_as(value, ty, Role::Argument))
    }

    pub(super) fn generate_arguments(&mut self, callee: Name, call: Call) -> (Vec<Node>, Rc<[Arg]>) {
        let mut args: Vec<Arg> = call
            .given
            .iter()
            .map(|(label, node)| Arg { label: *label, ..self.describe_argument(node) })
            .collect();
        let mut nodes: Vec<Node> = call.given.into_iter().map(|(_, node)| node).collect();
        for (index, argument) in call.listed.iter().chain(call.trailing).enumerate() {
            let node = match self.syntax()[argument.value].kind {
                ExprKind::InOut(_) => self.generate_part(argument.value),
                ExprKind::Closure(_) => {
                    self.generation.may_take_builder = self.checker.may_take_builder(callee);
                    self.generate(argument.value)
                }
                _ => self.generate_spread(argument.value),
            };
            args.push(Arg {
                label: argument.label.map(|label| label.name),
                is_trailing: index >= call.listed.len(),
                is_opened: call.opens,
                is_coerced: !call.opens
                    && matches!(
                        self.syntax()[argument.value].kind,
                        ExprKind::Cast { kind: syntax::CastKind::Coerce, .. }
                    ),
                ..self.describe_argument(&node)
            });
            nodes.push(node);
        }
        (nodes, args.into())
    }

    pub(crate) fn describe_argument(&self, node: &Node) -> Arg {
        let is_constant = match node.kind {
            NodeKind::Local(local) => self.body.tree.locals[local].kind == LocalKind::Let,
            NodeKind::Use { site, .. } => {
                let site = self.site(site);
                site.args.is_some() && site.name != "subscript"
            }
            NodeKind::Force(_) | NodeKind::Bind(..) | NodeKind::InOut(_) | NodeKind::Typed(_) => false,
            _ => true,
        };
        let is_non_escaping =
            matches!(node.kind, NodeKind::Local(local) if self.body.non_escaping.contains(&local));
        Arg {
            is_inout: matches!(node.kind, NodeKind::InOut(_)),
            is_constant,
            is_non_escaping,
            ..Arg::plain(node.ty, node.span)
        }
    }

    pub(super) fn generate_subscript(
        &mut self,
        base: Node,
        arguments: &syntax::Arguments,
        span: Span,
    ) -> Node {
        self.generate_method_call(base, "subscript", Call::written(arguments, span))
    }

    /// A call of a member that the checker itself names.
    pub(crate) fn generate_method_call(&mut self, base: Node, name: &str, call: Call) -> Node {
        let name = NameRef { name: Name::from(name), span: call.span, labels: None };
        self.generate_member(base, Reference { span: call.span, call: Some(call), ..Reference::plain(&name) })
    }

    pub(super) fn generate_delegation(&mut self, receiver: &Node, name: &NameRef, call: Call) -> Node {
        let span = call.span;
        let (args, described) = self.generate_arguments(name.name, call);
        let result = self.fresh(span);
        let site = self.require_site(Site::new(
            SiteKind::Delegation(receiver.ty),
            name.name,
            Some(described),
            result,
            name.span,
        ));
        let is_super = matches!(receiver.kind, NodeKind::Super(_));
        Node {
            kind: NodeKind::Delegate { site, args, is_super, traps_on_nil: false },
            ty: Type::void(),
            span,
        }
    }

    pub(super) fn generate_operator(
        &mut self,
        operator: Ident,
        fixity: Fixity,
        operands: &[syntax::ExprId],
        span: Span,
    ) -> Node {
        let assigns = fixity == Fixity::Infix && self.checker.operators().is_assignment(operator.name);
        let generate = |(index, &operand)| {
            if assigns && index == 0 { self.generate_place(operand) } else { self.generate(operand) }
        };
        let nodes: Vec<Node> = operands.iter().enumerate().map(generate).collect();
        if operator.name == "&"
            && let Some(types) = nodes.iter().map(Node::named_type).collect::<Option<Vec<Type>>>()
        {
            return match self.checker.composition(&types) {
                Ok(ty) => Node::of_type(ty, span),
                Err((part, mistake)) => self.reject(nodes[part].span, mistake),
            };
        }
        self.apply_operator(operator, fixity, nodes, span)
    }

    pub(crate) fn apply_operator(
        &mut self,
        operator: Ident,
        fixity: Fixity,
        operands: Vec<Node>,
        span: Span,
    ) -> Node {
        // `path == \.name` compares with a path from the same root.
        if let [left, right] = &operands[..]
            && let Some(Origin::KeyPath(shape)) = self.origin(right.ty).cloned()
            && let Some((_, &[root, ..])) = self.head(left.ty).as_nominal()
        {
            self.require(Relation::Default, shape.root, root, Blame::new(span, Role::Value));
        }
        let is_literal =
            |node: &Node| matches!(self.origin(node.ty), Some(Origin::Literal(_) | Origin::Arithmetic));
        let origin = if operands.iter().all(is_literal) { Origin::Arithmetic } else { Origin::Plain };
        let ty = self.variable(origin, span);
        let describe = |node: &Node| {
            let is_wide_literal = match node.kind {
                NodeKind::Integer { magnitude, is_negative } => is_negative || magnitude > i8::MAX as u128,
                NodeKind::Use { .. } => self.is_typed_by_literals(node, LITERAL_DEPTH),
                _ => matches!(self.origin(node.ty), Some(Origin::Arithmetic)),
            };
            Arg { is_wide_literal, ..self.describe_argument(node) }
        };
        let args = operands.iter().map(describe).collect();
        let site = self.require_site(Site::new(
            SiteKind::Operator(Some(fixity)),
            operator.name,
            Some(args),
            ty,
            operator.span,
        ));
        Node { kind: NodeKind::Use { site, base: None, args: operands }, ty, span }
    }

    /// Whether only literals decide the type of an operand. The amount of a shift has no say.
    fn is_typed_by_literals(&self, node: &Node, depth: u32) -> bool {
        let is_literal = matches!(self.origin(node.ty), Some(Origin::Literal(_) | Origin::Arithmetic));
        match &node.kind {
            NodeKind::Use { site, args, .. }
                if !is_literal && depth > 0 && self.site(*site).is_operator() =>
            {
                let is_shift = ["<<", ">>", "&<<", "&>>"].contains(&self.site(*site).name.as_str());
                let deciding = args.iter().take(if is_shift { 1 } else { args.len() });
                deciding.rev().all(|arg| self.is_typed_by_literals(arg, depth - 1))
            }
            _ => is_literal,
        }
    }
}
