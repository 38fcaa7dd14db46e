//! Memberwise, default and inherited initializers.

use apus_source::Name;
use apus_types::{Access, Decl, DeclId, DeclKind, Initializer, InitializerSource, Program};

use crate::Checker;
use crate::decls::Origin;

impl Checker<'_> {
    pub(crate) fn implicit_initializers(&self, nominal: DeclId) -> &[DeclId] {
        self.classes.implicit_initializers.list(nominal, || {
            let decl = self.decl(nominal);
            let written = self.value_members(nominal).named(Name::from("init"));
            match decl.kind {
                DeclKind::Struct if written.is_empty() && decl.attributes.primitive.is_none() => {
                    self.struct_initializers(nominal)
                }
                DeclKind::Class if !written.iter().any(|&it| self.is_designated(it)) => {
                    self.class_initializers(nominal)
                }
                _ => Vec::new(),
            }
        })
    }

    pub(crate) fn is_designated(&self, initializer: DeclId) -> bool {
        self.decl(initializer).initializer().is_some_and(|it| !it.is_convenience)
    }

    /// The stored properties that every designated initializer must set.
    pub(crate) fn properties_without_value(&self, nominal: DeclId) -> impl Iterator<Item = DeclId> {
        let lacks_value =
            |&property: &DeclId| self.decl(property).storage().is_some_and(|it| !it.has_initial_value);
        self.initialized_properties(nominal).into_iter().filter(lacks_value)
    }

    fn struct_initializers(&self, nominal: DeclId) -> Vec<DeclId> {
        let is_parameter = |&property: &DeclId| {
            self.decl(property).storage().is_some_and(|it| !(it.is_let && it.has_initial_value))
        };
        let stored = self.initialized_properties(nominal).into_iter().filter(is_parameter);
        let properties: Vec<DeclId> = stored.map(|property| self.memberwise_stand_in(property)).collect();
        let has_default = !properties.is_empty() && self.properties_without_value(nominal).next().is_none();
        let default = has_default.then(|| self.declare_memberwise(nominal, Vec::new()));
        default.into_iter().chain([self.declare_memberwise(nominal, properties)]).collect()
    }

    fn declare_memberwise(&self, nominal: DeclId, properties: Vec<DeclId>) -> DeclId {
        let narrowest =
            properties.iter().map(|&property| self.decl(self.wrapped_property(property)).access).min();
        let access = narrowest.unwrap_or(Access::Internal).min(Access::Internal);
        let initializer =
            self.synthesize_wrapping_initializer(nominal, &properties, access).unwrap_or_else(|| {
                let kind = DeclKind::Initializer(Initializer {
                    source: InitializerSource::Memberwise,
                    ..Initializer::default()
                });
                let labels = properties.iter().map(|&property| Some(self.decl(property).name)).collect();
                let decl = Decl { labels, access, ..self.new_implicit(nominal, Name::from("init"), kind) };
                self.add_decl(decl, Origin::Implicit, self.scope_of(nominal))
            });
        self.classes.memberwise_properties.set(initializer, properties);
        initializer
    }

    fn class_initializers(&self, class: DeclId) -> Vec<DeclId> {
        if self.properties_without_value(class).next().is_some() {
            return Vec::new();
        }
        let written = self.written_values(class, Name::from("init"));
        let Some(superclass) = self.superclass_decl(class) else {
            let has_plain = written.iter().any(|&it| self.decl(it).labels.is_empty());
            return Vec::from_iter((!has_plain).then(|| self.declare_memberwise(class, Vec::new())));
        };
        let replaced: Vec<DeclId> = written.iter().filter_map(|&own| self.overridden(own)).collect();
        let inherited = self.designated_initializers(superclass, class).filter(|it| !replaced.contains(it));
        inherited.map(|original| self.declare_inherited(class, original)).collect()
    }

    /// Those of `superclass` that `class` can see.
    fn designated_initializers(&self, superclass: DeclId, class: DeclId) -> impl Iterator<Item = DeclId> {
        let all = self.own_members(superclass, Name::from("init")).into_iter();
        all.filter(move |&it| self.is_designated(it) && self.is_accessible(self.scope_of(class), it))
    }

    fn declare_inherited(&self, class: DeclId, original: DeclId) -> DeclId {
        let above = self.decl(original);
        let source = InitializerSource::Inherited(original);
        let kind = DeclKind::Initializer(Initializer { source, ..above.initializer().unwrap_or_default() });
        let decl = Decl {
            labels: above.labels.clone(),
            access: above.access,
            attributes: above.attributes.clone(),
            ..self.new_implicit(class, above.name, kind)
        };
        let inherited = self.add_decl(decl, Origin::Implicit, self.scope_of(class));
        let context_args = self.context_args(self.unreduced_self(class), original, Some(class));
        self.set_signature(inherited, self.transplant_signature(class, original, &context_args).0);
        inherited
    }

    /// A class that has every designated initializer of its superclass gets the convenience ones too.
    /// `above` are the superclass's initializers, and `own` the class's.
    pub(crate) fn inherited_convenience_initializers(
        &self,
        class: DeclId,
        mut above: Vec<DeclId>,
        own: &[DeclId],
    ) -> Vec<DeclId> {
        let replaced: Vec<DeclId> = own.iter().filter_map(|&it| self.overridden(it)).collect();
        let mut designated =
            self.superclass_decl(class).into_iter().flat_map(|it| self.designated_initializers(it, class));
        if !designated.all(|it| replaced.contains(&it)) {
            return Vec::new();
        }
        let is_hidden = |original: DeclId| {
            own.iter().any(|&it| {
                self.decl(it).labels == self.decl(original).labels
                    && self.override_types_match(it, original, true)
            })
        };
        above.retain(|&original| !self.is_designated(original) && !is_hidden(original));
        above
    }
}
