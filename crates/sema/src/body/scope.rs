//! The local names in sight.

use std::rc::Rc;

use apus_source::{Diagnostic, Name, Span};
use apus_types::DeclId;
use apus_types::tree::{ClosureId, LocalId};
use archery::RcK;
use rpds::HashTrieMap;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use super::BodyChecker;

#[derive(Clone, Copy)]
pub(super) enum Binding {
    Local {
        local: LocalId,
        is_implicitly_unwrapped: bool,
    },
    /// A variable with accessors or wrappers: this member of a local, taken `depth` times over.
    Member {
        local: LocalId,
        name: Name,
        depth: usize,
    },
    /// A computed variable without a setter: each use calls this closure, which therefore does not escape.
    Getter(ClosureId),
    Function(DeclId),
    /// A variable of a top-level `guard`.
    Global(DeclId),
}

impl Binding {
    pub(super) fn decl(&self) -> Option<DeclId> {
        match *self {
            Binding::Function(decl) | Binding::Global(decl) => Some(decl),
            Binding::Local { .. } | Binding::Member { .. } | Binding::Getter(_) => None,
        }
    }
}

/// A persistent map, so that a closure can keep the names that were in sight where it is written.
#[derive(Clone, Default)]
pub(crate) struct Locals {
    newest: HashTrieMap<Name, Rc<Entry>, RcK, FxBuildHasher>,
    depth: u32,
    /// Whether overloads are chosen as in an async function. Top-level code does not count as one.
    pub(super) is_async: bool,
}

struct Entry {
    span: Span,
    binding: Binding,
    depth: u32,
    /// Of the same name.
    older: Option<Rc<Entry>>,
}

impl Locals {
    /// The same names, in a scope where they may be declared again.
    pub(super) fn nested(&self) -> Locals {
        Locals { depth: self.depth + 1, ..self.clone() }
    }

    fn named(&self, name: Name) -> impl Iterator<Item = &Entry> {
        std::iter::successors(self.newest.get(&name).map(Rc::as_ref), |entry| entry.older.as_deref())
    }

    pub(super) fn names(&self) -> impl Iterator<Item = Name> {
        self.newest.keys().copied()
    }
}

impl BodyChecker<'_, '_> {
    /// One variable, or the overloads of a local function.
    pub(super) fn lookup_local(&self, name: Name, at: Span) -> SmallVec<[Binding; 1]> {
        let mut named = self.locals.named(name);
        let Some(first) = named.next() else {
            return self.guarded_global(name, at).map(Binding::Global).into_iter().collect();
        };
        let is_function = |entry: &Entry| matches!(entry.binding, Binding::Function(_));
        if !is_function(first) {
            return SmallVec::from([first.binding]);
        }
        let overloads = named.take_while(|entry| entry.depth == first.depth && is_function(entry));
        std::iter::once(first).chain(overloads).map(|entry| entry.binding).collect()
    }

    fn guarded_global(&self, name: Name, at: Span) -> Option<DeclId> {
        let is_earlier = |&&decl: &&DeclId| {
            let decl = self.program.decl(decl);
            decl.name == name && decl.span.file == at.file && decl.span.end <= at.start
        };
        let found = self.checker.body_caches.guarded_globals.borrow().iter().rfind(is_earlier).copied();
        found.filter(|_| {
            self.environment().is_some()
                && self.checker.lookup_unqualified(self.scope, name).iter().all(|it| it.member_of.is_none())
        })
    }

    pub(super) fn add_binding(&mut self, name: Name, span: Span, binding: Binding) {
        if name == "_" {
            return;
        }
        let depth = self.locals.depth;
        let overloads =
            |entry: &Entry| matches!((entry.binding, binding), (Binding::Function(_), Binding::Function(_)));
        let mut same_scope = self.locals.named(name).take_while(|entry| entry.depth == depth);
        let earlier = same_scope.find(|entry| !overloads(entry)).map(|entry| entry.span);
        drop(same_scope);
        if let Some(earlier) = earlier {
            self.report(
                Diagnostic::error(span, format!("'{name}' is already declared in this scope"))
                    .with_note(earlier, "it is declared here"),
            );
        }
        let older = self.locals.newest.get(&name).cloned();
        self.locals.newest.insert_mut(name, Rc::new(Entry { span, binding, depth, older }));
    }

    pub(super) fn bring_into_scope(&mut self, local: LocalId, is_implicitly_unwrapped: bool) {
        let (name, span) = (self.tree.locals[local].name, self.tree.locals[local].span);
        self.add_binding(name, span, Binding::Local { local, is_implicitly_unwrapped });
    }

    pub(super) fn with_locals<T>(&mut self, locals: Locals, check: impl FnOnce(&mut Self) -> T) -> T {
        let outer = (std::mem::replace(&mut self.locals, locals), self.scope);
        let result = check(self);
        (self.locals, self.scope) = outer;
        result
    }

    /// Forgets afterwards the names that `check` declares.
    pub(super) fn in_new_scope<T>(&mut self, check: impl FnOnce(&mut Self) -> T) -> T {
        self.with_locals(self.locals.nested(), check)
    }
}
