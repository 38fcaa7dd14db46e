//! Nothing that lasts only for a call may outlive it: not an `inout` value, nor a non-escaping function.

use apus_source::{Diagnostic, Span};
use apus_types::tree::{
    Argument, Body, ClosureId, ClosureKind, ExprId, ExprKind, LocalId, LocalKind, PatternKind, Stmt, StmtKind,
};
use apus_types::{BodyOwner, DeclId};
use rustc_hash::FxHashSet;

use super::Checked;
use crate::facts::{Node, written_argument};

pub(super) fn check(checked: Checked<'_>, owner: BodyOwner) {
    let Checked { body, facts, .. } = checked;
    let mut non_escaping = FxHashSet::default();
    for &closure in &facts.reached {
        let flags = non_escaping_params(checked, owner, closure);
        let params = body.closures[closure].params.iter().zip(flags);
        non_escaping.extend(params.filter(|&(_, flag)| flag).map(|(&local, _)| local));
    }
    let aliased = add_aliases(checked, &mut non_escaping);
    for &closure in &facts.reached {
        check_c_function(checked, closure);
    }
    for &closure in facts.reached.iter().filter(|&&id| body.closures[id].kind == ClosureKind::Escaping) {
        for &local in &facts.closures[closure].captures {
            check_capture(checked, body.closures[closure].span, local, &non_escaping);
        }
    }
    if !non_escaping.is_empty() {
        check_uses(checked, &non_escaping, aliased);
    }
}

/// A constant that names a non-escaping function is one too. Returns the uses that make such constants.
fn add_aliases(checked: Checked<'_>, non_escaping: &mut FxHashSet<LocalId>) -> FxHashSet<ExprId> {
    let body = checked.body;
    let mut uses = FxHashSet::default();
    let mut has_grown = !non_escaping.is_empty();
    while std::mem::take(&mut has_grown) {
        checked.for_each_node(&mut |node| {
            if let Node::Stmt(&Stmt { kind: StmtKind::Let { pattern, value: Some(value) }, .. }) = node
                && let PatternKind::Bind(alias) = body.patterns[pattern].kind
                && body.locals[alias].kind == LocalKind::Let
                && matches!(body.exprs[value].kind, ExprKind::Local(local) if non_escaping.contains(&local))
            {
                uses.insert(value);
                has_grown |= non_escaping.insert(alias);
            }
        });
    }
    uses
}

/// For each parameter, whether it is a function that may not escape.
fn non_escaping_params(checked: Checked<'_>, owner: BodyOwner, closure: ClosureId) -> Vec<bool> {
    match (checked.facts.closures[closure].ty, checked.body.closures[closure].kind, owner) {
        (Some(function), ..) => function.params.iter().map(|param| param.is_non_escaping).collect(),
        (_, ClosureKind::LocalFunction(decl), _) | (_, ClosureKind::Root, BodyOwner::Decl(decl)) => {
            declared_non_escaping(checked, decl)
        }
        _ => Vec::new(),
    }
}

fn declared_non_escaping(checked: Checked<'_>, decl: DeclId) -> Vec<bool> {
    checked.program.callable(decl).params.iter().map(|param| param.passing.is_non_escaping).collect()
}

/// A C function pointer has no context to keep anything in.
fn check_c_function(checked: Checked<'_>, closure: ClosureId) {
    let facts = &checked.facts.closures[closure];
    if let Some(&local) = facts.captures.first().filter(|_| facts.ty.is_some_and(|ty| ty.is_c)) {
        let message = format!("a C function pointer cannot capture '{}'", checked.body.locals[local].name);
        checked.program.diagnostics().error(checked.body.closures[closure].span, message);
    }
}

fn check_capture(checked: Checked<'_>, closure: Span, id: LocalId, non_escaping: &FxHashSet<LocalId>) {
    let local = &checked.body.locals[id];
    let name = local.name;
    let is_receiver = checked.body.closures[Body::ROOT].receiver == Some(id);
    let (what, help) = if is_receiver && local.kind != LocalKind::Let {
        ("a mutating 'self'".to_owned(), "capture a copy with '[self]'".to_owned())
    } else if local.kind == LocalKind::Inout {
        (format!("the 'inout' parameter '{name}'"), format!("capture a copy with '[{name}]'"))
    } else if non_escaping.contains(&id) {
        (format!("the non-escaping parameter '{name}'"), format!("mark the type of '{name}' '@escaping'"))
    } else {
        return;
    };
    let message = format!("this closure escapes, so it cannot capture {what}");
    checked.program.diagnostics().report(Diagnostic::error(closure, message).with_help(help));
}

/// A non-escaping function may only be called or passed on as a non-escaping argument.
fn check_uses(checked: Checked<'_>, non_escaping: &FxHashSet<LocalId>, mut allowed: FxHashSet<ExprId>) {
    checked.for_each_node(&mut |node| {
        let Node::Expr(id) = node else { return };
        let expr = &checked.body.exprs[id];
        match expr.kind {
            ExprKind::Local(local) if non_escaping.contains(&local) && !allowed.contains(&id) => {
                let name = checked.body.locals[local].name;
                let error =
                    Diagnostic::error(expr.span, format!("'{name}' is non-escaping, but here it may escape"));
                checked
                    .program
                    .diagnostics()
                    .report(error.with_help(format!("mark the type of '{name}' '@escaping'")));
            }
            ExprKind::Ternary { then, otherwise, .. } if allowed.contains(&id) => {
                allowed.extend([then, otherwise])
            }
            ExprKind::Block(_, value) if allowed.contains(&id) => allowed.extend([value]),
            _ => allowed.extend(confined_operands(checked, &expr.kind)),
        }
    });
}

/// The operands that the expression does not keep.
fn confined_operands(checked: Checked<'_>, kind: &ExprKind) -> Vec<ExprId> {
    let among = |arguments: &[Argument], flags: Vec<bool>| -> Vec<ExprId> {
        let flagged = arguments.iter().zip(flags).filter(|&(_, flag)| flag);
        flagged.filter_map(|(argument, _)| written_argument(argument)).collect()
    };
    match kind {
        ExprKind::Call(used) | ExprKind::Delegate { call: used, .. } | ExprKind::Storage(used)
            if !used.arguments.is_empty() =>
        {
            among(&used.arguments, declared_non_escaping(checked, used.decl))
        }
        ExprKind::CallLocal { function, arguments, .. } => match checked.body.closures[*function].kind {
            ClosureKind::LocalFunction(decl) => among(arguments, declared_non_escaping(checked, decl)),
            _ => Vec::new(),
        },
        ExprKind::CallValue { callee, arguments } => {
            let params = checked.body.exprs[*callee].ty.as_function().into_iter().flat_map(|ty| &ty.params);
            let mut operands = among(arguments, params.map(|param| param.is_non_escaping).collect());
            operands.push(*callee);
            operands
        }
        // This is how `withoutActuallyEscaping` lends a function.
        &(ExprKind::Reinterpret(operand) | ExprKind::TypeOf(operand)) => vec![operand],
        _ => Vec::new(),
    }
}
