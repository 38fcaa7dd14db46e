//! The symbols of the system's shared libraries.

use std::fs::File;
use std::path::Path;

use object::read::elf::{FileHeader, SectionHeader, Sym, VersionIndex};
use object::{LittleEndian as LE, ReadCache, SectionIndex, elf};
use rustc_hash::FxHashMap;

use crate::{Elf, Error};

/// Reads only the parts of a file that are asked for.
pub(crate) type LibraryFile = ReadCache<File>;

#[derive(Clone, Copy)]
pub(crate) struct Export<'a> {
    pub library: &'a [u8],
    pub name: &'a [u8],
    pub version: Option<&'a [u8]>,
    pub is_function: bool,
    pub address: u64,
    pub size: u64,
}

/// The default version of each function and variable.
pub(crate) struct Exports<'a>(FxHashMap<&'a [u8], Export<'a>>);

impl<'a> Exports<'a> {
    /// The file's name must be the one that the loader finds it by.
    pub fn read(path: &'a Path, file: &'a LibraryFile) -> Result<Self, Error> {
        let library = path.file_name().unwrap_or_default().as_encoded_bytes();
        let sections = Elf::parse(file)?.sections(LE, file)?;
        let symbols = sections.symbols(LE, file, elf::SHT_DYNSYM)?;
        let versions = sections.versions(LE, file)?.unwrap_or_default();
        // In one piece, where the symbol table would read each name by itself.
        let names = sections.section(SectionIndex(symbols.string_section().0))?.data(LE, file)?;
        let names = object::StringTable::new(names, 0, names.len() as u64);

        let mut exports = FxHashMap::with_capacity_and_hasher(symbols.len(), Default::default());
        for (index, symbol) in symbols.enumerate() {
            let version: VersionIndex = versions.version_index(LE, index);
            let is_function = matches!(symbol.st_type(), elf::STT_FUNC | elf::STT_GNU_IFUNC);
            let is_usable = is_function || symbol.st_type() == elf::STT_OBJECT;
            if is_usable && !symbol.is_undefined(LE) && !symbol.is_local() && !version.is_hidden() {
                let (name, address, size) =
                    (symbol.name(LE, names)?, symbol.st_value(LE), symbol.st_size(LE));
                let version = versions.version(version)?.map(|version| version.name());
                exports.insert(name, Export { library, name, version, is_function, address, size });
            }
        }
        Ok(Self(exports))
    }

    pub fn get(&self, name: &[u8]) -> Option<Export<'a>> {
        self.0.get(name).copied()
    }

    /// The other names of a variable, such as `__environ` for `environ`.
    pub fn aliases(&self, variable: Export) -> Vec<Export<'a>> {
        let is_alias = |it: &&Export| it.address == variable.address && it.name != variable.name;
        let mut aliases: Vec<_> = self.0.values().filter(is_alias).copied().collect();
        aliases.sort_by_key(|alias| alias.name);
        aliases
    }
}
