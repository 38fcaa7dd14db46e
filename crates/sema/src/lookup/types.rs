//! Finds types by name. Needs no resolved type, so signatures and inheritance can be built on it.

use apus_source::Name;
use apus_syntax::{ItemKind, TypeExprId, TypeExprKind};
use apus_types::{DeclId, DeclKind, ModuleId, Program, Type, TypeKind};
use smallvec::SmallVec;

use super::Level;
use crate::{Checker, Scope};

/// The types and protocols that a written type names, with aliases seen through and arguments ignored.
#[derive(Default)]
pub(crate) struct Referenced {
    pub decls: SmallVec<[DeclId; 2]>,
    pub has_any_object: bool,
    /// The aliases that have been followed, each of which is followed once.
    aliases: Vec<DeclId>,
}

impl Checker<'_> {
    /// The type that a bare name means.
    ///
    /// What a struct, enum or class has only through its protocols comes last outside bodies. Such a type is often inferred
    /// from the very declaration that mentions the name, which then means the type further out. So does a
    /// member type that the scope has no access to.
    pub(crate) fn lookup_type(&self, scope: Scope, name: Name) -> Option<DeclId> {
        let mut fallback = None;
        for level in self.levels(scope) {
            let found = match level {
                Level::LocalTypes(types) => types.iter().copied().find(|&it| self.decl(it).name == name),
                Level::Decl(decl) => self
                    .type_in_context(decl, name)
                    .map(|it| self.nearest_member_type(scope, it))
                    .filter(|&it| self.is_in_sight(scope, it)),
            };
            match (found, level) {
                (Some(found), Level::Decl(decl))
                    if self.is_through_protocol(decl, found) && !self.sees_inferred_types(scope) =>
                {
                    fallback.get_or_insert(found);
                }
                (Some(found), _) if !self.is_accessible(scope, found) => _ = fallback.get_or_insert(found),
                (Some(found), _) => return Some(found),
                (None, _) => {}
            }
        }
        let mut modules = self.modules_to_search(scope.file, name);
        let at_top_level = modules.find_map(|module| self.type_in_module(scope, module, name));
        at_top_level.or(fallback)
    }

    /// Whether the struct, enum or class of `context` has the member type `member` only by conforming.
    pub(super) fn is_through_protocol(&self, context: DeclId, member: DeclId) -> bool {
        let is_protocol = |nominal: Option<DeclId>| nominal.is_some_and(|it| self.decl(it).is_protocol());
        is_protocol(self.program().owner(member)) && !is_protocol(self.context_nominal(context))
    }

    pub(super) fn type_in_context(&self, context: DeclId, name: Name) -> Option<DeclId> {
        let Some(nominal) = self.context_nominal(context) else {
            return self.generic_param_named(context, name);
        };
        let mut bounds = std::iter::once(nominal).chain(self.self_bounds(context).decls);
        let member = bounds.find_map(|bound| self.member_type_decl(bound, name));
        if member.is_some_and(|member| !self.is_through_protocol(context, member))
            || !self.is_extension(context)
        {
            return member;
        }
        // An extension of a nested type also sees the parameters of the types around that one.
        let mut outer = std::iter::successors(self.program().owner(nominal), |&it| self.program().owner(it));
        outer.find_map(|outer| self.generic_param_named(outer, name)).or(member)
    }

    pub(crate) fn type_in_module(&self, scope: Scope, module: ModuleId, name: Name) -> Option<DeclId> {
        let named = self.module_entry(module).top_level.named(name);
        named.iter().copied().find(|&decl| self.decl(decl).is_type() && self.is_accessible(scope, decl))
    }

    /// A nested type, alias, generic parameter or associated type: own, of a superclass, or of a protocol.
    pub(crate) fn member_type_decl(&self, nominal: DeclId, name: Name) -> Option<DeclId> {
        let compute = || {
            if self.decl(nominal).is_protocol() {
                return self.protocol_type_decl(self.protocol_closure(nominal), name);
            }
            let own = self.generic_param_named(nominal, name);
            own.or_else(|| {
                self.class_chain(nominal).find_map(|class| self.written_types(class, name).first().copied())
            })
            .or_else(|| self.derived_type(nominal, name))
            .or_else(|| self.protocol_type_decl(self.all_protocols(nominal), name))
        };
        *self.lookups.member_types.get_or_compute((nominal, name), compute)?
    }

    /// `found`, or the type of the same name that a nearer module adds to the same owner.
    pub(crate) fn nearest_member_type(&self, scope: Scope, found: DeclId) -> DeclId {
        let is_elsewhere = !matches!(self.decl(found).kind, DeclKind::GenericParam)
            && self.decl(found).module != self.scope_module(scope)
            && !self.module(self.scope_module(scope)).is_library;
        let Some(owner) =
            self.program().owner(found).filter(|&it| is_elsewhere && !self.decl(it).is_protocol())
        else {
            return found;
        };
        let namesakes = self.written_types(owner, self.decl(found).name).into_iter();
        let usable = namesakes.filter(|&it| self.is_in_sight(scope, it) && self.is_accessible(scope, it));
        usable.rev().max_by_key(|&it| self.decl(it).module).unwrap_or(found)
    }

    /// An alias in a protocol that the declaration of `scope` requires of the parameter `base`, which its own
    /// `where` clause may use before its signature exists.
    pub(crate) fn type_in_written_bounds(&self, scope: Scope, base: Type, name: Name) -> Option<DeclId> {
        let (TypeKind::Param { name: param, .. }, decl) = (base.kind(), scope.decl?) else { return None };
        let declared = self.generics_syntax(decl).into_iter().flat_map(|generics| &generics.parameters);
        let inline = declared.filter(|it| it.name.name == *param).filter_map(|it| it.bound);
        let bounds = inline.chain(self.bound_syntax(decl, param.as_str()));
        let protocols = bounds.flat_map(|bound| self.referenced_nominals(scope, bound).decls);
        protocols.filter(|&it| self.decl(it).is_protocol()).find_map(|it| self.member_type_decl(it, name))
    }

    /// An associated type of one of the protocols, or else an alias.
    pub(crate) fn protocol_type_decl(&self, protocols: &[DeclId], name: Name) -> Option<DeclId> {
        self.associated_types(protocols, name).next().or_else(|| {
            protocols.iter().find_map(|&protocol| self.written_types(protocol, name).first().copied())
        })
    }

    /// Each declaration of an associated type in these protocols.
    pub(crate) fn associated_types(&self, protocols: &[DeclId], name: Name) -> impl Iterator<Item = DeclId> {
        let protocols = if self.is_associated_name(name) { protocols } else { &[] };
        let named = protocols.iter().flat_map(move |&protocol| self.type_members(protocol).named(name));
        named.copied().filter(|&decl| matches!(self.decl(decl).kind, DeclKind::AssociatedType))
    }

    pub(crate) fn referenced_nominals(&self, scope: Scope, ty: TypeExprId) -> Referenced {
        let mut referenced = Referenced::default();
        self.add_referenced(scope, ty, &mut referenced);
        referenced
    }

    pub(crate) fn add_referenced(&self, scope: Scope, ty: TypeExprId, referenced: &mut Referenced) {
        match &self.tree(scope.file)[ty].kind {
            TypeExprKind::Named { name, .. } if name.name == "AnyObject" => {
                referenced.has_any_object = true;
                return;
            }
            TypeExprKind::Composition(parts) => {
                return parts.iter().for_each(|&part| self.add_referenced(scope, part, referenced));
            }
            TypeExprKind::Attributed { base, .. } => return self.add_referenced(scope, *base, referenced),
            _ => {}
        }
        let Some(decl) = self.named_type_decl(scope, ty, &referenced.aliases) else { return };
        match self.item_kind(decl) {
            Some(ItemKind::Nominal(_)) => referenced.decls.push(decl),
            Some(ItemKind::TypeAlias { ty, .. }) if !referenced.aliases.contains(&decl) => {
                referenced.aliases.push(decl);
                self.add_referenced(self.scope_of(decl), *ty, referenced);
            }
            _ => {}
        }
    }

    /// The declaration that a written type starts with, which may be an alias. `followed` are not looked through.
    pub(crate) fn named_type_decl(
        &self,
        scope: Scope,
        ty: TypeExprId,
        followed: &[DeclId],
    ) -> Option<DeclId> {
        match &self.tree(scope.file)[ty].kind {
            TypeExprKind::Named { name, .. } => self.lookup_type(scope, name.name),
            TypeExprKind::Member { base, name, .. } => match self.qualifying_module(scope, *base) {
                Some(module) => self.type_in_module(scope, module, name.name),
                None => {
                    let mut outer = Referenced { aliases: followed.to_vec(), ..Referenced::default() };
                    self.add_referenced(scope, *base, &mut outer);
                    outer
                        .decls
                        .first()
                        .and_then(|&outer| self.written_types(outer, name.name).first().copied())
                        .map(|found| self.nearest_member_type(scope, found))
                        .filter(|&found| self.is_in_sight(scope, found))
                }
            },
            TypeExprKind::Array(_) => self.standard_decl("Array"),
            TypeExprKind::Dictionary { .. } => self.standard_decl("Dictionary"),
            TypeExprKind::Optional(_) => self.standard_decl("Optional"),
            _ => None,
        }
    }

    /// The module that the base of `Base.Name` names, unless a type has that name.
    pub(crate) fn qualifying_module(&self, scope: Scope, base: TypeExprId) -> Option<ModuleId> {
        let TypeExprKind::Named { name, .. } = self.tree(scope.file)[base].kind else { return None };
        let is_module =
            self.means_standard_module(scope, name.name) || self.lookup_type(scope, name.name).is_none();
        self.lookup_module(scope, name.name).filter(|_| is_module)
    }

    /// Derived code names the standard library, whatever the program calls `Swift`.
    pub(super) fn means_standard_module(&self, scope: Scope, name: Name) -> bool {
        name == "Swift" && self.is_synthesized(scope)
    }
}
