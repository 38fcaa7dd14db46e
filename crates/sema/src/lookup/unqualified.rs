//! Finds what a bare name means in an expression. Local variables and functions belong to the body.

use apus_source::Name;
use apus_syntax::{Fixity, ModifierKind};
use apus_types::{DeclId, DeclKind, ModuleId, Program};

use super::Level;
use crate::{Checker, Scope};

/// What a name means in one scope.
#[derive(Clone, Debug)]
pub(crate) struct Lookup {
    pub decls: Vec<DeclId>,
    /// The enclosing type, protocol or extension whose members they are.
    pub member_of: Option<DeclId>,
}

impl Checker<'_> {
    /// Innermost first. No group is empty.
    pub(crate) fn lookup_unqualified(&self, scope: Scope, name: Name) -> Vec<Lookup> {
        if self.means_standard_module(scope, name) {
            return Vec::new();
        }
        let (mut groups, mut through_protocols) = (Vec::new(), Vec::new());
        let plain = |decls: Vec<DeclId>| Lookup { decls, member_of: None };
        for level in self.levels(scope) {
            let context = match level {
                Level::LocalTypes(types) => {
                    groups.push(plain(
                        types.iter().copied().filter(|&it| self.decl(it).name == name).collect(),
                    ));
                    continue;
                }
                Level::Decl(context) => context,
            };
            let ty = self.type_in_context(context, name);
            if let Some(param) = ty.filter(|&it| matches!(self.decl(it).kind, DeclKind::GenericParam)) {
                groups.push(plain(vec![param]));
            } else if self.context_nominal(context).is_some() {
                let decls = self.lookup_member(self.scope_of(context), self.self_type(context), name);
                let is_fallback = matches!(decls[..], [only] if Some(only) == ty && self.is_through_protocol(context, only))
                    && !self.sees_inferred_types(scope)
                    || decls.iter().all(|&decl| {
                        !self.is_accessible(self.scope_of(context), decl) && !self.is_accessible(scope, decl)
                    });
                let group = Lookup { decls, member_of: Some(context) };
                if is_fallback { through_protocols.push(group) } else { groups.push(group) }
            }
        }
        groups.extend(
            self.global_groups(scope, self.modules_to_search(scope.file, name), name).into_iter().map(plain),
        );
        groups.append(&mut through_protocols);
        groups.retain(|group| !group.decls.is_empty());
        groups
    }

    /// Functions of all the modules overload each other, unless a nearer one has the same signature.
    /// Anything else hides what the later modules have.
    fn global_groups(
        &self,
        scope: Scope,
        modules: impl IntoIterator<Item = ModuleId>,
        name: Name,
    ) -> Vec<Vec<DeclId>> {
        let is_function = |&decl: &DeclId| matches!(self.decl(decl).kind, DeclKind::Function);
        let mut groups: Vec<Vec<DeclId>> = Vec::new();
        for module in modules {
            let named = self.module_entry(module).top_level.named(name).iter().copied();
            let mut found: Vec<DeclId> = named.filter(|&decl| self.is_accessible(scope, decl)).collect();
            match groups.last_mut() {
                _ if found.is_empty() => {}
                Some(nearer) if nearer.iter().chain(&found).all(is_function) => {
                    found.retain(|&decl| !nearer.iter().any(|&own| self.has_same_signature(own, decl)));
                    nearer.append(&mut found);
                }
                _ => groups.push(found),
            }
        }
        groups
    }

    pub(crate) fn lookup_module(&self, scope: Scope, name: Name) -> Option<ModuleId> {
        self.module_named(name).filter(|module| self.visible_modules(scope.file).contains(module))
    }

    pub(crate) fn lookup_in_module(&self, scope: Scope, module: ModuleId, name: Name) -> Vec<DeclId> {
        let modules = [vec![module], self.exported_modules(module)].concat();
        self.global_groups(scope, modules, name).into_iter().next().unwrap_or_default()
    }

    pub(crate) fn global_operators(&self, scope: Scope, name: Name) -> Vec<DeclId> {
        self.global_groups(scope, self.modules_to_search(scope.file, name), name).concat()
    }

    /// The names declared at the top level of the modules in sight.
    pub(crate) fn global_names(&self, scope: Scope) -> Vec<Name> {
        let modules = self.visible_modules(scope.file).iter();
        modules
            .flat_map(|&module| &self.module_entry(module).top_level.all)
            .filter(|&&decl| !self.is_extension(decl) && self.is_accessible(scope, decl))
            .map(|&decl| self.decl(decl).name)
            .collect()
    }

    /// The fixity of an operator function.
    pub(crate) fn fixity(&self, function: DeclId) -> Fixity {
        let is_marked = |&fixity: &Fixity| self.modifier(function, ModifierKind::Fixity(fixity)).is_some();
        [Fixity::Prefix, Fixity::Postfix].into_iter().find(is_marked).unwrap_or(Fixity::Infix)
    }
}
