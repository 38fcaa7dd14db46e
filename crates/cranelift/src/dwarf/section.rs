//! Carries what gimli writes, with its relocations, into the object file.

use apus_lir::DataId;
use cranelift_entity::EntityRef;
use gimli::LittleEndian;
use gimli::write::{Address, EndianVec, RelocateWriter, Relocation, RelocationTarget, Sections};
use object::{SectionKind, elf};
use rustc_hash::FxHashMap;

use crate::Error;
use crate::elf::Writer;

/// gimli's symbols are the numbers of data objects, and this one for the section of code.
const CODE: usize = usize::MAX;

pub(super) fn in_code(offset: u64) -> Address {
    Address::Symbol { symbol: CODE, addend: offset as i64 }
}

pub(super) fn of_data(data: DataId) -> Address {
    Address::Symbol { symbol: data.index(), addend: 0 }
}

#[derive(Clone)]
pub(super) struct Section {
    bytes: EndianVec<LittleEndian>,
    relocations: Vec<Relocation>,
}

impl Section {
    pub fn new() -> Self {
        Section { bytes: EndianVec::new(LittleEndian), relocations: Vec::new() }
    }
}

impl RelocateWriter for Section {
    type Writer = EndianVec<LittleEndian>;

    fn writer(&self) -> &Self::Writer {
        &self.bytes
    }

    fn writer_mut(&mut self) -> &mut Self::Writer {
        &mut self.bytes
    }

    fn relocate(&mut self, relocation: Relocation) {
        self.relocations.push(relocation);
    }
}

pub(super) fn add_all(writer: &mut Writer, sections: &Sections<Section>) -> Result<(), Error> {
    let mut added = FxHashMap::default();
    sections.for_each(|id, section| {
        if !section.bytes.slice().is_empty() {
            let (kind, alignment) = match id {
                gimli::SectionId::EhFrame => (SectionKind::ReadOnlyData, 8),
                _ => (SectionKind::Debug, 1),
            };
            let place = writer.object.add_section(Vec::new(), id.name().into(), kind);
            writer.object.append_section_data(place, section.bytes.slice(), alignment);
            added.insert(id, place);
        }
        Ok(())
    })?;
    sections.for_each(|id, section| {
        section.relocations.iter().try_for_each(|relocation| {
            let (symbol, distance) = match relocation.target {
                RelocationTarget::Symbol(CODE) => (writer.object.section_symbol(writer.text), 0),
                RelocationTarget::Symbol(data) => writer.address(DataId::new(data).into()),
                RelocationTarget::Section(target) => (writer.object.section_symbol(added[&target]), 0),
            };
            let kind = match (relocation.eh_pe, relocation.size) {
                (Some(_), _) => elf::R_X86_64_PC32,
                (None, 4) => elf::R_X86_64_32,
                (None, _) => elf::R_X86_64_64,
            };
            writer.relocate(
                (added[&id], relocation.offset as u64),
                kind,
                (symbol, distance + relocation.addend),
            )
        })
    })
}
