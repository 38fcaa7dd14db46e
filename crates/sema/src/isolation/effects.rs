//! What is async, and what an async sequence throws.

use apus_source::Name;
use apus_syntax::{ExprKind, ItemKind, ModifierKind, Node, StmtId, StmtKind, SyntaxTree, Throws};
use apus_types::{AccessorKind, DeclId, DeclKind, Program, Requirement, Type};

use crate::Checker;

/// Whether a closure, or top-level code, with these statements is async. Swift decides this from syntax alone.
pub(crate) fn may_await(syntax: &SyntaxTree, statements: &[StmtId]) -> bool {
    let mut found = false;
    for &statement in statements {
        syntax.walk(Node::Stmt(statement), |node| {
            match node {
                Node::Expr(expr) => match syntax[expr].kind {
                    ExprKind::Await(_) => found = true,
                    ExprKind::Closure(_) => return false,
                    _ => {}
                },
                Node::Stmt(statement) => match &syntax[statement].kind {
                    StmtKind::For(for_loop) => found |= for_loop.is_await,
                    &StmtKind::Item(item) => {
                        let ItemKind::Variable { bindings, .. } = &syntax[item].kind else { return false };
                        found |= syntax[item].has_modifier(ModifierKind::Async);
                        return !found && bindings.iter().all(|it| it.accessors.is_empty());
                    }
                    _ => {}
                },
                _ => {}
            }
            !found
        });
    }
    found
}

impl Checker<'_> {
    /// Whether calling a function, or reading a variable or subscript, may suspend.
    pub(crate) fn is_async(&self, id: DeclId) -> bool {
        match &self.decl(id).kind {
            DeclKind::Variable(storage) | DeclKind::Subscript(storage) => {
                storage.accessor(AccessorKind::Get).is_some_and(|getter| self.is_async(getter))
            }
            DeclKind::Accessor(_) => self.accessor_syntax(id).is_some_and(|it| it.effects.is_async),
            DeclKind::Initializer(_) if self.item(id).is_none() => self.callable(id).is_async,
            _ => self.signature_syntax(id).is_some_and(|it| it.effects.is_async),
        }
    }

    pub(crate) fn is_marked_rethrows(&self, decl: DeclId) -> bool {
        self.signature_syntax(decl).is_some_and(|it| it.effects.throws == Throws::Rethrows)
    }

    /// The `Failure` of each async sequence or iterator among a declaration's generic parameters.
    pub(crate) fn sequence_failures(&self, decl: DeclId) -> Vec<Type> {
        let is_sequence = |&it: &DeclId| {
            self.is_standard(it, "AsyncSequence") || self.is_standard(it, "AsyncIteratorProtocol")
        };
        let failure = |requirement: &Requirement| match *requirement {
            Requirement::Conforms(subject, protocol)
                if self.protocol_closure(protocol).iter().any(is_sequence) =>
            {
                Some(subject.member(Name::from("Failure")))
            }
            _ => None,
        };
        self.signature(decl).requirements.iter().filter_map(failure).collect()
    }

    /// What a `rethrows` function passes on from the async sequences in its signature, if it has any.
    pub(crate) fn rethrown_failure(&self, decl: DeclId) -> Option<Type> {
        let failures = self.is_marked_rethrows(decl).then(|| self.sequence_failures(decl))?;
        let first = self.reduce(*failures.first()?, Some(decl));
        let is_common = failures.iter().all(|&other| self.reduce(other, Some(decl)) == first);
        Some(if is_common { first } else { self.program().any_error() })
    }
}
