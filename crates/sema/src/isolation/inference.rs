//! Works out the isolation of a declaration: what it says, or else what it takes from what it overrides, what
//! it witnesses and what it is written in, in that order.

use apus_syntax::{Item, ModifierKind};
use apus_types::{DeclId, DeclKind, Hop, InitializerSource, Program};

use super::DeclIsolation::{self, Caller, Global, Nonisolated, Parameter, Receiver, Unsafe, Unspecified};
use crate::{Checker, Scope};

impl Checker<'_> {
    /// A local function that says nothing is left to the body around it.
    pub(crate) fn isolation(&self, decl: DeclId) -> DeclIsolation {
        let compute = || {
            let isolation = self.written_isolation(decl).unwrap_or_else(|| self.inferred_isolation(decl));
            let follows_caller = matches!(isolation, Unspecified | Nonisolated)
                && self.language(self.entry(decl).outer).stays_with_caller
                && self.is_async(decl)
                && !self.has_attribute(decl, "concurrent");
            if follows_caller { Caller } else { isolation }
        };
        self.isolations.decls.get_or_compute(decl, compute).copied().unwrap_or(Unspecified)
    }

    pub(crate) fn written_isolation(&self, decl: DeclId) -> Option<DeclIsolation> {
        let mut positions = 0..self.parameter_syntax(decl).len();
        if let Some(index) = positions.find(|&index| self.is_parameter_marked(decl, index, "isolated")) {
            return Some(Parameter(index));
        }
        let (scope, item) =
            self.wrapped_item(decl).or_else(|| Some((self.entry(decl).outer, self.item(decl)?)))?;
        self.marked_isolation(scope, item)
    }

    fn marked_isolation(&self, scope: Scope, item: &Item) -> Option<DeclIsolation> {
        let by_modifier = item.modifiers.iter().find_map(|modifier| match modifier.kind {
            ModifierKind::Nonisolated => Some(Nonisolated),
            ModifierKind::NonisolatedUnsafe => Some(Unsafe),
            ModifierKind::NonisolatedNonsending => Some(Caller),
            _ => None,
        });
        by_modifier
            .or_else(|| self.global_actor_among(scope, &item.attributes).map(Global))
            .or_else(|| item.attribute("concurrent").map(|_| Nonisolated))
    }

    fn inferred_isolation(&self, id: DeclId) -> DeclIsolation {
        let (decl, scope) = (self.decl(id), self.entry(id).outer);
        let Some(context) = decl.parent.filter(|_| !decl.is_local && !decl.is_type()) else {
            return match &decl.kind {
                DeclKind::Variable(_) if self.is_main_variable(id) && self.is_main_isolated(scope) => {
                    Global(self.main_actor())
                }
                DeclKind::Extension => {
                    let actor = self.extended_nominal(id).and_then(|it| self.isolation(it).global_actor());
                    actor.map_or_else(|| self.default_isolation(id), Global)
                }
                _ if self.is_nominal(id) => self.nominal_isolation(id),
                _ if decl.is_local => Unspecified,
                _ => self.default_isolation(id),
            };
        };
        match (&decl.kind, decl.initializer().map(|it| it.source)) {
            (DeclKind::Accessor(_), _) => self.isolation(context),
            (DeclKind::EnumCase { .. }, _) => Nonisolated,
            (DeclKind::Deinitializer, _) if !self.is_isolated_deinitializer(id) => Nonisolated,
            (_, Some(InitializerSource::Inherited(original))) if self.isolation(original).is_actor() => {
                self.isolation(original)
            }
            // What the compiler derives must be able to witness any requirement.
            _ if self.is_synthesized(scope) && self.wrapped_item(id).is_none() => Nonisolated,
            (_, Some(_)) if self.has_actor_self(context) => Nonisolated,
            _ if !decl.is_static && self.has_actor_self(context) => Receiver,
            _ if self.program().is_library(id) => self.isolation(context),
            _ => self.member_isolation(id, context),
        }
    }

    fn member_isolation(&self, id: DeclId, context: DeclId) -> DeclIsolation {
        let decl = self.decl(id);
        if decl.is_static && decl.name == "main" && self.has_attribute(context, "main") {
            return Global(self.main_actor());
        }
        let is_override = self.modifier(id, ModifierKind::Override).is_some() && decl.initializer().is_none();
        let overridden = is_override.then(|| self.overridden(id)).flatten().map(|it| self.isolation(it));
        // An async override can go to its own actor, whatever its callers expect.
        let inherited = overridden.filter(|&it| it != Unspecified || !self.is_async(id));
        let around = self.isolation(context);
        inherited
            .or_else(|| self.wrapper_isolation(id))
            .or_else(|| self.witnessed_isolation(id, context))
            .unwrap_or(if around == Unsafe { Nonisolated } else { around })
    }

    /// That of the requirements which it satisfies, where the conformance is stated beside it.
    fn witnessed_isolation(&self, member: DeclId, context: DeclId) -> Option<DeclIsolation> {
        self.context_nominal(context).filter(|&it| !self.decl(it).is_protocol())?;
        let protocols = self.inheritance(context).protocols.iter().flat_map(|&it| self.protocol_closure(it));
        let requirements = protocols.flat_map(|&it| self.value_members(it).named(self.decl(member).name));
        requirements.filter(|&&it| self.could_witness(it, member)).find_map(|&it| {
            let is_nonisolated = self.written_isolation(it) == Some(Nonisolated);
            self.isolation(it).global_actor().map(Global).or(is_nonisolated.then_some(Nonisolated))
        })
    }

    /// A wrapped property, and its projection, take the global actor of the wrapper's member.
    fn wrapper_isolation(&self, property: DeclId) -> Option<DeclIsolation> {
        let (scope, item) = self.wrapped_item(property)?;
        let member = match self.decl(property).name.chars().next() {
            _ if self.decl(property).storage()?.is_stored => return None,
            Some('$') => "projectedValue",
            _ => "wrappedValue",
        };
        self.isolation_of_wrapper(scope, item, member)
    }

    fn isolation_of_wrapper(&self, scope: Scope, item: &Item, member: &str) -> Option<DeclIsolation> {
        let mut named = item.attributes.iter().filter_map(|it| self.attribute_nominal(scope, it));
        let wrapper = named.find(|&it| self.has_attribute(it, "propertyWrapper"))?;
        self.isolation(self.wrapper_member(wrapper, member)?).global_actor().map(Global)
    }

    fn nominal_isolation(&self, nominal: DeclId) -> DeclIsolation {
        if self.has_actor_self(nominal) {
            return Unspecified;
        }
        let (scope, inheritance) = (self.scope_of(nominal), self.inheritance(nominal));
        let mut above =
            self.superclass_decl(nominal).into_iter().chain(inheritance.protocols.iter().copied());
        if let Some(actor) = above.find_map(|it| self.isolation(it).global_actor()) {
            return Global(actor);
        }
        if self.superclass_decl(nominal).is_some_and(|it| self.isolation(it) == Nonisolated) {
            return Nonisolated;
        }
        if self.language(scope).infers_from_wrappers {
            let mut items = self.member_items(nominal).iter().map(|&item| &self.tree(scope.file)[item]);
            let wrapped = |item: &Item| {
                let is_instance = !item.has_modifier(ModifierKind::Static);
                self.isolation_of_wrapper(scope, item, "wrappedValue").filter(|_| is_instance)
            };
            if let Some(isolation) = items.find_map(wrapped) {
                return isolation;
            }
        }
        self.default_isolation(nominal)
    }

    /// What `-default-isolation` gives.
    fn default_isolation(&self, decl: DeclId) -> DeclIsolation {
        if !self.language(self.entry(decl).outer).defaults_to_main_actor {
            return Unspecified;
        }
        // A protocol such as `Error` must work everywhere. `Sendable` itself, oddly, does not count.
        let needs_nonisolated = |&protocol: &DeclId| {
            let is_shared =
                |&it: &DeclId| self.is_standard(it, "Sendable") || self.is_standard(it, "SendableMetatype");
            !is_shared(&protocol) && self.protocol_closure(protocol).iter().any(is_shared)
        };
        let is_concrete_type = self.is_nominal(decl) && !self.decl(decl).is_protocol();
        let opts_out = self.has_attribute(decl, "globalActor")
            || is_concrete_type && self.inheritance(decl).protocols.iter().any(needs_nonisolated)
            || self.decl(decl).parent.is_some_and(|parent| !self.isolation(parent).is_actor())
            || self.is_extension(decl) && self.has_actor_self(decl);
        if opts_out { Unspecified } else { Global(self.main_actor()) }
    }

    /// Where an async requirement must go before it can use a witness that does not go there itself.
    pub(crate) fn witness_hop(&self, requirement: DeclId, witness: DeclId) -> Option<Hop> {
        match (self.is_async(requirement) && !self.is_async(witness)).then(|| self.isolation(witness))? {
            Receiver => Some(Hop::Receiver),
            Global(actor) => Some(Hop::GlobalActor(actor)),
            _ => None,
        }
    }
}
