//! Protocols marked `@rethrows`: a `rethrows` function that requires one throws only if the conformer's witnesses do.

use apus_types::{DeclId, Environment, Program, Requirement, Type};

use crate::Checker;

impl Checker<'_> {
    /// What the signature of `decl` requires to conform to such protocols.
    pub(crate) fn rethrowing_conformances(&self, decl: DeclId) -> Vec<(Type, DeclId)> {
        self.rethrowing_among(&self.signature(decl).requirements)
    }

    fn rethrowing_among(&self, requirements: &[Requirement]) -> Vec<(Type, DeclId)> {
        let mut found = Vec::new();
        for requirement in requirements {
            if let Requirement::Conforms(subject, protocol) = *requirement {
                let marked =
                    self.protocol_closure(protocol).iter().filter(|&&it| self.has_attribute(it, "rethrows"));
                found.extend(marked.map(|&it| (subject, it)));
            }
        }
        found
    }

    /// Whether a use of `decl` can throw through its conformances; `None` if it passes on no such errors.
    pub(crate) fn throws_through_conformances(
        &self,
        decl: DeclId,
        args: &[Type],
        environment: Environment,
    ) -> Option<bool> {
        let instantiate = |required: Vec<(Type, DeclId)>, args: &[Type]| -> Vec<(Type, DeclId)> {
            required
                .into_iter()
                .map(|(ty, protocol)| (self.substitute(ty, args, environment), protocol))
                .collect()
        };
        let required = self.is_marked_rethrows(decl).then(|| self.rethrowing_conformances(decl));
        let mut pending = instantiate(required.filter(|it| !it.is_empty())?, args);
        let mut seen = Vec::new();
        while let Some(next @ (ty, protocol)) = pending.pop() {
            if seen.contains(&next) {
                continue;
            }
            seen.push(next);
            // A subclass may override a witness, and a conformer's arguments may grow without end.
            let Some((nominal, args)) =
                ty.as_nominal().filter(|_| !self.program().is_class(ty) && seen.len() < MAX_CONFORMANCES)
            else {
                return Some(true);
            };
            pending.extend(instantiate(self.rethrowing_among(self.protocol_rules(protocol)), &[ty]));
            for &requirement in self.value_requirements(protocol) {
                match self.find_witness(nominal, requirement) {
                    Some(witness) if self.callable(witness.decl).throws.is_none() => {}
                    Some(witness)
                        if self.is_marked_rethrows(witness.decl) && !self.has_own_params(requirement) =>
                    {
                        let own: Vec<Type> = witness
                            .generic_args
                            .iter()
                            .map(|&it| self.substitute(it, args, environment))
                            .collect();
                        pending.extend(instantiate(self.rethrowing_conformances(witness.decl), &own));
                    }
                    _ => return Some(true),
                }
            }
        }
        Some(false)
    }
}

const MAX_CONFORMANCES: usize = 1000;
