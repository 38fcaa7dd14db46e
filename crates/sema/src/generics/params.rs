//! The generic parameters in scope in a declaration, from syntax alone.

use apus_source::Name;
use apus_syntax::{self as syntax, GenericParameterKind, ItemKind, TypeExprId, TypeExprKind};
use apus_types::{
    Access, Decl, DeclId, DeclKind, Environment, GenericParam, GenericParamKind, Program, Type, Types,
};

use crate::Checker;
use crate::decls::Origin;

#[derive(Default)]
pub(crate) struct Params {
    /// Outer ones first, then those in angle brackets, then one for each `some` in a parameter's type.
    pub all: Vec<GenericParam>,
    /// The declarations of those in angle brackets.
    pub written: Vec<DeclId>,
    pub opaque: Vec<TypeExprId>,
    pub identity: Types,
}

impl Params {
    /// The parameters from that position on, with `each T` for a pack.
    pub fn types_from(&self, start: usize) -> impl Iterator<Item = Type> {
        (0..).zip(&self.all).skip(start).map(|(index, param)| param.as_type(index))
    }
}

impl Checker<'_> {
    pub(crate) fn generics_syntax(&self, decl: DeclId) -> Option<&syntax::Generics> {
        match self.item_kind(decl)? {
            ItemKind::Nominal(nominal) => Some(&nominal.generics),
            ItemKind::TypeAlias { generics, .. } => Some(generics),
            _ => self.signature_syntax(decl).map(|signature| &signature.generics),
        }
    }

    pub(crate) fn where_clause(&self, decl: DeclId) -> &[syntax::Requirement] {
        match self.item_kind(decl) {
            Some(ItemKind::Extension(extension)) => &extension.requirements,
            Some(ItemKind::AssociatedType { requirements, .. }) => requirements,
            _ => self.generics_syntax(decl).map_or(&[], |generics| &generics.requirements),
        }
    }

    /// The declaration whose parameters and requirements come before those of `decl`.
    pub(super) fn generic_parent(&self, decl: DeclId) -> Environment {
        match self.decl(decl).kind {
            DeclKind::Extension => self.extended_nominal(decl),
            DeclKind::Protocol => None,
            _ => self.decl(decl).parent,
        }
    }

    pub(crate) fn params(&self, decl: DeclId) -> &Params {
        if let Some(known) = self.generics.params.get(decl) {
            return known;
        }
        let mut all =
            self.generic_parent(decl).map_or_else(Vec::new, |parent| self.params(parent).all.clone());
        if self.decl(decl).is_protocol() {
            all.push(GenericParam { name: Name::from("Self"), kind: GenericParamKind::Type });
        }
        let mut written = Vec::new();
        for parameter in self.generics_syntax(decl).map_or(&[][..], |generics| &generics.parameters) {
            let name = parameter.name;
            let param = Decl {
                span: name.span,
                access: Access::Public,
                ..self.new_implicit(decl, name.name, DeclKind::GenericParam)
            };
            written.push(self.add_decl(param, Origin::GenericParam(all.len() as u32), self.scope_of(decl)));
            let kind = match parameter.kind {
                GenericParameterKind::Type => GenericParamKind::Type,
                GenericParameterKind::Pack => GenericParamKind::Pack,
                GenericParameterKind::Value => GenericParamKind::Integer,
            };
            all.push(GenericParam { name: name.name, kind });
        }
        let tree = self.tree(self.entry(decl).outer.file);
        let parameters = self.signature_syntax(decl).map_or(&[][..], |signature| &signature.parameters);
        let opaque = opaque_nodes(tree, parameters.iter().filter_map(|parameter| parameter.ty));
        let name_of = |&node: &TypeExprId| Name::from(self.sources().text(tree[node].span));
        all.extend(
            opaque.iter().map(|node| GenericParam { name: name_of(node), kind: GenericParamKind::Type }),
        );
        let identity = (0..).zip(&all).map(|(index, param)| param.as_argument(index)).collect();
        self.generics.params.set(decl, Params { all, written, opaque, identity })
    }

    /// Each parameter in scope as a type.
    pub(crate) fn identity_args(&self, environment: Environment) -> Types {
        environment.map_or_else(Types::new, |decl| self.params(decl).identity.clone())
    }

    /// One that `decl` itself declares.
    pub(crate) fn generic_param_named(&self, decl: DeclId, name: Name) -> Option<DeclId> {
        let position = self.generics_syntax(decl)?.parameters.iter().position(|it| it.name.name == name)?;
        Some(self.params(decl).written[position])
    }

    /// The parameter that a `some` in a parameter's type stands for.
    pub(crate) fn opaque_param(&self, decl: DeclId, node: TypeExprId) -> Option<Type> {
        let params = self.params(decl);
        let position = params.opaque.iter().position(|&it| it == node)?;
        Some(params.identity[params.all.len() - params.opaque.len() + position])
    }

    /// Each `some` in the result or variable type of `decl`, by ordinal.
    pub(crate) fn opaque_results(&self, decl: DeclId) -> Vec<TypeExprId> {
        let written = match (self.signature_syntax(decl), self.entry(decl).origin) {
            (Some(signature), _) => signature.result,
            (None, Origin::Annotation(annotation)) => Some(annotation),
            (None, _) => self.variable_syntax(decl).and_then(|variable| variable.annotation),
        };
        opaque_nodes(self.tree(self.entry(decl).outer.file), written)
    }
}

/// The `some` nodes in and under `roots`, in source order.
fn opaque_nodes(tree: &syntax::SyntaxTree, roots: impl IntoIterator<Item = TypeExprId>) -> Vec<TypeExprId> {
    use TypeExprKind as Kind;
    let mut found = Vec::new();
    let mut pending: Vec<TypeExprId> = roots.into_iter().collect();
    while let Some(node) = pending.pop() {
        match &tree[node].kind {
            Kind::Opaque(bound) => {
                found.push(node);
                pending.push(*bound);
            }
            Kind::Named { arguments: parts, .. }
            | Kind::Member { arguments: parts, .. }
            | Kind::Composition(parts) => {
                pending.extend(parts);
            }
            Kind::Tuple(elements) => pending.extend(elements.iter().map(|element| element.ty)),
            Kind::Function(function) => pending.push(function.result),
            Kind::Dictionary { key, value } => pending.extend([key, value]),
            Kind::Array(inner)
            | Kind::Optional(inner)
            | Kind::ImplicitlyUnwrapped(inner)
            | Kind::Metatype(inner)
            | Kind::Existential(inner)
            | Kind::Attributed { base: inner, .. } => pending.push(*inner),
            _ => {}
        }
    }
    found.sort_by_key(|&node| tree[node].span);
    found
}
