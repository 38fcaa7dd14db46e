//! The children of each node of a typed tree, and which of them it changes.

use crate::tree::{
    Argument, Body, Case, Condition, ExprId, ExprKind, PatternId, PatternKind, Stmt, StmtKind, Use,
};
use crate::{Convention, Program, Storage};

#[derive(Clone, Copy)]
pub enum Node<'a> {
    Expr(ExprId),
    Stmt(&'a Stmt),
    Pattern(PatternId),
}

/// Visits `node` and everything in it, parents first, except the bodies of closures.
pub fn for_each_node<'a>(body: &'a Body, node: Node<'a>, visit: &mut dyn FnMut(Node<'a>)) {
    visit(node);
    for_each_child(body, node, &mut |child| for_each_node(body, child, visit));
}

/// Does not enter the bodies of closures.
pub fn for_each_child<'a>(body: &'a Body, node: Node<'a>, visit: &mut dyn FnMut(Node<'a>)) {
    let mut children = Children(visit);
    match node {
        Node::Expr(expr) => children.of_expr(&body.exprs[expr].kind),
        Node::Stmt(stmt) => children.of_stmt(&stmt.kind),
        Node::Pattern(pattern) => children.of_pattern(&body.patterns[pattern].kind),
    }
}

pub fn written_argument(argument: &Argument) -> Option<ExprId> {
    match *argument {
        Argument::Value(expr) | Argument::Inout(expr) => Some(expr),
        Argument::Default => None,
    }
}

/// The operands that a call takes `inout`.
pub fn inout_operands(program: &dyn Program, kind: &ExprKind) -> Vec<ExprId> {
    let (receiver, arguments) = match kind {
        ExprKind::Call(used) => {
            let mutates = matches!(program.callable(used.decl).receiver, Some((_, Convention::Inout)));
            (used.receiver.filter(|_| mutates), &used.arguments)
        }
        ExprKind::Delegate { call, .. } => (None, &call.arguments),
        ExprKind::CallValue { arguments, .. } | ExprKind::CallLocal { arguments, .. } => (None, arguments),
        _ => return Vec::new(),
    };
    let passed = arguments.iter().filter_map(|argument| match *argument {
        Argument::Inout(place) => Some(place),
        _ => None,
    });
    receiver.into_iter().chain(passed).collect()
}

/// Whether changing a property or subscript changes the value that it is a member of.
pub fn writes_to_receiver(program: &dyn Program, used: &Use) -> bool {
    let mutates = |storage: &Storage| storage.setter_mutates || storage.getter_mutates;
    program.decl(used.decl).storage().is_some_and(mutates) || is_struct_field(program, used)
}

/// Whether it names memory inside its receiver.
pub fn is_struct_field(program: &dyn Program, used: &Use) -> bool {
    let decl = program.decl(used.decl);
    !decl.is_static
        && decl.storage().is_some_and(|storage| storage.is_stored)
        && program.owner(used.decl).is_some_and(|owner| !program.decl(owner).is_class())
}

struct Children<'a, 'v>(&'v mut dyn FnMut(Node<'a>));

