//! Lays out code and data in an ELF object file.

use apus_lir::{Data, DataId, FunctionId, Linkage, Location, Symbol};
use cranelift_entity::SecondaryMap;
use object::write::{self, Object, SectionId, StandardSection, SymbolId, SymbolSection};
use object::{
    Architecture, BinaryFormat, Endianness, RelocationFlags, SectionKind, SymbolFlags, SymbolKind,
    SymbolScope, elf,
};
use rustc_hash::FxHashMap;

use crate::code::{Code, Reference, Relocation};
use crate::{Error, Job, dwarf};

const FUNCTION_ALIGNMENT: u32 = 16;

/// A function, and where it starts in the section of code.
pub(crate) struct Placed<'a> {
    pub id: FunctionId,
    pub offset: u64,
    pub code: &'a Code,
}

impl Placed<'_> {
    pub fn end(&self) -> u64 {
        self.offset + self.code.bytes.len() as u64
    }

    /// The start and the end of the code for each location.
    pub fn rows(&self) -> impl Iterator<Item = (u64, u64, Location)> {
        let rows =
            self.code.lines.iter().map(|&(start, location)| (self.offset + u64::from(start), location));
        let ends = rows.clone().skip(1).map(|(start, _)| start).chain([self.end()]);
        rows.zip(ends).map(|((start, location), end)| (start, end, location))
    }
}

pub(crate) struct Writer<'a> {
    pub job: &'a Job<'a>,
    pub object: Object<'a>,
    pub text: SectionId,
    function_offsets: SecondaryMap<FunctionId, u64>,
    data_places: SecondaryMap<DataId, Option<(SectionId, u64)>>,
    /// The symbols of imports and of thread-local objects. All else is reached from the start of its section.
    imports: FxHashMap<&'a str, SymbolId>,
    thread_locals: FxHashMap<DataId, SymbolId>,
}

pub(crate) fn write(job: &Job, functions: &[(FunctionId, Code)]) -> Result<Vec<u8>, Error> {
    let mut object = Object::new(BinaryFormat::Elf, Architecture::X86_64, Endianness::Little);
    let text = object.section_id(StandardSection::Text);
    // Without this note the linker makes the stack executable.
    object.add_section(Vec::new(), b".note.GNU-stack".to_vec(), SectionKind::Other);
    let mut writer = Writer {
        job,
        object,
        text,
        function_offsets: SecondaryMap::new(),
        data_places: SecondaryMap::new(),
        imports: FxHashMap::default(),
        thread_locals: FxHashMap::default(),
    };
    let placed: Vec<Placed> = functions.iter().map(|(id, code)| writer.place_function(*id, code)).collect();
    let data = || job.module.data().filter(|(_, data)| data.linkage != Linkage::Import);
    data().for_each(|(id, data)| writer.place_data(id, data));
    for function in &placed {
        function.code.relocations.iter().try_for_each(|it| writer.relocate_code(function.offset, it))?;
    }
    data().try_for_each(|(id, data)| writer.relocate_data(id, data))?;
    dwarf::write(&mut writer, &placed)?;
    writer.object.write().map_err(Error::from_cause)
}

