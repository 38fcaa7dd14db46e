//! Finds the definition of each name, reading archive members and shared libraries only when they are needed.

use std::path::PathBuf;

use object::LittleEndian as LE;
use object::read::archive::{ArchiveFile, ArchiveOffset};
use object::read::elf::Sym;
use rustc_hash::FxHashMap;

use crate::exports::{Export, Exports, LibraryFile};
use crate::input::Input;
use crate::{Error, unsupported};

pub(crate) enum Definition<'a> {
    /// The numbers of an input and of a symbol in it.
    Own(usize, usize),
    Shared(Export<'a>),
}

pub(crate) struct Symbols<'a> {
    /// The objects, and then the members of the archive that have been needed.
    pub inputs: Vec<Input<'a>>,
    globals: FxHashMap<&'a [u8], (usize, usize)>,
    archive: &'a [u8],
    members: FxHashMap<&'a [u8], u64>,
    unread: &'a [(&'a PathBuf, LibraryFile)],
    libraries: Vec<Exports<'a>>,
}

impl<'a> Symbols<'a> {
    pub fn new(
        objects: &'a [Vec<u8>],
        archive: &'a [u8],
        libraries: &'a [(&'a PathBuf, LibraryFile)],
    ) -> Result<Self, Error> {
        let mut members = FxHashMap::default();
        for symbol in ArchiveFile::parse(archive)?.symbols()?.into_iter().flatten() {
            let symbol = symbol?;
            members.entry(symbol.name()).or_insert(symbol.offset().0);
        }
        let (inputs, globals) = Default::default();
        let mut symbols =
            Self { inputs, globals, archive, members, unread: libraries, libraries: Vec::new() };
        objects.iter().try_for_each(|object| symbols.add(object))?;
        Ok(symbols)
    }

    fn add(&mut self, object: &'a [u8]) -> Result<(), Error> {
        let input = Input::parse(object)?;
        for (index, symbol) in input.symbols.enumerate() {
            if symbol.is_local() || symbol.is_undefined(LE) {
                continue;
            }
            let (name, own) = (input.symbols.symbol_name(LE, symbol)?, (self.inputs.len(), index.0));
            if *self.globals.entry(name).or_insert(own) != own && !symbol.is_weak() {
                return unsupported(format!("'{}' is defined twice", name.escape_ascii()));
            }
        }
        self.inputs.push(input);
        Ok(())
    }

    pub fn find(&mut self, name: &[u8]) -> Result<Option<Definition<'a>>, Error> {
        if !self.globals.contains_key(name)
            && let Some(offset) = self.members.remove(name)
        {
            self.add(ArchiveFile::parse(self.archive)?.member(ArchiveOffset(offset))?.data(self.archive)?)?;
        }
        if let Some(&(input, symbol)) = self.globals.get(name) {
            return Ok(Some(Definition::Own(input, symbol)));
        }
        loop {
            let found = self.libraries.iter().find_map(|library| library.get(name));
            match found.is_none().then(|| self.unread.split_off_first()).flatten() {
                Some((path, file)) => self.libraries.push(Exports::read(path, file)?),
                None => return Ok(found.map(Definition::Shared)),
            }
        }
    }

    pub fn aliases(&self, variable: Export) -> Vec<Export<'a>> {
        let library = self.libraries.iter().find(|library| library.get(variable.name).is_some());
        library.map_or(Vec::new(), |library| library.aliases(variable))
    }
}
