//! The members written in one type, protocol or extension.
//!
//! Types are declared apart from the rest, and first: what a wrapped property declares depends on its
//! wrapper, which may be a type nested beside it.

use apus_source::Name;
use apus_syntax::{ItemId, ItemKind};
use apus_types::{DeclId, DeclKind, Program};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Site;
use crate::Checker;
use crate::lookup::MemberKind;

#[derive(Default)]
pub(crate) struct Members {
    /// In source order.
    pub all: Vec<DeclId>,
    pub by_name: FxHashMap<Name, SmallVec<[DeclId; 2]>>,
    /// The stored instance properties.
    pub stored: Vec<DeclId>,
    pub cases: Vec<DeclId>,
}

impl Members {
    pub fn named(&self, name: Name) -> &[DeclId] {
        self.by_name.get(&name).map_or(&[], |decls| decls)
    }

    pub(super) fn add(&mut self, checker: &Checker, id: DeclId) {
        let decl = checker.decl(id);
        self.all.push(id);
        match &decl.kind {
            DeclKind::Extension => return,
            DeclKind::Variable(storage) if storage.is_stored && !decl.is_static => self.stored.push(id),
            DeclKind::EnumCase { .. } => self.cases.push(id),
            _ => {}
        }
        self.by_name.entry(decl.name).or_default().push(id);
    }
}

impl Checker<'_> {
    /// Nested types, aliases and associated types.
    pub(crate) fn type_members(&self, context: DeclId) -> &Members {
        let compute = || {
            let (site, mut members) = (Site::at(self.scope_of(context)), Members::default());
            for &item in self.member_items(context) {
                if declares_type(&self.tree(site.scope.file)[item].kind) {
                    self.declare_item(site, item).into_iter().for_each(|decl| members.add(self, decl));
                }
            }
            members
        };
        self.declarations.type_members.get_or_compute(context, compute).unwrap_or_else(|| no_members())
    }

    /// Everything but types.
    pub(crate) fn value_members(&self, context: DeclId) -> &Members {
        let compute = || {
            let (site, mut members) = (Site::at(self.scope_of(context)), Members::default());
            self.actor_members(context).into_iter().for_each(|decl| members.add(self, decl));
            for &item in self.member_items(context) {
                let decls = match &self.tree(site.scope.file)[item].kind {
                    kind if declares_type(kind) => continue,
                    ItemKind::Extension(_) => continue,
                    ItemKind::EnumCases(_) => self.declare_cases(site, item, members.cases.len()),
                    _ => self.declare_wrapped(site, item).unwrap_or_else(|| self.declare_item(site, item)),
                };
                decls.into_iter().for_each(|decl| members.add(self, decl));
            }
            members
        };
        self.declarations.value_members.get_or_compute(context, compute).unwrap_or_else(|| no_members())
    }

    pub(crate) fn member_items(&self, context: DeclId) -> &[ItemId] {
        match self.item_kind(context) {
            Some(ItemKind::Nominal(nominal)) => &nominal.members,
            Some(ItemKind::Extension(extension)) => &extension.members,
            _ => &[],
        }
    }

    /// `None` while they are being declared.
    pub(crate) fn members_of_kind(&self, context: DeclId, kind: MemberKind) -> Option<&Members> {
        let (members, table) = match kind {
            MemberKind::Type => (self.type_members(context), &self.declarations.type_members),
            MemberKind::Value => (self.value_members(context), &self.declarations.value_members),
        };
        table.get(context).map(|_| members)
    }

    /// One of `contexts_of`.
    pub(crate) fn context_at(&self, nominal: DeclId, position: usize) -> Option<DeclId> {
        let Some(index) = position.checked_sub(1) else { return Some(nominal) };
        self.declarations.extensions.borrow().get(&nominal)?.get(index).copied()
    }
}

pub(super) fn declares_type(kind: &ItemKind) -> bool {
    matches!(kind, ItemKind::Nominal(_) | ItemKind::TypeAlias { .. } | ItemKind::AssociatedType { .. })
}

/// What a context has while its members are being declared.
fn no_members() -> &'static Members {
    static NONE: std::sync::LazyLock<Members> = std::sync::LazyLock::new(Members::default);
    &NONE
}
