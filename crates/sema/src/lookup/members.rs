//! Finds the members of a type.

use apus_source::Name;
use apus_types::{DeclId, DeclKind, Environment, Program, Type, TypeKind, Types};

use crate::{Checker, Scope};

impl Checker<'_> {
    /// Every instance and static member of that name, whatever its access and its extension's `where` clause.
    pub(crate) fn lookup_member(&self, scope: Scope, base: Type, name: Name) -> Vec<DeclId> {
        let mut found = self.members_in_any_module(base, name, scope.decl);
        if let Some(last) = found.last_mut().filter(|last| self.decl(**last).is_type()) {
            *last = self.nearest_member_type(scope, *last);
        }
        found.retain(|&member| self.is_in_sight(scope, member));
        found
    }

    fn members_in_any_module(&self, base: Type, name: Name, environment: Environment) -> Vec<DeclId> {
        if let Some((nominal, _)) = base.as_nominal() {
            return self.nominal_members(nominal, name).to_vec();
        }
        let class =
            self.superclass_bound(base, environment).and_then(Type::as_nominal).map(|(class, _)| class);
        let mut found = class.map_or_else(Vec::new, |class| self.nominal_members(class, name).to_vec());
        let mut protocols = self.protocols_of(base, environment);
        if let Some(class) = class {
            protocols.retain(|protocol| !self.all_protocols(class).contains(protocol));
        }
        found.extend(protocols.iter().flat_map(|&protocol| self.protocol_members(protocol, name)));
        if found.is_empty() {
            found.extend(self.protocol_type_decl(&protocols, name));
        }
        found
    }

    fn nominal_members(&self, nominal: DeclId, name: Name) -> &[DeclId] {
        self.lookups.nominal_members.list((nominal, name), || {
            let mut found = self.inheritable_members(nominal, name);
            if !self.decl(nominal).is_class() {
                found.extend(self.derived_members(nominal, name));
            }
            found.extend(self.extension_members(self.all_protocols(nominal), name));
            found.extend(self.member_type_decl(nominal, name));
            found
        })
    }

    /// Those that are written in the type and its extensions, and its implicit initializers.
    pub(crate) fn own_members(&self, nominal: DeclId, name: Name) -> Vec<DeclId> {
        let mut found = self.written_values(nominal, name);
        if name == "init" {
            found.extend(self.implicit_initializers(nominal));
        }
        // Subclasses inherit and override these. Other types have theirs added later, since inference reads this list.
        if self.decl(nominal).is_class() {
            found.extend(self.derived_members(nominal, name));
        }
        found
    }

    /// The type's own members, then those that it inherits from superclasses and does not override.
    pub(crate) fn inheritable_members(&self, nominal: DeclId, name: Name) -> Vec<DeclId> {
        let mut found = self.own_members(nominal, name);
        let Some(superclass) = self.superclass_decl(nominal) else { return found };
        let mut inherited = self.inheritable_members(superclass, name);
        if name == "init" {
            inherited = self.inherited_convenience_initializers(nominal, inherited, &found);
        } else if !inherited.is_empty() {
            let overridden: Vec<DeclId> = found.iter().filter_map(|&own| self.overridden(own)).collect();
            inherited.retain(|member| !overridden.contains(member));
        }
        found.append(&mut inherited);
        found
    }

    fn protocol_members(&self, protocol: DeclId, name: Name) -> &[DeclId] {
        self.lookups.protocol_members.list((protocol, name), || self.written_values(protocol, name))
    }

    /// The members of these protocols that are not requirements.
    pub(crate) fn extension_members(&self, protocols: &[DeclId], name: Name) -> impl Iterator<Item = DeclId> {
        let members = protocols.iter().flat_map(move |&protocol| self.protocol_members(protocol, name));
        members.copied().filter(|&member| !self.program().is_requirement(member))
    }

    /// The operators of that name written in the structs, enums and classes outside the library.
    pub(crate) fn member_operators(&self, scope: Scope, name: Name) -> Vec<DeclId> {
        let all = self.lookups.user_operators.list(name, || {
            let mut found = Vec::new();
            for module in self.module_ids().filter(|&module| !self.module(module).is_library) {
                self.for_each_decl(module, &mut |decl| {
                    if self.decl(decl).name == name
                        && self.program().owner(decl).is_some_and(|it| !self.decl(it).is_protocol())
                    {
                        found.push(decl);
                    }
                });
            }
            found
        });
        all.iter()
            .copied()
            .filter(|&operator| self.is_in_sight(scope, operator) && self.is_accessible(scope, operator))
            .collect()
    }

    /// For suggesting another spelling.
    pub(crate) fn member_names(&self, base: Type, environment: Environment) -> Vec<Name> {
        let concrete = self.superclass_bound(base, environment).unwrap_or(base).as_nominal();
        let classes = concrete.into_iter().flat_map(|(nominal, _)| self.class_chain(nominal));
        let contexts =
            classes.chain(self.protocols_of(base, environment)).flat_map(|it| self.contexts_of(it));
        contexts
            .flat_map(|context| self.value_members(context).all.iter().chain(&self.type_members(context).all))
            .map(|&member| self.decl(member).name)
            .collect()
    }

    /// The generic arguments of the context of `member`, as seen from `base`.
    pub(crate) fn context_args(&self, base: Type, member: DeclId, environment: Environment) -> Types {
        match self.program().owner(member) {
            None => self.identity_args(self.decl(member).parent),
            Some(owner) if self.decl(owner).is_protocol() => Types::from_slice(&[base]),
            Some(owner) => match self.upcast(base, owner, environment).and_then(Type::as_nominal) {
                Some((_, args)) => Types::from_slice(args),
                None => self.identity_args(Some(owner)).iter().map(|_| Type::error()).collect(),
            },
        }
    }

    /// `ty` as the type `ancestor`: itself, a superclass, or what bounds it.
    pub(crate) fn upcast(&self, ty: Type, ancestor: DeclId, environment: Environment) -> Option<Type> {
        let start = match ty.kind() {
            TypeKind::Nominal { decl, .. } if *decl == ancestor => return Some(ty),
            TypeKind::Nominal { .. } => ty,
            _ => self.superclass_bound(ty, environment)?,
        };
        let is_ancestor = |class: &Type| class.as_nominal().is_some_and(|(decl, _)| decl == ancestor);
        self.program().ancestors(start, environment).find(is_ancestor)
    }

    /// Whether the context of `first` is more specific than that of `second`: a concrete type or a requirement
    /// over a protocol extension, a subclass over its superclass, and a more refined or constrained context
    /// over another.
    pub(crate) fn is_context_more_specific(&self, first: DeclId, second: DeclId) -> bool {
        let program = self.program();
        let (Some(first_owner), Some(second_owner)) = (program.owner(first), program.owner(second)) else {
            return false;
        };
        let rank = |member: DeclId, owner: DeclId| match self.decl(owner).kind {
            DeclKind::Protocol if program.is_requirement(member) => 1,
            DeclKind::Protocol => 0,
            _ => 2,
        };
        let (first_rank, second_rank) = (rank(first, first_owner), rank(second, second_owner));
        if first_rank != second_rank {
            return first_rank > second_rank;
        }
        if first_owner != second_owner {
            if !self.decl(first_owner).is_protocol() {
                return self.class_chain(first_owner).any(|class| class == second_owner);
            }
            if self.inherits(first_owner, second_owner) != self.inherits(second_owner, first_owner) {
                return self.inherits(first_owner, second_owner);
            }
        }
        let (first, second) = (self.decl(first).parent, self.decl(second).parent);
        first != second && self.implies(first, second) && !self.implies(second, first)
    }

    /// Whether the generic parameters of `first` conform to more protocols than those of `second`.
    pub(crate) fn is_more_bounded(&self, first: DeclId, second: DeclId) -> bool {
        let counts = |decl: DeclId| -> Vec<usize> {
            let outer = self.identity_args(self.decl(decl).parent).len();
            let own = self.signature(decl).identity().into_iter().skip(outer);
            own.map(|param| self.protocols_of(param, Some(decl)).len()).collect()
        };
        let (first, second) = (counts(first), counts(second));
        first.len() == second.len() && first > second
    }

    /// Whether the requirements of `weaker` hold in `stronger`, which has the same parameters.
    fn implies(&self, stronger: Environment, weaker: Environment) -> bool {
        let requirements = &self.generics_of(weaker).signature.requirements;
        requirements.iter().all(|&requirement| self.satisfies(requirement, stronger))
    }
}
