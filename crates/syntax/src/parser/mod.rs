//! A recursive-descent parser. This file holds its state and what all of its subjects share.
//!
//! After an error the parser is *recovering*: it reports nothing more, until the enclosing list of
//! statements or members has skipped to the next line. So one mistake gives one message.

mod attribute;
mod closure;
mod control;
mod expr;
mod function;
mod item;
mod pattern;
mod primary;
mod stmt;
mod string;
mod type_expr;
mod variable;

use std::sync::Arc;

use apus_source::{Diagnostic, Diagnostics, Name, SourceFile, Span};
use rustc_hash::FxHashMap;

use crate::deferred::{Lines, Outline};
use crate::lexer::operator_at;
use crate::token::{Token, TokenKind};
use crate::tree::*;
pub(crate) use attribute::is_builtin_attribute;

/// How deep expressions, types, patterns and blocks may nest. It bounds the recursion of every stage.
const MAX_NESTING: u32 = 512;

/// How many operators, postfix parts or `else if` branches may follow each other: each deepens the tree.
const MAX_CHAIN: usize = 10_000;

pub(crate) struct Parser<'a> {
    file: &'a SourceFile,
    tokens: &'a [Token<'a>],
    diagnostics: &'a Diagnostics,
    tree: SyntaxTree,
    outline: Option<&'a Arc<Outline>>,
    /// The next token: `tokens[index]`, or a part of it where an operator such as `>>` was split.
    token: Token<'a>,
    index: usize,
    previous_end: u32,
    recovery: Recovery,
    is_speculating: bool,
    depth: u32,
    context: Context,
    body: Body,
    /// The `let x` and `is T` inside a pattern that is being read as an expression, by their stand-ins.
    embedded_patterns: FxHashMap<ExprId, PatternId>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Recovery {
    None,
    Recovering,
    /// A limit was passed, and the rest of the file is skipped.
    GaveUp,
}

/// What surrounds the expression that is being parsed.
#[derive(Clone, Copy, Default)]
struct Context {
    /// A `{` is the body of a statement rather than a trailing closure.
    precedes_block: bool,
    is_pattern: bool,
}

/// The innermost function or closure body.
#[derive(Clone, Copy, Default)]
enum Body {
    #[default]
    Function,
    /// A `_read` or `_modify` accessor, where `yield` is a keyword.
    Coroutine,
    ClosureWithParameters,
    ClosureWithoutParameters {
        anonymous_count: u32,
    },
}

