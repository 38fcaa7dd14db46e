//! The LLVM back end: LIR in, object files out.
//!
//! apus does not link against LLVM, so that installing it needs only Rust. `text` writes a module
//! as LLVM IR, and [`Llvm`] loads a shared library at run time and hands it that text. A module is compiled in parts,
//! each in a context of its own, on all cores.
//!
//! The code is for a position-dependent executable on baseline x86-64 Linux.

mod binding;
mod locate;
mod text;

use std::fmt;

use apus_lir::parts::{self, Part};
use apus_lir::{Inline, Module};
use rayon::iter::{ParallelBridge, ParallelIterator};

use binding::{Api, CodeGeneration, Session};
pub use locate::expected_files;
use text::Source;

const TRIPLE: &str = "x86_64-unknown-linux-gnu";
const CPU: &str = "x86-64";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Level {
    /// Compile as quickly as possible.
    None,
    Speed,
    Size,
}

#[derive(Debug)]
pub enum Error {
    NotFound,
    /// The library that `APUS_LLVM` names cannot be used.
    Unusable {
        path: String,
        reason: String,
    },
    /// LLVM refused the module, which is a fault in apus.
    Rejected(String),
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Error::NotFound => write!(
                f,
                "cannot find LLVM {} or later; install Rust with rustup, or set APUS_LLVM to the path of libLLVM.so",
                locate::OLDEST_VERSION
            ),
            Error::Unusable { path, reason } => {
                write!(
                    f,
                    "cannot use '{path}' as LLVM ({reason}); set APUS_LLVM to the path of libLLVM.so, or unset it"
                )
            }
            Error::Rejected(message) => write!(f, "LLVM rejected the generated code: {}", message.trim_end()),
        }
    }
}

impl std::error::Error for Error {}

/// A loaded LLVM. Threads may share it.
#[derive(Clone, Copy)]
pub struct Llvm {
    api: &'static Api,
}

impl Llvm {
    /// Loads the library that `APUS_LLVM` names, or else the release archive's, the Rust toolchain's or the system's.
    pub fn load() -> Result<Self, Error> {
        locate::load().map(|api| Llvm { api })
    }

    /// The bytes of ELF object files, which are to be linked in this order.
    pub fn compile(&self, module: &Module, level: Level) -> Result<Vec<Vec<u8>>, Error> {
        let source = Source::new(module, level);
        // A bridge hands them out in order, so the heaviest start first.
        let parts = parts::divide(module, &|id| source.body(id)).into_iter().enumerate().par_bridge();
        let compile = |(index, part)| Ok((index, self.optimize(&source, &part)?.object_file()?));
        let mut objects = parts.map(compile).collect::<Result<Vec<_>, _>>().map_err(Error::Rejected)?;
        objects.sort_unstable_by_key(|&(index, _)| index);
        Ok(objects.into_iter().map(|(_, object)| object).collect())
    }

    /// The module as LLVM IR after the passes of `level`, in one part.
    pub fn optimized_text(&self, module: &Module, level: Level) -> Result<String, Error> {
        let session = self.optimize(&Source::new(module, level), &parts::whole(module));
        session.map(|session| session.text()).map_err(Error::Rejected)
    }

    fn optimize(&self, source: &Source, part: &Part) -> Result<Session, String> {
        let &Source { module, level, .. } = source;
        let must_inline =
            || module.functions().any(|(_, function)| function.attributes.inline == Inline::Always);
        let (generation, passes) = match level {
            Level::None => (CodeGeneration::Quick, must_inline().then_some(c"always-inline")),
            Level::Speed => (CodeGeneration::Optimized, Some(c"default<O3>")),
            Level::Size => (CodeGeneration::Optimized, Some(c"default<Os>")),
        };
        let session = Session::parse(self.api, &source.text(part), generation)?;
        if let Some(passes) = passes {
            session.run_passes(passes)?;
        }
        Ok(session)
    }
}
