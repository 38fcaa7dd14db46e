//! Builds key path literals, as closures that read and write the path.

use apus_source::{Name, Span};
use apus_types::tree::{Argument, Block, ClosureKind, ExprId, ExprKind, LocalId, LocalKind, Stmt, StmtKind};
use apus_types::{Convention, FunctionParam, Type};

use crate::body::generate::{KeyPathNode, Node, NodeKind};
use crate::body::solver::{Capability, Solver};

impl Solver<'_, '_, '_> {
    pub(super) fn build_key_path(&mut self, key_path: &KeyPathNode, ty: Type, span: Span) -> ExprId {
        let (root, value) = (self.solved_type(key_path.shape.root), self.solved_type(key_path.shape.value));
        let mut indices = Block::new();
        let mut identity = Vec::new();
        self.evaluate_indices(&key_path.path, &mut indices, &mut identity);
        let getter = self.path_accessor(key_path, vec![FunctionParam::plain(root)], value, span);
        let built = if ty.as_function().is_some() {
            getter
        } else {
            let name = Name::from(&format!("\\{}{}", self.program.describe(root), key_path.text));
            let mut arguments =
                vec![self.body.string_literal(name, self.program.string_type(), span), getter];
            let capability = self.capability(&key_path.shape).unwrap_or(Capability::Read);
            if capability != Capability::Read {
                let convention =
                    if capability == Capability::Write { Convention::Inout } else { Convention::Borrowed };
                let params = vec![
                    FunctionParam { convention, ..FunctionParam::plain(root) },
                    FunctionParam::plain(value),
                ];
                arguments.push(self.path_accessor(key_path, params, Type::void(), span));
            }
            let maker = format!("_make{}", capability.class_name());
            let made = self.body.call_library(
                &maker,
                &[root, value],
                arguments.into_iter().map(Argument::Value).collect(),
                span,
            );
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

    fn evaluate_indices(&mut self, node: &Node, block: &mut Block, locals: &mut Vec<LocalId>) {
        match &node.kind {
            NodeKind::Use { base, args, .. } => base
                .as_deref()
                .into_iter()
                .chain(args)
                .for_each(|part| self.evaluate_indices(part, block, locals)),
            NodeKind::Force(inner) | NodeKind::Bind(inner, _) | NodeKind::Chain(inner, _) => {
                self.evaluate_indices(inner, block, locals)
            }
            NodeKind::Hoisted(index, local) => {
                let index = self.build(index);
                local.set(Some(self.body.bind(index, LocalKind::Let, block)));
                locals.extend(local.get());
            }
            _ => {}
        }
    }

    /// A closure that reads the path from its first parameter, or writes its second parameter there.
    fn path_accessor(
        &mut self,
        key_path: &KeyPathNode,
        params: Vec<FunctionParam>,
        result: Type,
        span: Span,
    ) -> ExprId {
        let id = self.body.begin_closure(ClosureKind::Escaping, result, None, span);
        let locals = self.body.parameter_locals(&params, span);
        let outer = self.generation.key_path_root.replace(self.body.read(locals[0], span));
        let place = self.build(&key_path.path);
        self.generation.key_path_root = outer;
        let kind = match locals.get(1) {
            Some(&new_value) => {
                let value = self.body.read(new_value, span);
                StmtKind::Expr(self.body.expr(ExprKind::Assign { target: place, value }, Type::void(), span))
            }
            None => StmtKind::Return(Some(place)),
        };
        self.body.end_closure(locals, vec![Stmt { kind, span }]);
        self.body.expr(ExprKind::Closure(id), Type::function(params, result, None), span)
    }
}
