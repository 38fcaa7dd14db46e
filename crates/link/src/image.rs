//! The contents of an executable, before they have addresses.

use std::collections::BTreeMap;

use crate::dynamic::Import;
use crate::{Error, unsupported};

/// The address of the file's first byte. All that is loaded lies at this plus its offset in the file.
pub(crate) const BASE: u64 = 0x40_0000;

/// A section of the executable. They are laid out in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum Region<'a> {
    /// Has no contents: an offset in it is a plain number.
    Absolute,
    /// The path of the loader.
    Interpreter,
    Constants,
    FrameIndex,
    Frames,
    Code,
    /// The initial values of a thread's variables.
    ThreadLocal,
    /// The global offset table.
    Slots,
    Data,
    Zeros,
    /// Has no contents, and marks where the variables end.
    End,
    /// Is not loaded.
    Debug(&'a [u8]),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Place<'a> {
    pub region: Region<'a>,
    pub offset: u64,
}

impl Place<'_> {
    pub const NULL: Self = Place { region: Region::Absolute, offset: 0 };

    pub fn plus(self, distance: u64) -> Self {
        Place { offset: self.offset.wrapping_add(distance), ..self }
    }
}

/// What the address of a fixup's target is measured from.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Origin {
    Zero,
    /// The place of the fixup itself.
    Here,
    ThreadPointer,
    ThreadLocalStart,
}

#[derive(Clone, Copy)]
pub(crate) enum Width {
    Unsigned32,
    Signed32,
    Whole,
}

/// An address to fill in.
pub(crate) struct Fixup<'a> {
    pub at: Place<'a>,
    pub target: Place<'a>,
    pub origin: Origin,
    pub width: Width,
}

impl<'a> Fixup<'a> {
    pub fn relative(at: Place<'a>, target: Place<'a>) -> Self {
        Fixup { at, target, origin: Origin::Here, width: Width::Signed32 }
    }
}

#[derive(Default)]
pub(crate) struct Contents {
    /// Empty for [`Region::Zeros`].
    pub bytes: Vec<u8>,
    pub size: u64,
    pub alignment: u64,
    /// Set by the layout.
    pub address: u64,
}

/// For debuggers, profilers and backtraces.
pub(crate) struct Symbol<'a> {
    pub name: &'a [u8],
    pub place: Place<'a>,
    pub size: u64,
    /// Its binding and type, as ELF packs them.
    pub info: u8,
}

#[derive(Default)]
pub(crate) struct Image<'a> {
    pub regions: BTreeMap<Region<'a>, Contents>,
    pub fixups: Vec<Fixup<'a>>,
    /// Where the records of [`Region::Frames`] name their functions, in order.
    pub described_functions: Vec<Place<'a>>,
    pub imports: Vec<Import<'a>>,
    pub symbols: Vec<Symbol<'a>>,
}

impl<'a> Image<'a> {
    pub fn add(&mut self, region: Region<'a>, bytes: &[u8], alignment: u64) -> Place<'a> {
        let place = self.add_zeros(region, bytes.len() as u64, alignment);
        self.bytes_at(place)[..bytes.len()].copy_from_slice(bytes);
        place
    }

    pub fn add_zeros(&mut self, region: Region<'a>, size: u64, alignment: u64) -> Place<'a> {
        let contents = self.regions.entry(region).or_default();
        contents.alignment = contents.alignment.max(alignment).max(1);
        let offset = contents.size.next_multiple_of(alignment.max(1));
        contents.size = offset + size;
        if region != Region::Zeros {
            contents.bytes.resize(contents.size as usize, 0);
        }
        Place { region, offset }
    }

    pub fn bytes_at(&mut self, place: Place<'a>) -> &mut [u8] {
        &mut self.regions.entry(place.region).or_default().bytes[place.offset as usize..]
    }

    pub fn address(&self, place: Place) -> u64 {
        self.regions.get(&place.region).map_or(0, |contents| contents.address).wrapping_add(place.offset)
    }

    /// Once the regions have their addresses.
    pub fn apply_fixups(&mut self) -> Result<(), Error> {
        // A thread's variables lie just below its thread pointer.
        let thread_local = self.regions.get(&Region::ThreadLocal);
        let (start, end) = thread_local
            .map_or((0, 0), |it| (it.address, it.address + it.size.next_multiple_of(it.alignment)));
        for Fixup { at, target, origin, width } in std::mem::take(&mut self.fixups) {
            let value = self.address(target).wrapping_sub(match origin {
                Origin::Zero => 0,
                Origin::Here => self.address(at),
                Origin::ThreadPointer => end,
                Origin::ThreadLocalStart => start,
            });
            let size = match width {
                Width::Whole => 8,
                Width::Unsigned32 if u32::try_from(value).is_ok() => 4,
                Width::Signed32 if i32::try_from(value as i64).is_ok() => 4,
                _ => return unsupported("the program is too large for 32-bit addresses"),
            };
            self.bytes_at(at)[..size].copy_from_slice(&value.to_le_bytes()[..size]);
        }
        Ok(())
    }
}
