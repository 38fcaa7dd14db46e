//! Patterns. Those that can fail to match look like expressions, so they are parsed as such and converted.

use super::{Context, Parser};
use crate::token::TokenKind;
use crate::tree::*;

/// What a bare name in a matching pattern means.
#[derive(Clone, Copy)]
enum Names {
    Compare,
    Bind { is_mutable: bool },
}

impl Parser<'_> {
    /// The pattern of a declaration or a plain `for`: names, `_`, and tuples of them.
    pub(super) fn binding_pattern(&mut self, is_mutable: bool) -> PatternId {
        let start = self.token.start;
        let next = self.peek(1);
        let kind = match self.token.word() {
            "_" => {
                self.bump();
                PatternKind::Wildcard
            }
            "let" | "var" if next.kind == TokenKind::Identifier || next.kind == TokenKind::LeftParen => {
                let is_mutable = self.bump().text == "var";
                return self.nested(|parser| parser.binding_pattern(is_mutable));
            }
            _ if self.at(TokenKind::LeftParen) => {
                let elements =
                    self.bracketed(|parser| parser.nested(|parser| parser.binding_element(is_mutable)));
                match elements[..] {
                    [PatternElement { label: None, pattern }] => return pattern,
                    _ => PatternKind::Tuple(elements),
                }
            }
            _ => match self.identifier("the name of a variable") {
                Some(name) => PatternKind::Binding { name, is_mutable },
                None => PatternKind::Error,
            },
        };
        self.add_pattern(self.span_from(start), kind)
    }

    fn binding_element(&mut self, is_mutable: bool) -> PatternElement {
        let label = self.at(TokenKind::Identifier).then(|| self.label()).flatten();
        let start = self.token.start;
        let mut pattern = self.binding_pattern(is_mutable);
        if let Some(ty) = self.type_annotation() {
            pattern = self.add_pattern(self.span_from(start), PatternKind::Typed { pattern, ty });
        }
        PatternElement { label, pattern }
    }

    /// The pattern after `case` or `catch`.
    pub(super) fn matching_pattern(&mut self) -> PatternId {
        let outer = std::mem::take(&mut self.embedded_patterns);
        let expr = self.in_context(Context { is_pattern: true, ..self.context }, Self::expr);
        let pattern = self.convert_to_pattern(expr, Names::Compare);
        let misplaced = std::mem::replace(&mut self.embedded_patterns, outer);
        if let Some(&first) = misplaced.keys().min() {
            self.error(self.tree[first].span, "a pattern cannot be part of an expression");
        }
        pattern
    }

    /// Parses `let pattern`, `var pattern` or `is T`, and gives an expression that stands in for it.
    pub(super) fn embedded_pattern(&mut self) -> ExprId {
        let keyword = self.bump();
        let pattern = if keyword.text == "is" {
            let ty = self.type_expr();
            self.add_pattern(self.span_from(keyword.start), PatternKind::Is(ty))
        } else {
            let expr = self.expr();
            self.convert_to_pattern(expr, Names::Bind { is_mutable: keyword.text == "var" })
        };
        let stand_in = self.add_expr(keyword.start, ExprKind::Error);
        self.embedded_patterns.insert(stand_in, pattern);
        stand_in
    }

    fn convert_to_pattern(&mut self, expr: ExprId, names: Names) -> PatternId {
        if let Some(pattern) = self.embedded_patterns.remove(&expr) {
            return pattern;
        }
        let Expr { kind, span } = self.tree[expr].clone();
        let kind = match (kind, names) {
            (ExprKind::Error, _) => PatternKind::Error,
            (ExprKind::Discard, _) => PatternKind::Wildcard,
            (ExprKind::Name(NameRef { name, labels: None, .. }), Names::Bind { is_mutable }) => {
                PatternKind::Binding { name: Ident { name, span }, is_mutable }
            }
            (ExprKind::Paren(inner), _) => return self.convert_to_pattern(inner, names),
            (ExprKind::Tuple(elements), _) => PatternKind::Tuple(self.convert_elements(&elements, names)),
            (ExprKind::OptionalChain(inner), _)
                if matches!(self.tree[inner].kind, ExprKind::BindOptional(_)) =>
            {
                return self.convert_to_pattern(inner, names);
            }
            (ExprKind::BindOptional(inner), _) => {
                PatternKind::Optional(self.convert_to_pattern(inner, names))
            }
            (ExprKind::Sequence { first, rest }, _) => match rest[..] {
                [SequenceStep::Cast { kind: CastKind::Coerce, ty, .. }] => {
                    PatternKind::As { pattern: self.convert_to_pattern(first, names), ty }
                }
                _ => PatternKind::Expr(expr),
            },
            (ExprKind::Call { callee, arguments }, _) if arguments.trailing.is_empty() => {
                self.enum_case(expr, callee, Some(&arguments.list), names)
            }
            _ => self.enum_case(expr, expr, None, names),
        };
        self.add_pattern(span, kind)
    }

    fn convert_elements(&mut self, elements: &[Argument], names: Names) -> Vec<PatternElement> {
        let convert = |element: &Argument| PatternElement {
            label: element.label,
            pattern: self.convert_to_pattern(element.value, names),
        };
        elements.iter().map(convert).collect()
    }

    /// An enum case pattern if `case` could name one, and otherwise `whole` as an expression pattern.
    fn enum_case(
        &mut self,
        whole: ExprId,
        case: ExprId,
        payload: Option<&[Argument]>,
        names: Names,
    ) -> PatternKind {
        let (qualifier, name) = match self.tree[case].kind {
            ExprKind::ImplicitMember(NameRef { name, span, .. }) => (None, Ident { name, span }),
            ExprKind::Member { base, name: NameRef { name, span, .. } } => match self.convert_to_type(base) {
                Some(qualifier) => (Some(qualifier), Ident { name, span }),
                None => return PatternKind::Expr(whole),
            },
            _ => return PatternKind::Expr(whole),
        };
        let payload = payload.map(|elements| self.convert_elements(elements, names));
        let as_expr = self.are_expressions(payload.as_deref().unwrap_or_default()).then_some(whole);
        PatternKind::EnumCase { qualifier, name, payload, as_expr }
    }

    fn are_expressions(&self, elements: &[PatternElement]) -> bool {
        elements.iter().all(|element| match &self.tree[element.pattern].kind {
            PatternKind::Expr(_) => true,
            PatternKind::EnumCase { as_expr, .. } => as_expr.is_some(),
            PatternKind::Tuple(elements) => self.are_expressions(elements),
            _ => false,
        })
    }

    /// The type that a dotted name would be, if it is one.
    fn convert_to_type(&mut self, expr: ExprId) -> Option<TypeExprId> {
        let span = self.tree[expr].span;
        let (named, arguments) = match &self.tree[expr].kind {
            ExprKind::Specialize { base, arguments } => (*base, arguments.clone()),
            _ => (expr, Vec::new()),
        };
        let kind = match self.tree[named].kind {
            ExprKind::Name(NameRef { name, span, labels: None }) if name != "self" => {
                TypeExprKind::Named { name: Ident { name, span }, arguments }
            }
            ExprKind::Member { base, name: NameRef { name, span, labels: None } } => TypeExprKind::Member {
                base: self.convert_to_type(base)?,
                name: Ident { name, span },
                arguments,
            },
            _ => return None,
        };
        Some(self.tree.types.push(TypeExpr { kind, span }))
    }
}
