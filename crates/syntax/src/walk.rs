//! One way to visit the code under a node.

use crate::tree::*;

/// A node that holds or is executable code. Types are not visited.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Node {
    Expr(ExprId),
    Stmt(StmtId),
    Item(ItemId),
    Pattern(PatternId),
}

impl SyntaxTree {
    /// Calls `visit` on each direct child of `node`, in source order.
    pub fn for_each_child(&self, node: Node, mut visit: impl FnMut(Node)) {
        let mut children = Children(&mut visit);
        match node {
            Node::Expr(expr) => children.of_expr(&self[expr].kind),
            Node::Stmt(stmt) => children.of_stmt(&self[stmt].kind),
            Node::Item(item) => children.of_item(&self[item]),
            Node::Pattern(pattern) => children.of_pattern(&self[pattern].kind),
        }
    }

    /// Visits `root` and what is under it, parents first and in source order, without recursion.
    /// The children of a node are skipped where `enter` returns false.
    pub fn walk(&self, root: Node, mut enter: impl FnMut(Node) -> bool) {
        let mut pending = vec![root];
        while let Some(node) = pending.pop() {
            if enter(node) {
                let first = pending.len();
                self.for_each_child(node, |child| pending.push(child));
                pending[first..].reverse();
            }
        }
    }

    /// The names that a pattern binds, in source order, each with its `Binding` node.
    pub fn bindings(&self, pattern: PatternId) -> Vec<(PatternId, Ident)> {
        let mut found = Vec::new();
        self.walk(Node::Pattern(pattern), |node| {
            let Node::Pattern(pattern) = node else { return false };
            if let PatternKind::Binding { name, .. } = self[pattern].kind {
                found.push((pattern, name));
            }
            true
        });
        found
    }
}

struct Children<'a>(&'a mut dyn FnMut(Node));

