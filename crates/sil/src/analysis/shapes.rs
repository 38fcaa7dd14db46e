//! Groups function types, so that a call of a function value can be matched with the closures that it may run.

use apus_types::{DeclId, Program, Type};
use smallvec::SmallVec;

/// What a function type keeps through conversions that need no thunk: for the result and each parameter, the
/// struct or enum that it is.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Shape(SmallVec<[Option<DeclId>; 4]>);

impl Shape {
    /// `None` unless `ty` is a function or an optional one.
    pub fn of(ty: Type, program: &dyn Program) -> Option<Shape> {
        let function = program.wrapped_type(ty).unwrap_or(ty).as_function()?;
        let kept = |ty: Type| {
            let (decl, _) = ty.as_nominal()?;
            (!program.is_class(ty) && program.wrapped_type(ty).is_none()).then_some(decl)
        };
        let types = function.params.iter().map(|param| param.ty).chain([function.result]);
        Some(Shape(types.map(kept).collect()))
    }
}
