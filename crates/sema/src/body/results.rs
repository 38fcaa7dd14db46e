//! How values leave statements: `return`, implicit returns, and the branches of `if` and `switch` expressions.

use std::rc::Rc;

use apus_source::{Diagnostic, Name, Severity, Span};
use apus_syntax::{self as syntax, Node, SyntaxTree};
use apus_types::tree::{Block, ClosureKind, ExprId, LocalId, Stmt, StmtKind};
use apus_types::{BodyOwner, Type, TypeKind};

use super::BodyChecker;
use super::solver::{Blame, DeferredBody, Literal, Relation, Role, Solver};

#[derive(Clone, Copy)]
pub(super) enum Destination {
    Return(Type),
    Assign(LocalId),
    /// Only the type is wanted. What is known of it has another solver's variables.
    Infer(Type),
}

/// States the constraints of a value.
pub(super) type Generate<'g> = &'g dyn Fn(&mut Solver) -> super::generate::Node;

/// What one result of a deferred body says about its type.
#[derive(Clone)]
pub(super) enum Inferred {
    Type(Type),
    Literal(Literal),
    Mistake(Option<Diagnostic>),
}

/// What is kept of a trial of a deferred body.
struct Tried {
    results: Vec<Inferred>,
    /// The types that its inputs have at the end.
    inputs: Vec<Type>,
    has_mistakes: bool,
}

impl BodyChecker<'_, '_> {
    /// The statements of a function, whose single expression is its result. A `return` turns its builder off.
    pub(super) fn check_function_block(
        &mut self,
        statements: &[syntax::StmtId],
        builder: Option<Type>,
        span: Span,
    ) -> Block {
        if let Some(builder) =
            builder.filter(|builder| !builder.is_void() && !returns(self.syntax(), statements))
        {
            return self.check_built_block(builder, statements, span);
        }
        let destination = self.function().destination;
        match *statements {
            [only]
                if self.initializer().is_some()
                    && let syntax::StmtKind::Expr(value) = self.syntax()[only].kind
                    && matches!(self.syntax()[value].kind, syntax::ExprKind::Nil) =>
            {
                let mut block = Block::new();
                self.check_return(Some(value), span, &mut block);
                block
            }
            [only]
                if !matches!(destination, Destination::Return(result) if result.is_void())
                    && is_value(self.syntax(), only) =>
            {
                let mut block = Block::new();
                self.in_new_scope(|body| body.check_value_statement(only, destination, &mut block));
                block
            }
            _ => self.check_block(statements),
        }
    }

    /// An expression, or an `if` or `switch` whose branches are.
    pub(super) fn check_value_statement(
        &mut self,
        statement: syntax::StmtId,
        destination: Destination,
        block: &mut Block,
    ) {
        let syntax::Stmt { kind, span } = &self.syntax()[statement];
        let kind = match kind {
            syntax::StmtKind::Expr(value) => return self.deliver(*value, destination, true, block),
            syntax::StmtKind::If { conditions, then, otherwise: otherwise @ Some(_) } => {
                self.check_if(None, conditions, then, otherwise.as_ref(), Some(destination))
            }
            syntax::StmtKind::Switch { subject, cases } => {
                self.check_switch(None, *subject, cases, Some(destination))
            }
            syntax::StmtKind::Throw(error) => return block.push(self.check_throw(*error, *span)),
            syntax::StmtKind::If { .. } => {
                return self.error(*span, "an 'if' that gives a value needs an 'else'");
            }
            _ => {
                return self.error(
                    *span,
                    "a branch of an 'if' or 'switch' that gives a value must be one expression",
                );
            }
        };
        block.push(Stmt { kind, span: *span });
    }

    /// The body of a branch, which gives a value if there is a destination.
    pub(super) fn check_branch(&mut self, branch: &syntax::Block, destination: Option<Destination>) -> Block {
        let leaves = |last: syntax::StmtId| {
            matches!(self.syntax()[last].kind, syntax::StmtKind::Throw(_) | syntax::StmtKind::Fallthrough)
        };
        let mut block = Block::new();
        match (destination, &branch.statements[..]) {
            (Some(_), &[.., last]) if leaves(last) => return self.check_block(&branch.statements),
            (Some(destination), &[only]) => {
                self.in_new_scope(|body| body.check_value_statement(only, destination, &mut block))
            }
            (Some(_), _) => self.error(
                branch.span,
                "a branch of an 'if' or 'switch' that gives a value must be one expression",
            ),
            (None, statements) => return self.check_block(statements),
        }
        block
    }

