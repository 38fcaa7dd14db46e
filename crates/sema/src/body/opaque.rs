//! Values of `some` types: finds the type that each one hides, and checks that it keeps its promises.

use apus_source::Span;
use apus_types::tree::{ClosureKind, ExprId, ExprKind};
use apus_types::{AccessorKind, BodyOwner, DeclId, DeclKind, Program, Type, TypeKind, Types};

use super::BodyChecker;
use super::results::Generate;
use super::solver::{Blame, Role, Solver};
use crate::{BodySyntax, Checker};

/// The types behind the `some`s of `decl`, by ordinal.
pub(crate) fn opaque_underlying(checker: &Checker, decl: DeclId) -> Option<Types> {
    // That of a local function is known from the body around it, and cannot be checked without it.
    found_so_far(checker, decl).filter(|_| checker.decl(decl).is_local).or_else(|| {
        checker.body(deciding_body(checker, decl));
        found_so_far(checker, decl)
    })
}

/// Whether nothing decides those types, and no other error tells why.
pub(crate) fn lacks_underlying(checker: &Checker, decl: DeclId) -> bool {
    let owner = deciding_body(checker, decl);
    match checker.decl(decl) {
        _ if matches!(checker.body_syntax(owner), BodySyntax::None) => true,
        it if it.storage().is_some_and(|storage| storage.is_top_level) => false,
        it if it.is_local => found_so_far(checker, decl).is_none() && !checker.diagnostics().has_errors(),
        _ => checker.body(owner).is_some() && found_so_far(checker, decl).is_none(),
    }
}

fn deciding_body(checker: &Checker, decl: DeclId) -> BodyOwner {
    match checker.decl(decl).storage() {
        Some(storage) => {
            storage.accessor(AccessorKind::Get).map_or(BodyOwner::InitialValue(decl), BodyOwner::Decl)
        }
        None => BodyOwner::Decl(decl),
    }
}

/// A body such as `fatalError()` hides `Never`, if that keeps the promises.
fn found_so_far(checker: &Checker, decl: DeclId) -> Option<Types> {
    let caches = &checker.body_caches;
    let returned = caches.opaque_types.borrow().get(&decl).cloned();
    returned.or_else(|| {
        caches.never_returning.borrow().contains(&decl).then_some(())?;
        let hidden = Types::from_elem(checker.program().never_type(), checker.opaque_results(decl).len());
        let instantiate = |ty| checker.reduce(revealed(ty, decl, &hidden), Some(decl));
        let mut promises =
            (0..hidden.len() as u32).flat_map(|ordinal| checker.opaque_requirements(decl, ordinal));
        promises
            .all(|promise| checker.satisfies(promise.map_types(instantiate), Some(decl)))
            .then(|| hidden.clone())
    })
}

impl BodyChecker<'_, '_> {
    /// The declaration whose `some` types the returns of this function decide.
    pub(super) fn opaque_owner(&self) -> Option<DeclId> {
        let is_closure = matches!(
            self.tree.closures[self.function().closure].kind,
            ClosureKind::Escaping | ClosureKind::NonEscaping
        );
        let decl = self.environment().filter(|_| !is_closure)?;
        if matches!(self.program.decl(decl).kind, DeclKind::Accessor(_)) {
            self.program.decl(decl).parent
        } else {
            Some(decl)
        }
    }

    /// Checks a value of type `ty`, in which the opaque types of `owner` stand for whatever the value has there.
    /// A value that never arrives keeps its own type.
    pub(super) fn hide(&mut self, generate: Generate, ty: Type, owner: DeclId) -> ExprId {
        let mut solver = Solver::new(self);
        let node = generate(&mut solver);
        let span = node.span;
        if solver.program.is_uninhabited(solver.head(node.ty)) {
            solver.checker.body_caches.never_returning.borrow_mut().insert(owner);
            return solver.finish(&node);
        }
        let hidden = solver.hidden_types(ty, owner, span);
        let node = solver.converted(node, revealed(ty, owner, &hidden), Role::Return);
        let value = solver.finish(&node);
        let underlying: Types = hidden.iter().map(|&unknown| solver.resolve(unknown)).collect();
        if self.type_of(value) == ty || self.type_of(value).has_error() {
            return value;
        }
        let first = self
            .checker
            .body_caches
            .opaque_types
            .borrow_mut()
            .entry(owner)
            .or_insert(underlying.clone())
            .clone();
        if first != underlying {
            self.error(span, "every result of a function that returns 'some' must have the same type");
        }
        self.expr(ExprKind::Reinterpret(value), ty, span)
    }
}

impl Solver<'_, '_, '_> {
    /// An unknown for each opaque type of `owner` in `ty`, by ordinal, with what is promised of it.
    fn hidden_types(&mut self, ty: Type, owner: DeclId, span: Span) -> Types {
        let mut count = 0;
        ty.transform(&mut |part| {
            count = count.max(own_ordinal(part, owner).map_or(0, |ordinal| ordinal + 1));
            None
        });
        let hidden: Types = (0..count).map(|_| self.fresh(span)).collect();
        for requirement in (0..count).flat_map(|ordinal| self.checker.opaque_requirements(owner, ordinal)) {
            self.require_requirement(
                requirement.map_types(|ty| revealed(ty, owner, &hidden)),
                Blame::new(span, Role::Return),
            );
        }
        hidden
    }
}

fn own_ordinal(ty: Type, owner: DeclId) -> Option<u32> {
    match *ty.kind() {
        TypeKind::Opaque { decl, ordinal, .. } if decl == owner => Some(ordinal),
        _ => None,
    }
}

fn revealed(ty: Type, owner: DeclId, hidden: &[Type]) -> Type {
    ty.transform(&mut |part| hidden.get(own_ordinal(part, owner)? as usize).copied())
}
