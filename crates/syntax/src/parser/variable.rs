//! `let` and `var` declarations, and accessors.

use super::attribute::AttributePlace;
use super::{Body, Context, Parser};
use crate::token::TokenKind;
use crate::tree::*;

impl Parser<'_> {
    pub(super) fn variable(&mut self) -> ItemKind {
        let is_mutable = self.bump().text == "var";
        let mut bindings = self.comma_separated(|parser| parser.variable_binding(is_mutable));
        // In `var a, b: Int`, the bare names before a plain annotated one share its type.
        let mut shared = None;
        for binding in bindings.iter_mut().rev() {
            let is_plain = binding.initializer.is_none()
                && binding.accessors.is_empty()
                && matches!(self.tree[binding.pattern].kind, PatternKind::Binding { .. });
            if is_plain {
                binding.ty = binding.ty.or(shared);
            }
            shared = binding.ty.filter(|_| is_plain);
        }
        ItemKind::Variable { is_mutable, bindings }
    }

    fn variable_binding(&mut self, is_mutable: bool) -> VariableBinding {
        let start = self.token.start;
        let pattern = self.binding_pattern(is_mutable);
        let ty = self.type_annotation();
        let initializer = self.initial_value();
        let accessors = if self.at(TokenKind::LeftBrace) { self.accessors() } else { Vec::new() };
        VariableBinding { pattern, ty, initializer, accessors, span: self.span_from(start) }
    }

    /// `= value`, if it is next.
    pub(super) fn initial_value(&mut self) -> Option<ExprId> {
        self.eat(TokenKind::Equal).then(|| self.in_context(Context::default(), Self::expr))
    }

    /// Whether the `{` that is next starts with an accessor that can follow an initial value.
    pub(super) fn at_accessors_after_value(&self) -> bool {
        matches!(
            self.first_accessor(),
            Some(AccessorKind::WillSet | AccessorKind::DidSet | AccessorKind::Init)
        )
    }

    /// The accessor that the `{` that is next starts with, if it does.
    fn first_accessor(&self) -> Option<AccessorKind> {
        let distance = self.distance_past_modifiers(self.distance_past_attributes(1));
        let next = self.peek(distance + 1);
        let is_name = next.is_operator()
            || matches!(next.kind, TokenKind::Dot | TokenKind::LeftBracket | TokenKind::PostfixQuestion);
        accessor_named(self.peek(distance).word()).filter(|_| !is_name)
    }

    pub(super) fn accessors(&mut self) -> Vec<Accessor> {
        if !self.at(TokenKind::LeftBrace) || self.first_accessor().is_none() {
            let body = self.function_body(Body::Function);
            return vec![Accessor {
                kind: AccessorKind::Get,
                attributes: Vec::new(),
                modifiers: Vec::new(),
                parameter: None,
                effects: Effects::default(),
                span: body.span,
                body: Some(body),
            }];
        }
        let open = self.bump();
        let mut accessors: Vec<Accessor> = Vec::new();
        while !self.eat(TokenKind::RightBrace) {
            let Some(accessor) = self.nested(Self::accessor) else {
                self.skip_past_closer(open);
                break;
            };
            if accessors.iter().any(|earlier| earlier.kind == accessor.kind) {
                self.error(accessor.span, "there is already an accessor of this kind");
            } else {
                accessors.push(accessor);
            }
            self.eat(TokenKind::Semicolon);
        }
        accessors
    }

    fn accessor(&mut self) -> Option<Accessor> {
        let start = self.token.start;
        let attributes = self.attributes(AttributePlace::Item);
        let modifiers = self.modifiers();
        let Some(kind) = accessor_named(self.token.word()) else {
            self.expected_here("'get', 'set', 'willSet', 'didSet' or '}'");
            return None;
        };
        self.bump();
        let mut parameter = None;
        if self.eat(TokenKind::LeftParen) {
            parameter = self.identifier("the name of the value");
            self.expect(TokenKind::RightParen, "')'");
        }
        let effects = self.effects();
        let yields = matches!(kind, AccessorKind::Read | AccessorKind::Modify);
        let body = if yields { Body::Coroutine } else { Body::Function };
        let body = self.at(TokenKind::LeftBrace).then(|| self.function_body(body));
        Some(Accessor { kind, attributes, modifiers, parameter, effects, body, span: self.span_from(start) })
    }
}

fn accessor_named(word: &str) -> Option<AccessorKind> {
    Some(match word {
        "get" => AccessorKind::Get,
        "set" => AccessorKind::Set,
        "willSet" => AccessorKind::WillSet,
        "didSet" => AccessorKind::DidSet,
        "_read" => AccessorKind::Read,
        "_modify" => AccessorKind::Modify,
        "unsafeAddress" => AccessorKind::UnsafeAddress,
        "unsafeMutableAddress" => AccessorKind::UnsafeMutableAddress,
        "init" => AccessorKind::Init,
        _ => return None,
    })
}
