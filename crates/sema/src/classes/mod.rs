//! Overrides, and the initializers that structs and classes get without writing them.

mod init_accessors;
mod initializers;
mod overridden_storage;
mod overrides;

use std::cell::OnceCell;

use apus_types::DeclId;

use self::overridden_storage::OverriddenStorage;
use crate::memo::MemoTable;

#[derive(Default)]
pub(crate) struct ClassTables {
    overridden: MemoTable<DeclId, Option<DeclId>>,
    overridden_storage: OnceCell<OverriddenStorage>,
    implicit_initializers: MemoTable<DeclId, Vec<DeclId>>,
    /// For each memberwise initializer, the property that each parameter sets.
    pub memberwise_properties: MemoTable<DeclId, Vec<DeclId>>,
}
