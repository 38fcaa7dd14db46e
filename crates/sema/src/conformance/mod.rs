//! Inheritance and conformance: who conforms to what, with which associated types and witnesses.

mod associated;
mod inheritance;
mod rethrowing;
mod table;
mod witness;

use apus_source::Name;
use apus_types::{DeclId, Type, Witness};

use self::inheritance::Inheritance;
pub(crate) use self::table::Conformance;
pub(crate) use self::witness::without_dynamic_self;
use crate::generics::GenericsId;
use crate::memo::{Active, MemoTable};

#[derive(Default)]
pub(crate) struct ConformanceTables {
    inheritance: MemoTable<DeclId, Inheritance>,
    superclass_decls: MemoTable<DeclId, Option<DeclId>>,
    superclass_types: MemoTable<DeclId, Option<Type>>,
    closures: MemoTable<DeclId, Vec<DeclId>>,
    own: MemoTable<DeclId, Vec<Conformance>>,
    all_protocols: MemoTable<DeclId, Vec<DeclId>>,
    conditions_hold: MemoTable<(Type, DeclId, GenericsId), bool>,
    type_witnesses: MemoTable<(DeclId, Name), Option<Type>>,
    inferring: Active<(DeclId, Name)>,
    witnesses: MemoTable<(DeclId, DeclId), Option<Witness>>,
}