impl<'a> Writer<'a> {
    fn place_function<'c>(&mut self, id: FunctionId, code: &'c Code) -> Placed<'c> {
        let alignment = code.alignment.max(FUNCTION_ALIGNMENT);
        let offset = self.object.append_section_data(self.text, &code.bytes, alignment.into());
        self.function_offsets[id] = offset;
        let function = &self.job.module[id];
        self.define(
            &function.name,
            function.linkage,
            SymbolKind::Text,
            (self.text, offset),
            code.bytes.len() as u64,
        );
        Placed { id, offset, code }
    }

    fn place_data(&mut self, id: DataId, data: &Data) {
        let bytes = data.contents.bytes();
        let has_addresses = data.contents.relocations().next().is_some();
        let is_zero = !has_addresses && bytes.iter().all(|&byte| byte == 0);
        let section = self.object.section_id(match (data.thread_local, data.mutable) {
            (true, _) if is_zero => StandardSection::UninitializedTls,
            (true, _) => StandardSection::Tls,
            (false, true) if is_zero => StandardSection::UninitializedData,
            (false, true) => StandardSection::Data,
            (false, false) => StandardSection::ReadOnlyData,
        });
        // An object without bytes still needs an address of its own.
        let (size, alignment) = (data.contents.size().max(1), data.alignment.into());
        let offset = if self.object.section(section).is_bss() {
            self.object.append_section_bss(section, size, alignment)
        } else {
            let offset = self.object.append_section_data(section, bytes, alignment);
            self.object.append_section_data(section, &vec![0; size as usize - bytes.len()], 1);
            offset
        };
        self.data_places[id] = Some((section, offset));
        if data.thread_local {
            let symbol = self.define(&data.name, data.linkage, SymbolKind::Tls, (section, offset), size);
            self.thread_locals.insert(id, symbol);
        } else if !data.mergeable {
            self.define(&data.name, data.linkage, SymbolKind::Data, (section, offset), size);
        }
    }

    fn define(
        &mut self,
        name: &str,
        linkage: Linkage,
        kind: SymbolKind,
        (section, offset): (SectionId, u64),
        size: u64,
    ) -> SymbolId {
        self.object.add_symbol(write::Symbol {
            value: offset,
            size,
            scope: if linkage == Linkage::Export { SymbolScope::Dynamic } else { SymbolScope::Compilation },
            section: SymbolSection::Section(section),
            ..undefined_symbol(name, kind)
        })
    }

    fn import(&mut self, name: &'a str, kind: SymbolKind) -> (SymbolId, i64) {
        (*self.imports.entry(name).or_insert_with(|| self.object.add_symbol(undefined_symbol(name, kind))), 0)
    }

    /// The address of `symbol`, as a symbol of the file and an offset from it.
    pub fn address(&mut self, symbol: Symbol) -> (SymbolId, i64) {
        let module = self.job.module;
        let (section, offset) = match symbol {
            Symbol::Function(id) if module[id].linkage == Linkage::Import => {
                return self.import(&module[id].name, SymbolKind::Text);
            }
            Symbol::Function(id) => (self.text, self.function_offsets[id]),
            Symbol::Data(id) => match (self.data_places[id], module[id].thread_local) {
                (None, true) => return self.import(&module[id].name, SymbolKind::Tls),
                (None, false) => return self.import(&module[id].name, SymbolKind::Data),
                (Some(_), true) => return (self.thread_locals[&id], 0),
                (Some(place), false) => place,
            },
        };
        (self.object.section_symbol(section), offset as i64)
    }

    fn relocate_code(&mut self, start: u64, relocation: &Relocation) -> Result<(), Error> {
        let offset = start + u64::from(relocation.offset);
        let ((symbol, distance), kind) = match relocation.target {
            Reference::Symbol(Symbol::Function(id)) if self.job.module[id].linkage != Linkage::Import => {
                let distance = self.function_offsets[id] as i64 + relocation.addend - offset as i64;
                let field = &mut self.object.section_mut(self.text).data_mut()[offset as usize..][..4];
                field.copy_from_slice(&(distance as i32).to_le_bytes());
                return Ok(());
            }
            Reference::Symbol(symbol @ Symbol::Function(_)) => (self.address(symbol), elf::R_X86_64_PLT32),
            Reference::Symbol(symbol) => (self.address(symbol), elf::R_X86_64_PC32),
            Reference::Library(name) => (self.import(name, SymbolKind::Text), elf::R_X86_64_PLT32),
            Reference::ThreadOffset(symbol) => (self.address(symbol), elf::R_X86_64_TPOFF32),
            Reference::ThreadPointer => return Ok(()),
        };
        self.relocate((self.text, offset), kind, (symbol, distance + relocation.addend))
    }

    fn relocate_data(&mut self, id: DataId, data: &Data) -> Result<(), Error> {
        let Some((section, start)) = self.data_places[id] else { return Ok(()) };
        data.contents.relocations().try_for_each(|(offset, relocation)| {
            let (symbol, distance) = self.address(relocation.symbol);
            self.relocate((section, start + offset), elf::R_X86_64_64, (symbol, distance + relocation.addend))
        })
    }

    pub fn relocate(
        &mut self,
        (section, offset): (SectionId, u64),
        r_type: u32,
        (symbol, addend): (SymbolId, i64),
    ) -> Result<(), Error> {
        let relocation = write::Relocation { offset, symbol, addend, flags: RelocationFlags::Elf { r_type } };
        self.object.add_relocation(section, relocation).map_err(Error::from_cause)
    }
}

fn undefined_symbol(name: &str, kind: SymbolKind) -> write::Symbol {
    write::Symbol {
        name: name.replace(char::is_control, "?").into_bytes(),
        value: 0,
        size: 0,
        kind,
        scope: SymbolScope::Dynamic,
        weak: false,
        section: SymbolSection::Undefined,
        flags: SymbolFlags::None,
    }
}
