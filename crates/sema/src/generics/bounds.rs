//! What is known of abstract types: parameters, opaque and opened types, and their members.

use apus_source::Name;
use apus_syntax::TypeExprKind;
use apus_types::{
    DeclId, Environment, Existential, GenericParam, GenericParamKind, GenericSignature, Program, Requirement,
    Type, TypeKind, Types,
};

use super::rewrite::Bounds;
use super::{GenericsId, root_of};
use crate::Checker;

/// A type rooted in an opaque or opened type, restated as a term of a signature of its own. For
/// `some Collection<Int>` that is `<A, B where B: Collection, B.Element == A>`, with `Int` for `A`.
pub(super) struct HiddenType {
    pub generics: GenericsId,
    pub term: Type,
    pub args: Types,
}

impl Checker<'_> {
    /// `outer` is the signature that the root's arguments come from.
    pub(super) fn hidden_type(&self, ty: Type, outer: GenericsId) -> HiddenType {
        let root = root_of(ty);
        let bound = match root.kind() {
            TypeKind::Opaque { decl, ordinal, args } => {
                self.reduce_in(self.apply_args(self.opaque_bound(*decl, *ordinal), args), outer)
            }
            TypeKind::Opened { existential, .. } => *existential,
            _ => Type::any(),
        };
        let name = Name::from("Hidden");
        let mut args = Types::new();
        let mut abstract_over = |ty: Type| {
            args.push(ty);
            Type::new(TypeKind::Param { index: args.len() as u32 - 1, name })
        };
        let bound = match bound.as_existential() {
            Some(existential) => {
                let constraints =
                    existential.constraints.iter().map(|&(name, ty)| (name, abstract_over(ty))).collect();
                let superclass = existential.superclass.map(|class| class.map_children(&mut abstract_over));
                Type::new(TypeKind::Existential(Existential {
                    constraints,
                    superclass,
                    ..existential.clone()
                }))
            }
            None => bound.map_children(&mut abstract_over),
        };
        let subject = abstract_over(root);
        let signature = GenericSignature {
            params: vec![GenericParam { name, kind: GenericParamKind::Type }; args.len()],
            requirements: self.requirements_of_bound(subject, bound).unwrap_or_default(),
        };
        let term = ty.transform(&mut |part| (part == root).then_some(subject));
        HiddenType { generics: self.intern_generics(signature), term, args }
    }

    /// What follows the `ordinal`th `some` of `decl`.
    pub(crate) fn opaque_bound(&self, decl: DeclId, ordinal: u32) -> Type {
        let compute = || {
            let scope = self.scope_of(decl);
            let bound = |&node: &apus_syntax::TypeExprId| match self.tree(scope.file)[node].kind {
                TypeExprKind::Opaque(bound) => self.resolve_structurally(scope, bound),
                _ => Type::error(),
            };
            self.opaque_results(decl).iter().map(bound).collect()
        };
        self.resolved
            .opaque_bounds
            .list(decl, compute)
            .get(ordinal as usize)
            .copied()
            .unwrap_or_else(Type::error)
    }

    /// What the `ordinal`th `some` of `decl` promises, as requirements on its `Opaque` type with identity arguments.
    pub(crate) fn opaque_requirements(&self, decl: DeclId, ordinal: u32) -> Vec<Requirement> {
        let opaque = Type::new(TypeKind::Opaque { decl, ordinal, args: self.identity_args(Some(decl)) });
        let bound = self.reduce(self.opaque_bound(decl, ordinal), Some(decl));
        self.requirements_of_bound(opaque, bound).unwrap_or_default()
    }

    /// Of an abstract type, or of the content of an existential. The superclass is reduced.
    pub(crate) fn bounds_of(&self, ty: Type, environment: Environment) -> Bounds {
        let id = self.generics_id(environment);
        let mut bounds = match root_of(ty).kind() {
            TypeKind::Param { .. } => self.generics_by_id(id).system.bounds(self, ty),
            TypeKind::Opaque { .. } | TypeKind::Opened { .. } => {
                let hidden = self.hidden_type(ty, id);
                let mut bounds = self.generics_by_id(hidden.generics).system.bounds(self, hidden.term);
                bounds.superclass = bounds.superclass.map(|class| self.apply_args(class, &hidden.args));
                bounds
            }
            TypeKind::Existential(_) if !ty.is_abstract() => {
                return self.bounds_of(Type::new(TypeKind::Opened { existential: ty, id: 0 }), environment);
            }
            _ => Bounds::default(),
        };
        bounds.superclass = bounds.superclass.map(|class| self.reduce_in(class, id));
        bounds
    }

    /// With those that they inherit. For a nominal type, also those that it conforms to only on conditions.
    pub(crate) fn protocols_of(&self, ty: Type, environment: Environment) -> Vec<DeclId> {
        match ty.kind() {
            TypeKind::Nominal { decl, .. } => self.all_protocols(*decl).to_vec(),
            TypeKind::DynamicSelf(class) => self.protocols_of(*class, environment),
            _ => {
                let Bounds { mut protocols, superclass, .. } = self.bounds_of(ty, environment);
                let inherited =
                    superclass.map_or_else(Vec::new, |class| self.protocols_of(class, environment));
                protocols.retain(|protocol| !inherited.contains(protocol));
                protocols.extend(inherited);
                protocols
            }
        }
    }

    /// The class that an abstract type, an existential's content or `Self` is known to be or inherit from.
    pub(crate) fn superclass_bound(&self, ty: Type, environment: Environment) -> Option<Type> {
        match ty.kind() {
            TypeKind::DynamicSelf(class) => Some(*class),
            TypeKind::Existential(existential) if !existential.is_class_bound => None,
            TypeKind::Nominal { .. } => None,
            _ => self.bounds_of(ty, environment).superclass,
        }
    }

    pub(crate) fn is_single_reference(&self, ty: Type, environment: Environment) -> bool {
        let ty = self.reduce(ty, environment);
        match ty.kind() {
            TypeKind::Nominal { decl, .. } => self.decl(*decl).is_class(),
            TypeKind::DynamicSelf(_) => true,
            TypeKind::Existential(existential) => {
                existential.is_class_bound && existential.protocols.is_empty()
            }
            _ => {
                let bounds = self.bounds_of(ty, environment);
                bounds.is_class || bounds.protocols.iter().any(|&protocol| self.is_class_bound(protocol))
            }
        }
    }

    /// Replaces opened types and their members by existentials of their bounds.
    pub(crate) fn erase_opened(&self, ty: Type, environment: Environment) -> Type {
        self.reduce(ty, environment).transform(&mut |part| match part.kind() {
            _ if !part.has_opened() => Some(part),
            TypeKind::Opened { existential, .. } => Some(*existential),
            TypeKind::Member { .. } => Some(self.existential_bound(part, environment)),
            TypeKind::Metatype(instance) if instance.is_abstract() => {
                let erased = self.erase_opened(*instance, environment);
                let is_existential = erased.as_existential().is_some();
                Some(if is_existential {
                    Type::new(TypeKind::ExistentialMetatype(erased))
                } else {
                    erased.metatype()
                })
            }
            TypeKind::Existential(existential) => {
                let constraints =
                    existential.constraints.iter().copied().filter(|(_, ty)| !ty.has_opened()).collect();
                Some(Type::new(TypeKind::Existential(Existential { constraints, ..existential.clone() })))
            }
            _ => None,
        })
    }

    /// The most exact existential that holds the member of an opened type.
    fn existential_bound(&self, member: Type, environment: Environment) -> Type {
        let Bounds { protocols, superclass, is_class } = self.bounds_of(member, environment);
        let superclass = superclass.filter(|class| !class.has_opened());
        let loose = self.canonical_existential(Existential {
            protocols,
            superclass,
            is_class_bound: is_class,
            constraints: Vec::new(),
        });
        let Some(existential) = loose.as_existential() else { return loose };
        let constraints = (existential.protocols.iter())
            .flat_map(|&protocol| self.primary_associated_types(protocol))
            .map(|name| (name, self.reduce(member.member(name), environment)))
            .filter(|(_, ty)| !ty.has_opened())
            .collect();
        self.canonical_existential(Existential { constraints, ..existential.clone() })
    }
}
