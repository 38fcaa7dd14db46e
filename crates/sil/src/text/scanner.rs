//! The words and symbols of SIL text.

use std::str::FromStr;

/// The error says where, and what was expected.
pub type Parsed<T> = Result<T, String>;

#[derive(Clone)]
pub struct Scanner<'t> {
    text: &'t str,
    /// Never starts with a blank or a comment.
    rest: &'t str,
}

fn is_word_char(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || c == '$'
}

impl<'t> Scanner<'t> {
    pub fn new(text: &'t str) -> Scanner<'t> {
        let mut scanner = Scanner { text, rest: text };
        scanner.advance(0);
        scanner
    }

    fn advance(&mut self, bytes: usize) -> &'t str {
        let taken = &self.rest[..bytes];
        self.rest = self.rest[bytes..].trim_start();
        while self.rest.starts_with("//") {
            self.rest = self.rest.split_once('\n').map_or("", |(_, after)| after.trim_start());
        }
        taken
    }

    fn scanned(&self) -> &'t str {
        &self.text[..self.text.len() - self.rest.len()]
    }

    pub fn is_done(&self) -> bool {
        self.rest.is_empty()
    }

    /// Whether what comes next is the first thing on its line.
    pub fn starts_line(&self) -> bool {
        self.scanned().trim_end_matches([' ', '\t']).ends_with('\n')
    }

    pub fn expected<T>(&self, what: &str) -> Parsed<T> {
        let line = self.scanned().matches('\n').count() + 1;
        Err(format!("line {line}: expected {what} before `{}`", self.rest.lines().next().unwrap_or("")))
    }

    /// A word must match whole.
    pub fn sees(&self, token: &str) -> bool {
        let is_cut = |after: &str| token.ends_with(is_word_char) && after.starts_with(is_word_char);
        self.rest.strip_prefix(token).is_some_and(|after| !is_cut(after))
    }

    pub fn eat(&mut self, token: &str) -> bool {
        let is_there = self.sees(token);
        if is_there {
            self.advance(token.len());
        }
        is_there
    }

    pub fn expect(&mut self, token: &str) -> Parsed<()> {
        if self.eat(token) { Ok(()) } else { self.expected(&format!("`{token}`")) }
    }

    fn take_while(&mut self, what: &str, accepts: impl Fn(char) -> bool) -> Parsed<&'t str> {
        match self.rest.find(|c| !accepts(c)).unwrap_or(self.rest.len()) {
            0 => self.expected(what),
            length => Ok(self.advance(length)),
        }
    }

    pub fn word(&mut self) -> Parsed<&'t str> {
        self.take_while("a name", is_word_char)
    }

    /// A word and the colon after it, if that is what comes next.
    pub fn label(&mut self) -> Option<&'t str> {
        let mut ahead = self.clone();
        let label = ahead.word().ok().filter(|_| ahead.eat(":"))?;
        *self = ahead;
        Some(label)
    }

    pub fn numeral(&mut self) -> Parsed<&'t str> {
        self.take_while("a number", |c| c.is_ascii_alphanumeric() || matches!(c, '-' | '+' | '.'))
    }

    pub fn number<T: FromStr>(&mut self) -> Parsed<T> {
        let start = self.clone();
        self.numeral()?.parse().or_else(|_| start.expected("a number"))
    }

    /// `@word` or `@"any text"`.
    pub fn name(&mut self) -> Parsed<String> {
        self.expect("@")?;
        if self.sees("\"") { self.quoted() } else { self.word().map(str::to_owned) }
    }

    pub fn quoted(&mut self) -> Parsed<String> {
        let Some(inside) = self.rest.strip_prefix('"') else { return self.expected("a string") };
        let (mut chars, mut text) = (inside.chars(), String::new());
        loop {
            let next = match chars.next() {
                Some('"') => break,
                Some('\\') if chars.as_str().starts_with("u{") => {
                    let digits: String = chars.by_ref().skip(2).take_while(|&c| c != '}').collect();
                    u32::from_str_radix(&digits, 16).ok().and_then(char::from_u32)
                }
                Some('\\') => chars.next(),
                other => other,
            };
            let Some(next) = next else { return self.expected("a whole string") };
            text.push(next);
        }
        self.advance(self.rest.len() - chars.as_str().len());
        Ok(text)
    }
}
