//! Result builders: each statement of the body gives a value, and the builder's methods combine them.

use apus_source::{Name, Span};
use apus_syntax::{self as syntax, ItemKind};
use apus_types::Type;
use apus_types::tree::{Block, Case, Condition, ExprId, ExprKind, LocalKind, Stmt, StmtKind};

use super::BodyChecker;
use super::generate::{Call, Node};
use super::solver::{Role, Solver};
use super::statements::JumpKind;

/// The statements of a branch, and the value that it then has; none for a missing `else`.
type Branch = (Block, Option<ExprId>);

impl BodyChecker<'_, '_> {
    /// `builder` may have another solver's unknowns, while only the result's type is wanted.
    pub(super) fn check_built_block(
        &mut self,
        builder: Type,
        statements: &[syntax::StmtId],
        span: Span,
    ) -> Block {
        let destination = self.function().destination;
        let (mut block, parts) = self.in_new_scope(|body| body.build_parts(builder, statements));
        let has_final = self.has_builder_method(builder, "buildFinalResult");
        let combined = self.combining_call(builder, parts, &mut block, span);
        let generate = |solver: &mut Solver| {
            let value = combined.generate(solver, builder, span);
            if has_final {
                solver.builder_call(builder, "buildFinalResult", vec![(None, value)], span)
            } else {
                value
            }
        };
        self.deliver_node(&generate, destination, false, &mut block);
        block
    }

    fn has_builder_method(&self, builder: Type, name: &str) -> bool {
        !self.checker.lookup_member(self.scope, builder, Name::from(name)).is_empty()
    }

    /// Solves one call of the builder on its own.
    fn call_builder(&mut self, generate: impl FnOnce(&mut Solver) -> Node) -> ExprId {
        let mut solver = Solver::new(self);
        let node = generate(&mut solver);
        solver.finish(&node)
    }

    /// Evaluates `value` now, and gives a read of it.
    fn keep(&mut self, value: ExprId, block: &mut Block) -> ExprId {
        let local = self.bind(value, LocalKind::Let, block);
        self.read(local, self.span_of(value))
    }

    fn build_parts(&mut self, builder: Type, statements: &[syntax::StmtId]) -> (Block, Vec<ExprId>) {
        let mut parts = Vec::new();
        let block = self.check_statements(statements, |body, statement, block| {
            let syntax::Stmt { kind, span } = &body.syntax()[statement];
            let part = match kind {
                syntax::StmtKind::Expr(expr) => body.build_expression(builder, *expr, *span),
                syntax::StmtKind::If { .. } | syntax::StmtKind::Switch { .. } => {
                    body.build_selection(builder, statement, block)
                }
                syntax::StmtKind::For(for_loop) => body.build_loop(builder, for_loop, *span, block),
                syntax::StmtKind::Do { body: inner, catches, .. } if catches.is_empty() => {
                    let (statements, value) = body.build_block(builder, inner);
                    body.after(statements, value)
                }
                syntax::StmtKind::Item(item)
                    if !matches!(body.syntax()[*item].kind, ItemKind::Extension(_)) =>
                {
                    return body.check_local_item(*item, block);
                }
                syntax::StmtKind::Throw(error) => return block.push(body.check_throw(*error, *span)),
                _ => return body.error(*span, "a result builder cannot use this statement"),
            };
            parts.push(body.keep(part, block));
        });
        (block, parts)
    }

    fn build_expression(&mut self, builder: Type, expr: syntax::ExprId, span: Span) -> ExprId {
        if self.has_builder_method(builder, "buildExpression") {
            return self.call_builder(|solver| {
                let value = solver.generate(expr);
                solver.builder_call(builder, "buildExpression", vec![(None, value)], span)
            });
        }
        // Without one, a literal or `.name` still takes the one type that every block is made of.
        let blocks = self.checker.lookup_member(self.scope, builder, Name::from("buildBlock"));
        let component = |param: &apus_types::Parameter| {
            self.program.library_args(param.passing.ty, "Array").filter(|_| param.passing.is_variadic)
        };
        match blocks[..] {
            [only]
                if let [param] = &self.program.callable(only).params[..]
                    && let Some(&[ty]) = component(param)
                    && ty.is_concrete() =>
            {
                self.check_expr_as(expr, ty, Role::Argument)
            }
            _ => self.check_expr(expr),
        }
    }

