//! Tokens, and the pairing of brackets that lets the parser look past a group in one step.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TokenKind {
    /// Includes contextual keywords, `$0`, and names in backticks (which stay in the text).
    Identifier,
    /// A reserved word, or `_`.
    Keyword,
    Integer,
    Float,
    Regex,
    /// The opening quotes of a string, with any `#` before them.
    StringStart,
    /// Characters of a string, still escaped. One stands before each interpolation and before the end.
    StringText,
    /// `\(`, closed by a `RightParen`.
    InterpolationStart,
    StringEnd,
    /// `#name`
    Pound,
    PrefixOperator,
    PostfixOperator,
    BinaryOperator,
    LeftParen,
    RightParen,
    LeftBracket,
    RightBracket,
    LeftBrace,
    RightBrace,
    Comma,
    Colon,
    Semicolon,
    Dot,
    At,
    Backslash,
    Equal,
    Arrow,
    /// The `?` of a ternary expression.
    Question,
    /// A `?` that touches what is before it.
    PostfixQuestion,
    /// A `!` that touches what is before it.
    PostfixBang,
    /// Text that the lexer has already reported.
    Invalid,
    End,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Token<'a> {
    pub kind: TokenKind,
    pub text: &'a str,
    pub start: u32,
    /// For an opening bracket that is closed, the index of the closing token.
    pub closer: Option<u32>,
    pub starts_line: bool,
    /// Whether white space or a comment comes directly before.
    pub follows_space: bool,
    /// Whether an `#if`, `#else` or `#endif` line was removed directly before.
    pub follows_directive: bool,
    /// For a `{`, whether the lexer has jumped to its `}`.
    pub is_deferred: bool,
}

impl Token<'_> {
    pub fn end(&self) -> u32 {
        self.start + self.text.len() as u32
    }

    /// An identifier or a keyword.
    pub fn is_word(&self) -> bool {
        matches!(self.kind, TokenKind::Identifier | TokenKind::Keyword)
    }

    /// Whether this is the given keyword, reserved or contextual.
    pub fn is(&self, word: &str) -> bool {
        self.text == word && self.is_word()
    }

    /// The text of a word, and otherwise nothing, so that keywords can be told apart with `match`.
    pub fn word(&self) -> &str {
        if self.is_word() { self.text } else { "" }
    }

    pub fn is_operator(&self) -> bool {
        matches!(
            self.kind,
            TokenKind::PrefixOperator | TokenKind::PostfixOperator | TokenKind::BinaryOperator
        )
    }

    pub fn is_closer(&self) -> bool {
        matches!(self.kind, TokenKind::RightParen | TokenKind::RightBracket | TokenKind::RightBrace)
    }
}

/// Sets `closer` on each opening bracket. In broken code braces win: no other pair reaches across one.
pub(crate) fn pair_brackets(tokens: &mut [Token]) {
    /// How many unclosed brackets a `)` or `]` looks past, which keeps the work linear.
    const REACH: usize = 4;
    let mut open: Vec<(usize, TokenKind)> = Vec::new();
    for index in 0..tokens.len() {
        let kind = tokens[index].kind;
        let partner = match kind {
            TokenKind::LeftParen | TokenKind::InterpolationStart => {
                open.push((index, TokenKind::RightParen));
                continue;
            }
            TokenKind::LeftBracket => {
                open.push((index, TokenKind::RightBracket));
                continue;
            }
            TokenKind::LeftBrace => {
                open.push((index, TokenKind::RightBrace));
                continue;
            }
            TokenKind::RightBrace => open.iter().rposition(|&(_, closer)| closer == kind),
            TokenKind::RightParen | TokenKind::RightBracket => (0..open.len())
                .rev()
                .take(REACH)
                .take_while(|&depth| open[depth].1 != TokenKind::RightBrace)
                .find(|&depth| open[depth].1 == kind),
            _ => continue,
        };
        match partner {
            Some(depth) => {
                tokens[open[depth].0].closer = Some(index as u32);
                open.truncate(depth);
            }
            None if kind == TokenKind::RightBrace => open.clear(),
            None => {}
        }
    }
}
