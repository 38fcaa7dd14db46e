//! The rules about what a declaration shows to its users: generic parameters, parameters and visibility.

use apus_syntax::Ownership;
use apus_types::{Access, DeclId, DeclKind, GenericParamKind, Program, Requirement, Type, TypeKind};

use crate::Checker;
use crate::generics::{children, contains};
use crate::lookup::access_keyword;
use crate::resolve::STRAY_EXPANSION;

impl Checker<'_> {
    /// For a function, initializer, subscript, variable or case.
    pub(super) fn check_interface(&self, decl: DeclId) {
        let callable = self.callable(decl);
        let params = callable.params.iter().map(|param| param.passing.ty);
        let types: Vec<Type> = params.chain([callable.result]).chain(callable.throws).collect();
        self.check_parameters(decl);
        if types.iter().all(|ty| !ty.has_error()) {
            self.check_params_are_inferable(decl, &types);
            self.check_exposure(decl, &types);
            self.check_packs_are_expanded(decl, &types);
            self.check_integers_are_arguments(decl, &types);
            self.check_dynamic_self(decl);
        }
        for (ordinal, node) in (0..).zip(self.opaque_results(decl)) {
            let (bound, span) =
                (self.opaque_bound(decl, ordinal), self.tree(self.entry(decl).outer.file)[node].span);
            if self.program().is_requirement(decl) {
                self.error(span, "a requirement cannot give 'some' type; declare an associated type");
            } else if self.requirements_of_bound(bound, bound).is_none() {
                self.error(span, "'some' goes before a protocol or a class");
            } else if ordinal == 0 && !bound.has_error() && crate::body::lacks_underlying(self, decl) {
                self.error(span, "no value decides which type is behind this 'some'");
            }
        }
    }

    fn check_parameters(&self, decl: DeclId) {
        let mut follows_variadic = false;
        for parameter in self.parameter_syntax(decl) {
            let is_inout = parameter.ownership == Ownership::InOut;
            if follows_variadic && parameter.label.is_none() {
                self.error(parameter.span, "a parameter after a variadic one needs a label");
            } else if parameter.default.is_some() && (is_inout || parameter.is_variadic) {
                self.error(parameter.span, "an 'inout' or variadic parameter cannot have a default");
            } else if is_inout && (parameter.is_variadic || self.decl(decl).storage().is_some()) {
                self.error(parameter.span, "a variadic parameter or a subscript's index cannot be 'inout'");
            }
            follows_variadic = parameter.is_variadic;
        }
    }

    /// A pack stands for any number of types, so it needs a `repeat`, and that a list to be in.
    pub(crate) fn check_packs_are_expanded(&self, id: DeclId, types: &[Type]) {
        let decl = self.decl(id);
        if !self.params(id).all.iter().any(|param| param.kind == GenericParamKind::Pack) {
            return;
        }
        if types.iter().any(|&ty| matches!(ty.kind(), TypeKind::PackExpansion { .. })) {
            self.error(decl.span, STRAY_EXPANSION);
        } else if types.iter().any(|&ty| !self.packs_in(ty, Some(id)).is_empty()) {
            self.error(decl.span, "'each' is only for use inside 'repeat'");
        }
    }

    /// An integer parameter is no type, so it can only be the argument for another.
    fn check_integers_are_arguments(&self, id: DeclId, types: &[Type]) {
        if !self.params(id).all.iter().any(|param| param.kind == GenericParamKind::Integer) {
            return;
        }
        let is_integer = |ty: Type| self.param_kind(ty, Some(id)) == Some(GenericParamKind::Integer);
        let has_stray_child = |ty: Type| match ty.kind() {
            TypeKind::Nominal { .. } => self.misplaced_argument(ty, Some(id)).is_some(),
            TypeKind::Opaque { .. } => false,
            _ => children(ty).into_iter().any(is_integer),
        };
        if types.iter().any(|&ty| is_integer(ty) || contains(ty, &has_stray_child)) {
            self.error(self.decl(id).span, "an integer parameter cannot stand for a type");
        }
    }

    /// A subclass inherits the members of a class, so they may hand out a `Self` but not take one in.
    fn check_dynamic_self(&self, id: DeclId) {
        let (decl, callable) = (self.decl(id), self.callable(id));
        let takes_self = |ty: Type| match self.program().wrapped_type(ty).unwrap_or(ty).as_function() {
            Some(callback) => callback.result.has_dynamic_self(),
            None => ty.has_dynamic_self(),
        };
        let can_be_given = decl.storage().is_some_and(|storage| storage.is_stored || storage.is_settable);
        if !decl.is_local
            && (can_be_given && callable.result.has_dynamic_self()
                || callable.params.iter().any(|param| takes_self(param.passing.ty)))
        {
            self.error(
                decl.span,
                "in a class, 'Self' can only be the type of what a member gives; name the class",
            );
        }
    }

    /// A call cannot name generic arguments, so each must follow from the types.
    fn check_params_are_inferable(&self, decl: DeclId, types: &[Type]) {
        let params = self.params(decl);
        let equated = self.signature(decl).requirements.iter().flat_map(|requirement| match *requirement {
            Requirement::SameType(left, right) => vec![left, right],
            Requirement::Superclass(_, class) => vec![class],
            _ => Vec::new(),
        });
        let types: Vec<Type> = types.iter().copied().chain(equated).collect();
        for (&param, ty) in
            params.written.iter().zip(params.types_from(self.identity_args(self.decl(decl).parent).len()))
        {
            if !types.iter().any(|&it| contains(it, &|part| part == ty)) {
                let param = self.decl(param);
                self.error(
                    param.span,
                    format!("'{}' appears in no parameter or result, so no call could infer it", param.name),
                );
            }
        }
    }

    /// Whoever can see a declaration must be able to see the types in it.
    fn check_exposure(&self, id: DeclId, types: &[Type]) {
        let decl = self.decl(id);
        let is_constrained =
            decl.parent.is_some_and(|it| self.is_extension(it) && !self.where_clause(it).is_empty());
        if self.program().is_library(id)
            || is_constrained
            || decl.case_index().is_some() && decl.labels.is_empty()
        {
            return;
        }
        let visibility = self.visibility(id);
        if visibility == Access::Internal && self.is_usable_from_inline(id) {
            self.check_usable_from_inline(None, types, decl.span);
        }
        if let Some(hidden) = self.find_named_type(types, &|it| self.visibility(it) < visibility) {
            let (name, hidden) = (self.program().full_name(id), self.decl(hidden));
            let access = access_keyword(hidden.access);
            self.error(
                decl.span,
                format!("'{name}' is more visible than the {access} type '{}' that it uses", hidden.name),
            );
        }
    }

    /// The first struct, enum, class or protocol in these types that is wanted.
    pub(super) fn find_named_type(
        &self,
        types: &[Type],
        is_wanted: &dyn Fn(DeclId) -> bool,
    ) -> Option<DeclId> {
        let mut found = None;
        for ty in types {
            ty.transform(&mut |part| {
                let named = match part.kind() {
                    TypeKind::Nominal { decl, .. } => std::slice::from_ref(decl),
                    TypeKind::Existential(existential) => &existential.protocols,
                    _ => &[],
                };
                found = found.or_else(|| named.iter().copied().find(|&it| is_wanted(it)));
                found.map(|_| part)
            });
        }
        found
    }

    /// What a member of `nominal` needs, to be seen wherever both the type and `promise` are.
    pub(super) fn required_access(&self, nominal: DeclId, promise: DeclId) -> Access {
        self.visibility(nominal).min(self.visibility(promise))
    }

    /// Its access, limited by that of the types around it. Anything narrower than a file counts as the file.
    pub(super) fn visibility(&self, decl: DeclId) -> Access {
        let own = |&it: &DeclId| if self.decl(it).is_local { Access::Private } else { self.decl(it).access };
        let chain = std::iter::successors(Some(decl), |&it| self.program().owner(it));
        chain.map(|it| own(&it)).min().unwrap_or(Access::Internal).clamp(Access::FilePrivate, Access::Public)
    }

    /// What the attributes and angle brackets of a type or protocol promise.
    pub(super) fn check_promised_members(&self, nominal: DeclId) {
        let (decl, scope) = (self.decl(nominal), self.scope_of(nominal));
        let roles = ["propertyWrapper", "resultBuilder", "globalActor"];
        if let Some(role) = roles.iter().find(|role| decl.is_protocol() && self.has_attribute(nominal, role))
        {
            self.error(decl.span, format!("'@{role}' does not apply to a protocol"));
        } else if self.has_attribute(nominal, "propertyWrapper")
            && self.wrapper_member(nominal, "wrappedValue").is_none()
        {
            self.error(
                decl.span,
                format!("the property wrapper '{}' needs a 'wrappedValue' property", decl.name),
            );
        }
        if decl.attributes.is_dynamic_member_lookup {
            let subscripts = self.lookup_member(scope, self.self_type(nominal), "subscript".into());
            if !subscripts.iter().any(|&it| self.decl(it).labels == [Some("dynamicMember".into())]) {
                self.error(decl.span, format!("'{}' needs a 'subscript(dynamicMember:)'", decl.name));
            }
        }
        for primary in self.nominal_syntax(nominal).iter().flat_map(|syntax| &syntax.primary_associated_types)
        {
            let member = self.member_type_decl(nominal, primary.name);
            if !member.is_some_and(|member| matches!(self.decl(member).kind, DeclKind::AssociatedType)) {
                self.error(
                    primary.span,
                    format!("'{}' has no associated type named '{}'", decl.name, primary.name),
                );
            }
        }
    }
}
