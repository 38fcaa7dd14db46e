//! What the code that is being written can see and do.

use std::collections::BTreeSet;

use super::Generator;
use super::types::{Bound, Type};

#[derive(Clone, Copy, PartialEq)]
pub enum Storage {
    Local,
    Global,
    /// An `inout` parameter, or the `self` of a mutating method. No escaping closure may capture it.
    Lent,
    /// A closure parameter that can only be called.
    NonEscaping,
}

#[derive(Clone)]
pub struct Variable {
    pub name: String,
    pub ty: Type,
    pub is_mutable: bool,
    pub storage: Storage,
}

/// What running a body does, with all that it calls.
#[derive(Clone, Default)]
pub struct Effects {
    /// The variables and the properties of classes that it names.
    pub touches: BTreeSet<String>,
    /// Then it may touch anything that is shared.
    pub calls_closures: bool,
    /// About how many statements run.
    pub cost: usize,
}

#[derive(Clone, Default)]
pub struct Body {
    pub variables: Vec<Variable>,
    pub generic: Option<Bound>,
    /// What `return` takes, where it is allowed.
    pub result: Option<Type>,
    pub may_throw: bool,
    pub is_async: bool,
    pub forbids_calls: bool,
    /// The labels of the loops that may be left.
    pub loops: Vec<String>,
    /// The variables that the call being written changes, which its closures must leave alone.
    pub locked: Vec<String>,
    /// How many times the loops around run the code, less one.
    pub repeats: usize,
    pub nesting: u32,
    pub effects: Effects,
}

impl Generator {
    pub(super) fn bind(&mut self, ty: &Type, is_mutable: bool, storage: Storage) -> String {
        let name = self.name(if storage == Storage::Global { "g" } else { "v" });
        self.body.variables.push(Variable { name: name.clone(), ty: ty.clone(), is_mutable, storage });
        name
    }

    pub(super) fn constant(&mut self, ty: &Type) -> String {
        self.bind(ty, false, Storage::Local)
    }

    pub(super) fn declare_as(&mut self, storage: Storage, ty: &Type, value: &str) -> String {
        let is_mutable = self.chance(75);
        let name = self.bind(ty, is_mutable, storage);
        format!("{} {name}: {ty} = {value}", if is_mutable { "var" } else { "let" })
    }

    /// Runs `write`, and then forgets what it declared and how it changed the surroundings, but not its effects.
    pub(super) fn scoped<T>(&mut self, write: impl FnOnce(&mut Self) -> T) -> T {
        let (outer, routines) = (self.body.clone(), self.routines.clone());
        let written = write(self);
        self.body = Body { effects: std::mem::take(&mut self.body.effects), ..outer };
        self.routines = routines;
        written
    }

    /// Like [`Self::scoped`], for the body of a function or closure. Its effects are returned too.
    pub(super) fn nested<T>(&mut self, escapes: bool, write: impl FnOnce(&mut Self) -> T) -> (T, Effects) {
        let outer = std::mem::take(&mut self.body.effects);
        let written = self.scoped(|this| {
            let Body { variables, locked, .. } = &mut this.body;
            let is_lent =
                |variable: &Variable| matches!(variable.storage, Storage::Lent | Storage::NonEscaping);
            variables.retain(|variable| !(locked.contains(&variable.name) || escapes && is_lent(variable)));
            this.routines.retain(|routine| !routine.is_local || locked.is_empty());
            this.body = Body {
                result: None,
                may_throw: false,
                is_async: false,
                loops: Vec::new(),
                ..this.body.clone()
            };
            write(this)
        });
        (written, std::mem::replace(&mut self.body.effects, outer))
    }

    /// An operand that is passed as an autoclosure.
    pub(super) fn deferred(&mut self, ty: &Type, depth: u32) -> String {
        let (text, effects) = self.nested(false, |this| this.expression(ty, depth));
        self.incur(&effects);
        text
    }

    pub(super) fn incur(&mut self, effects: &Effects) {
        let own = &mut self.body.effects;
        own.touches.extend(effects.touches.iter().cloned());
        own.calls_closures |= effects.calls_closures;
        own.cost += effects.cost * (self.body.repeats + 1);
    }
}
