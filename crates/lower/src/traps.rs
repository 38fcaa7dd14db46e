//! Source locations, and the traps that report them.

use apus_abi::Entry;
use apus_lir::{self as lir, Likelihood, Value};
use apus_sil as sil;
use apus_source::Name;

use crate::emitter::Emitter;

impl Emitter<'_, '_> {
    /// What follows is at the innermost span of `location` that the user wrote, if there is one.
    pub fn set_location(&mut self, location: &sil::Location) {
        let sources = self.cx.sources;
        let span = location.spans().find(|&span| sources.file_of(span).is_some_and(|file| !file.is_library));
        let position = span.and_then(|span| sources.locate(span));
        self.path = position.map(|(file, _)| file.path.as_str());
        let location = position.map(|(file, position)| lir::Location {
            file: self.cx.lir.file(&file.path),
            line: position.line,
            column: position.column,
        });
        self.b.set_location(location);
    }

    /// All checks with one message on one line share their call of the runtime.
    pub fn trap_if(&mut self, failed: Value, message: Name) {
        if self.b.as_constant(failed) == Some(0) {
            return;
        }
        let key = (message, self.b.location().map(|location| (location.file, location.line)));
        let known = self.trap_blocks.get(&key).copied();
        let (trap, passed) = (known.unwrap_or_else(|| self.b.new_block()), self.b.new_block());
        self.b.branch_with(Likelihood::Unlikely, failed, trap, passed);
        if known.is_none() {
            self.trap_blocks.insert(key, trap);
            self.b.switch_to(trap);
            let message = self.c_string(&message);
            self.trap(Entry::Trap, &[message]);
        }
        self.b.switch_to(passed);
    }

    /// Ends the block with a call of `entry`, which takes `message` and then a file and a line.
    pub fn trap(&mut self, entry: Entry, message: &[Value]) {
        let file = match self.path {
            Some(path) => self.c_string(path),
            None => self.b.null(),
        };
        let line = self.b.int(lir::Type::I32, self.b.location().map_or(0, |location| location.line));
        self.runtime(entry, &[message, &[file, line]].concat());
        self.b.unreachable();
    }

    fn c_string(&mut self, text: &str) -> Value {
        let data = self.cx.lir.string(text);
        self.b.address_of(data)
    }
}
