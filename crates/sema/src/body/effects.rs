//! Thrown errors: each throwing call is marked `try`, and something handles or declares what it throws.

use apus_source::{Diagnostic, Span};
use apus_syntax::{self as syntax, Node, SyntaxTree, TryKind};
use apus_types::tree::{
    Block, Body, Case, ExprId, ExprKind, Label, LocalKind, PatternId, PatternKind, Stmt, StmtKind,
};
use apus_types::{DeclId, DeclKind, Type};

use super::BodyChecker;
use super::solver::{Role, Solver};

/// What is thrown inside one `do`, `try?` or `try!`.
pub(super) struct Handler {
    /// From `do throws(E)`.
    declared: Option<Type>,
    thrown: Vec<(Type, Span)>,
}

impl BodyChecker<'_, '_> {
    pub(super) fn begin_try(&mut self, is_handled: bool) {
        let function = self.function_mut();
        function.try_depth += 1;
        if is_handled {
            function.handlers.push(Handler { declared: None, thrown: Vec::new() });
        }
    }

    pub(super) fn end_try(&mut self, is_handled: bool) {
        let function = self.function_mut();
        function.try_depth -= 1;
        if is_handled {
            function.handlers.pop();
        }
    }

    pub(super) fn note_throwing_call(&mut self, thrown: Type, span: Span) {
        if self.function().try_depth == 0 {
            self.report(
                Diagnostic::error(span, "this call can throw, but is not marked")
                    .with_help("write 'try', 'try?' or 'try!' before it"),
            );
        } else {
            self.note_thrown(thrown, span);
        }
    }

    pub(super) fn note_thrown(&mut self, thrown: Type, span: Span) {
        let accepted = self.accepted_error();
        if let Some(handler) = self.function_mut().handlers.last_mut() {
            handler.thrown.push((thrown, span));
        } else {
            self.throwing_closures.insert(self.function().closure);
        }
        match accepted {
            None => self.report(
                Diagnostic::error(span, "an error thrown here is not handled")
                    .with_help("catch every error, or declare the function 'throws'"),
            ),
            Some(accepted)
                if accepted != thrown && accepted != self.program.any_error() && !thrown.has_error() =>
            {
                let (thrown, accepted) = (self.program.describe(thrown), self.program.describe(accepted));
                self.error(span, format!("this throws '{thrown}', but only '{accepted}' can be thrown here"));
            }
            Some(_) => {}
        }
    }

    /// An error that does not come from a function argument, which `rethrows` allows only in a `catch`.
    pub(super) fn note_own_error(&mut self, span: Span) {
        let rethrows = |decl: DeclId| {
            matches!(self.program.decl(decl).kind, DeclKind::Function | DeclKind::Initializer(_))
                && self.program.callable(decl).rethrows
        };
        let function = self.function();
        let escapes = function.closure == Body::ROOT && function.handlers.is_empty() && !function.is_in_catch;
        if escapes && self.environment().is_some_and(rethrows) {
            self.error(span, "a function declared 'rethrows' can only pass on what its arguments throw");
        }
    }

    /// The type that an error thrown here must have.
    pub(super) fn accepted_error(&self) -> Option<Type> {
        match self.function().handlers.last() {
            Some(handler) => Some(handler.declared.unwrap_or(self.program.any_error())),
            None => self.tree.closures[self.function().closure].throws,
        }
    }

    pub(super) fn check_throw(&mut self, error: syntax::ExprId, span: Span) -> Stmt {
        let ty = self.accepted_error().unwrap_or(self.program.any_error());
        let error = self.check_expr_as(error, ty, Role::Thrown);
        self.note_thrown(ty, span);
        self.note_own_error(span);
        Stmt { kind: StmtKind::Throw(error), span }
    }

    /// Whether calling this function value can really throw.
    pub(super) fn is_throwing_function(&self, value: ExprId) -> bool {
        match self.tree.exprs[value].kind {
            ExprKind::Closure(closure) => self.throwing_closures.contains(&closure),
            ExprKind::Block(_, inner) | ExprKind::Some(inner) | ExprKind::Reinterpret(inner) => {
                self.is_throwing_function(inner)
            }
            ExprKind::Nil => false,
            _ => {
                let ty = self.type_of(value);
                self.program
                    .wrapped_type(ty)
                    .unwrap_or(ty)
                    .as_function()
                    .is_some_and(|function| function.throws.is_some())
            }
        }
    }

