//! Turns an initializer's assignments to wrapped properties into initializations of their storage.
//!
//! Until `self` is complete, `level = 3` means `_level = Clamped(wrappedValue: 3, 1...5)`. From then on it
//! calls the setter. The flow checks later verify the result like any other initializer.

use apus_types::tree::{Argument, Block, Body, Dispatch, Expr, ExprId, ExprKind, StmtKind, Use};
use apus_types::{DeclId, Program, Type};

use crate::Checker;

/// What stands between `self` and being complete: stored properties, and the superclass.
type Missing = Vec<DeclId>;

impl Checker<'_> {
    pub(crate) fn initialize_wrapped_properties(&self, initializer: DeclId, body: &mut Body) {
        let Some(nominal) = self.program().owner(initializer).filter(|_| self.is_designated(initializer))
        else {
            return;
        };
        if self.stored_properties(nominal).iter().all(|&property| self.wrapped_property(property) == property)
        {
            return;
        }
        let mut missing: Missing =
            self.properties_without_value(nominal).chain(self.superclass_decl(nominal)).collect();
        let block = body.closures[Body::ROOT].block.clone();
        let mut rewriter = Rewriter { checker: self, body, initializer };
        follow_paths(&block, &mut missing, &mut |statement, missing| {
            if let StmtKind::Expr(expr) = *statement {
                rewriter.statement(expr, missing);
            }
        });
    }
}

/// Gives `step` each simple statement, to update what some path leaves missing before it.
pub(crate) fn follow_paths<Part: Copy + PartialEq>(
    block: &Block,
    missing: &mut Vec<Part>,
    step: &mut impl FnMut(&StmtKind, &mut Vec<Part>),
) {
    for statement in block {
        let branches: Vec<&Block> = match &statement.kind {
            StmtKind::If { then, otherwise, .. } => vec![then, otherwise],
            StmtKind::Switch { cases, .. } => cases.iter().map(|case| &case.body).collect(),
            StmtKind::Do { body, catches, .. } => {
                catches.iter().map(|catch| &catch.body).chain([body]).collect()
            }
            StmtKind::Repeat { body, .. } => vec![body],
            StmtKind::Guard { otherwise: body, .. } | StmtKind::While { body, .. } => {
                follow_paths(body, &mut missing.clone(), step);
                continue;
            }
            // No path goes on from here.
            StmtKind::Return(_) | StmtKind::Throw(_) | StmtKind::FailInitializer => Vec::new(),
            simple => {
                step(simple, missing);
                continue;
            }
        };
        let mut after_any = Vec::new();
        for branch in branches {
            let mut after = missing.clone();
            follow_paths(branch, &mut after, step);
            after_any.extend(after);
        }
        missing.retain(|part| after_any.contains(part));
    }
}

struct Rewriter<'r, 'a> {
    checker: &'r Checker<'a>,
    body: &'r mut Body,
    initializer: DeclId,
}

impl Rewriter<'_, '_> {
    fn statement(&mut self, expr: ExprId, missing: &mut Missing) {
        let (target, value) = match self.body.exprs[expr].kind {
            ExprKind::Assign { target, value } if !missing.is_empty() => (target, value),
            ExprKind::Delegate { .. } => return missing.clear(),
            _ => return,
        };
        let ExprKind::Storage(property) = self.body.exprs[target].kind.clone() else {
            if self.is_self(target) {
                missing.clear();
            }
            return;
        };
        if !property.receiver.is_some_and(|receiver| self.is_self(receiver)) {
            return;
        }
        let (storage, maker) = self.checker.wrapper_maker(property.decl).unzip();
        missing.retain(|&part| part != storage.unwrap_or(property.decl));
        let Some((storage, maker)) = storage.zip(maker) else { return };
        let self_type = self.checker.self_type(self.initializer);
        let receiver = Some(self.add(ExprKind::Metatype, self_type.metatype(), value));
        let callee = self.use_of(Use { decl: maker, receiver, ..(*property).clone() }, value);
        let target = self.use_of(Use { decl: storage, dispatch: Dispatch::Direct, ..*property }, target);
        let call = ExprKind::CallValue { callee, arguments: vec![Argument::Value(value)] };
        let value = self.add(call, self.body.exprs[target].ty, value);
        self.body.exprs[expr].kind = ExprKind::Assign { target, value };
    }

    fn is_self(&self, expr: ExprId) -> bool {
        matches!(self.body.exprs[expr].kind, ExprKind::Local(local) if Some(local) == self.body.closures[Body::ROOT].receiver)
    }

    fn use_of(&mut self, property: Use, beside: ExprId) -> ExprId {
        let ty = self.checker.value_type(property.decl);
        let ty = self.checker.substitute(ty, &property.generic_args, Some(self.initializer));
        self.add(ExprKind::Storage(Box::new(property)), ty, beside)
    }

    fn add(&mut self, kind: ExprKind, ty: Type, beside: ExprId) -> ExprId {
        let span = self.body.exprs[beside].span;
        self.body.exprs.push(Expr { kind, ty, span })
    }
}
