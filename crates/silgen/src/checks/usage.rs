//! Warnings about variables and values that a program makes and does not use.

use apus_source::{Diagnostic, Span};
use apus_types::tree::{Body, ClosureKind, ExprId, ExprKind, LocalId, LocalKind, PatternKind, StmtKind};
use apus_types::{BodyOwner, DeclId, Reference};
use rustc_hash::FxHashSet;

use super::Checked;
use crate::facts::Node;

pub(super) fn check(checked: Checked<'_>, owner: BodyOwner) {
    let Checked { body, facts, .. } = checked;
    let (mut declared, mut assigned, mut read) = (Vec::new(), FxHashSet::default(), FxHashSet::default());
    let mut needs_var = FxHashSet::default();
    // The only statement of a closure may be there for its effect or for its value.
    let closures = facts.reached.iter().filter(|&&id| id != Body::ROOT).map(|&id| &body.closures[id]);
    let lone: FxHashSet<Span> = closures
        .filter(|closure| closure.block.len() == 1 && !matches!(closure.kind, ClosureKind::LocalFunction(_)))
        .map(|closure| closure.block[0].span)
        .collect();
    checked.for_each_node(&mut |node| match node {
        Node::Pattern(pattern) => match &body.patterns[pattern].kind {
            &PatternKind::Bind(local) => declared.push(local),
            // In `var (a, b)`, one that changes needs the `var` for both.
            PatternKind::Tuple(elements) => {
                let bound = elements.iter().filter_map(|&element| match body.patterns[element].kind {
                    PatternKind::Bind(local) => Some(local),
                    _ => None,
                });
                if bound.clone().any(|local| facts.locals[local].is_mutable) {
                    needs_var.extend(bound);
                }
            }
            _ => {}
        },
        Node::Expr(expr) => match body.exprs[expr].kind {
            ExprKind::Assign { target, .. } => assigned.extend([target]),
            ExprKind::Local(local) if !assigned.contains(&expr) => read.extend([local]),
            _ => {}
        },
        Node::Stmt(stmt) => match stmt.kind {
            StmtKind::Expr(expr) if !lone.contains(&stmt.span) => check_result(checked, expr),
            _ => {}
        },
    });
    // The first value of one property in a tuple pattern is found by binding them all.
    if let BodyOwner::InitialValue(_) = owner {
        declared.retain(|&local| body.locals[local].owner != Body::ROOT);
    }
    for local in declared {
        check_variable(checked, local, read.contains(&local), needs_var.contains(&local));
    }
}

fn check_variable(checked: Checked<'_>, id: LocalId, is_read: bool, needs_var: bool) {
    let (local, facts) = (&checked.body.locals[id], checked.facts.locals[id]);
    let name = local.name;
    // The checker's own variables, and the `error` of a `catch`, are not spelled where they are declared.
    if name == "_" || name == "error" || (local.span.end - local.span.start) as usize != name.len() {
        return;
    }
    // `fallthrough` uses the variables of a case without naming them.
    if checked.facts.has_fallthrough && !facts.is_mentioned {
        return;
    }
    let (message, help) = if !facts.is_mentioned {
        (format!("'{name}' is never used"), "replace it with '_', or remove it")
    } else if !is_read {
        (format!("'{name}' is given a value that is never read"), "remove it")
    } else if local.kind == LocalKind::Var
        && !facts.is_mutable
        && !needs_var
        && local.reference != Reference::Weak
    {
        (format!("'{name}' is never changed"), "declare it with 'let'")
    } else {
        return;
    };
    checked.program.diagnostics().report(Diagnostic::warning(local.span, message).with_help(help));
}

fn check_result(checked: Checked<'_>, id: ExprId) {
    let Checked { program, body, .. } = checked;
    let expr = &body.exprs[id];
    let of_call = |decl: DeclId| {
        let is_wanted = !program.decl(decl).attributes.is_discardable_result;
        is_wanted.then(|| format!("the result of '{}' is not used", program.full_name(decl)))
    };
    let message = match expr.kind {
        _ if program.wrapped_type(expr.ty).unwrap_or(expr.ty).is_void()
            || program.is_uninhabited(expr.ty) =>
        {
            None
        }
        ExprKind::OptionalChain(inner, _)
        | ExprKind::Some(inner)
        | ExprKind::TryOptional(inner)
        | ExprKind::TryForced(inner)
        | ExprKind::Reinterpret(inner)
        | ExprKind::Finally(inner, _)
        | ExprKind::Block(_, inner) => return check_result(checked, inner),
        ExprKind::Expansion { .. } | ExprKind::Ternary { .. } | ExprKind::ForceUnwrap { .. } => None,
        ExprKind::Call(ref used) => of_call(used.decl),
        ExprKind::CallLocal { function, .. } => match body.closures[function].kind {
            ClosureKind::LocalFunction(decl) => of_call(decl),
            _ => None,
        },
        _ => Some(format!("this value of type '{}' is not used", program.describe(expr.ty))),
    };
    if let Some(message) = message {
        program
            .diagnostics()
            .report(Diagnostic::warning(expr.span, message).with_help("write '_ = ' before it to ignore it"));
    }
}
