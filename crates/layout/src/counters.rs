//! The counters of a program that is built to be measured, which its code and the runtime both add to.

/// Something that takes time and that Swift's syntax does not show.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Cost {
    Allocation,
    /// Not also counted as an allocation.
    ExistentialBox,
    CowCopy,
    DynamicCast,
    SharedGenericCall,
    WitnessCall,
    VtableCall,
    ClosureCall,
    Retain,
    Release,
    ExclusivityCheck,
}

impl Cost {
    pub const ALL: [Cost; 11] = [
        Cost::Allocation,
        Cost::ExistentialBox,
        Cost::CowCopy,
        Cost::DynamicCast,
        Cost::SharedGenericCall,
        Cost::WitnessCall,
        Cost::VtableCall,
        Cost::ClosureCall,
        Cost::Retain,
        Cost::Release,
        Cost::ExclusivityCheck,
    ];
}

/// What one instruction of the user's has cost, with all that it has made the library do.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct Row {
    /// By [`Cost`].
    pub counts: [u64; Cost::ALL.len()],
    pub allocation_bytes: u64,
    pub box_bytes: u64,
}

/// The rows lie in whole pages, so that a file can be mapped over them.
pub const PAGE_SIZE: u64 = 4096;

/// Takes what is to be ignored. Row 0 takes what happens on a thread before the user's first instruction there.
pub const DISCARDED_ROW: u32 = 1;

/// The environment variable that names the file to count into.
pub const FILE_VARIABLE: &core::ffi::CStr = c"APUS_COUNTERS";
