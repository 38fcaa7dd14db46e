//! Computed properties that can initialize stored ones.

use apus_syntax::AttributeArguments;
use apus_types::{AccessorKind, DeclId, InitAccessor, Program};

use crate::Checker;

impl Checker<'_> {
    pub(crate) fn find_init_accessors(&self, nominal: DeclId) -> Vec<InitAccessor> {
        let of_member = |&property: &DeclId| {
            let accessor = self.decl(property).storage()?.accessor(AccessorKind::Init)?;
            let mut found =
                InitAccessor { property, accessor, initializes: Vec::new(), accesses: Vec::new() };
            let attributes = &self.accessor_syntax(accessor)?.attributes;
            let mut is_access = false;
            let restrictions =
                attributes.iter().filter(|attribute| attribute.name.name == "storageRestrictions");
            let words = restrictions.flat_map(|attribute| match &attribute.arguments {
                AttributeArguments::Builtin(words) => &words[..],
                AttributeArguments::Custom { .. } => &[],
            });
            for word in words {
                let field =
                    self.stored_properties(nominal).iter().find(|&&field| self.decl(field).name == word.name);
                match (word.name.as_str(), field) {
                    (_, Some(&field)) if is_access => found.accesses.push(field),
                    (_, Some(&field)) => found.initializes.push(field),
                    (label @ ("initializes" | "accesses"), _) => is_access = label == "accesses",
                    (":" | ",", _) => {}
                    (name, _) => {
                        self.error(word.span, format!("'{name}' is not a stored property of this type"))
                    }
                }
            }
            Some(found)
        };
        self.value_members(nominal).all.iter().filter_map(of_member).collect()
    }

    /// What an initializer gives values to, in source order: an `init` accessor's property stands for the
    /// stored properties that it initializes.
    pub(crate) fn initialized_properties(&self, nominal: DeclId) -> Vec<DeclId> {
        let accessors = self.find_init_accessors(nominal);
        let mut properties = self.stored_properties(nominal).to_vec();
        if !accessors.is_empty() {
            properties.retain(|field| accessors.iter().all(|accessor| !accessor.initializes.contains(field)));
            properties.extend(accessors.iter().map(|accessor| accessor.property));
            properties.sort_by_key(|&property| self.decl(property).span);
        }
        properties
    }
}
