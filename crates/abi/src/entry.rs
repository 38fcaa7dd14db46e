//! The list of entry points, with their signatures.

use apus_lir::{Attributes, Builder, Function, Inline, MemoryEffects, Signature, Type};

use crate::{Context, counts, exclusivity, frames, heap, threads};

/// An operation of the runtime. Each lists `(parameters) -> result`. Objects, addresses, metadata, witness
/// tables and C strings are `Ptr`; sizes and indexes are `I64`; conditions are `I1`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Entry {
    /// `(object)`.
    Retain,
    /// `(word)`: retains it unless it is zero, another extra inhabitant, or a tagged immediate.
    RetainIfObject,
    /// `(object)`.
    Release,
    /// `(word)`.
    ReleaseIfObject,
    /// `(object, destroyer)`: [`Entry::Release`] for an object whose heap type is known. Only for types
    /// that cannot own an object of their own type without a plain release in between, since that is
    /// what bounds the stack.
    ReleaseKnown,
    /// `(object) -> condition`: whether it has one strong reference.
    IsUnique,
    /// `(word) -> condition`: false for what is not an object.
    IsUniqueIfObject,
    /// `(object) -> condition`, after its `deinit`: whether it can be freed. Traps if that has kept a reference.
    IsForgotten,

    /// `(word)`: counts a new weak or unowned reference, whose bits are the object's address. It ignores
    /// zero and other extra inhabitants, as do the next three.
    WeakRetain,
    /// `(word)`.
    WeakRelease,
    /// `(word) -> word`: the object, retained, or zero once its destruction has begun.
    WeakLoad,
    /// `(word) -> word`: the object, retained. Traps once its destruction has begun.
    UnownedLoad,

    /// `(size, type number: I32) -> object` with one reference and uninitialized properties. The size
    /// includes the header; see [`allocation_size`](apus_layout::object::allocation_size).
    Allocate,
    /// `(size, type number: I32) -> object`: rounds the size up, so that the object is aligned for any tail.
    AllocateWithTail,
    /// `(size of the content, metadata of the content) -> box` for an opaque existential.
    AllocateValueBox,
    /// `(size of the content, metadata of the content, witness table) -> box` for an `any Error`.
    AllocateErrorBox,
    /// `(address of a reference to a value box or an error box)`: copies the box if it is shared.
    MakeBoxUnique,
    /// `(object, size)`: frees an object that [`Entry::Allocate`] made with that size, and runs nothing.
    Free,
    /// `(object)`.
    FreeAnySize,
    /// `(object) -> type number: I32`.
    TypeNumber,
    /// `(object) -> metadata` of its class.
    ClassOf,

    /// `(record, address, modifies)`: traps if the access conflicts with one in progress. The record is a
    /// stack slot for an [`AccessRecord`](apus_layout::object::AccessRecord). Accesses are told apart by
    /// address alone, so leave out those to values without a size.
    BeginAccess,
    /// `(record)`.
    EndAccess,
    /// `(address, modifies)`: an access during which no other can begin.
    CheckAccess,

    /// `() -> address` of this thread's words for the standard library.
    ThreadWords,

    /// These three are the [`apus_lir::FrameServices`] of the same names.
    IsUnwinding,
    AllocateFrame,
    LinkFrame,
    /// `(address of an I32 that starts as zero) -> condition`: true for the first thread, which then calls
    /// [`Entry::EndOnce`]. Any other waits for that.
    BeginOnce,
    /// `(address)`.
    EndOnce,

    /// `(message, file, line: I32)`, which never returns. The first two are C strings. If `file` is null,
    /// the runtime finds the innermost call on the stack that has a location.
    Trap,
    /// `(bytes, count, file, line: I32)`: [`Entry::Trap`] with a message made at run time.
    TrapWithText,

    /// `(address of source, its metadata, target metadata, address of result) -> condition`: borrows the
    /// source and, if the cast succeeds, initializes the result with a value of the target type.
    Cast,
    /// `(address of source, its metadata, target metadata)`: the trap of `as!`.
    CastFailed,
    /// `(class metadata, class metadata) -> condition`: whether the first is or inherits from the second.
    IsSubclass,
    /// `(metadata, protocol record) -> witness table`, or null.
    FindConformance,
    /// `(address, metadata) -> metadata` of the value inside every level of existential, or of its class.
    DynamicType,
    /// `(address of Any) -> count`: `Builtin.childCount`.
    ChildCount,
    /// `(address of Any, index, address of uninitialized Any)`: `Builtin.child`.
    Child,

    /// `(description)`: in a program with shared generic code, precedes all that code and the next three.
    StartShared,
    /// `(class metadata, size of the tail) -> object`, whether or not the class has a static type number.
    AllocateShared,
    /// `(object) -> metadata`: [`Entry::ClassOf`] where type numbers can be given out at run time.
    ClassOfShared,
    /// `(object)`: the destroyer of a class that only shared code allocates.
    DestroyShared,

    /// `(argc: I32, argv, table of heap types, library cast)`.
    Start,
    /// `()`: runs the leak check, if it is on.
    Finish,
    /// `(object)` that has lost its last reference. This and the rest are the slow paths of those above.
    Destroy,
    /// `(size, type number: I32, free lists) -> object`. Passing the lists tells the back end that it changes
    /// nothing else.
    AllocateSlowly,
    /// `(object)`.
    FreeSlowly,
    /// `(size class, free lists)`: lets other threads have some blocks.
    ShortenList,
    /// `(object) -> condition`: gives up a reference, and says whether it was the last.
    ReleaseAtomically,
    /// `(object) -> condition`: retains it unless its destruction has begun.
    RetainIfAlive,
    /// `(address of a reference to a shared box)`.
    CopyBox,
    /// `(object)`.
    ReportDanglingReference,
    /// `(object)`: returns only if an object that waits to be destroyed may have the reference.
    ReportResurrection,
    /// `(address, modifies)`: traps if an access in progress conflicts.
    FindConflict,
    /// `(record, modifies)`: the trap for a conflict with that access.
    ReportConflict,
    /// `(record)` that is not the latest.
    EndEarlierAccess,
}

