//! String literals and their interpolations.

use super::{Context, Parser};
use crate::literal::{StringStyle, TextError, strip_line_break, unescape};
use crate::token::{Token, TokenKind};
use crate::tree::*;

impl Parser<'_> {
    pub(super) fn string(&mut self) -> ExprKind {
        let open = self.bump();
        let mut texts = Vec::new();
        let mut interpolations = Vec::new();
        while self.at(TokenKind::StringText) {
            texts.push(self.bump());
            if self.at(TokenKind::InterpolationStart) {
                let start = self.token.start;
                let arguments = self.in_context(Context::default(), Self::argument_list);
                interpolations.push(StringSegment::Interpolation { arguments, span: self.span_from(start) });
            }
        }
        if !self.expect(TokenKind::StringEnd, "the end of the string") {
            return ExprKind::Error;
        }
        let mut values = match decode(open, &mut texts) {
            Ok(values) => values,
            Err(TextError { offset, message }) => {
                self.error(self.file.span(offset as u32, offset as u32), message);
                return ExprKind::Error;
            }
        };
        if interpolations.is_empty() {
            return ExprKind::String(values.pop().unwrap_or_default());
        }
        let mut interpolations = interpolations.into_iter();
        let mut segments = Vec::new();
        for value in values {
            segments.extend((!value.is_empty()).then_some(StringSegment::Text(value)));
            segments.extend(interpolations.next());
        }
        ExprKind::Interpolation(segments)
    }
}

/// The value of each text of one literal. The offset of an error is counted from the start of the file.
fn decode(open: Token, texts: &mut [Token]) -> Result<Vec<String>, TextError> {
    let quotes = open.text.trim_start_matches('#');
    let mut style = StringStyle { pounds: open.text.len() - quotes.len(), indentation: "" };
    let is_multiline = quotes.len() > 1;
    if is_multiline {
        style.indentation = trim_delimiter_lines(texts)?;
    }
    let count = texts.len();
    let decode_text = |(index, text): (usize, &Token)| {
        unescape(text.text, style, index + 1 == count)
            .map_err(|error| TextError { offset: error.offset + text.start as usize, ..error })
    };
    let mut values: Vec<String> = texts.iter().enumerate().map(decode_text).collect::<Result<_, _>>()?;
    if let Some(first) = values.first_mut().filter(|first| is_multiline && !first.is_empty()) {
        first.remove(0);
    }
    Ok(values)
}

/// Cuts the lines of the delimiters from a multi-line literal, and gives the indentation of the closing one.
/// The first line break stays, so that the first line loses its indentation as the others do.
fn trim_delimiter_lines<'a>(texts: &mut [Token<'a>]) -> Result<&'a str, TextError> {
    const BLANKS: [char; 2] = [' ', '\t'];
    if let Some(first) = texts.first_mut() {
        let content = first.text.trim_start_matches(BLANKS);
        first.start += (first.text.len() - content.len()) as u32;
        first.text = content;
        if strip_line_break(content).is_none() {
            let message = "the text of a multi-line string starts on the line after '\"\"\"'";
            return Err(TextError { offset: first.start as usize, message });
        }
    }
    let Some(last) = texts.last_mut() else { return Ok("") };
    let (content, indentation) = last.text.split_at(last.text.trim_end_matches(BLANKS).len());
    last.text =
        content.strip_suffix("\r\n").or_else(|| content.strip_suffix(['\n', '\r'])).ok_or(TextError {
            offset: last.end() as usize,
            message: "the closing '\"\"\"' must be on a line of its own",
        })?;
    Ok(indentation)
}
