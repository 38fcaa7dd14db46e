//! What is async, and what an async sequence throws.

use apus_source::Name;
use apus_syntax::{ExprKind, ItemKind, ModifierKind, Node, StmtId, StmtKind, SyntaxTree, Throws};
use apus_types::{AccessorKind, DeclId, DeclKind, Environment, Program, Requirement, Type};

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

    pub(crate) fn is_async_protocol(&self, protocol: DeclId) -> bool {
        self.is_standard(protocol, "AsyncSequence") || self.is_standard(protocol, "AsyncIteratorProtocol")
    }

    /// The async sequences and iterators among a declaration's generic parameters.
    fn sequence_params(&self, decl: DeclId) -> Vec<Type> {
        let subject = |requirement: &Requirement| match *requirement {
            Requirement::Conforms(subject, protocol)
                if self.protocol_closure(protocol).iter().any(|&it| self.is_async_protocol(it)) =>
            {
                Some(subject)
            }
            _ => None,
        };
        self.signature(decl).requirements.iter().filter_map(subject).collect()
    }

    /// Whether a use of `decl` can throw through its async sequences; `None` if it passes on no such errors.
    pub(crate) fn throws_through_sequences(
        &self,
        decl: DeclId,
        args: &[Type],
        environment: Environment,
    ) -> Option<bool> {
        let is_next = self.decl(decl).name == "next"
            && self.program().owner(decl).is_some_and(|it| self.is_standard(it, "AsyncIteratorProtocol"));
        let sequences = (is_next || self.is_marked_rethrows(decl)).then(|| self.sequence_params(decl))?;
        let can_throw =
            |&it: &Type| self.sequence_can_throw(self.substitute(it, args, environment), environment);
        (!sequences.is_empty()).then(|| sequences.iter().any(can_throw))
    }

    /// One whose `next` rethrows from several others has `any Error` as its failure, even if none of them throws.
    fn sequence_can_throw(&self, ty: Type, environment: Environment) -> bool {
        let member = |name: &str| self.member_type(ty, Name::from(name), environment);
        if member("Failure").is_some_and(|failure| self.is_never(failure)) {
            return false;
        }
        let iterator = member("AsyncIterator").unwrap_or(ty);
        let next = iterator.as_nominal().and_then(|(nominal, _)| {
            self.written_values(nominal, Name::from("next"))
                .into_iter()
                .find(|&it| self.is_marked_rethrows(it))
        });
        let through = |next: DeclId| {
            let args = self.context_args(iterator, next, environment);
            self.throws_through_sequences(next, &args, environment)
        };
        next.and_then(through).unwrap_or(true)
    }

    /// What a `rethrows` function passes on from the async sequences in its signature, if it has any.
    pub(crate) fn rethrown_failure(&self, decl: DeclId) -> Option<Type> {
        let sequences = self.is_marked_rethrows(decl).then(|| self.sequence_params(decl))?;
        let failures: Vec<Type> = sequences.into_iter().map(|it| it.member(Name::from("Failure"))).collect();
        let first = self.reduce(*failures.first()?, Some(decl));
        let is_common = failures.iter().all(|&other| self.reduce(other, Some(decl)) == first);
        Some(if is_common { first } else { self.program().any_error() })
    }
}
