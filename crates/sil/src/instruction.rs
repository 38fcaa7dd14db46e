//! Instructions and terminators. Each lists its operands as `(operands) -> results`; an operand is borrowed
//! unless it is said to be consumed, and a result is owned unless it is said to be borrowed or an address.

use apus_source::{Name, Span};
use apus_types::{DeclId, Type, Types};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::{Block, Builtin, FunctionId, Instance, Location, SlotId, Value};

pub type Values = SmallVec<[Value; 4]>;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Inst {
    pub op: Op,
    pub operands: Values,
    pub results: Values,
    pub location: Location,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Op {
    /// `() -> primitive`: an integer, Bool or pointer in two's complement, sign-extended if its type is signed.
    /// In generic code the type may turn out to be floating; specialization then makes this a `Float`.
    Integer(i128),
    /// `() -> primitive`: the bits of an `f64`, whatever the width of the type.
    Float(u64),
    /// `() -> borrowed String`, immortal.
    String(Name),
    /// `() -> pointer` to these bytes, which are not aligned and never change.
    Bytes(Box<[u8]>),
    /// `() -> pointer` to the first of these immortal strings, which follow one another as in an array.
    Strings(Box<[Name]>),
    /// `() -> T.Type`. That of a type that is not a class has no representation.
    Metatype,
    /// `() -> T`: stands where no value is ever read.
    Undefined,

    /// `(value) -> value`.
    Copy,
    /// `(consumed value)`.
    Destroy,
    /// `(value) -> value` of another type with the same representation. Like every *forwarding* instruction, it
    /// consumes its operand if its result is owned, and is a view of it if its result is borrowed.
    Reinterpret,

    /// `(fields...) -> struct or tuple`. Forwarding.
    Aggregate,
    /// `(struct or tuple) -> borrowed field`.
    Extract(u32),
    /// `(consumed struct or tuple) -> fields...`.
    Destructure,
    /// `(stored payload, if any) -> enum`, by case index. Forwarding.
    Enum(u32),
    /// `(enum, known to be in that case) -> stored payload`. Forwarding.
    Payload(u32),

    /// `() -> address` of uninitialized memory that lasts until the function ends or this runs again.
    AllocStack,
    /// `() -> @box T`, uninitialized. Destroying the last reference destroys the content.
    AllocBox,
    /// `(class metatype) -> object` of that dynamic class, with uninitialized properties.
    ///
    /// Where this, `AllocBox` or `Builtin::AllocateWithTail` has a borrowed result, the memory is on the stack and
    /// lasts as that of `AllocStack` does. Copying the reference does not extend its life, and nothing destroys it.
    AllocObject,
    /// `(consumed box or object)` whose content is uninitialized: frees it and runs nothing.
    Deallocate,
    /// `(box) -> address`. This and the next address are valid while their operand is alive.
    BoxAddress,
    /// `(object) -> address` of a stored property of its class or a superclass.
    FieldAddress(DeclId),
    /// `(address of struct or tuple) -> address`.
    ElementAddress(u32),
    /// `(address of an optional that is not nil) -> address`.
    PayloadAddress,
    /// `() -> address` of a global or static variable.
    GlobalAddress(DeclId),
    /// `()`: runs the initializer of a lazily initialized global, unless that has begun already.
    InitializeGlobal(DeclId),
    /// `(pointer) -> address`.
    PointerToAddress,
    /// `(address) -> pointer`.
    AddressToPointer,
    /// `(address) -> value`.
    Load(LoadKind),
    /// `(consumed value, address)` into uninitialized memory. An assignment takes the old value, stores, and destroys it.
    Store,
    /// `(address) -> token`: traps if an overlapping access is in progress and one of the two modifies.
    /// `storage` is the class property or global; `None` for a captured variable. An access that outlasts its
    /// function, in a split coroutine, has a second operand: the address of the memory that records it.
    BeginAccess { modifies: bool, storage: Option<DeclId> },
    /// `(token)`.
    EndAccess,

    /// `(strong value) -> @weak, @unowned or @unmanaged value`.
    MakeReference,
    /// `(reference) -> strong value`: `nil` or a trap if the object is gone.
    LoadReference,

    /// `(consumed value or metatype) -> existential or existential metatype`. An existential operand gives up
    /// its content, which is known to fit the result.
    MakeExistential,
    /// `(existential or existential metatype) -> borrowed content`, whose type is known.
    UnwrapExistential,
    /// `(address of existential) -> address` of its content, whose type is known, after making its box unique.
    ExistentialAddress,
    /// `(value) -> metatype or existential metatype`: the dynamic type.
    TypeOf,
    /// `(value) -> T?`, or if forced `(value) -> T`, which traps.
    Cast { is_forced: bool },

    /// `(captures...) -> function value` that calls the callee with its arguments, then the captures, which the
    /// callee borrows. On the heap the captures are consumed. On the stack they are borrowed or addresses, and
    /// the result is borrowed from them; copying it is allowed, and does not extend its life.
    MakeClosure { callee: Callee, on_stack: bool },
    /// `(arguments...) -> result`, also for `Void`. Owned parameters consume. The callee does not throw, or is
    /// known not to here.
    Call(Callee),
    /// `(arguments...) -> (yielded address or borrowed value, token)`. Arguments stay alive until the end.
    BeginCall(Callee),
    /// `(token)`: resumes the coroutine and lets it finish.
    EndCall,
    /// `(address or value)`: suspends this coroutine.
    Yield,
    /// `(arguments...) -> result`, as declared in the library's `Builtin`, with the call's generic arguments.
    Builtin(Builtin, Types),
    /// `(Bool)`: traps with this message if it is true.
    TrapIf(Name),
    /// `(value or address)`: tells a debugger that this is a variable. A parameter has no scope of its own.
    /// Only code that will not be optimized has it.
    NameVariable { name: Name, scope: Option<Span> },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum LoadKind {
    Copy,
    /// Leaves the memory uninitialized.
    Take,
    /// The result is borrowed from the memory.
    Borrow,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Callee {
    /// Only before specialization.
    Symbol(Box<SymbolCall>),
    Function(FunctionId),
    /// The entry of a vtable or witness table for the dynamic type of the slot's receiver.
    Table(SlotId),
    /// A function value, which is the *last* operand. Its type has the conventions.
    Value,
    /// A C function. It borrows its arguments.
    External(Name),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct SymbolCall {
    pub instance: Instance,
    pub dispatch: CallDispatch,
    /// Operands that are existentials (or their addresses or metatypes) where the callee takes the content, each
    /// with the `Opened` type that stands for it in the instance. The result is erased to the type that the call
    /// gives it, and so is a yielded value, which is cast back afterwards.
    pub opened: Vec<(u32, Type)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum CallDispatch {
    Static,
    /// On the dynamic class of `self`, the last operand.
    Class,
    /// The symbol is a protocol requirement.
    Witness,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Terminator {
    pub kind: TerminatorKind,
    pub operands: Values,
    pub targets: SmallVec<[Target; 2]>,
    pub location: Location,
}

/// Only a `Jump` passes arguments. It consumes those whose parameters are owned.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Target {
    pub block: Block,
    pub args: Values,
}

/// Every target of a terminator other than `Jump` has no other predecessor, so there are no critical edges.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum TerminatorKind {
    /// `(consumed result)`.
    Return,
    /// `(consumed error)`.
    Throw,
    Jump,
    /// `(Bool)`: to the first target if true.
    Branch,
    /// `(enum)`: a target for each listed case index, then one for all others, unless all are listed.
    SwitchEnum(Vec<u32>),
    /// As `Op::Call`. The first target's parameter is the result, the second's the error.
    TryCall(Callee),
    /// Owned values may be left alive.
    Unreachable,
}
