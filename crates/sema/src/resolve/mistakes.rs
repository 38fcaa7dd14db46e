//! What can be wrong with a type that a name and its arguments make, whether in a type or in an expression.

use apus_types::{Environment, GenericParamKind, Program, Type, TypeKind};

use crate::generics::children;
use crate::{Checker, Scope};

pub(crate) const STRAY_EXPANSION: &str =
    "'repeat' belongs in a tuple, a list of parameters, or the arguments for a pack";

/// Whether a `repeat` is a direct part of `ty` where exactly one type must be.
pub(super) fn has_stray_expansion(ty: Type) -> bool {
    let is_expansion = |ty: Type| matches!(ty.kind(), TypeKind::PackExpansion { .. });
    match ty.kind() {
        TypeKind::Tuple(_) | TypeKind::Pack(_) => false,
        TypeKind::Function(function) => is_expansion(function.result),
        _ => children(ty).into_iter().any(is_expansion),
    }
}

impl Checker<'_> {
    /// Tells of an associated type in `ty`, which is not reduced, that is asked of a type without any such.
    /// An alias can hide one. The library is taken to be right.
    pub(super) fn missing_member_type(&self, scope: Scope, ty: Type) -> Option<String> {
        if !ty.has_member() || self.module(self.scope_module(scope)).is_library {
            return None;
        }
        let mut mistake = None;
        ty.transform(&mut |part| {
            let &TypeKind::Member { base, name } = part.kind() else { return None };
            let base = self.reduce(base, scope.decl);
            let text = || self.program().describe(base);
            mistake = mistake.take().or_else(|| match base.kind() {
                TypeKind::Existential(_) => Some(format!(
                    "the associated type '{name}' needs a conforming type before it, not a protocol"
                )),
                TypeKind::Nominal { decl, .. } if self.member_type_decl(*decl, name).is_some() => None,
                TypeKind::Nominal { .. }
                | TypeKind::Tuple(_)
                | TypeKind::Function(_)
                | TypeKind::Metatype(_)
                | TypeKind::ExistentialMetatype(_) => {
                    Some(format!("this type needs the '{name}' of '{}', which has none", text()))
                }
                _ => None,
            });
            None
        });
        mistake
    }

    /// Tells of a type that is given for an integer parameter, or the reverse, or of a `repeat` for a single type.
    pub(crate) fn misplaced_argument(&self, ty: Type, environment: Environment) -> Option<String> {
        let (decl, args) = ty.as_nominal()?;
        if args.iter().any(|arg| matches!(arg.kind(), TypeKind::PackExpansion { .. })) {
            return Some(STRAY_EXPANSION.to_owned());
        }
        let is_integer = |arg: Type| {
            matches!(arg.kind(), TypeKind::Integer(_))
                || self.param_kind(arg, environment) == Some(GenericParamKind::Integer)
        };
        let pairs = self.params(decl).all.iter().zip(args);
        let mut known =
            pairs.filter(|(_, arg)| !matches!(arg.kind(), TypeKind::Variable(_) | TypeKind::Error));
        let (param, _) =
            known.find(|&(param, &arg)| (param.kind == GenericParamKind::Integer) != is_integer(arg))?;
        let wanted = if param.kind == GenericParamKind::Integer { "an integer" } else { "a type" };
        Some(format!("the argument for '{}' must be {wanted}", param.name))
    }
}
