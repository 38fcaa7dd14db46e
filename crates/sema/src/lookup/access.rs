//! Access control.

use apus_types::{Access, DeclId, ModuleId, Program};

use crate::{Checker, Scope};

impl Checker<'_> {
    pub(crate) fn is_accessible(&self, scope: Scope, decl: DeclId) -> bool {
        self.permits(scope, decl, self.decl(decl).access)
    }

    pub(crate) fn is_setter_accessible(&self, scope: Scope, decl: DeclId) -> bool {
        self.decl(decl).storage().is_none_or(|storage| self.permits(scope, decl, storage.setter_access))
    }

    /// Whether `decl` exists at all for the code of a scope. A module is compiled as if those that it does
    /// not depend on, which may extend the same types, were not there.
    pub(crate) fn is_in_sight(&self, scope: Scope, decl: DeclId) -> bool {
        self.module_entry(self.scope_module(scope)).dependencies.contains(&self.decl(decl).module)
    }

    /// Whether the scope is in the module, or in a file that imports it with `@testable`.
    pub(crate) fn sees_internals(&self, scope: Scope, module: ModuleId) -> bool {
        self.scope_module(scope) == module
            || !self.module(module).is_library && self.testable_modules(scope.file).contains(&module)
    }

    fn permits(&self, scope: Scope, id: DeclId, access: Access) -> bool {
        let decl = self.decl(id);
        let is_same_file = || self.file(scope.file).home == self.file(self.entry(id).outer.file).home;
        match access {
            Access::Open | Access::Public => true,
            _ if decl.is_local => true,
            Access::Package => {
                let package =
                    |module| (self.module(module).is_library, self.module_entry(module).language.package);
                package(self.scope_module(scope)) == package(decl.module)
                    || self.sees_internals(scope, decl.module)
            }
            Access::Internal => self.sees_internals(scope, decl.module),
            Access::FilePrivate => is_same_file(),
            Access::Private => {
                let is_inside =
                    |owner| self.type_contexts(scope).any(|it| self.context_nominal(it) == Some(owner));
                is_same_file() && self.program().owner(id).is_none_or(is_inside)
            }
        }
    }
}

pub(crate) fn access_keyword(access: Access) -> &'static str {
    match access {
        Access::Private => "private",
        Access::FilePrivate => "fileprivate",
        Access::Internal => "internal",
        Access::Package => "package",
        Access::Public => "public",
        Access::Open => "open",
    }
}