pub(crate) enum Implementation {
    Library,
    Generated(fn(&mut Context, &mut Builder)),
}

impl Entry {
    pub(crate) fn describe(self) -> (Function, Implementation) {
        const PTR: Type = Type::Ptr;
        const SIZE: Type = Type::I64;
        const BOOL: Type = Type::I1;
        const I32: Type = Type::I32;
        let plain = Attributes::default();
        let cold = Attributes { cold: true, ..plain };
        let fatal = Attributes { no_return: true, ..cold };
        let local = Attributes { memory: MemoryEffects::Arguments, ..plain };
        let trap = Attributes { memory: MemoryEffects::Hidden, ..fatal };
        let trap_reading = Attributes { memory: MemoryEffects::Arguments, ..fatal };
        let reads = Attributes { memory: MemoryEffects::ReadOnly, ..plain };
        let constant = Attributes { memory: MemoryEffects::None, ..plain };

        let signature = |params: &[Type], results: &[Type]| Signature::c(params.to_vec(), results.to_vec());
        let library = |name: &str, params: &[Type], results: &[Type], attributes| {
            (
                Function::import(name, signature(params, results)).with_attributes(attributes),
                Implementation::Library,
            )
        };
        let generated = |build, params: &[Type], results: &[Type], inline| {
            let function = Function::new(format!("runtime.{self:?}"), signature(params, results));
            (function.with_attributes(Attributes { inline, ..plain }), Implementation::Generated(build))
        };
        let inline = |build, params: &[Type], results: &[Type]| {
            generated(build, params, results, Inline::WhenOptimizing)
        };

        match self {
            Entry::Retain => inline(counts::retain, &[PTR], &[]),
            Entry::RetainIfObject => inline(counts::retain_if_object, &[PTR], &[]),
            Entry::Release => inline(counts::release, &[PTR], &[]),
            Entry::ReleaseIfObject => inline(counts::release_if_object, &[PTR], &[]),
            Entry::ReleaseKnown => inline(counts::release_known, &[PTR, PTR], &[]),
            Entry::IsUnique => inline(counts::is_unique, &[PTR], &[BOOL]),
            Entry::IsUniqueIfObject => inline(counts::is_unique_if_object, &[PTR], &[BOOL]),
            Entry::IsForgotten => inline(counts::is_forgotten, &[PTR], &[BOOL]),
            Entry::WeakRetain => library("apus_weak_retain", &[PTR], &[], local),
            Entry::WeakRelease => library("apus_weak_release", &[PTR], &[], plain),
            Entry::WeakLoad => inline(counts::weak_load, &[PTR], &[PTR]),
            Entry::UnownedLoad => inline(counts::unowned_load, &[PTR], &[PTR]),
            Entry::Allocate => inline(heap::allocate, &[SIZE, I32], &[PTR]),
            Entry::AllocateWithTail => inline(heap::allocate_with_tail, &[SIZE, I32], &[PTR]),
            Entry::AllocateValueBox => inline(heap::allocate_value_box, &[SIZE, PTR], &[PTR]),
            Entry::AllocateErrorBox => inline(heap::allocate_error_box, &[SIZE, PTR, PTR], &[PTR]),
            Entry::MakeBoxUnique => inline(heap::make_box_unique, &[PTR], &[]),
            Entry::Free => inline(heap::free, &[PTR, SIZE], &[]),
            Entry::FreeAnySize => inline(heap::free_any_size, &[PTR], &[]),
            Entry::TypeNumber => inline(heap::type_number, &[PTR], &[I32]),
            Entry::ClassOf => inline(heap::class_of, &[PTR], &[PTR]),
            Entry::BeginAccess => inline(exclusivity::begin, &[PTR, PTR, BOOL], &[]),
            Entry::EndAccess => inline(exclusivity::end, &[PTR], &[]),
            Entry::CheckAccess => inline(exclusivity::check, &[PTR, BOOL], &[]),
            Entry::IsUnwinding => inline(frames::is_unwinding, &[], &[Type::I1]),
            Entry::AllocateFrame => inline(frames::allocate, &[SIZE], &[PTR]),
            Entry::LinkFrame => inline(frames::link, &[PTR, SIZE, PTR], &[PTR]),
            Entry::ThreadWords => inline(threads::words, &[], &[PTR]),
            Entry::BeginOnce => library("apus_begin_once", &[PTR], &[BOOL], plain),
            Entry::EndOnce => library("apus_end_once", &[PTR], &[], plain),
            Entry::Trap => library("apus_trap", &[PTR, PTR, I32], &[], trap),
            Entry::TrapWithText => library("apus_trap_with_text", &[PTR, SIZE, PTR, I32], &[], trap_reading),
            Entry::Cast => library("apus_cast", &[PTR, PTR, PTR, PTR], &[BOOL], plain),
            Entry::CastFailed => library("apus_cast_failed", &[PTR, PTR, PTR], &[], fatal),
            Entry::IsSubclass => library("apus_is_subclass", &[PTR, PTR], &[BOOL], constant),
            Entry::FindConformance => library("apus_find_conformance", &[PTR, PTR], &[PTR], constant),
            Entry::DynamicType => library("apus_dynamic_type", &[PTR, PTR], &[PTR], reads),
            Entry::ChildCount => library("apus_child_count", &[PTR], &[SIZE], reads),
            Entry::Child => library("apus_child", &[PTR, SIZE, PTR], &[], plain),
            Entry::StartShared => library("apus_shared_start", &[PTR], &[], plain),
            Entry::AllocateShared => library("apus_shared_allocate", &[PTR, SIZE], &[PTR], plain),
            Entry::ClassOfShared => library("apus_shared_class_of", &[PTR], &[PTR], reads),
            Entry::DestroyShared => library("apus_shared_destroy_object", &[PTR], &[], plain),
            Entry::Start => library("apus_start", &[I32, PTR, PTR, PTR], &[], plain),
            Entry::Finish => library("apus_finish", &[], &[], plain),
            Entry::Destroy => library("apus_destroy", &[PTR], &[], plain),
            Entry::AllocateSlowly => library("apus_allocate_object", &[SIZE, I32, PTR], &[PTR], local),
            Entry::FreeSlowly => library("apus_free_object", &[PTR], &[], plain),
            Entry::ShortenList => library("apus_shorten_list", &[SIZE, PTR], &[], cold),
            Entry::ReleaseAtomically => {
                generated(counts::release_atomically, &[PTR], &[BOOL], Inline::Default)
            }
            Entry::RetainIfAlive => library("apus_retain_if_alive", &[PTR], &[BOOL], local),
            Entry::CopyBox => library("apus_copy_box", &[PTR], &[], plain),
            Entry::ReportDanglingReference => library("apus_report_dangling_reference", &[PTR], &[], trap),
            Entry::ReportResurrection => library("apus_report_resurrection", &[PTR], &[], cold),
            Entry::FindConflict => generated(exclusivity::find_conflict, &[PTR, BOOL], &[], Inline::Default),
            Entry::ReportConflict => library("apus_report_conflict", &[PTR, BOOL], &[], trap_reading),
            Entry::EndEarlierAccess => library("apus_end_earlier_access", &[PTR], &[], cold),
        }
    }
}
