//! Gives the image its addresses, and writes it as an ELF file.
//!
//! ```text
//! | headers, loader's tables, constants | code | .dynamic, thread-locals, slots | data, zeros | symbols, debug
//! |              read only              | run  |     read only once loaded      |  writable   |  not loaded
//! ```

use std::collections::BTreeMap;
use std::ops::Range;

use object::write::StringId;
use object::write::elf::{FileHeader, ProgramHeader, SectionHeader, SectionIndex, Sym, Writer};
use object::{Endianness, elf};

use crate::dynamic::Tables;
use crate::image::{BASE, Image, Place, Region};
use crate::{Error, LOADER};

const PAGE: usize = 0x1000;
const SEGMENT_COUNT: usize = 10;

struct Section {
    index: SectionIndex,
    name: StringId,
    offset: usize,
}

struct Layout<'a> {
    tables: Tables<'a>,
    /// Addresses.
    dynamic: Range<u64>,
    sections: BTreeMap<Region<'a>, Section>,
}

pub(crate) fn write_executable<'a>(mut image: Image<'a>, bytes: &'a mut Vec<u8>) -> Result<(), Error> {
    image.add(Region::Interpreter, format!("{LOADER}\0").as_bytes(), 1);
    for region in [Region::ThreadLocal, Region::Slots, Region::Zeros] {
        image.add_zeros(region, 0, 8);
    }
    // ELF wants the local ones first.
    let is_local = |info: u8| info >> 4 == elf::STB_LOCAL;
    image.symbols.sort_by_key(|symbol| !is_local(symbol.info));

    let mut writer = Writer::new(Endianness::Little, true, bytes);
    let layout = lay_out(&mut writer, &mut image);
    let names = reserve_symbols(&mut writer, &image);
    image.apply_fixups()?;

    let header = FileHeader {
        os_abi: elf::ELFOSABI_NONE,
        abi_version: 0,
        e_type: elf::ET_EXEC,
        e_machine: elf::EM_X86_64,
        e_entry: image.regions[&Region::Code].address,
        e_flags: 0,
    };
    writer.write_file_header(&header).map_err(|error| Error::Unsupported(error.to_string()))?;
    writer.write_align_program_headers();
    segments(&image, &layout).iter().for_each(|segment| writer.write_program_header(segment));
    layout.tables.write(&mut writer, &image, Some(layout.sections[&Region::Zeros].index));
    for (&region, section) in &layout.sections {
        if region == Region::ThreadLocal {
            writer.pad_until((layout.dynamic.start - BASE) as usize);
            layout.tables.write_entries(&mut writer);
        }
        writer.pad_until(section.offset);
        writer.write(&image.regions[&region].bytes);
    }
    write_symbols(&mut writer, &image, &layout, &names);
    write_section_headers(&mut writer, &image, &layout);
    let local_count = image.symbols.partition_point(|symbol| is_local(symbol.info));
    writer.write_symtab_section_header(1 + local_count as u32);
    writer.write_strtab_section_header();
    writer.write_shstrtab_section_header();
    Ok(())
}

fn lay_out<'a>(writer: &mut Writer<'a>, image: &mut Image<'a>) -> Layout<'a> {
    writer.reserve_file_header();
    writer.reserve_program_headers(SEGMENT_COUNT as u32);
    writer.reserve_null_section_index();
    let tables = Tables::reserve(writer, &image.imports);
    let (mut dynamic, mut sections, mut end) = (0..0, BTreeMap::new(), 0);
    for (&region, contents) in &mut image.regions {
        if matches!(region, Region::Code | Region::ThreadLocal | Region::Data) {
            writer.reserve(0, PAGE);
        }
        if region == Region::ThreadLocal {
            writer.reserve_dynamic_section_index();
            dynamic = BASE + writer.reserve_dynamic(tables.entry_count()) as u64
                ..BASE + writer.reserved_len() as u64;
        }
        if region == Region::End {
            contents.address = end;
            continue;
        }
        let offset = writer.reserve(contents.bytes.len(), contents.alignment as usize);
        if !matches!(region, Region::Debug(_)) {
            contents.address = BASE + offset as u64;
            end = contents.address + contents.size;
        }
        let (index, name) = (writer.reserve_section_index(), writer.add_section_name(describe(region).0));
        sections.insert(region, Section { index, name, offset });
    }
    Layout { tables, dynamic, sections }
}

