//! Generic signatures, and what they say about abstract types.

mod bounds;
mod copyable;
mod matching;
mod packs;
mod params;
mod reduce;
mod rewrite;
mod signature;

use std::cell::{Cell, RefCell};

use apus_types::{DeclId, GenericSignature, Requirement, Type, TypeKind};
use elsa::FrozenVec;
use rustc_hash::FxHashMap;

pub(crate) use self::matching::{children, contains, match_types};
pub(crate) use self::packs::{element_of, for_each_element};
use self::params::Params;
use self::rewrite::RewriteSystem;
use crate::memo::{Active, MemoTable};

/// Equal signatures have the same id, and so share their rewrite system.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct GenericsId(u32);

pub(crate) struct Generics {
    pub signature: GenericSignature,
    system: RewriteSystem,
    reduced: RefCell<FxHashMap<Type, Type>>,
}

#[derive(Default)]
pub(crate) struct GenericTables {
    all: FrozenVec<Box<Generics>>,
    ids: RefCell<FxHashMap<GenericSignature, GenericsId>>,
    empty: Cell<Option<GenericsId>>,
    params: MemoTable<DeclId, Params>,
    protocol_rules: MemoTable<DeclId, Vec<Requirement>>,
    /// The member types that are being replaced by concrete ones.
    reducing: Active<(Type, GenericsId)>,
    revealing: Active<Type>,
}

/// The `T` of `T.A.B`.
pub(crate) fn root_of(ty: Type) -> Type {
    match ty.kind() {
        TypeKind::Member { base, .. } => root_of(*base),
        _ => ty,
    }
}

/// The `Self` of a protocol.
pub(crate) fn protocol_self() -> Type {
    Type::new(TypeKind::Param { index: 0, name: "Self".into() })
}
