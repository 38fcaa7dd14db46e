//! Source text to tokens. The tokens of an interpolation lie in line between those of its string.

mod characters;
mod outline;
mod quoted;

use std::ops::Range;

use apus_source::{Diagnostic, SourceFile};

use crate::token::{Token, TokenKind};
use characters::{continues_identifier, continues_operator, is_reserved, starts_identifier, starts_operator};
pub use characters::{is_identifier, is_operator_name};
use outline::Outlining;
use quoted::OpenString;

pub(crate) struct Lexed<'a> {
    /// Ends with an `End` token.
    pub tokens: Vec<Token<'a>>,
    /// Held back, because those in an inactive `#if` branch do not count.
    pub errors: Vec<Diagnostic>,
}

/// What to lex of a file.
pub(crate) struct Extent {
    pub text: Range<usize>,
    /// For an outline, how many brackets are open around the declarations whose groups are skipped.
    pub outline_depth: Option<i32>,
}

pub(crate) fn lex(
    file: &SourceFile,
    Extent { text, outline_depth }: Extent,
    allows_bare_regex: bool,
) -> Lexed<'_> {
    let mut lexer = Lexer {
        file,
        text: &file.text[..text.end],
        position: text.start,
        outlining: outline_depth.map(|distance| Outlining { distance, expects_group: false }),
        allows_bare_regex,
        starts_line: true,
        follows_space: true,
        open_strings: Vec::new(),
        output: Lexed {
            tokens: Vec::with_capacity(text.len() / if outline_depth.is_some() { 32 } else { 5 }),
            errors: Vec::new(),
        },
    };
    if lexer.rest().starts_with("#!") {
        lexer.skip_line();
    }
    loop {
        lexer.skip_trivia();
        let Some(first) = lexer.rest().chars().next() else { break };
        lexer.token(first);
        lexer.outline();
    }
    lexer.abandon_open_strings();
    lexer.push(TokenKind::End, lexer.position);
    lexer.output
}

struct Lexer<'a> {
    file: &'a SourceFile,
    text: &'a str,
    position: usize,
    outlining: Option<Outlining>,
    allows_bare_regex: bool,
    starts_line: bool,
    follows_space: bool,
    /// The strings whose interpolations the position is in, outermost first.
    open_strings: Vec<OpenString>,
    output: Lexed<'a>,
}

impl<'a> Lexer<'a> {
    fn token(&mut self, first: char) {
        let start = self.position;
        let punctuation = match first {
            '(' => TokenKind::LeftParen,
            ')' => TokenKind::RightParen,
            '[' => TokenKind::LeftBracket,
            ']' => TokenKind::RightBracket,
            '{' => TokenKind::LeftBrace,
            '}' => TokenKind::RightBrace,
            ',' => TokenKind::Comma,
            ':' => TokenKind::Colon,
            ';' => TokenKind::Semicolon,
            '@' => TokenKind::At,
            '\\' => TokenKind::Backslash,
            '"' => return self.string(0),
            '\'' => return self.single_quoted(),
            '#' => return self.pound(),
            '`' => return self.escaped_identifier(),
            '0'..='9' => return self.number(),
            '/' if self.allows_bare_regex && self.bare_regex() => return,
            _ if starts_identifier(first) => {
                self.skip_while(continues_identifier);
                let is_keyword = is_reserved(&self.text[start..self.position]);
                return self.push(if is_keyword { TokenKind::Keyword } else { TokenKind::Identifier }, start);
            }
            _ if starts_operator(first) => {
                let (kind, end) = operator_at(self.text, start);
                self.position = end;
                let precedes_space = matches!(self.byte(0), 0..=b' ' | b'/');
                if kind == TokenKind::Equal && self.follows_space != precedes_space {
                    self.error(start, end, "'=' needs a space on both sides, or on neither");
                }
                return self.push(kind, start);
            }
            _ => {
                self.position += first.len_utf8();
                return self.invalid(start, format!("the character {first:?} cannot appear in Swift code"));
            }
        };
        self.position += 1;
        self.push(punctuation, start);
        self.track_interpolation(punctuation);
    }

    fn skip_trivia(&mut self) {
        loop {
            match (self.byte(0), self.byte(1)) {
                (b' ' | b'\t' | 0x0B | 0x0C, _) => self.position += 1,
                (b'\n' | b'\r', _) => {
                    if self.open_strings.last().is_some_and(|string| !string.is_multiline) {
                        self.abandon_open_strings();
                    }
                    self.position += 1;
                    self.starts_line = true;
                }
                (b'/', b'/') => self.skip_line(),
                (b'/', b'*') => self.skip_block_comment(),
                (0, _) if !self.rest().is_empty() => self.skip_nuls(),
                // A no-break space.
                (0xC2, 0xA0) => self.position += 2,
                _ => return,
            }
            self.follows_space = true;
        }
    }

    #[cold]
    fn skip_nuls(&mut self) {
        let start = self.position as u32;
        self.skip_while(|character| character == '\0');
        let span = self.file.span(start, self.position as u32);
        self.output.errors.push(Diagnostic::warning(span, "a NUL byte is taken for a space"));
    }

    fn skip_line(&mut self) {
        let rest = self.rest();
        self.position += memchr::memchr2(b'\n', b'\r', rest.as_bytes()).unwrap_or(rest.len());
    }

    fn skip_block_comment(&mut self) {
        let start = self.position;
        let mut depth = 0usize;
        while self.position < self.text.len() {
            match (self.byte(0), self.byte(1)) {
                (b'/', b'*') => depth += 1,
                (b'*', b'/') => depth -= 1,
                (byte, _) => {
                    self.starts_line |= byte == b'\n';
                    self.position += 1;
                    continue;
                }
            }
            self.position += 2;
            if depth == 0 {
                return;
            }
        }
        let (start, end) = (start as u32, self.text.trim_end().len() as u32);
        let error = Diagnostic::error(self.file.span(end, end), "expected '*/' before the end of the file");
        self.output.errors.push(error.with_note(self.file.span(start, start + 2), "to close this comment"));
    }

