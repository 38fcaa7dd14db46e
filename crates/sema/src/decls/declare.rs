//! Makes the declarations of one item, from its syntax alone.

use apus_source::{Name, Span};
use apus_syntax::{
    self as syntax, AccessLevel, Attribute, Failability, Ident, Item, ItemId, ItemKind, ModifierKind,
    NominalKind, TypeExprId, TypeExprKind,
};
use apus_types::{
    Access, Attributes, Decl, DeclId, DeclKind, Initializer, InitializerSource, Inline, Primitive, Program,
};

use super::Origin;
use crate::{Checker, Scope};

/// Where an item is declared.
#[derive(Clone, Copy)]
pub(crate) struct Site {
    pub scope: Scope,
    pub is_local: bool,
    /// What a synthesized declaration gives as its place in the source.
    pub span: Option<Span>,
}

impl Site {
    pub fn at(scope: Scope) -> Site {
        Site { scope, is_local: false, span: None }
    }
}

impl Checker<'_> {
    /// Enum cases are left to the members of their enum, which numbers them.
    pub(crate) fn declare_item(&self, site: Site, id: ItemId) -> Vec<DeclId> {
        let tree = self.tree(site.scope.file);
        let item = &tree[id];
        let keyword = |name: &str| Ident { name: Name::from(name), span: item.span };
        let decl = match &item.kind {
            // At the top level too, an `async let` is a local of the code around it.
            ItemKind::Variable { .. }
                if item.has_modifier(ModifierKind::Async)
                    && site.scope.decl.is_none()
                    && self.is_main_file(site.scope.file) =>
            {
                return Vec::new();
            }
            ItemKind::Variable { .. } if let Some(decls) = self.declare_global_task_local(site, id) => {
                return decls;
            }
            ItemKind::Variable { bindings, .. } => {
                return (0..bindings.len()).flat_map(|index| self.declare_binding(site, id, index)).collect();
            }
            ItemKind::Subscript(subscript) => return vec![self.declare_subscript(site, id, subscript)],
            ItemKind::Function(function) => {
                self.new_function(site, item, function.name, &function.signature, DeclKind::Function)
            }
            ItemKind::Initializer { failability, function } => {
                let kind = DeclKind::Initializer(Initializer {
                    is_failable: *failability != Failability::Never,
                    is_convenience: item.has_modifier(ModifierKind::Convenience)
                        || self.site_nominal(site).is_some_and(|it| self.is_actor(it))
                            && delegates(tree, function),
                    is_required: item.has_modifier(ModifierKind::Required),
                    source: InitializerSource::Written,
                });
                let mut decl = self.new_function(site, item, function.name, &function.signature, kind);
                decl.attributes.is_implicitly_unwrapped = *failability == Failability::ImplicitlyUnwrapped;
                decl
            }
            ItemKind::Deinitializer(_) => {
                self.new_decl(site, item, keyword("deinit"), DeclKind::Deinitializer)
            }
            ItemKind::Nominal(nominal) => {
                let kind = match nominal.kind {
                    NominalKind::Struct => DeclKind::Struct,
                    NominalKind::Enum => DeclKind::Enum,
                    NominalKind::Class | NominalKind::Actor => DeclKind::Class,
                    NominalKind::Protocol => {
                        self.note_associated_names(site.scope, nominal);
                        DeclKind::Protocol
                    }
                };
                let decl = self.new_decl(site, item, nominal.name, kind);
                Decl { is_final: decl.is_final || nominal.kind == NominalKind::Actor, ..decl }
            }
            ItemKind::Extension(extension) => {
                let name = Ident { span: tree[extension.extended].span, ..keyword("extension") };
                self.new_decl(site, item, name, DeclKind::Extension)
            }
            ItemKind::TypeAlias { name, .. } => self.new_decl(site, item, *name, DeclKind::TypeAlias),
            ItemKind::AssociatedType { name, .. } => {
                self.new_decl(site, item, *name, DeclKind::AssociatedType)
            }
            ItemKind::Import(_)
            | ItemKind::EnumCases(_)
            | ItemKind::Operator { .. }
            | ItemKind::PrecedenceGroup(_)
            | ItemKind::Macro { .. }
            | ItemKind::MacroExpansion(_) => return Vec::new(),
        };
        vec![self.add_decl(decl, Origin::Item(id), site.scope)]
    }

    /// `first_index` is the number of cases before this item.
    pub(super) fn declare_cases(&self, site: Site, id: ItemId, first_index: usize) -> Vec<DeclId> {
        let item = &self.tree(site.scope.file)[id];
        let (ItemKind::EnumCases(cases), Some(parent)) = (&item.kind, site.scope.decl) else {
            return Vec::new();
        };
        let is_indirect = item.has_modifier(ModifierKind::Indirect)
            || self.modifier(parent, ModifierKind::Indirect).is_some();
        let declare = |(index, case): (usize, &syntax::EnumCase)| {
            let has_payload = case.payload.is_some();
            let kind = DeclKind::EnumCase {
                index: (first_index + index) as u32,
                has_payload,
                is_indirect: is_indirect && has_payload,
            };
            let decl = Decl {
                labels: labels(case.payload.as_deref().unwrap_or_default()),
                is_static: true,
                access: self.inherited_access(parent),
                ..self.new_decl(site, item, case.name, kind)
            };
            self.add_decl(decl, Origin::Case { item: id, index }, site.scope)
        };
        cases.iter().enumerate().map(declare).collect()
    }

    /// A declaration that no item stands for, with the place and access of `owner`.
    pub(crate) fn new_implicit(&self, owner: DeclId, name: Name, kind: DeclKind) -> Decl {
        let around = self.decl(owner);
        Decl { access: around.access, ..self.new_hidden(self.scope_of(owner), name, around.span, kind) }
    }

    /// An internal declaration that no item stands for.
    pub(crate) fn new_hidden(&self, scope: Scope, name: Name, span: Span, kind: DeclKind) -> Decl {
        Decl {
            name,
            labels: Vec::new(),
            kind,
            parent: scope.decl,
            module: self.scope_module(scope),
            span,
            access: Access::Internal,
            is_static: false,
            is_final: false,
            is_local: false,
            attributes: Attributes::default(),
        }
    }

    pub(super) fn new_function(
        &self,
        site: Site,
        item: &Item,
        name: Ident,
        signature: &syntax::Signature,
        kind: DeclKind,
    ) -> Decl {
        let mut decl = self.new_decl(site, item, name, kind);
        decl.labels = labels(&signature.parameters);
        decl.attributes.is_implicitly_unwrapped = self.is_implicitly_unwrapped(site.scope, signature.result);
        decl
    }

    pub(super) fn new_decl(&self, site: Site, item: &Item, name: Ident, kind: DeclKind) -> Decl {
        let is_in_class = self.site_nominal(site).is_some_and(|nominal| self.decl(nominal).is_class());
        let is_static = item.has_modifier(ModifierKind::Static);
        Decl {
            name: name.name,
            labels: Vec::new(),
            kind,
            parent: site.scope.decl,
            module: self.scope_module(site.scope),
            span: site.span.unwrap_or(name.span),
            access: written_access(item).unwrap_or_else(|| self.default_access(site)),
            is_static: is_static || item.has_modifier(ModifierKind::Class),
            is_final: item.has_modifier(ModifierKind::Final) || is_static && is_in_class,
            is_local: site.is_local,
            attributes: attributes(&item.attributes),
        }
    }

    /// The type or protocol that a member declared here belongs to.
    pub(super) fn site_nominal(&self, site: Site) -> Option<DeclId> {
        self.context_nominal(site.scope.decl.filter(|_| !site.is_local)?)
    }

    pub(crate) fn is_implicitly_unwrapped(&self, scope: Scope, ty: Option<TypeExprId>) -> bool {
        ty.is_some_and(|ty| matches!(self.tree(scope.file)[ty].kind, TypeExprKind::ImplicitlyUnwrapped(_)))
    }

    fn default_access(&self, site: Site) -> Access {
        let Some(parent) = site.scope.decl.filter(|_| !site.is_local) else { return Access::Internal };
        match self.decl(parent).kind {
            DeclKind::Protocol | DeclKind::Extension => self.inherited_access(parent),
            _ => Access::Internal,
        }
    }

    /// The access of members that take theirs from `parent`. A private type's are seen wherever it is.
    fn inherited_access(&self, parent: DeclId) -> Access {
        self.decl(parent).access.clamp(Access::FilePrivate, Access::Public)
    }

    fn note_associated_names(&self, scope: Scope, protocol: &syntax::Nominal) {
        let tree = self.tree(scope.file);
        let names = protocol.members.iter().filter_map(|&member| match tree[member].kind {
            ItemKind::AssociatedType { name, .. } => Some(name.name),
            _ => None,
        });
        self.declarations.associated_names.borrow_mut().extend(names);
    }
}