impl Children<'_> {
    fn of_expr(&mut self, kind: &ExprKind) {
        match kind {
            ExprKind::Error
            | ExprKind::Integer { .. }
            | ExprKind::BigInteger(_)
            | ExprKind::Float(_)
            | ExprKind::Bool(_)
            | ExprKind::Nil
            | ExprKind::String(_)
            | ExprKind::Regex(_)
            | ExprKind::SourceLocation(_)
            | ExprKind::Name(_)
            | ExprKind::Super
            | ExprKind::Discard
            | ExprKind::ImplicitMember(_)
            | ExprKind::Type(_) => {}
            ExprKind::Interpolation(segments) => {
                for segment in segments {
                    if let StringSegment::Interpolation { arguments, .. } = segment {
                        self.arguments(arguments);
                    }
                }
            }
            ExprKind::Array(elements) => self.exprs(elements.iter().copied()),
            ExprKind::Dictionary(pairs) => self.exprs(pairs.iter().flat_map(|&(key, value)| [key, value])),
            ExprKind::Member { base: operand, .. }
            | ExprKind::TupleIndex { base: operand, .. }
            | ExprKind::Specialize { base: operand, .. }
            | ExprKind::DotSelf(operand)
            | ExprKind::Paren(operand)
            | ExprKind::OptionalChain(operand)
            | ExprKind::BindOptional(operand)
            | ExprKind::ForceUnwrap(operand)
            | ExprKind::Prefix { operand, .. }
            | ExprKind::Postfix { operand, .. }
            | ExprKind::Cast { operand, .. }
            | ExprKind::InOut(operand)
            | ExprKind::Try { operand, .. }
            | ExprKind::Await(operand)
            | ExprKind::Unsafe(operand)
            | ExprKind::Consume(operand)
            | ExprKind::Copy(operand)
            | ExprKind::PackExpansion(operand)
            | ExprKind::PackElement(operand) => self.exprs([*operand]),
            ExprKind::Tuple(elements) => self.arguments(elements),
            ExprKind::Call { callee: base, arguments } | ExprKind::Subscript { base, arguments } => {
                self.exprs([*base]);
                self.arguments(arguments.iter());
            }
            ExprKind::Binary { left, right, .. } | ExprKind::Assign { target: left, value: right } => {
                self.exprs([*left, *right]);
            }
            ExprKind::Ternary { condition, then, otherwise } => self.exprs([*condition, *then, *otherwise]),
            ExprKind::Sequence { first, rest } => {
                self.exprs([*first]);
                for step in rest {
                    match *step {
                        SequenceStep::Binary { right, .. } | SequenceStep::Assign { value: right, .. } => {
                            self.exprs([right]);
                        }
                        SequenceStep::Ternary { then, otherwise, .. } => self.exprs([then, otherwise]),
                        SequenceStep::Cast { .. } => {}
                    }
                }
            }
            ExprKind::Closure(closure) => {
                self.exprs(closure.captures.iter().map(|capture| capture.value));
                self.blocks([&closure.body]);
            }
            ExprKind::Statement(stmt) => self.0(Node::Stmt(*stmt)),
            ExprKind::KeyPath { components, .. } => {
                for component in components {
                    if let KeyPathComponentKind::Subscript(arguments) = &component.kind {
                        self.arguments(arguments);
                    }
                }
            }
            ExprKind::Macro(expansion) => self.arguments(expansion.arguments.iter()),
        }
    }

    fn of_stmt(&mut self, kind: &StmtKind) {
        match kind {
            StmtKind::Break(_) | StmtKind::Continue(_) | StmtKind::Fallthrough => {}
            StmtKind::Expr(expr)
            | StmtKind::Throw(expr)
            | StmtKind::Yield(expr)
            | StmtKind::Discard(expr) => {
                self.exprs([*expr]);
            }
            StmtKind::Item(item) => self.0(Node::Item(*item)),
            StmtKind::Return(value) => self.exprs(*value),
            StmtKind::Defer(body) => self.blocks([body]),
            StmtKind::If { conditions, then, otherwise } => {
                self.conditions(conditions);
                self.blocks([then]);
                match otherwise {
                    Some(Else::If(stmt)) => self.0(Node::Stmt(*stmt)),
                    Some(Else::Block(block)) => self.blocks([block]),
                    None => {}
                }
            }
            StmtKind::Guard { conditions, otherwise: body } | StmtKind::While { conditions, body } => {
                self.conditions(conditions);
                self.blocks([body]);
            }
            StmtKind::Repeat { body, condition } => {
                self.blocks([body]);
                self.exprs([*condition]);
            }
            StmtKind::For(for_loop) => {
                self.0(Node::Pattern(for_loop.pattern));
                self.exprs([for_loop.sequence]);
                self.exprs(for_loop.guard);
                self.blocks([&for_loop.body]);
            }
            StmtKind::Switch { subject, cases } => {
                self.exprs([*subject]);
                cases.iter().for_each(|case| self.clause(&case.labels, &case.body));
            }
            StmtKind::Do { body, catches, .. } => {
                self.blocks([body]);
                catches.iter().for_each(|catch| self.clause(&catch.labels, &catch.body));
            }
            StmtKind::Labeled { statement, .. } => self.0(Node::Stmt(*statement)),
        }
    }

    fn of_item(&mut self, item: &Item) {
        self.attributes(&item.attributes);
        match &item.kind {
            ItemKind::Import(_)
            | ItemKind::TypeAlias { .. }
            | ItemKind::AssociatedType { .. }
            | ItemKind::Operator { .. }
            | ItemKind::PrecedenceGroup(_) => {}
            ItemKind::Variable { bindings, .. } => {
                for binding in bindings {
                    self.0(Node::Pattern(binding.pattern));
                    self.exprs(binding.initializer);
                    self.accessors(&binding.accessors);
                }
            }
            ItemKind::Function(function) | ItemKind::Initializer { function, .. } => {
                self.parameters(&function.signature.parameters);
                self.blocks(&function.body);
            }
            ItemKind::Deinitializer(body) => self.blocks(body),
            ItemKind::Subscript(subscript) => {
                self.parameters(&subscript.signature.parameters);
                self.accessors(&subscript.accessors);
            }
            ItemKind::Nominal(nominal) => self.members(&nominal.members),
            ItemKind::Extension(extension) => self.members(&extension.members),
            ItemKind::EnumCases(cases) => {
                for case in cases {
                    self.parameters(case.payload.as_deref().unwrap_or_default());
                    self.exprs(case.raw_value);
                }
            }
            ItemKind::Macro { function, definition } => {
                self.parameters(&function.signature.parameters);
                self.exprs(*definition);
            }
            ItemKind::MacroExpansion(expansion) => self.arguments(expansion.arguments.iter()),
        }
    }

    fn of_pattern(&mut self, kind: &PatternKind) {
        match kind {
            PatternKind::Error
            | PatternKind::Wildcard
            | PatternKind::Binding { .. }
            | PatternKind::Is(_)
            | PatternKind::EnumCase { payload: None, .. } => {}
            PatternKind::Tuple(elements) | PatternKind::EnumCase { payload: Some(elements), .. } => {
                elements.iter().for_each(|element| self.0(Node::Pattern(element.pattern)));
            }
            PatternKind::Optional(pattern)
            | PatternKind::As { pattern, .. }
            | PatternKind::Typed { pattern, .. } => self.0(Node::Pattern(*pattern)),
            PatternKind::Expr(expr) => self.exprs([*expr]),
        }
    }

    fn exprs(&mut self, exprs: impl IntoIterator<Item = ExprId>) {
        exprs.into_iter().for_each(|expr| self.0(Node::Expr(expr)));
    }

    fn arguments<'t>(&mut self, arguments: impl IntoIterator<Item = &'t Argument>) {
        self.exprs(arguments.into_iter().map(|argument| argument.value));
    }

    fn blocks<'t>(&mut self, blocks: impl IntoIterator<Item = &'t Block>) {
        blocks.into_iter().flat_map(|block| &block.statements).for_each(|&stmt| self.0(Node::Stmt(stmt)));
    }

    fn conditions(&mut self, conditions: &[Condition]) {
        for condition in conditions {
            match condition.kind {
                ConditionKind::Bool(expr) => self.exprs([expr]),
                ConditionKind::OptionalBinding { pattern, value, .. }
                | ConditionKind::Case { pattern, value, .. } => {
                    self.0(Node::Pattern(pattern));
                    self.exprs([value]);
                }
                ConditionKind::Availability(_) => {}
            }
        }
    }

    fn clause(&mut self, labels: &[CaseLabel], body: &Block) {
        for label in labels {
            self.0(Node::Pattern(label.pattern));
            self.exprs(label.guard);
        }
        self.blocks([body]);
    }

    fn attributes(&mut self, attributes: &[Attribute]) {
        for attribute in attributes {
            if let AttributeArguments::Custom { arguments: Some(arguments), .. } = &attribute.arguments {
                self.arguments(arguments);
            }
        }
    }

    fn parameters(&mut self, parameters: &[Parameter]) {
        for parameter in parameters {
            self.attributes(&parameter.attributes);
            self.exprs(parameter.default);
        }
    }

    fn accessors(&mut self, accessors: &[Accessor]) {
        self.blocks(accessors.iter().filter_map(|accessor| accessor.body.as_ref()));
    }

    fn members(&mut self, members: &[ItemId]) {
        members.iter().for_each(|&member| self.0(Node::Item(member)));
    }
}