impl<'a> Children<'a, '_> {
    fn of_expr(&mut self, kind: &'a ExprKind) {
        match kind {
            ExprKind::Integer { .. }
            | ExprKind::Float(_)
            | ExprKind::Bool(_)
            | ExprKind::String(_)
            | ExprKind::Nil
            | ExprKind::Metatype
            | ExprKind::Closure(_)
            | ExprKind::Local(_)
            | ExprKind::GenericValue(_)
            | ExprKind::Discard
            | ExprKind::Error => {}
            ExprKind::Array(elements)
            | ExprKind::Tuple(elements)
            | ExprKind::Expansion { packs: elements, .. } => self.exprs(elements.iter().copied()),
            ExprKind::Spread(parts) => self.exprs(parts.iter().map(|&(part, _)| part)),
            ExprKind::Some(value)
            | ExprKind::TypeOf(value)
            | ExprKind::Consume(value)
            | ExprKind::TupleElement(value, _)
            | ExprKind::ForceUnwrap { value, .. }
            | ExprKind::BindOptional(value, _)
            | ExprKind::OptionalChain(value, _)
            | ExprKind::Reinterpret(value)
            | ExprKind::Erase(value)
            | ExprKind::Cast { value, .. }
            | ExprKind::TryOptional(value)
            | ExprKind::TryForced(value) => self.exprs([*value]),
            ExprKind::Storage(used) | ExprKind::Call(used) | ExprKind::Delegate { call: used, .. } => {
                self.operands(used);
            }
            ExprKind::Assign { target, value } => self.exprs([*target, *value]),
            ExprKind::CallValue { callee, arguments } => {
                self.exprs([*callee]);
                self.arguments(arguments);
            }
            ExprKind::CallLocal { arguments, .. } => self.arguments(arguments),
            ExprKind::Ternary { condition, then, otherwise } => self.exprs([*condition, *then, *otherwise]),
            ExprKind::Finally(value, block) => {
                self.exprs([*value]);
                self.block(block);
            }
            ExprKind::Block(block, value) => {
                self.block(block);
                self.exprs([*value]);
            }
        }
    }

    fn of_stmt(&mut self, kind: &'a StmtKind) {
        match kind {
            StmtKind::LocalFunction(_)
            | StmtKind::FailInitializer
            | StmtKind::DiscardSelf
            | StmtKind::Break(_)
            | StmtKind::Continue(_)
            | StmtKind::Fallthrough => {}
            StmtKind::Expr(value) | StmtKind::Throw(value) => self.exprs([*value]),
            StmtKind::Return(value) => self.exprs(*value),
            StmtKind::Yield(argument) => self.exprs(written_argument(argument)),
            StmtKind::Let { pattern, value } => {
                self.exprs(*value);
                self.patterns([*pattern]);
            }
            StmtKind::If { conditions, then, otherwise, .. } => {
                self.conditions(conditions);
                self.block(then);
                self.block(otherwise);
            }
            StmtKind::Guard { conditions, otherwise: body } | StmtKind::While { conditions, body, .. } => {
                self.conditions(conditions);
                self.block(body);
            }
            StmtKind::Repeat { body, condition, .. } => {
                self.block(body);
                self.exprs([*condition]);
            }
            StmtKind::Switch { subject, cases, .. } => {
                self.exprs([*subject]);
                self.cases(cases);
            }
            StmtKind::Do { body, catches, .. } => {
                self.block(body);
                self.cases(catches);
            }
            StmtKind::Defer(body) => self.block(body),
        }
    }

    fn of_pattern(&mut self, kind: &PatternKind) {
        match kind {
            PatternKind::Wildcard
            | PatternKind::Bind(_)
            | PatternKind::BindGlobal(_)
            | PatternKind::Bool(_) => {}
            PatternKind::Tuple(elements) => self.patterns(elements.iter().copied()),
            PatternKind::Case { payload, .. } => self.patterns(*payload),
            PatternKind::Cast(inner) => self.patterns([*inner]),
            PatternKind::Test { condition, .. } => self.exprs([*condition]),
        }
    }

    fn exprs(&mut self, exprs: impl IntoIterator<Item = ExprId>) {
        exprs.into_iter().for_each(|expr| self.0(Node::Expr(expr)));
    }

    fn patterns(&mut self, patterns: impl IntoIterator<Item = PatternId>) {
        patterns.into_iter().for_each(|pattern| self.0(Node::Pattern(pattern)));
    }

    fn block(&mut self, block: &'a [Stmt]) {
        block.iter().for_each(|stmt| self.0(Node::Stmt(stmt)));
    }

    fn arguments(&mut self, arguments: &[Argument]) {
        self.exprs(arguments.iter().filter_map(written_argument));
    }

    fn operands(&mut self, used: &Use) {
        self.exprs(used.receiver);
        self.arguments(&used.arguments);
    }

    fn conditions(&mut self, conditions: &[Condition]) {
        for condition in conditions {
            match *condition {
                Condition::Bool(value) => self.exprs([value]),
                Condition::Case { pattern, value } => {
                    self.exprs([value]);
                    self.patterns([pattern]);
                }
            }
        }
    }

    fn cases(&mut self, cases: &'a [Case]) {
        for case in cases {
            for &(pattern, guard) in &case.alternatives {
                self.patterns([pattern]);
                self.exprs(guard);
            }
            self.block(&case.body);
        }
    }
}
