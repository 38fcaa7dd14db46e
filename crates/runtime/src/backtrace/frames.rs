//! Turns an address into functions and lines, with the executable's DWARF.

use alloc::vec::Vec;
use core::fmt;

use gimli::{AttributeValue, Dwarf, EndianSlice, LittleEndian, Unit};

use super::image::Image;
use crate::trap::Text;

type Bytes = EndianSlice<'static, LittleEndian>;
type Entry = gimli::DebuggingInformationEntry<Bytes>;

#[derive(Clone, Copy, PartialEq)]
pub struct Frame {
    pub function: &'static [u8],
    pub location: Location,
}

#[derive(Clone, Copy, PartialEq)]
pub struct Location {
    folder: Option<&'static [u8]>,
    file: &'static [u8],
    line: u64,
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if let Some(folder) = self.folder {
            write!(f, "{}/", Text(folder))?;
        }
        write!(f, "{}:{}", Text(self.file), self.line)
    }
}

pub struct Tables {
    image: Image,
    dwarf: Dwarf<Bytes>,
    /// One for each of the program's object files. Rust's precompiled helpers bring others.
    units: Vec<Unit<Bytes>>,
}

impl Tables {
    pub fn load() -> Option<Tables> {
        let image = Image::map()?;
        let section = |id: gimli::SectionId| {
            Ok::<_, ()>(Bytes::new(image.section(id.name()).unwrap_or(&[]), LittleEndian))
        };
        let dwarf = Dwarf::load(section).ok()?;
        let (mut headers, mut units) = (dwarf.units(), Vec::new());
        while let Some(header) = headers.next().ok()? {
            let unit = dwarf.unit(header).ok()?;
            let language = unit.entry(unit.header.root_offset()).ok()?.attr_value(gimli::DW_AT_language);
            if matches!(language, Some(AttributeValue::Language(gimli::DW_LANG_Swift))) {
                units.push(unit);
            }
        }
        Some(Tables { image, dwarf, units })
    }

    /// The function at `address`, and those that it was inlined into. Frames without a line are the library's.
    pub fn frames_at(&self, address: u64) -> Option<Vec<Frame>> {
        let (unit, innermost) =
            self.units.iter().find_map(|unit| Some((unit, self.line_at(unit, address)?)))?;
        let mut frames = Vec::new();
        let mut add = |function: Option<&'static [u8]>, location: Option<Location>| {
            let located = location.filter(|location| location.line != 0);
            frames.extend(located.map(|location| Frame { function: function.unwrap_or(b"?"), location }));
        };
        let mut location = Some(innermost);
        let entries = self.entries_at(unit, address).unwrap_or_default();
        for entry in entries.iter().rev() {
            add(self.name(unit, entry), location);
            location = self.call_site(unit, entry);
        }
        // A function needs no entry unless calls were inlined into it.
        if entries.is_empty() {
            add(self.image.symbol_at(address).map(without_suffixes), location);
        }
        Some(frames)
    }

    fn line_at(&self, unit: &Unit<Bytes>, address: u64) -> Option<Location> {
        let mut rows = unit.line_program.clone()?.rows();
        let mut previous: Option<gimli::LineRow> = None;
        while let Some((_, row)) = rows.next_row().ok()? {
            if let Some(start) = previous.filter(|start| (start.address()..row.address()).contains(&address))
            {
                return self.location(unit, start.file_index(), start.line()?.get());
            }
            previous = (!row.end_sequence()).then_some(*row);
        }
        None
    }

    fn location(&self, unit: &Unit<Bytes>, file: u64, line: u64) -> Option<Location> {
        let header = unit.line_program.as_ref()?.header();
        let file = header.file(file)?;
        // The first folder is the one that the compiler ran in.
        let folder = file
            .directory(header)
            .filter(|_| file.directory_index() != 0)
            .and_then(|folder| self.text(unit, folder));
        Some(Location { folder, file: self.text(unit, file.path_name())?, line })
    }

    fn text(&self, unit: &Unit<Bytes>, value: AttributeValue<Bytes>) -> Option<&'static [u8]> {
        self.dwarf.attr_string(unit, value).ok().map(|text| text.slice())
    }

    /// The function, and then the calls that were inlined into it.
    fn entries_at(&self, unit: &Unit<Bytes>, address: u64) -> Option<Vec<Entry>> {
        let (mut entries, mut calls) = (unit.entries(), Vec::new());
        while let Some(entry) = entries.next_dfs().ok()? {
            if matches!(entry.tag(), gimli::DW_TAG_subprogram | gimli::DW_TAG_inlined_subroutine) {
                let mut ranges = self.dwarf.die_ranges(unit, entry).ok()?;
                while let Some(range) = ranges.next().ok()? {
                    calls.extend((range.begin..range.end).contains(&address).then(|| entry.clone()));
                }
            }
        }
        Some(calls)
    }

    fn name(&self, unit: &Unit<Bytes>, call: &Entry) -> Option<&'static [u8]> {
        let name = match call.attr_value(gimli::DW_AT_abstract_origin) {
            Some(AttributeValue::UnitRef(origin)) => unit.entry(origin).ok()?.attr_value(gimli::DW_AT_name),
            _ => call.attr_value(gimli::DW_AT_name),
        };
        self.text(unit, name?)
    }

    fn call_site(&self, unit: &Unit<Bytes>, call: &Entry) -> Option<Location> {
        let AttributeValue::FileIndex(file) = call.attr_value(gimli::DW_AT_call_file)? else { return None };
        self.location(unit, file, call.attr_value(gimli::DW_AT_call_line)?.udata_value()?)
    }
}

/// Symbols that would have the same name end in a dot and a number.
fn without_suffixes(symbol: &[u8]) -> &[u8] {
    match symbol.iter().rposition(|byte| !byte.is_ascii_digit()) {
        Some(dot) if symbol[dot] == b'.' => without_suffixes(&symbol[..dot]),
        _ => symbol,
    }
}
