//! The expressions that a postfix chain starts from: names, literals, groups, key paths and macros.

use apus_source::Name;

use super::{Context, Parser};
use crate::literal;
use crate::token::TokenKind;
use crate::tree::*;

impl Parser<'_> {
    pub(super) fn primary(&mut self) -> ExprId {
        let start = self.token.start;
        let kind = match self.token.kind {
            TokenKind::Identifier if self.at_type_keyword() => ExprKind::Type(self.type_expr()),
            TokenKind::Identifier => {
                self.note_anonymous_parameter();
                ExprKind::Name(self.name_ref())
            }
            TokenKind::Keyword => match self.token.text {
                "let" | "var" | "is" if self.context.is_pattern => return self.embedded_pattern(),
                _ => self.keyword_expr(),
            },
            TokenKind::Integer => self.number(literal::integer_value, |integer| integer),
            TokenKind::Float => self.number(literal::float_value, ExprKind::Float),
            TokenKind::StringStart => self.string(),
            TokenKind::Regex => {
                let slashed = self.bump().text.trim_matches('#');
                ExprKind::Regex(slashed[1..slashed.len() - 1].to_string())
            }
            TokenKind::LeftParen if self.at_function_type() => ExprKind::Type(self.type_expr()),
            TokenKind::LeftParen => match self.argument_list() {
                single if single.len() == 1 && single[0].label.is_none() => {
                    match self.tree[single[0].value].kind {
                        ExprKind::PackExpansion(_) => ExprKind::Tuple(single),
                        _ => ExprKind::Paren(single[0].value),
                    }
                }
                elements => ExprKind::Tuple(elements),
            },
            TokenKind::LeftBracket if self.at_inline_array_type() => ExprKind::Type(self.primary_type()),
            TokenKind::LeftBracket => self.collection(),
            TokenKind::LeftBrace => return self.closure(),
            TokenKind::At if !self.token.starts_line => ExprKind::Type(self.type_expr()),
            TokenKind::Dot => {
                self.bump();
                self.member_name().map_or(ExprKind::Error, ExprKind::ImplicitMember)
            }
            TokenKind::Backslash => self.key_path(),
            TokenKind::Pound => self.pound_expr(),
            TokenKind::Invalid => {
                self.expected("an expression");
                self.bump();
                ExprKind::Error
            }
            _ => self.missing_expr(),
        };
        self.add_expr(start, kind)
    }

    fn missing_expr(&mut self) -> ExprKind {
        self.expected("an expression");
        ExprKind::Error
    }

    fn at_type_keyword(&self) -> bool {
        let next = self.peek(1);
        matches!(self.token.text, "any" | "some")
            && !next.starts_line
            && (next.kind == TokenKind::Identifier || next.text == "~")
    }

    fn keyword_expr(&mut self) -> ExprKind {
        let start = self.token.start;
        let kind = match self.token.text {
            "self" | "Self" => return ExprKind::Name(self.name_ref()),
            "Any" => return ExprKind::Type(self.primary_type()),
            "if" => return ExprKind::Statement(self.in_context(Context::default(), Self::if_statement)),
            "switch" => {
                let switch = self.in_context(Context::default(), Self::switch_statement);
                return ExprKind::Statement(self.add_stmt(start, switch));
            }
            "super" => ExprKind::Super,
            "true" => ExprKind::Bool(true),
            "false" => ExprKind::Bool(false),
            "nil" => ExprKind::Nil,
            "_" => ExprKind::Discard,
            _ => return self.missing_expr(),
        };
        self.bump();
        kind
    }

    fn number<T>(&mut self, read: fn(&str) -> Result<T, String>, make: fn(T) -> ExprKind) -> ExprKind {
        let span = self.token_span();
        read(self.bump().text).map(make).unwrap_or_else(|message| {
            self.error(span, message);
            ExprKind::Error
        })
    }

    fn collection(&mut self) -> ExprKind {
        if self.peek(1).kind == TokenKind::Colon && self.peek(2).kind == TokenKind::RightBracket {
            self.skip_group();
            return ExprKind::Dictionary(Vec::new());
        }
        let mut values = Vec::new();
        let mut is_dictionary = None;
        let keys = self.bracketed(|parser| {
            let key = parser.list_element();
            if *is_dictionary.get_or_insert(parser.at(TokenKind::Colon)) {
                parser.expect(TokenKind::Colon, "':' and a value for this key");
                values.push(parser.list_element());
            }
            key
        });
        match is_dictionary {
            Some(true) => ExprKind::Dictionary(keys.into_iter().zip(values).collect()),
            _ => ExprKind::Array(keys),
        }
    }

    fn key_path(&mut self) -> ExprKind {
        self.bump();
        let has_root = !self.at(TokenKind::Dot) && !self.at_operator_starting('.');
        let root = has_root.then(|| self.key_path_root());
        let mut components = Vec::new();
        while let Some(component) = self.key_path_component() {
            components.push(component);
            self.limit_chain(components.len());
        }
        if components.is_empty() {
            self.expected("a member or subscript in the key path");
            return ExprKind::Error;
        }
        ExprKind::KeyPath { root, components }
    }

    fn key_path_root(&mut self) -> TypeExprId {
        let start = self.token.start;
        let mut root = self.primary_type();
        if self.eat(TokenKind::PostfixQuestion) {
            root = self.add_type(start, TypeExprKind::Optional(root));
        }
        if self.at(TokenKind::Dot) && self.peek(1).is("Type") {
            self.bump();
            self.bump();
            root = self.add_type(start, TypeExprKind::Metatype(root));
        }
        root
    }

    fn key_path_component(&mut self) -> Option<KeyPathComponent> {
        let start = self.token.start;
        // The lexer takes the start of `\.?.count` for an operator.
        let is_dot_operator = self.token.text.starts_with(".?") || self.token.text.starts_with(".!");
        let has_dot = self.eat(TokenKind::Dot) || (is_dot_operator && self.eat_operator_start('.'));
        let kind = if self.eat(TokenKind::PostfixQuestion) {
            KeyPathComponentKind::OptionalChain
        } else if self.eat(TokenKind::PostfixBang) {
            KeyPathComponentKind::ForceUnwrap
        } else if self.at_on_same_line(TokenKind::LeftBracket) {
            KeyPathComponentKind::Subscript(self.argument_list())
        } else if !has_dot {
            return None;
        } else if self.eat_word("self") {
            KeyPathComponentKind::Identity
        } else if let Some(index) = self.tuple_index() {
            KeyPathComponentKind::TupleIndex(index)
        } else {
            KeyPathComponentKind::Member(self.member_name()?)
        };
        Some(KeyPathComponent { kind, span: self.span_from(start) })
    }

    fn pound_expr(&mut self) -> ExprKind {
        let literal = match self.token.text {
            "#file" => SourceLocationLiteral::File,
            "#fileID" => SourceLocationLiteral::FileId,
            "#filePath" => SourceLocationLiteral::FilePath,
            "#line" => SourceLocationLiteral::Line,
            "#column" => SourceLocationLiteral::Column,
            "#function" => SourceLocationLiteral::Function,
            "#dsohandle" => SourceLocationLiteral::DsoHandle,
            test @ ("#available" | "#unavailable") => {
                let message = format!("'{test}' can only be a whole condition of 'if', 'guard' or 'while'");
                self.error(self.token_span(), message);
                self.macro_expansion();
                return ExprKind::Error;
            }
            _ => return ExprKind::Macro(self.macro_expansion()),
        };
        self.bump();
        ExprKind::SourceLocation(literal)
    }

    pub(super) fn macro_expansion(&mut self) -> Box<MacroExpansion> {
        let name = Ident { span: self.token_span(), name: Name::from(&self.bump().text[1..]) };
        let generic_arguments = self.generic_arguments_in_expr().unwrap_or_default();
        let list = if self.at_on_same_line(TokenKind::LeftParen) { self.argument_list() } else { Vec::new() };
        let arguments = Arguments { list, trailing: self.trailing_closures() };
        Box::new(MacroExpansion { name, generic_arguments, arguments })
    }
}
