//! Gives every spelling of an existential type the same form.

use apus_source::Name;
use apus_types::{DeclId, Existential, Program, Type, TypeKind};

use crate::Checker;

impl Checker<'_> {
    /// The canonical existential of these protocols.
    pub(crate) fn existential_of(&self, protocols: &[DeclId]) -> Type {
        self.canonical_existential(Existential { protocols: protocols.to_vec(), ..Existential::default() })
    }

    /// `any P<Arguments>`.
    pub(super) fn protocol_existential(&self, protocol: DeclId, arguments: &[Type]) -> Type {
        let constraints = self.primary_associated_types(protocol).zip(arguments.iter().copied()).collect();
        self.canonical_existential(Existential {
            protocols: vec![protocol],
            constraints,
            ..Existential::default()
        })
    }

    pub(crate) fn primary_associated_types(&self, protocol: DeclId) -> impl Iterator<Item = Name> {
        self.nominal_syntax(protocol)
            .into_iter()
            .flat_map(|it| &it.primary_associated_types)
            .map(|it| it.name)
    }

    /// `P & Q`, or the position of the first part that cannot be in one, and why.
    pub(crate) fn composition(&self, parts: &[Type]) -> Result<Type, (usize, &'static str)> {
        let mut whole = Existential::default();
        for (position, &ty) in parts.iter().enumerate() {
            match ty.kind() {
                TypeKind::Existential(existential) => {
                    whole.protocols.extend(&existential.protocols);
                    whole.constraints.extend(&existential.constraints);
                    whole.superclass = whole.superclass.or(existential.superclass);
                    whole.is_class_bound |= existential.is_class_bound;
                }
                TypeKind::Error => return Ok(ty),
                _ if self.program().is_class(ty) && whole.superclass.is_none() => whole.superclass = Some(ty),
                _ => return Err((position, "'&' joins only protocols and at most one class")),
            }
        }
        Ok(self.canonical_existential(whole))
    }

    /// A class with no protocol left is just that class.
    pub(crate) fn canonical_existential(&self, mut existential: Existential) -> Type {
        let written = std::mem::take(&mut existential.protocols);
        let of_class =
            existential.superclass.and_then(Type::as_nominal).map(|(class, _)| self.all_protocols(class));
        let is_implied = |protocol: DeclId| {
            self.always_holds(protocol)
                || of_class.is_some_and(|protocols| protocols.contains(&protocol))
                || written
                    .iter()
                    .any(|&other| self.inherits(other, protocol) && !self.inherits(protocol, other))
        };
        existential.protocols = written.iter().copied().filter(|&protocol| !is_implied(protocol)).collect();
        existential.protocols.sort_by_key(|&protocol| {
            let decl = self.decl(protocol);
            (decl.name, self.module(decl.module).name, decl.span)
        });
        existential.protocols.dedup();
        existential.constraints.sort_by_key(|&(name, _)| name);
        existential.constraints.dedup();
        existential.is_class_bound |=
            existential.superclass.is_some() || written.iter().any(|&protocol| self.is_class_bound(protocol));
        match existential.superclass {
            Some(class) if existential.protocols.is_empty() => class,
            _ => Type::new(TypeKind::Existential(existential)),
        }
    }
}
