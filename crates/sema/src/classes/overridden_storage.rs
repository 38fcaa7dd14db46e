//! The properties and subscripts that the program overrides, found without checking a body.

use apus_source::Name;
use apus_syntax::{Item, ItemKind, ModifierKind, SyntaxTree};
use apus_types::{DeclId, Program};
use indexmap::IndexSet;
use rustc_hash::FxHashSet;

use crate::Checker;

#[derive(Default)]
pub(crate) struct OverriddenStorage {
    pub members: IndexSet<DeclId>,
    /// What local classes override. Only the body around such a class knows its superclass.
    pub local_names: IndexSet<Name>,
}

impl Checker<'_> {
    pub(crate) fn overridden_storage(&self) -> &OverriddenStorage {
        let compute = || {
            let mut found = OverriddenStorage::default();
            for module in self.module_ids().filter(|&module| !self.module(module).is_library) {
                let entry = self.module_entry(module);
                let mut overrides = FxHashSet::default();
                entry
                    .top_level
                    .all
                    .iter()
                    .for_each(|&decl| self.find_overrides(decl, &mut overrides, &mut found));
                for tree in entry.files.iter().map(|&file| self.tree(file)) {
                    let local = tree.items.values().filter(|item| is_override(item));
                    for item in local.filter(|item| !overrides.contains(&item.span)) {
                        found.local_names.extend(storage_names(tree, item));
                    }
                }
            }
            found
        };
        self.classes.overridden_storage.get_or_init(compute)
    }

    fn find_overrides(
        &self,
        context: DeclId,
        overrides: &mut FxHashSet<apus_source::Span>,
        found: &mut OverriddenStorage,
    ) {
        if self.context_nominal(context).is_none() {
            return;
        }
        for &nested in &self.type_members(context).all {
            self.find_overrides(nested, overrides, found);
        }
        let tree = self.tree(self.file_of_decl(context));
        if !self.member_items(context).iter().any(|&item| is_override(&tree[item])) {
            return;
        }
        for &member in &self.value_members(context).all {
            if let Some(item) = self.item(member).filter(|item| is_override(item)) {
                overrides.insert(item.span);
                found
                    .members
                    .extend(std::iter::successors(self.overridden(member), |&it| self.overridden(it)));
            }
        }
    }
}

fn is_override(item: &Item) -> bool {
    matches!(item.kind, ItemKind::Variable { .. } | ItemKind::Subscript(_))
        && item.has_modifier(ModifierKind::Override)
}

fn storage_names(tree: &SyntaxTree, item: &Item) -> Vec<Name> {
    match &item.kind {
        ItemKind::Variable { bindings, .. } => {
            bindings.iter().flat_map(|it| tree.bindings(it.pattern)).map(|(_, ident)| ident.name).collect()
        }
        ItemKind::Subscript(subscript) => vec![subscript.name.name],
        _ => Vec::new(),
    }
}
