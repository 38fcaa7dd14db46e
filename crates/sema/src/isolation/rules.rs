//! The rules that declarations keep about actors and isolation.

use apus_source::Diagnostic;
use apus_syntax::{AccessorKind, Effects, ModifierKind, TypeExprId, TypeExprKind};
use apus_types::{DeclId, DeclKind, Program};

use super::DeclIsolation::{Global, Receiver};
use crate::Checker;
use crate::conformance::Conformance;

impl Checker<'_> {
    pub(crate) fn check_isolation(&self, id: DeclId) {
        let decl = self.decl(id);
        let problem = (self.marking_problem(id))
            .or_else(|| self.parameter_problem(id))
            .or_else(|| self.class_problem(id))
            .or_else(|| self.overriding_problem(id));
        if let Some(problem) = problem {
            self.error(decl.span, format!("'{}' {problem}", self.program().full_name(id)));
        }
        let is_swift6 = self.language(self.entry(id).outer).is_swift6;
        if is_swift6 {
            self.check_shared_variable(id);
        }
        if let Some(nominal) = self.context_nominal(id).filter(|&it| !self.decl(it).is_protocol()) {
            let stated = self.own_conformances(nominal).iter().filter(|it| it.context == id);
            stated.for_each(|&conformance| self.check_witness_isolation(conformance));
            if is_swift6 {
                self.check_sendable_conformance(id);
            }
        }
    }

    /// What is wrong with its attributes, modifiers and effects.
    fn marking_problem(&self, id: DeclId) -> Option<&'static str> {
        let (decl, item, scope) = (self.decl(id), self.item(id)?, self.entry(id).outer);
        let actors = item.attributes.iter().filter(|it| self.global_actor(scope, it).is_some()).count();
        let is_nonisolated = item.has_modifier(ModifierKind::Nonisolated);
        let is_swift6 = self.language(scope).is_swift6;
        let stored = decl.storage().filter(|it| it.is_stored && is_nonisolated);
        let is_in_value =
            !decl.is_static && self.program().owner(id).is_some_and(|it| !self.decl(it).is_class());
        let accessors = self.written_accessors(id);
        let is_effectful = accessors.iter().any(|it| it.effects != Effects::default());
        let leaves_actor =
            item.attribute("concurrent").is_some() || item.has_modifier(ModifierKind::NonisolatedNonsending);
        let is_in_actor = || decl.parent.is_some_and(|it| self.is_actor(it) || self.isolation(it).is_actor());
        Some(if actors + usize::from(is_nonisolated) > 1 {
            "is given more than one isolation"
        } else if actors > 0 && is_swift6 && decl.storage().is_some_and(|it| it.is_top_level) {
            "is a variable of top-level code, so it cannot be given a global actor"
        } else if actors > 0 && self.is_actor(id) {
            "is an actor, so it cannot belong to a global actor"
        } else if stored.is_some_and(|it| !it.is_let && !is_in_value && (is_swift6 || !it.is_lazy))
            && is_in_actor()
        {
            "is stored and can change, so it cannot be 'nonisolated'"
        } else if is_swift6
            && stored.is_some()
            && !is_in_value
            && is_in_actor()
            && self.has_unsendable_value(id)
        {
            "cannot be 'nonisolated', since its type is not 'Sendable'"
        } else if is_effectful && accessors.iter().any(|it| it.kind != AccessorKind::Get) {
            "has a getter that is async or throws, so it can have no other accessor"
        } else if leaves_actor && !self.is_async(id) {
            "is not async, so it always runs where it is called"
        } else if self.is_isolated_deinitializer(id) && !is_in_actor() {
            "is marked 'isolated', but its class belongs to no actor"
        } else if item.has_modifier(ModifierKind::Async) {
            "cannot be an 'async let', which belongs among statements"
        } else if item.has_modifier(ModifierKind::Distributed) {
            "is 'distributed', which apus does not support yet"
        } else {
            return None;
        })
    }

    fn parameter_problem(&self, id: DeclId) -> Option<&'static str> {
        let mut isolated =
            (0..self.parameter_syntax(id).len()).filter(|&it| self.is_parameter_marked(id, it, "isolated"));
        let first = isolated.next()?;
        let (ty, actor) = (self.callable(id).params[first].passing.ty, self.standard_decl("Actor")?);
        let ty = self.program().wrapped_type(ty).unwrap_or(ty);
        let is_actor = match ty.as_existential() {
            Some(existential) => existential.protocols.iter().any(|&it| self.inherits(it, actor)),
            None => self.conforms(ty, actor, Some(id)),
        };
        let scope = self.entry(id).outer;
        let has_another =
            isolated.next().is_some() || self.global_actor_among(scope, &self.item(id)?.attributes).is_some();
        match is_actor {
            false => Some("has an 'isolated' parameter that is not an actor"),
            true => {
                (has_another && self.language(scope).is_swift6).then_some("is given more than one isolation")
            }
        }
    }

    fn class_problem(&self, id: DeclId) -> Option<&'static str> {
        let nominal = self.context_nominal(id).filter(|&it| self.decl(it).is_class())?;
        let is_actor_protocol = |&it: &DeclId| self.has_actor_self(it);
        if !self.is_actor(nominal)
            && !self.program().is_library(id)
            && self.inheritance(id).protocols.iter().any(is_actor_protocol)
        {
            return Some("cannot conform to 'Actor', since it is not an actor");
        }
        let superclass = self.superclass_decl(id)?;
        match (self.isolation(id), self.isolation(superclass)) {
            _ if self.is_actor(id) => Some("is an actor, so it cannot have a superclass"),
            (Global(own), Global(inherited)) if own != inherited => {
                Some("belongs to another actor than its superclass")
            }
            _ => None,
        }
    }

    /// Whoever uses a synchronous member through the superclass does not go to the override's actor.
    fn overriding_problem(&self, id: DeclId) -> Option<&'static str> {
        self.modifier(id, ModifierKind::Override)?;
        let (own, above) = (self.written_isolation(id)?.global_actor()?, self.overridden(id)?);
        let is_lenient = self.predates_concurrency(above)
            || self.program().is_library(above) && self.decl(id).initializer().is_some();
        (self.isolation(above) != Global(own) && !self.is_async(above) && !is_lenient)
            .then_some("belongs to an actor that the member which it overrides does not")
    }

    fn check_witness_isolation(&self, conformance: Conformance) {
        let (context, conformer) = (conformance.context, conformance.conformer);
        let language = self.language(self.entry(context).outer);
        if !language.is_swift6 && !self.is_actor(conformer)
            || self.inherited_syntax(context).iter().any(|&it| self.excuses(conformance, it))
        {
            return;
        }
        for &requirement in self.value_requirements(conformance.protocol) {
            let Some(witness) = self.witness(conformer, requirement).map(|it| it.decl) else { continue };
            let isolation = self.isolation(witness);
            let is_constant = self.decl(witness).storage().is_some_and(|it| it.is_let);
            if !matches!(isolation, Receiver | Global(_))
                || isolation == self.isolation(requirement)
                || is_constant
            {
                continue;
            }
            if self.is_async(requirement) {
                if language.is_swift6 && !self.program().is_library(requirement) {
                    self.check_witness_values(requirement, witness);
                }
            } else if isolation == Receiver || language.is_swift6 && !language.infers_isolated_conformances {
                let message = format!(
                    "'{}' cannot conform to '{}': '{}' belongs to an actor, and the requirement does not",
                    self.decl(conformer).name,
                    self.decl(conformance.protocol).name,
                    self.program().full_name(witness)
                );
                let error = Diagnostic::error(self.decl(context).span, message)
                    .with_note(self.decl(witness).span, "it is declared here")
                    .with_help("mark the member 'nonisolated', or make the requirement async");
                return self.diagnostics().report(error);
            }
        }
    }

    /// Whether an entry of the inheritance clause is `@preconcurrency` or isolated, and brings the conformance.
    fn excuses(&self, conformance: Conformance, entry: TypeExprId) -> bool {
        let scope = self.entry(conformance.context).outer;
        let TypeExprKind::Attributed { attributes, .. } = &self.tree(scope.file)[entry].kind else {
            return false;
        };
        let mut named = self.referenced_nominals(scope, entry).decls.into_iter();
        attributes.iter().any(|it| it.name.name == "preconcurrency" || self.global_actor(scope, it).is_some())
            && named.any(|it| self.decl(it).is_protocol() && self.inherits(it, conformance.protocol))
    }

    /// What an async requirement takes and gives crosses into the witness's actor.
    fn check_witness_values(&self, requirement: DeclId, witness: DeclId) {
        if !matches!(self.decl(witness).kind, DeclKind::Function) || self.predates_concurrency(requirement) {
            return;
        }
        let callable = self.callable(witness);
        let params = callable.params.iter().enumerate();
        let params = params.filter(|&(index, _)| !self.is_parameter_marked(requirement, index, "sending"));
        let result = (!self.has_sending_result(witness)).then_some(callable.result);
        let mut crossing = params.map(|(_, param)| param.passing.ty).chain(result);
        if let Some(ty) = crossing.find(|&ty| self.is_unsendable(ty, Some(witness))) {
            let (name, ty) = (self.program().full_name(witness), self.program().describe(ty));
            self.error(
                self.decl(witness).span,
                format!("as a witness, '{name}' takes '{ty}' across its actor's boundary, but that is not 'Sendable'"),
            );
        }
    }
}