    pub(super) fn check_return(&mut self, value: Option<syntax::ExprId>, span: Span, block: &mut Block) {
        let destination = self.function().destination;
        if self.function().is_in_defer {
            return self.error(span, "'return' cannot leave a 'defer'");
        }
        let kind = match (value, self.initializer(), destination) {
            _ if self.owner == BodyOwner::Main && self.functions.len() == 1 => {
                return self.error(span, "'return' is only for use inside a function");
            }
            (Some(value), Some((_, initializer)), _)
                if initializer.is_failable && matches!(self.syntax()[value].kind, syntax::ExprKind::Nil) =>
            {
                StmtKind::FailInitializer
            }
            (Some(_), Some(_), _) => {
                return self
                    .error(span, "an initializer can only return 'nil', and only if it is declared 'init?'");
            }
            (Some(value), None, _) => return self.deliver(value, destination, false, block),
            (None, _, Destination::Return(result)) if !result.is_void() && !result.has_error() => {
                return self.error(
                    span,
                    format!("this 'return' needs a value of type '{}'", self.program.describe(result)),
                );
            }
            (None, ..) => StmtKind::Return(None),
        };
        block.push(Stmt { kind, span });
    }

    /// A value that is not after `return` may also be one that never arrives.
    pub(super) fn deliver(
        &mut self,
        value: syntax::ExprId,
        destination: Destination,
        is_implicit: bool,
        block: &mut Block,
    ) {
        if let syntax::ExprKind::Statement(statement) = self.syntax()[value].kind {
            return self.check_value_statement(statement, destination, block);
        }
        if let Destination::Infer(_) = destination
            && let Some((_, literal)) = Solver::new(self).scalar_literal(value)
        {
            return self.note_inferred(Some(Inferred::Literal(literal)));
        }
        self.deliver_node(&|solver| solver.generate(value), destination, is_implicit, block);
    }

    pub(super) fn deliver_node(
        &mut self,
        generate: Generate,
        destination: Destination,
        is_implicit: bool,
        block: &mut Block,
    ) {
        let expected = match destination {
            Destination::Infer(template) => return self.infer_result(generate, template),
            Destination::Return(result) => result,
            Destination::Assign(local) => self.tree.locals[local].ty,
        };
        let value = match self.opaque_owner().filter(|_| expected.has_opaque()) {
            Some(owner) => self.hide(generate, expected, owner),
            None => {
                let mut solver = Solver::new(self);
                let node = generate(&mut solver);
                let relation = if is_implicit { Relation::ClosureResult } else { Relation::Convert };
                solver.require(relation, node.ty, expected, Blame::new(node.span, Role::Return));
                solver.finish(&node)
            }
        };
        self.deliver_implicitly(value, destination, block);
    }

    pub(super) fn deliver_implicitly(&mut self, value: ExprId, destination: Destination, block: &mut Block) {
        let (ty, span) = (self.type_of(value), self.span_of(value));
        match destination {
            Destination::Return(result) if result.is_void() && !ty.is_void() => {
                block.push(self.evaluate(value))
            }
            Destination::Return(result) if result == ty || !self.program.is_uninhabited(ty) => {
                let value = self.returned_as_self(value);
                block.push(Stmt { kind: StmtKind::Return(Some(self.coerce(value, result))), span });
            }
            Destination::Assign(local) if !self.program.is_uninhabited(ty) => {
                let value = self.coerce(value, self.tree.locals[local].ty);
                block.push(self.assign(local, value));
            }
            _ => block.push(self.evaluate(value)),
        }
    }

    /// Checks a deferred body without keeping its tree or its mistakes, for the types of its results.
    pub(super) fn infer_results(
        &mut self,
        deferred: &DeferredBody,
        inputs: &[(LocalId, Type)],
        builder: Option<Type>,
        template: Type,
    ) -> Rc<[Inferred]> {
        let key =
            (deferred.expr, inputs.iter().map(|input| input.1).chain(builder).chain([template]).collect());
        if let Some(known) = self.inferred.get(&key) {
            return known.clone();
        }
        let mut found = self.try_deferred(deferred, inputs, builder, template).results;
        let kind = &self.syntax()[deferred.expr].kind;
        // A closure's lone `if` or `switch` is a plain statement if any branch gives nothing.
        let is_void = |it: &Inferred| matches!(it, Inferred::Type(ty) if ty.is_void());
        if matches!(kind, syntax::ExprKind::Closure(_)) && found.iter().any(is_void) {
            found.retain(is_void);
        }
        let found: Rc<[Inferred]> = found.into();
        self.inferred.insert(key, found.clone());
        found
    }

    /// The types of the inputs, as far as the statements of a deferred body decide their unknowns, and whether
    /// those statements have mistakes.
    pub(super) fn infer_inputs(
        &mut self,
        deferred: &DeferredBody,
        inputs: &[(LocalId, Type)],
    ) -> (Vec<Type>, bool) {
        let outer = self.open_locals.clone();
        self.open_locals.extend(inputs.iter().filter(|input| input.1.has_variable()).map(|input| input.0));
        let tried = self.try_deferred(deferred, inputs, None, Type::new(TypeKind::Variable(0)));
        self.open_locals = outer;
        (tried.inputs, tried.has_mistakes)
    }

