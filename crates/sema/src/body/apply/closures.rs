//! Builds closure literals.

use apus_source::Span;
use apus_syntax as syntax;
use apus_types::tree::{
    Block, ClosureKind, ExprId, ExprKind, Local, LocalId, LocalKind, PatternKind, Stmt, StmtKind,
};
use apus_types::{Convention, FunctionParam, FunctionType, Type, TypeKind};

use crate::body::generate::{ClosureBody, ClosureNode};
use crate::body::packs::as_value_type;
use crate::body::results::Destination;
use crate::body::solver::Solver;

impl Solver<'_, '_, '_> {
    /// The closure has its own parameter and result types, and is then converted to `ty`.
    pub(super) fn build_closure(&mut self, closure: &ClosureNode, ty: Type, span: Span) -> ExprId {
        let Some(expected) = ty.as_function() else { return self.body.invalid(span) };
        if ty.has_opened() {
            self.body.error(
                span,
                "a closure cannot name the type inside an existential; pass the value to a generic function",
            );
        }
        let mut captures = Block::new();
        for (local, value) in &closure.captures {
            let value = self.build(value);
            self.adopt(*local, self.body.type_of(value), LocalKind::Let);
            let Local { reference, ty, span, .. } = self.body.tree.locals[*local];
            self.body.check_referent(reference, ty, span);
            captures.push(self.body.declare(*local, Some(value)));
        }
        let result = self.solved_type(closure.shape.result);
        let throws =
            if closure.shape.is_thrown_type_written { closure.shape.throws } else { expected.throws };
        let id = self.body.begin_closure(ClosureKind::Escaping, result, throws, span);
        *self.body.closure_marks(id) = closure.shape.marks;
        let builder = closure.shape.builder.map(|builder| self.solved_type(builder));
        let mut block = Block::new();
        let (locals, params) = self.closure_locals(closure, expected, &mut block, span);
        match &closure.body {
            ClosureBody::Expr(value) => {
                let value = self.build(value);
                self.body.deliver_implicitly(value, Destination::Return(result), &mut block);
            }
            ClosureBody::Statements(expr, locals) => {
                if let syntax::ExprKind::Closure(written) = &self.syntax()[*expr].kind {
                    self.body.with_locals(locals.clone(), |body| {
                        block.extend(body.check_closure_block(written, builder, span))
                    });
                }
            }
        }
        self.body.end_closure(locals, block);
        let own = Type::new(TypeKind::Function(FunctionType {
            params,
            result,
            throws,
            is_c: false,
            ..expected.clone()
        }));
        let value = self.body.expr(ExprKind::Closure(id), own, span);
        let value = self.body.coerce(value, ty);
        self.body.after(captures, value)
    }

    /// The closure's parameters. Where it names the parts of one tuple, `block` takes that apart.
    fn closure_locals(
        &mut self,
        closure: &ClosureNode,
        expected: &FunctionType,
        block: &mut Block,
        span: Span,
    ) -> (Vec<LocalId>, Vec<FunctionParam>) {
        let types: Vec<Type> =
            closure.shape.params.iter().map(|param| self.solved_type(param.passing.ty)).collect();
        if let [tuple] = expected.params[..]
            && closure.params.len() != 1
        {
            self.body.check_fixed_length(tuple.ty, span);
            let whole = self.body.temporary(tuple.ty, LocalKind::Let, span);
            let mut parts = Vec::new();
            for (&local, ty) in closure.params.iter().zip(types) {
                self.adopt(local, ty, LocalKind::Let);
                parts.push(self.body.pattern(PatternKind::Bind(local), ty, span));
            }
            let pattern = self.body.pattern(PatternKind::Tuple(parts), tuple.ty, span);
            block.push(Stmt {
                kind: StmtKind::Let { pattern, value: Some(self.body.read(whole, span)) },
                span,
            });
            return (vec![whole], vec![tuple]);
        }
        let mut params = Vec::new();
        for ((&local, ty), expected) in closure.params.iter().zip(types).zip(&expected.params) {
            self.adopt(
                local,
                ty,
                if expected.convention == Convention::Inout { LocalKind::Inout } else { LocalKind::Let },
            );
            params.push(FunctionParam { ty, ..*expected });
        }
        (closure.params.clone(), params)
    }

    /// Completes a local that was declared while generating.
    fn adopt(&mut self, local: LocalId, ty: Type, kind: LocalKind) {
        let owner = self.body.function().closure;
        let local = &mut self.body.tree.locals[local];
        (local.ty, local.kind, local.owner) = (as_value_type(ty), kind, owner);
    }
}
