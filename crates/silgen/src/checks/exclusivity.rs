//! Finds accesses that are certain to overlap an `inout` operand of a call: another such operand, or a use
//! inside a non-escaping closure that the call is given. The rest is checked while the program runs.

use std::collections::BTreeSet;

use apus_source::Diagnostic;
use apus_types::DeclId;
use apus_types::tree::{ClosureId, ClosureKind, ExprId, ExprKind, LocalId};
use rustc_hash::FxHashSet;

use super::Checked;
use crate::facts::{Node, for_each_child, inout_operands, is_struct_field, writes_to_receiver};

#[derive(Clone, Copy, PartialEq)]
enum Step {
    Local(LocalId),
    Variable(DeclId),
    Element(u32),
}

/// The memory that an access takes: a variable, then stored parts of it.
struct Path {
    steps: Vec<Step>,
    /// False once an accessor or an unwrapping has taken all of it.
    is_exact: bool,
}

impl Path {
    fn root(step: Step) -> Path {
        Path { steps: vec![step], is_exact: true }
    }

    fn then(mut self, step: Option<Step>) -> Path {
        self.is_exact &= step.is_some();
        self.steps.extend(step.filter(|_| self.is_exact));
        self
    }

    fn overlaps(&self, other: &Path) -> bool {
        self.steps.iter().zip(&other.steps).all(|(mine, theirs)| mine == theirs)
    }
}

pub(super) fn check_call(checked: Checked<'_>, call: ExprId) {
    let body = checked.body;
    let operands = inout_operands(checked.program, &body.exprs[call].kind);
    let modified: Vec<(ExprId, Path)> =
        operands.into_iter().filter_map(|operand| Some((operand, path(checked, operand)?))).collect();
    if modified.is_empty() {
        return;
    }
    let mut uses =
        CapturedUses { checked, entered: FxHashSet::default(), captured: BTreeSet::new(), found: Vec::new() };
    if let ExprKind::CallLocal { function, .. } = body.exprs[call].kind {
        uses.collect(function);
    }
    for_each_child(body, Node::Expr(call), &mut |operand| {
        if let Node::Expr(operand) = operand
            && let ExprKind::Closure(closure) = body.exprs[operand].kind
            && body.closures[closure].kind == ClosureKind::NonEscaping
        {
            uses.collect(closure);
        }
    });
    for (position, (operand, taken)) in modified.iter().enumerate() {
        let mut others = modified[position + 1..].iter().chain(&uses.found);
        if let Some((other, _)) = others.find(|(_, other)| taken.overlaps(other)) {
            report(checked, taken, *operand, *other);
        }
    }
}

fn report(checked: Checked<'_>, path: &Path, modified: ExprId, other: ExprId) {
    let Checked { program, body, .. } = checked;
    let names = path.steps.iter().map(|&step| match step {
        Step::Local(local) => body.locals[local].name.to_string(),
        Step::Variable(decl) => program.decl(decl).name.to_string(),
        Step::Element(index) => index.to_string(),
    });
    let name = names.collect::<Vec<String>>().join(".");
    let error = Diagnostic::error(
        body.exprs[modified].span,
        format!("overlapping accesses to '{name}', which this call modifies"),
    )
    .with_note(body.exprs[other].span, "the other access is here")
    .with_help("copy the value to a local variable first");
    program.diagnostics().report(error);
}

fn path(checked: Checked<'_>, place: ExprId) -> Option<Path> {
    let program = checked.program;
    match &checked.body.exprs[place].kind {
        &ExprKind::Local(local) => Some(Path::root(Step::Local(local))),
        &ExprKind::TupleElement(base, index) => Some(path(checked, base)?.then(Some(Step::Element(index)))),
        &(ExprKind::ForceUnwrap { value: base, .. } | ExprKind::BindOptional(base, _)) => {
            Some(path(checked, base)?.then(None))
        }
        ExprKind::Storage(used) => {
            let storage = program.decl(used.decl).storage()?;
            let is_plain = storage.is_stored && !storage.is_lazy && !storage.has_observers();
            let step = Step::Variable(used.decl);
            match used.receiver {
                None => is_plain.then(|| Path::root(step)),
                Some(base) if writes_to_receiver(program, used) => {
                    let is_field = is_struct_field(program, used) && !storage.is_lazy;
                    Some(path(checked, base)?.then(is_field.then_some(step)))
                }
                Some(_) => None,
            }
        }
        _ => None,
    }
}

/// Collects the accesses that closures make to the locals that they capture.
struct CapturedUses<'a> {
    checked: Checked<'a>,
    entered: FxHashSet<ClosureId>,
    /// A local function that calls itself has new locals each time, so only what it captures can overlap.
    captured: BTreeSet<LocalId>,
    found: Vec<(ExprId, Path)>,
}

impl<'a> CapturedUses<'a> {
    fn collect(&mut self, closure: ClosureId) {
        self.captured.extend(&self.checked.facts.closures[closure].captures);
        self.enter(closure);
    }

    fn enter(&mut self, closure: ClosureId) {
        if !self.checked.facts.closures[closure].captures.is_empty() && self.entered.insert(closure) {
            for stmt in &self.checked.body.closures[closure].block {
                self.visit(Node::Stmt(stmt));
            }
        }
    }

    fn visit(&mut self, node: Node<'a>) {
        let body = self.checked.body;
        if let Node::Expr(expr) = node {
            if let ExprKind::Closure(inner) | ExprKind::CallLocal { function: inner, .. } =
                body.exprs[expr].kind
            {
                self.enter(inner);
            }
            if let Some(path) = path(self.checked, expr) {
                if matches!(path.steps[0], Step::Local(local) if self.captured.contains(&local)) {
                    self.found.push((expr, path));
                }
                return;
            }
        }
        for_each_child(body, node, &mut |child| self.visit(child));
    }
}
