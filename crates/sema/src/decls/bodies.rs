//! Finds the code of each body.

use apus_source::Span;
use apus_syntax::{
    ExprId, ExprKind, ItemKind, Node, PatternId, PatternKind, StmtId, SyntaxTree, TypeExprId, TypeExprKind,
};
use apus_types::{BodyOwner, DeclId, DeclKind, InitializerSource, ModuleId, Program};

use super::Origin;
use crate::{Checker, Scope};

/// The code of a body. Its nodes are in the tree of `scope_file(scope)`.
pub(crate) enum BodySyntax<'t> {
    Block {
        scope: Scope,
        statements: &'t [StmtId],
        span: Span,
    },
    /// Where the value is that of a variable in a tuple pattern, `variable_syntax` tells which part.
    Expr {
        scope: Scope,
        expr: ExprId,
    },
    Nil,
    None,
}

#[derive(Clone, Copy)]
pub(crate) struct VariableSyntax {
    pub scope: Scope,
    pub pattern: PatternId,
    /// The node in `pattern` that names this variable.
    pub binding: PatternId,
    pub annotation: Option<TypeExprId>,
    pub initializer: Option<ExprId>,
}

impl VariableSyntax {
    /// Narrows `(a, b) = (x, y)` to the part that concerns the variable, so that each value is computed once.
    fn own_element(self, tree: &SyntaxTree) -> Option<VariableSyntax> {
        let (PatternKind::Tuple(patterns), ExprKind::Tuple(values)) =
            (&tree[self.pattern].kind, &tree[self.initializer?].kind)
        else {
            return None;
        };
        let has_labels =
            patterns.iter().any(|it| it.label.is_some()) || values.iter().any(|it| it.label.is_some());
        if has_labels || patterns.len() != values.len() {
            return None;
        }
        let index = patterns.iter().position(|it| {
            it.pattern == self.binding
                || tree.bindings(it.pattern).iter().any(|&(node, _)| node == self.binding)
        })?;
        let annotation = match self.annotation.map(|ty| &tree[ty].kind) {
            None => None,
            Some(TypeExprKind::Tuple(types)) if types.len() == values.len() => Some(types[index].ty),
            Some(_) => return None,
        };
        Some(VariableSyntax {
            pattern: patterns[index].pattern,
            annotation,
            initializer: Some(values[index].value),
            ..self
        })
    }

    fn makes_call(self, tree: &SyntaxTree) -> bool {
        let mut is_found = false;
        if let Some(initializer) = self.initializer {
            tree.walk(Node::Expr(initializer), |node| {
                is_found |=
                    matches!(node, Node::Expr(expr) if matches!(tree[expr].kind, ExprKind::Call { .. }));
                !is_found
            });
        }
        is_found
    }
}

