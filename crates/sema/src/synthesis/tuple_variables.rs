//! Makes `let (rows, columns) = measure()` call `measure` once, where the variables are initialized lazily.
//!
//! A hidden variable holds the whole value, and the initial value of each named one is a part of it.

use apus_syntax::{PatternId, PatternKind, SyntaxTree};
use apus_types::tree::{Body, Closure, ClosureKind, Expr, ExprKind, Stmt, StmtKind, Use};
use apus_types::{Decl, DeclId, Program};

use crate::Checker;
use crate::decls::Origin;

impl Checker<'_> {
    /// The hidden variable for the variables of one binding, if they need it.
    pub(crate) fn declare_whole_tuple(&self, parts: &[DeclId]) -> Option<DeclId> {
        let (&first, shared) = (parts.first()?, parts.iter().filter(|&&part| self.shares_initializer(part)));
        let entry = self.entry(first);
        let is_lazy = self.is_initialized_on_use(first);
        let Origin::Variable { item, binding, .. } = entry.origin else { return None };
        let pattern = self.variable_syntax(*shared.clone().next().filter(|_| is_lazy)?)?.pattern;
        let name = self.sources().text(self.tree(entry.outer.file)[pattern].span).into();
        let decl = Decl { name, ..entry.decl.clone() };
        let whole = self.add_decl(decl, Origin::Variable { item, binding, name: pattern }, entry.outer);
        for &part in
            shared.filter(|&&part| self.variable_syntax(part).is_some_and(|it| it.pattern == pattern))
        {
            self.synthesis.whole_tuples.set(part, whole);
        }
        Some(whole)
    }

    pub(crate) fn is_initialized_on_use(&self, variable: DeclId) -> bool {
        let decl = self.decl(variable);
        decl.storage().is_some_and(|it| !it.is_top_level) && (decl.is_static || decl.parent.is_none())
    }

    /// Whether other variables take their values from the same expression.
    pub(crate) fn shares_initializer(&self, variable: DeclId) -> bool {
        self.variable_syntax(variable).is_some_and(|syntax| {
            syntax.initializer.is_some()
                && syntax.pattern != syntax.binding
                && self.tree(syntax.scope.file).bindings(syntax.pattern).len() > 1
        })
    }

    /// The initial value of a variable that is a part of a hidden one.
    pub(crate) fn tuple_part_body(&self, variable: DeclId) -> Option<Body> {
        let (&whole, syntax) = (self.synthesis.whole_tuples.get(variable)?, self.variable_syntax(variable)?);
        let (span, mut ty, mut body) = (self.decl(variable).span, self.value_type(whole), Body::default());
        let mut add = |kind, ty| body.exprs.push(Expr { kind, ty, span });
        let receiver = self.callable(whole).receiver.map(|(metatype, _)| add(ExprKind::Metatype, metatype));
        let generic_args =
            self.identity_args(Some(whole)).iter().map(|&arg| self.reduce(arg, Some(whole))).collect();
        let read = Use::plain(whole, generic_args, receiver);
        let mut value = add(ExprKind::Storage(Box::new(read)), ty);
        for index in path_to(self.tree(syntax.scope.file), syntax.pattern, syntax.binding)?.into_iter().rev()
        {
            ty = ty.as_tuple()?.get(index)?.ty;
            value = add(ExprKind::TupleElement(value, index as u32), ty);
        }
        let block = vec![Stmt { kind: StmtKind::Return(Some(value)), span }];
        body.closures.push(Closure {
            kind: ClosureKind::Root,
            receiver: None,
            params: Vec::new(),
            result: ty,
            throws: None,
            block,
            span,
        });
        Some(body)
    }
}

/// The positions that lead from `pattern` to `wanted`, innermost first.
fn path_to(tree: &SyntaxTree, pattern: PatternId, wanted: PatternId) -> Option<Vec<usize>> {
    match &tree[pattern].kind {
        _ if pattern == wanted => Some(Vec::new()),
        PatternKind::Tuple(elements) => elements.iter().enumerate().find_map(|(index, element)| {
            Some([path_to(tree, element.pattern, wanted)?, vec![index]].concat())
        }),
        _ => None,
    }
}
