//! Names for declarations that mean the same to every checker of the same sources.
//!
//! A `DeclId` counts declarations in the order in which queries made them. A path says which queries to ask.

use apus_source::{FileId, Name};
use apus_types::{AccessorKind, BodyOwner, DeclId, DeclKind, ModuleId, Program};
use serde::{Deserialize, Serialize};

use super::Origin;
use crate::Checker;

/// The way from a module or a declaration to a declaration in it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Step {
    TopLevel(u32),
    Type(u32),
    Value(u32),
    Accessor(AccessorKind),
    DerivedType(Name),
    /// A member that the compiler writes, by its position among those with the same name and labels.
    Implicit {
        name: Name,
        labels: Vec<Option<Name>>,
        position: u32,
    },
    /// By where its name starts. It is found by checking the body that it is in.
    Local(u32),
}

impl Checker<'_> {
    /// From its module. `None` for the helpers of property wrappers and tests, and other such hidden ones.
    pub fn path_of(&self, decl: DeclId) -> Option<Vec<Step>> {
        let around = self.path_parent(decl);
        let mut path = around.map_or(Some(Vec::new()), |around| self.path_of(around))?;
        path.push(self.step_to(decl)?);
        Some(path)
    }

    pub fn decl_at(&self, module: ModuleId, path: &[Step]) -> Option<DeclId> {
        path.iter().try_fold(None, |around, step| self.follow(module, around, step).map(Some))?
    }

    /// The file that has its text, which may be a synthesized one.
    pub fn file_of_decl(&self, decl: DeclId) -> FileId {
        self.entry(decl).outer.file
    }

    /// In order, without synthesized ones.
    pub fn files_of_module(&self, module: ModuleId) -> &[FileId] {
        &self.module_entry(module).files
    }

    /// Its parent, or for a local declaration the one whose body it is in.
    fn path_parent(&self, id: DeclId) -> Option<DeclId> {
        let decl = self.decl(id);
        let mut parents = std::iter::successors(decl.parent, |&parent| self.decl(parent).parent);
        parents.find(|&parent| !decl.is_local || !self.decl(parent).is_local)
    }

    fn step_to(&self, id: DeclId) -> Option<Step> {
        let decl = self.decl(id);
        if decl.is_local {
            return matches!(self.entry(id).origin, Origin::Item(_)).then_some(Step::Local(decl.span.start));
        }
        let position = |all: &[DeclId]| all.binary_search(&id).ok().map(|position| position as u32);
        let Some(parent) = decl.parent else {
            return position(&self.module_entry(decl.module).top_level.all).map(Step::TopLevel);
        };
        if let DeclKind::Accessor(kind) = decl.kind {
            return Some(Step::Accessor(kind));
        }
        let nominal = self.context_nominal(parent)?;
        if decl.is_type() {
            let is_derived = || self.derived_type(nominal, decl.name) == Some(id);
            return position(&self.type_members(parent).all)
                .map(Step::Type)
                .or_else(|| is_derived().then_some(Step::DerivedType(decl.name)));
        }
        position(&self.value_members(parent).all).map(Step::Value).or_else(|| {
            let position = self.implicit_members(nominal, decl.name, &decl.labels).position(|it| it == id)?;
            Some(Step::Implicit { name: decl.name, labels: decl.labels.clone(), position: position as u32 })
        })
    }

    fn follow(&self, module: ModuleId, around: Option<DeclId>, step: &Step) -> Option<DeclId> {
        let at = |all: &[DeclId], position: u32| all.get(position as usize).copied();
        match step {
            Step::TopLevel(position) => at(&self.module_entry(module).top_level.all, *position),
            Step::Type(position) => at(&self.type_members(around?).all, *position),
            Step::Value(position) => at(&self.value_members(around?).all, *position),
            Step::Accessor(kind) => self.decl(around?).storage()?.accessor(*kind),
            Step::DerivedType(name) => self.derived_type(self.context_nominal(around?)?, *name),
            Step::Implicit { name, labels, position } => {
                self.implicit_members(self.context_nominal(around?)?, *name, labels).nth(*position as usize)
            }
            Step::Local(start) => {
                for owner in around.map_or(vec![BodyOwner::Main], |around| self.bodies_of(around)) {
                    self.body(owner);
                }
                let root = self.root_of(around);
                let mut locals = (0..).map_while(|index| self.local_decl_under(root, index));
                locals
                    .find(|&local| self.decl(local).span.start == *start && self.path_parent(local) == around)
            }
        }
    }

    fn implicit_members(
        &self,
        nominal: DeclId,
        name: Name,
        labels: &[Option<Name>],
    ) -> impl Iterator<Item = DeclId> {
        let initializers = if name == "init" { self.implicit_initializers(nominal) } else { &[] };
        let all = initializers.iter().chain(self.derived_members(nominal, name)).copied();
        all.filter(move |&member| self.decl(member).labels == labels)
    }
}
