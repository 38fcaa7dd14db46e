//! Expands the expression macros of the Testing module, in the syntax tree of a file that imports it.
//!
//! ```swift
//! #expect(total == 6, "comment")
//! // becomes
//! _expect(_Expectation("total == 6"), _show(total, "total") == 6, "comment", sourceLocation: ...)
//! ```
//!
//! `_show` gives back its argument, so the condition is checked and evaluated as it is written.

use apus_source::{Name, SourceMap, Span};
use apus_syntax::{Argument, Arguments, Expr, ExprId, ExprKind, Ident, SourceLocationLiteral, SyntaxTree};

/// The function of the Testing module that `#_sourceLocation` calls, and what it passes.
pub(crate) const LOCATION_MAKER: &str = "_makeSourceLocation";
pub(crate) const LOCATION_PARTS: [SourceLocationLiteral; 4] = {
    use SourceLocationLiteral::{Column, FileId, FilePath, Line};
    [FileId, FilePath, Line, Column]
};

pub(crate) fn expand_expectations(tree: &mut SyntaxTree, sources: &SourceMap) {
    for id in tree.exprs.keys() {
        let ExprKind::Macro(expansion) = &tree[id].kind else { continue };
        let (name, arguments) = (expansion.name.name, expansion.arguments.clone());
        let mut expander = Expander { span: tree[id].span, tree, sources };
        let expanded = match name.as_str() {
            "expect" | "require" => expander.check(name, arguments),
            "_sourceLocation" => expander.source_location(),
            _ => continue,
        };
        tree[id].kind = tree[expanded].kind.clone();
    }
}

struct Expander<'e> {
    tree: &'e mut SyntaxTree,
    sources: &'e SourceMap,
    span: Span,
}

impl Expander<'_> {
    fn check(&mut self, macro_name: Name, mut arguments: Arguments) -> ExprId {
        if let Some(&Argument { label: None, value: condition }) = arguments.list.first() {
            let text = self.source_text(condition);
            let start = self.call("_Expectation", vec![unlabelled(text)], Vec::new());
            self.show_parts(condition);
            arguments.list.insert(0, unlabelled(start));
        }
        let is_labelled =
            |argument: &Argument, name: &str| argument.label.is_some_and(|label| label.name == name);
        if !arguments.list.iter().any(|argument| is_labelled(argument, "sourceLocation")) {
            let location = self.source_location();
            let position =
                arguments.list.iter().take_while(|argument| !is_labelled(argument, "performing")).count();
            arguments.list.insert(position, self.labelled("sourceLocation", location));
        }
        self.call(&format!("_{macro_name}"), arguments.list, arguments.trailing)
    }

    /// Has the operands of an operator, or the receiver and arguments of a call, shown on failure.
    fn show_parts(&mut self, expr: ExprId) {
        match self.tree[expr].kind.clone() {
            ExprKind::Paren(inner) | ExprKind::Try { operand: inner, .. } => self.show_parts(inner),
            ExprKind::Prefix { operator, operand } if operator.name == "!" => self.show_parts(operand),
            ExprKind::Binary { operator, left, right } if operator.name == "&&" || operator.name == "||" => {
                self.show_parts(left);
                self.show_parts(right);
            }
            ExprKind::Binary { left, right, .. } => {
                self.show(left);
                self.show(right);
            }
            ExprKind::Call { callee, arguments } => {
                if let ExprKind::Member { base, .. } = self.tree[callee].kind {
                    self.show_variable(base);
                }
                arguments.list.iter().for_each(|argument| self.show_variable(argument.value));
            }
            _ => {}
        }
    }

    /// A capital letter may well start the name of a type, which is no value.
    fn show_variable(&mut self, expr: ExprId) {
        if matches!(&self.tree[expr].kind, ExprKind::Name(name) if name.name.starts_with(char::is_lowercase))
        {
            self.show(expr);
        }
    }

    /// Literals and implicit members say what they are, and take their types from around them.
    fn show(&mut self, expr: ExprId) {
        if self.is_worth_showing(expr) {
            let original = self.tree.exprs.push(self.tree[expr].clone());
            let text = self.source_text(expr);
            let shown = self.call("_show", vec![unlabelled(original), unlabelled(text)], Vec::new());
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
        let callee = self.add(ExprKind::Name(Ident { name: Name::from(name), span: self.span }.into()));
        self.add(ExprKind::Call { callee, arguments: Arguments { list, trailing } })
    }

    fn labelled(&self, label: &str, value: ExprId) -> Argument {
        Argument { label: Some(Ident { name: Name::from(label), span: self.span }), value }
    }

    fn add(&mut self, kind: ExprKind) -> ExprId {
        self.tree.exprs.push(Expr { kind, span: self.span })
    }
}

fn unlabelled(value: ExprId) -> Argument {
    Argument { label: None, value }
}
