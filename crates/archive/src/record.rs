//! Turns a value into bytes that any checker of the same modules can read, and back.

use apus_sema::{Checker, Step};
use apus_source::{FileId, Numbered, Span};
use apus_types::{DeclId, ModuleId, Program, Type};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

/// What the numbers in a value stand for. A module is its position among those in sight.
#[derive(Serialize, Deserialize)]
struct Legend {
    decls: Vec<(usize, Vec<Step>)>,
    files: Vec<FileName>,
}

#[derive(Serialize, Deserialize)]
enum FileName {
    /// That of `Span::NONE`.
    Nowhere,
    /// The file that has the text of the declaration with this number. Only this can name a synthesized file.
    OfDecl(usize),
    InModule {
        module: usize,
        position: usize,
    },
}

/// For the records of one module.
pub(crate) struct Codec<'a> {
    checker: &'a Checker<'a>,
    in_sight: Vec<ModuleId>,
}

impl<'a> Codec<'a> {
    pub fn new(checker: &'a Checker<'a>, in_sight: Vec<ModuleId>) -> Self {
        Codec { checker, in_sight }
    }

    /// Equal values give equal bytes. `None` if it mentions something that has no lasting name.
    pub fn encode(&self, value: &impl Serialize) -> Option<Vec<u8>> {
        let bytes = postcard::to_extend(value, Vec::with_capacity(256));
        let (decls, files) = take_numbered();
        let legend = Legend {
            files: files.into_iter().map(|file| self.name_file(file, &decls)).collect::<Option<_>>()?,
            decls: decls.into_iter().map(|decl| self.name_decl(decl)).collect::<Option<_>>()?,
        };
        let bytes = bytes.ok()?;
        let mut record = postcard::to_extend(&legend, Vec::with_capacity(bytes.len() + 64)).ok()?;
        record.extend(bytes);
        Some(record)
    }

    pub fn decode<T: DeserializeOwned>(&self, record: &[u8]) -> Option<T> {
        let (legend, bytes): (Legend, _) = postcard::take_from_bytes(record).ok()?;
        let find =
            |(module, path): &(usize, Vec<Step>)| self.checker.decl_at(*self.in_sight.get(*module)?, path);
        let decls: Vec<DeclId> = legend.decls.iter().map(find).collect::<Option<_>>()?;
        let files: Vec<FileId> =
            legend.files.iter().map(|name| self.find_file(name, &decls)).collect::<Option<_>>()?;
        decls.into_iter().for_each(Numbered::append);
        files.into_iter().for_each(Numbered::append);
        let value = postcard::from_bytes(bytes);
        take_numbered();
        value.ok()
    }

    fn name_decl(&self, decl: DeclId) -> Option<(usize, Vec<Step>)> {
        let module = self.checker.decl(decl).module;
        Some((self.in_sight.iter().position(|&it| it == module)?, self.checker.path_of(decl)?))
    }

    fn name_file(&self, file: FileId, decls: &[DeclId]) -> Option<FileName> {
        if file == Span::NONE.file {
            return Some(FileName::Nowhere);
        }
        let in_module = |(module, &id)| {
            let position = self.checker.files_of_module(id).iter().position(|&it| it == file)?;
            Some(FileName::InModule { module, position })
        };
        let of_decl = decls.iter().position(|&decl| self.checker.file_of_decl(decl) == file);
        of_decl.map(FileName::OfDecl).or_else(|| self.in_sight.iter().enumerate().find_map(in_module))
    }

    fn find_file(&self, name: &FileName, decls: &[DeclId]) -> Option<FileId> {
        match *name {
            FileName::Nowhere => Some(Span::NONE.file),
            FileName::OfDecl(number) => Some(self.checker.file_of_decl(*decls.get(number)?)),
            FileName::InModule { module, position } => {
                self.checker.files_of_module(*self.in_sight.get(module)?).get(position).copied()
            }
        }
    }
}

/// Leaves the thread's tables empty for the next record.
fn take_numbered() -> (Vec<DeclId>, Vec<FileId>) {
    Type::take_numbered();
    (DeclId::take_numbered(), FileId::take_numbered())
}