    fn try_deferred(
        &mut self,
        deferred: &DeferredBody,
        inputs: &[(LocalId, Type)],
        builder: Option<Type>,
        template: Type,
    ) -> Tried {
        let swap = |body: &mut Self, &(local, ty): &(LocalId, Type)| {
            (local, std::mem::replace(&mut body.tree.locals[local].ty, ty))
        };
        let unsolved: Vec<(LocalId, Type)> = inputs.iter().map(|input| swap(self, input)).collect();
        let outer = (self.trial.replace((Vec::new(), Vec::new())), self.has_errors);
        let syntax::Expr { kind, span } = &self.syntax()[deferred.expr];
        self.begin_closure(ClosureKind::NonEscaping, template, Some(self.program.any_error()), *span);
        let function = self.function_mut();
        (function.destination, function.try_depth) = (Destination::Infer(template), 1);
        self.with_locals(deferred.locals.clone(), |body| match kind {
            syntax::ExprKind::Closure(closure) => _ = body.check_closure_block(closure, builder, *span),
            _ => body.deliver(deferred.expr, Destination::Infer(template), true, &mut Block::new()),
        });
        self.end_closure(Vec::new(), Block::new());
        let (mistakes, results) = std::mem::replace(&mut self.trial, outer.0).unwrap_or_default();
        self.has_errors = outer.1;
        let inputs = unsolved.iter().map(|input| swap(self, input).1).collect();
        Tried { results, inputs, has_mistakes: mistakes.iter().any(|it| it.severity == Severity::Error) }
    }

    fn infer_result(&mut self, generate: Generate, template: Type) {
        let mut solver = Solver::new(self);
        let node = generate(&mut solver);
        let is_free = matches!(template.kind(), TypeKind::Variable(_))
            || solver.program.is_uninhabited(solver.head(node.ty));
        let expected = solver.with_own_unknowns(template, node.span);
        let node = if is_free { node } else { solver.converted(node, expected, Role::Return) };
        let ty = solver.solve().then(|| solver.solved_type(node.ty));
        self.note_inferred(ty.filter(|ty| !ty.has_error()).map(Inferred::Type));
    }

    fn note_inferred(&mut self, inferred: Option<Inferred>) {
        if let Some((mistakes, found)) = &mut self.trial {
            found.push(inferred.unwrap_or_else(|| Inferred::Mistake(mistakes.first().cloned())));
        }
    }
}

/// Whether a statement is an expression, or an `if` or `switch` whose every branch is one or throws.
fn is_value(syntax: &SyntaxTree, statement: syntax::StmtId) -> bool {
    let branch = |block: &syntax::Block| match block.statements[..] {
        [.., last] if matches!(syntax[last].kind, syntax::StmtKind::Throw(_)) => {
            !returns(syntax, &block.statements)
        }
        [only] => is_value(syntax, only),
        _ => false,
    };
    match &syntax[statement].kind {
        syntax::StmtKind::Expr(_) => true,
        syntax::StmtKind::If { then, otherwise: Some(syntax::Else::Block(otherwise)), .. } => {
            branch(then) && branch(otherwise)
        }
        syntax::StmtKind::If { then, otherwise: Some(syntax::Else::If(otherwise)), .. } => {
            branch(then) && is_value(syntax, *otherwise)
        }
        syntax::StmtKind::Switch { cases, .. } => {
            !cases.is_empty() && cases.iter().all(|case| branch(&case.body))
        }
        _ => false,
    }
}

pub(super) fn returns(syntax: &SyntaxTree, statements: &[syntax::StmtId]) -> bool {
    let mut found = false;
    for &statement in statements {
        syntax.walk(Node::Stmt(statement), |node| {
            let Node::Stmt(statement) = node else { return false };
            found |= matches!(syntax[statement].kind, syntax::StmtKind::Return(Some(_)));
            true
        });
    }
    found
}

/// Whether a closure with these statements says anything about its result.
pub(super) fn gives_value(syntax: &SyntaxTree, statements: &[syntax::StmtId]) -> bool {
    matches!(*statements, [only] if is_value(syntax, only)) || returns(syntax, statements)
}

/// Every unqualified name in a piece of code, once, in order.
pub(crate) fn mentioned_names(syntax: &SyntaxTree, root: Node) -> Vec<Name> {
    let mut names = indexmap::IndexSet::new();
    syntax.walk(root, |node| {
        if let Node::Expr(expr) = node
            && let syntax::ExprKind::Name(name) = &syntax[expr].kind
        {
            names.insert(name.name);
        }
        true
    });
    names.into_iter().collect()
}