/// The name and flags of a region's section.
fn describe(region: Region<'_>) -> (&[u8], u32) {
    const WRITABLE: u32 = elf::SHF_ALLOC | elf::SHF_WRITE;
    match region {
        Region::Interpreter => (b".interp", elf::SHF_ALLOC),
        Region::Constants => (b".rodata", elf::SHF_ALLOC),
        Region::FrameIndex => (b".eh_frame_hdr", elf::SHF_ALLOC),
        Region::Frames => (b".eh_frame", elf::SHF_ALLOC),
        Region::Code => (b".text", elf::SHF_ALLOC | elf::SHF_EXECINSTR),
        Region::ThreadLocal => (b".tdata", WRITABLE | elf::SHF_TLS),
        Region::Slots => (b".got", WRITABLE),
        Region::Data => (b".data", WRITABLE),
        Region::Zeros => (b".bss", WRITABLE),
        Region::Debug(name) => (name, 0),
        Region::Absolute | Region::End => unreachable!("{region:?} has no section"),
    }
}

fn segments(image: &Image, layout: &Layout) -> [ProgramHeader; SEGMENT_COUNT] {
    let start = |region| image.address(Place { region, offset: 0 });
    let range = |region| start(region)..start(region) + image.regions[&region].size;
    let segment = |p_type, p_flags, Range { start, end }: Range<u64>, p_align| ProgramHeader {
        p_type,
        p_flags,
        p_offset: start.saturating_sub(BASE),
        p_vaddr: start,
        p_paddr: start,
        p_filesz: end - start,
        p_memsz: end - start,
        p_align,
    };
    let (read, write, page) = (elf::PF_R, elf::PF_R | elf::PF_W, PAGE as u64);
    let headers = BASE + size_of::<crate::Elf>() as u64;
    let headers_size = size_of::<[elf::ProgramHeader64<Endianness>; SEGMENT_COUNT]>() as u64;
    let variables = segment(elf::PT_LOAD, write, layout.dynamic.start..start(Region::Zeros), page);
    [
        segment(elf::PT_PHDR, read, headers..headers + headers_size, 8),
        segment(elf::PT_INTERP, read, range(Region::Interpreter), 1),
        segment(elf::PT_LOAD, read, BASE..range(Region::Frames).end, page),
        segment(elf::PT_LOAD, read | elf::PF_X, range(Region::Code), page),
        ProgramHeader { p_memsz: start(Region::End) - layout.dynamic.start, ..variables },
        segment(elf::PT_DYNAMIC, write, layout.dynamic.clone(), 8),
        segment(elf::PT_TLS, read, range(Region::ThreadLocal), image.regions[&Region::ThreadLocal].alignment),
        segment(elf::PT_GNU_EH_FRAME, read, range(Region::FrameIndex), 4),
        segment(elf::PT_GNU_STACK, write, 0..0, 16),
        segment(elf::PT_GNU_RELRO, read, layout.dynamic.start..start(Region::Data), 1),
    ]
}

/// Also reserves all that follows them, and gives their names.
fn reserve_symbols<'a>(writer: &mut Writer<'a>, image: &Image<'a>) -> Vec<Option<StringId>> {
    writer.reserve_null_symbol_index();
    let mut names = Vec::new();
    for symbol in &image.symbols {
        writer.reserve_symbol_index(None);
        names.push((!symbol.name.is_empty()).then(|| writer.add_string(symbol.name)));
    }
    writer.reserve_symtab_section_index();
    writer.reserve_strtab_section_index();
    writer.reserve_shstrtab_section_index();
    writer.reserve_symtab();
    writer.reserve_strtab();
    writer.reserve_shstrtab();
    writer.reserve_section_headers();
    names
}

fn write_symbols(writer: &mut Writer, image: &Image, layout: &Layout, names: &[Option<StringId>]) {
    writer.write_null_symbol();
    for (symbol, &name) in image.symbols.iter().zip(names) {
        writer.write_symbol(&Sym {
            name,
            section: Some(layout.sections[&symbol.place.region].index),
            st_info: symbol.info,
            st_other: elf::STV_DEFAULT,
            st_shndx: 0,
            st_value: image.address(symbol.place),
            st_size: symbol.size,
        });
    }
    writer.write_strtab();
    writer.write_shstrtab();
}

fn write_section_headers(writer: &mut Writer, image: &Image, layout: &Layout) {
    writer.write_null_section_header();
    layout.tables.write_section_headers(writer);
    for (&region, section) in &layout.sections {
        if region == Region::ThreadLocal {
            writer.write_dynamic_section_header(layout.dynamic.start);
        }
        let contents = &image.regions[&region];
        writer.write_section_header(&SectionHeader {
            name: Some(section.name),
            sh_type: if region == Region::Zeros { elf::SHT_NOBITS } else { elf::SHT_PROGBITS },
            sh_flags: describe(region).1.into(),
            sh_addr: contents.address,
            sh_offset: section.offset as u64,
            sh_size: contents.size,
            sh_link: 0,
            sh_info: 0,
            sh_addralign: contents.alignment,
            sh_entsize: 0,
        });
    }
}
