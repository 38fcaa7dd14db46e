//! Just enough of Swift's grammar to find the tokens, brackets and statements of a program, well-formed or not.

use std::ops::Range;

use super::vocabulary::is_keyword;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Keyword,
    /// A name that starts with a capital.
    Type,
    Name,
    Number,
    /// A string, or its part up to or after an interpolation.
    Quoted,
    Operator,
    Open,
    Close,
    Punctuation,
}

pub struct Token {
    pub kind: Kind,
    pub range: Range<usize>,
    /// For an opening bracket, the index of the one that closes it.
    pub partner: Option<usize>,
}

pub struct Text<'a> {
    pub source: &'a str,
    pub tokens: Vec<Token>,
}

impl<'a> Text<'a> {
    pub fn new(source: &'a str) -> Text<'a> {
        let mut tokens: Vec<Token> = Vec::new();
        // The open brackets, each with the delimiter of the string that goes on after it, if any.
        let mut open: Vec<(usize, Option<&str>)> = Vec::new();
        let mut quote = None;
        let mut start = 0;
        while let Some(first) = source[start..].chars().next() {
            let rest = &source[start..];
            let (kind, length) = match quote {
                Some(_) if rest.starts_with("\\(") => (Some(Kind::Open), 2),
                Some(_) => (Some(Kind::Quoted), quoted_length(rest, 0, &mut quote)),
                None if first == '"' => {
                    let delimiter = if rest.starts_with("\"\"\"") { "\"\"\"" } else { "\"" };
                    quote = Some(delimiter);
                    (Some(Kind::Quoted), quoted_length(rest, delimiter.len(), &mut quote))
                }
                None => unquoted(rest, first),
            };
            if kind == Some(Kind::Open) {
                open.push((tokens.len(), quote.take()));
            } else if kind == Some(Kind::Close)
                && let Some((opening, resumed)) = open.pop()
            {
                (tokens[opening].partner, quote) = (Some(tokens.len()), resumed);
            }
            tokens.extend(kind.map(|kind| Token { kind, range: start..start + length, partner: None }));
            start += length;
        }
        Text { source, tokens }
    }

    /// Empty past the end.
    pub fn spelling(&self, index: usize) -> &'a str {
        self.tokens.get(index).map_or("", |token| &self.source[token.range.clone()])
    }

    pub fn before(&self, index: usize) -> &'a str {
        self.spelling(index.wrapping_sub(1))
    }

    pub fn between(&self, first: usize, last: usize) -> Range<usize> {
        self.tokens[first].range.start..self.tokens[last].range.end
    }

    pub fn starts_line(&self, index: usize) -> bool {
        index == 0
            || self.source[self.tokens[index - 1].range.end..self.tokens[index].range.start].contains('\n')
    }

    /// The last token of the brackets that `index` opens, or itself.
    pub fn skip(&self, index: usize) -> usize {
        self.tokens[index].partner.unwrap_or(index)
    }

    /// From `first` up to the token that `ends` it or the end of the brackets around it.
    pub fn run_from(&self, first: usize, ends: impl Fn(usize) -> bool) -> Range<usize> {
        let mut last = self.skip(first);
        while self.tokens.get(last + 1).is_some_and(|next| next.kind != Kind::Close) && !ends(last + 1) {
            last = self.skip(last + 1);
        }
        self.between(first, last)
    }

    /// Whether a statement or declaration is likely to start here.
    pub fn starts_item(&self, index: usize) -> bool {
        let is_word = matches!(self.tokens[index].kind, Kind::Keyword | Kind::Type | Kind::Name);
        is_word
            && (self.starts_line(index) || self.before(index) == "{")
            && !matches!(self.before(index), "," | "(" | "[")
    }

    pub fn item(&self, first: usize) -> Range<usize> {
        self.run_from(first, |next| self.starts_line(next))
    }

    /// A word or literal with the members, calls and subscripts after it.
    pub fn chain(&self, first: usize) -> Range<usize> {
        self.run_from(first, |next| {
            let touches = self.tokens[next - 1].range.end == self.tokens[next].range.start;
            !touches || matches!(self.spelling(next), "," | ":" | ";" | ">")
        })
    }

    /// The parts between the commas in the brackets that `opening` starts.
    pub fn elements(&self, opening: usize) -> Vec<Range<usize>> {
        let (mut elements, mut index) = (Vec::new(), opening + 1);
        while index < self.skip(opening) {
            if index == opening + 1 || self.before(index) == "," {
                elements.push(self.run_from(index, |next| self.spelling(next) == ","));
            }
            index = self.skip(index) + 1;
        }
        elements
    }
}

/// The kind and length of what `rest` starts with. Spaces and comments have no kind.
fn unquoted(rest: &str, first: char) -> (Option<Kind>, usize) {
    let is_word = |character: char| character.is_alphanumeric() || "_$@#".contains(character);
    let is_operator = |character: char| "+-*/%=<>!&|^~?.".contains(character);
    let run = |belongs: &dyn Fn(char) -> bool| rest.find(|next| !belongs(next)).unwrap_or(rest.len());
    match first {
        _ if rest.starts_with("//") => (None, run(&|next| next != '\n')),
        _ if first.is_whitespace() => (None, first.len_utf8()),
        '0'..='9' => (Some(Kind::Number), run(&is_word)),
        '(' | '[' | '{' => (Some(Kind::Open), 1),
        ')' | ']' | '}' => (Some(Kind::Close), 1),
        _ if is_word(first) => {
            let word = &rest[..run(&is_word)];
            let name = if first.is_uppercase() { Kind::Type } else { Kind::Name };
            (Some(if is_keyword(word) { Kind::Keyword } else { name }), word.len())
        }
        _ if is_operator(first) => (Some(Kind::Operator), run(&is_operator)),
        _ => (Some(Kind::Punctuation), first.len_utf8()),
    }
}

/// Up to an interpolation, or through the closing delimiter, which clears `quote`.
fn quoted_length(rest: &str, from: usize, quote: &mut Option<&str>) -> usize {
    let mut characters = rest.char_indices().skip(from);
    while let Some((offset, character)) = characters.next() {
        if let Some(delimiter) = quote.take_if(|delimiter| rest[offset..].starts_with(*delimiter)) {
            return offset + delimiter.len();
        } else if rest[offset..].starts_with("\\(") {
            return offset;
        } else if character == '\\' {
            characters.next();
        }
    }
    rest.len()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn brackets_in_strings_and_comments_do_not_count() {
        let text = Text::new("if a { // }\n  f(\"}\\(x, y[0])\\\"\", z)\n}\nnext");
        assert_eq!(&text.source[text.item(0)], text.source.strip_suffix("\nnext").unwrap());
        let arguments: Vec<&str> = text.elements(4).into_iter().map(|range| &text.source[range]).collect();
        assert_eq!(arguments, ["\"}\\(x, y[0])\\\"\"", "z"]);
    }
}
