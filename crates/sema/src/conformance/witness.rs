//! Finds the member that satisfies a protocol's requirement.

use apus_types::{
    Access, Callable, Convention, DeclId, DeclKind, Environment, Program, Type, TypeKind, Types, Witness,
};

use super::Conformance;
use crate::Checker;
use crate::generics::match_types;

/// A requirement with the conformer put for `Self`.
struct Expected {
    requirement: DeclId,
    conformer: Type,
    /// The conformance's context, with the requirement's own generic parameters added.
    environment: Environment,
    callable: Callable,
}

/// Why a member of the right name is no witness.
pub(crate) type Mismatch = String;

impl Checker<'_> {
    pub(crate) fn find_witness(&self, nominal: DeclId, requirement: DeclId) -> Option<&Witness> {
        let compute = || {
            let conformance = self.find_conformance(nominal, self.decl(requirement).parent?)?;
            if conformance.conformer != nominal {
                return self.find_witness(conformance.conformer, requirement).cloned();
            }
            let derived = self.derived_members(nominal, self.decl(requirement).name);
            self.best_witness(conformance, requirement, derived)
        };
        self.conformances.witnesses.get_or_compute((nominal, requirement), compute)?.as_ref()
    }

    /// Among the written members and `derived`.
    pub(crate) fn best_witness(
        &self,
        conformance: Conformance,
        requirement: DeclId,
        derived: &[DeclId],
    ) -> Option<Witness> {
        let expected = self.expected(conformance, requirement);
        let candidates = derived.iter().copied().chain(self.witness_candidates(conformance, requirement));
        let mut best: Option<Witness> = None;
        for decl in candidates.filter(|&candidate| self.could_witness(requirement, candidate)) {
            // The type's own members come first. Only a default that is less generic beats one.
            let own = best.as_ref().map(|best| best.decl).filter(|&best| !self.is_protocol_member(best));
            let challenged = own.filter(|_| self.is_protocol_member(decl));
            if let Some(own) = challenged {
                if !self.has_own_params(own) || self.has_own_params(requirement) {
                    break;
                }
                if self.has_own_params(decl) || self.program().is_library(decl) {
                    continue;
                }
            }
            if let Ok(generic_args) = self.match_witness(&expected, decl)
                && best
                    .as_ref()
                    .is_none_or(|best| challenged.is_some() || self.is_better_witness(decl, best.decl))
            {
                let hop = self.witness_hop(requirement, decl);
                best = Some(Witness { decl, conformer: conformance.conformer, generic_args, hop });
            }
        }
        best
    }

    /// The type's own members that have the requirement's name and yet do not satisfy it.
    pub(crate) fn near_witnesses(
        &self,
        conformance: Conformance,
        requirement: DeclId,
    ) -> Vec<(DeclId, Mismatch)> {
        let expected = self.expected(conformance, requirement);
        let explain = |candidate: DeclId| {
            let reason = if self.decl(candidate).is_static != self.decl(requirement).is_static {
                "only one of it and the requirement is static".to_owned()
            } else if !self.could_witness(requirement, candidate) {
                format!("the requirement is '{}'", self.program().full_name(requirement))
            } else {
                self.match_witness(&expected, candidate).err()?
            };
            Some((candidate, reason))
        };
        let own = self.written_values(conformance.conformer, self.decl(requirement).name);
        own.into_iter().filter_map(explain).collect()
    }

    pub(crate) fn is_protocol_member(&self, member: DeclId) -> bool {
        self.program().owner(member).is_some_and(|owner| self.decl(owner).is_protocol())
    }

    fn witness_candidates(&self, conformance: Conformance, requirement: DeclId) -> Vec<DeclId> {
        let (name, scope) = (self.decl(requirement).name, self.scope_of(conformance.context));
        let mut candidates = self.inheritable_members(conformance.conformer, name);
        if self.is_operator(requirement) {
            candidates.extend(self.global_operators(scope, name));
        }
        candidates.extend(self.extension_members(self.all_protocols(conformance.conformer), name));
        let is_in_conformers_file =
            |it: DeclId| self.decl(it).span.file == self.decl(conformance.context).span.file;
        candidates.retain(|&it| self.is_in_sight(scope, it));
        candidates.retain(|&it| self.decl(it).access > Access::FilePrivate || is_in_conformers_file(it));
        candidates
    }

    pub(crate) fn is_operator(&self, decl: DeclId) -> bool {
        matches!(self.item_kind(decl), Some(apus_syntax::ItemKind::Function(function)) if function.is_operator)
    }

    /// Whether kind, labels and staticness agree.
    pub(crate) fn could_witness(&self, requirement: DeclId, candidate: DeclId) -> bool {
        let (required, offered) = (self.decl(requirement), self.decl(candidate));
        let is_same_kind = match (&required.kind, &offered.kind) {
            (DeclKind::Function, DeclKind::EnumCase { has_payload, .. }) => *has_payload,
            (DeclKind::Variable(_), DeclKind::EnumCase { has_payload, .. }) => !has_payload,
            (required, offered) => std::mem::discriminant(required) == std::mem::discriminant(offered),
        };
        is_same_kind
            && required.labels == offered.labels
            && (required.is_static == offered.is_static || offered.parent.is_none())
            && self.fixity(requirement) == self.fixity(candidate)
    }

    fn expected(&self, conformance: Conformance, requirement: DeclId) -> Expected {
        let conformer = self.self_type(conformance.context);
        let (environment, args) = if self.generics_id(Some(requirement))
            == self.generics_id(self.decl(requirement).parent)
        {
            (conformance.context, Types::from_slice(&[conformer]))
        } else {
            let (signature, args) = self.transplant_signature(conformance.context, requirement, &[conformer]);
            (self.declare_environment(conformance.context, signature), args)
        };
        let environment = Some(environment);
        let callable = self
            .map_callable(self.callable(requirement).clone(), |ty| self.substitute(ty, &args, environment));
        Expected { requirement, conformer, environment, callable }
    }

    /// The generic arguments with which `candidate` satisfies the requirement.
    fn match_witness(&self, expected: &Expected, candidate: DeclId) -> Result<Types, Mismatch> {
        let (required, environment) = (&expected.callable, expected.environment);
        let args = self.infer_witness_args(expected, candidate).ok_or("its type is different")?;
        let substitute = |ty| without_dynamic_self(self.substitute(ty, &args, environment));
        let mut offered = self.map_callable(self.callable(candidate).clone(), substitute);
        let agree = |left: Type, right: Type| {
            left == right
                || left.without_isolation() == right.without_isolation()
                || left.has_error()
                || right.has_error()
        };
        let text = |ty| self.program().describe(ty);
        for (required, offered) in
            required.params.iter().zip(&offered.params).map(|(a, b)| (a.passing, b.passing))
        {
            if !agree(required.ty, offered.ty) {
                return Err(format!(
                    "it takes '{}' where the requirement takes '{}'",
                    text(offered.ty),
                    text(required.ty)
                ));
            }
            let is_passed_alike = required.is_inout() == offered.is_inout()
                && required.is_variadic == offered.is_variadic
                && required.is_autoclosure == offered.is_autoclosure
                && (offered.is_non_escaping || !required.is_non_escaping);
            if !is_passed_alike {
                return Err("a parameter is passed in another way".to_owned());
            }
        }
        match (self.decl(expected.requirement).initializer(), self.decl(candidate).initializer()) {
            (Some(required), Some(offered)) if offered.is_failable && !required.is_failable => {
                return Err("it can fail".to_owned());
            }
            (None, None) if !agree(required.result, offered.result) => {
                return Err(format!(
                    "it gives '{}' where the requirement gives '{}'",
                    text(offered.result),
                    text(required.result)
                ));
            }
            _ => {}
        }
        if offered.is_async && !required.is_async {
            return Err("it is async and the requirement is not".to_owned());
        }
        if let Some(failure) = self.rethrown_failure(candidate).filter(|_| required.throws != offered.throws)
        {
            offered.throws = Some(substitute(failure)).filter(|&it| !self.is_never(it));
        }
        if !self.throws_no_more(&offered, required) {
            return Err("it throws what the requirement does not".to_owned());
        }
        self.check_witness_mutation(expected.requirement, candidate)?;
        match self.unmet_requirement(candidate, &args, environment) {
            Some(unmet) => Err(self.describe_failure(unmet)),
            None => Ok(args),
        }
    }

    /// Whether a caller that is ready for what `allowed` throws is ready for what `callable` throws.
    pub(crate) fn throws_no_more(&self, callable: &Callable, allowed: &Callable) -> bool {
        let Some(thrown) = callable.throws else { return true };
        let is_allowed = allowed.throws == Some(thrown) || allowed.throws == Some(self.program().any_error());
        is_allowed && (callable.rethrows || !allowed.rethrows)
    }

    fn check_witness_mutation(&self, requirement: DeclId, candidate: DeclId) -> Result<(), Mismatch> {
        let mutates = |decl| self.callable(decl).receiver.is_some_and(|(_, it)| it == Convention::Inout);
        let mut mutates_more = mutates(candidate) && !mutates(requirement);
        if let Some(required) = self.decl(requirement).storage() {
            let offered = self.decl(candidate).storage();
            if required.is_settable && !offered.is_some_and(|offered| offered.is_settable) {
                return Err("it cannot be set".to_owned());
            }
            mutates_more = offered.is_some_and(|offered| {
                offered.getter_mutates && !required.getter_mutates
                    || required.is_settable && offered.setter_mutates && !required.setter_mutates
            });
        }
        if mutates_more { Err("it is mutating and the requirement is not".to_owned()) } else { Ok(()) }
    }

    /// Those of the candidate's context follow from the conformer, and its own from the requirement's type.
    fn infer_witness_args(&self, expected: &Expected, candidate: DeclId) -> Option<Types> {
        let outer = self.context_args(expected.conformer, candidate, expected.environment);
        let count = self.params(candidate).all.len();
        if count == outer.len() {
            return Some(outer);
        }
        let mut args: Vec<Option<Type>> = outer.into_iter().map(Some).collect();
        args.resize(count, None);
        let (offered, required) = (self.callable(candidate), &expected.callable);
        let params = offered.params.iter().zip(&required.params).map(|(a, b)| (a.passing.ty, b.passing.ty));
        for (offered, required) in params.chain([(offered.result, required.result)]).chain(
            offered
                .throws
                .map(|thrown| (thrown, required.throws.unwrap_or_else(|| self.program().never_type()))),
        ) {
            match_types(offered, required, &mut |offered, required| match offered.kind() {
                TypeKind::Param { index, .. } => {
                    args[*index as usize].get_or_insert(required);
                    Some(true)
                }
                TypeKind::PackExpansion { pattern, .. }
                    if let TypeKind::Param { index, .. } = pattern.kind() =>
                {
                    args[*index as usize]
                        .get_or_insert(Type::new(TypeKind::Pack(Types::from_slice(&[required]))));
                    Some(true)
                }
                _ => (offered.is_abstract() || !offered.has_param()).then_some(true),
            });
        }
        args.into_iter().collect()
    }

    fn is_better_witness(&self, candidate: DeclId, best: DeclId) -> bool {
        let is_favored = |decl| !self.decl(decl).attributes.is_disfavored;
        let is_specific = |decl| !self.has_own_params(decl);
        // Both can only be witnesses of an async requirement.
        if self.is_async(candidate) != self.is_async(best)
            && self.is_protocol_member(candidate) == self.is_protocol_member(best)
        {
            return self.is_async(candidate);
        }
        if is_favored(candidate) != is_favored(best) {
            return is_favored(candidate);
        }
        // A generic global operator, such as the `==` of raw values, is as general as a default gets.
        if self.decl(best).parent.is_none() && !is_specific(best)
            || self.is_context_more_specific(candidate, best)
        {
            return true;
        }
        !self.is_context_more_specific(best, candidate)
            && (is_specific(candidate) && !is_specific(best) || self.is_more_bounded(candidate, best))
    }
}

/// Replaces a class's `Self` by the class.
pub(crate) fn without_dynamic_self(ty: Type) -> Type {
    ty.transform(&mut |part| match part.kind() {
        _ if !part.has_dynamic_self() => Some(part),
        TypeKind::DynamicSelf(class) => Some(*class),
        _ => None,
    })
}
