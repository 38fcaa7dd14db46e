//! Declarations that the checking of bodies meets among statements.

use apus_source::{FileId, Name, Span};
use apus_syntax::{ItemId, ItemKind, PatternId, TypeExprId};
use apus_types::{Access, Decl, DeclId, DeclKind, Program, Reference, Storage, Type};

use super::members::declares_type;
use super::{Origin, Site};
use crate::{Checker, Scope};

impl Checker<'_> {
    /// One declaration for each function, type and alias among `items`, in order; the same ones if asked again.
    /// Lookup in the new scope finds the types and aliases, not the functions.
    pub(crate) fn declare_locals(&self, scope: Scope, items: &[ItemId]) -> (Scope, Vec<DeclId>) {
        let tree = self.tree(scope.file);
        let is_declared = |&item: &ItemId| {
            declares_type(&tree[item].kind) || matches!(tree[item].kind, ItemKind::Function(_))
        };
        let Some(first) = items.iter().copied().find(is_declared) else { return (scope, Vec::new()) };
        let compute = || {
            let inner = self.open_block(scope);
            let site = Site { is_local: true, ..Site::at(inner) };
            let declared = items.iter().copied().filter(is_declared);
            let decls: Vec<DeclId> = declared.flat_map(|item| self.declare_item(site, item)).collect();
            let types: Vec<DeclId> =
                decls.iter().copied().filter(|&decl| self.decl(decl).is_type()).collect();
            self.declarations.local_decls.borrow_mut().extend(&decls);
            self.declarations
                .locals_by_root
                .borrow_mut()
                .entry(self.root_of(scope.decl))
                .or_default()
                .extend(&decls);
            self.fill_block(inner, types);
            (inner, decls)
        };
        let declared = self.declarations.locals.get_or_compute((scope.file, first), compute);
        declared.cloned().unwrap_or((scope, Vec::new()))
    }

    /// The `index`th local type or function that the checking of bodies has met.
    pub(crate) fn local_decl(&self, index: usize) -> Option<DeclId> {
        self.declarations.local_decls.borrow().get(index).copied()
    }

    /// The same, counting only those in one top-level declaration, or with `None` in top-level code.
    pub(crate) fn local_decl_under(&self, root: Option<DeclId>, index: usize) -> Option<DeclId> {
        self.declarations.locals_by_root.borrow().get(&root)?.get(index).copied()
    }

    /// The top-level declaration that is or has `decl`.
    pub(super) fn root_of(&self, decl: Option<DeclId>) -> Option<DeclId> {
        let outermost = std::iter::successors(decl, |&decl| self.decl(decl).parent).last();
        outermost.filter(|&decl| !self.decl(decl).is_local)
    }

    pub(crate) fn top_level_variable(&self, file: FileId, binding: PatternId) -> Option<DeclId> {
        self.declarations.top_level_variables.borrow().get(&(file, binding)).copied()
    }

    /// A variable of top-level code that lookup does not find.
    pub(crate) fn declare_top_level_binding(&self, name: Name, span: Span, ty: Type, is_let: bool) -> DeclId {
        let scope = Scope::of_file(span.file);
        let variable =
            self.add_decl(self.hidden_variable(scope, name, span, is_let), Origin::Implicit, scope);
        self.set_value_type(variable, ty);
        variable
    }

    /// A variable that owns the opaque types in the annotation of a local; the same one if asked again.
    pub(crate) fn declare_local_opaque(&self, scope: Scope, annotation: TypeExprId) -> DeclId {
        let (key, known) = ((scope.file, annotation), &self.declarations.local_opaques);
        *known.get(key).unwrap_or_else(|| {
            let span = self.tree(scope.file)[annotation].span;
            let hidden = self.hidden_variable(scope, Name::from(self.sources().text(span)), span, true);
            let decl = Decl { is_local: true, ..hidden };
            let variable = self.add_decl(decl, Origin::Annotation(annotation), scope);
            self.set_value_type(variable, self.resolve_complete_type(self.scope_of(variable), annotation));
            known.set(key, variable)
        })
    }

    fn hidden_variable(&self, scope: Scope, name: Name, span: Span, is_let: bool) -> Decl {
        let storage = Storage {
            is_let,
            is_stored: true,
            is_lazy: false,
            is_top_level: true,
            has_initial_value: true,
            is_settable: !is_let,
            setter_access: Access::Internal,
            getter_mutates: false,
            setter_mutates: false,
            reference: Reference::Strong,
            accessors: Vec::new(),
        };
        self.new_hidden(scope, name, span, DeclKind::Variable(storage))
    }

    /// Has no effect if the type is known already.
    pub(crate) fn set_value_type(&self, variable: DeclId, ty: Type) {
        self.entry(variable).value_type.set(ty);
    }
}
