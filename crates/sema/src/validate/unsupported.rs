//! Names the features of declarations that parse but cannot be compiled.

use apus_syntax::{AccessorKind, Attribute, AttributeArguments, GenericParameterKind, ItemKind, NominalKind};
use apus_types::{DeclId, Program};

use crate::{Checker, Scope};

impl Checker<'_> {
    pub(crate) fn check_features(&self, decl: DeclId) {
        let (Some(item), scope) = (self.item(decl), self.entry(decl).outer) else { return };
        let span = self.decl(decl).span;
        if matches!(&item.kind, ItemKind::Nominal(nominal) if nominal.kind == NominalKind::Actor) {
            self.unsupported(span, "actors");
        }
        let accessors = self.written_accessors(decl);
        let mut effects = self
            .signature_syntax(decl)
            .map(|it| it.effects)
            .into_iter()
            .chain(accessors.iter().map(|it| it.effects));
        if effects.any(|effects| effects.is_async) {
            self.unsupported(span, "'async' functions");
        }
        if let Some(accessor) = accessors.iter().find(|accessor| accessor.kind == AccessorKind::Init) {
            self.unsupported(accessor.span, "'init' accessors");
        }
        for parameter in self.generics_syntax(decl).iter().flat_map(|generics| &generics.parameters) {
            match parameter.kind {
                GenericParameterKind::Type => {}
                GenericParameterKind::Pack => self.unsupported(parameter.name.span, "parameter packs"),
                GenericParameterKind::Value => {
                    self.unsupported(parameter.name.span, "integer generic parameters")
                }
            }
        }
        let of_parameters = self.parameter_syntax(decl).iter().flat_map(|parameter| &parameter.attributes);
        item.attributes
            .iter()
            .chain(of_parameters)
            .for_each(|attribute| self.check_custom_attribute(scope, attribute));
    }

    /// The wrappers that can be applied are gone by now.
    pub(crate) fn check_custom_attribute(&self, scope: Scope, attribute: &Attribute) {
        // Without concurrency, all code runs on the main actor.
        if matches!(attribute.arguments, AttributeArguments::Builtin(_)) || attribute.name.name == "MainActor"
        {
            return;
        }
        let is_marked =
            |name| self.attribute_type(scope, attribute).is_some_and(|ty| self.has_attribute(ty, name));
        if is_marked("resultBuilder") {
            self.unsupported(attribute.span, "result builders");
        } else if is_marked("globalActor") {
            self.unsupported(attribute.span, "global actors");
        } else if is_marked("propertyWrapper") {
            self.unsupported(attribute.span, "property wrappers on anything but a stored 'var' of a type");
        } else {
            self.error(attribute.span, format!("there is no attribute named '@{}'", attribute.name.name));
        }
    }
}
