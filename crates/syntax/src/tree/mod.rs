//! The syntax tree of one file: five arenas of `{ kind, span }` nodes.

mod expr;
mod item;
mod pattern;
mod stmt;
mod type_expr;

use std::ops::{Index, IndexMut};

use apus_source::{FileId, Name, Span};
use cranelift_entity::{PrimaryMap, entity_impl};

pub use expr::*;
pub use item::*;
pub use pattern::*;
pub use stmt::*;
pub use type_expr::*;

/// The arenas also hold nodes that the parser abandoned or that `#if` left out: start from `top_level`.
#[derive(Debug)]
pub struct SyntaxTree {
    pub file: FileId,
    /// Declarations appear here as `StmtKind::Item`, in source order with the top-level code.
    pub top_level: Vec<StmtId>,
    pub exprs: PrimaryMap<ExprId, Expr>,
    pub stmts: PrimaryMap<StmtId, Stmt>,
    pub items: PrimaryMap<ItemId, Item>,
    pub types: PrimaryMap<TypeExprId, TypeExpr>,
    pub patterns: PrimaryMap<PatternId, Pattern>,
}

impl SyntaxTree {
    pub fn new(file: FileId) -> Self {
        Self {
            file,
            top_level: Vec::new(),
            exprs: PrimaryMap::new(),
            stmts: PrimaryMap::new(),
            items: PrimaryMap::new(),
            types: PrimaryMap::new(),
            patterns: PrimaryMap::new(),
        }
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
                &self.$field[id]
            }
        }

        impl IndexMut<$id> for SyntaxTree {
            fn index_mut(&mut self, id: $id) -> &mut $node {
                &mut self.$field[id]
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
