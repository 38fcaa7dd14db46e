//! Makes the declarations of variables, subscripts and their accessors.

use apus_source::Name;
use apus_syntax::{self as syntax, Item, ItemId, ItemKind, ModifierKind, SyntaxTree};
use apus_types::{AccessorKind, Decl, DeclId, DeclKind, Inline, Program, Reference, Storage};
use cranelift_entity::EntityRef;

use super::declare::{access, attributes};
use super::{Origin, Site};
use crate::Checker;
use crate::body::mentioned_names;

impl Checker<'_> {
    /// One variable for each name in the pattern of the `index`th binding.
    pub(crate) fn declare_binding(&self, site: Site, id: ItemId, index: usize) -> Vec<DeclId> {
        let tree = self.tree(site.scope.file);
        let item = &tree[id];
        let ItemKind::Variable { is_mutable, bindings } = &item.kind else { return Vec::new() };
        let binding = &bindings[index];
        let is_optional = binding.ty.is_some_and(|ty| tree.starts_as_nil(ty));
        let is_in_main_file =
            site.scope.decl.is_none() && !site.is_local && self.is_main_file(site.scope.file);
        let declare = |(node, name)| {
            let mut decl = self.new_decl(site, item, name, DeclKind::Function);
            let mut storage = self.new_storage(site, item, &decl, &binding.accessors);
            storage.is_let = !is_mutable;
            storage.is_settable &= is_mutable;
            storage.is_top_level =
                is_in_main_file && storage.is_stored && !is_needed_early_by_manifest(tree, id, name.name);
            let is_initialized = storage.is_stored || storage.accessor(AccessorKind::Init).is_some();
            storage.has_initial_value =
                is_initialized && (binding.initializer.is_some() || *is_mutable && is_optional);
            decl.kind = DeclKind::Variable(storage);
            decl.attributes.is_implicitly_unwrapped = self.is_implicitly_unwrapped(site.scope, binding.ty);
            let variable =
                self.add_storage(site, decl, Origin::Variable { item: id, binding: index, name: node });
            if is_in_main_file {
                self.declarations.top_level_variables.borrow_mut().insert((site.scope.file, node), variable);
            }
            variable
        };
        let mut variables: Vec<DeclId> = tree.bindings(binding.pattern).into_iter().map(declare).collect();
        variables.extend(self.declare_whole_tuple(&variables));
        variables
    }

    pub(super) fn declare_subscript(&self, site: Site, id: ItemId, subscript: &syntax::Subscript) -> DeclId {
        let item = &self.tree(site.scope.file)[id];
        let mut decl =
            self.new_function(site, item, subscript.name, &subscript.signature, DeclKind::Function);
        let storage = self.new_storage(site, item, &decl, &subscript.accessors);
        decl.kind = DeclKind::Subscript(Storage { is_stored: false, ..storage });
        self.add_storage(site, decl, Origin::Item(id))
    }

    /// The accessors get the ids that follow that of the storage, which must be the next one added.
    fn new_storage(&self, site: Site, item: &Item, decl: &Decl, accessors: &[syntax::Accessor]) -> Storage {
        use AccessorKind::{Address, DidSet, Get, Modify, MutableAddress, Read, Set, WillSet};
        let find =
            |kinds: &[AccessorKind]| accessors.iter().find(|it| kinds.contains(&accessor_kind(it.kind)));
        let (getter, setter) = (find(&[Get, Read, Address]), find(&[Set, Modify, MutableAddress]));
        let is_marked = |accessor: Option<&syntax::Accessor>, kind| {
            accessor.is_some_and(|it| it.modifiers.iter().any(|modifier| modifier.kind == kind))
        };
        let is_in_value = !decl.is_static
            && self.site_nominal(site).is_some()
            && site.scope.decl.is_some_and(|context| !self.has_reference_self(context));
        let is_lazy = item.has_modifier(ModifierKind::Lazy);
        let is_requirement = site.scope.decl.is_some_and(|parent| self.decl(parent).is_protocol());
        let is_computed = getter.is_some() || setter.is_some() || is_requirement;
        let setter_access = item.modifiers.iter().find_map(|modifier| match modifier.kind {
            ModifierKind::SetterAccess(level) => Some(access(level)),
            _ => None,
        });
        let ids = (self.next_decl().index() + 1..).map(DeclId::new);
        Storage {
            is_let: false,
            is_stored: !is_computed && !item.has_modifier(ModifierKind::Override),
            is_lazy,
            is_top_level: false,
            has_initial_value: false,
            is_settable: !is_computed || setter.is_some(),
            setter_access: setter_access.unwrap_or(decl.access),
            getter_mutates: is_in_value && (is_lazy || is_marked(getter, ModifierKind::Mutating)),
            setter_mutates: is_in_value
                && !is_marked(setter.or(find(&[WillSet, DidSet])), ModifierKind::Nonmutating),
            reference: reference(item),
            accessors: accessors
                .iter()
                .filter(|it| is_declared(it))
                .map(|it| accessor_kind(it.kind))
                .zip(ids)
                .collect(),
        }
    }

    fn add_storage(&self, site: Site, decl: Decl, origin: Origin) -> DeclId {
        let id = self.add_decl(decl, origin, site.scope);
        let (item, binding) = match origin {
            Origin::Variable { item, binding, .. } => (item, binding),
            Origin::Item(item) => (item, 0),
            _ => return id,
        };
        let storage = self.decl(id);
        for (index, accessor) in self.written_accessors(id).iter().enumerate() {
            if !is_declared(accessor) {
                continue;
            }
            let mut attributes = attributes(&accessor.attributes);
            attributes.is_inlinable |= storage.attributes.is_inlinable;
            if attributes.inline == Inline::Default {
                attributes.inline = storage.attributes.inline;
            }
            let decl = Decl {
                span: site.span.unwrap_or(accessor.span),
                is_static: storage.is_static,
                is_final: storage.is_final,
                is_local: storage.is_local,
                attributes,
                ..self.new_implicit(id, storage.name, DeclKind::Accessor(accessor_kind(accessor.kind)))
            };
            self.add_decl(decl, Origin::Accessor { item, binding, index }, self.scope_of(id));
        }
        id
    }
}

