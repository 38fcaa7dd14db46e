//! The type that a declaration's name stands for.

use apus_source::{Name, Span};
use apus_syntax::{ItemKind, TypeExprKind};
use apus_types::limits::oversized;
use apus_types::{Decl, DeclId, DeclKind, Environment, Program, Type, TypeKind, Types};

use crate::decls::Origin;
use crate::generics::{element_of, protocol_self};
use crate::{Checker, Scope};

impl Checker<'_> {
    /// Reduced. `args` are for the declaration's own parameters. An error type has been reported, unlike an `Err`.
    pub(crate) fn type_of_type_decl(
        &self,
        scope: Scope,
        decl: DeclId,
        base: Option<Type>,
        args: Option<&[Type]>,
        hole: &mut dyn FnMut() -> Type,
    ) -> Result<Type, String> {
        let grouped = args.map(|args| self.group_pack_arguments(decl, args.into()));
        match (args, &grouped) {
            (Some(args), _) if args.iter().any(|arg| arg.has_error()) => return Ok(Type::error()),
            (Some(args), Some(grouped)) if grouped.len() != self.argument_count(decl) => {
                let name = self.decl(decl).name;
                return Err(format!("'{name}' does not take {} generic arguments", args.len()));
            }
            _ => {}
        }
        let ty = self.apply_type_decl(scope, decl, base, grouped.as_deref(), hole);
        let misplaced = || args.and_then(|_| self.misplaced_argument(ty, scope.decl));
        self.missing_member_type(scope, ty)
            .or_else(misplaced)
            .map_or_else(|| Ok(self.reduce(ty, scope.decl)), Err)
    }

    /// How many types go in the angle brackets after its name.
    pub(super) fn argument_count(&self, decl: DeclId) -> usize {
        let decl = self.renamed_generic(decl).unwrap_or(decl);
        match self.nominal_syntax(decl) {
            Some(protocol) if self.decl(decl).is_protocol() => protocol.primary_associated_types.len(),
            _ => self.generics_syntax(decl).map_or(0, |generics| generics.parameters.len()),
        }
    }

    /// The `Array` of `typealias List = Array`.
    fn renamed_generic(&self, alias: DeclId) -> Option<DeclId> {
        let ItemKind::TypeAlias { generics, ty, .. } = self.item_kind(alias)? else { return None };
        let scope = self.scope_of(alias);
        let (TypeExprKind::Named { arguments, .. } | TypeExprKind::Member { arguments, .. }) =
            &self.tree(scope.file)[*ty].kind
        else {
            return None;
        };
        if !arguments.is_empty() || !generics.parameters.is_empty() {
            return None;
        }
        let is_renamed = |&target: &DeclId| {
            self.is_nominal(target)
                && self.has_own_params(target)
                && (self.identity_args(self.decl(target).parent).is_empty()
                    || self.program().owner(target).is_some_and(|owner| self.is_inside(scope, owner)))
                && !self.is_inside(scope, target)
        };
        self.named_type_decl(scope, *ty, &[alias]).filter(is_renamed)
    }

    pub(super) fn apply_type_decl(
        &self,
        scope: Scope,
        decl: DeclId,
        base: Option<Type>,
        args: Option<&[Type]>,
        hole: &mut dyn FnMut() -> Type,
    ) -> Type {
        if self.decl(decl).is_protocol() {
            return self.protocol_existential(decl, args.unwrap_or_default());
        }
        if let Some(target) = self.renamed_generic(decl) {
            // The parameters of a type around the target are the first of those around the alias.
            let outer = self.program().owner(target).filter(|&owner| !self.params(owner).all.is_empty());
            let around = base
                .or_else(|| self.implicit_base(scope, decl))
                .map(|it| self.context_args(it, decl, scope.decl));
            let base = outer.zip(around).map(|(owner, args)| {
                Type::nominal(owner, args.into_iter().take(self.params(owner).all.len()))
            });
            return self.apply_type_decl(scope, target, base, args, hole);
        }
        let own: Types = match args {
            Some(args) => args.into(),
            None if base.is_none() && self.is_nominal(decl) && self.is_inside(scope, decl) => {
                return self.unreduced_self(decl);
            }
            None => (0..self.argument_count(decl)).map(|_| hole()).collect(),
        };
        self.member_decl_type(decl, base.or_else(|| self.implicit_base(scope, decl)), &own, scope.decl)
    }

    /// Whether the scope is in the type, in one of its extensions, or in an extension of a type nested in it.
    fn is_inside(&self, scope: Scope, nominal: DeclId) -> bool {
        let around =
            |context| std::iter::successors(self.context_nominal(context), |&it| self.program().owner(it));
        self.type_contexts(scope).flat_map(around).any(|it| it == nominal)
    }

    /// The enclosing type through which a bare name reaches the member type `decl`.
    fn implicit_base(&self, scope: Scope, decl: DeclId) -> Option<Type> {
        let owner = self.program().owner(decl)?;
        if matches!(self.decl(decl).kind, DeclKind::GenericParam) || self.params(owner).all.is_empty() {
            return None;
        }
        let reaches = |nominal: DeclId| match self.decl(nominal).kind {
            _ if nominal == owner => true,
            DeclKind::Protocol => self.inherits(nominal, owner),
            _ => {
                self.class_chain(nominal).any(|class| class == owner)
                    || self.all_protocols(nominal).contains(&owner)
            }
        };
        let mut contexts = self.type_contexts(scope);
        let context = contexts.find(|&it| {
            self.context_nominal(it).into_iter().chain(self.self_bounds(it).decls).any(reaches)
        })?;
        Some(self.unreduced_self(context))
    }

    /// Not reduced. Without `base`, the parameters of the declaration's context stand for themselves.
    pub(crate) fn member_decl_type(
        &self,
        decl: DeclId,
        base: Option<Type>,
        own: &[Type],
        environment: Environment,
    ) -> Type {
        let outer_args = || match (base, self.program().owner(decl)) {
            (Some(base), Some(owner)) if !self.params(owner).all.is_empty() => {
                self.context_args(base, decl, environment)
            }
            _ => self.identity_args(self.decl(decl).parent),
        };
        let args = || outer_args().into_iter().chain(own.iter().copied()).collect::<Types>();
        match (&self.decl(decl).kind, self.entry(decl).origin) {
            (_, Origin::GenericParam(index)) => {
                match outer_args().get(index as usize).map(|arg| (*arg, arg.kind())) {
                    Some((_, TypeKind::Pack(elements))) if base.is_none() => {
                        elements.first().map_or_else(Type::error, |&it| element_of(it))
                    }
                    found => found.map_or_else(Type::error, |(arg, _)| arg),
                }
            }
            (DeclKind::AssociatedType, _) => base.unwrap_or_else(protocol_self).member(self.decl(decl).name),
            (DeclKind::TypeAlias, _) if self.alias_type(decl).has_error() => Type::error(),
            (DeclKind::TypeAlias, _) => self.apply_args(self.alias_type(decl), &args()),
            (DeclKind::Protocol, _) => self.existential_of(&[decl]),
            _ => Type::nominal(decl, args()),
        }
    }

    /// Structural, in terms of the alias's own signature.
    pub(crate) fn alias_type(&self, alias: DeclId) -> Type {
        let compute = || match self.item_kind(alias) {
            Some(ItemKind::TypeAlias { ty, .. }) if self.renamed_generic(alias).is_none() => {
                let underlying = self.resolve_structurally(self.scope_of(alias), *ty);
                if underlying.is_oversized() {
                    let alias = self.decl(alias);
                    self.error(alias.span, oversized(&format!("'{}'", alias.name)));
                    return Type::error();
                }
                underlying
            }
            _ => Type::error(),
        };
        self.resolved.aliases.get_or_compute(alias, compute).copied().unwrap_or_else(|| {
            let alias = self.decl(alias);
            self.error(alias.span, format!("the type alias '{}' is defined in terms of itself", alias.name));
            Type::error()
        })
    }

    /// A local alias for a type in the signature of the scope.
    pub(crate) fn declare_alias(&self, scope: Scope, name: Name, ty: Type) -> DeclId {
        let decl = Decl { is_local: true, ..self.new_hidden(scope, name, Span::NONE, DeclKind::TypeAlias) };
        let alias = self.add_decl(decl, Origin::Implicit, scope);
        self.resolved.aliases.set(alias, ty);
        alias
    }

    /// Reports what is wrong with the right side of an alias.
    pub(crate) fn check_alias(&self, alias: DeclId) {
        if let Some(ItemKind::TypeAlias { ty, .. }) = self.item_kind(alias)
            && !self.alias_type(alias).has_error()
        {
            let underlying = self.resolve_complete_type(self.scope_of(alias), *ty);
            self.check_packs_are_expanded(alias, &[underlying]);
        }
    }

    /// The type of `self` in an instance member of `context`, or of the type around `context`. Reduced.
    pub(crate) fn self_type(&self, context: DeclId) -> Type {
        self.reduce(self.unreduced_self(context), Some(context))
    }

    pub(crate) fn unreduced_self(&self, context: DeclId) -> Type {
        match self.type_context(self.scope_of(context)).and_then(|context| self.context_nominal(context)) {
            Some(protocol) if self.decl(protocol).is_protocol() => protocol_self(),
            Some(nominal) => Type::nominal(nominal, self.identity_args(Some(nominal))),
            None => Type::error(),
        }
    }

    /// What `Self` means in a type, protocol or extension.
    pub(super) fn written_self(&self, context: DeclId) -> Type {
        let ty = self.unreduced_self(context);
        if self.program().is_class(ty) { Type::new(TypeKind::DynamicSelf(ty)) } else { ty }
    }

    /// Whether `context` is a protocol or extends one.
    pub(crate) fn is_in_protocol(&self, context: DeclId) -> bool {
        self.context_nominal(context).is_some_and(|nominal| self.decl(nominal).is_protocol())
    }
}
