//! Tells a debugger the names of local variables, and where in the source each is visible.

use apus_sil::Op;
use apus_source::Span;
use apus_types::tree::{LocalId, Stmt, StmtKind};

use super::Emitter;
use super::variables::Binding;

/// Where the locals that are bound next are visible.
#[derive(Clone, Copy)]
pub(super) enum Visibility {
    /// In the whole function, as parameters are.
    Throughout,
    Within(Span),
    /// From their own names to this offset.
    Until(u32),
}

impl Visibility {
    /// For the locals that `stmt` itself declares.
    pub fn of_statement(stmt: &Stmt, block: &[Stmt]) -> Visibility {
        match (&stmt.kind, block.last()) {
            (StmtKind::Let { .. } | StmtKind::Guard { .. }, Some(last)) => {
                Visibility::Within(Span { start: stmt.span.end, ..last.span })
            }
            _ => Visibility::Until(stmt.span.end),
        }
    }

    /// For the locals of a condition or a pattern that leads into `block`.
    pub fn of_block(block: &[Stmt]) -> Visibility {
        let span = block.first().zip(block.last()).map(|(first, last)| first.span.to(last.span));
        Visibility::Within(span.unwrap_or(Span::NONE))
    }
}

impl Emitter<'_> {
    pub(super) fn bind(&mut self, id: LocalId, binding: Binding) {
        self.bindings.insert(id, binding);
        if !self.generator.names_variables || self.function.is_library {
            return;
        }
        let local = &self.body.locals[id];
        // Some are the checker's own, such as the iterator of a loop.
        let is_written = match local.name.strip_prefix('$') {
            Some(rest) => rest.parse::<u32>().is_ok(),
            None => !matches!(local.name.as_str(), "" | "_"),
        };
        let scope = match self.visibility {
            Visibility::Throughout => None,
            Visibility::Within(span) => Some(span),
            Visibility::Until(end) => Some(Span { start: local.span.end, end, ..local.span }),
        };
        if is_written && scope.is_none_or(|span| span.start < span.end) {
            let (Binding::Value(place) | Binding::Memory { address: place, .. }) = binding;
            self.build().effect(Op::NameVariable { name: local.name, scope }, &[place]);
        }
    }
}
