//! A linker for just what apus makes: position-dependent x86-64 executables that use glibc's shared libraries.
//!
//! Starting `cc` and a general linker takes longer than compiling a small program. This one starts at `main`, copies
//! each section into an `Image` when something first refers to it, and so reads little besides what it keeps.
//!
//! ```text
//! objects, archive -> gather (with exports) -> Image -> write
//! ```
//!
//! What it does not know, such as constructors or a symbol from a static library, is an [`Error`] and never a wrong
//! executable. The driver then turns to `cc`.

mod dynamic;
mod exports;
mod frames;
mod gather;
mod image;
mod input;
mod symbols;
mod write;

use std::fmt;
use std::fs::File;
use std::path::PathBuf;

use object::{LittleEndian, ReadCache};

/// Where the ABI puts the program that loads shared libraries.
pub const LOADER: &str = "/lib64/ld-linux-x86-64.so.2";

type Elf = object::elf::FileHeader64<LittleEndian>;

#[derive(Debug, PartialEq, Eq)]
pub enum Error {
    Undefined(String),
    Unsupported(String),
}

/// The bytes of the executable. A symbol is looked for in the objects, the static `archive`, and then in each of the
/// shared `libraries`, of which the executable needs only those that it uses.
pub fn link(objects: &[Vec<u8>], archive: &[u8], libraries: &[PathBuf]) -> Result<Vec<u8>, Error> {
    let opened = libraries.iter().filter_map(|path| Some((path, ReadCache::new(File::open(path).ok()?))));
    let (libraries, mut executable): (Vec<_>, _) = (opened.collect(), Vec::new());
    write::write_executable(gather::gather(objects, archive, &libraries)?, &mut executable)?;
    Ok(executable)
}

fn unsupported<T>(what: impl fmt::Display) -> Result<T, Error> {
    Err(Error::Unsupported(what.to_string()))
}

impl From<object::Error> for Error {
    fn from(error: object::Error) -> Self {
        Self::Unsupported(error.to_string())
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Undefined(name) => write!(f, "nothing defines the symbol '{name}'"),
            Self::Unsupported(what) => f.write_str(what),
        }
    }
}

impl std::error::Error for Error {}
