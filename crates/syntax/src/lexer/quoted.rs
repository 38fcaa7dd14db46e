//! Where string and regular expression literals begin and end.

use apus_source::Diagnostic;

use super::Lexer;
use crate::token::TokenKind;

#[derive(Clone, Copy)]
pub(super) struct OpenString {
    start: usize,
    /// How many `#` surround the literal, and so must follow a backslash.
    pounds: usize,
    pub(super) is_multiline: bool,
    /// The parentheses that are open inside the current interpolation.
    depth: usize,
}

impl OpenString {
    fn quotes(&self) -> &'static str {
        if self.is_multiline { "\"\"\"" } else { "\"" }
    }
}

impl Lexer<'_> {
    pub(super) fn string(&mut self, pounds: usize) {
        let start = self.position;
        self.position += pounds;
        // `#"""#` is a raw string that holds one quote, so three quotes there must also end their line.
        let is_multiline = self.rest().strip_prefix("\"\"\"").is_some_and(|after| {
            pounds == 0 || after.trim_start_matches([' ', '\t']).starts_with(['\n', '\r'])
        });
        let string = OpenString { start, pounds, is_multiline, depth: 0 };
        self.position += string.quotes().len();
        self.push(TokenKind::StringStart, start);
        self.string_text(string);
    }

    /// Lexes text up to the end of the string or its next interpolation.
    fn string_text(&mut self, string: OpenString) {
        let start = self.position;
        while self.position < self.text.len() {
            match self.byte(0) {
                b'\n' | b'\r' if !string.is_multiline => break,
                b'"' if self.rest().starts_with(string.quotes())
                    && self.has_pounds(string.quotes().len(), string.pounds) =>
                {
                    return self.end_text(start, TokenKind::StringEnd, string.quotes().len() + string.pounds);
                }
                b'\\' if self.has_pounds(1, string.pounds) => match self.byte(1 + string.pounds) {
                    b'(' => {
                        self.open_strings.push(string);
                        return self.end_text(start, TokenKind::InterpolationStart, string.pounds + 2);
                    }
                    b'"' | b'\\' => self.position += string.pounds + 2,
                    _ => self.position += 1,
                },
                _ => self.position += 1,
            }
        }
        self.report_unclosed(string);
    }

    fn end_text(&mut self, start: usize, delimiter: TokenKind, length: usize) {
        self.push(TokenKind::StringText, start);
        self.position += length;
        self.push(delimiter, self.position - length);
    }

    fn has_pounds(&self, distance: usize, count: usize) -> bool {
        (0..count).all(|index| self.byte(distance + index) == b'#')
    }

    /// Goes back to the text of a string after the parenthesis that closes its interpolation.
    pub(super) fn track_interpolation(&mut self, punctuation: TokenKind) {
        let Some(string) = self.open_strings.last_mut() else { return };
        match punctuation {
            TokenKind::LeftParen => string.depth += 1,
            TokenKind::RightParen if string.depth > 0 => string.depth -= 1,
            TokenKind::RightParen => {
                let string = *string;
                self.open_strings.pop();
                self.string_text(string);
            }
            _ => {}
        }
    }

    pub(super) fn abandon_open_strings(&mut self) {
        if let Some(string) = self.open_strings.pop() {
            self.report_unclosed(string);
        }
    }

    /// Replaces all of a string without an end, and of the strings around it, with one invalid token.
    fn report_unclosed(&mut self, innermost: OpenString) {
        let string = self.open_strings.drain(..).next().unwrap_or(innermost);
        let tokens = &mut self.output.tokens;
        let first = tokens.partition_point(|token| (token.start as usize) < string.start);
        (self.starts_line, self.follows_space) = (tokens[first].starts_line, tokens[first].follows_space);
        tokens.truncate(first);
        let closer = format!("{}{}", string.quotes(), "#".repeat(string.pounds));
        self.invalid(string.start, format!("this string is never closed with '{closer}'"));
    }

    pub(super) fn single_quoted(&mut self) {
        let start = self.position;
        self.position += 1;
        self.skip_while(|character| !matches!(character, '\'' | '\n' | '\r'));
        self.position += usize::from(self.byte(0) == b'\'');
        let span = self.file.span(start as u32, self.position as u32);
        let error = Diagnostic::error(span, "Swift has no single-quoted literals");
        self.output.errors.push(error.with_help("write strings and characters between double quotes"));
        self.push(TokenKind::Invalid, start);
    }

    /// `#/.../#`
    pub(super) fn extended_regex(&mut self, pounds: usize) {
        let start = self.position;
        self.position += pounds + 1;
        while self.position < self.text.len() {
            if self.byte(0) == b'/' && self.has_pounds(1, pounds) {
                self.position += pounds + 1;
                return self.push(TokenKind::Regex, start);
            }
            self.position +=
                if self.byte(0) == b'\\' && matches!(self.byte(1), b'/' | b'\\') { 2 } else { 1 };
        }
        self.invalid(start, "this regular expression is never closed");
    }

    /// Lexes `/.../` if the slash at the position cannot be an operator.
    pub(super) fn bare_regex(&mut self) -> bool {
        let follows_operand = self.output.tokens.last().is_some_and(|previous| match previous.kind {
            TokenKind::Keyword => matches!(previous.text, "self" | "func" | "operator" | "true" | "false"),
            TokenKind::Identifier => previous.text != "await",
            TokenKind::Integer | TokenKind::Float | TokenKind::StringEnd | TokenKind::Regex => true,
            TokenKind::PostfixBang | TokenKind::PostfixQuestion => !self.follows_space,
            _ => previous.is_closer(),
        });
        if (follows_operand && !self.starts_line) || matches!(self.byte(1), b' ' | b'\t') {
            return false;
        }
        let (mut length, mut groups, mut classes) = (1, 0usize, 0usize);
        loop {
            match self.byte(length) {
                0 | b'\n' | b'\r' => return false,
                b'/' => break,
                b'\\' => length += 1,
                b'[' => classes += 1,
                b']' => classes = classes.saturating_sub(1),
                b'(' if classes == 0 => groups += 1,
                // As in `reduce(1, /) / 2`.
                b')' if classes == 0 && groups == 0 => return false,
                b')' if classes == 0 => groups -= 1,
                _ => {}
            }
            length += 1;
        }
        self.position += length + 1;
        self.push(TokenKind::Regex, self.position - length - 1);
        true
    }
}
