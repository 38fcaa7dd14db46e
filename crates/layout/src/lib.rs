//! How values, objects and type metadata lie in memory on x86-64 Linux. The compiler and the runtime
//! share this crate, and it knows nothing of the compiler's types.
//!
//! Sizes, strides and alignments are those that `MemoryLayout` reports under swiftc. The bit patterns
//! are apus's own, and every value can be moved by copying its bytes.
//!
//! | Swift type | Layout | Bits |
//! | --- | --- | --- |
//! | integers, floats | [`Layout::scalar`] | |
//! | `Bool` | [`Layout::bool`] | |
//! | unsafe pointers, C functions | [`Layout::unsafe_pointer`] | |
//! | class, box, `unowned`, `Unmanaged` | [`Layout::reference`] | the address of an [`object::Header`] |
//! | `weak` | [`Layout::weak`] | the same, or zero |
//! | tagged object | [`Layout::tagged_object`] | a reference if positive, else an immediate |
//! | function | [`Layout::function`] | the code, then a context object or zero |
//! | class metatype | [`Layout::reference`] | the address of its [`metadata::Metadata`] |
//! | other concrete metatypes | [`Layout::empty`] | |
//! | existential | [`ExistentialShape::layout`] | |
//! | struct, tuple | [`RecordLayout`] | |
//! | enum | [`EnumLayout`] | |

#![no_std]

extern crate alloc;

pub mod counters;
mod enums;
mod existential;
pub mod frame;
pub mod metadata;
pub mod object;
mod record;
pub mod shared;
mod value;

pub use enums::{Encoding, EnumLayout, Payloads, TagField};
pub use existential::{BUFFER_SIZE, ExistentialShape};
pub use record::RecordLayout;
pub use value::{LEAST_ADDRESS, Layout, Niche, SpareByte};

/// The size of a pointer.
pub const WORD: u64 = 8;

/// How many words each thread has for the standard library.
pub const THREAD_WORDS: usize = 8;
