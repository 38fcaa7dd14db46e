//! Diagnostics as text: a first line that editors parse, then the source with the place marked.
//!
//! ```text
//! main.swift:2:1: error: 'total' is a constant
//!  2 | total += 1
//!    | ^~~~~
//! main.swift:1:5: note: declared here
//!  1 | let total = 0
//!    |     ^~~~~
//!  help: declare it with 'var'
//! ```

use unicode_width::UnicodeWidthStr;

use crate::{Diagnostic, Severity, SourceMap, Span};

/// How many bytes of a line are shown on each side of the place, so that generated code stays readable.
const CONTEXT_BYTES: usize = 120;

impl Diagnostic {
    /// The whole message, ending in a line break. `is_colored` adds terminal escape codes.
    pub fn render(&self, sources: &SourceMap, is_colored: bool) -> String {
        let mut renderer = Renderer { sources, is_colored, text: String::new() };
        let (label, style) = match self.severity {
            Severity::Error => ("error", Style::Error),
            Severity::Warning => ("warning", Style::Warning),
        };
        renderer.message(self.span, label, style, &self.message);
        for (span, note) in &self.notes {
            renderer.message(*span, "note", Style::Note, note);
        }
        if let Some(help) = &self.help {
            renderer.text += &format!(" {} {help}\n", renderer.paint(Style::Note, "help:"));
        }
        renderer.text
    }
}

#[derive(Clone, Copy)]
enum Style {
    Error,
    Warning,
    Note,
}

struct Renderer<'a> {
    sources: &'a SourceMap,
    is_colored: bool,
    text: String,
}

impl Renderer<'_> {
    fn message(&mut self, span: Span, label: &str, style: Style, message: &str) {
        let label = self.paint(style, &format!("{label}:"));
        let Some((file, position)) = self.sources.locate(span) else {
            self.text += &format!("{label} {message}\n");
            return;
        };
        self.text += &format!("{}:{}:{}: {label} {message}\n", file.path, position.line, position.column);

        let line = file.line_text(position.line);
        let start = line.floor_char_boundary(position.column as usize - 1);
        let first = line.floor_char_boundary(start.saturating_sub(CONTEXT_BYTES));
        let last = line.floor_char_boundary(start + CONTEXT_BYTES);
        let end = line.floor_char_boundary(start + span.end.saturating_sub(span.start) as usize).min(last);
        let before = printable(&line[first..start]);
        let marked = printable(&line[start..end]);
        let after = printable(&line[end..last]);
        let underline = self.paint(style, &format!("^{}", "~".repeat(marked.width().saturating_sub(1))));
        let number = position.line.to_string();
        self.text += &format!(" {number} | {before}{marked}{after}\n");
        self.text += &format!(" {} | {}{underline}\n", " ".repeat(number.len()), " ".repeat(before.width()));
    }

    fn paint(&self, style: Style, text: &str) -> String {
        let color = match style {
            Style::Error => 31,
            Style::Warning => 33,
            Style::Note => 36,
        };
        if self.is_colored { format!("\x1b[1;{color}m{text}\x1b[0m") } else { text.to_string() }
    }
}

/// Source text that cannot move the cursor: tabs become spaces, and other control characters a sign.
fn printable(text: &str) -> String {
    text.replace('\t', "    ").replace(char::is_control, "\u{fffd}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_mark_lies_under_the_span() {
        let sources = SourceMap::default();
        let file = sources.add("a.swift", "\u{feff}let a = 1\r\n\t名 + bad\r\n", false);
        let at = |text: &str| {
            let start = file.text.find(text).unwrap() as u32;
            file.span(start, start + text.len() as u32)
        };
        let error = Diagnostic::error(at("bad"), "wrong").with_note(at("let"), "because").with_help("fix it");
        let expected = [
            "a.swift:2:8: error: wrong",
            " 2 |     名 + bad",
            "   |          ^~~",
            "a.swift:1:1: note: because",
            " 1 | let a = 1",
            "   | ^~~",
            " help: fix it",
        ];
        assert_eq!(error.render(&sources, false).lines().collect::<Vec<_>>(), expected);
    }

    #[test]
    fn a_message_without_a_place_is_one_line() {
        let error = Diagnostic::error(Span::NONE, "wrong");
        assert_eq!(error.render(&SourceMap::default(), false), "error: wrong\n");
    }
}
