//! The text of source files, and lines and columns in them.

use std::borrow::Cow;
use std::ops::Index;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use cranelift_entity::EntityRef;

use crate::{FileId, Name, Span};

pub struct SourceFile {
    pub id: FileId,
    /// As the user spelled it.
    pub path: String,
    pub text: Cow<'static, str>,
    /// Whether the file belongs to a module that comes with the compiler.
    pub is_library: bool,
    /// Computed on first use: most library files never need it.
    line_starts: OnceLock<Vec<u32>>,
    /// In the order of their lines.
    relocations: Mutex<Vec<Relocation>>,
}

/// What a `#sourceLocation` directive says about the lines after it.
#[derive(Clone, Copy)]
struct Relocation {
    first_line: u32,
    /// The path, and the number of that first line. None goes back to the real ones.
    claim: Option<(Name, u32)>,
}

/// A position as people count it: both start at 1, and the column counts UTF-8 bytes, as `#column` does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LineColumn {
    pub line: u32,
    pub column: u32,
}

impl SourceFile {
    /// The largest text whose offsets fit in a `Span`.
    pub const MAX_BYTES: usize = 1 << 30;

    pub fn line_column(&self, offset: u32) -> LineColumn {
        let starts = self.line_starts();
        let line = starts.partition_point(|&start| start <= offset).max(1);
        LineColumn { line: line as u32, column: offset.saturating_sub(starts[line - 1]) + 1 }
    }

    /// The path and position that `#file` and `#line` give: the real ones, unless the source claims others.
    pub fn presumed_location(&self, offset: u32) -> (&str, LineColumn) {
        let real = self.line_column(offset);
        let relocations = self.relocations();
        match relocations[..relocations.partition_point(|relocation| relocation.first_line <= real.line)] {
            [.., Relocation { first_line, claim: Some((path, line)) }] => {
                (path.as_str(), LineColumn { line: line.saturating_add(real.line - first_line), ..real })
            }
            _ => (&self.path, real),
        }
    }

    /// Claims a path and line number for the line after the one at `offset`, or with none ends such a claim.
    pub fn relocate_after(&self, offset: u32, claim: Option<(Name, u32)>) {
        let first_line = self.line_column(offset).line + 1;
        self.relocations().push(Relocation { first_line, claim });
    }

    fn relocations(&self) -> MutexGuard<'_, Vec<Relocation>> {
        self.relocations.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The text of a line (counted from 1), without its line break.
    pub fn line_text(&self, line: u32) -> &str {
        let rest = &self.text[self.line_starts()[line as usize - 1] as usize..];
        &rest[..rest.find(['\n', '\r']).unwrap_or(rest.len())]
    }

    pub fn span(&self, start: u32, end: u32) -> Span {
        Span { file: self.id, start, end }
    }

    /// The offset of the first character after any byte order mark.
    pub fn content_start(&self) -> u32 {
        const BYTE_ORDER_MARK: char = '\u{feff}';
        if self.text.starts_with(BYTE_ORDER_MARK) { BYTE_ORDER_MARK.len_utf8() as u32 } else { 0 }
    }

    fn line_starts(&self) -> &[u32] {
        self.line_starts.get_or_init(|| {
            let bytes = self.text.as_bytes();
            let ends_line = |&at: &usize| match bytes[at] {
                b'\r' => bytes.get(at + 1) != Some(&b'\n'),
                byte => byte == b'\n',
            };
            let later = (0..bytes.len()).filter(ends_line).map(|at| at as u32 + 1);
            std::iter::once(self.content_start()).chain(later).collect()
        })
    }
}

/// Every file of a compilation. Grows through a shared reference, because checking synthesizes source.
#[derive(Default)]
pub struct SourceMap {
    files: boxcar::Vec<Arc<SourceFile>>,
}

impl SourceMap {
    pub fn add(&self, path: impl Into<String>, text: impl Into<String>, is_library: bool) -> &SourceFile {
        self.add_text(path.into(), Cow::Owned(text.into()), is_library)
    }

    /// Does not copy a text that is part of the compiler.
    pub fn add_text(&self, path: String, text: Cow<'static, str>, is_library: bool) -> &SourceFile {
        let index = self.files.push_with(|index| {
            Arc::new(SourceFile {
                id: FileId::new(index),
                path,
                text,
                is_library,
                line_starts: OnceLock::new(),
                relocations: Mutex::default(),
            })
        });
        &self.files[index]
    }

    /// For what outlives a borrow of the map, or goes to another thread.
    pub fn shared(&self, file: FileId) -> Arc<SourceFile> {
        Arc::clone(&self.files[file.index()])
    }

    /// A map of the same files for another thread. What is added to either after this is its own.
    pub fn fork(&self) -> SourceMap {
        SourceMap { files: self.files.iter().map(|(_, file)| Arc::clone(file)).collect() }
    }

    /// The file that a span lies in; none for `Span::NONE`.
    pub fn file_of(&self, span: Span) -> Option<&SourceFile> {
        self.files.get(span.file.index()).map(Arc::as_ref)
    }

    /// The file and position at which a span starts; none for `Span::NONE`.
    pub fn locate(&self, span: Span) -> Option<(&SourceFile, LineColumn)> {
        self.file_of(span).map(|file| (file, file.line_column(span.start)))
    }

    /// The source text of a span; empty for `Span::NONE`.
    pub fn text(&self, span: Span) -> &str {
        self.file_of(span)
            .and_then(|file| file.text.get(span.start as usize..span.end as usize))
            .unwrap_or("")
    }
}

impl Index<FileId> for SourceMap {
    type Output = SourceFile;

    fn index(&self, file: FileId) -> &SourceFile {
        &self.files[file.index()]
    }
}
