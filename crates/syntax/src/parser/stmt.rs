//! Lists of statements, recovery between them, and the statements that hold no block.

use apus_source::Diagnostic;

use super::{Body, Context, Parser};
use crate::token::TokenKind;
use crate::tree::*;

impl Parser<'_> {
    pub(crate) fn top_level(&mut self) -> Vec<StmtId> {
        self.lines(|_| false, Self::statement)
    }

    pub(super) fn block(&mut self, what: &str) -> Block {
        let start = self.token.start;
        let statements = self.braced_lines(what, Self::statement).into();
        Block { statements, span: self.span_from(start) }
    }

    /// Parses `{`, elements on lines of their own, and `}`.
    pub(super) fn braced_lines<T>(
        &mut self,
        what: &str,
        element: impl FnMut(&mut Self) -> Option<T>,
    ) -> Vec<T> {
        if !self.at(TokenKind::LeftBrace) {
            self.expected(&format!("'{{' to start {what}"));
            self.skip_to_block();
            if !self.at(TokenKind::LeftBrace) {
                return Vec::new();
            }
        }
        let open = self.bump();
        let elements = self.lines(|parser| parser.at(TokenKind::RightBrace), element);
        self.close_brace(open);
        elements
    }

    pub(super) fn function_body(&mut self, body: Body) -> Block {
        let outer = std::mem::replace(&mut self.body, body);
        let start = self.token.start;
        let statements = self.deferrable(false, |parser| parser.braced_lines("the body", Parser::statement));
        self.body = outer;
        Block { statements, span: self.span_from(start) }
    }

    /// Skips what is left of a broken header, up to the `{` on the same line.
    fn skip_to_block(&mut self) {
        while !self.token.starts_line
            && !matches!(self.token.kind, TokenKind::LeftBrace | TokenKind::RightBrace | TokenKind::End)
        {
            self.skip_group();
        }
    }

    /// The statements before a `}`.
    pub(super) fn statements(&mut self) -> Vec<StmtId> {
        self.lines(|parser| parser.at(TokenKind::RightBrace), Self::statement)
    }

    /// Parses elements that line breaks or semicolons separate, until `is_end`. This is where recovery ends.
    pub(super) fn lines<T>(
        &mut self,
        is_end: impl Fn(&Self) -> bool,
        mut element: impl FnMut(&mut Self) -> Option<T>,
    ) -> Vec<T> {
        let is_end = |parser: &Self| parser.at(TokenKind::End) || is_end(parser);
        let mut elements = Vec::new();
        // An error before the list says nothing of its content, but may still confuse what follows it.
        let outer = self.recovery;
        self.in_context(Context::default(), |parser| {
            parser.nested(|parser| {
                while !is_end(parser) {
                    parser.resume();
                    let first = parser.index;
                    elements.extend(element(parser));
                    if parser.eat(TokenKind::Semicolon) {
                        continue;
                    }
                    if parser.index == first {
                        parser.expected_here("a statement or declaration");
                        parser.skip_group();
                    }
                    if !parser.token.starts_line && !is_end(parser) {
                        parser.expected_here("a line break or ';'");
                    }
                    while !parser.token.starts_line && !is_end(parser) && !parser.eat(TokenKind::Semicolon) {
                        parser.skip_group();
                    }
                }
            });
        });
        if !self.at(TokenKind::End) {
            self.recovery = outer;
        }
        elements
    }

    pub(super) fn statement(&mut self) -> Option<StmtId> {
        let start = self.token.start;
        let next = self.peek(1);
        let kind = match self.token.word() {
            "if" => return Some(self.if_statement()),
            "guard" => self.guard_statement(),
            "while" => self.while_statement(),
            "repeat" if next.kind == TokenKind::LeftBrace => self.repeat_statement(),
            "for" => self.for_statement(),
            "switch" => self.switch_statement(),
            "do" => self.do_statement(),
            "defer" => {
                self.bump();
                StmtKind::Defer(self.block("the body of 'defer'"))
            }
            "return" => {
                self.bump();
                StmtKind::Return(self.at_return_value().then(|| self.expr()))
            }
            "throw" => StmtKind::Throw(self.operand_of_keyword()),
            "break" => StmtKind::Break(self.jump_label()),
            "continue" => StmtKind::Continue(self.jump_label()),
            "fallthrough" => {
                self.bump();
                StmtKind::Fallthrough
            }
            "yield" if matches!(self.body, Body::Coroutine) => StmtKind::Yield(self.operand_of_keyword()),
            "discard" if next.is("self") && !next.starts_line => StmtKind::Discard(self.operand_of_keyword()),
            word @ ("case" | "default") => {
                let message = format!("'{word}' can only appear directly inside a 'switch'");
                self.error(self.token_span(), message);
                return None;
            }
            _ if self.at_labeled_statement() => {
                let label = self.bump_ident();
                self.bump();
                StmtKind::Labeled { label, statement: self.statement()? }
            }
            _ if self.at_item() => StmtKind::Item(self.item()?),
            _ if self.at(TokenKind::RightBrace) => {
                self.error(self.token_span(), "this '}' closes nothing");
                return None;
            }
            _ if self.at(TokenKind::Semicolon) => {
                let error = Diagnostic::error(self.token_span(), "there is no statement before this ';'");
                self.report(error.with_help("remove it"));
                return None;
            }
            _ if !self.at_expr() => return None,
            _ => StmtKind::Expr(self.expr()),
        };
        Some(self.add_stmt(start, kind))
    }

    fn at_labeled_statement(&self) -> bool {
        self.at(TokenKind::Identifier)
            && self.peek(1).kind == TokenKind::Colon
            && matches!(self.peek(2).word(), "for" | "while" | "repeat" | "if" | "switch" | "do")
    }

    /// The value may be on the next line, unless that reads as a statement of its own.
    fn at_return_value(&self) -> bool {
        let starts_statement = self.token.follows_directive
            || (self.token.is("repeat") && self.peek(1).kind == TokenKind::LeftBrace)
            || self.at_labeled_statement()
            || self.at_item();
        self.at_expr() && !starts_statement
    }

    fn operand_of_keyword(&mut self) -> ExprId {
        self.bump();
        self.expr()
    }

    fn jump_label(&mut self) -> Option<Ident> {
        self.bump();
        self.at_on_same_line(TokenKind::Identifier).then(|| self.bump_ident())
    }
}
