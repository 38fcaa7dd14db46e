//! Key path literals: their components are members of a root whose type may come from the context.

use std::cell::Cell;
use std::rc::Rc;

use apus_source::Span;
use apus_syntax::{KeyPathComponent, KeyPathComponentKind};
use apus_types::Type;

use super::calls::Call;
use super::names::Reference;
use super::{KeyPathNode, Node, NodeKind};
use crate::body::solver::{Candidate, KeyPathShape, Origin, Solver};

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
        let mut sites = Vec::new();
        let path = self.generate_chain(span, |solver| {
            components.iter().fold(Node { kind: NodeKind::KeyPathRoot, ty: root, span }, |base, component| {
                let node = solver.generate_component(base, component);
                if let NodeKind::Use { site, .. } = node.kind
                    && !sites.contains(&site)
                {
                    sites.push(site);
                }
                node
            })
        });
        let has_optional_chain = matches!(path.kind, NodeKind::Chain(..));
        let shape = Rc::new(KeyPathShape { root, value: path.ty, sites, has_optional_chain });
        let text = components.iter().map(|component| self.component_text(component)).collect();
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
        Some(checker.type_of_type_decl(scope, nested, Some(root), None, &mut || self.fresh(name.span)))
    }

    fn generate_component(&mut self, base: Node, component: &KeyPathComponent) -> Node {
        let span = component.span;
        match &component.kind {
            KeyPathComponentKind::Member(name) => self.generate_member(base, Reference::plain(name)),
            KeyPathComponentKind::TupleIndex(index) => self.generate_tuple_element(base, *index, span),
            KeyPathComponentKind::Subscript(indices) => {
                let mut call = Call::new(&[], span);
                for index in indices {
                    let value = self.generate(index.value);
                    let hoisted = Node {
                        ty: value.ty,
                        span: value.span,
                        kind: NodeKind::Hoisted(Box::new(value), Cell::new(None)),
                    };
                    call.given.push((index.label.map(|label| label.name), hoisted));
                }
                self.generate_method_call(base, "subscript", call)
            }
            KeyPathComponentKind::OptionalChain => self.generate_bind(base, span),
            KeyPathComponentKind::ForceUnwrap => self.force_unwrapped(base, span),
            KeyPathComponentKind::Identity => base,
        }
    }

    fn component_text(&self, component: &KeyPathComponent) -> String {
        match &component.kind {
            KeyPathComponentKind::Member(name) => format!(".{}", name.name),
            KeyPathComponentKind::TupleIndex(index) => format!(".{index}"),
            KeyPathComponentKind::Subscript(_) => "[]".to_owned(),
            KeyPathComponentKind::OptionalChain => "?".to_owned(),
            KeyPathComponentKind::ForceUnwrap => "!".to_owned(),
            KeyPathComponentKind::Identity => ".self".to_owned(),
        }
    }
}
