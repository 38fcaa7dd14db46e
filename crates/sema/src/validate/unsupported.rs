//! Names the features of declarations that parse but cannot be compiled.

use apus_syntax::{Attribute, AttributeArguments, ItemKind, NominalKind};
use apus_types::{DeclId, Program};

use crate::{Checker, Scope};

impl Checker<'_> {
    pub(crate) fn check_features(&self, decl: DeclId) {
        let (Some(item), scope) = (self.item(decl), self.entry(decl).outer) else { return };
        let span = self.decl(decl).span;
        if matches!(&item.kind, ItemKind::Nominal(nominal) if nominal.kind == NominalKind::Actor) {
            self.unsupported(span, "actors");
        }
        if self.decl(decl).parent.is_some() && !self.decl(decl).is_static && self.shares_initializer(decl) {
            self.unsupported(item.span, "several instance properties that take their values from one call");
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
        item.attributes.iter().for_each(|attribute| self.check_custom_attribute(scope, attribute, false));
        for attribute in self.parameter_syntax(decl).iter().flat_map(|parameter| &parameter.attributes) {
            self.check_custom_attribute(scope, attribute, true);
        }
    }

    /// The wrappers of properties have been applied, and are not among the attributes that are left.
    fn check_custom_attribute(&self, scope: Scope, attribute: &Attribute, is_on_parameter: bool) {
        // Without concurrency, all code runs on the main actor.
        if matches!(attribute.arguments, AttributeArguments::Builtin(_)) || attribute.name.name == "MainActor"
        {
            return;
        }
        let is_marked =
            |name| self.attribute_nominal(scope, attribute).is_some_and(|ty| self.has_attribute(ty, name));
        if self.is_testing_attribute(scope, attribute.name.name) {
            return;
        }
        if is_marked("globalActor") {
            self.unsupported(attribute.span, "global actors");
        } else if is_marked("propertyWrapper") {
            if !is_on_parameter {
                self.error(attribute.span, "a property wrapper applies only to a parameter, or to one stored 'var' in a type or a function");
            }
        } else if !is_marked("resultBuilder") {
            self.error(attribute.span, format!("there is no attribute named '@{}'", attribute.name.name));
        }
    }
}
