//! Tells from names alone that most variables of top-level code cannot be used before they have a value.

use apus_source::{Name, Span};
use apus_syntax::{ExprKind, ItemKind, StmtKind};
use apus_types::{DeclId, Program};
use rustc_hash::FxHashMap;

use crate::Checker;

impl Checker<'_> {
    pub(crate) fn name_precedes_value(&self, variable: DeclId) -> bool {
        let first_uses = self.declarations.first_uses.get_or_init(|| self.first_uses());
        let has_value = self.variable_syntax(variable).is_some_and(|syntax| syntax.initializer.is_some());
        let first_use = first_uses.get(&self.decl(variable).name);
        !has_value || first_use.zip(self.item(variable)).is_some_and(|(&at, item)| at < item.span.end)
    }

    /// For each name in the main module, where top-level code may first reach it: 0 if it is in a declaration.
    fn first_uses(&self) -> FxHashMap<Name, u32> {
        let mut first_uses = FxHashMap::default();
        for &file in self.files_of_module(self.main_module()) {
            let tree = self.tree(file);
            let runs_in_order = |kind: &StmtKind| match *kind {
                StmtKind::Item(item) => match &tree[item].kind {
                    ItemKind::Variable { bindings, .. } => {
                        tree[item].attributes.is_empty() && bindings.iter().all(|it| it.accessors.is_empty())
                    }
                    _ => false,
                },
                _ => true,
            };
            let statements = tree.top_level.iter().map(|&statement| &tree[statement]);
            let in_order: Vec<Span> = statements
                .filter(|statement| self.is_main_file(file) && runs_in_order(&statement.kind))
                .map(|statement| statement.span)
                .collect();
            for expr in tree.exprs.values() {
                let (ExprKind::Name(name) | ExprKind::Member { name, .. }) = &expr.kind else { continue };
                let start = expr.span.start;
                let around = in_order.get(in_order.partition_point(|span| span.end <= start));
                let at = if around.is_some_and(|span| span.start <= start) { start } else { 0 };
                first_uses
                    .entry(name.name)
                    .and_modify(|first: &mut u32| *first = at.min(*first))
                    .or_insert(at);
            }
        }
        first_uses
    }
}
