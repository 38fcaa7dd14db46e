//! Which types are noncopyable.

use apus_source::Name;
use apus_syntax::{TypeExprId, TypeExprKind};
use apus_types::{DeclId, DeclKind, Environment, Program, Type, TypeKind};

use crate::Checker;

impl Checker<'_> {
    pub(crate) fn can_copy(&self, ty: Type, environment: Environment) -> bool {
        let all = |types: &[Type]| types.iter().all(|&part| self.can_copy(part, environment));
        match ty.kind() {
            TypeKind::Tuple(elements) => {
                elements.iter().all(|element| self.can_copy(element.ty, environment))
            }
            TypeKind::Param { name, .. } => !environment.is_some_and(|decl| self.lifts_copying(decl, *name)),
            TypeKind::Nominal { decl, args } if self.is_declared_noncopyable(*decl) => {
                let restores = |&extension: &DeclId| {
                    self.says_copyable(extension, self.inherited_syntax(extension).iter().copied())
                        == Some(true)
                };
                !args.is_empty() && all(args) && self.contexts_of(*decl).iter().any(restores)
            }
            // `Optional` and `Result` are as copyable as their payloads.
            TypeKind::Nominal { decl, args } if matches!(self.decl(*decl).kind, DeclKind::Enum) => {
                !self.program().is_library(*decl) || all(args)
            }
            _ => true,
        }
    }

    pub(crate) fn is_declared_noncopyable(&self, nominal: DeclId) -> bool {
        self.says_copyable(nominal, self.inherited_syntax(nominal).iter().copied()) == Some(false)
    }

    /// Only a noncopyable struct or enum can hold a noncopyable value.
    pub(crate) fn check_copyable_parts(&self, nominal: DeclId) {
        let is_value = matches!(self.decl(nominal).kind, DeclKind::Struct | DeclKind::Enum);
        if !is_value || self.is_declared_noncopyable(nominal) || self.program().is_library(nominal) {
            return;
        }
        let fields =
            self.stored_properties(nominal).iter().map(|&field| (field, Some(self.value_type(field))));
        let payloads = self.enum_cases(nominal).iter().map(|&case| (case, self.program().payload_type(case)));
        for (part, ty) in fields.chain(payloads) {
            if let Some(ty) = ty.filter(|&ty| !self.can_copy(ty, Some(nominal))) {
                let (name, ty) = (self.decl(nominal).name, self.program().describe(ty));
                self.error(
                    self.decl(part).span,
                    format!("'{ty}' is noncopyable, so '{name}' must be '~Copyable' to hold it"),
                );
            }
        }
    }

    /// Whether the generic parameter of that name is `~Copyable` in `decl`. An extension must say so again.
    fn lifts_copying(&self, decl: DeclId, parameter: Name) -> bool {
        for context in std::iter::successors(Some(decl), |&inner| self.decl(inner).parent) {
            let declared = self
                .generics_syntax(context)
                .and_then(|it| it.parameters.iter().find(|it| it.name.name == parameter));
            // The parameter for a `some` has its whole text as its name.
            let tree = self.tree(self.entry(context).outer.file);
            let opaque = self
                .params(context)
                .opaque
                .iter()
                .filter(|&&node| self.sources().text(tree[node].span) == parameter.as_str());
            let bounds = self
                .bound_syntax(context, parameter.as_str())
                .chain(declared.and_then(|it| it.bound))
                .chain(opaque.copied());
            match self.says_copyable(context, bounds) {
                Some(is_copyable) => return !is_copyable,
                None if declared.is_some() || self.is_extension(context) => return false,
                None => {}
            }
        }
        false
    }

    /// Whether the bounds, which are written in `context`, name `Copyable` or `~Copyable`, if either.
    fn says_copyable(&self, context: DeclId, mut bounds: impl Iterator<Item = TypeExprId>) -> Option<bool> {
        bounds.find_map(|bound| self.bound_says_copyable(context, bound))
    }

    fn bound_says_copyable(&self, context: DeclId, bound: TypeExprId) -> Option<bool> {
        match &self.tree(self.entry(context).outer.file)[bound].kind {
            TypeExprKind::Named { name, .. } => (name.name == "Copyable").then_some(true),
            &TypeExprKind::Suppressed(inner) => self.bound_says_copyable(context, inner).map(|_| false),
            &TypeExprKind::Opaque(inner) => self.bound_says_copyable(context, inner),
            TypeExprKind::Composition(parts) => {
                parts.iter().find_map(|&part| self.bound_says_copyable(context, part))
            }
            _ => None,
        }
    }
}