    fn build_block(&mut self, builder: Type, written: &syntax::Block) -> (Block, ExprId) {
        let (mut block, parts) = self.in_new_scope(|body| body.build_parts(builder, &written.statements));
        let combined = self.combining_call(builder, parts, &mut block, written.span);
        (block, self.call_builder(|solver| combined.generate(solver, builder, written.span)))
    }

    /// The last call that combines the parts of a block; the earlier partial blocks are evaluated in `block`.
    fn combining_call(
        &mut self,
        builder: Type,
        parts: Vec<ExprId>,
        block: &mut Block,
        span: Span,
    ) -> Combination {
        let Some((&first, rest)) =
            parts.split_first().filter(|_| self.has_builder_method(builder, "buildPartialBlock"))
        else {
            return Combination {
                method: "buildBlock",
                arguments: parts.into_iter().map(|part| (None, part)).collect(),
            };
        };
        let mut last = Combination { method: "buildPartialBlock", arguments: vec![(Some("first"), first)] };
        for &next in rest {
            let accumulated = self.call_builder(|solver| last.generate(solver, builder, span));
            last.arguments = vec![(Some("accumulated"), self.keep(accumulated, block)), (Some("next"), next)];
        }
        last
    }

    /// An `if` or `switch`: each branch's value is marked with its place in a balanced tree of `buildEither`s.
    fn build_selection(&mut self, builder: Type, statement: syntax::StmtId, block: &mut Block) -> ExprId {
        let span = self.syntax()[statement].span;
        let mut branches: Vec<Branch> = Vec::new();
        let mut assemble = self.selection_branches(builder, statement, &mut branches);
        let count = branches.iter().filter(|(_, value)| value.is_some()).count();
        let is_optional = count < branches.len();
        let mut solver = Solver::new(self);
        let joined = solver.fresh(span);
        let result = if is_optional { solver.program.optional(joined) } else { joined };
        let mut nodes = Vec::new();
        for (index, value) in branches.iter().filter_map(|(_, value)| *value).enumerate() {
            let start = solver.typed(value);
            let marked = either_path(index, count).into_iter().fold(start, |node, label| {
                solver.builder_call(builder, "buildEither", vec![(Some(label), node)], span)
            });
            nodes.push(solver.converted(marked, joined, Role::Value));
        }
        if !solver.solve() {
            return self.invalid(span);
        }
        let mut values = nodes.iter().map(|node| solver.build(node)).collect::<Vec<ExprId>>().into_iter();
        let result = solver.solved_type(result);
        let local = self.temporary(result, LocalKind::Let, span);
        let finish = |(mut statements, _): Branch| {
            let value = values.next().unwrap_or_else(|| self.nil_literal(result, span));
            let value = if self.type_of(value) == result {
                value
            } else {
                self.expr(ExprKind::Some(value), result, span)
            };
            statements.push(self.assign(local, value));
            statements
        };
        let bodies: Vec<Block> = branches.into_iter().map(finish).collect();
        fill_branches(&mut assemble, &mut bodies.into_iter());
        block.extend([self.declare(local, None), Stmt { kind: assemble, span }]);
        let value = self.read(local, span);
        if !is_optional {
            return value;
        }
        let method =
            if self.has_builder_method(builder, "buildOptional") { "buildOptional" } else { "buildIf" };
        self.call_builder(|solver| {
            Combination { method, arguments: vec![(None, value)] }.generate(solver, builder, span)
        })
    }