    /// Finds where a number ends. Its digits are checked when the parser reads its value.
    fn number(&mut self) {
        let start = self.position;
        // The `0.1` of `pair.0.1` is two tuple indexes.
        if !self.follows_space && self.previous_kind() == Some(TokenKind::Dot) {
            self.skip_while(continues_identifier);
            return self.push(TokenKind::Integer, start);
        }
        let is_hexadecimal = self.rest().starts_with("0x");
        let radix = if is_hexadecimal { 16 } else { 10 };
        let is_digit = |character: char| character.is_digit(radix) || character == '_';
        self.position += if is_hexadecimal { 2 } else { 0 };
        self.skip_while(is_digit);
        let integer_end = self.position;
        if self.byte(0) == b'.' && char::from(self.byte(1)).is_digit(radix) {
            self.position += 1;
            self.skip_while(is_digit);
        }
        if self.byte(0).to_ascii_lowercase() == if is_hexadecimal { b'p' } else { b'e' } {
            self.position += if matches!(self.byte(1), b'+' | b'-') { 2 } else { 1 };
        } else if is_hexadecimal {
            // Without an exponent, `0xFF.description` is a member of an integer.
            self.position = integer_end;
        }
        let kind = if self.position == integer_end { TokenKind::Integer } else { TokenKind::Float };
        self.skip_while(continues_identifier);
        self.push(kind, start);
    }

    fn pound(&mut self) {
        let start = self.position;
        let pounds = self.rest().bytes().take_while(|&byte| byte == b'#').count();
        match self.byte(pounds) {
            b'"' => return self.string(pounds),
            b'/' => return self.extended_regex(pounds),
            _ => self.position += pounds,
        }
        if pounds == 1 && self.rest().starts_with(starts_identifier) {
            self.skip_while(continues_identifier);
            self.push(TokenKind::Pound, start);
        } else {
            self.invalid(start, "'#' must be followed by a name or a string");
        }
    }

    fn escaped_identifier(&mut self) {
        let start = self.position;
        self.position += 1;
        self.skip_while(|character| !matches!(character, '`' | '\n' | '\r'));
        if self.byte(0) != b'`' || self.position == start + 1 {
            return self.invalid(start, "expected a name and a closing '`'");
        }
        self.position += 1;
        self.push(TokenKind::Identifier, start);
    }

    fn rest(&self) -> &'a str {
        &self.text[self.position..]
    }

    /// The byte at a distance from the position, or 0 past the end.
    fn byte(&self, distance: usize) -> u8 {
        self.text.as_bytes().get(self.position + distance).copied().unwrap_or(0)
    }

    fn skip_while(&mut self, accepts: impl Fn(char) -> bool) {
        let rest = self.rest();
        self.position += rest.find(|character| !accepts(character)).unwrap_or(rest.len());
    }

    fn previous_kind(&self) -> Option<TokenKind> {
        self.output.tokens.last().map(|token| token.kind)
    }

    /// Adds the token that reaches from `start` to the position.
    fn push(&mut self, kind: TokenKind, start: usize) {
        self.output.tokens.push(Token {
            kind,
            text: &self.text[start..self.position],
            start: start as u32,
            closer: None,
            starts_line: std::mem::take(&mut self.starts_line),
            follows_space: std::mem::take(&mut self.follows_space),
            follows_directive: false,
            is_deferred: false,
        });
    }

    fn invalid(&mut self, start: usize, message: impl Into<String>) {
        self.error(start, self.position, message);
        self.push(TokenKind::Invalid, start);
    }

    fn error(&mut self, start: usize, end: usize, message: impl Into<String>) {
        self.output.errors.push(Diagnostic::error(self.file.span(start as u32, end as u32), message));
    }
}

/// The kind and end of the token that the operator characters at `start` make. An operator is prefix,
/// postfix or binary according to the sides on which it touches its neighbours.
pub(crate) fn operator_at(text: &str, start: usize) -> (TokenKind, usize) {
    let (before, rest) = text.split_at(start);
    let touches_left = before
        .ends_with(|last: char| !last.is_whitespace() && !"([{,;:\u{feff}".contains(last))
        && !before.ends_with("*/");
    match rest.as_bytes()[0] {
        b'?' if touches_left => return (TokenKind::PostfixQuestion, start + 1),
        b'!' if touches_left => return (TokenKind::PostfixBang, start + 1),
        _ => {}
    }
    let starts_comment = |text: &str| text.starts_with("//") || text.starts_with("/*");
    let ends_operator = |&(offset, character): &(usize, char)| {
        !continues_operator(character)
            || (character == '.' && !rest.starts_with('.'))
            || starts_comment(&rest[offset..])
    };
    let length = rest.char_indices().skip(1).find(ends_operator).map_or(rest.len(), |(offset, _)| offset);
    let (operator, after) = rest.split_at(length);
    let touches_right = match after.chars().next() {
        None | Some(')' | ']' | '}' | ',' | ';' | ':') => false,
        Some('.') => !touches_left,
        Some(next) => !next.is_whitespace() && !starts_comment(after),
    };
    let kind = match operator {
        "=" => TokenKind::Equal,
        "." => TokenKind::Dot,
        "?" => TokenKind::Question,
        "->" => TokenKind::Arrow,
        _ if touches_left == touches_right => TokenKind::BinaryOperator,
        _ if touches_left => TokenKind::PostfixOperator,
        _ => TokenKind::PrefixOperator,
    };
    (kind, start + length)
}
