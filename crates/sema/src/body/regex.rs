//! Regex literals: the type of their output follows from their capture groups.

use apus_source::{Name, Span};
use apus_types::tree::{Argument, ExprId};
use apus_types::{TupleElement, Type};

use super::BodyChecker;

struct Capture {
    name: Option<Name>,
    /// A match need not pass through it.
    is_optional: bool,
}

/// A group that is still open.
struct Group {
    /// Its own capture, if any, and those inside it start here.
    first: usize,
    /// Where the captures inside it start.
    first_inner: usize,
    has_alternatives: bool,
}

impl BodyChecker<'_, '_> {
    pub(super) fn regex_literal(&mut self, written: &str, span: Span) -> ExprId {
        let pattern =
            if written.starts_with(['\n', '\r']) { format!("(?x){written}") } else { written.to_owned() };
        let Some(captures) = captures(&pattern) else {
            self.error(span, "the parentheses or brackets of this regex do not match");
            return self.invalid(span);
        };
        let substring = self.program.library_type("Substring", &[]);
        let optional = self.program.optional(substring);
        let element = |capture: &Capture| TupleElement {
            label: capture.name,
            ty: if capture.is_optional { optional } else { substring },
        };
        let output = Type::tuple(captures.iter().map(element));
        let pattern = self.string_literal(Name::from(&pattern), self.program.string_type(), span);
        self.call_library("_makeRegex", &[output], vec![Argument::Value(pattern)], span)
    }
}

/// The whole match, then each capture group. `None` if the pattern is not well nested.
fn captures(pattern: &str) -> Option<Vec<Capture>> {
    let is_extended = pattern.starts_with("(?x)");
    let mut captures = vec![Capture { name: None, is_optional: false }];
    let mut groups = vec![Group { first: 1, first_inner: 1, has_alternatives: false }];
    let mut class_depth = 0_usize;
    let mut characters = pattern.chars();
    while let Some(character) = characters.next() {
        let rest = characters.as_str();
        match character {
            '\\' => _ = characters.next(),
            '[' => class_depth += 1,
            ']' => class_depth = class_depth.saturating_sub(1),
            _ if class_depth > 0 => {}
            '#' if is_extended => _ = characters.find(|&next| next == '\n'),
            '|' => groups.last_mut()?.has_alternatives = true,
            '(' => {
                let first = captures.len();
                let name = ["?<", "?P<", "?'"]
                    .iter()
                    .find_map(|start| rest.strip_prefix(start))
                    .filter(|name| !name.starts_with(['=', '!']));
                if name.is_some() || !rest.starts_with('?') {
                    captures.push(Capture {
                        name: name.and_then(|name| name.split(['>', '\'']).next()).map(Name::from),
                        is_optional: false,
                    });
                }
                groups.push(Group { first, first_inner: captures.len(), has_alternatives: false });
            }
            ')' => {
                let group = groups.pop()?;
                let after = if is_extended { rest.trim_start() } else { rest };
                let may_be_skipped =
                    ["?", "*", "{0", "{,"].iter().any(|quantifier| after.starts_with(quantifier));
                let first = if may_be_skipped {
                    group.first
                } else if group.has_alternatives {
                    group.first_inner
                } else {
                    captures.len()
                };
                captures[first..].iter_mut().for_each(|capture| capture.is_optional = true);
            }
            _ => {}
        }
    }
    let ([outermost], 0) = (&groups[..], class_depth) else { return None };
    captures[1..].iter_mut().for_each(|capture| capture.is_optional |= outermost.has_alternatives);
    Some(captures)
}