impl<'a> Parser<'a> {
    pub(crate) fn new(
        tokens: &'a [Token<'a>],
        file: &'a SourceFile,
        tree: SyntaxTree,
        outline: Option<&'a Arc<Outline>>,
        diagnostics: &'a Diagnostics,
    ) -> Self {
        Parser {
            file,
            tokens,
            diagnostics,
            tree,
            outline,
            token: tokens[0],
            index: 0,
            previous_end: 0,
            recovery: Recovery::None,
            is_speculating: false,
            depth: 0,
            context: Context::default(),
            body: Body::default(),
            embedded_patterns: FxHashMap::default(),
        }
    }

    pub(crate) fn finish(self) -> SyntaxTree {
        self.tree
    }

    /// Has `parse` read the braces that are next: now, or when they are asked for if the lexer has jumped over them.
    fn deferrable<Id>(&mut self, is_outlined: bool, parse: fn(&mut Parser) -> Vec<Id>) -> Lines<Id> {
        match self.outline.filter(|_| self.token.is_deferred) {
            Some(outline) => {
                let start = self.token.start;
                self.skip_group();
                outline.defer(start as usize..self.previous_end as usize, is_outlined, parse)
            }
            None => parse(self).into(),
        }
    }

    fn at(&self, kind: TokenKind) -> bool {
        self.token.kind == kind
    }

    fn at_on_same_line(&self, kind: TokenKind) -> bool {
        self.at(kind) && !self.token.starts_line
    }

    fn at_operator(&self, text: &str) -> bool {
        self.token.is_operator() && self.token.text == text
    }

    /// The token at a distance after the next one.
    fn peek(&self, distance: usize) -> &'a Token<'a> {
        &self.tokens[(self.index + distance).min(self.tokens.len() - 1)]
    }

    /// The distance of the token after the one at `distance`, or after the whole group if that opens one.
    fn distance_past(&self, distance: usize) -> usize {
        self.peek(distance).closer.map_or(distance, |closer| closer as usize - self.index) + 1
    }

    fn bump(&mut self) -> Token<'a> {
        let token = self.token;
        if token.kind != TokenKind::End {
            self.advance_to(token.end());
        }
        token
    }

    /// Consumes the text before `offset`, which is the end of the next token or lies inside an operator.
    fn advance_to(&mut self, offset: u32) {
        self.previous_end = offset;
        if offset < self.tokens[self.index].end() {
            let (kind, end) = operator_at(&self.file.text, offset as usize);
            let text = &self.file.text[offset as usize..end.min(self.tokens[self.index].end() as usize)];
            self.token =
                Token { kind, text, start: offset, starts_line: false, follows_space: false, ..self.token };
        } else {
            self.jump_to(self.index + 1);
        }
    }

    fn jump_to(&mut self, index: usize) {
        self.index = index.min(self.tokens.len() - 1);
        self.token = self.tokens[self.index];
    }

    /// Consumes the next token, or the whole group that it opens.
    fn skip_group(&mut self) {
        if let Some(closer) = self.token.closer {
            self.jump_to(closer as usize);
        }
        self.bump();
    }

    fn eat(&mut self, kind: TokenKind) -> bool {
        self.bump_if(self.at(kind))
    }

    fn eat_word(&mut self, word: &str) -> bool {
        self.bump_if(self.token.is(word))
    }

    fn eat_operator(&mut self, text: &str) -> bool {
        self.bump_if(self.at_operator(text))
    }

    fn bump_if(&mut self, condition: bool) -> bool {
        if condition {
            self.bump();
        }
        condition
    }

    fn at_operator_starting(&self, first: char) -> bool {
        self.token.is_operator() && self.token.text.starts_with(first)
    }

    /// Consumes just the first character of an operator, as the `>` of `>>`.
    fn eat_operator_start(&mut self, first: char) -> bool {
        let is_next = self.at_operator_starting(first);
        if is_next {
            self.advance_to(self.token.start + 1);
        }
        is_next
    }

    fn expect(&mut self, kind: TokenKind, what: &str) -> bool {
        let is_next = self.eat(kind);
        if !is_next {
            self.expected(what);
        }
        is_next
    }

    fn expect_word(&mut self, word: &str, what: &str) -> bool {
        let is_next = self.eat_word(word);
        if !is_next {
            self.expected(what);
        }
        is_next
    }

    /// Consumes the next token as a name.
    fn bump_ident(&mut self) -> Ident {
        let span = self.token_span();
        let text = self.bump().text;
        Ident { name: Name::from(if text.starts_with('`') { text.trim_matches('`') } else { text }), span }
    }

    fn identifier(&mut self, what: &str) -> Option<Ident> {
        if self.at(TokenKind::Identifier) {
            return Some(self.bump_ident());
        }
        if self.at_on_same_line(TokenKind::Keyword) && !self.token.is("_") {
            let word = self.token.text;
            let error =
                Diagnostic::error(self.token_span(), format!("the keyword '{word}' cannot be {what}"));
            self.report(error.with_help(format!("to use it as a name, write `{word}`")));
            return Some(self.bump_ident());
        }
        self.expected(what);
        None
    }

    /// Consumes `label:` if it is next. The label `_` is no label.
    fn label(&mut self) -> Option<Ident> {
        if !self.token.is_word() || self.peek(1).kind != TokenKind::Colon {
            return None;
        }
        let label = self.bump_ident();
        self.bump();
        (label.name != "_").then_some(label)
    }

    /// Parses the bracket that is next, elements with commas between and perhaps after them, and its closer.
    fn bracketed<T>(&mut self, mut element: impl FnMut(&mut Self) -> T) -> Vec<T> {
        let open = self.bump();
        let (closer, spelling) = match open.kind {
            TokenKind::LeftBracket => (TokenKind::RightBracket, ']'),
            _ => (TokenKind::RightParen, ')'),
        };
        let mut elements = Vec::new();
        self.in_context(Context { precedes_block: false, ..self.context }, |parser| {
            while !parser.at(closer) {
                elements.push(element(parser));
                if !parser.eat(TokenKind::Comma) {
                    break;
                }
            }
        });
        if !self.eat(closer) {
            if self.at_expr() || !(self.token.starts_line || self.at(TokenKind::End)) {
                self.expected(&format!("',' or '{spelling}'"));
            } else {
                self.report_unclosed(open, spelling);
            }
            self.skip_past_closer(open);
        }
        elements
    }

    fn comma_separated<T>(&mut self, mut element: impl FnMut(&mut Self) -> T) -> Vec<T> {
        let mut elements = vec![element(self)];
        while self.eat(TokenKind::Comma) {
            elements.push(element(self));
        }
        elements
    }

    fn close_brace(&mut self, open: Token) {
        if !self.eat(TokenKind::RightBrace) {
            self.report_unclosed(open, '}');
            self.skip_past_closer(open);
        }
    }

    fn skip_past_closer(&mut self, open: Token) {
        if let Some(closer) = open.closer.filter(|&closer| closer as usize >= self.index) {
            self.jump_to(closer as usize);
            self.bump();
        }
    }

    fn token_span(&self) -> Span {
        self.file.span(self.token.start, self.token.end())
    }

    /// From `start` to the end of the last token consumed.
    fn span_from(&self, start: u32) -> Span {
        self.file.span(start, self.previous_end.max(start))
    }

    fn add_expr(&mut self, start: u32, kind: ExprKind) -> ExprId {
        let span = self.span_from(start);
        self.tree.exprs.push(Expr { kind, span })
    }

    fn add_stmt(&mut self, start: u32, kind: StmtKind) -> StmtId {
        let span = self.span_from(start);
        self.tree.stmts.push(Stmt { kind, span })
    }

    fn add_type(&mut self, start: u32, kind: TypeExprKind) -> TypeExprId {
        let span = self.span_from(start);
        self.tree.types.push(TypeExpr { kind, span })
    }

    fn add_pattern(&mut self, span: Span, kind: PatternKind) -> PatternId {
        self.tree.patterns.push(Pattern { kind, span })
    }

    fn in_context<T>(&mut self, context: Context, parse: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.context, context);
        let parsed = parse(self);
        self.context = outer;
        parsed
    }

    /// Runs `parse` one level deeper. Past the limit it sees the end of the file, and so recurses no more.
    fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> T) -> T {
        if self.depth >= MAX_NESTING {
            self.give_up(format!("code cannot be nested more than {MAX_NESTING} levels deep"));
        }
        self.depth += 1;
        let parsed = parse(self);
        self.depth -= 1;
        parsed
    }

    fn limit_chain(&mut self, length: usize) {
        if length > MAX_CHAIN {
            self.give_up(format!("a chain cannot have more than {MAX_CHAIN} parts"));
        }
    }

    /// Ends recovery, at a place where the parser is sure of its footing.
    fn resume(&mut self) {
        if !self.at(TokenKind::End) {
            self.recovery = Recovery::None;
        }
    }

    fn give_up(&mut self, message: String) {
        self.error(self.token_span(), message);
        self.recovery = Recovery::GaveUp;
        self.jump_to(self.tokens.len());
    }

    /// Runs `parse` silently. Unless it gives a value without any error, nothing is consumed.
    fn attempt<T>(&mut self, parse: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let position = (self.token, self.index, self.previous_end);
        let recovery = std::mem::replace(&mut self.recovery, Recovery::None);
        let was_speculating = std::mem::replace(&mut self.is_speculating, true);
        let parsed = parse(self).filter(|_| self.recovery == Recovery::None);
        (self.recovery, self.is_speculating) = (recovery, was_speculating);
        if parsed.is_none() {
            (self.token, self.index, self.previous_end) = position;
        }
        parsed
    }

    /// Answers a question by parsing ahead, and consumes nothing.
    fn looks_like(&mut self, question: impl FnOnce(&mut Self) -> bool) -> bool {
        let mut answer = false;
        self.attempt(|parser| {
            answer = question(parser);
            None::<()>
        });
        answer
    }

    /// Reports that something is missing: at the next token, or at the end of the line if that has ended.
    fn expected(&mut self, what: &str) {
        if (self.token.starts_line || self.at(TokenKind::End)) && self.index > 0 {
            self.error(self.span_from(self.previous_end), format!("expected {what}"));
        } else {
            self.expected_here(what);
        }
    }

    fn expected_here(&mut self, what: &str) {
        let found = match self.token.kind {
            TokenKind::End => "the end of the file".to_string(),
            TokenKind::StringStart => "a string".to_string(),
            _ => format!("'{}'", self.token.text),
        };
        self.error(self.token_span(), format!("expected {what}, but found {found}"));
    }

    fn report_unclosed(&mut self, open: Token, closer: char) {
        let error = Diagnostic::error(self.token_span(), format!("expected '{closer}'"));
        let opener = self.file.span(open.start, open.end());
        self.report(error.with_note(opener, format!("to close this '{}'", open.text)));
    }

    fn error(&mut self, span: Span, message: impl Into<String>) {
        self.report(Diagnostic::error(span, message));
    }

    fn report(&mut self, diagnostic: Diagnostic) {
        if self.recovery == Recovery::None && !self.is_speculating && !self.at(TokenKind::Invalid) {
            self.diagnostics.report(diagnostic);
        }
        self.recovery = self.recovery.max(Recovery::Recovering);
    }
}
