//! The tables that tell the loader which libraries and symbols the executable needs.

use indexmap::{IndexMap, IndexSet};
use object::elf;
use object::write::StringId;
use object::write::elf::{Rel, SectionHeader, SectionIndex, Sym, Vernaux, Verneed, Writer};

use crate::exports::Export;
use crate::image::{BASE, Image, Place};
use crate::input::Relocation;

/// The entries of `.dynamic` besides those that name libraries.
const FIXED_ENTRIES: usize = 14;
/// The lower ones mean local, and global without a version.
const FIRST_VERSION: usize = 2;
const RELOCATION_BYTES: u64 = size_of::<Relocation>() as u64;

#[derive(Clone, Copy)]
pub(crate) struct Import<'a> {
    pub export: Export<'a>,
    /// Where the loader puts its address.
    pub slot: Option<Place<'a>>,
    /// The stub of a function, or the executable's own copy of a variable.
    pub stand_in: Option<Place<'a>>,
    /// The loader fills in the copy, under one of the variable's names.
    pub is_copied: bool,
}

/// Those in the read-only part of the file, by their addresses.
pub(crate) struct Tables<'a> {
    libraries: IndexSet<&'a [u8]>,
    /// By library. Versions are numbered in this order.
    versions: IndexMap<&'a [u8], IndexSet<&'a [u8]>>,
    relocation_count: usize,
    relocations_name: StringId,
    hash: u64,
    symbols: u64,
    names: u64,
    symbol_versions: u64,
    needed_versions: u64,
    relocations: u64,
}

