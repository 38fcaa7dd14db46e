//! Expands `#expect`, `#require`, `#_sourceLocation` and `@Tag` of the Testing module, in a syntax tree.
//!
//! ```swift
//! #expect(total == 6, "comment")
//! // becomes
//! _expect(_Condition("total == 6"), _show(total, "total") == 6, "comment")
//! ```
//!
//! `_show` gives back its argument, so the condition is checked and evaluated as it is written.

use std::collections::HashSet;

use apus_source::{Name, SourceMap, Span};
use apus_syntax::{
    Argument, Arguments, Expr, ExprId, ExprKind, Ident, ItemId, ItemKind, PatternKind, SourceLocationLiteral,
    SyntaxTree,
};

/// The function of the Testing module that `#_sourceLocation` calls, and what it passes.
pub(crate) const LOCATION_MAKER: &str = "_makeSourceLocation";
pub(crate) const LOCATION_PARTS: [SourceLocationLiteral; 4] = {
    use SourceLocationLiteral::{Column, FileId, FilePath, Line};
    [FileId, FilePath, Line, Column]
};

pub(crate) fn expand_expectations(tree: &mut SyntaxTree, sources: &SourceMap) {
    let awaited: HashSet<u32> = tree.exprs.keys().filter_map(|id| awaited_start(tree, id)).collect();
    for id in tree.exprs.keys() {
        let ExprKind::Macro(expansion) = &tree[id].kind else { continue };
        let (name, arguments, span) = (expansion.name.name, expansion.arguments.clone(), tree[id].span);
        let mut expander = Expander { span, tree, sources };
        let expanded = match name.as_str() {
            "expect" | "require" => expander.check(name, arguments, awaited.contains(&span.start)),
            "_sourceLocation" => expander.source_location(),
            _ => continue,
        };
        tree[id].kind = tree[expanded].kind.clone();
    }
    for item in tree.top_level_items().collect::<Vec<_>>() {
        if let ItemKind::Extension(extension) = &tree[item].kind
            && let Some(path) = tag_path(sources.text(tree[extension.extended].span))
        {
            let (members, span) = (extension.members.clone(), tree[item].span);
            Expander { span, tree, sources }.declare_tags(path, &members);
        }
    }
}

/// Where the expression after an `await` begins.
fn awaited_start(tree: &SyntaxTree, id: ExprId) -> Option<u32> {
    let ExprKind::Await(mut operand) = tree[id].kind else { return None };
    while let ExprKind::Try { operand: inner, .. } | ExprKind::Paren(inner) = tree[operand].kind {
        operand = inner;
    }
    Some(tree[operand].span.start)
}

/// What follows `Tag` in the name of that type, or of one inside it.
fn tag_path(type_name: &str) -> Option<&str> {
    let path = type_name.trim_start_matches("Testing.").strip_prefix("Tag")?;
    (path.is_empty() || path.starts_with('.')).then_some(path)
}

struct Expander<'e> {
    tree: &'e mut SyntaxTree,
    sources: &'e SourceMap,
    span: Span,
}

