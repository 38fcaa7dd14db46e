//! Lexical places.

use std::cell::OnceCell;

use apus_source::FileId;
use apus_types::{DeclId, Environment, ModuleId};

use crate::Checker;

/// A lexical place: a file, the innermost declaration, and the local types in sight.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Scope {
    pub file: FileId,
    pub decl: Option<DeclId>,
    /// The innermost block inside `decl` that declares something.
    block: Option<u32>,
    is_in_body: bool,
}

impl Scope {
    pub fn of_file(file: FileId) -> Scope {
        Scope { file, decl: None, block: None, is_in_body: false }
    }

    /// The statements of the declaration, as against its signature.
    pub fn in_body(self) -> Scope {
        Scope { is_in_body: true, ..self }
    }

    /// The same place for code that is written in a synthesized file.
    pub fn in_file(self, file: FileId) -> Scope {
        Scope { file, ..self }
    }
}

pub(super) struct Block {
    outer: Scope,
    types: OnceCell<Vec<DeclId>>,
}

/// One step on the way from a scope out to its file.
#[derive(Clone, Copy)]
pub(crate) enum Level<'c> {
    LocalTypes(&'c [DeclId]),
    Decl(DeclId),
}

impl Checker<'_> {
    /// The place inside `decl`.
    pub(crate) fn scope_of(&self, decl: DeclId) -> Scope {
        Scope { file: self.entry(decl).outer.file, decl: Some(decl), block: None, is_in_body: false }
    }

    pub(crate) fn scope_file(&self, scope: Scope) -> FileId {
        scope.file
    }

    pub(crate) fn scope_decl(&self, scope: Scope) -> Environment {
        scope.decl
    }

    pub(crate) fn scope_module(&self, scope: Scope) -> ModuleId {
        self.file(scope.file).module
    }

    /// Whether no associated type can be inferred from what is written here: it is in a body of the user's.
    pub(super) fn sees_inferred_types(&self, scope: Scope) -> bool {
        scope.is_in_body
            && !self.program().module(self.scope_module(scope)).is_library
            && !self.is_synthesized(scope)
    }

    pub(crate) fn open_block(&self, outer: Scope) -> Scope {
        let block = Some(self.lookups.blocks.len() as u32);
        self.lookups.blocks.push(Box::new(Block { outer, types: OnceCell::new() }));
        Scope { block, ..outer }
    }

    pub(crate) fn fill_block(&self, scope: Scope, types: Vec<DeclId>) {
        if let Some(block) = scope.block {
            self.lookups.blocks[block as usize].types.get_or_init(|| types);
        }
    }

    /// Innermost first.
    pub(crate) fn levels(&self, mut scope: Scope) -> impl Iterator<Item = Level<'_>> {
        std::iter::from_fn(move || {
            if let Some(block) = scope.block {
                let block = &self.lookups.blocks[block as usize];
                scope = block.outer;
                return Some(Level::LocalTypes(block.types.get().map_or(&[], Vec::as_slice)));
            }
            let decl = scope.decl?;
            scope = self.entry(decl).outer;
            Some(Level::Decl(decl))
        })
    }

    /// The types, protocols and extensions around a scope, innermost first.
    pub(crate) fn type_contexts(&self, scope: Scope) -> impl Iterator<Item = DeclId> {
        std::iter::successors(scope.decl, |&decl| self.entry(decl).decl.parent)
            .filter(|&decl| self.context_nominal(decl).is_some())
    }

    /// The innermost type, protocol or extension around a scope.
    pub(crate) fn type_context(&self, scope: Scope) -> Option<DeclId> {
        self.type_contexts(scope).next()
    }
}
