//! The rules of subclassing, overriding and class initializers.

use apus_source::{Diagnostic, Name};
use apus_syntax::ModifierKind;
use apus_types::{Access, DeclId, Program, Requirement, Type};

use crate::Checker;

impl Checker<'_> {
    pub(super) fn check_class(&self, class: DeclId) {
        let (decl, program) = (self.decl(class), self.program());
        if !decl.is_class() {
            return;
        }
        let initializers = self.inheritable_members(class, Name::from("init"));
        if !initializers.iter().any(|&it| self.is_designated(it))
            && let Some(property) = self.properties_without_value(class).next()
        {
            let property = self.decl(self.wrapped_property(property));
            let diagnostic =
                Diagnostic::error(decl.span, format!("class '{}' has no initializers", decl.name));
            let note = format!("'{}' has no initial value, so none can be provided", property.name);
            return self.diagnostics().report(diagnostic.with_note(property.span, note));
        }
        let Some(superclass) = self.superclass_decl(class) else { return };
        let above = self.decl(superclass);
        if above.is_final {
            self.error(decl.span, format!("'{}' is final, so it cannot be subclassed", above.name));
        } else if !self.is_open_to(class, superclass) {
            self.error(
                decl.span,
                format!("'{}' is not open, so it cannot be subclassed outside its module", above.name),
            );
        }
        for required in self.inheritable_members(superclass, Name::from("init")) {
            let is_provided = |&own: &DeclId| own == required || self.overridden(own) == Some(required);
            if self.is_required(required) && !initializers.iter().any(is_provided) {
                let message =
                    format!("'{}' must provide the required '{}'", decl.name, program.full_name(required));
                let diagnostic = Diagnostic::error(decl.span, message);
                self.diagnostics()
                    .report(diagnostic.with_note(self.decl(required).span, "it is declared here"));
            }
        }
    }

    /// Whether access control lets `decl` subclass or override `above`.
    fn is_open_to(&self, decl: DeclId, above: DeclId) -> bool {
        let above = self.decl(above);
        above.access == Access::Open
            || self.program().is_library(decl)
            || self.sees_internals(self.scope_of(decl), above.module)
    }

    pub(super) fn is_required(&self, initializer: DeclId) -> bool {
        self.decl(initializer).initializer().is_some_and(|it| it.is_required)
    }

    pub(super) fn check_override(&self, member: DeclId) {
        let program = self.program();
        if !program.owner(member).is_some_and(|owner| self.decl(owner).is_class()) {
            return;
        }
        let is_marked = self.modifier(member, ModifierKind::Override).is_some();
        let error = |problem: &str| {
            Diagnostic::error(self.decl(member).span, format!("'{}' {problem}", program.full_name(member)))
        };
        let diagnostic = match self.overridden(member) {
            None if is_marked && !self.has_broken_superclass(member) => {
                error("is marked 'override' but matches no member of a superclass")
            }
            None => return,
            Some(above) => {
                let Some(problem) = self.override_problem(member, above, is_marked) else { return };
                error(problem).with_note(self.decl(above).span, "the overridden member is declared here")
            }
        };
        self.diagnostics().report(diagnostic);
    }

    /// Whether the class of `member` names a superclass that has been reported as wrong.
    fn has_broken_superclass(&self, member: DeclId) -> bool {
        self.program().owner(member).is_some_and(|class| {
            let first = self.inherited_syntax(class).first();
            first.is_some_and(|&ty| self.resolve_structurally(self.scope_of(class), ty).has_error())
        })
    }

    /// Judges a conformance that is asked of the class's generic parameters alone, or of the member's own alone.
    fn requires_more(&self, member: DeclId, above: DeclId) -> bool {
        let (class, outer_count) =
            (self.decl(member).parent, |it: DeclId| self.identity_args(self.decl(it).parent).len());
        let is_conformance = |requirement: &&Requirement| matches!(requirement, Requirement::Conforms(..));
        let (own, original) = (&self.signature(member).requirements, &self.signature(above).requirements);
        if !self.has_own_params(member) {
            return self.where_clause(above).is_empty()
                && own.iter().filter(is_conformance).any(|&it| !self.satisfies(it, class));
        }
        // Other requirements tie the two kinds of parameters together.
        if !original.iter().all(|it| is_conformance(&it)) {
            return false;
        }
        let own_args = self.identity_args(Some(above)).into_iter().skip(outer_count(above));
        let args: Vec<Type> =
            std::iter::repeat_n(Type::error(), outer_count(member)).chain(own_args).collect();
        own.iter().filter(is_conformance).any(|requirement| {
            let mut is_own = true;
            let seen_from_above = requirement.map_types(|ty| {
                let ty = ty.replace_params(&args);
                is_own &= !ty.has_error();
                self.reduce(ty, Some(above))
            });
            is_own && !self.satisfies(seen_from_above, Some(above))
        })
    }

    fn override_problem(&self, member: DeclId, above: DeclId, is_marked: bool) -> Option<&'static str> {
        let (decl, original) = (self.decl(member), self.decl(above));
        let is_in_extension =
            |decl: &apus_types::Decl| decl.parent.is_some_and(|parent| self.is_extension(parent));
        let is_settable = |decl: &apus_types::Decl| decl.storage().is_some_and(|storage| storage.is_settable);
        let is_initializer = decl.initializer().is_some();
        let is_failable = |decl: &apus_types::Decl| decl.initializer().is_some_and(|it| it.is_failable);
        let args = self.args_seen_from_subclass(member, above);
        let allowed =
            self.map_callable(self.callable(above).clone(), |ty| self.substitute(ty, &args, Some(member)));
        Some(if self.is_required(above) && !self.is_required(member) {
            "replaces a required initializer, so it must be marked 'required'"
        } else if original.is_final || original.storage().is_some_and(|storage| storage.is_let) {
            "cannot override a member that is final, static or constant"
        } else if decl.storage().is_some_and(|storage| storage.is_stored) {
            "is stored, so it cannot override a property of a superclass"
        } else if !is_marked && !self.is_required(above) {
            "replaces a member of a superclass, so it must be marked 'override'"
        } else if !is_initializer && (is_in_extension(decl) || is_in_extension(original)) {
            "cannot override: members in extensions neither override nor are overridden"
        } else if !is_initializer && !self.is_open_to(member, above) {
            "cannot override a member of another module that is not open"
        } else if !self.throws_no_more(self.callable(member), &allowed) {
            "throws what the member that it overrides does not"
        } else if (!is_initializer || self.is_required(above)) && self.requires_more(member, above) {
            "requires more of its generic arguments than the member that it overrides"
        } else if !is_initializer && decl.access < self.required_access(self.program().owner(member)?, above)
        {
            "must be as visible as the member that it overrides"
        } else if is_failable(decl) && !is_failable(original) {
            "can fail, and the initializer that it overrides cannot"
        } else if is_settable(original)
            && self.is_setter_accessible(self.scope_of(member), above)
            && !is_settable(decl)
        {
            "overrides something that can be set, so it needs a setter"
        } else if !is_settable(original) && decl.storage().is_some_and(|storage| storage.has_observers()) {
            "cannot observe a property that is never set"
        } else {
            return None;
        })
    }
}
