//! Small steps in building a typed tree.

use apus_source::{Name, Span};
use apus_types::tree::{
    Block, Expr, ExprId, ExprKind, Label, Local, LocalId, LocalKind, Pattern, PatternId, PatternKind, Stmt,
    StmtKind,
};
use apus_types::{FunctionParam, Reference, Type};

use super::BodyChecker;

impl BodyChecker<'_, '_> {
    pub(super) fn expr(&mut self, kind: ExprKind, ty: Type, span: Span) -> ExprId {
        self.has_errors |= ty.has_error();
        if matches!(kind, ExprKind::Closure(_)) {
            self.note_function(ty);
        }
        let expr = self.tree.exprs.push(Expr { kind, ty, span });
        if self.functions.last().is_some_and(|function| function.await_depth > 0) {
            self.marks.awaited.insert(expr);
        }
        expr
    }

    /// Stands for an expression whose mistake has been reported.
    pub(super) fn invalid(&mut self, span: Span) -> ExprId {
        self.expr(ExprKind::Error, Type::error(), span)
    }

    pub(super) fn type_of(&self, expr: ExprId) -> Type {
        self.tree.exprs[expr].ty
    }

    pub(super) fn span_of(&self, expr: ExprId) -> Span {
        self.tree.exprs[expr].span
    }

    pub(super) fn pattern(&mut self, kind: PatternKind, ty: Type, span: Span) -> PatternId {
        self.tree.patterns.push(Pattern { kind, ty, span })
    }

    /// Matches `.some(payload)`, or `nil` if there is no payload.
    pub(super) fn optional_pattern(
        &mut self,
        payload: Option<PatternId>,
        optional: Type,
        span: Span,
    ) -> PatternId {
        let cases = optional.as_nominal().map_or(&[][..], |(decl, _)| self.program.enum_cases(decl));
        let case = cases.get(usize::from(payload.is_some()));
        self.pattern(
            case.map_or(PatternKind::Wildcard, |&case| PatternKind::Case { case, payload }),
            optional,
            span,
        )
    }

    pub(super) fn new_label(&mut self) -> Label {
        self.label_count += 1;
        Label(self.label_count)
    }

    pub(super) fn new_local(&mut self, name: Name, ty: Type, kind: LocalKind, span: Span) -> LocalId {
        let owner = self.function().closure;
        self.tree.locals.push(Local { name, ty, kind, reference: Reference::Strong, owner, span })
    }

    pub(super) fn temporary(&mut self, ty: Type, kind: LocalKind, span: Span) -> LocalId {
        self.new_local(Name::from("_"), ty, kind, span)
    }

    pub(super) fn parameter_locals(&mut self, params: &[FunctionParam], span: Span) -> Vec<LocalId> {
        let kind = |param: &FunctionParam| if param.is_inout() { LocalKind::Inout } else { LocalKind::Let };
        params.iter().map(|param| self.temporary(param.ty, kind(param), span)).collect()
    }

    pub(super) fn read(&mut self, local: LocalId, span: Span) -> ExprId {
        self.expr(ExprKind::Local(local), self.tree.locals[local].ty, span)
    }

    pub(super) fn declare(&mut self, local: LocalId, value: Option<ExprId>) -> Stmt {
        let Local { ty, span, .. } = self.tree.locals[local];
        Stmt {
            kind: StmtKind::Let { pattern: self.pattern(PatternKind::Bind(local), ty, span), value },
            span,
        }
    }

    /// Evaluates `value` in `block`, into a new local.
    pub(super) fn bind(&mut self, value: ExprId, kind: LocalKind, block: &mut Block) -> LocalId {
        let local = self.temporary(self.type_of(value), kind, self.span_of(value));
        block.push(self.declare(local, Some(value)));
        local
    }

    /// An expression with the same value that may be evaluated later, more than once, and in a closure.
    pub(super) fn stable(&mut self, value: ExprId, block: &mut Block) -> ExprId {
        match self.tree.exprs[value].kind {
            ExprKind::Metatype => value,
            ExprKind::Local(local)
                if self.tree.locals[local].kind == LocalKind::Let
                    && self.tree.locals[local].reference == Reference::Strong =>
            {
                value
            }
            _ => {
                let local = self.bind(value, LocalKind::Let, block);
                self.read(local, self.span_of(value))
            }
        }
    }

    /// `value`, evaluated after the statements.
    pub(super) fn after(&mut self, block: Block, value: ExprId) -> ExprId {
        if block.is_empty() {
            value
        } else {
            self.expr(ExprKind::Block(block, value), self.type_of(value), self.span_of(value))
        }
    }

    pub(super) fn evaluate(&self, expr: ExprId) -> Stmt {
        Stmt { kind: StmtKind::Expr(expr), span: self.span_of(expr) }
    }

    pub(super) fn assign(&mut self, local: LocalId, value: ExprId) -> Stmt {
        let span = self.span_of(value);
        let target = self.read(local, span);
        let assignment = self.expr(ExprKind::Assign { target, value }, Type::void(), span);
        self.evaluate(assignment)
    }
}
