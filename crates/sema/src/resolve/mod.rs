//! Turns written types into types.

mod callable;
mod existential;
mod mistakes;
mod named;
mod written;

use apus_syntax::{self as syntax, Throws, TypeExprId};
use apus_types::{DeclId, FunctionParam, Type};

pub(crate) use self::callable::wants_old_value;
pub(crate) use self::mistakes::STRAY_EXPANSION;
use self::written::{Resolver, Stage};
use crate::conformance::without_dynamic_self;
use crate::memo::MemoTable;
use crate::{Checker, Scope};

#[derive(Default)]
pub(crate) struct ResolvedTypes {
    aliases: MemoTable<DeclId, Type>,
    pub opaque_bounds: MemoTable<DeclId, Vec<Type>>,
}

impl Checker<'_> {
    /// Reduced. `hole` supplies `_` and omitted generic arguments.
    pub(crate) fn resolve_type(&self, scope: Scope, ty: TypeExprId, hole: &mut dyn FnMut() -> Type) -> Type {
        self.reduce(Resolver::new(self, scope, Stage::Checked, Some(hole)).resolve(ty), scope.decl)
    }

    /// Reduced. Nothing may be left out.
    pub(crate) fn resolve_complete_type(&self, scope: Scope, ty: TypeExprId) -> Type {
        self.reduce(
            without_dynamic_self(Resolver::new(self, scope, Stage::Checked, None).resolve(ty)),
            scope.decl,
        )
    }

    /// Neither reduced nor checked against requirements, so it needs no signature and no conformance.
    pub(crate) fn resolve_structurally(&self, scope: Scope, ty: TypeExprId) -> Type {
        without_dynamic_self(Resolver::new(self, scope, Stage::Structural, None).resolve(ty))
    }

    /// Structural, with a hole for whatever is left out.
    pub(crate) fn resolve_pattern_type(
        &self,
        scope: Scope,
        ty: TypeExprId,
        hole: &mut dyn FnMut() -> Type,
    ) -> Type {
        Resolver::new(self, scope, Stage::Structural, Some(hole)).resolve(ty)
    }

    /// A parameter without a type gets a hole.
    pub(crate) fn resolve_parameter(
        &self,
        scope: Scope,
        parameter: &syntax::Parameter,
        hole: &mut dyn FnMut() -> Type,
    ) -> FunctionParam {
        let mut resolver = Resolver::new(self, scope, Stage::Checked, Some(hole));
        let param = resolver.declared_parameter(parameter);
        FunctionParam { ty: self.reduce(param.ty, scope.decl), ..param }
    }

    /// The thrown type; none for `Never`.
    pub(crate) fn resolve_throws(&self, scope: Scope, throws: Throws) -> Option<Type> {
        let thrown = Resolver::new(self, scope, Stage::Checked, None).thrown(throws)?;
        Some(self.reduce(thrown, scope.decl)).filter(|&thrown| !self.is_never(thrown))
    }
}
