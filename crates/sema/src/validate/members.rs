//! Where each kind of declaration may stand, and which modifiers and bodies it takes.

use apus_syntax::{self as syntax, Item, ItemKind, ModifierKind};
use apus_types::{Access, DeclId, DeclKind, Program, Reference, Storage};

use crate::Checker;

impl Checker<'_> {
    /// `context` is none at the top level.
    pub(super) fn check_placement(&self, context: Option<DeclId>, item: &Item) {
        let kind = context.map(|context| &self.decl(context).kind);
        let is_in_protocol = context.is_some_and(|context| self.is_in_protocol(context));
        let problem = match (&item.kind, kind) {
            (ItemKind::Macro { .. } | ItemKind::MacroExpansion(_), _) => {
                return self.unsupported(item.span, "macros");
            }
            (ItemKind::EnumCases(_), Some(DeclKind::Enum))
            | (ItemKind::AssociatedType { .. }, Some(DeclKind::Protocol))
            | (ItemKind::Deinitializer(_), Some(DeclKind::Class)) => return,
            (ItemKind::Deinitializer(_), Some(DeclKind::Struct))
                if context.is_some_and(|it| self.is_declared_noncopyable(it)) =>
            {
                return;
            }
            (ItemKind::EnumCases(_), _) => "a case belongs in the body of an enum",
            (ItemKind::AssociatedType { .. }, _) => "an associated type belongs in the body of a protocol",
            (ItemKind::Deinitializer(_), _) => {
                "'deinit' belongs in the body of a class or of a '~Copyable' struct"
            }
            (ItemKind::Initializer { .. }, None) => "an initializer belongs in a type",
            (ItemKind::Subscript(_), None) => "a subscript belongs in a type",
            (ItemKind::Nominal(_), Some(_)) if is_in_protocol => {
                "a type cannot be nested in a protocol or its extension"
            }
            (
                ItemKind::Import(_)
                | ItemKind::Extension(_)
                | ItemKind::Operator { .. }
                | ItemKind::PrecedenceGroup(_),
                Some(_),
            ) => "this declaration belongs at the top level of a file",
            _ => return,
        };
        self.error(item.span, problem);
    }

    pub(super) fn check_modifiers(&self, id: DeclId) {
        let Some(item) = self.item(id) else { return };
        for modifier in &item.modifiers {
            if let Some(place) = self.modifier_misplacement(id, modifier.kind) {
                self.error(
                    modifier.span,
                    format!("'{}' applies only to {place}", self.sources().text(modifier.span)),
                );
            }
        }
    }

    /// What the modifier is for, if `id` is not such a thing.
    fn modifier_misplacement(&self, id: DeclId, modifier: ModifierKind) -> Option<&'static str> {
        let (decl, owner) = (self.decl(id), self.program().owner(id));
        let is_in_class = owner.is_some_and(|owner| self.decl(owner).is_class());
        let is_initializer = decl.initializer().is_some();
        let is_deinitializer = matches!(decl.kind, DeclKind::Deinitializer);
        let stored = decl.storage().filter(|storage| storage.is_stored);
        let (is_allowed, place) = match modifier {
            ModifierKind::Static => (
                owner.is_some() && !decl.is_type() && !is_initializer && !is_deinitializer,
                "a method, property or subscript of a type",
            ),
            ModifierKind::Class => (
                is_in_class && stored.is_none() && !is_initializer && !is_deinitializer,
                "a method, computed property or subscript of a class",
            ),
            ModifierKind::Final => (is_in_class || decl.is_class(), "a class or a member of one"),
            ModifierKind::Override => {
                (is_in_class || self.program().is_requirement(id), "a member of a class")
            }
            ModifierKind::Required | ModifierKind::Convenience => {
                (is_in_class && is_initializer, "an initializer of a class")
            }
            ModifierKind::Mutating => (
                owner.is_some_and(|owner| !self.is_class_bound(owner) || !self.program().is_requirement(id))
                    && !is_in_class
                    && !decl.is_static
                    && matches!(decl.kind, DeclKind::Function),
                "an instance method of a struct, an enum or a protocol that they can adopt",
            ),
            ModifierKind::Lazy => (
                owner.is_some()
                    && !decl.is_static
                    && stored.is_some_and(|it| !it.is_let)
                    && self.has_initializer(id),
                "an instance 'var' with an initial value",
            ),
            ModifierKind::Indirect => (
                matches!(decl.kind, DeclKind::Enum | DeclKind::EnumCase { has_payload: true, .. }),
                "an enum or a case with associated values",
            ),
            ModifierKind::Access(syntax::AccessLevel::Open)
                if !(decl.is_class() || is_in_class && !decl.is_type() || self.is_extension(id)) =>
            {
                (false, "a class or a member of one")
            }
            ModifierKind::Access(_) => {
                (!self.program().is_requirement(id) || decl.is_type(), "what is not a protocol's requirement")
            }
            ModifierKind::SetterAccess(_) => {
                (decl.storage().is_some_and(|it| it.is_settable), "a property or subscript that can be set")
            }
            ModifierKind::Optional => {
                (false, "requirements of Objective-C protocols, which Linux does not have")
            }
            _ => return None,
        };
        (!is_allowed).then_some(place)
    }

    fn has_initializer(&self, variable: DeclId) -> bool {
        self.variable_syntax(variable).is_some_and(|syntax| syntax.initializer.is_some())
    }

    pub(super) fn check_member(&self, id: DeclId) {
        let decl = self.decl(id);
        let problem = match &decl.kind {
            DeclKind::Variable(storage) => {
                self.variable_problem(id, storage).or_else(|| self.accessor_problem(id))
            }
            DeclKind::Subscript(_) => self.accessor_problem(id),
            DeclKind::EnumCase { .. } => self.case_problem(id),
            _ => self.function_problem(id),
        };
        if let Some(problem) = problem {
            self.error(
                decl.span,
                format!("'{}' {problem}", self.program().full_name(self.wrapped_property(id))),
            );
        }
    }

    fn function_problem(&self, id: DeclId) -> Option<&'static str> {
        let decl = self.decl(id);
        let has_body = !matches!(self.body_syntax(apus_types::BodyOwner::Decl(id)), crate::BodySyntax::None);
        let is_requirement = self.program().is_requirement(id);
        let callable = self.callable(id);
        let takes_throwing = |param: &apus_types::Parameter| {
            let ty = self.program().wrapped_type(param.passing.ty).unwrap_or(param.passing.ty);
            ty.has_error()
                || param.passing.is_variadic
                || ty.as_function().is_some_and(|it| it.throws.is_some())
        };
        let is_in_class_extension = decl.parent.is_some_and(|it| self.is_extension(it))
            && self.program().owner(id).is_some_and(|owner| self.decl(owner).is_class());
        if is_requirement && has_body {
            Some("is a requirement, so it cannot have a body; put the body in an extension")
        } else if !is_requirement
            && !has_body
            && !decl.attributes.is_builtin
            && decl.attributes.external_name.is_none()
        {
            Some("needs a body")
        } else if is_requirement && callable.params.iter().any(|param| param.has_default) {
            Some("is a requirement, so it cannot have default arguments")
        } else if self.is_operator(id) && decl.is_local {
            Some("is an operator, so it belongs in a type or at the top level")
        } else if self.is_operator(id) && self.program().owner(id).is_some() && !decl.is_static {
            Some("is an operator inside a type, so it must be 'static'")
        } else if self.is_operator(id)
            && callable.params.len() != if self.fixity(id) == syntax::Fixity::Infix { 2 } else { 1 }
        {
            Some("must take two operands, or one if it is marked 'prefix' or 'postfix'")
        } else if callable.rethrows && !callable.params.iter().any(takes_throwing) {
            Some("is marked 'rethrows' but takes no function that throws")
        } else if is_in_class_extension && self.is_designated(id) {
            Some("is in an extension of a class, so it must be marked 'convenience'")
        } else {
            None
        }
    }

    fn variable_problem(&self, id: DeclId, storage: &Storage) -> Option<&'static str> {
        let decl = self.decl(id);
        let parent = decl.parent.map(|parent| &self.decl(parent).kind);
        if self.program().is_requirement(id) {
            let is_well_formed =
                !storage.is_let && !self.has_initializer(id) && !self.written_accessors(id).is_empty();
            return (!is_well_formed)
                .then_some("is a requirement, so it must be a 'var' with '{ get }' or '{ get set }'");
        }
        if storage.is_let && !self.written_accessors(id).is_empty() {
            return Some("has accessors, so it must be a 'var'");
        }
        if !storage.is_stored {
            let is_override = self.modifier(id, ModifierKind::Override).is_some();
            return match (self.has_initializer(id), is_override) {
                (_, true) if self.has_initializer(id) || self.written_accessors(id).is_empty() => {
                    Some("overrides a property, so it cannot be stored")
                }
                (true, _) if !storage.has_initial_value => {
                    Some("is computed, so it cannot have an initial value")
                }
                _ => None,
            };
        }
        match parent {
            Some(DeclKind::Extension) if !decl.is_static => {
                Some("cannot be stored: an extension adds no stored properties")
            }
            Some(DeclKind::Enum) if !decl.is_static => {
                Some("cannot be stored: an enum has no stored properties")
            }
            Some(_) if decl.is_static && !self.has_only_concrete_params(id) => {
                Some("cannot be stored: a generic type has no static stored properties")
            }
            _ if (decl.is_static || parent.is_none())
                && !storage.has_initial_value
                && !storage.is_top_level =>
            {
                Some("needs an initial value")
            }
            _ => self.reference_problem(id, storage),
        }
    }

    fn has_only_concrete_params(&self, decl: DeclId) -> bool {
        self.identity_args(Some(decl)).iter().all(|&param| !self.reduce(param, Some(decl)).has_param())
    }

    fn reference_problem(&self, id: DeclId, storage: &Storage) -> Option<&'static str> {
        if storage.reference == Reference::Strong || self.value_type(id).has_error() {
            return None;
        }
        let ty = self.value_type(id);
        let wrapped = self.program().wrapped_type(ty);
        let referent = wrapped.unwrap_or(ty);
        if storage.is_lazy {
            Some("is lazy, so it cannot be weak or unowned")
        } else if storage.reference == Reference::Weak && wrapped.is_none() {
            Some("is weak, so its type must be optional")
        } else if !self.requires_class(referent, Some(id))
            && !referent.as_existential().is_some_and(|it| it.is_class_bound)
        {
            Some("is weak or unowned, so it must refer to a class or a class-bound protocol")
        } else {
            None
        }
    }

    fn accessor_problem(&self, id: DeclId) -> Option<&'static str> {
        use syntax::AccessorKind::{
            DidSet, Get, Init, Modify, Read, Set, UnsafeAddress, UnsafeMutableAddress, WillSet,
        };
        let accessors = self.written_accessors(id);
        let has =
            |kinds: &[syntax::AccessorKind]| accessors.iter().any(|accessor| kinds.contains(&accessor.kind));
        let is_requirement = self.program().is_requirement(id);
        let is_readable = has(&[Get, Read, UnsafeAddress]);
        let decl = self.decl(id);
        if accessors.iter().any(|accessor| accessor.body.is_some() == is_requirement) {
            Some(if is_requirement {
                "is a requirement, so its accessors have no bodies"
            } else {
                "needs a body for each accessor"
            })
        } else if !is_readable
            && (has(&[Set, Modify, UnsafeMutableAddress, Init])
                || matches!(decl.kind, DeclKind::Subscript(_)))
        {
            Some("needs a getter")
        } else if is_readable && has(&[WillSet, DidSet]) {
            Some("is computed, so it cannot have observers")
        } else if decl
            .storage()
            .is_some_and(|it| it.setter_access > decl.access && decl.access > Access::Private)
        {
            Some("cannot have a setter that is more visible than its getter")
        } else {
            None
        }
    }

    fn case_problem(&self, id: DeclId) -> Option<&'static str> {
        let (case, has_raw_type) = (self.case_syntax(id)?, self.has_raw_type(self.decl(id).parent?));
        if has_raw_type && case.payload.is_some() {
            Some("cannot have associated values, because its enum has a raw type")
        } else if !has_raw_type && case.raw_value.is_some() {
            Some("cannot have a raw value, because its enum has no raw type")
        } else {
            None
        }
    }
}
