//! Finds what custom attributes name, and the result builder that applies to a body or a closure argument.

use apus_source::Name;
use apus_syntax::{Attribute, AttributeArguments, ItemKind, TypeExprKind};
use apus_types::{DeclId, DeclKind, InitializerSource, Program, Type};
use rustc_hash::FxHashSet;

use crate::{Checker, Scope};

impl Checker<'_> {
    /// For a function or a getter: its own, its storage's, or that of a requirement that it satisfies.
    pub(crate) fn result_builder(&self, id: DeclId) -> Option<Type> {
        if let Some(accessor) = self.accessor_syntax(id) {
            let is_getter = matches!(self.decl(id).kind, DeclKind::Accessor(apus_types::AccessorKind::Get));
            let storage = self.decl(id).parent.filter(|_| is_getter)?;
            return self.builder_among(id, &accessor.attributes).or_else(|| self.result_builder(storage));
        }
        self.written_builder(id).or_else(|| {
            let owner = self.program().owner(id).filter(|&owner| !self.decl(owner).is_protocol())?;
            let protocols = self.all_protocols(owner).iter().filter(|&&it| !self.program().is_library(it));
            let requirements =
                protocols.flat_map(|&protocol| self.value_members(protocol).named(self.decl(id).name));
            requirements.filter(|&&it| self.could_witness(it, id)).find_map(|&it| {
                Some(self.substitute(self.written_builder(it)?, &[self.self_type(id)], Some(id)))
            })
        })
    }

    /// For the parameter at that position, also of a memberwise or inherited initializer.
    pub(crate) fn parameter_builder(&self, decl: DeclId, index: usize) -> Option<Type> {
        if let Some(properties) = self.classes.memberwise_properties.get(decl) {
            return self.written_builder(*properties.get(index)?);
        }
        match self.decl(decl).initializer().map(|initializer| initializer.source) {
            Some(InitializerSource::Inherited(original)) => Some(self.substitute(
                self.parameter_builder(original, index)?,
                &self.args_seen_from_subclass(decl, original),
                Some(decl),
            )),
            _ => self.builder_among(decl, self.parameter_attributes(decl, index)),
        }
    }

    pub(crate) fn written_builder(&self, decl: DeclId) -> Option<Type> {
        self.builder_among(decl, &self.item(decl)?.attributes)
    }

    fn builder_among(&self, decl: DeclId, attributes: &[Attribute]) -> Option<Type> {
        let scope = self.scope_of(decl);
        let is_builder = |attribute: &&Attribute| {
            self.attribute_nominal(scope, attribute).is_some_and(|it| self.has_attribute(it, "resultBuilder"))
        };
        let AttributeArguments::Custom { ty, .. } = attributes.iter().find(is_builder)?.arguments else {
            return None;
        };
        Some(self.resolve_complete_type(scope, ty))
    }

    /// The type or protocol that a custom attribute names.
    pub(crate) fn attribute_nominal(&self, scope: Scope, attribute: &Attribute) -> Option<DeclId> {
        let AttributeArguments::Custom { ty, .. } = attribute.arguments else { return None };
        self.referenced_nominals(scope, ty).decls.first().copied()
    }

    /// False if no call of that name, or of a type of that name, can have a parameter with a result builder.
    pub(crate) fn may_take_builder(&self, name: Name) -> bool {
        let compute = || {
            let modules = || self.module_ids().filter(|&module| !self.module(module).is_library);
            let files = || modules().flat_map(|module| &self.module_entry(module).files);
            let mut names = FxHashSet::default();
            let mut type_names = Vec::new();
            let items = || files().flat_map(|&file| self.tree(file).items.values());
            let builders: FxHashSet<Name> = items()
                .filter_map(|item| match &item.kind {
                    ItemKind::Nominal(nominal) => item.attribute("resultBuilder").map(|_| nominal.name.name),
                    ItemKind::TypeAlias { name, .. } => Some(name.name),
                    _ => None,
                })
                .collect();
            let has_builder =
                |attributes: &[Attribute]| attributes.iter().any(|it| self.may_name(it, &builders));
            for item in items() {
                let (name, signature) = match &item.kind {
                    ItemKind::Function(function) | ItemKind::Initializer { function, .. } => {
                        (function.name, &function.signature)
                    }
                    ItemKind::Subscript(subscript) => (subscript.name, &subscript.signature),
                    ItemKind::Variable { .. } if has_builder(&item.attributes) => {
                        names.insert(Name::from("init"));
                        continue;
                    }
                    ItemKind::Nominal(nominal) => {
                        type_names.push(nominal.name.name);
                        continue;
                    }
                    ItemKind::TypeAlias { name, .. } => {
                        type_names.push(name.name);
                        continue;
                    }
                    _ => continue,
                };
                names.extend(
                    signature.parameters.iter().any(|it| has_builder(&it.attributes)).then_some(name.name),
                );
            }
            // Through aliases, inheritance and extensions, any type's name may reach such an initializer.
            if names.contains(&Name::from("init")) {
                let library = self.module_ids().flat_map(|module| &self.module_entry(module).top_level.all);
                type_names.extend(
                    library.map(|&decl| self.decl(decl)).filter(|decl| decl.is_type()).map(|decl| decl.name),
                );
                names.extend(type_names.into_iter().chain([Name::from("Self")]));
            }
            names
        };
        self.lookups.builder_takers.get_or_compute(compute).is_some_and(|names| names.contains(&name))
    }

    /// Whether it is a custom attribute whose type, however qualified, has one of these names.
    fn may_name(&self, attribute: &Attribute, names: &FxHashSet<Name>) -> bool {
        let AttributeArguments::Custom { ty, .. } = attribute.arguments else { return false };
        match &self.tree(attribute.span.file)[ty].kind {
            TypeExprKind::Named { name, .. } | TypeExprKind::Member { name, .. } => {
                names.contains(&name.name)
            }
            _ => false,
        }
    }
}
