//! Gives flat sequences of operands and operators their shape, by the shunting-yard method.

use apus_source::{Diagnostic, Diagnostics, Name, Span};

use crate::operators::OperatorTable;
use crate::tree::*;

/// Replaces every `Sequence` in the tree, keeping its id, and reports operators that are not declared.
pub fn fold_operators(tree: &mut SyntaxTree, table: &OperatorTable, diagnostics: &Diagnostics) {
    if let Some(outline) = &tree.outline {
        outline.operators.get_or_init(|| table.clone());
    }
    let mut folder = Folder { tree, table, diagnostics, waiting: Vec::new() };
    for expr in folder.tree.exprs.keys() {
        folder.tree[expr].kind = match folder.tree[expr].kind {
            ExprKind::Sequence { first, ref rest } => {
                let steps = rest.clone();
                folder.fold(first, &steps)
            }
            ExprKind::Prefix { operator, .. } if !folder.is_declared(operator, Fixity::Prefix) => {
                ExprKind::Error
            }
            ExprKind::Postfix { operator, .. } if !folder.is_declared(operator, Fixity::Postfix) => {
                ExprKind::Error
            }
            _ => continue,
        };
    }
    for item in folder.tree.items.values() {
        if let ItemKind::Function(function) = &item.kind
            && function.is_operator
        {
            folder.check_implementation(item, function);
        }
    }
}

struct Folder<'a> {
    tree: &'a mut SyntaxTree,
    table: &'a OperatorTable,
    diagnostics: &'a Diagnostics,
    /// Operators whose right operand may still grow, loosest first.
    waiting: Vec<Waiting>,
}

#[derive(Clone, Copy)]
struct Waiting {
    left: ExprId,
    step: SequenceStep,
    group: Name,
}

impl Folder<'_> {
    fn fold(&mut self, first: ExprId, rest: &[SequenceStep]) -> ExprKind {
        self.waiting.clear();
        let mut operand = first;
        for &step in rest {
            let Some(group) = self.group(step) else { return ExprKind::Error };
            while let Some(&previous) = self.waiting.last() {
                match self.table.associate(previous.group, group) {
                    Associativity::Left => operand = self.apply(previous.left, previous.step, operand),
                    Associativity::Right => break,
                    Associativity::None => {
                        self.report_unordered(previous.group, group, operator_span(step));
                        return ExprKind::Error;
                    }
                }
                self.waiting.pop();
            }
            operand = match step {
                // Nothing can follow inside a type, so a cast is complete at once.
                SequenceStep::Cast { .. } => self.apply(operand, step, operand),
                SequenceStep::Binary { right, .. }
                | SequenceStep::Assign { value: right, .. }
                | SequenceStep::Ternary { otherwise: right, .. } => {
                    self.waiting.push(Waiting { left: operand, step, group });
                    right
                }
            };
        }
        while let Some(previous) = self.waiting.pop() {
            operand = self.apply(previous.left, previous.step, operand);
        }
        std::mem::replace(&mut self.tree[operand].kind, ExprKind::Error)
    }

    fn group(&self, step: SequenceStep) -> Option<Name> {
        match step {
            SequenceStep::Binary { operator, right } => {
                self.check_marker(operator, right);
                self.is_declared(operator, Fixity::Infix).then(|| self.table.group_of(operator.name))?
            }
            SequenceStep::Assign { .. } => Some(Name::from("AssignmentPrecedence")),
            SequenceStep::Ternary { .. } => Some(Name::from("TernaryPrecedence")),
            SequenceStep::Cast { .. } => Some(Name::from("CastingPrecedence")),
        }
    }

    fn apply(&mut self, left: ExprId, step: SequenceStep, right: ExprId) -> ExprId {
        let mut last = self.tree[right].span;
        let kind = match step {
            SequenceStep::Binary { operator, .. } => ExprKind::Binary { operator, left, right },
            SequenceStep::Assign { .. } => ExprKind::Assign { target: left, value: right },
            SequenceStep::Ternary { then, .. } => {
                ExprKind::Ternary { condition: left, then, otherwise: right }
            }
            SequenceStep::Cast { kind, ty, .. } => {
                last = self.tree[ty].span;
                ExprKind::Cast { kind, operand: left, ty }
            }
        };
        let span = self.tree[left].span.to(last);
        self.tree.exprs.push(Expr { kind, span })
    }

    /// Reports the operator if it has no declaration.
    fn is_declared(&self, operator: Ident, fixity: Fixity) -> bool {
        let Ident { name, span } = operator;
        if self.table.declares(name, fixity) {
            return true;
        }
        let position = match fixity {
            Fixity::Prefix => "prefix",
            Fixity::Infix => "infix",
            Fixity::Postfix => "postfix",
        };
        let error = Diagnostic::error(span, format!("there is no {position} operator '{name}'"));
        self.diagnostics.report(match name.as_str() {
            "++" => error.with_help("write '+= 1'"),
            "--" => error.with_help("write '-= 1'"),
            _ if self.table.declares(name, Fixity::Infix) => {
                error.with_help("an infix operator needs a space on both sides, or on neither")
            }
            _ => error,
        });
        false
    }

    fn check_implementation(&self, item: &Item, function: &Function) {
        let is_marked = |&fixity: &Fixity| item.has_modifier(ModifierKind::Fixity(fixity));
        let unary = [Fixity::Prefix, Fixity::Postfix].into_iter().find(is_marked);
        let message = match (function.signature.parameters.len(), unary) {
            (1, Some(_)) | (2, None) => {
                self.is_declared(function.name, unary.unwrap_or(Fixity::Infix));
                return;
            }
            (1, None) => "an operator with one operand must be marked 'prefix' or 'postfix'",
            (_, Some(_)) => "a prefix or postfix operator takes one operand",
            (_, None) => "an operator takes one or two operands",
        };
        self.diagnostics.error(function.name.span, message);
    }

    /// `try` and `await` cover all that is to their right, so only an assignment may precede them.
    fn check_marker(&self, operator: Ident, right: ExprId) {
        let marker = match self.tree[right].kind {
            ExprKind::Try { .. } => "try",
            ExprKind::Await(_) => "await",
            _ => return,
        };
        if !self.table.is_assignment(operator.name) {
            let message = format!("'{marker}' cannot stand to the right of '{}'", operator.name);
            let help = format!("move '{marker}' to the start of the expression");
            self.diagnostics.report(Diagnostic::error(self.tree[right].span, message).with_help(help));
        }
    }

    fn report_unordered(&self, left: Name, right: Name, span: Span) {
        let message = if left == right {
            format!("operators of '{left}' cannot be chained")
        } else {
            format!("neither '{left}' nor '{right}' binds more tightly than the other")
        };
        self.diagnostics.report(Diagnostic::error(span, message).with_help("add parentheses"));
    }
}

fn operator_span(step: SequenceStep) -> Span {
    match step {
        SequenceStep::Binary { operator: Ident { span, .. }, .. }
        | SequenceStep::Assign { span, .. }
        | SequenceStep::Ternary { span, .. }
        | SequenceStep::Cast { span, .. } => span,
    }
}
