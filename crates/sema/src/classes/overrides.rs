//! Finds the member of a superclass that a member replaces.

use std::mem::discriminant;

use apus_syntax::ModifierKind;
use apus_types::{DeclId, DeclKind, Environment, Program, Type, Types};

use crate::Checker;
use crate::conformance::without_dynamic_self;

impl Checker<'_> {
    /// Found by name and type, whether or not the member is marked `override`.
    pub(crate) fn overridden_member(&self, member: DeclId) -> Option<DeclId> {
        let decl = self.decl(member);
        let superclass = self.superclass_decl(self.program().owner(member)?)?;
        let compute = || {
            if let Some(apus_types::InitializerSource::Inherited(original)) =
                decl.initializer().map(|it| it.source)
            {
                return Some(original);
            }
            let mut candidates = self.inheritable_members(superclass, decl.name);
            candidates.retain(|&above| self.could_override(member, above));
            let is_marked = self.modifier(member, ModifierKind::Override).is_some();
            let find = |is_exact| {
                candidates.iter().copied().find(|&above| self.override_types_match(member, above, is_exact))
            };
            find(true).or_else(|| is_marked.then(|| find(false))?)
        };
        *self.classes.overridden.get_or_compute(member, compute)?
    }

    fn could_override(&self, member: DeclId, above: DeclId) -> bool {
        let (decl, original) = (self.decl(member), self.decl(above));
        let own_count =
            |it: DeclId| self.params(it).all.len() - self.identity_args(self.decl(it).parent).len();
        discriminant(&decl.kind) == discriminant(&original.kind)
            && !matches!(decl.kind, DeclKind::Deinitializer)
            && decl.labels == original.labels
            && decl.is_static == original.is_static
            && (self.is_async(member) == self.is_async(above)
                || decl.storage().is_some() && self.is_async(above))
            && own_count(member) == own_count(above)
            && original.initializer().is_none_or(|it| !it.is_convenience || it.is_required)
            && self.is_accessible(self.scope_of(member), above)
            && !self.is_operator(member)
    }

    /// The generic arguments of `above`, a member of a superclass, in terms of the signature of `member`.
    pub(crate) fn args_seen_from_subclass(&self, member: DeclId, above: DeclId) -> Types {
        let parent = self.decl(member).parent;
        let outer = self.context_args(self.unreduced_self(member), above, parent);
        let own = self.signature(member).identity();
        outer.into_iter().chain(own.into_iter().skip(self.identity_args(parent).len())).collect()
    }

    /// Unless `is_exact`, parameters may be wider and the result narrower.
    pub(crate) fn override_types_match(&self, member: DeclId, above: DeclId, is_exact: bool) -> bool {
        let (args, environment) = (self.args_seen_from_subclass(member, above), Some(member));
        let inherited = |ty| without_dynamic_self(self.substitute(ty, &args, environment));
        let fits = |narrow: Type, wide: Type| {
            narrow == wide || !is_exact && self.is_narrower(narrow, wide, environment)
        };
        let (own, original) = (self.callable(member), self.callable(above));
        let params_match = own.params.iter().zip(&original.params).all(|(own, original)| {
            own.passing.is_inout() == original.passing.is_inout()
                && (own.passing.is_non_escaping
                    || !original.passing.is_non_escaping
                    || self.decl(member).initializer().is_some()
                    || self.program().is_library(above))
                && fits(inherited(original.passing.ty), own.passing.ty)
        });
        let (result, original_result) = (without_dynamic_self(own.result), inherited(original.result));
        let results_match = match self.decl(above).storage() {
            _ if self.decl(member).initializer().is_some() => true,
            _ if own.result.has_dynamic_self() && original.result.has_dynamic_self() => true,
            Some(storage) if storage.is_settable => result == original_result,
            _ => fits(result, original_result),
        };
        params_match && results_match
    }

    /// A subclass, a type without its optional, or a type that an existential holds.
    fn is_narrower(&self, narrow: Type, wide: Type, environment: Environment) -> bool {
        let program = self.program();
        if narrow == wide
            || narrow.without_isolation() == wide.without_isolation()
            || narrow.has_error()
            || wide.has_error()
        {
            return true;
        }
        if let Some(wrapped) = program.wrapped_type(wide) {
            return self.is_narrower(program.wrapped_type(narrow).unwrap_or(narrow), wrapped, environment);
        }
        if let (Some(narrow), Some(wide)) = (narrow.as_function(), wide.as_function()) {
            let mut params = narrow.params.iter().zip(&wide.params);
            return narrow.params.len() == wide.params.len()
                && params.all(|(narrow, wide)| self.is_narrower(wide.ty, narrow.ty, environment))
                && self.is_narrower(narrow.result, wide.result, environment)
                && (narrow.throws.is_none() || narrow.throws == wide.throws);
        }
        if let (Some(narrow), Some(wide)) = (narrow.instance_type(), wide.instance_type()) {
            return program.is_class(wide) && self.is_narrower(narrow, wide, environment);
        }
        program.ancestors(narrow, environment).any(|ancestor| ancestor == wide)
    }
}
