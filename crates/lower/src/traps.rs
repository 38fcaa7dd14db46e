//! Source locations, and the traps that report them.

use apus_abi::Entry;
use apus_lir::debug::InlinedCall;
use apus_lir::{self as lir, Likelihood, Value};
use apus_sil as sil;
use apus_source::{Name, Span};

use crate::context::Context;
use crate::emitter::Emitter;

impl Context<'_> {
    /// `None` unless the user wrote it.
    pub fn locate(&mut self, span: Span) -> Option<lir::Location> {
        let file = self.sources.file_of(span).filter(|file| !file.is_library)?;
        let position = file.line_column(span.start);
        Some(lir::Location {
            file: self.lir.file(&file.path),
            line: position.line,
            column: position.column,
            call: None,
        })
    }

    /// The innermost place that the user wrote. Only optimized code tells of the calls that were inlined: in other
    /// code they are accessors and autoclosures, which read better as part of their caller.
    fn locate_inlined(&mut self, location: &sil::Location) -> Option<lir::Location> {
        let caller = location.inlined_at.as_deref();
        let Some(place) = self.locate(location.span) else { return self.locate_inlined(caller?) };
        let Some((caller, callee)) =
            caller.and_then(|it| Some((it, it.callee?))).filter(|_| self.options.optimize)
        else {
            return Some(place);
        };
        let location = self.locate_inlined(caller);
        let add = || self.lir.debug.inlined_calls.push(InlinedCall { callee: callee.to_string(), location });
        Some(lir::Location {
            call: Some(*self.inlined_calls.entry((callee, location)).or_insert_with(add)),
            ..place
        })
    }
}

impl Emitter<'_, '_> {
    /// What follows is at the innermost span of `location` that the user wrote, if there is one.
    pub fn set_location(&mut self, location: &sil::Location) {
        let location = self.cx.locate_inlined(location);
        self.b.set_location(location);
    }

    /// All checks with one message on one line share their call of the runtime.
    pub fn trap_if(&mut self, failed: Value, message: Name) {
        if self.b.as_constant(failed) == Some(0) {
            return;
        }
        let key = (message, self.b.location().map(|location| lir::Location { column: 0, ..location }));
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
        let file = match self.b.location().map(|location| self.cx.lir.path(location.file).to_owned()) {
            Some(path) => self.c_string(&path),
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