    pub(super) fn check_do(
        &mut self,
        label: Option<Label>,
        throws: syntax::Throws,
        body: &syntax::Block,
        catches: &[syntax::CatchClause],
    ) -> StmtKind {
        if catches.is_empty() {
            return StmtKind::Do {
                label,
                body: self.check_block(&body.statements),
                thrown: None,
                catches: Vec::new(),
            };
        }
        let declared = self.checker.resolve_throws(self.scope, throws);
        self.function_mut().handlers.push(Handler { declared, thrown: Vec::new() });
        let body: Block = self.check_block(&body.statements);
        let found = self.function_mut().handlers.pop().map(|handler| handler.thrown).unwrap_or_default();
        let common =
            found.first().map(|first| first.0).filter(|&first| found.iter().all(|other| other.0 == first));
        let thrown = declared.or(common).unwrap_or(self.program.any_error());
        let was_in_catch = std::mem::replace(&mut self.function_mut().is_in_catch, true);
        let mut catches: Vec<Case> = catches
            .iter()
            .map(|clause| {
                self.check_case(&clause.labels, thrown, clause.span, |body| {
                    body.check_block(&clause.body.statements)
                })
            })
            .collect();
        self.function_mut().is_in_catch = was_in_catch;
        if let Some(last) = catches.last_mut() {
            self.bridge_caught_error(last, thrown);
        }
        let mut unguarded =
            catches.iter().flat_map(|clause| &clause.alternatives).filter(|(_, guard)| guard.is_none());
        if !unguarded.any(|&(pattern, _)| self.matches_all(pattern)) {
            found.into_iter().for_each(|(_, span)| self.note_thrown(thrown, span));
        }
        StmtKind::Do { label, body, thrown: Some(thrown), catches }
    }

    fn matches_all(&self, pattern: PatternId) -> bool {
        matches!(self.tree.patterns[pattern].kind, PatternKind::Wildcard | PatternKind::Bind(_))
    }

    /// A last `catch let error as NSError` catches everything, and bridges it.
    fn bridge_caught_error(&mut self, clause: &mut Case, thrown: Type) {
        let ([(pattern, None)], span) = (&mut clause.alternatives[..], clause.span) else { return };
        let PatternKind::Cast(inner) = self.tree.patterns[*pattern].kind else { return };
        let class = self.tree.patterns[inner].ty;
        let is_ns_error =
            |(decl, _)| self.program.is_library(decl) && self.program.decl(decl).name == "NSError";
        if !self.matches_all(inner) || !class.as_nominal().is_some_and(is_ns_error) {
            return;
        }
        let error = self.temporary(thrown, LocalKind::Let, span);
        *pattern = self.pattern(PatternKind::Bind(error), thrown, span);
        let mut solver = Solver::new(self);
        let error = solver.local(error, span);
        let bridged = solver.bridged(error, class, span);
        let value = Some(solver.finish(&bridged));
        clause.body.insert(0, Stmt { kind: StmtKind::Let { pattern: inner, value }, span });
    }
}

/// Whether a closure with these statements is a throwing one. Swift decides this from syntax alone.
pub(super) fn may_throw(syntax: &SyntaxTree, statements: &[syntax::StmtId]) -> bool {
    statements.iter().any(|&statement| node_may_throw(syntax, Node::Stmt(statement)))
}

fn node_may_throw(syntax: &SyntaxTree, node: Node) -> bool {
    let catches_all = |clause: &syntax::CatchClause| {
        let is_irrefutable = |pattern: syntax::PatternId| {
            matches!(
                syntax[pattern].kind,
                syntax::PatternKind::Wildcard | syntax::PatternKind::Binding { .. }
            )
        };
        clause
            .labels
            .iter()
            .any(|label: &syntax::CaseLabel| label.guard.is_none() && is_irrefutable(label.pattern))
    };
    match node {
        Node::Expr(expr) => match syntax[expr].kind {
            syntax::ExprKind::Try { kind, .. } => return kind == TryKind::Plain,
            syntax::ExprKind::Closure(_) => return false,
            _ => {}
        },
        Node::Stmt(statement) => match &syntax[statement].kind {
            syntax::StmtKind::Throw(_) => return true,
            syntax::StmtKind::For(for_loop) if for_loop.is_try => return true,
            syntax::StmtKind::Do { catches, .. } if catches.iter().any(catches_all) => {
                return catches.iter().any(|clause| may_throw(syntax, &clause.body.statements));
            }
            syntax::StmtKind::Item(item)
                if !matches!(syntax[*item].kind, syntax::ItemKind::Variable { .. })
                    || syntax[*item].has_modifier(syntax::ModifierKind::Async) =>
            {
                return false;
            }
            _ => {}
        },
        _ => {}
    }
    let mut found = false;
    syntax.for_each_child(node, |child| found = found || node_may_throw(syntax, child));
    found
}
