//! A module: the functions and data objects that become one object file.

use std::ops::{Index, IndexMut};

use cranelift_entity::{PrimaryMap, entity_impl};
use rustc_hash::FxHashMap;

use crate::debug::DebugInfo;
use crate::{Body, Contents, Data, Family, Function};

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct FunctionId(u32);
entity_impl!(FunctionId, "function");

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct DataId(u32);
entity_impl!(DataId, "data");

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct FamilyId(u32);
entity_impl!(FamilyId, "family");

/// A source file that locations refer to.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct FileId(u32);
entity_impl!(FileId, "file");

/// Something with an address at link time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Symbol {
    Function(FunctionId),
    Data(DataId),
}

impl From<FunctionId> for Symbol {
    fn from(function: FunctionId) -> Self {
        Symbol::Function(function)
    }
}

impl From<DataId> for Symbol {
    fn from(data: DataId) -> Self {
        Symbol::Data(data)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Linkage {
    /// Defined here and seen only here. Its name is any text and need not be unique.
    Internal,
    /// Defined here and seen by the linker under exactly its name.
    Export,
    /// Defined elsewhere under exactly its name.
    Import,
}

#[derive(Default)]
pub struct Module {
    pub debug: DebugInfo,
    functions: PrimaryMap<FunctionId, Function>,
    data: PrimaryMap<DataId, Data>,
    families: PrimaryMap<FamilyId, Family>,
    files: PrimaryMap<FileId, String>,
    file_ids: FxHashMap<String, FileId>,
    linked: FxHashMap<String, Symbol>,
    strings: FxHashMap<Vec<u8>, DataId>,
}

impl Module {
    /// Adds a function. Importing a name again gives the first declaration.
    pub fn declare_function(&mut self, function: Function) -> FunctionId {
        if function.linkage != Linkage::Internal {
            if let Some(&Symbol::Function(known)) = self.linked.get(&function.name) {
                return known;
            }
            self.linked.insert(function.name.clone(), self.functions.next_key().into());
        }
        self.functions.push(function)
    }

    pub fn define_function(&mut self, function: FunctionId, body: Body) {
        self.functions[function].body = Some(body);
    }

    /// Adds a data object. Its contents may be set later, so objects can point at each other.
    /// Importing a name again gives the first declaration.
    pub fn declare_data(&mut self, data: Data) -> DataId {
        if data.linkage != Linkage::Internal {
            if let Some(&Symbol::Data(known)) = self.linked.get(&data.name) {
                return known;
            }
            self.linked.insert(data.name.clone(), self.data.next_key().into());
        }
        self.data.push(data)
    }

    pub fn define_data(&mut self, data: DataId, contents: Contents) {
        self.data[data].contents = contents;
    }

    /// Adds a family of callees, which has no members yet.
    pub fn declare_family(&mut self, is_complete: bool) -> FamilyId {
        self.families.push(Family { members: Vec::new(), is_complete })
    }

    pub fn add_member(&mut self, family: FamilyId, function: FunctionId) {
        self.families[family].add(function);
    }

    /// A constant that holds `text` and then a zero byte. Equal texts share one.
    pub fn string(&mut self, text: impl AsRef<[u8]>) -> DataId {
        let text = text.as_ref();
        if let Some(&known) = self.strings.get(text) {
            return known;
        }
        let mut contents = Contents::zeroed(text.len() as u64 + 1);
        contents.set_bytes(0, text);
        let data = self.data.push(Data { mergeable: true, ..Data::constant("string", 1, contents) });
        self.strings.insert(text.to_vec(), data);
        data
    }

    /// The id of the source file at `path`.
    pub fn file(&mut self, path: &str) -> FileId {
        if let Some(&known) = self.file_ids.get(path) {
            return known;
        }
        let file = self.files.push(path.to_owned());
        self.file_ids.insert(path.to_owned(), file);
        file
    }

    pub fn functions(&self) -> impl Iterator<Item = (FunctionId, &Function)> {
        self.functions.iter()
    }

    pub fn data(&self) -> impl Iterator<Item = (DataId, &Data)> {
        self.data.iter()
    }

    pub fn first_file(&self) -> Option<FileId> {
        self.files.keys().next()
    }

    pub fn path(&self, file: FileId) -> &str {
        &self.files[file]
    }
}

impl Index<FunctionId> for Module {
    type Output = Function;

    fn index(&self, function: FunctionId) -> &Function {
        &self.functions[function]
    }
}

impl IndexMut<FunctionId> for Module {
    fn index_mut(&mut self, function: FunctionId) -> &mut Function {
        &mut self.functions[function]
    }
}

impl Index<DataId> for Module {
    type Output = Data;

    fn index(&self, data: DataId) -> &Data {
        &self.data[data]
    }
}

impl IndexMut<DataId> for Module {
    fn index_mut(&mut self, data: DataId) -> &mut Data {
        &mut self.data[data]
    }
}

impl Index<FamilyId> for Module {
    type Output = Family;

    fn index(&self, family: FamilyId) -> &Family {
        &self.families[family]
    }
}
