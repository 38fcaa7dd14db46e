//! Key path literals: their components are members of a root whose type may come from the context.

use std::cell::Cell;
use std::rc::Rc;

use apus_source::{Name, Span};
use apus_syntax::{KeyPathComponent, KeyPathComponentKind, NameRef};
use apus_types::Type;
use apus_types::tree::ExprId;

use super::calls::Call;
use super::names::Reference;
use super::{KeyPathNode, Node, NodeKind};
use crate::body::solver::{Candidate, KeyPathShape, Origin, SiteId, Solver};

impl Solver<'_, '_, '_> {
    pub(crate) fn generate_key_path(
        &mut self,
        root: Option<Type>,
        mut components: &[KeyPathComponent],
        span: Span,
    ) -> Node {
        let mut root = root.unwrap_or_else(|| self.fresh(span));
        while let [first, rest @ ..] = components
            && let Some(nested) = self.nested_root(root, first)
        {
            (root, components) = (nested, rest);
        }
        let text = components.iter().map(component_text).collect();
        self.generate_path(root, text, span, |solver, root| {
            components.iter().fold(root, |base, component| solver.generate_component(base, component))
        })
    }

    /// `\.name`, or `\.[indices]` for a subscript.
    pub(crate) fn generate_member_path(
        &mut self,
        name: &NameRef,
        indices: &[(Option<Name>, ExprId)],
    ) -> Node {
        let (root, span) = (self.fresh(name.span), name.span);
        if name.name != "subscript" {
            return self.generate_path(root, format!(".{}", name.name), span, |solver, root| {
                solver.generate_member(root, Reference::plain(name))
            });
        }
        self.generate_path(root, "[]".to_owned(), span, |solver, root| {
            let given = indices.iter().map(|&(label, index)| (label, hoisted(solver.typed(index)))).collect();
            solver.generate_method_call(root, "subscript", Call { given, ..Call::new(&[], span) })
        })
    }

    fn generate_path(
        &mut self,
        root: Type,
        text: String,
        span: Span,
        follow: impl FnOnce(&mut Self, Node) -> Node,
    ) -> Node {
        let path = self.generate_chain(span, |solver| {
            follow(solver, Node { kind: NodeKind::KeyPathRoot, ty: root, span })
        });
        let mut sites: Vec<SiteId> = path.spine().filter_map(Node::site).collect();
        sites.reverse();
        let has_optional_chain = matches!(path.kind, NodeKind::Chain(..));
        let shape = Rc::new(KeyPathShape { root, value: path.ty, sites, has_optional_chain });
        let ty = self.contextual(Origin::KeyPath(shape.clone()), span);
        Node { kind: NodeKind::KeyPath(Box::new(KeyPathNode { shape, path, text })), ty, span }
    }

    /// In `\Outer.Inner.name`, the root is `Outer.Inner`.
    fn nested_root(&mut self, root: Type, component: &KeyPathComponent) -> Option<Type> {
        let KeyPathComponentKind::Member(name) = &component.kind else { return None };
        let members = root.as_nominal().map(|_| self.members(root.metatype(), name.name))?;
        let nested =
            members.iter().filter_map(Candidate::decl).find(|&decl| self.program.decl(decl).is_type())?;
        let (checker, scope) = (self.checker, self.scope);
        checker.type_of_type_decl(scope, nested, Some(root), None, &mut || self.fresh(name.span)).ok()
    }

    fn generate_component(&mut self, base: Node, component: &KeyPathComponent) -> Node {
        let span = component.span;
        match &component.kind {
            KeyPathComponentKind::Member(name) => self.generate_member(base, Reference::plain(name)),
            KeyPathComponentKind::TupleIndex(index) => self.generate_tuple_element(base, *index, span),
            KeyPathComponentKind::Subscript(indices) => {
                let given = indices
                    .iter()
                    .map(|index| (index.label.map(|label| label.name), hoisted(self.generate(index.value))))
                    .collect();
                self.generate_method_call(base, "subscript", Call { given, ..Call::new(&[], span) })
            }
            KeyPathComponentKind::OptionalChain => self.generate_bind(base, span),
            KeyPathComponentKind::ForceUnwrap => self.force_unwrapped(base, span),
            KeyPathComponentKind::Identity => base,
        }
    }
}

fn hoisted(index: Node) -> Node {
    Node { ty: index.ty, span: index.span, kind: NodeKind::Hoisted(Box::new(index), Cell::new(None)) }
}

fn component_text(component: &KeyPathComponent) -> String {
    match &component.kind {
        KeyPathComponentKind::Member(name) => format!(".{}", name.name),
        KeyPathComponentKind::TupleIndex(index) => format!(".{index}"),
        KeyPathComponentKind::Subscript(_) => "[]".to_owned(),
        KeyPathComponentKind::OptionalChain => "?".to_owned(),
        KeyPathComponentKind::ForceUnwrap => "!".to_owned(),
        KeyPathComponentKind::Identity => String::new(),
    }
}