impl Expander<'_> {
    fn check(&mut self, macro_name: Name, mut arguments: Arguments, is_awaited: bool) -> ExprId {
        let takes_closure = !arguments.trailing.is_empty()
            || arguments.list.iter().any(|it| it.label.is_some_and(|label| label.name == "performing"));
        if let Some(&Argument { label: None, value: condition }) = arguments.list.first()
            && !takes_closure
        {
            let text = self.source_text(condition);
            let mut start = self.call("_Condition", vec![unlabelled(text)], Vec::new());
            // The values are kept by thread, and after a suspension the rest may run on another.
            if !is_awaited && !self.suspends(condition) {
                self.show_parts(condition, &mut start);
            }
            arguments.list.insert(0, unlabelled(start));
        }
        let suffix = if takes_closure && is_awaited { "Async" } else { "" };
        self.call(&format!("_{macro_name}{suffix}"), arguments.list, arguments.trailing)
    }

    fn suspends(&self, expr: ExprId) -> bool {
        let mut found = false;
        self.tree.walk(apus_syntax::Node::Expr(expr), |node| {
            found |= matches!(node, apus_syntax::Node::Expr(it) if matches!(self.tree[it].kind, ExprKind::Await(_)));
            !found
        });
        found
    }

    /// `@Tag static var slow: Self` becomes `static let slow: Self = .init(_path: ".slow")`.
    fn declare_tags(&mut self, path: &str, members: &[ItemId]) {
        for &member in members {
            let is_tag = self.tree[member].attribute("Tag").is_some();
            match self.tree[member].kind.clone() {
                ItemKind::Nominal(nominal) => {
                    self.declare_tags(&format!("{path}.{}", nominal.name.name), &nominal.members);
                }
                ItemKind::Variable { mut bindings, .. } if is_tag => {
                    for binding in &mut bindings {
                        if let PatternKind::Binding { name, .. } = self.tree[binding.pattern].kind {
                            binding.initializer = Some(self.tag(format!("{path}.{}", name.name)));
                        }
                    }
                    self.tree[member].kind = ItemKind::Variable { is_mutable: false, bindings };
                    self.tree[member].attributes.retain(|it| it.name.name != "Tag");
                }
                _ => {}
            }
        }
    }

    fn tag(&mut self, path: String) -> ExprId {
        let value = self.add(ExprKind::String(path));
        let callee = self.add(ExprKind::ImplicitMember(self.identifier("init").into()));
        let list = vec![Argument { label: Some(self.identifier("_path")), value }];
        self.add(ExprKind::Call { callee, arguments: Arguments { list, trailing: Vec::new() } })
    }

    /// Has the operands of an operator, or the receiver and arguments of a call, shown on failure.
    fn show_parts(&mut self, expr: ExprId, start: &mut ExprId) {
        match self.tree[expr].kind.clone() {
            ExprKind::Paren(inner) | ExprKind::Try { operand: inner, .. } => self.show_parts(inner, start),
            ExprKind::Prefix { operator, operand } if operator.name == "!" => self.show_parts(operand, start),
            ExprKind::Binary { operator, left, right } if operator.name == "&&" || operator.name == "||" => {
                self.show_parts(left, start);
                self.show_parts(right, start);
            }
            ExprKind::Binary { left, right, .. } => {
                self.show(left);
                self.show(right);
            }
            ExprKind::Call { callee, arguments } => {
                // The receiver is read once more beforehand, since the method may mutate it.
                if let ExprKind::Member { base, .. } = self.tree[callee].kind
                    && self.is_variable(base)
                {
                    let list = self.value_and_text(base);
                    let callee =
                        self.add(ExprKind::Member { base: *start, name: self.identifier("showing").into() });
                    *start = self
                        .add(ExprKind::Call { callee, arguments: Arguments { list, trailing: Vec::new() } });
                }
                for argument in arguments.list {
                    if self.is_variable(argument.value) {
                        self.show(argument.value);
                    }
                }
            }
            _ => {}
        }
    }

    /// A capital letter may well start the name of a type, which is no value.
    fn is_variable(&self, expr: ExprId) -> bool {
        matches!(&self.tree[expr].kind, ExprKind::Name(name) if name.name.starts_with(char::is_lowercase))
    }

    fn value_and_text(&mut self, expr: ExprId) -> Vec<Argument> {
        let copy = self.tree.exprs.push(self.tree[expr].clone());
        vec![unlabelled(copy), unlabelled(self.source_text(expr))]
    }

    /// Literals and implicit members say what they are, and take their types from around them.
    fn show(&mut self, expr: ExprId) {
        if self.is_worth_showing(expr) {
            let list = self.value_and_text(expr);
            let shown = self.call("_show", list, Vec::new());
            self.tree[expr].kind = self.tree[shown].kind.clone();
        }
    }

    fn is_worth_showing(&self, expr: ExprId) -> bool {
        match &self.tree[expr].kind {
            ExprKind::Name(_)
            | ExprKind::Member { .. }
            | ExprKind::TupleIndex { .. }
            | ExprKind::Subscript { .. } => true,
            ExprKind::OptionalChain(_) | ExprKind::ForceUnwrap(_) => true,
            ExprKind::Call { callee, .. } => !matches!(self.tree[*callee].kind, ExprKind::ImplicitMember(_)),
            ExprKind::Paren(inner) | ExprKind::Try { operand: inner, .. } => self.is_worth_showing(*inner),
            ExprKind::Binary { left, right, .. } => {
                self.is_worth_showing(*left) || self.is_worth_showing(*right)
            }
            _ => false,
        }
    }

    fn source_location(&mut self) -> ExprId {
        let arguments = LOCATION_PARTS.map(|part| unlabelled(self.add(ExprKind::SourceLocation(part))));
        self.call(LOCATION_MAKER, arguments.to_vec(), Vec::new())
    }

    fn source_text(&mut self, expr: ExprId) -> ExprId {
        self.add(ExprKind::String(self.sources.text(self.tree[expr].span).to_owned()))
    }

    fn call(&mut self, name: &str, list: Vec<Argument>, trailing: Vec<Argument>) -> ExprId {
        let callee = self.add(ExprKind::Name(self.identifier(name).into()));
        self.add(ExprKind::Call { callee, arguments: Arguments { list, trailing } })
    }

    fn identifier(&self, name: &str) -> Ident {
        Ident { name: Name::from(name), span: self.span }
    }

    fn add(&mut self, kind: ExprKind) -> ExprId {
        self.tree.exprs.push(Expr { kind, span: self.span })
    }
}

fn unlabelled(value: ExprId) -> Argument {
    Argument { label: None, value }
}
