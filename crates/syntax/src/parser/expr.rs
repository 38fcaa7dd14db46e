//! Operators and postfix chains.

use apus_source::Name;

use super::{Context, Parser};
use crate::token::{Token, TokenKind};
use crate::tree::*;

impl Parser<'_> {
    pub(super) fn expr(&mut self) -> ExprId {
        self.nested(|parser| {
            let start = parser.token.start;
            let first = parser.sequence_element();
            let mut rest = Vec::new();
            while let Some(step) = parser.sequence_step() {
                rest.push(step);
                parser.limit_chain(rest.len());
            }
            if rest.is_empty() { first } else { parser.add_expr(start, ExprKind::Sequence { first, rest }) }
        })
    }

    pub(super) fn at_expr(&self) -> bool {
        starts_expr(&self.token)
    }

    fn sequence_step(&mut self) -> Option<SequenceStep> {
        let span = self.token_span();
        match self.token.kind {
            TokenKind::BinaryOperator => {
                let operator = self.bump_ident();
                if self.token.starts_line && !self.at_expr() {
                    self.expected_here(&format!("an operand after '{}'", operator.name));
                }
                Some(SequenceStep::Binary { operator, right: self.sequence_element() })
            }
            TokenKind::Equal if !self.context.is_pattern => {
                self.bump();
                Some(SequenceStep::Assign { span, value: self.sequence_element() })
            }
            TokenKind::Question => {
                self.bump();
                let then = self.in_context(Context::default(), Self::expr);
                self.expect(TokenKind::Colon, "':' and the other value of '?'");
                Some(SequenceStep::Ternary { span, then, otherwise: self.sequence_element() })
            }
            TokenKind::Keyword if matches!(self.token.text, "as" | "is") => {
                let kind = match self.bump().text {
                    "is" => CastKind::Is,
                    _ if self.eat(TokenKind::PostfixQuestion) => CastKind::Conditional,
                    _ if self.eat(TokenKind::PostfixBang) => CastKind::Forced,
                    _ => CastKind::Coerce,
                };
                Some(SequenceStep::Cast { span: self.span_from(span.start), kind, ty: self.type_expr() })
            }
            _ => None,
        }
    }

    /// An operand. One that starts with `try`, `await`, `unsafe` or `repeat` takes in all to its right.
    fn sequence_element(&mut self) -> ExprId {
        let start = self.token.start;
        let wrap = match self.token.word() {
            "try" => {
                self.bump();
                let kind = match () {
                    () if self.eat(TokenKind::PostfixQuestion) => TryKind::Optional,
                    () if self.eat(TokenKind::PostfixBang) => TryKind::Forced,
                    () => TryKind::Plain,
                };
                let operand = self.expr();
                return self.add_expr(start, ExprKind::Try { kind, operand });
            }
            "await" if starts_expr(self.peek(1)) => ExprKind::Await,
            "unsafe" if self.peek(1).follows_space && self.next_is_operand() => ExprKind::Unsafe,
            "repeat" => ExprKind::PackExpansion,
            _ => return self.unary(),
        };
        self.bump();
        let operand = self.expr();
        self.add_expr(start, wrap(operand))
    }

    /// Whether the word that is next is followed by an operand, rather than being a name itself.
    fn next_is_operand(&self) -> bool {
        let next = self.peek(1);
        !next.starts_line && next.kind != TokenKind::LeftBrace && starts_expr(next)
    }

    fn unary(&mut self) -> ExprId {
        let start = self.token.start;
        let precedes_name = self.peek(1).is_word() && self.next_is_operand();
        let wrap = match self.token.word() {
            "consume" if precedes_name => ExprKind::Consume,
            "copy" if precedes_name => ExprKind::Copy,
            "each" if precedes_name => ExprKind::PackElement,
            _ if !self.at(TokenKind::PrefixOperator) => return self.postfix(),
            _ if self.token.text == "&" => ExprKind::InOut,
            _ => return self.prefix_operation(),
        };
        self.bump();
        let operand = self.nested(Self::unary);
        self.add_expr(start, wrap(operand))
    }

    fn prefix_operation(&mut self) -> ExprId {
        let operator = self.bump_ident();
        let operand = self.nested(Self::unary);
        let kind = match (operator.name.as_str(), &self.tree[operand].kind) {
            ("-", &ExprKind::Integer { magnitude, negative: false }) => {
                ExprKind::Integer { magnitude, negative: true }
            }
            ("-", &ExprKind::BigInteger(integer)) if !integer.negative => {
                ExprKind::BigInteger(crate::BigInteger { negative: true, ..integer })
            }
            ("-", &ExprKind::Float(value)) => ExprKind::Float(-value),
            _ => ExprKind::Prefix { operator, operand },
        };
        self.add_expr(operator.span.start, kind)
    }

    fn postfix(&mut self) -> ExprId {
        let start = self.token.start;
        let mut base = self.primary();
        let mut is_chain = false;
        for length in 0.. {
            self.limit_chain(length);
            let kind = match self.token.kind {
                TokenKind::Dot => self.member(base),
                TokenKind::LeftParen if !self.token.starts_line => {
                    ExprKind::Call { callee: base, arguments: self.call_arguments() }
                }
                TokenKind::LeftBracket if !self.token.starts_line => {
                    ExprKind::Subscript { base, arguments: self.call_arguments() }
                }
                TokenKind::LeftBrace if self.is_callable(base) && self.at_trailing_closure() => {
                    let arguments = Arguments { list: Vec::new(), trailing: self.trailing_closures() };
                    ExprKind::Call { callee: base, arguments }
                }
                TokenKind::PostfixQuestion => {
                    self.bump();
                    is_chain = true;
                    ExprKind::BindOptional(base)
                }
                TokenKind::PostfixBang => {
                    self.bump();
                    ExprKind::ForceUnwrap(base)
                }
                _ => match self.is_name(base).then(|| self.generic_arguments_in_expr()).flatten() {
                    Some(arguments) => ExprKind::Specialize { base, arguments },
                    None if self.at(TokenKind::PostfixOperator) => {
                        ExprKind::Postfix { operator: self.bump_ident(), operand: base }
                    }
                    None => break,
                },
            };
            base = self.add_expr(start, kind);
        }
        if is_chain { self.add_expr(start, ExprKind::OptionalChain(base)) } else { base }
    }

    fn is_name(&self, expr: ExprId) -> bool {
        matches!(
            self.tree[expr].kind,
            ExprKind::Name(_) | ExprKind::Member { .. } | ExprKind::ImplicitMember(_)
        )
    }

    /// A brace after a literal or a statement is never a trailing closure.
    fn is_callable(&self, expr: ExprId) -> bool {
        !matches!(
            self.tree[expr].kind,
            ExprKind::Integer { .. }
                | ExprKind::Float(_)
                | ExprKind::Bool(_)
                | ExprKind::Nil
                | ExprKind::String(_)
                | ExprKind::Interpolation(_)
                | ExprKind::Statement(_)
                | ExprKind::Error
        )
    }

    fn member(&mut self, base: ExprId) -> ExprKind {
        self.bump();
        if self.eat_word("self") {
            ExprKind::DotSelf(base)
        } else if let Some(index) = self.tuple_index() {
            ExprKind::TupleIndex { base, index }
        } else {
            self.member_name().map_or(ExprKind::Error, |name| ExprKind::Member { base, name })
        }
    }

    pub(super) fn tuple_index(&mut self) -> Option<u32> {
        let index = self.token.text.parse().ok().filter(|_| self.at(TokenKind::Integer))?;
        self.bump();
        Some(index)
    }

    /// The name after a dot, which may be a keyword.
    pub(super) fn member_name(&mut self) -> Option<NameRef> {
        if self.token.is_word() && !self.token.starts_line {
            return Some(self.name_ref());
        }
        self.expected("the name of a member after '.'");
        None
    }

    /// Consumes a word, and the argument labels after it if they make a compound name.
    pub(super) fn name_ref(&mut self) -> NameRef {
        let Ident { name, span } = self.bump_ident();
        let mut count = 0;
        if self.at_on_same_line(TokenKind::LeftParen) {
            while self.peek(2 * count + 1).is_word() && self.peek(2 * count + 2).kind == TokenKind::Colon {
                count += 1;
            }
        }
        let is_compound = count > 0 && self.peek(2 * count + 1).kind == TokenKind::RightParen;
        let labels = is_compound.then(|| {
            self.bump();
            let labels: Box<[Option<Name>]> =
                (0..count).map(|_| self.label().map(|label| label.name)).collect();
            self.bump();
            labels
        });
        NameRef { name, span: self.span_from(span.start), labels }
    }

    /// In an expression, `<` starts generic arguments only if they parse and no operand follows them.
    pub(super) fn generic_arguments_in_expr(&mut self) -> Option<Vec<TypeExprId>> {
        if !self.at_operator_starting('<') || self.token.follows_space {
            return None;
        }
        self.attempt(|parser| {
            let arguments = parser.generic_arguments();
            let is_comparison = match parser.token.kind {
                _ if parser.token.starts_line => false,
                TokenKind::LeftParen | TokenKind::LeftBracket | TokenKind::LeftBrace | TokenKind::Dot => {
                    false
                }
                TokenKind::BinaryOperator => !parser.token.follows_space,
                _ => parser.at_expr(),
            };
            (!is_comparison).then_some(arguments)
        })
    }

    /// The list in parentheses or square brackets that is next, and any trailing closures.
    pub(super) fn call_arguments(&mut self) -> Arguments {
        Arguments { list: self.argument_list(), trailing: self.trailing_closures() }
    }

    pub(super) fn argument_list(&mut self) -> Vec<Argument> {
        self.bracketed(|parser| Argument { label: parser.label(), value: parser.list_element() })
    }

    /// An expression, or an operator that stands alone, as in `reduce(0, +)`.
    pub(super) fn list_element(&mut self) -> ExprId {
        let next = self.peek(1);
        if self.token.is_operator() && (next.kind == TokenKind::Comma || next.is_closer()) {
            let operator = self.bump_ident();
            return self.name_expr(operator);
        }
        self.expr()
    }

    pub(super) fn name_expr(&mut self, name: Ident) -> ExprId {
        self.tree.exprs.push(Expr { kind: ExprKind::Name(name.into()), span: name.span })
    }
}

fn starts_expr(token: &Token) -> bool {
    match token.kind {
        TokenKind::Keyword => matches!(
            token.text,
            "self"
                | "Self"
                | "super"
                | "true"
                | "false"
                | "nil"
                | "try"
                | "Any"
                | "_"
                | "if"
                | "switch"
                | "repeat"
        ),
        TokenKind::Identifier
        | TokenKind::Integer
        | TokenKind::Float
        | TokenKind::Regex
        | TokenKind::StringStart
        | TokenKind::Pound
        | TokenKind::PrefixOperator
        | TokenKind::LeftParen
        | TokenKind::LeftBracket
        | TokenKind::LeftBrace
        | TokenKind::Dot
        | TokenKind::Backslash
        | TokenKind::Invalid => true,
        _ => false,
    }
}
