//! Types, generic arguments and effects.

use apus_source::Diagnostic;

use super::Parser;
use super::attribute::AttributePlace;
use crate::literal::integer_value;
use crate::token::TokenKind;
use crate::tree::*;

impl Parser<'_> {
    pub(super) fn type_annotation(&mut self) -> Option<TypeExprId> {
        self.eat(TokenKind::Colon).then(|| self.type_expr())
    }

    pub(super) fn result_type(&mut self) -> Option<TypeExprId> {
        self.eat(TokenKind::Arrow).then(|| self.type_expr())
    }

    pub(super) fn type_expr(&mut self) -> TypeExprId {
        self.nested(|parser| {
            let start = parser.token.start;
            if parser.ownership() != Ownership::Default {
                parser.error(parser.span_from(start), "only a parameter can say how it is passed");
            }
            let attributes = parser.type_attributes();
            let base = if parser.eat_word("repeat") {
                let pattern = parser.type_expr();
                parser.add_type(start, TypeExprKind::PackExpansion(pattern))
            } else if parser.at_function_type() {
                parser.function_type()
            } else {
                parser.constrained_type()
            };
            if attributes.is_empty() {
                return base;
            }
            parser.add_type(start, TypeExprKind::Attributed { attributes, base })
        })
    }

    fn type_attributes(&mut self) -> Vec<Attribute> {
        let mut attributes = self.attributes(AttributePlace::Type);
        while matches!(self.token.word(), "sending" | "isolated" | "nonisolated" | "_const")
            && self.next_is_type()
        {
            let name = self.bump_ident();
            let takes_argument = name.name == "nonisolated" && self.peek(1).is("nonsending");
            let words = if takes_argument { self.attribute_words() } else { Vec::new() };
            let span = self.span_from(name.span.start);
            attributes.push(Attribute { name, arguments: AttributeArguments::Builtin(words), span });
            attributes.extend(self.attributes(AttributePlace::Type));
        }
        attributes
    }

    /// Whether the contextual keyword that is next is followed by a type, rather than being a name itself.
    fn next_is_type(&self) -> bool {
        let next = self.peek(1);
        let starts_type = match next.kind {
            TokenKind::Identifier | TokenKind::LeftParen | TokenKind::LeftBracket | TokenKind::At => true,
            _ => matches!(next.text, "Self" | "Any" | "_" | "~" | "repeat"),
        };
        starts_type && !next.starts_line
    }

    pub(super) fn ownership(&mut self) -> Ownership {
        let ownership = match self.token.word() {
            "inout" => Ownership::InOut,
            "borrowing" if self.next_is_type() => Ownership::Borrowing,
            "consuming" if self.next_is_type() => Ownership::Consuming,
            "__shared" => Ownership::Shared,
            "__owned" => Ownership::Owned,
            _ => return Ownership::Default,
        };
        self.bump();
        ownership
    }

    pub(super) fn at_function_type(&self) -> bool {
        if !self.at(TokenKind::LeftParen) {
            return false;
        }
        let mut distance = self.distance_past(0);
        distance += usize::from(self.peek(distance).is("async"));
        self.peek(distance).kind == TokenKind::Arrow || self.peek(distance).is("throws")
    }

    fn function_type(&mut self) -> TypeExprId {
        let start = self.token.start;
        let parameters = self.bracketed(Self::function_type_parameter);
        let effects = self.effects();
        self.expect(TokenKind::Arrow, "'->' and the result of the function type");
        let result = self.type_expr();
        self.add_type(
            start,
            TypeExprKind::Function(Box::new(FunctionTypeExpr { parameters, effects, result })),
        )
    }

    fn function_type_parameter(&mut self) -> FunctionTypeParameter {
        let is_unlabeled = self.bump_if(self.token.is("_") && self.peek(2).kind == TokenKind::Colon);
        if let Some(label) = self.label().filter(|_| !is_unlabeled) {
            let error = Diagnostic::error(label.span, "a function type has no argument labels");
            self.report(error.with_help(format!("write '_ {}'", label.name)));
        }
        FunctionTypeParameter {
            ownership: self.ownership(),
            ty: self.type_expr(),
            is_variadic: self.eat_operator("..."),
        }
    }

    pub(super) fn effects(&mut self) -> Effects {
        let mut effects = Effects::default();
        loop {
            // On a new line, `async let` is the next declaration.
            if matches!(self.token.word(), "async" | "reasync") && !self.peek(1).is("let") {
                if effects.throws != Throws::No {
                    self.error(self.token_span(), "'async' comes before 'throws'");
                }
                self.bump();
                effects.is_async = true;
            } else if self.eat_word("rethrows") {
                effects.throws = Throws::Rethrows;
            } else if self.eat_word("throws") {
                effects.throws = Throws::Untyped;
                if self.bump_if(self.at_on_same_line(TokenKind::LeftParen)) {
                    effects.throws = Throws::Typed(self.type_expr());
                    self.expect(TokenKind::RightParen, "')' after the thrown type");
                }
            } else {
                return effects;
            }
        }
    }

    /// A composition, perhaps after `any`, `some` or `each`.
    fn constrained_type(&mut self) -> TypeExprId {
        let start = self.token.start;
        let wrap = match self.token.word() {
            "any" if self.next_is_type() => TypeExprKind::Existential,
            "some" if self.next_is_type() => TypeExprKind::Opaque,
            "each" if self.next_is_type() => TypeExprKind::PackElement,
            _ => return self.composition(),
        };
        self.bump();
        let constraint = self.composition();
        self.add_type(start, wrap(constraint))
    }

    fn composition(&mut self) -> TypeExprId {
        let start = self.token.start;
        let first = self.composition_member();
        if !self.at_composition_operator() {
            return first;
        }
        let mut members = vec![first];
        while self.bump_if(self.at_composition_operator()) {
            members.push(self.composition_member());
        }
        self.add_type(start, TypeExprKind::Composition(members))
    }

    fn at_composition_operator(&self) -> bool {
        self.at(TokenKind::BinaryOperator) && self.token.text == "&"
    }

    fn composition_member(&mut self) -> TypeExprId {
        let start = self.token.start;
        if !self.eat_operator("~") {
            return self.postfix_type();
        }
        let protocol = self.postfix_type();
        self.add_type(start, TypeExprKind::Suppressed(protocol))
    }

    pub(super) fn postfix_type(&mut self) -> TypeExprId {
        let start = self.token.start;
        let mut base = self.primary_type();
        for length in 0.. {
            self.limit_chain(length);
            let kind = if self.eat(TokenKind::PostfixQuestion) {
                TypeExprKind::Optional(base)
            } else if self.eat(TokenKind::PostfixBang) {
                TypeExprKind::ImplicitlyUnwrapped(base)
            } else if self.bump_if(self.at(TokenKind::Dot) && self.peek(1).kind == TokenKind::Identifier) {
                if self.eat_word("Type") {
                    TypeExprKind::Metatype(base)
                } else if self.eat_word("Protocol") {
                    TypeExprKind::ProtocolMetatype(base)
                } else {
                    TypeExprKind::Member {
                        base,
                        name: self.bump_ident(),
                        arguments: self.generic_arguments_in_type(),
                    }
                }
            } else {
                break;
            };
            base = self.add_type(start, kind);
        }
        base
    }

    pub(super) fn primary_type(&mut self) -> TypeExprId {
        let start = self.token.start;
        let kind = if self.at(TokenKind::Identifier) || matches!(self.token.word(), "Self" | "Any") {
            TypeExprKind::Named { name: self.bump_ident(), arguments: self.generic_arguments_in_type() }
        } else if self.eat_word("_") {
            TypeExprKind::Placeholder
        } else if self.at(TokenKind::LeftParen) {
            let elements =
                self.bracketed(|parser| TupleTypeElement { label: parser.label(), ty: parser.type_expr() });
            match elements[..] {
                [TupleTypeElement { label, ty }]
                    if !matches!(self.tree[ty].kind, TypeExprKind::PackExpansion(_)) =>
                {
                    if let Some(label) = label {
                        self.error(label.span, "a tuple of one element cannot have a label");
                    }
                    return ty;
                }
                _ => TypeExprKind::Tuple(elements),
            }
        } else if self.at(TokenKind::LeftBracket) {
            self.collection_type()
        } else {
            self.expected("a type");
            TypeExprKind::Error
        };
        self.add_type(start, kind)
    }

    pub(super) fn at_inline_array_type(&self) -> bool {
        let count = self.peek(1);
        self.peek(2).is("of")
            && (matches!(count.kind, TokenKind::Integer | TokenKind::Identifier) || count.is("_"))
    }

    fn collection_type(&mut self) -> TypeExprKind {
        let open = self.bump();
        let first = self.generic_argument();
        let kind = if self.eat(TokenKind::Colon) {
            TypeExprKind::Dictionary { key: first, value: self.type_expr() }
        } else if self.eat_word("of") {
            TypeExprKind::InlineArray { count: first, element: self.type_expr() }
        } else {
            TypeExprKind::Array(first)
        };
        if !self.expect(TokenKind::RightBracket, "']' to end the type") {
            self.skip_past_closer(open);
        }
        kind
    }

    fn generic_arguments_in_type(&mut self) -> Vec<TypeExprId> {
        if !self.at_operator("<") && !self.at_operator("<>") && !self.at_operator("<-") {
            Vec::new()
        } else if self.token.follows_space {
            // It may be a comparison, as in `x as Int < y`.
            self.attempt(|parser| Some(parser.generic_arguments())).unwrap_or_default()
        } else {
            self.generic_arguments()
        }
    }

    pub(super) fn generic_arguments(&mut self) -> Vec<TypeExprId> {
        self.angle_bracketed(Self::generic_argument)
    }

    /// Parses the `<` that is next, elements with commas between and perhaps after them, and `>`.
    pub(super) fn angle_bracketed<T>(&mut self, mut element: impl FnMut(&mut Self) -> T) -> Vec<T> {
        self.eat_operator_start('<');
        let mut elements = Vec::new();
        while !self.at_operator_starting('>') {
            elements.push(element(self));
            if !self.eat(TokenKind::Comma) {
                break;
            }
        }
        if !self.eat_operator_start('>') {
            self.expected("',' or '>'");
        }
        elements
    }

    /// A type or an integer.
    pub(super) fn generic_argument(&mut self) -> TypeExprId {
        let start = self.token.start;
        let is_negative = self.bump_if(self.at_operator("-") && self.peek(1).kind == TokenKind::Integer);
        if !self.at(TokenKind::Integer) {
            return self.type_expr();
        }
        let span = self.token_span();
        let value = match integer_value(self.bump().text) {
            Ok(crate::ExprKind::Integer { magnitude, .. }) => i128::try_from(magnitude).ok(),
            _ => None,
        };
        let kind = match value {
            Some(value) => TypeExprKind::Integer(if is_negative { -value } else { value }),
            None => {
                self.error(span, "this is not a valid integer argument");
                TypeExprKind::Error
            }
        };
        self.add_type(start, kind)
    }
}
