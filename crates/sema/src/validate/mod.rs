//! The rules that declarations must keep. Only the modules that are asked for are held to them.

mod classes;
mod conformances;
mod interfaces;
mod layout;
mod members;
mod parts;
mod redeclarations;
mod unsupported;
mod uses;

use apus_syntax::{ItemKind, StmtKind};
use apus_types::{DeclId, DeclKind, ModuleId, Program};

pub(crate) use self::layout::Finiteness;
pub use self::parts::Part;
use crate::Checker;
use crate::generics::protocol_self;

impl Checker<'_> {
    fn check_module_rules(&self, module: ModuleId) {
        let entry = self.module_entry(module);
        entry.files.iter().for_each(|&file| self.check_file(file));
        self.check_redeclarations(&entry.top_level.all);
        self.check_entry_points(module);
    }

    fn check_file(&self, file: apus_source::FileId) {
        let tree = self.tree(file);
        for &statement in &tree.top_level {
            match tree[statement].kind {
                StmtKind::Item(item) => self.check_placement(None, &tree[item]),
                _ if self.is_main_file(file) => {}
                // Tests may import an executable, whose top-level code then does not run.
                _ if self.is_imported_main_file(file) => {}
                _ => self.error(tree[statement].span, "statements at the top level belong in 'main.swift', or in a program of one file without '@main'"),
            }
        }
        for import in tree.imports().filter(|import| self.module_named(import.name).is_none()) {
            self.error(import.span, format!("there is no module named '{}'", import.name));
        }
    }

    /// Each module is on its own here, since tests may import an executable.
    fn check_entry_points(&self, module: ModuleId) {
        let module = self.module_entry(module);
        let marked = module.top_level.all.iter().filter(|&&decl| self.has_attribute(decl, "main"));
        let has_top_level_code = module.files.iter().any(|&file| self.is_main_file(file));
        for &extra in marked.skip(usize::from(!has_top_level_code)) {
            self.error(
                self.decl(extra).span,
                "a program has one entry point: either top-level code or one '@main' type",
            );
        }
    }

    fn check_decl(&self, id: DeclId) {
        self.check_features(id);
        self.check_generics(id);
        self.check_modifiers(id);
        self.check_isolation(id);
        match self.decl(id).kind {
            DeclKind::Struct | DeclKind::Enum | DeclKind::Class | DeclKind::Protocol => {
                self.check_context(id);
                self.check_member_redeclarations(id);
                self.check_class(id);
                self.check_promised_members(id);
                self.check_copyable_parts(id);
            }
            DeclKind::Extension if self.extended_nominal(id).is_none() => self.report_unbound_extension(id),
            DeclKind::Extension => {
                self.check_context(id);
                self.check_extension_redeclarations(id);
            }
            DeclKind::TypeAlias => self.check_alias(id),
            DeclKind::AssociatedType => self.check_associated_type(id),
            DeclKind::GenericParam | DeclKind::Accessor(_) => {}
            DeclKind::Function
            | DeclKind::Initializer(_)
            | DeclKind::Deinitializer
            | DeclKind::Variable(_)
            | DeclKind::Subscript(_)
            | DeclKind::EnumCase { .. } => {
                self.check_interface(id);
                self.check_member(id);
                self.check_override(id);
            }
        }
    }

    fn check_context(&self, context: DeclId) {
        let tree = self.tree(self.entry(context).outer.file);
        self.member_items(context).iter().for_each(|&item| self.check_placement(Some(context), &tree[item]));
        self.check_inheritance_clause(context);
        self.check_conformances(context);
    }

    /// Requirements are gathered on trust; here their member types and arguments are checked.
    fn check_generics(&self, decl: DeclId) {
        let scope = self.scope_of(decl);
        let parameters = self.generics_syntax(decl).map_or(&[][..], |generics| &generics.parameters);
        let sides =
            self.where_clause(decl).iter().flat_map(|requirement| [requirement.left, requirement.right]);
        let mut written: Vec<_> =
            parameters.iter().filter_map(|parameter| parameter.bound).chain(sides).collect();
        if let Some(ItemKind::AssociatedType { inherited, default, .. }) = self.item_kind(decl) {
            written.extend(inherited.iter().chain(default));
        }
        let errors = self.diagnostics().error_count();
        written.iter().for_each(|&ty| {
            self.resolve_complete_type(scope, ty);
        });
        if !written.is_empty()
            && self.diagnostics().error_count() == errors
            && let Some(fault) = self.signature_fault(decl)
        {
            self.error(self.decl(decl).span, fault);
        }
    }

    fn check_associated_type(&self, id: DeclId) {
        let decl = self.decl(id);
        if self.reduce(protocol_self().member(decl.name), decl.parent).has_error() {
            self.error(decl.span, format!("the requirements define '{}' in terms of itself", decl.name));
        }
    }

    fn report_unbound_extension(&self, extension: DeclId) {
        let Some(ItemKind::Extension(syntax)) = self.item_kind(extension) else { return };
        let ty = self.resolve_structurally(self.entry(extension).outer, syntax.extended);
        if !ty.has_error() {
            let text = self.program().describe(ty);
            self.error(
                self.decl(extension).span,
                format!("'{text}' cannot be extended: only a struct, enum, class or protocol can"),
            );
        }
    }
}
