//! Overrides, and the initializers that structs and classes get without writing them.

mod init_accessors;
mod initializers;
mod overrides;

use apus_types::DeclId;

use crate::memo::MemoTable;

#[derive(Default)]
pub(crate) struct ClassTables {
    overridden: MemoTable<DeclId, Option<DeclId>>,
    implicit_initializers: MemoTable<DeclId, Vec<DeclId>>,
    /// For each memberwise initializer, the property that each parameter sets.
    pub memberwise_properties: MemoTable<DeclId, Vec<DeclId>>,
}
