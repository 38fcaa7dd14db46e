//! Jumps over the members of types and the bodies of functions, leaving only their braces as tokens.

use super::Lexer;
use crate::deferred::SMALLEST_GROUP;
use crate::token::TokenKind;

/// Where the lexer is among declarations.
pub(super) struct Outlining {
    /// How many brackets must still open, or close if this is negative, to be among them.
    pub distance: i32,
    /// The next `{` among them opens members or a function's body, rather than accessors or a closure.
    pub expects_group: bool,
}

impl Lexer<'_> {
    /// Follows the token that has just been added.
    pub(super) fn outline(&mut self) {
        let (Some(state), [.., last]) = (&mut self.outlining, &self.output.tokens[..]) else { return };
        match last.kind {
            _ if !self.open_strings.is_empty() => {}
            TokenKind::Keyword if state.distance == 0 => match last.text {
                _ if !last.follows_space && self.text[..last.start as usize].ends_with('.') => {}
                "struct" | "enum" | "class" | "extension" | "func" | "init" | "deinit" => {
                    state.expects_group = true;
                }
                "var" | "let" | "subscript" | "precedencegroup" => state.expects_group = false,
                _ => {}
            },
            TokenKind::LeftBrace | TokenKind::LeftParen | TokenKind::LeftBracket => {
                let is_among_declarations = state.distance == 0 && last.kind == TokenKind::LeftBrace;
                state.distance -= 1;
                if is_among_declarations && std::mem::take(&mut state.expects_group) {
                    self.skip_to_closing_brace();
                }
            }
            _ if last.is_closer() => state.distance += 1,
            _ => {}
        }
    }

    /// Stays where it is if the group is small, or has a directive or a macro: those act before any group is read.
    fn skip_to_closing_brace(&mut self) {
        let (start, token_count, error_count) =
            (self.position, self.output.tokens.len(), self.output.errors.len());
        let end = self.closing_brace().filter(|end| end - start >= SMALLEST_GROUP);
        self.output.tokens.truncate(token_count);
        self.output.errors.truncate(error_count);
        self.open_strings.clear();
        self.output.tokens[token_count - 1].is_deferred = end.is_some();
        (self.position, self.starts_line, self.follows_space) = (end.unwrap_or(start), false, false);
    }

    /// Lexes only what may hide a brace.
    fn closing_brace(&mut self) -> Option<usize> {
        let mut depth = 0;
        loop {
            if self.open_strings.is_empty() {
                self.position += first_notable(&self.text.as_bytes()[self.position..])?;
            }
            self.skip_trivia();
            match self.rest().chars().next()? {
                '}' if depth == 0 => return Some(self.position),
                brace @ ('{' | '}') => {
                    depth += if brace == '{' { 1 } else { -1 };
                    self.position += 1;
                }
                first => {
                    self.token(first);
                    if self.previous_kind() == Some(TokenKind::Pound) {
                        return None;
                    }
                }
            }
        }
    }
}

fn first_notable(bytes: &[u8]) -> Option<usize> {
    const IS_NOTABLE: [bool; 256] = {
        let (mut table, mut byte) = ([false; 256], 0);
        while byte < table.len() {
            table[byte] = matches!(byte as u8, b'{' | b'}' | b'"' | b'/' | b'#' | b'`');
            byte += 1;
        }
        table
    };
    bytes.iter().position(|&byte| IS_NOTABLE[usize::from(byte)])
}
