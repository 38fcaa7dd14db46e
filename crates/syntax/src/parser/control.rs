//! Branches, loops and `do`, with their conditions.

use apus_source::{Diagnostic, Name};

use super::{Context, Parser};
use crate::token::TokenKind;
use crate::tree::*;

impl Parser<'_> {
    pub(super) fn if_statement(&mut self) -> StmtId {
        let mut earlier = Vec::new();
        let mut statement = loop {
            let start = self.bump().start;
            let conditions = self.conditions();
            let then = self.block("the body of 'if'");
            let has_else = self.eat_word("else");
            self.limit_chain(earlier.len());
            if has_else && self.token.is("if") {
                earlier.push((start, conditions, then));
                continue;
            }
            let otherwise = has_else.then(|| Else::Block(self.block("the body of 'else'")));
            break self.add_stmt(start, StmtKind::If { conditions, then, otherwise });
        };
        while let Some((start, conditions, then)) = earlier.pop() {
            let otherwise = Some(Else::If(statement));
            statement = self.add_stmt(start, StmtKind::If { conditions, then, otherwise });
        }
        statement
    }

    pub(super) fn guard_statement(&mut self) -> StmtKind {
        self.bump();
        let conditions = self.conditions();
        self.expect_word("else", "'else' after the conditions of 'guard'");
        StmtKind::Guard { conditions, otherwise: self.block("the body of 'guard'") }
    }

    pub(super) fn while_statement(&mut self) -> StmtKind {
        self.bump();
        StmtKind::While { conditions: self.conditions(), body: self.block("the body of 'while'") }
    }

    pub(super) fn repeat_statement(&mut self) -> StmtKind {
        self.bump();
        let body = self.block("the body of 'repeat'");
        let condition = if self.expect_word("while", "'while' after the body of 'repeat'") {
            self.expr()
        } else {
            self.add_expr(self.previous_end, ExprKind::Error)
        };
        StmtKind::Repeat { body, condition }
    }

    pub(super) fn for_statement(&mut self) -> StmtKind {
        self.bump();
        let is_try = self.eat_word("try");
        let is_await = self.eat_word("await");
        self.bump_if(
            self.token.is("unsafe") && !self.peek(1).is("in") && self.peek(1).kind != TokenKind::Colon,
        );
        let is_case = self.eat_word("case");
        let pattern =
            if is_case { self.before_block(Self::matching_pattern) } else { self.binding_pattern(false) };
        let ty = self.type_annotation();
        self.expect_word("in", "'in' after the pattern of 'for'");
        let sequence = self.before_block(Self::expr);
        let guard = self.where_guard();
        let body = self.block("the body of 'for'");
        StmtKind::For(Box::new(ForLoop { is_try, is_await, is_case, pattern, ty, sequence, guard, body }))
    }

    pub(super) fn switch_statement(&mut self) -> StmtKind {
        self.bump();
        let subject = self.before_block(Self::expr);
        let open = self.token;
        let mut cases = Vec::new();
        if self.expect(TokenKind::LeftBrace, "'{' to start the cases of 'switch'") {
            if !self.at_end_of_case() {
                self.expected_here("'case' or 'default'");
                while !self.at_end_of_case() {
                    self.skip_group();
                }
            }
            while self.at_switch_case() {
                let follows_default = cases.last().is_some_and(|last: &SwitchCase| last.is_default);
                if follows_default {
                    self.error(self.token_span(), "no case can come after 'default'");
                }
                cases.push(self.switch_case());
            }
            self.close_brace(open);
        }
        StmtKind::Switch { subject, cases }
    }

    fn at_switch_case(&self) -> bool {
        matches!(self.token.word(), "case" | "default")
            || (self.at(TokenKind::At) && self.peek(1).is("unknown"))
    }

    fn at_end_of_case(&self) -> bool {
        self.at_switch_case() || self.at(TokenKind::RightBrace) || self.at(TokenKind::End)
    }

    fn switch_case(&mut self) -> SwitchCase {
        let start = self.token.start;
        let is_unknown = self.eat(TokenKind::At) && self.eat_word("unknown");
        let is_default = self.eat_word("default");
        let labels = if is_default {
            vec![CaseLabel {
                pattern: self.add_pattern(self.span_from(start), PatternKind::Wildcard),
                guard: None,
            }]
        } else {
            self.expect_word("case", "'case' or 'default'");
            self.comma_separated(|parser| CaseLabel {
                pattern: parser.in_context(Context::default(), Self::matching_pattern),
                guard: parser.eat_word("where").then(|| parser.in_context(Context::default(), Self::expr)),
            })
        };
        if !self.expect(TokenKind::Colon, "':' after the case") {
            while !self.token.starts_line && !self.at_end_of_case() {
                self.skip_group();
            }
        }
        let span = self.span_from(start);
        if self.at_end_of_case() {
            let error = Diagnostic::error(span, "a case needs at least one statement");
            self.report(error.with_help("add 'break' to do nothing, or list several patterns in one case"));
        }
        let body_start = self.token.start;
        let statements = self.lines(Self::at_end_of_case, Self::statement);
        self.resume();
        let body = Block { statements: statements.into(), span: self.span_from(body_start) };
        SwitchCase { labels, is_default, is_unknown, body, span }
    }

    pub(super) fn do_statement(&mut self) -> StmtKind {
        self.bump();
        let throws = self.effects().throws;
        let body = self.block("the body of 'do'");
        let mut catches = Vec::new();
        while self.token.is("catch") {
            catches.push(self.catch_clause());
        }
        StmtKind::Do { throws, body, catches }
    }

    fn catch_clause(&mut self) -> CatchClause {
        let keyword = self.token_span();
        self.bump();
        let labels = self.comma_separated(|parser| {
            let pattern = if parser.at(TokenKind::LeftBrace) || parser.token.is("where") {
                let name = Ident { name: Name::from("error"), span: keyword };
                parser.add_pattern(keyword, PatternKind::Binding { name, is_mutable: false })
            } else {
                parser.before_block(Self::matching_pattern)
            };
            CaseLabel { pattern, guard: parser.where_guard() }
        });
        let span = self.span_from(keyword.start);
        CatchClause { labels, body: self.block("the body of 'catch'"), span }
    }

    fn where_guard(&mut self) -> Option<ExprId> {
        self.eat_word("where").then(|| self.before_block(Self::expr))
    }

    fn before_block<T>(&mut self, parse: impl FnOnce(&mut Self) -> T) -> T {
        self.in_context(Context { precedes_block: true, is_pattern: false }, parse)
    }

    fn conditions(&mut self) -> Vec<Condition> {
        self.before_block(|parser| {
            parser.comma_separated(|parser| {
                let start = parser.token.start;
                let kind = parser.condition();
                Condition { kind, span: parser.span_from(start) }
            })
        })
    }

    fn condition(&mut self) -> ConditionKind {
        match (self.token.kind, self.token.text) {
            (TokenKind::Keyword, "let" | "var") => self.optional_binding(),
            (TokenKind::Keyword, "case") => {
                self.bump();
                let pattern = self.matching_pattern();
                let ty = self.type_annotation();
                self.expect(TokenKind::Equal, "'=' and the value to match");
                ConditionKind::Case { pattern, ty, value: self.expr() }
            }
            // Versions can be given for Apple's platforms only, so on any other the `*` decides.
            (TokenKind::Pound, test @ ("#available" | "#unavailable")) => {
                self.bump();
                if self.at(TokenKind::LeftParen) {
                    self.skip_group();
                } else {
                    self.expected("'(' and a list of platforms");
                }
                ConditionKind::Availability(test == "#available")
            }
            (TokenKind::LeftBrace, _) if self.is_block_rather_than_closure() => {
                self.expected("a condition");
                ConditionKind::Bool(self.add_expr(self.token.start, ExprKind::Error))
            }
            _ => ConditionKind::Bool(self.expr()),
        }
    }

    fn is_block_rather_than_closure(&self) -> bool {
        let after = self.peek(self.distance_past(0));
        after.kind != TokenKind::LeftParen || after.starts_line
    }

    fn optional_binding(&mut self) -> ConditionKind {
        let is_mutable = self.bump().text == "var";
        let pattern = if self.token.is("self") {
            let name = self.bump_ident();
            self.add_pattern(name.span, PatternKind::Binding { name, is_mutable })
        } else {
            self.binding_pattern(is_mutable)
        };
        let ty = self.type_annotation();
        let value = match self.tree[pattern].kind {
            PatternKind::Binding { name, .. } if !self.at(TokenKind::Equal) => self.name_expr(name),
            _ => {
                self.expect(TokenKind::Equal, "'=' and the optional value to unwrap");
                self.expr()
            }
        };
        ConditionKind::OptionalBinding { pattern, ty, value }
    }
}
