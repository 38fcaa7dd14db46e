//! The unwinding tables, which backtraces, debuggers and profilers walk the stack with.
//!
//! `.eh_frame` is a list of records: one for each function, which points back to a common one. Those of the
//! functions that are kept are copied one by one.

use object::LittleEndian as LE;
use rustc_hash::FxHashMap;

use crate::image::{Fixup, Image, Place, Region};
use crate::input::{Input, Relocation};
use crate::{Error, unsupported};

/// Where a function's record has the distance back to its common one, and the address of the function.
const COMMON_FIELD: u64 = 4;
const FUNCTION_FIELD: u64 = 8;

#[derive(Clone, Copy)]
pub(crate) struct Record<'a> {
    /// In the input's section, which the offsets of relocations start from.
    pub start: u64,
    pub bytes: &'a [u8],
    pub relocations: &'a [Relocation],
}

#[derive(Default)]
pub(crate) struct Frames<'a> {
    /// By their start, and with their place once they are copied.
    common: FxHashMap<u64, (Record<'a>, Option<Place<'a>>)>,
    /// By the section of the function, and with the start of the common record.
    functions: FxHashMap<usize, Vec<(Record<'a>, u64)>>,
}

impl<'a> Frames<'a> {
    pub fn split(
        input: &Input<'a>,
        mut rest: &'a [u8],
        mut relocations: &'a [Relocation],
    ) -> Result<Self, Error> {
        if !relocations.is_sorted_by_key(|it| it.r_offset.get(LE)) {
            return unsupported("the relocations of .eh_frame are out of order");
        }
        let (mut frames, mut start) = (Frames::default(), 0);
        let word = |bytes: &[u8], at: usize| Some(u32::from_le_bytes(*bytes.get(at..)?.first_chunk()?));
        while let (Some(length @ 1..), Some(distance)) = (word(rest, 0), word(rest, COMMON_FIELD as usize)) {
            let Some(bytes) = rest.split_off(..length as usize + 4) else {
                return unsupported("a record of .eh_frame is cut short");
            };
            let end = start + bytes.len() as u64;
            let count = relocations.iter().take_while(|it| it.r_offset.get(LE) < end).count();
            let own = relocations.split_off(..count).unwrap_or_default();
            let record = Record { start, bytes, relocations: own };
            if distance == 0 {
                frames.common.insert(start, (record, None));
            } else if let Some(first) = own.first()
                && let Some(section) = input.section_of(first.r_sym(LE, false) as usize)?
            {
                let common = (start + COMMON_FIELD).wrapping_sub(distance.into());
                frames.functions.entry(section).or_default().push((record, common));
            }
            start = end;
        }
        Ok(frames)
    }

    /// Copies the records for the functions of a section, and gives those that now need relocating.
    pub fn copy(
        &mut self,
        section: usize,
        image: &mut Image<'a>,
    ) -> Result<Vec<(Record<'a>, Place<'a>)>, Error> {
        let mut copied = Vec::new();
        for (record, common) in self.functions.remove(&section).unwrap_or_default() {
            let Some((common, common_place)) = self.common.get_mut(&common) else {
                return unsupported("a record of .eh_frame has no common one");
            };
            let common_place = *common_place.get_or_insert_with(|| {
                let place = image.add(Region::Frames, common.bytes, 1);
                copied.push((*common, place));
                place
            });
            let place = image.add(Region::Frames, record.bytes, 1);
            let field = place.plus(COMMON_FIELD);
            let distance = (field.offset - common_place.offset) as u32;
            image.bytes_at(field)[..4].copy_from_slice(&distance.to_le_bytes());
            image.described_functions.push(place.plus(FUNCTION_FIELD));
            copied.push((record, place));
        }
        Ok(copied)
    }
}

/// Ends the list, and adds `.eh_frame_hdr`: the functions in order of address, each with its record.
pub(crate) fn finish(image: &mut Image) {
    /// The version, and that the list's address is relative, the count unsigned, and the table relative to this.
    const HEADER: [u8; 4] = [1, 0x1b, 0x03, 0x3b];
    let is_function = |fixup: &&Fixup| {
        fixup.at.region == Region::Frames && image.described_functions.binary_search(&fixup.at).is_ok()
    };
    let functions = image.fixups.iter().filter(is_function);
    let mut table: Vec<_> =
        functions.map(|it| [it.target, it.at.plus(FUNCTION_FIELD.wrapping_neg())]).collect();
    table.sort();

    image.add_zeros(Region::Frames, 4, 4);
    let header = [HEADER, [0; 4], (table.len() as u32).to_le_bytes()];
    let start = image.add(Region::FrameIndex, header.as_flattened(), 4);
    image.fixups.push(Fixup::relative(start.plus(4), Place { region: Region::Frames, offset: 0 }));
    for target in table.into_iter().flatten() {
        let at = image.add_zeros(Region::FrameIndex, 4, 4);
        image.fixups.push(Fixup::relative(at, target.plus(at.offset)));
    }
}
