//! An object file, and where those of its sections that are kept have gone.

use object::elf::{self, Rela64, Sym64};
use object::read::elf::{FileHeader, SectionHeader, SectionTable, SymbolTable};
use object::{LittleEndian as LE, SectionIndex};

use crate::frames::Frames;
use crate::image::{Place, Region};
use crate::{Elf, Error, unsupported};

pub(crate) type Relocation = Rela64<LE>;

pub(crate) struct Input<'a> {
    file: &'a [u8],
    sections: SectionTable<'a, Elf>,
    pub symbols: SymbolTable<'a, Elf>,
    /// By section.
    pub relocations: Vec<&'a [Relocation]>,
    /// By section; `None` while nothing refers to it.
    pub places: Vec<Option<Place<'a>>>,
    pub frames: Frames<'a>,
}

pub(crate) struct Section<'a> {
    /// `None` for one that is never kept.
    pub region: Option<Region<'a>>,
    /// Empty if it is all zeros.
    pub bytes: &'a [u8],
    pub size: u64,
    pub alignment: u64,
}

impl<'a> Input<'a> {
    pub fn parse(file: &'a [u8]) -> Result<Self, Error> {
        let sections = Elf::parse(file)?.sections(LE, file)?;
        let symbols = sections.symbols(LE, file, elf::SHT_SYMTAB)?;
        let mut relocations: Vec<&[Relocation]> = vec![&[]; sections.len()];
        for header in sections.iter() {
            if let Some((entries, _)) = header.rela(LE, file)? {
                relocations[header.sh_info(LE) as usize] = entries;
            } else if matches!(header.sh_type(LE), elf::SHT_INIT_ARRAY | elf::SHT_FINI_ARRAY | elf::SHT_REL) {
                return unsupported("an object file has constructors, or relocations without addends");
            }
        }
        let places = vec![None; sections.len()];
        let mut input = Input { file, sections, symbols, relocations, places, frames: Frames::default() };
        if let Some((index, header)) = sections.section_by_name(LE, b".eh_frame") {
            input.frames = Frames::split(&input, header.data(LE, file)?, input.relocations[index.0])?;
        }
        Ok(input)
    }

    pub fn section(&self, index: usize) -> Result<Section<'a>, Error> {
        let header = self.sections.section(SectionIndex(index))?;
        let (name, flags) = (self.sections.section_name(LE, header)?, header.sh_flags(LE) as u32);
        let region = match () {
            () if flags & elf::SHF_COMPRESSED != 0 => None,
            () if flags & elf::SHF_ALLOC == 0 => name.starts_with(b".debug_").then_some(Region::Debug(name)),
            () if flags & elf::SHF_TLS != 0 => Some(Region::ThreadLocal),
            () if flags & elf::SHF_EXECINSTR != 0 => Some(Region::Code),
            () if header.sh_type(LE) == elf::SHT_NOBITS => Some(Region::Zeros),
            // Every address in these is known now, so nothing writes them when the program is loaded.
            () if flags & elf::SHF_WRITE == 0 || name.starts_with(b".data.rel.ro") => Some(Region::Constants),
            () => Some(Region::Data),
        };
        let (size, alignment) = (header.sh_size(LE), header.sh_addralign(LE));
        Ok(Section { region, bytes: header.data(LE, self.file)?, size, alignment })
    }

    pub fn symbol(&self, index: usize) -> Result<&'a Sym64<LE>, Error> {
        Ok(self.symbols.symbol(object::SymbolIndex(index))?)
    }

    /// The section that a symbol is defined in.
    pub fn section_of(&self, index: usize) -> Result<Option<usize>, Error> {
        let section = self.symbols.symbol_section(LE, self.symbol(index)?, object::SymbolIndex(index))?;
        Ok(section.map(|section| section.0))
    }

    /// Where a symbol is, if its section has been kept.
    pub fn place_of(&self, index: usize) -> Result<Option<Place<'a>>, Error> {
        let value = self.symbol(index)?.st_value.get(LE);
        Ok(self.section_of(index)?.and_then(|section| self.places[section]).map(|place| place.plus(value)))
    }
}
