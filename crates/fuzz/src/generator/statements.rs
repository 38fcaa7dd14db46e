//! Sequences of statements, and those that declare or show something.

use super::scope::Storage;
use super::types::Type;
use super::{Generator, when};

/// Statements that have blocks stop at this depth.
const DEEPEST: u32 = 2;

impl Generator {
    pub(super) fn statements(&mut self, count: u32) -> String {
        (0..count).map(|_| self.statement() + "\n").collect()
    }

    /// A few statements in a scope of their own. `open` declares its variables and gives its first line.
    pub(super) fn block(&mut self, open: impl FnOnce(&mut Self) -> Option<String>) -> Option<String> {
        self.scoped(|this| {
            let opening = open(this)?;
            this.body.nesting += 1;
            let count = this.rng.u32(1..=3 - this.body.nesting.min(2));
            Some(format!("{opening}\n{}", this.statements(count)))
        })
    }

    fn statement(&mut self) -> String {
        self.body.effects.cost += self.body.repeats + 1;
        let nests = self.body.nesting < DEEPEST;
        let made = self.any_of(&[
            (12, &|this| Some(this.declaration())),
            (12, &|this| this.show()),
            (30, &|this| this.change()),
            (10, &|this| {
                let (call, result) = this.typed_call(None, 1)?;
                Some(if this.chance(30) {
                    format!("_ = {call}")
                } else {
                    this.declare_as(Storage::Local, &result, &call)
                })
            }),
            (when(nests, 22), &|this| this.control_flow()),
            (5, &|this| this.early_exit()),
            (when(nests, 5), &|this| this.change_copy()),
            (when(nests, 3), &|this| this.late_initialization()),
            (when(nests, 14), &|this| this.idiom()),
            (when(nests && self.features.closures, 2), &|this| this.local_function()),
            (when(self.body.is_async, 10), &|_| Some("await Task.yield()".into())),
        ]);
        made.unwrap_or_default()
    }

    pub(super) fn declaration(&mut self) -> String {
        let ty = self.likely_type();
        if self.chance(30) {
            let value = self.expression(&ty, 2);
            return format!("var {} = {value}", self.bind(&ty, true, Storage::Local));
        }
        let value = self.argument(&ty, 2);
        self.declare_as(Storage::Local, &ty, &value)
    }

    pub(super) fn show(&mut self) -> Option<String> {
        let place = self.any_place(&|place| !matches!(place.ty, Type::Function(_)))?;
        Some(format!("note({}, {})", self.tag(), self.digest_of(&place)))
    }

    /// A variable that gets its value on two paths. It is in a block, since top-level variables cannot wait.
    fn late_initialization(&mut self) -> Option<String> {
        let block = self.block(|this| {
            let ty = this.likely_type();
            let (test, first, second) = (this.condition(), this.argument(&ty, 1), this.argument(&ty, 1));
            let (form, before) = (this.rng.u32(..3), this.block(|_| Some(String::new()))?);
            let name = this.bind(&ty, form == 1, Storage::Local);
            Some(match form {
                0 => format!("do {{\nlet {name}: {ty}\nif {test} {{{before}{name} = {first}\n}} else {{\n{name} = {second}\n}}"),
                1 => format!("do {{\nvar {name}: {ty}\nif {test} {{\n{name} = {first}{before}}}\n{name} = {second}"),
                _ => format!("do {{\nlet {name}: {ty} = if {test} {{ {first} }} else {{ {second} }}"),
            })
        })?;
        Some(block + "}")
    }
}
