//! Finds a use of a local that can follow a given expression.

use apus_source::Span;
use apus_types::tree::{Case, ClosureId, Condition, ExprId, ExprKind, LocalId, PatternKind, Stmt, StmtKind};
use apus_types::walk::{Node, for_each_child, is_struct_field};
use rustc_hash::FxHashSet;

use crate::body::BodyChecker;

/// Which uses count.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Wanted {
    /// Those of the value that the local has then. An assignment ends the search.
    Value,
    /// Every one.
    Variable,
    /// Those that change it.
    Change,
}

/// Follows the code in order. A jump ends its path, so uses that only a jump leads to are missed.
struct Search<'s, 'c, 'a> {
    body: &'s BodyChecker<'c, 'a>,
    start: ExprId,
    local: LocalId,
    wanted: Wanted,
    changes: FxHashSet<ExprId>,
    has_started: bool,
    found: Option<Span>,
}

impl BodyChecker<'_, '_> {
    pub(super) fn later_use(
        &self,
        closure: ClosureId,
        start: ExprId,
        local: LocalId,
        wanted: Wanted,
    ) -> Option<Span> {
        let changes =
            if wanted == Wanted::Change { self.changed_places_within(closure) } else { FxHashSet::default() };
        let mut search =
            Search { body: self, start, local, wanted, changes, has_started: false, found: None };
        search.block(&self.tree.closures[closure].block);
        search.found
    }
}

impl<'s> Search<'s, '_, '_> {
    fn block(&mut self, block: &'s [Stmt]) {
        block.iter().for_each(|stmt| self.statement(stmt));
    }

    fn children(&mut self, node: Node<'s>) {
        for_each_child(&self.body.tree, node, &mut |child| match child {
            Node::Expr(expr) => self.expr(expr),
            Node::Stmt(stmt) => self.statement(stmt),
            Node::Pattern(pattern) => match self.body.tree.patterns[pattern].kind {
                PatternKind::Bind(bound) => self.has_started &= bound != self.local,
                _ => self.children(child),
            },
        });
    }

    /// Continues after whichever of several paths is taken.
    fn either<T>(&mut self, paths: impl IntoIterator<Item = T>, mut follow: impl FnMut(&mut Self, T)) {
        let (before, mut after) = (self.has_started, false);
        for path in paths {
            self.has_started = before;
            follow(self, path);
            after |= self.has_started;
        }
        self.has_started = after;
    }

    fn conditions(&mut self, conditions: &[Condition]) {
        for &(Condition::Bool(value) | Condition::Case { value, .. }) in conditions {
            self.expr(value);
        }
    }

    fn statement(&mut self, stmt: &'s Stmt) {
        let before = self.has_started;
        match &stmt.kind {
            StmtKind::If { conditions, then, otherwise, .. } => {
                self.conditions(conditions);
                self.either([then, otherwise], |search, block| search.block(block));
            }
            StmtKind::Guard { conditions, otherwise } => {
                self.conditions(conditions);
                self.either([&otherwise[..], &[]], Self::block);
            }
            StmtKind::Switch { subject, cases, .. } => {
                self.expr(*subject);
                self.either(cases, |search, case: &Case| search.block(&case.body));
            }
            StmtKind::Do { body, .. } => self.block(body),
            StmtKind::Defer(_) => {}
            kind => {
                self.children(Node::Stmt(stmt));
                match kind {
                    StmtKind::While { .. } | StmtKind::Repeat { .. } if self.has_started && !before => {
                        self.children(Node::Stmt(stmt));
                    }
                    StmtKind::Return(_) | StmtKind::Throw(_) | StmtKind::Break(_) | StmtKind::Continue(_) => {
                        self.has_started = false;
                    }
                    _ => {}
                }
            }
        }
    }

    fn expr(&mut self, id: ExprId) {
        let (body, expr) = (self.body, &self.body.tree.exprs[id]);
        let is_local =
            |it: ExprId| matches!(body.tree.exprs[it].kind, ExprKind::Local(local) if local == self.local);
        match &expr.kind {
            ExprKind::Local(_) if is_local(id) => self.note(id),
            &ExprKind::Closure(closure) if self.has_started => {
                let uses = body.captures(closure).into_iter().filter(|&(local, _)| local == self.local);
                uses.collect::<Vec<_>>().into_iter().for_each(|(_, mention)| self.note(mention));
            }
            &ExprKind::Assign { target, value } if self.wanted == Wanted::Value && is_local(target) => {
                self.expr(value);
                self.has_started = false;
            }
            // A part that cannot change under the reader, and may be sendable, can still be read.
            ExprKind::Storage(used)
                if self.wanted == Wanted::Value
                    && used.receiver.is_some_and(is_local)
                    && (is_struct_field(body.program, used)
                        || body.program.decl(used.decl).storage().is_some_and(|it| it.is_let))
                    && !body.checker.is_unsendable(expr.ty, None) => {}
            &ExprKind::Ternary { condition, then, otherwise } => {
                self.expr(condition);
                self.either([then, otherwise], Self::expr);
            }
            _ => self.children(Node::Expr(id)),
        }
        self.has_started = (self.has_started || id == self.start) && !body.program.is_uninhabited(expr.ty);
    }

    fn note(&mut self, mention: ExprId) {
        if self.has_started && (self.wanted != Wanted::Change || self.changes.contains(&mention)) {
            self.found.get_or_insert(self.body.span_of(mention));
        }
    }
}
