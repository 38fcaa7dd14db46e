//! Builds key path literals, as closures that read and write the path.

use apus_source::{Name, Span};
use apus_types::tree::{Argument, Block, ClosureKind, ExprId, ExprKind, LocalId, LocalKind, Stmt, StmtKind};
use apus_types::{Convention, FunctionParam, Reference, Type};

use crate::body::BodyChecker;
use crate::body::generate::{KeyPathNode, Node, NodeKind};
use crate::body::solver::{Capability, Solver, Target};

impl Solver<'_, '_, '_> {
    pub(super) fn build_key_path(&mut self, key_path: &KeyPathNode, ty: Type, span: Span) -> ExprId {
        let (root, value) = (self.solved_type(key_path.shape.root), self.solved_type(key_path.shape.value));
        let mut indices = Block::new();
        let identity = self.evaluate_indices(&key_path.path, &mut indices);
        let getter =
            self.path_closure(key_path, vec![FunctionParam::plain(root)], value, span, |_, place, _| place);
        let built = if ty.as_function().is_some() {
            getter
        } else {
            let name = Name::from(&key_path.text);
            let mut arguments =
                vec![self.body.string_literal(name, self.program.string_type(), span), getter];
            let capability = self.dynamic_capability(&key_path.shape).unwrap_or(Capability::Read);
            if capability != Capability::Read {
                let convention =
                    if capability == Capability::Write { Convention::Inout } else { Convention::Borrowed };
                let params = vec![
                    FunctionParam { convention, ..FunctionParam::plain(root) },
                    FunctionParam::plain(value),
                ];
                arguments.push(self.path_closure(
                    key_path,
                    params,
                    Type::void(),
                    span,
                    |body, target, locals| {
                        let value = body.read(locals[1], span);
                        body.expr(ExprKind::Assign { target, value }, Type::void(), span)
                    },
                ));
            }
            let maker = format!("_make{}", capability.class_name());
            let made = self.body.call_library(
                &maker,
                &[root, value],
                arguments.into_iter().map(Argument::Value).collect(),
                span,
            );
            let made = self.with_address(made, key_path, root, span);
            identity.into_iter().fold(made, |path, index| self.with_index(path, index, span))
        };
        let built = self.body.coerce(built, ty);
        self.body.after(indices, built)
    }

    /// Two paths are equal only if their indices are.
    fn with_index(&mut self, path: ExprId, index: LocalId, span: Span) -> ExprId {
        let index = self.body.read(index, span);
        let types = [self.body.type_of(path), self.body.type_of(index)];
        if self
            .program
            .library_decl("Hashable")
            .is_some_and(|hashable| !self.program.conforms(types[1], hashable, self.environment))
        {
            self.body.error(
                span,
                format!(
                    "an index in a key path must be 'Hashable', and '{}' is not",
                    self.program.describe(types[1])
                ),
            );
        }
        self.body.call_library(
            "_keyPathWithIndex",
            &types,
            vec![Argument::Value(path), Argument::Value(index)],
            span,
        )
    }

    fn evaluate_indices(&mut self, path: &Node, block: &mut Block) -> Vec<LocalId> {
        let mut locals = Vec::new();
        for component in path.spine().collect::<Vec<&Node>>().into_iter().rev() {
            let NodeKind::Use { args, .. } = &component.kind else { continue };
            for arg in args {
                let NodeKind::Hoisted(index, local) = &arg.kind else { continue };
                let index = self.build(index);
                local.set(Some(self.body.bind(index, LocalKind::Let, block)));
                locals.extend(local.get());
            }
        }
        locals
    }

    /// A path through stored properties of structs and tuples alone also knows where its value lies.
    fn with_address(&mut self, path: ExprId, key_path: &KeyPathNode, root: Type, span: Span) -> ExprId {
        let is_inline = |node: &Node| match node.kind {
            NodeKind::Use { site, .. } => {
                self.choice(site).is_some_and(|choice| match choice.candidate.target {
                    Target::Decl(decl) => {
                        let is_plain = self.program.decl(decl).storage().is_some_and(|it| {
                            it.is_stored
                                && !it.is_lazy
                                && !it.has_observers()
                                && it.reference == Reference::Strong
                        });
                        is_plain && choice.candidate.base.is_some_and(|base| !self.program.is_class(base))
                    }
                    target => matches!(target, Target::TupleElement(_)),
                })
            }
            ref other => matches!(other, NodeKind::KeyPathRoot),
        };
        if !key_path.path.spine().all(is_inline) || self.program.library_decl("_keyPathWithAddress").is_none()
        {
            return path;
        }
        let pointer = self.program.library_type("UnsafeRawPointer", &[]);
        let params = vec![FunctionParam { convention: Convention::Inout, ..FunctionParam::plain(root) }];
        let address = self.path_closure(key_path, params, pointer, span, |body, place, _| {
            body.call_library(
                "_pointerTo",
                &[body.type_of(place), pointer],
                vec![Argument::Inout(place)],
                span,
            )
        });
        self.body.call_library(
            "_keyPathWithAddress",
            &[self.body.type_of(path), root],
            vec![Argument::Value(path), Argument::Value(address)],
            span,
        )
    }

    /// A closure that follows the path from its first parameter, and returns what `finish` does with that place.
    fn path_closure(
        &mut self,
        key_path: &KeyPathNode,
        params: Vec<FunctionParam>,
        result: Type,
        span: Span,
        finish: impl FnOnce(&mut BodyChecker, ExprId, &[LocalId]) -> ExprId,
    ) -> ExprId {
        let id = self.body.begin_closure(ClosureKind::Escaping, result, None, span);
        let locals = self.body.parameter_locals(&params, span);
        let outer = self.generation.key_path_root.replace(self.body.read(locals[0], span));
        let place = self.build(&key_path.path);
        self.generation.key_path_root = outer;
        let value = finish(self.body, place, &locals);
        self.body.end_closure(locals, vec![Stmt { kind: StmtKind::Return(Some(value)), span }]);
        self.body.expr(ExprKind::Closure(id), Type::function(params, result, None), span)
    }
}
