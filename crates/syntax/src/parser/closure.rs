//! Closures: their signatures, capture lists and anonymous parameters, and when a brace is a trailing one.

use super::attribute::AttributePlace;
use super::{Body, Context, Parser};
use crate::token::TokenKind;
use crate::tree::*;

/// The highest `$n`. It keeps a typing slip from declaring millions of parameters.
const MAX_ANONYMOUS_PARAMETER: u32 = 1000;

impl Parser<'_> {
    pub(super) fn closure(&mut self) -> ExprId {
        let open = self.bump();
        let mut closure = Box::new(Closure {
            attributes: Vec::new(),
            captures: Vec::new(),
            parameters: None,
            effects: Effects::default(),
            result: None,
            anonymous_parameter_count: 0,
            body: Block { statements: Vec::new().into(), span: self.token_span() },
        });
        if self.looks_like(Self::skips_closure_signature) {
            self.in_context(Context::default(), |parser| parser.closure_signature(&mut closure));
        }
        let body = match closure.parameters {
            Some(_) => Body::ClosureWithParameters,
            None => Body::ClosureWithoutParameters { anonymous_count: 0 },
        };
        let outer = std::mem::replace(&mut self.body, body);
        closure.body.statements = self.statements().into();
        if let Body::ClosureWithoutParameters { anonymous_count } = std::mem::replace(&mut self.body, outer) {
            closure.anonymous_parameter_count = anonymous_count;
        }
        self.close_brace(open);
        closure.body.span = self.span_from(open.start);
        self.add_expr(open.start, ExprKind::Closure(closure))
    }

    /// Skips what could be a signature, without entering brackets, and says whether `in` follows.
    fn skips_closure_signature(&mut self) -> bool {
        self.attributes(AttributePlace::Type);
        if self.at(TokenKind::LeftBracket) {
            self.skip_group();
        }
        if self.at(TokenKind::LeftParen) {
            self.skip_group();
        } else {
            while self.bump_if(self.at_closure_parameter_name()) && self.eat(TokenKind::Comma) {}
        }
        self.effects();
        self.result_type();
        self.token.is("in")
    }

    fn at_closure_parameter_name(&self) -> bool {
        self.at(TokenKind::Identifier) || self.token.is("_")
    }

    fn closure_signature(&mut self, closure: &mut Closure) {
        closure.attributes = self.attributes(AttributePlace::Type);
        if self.at(TokenKind::LeftBracket) {
            closure.captures = self.bracketed(Self::capture).into_iter().flatten().collect();
        }
        if self.at(TokenKind::LeftParen) {
            closure.parameters = Some(self.bracketed(Self::closure_parameter));
        } else if self.at_closure_parameter_name() {
            closure.parameters = Some(self.comma_separated(Self::closure_parameter));
        }
        closure.effects = self.effects();
        closure.result = self.result_type();
        self.expect_word("in", "'in' after the signature of the closure");
    }

    fn capture(&mut self) -> Option<Capture> {
        let is_marked = self.peek(1).is_word() || self.peek(1).kind == TokenKind::LeftParen;
        let strength = match is_marked.then(|| self.modifier()).flatten() {
            None => CaptureStrength::Strong,
            Some(Modifier { kind: ModifierKind::Weak, .. }) => CaptureStrength::Weak,
            Some(Modifier { kind: ModifierKind::Unowned, .. }) => CaptureStrength::Unowned,
            Some(Modifier { kind: ModifierKind::UnownedUnsafe, .. }) => CaptureStrength::UnownedUnsafe,
            Some(Modifier { span, .. }) => {
                self.error(span, "only 'weak' and 'unowned' can mark a capture");
                CaptureStrength::Strong
            }
        };
        let name =
            if self.token.is("self") { self.bump_ident() } else { self.identifier("a name to capture")? };
        let value = if self.eat(TokenKind::Equal) { self.expr() } else { self.name_expr(name) };
        Some(Capture { strength, name, value })
    }

    fn closure_parameter(&mut self) -> Parameter {
        let start = self.token.start;
        let attributes = self.attributes(AttributePlace::Item);
        self.bump_if(
            self.token.is("_") && self.peek(1).kind == TokenKind::Identifier && self.peek(2).text == ":",
        );
        let mut parameter = Parameter { attributes, ..self.unnamed_parameter() };
        if self.at_closure_parameter_name() {
            parameter.name = self.bump_ident();
        } else {
            self.expected("the name of a parameter");
        }
        if self.eat(TokenKind::Colon) {
            self.parameter_type(&mut parameter);
        }
        Parameter { span: self.span_from(start), ..parameter }
    }

    /// Counts the next token, if it is a `$n`, among the parameters of the closure around it.
    pub(super) fn note_anonymous_parameter(&mut self) {
        let name = self.token.text;
        let Some(index) = name.strip_prefix('$').and_then(|digits| digits.parse::<u32>().ok()) else {
            return;
        };
        let problem = match &mut self.body {
            Body::ClosureWithoutParameters { anonymous_count } if index <= MAX_ANONYMOUS_PARAMETER => {
                *anonymous_count = (index + 1).max(*anonymous_count);
                return;
            }
            Body::ClosureWithoutParameters { .. } => "is beyond the last parameter that a closure can have",
            Body::ClosureWithParameters => "cannot be used in a closure that names its parameters",
            Body::Function | Body::Coroutine => "can only be used inside a closure",
        };
        self.error(self.token_span(), format!("'{name}' {problem}"));
    }

    pub(super) fn at_trailing_closure(&self) -> bool {
        if !self.at(TokenKind::LeftBrace) || self.at_accessors_after_value() {
            return false;
        }
        if !self.context.precedes_block {
            return true;
        }
        // Before the body of a statement, only a one-line closure that the header visibly goes on after.
        let after = self.peek(self.distance_past(0));
        let header_goes_on = match after.kind {
            TokenKind::Keyword => matches!(after.text, "where" | "as" | "is"),
            TokenKind::LeftBrace
            | TokenKind::Comma
            | TokenKind::Dot
            | TokenKind::BinaryOperator
            | TokenKind::Question
            | TokenKind::PostfixQuestion
            | TokenKind::PostfixBang
            | TokenKind::LeftBracket => true,
            _ => false,
        };
        header_goes_on && !after.starts_line && !self.peek(1).starts_line && !self.peek(1).is("case")
    }

    pub(super) fn trailing_closures(&mut self) -> Vec<Argument> {
        if !self.at_trailing_closure() {
            return Vec::new();
        }
        let mut closures = vec![Argument { label: None, value: self.closure() }];
        while self.token.is_word()
            && !self.token.is("default")
            && self.peek(1).kind == TokenKind::Colon
            && self.peek(2).kind == TokenKind::LeftBrace
        {
            closures.push(Argument { label: self.label(), value: self.closure() });
        }
        closures
    }
}
