//! The line table. Code without locations is left out of it.

use apus_lir::{FileId, Module};
use gimli::LineEncoding;
use gimli::write::{self, LineProgram, LineString};
use rustc_hash::FxHashMap;

use super::ENCODING;
use super::section::in_code;
use crate::elf::Placed;

pub(super) struct Lines<'a> {
    module: &'a Module,
    program: LineProgram,
    files: FxHashMap<FileId, write::FileId>,
}

impl<'a> Lines<'a> {
    pub fn new(module: &'a Module, name: &str) -> Self {
        let text = |text: &str| LineString::String(text.into());
        let program = LineProgram::new(ENCODING, LineEncoding::default(), text("."), None, text(name), None);
        Lines { module, program, files: FxHashMap::default() }
    }

    pub fn file(&mut self, file: FileId) -> write::FileId {
        *self.files.entry(file).or_insert_with(|| {
            let name = LineString::String(self.module.path(file).into());
            self.program.add_file(name, self.program.default_directory(), None)
        })
    }

    pub fn add(&mut self, function: &Placed) {
        if function.code.lines.is_empty() {
            return;
        }
        self.program.begin_sequence(Some(in_code(function.offset)));
        for (index, &(offset, location)) in function.code.lines.iter().enumerate() {
            let file = self.file(location.file);
            let row = self.program.row();
            (row.address_offset, row.file) = (offset.into(), file);
            (row.line, row.column) = (location.line.into(), location.column.into());
            // By the first line after the function's own, the parameters are in their slots.
            row.prologue_end = index == 1;
            self.program.generate_row();
        }
        self.program.end_sequence(function.code.bytes.len() as u64);
    }

    pub fn finish(self) -> LineProgram {
        self.program
    }
}