/// Whether an initializer calls `self.init`, which is all that marks one of an actor as a convenience.
fn delegates(tree: &syntax::SyntaxTree, initializer: &syntax::Function) -> bool {
    let mut found = false;
    for &statement in initializer.body.iter().flat_map(|body| &body.statements) {
        tree.walk(syntax::Node::Stmt(statement), |node| {
            if let syntax::Node::Expr(expr) = node
                && let syntax::ExprKind::Member { base, name } = &tree[expr].kind
                && let syntax::ExprKind::Name(base) = &tree[*base].kind
            {
                found |= base.name == "self" && name.name == "init";
            }
            !found
        });
    }
    found
}

fn labels(parameters: &[syntax::Parameter]) -> Vec<Option<Name>> {
    parameters.iter().map(|parameter| parameter.label.map(|label| label.name)).collect()
}

fn written_access(item: &Item) -> Option<Access> {
    item.modifiers.iter().find_map(|modifier| match modifier.kind {
        ModifierKind::Access(level) => Some(access(level)),
        _ => None,
    })
}

pub(super) fn access(level: AccessLevel) -> Access {
    match level {
        AccessLevel::Private => Access::Private,
        AccessLevel::FilePrivate => Access::FilePrivate,
        AccessLevel::Internal => Access::Internal,
        AccessLevel::Package => Access::Package,
        AccessLevel::Public => Access::Public,
        AccessLevel::Open => Access::Open,
    }
}

