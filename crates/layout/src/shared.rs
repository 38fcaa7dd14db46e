//! What a program with shared generic code tells the runtime, so that it can make types and call functions for
//! generic arguments that the compiler never saw.
//!
//! Every type is a [`Constructor`] applied to arguments: `Array` to `Int`, or `(x: _, y: _)` to two types.

use core::ffi::c_char;

use crate::ExistentialShape;
use crate::metadata::{Kind, List, Metadata, Protocol, WitnessTable};

#[repr(C)]
pub struct Program {
    pub functions: List<Option<&'static Function>>,
    /// Every static record. One of these, if any fits, is the result of applying a constructor.
    pub types: List<&'static Metadata>,
    /// For objects that specialized code does not allocate.
    pub destructors: List<Entry>,
    /// What follows the metadata of a type that is made at run time.
    pub methods: List<*const u8>,
    pub never: &'static Metadata,
    /// The number of rows in the table of heap types.
    pub heap_type_count: u32,
}

/// In the name of a constructor, these surround the position of an argument, in decimal.
pub const ARGUMENT_MARKS: [char; 2] = ['\u{1}', '\u{2}'];

#[repr(C)]
pub struct Constructor {
    pub form: Form,
    /// This and the next two are copied to the metadata.
    pub kind: Kind,
    pub shape: ExistentialShape,
    pub is_cast_by_library: bool,
    pub name: *const c_char,
    pub qualified_name: *const c_char,
    /// Stored properties, tuple elements, enum cases, or the content of a box.
    pub fields: List<Field>,
    pub protocols: List<&'static Protocol>,
    /// Of a class, or the class that an existential requires.
    pub superclass: Option<&'static Pattern>,
    pub associated_types: List<AssociatedType>,
    pub conformances: List<Conformance>,
    /// For a function type whose last argument is the thrown type: what it becomes when that is `Never`.
    pub without_error: Option<&'static Constructor>,
    /// For a function type: the one that says only how it is called.
    pub unadorned: Option<&'static Constructor>,
}

/// How values are laid out, copied and destroyed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub enum Form {
    Record,
    Vector,
    /// Its first argument is a number, which is its name.
    FixedArray,
    /// Its payloads are [fixed](crate::Payloads::Fixed).
    Enum,
    GenericEnum,
    Class,
    Box,
    Function,
    Metatype,
    /// Also an existential metatype.
    Existential,
    /// The argument of these three is the strong type.
    Weak,
    Unowned,
    Unmanaged,
    SignedInteger,
    UnsignedInteger,
    Float,
    Bool,
    /// Also a C function.
    Pointer,
    TaggedObject,
}

#[repr(C)]
pub struct Field {
    pub name: *const c_char,
    /// The stored type. Absent for a case without a payload.
    pub ty: Option<&'static Pattern>,
}

/// A type in terms of generic arguments.
#[repr(C)]
pub struct Pattern {
    pub kind: PatternKind,
    pub number: u32,
    pub metadata: Option<&'static Metadata>,
    pub constructor: Option<&'static Constructor>,
    pub arguments: List<&'static Pattern>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub enum PatternKind {
    /// `metadata`.
    Known,
    /// The generic argument at `number`.
    Argument,
    /// The associated type of the only argument whose name has that `number`.
    Member,
    /// `constructor` applied to `arguments`.
    Application,
}

#[repr(C)]
pub struct AssociatedType {
    pub name: u32,
    pub ty: &'static Pattern,
}

#[repr(C)]
pub struct Conformance {
    pub protocol: &'static Protocol,
    /// Its entries serve any type.
    pub witness_table: WitnessTable,
    pub conditions: List<Condition>,
}

#[repr(C)]
pub struct Condition {
    pub relation: Relation,
    pub subject: &'static Pattern,
    pub protocol: Option<&'static Protocol>,
    pub other: Option<&'static Pattern>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub enum Relation {
    ConformsTo,
    InheritsFrom,
    SameAs,
    IsClass,
}

/// A function that is compiled once for all its generic arguments.
#[repr(C)]
pub struct Function {
    pub code: *const u8,
    /// One for each word of a frame.
    pub locals: List<Local>,
    pub sites: List<Site>,
}

#[repr(C)]
pub struct Local {
    pub ty: &'static Pattern,
    /// Whether the word points at memory for a value, and not at the metadata.
    pub is_buffer: bool,
}

/// A call from one shared function to another.
#[repr(C)]
pub struct Site {
    /// If absent, the first argument selects one of `entries`.
    pub function: Option<&'static Function>,
    pub entries: List<Entry>,
    pub arguments: List<&'static Pattern>,
}

/// For the one type `ty`, for those that `constructor` makes, or, if both are absent, for all others.
#[repr(C)]
pub struct Entry {
    pub ty: Option<&'static Metadata>,
    pub constructor: Option<&'static Constructor>,
    pub function: &'static Function,
}