impl Checker<'_> {
    /// Top-level code has all its items among its statements: only stored variables need the body's attention.
    pub(crate) fn body_syntax(&self, owner: BodyOwner) -> BodySyntax<'_> {
        let found = match owner {
            BodyOwner::Main => self.main_scope().map(|scope| {
                let source = &self.sources()[scope.file];
                let span = source.span(0, source.text.len() as u32);
                BodySyntax::Block { scope, statements: &self.tree(scope.file).top_level, span }
            }),
            BodyOwner::Decl(decl) => self.block_of(decl),
            BodyOwner::InitialValue(variable) => self.initial_value_of(variable),
            BodyOwner::DefaultArgument(decl, index) => self.default_argument_of(decl, index as usize),
        };
        found.unwrap_or(BodySyntax::None)
    }

    fn block_of(&self, decl: DeclId) -> Option<BodySyntax<'_>> {
        let block = match self.item_kind(decl) {
            Some(ItemKind::Function(function) | ItemKind::Initializer { function, .. }) => &function.body,
            Some(ItemKind::Deinitializer(body)) => body,
            _ => &self.accessor_syntax(decl)?.body,
        };
        let block = block.as_ref()?;
        Some(BodySyntax::Block {
            scope: self.scope_of(decl).in_body(),
            statements: &block.statements,
            span: block.span,
        })
    }

    fn initial_value_of(&self, variable: DeclId) -> Option<BodySyntax<'_>> {
        let syntax = self.variable_syntax(variable)?;
        let value =
            syntax.initializer.map_or(BodySyntax::Nil, |expr| BodySyntax::Expr { scope: syntax.scope, expr });
        self.decl(variable).storage()?.has_initial_value.then_some(value)
    }

    fn default_argument_of(&self, decl: DeclId, index: usize) -> Option<BodySyntax<'_>> {
        if let Some(expr) = self.parameter_syntax(decl).get(index).and_then(|parameter| parameter.default) {
            return Some(BodySyntax::Expr { scope: self.scope_of(decl), expr });
        }
        if let Some(properties) = self.classes.memberwise_properties.get(decl) {
            let property = *properties.get(index)?;
            return self.wrapped_initial_value(property).or_else(|| self.initial_value_of(property));
        }
        let InitializerSource::Inherited(original) = self.decl(decl).initializer()?.source else {
            return None;
        };
        self.default_argument_of(original, index)
    }

    pub(crate) fn variable_syntax(&self, variable: DeclId) -> Option<VariableSyntax> {
        let Origin::Variable { binding, name, .. } = self.entry(variable).origin else { return None };
        let ItemKind::Variable { bindings, .. } = self.item_kind(variable)? else { return None };
        let binding = &bindings[binding];
        let whole = VariableSyntax {
            scope: self.scope_of(variable),
            pattern: binding.pattern,
            binding: name,
            annotation: binding.ty,
            initializer: binding.initializer,
        };
        let tree = self.tree(whole.scope.file);
        let own = std::iter::successors(Some(whole), |&syntax| syntax.own_element(tree)).last()?;
        // The first use of any of the variables makes all the calls.
        let is_joint =
            own.pattern != whole.pattern && self.is_initialized_on_use(variable) && whole.makes_call(tree);
        Some(if is_joint { whole } else { own })
    }

    /// The scope of top-level code, or of the synthesized call of the `@main` type.
    pub(crate) fn main_scope(&self) -> Option<Scope> {
        let compute = || match self.declarations.main_file {
            Some(file) => Some(Scope::of_file(file)),
            None => {
                let top_level = &self.module_entry(self.module_ids().next_back()?).top_level.all;
                self.synthesize_entry_point(
                    *top_level.iter().find(|&&decl| self.has_attribute(decl, "main"))?,
                )
            }
        };
        *self.declarations.entry_point.get_or_compute(compute)?
    }

    /// The bodies that are written in `decl` itself, not in its members.
    pub(crate) fn bodies_of(&self, id: DeclId) -> Vec<BodyOwner> {
        let decl = self.decl(id);
        // A local function is part of the body around it.
        if decl.is_local {
            return Vec::new();
        }
        let mut bodies = Vec::from_iter(self.block_of(id).map(|_| BodyOwner::Decl(id)));
        if let Some(storage) = decl.storage() {
            bodies.extend(
                (storage.has_initial_value && !storage.is_top_level).then_some(BodyOwner::InitialValue(id)),
            );
            bodies.extend(
                storage
                    .accessors
                    .iter()
                    .flat_map(|&(_, accessor)| self.block_of(accessor).map(|_| BodyOwner::Decl(accessor))),
            );
        }
        let defaulted =
            (0..).zip(self.parameter_syntax(id)).filter(|(_, parameter)| parameter.default.is_some());
        bodies.extend(defaulted.map(|(index, _)| BodyOwner::DefaultArgument(id, index)));
        bodies
    }

    /// Visits the written declarations of a module, each before its members, and then its local ones,
    /// among them those that `visit` brings to light.
    pub(crate) fn for_each_decl(&self, module: ModuleId, visit: &mut dyn FnMut(DeclId)) {
        let locals = (0..).map_while(|index| self.local_decl(index));
        let locals = locals.filter(|&decl| self.decl(decl).module == module);
        for decl in self.module_entry(module).top_level.all.iter().copied().chain(locals) {
            self.visit_with_members(decl, visit);
        }
    }

    pub(crate) fn visit_with_members(&self, decl: DeclId, visit: &mut dyn FnMut(DeclId)) {
        visit(decl);
        let has_members = match self.decl(decl).kind {
            DeclKind::Extension => self.extended_nominal(decl).is_some(),
            _ => self.is_nominal(decl),
        };
        if has_members {
            for &member in self.type_members(decl).all.iter().chain(&self.value_members(decl).all) {
                self.visit_with_members(member, visit);
            }
        }
    }
}