pub(super) fn attributes(written: &[Attribute]) -> Attributes {
    let mut attributes = Attributes::default();
    for attribute in written {
        match (attribute.name.name.as_str(), attribute.first_word()) {
            ("inline", Some("never")) => attributes.inline = Inline::Never,
            ("inline", _) => attributes.inline = Inline::Always,
            ("_transparent", _) => attributes.inline = Inline::Transparent,
            ("inlinable" | "_alwaysEmitIntoClient", _) => attributes.is_inlinable = true,
            ("usableFromInline", _) => attributes.is_usable_from_inline = true,
            ("dynamicCallable", _) => attributes.is_dynamic_callable = true,
            ("available", Some("*" | "Linux" | "swift")) if is_withdrawn(attribute) => {
                // Any overload that is available wins over it.
                (attributes.is_unavailable, attributes.is_disfavored) = (true, true);
            }
            ("discardableResult", _) => attributes.is_discardable_result = true,
            ("_disfavoredOverload", _) => attributes.is_disfavored = true,
            ("_vector", _) => attributes.is_vector = true,
            ("_fixedArray", _) => attributes.is_fixed_array = true,
            ("_marker", _) => attributes.is_marker = true,
            ("dynamicMemberLookup", _) => attributes.is_dynamic_member_lookup = true,
            ("_builtin", _) => attributes.is_builtin = true,
            ("_silgen_name", name) => attributes.external_name = name.map(Name::from),
            ("_primitive", Some(kind)) => attributes.primitive = primitive(kind),
            _ => {}
        }
    }
    attributes
}

/// The tokens between the parentheses of an attribute of the language.
pub(crate) fn attribute_words(attribute: &Attribute) -> Vec<&'static str> {
    match &attribute.arguments {
        syntax::AttributeArguments::Builtin(words) => words.iter().map(|word| word.name.as_str()).collect(),
        syntax::AttributeArguments::Custom { .. } => Vec::new(),
    }
}

/// Whether an `@available` says `unavailable`, or `obsoleted` in Swift 5 or before.
fn is_withdrawn(attribute: &Attribute) -> bool {
    let words = attribute_words(attribute);
    let is_past = |version: &str| version.parse::<f32>().is_ok_and(|version| version <= 5.0);
    words.windows(2).any(|it| it == [",", "unavailable"])
        || words[0] == "swift" && words.windows(3).any(|it| it[0] == "obsoleted" && is_past(it[2]))
}

fn primitive(kind: &str) -> Option<Primitive> {
    match kind {
        "bool" => Some(Primitive::Bool),
        "pointer" => Some(Primitive::Pointer),
        "taggedObject" => Some(Primitive::TaggedObject),
        _ => {
            let (family, bits) = kind.split_at_checked(1)?;
            let bits = bits.parse().ok()?;
            match family {
                "f" => Some(Primitive::Float { bits }),
                "i" | "u" => Some(Primitive::Integer { bits, is_signed: family == "i" }),
                _ => None,
            }
        }
    }
}
