//! Loops. A `for` becomes a `while` over an iterator.

use apus_source::{Name, Span};
use apus_syntax as syntax;
use apus_types::tree::{Block, Condition, ExprId, Label, LocalKind, PatternKind, Stmt, StmtKind};
use apus_types::{Type, TypeKind};

use super::BodyChecker;
use super::concurrency::Placeholder;
use super::generate::NodeKind;
use super::patterns::Binder;
use super::solver::{Blame, Relation, Role, Solver};
use super::statements::JumpKind;

impl BodyChecker<'_, '_> {
    pub(super) fn check_while(
        &mut self,
        name: Option<Name>,
        conditions: &[syntax::Condition],
        block: &syntax::Block,
    ) -> StmtKind {
        self.jumpable(name, JumpKind::Loop, |body, label| {
            let conditions = body.check_conditions(conditions, false);
            StmtKind::While { label, conditions, body: body.check_block(&block.statements) }
        })
    }

    pub(super) fn check_repeat(
        &mut self,
        name: Option<Name>,
        block: &syntax::Block,
        condition: syntax::ExprId,
    ) -> StmtKind {
        self.jumpable(name, JumpKind::Loop, |checker, label| {
            let body = checker.check_block(&block.statements);
            StmtKind::Repeat {
                label,
                body,
                condition: checker.check_expr_as(condition, checker.program.bool_type(), Role::Condition),
            }
        })
    }

    pub(super) fn check_for(
        &mut self,
        name: Option<Name>,
        for_loop: &syntax::ForLoop,
        span: Span,
        check_body: impl FnOnce(&mut Self) -> Block,
    ) -> StmtKind {
        let (protocol, start) = match for_loop.is_await {
            true => ("AsyncSequence", "makeAsyncIterator()"),
            false => ("Sequence", "makeIterator()"),
        };
        let annotation = for_loop.ty.map(|written| self.resolve_type(written));
        let sequence = self.check_sequence(for_loop.sequence, protocol, annotation);
        let mut outer = Block::new();
        let iterator = self.call_requirement(protocol, start, sequence, &[]);
        let iterator = self.bind(iterator, LocalKind::Var, &mut outer);
        let iterator = self.read(iterator, self.span_of(sequence));
        let next = match for_loop.is_await {
            true => self.await_next(iterator, for_loop.is_try),
            false => self.call_requirement("IteratorProtocol", "next()", iterator, &[]),
        };
        let kind = self.jumpable(name, JumpKind::Loop, |body, label| {
            body.check_iteration(label, for_loop, next, annotation, check_body)
        });
        outer.push(Stmt { kind, span });
        StmtKind::Do { label: None, body: outer, thrown: None, catches: Vec::new() }
    }

    fn await_next(&mut self, iterator: ExprId, is_try: bool) -> ExprId {
        let span = self.span_of(iterator);
        let isolation = self.placeholder(Placeholder::Context, span);
        self.function_mut().try_depth += u32::from(is_try);
        self.begin_await(span);
        let next = self.call_requirement("AsyncIteratorProtocol", "next(isolation:)", iterator, &[isolation]);
        self.end_await();
        self.function_mut().try_depth -= u32::from(is_try);
        next
    }

    fn check_sequence(&mut self, sequence: syntax::ExprId, protocol: &str, element: Option<Type>) -> ExprId {
        let protocol = self.program.library_decl(protocol);
        let mut solver = Solver::new(self);
        let node = solver.generate(sequence);
        let blame = Blame::new(node.span, Role::Sequence);
        let content = match solver.resolve(node.ty) {
            existential if existential.as_existential().is_some() => {
                Type::new(TypeKind::Opened { existential, id: 0 })
            }
            _ => node.ty,
        };
        if let (Some(element), NodeKind::Array(_, written)) = (element, &node.kind) {
            solver.require(Relation::Equal, *written, element, blame);
        }
        if let Some(protocol) = protocol {
            solver.require(Relation::Conforms(protocol), content, content, blame);
        }
        if let Some(element) = element.filter(|_| content == node.ty) {
            let given = solver.fresh(node.span);
            solver.require(Relation::Associated(Name::from("Element")), content, given, blame);
            solver.require(Relation::Convert, given, element, Blame::new(node.span, Role::Element));
        }
        solver.finish(&node)
    }

    fn check_iteration(
        &mut self,
        label: Label,
        for_loop: &syntax::ForLoop,
        next: ExprId,
        annotation: Option<Type>,
        check_body: impl FnOnce(&mut Self) -> Block,
    ) -> StmtKind {
        let (optional, span) = (self.type_of(next), self.syntax()[for_loop.pattern].span);
        let element = self.program.wrapped_type(optional).unwrap_or(Type::error());
        let mut filters = Vec::new();
        let payload = if for_loop.is_case || annotation.is_some_and(|annotation| annotation != element) {
            let each = self.temporary(element, LocalKind::Let, span);
            let value = self.read(each, span);
            let value = self.coerce(value, annotation.unwrap_or(element));
            filters.push(Condition::Case {
                pattern: self.bind_pattern(for_loop.pattern, self.type_of(value), Binder::default()),
                value,
            });
            self.pattern(PatternKind::Bind(each), element, span)
        } else {
            self.bind_pattern(for_loop.pattern, element, Binder::default())
        };
        filters.extend(for_loop.guard.map(|guard| self.check_condition(guard)));
        let mut body = check_body(self);
        if !filters.is_empty() {
            body = vec![Stmt {
                kind: StmtKind::If { label: None, conditions: filters, then: body, otherwise: Block::new() },
                span,
            }];
        }
        let pattern = self.optional_pattern(Some(payload), optional, span);
        StmtKind::While { label, conditions: vec![Condition::Case { pattern, value: next }], body }
    }
}