impl<'a> Tables<'a> {
    pub fn reserve(writer: &mut Writer<'a>, imports: &[Import<'a>]) -> Self {
        let libraries: IndexSet<_> = imports.iter().map(|import| import.export.library).collect();
        let mut versions: IndexMap<_, IndexSet<_>> = IndexMap::new();
        writer.reserve_null_dynamic_symbol_index();
        for &Import { export: Export { library, name, version, .. }, .. } in imports {
            writer.reserve_dynamic_symbol_index();
            for text in [library, name].into_iter().chain(version) {
                writer.add_dynamic_string(text);
            }
            if let Some(version) = version {
                versions.entry(library).or_default().insert(version);
            }
        }
        writer.reserve_hash_section_index();
        writer.reserve_dynsym_section_index();
        writer.reserve_dynstr_section_index();
        writer.reserve_gnu_versym_section_index();
        writer.reserve_gnu_verneed_section_index();
        writer.reserve_section_index();

        let symbol_count = writer.dynamic_symbol_count();
        let version_count = versions.values().map(IndexSet::len).sum();
        let relocation_count = imports.iter().flat_map(Import::relocations).count();
        Tables {
            relocations_name: writer.add_section_name(b".rela.dyn"),
            hash: BASE + writer.reserve_hash(symbol_count, symbol_count) as u64,
            symbols: BASE + writer.reserve_dynsym() as u64,
            names: BASE + writer.reserve_dynstr() as u64,
            symbol_versions: BASE + writer.reserve_gnu_versym() as u64,
            needed_versions: BASE + writer.reserve_gnu_verneed(versions.len(), version_count) as u64,
            relocations: BASE + writer.reserve_relocations(relocation_count, true) as u64,
            libraries,
            versions,
            relocation_count,
        }
    }

    fn version_number(&self, library: &[u8], version: &[u8]) -> u16 {
        let all = self.versions.iter().flat_map(|(&library, all)| all.iter().map(move |&it| (library, it)));
        (FIRST_VERSION + all.take_while(|&other| other != (library, version)).count()) as u16
    }

    /// `zeros` is the section that has the copies of variables.
    pub fn write(&self, writer: &mut Writer<'a>, image: &Image<'a>, zeros: Option<SectionIndex>) {
        let (imports, count) = (&image.imports, writer.dynamic_symbol_count());
        let hash = |index: u32| Some(elf::hash(imports.get((index as usize).checked_sub(1)?)?.export.name));
        writer.write_hash(count, count, hash);

        writer.write_null_dynamic_symbol();
        for &Import { export, stand_in, .. } in imports {
            let copy = stand_in.filter(|_| !export.is_function);
            writer.write_dynamic_symbol(&Sym {
                name: Some(writer.get_dynamic_string(export.name)),
                section: copy.and(zeros),
                st_info: elf::STB_GLOBAL << 4
                    | if export.is_function { elf::STT_FUNC } else { elf::STT_OBJECT },
                st_other: elf::STV_DEFAULT,
                st_shndx: elf::SHN_UNDEF,
                st_value: copy.map_or(0, |copy| image.address(copy)),
                st_size: copy.map_or(0, |_| export.size),
            });
        }
        writer.write_dynstr();

        writer.write_null_gnu_versym();
        for Import { export, .. } in imports {
            let number = export.version.map(|version| self.version_number(export.library, version));
            writer.write_gnu_versym(number.unwrap_or(elf::VER_NDX_GLOBAL));
        }
        writer.write_align_gnu_verneed();
        for (library, versions) in &self.versions {
            let (file, aux_count) = (writer.get_dynamic_string(library), versions.len() as u16);
            writer.write_gnu_verneed(&Verneed { version: elf::VER_NEED_CURRENT, aux_count, file });
            for version in versions {
                let (name, index) =
                    (writer.get_dynamic_string(version), self.version_number(library, version));
                writer.write_gnu_vernaux(&Vernaux { flags: 0, index, name });
            }
        }

        writer.write_align_relocation();
        for (r_sym, import) in (1..).zip(imports) {
            for (r_type, place) in import.relocations() {
                writer.write_relocation(
                    true,
                    &Rel { r_offset: image.address(place), r_sym, r_type, r_addend: 0 },
                );
            }
        }
    }

    /// The length of `.dynamic`, which the loader writes to and so lies apart.
    pub fn entry_count(&self) -> usize {
        self.libraries.len() + FIXED_ENTRIES
    }

    pub fn write_entries(&self, writer: &mut Writer<'a>) {
        writer.write_align_dynamic();
        for library in &self.libraries {
            writer.write_dynamic_string(elf::DT_NEEDED, writer.get_dynamic_string(library));
        }
        let entries: [_; FIXED_ENTRIES] = [
            (elf::DT_HASH, self.hash),
            (elf::DT_SYMTAB, self.symbols),
            (elf::DT_SYMENT, size_of::<elf::Sym64<object::LittleEndian>>() as u64),
            (elf::DT_STRTAB, self.names),
            (elf::DT_STRSZ, writer.dynstr_len() as u64),
            (elf::DT_VERSYM, self.symbol_versions),
            (elf::DT_VERNEED, self.needed_versions),
            (elf::DT_VERNEEDNUM, self.versions.len() as u64),
            (elf::DT_RELA, self.relocations),
            (elf::DT_RELASZ, self.relocation_count as u64 * RELOCATION_BYTES),
            (elf::DT_RELAENT, RELOCATION_BYTES),
            (elf::DT_FLAGS, elf::DF_BIND_NOW.into()),
            // Where a debugger finds the list of loaded libraries.
            (elf::DT_DEBUG, 0),
            (elf::DT_NULL, 0),
        ];
        entries.into_iter().for_each(|(tag, value)| writer.write_dynamic(tag, value));
    }

    pub fn write_section_headers(&self, writer: &mut Writer) {
        writer.write_hash_section_header(self.hash);
        writer.write_dynsym_section_header(self.symbols, 1);
        writer.write_dynstr_section_header(self.names);
        writer.write_gnu_versym_section_header(self.symbol_versions);
        writer.write_gnu_verneed_section_header(self.needed_versions);
        let symbols = writer.dynsym_index();
        writer.write_section_header(&SectionHeader {
            name: Some(self.relocations_name),
            sh_type: elf::SHT_RELA,
            sh_flags: elf::SHF_ALLOC.into(),
            sh_addr: self.relocations,
            sh_offset: self.relocations - BASE,
            sh_size: self.relocation_count as u64 * RELOCATION_BYTES,
            sh_link: symbols.0,
            sh_info: 0,
            sh_addralign: 8,
            sh_entsize: RELOCATION_BYTES,
        });
    }
}

impl<'a> Import<'a> {
    fn relocations(&self) -> impl Iterator<Item = (u32, Place<'a>)> {
        let copy = self.stand_in.filter(|_| self.is_copied).map(|place| (elf::R_X86_64_COPY, place));
        self.slot.map(|slot| (elf::R_X86_64_GLOB_DAT, slot)).into_iter().chain(copy)
    }
}
