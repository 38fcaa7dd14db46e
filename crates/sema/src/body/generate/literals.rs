//! Literals, whose types come from their context.

use apus_source::{Name, Span};
use apus_syntax::{self as syntax, ExprKind};
use apus_types::Type;
use unicode_segmentation::UnicodeSegmentation;

use super::{Node, NodeKind};
use crate::body::literals::Constant;
use crate::body::solver::{Blame, Literal, Origin, Relation, Role, Solver};

/// How many elements of distinct shapes the later elements of a collection literal are compared with.
const MODELS: usize = 8;
/// From this many elements on, operators are part of a shape. Their traps then name the line of the model.
const LONG_LITERAL: usize = 200;

impl Solver<'_, '_, '_> {
    pub(super) fn generate_scalar_literal(&mut self, expr: syntax::ExprId) -> Node {
        let span = self.syntax()[expr].span;
        match self.scalar_literal(expr) {
            Some((kind, literal)) => Node { kind, ty: self.contextual(Origin::Literal(literal), span), span },
            None => self.reject(span, "'#dsohandle' is not supported"),
        }
    }

    pub(crate) fn scalar_literal(&self, expr: syntax::ExprId) -> Option<(NodeKind, Literal)> {
        let string = |text: Name| (NodeKind::String(text), string_literal(&text));
        Some(match &self.syntax()[expr].kind {
            &ExprKind::Integer { magnitude, negative } => {
                (NodeKind::Integer { magnitude, is_negative: negative }, Literal::Integer)
            }
            ExprKind::BigInteger(value) => (NodeKind::BigInteger(*value), Literal::Integer),
            ExprKind::Float(value) => (NodeKind::Float(*value), Literal::Float),
            ExprKind::Bool(value) => (NodeKind::Bool(*value), Literal::Bool),
            ExprKind::Nil => (NodeKind::Nil, Literal::Nil),
            ExprKind::String(text) => string(Name::from(text)),
            ExprKind::Interpolation(_) => {
                (NodeKind::Interpolation(expr, self.body.locals.clone()), Literal::Interpolation)
            }
            ExprKind::SourceLocation(which) => {
                match self.body.source_location(*which, self.syntax()[expr].span)? {
                    Constant::String(text) => string(text),
                    Constant::Integer(magnitude) => {
                        (NodeKind::Integer { magnitude, is_negative: false }, Literal::Integer)
                    }
                }
            }
            _ => return None,
        })
    }

    pub(crate) fn generate_string(&mut self, text: Name, span: Span) -> Node {
        Node {
            kind: NodeKind::String(text),
            ty: self.contextual(Origin::Literal(Literal::String), span),
            span,
        }
    }

    pub(super) fn generate_array(&mut self, elements: &[syntax::ExprId], span: Span) -> Node {
        let element = self.fresh(span);
        if matches!(*elements, [only] if matches!(self.syntax()[only].kind, ExprKind::Discard)) {
            return Node::of_type(self.program.array(element), span);
        }
        let nodes = self.generate_elements(elements.iter().copied(), element, Type::any(), span);
        if let [only] = &nodes[..]
            && let Some(ty) = only.named_type()
        {
            return Node::of_type(self.program.array(ty), span);
        }
        Node {
            kind: NodeKind::Array(nodes, element),
            ty: self.contextual(Origin::Literal(Literal::Array { element, count: elements.len() }), span),
            span,
        }
    }

    pub(super) fn generate_dictionary(
        &mut self,
        entries: &[(syntax::ExprId, syntax::ExprId)],
        span: Span,
    ) -> Node {
        let (key, value) = (self.fresh(span), self.fresh(span));
        let keys = self.generate_elements(
            entries.iter().map(|entry| entry.0),
            key,
            self.program.library_type("AnyHashable", &[]),
            span,
        );
        let values = self.generate_elements(entries.iter().map(|entry| entry.1), value, Type::any(), span);
        if let ([key], [value]) = (&keys[..], &values[..])
            && let (Some(key), Some(value)) = (key.named_type(), value.named_type())
        {
            if let Some(hashable) = self.program.library_decl("Hashable") {
                self.require(Relation::Conforms(hashable), key, key, Blame::new(span, Role::Value));
            }
            return Node::of_type(self.program.library_type("Dictionary", &[key, value]), span);
        }
        let entries = keys.into_iter().zip(values).map(<[Node; 2]>::from).collect();
        let ty = self.contextual(Origin::Literal(Literal::Dictionary { key, value }), span);
        Node { kind: NodeKind::Dictionary(entries, [key, value]), ty, span }
    }

    /// Constant elements of the same shape share their unknowns, so a table of any length has few constraints.
    fn generate_elements(
        &mut self,
        elements: impl ExactSizeIterator<Item = syntax::ExprId>,
        element: Type,
        last_resort: Type,
        span: Span,
    ) -> Vec<Node> {
        let count = elements.len();
        let mut nodes: Vec<Node> = Vec::with_capacity(count);
        let mut models: Vec<usize> = Vec::new();
        for expr in elements {
            let node = models
                .iter()
                .find_map(|&model| self.copy_of_shape(expr, &nodes[model], count >= LONG_LITERAL))
                .unwrap_or_else(|| {
                    let node = self.generate(expr);
                    let is_self = || self.body.written_selves.contains(&self.syntax()[expr].span);
                    if count == 1
                        && let Some(ty) = node.named_type().or(node.ty.instance_type().filter(|_| is_self()))
                    {
                        return Node::of_type(ty, node.span);
                    }
                    self.require(Relation::Convert, node.ty, element, Blame::new(node.span, Role::Element));
                    if models.len() < MODELS {
                        models.push(nodes.len());
                    }
                    node
                });
            nodes.push(node);
        }
        // Among existentials, `.name` may be a member of the type of another element.
        let is_implicit = |node: &&Node| matches!(self.origin(node.ty), Some(Origin::ImplicitMember(_)));
        let (implicit, others): (Vec<&Node>, Vec<&Node>) = nodes.iter().partition(is_implicit);
        if let Some(sibling) =
            others.iter().find(|it| matches!(self.origin(it.ty), None | Some(Origin::Plain)))
        {
            for node in implicit {
                self.require(Relation::Default, node.ty, sibling.ty, Blame::new(node.span, Role::Element));
            }
        }
        if nodes.iter().any(|node| matches!(node.kind, NodeKind::Nil)) {
            self.require(
                Relation::Default,
                element,
                self.program.optional(last_resort),
                Blame::new(span, Role::Element),
            );
        } else if count != 1 {
            self.require(Relation::Default, element, last_resort, Blame::new(span, Role::Element));
        }
        nodes
    }

    /// Whether a solved collection literal holds `Any` only because nothing else fits.
    pub(crate) fn is_erased_by_default(&self, literal: &Node) -> bool {
        let is_any = |ty: Type| self.resolve(ty) == Type::any();
        match &literal.kind {
            NodeKind::Array(elements, element) => {
                is_any(*element) && !elements.iter().any(|it| is_any(it.ty))
            }
            NodeKind::Dictionary(entries, [_, value]) => {
                is_any(*value) && !entries.iter().any(|[_, it]| is_any(it.ty))
            }
            _ => false,
        }
    }

    /// `expr` with the types of `model`, if both are built alike from literals of the same kinds.
    fn copy_of_shape(&self, expr: syntax::ExprId, model: &Node, has_operators: bool) -> Option<Node> {
        let span = self.syntax()[expr].span;
        let kind = match (&self.syntax()[expr].kind, &model.kind) {
            (ExprKind::Tuple(elements), NodeKind::Tuple(models)) if elements.len() == models.len() => {
                let labels = model.ty.as_tuple()?.iter().map(|element| element.label);
                if !labels.eq(elements.iter().map(|element| element.label.map(|label| label.name))) {
                    return None;
                }
                NodeKind::Tuple(
                    elements
                        .iter()
                        .zip(models)
                        .map(|(it, model)| self.copy_of_shape(it.value, model, has_operators))
                        .collect::<Option<_>>()?,
                )
            }
            (ExprKind::Array(elements), NodeKind::Array(models, element))
                if elements.len() == models.len() =>
            {
                let first = models.first().filter(|first| models.iter().all(|model| model.ty == first.ty))?;
                NodeKind::Array(
                    elements
                        .iter()
                        .map(|&it| self.copy_of_shape(it, first, has_operators))
                        .collect::<Option<_>>()?,
                    *element,
                )
            }
            (&ExprKind::Paren(inner), _) if has_operators => return self.copy_of_shape(inner, model, true),
            (&ExprKind::Binary { operator, left, right }, &NodeKind::Use { site, base: None, ref args })
                if has_operators && self.site(site).name == operator.name && args.len() == 2 =>
            {
                let args = [left, right]
                    .into_iter()
                    .zip(args)
                    .map(|(it, model)| self.copy_of_shape(it, model, true));
                NodeKind::Use { site, base: None, args: args.collect::<Option<_>>()? }
            }
            (_, model) => {
                let (kind, literal) = self.scalar_literal(expr)?;
                let is_alike = match model {
                    NodeKind::String(text) => string_literal(text) == literal,
                    _ => std::mem::discriminant(model) == std::mem::discriminant(&kind),
                };
                is_alike.then_some(kind)?
            }
        };
        Some(Node { kind, ty: model.ty, span })
    }
}

fn string_literal(text: &str) -> Literal {
    match (text.chars().take(2).count(), text.graphemes(true).take(2).count()) {
        (1, _) => Literal::Scalar,
        (_, 1) => Literal::Character,
        _ => Literal::String,
    }
}
