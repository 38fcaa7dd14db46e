//! Names the features of declarations that parse but cannot be compiled.

use apus_syntax::{Attribute, AttributeArguments};
use apus_types::{DeclId, Program};

use crate::{Checker, Scope};

impl Checker<'_> {
    pub(crate) fn check_features(&self, decl: DeclId) {
        let (Some(item), scope) = (self.item(decl), self.entry(decl).outer) else { return };
        if self.decl(decl).parent.is_some() && !self.decl(decl).is_static && self.shares_initializer(decl) {
            self.unsupported(item.span, "several instance properties that take their values from one call");
        }
        item.attributes.iter().for_each(|attribute| self.check_custom_attribute(scope, attribute, false));
        for attribute in self.parameter_syntax(decl).iter().flat_map(|parameter| &parameter.attributes) {
            self.check_custom_attribute(scope, attribute, true);
        }
    }

    /// The wrappers of properties have been applied, and are not among the attributes that are left.
    fn check_custom_attribute(&self, scope: Scope, attribute: &Attribute, is_on_parameter: bool) {
        if matches!(attribute.arguments, AttributeArguments::Builtin(_)) {
            return;
        }
        let is_marked =
            |name| self.attribute_nominal(scope, attribute).is_some_and(|ty| self.has_attribute(ty, name));
        if self.is_testing_attribute(scope, attribute.name.name) {
            return;
        }
        if is_marked("propertyWrapper") {
            if !is_on_parameter {
                self.error(attribute.span, "a property wrapper applies only to a parameter, or to one stored 'var' in a type or a function");
            }
        } else if !is_marked("resultBuilder") && !is_marked("globalActor") {
            self.error(attribute.span, format!("there is no attribute named '@{}'", attribute.name.name));
        }
    }
}
