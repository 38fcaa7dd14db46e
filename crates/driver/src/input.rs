//! Reads source files, which must be UTF-8.

use std::fs::{File, Metadata};
use std::io::{self, Read};
use std::os::unix::fs::MetadataExt;
use std::path::Path;

use apus_source::{Diagnostic, FileId, SourceFile};

use crate::{Compiler, Failure};

/// What two paths share when they lead to one file, through whatever links.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Inode(u64, u64);

impl Inode {
    pub(crate) fn of(file: &Metadata) -> Self {
        Self(file.dev(), file.ino())
    }
}

impl Compiler {
    /// Reads a file of the program.
    pub fn add_file(&mut self, path: &Path) -> Result<(), Failure> {
        if self.has_read(path) {
            return Err(Failure::RepeatedInput(path.into()));
        }
        let file = self.read_source(path)?;
        self.files.push(file);
        Ok(())
    }

    pub(crate) fn has_read(&self, path: &Path) -> bool {
        path.metadata().is_ok_and(|file| self.inputs.contains(&Inode::of(&file)))
    }

    pub(crate) fn read_source(&mut self, path: &Path) -> Result<FileId, Failure> {
        let contents = read(path).map_err(|cause| Failure::Unreadable { path: path.into(), cause })?;
        let (inode, bytes) = contents.ok_or_else(|| Failure::TooLarge(path.into()))?;
        self.inputs.insert(inode);
        let source = self.sources.add(path.to_string_lossy(), String::from_utf8_lossy(&bytes), false);
        if let Some((offset, message)) = encoding_fault(&bytes) {
            let error = Diagnostic::error(source.span(offset as u32, offset as u32), message);
            self.diagnostics.report(error.with_help("save the file as UTF-8"));
        }
        Ok(source.id)
    }
}

/// `None` if it is larger than a source may be, which a pipe or a device shows only by going on.
fn read(path: &Path) -> io::Result<Option<(Inode, Vec<u8>)>> {
    const MOST: u64 = SourceFile::MAX_BYTES as u64;
    let (mut file, mut bytes) = (File::open(path)?, Vec::new());
    let metadata = file.metadata()?;
    if metadata.len() > MOST {
        return Ok(None);
    }
    // Growing step by step would hold the bytes twice over.
    let expected = if metadata.is_file() { metadata.len() } else { MOST };
    bytes.try_reserve_exact(expected as usize)?;
    file.by_ref().take(MOST).read_to_end(&mut bytes)?;
    let has_ended = (bytes.len() as u64) < MOST || file.read(&mut [0])? == 0;
    Ok(has_ended.then(|| (Inode::of(&metadata), bytes)))
}

/// Where the bytes stop being UTF-8, and why. A wider encoding shows by its mark, or by the zeros that pad ASCII.
fn encoding_fault(bytes: &[u8]) -> Option<(usize, String)> {
    let wide = |name| Some((0, format!("this file is {name}, and Swift source must be UTF-8")));
    match bytes {
        [0xFF, 0xFE, 0, 0, ..] | [0, 0, 0xFE, 0xFF, ..] => wide("UTF-32"),
        [0xFF, 0xFE, ..]
        | [0xFE, 0xFF, ..]
        | [1..=0x7F, 0, 1..=0x7F, 0, ..]
        | [0, 1..=0x7F, 0, 1..=0x7F, ..] => wide("UTF-16"),
        _ => {
            let offset = str::from_utf8(bytes).err()?.valid_up_to();
            Some((offset, format!("the byte {:#04x} is not valid UTF-8", bytes[offset])))
        }
    }
}
