//! What can change the code of a module from outside it and its imports.
//!
//! One checker sees the whole program. It hides most of what later modules add to a type, but conformances, member
//! types and operators are in one table for all, and a property is dispatched only if something overrides it.
//! Whoever keeps the results for a module must tell apart the programs in which these differ.

use apus_syntax::ItemKind;
use apus_types::{DeclId, ModuleId, Program};

use crate::Checker;

pub struct Influence {
    /// The module that exerts it, where those that import that one have it in their sources anyway.
    source: Option<ModuleId>,
    /// It bears only on modules that see all of these.
    subjects: Vec<ModuleId>,
    /// The modules of the library are written together, and none changes the code of another.
    reaches_library: bool,
    /// Differs where the influence does.
    pub text: String,
}

impl Checker<'_> {
    /// The module and those that it imports, directly or not, in the order of their names.
    pub fn modules_in_sight(&self, module: ModuleId) -> Vec<ModuleId> {
        let mut modules = Vec::from_iter(self.module_entry(module).dependencies.iter().copied());
        modules.sort_by_key(|&module| self.module(module).name);
        modules
    }

    pub fn influences(&self) -> Vec<Influence> {
        let mut all = Vec::new();
        let is_added = |module| !self.module(module).is_library && module != self.main_module();
        let has_added = self.module_ids().any(is_added);
        for module in self.module_ids().filter(|&module| has_added || module == self.main_module()) {
            let extensions =
                self.module_entry(module).top_level.all.iter().filter(|&&it| self.is_extension(it));
            extensions.for_each(|&extension| self.add_extension_influences(extension, &mut all));
            if is_added(module) {
                self.add_operator_influences(module, &mut all);
            }
        }
        let overridden = self.overridden_storage();
        let on_users = |subjects, text| Influence { source: None, subjects, reaches_library: false, text };
        for &member in overridden.members.iter().filter(|&&member| !self.program().is_library(member)) {
            let module = self.decl(member).module;
            all.push(on_users(
                vec![module],
                format!("{} {:?}", self.module(module).name, self.path_of(member)),
            ));
        }
        all.extend(overridden.local_names.iter().map(|name| on_users(Vec::new(), name.to_string())));
        all
    }

    pub fn bears_on(&self, influence: &Influence, module: ModuleId) -> bool {
        let in_sight = &self.module_entry(module).dependencies;
        (influence.reaches_library || !self.module(module).is_library)
            && influence.source.is_none_or(|source| !in_sight.contains(&source))
            && influence.subjects.iter().all(|subject| in_sight.contains(subject))
    }

    fn add_extension_influences(&self, extension: DeclId, all: &mut Vec<Influence>) {
        let module_of = |decl| self.decl(decl).module;
        let source = module_of(extension);
        let Some(nominal) = self.extended_nominal(extension).filter(|&it| module_of(it) != source) else {
            return;
        };
        let mut add = |other: DeclId, written: DeclId| {
            let text = self.item(written).map_or("", |item| self.sources().text(item.span));
            all.push(Influence {
                source: Some(source),
                subjects: vec![module_of(nominal), module_of(other)],
                reaches_library: !self.module(source).is_library,
                text: format!("{} {} {text}", self.decl(nominal).name, self.decl(other).name),
            });
        };
        if !self.inherited_syntax(extension).is_empty() && !self.decl(nominal).is_protocol() {
            let stated = self.own_conformances(nominal).iter().filter(|it| it.context == extension);
            stated.filter(|it| !self.always_holds(it.protocol)).for_each(|it| add(it.protocol, extension));
        }
        // A new member type matters where the name has a meaning already.
        for &member in &self.type_members(extension).all {
            let name = self.decl(member).name;
            let namesakes = self.module_ids().flat_map(|it| self.module_entry(it).top_level.named(name));
            namesakes.for_each(|&namesake| add(namesake, member));
            let protocols = match self.decl(nominal).is_protocol() {
                true => self.protocol_closure(nominal),
                false => self.all_protocols(nominal),
            };
            let inherited = protocols.iter().flat_map(|&protocol| self.written_types(protocol, name));
            inherited.for_each(|namesake| add(namesake, member));
        }
    }

    fn add_operator_influences(&self, module: ModuleId, all: &mut Vec<Influence>) {
        for tree in self.module_entry(module).files.iter().map(|&file| self.tree(file)) {
            let items = tree.top_level_items().map(|item| &tree[item]);
            let is_operator =
                |kind: &ItemKind| matches!(kind, ItemKind::Operator { .. } | ItemKind::PrecedenceGroup(_));
            all.extend(items.filter(|item| is_operator(&item.kind)).map(|item| Influence {
                source: Some(module),
                subjects: Vec::new(),
                reaches_library: false,
                text: self.sources().text(item.span).to_owned(),
            }));
        }
    }
}
