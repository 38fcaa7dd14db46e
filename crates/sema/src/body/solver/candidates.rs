//! The declarations that a site may mean, once its base type is known.

use apus_source::Name;
use apus_types::{DeclId, DeclKind, TupleElement, Type, TypeKind};

use super::{Candidate, Matched, Outcome, Penalty, Problem, Site, SiteKind, Solver, Target, expansion_parts};

impl Solver<'_, '_, '_> {
    /// Never empty. The site is not an operator.
    pub(super) fn candidates(&mut self, site: &Site) -> Outcome<Vec<Candidate>> {
        let base = site.base().map_or(site.result, |base| self.resolve(base));
        let (mut found, name) = match &site.kind {
            SiteKind::Given(given) => (given.to_vec(), site.name),
            SiteKind::OperatorValue | SiteKind::Operator(_) => {
                (vec![Candidate::new(Target::Inner, None)], site.name)
            }
            SiteKind::Call(_) if base.as_function().is_some() => {
                (vec![Candidate::new(Target::Function(base), None)], site.name)
            }
            SiteKind::Call(_) => {
                let name = Name::from(if base.instance_type().is_some() { "init" } else { "callAsFunction" });
                let mut callable = self.members(base, name);
                callable.retain(|candidate| self.parameters(candidate).is_some());
                ([callable, self.dynamic_calls(base, site)].concat(), name)
            }
            SiteKind::Delegation(_) => (self.members(base.metatype(), site.name), site.name),
            SiteKind::ImplicitMember(_) => (self.implicit_members(base, site.name), site.name),
            SiteKind::Member(_) => (self.explicit_members(site, base), site.name),
        };
        if let Some(labels) = &site.labels {
            found.retain(|candidate| {
                candidate.decl().is_some_and(|decl| self.program.decl(decl).labels[..] == labels[..])
            });
        }
        let is_accessible = |candidate: &Candidate| {
            candidate.decl().is_none_or(|decl| self.checker.is_accessible(self.scope, decl))
        };
        if let Some(hidden) = found.first().and_then(Candidate::decl)
            && !found.iter().any(is_accessible)
        {
            return Err(self.fail(site.blame(), Problem::Inaccessible(hidden)));
        }
        found.retain(is_accessible);
        let is_read_only = |candidate: &Candidate| {
            candidate
                .decl()
                .and_then(|decl| self.program.decl(decl).storage())
                .is_none_or(|it| !it.is_settable)
        };
        if site.is_written && !found.iter().all(is_read_only) {
            for candidate in found.iter_mut().filter(|candidate| is_read_only(candidate)) {
                candidate.penalty.charge(Penalty::Misuse);
            }
        }
        if found.is_empty() {
            let problem = match site.kind {
                SiteKind::Call(_) if base.instance_type().is_none() => Problem::NotCallable(self.shown(base)),
                SiteKind::ImplicitMember(_) => Problem::NoMember(self.shown(base).metatype(), name),
                _ => Problem::NoMember(self.shown(base), name),
            };
            return Err(self.fail(site.blame(), problem));
        }
        Ok(self.with_variants(site, found))
    }

    /// Adds the penalties that declarations carry, and the unwrapped reading of each `T!`.
    pub(super) fn with_variants(&self, site: &Site, mut candidates: Vec<Candidate>) -> Vec<Candidate> {
        let mut unwrapped = Vec::new();
        let is_async =
            |candidate: &Candidate| candidate.decl().is_some_and(|decl| self.checker.is_async(decl));
        let has_async = candidates.len() > 1 && candidates.iter().any(is_async);
        for candidate in &mut candidates {
            if has_async && is_async(candidate) != site.is_async {
                candidate.penalty.charge(if site.is_async {
                    Penalty::SyncInAsync
                } else {
                    Penalty::AsyncInSync
                });
            }
            let Some(decl) = candidate.decl().map(|decl| self.program.decl(decl)) else { continue };
            if decl.attributes.is_disfavored {
                candidate.penalty.charge(Penalty::Disfavored);
            }
            let is_function = matches!(
                decl.kind,
                DeclKind::Function | DeclKind::Initializer(_) | DeclKind::EnumCase { has_payload: true, .. }
            );
            if is_function && site.args.is_none() {
                candidate.penalty.charge(Penalty::Unapplied);
                if site.labels.is_none() && decl.labels.iter().any(Option::is_some) {
                    candidate.penalty.charge(Penalty::Unapplied);
                }
            } else if decl.attributes.is_implicitly_unwrapped {
                unwrapped.push(Candidate {
                    unwraps: true,
                    penalty: candidate.penalty.with(Penalty::ImplicitUnwrap),
                    ..*candidate
                });
            }
        }
        for candidate in
            candidates.iter_mut().filter(|candidate| self.scan_directions_differ(site, candidate))
        {
            unwrapped.push(Candidate { scans_backward: true, ..*candidate });
            candidate.penalty.charge(Penalty::ForwardScan);
        }
        candidates.append(&mut unwrapped);
        candidates
    }

    fn scan_directions_differ(&self, site: &Site, candidate: &Candidate) -> bool {
        let has_one_trailing = site.arguments().iter().filter(|arg| arg.is_trailing).count() == 1;
        let Some(params @ [.., last]) = has_one_trailing.then(|| self.parameters(candidate)).flatten() else {
            return false;
        };
        last.has_default
            && self.takes_closure(last)
            && !self.checker.language(self.scope).is_swift6
            && self
                .match_labels(site, params, candidate)
                .is_ok_and(|matched| matches!(matched.last(), Some(Matched::Default)))
    }

    fn explicit_members(&mut self, site: &Site, base: Type) -> Vec<Candidate> {
        if let Some(elements) = base.as_tuple() {
            let by_label = elements.iter().position(|element| element.label == Some(site.name));
            if let Some(index) =
                by_label.or(site.name.parse().ok()).filter(|&index| has_fixed_position(elements, index))
            {
                return vec![Candidate::new(Target::TupleElement(index as u32), Some(base))];
            }
        }
        let mut found = self.members(base, site.name);
        if site.name == "subscript" {
            if matches!(site.arguments(), [only] if only.label.is_some_and(|label| label == "keyPath")) {
                found.extend(self.key_path_subscripts(base));
            } else if site
                .arguments()
                .iter()
                .all(|arg| arg.label.is_none_or(|label| label != "dynamicMember"))
            {
                found.extend(self.dynamic_members(site, base));
            }
        } else if found.is_empty() {
            found = self.dynamic_members(site, base);
        }
        found
    }

    /// The members that a value of type `base` offers: static ones if it is a metatype.
    pub(crate) fn members(&self, base: Type, name: Name) -> Vec<Candidate> {
        let (owner, is_static) = base.instance_type().map_or((base, false), |instance| (instance, true));
        if matches!(
            owner.kind(),
            TypeKind::Tuple(_)
                | TypeKind::Function(_)
                | TypeKind::Metatype(_)
                | TypeKind::ExistentialMetatype(_)
        ) {
            return Vec::new();
        }
        let is_bare_protocol =
            matches!(base.kind(), TypeKind::Metatype(_)) && owner.as_existential().is_some();
        let candidate = |member: DeclId| {
            let decl = self.program.decl(member);
            let needs_type = decl.is_static || decl.is_type() || decl.initializer().is_some();
            match decl.kind {
                DeclKind::Function if is_static && !needs_type => Some(Target::Unbound(member)),
                _ if is_bare_protocol && !decl.is_type() => None,
                _ => (needs_type == is_static).then_some(Target::Decl(member)),
            }
        };
        let targets = self.checker.lookup_member(self.scope, owner, name).into_iter().filter_map(candidate);
        let mut found: Vec<Candidate> = targets.map(|target| Candidate::new(target, Some(owner))).collect();
        for unbound in found.iter_mut().filter(|candidate| matches!(candidate.target, Target::Unbound(_))) {
            unbound.penalty.charge(Penalty::FunctionConversion);
        }
        found
    }

    fn implicit_members(&self, base: Type, name: Name) -> Vec<Candidate> {
        let mut found = match base.as_existential() {
            Some(_) => self.static_protocol_members(base, name),
            None => self.members(base.metatype(), name),
        };
        found.retain(|candidate| !matches!(candidate.target, Target::Unbound(_)));
        if let Some(wrapped) =
            self.program.wrapped_type(base).filter(|&wrapped| self.unbound(wrapped).is_none())
        {
            let through = |inner: Candidate| Candidate {
                penalty: inner.penalty.with(Penalty::ThroughOptional),
                ..inner
            };
            found.extend(self.implicit_members(wrapped, name).into_iter().map(through));
        }
        found
    }

    /// Members of extensions such as `extension Style where Self == Bold`, whose `Self` follows from that clause.
    pub(super) fn static_protocol_members(&self, existential: Type, name: Name) -> Vec<Candidate> {
        let members = self.checker.lookup_member(self.scope, existential, name).into_iter();
        let usable = members
            .filter(|&member| self.program.decl(member).is_static && !self.program.is_requirement(member));
        usable.map(|member| Candidate::new(Target::Decl(member), None)).collect()
    }

    fn key_path_subscripts(&self, base: Type) -> Vec<Candidate> {
        let Some(root) = self.program.library_decl("_KeyPathRoot") else { return Vec::new() };
        let subscripts = self.checker.lookup_member(
            self.checker.scope_of(root),
            self.checker.self_type(root),
            Name::from("subscript"),
        );
        let superclasses = self.class_ancestors(base).into_iter().filter(|&class| class != base);
        let roots = std::iter::once(base).chain(superclasses);
        roots
            .flat_map(|root| {
                subscripts.iter().map(move |&decl| Candidate::new(Target::Decl(decl), Some(root)))
            })
            .collect()
    }
}

/// Whether the tuple has that element, at that place and as a tuple, whatever the lengths of its packs are.
fn has_fixed_position(elements: &[TupleElement], index: usize) -> bool {
    let is_fixed = |element: &TupleElement| expansion_parts(element.ty).is_none();
    elements.get(..=index).is_some_and(|leading| leading.iter().all(is_fixed))
        && elements.iter().filter(|element| is_fixed(element)).nth(1).is_some()
}
