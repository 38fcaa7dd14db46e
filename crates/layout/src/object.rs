//! Counted objects: class instances, closure contexts and boxes.

use core::cell::Cell;

use crate::Layout;
use crate::metadata::{Metadata, WitnessTable};

/// The first word of every object.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Header {
    /// The number of strong references. It is negative once destruction has begun, and zero only for the moment
    /// between the last release and that.
    pub count: i32,
    /// From the low bits up: the size class, the number of weak and unowned references, and the
    /// type number, which is an index into the program's table of [`HeapType`]s.
    pub info: u32,
}

pub const HEADER_SIZE: u64 = size_of::<Header>() as u64;

/// The first count of a static object or a stack closure context. References to these are counted
/// like any others, and the count stays far from both zero and one.
pub const IMMORTAL_COUNT: i32 = 1 << 30;
/// Atomic counting leaves a count of this or more alone, so that threads do not contend for immortal objects. Where
/// only one half of a pair does so, the count drifts until both count again.
pub const LEAST_IMMORTAL_COUNT: i32 = 1 << 29;
/// The count while an object is destroyed, when its `deinit` may still retain and release it.
pub const DYING_COUNT: i32 = -(1 << 30);
/// The count of a destroyed object whose memory is kept for the weak references to it.
pub const DEAD_COUNT: i32 = i32::MIN;

/// A block of size class `n` has `n` times this many bytes.
pub const SIZE_CLASS_STEP: u64 = 8;
pub const LARGEST_SIZE_CLASS: u32 = 62;
pub const SIZE_CLASS_COUNT: usize = LARGEST_SIZE_CLASS as usize + 1;
/// The size class of an object that came from `malloc`.
pub const SYSTEM_SIZE_CLASS: u32 = 0;
/// The size class of an object in static memory or on the stack.
pub const UNALLOCATED_SIZE_CLASS: u32 = 63;
pub const SIZE_CLASS_MASK: u32 = 63;

pub const WEAK_COUNT_SHIFT: u32 = 6;
/// When all these bits are set, the runtime keeps any further weak references in a table.
pub const WEAK_COUNT_MASK: u32 = 63 << WEAK_COUNT_SHIFT;

pub const TYPE_NUMBER_SHIFT: u32 = 12;
pub const TYPE_NUMBER_LIMIT: u32 = 1 << (32 - TYPE_NUMBER_SHIFT);

/// The type number of every [`ValueBox`].
pub const VALUE_BOX_TYPE: u32 = 0;
/// The type number of every [`ErrorBox`].
pub const ERROR_BOX_TYPE: u32 = 1;
/// The type number of objects that own nothing, so that destroying one only frees it.
pub const PLAIN_TYPE: u32 = 2;
/// The type number that the leak check gives to freed objects.
pub const FREED_TYPE: u32 = 3;

impl Header {
    pub const fn new(count: i32, type_number: u32, size_class: u32) -> Self {
        Header { count, info: type_number << TYPE_NUMBER_SHIFT | size_class }
    }

    /// The header of a static object or a stack closure context, which must be in writable memory.
    pub const fn immortal(type_number: u32) -> Self {
        Header::new(IMMORTAL_COUNT, type_number, UNALLOCATED_SIZE_CLASS)
    }

    /// The prefix that an object's stored properties follow.
    pub fn layout() -> Layout {
        Layout::scalar(HEADER_SIZE as u32)
    }

    pub const fn type_number(&self) -> u32 {
        self.info >> TYPE_NUMBER_SHIFT
    }

    pub const fn size_class(&self) -> u32 {
        self.info & SIZE_CLASS_MASK
    }

    /// The header as one little-endian word.
    pub const fn to_bits(&self) -> u64 {
        (self.info as u64) << 32 | self.count as u32 as u64
    }

    pub const fn from_bits(bits: u64) -> Self {
        Header { count: bits as i32, info: (bits >> 32) as u32 }
    }
}

#[repr(C)]
pub struct FreeBlock {
    pub next: *mut FreeBlock,
}

/// One thread's free blocks, by size class.
#[repr(C)]
pub struct FreeLists {
    pub first: [Cell<*mut FreeBlock>; SIZE_CLASS_COUNT],
    /// How many more blocks each list may take. Only a program that can start a thread keeps count.
    pub room: [Cell<isize>; SIZE_CLASS_COUNT],
}

/// The number of bytes to allocate for an object whose header and properties have this layout. A
/// block is aligned to 16 bytes if its size is a multiple of 16, and otherwise to 8.
pub fn allocation_size(instance: &Layout) -> u64 {
    instance.stride()
}

/// Where the elements after an instance's properties start. The extra alignment keeps elements within cache
/// lines, and costs nothing, since an object with a tail is rounded up to 16 bytes.
pub fn tail_offset(instance: &Layout, element: &Layout) -> u64 {
    let alignment = if element.stride().is_multiple_of(16) { 16 } else { element.alignment };
    instance.size.next_multiple_of(alignment.into())
}

/// What a type number stands for.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct HeapType {
    /// Runs any `deinit`, destroys what the object owns, and frees it.
    pub destroy: unsafe extern "C" fn(*mut Header),
    /// That of the object's class. Boxes and contexts have none.
    pub metadata: Option<&'static Metadata>,
}

/// The start of an existential's box. The value follows.
#[repr(C, align(16))]
pub struct ValueBox {
    pub header: Header,
    pub metadata: &'static Metadata,
}

/// The start of the object that an `any Error` refers to. The value follows.
#[repr(C, align(16))]
pub struct ErrorBox {
    pub header: Header,
    pub metadata: &'static Metadata,
    pub witness_table: WitnessTable,
}

/// The offset of the metadata in either kind of box.
pub const BOX_METADATA_OFFSET: u64 = HEADER_SIZE;
pub const VALUE_BOX_CONTENT_OFFSET: u64 = size_of::<ValueBox>() as u64;
pub const ERROR_BOX_CONTENT_OFFSET: u64 = size_of::<ErrorBox>() as u64;

/// An access in progress to a class property, a global or a captured variable. It lies in the frame
/// of the function that began it.
#[repr(C)]
pub struct AccessRecord {
    /// The access that began before this one, or null.
    pub previous: *mut AccessRecord,
    pub address: *const u8,
    pub modifies: bool,
}
