//! The members of one name that are written in a type or protocol and in its extensions.

use std::cell::RefCell;

use apus_source::Name;
use apus_types::DeclId;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::Checker;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum MemberKind {
    Type,
    Value,
}

/// Joins the members of a type's contexts, so that a lookup need not ask each of its extensions.
#[derive(Default)]
struct Index {
    /// How many of the contexts are in it.
    covered: usize,
    by_name: FxHashMap<Name, SmallVec<[DeclId; 2]>>,
}

#[derive(Default)]
pub(super) struct WrittenMembers(RefCell<FxHashMap<(DeclId, MemberKind), Index>>);

impl Checker<'_> {
    pub(crate) fn written_types(&self, nominal: DeclId, name: Name) -> Vec<DeclId> {
        self.written_members(nominal, MemberKind::Type, name)
    }

    pub(crate) fn written_values(&self, nominal: DeclId, name: Name) -> Vec<DeclId> {
        self.written_members(nominal, MemberKind::Value, name)
    }

    fn written_members(&self, nominal: DeclId, kind: MemberKind, name: Name) -> Vec<DeclId> {
        let indexes = &self.lookups.written.0;
        let (covered, mut found) = match indexes.borrow().get(&(nominal, kind)) {
            Some(index) => (index.covered, index.by_name.get(&name).map_or(Vec::new(), |it| it.to_vec())),
            None => (0, Vec::new()),
        };
        for (position, context) in (covered..).map_while(|it| Some((it, self.context_at(nominal, it)?))) {
            // Declaring members looks up names, so this may be a context whose members are not all known yet.
            let Some(members) = self.members_of_kind(context, kind) else { continue };
            found.extend(members.named(name));
            let mut indexes = indexes.borrow_mut();
            let index = indexes.entry((nominal, kind)).or_default();
            if index.covered == position {
                index.covered += 1;
                for (&name, decls) in &members.by_name {
                    index.by_name.entry(name).or_default().extend_from_slice(decls);
                }
            }
        }
        found
    }
}
