//! Messages about a program, as data.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::{FileId, Span};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Severity {
    Error,
    Warning,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Diagnostic {
    pub severity: Severity,
    pub span: Span,
    pub message: String,
    /// Other places that explain the message.
    pub notes: Vec<(Span, String)>,
    /// The change that would fix it, where one is obvious.
    pub help: Option<String>,
}

impl Diagnostic {
    pub fn error(span: Span, message: impl Into<String>) -> Self {
        Self { severity: Severity::Error, span, message: message.into(), notes: Vec::new(), help: None }
    }

    pub fn warning(span: Span, message: impl Into<String>) -> Self {
        Self { severity: Severity::Warning, ..Self::error(span, message) }
    }

    pub fn with_note(mut self, span: Span, note: impl Into<String>) -> Self {
        self.notes.push((span, note.into()));
        self
    }

    pub fn with_help(mut self, help: impl Into<String>) -> Self {
        self.help = Some(help.into());
        self
    }
}

/// Collects diagnostics through a shared reference, because stages run on demand inside each other.
#[derive(Default)]
pub struct Diagnostics {
    reported: RefCell<Vec<Diagnostic>>,
    error_count: Cell<usize>,
    /// For each synthesized file, the place in a real one that it was written for.
    origins: RefCell<BTreeMap<FileId, Span>>,
}

impl Diagnostics {
    /// From now on errors in `file` are reported at `origin`, and warnings in it are dropped.
    pub fn redirect(&self, file: FileId, origin: Span) {
        self.origins.borrow_mut().insert(file, origin);
    }

    pub fn report(&self, mut diagnostic: Diagnostic) {
        if let Some(&origin) = self.origins.borrow().get(&diagnostic.span.file) {
            if diagnostic.severity == Severity::Warning {
                return;
            }
            diagnostic.span = origin;
        }
        self.error_count.update(|count| count + usize::from(diagnostic.severity == Severity::Error));
        self.reported.borrow_mut().push(diagnostic);
    }

    pub fn error(&self, span: Span, message: impl Into<String>) {
        self.report(Diagnostic::error(span, message));
    }

    pub fn error_count(&self) -> usize {
        self.error_count.get()
    }

    pub fn has_errors(&self) -> bool {
        self.error_count() > 0
    }

    /// Copies of those that have been reported at a place in one of `files`.
    pub fn reported_in(&self, files: &[FileId]) -> Vec<Diagnostic> {
        self.reported.borrow().iter().filter(|it| files.contains(&it.span.file)).cloned().collect()
    }

    /// Removes everything reported so far, and returns it in source order without repeats.
    pub fn take(&self) -> Vec<Diagnostic> {
        self.error_count.set(0);
        let mut all = self.reported.take();
        all.sort_by(|a, b| (a.span, &a.message).cmp(&(b.span, &b.message)));
        all.dedup();
        all
    }
}