/// Manifests get away with using a variable before its line under SwiftPM. Here it is initialized at that first use.
fn is_needed_early_by_manifest(tree: &SyntaxTree, variable: ItemId, name: Name) -> bool {
    let is_variable = |item: &ItemId| matches!(&tree[*item].kind, ItemKind::Variable { bindings, .. } if bindings.iter().all(|it| it.initializer.is_some()));
    let mut earlier = tree.top_level_items().take_while(|&item| item != variable).filter(is_variable);
    is_variable(&variable)
        && tree.imports().any(|import| import.name == "PackageDescription")
        && earlier.any(|item| mentioned_names(tree, syntax::Node::Item(item)).contains(&name))
}

/// A requirement's getter has no body, and needs a declaration only to say that it throws or is async.
fn is_declared(accessor: &syntax::Accessor) -> bool {
    accessor.body.is_some() || accessor.effects != syntax::Effects::default()
}

pub(super) fn accessors_of(item: &Item, binding: usize) -> &[syntax::Accessor] {
    match &item.kind {
        ItemKind::Variable { bindings, .. } => &bindings[binding].accessors,
        ItemKind::Subscript(subscript) => &subscript.accessors,
        _ => &[],
    }
}

fn reference(item: &Item) -> Reference {
    let written = item.modifiers.iter().find_map(|modifier| match modifier.kind {
        ModifierKind::Weak => Some(Reference::Weak),
        ModifierKind::Unowned => Some(Reference::Unowned),
        ModifierKind::UnownedUnsafe => Some(Reference::Unmanaged),
        _ => None,
    });
    written.unwrap_or_default()
}

fn accessor_kind(kind: syntax::AccessorKind) -> AccessorKind {
    match kind {
        syntax::AccessorKind::Get => AccessorKind::Get,
        syntax::AccessorKind::Set => AccessorKind::Set,
        syntax::AccessorKind::WillSet => AccessorKind::WillSet,
        syntax::AccessorKind::DidSet => AccessorKind::DidSet,
        syntax::AccessorKind::Read => AccessorKind::Read,
        syntax::AccessorKind::Modify => AccessorKind::Modify,
        syntax::AccessorKind::UnsafeAddress => AccessorKind::Address,
        syntax::AccessorKind::UnsafeMutableAddress => AccessorKind::MutableAddress,
        syntax::AccessorKind::Init => AccessorKind::Init,
    }
}
