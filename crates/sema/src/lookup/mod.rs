//! Finds declarations by name.

mod access;
mod builders;
mod members;
mod scope;
mod types;
mod unqualified;
mod written;

use apus_source::Name;
use apus_types::DeclId;
use elsa::FrozenVec;

pub(crate) use self::access::access_keyword;
use self::scope::Block;
pub(crate) use self::scope::{Level, Scope};
pub(crate) use self::types::Referenced;
use crate::memo::{Memo, MemoTable};
pub(crate) use written::MemberKind;

#[derive(Default)]
pub(crate) struct LookupTables {
    written: written::WrittenMembers,
    blocks: FrozenVec<Box<Block>>,
    /// Everything that a name means on a struct, enum or class.
    nominal_members: MemoTable<(DeclId, Name), Vec<DeclId>>,
    /// The members written in one protocol and its extensions.
    protocol_members: MemoTable<(DeclId, Name), Vec<DeclId>>,
    builder_takers: Memo<rustc_hash::FxHashSet<Name>>,
    user_operators: MemoTable<Name, Vec<DeclId>>,
    /// The member type of a struct, enum, class or protocol.
    member_types: MemoTable<(DeclId, Name), Option<DeclId>>,
}
