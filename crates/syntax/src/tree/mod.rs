//! The syntax tree of one file: five arenas of `{ kind, span }` nodes.

mod arena;
mod expr;
mod item;
mod pattern;
mod stmt;
mod type_expr;

use std::ops::{Index, IndexMut};
use std::sync::Arc;

use apus_source::{FileId, Name, Span};
use cranelift_entity::entity_impl;

use crate::deferred::Outline;
pub use arena::Arena;
pub use expr::*;
pub use item::*;
pub use pattern::*;
pub use stmt::*;
pub use type_expr::*;

/// The arenas also hold nodes that the parser abandoned or that `#if` left out: start from `top_level`.
/// They lack those that an outline defers, which indexing the tree finds all the same.
#[derive(Debug)]
pub struct SyntaxTree {
    pub file: FileId,
    /// Declarations appear here as `StmtKind::Item`, in source order with the top-level code.
    pub top_level: Vec<StmtId>,
    pub exprs: Arena<ExprId, Expr>,
    pub stmts: Arena<StmtId, Stmt>,
    pub items: Arena<ItemId, Item>,
    pub types: Arena<TypeExprId, TypeExpr>,
    pub patterns: Arena<PatternId, Pattern>,
    pub(crate) outline: Option<Arc<Outline>>,
}

impl SyntaxTree {
    pub(crate) fn new(file: FileId, part: Option<usize>) -> Self {
        Self {
            file,
            top_level: Vec::new(),
            exprs: Arena::new(part),
            stmts: Arena::new(part),
            items: Arena::new(part),
            types: Arena::new(part),
            patterns: Arena::new(part),
            outline: None,
        }
    }

    fn part(&self, number: usize) -> Option<&SyntaxTree> {
        self.outline.as_ref()?.parts.get(number)?.get()
    }

    pub fn top_level_items(&self) -> impl Iterator<Item = ItemId> + '_ {
        self.top_level.iter().filter_map(|&stmt| match self[stmt].kind {
            StmtKind::Item(item) => Some(item),
            _ => None,
        })
    }

    /// An attribute before a type, such as `@escaping`, or a word such as `sending`.
    pub fn type_attribute(&self, ty: TypeExprId, name: &str) -> Option<&Attribute> {
        let TypeExprKind::Attributed { attributes, base } = &self[ty].kind else { return None };
        // `@isolated(any)` is not the `isolated` of a parameter.
        let is_meant = |it: &&Attribute| it.name.name == name && it.first_word() != Some("any");
        attributes.iter().find(is_meant).or_else(|| self.type_attribute(*base, name))
    }

    /// The names of the modules that the file imports.
    pub fn imports(&self) -> impl Iterator<Item = Ident> + '_ {
        self.top_level_items().filter_map(|item| match &self[item].kind {
            ItemKind::Import(path) => path.first().copied(),
            _ => None,
        })
    }

    /// Whether a variable of this written type needs no initial value: an optional, or a tuple of such types.
    pub fn starts_as_nil(&self, ty: TypeExprId) -> bool {
        match &self[ty].kind {
            TypeExprKind::Optional(_) | TypeExprKind::ImplicitlyUnwrapped(_) => true,
            TypeExprKind::Tuple(elements) => {
                !elements.is_empty() && elements.iter().all(|it| self.starts_as_nil(it.ty))
            }
            _ => false,
        }
    }
}

macro_rules! arena {
    ($id:ident, $node:ident, $field:ident, $prefix:literal) => {
        #[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub struct $id(u32);
        entity_impl!($id, $prefix);

        impl Index<$id> for SyntaxTree {
            type Output = $node;

            fn index(&self, id: $id) -> &$node {
                let deferred = || self.part(arena::part_of(id))?.$field.get(id);
                self.$field.get(id).or_else(deferred).expect("the node is of this tree")
            }
        }

        impl IndexMut<$id> for SyntaxTree {
            fn index_mut(&mut self, id: $id) -> &mut $node {
                self.$field.get_mut(id).expect("the node is of this tree, and was not deferred")
            }
        }
    };
}

arena!(ExprId, Expr, exprs, "expr");
arena!(StmtId, Stmt, stmts, "stmt");
arena!(ItemId, Item, items, "item");
arena!(TypeExprId, TypeExpr, types, "type");
arena!(PatternId, Pattern, patterns, "pattern");

/// A name where it is written, without backticks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Ident {
    pub name: Name,
    pub span: Span,
}
