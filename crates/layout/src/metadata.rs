//! The records that describe types at run time. A type has one, so types are equal when their
//! records have the same address.

use core::ffi::c_char;
use core::sync::atomic::AtomicPtr;

use crate::shared::Constructor;
use crate::{Encoding, ExistentialShape, Niche};

/// The numbers are part of the standard library's interface to the runtime.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub enum Kind {
    Struct = 0,
    Class = 1,
    Enum = 2,
    Optional = 3,
    Tuple = 4,
    Function = 5,
    /// `T.Type` for a concrete `T`.
    Metatype = 6,
    Existential = 7,
    /// `any P.Type`, `Any.Type` or `AnyObject.Type`.
    ExistentialMetatype = 8,
    Other = 9,
}

/// Initializes the first address with a copy of the value at the second, which may be the same.
pub type CopyWitness = unsafe extern "C" fn(*mut u8, *const u8, &'static Metadata);
/// Destroys the value at the address.
pub type DestroyWitness = unsafe extern "C" fn(*mut u8, &'static Metadata);

/// The standard library's `_castInLibrary`. It takes the address of an `Any`, the target and the
/// address of the result. Only the lowest bit of what it returns is defined.
pub type LibraryCast = unsafe extern "C" fn(*const u8, &'static Metadata, *mut u8) -> u8;

/// The address of a table whose entries only generated code knows.
pub type WitnessTable = *const u8;

#[repr(C)]
pub struct Metadata {
    pub kind: Kind,
    /// For existentials and existential metatypes.
    pub shape: ExistentialShape,
    /// Whether the library casts to this type, as to a collection or `AnyHashable`.
    pub is_cast_by_library: bool,
    /// Whether the library casts from this type to any other, as from `AnyHashable`.
    pub stands_for_other_types: bool,
    pub alignment: u32,
    pub size: u64,
    /// Both witnesses are absent if copying the bytes copies the value.
    pub copy: Option<CopyWitness>,
    pub destroy: Option<DestroyWitness>,
    pub name: *const c_char,
    pub qualified_name: *const c_char,
    /// Stored properties, tuple elements or enum cases. Empty if nothing looks inside the type.
    pub members: List<Member>,
    /// The wrapped type of an optional, the instance type of either kind of metatype, or the generic
    /// arguments that shared code needs.
    pub arguments: List<&'static Metadata>,
    /// Those that a cast may ask for. A class also has its superclasses'.
    pub conformances: List<Conformance>,
    /// Those for which an existential or an existential metatype has witness tables.
    pub protocols: List<&'static Protocol>,
    /// The superclass of a class, or the class that an existential requires.
    pub superclass: Option<&'static Metadata>,
    /// `T.Type` for this `T`, where `type(of:)` may be asked of a value that stands for `T`.
    pub metatype: Option<&'static Metadata>,
    /// For enums and optionals.
    pub encoding: Encoding,
    pub niche: Niche,
    /// The type number and the allocation size of a class's instances, if any are made.
    pub type_number: u32,
    pub instance_size: u32,
    /// What makes the type from `arguments`. Only in a program with shared generic code, whose records are
    /// writable. One that is made at run time has no names or members here, and no alignment until it is laid out.
    pub constructor: Option<&'static Constructor>,
    /// The runtime's own.
    pub cache: AtomicPtr<u8>,
}

/// The offset from a type's metadata of its table of methods.
pub const TABLE_OFFSET: u64 = size_of::<Metadata>() as u64;

#[repr(C)]
pub struct List<T> {
    /// May be null if there are none.
    pub items: *const T,
    pub count: usize,
}

#[repr(C)]
pub struct Member {
    /// Null for a tuple element without a label.
    pub name: *const c_char,
    /// The type that reading the member gives. Absent for a case without a payload.
    pub ty: Option<&'static Metadata>,
    /// From the start of the value, or of the box of an indirect case.
    pub offset: u32,
    pub storage: Storage,
}

/// How a member holds its value.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(u32)]
pub enum Storage {
    /// Also an `unowned(unsafe)` reference.
    #[default]
    Direct,
    Weak,
    Unowned,
    /// In a box that the payload refers to.
    Indirect,
}

/// A protocol is known by the address of this record.
#[repr(C)]
pub struct Protocol {
    pub qualified_name: *const c_char,
}

#[repr(C)]
pub struct Conformance {
    pub protocol: &'static Protocol,
    pub witness_table: WitnessTable,
}
