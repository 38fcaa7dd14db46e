//! Functions, initializers and subscripts, and their parameters.

use apus_source::{Diagnostic, Name};

use super::attribute::AttributePlace;
use super::{Body, Parser};
use crate::token::TokenKind;
use crate::tree::*;

/// What a parameter with one name means for callers.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum LabelRule {
    /// The name is also the label.
    Function,
    /// There is no label, unless a second name is written. Operators have none at all.
    Subscript,
    Operator,
    /// As for a function, and a bare type is a parameter too.
    EnumCase,
}

impl Parser<'_> {
    pub(super) fn function(&mut self) -> Option<Box<Function>> {
        self.bump();
        let is_operator = self.token.is_operator();
        let (name, rule) = if is_operator {
            (self.operator_name(), LabelRule::Operator)
        } else {
            (self.identifier("the name of a function")?, LabelRule::Function)
        };
        let signature = self.signature(rule);
        Some(Box::new(Function { name, is_operator, signature, body: self.optional_body() }))
    }

    /// Consumes an operator, but not the `<` of generic parameters that touch it, as in `==<T>`.
    fn operator_name(&mut self) -> Ident {
        let token = self.token;
        let text = match token.text.strip_suffix('<') {
            Some(shorter) if !shorter.is_empty() && self.peek(1).is_word() => shorter,
            _ => token.text,
        };
        self.advance_to(token.start + text.len() as u32);
        Ident { name: Name::from(text), span: self.span_from(token.start) }
    }

    pub(super) fn initializer(&mut self) -> ItemKind {
        let name = self.bump_ident();
        let failability = match () {
            () if self.eat(TokenKind::PostfixQuestion) => Failability::Optional,
            () if self.eat(TokenKind::PostfixBang) => Failability::ImplicitlyUnwrapped,
            () => Failability::Never,
        };
        let signature = self.signature(LabelRule::Function);
        if let Some(result) = signature.result {
            self.error(self.tree[result].span, "an initializer has no result type");
        }
        let function = Box::new(Function { name, is_operator: false, signature, body: self.optional_body() });
        ItemKind::Initializer { failability, function }
    }

    pub(super) fn subscript(&mut self) -> ItemKind {
        let name = self.bump_ident();
        let signature = self.signature(LabelRule::Subscript);
        if signature.result.is_none() {
            self.expected("'->' and the type of the element");
        }
        ItemKind::Subscript(Box::new(Subscript { name, signature, accessors: self.accessors() }))
    }

    pub(super) fn optional_body(&mut self) -> Option<Block> {
        self.at(TokenKind::LeftBrace).then(|| self.function_body(Body::Function))
    }

    fn signature(&mut self, rule: LabelRule) -> Signature {
        let generic_parameters = self.generic_parameters();
        let parameters = self.parameters(rule);
        let effects = self.effects();
        let result = self.result_type();
        if matches!(self.token.word(), "throws" | "rethrows") {
            self.error(self.token_span(), format!("'{}' comes before '->'", self.token.text));
            self.effects();
        }
        let generics = Generics { parameters: generic_parameters, requirements: self.where_clause() };
        Signature { generics, parameters, effects, result }
    }

    pub(super) fn parameters(&mut self, rule: LabelRule) -> Vec<Parameter> {
        if !self.at(TokenKind::LeftParen) {
            self.expected("'(' and the parameters");
            return Vec::new();
        }
        self.bracketed(|parser| parser.parameter(rule))
    }

    fn parameter(&mut self, rule: LabelRule) -> Parameter {
        let start = self.token.start;
        let mut parameter = self.unnamed_parameter();
        if rule != LabelRule::EnumCase {
            parameter.attributes = self.attributes(AttributePlace::Item);
        }
        if self.token.is("inout") && self.peek(1).is_word() && self.peek(2).kind == TokenKind::Colon {
            let error = Diagnostic::error(self.token_span(), "'inout' goes before the type, not the name");
            self.report(error.with_help(format!("write '{}: inout'", self.peek(1).text)));
        }
        let mut name_counts = (1..=2).take_while(|&count| self.peek(count - 1).is_word());
        match name_counts.find(|&count| self.peek(count).kind == TokenKind::Colon) {
            Some(count) => {
                let first = self.bump_ident();
                parameter.name = if count == 2 { self.bump_ident() } else { first };
                self.bump();
                let has_label = match rule {
                    LabelRule::Function | LabelRule::EnumCase => true,
                    LabelRule::Subscript => count == 2,
                    LabelRule::Operator => false,
                };
                parameter.label = Some(first).filter(|label| has_label && label.name != "_");
            }
            None if rule == LabelRule::EnumCase => {}
            None => self.expected_here("a parameter, written 'name: Type'"),
        }
        self.parameter_type(&mut parameter);
        parameter.default = self.initial_value();
        Parameter { span: self.span_from(start), ..parameter }
    }

    /// A parameter named `_` at the next token, for the caller to fill in.
    pub(super) fn unnamed_parameter(&self) -> Parameter {
        let span = self.token_span();
        Parameter {
            attributes: Vec::new(),
            label: None,
            name: Ident { name: Name::from("_"), span },
            ownership: Ownership::Default,
            ty: None,
            is_variadic: false,
            default: None,
            span,
        }
    }

    pub(super) fn parameter_type(&mut self, parameter: &mut Parameter) {
        parameter.ownership = self.ownership();
        parameter.ty = Some(self.type_expr());
        parameter.is_variadic = self.eat_operator("...");
    }
}
