//! Existential containers.

use core::iter::repeat_n;

use crate::{Layout, Niche, RecordLayout, WORD};

/// The size of an opaque container's buffer, which is also the offset of its metadata.
pub const BUFFER_SIZE: u64 = 3 * WORD;

/// What comes before a container's witness tables: one for each protocol that is not a marker, in the
/// order of [`Metadata::protocols`](crate::metadata::Metadata::protocols).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(u8)]
pub enum ExistentialShape {
    /// A buffer, then the metadata of the content, which is never an existential. The buffer holds
    /// the content if that [fits](ExistentialShape::fits_in_buffer), and otherwise a reference to a
    /// [`ValueBox`](crate::object::ValueBox) that copies share until one is changed. An existential
    /// metatype counts as content.
    Opaque,
    /// A reference to an object.
    Class,
    /// A reference to an [`ErrorBox`](crate::object::ErrorBox), which has the one witness table.
    Error,
    /// The metadata of the instance type, as in `any P.Type`.
    Metatype,
}

impl ExistentialShape {
    pub fn layout(self, witness_tables: u32) -> Layout {
        let reference = Layout::reference();
        match self {
            ExistentialShape::Opaque => Layout {
                size: self.witness_table_offset(witness_tables),
                niche: Niche { offset: BUFFER_SIZE as u32, ..reference.niche },
                ..Layout::word()
            },
            ExistentialShape::Class | ExistentialShape::Metatype => {
                RecordLayout::new(repeat_n(&reference, 1 + witness_tables as usize)).layout
            }
            ExistentialShape::Error => reference,
        }
    }

    /// The offset of a witness table in the container or, for `Error`, in the box.
    pub fn witness_table_offset(self, index: u32) -> u64 {
        let first = match self {
            ExistentialShape::Opaque => BUFFER_SIZE + WORD,
            ExistentialShape::Class | ExistentialShape::Metatype => WORD,
            ExistentialShape::Error => core::mem::offset_of!(crate::object::ErrorBox, witness_table) as u64,
        };
        first + WORD * u64::from(index)
    }

    /// Whether a value of this size and alignment lies in the buffer of an opaque container.
    pub fn fits_in_buffer(size: u64, alignment: u32) -> bool {
        size <= BUFFER_SIZE && u64::from(alignment) <= WORD
    }
}