    /// The statement with empty branches, which go to `branches` in order.
    fn selection_branches(
        &mut self,
        builder: Type,
        statement: syntax::StmtId,
        branches: &mut Vec<Branch>,
    ) -> StmtKind {
        let syntax::Stmt { kind, span } = &self.syntax()[statement];
        let mut add = |body: &mut Self, written: &syntax::Block, is_limited: bool| {
            let (statements, mut value) = body.build_block(builder, written);
            let method = "buildLimitedAvailability";
            if is_limited && body.has_builder_method(builder, method) {
                let call = Combination { method, arguments: vec![(None, value)] };
                value = body.call_builder(|solver| call.generate(solver, builder, written.span));
            }
            branches.push((statements, Some(value)));
            Block::new()
        };
        match kind {
            syntax::StmtKind::Switch { subject, cases } => {
                let subject = self.check_expr(*subject);
                self.jumpable(None, JumpKind::Switch, |body, label| {
                    let ty = body.type_of(subject);
                    let cases: Vec<Case> = cases
                        .iter()
                        .map(|case| {
                            body.check_case(&case.labels, ty, case.span, |body| add(body, &case.body, false))
                        })
                        .collect();
                    StmtKind::Switch { label, subject, cases }
                })
            }
            syntax::StmtKind::If { conditions, then, otherwise } => {
                let tests_availability = |wanted: bool| {
                    conditions.iter().any(
                        |it| matches!(it.kind, syntax::ConditionKind::Availability(test) if test == wanted),
                    )
                };
                let (conditions, then): (Vec<Condition>, Block) = self.in_new_scope(|body| {
                    (body.check_conditions(conditions, false), add(body, then, tests_availability(true)))
                });
                let otherwise = match otherwise {
                    Some(syntax::Else::Block(written)) => add(self, written, tests_availability(false)),
                    Some(syntax::Else::If(next)) => {
                        vec![Stmt { kind: self.selection_branches(builder, *next, branches), span: *span }]
                    }
                    None => {
                        branches.push((Block::new(), None));
                        Block::new()
                    }
                };
                StmtKind::If { label: None, conditions, then, otherwise }
            }
            _ => StmtKind::Defer(Block::new()),
        }
    }

    fn build_loop(
        &mut self,
        builder: Type,
        for_loop: &syntax::ForLoop,
        span: Span,
        block: &mut Block,
    ) -> ExprId {
        let parts = self.temporary(Type::void(), LocalKind::Var, span);
        let kind = self.check_for(None, for_loop, span, |body| {
            let (mut statements, value) = body.build_block(builder, &for_loop.body);
            body.tree.locals[parts].ty = body.program.array(body.type_of(value));
            let appended = body.call_builder(|solver| {
                let call = Call { given: vec![(None, solver.typed(value))], ..Call::new(&[], span) };
                let stored = solver.local(parts, span);
                solver.generate_method_call(stored, "append", call)
            });
            statements.push(body.evaluate(appended));
            statements
        });
        let empty = self.expr(ExprKind::Array(Vec::new()), self.tree.locals[parts].ty, span);
        block.extend([self.declare(parts, Some(empty)), Stmt { kind, span }]);
        let arguments = vec![(None, self.read(parts, span))];
        self.call_builder(|solver| {
            Combination { method: "buildArray", arguments }.generate(solver, builder, span)
        })
    }
}

/// A call of the builder with values that are already checked.
struct Combination {
    method: &'static str,
    arguments: Vec<(Option<&'static str>, ExprId)>,
}

impl Combination {
    fn generate(&self, solver: &mut Solver, builder: Type, span: Span) -> Node {
        let arguments = self.arguments.iter().map(|&(label, value)| (label, solver.typed(value))).collect();
        solver.builder_call(builder, self.method, arguments, span)
    }
}

impl Solver<'_, '_, '_> {
    fn builder_call(
        &mut self,
        builder: Type,
        method: &str,
        arguments: Vec<(Option<&str>, Node)>,
        span: Span,
    ) -> Node {
        let builder = Node::of_type(self.with_own_unknowns(builder, span), span);
        let given = arguments.into_iter().map(|(label, node)| (label.map(Name::from), node)).collect();
        self.generate_method_call(builder, method, Call { given, ..Call::new(&[], span) })
    }
}

/// The labels of the `buildEither` calls around one of `count` branches, innermost first. The first side of
/// each is a full tree.
fn either_path(index: usize, count: usize) -> Vec<&'static str> {
    let half = count.next_power_of_two() / 2;
    match count {
        0 | 1 => Vec::new(),
        _ if index < half => [either_path(index, half), vec!["first"]].concat(),
        _ => [either_path(index - half, count - half), vec!["second"]].concat(),
    }
}

fn fill_branches(statement: &mut StmtKind, bodies: &mut impl Iterator<Item = Block>) {
    match statement {
        StmtKind::Switch { cases, .. } => {
            cases.iter_mut().zip(bodies).for_each(|(case, body)| case.body = body)
        }
        StmtKind::If { then, otherwise, .. } => {
            *then = bodies.next().unwrap_or_default();
            match otherwise.first_mut() {
                Some(next) => fill_branches(&mut next.kind, bodies),
                None => *otherwise = bodies.next().unwrap_or_default(),
            }
        }
        _ => {}
    }
}
