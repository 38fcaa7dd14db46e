//! Which protocols a type conforms to, and on what conditions.

use apus_types::{DeclId, DeclKind, Environment, Program, Requirement, Type, TypeKind};

use crate::Checker;

/// Conditions that nest deeper are taken to ask about ever larger types.
const MAX_CONDITION_DEPTH: usize = 2000;

#[derive(Clone, Copy)]
pub(crate) struct Conformance {
    pub protocol: DeclId,
    /// The type that has the conformance itself, not through a superclass.
    pub conformer: DeclId,
    /// The conformer or the extension that states or implies it, whose `where` clause is the condition.
    pub context: DeclId,
}

impl Checker<'_> {
    /// Without those of superclasses.
    pub(crate) fn own_conformances(&self, nominal: DeclId) -> &[Conformance] {
        self.conformances.own.list(nominal, || {
            let mut contexts = self.contexts_of(nominal);
            contexts.retain(|&context| !self.inherited_syntax(context).is_empty());
            // Where several contexts imply one conformance, it belongs to the one that asks least.
            contexts.sort_by_key(
                |&context| if context == nominal { 0 } else { self.where_clause(context).len() },
            );
            let stated = || {
                contexts.iter().flat_map(|&context| {
                    self.inheritance(context).protocols.iter().map(move |&it| (it, context))
                })
            };
            let implied = stated().flat_map(|(protocol, context)| {
                self.protocol_closure(protocol).iter().map(move |&it| (it, context))
            });
            let implicit = self.implicit_protocols(nominal).into_iter().map(|protocol| (protocol, nominal));
            let inherited =
                self.superclass_decl(nominal).map_or(&[][..], |superclass| self.all_protocols(superclass));
            let mut table: Vec<Conformance> = Vec::new();
            for (protocol, context) in stated().chain(implied).chain(implicit) {
                if !inherited.contains(&protocol) && table.iter().all(|known| known.protocol != protocol) {
                    table.push(Conformance { protocol, conformer: nominal, context });
                }
            }
            table
        })
    }

    /// What an enum or actor conforms to without saying so.
    fn implicit_protocols(&self, nominal: DeclId) -> Vec<DeclId> {
        let names: &[&str] = if self.has_raw_type(nominal) {
            &["RawRepresentable", "Equatable", "Hashable"]
        } else if self.is_simple_enum(nominal) {
            &["Equatable", "Hashable"]
        } else {
            &[]
        };
        let actor = self.is_actor(nominal).then_some(&"Actor");
        let global_actor = self.has_attribute(nominal, "globalActor").then_some(&"GlobalActor");
        names.iter().chain(actor).chain(global_actor).filter_map(|name| self.standard_decl(name)).collect()
    }

    /// Whether it is an enum with cases, none of which has associated values.
    pub(crate) fn is_simple_enum(&self, nominal: DeclId) -> bool {
        let tree = self.tree(self.entry(nominal).outer.file);
        let mut cases = self.member_items(nominal).iter().flat_map(|&item| match &tree[item].kind {
            apus_syntax::ItemKind::EnumCases(cases) => &cases[..],
            _ => &[],
        });
        matches!(self.decl(nominal).kind, DeclKind::Enum)
            && cases.clone().next().is_some()
            && cases.all(|case| case.payload.is_none())
    }

    /// Also those that it has on conditions, or through a superclass.
    pub(crate) fn all_protocols(&self, nominal: DeclId) -> &[DeclId] {
        self.conformances.all_protocols.list(nominal, || {
            let conformances = self.class_chain(nominal).flat_map(|class| self.own_conformances(class));
            conformances.map(|conformance| conformance.protocol).collect()
        })
    }

    pub(crate) fn find_conformance(&self, nominal: DeclId, protocol: DeclId) -> Option<Conformance> {
        let mut conformances = self.class_chain(nominal).flat_map(|class| self.own_conformances(class));
        conformances.find(|conformance| conformance.protocol == protocol).copied()
    }

    /// Whether every type conforms: the library's marker protocols, apart from those of literals.
    pub(crate) fn always_holds(&self, protocol: DeclId) -> bool {
        let decl = self.decl(protocol);
        decl.attributes.is_marker
            && !decl.name.starts_with("_ExpressibleByBuiltin")
            && self.module(decl.module).is_library
    }

    /// The conditions on which `ty` conforms, unchecked; none if it cannot.
    pub(crate) fn conformance(
        &self,
        ty: Type,
        protocol: DeclId,
        environment: Environment,
    ) -> Option<Vec<Requirement>> {
        let holds = match ty.kind() {
            _ if self.always_holds(protocol) => true,
            TypeKind::Nominal { decl, .. } => {
                let conformance = self.find_conformance(*decl, protocol)?;
                let conditions = self.conditions(conformance);
                if conditions.is_empty() {
                    return Some(Vec::new());
                }
                let (_, args) = self.upcast(ty, conformance.conformer, environment)?.as_nominal()?;
                let substitute = |ty| self.substitute(ty, args, environment);
                return Some(conditions.iter().map(|condition| condition.map_types(substitute)).collect());
            }
            TypeKind::DynamicSelf(class) => return self.conformance(*class, protocol, environment),
            TypeKind::Existential(existential) => match existential.superclass {
                Some(class) => return self.conformance(class, protocol, environment),
                None => existential.protocols == [protocol] && self.is_standard(protocol, "Error"),
            },
            TypeKind::Pack(_) => {
                return crate::generics::for_each_element(Requirement::Conforms(ty, protocol));
            }
            TypeKind::Error | TypeKind::Variable(_) => true,
            TypeKind::Member { .. } if crate::generics::root_of(ty).has_variable() && !ty.has_opaque() => {
                true
            }
            _ if ty.is_abstract() => {
                let bounds = self.bounds_of(ty, environment);
                if !bounds.protocols.contains(&protocol) {
                    return self.conformance(bounds.superclass?, protocol, environment);
                }
                true
            }
            _ => false,
        };
        holds.then(Vec::new)
    }

    /// What the context of a conformance requires beyond the type itself.
    fn conditions(&self, conformance: Conformance) -> &[Requirement] {
        if conformance.context == conformance.conformer {
            return &[];
        }
        let inherent = self.signature(conformance.conformer).requirements.len();
        self.signature(conformance.context).requirements.get(inherent..).unwrap_or_default()
    }

    pub(crate) fn conforms_fully(&self, ty: Type, protocol: DeclId, environment: Environment) -> bool {
        let ty = self.reduce(ty, environment);
        let (tables, id) = (&self.conformances, self.generics_id(environment.filter(|_| ty.has_param())));
        if let Some(&known) = tables.conditions_hold.get((ty, protocol, id)) {
            return known;
        }
        let Some(conditions) = self.conformance(ty, protocol, environment) else { return false };
        if conditions.is_empty() {
            return true;
        }
        if tables.conditions_hold.depth() > MAX_CONDITION_DEPTH {
            return false;
        }
        let compute = || conditions.into_iter().all(|condition| self.satisfies(condition, environment));
        // A conformance that is its own condition holds.
        tables.conditions_hold.get_or_compute((ty, protocol, id), compute).is_none_or(|&holds| holds)
    }

    pub(crate) fn satisfies(&self, requirement: Requirement, environment: Environment) -> bool {
        let requirement = requirement.map_types(|ty| self.reduce(ty, environment));
        if let Some(each) = crate::generics::for_each_element(requirement) {
            return each.into_iter().all(|requirement| self.satisfies(requirement, environment));
        }
        match requirement {
            Requirement::Conforms(ty, protocol) => self.conforms(ty, protocol, environment),
            Requirement::SameType(left, right) => left == right,
            Requirement::Superclass(ty, class) => {
                class.as_nominal().is_some_and(|(decl, _)| self.upcast(ty, decl, environment) == Some(class))
                    || ty.has_error()
            }
            Requirement::Class(ty) => ty.has_error() || self.requires_class(ty, environment),
        }
    }

    /// The first requirement of `decl` that fails for these arguments, with them substituted.
    pub(crate) fn unmet_requirement(
        &self,
        decl: DeclId,
        args: &[Type],
        environment: Environment,
    ) -> Option<Requirement> {
        let requirements = self.signature(decl).requirements.iter();
        requirements
            .map(|requirement| requirement.map_types(|ty| self.substitute(ty, args, environment)))
            .find(|&requirement| !self.satisfies(requirement, environment))
    }

    /// Says what is wrong where `requirement` does not hold.
    pub(crate) fn describe_failure(&self, requirement: Requirement) -> String {
        let text = |ty| self.program().describe(ty);
        match requirement {
            Requirement::Conforms(ty, protocol) => {
                format!("'{}' does not conform to '{}'", text(ty), self.decl(protocol).name)
            }
            Requirement::SameType(left, right) => format!("'{}' is not '{}'", text(left), text(right)),
            Requirement::Superclass(ty, class) => {
                format!("'{}' does not inherit from '{}'", text(ty), text(class))
            }
            Requirement::Class(ty) => format!("'{}' is not a class", text(ty)),
        }
    }
}
