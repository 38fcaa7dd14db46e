//! What wrappers and result builders change about a struct's memberwise initializer.

use apus_source::Name;
use apus_syntax::{ExprId, ExprKind};
use apus_types::{Access, DeclId, Program};

use super::quoted;
use super::wrappers::Role;
use crate::lookup::access_keyword;
use crate::{BodySyntax, Checker};

impl Checker<'_> {
    /// The property that the user wrote, given its storage; any other is its own.
    pub(crate) fn wrapped_property(&self, property: DeclId) -> DeclId {
        self.synthesis.wrapped.get(property).map_or(property, |(_, wrapped)| wrapped.value)
    }

    /// The storage of a wrapped property; any other is its own.
    pub(crate) fn backing_property(&self, property: DeclId) -> DeclId {
        self.synthesis.wrapped.get(property).map_or(property, |(_, wrapped)| wrapped.storage)
    }

    /// The property whose type the memberwise initializer takes for a stored one: the wrapped value where the
    /// wrapper can be made from one.
    pub(crate) fn memberwise_stand_in(&self, stored: DeclId) -> DeclId {
        let by_value = self.synthesis.wrapped.get(stored).filter(|(_, wrapped)| {
            self.wrappable_binding(wrapped.scope, wrapped.item).is_some_and(|(item, binding)| {
                let is_preset = self.decl(stored).storage().is_some_and(|storage| storage.has_initial_value);
                let wrappers = self.wrappers(wrapped.scope, &item.attributes);
                let is_nil =
                    |value: ExprId| matches!(self.tree(wrapped.scope.file)[value].kind, ExprKind::Nil);
                if binding.initializer.is_some_and(is_nil) && self.has_initializer_for_nil(&wrappers[0]) {
                    return false;
                }
                binding.initializer.is_some()
                    || wrappers.iter().all(|it| self.can_wrap_value(it))
                        && !(is_preset && wrappers[0].arguments.is_some())
            })
        });
        by_value.map_or(stored, |(_, wrapped)| wrapped.value)
    }

    pub(crate) fn memberwise_label(&self, property: DeclId) -> Name {
        self.decl(self.wrapped_property(property)).name
    }

    /// An expression for what a property starts as, where its wrapper is made with no value.
    fn value_of_preset_wrapper(&self, property: DeclId) -> Option<String> {
        let &(_, wrapped) = self.synthesis.wrapped.get(property).filter(|(role, _)| *role == Role::Value)?;
        let (_, binding) = self.wrappable_binding(wrapped.scope, wrapped.item)?;
        let storage = self.variable_syntax(wrapped.storage).filter(|_| binding.initializer.is_none())?;
        Some(format!(
            "{}.wrappedValue",
            self.sources().text(self.tree(storage.scope.file)[storage.initializer?].span)
        ))
    }

    /// Whether the memberwise initializer has a default for the property.
    pub(crate) fn has_memberwise_default(&self, property: DeclId) -> bool {
        self.decl(self.backing_property(property)).storage().is_some_and(|storage| storage.has_initial_value)
            && !self.is_built(property)
    }

    /// The initial value as the user wrote it.
    pub(crate) fn wrapped_initial_value(&self, property: DeclId) -> Option<BodySyntax<'_>> {
        let &(_, wrapped) = self.synthesis.wrapped.get(property).filter(|(role, _)| *role == Role::Value)?;
        let (_, binding) = self.wrappable_binding(wrapped.scope, wrapped.item)?;
        let scope = self.scope_of(wrapped.storage).in_file(wrapped.scope.file);
        Some(BodySyntax::Expr { scope, expr: binding.initializer? })
    }

    /// Whether the memberwise initializer takes a builder's closure for the property, and calls it.
    pub(crate) fn is_built(&self, property: DeclId) -> bool {
        self.written_builder(property).is_some() && self.value_type(property).as_function().is_none()
    }

    /// Whether the memberwise initializer takes an autoclosure for the property, as its wrapper does.
    pub(crate) fn is_delayed(&self, property: DeclId) -> bool {
        let Some(&(Role::Value, wrapped)) = self.synthesis.wrapped.get(property) else { return false };
        let Some((wrapper, _)) = self.value_type(wrapped.storage).as_nominal() else { return false };
        let delays = |initializer: DeclId| {
            let mut params = self.callable(initializer).params.iter();
            params
                .any(|it| it.label.is_some_and(|label| label == "wrappedValue") && it.passing.is_autoclosure)
        };
        self.inheritable_members(wrapper, Name::from("init")).into_iter().any(delays)
    }

    /// A memberwise initializer with a body takes an optional for such a property.
    pub(crate) fn is_lazy(&self, property: DeclId) -> bool {
        self.decl(property).storage().is_some_and(|storage| storage.is_lazy)
    }

    /// A memberwise initializer with a body, if any of the properties is wrapped or built.
    pub(crate) fn synthesize_wrapping_initializer(
        &self,
        nominal: DeclId,
        properties: &[DeclId],
        access: Access,
    ) -> Option<DeclId> {
        properties
            .iter()
            .find(|&&property| self.synthesis.wrapped.get(property).is_some() || self.is_built(property))?;
        let (mut parameters, mut body, mut once_complete) = (Vec::new(), String::new(), String::new());
        for &property in properties {
            let label = quoted(self.memberwise_label(property));
            if self.is_lazy(property) {
                parameters.push(format!("{label}: _ = nil"));
                once_complete += &format!("if let {label} {{ self.{label} = {label} }}\n");
                continue;
            }
            let default = self
                .value_of_preset_wrapper(property)
                .map_or_else(String::new, |value| format!(" = {value}"));
            parameters.push(format!("{label}: _{default}"));
            let (target, value) = match self.synthesis.wrapped.get(property) {
                Some(&(Role::Value, wrapped)) => {
                    let wrappers =
                        self.wrappers(wrapped.scope, &self.tree(wrapped.scope.file)[wrapped.item].attributes);
                    let value = if self.is_delayed(property) { format!("{label}()") } else { label };
                    (wrapped.storage, self.wrapping_call(wrapped.scope, &wrappers, value))
                }
                _ if self.is_built(property) => (property, format!("{label}()")),
                _ => (property, label),
            };
            body += &format!("self.{} = {value}\n", quoted(self.decl(target).name));
        }
        let text =
            format!("{} init({}) {{\n{body}{once_complete}}}", access_keyword(access), parameters.join(", "));
        self.synthesize_members(nominal, self.decl(nominal).span, text).pop()
    }
}
