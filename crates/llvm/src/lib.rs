//! The LLVM back end: LIR in, an object file out.
//!
//! apus does not link against LLVM, so that installing it needs only Rust. [`to_text`] writes a module
//! as LLVM IR, and [`Llvm`] loads a shared library at run time and hands it that text.
//!
//! The code is for a position-dependent executable on baseline x86-64 Linux.

mod binding;
mod locate;
mod text;

use std::fmt;

use apus_lir::{Inline, Module};

use binding::{Api, CodeGeneration, Session};
pub use text::to_text;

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
    /// Loads the library that `APUS_LLVM` names, or else the Rust toolchain's, or else the system's.
    pub fn load() -> Result<Self, Error> {
        locate::load().map(|api| Llvm { api })
    }

    /// The bytes of an ELF object file.
    pub fn compile(&self, module: &Module, level: Level) -> Result<Vec<u8>, Error> {
        self.optimize(module, level).and_then(|session| session.object_file()).map_err(Error::Rejected)
    }

    /// The module as LLVM IR after the passes of `level`.
    pub fn optimized_text(&self, module: &Module, level: Level) -> Result<String, Error> {
        self.optimize(module, level).map(|session| session.text()).map_err(Error::Rejected)
    }

    fn optimize(&self, module: &Module, level: Level) -> Result<Session, String> {
        let must_inline =
            || module.functions().any(|(_, function)| function.attributes.inline == Inline::Always);
        let (generation, passes) = match level {
            Level::None => (CodeGeneration::Quick, must_inline().then_some(c"always-inline")),
            Level::Speed => (CodeGeneration::Optimized, Some(c"default<O3>")),
            Level::Size => (CodeGeneration::Optimized, Some(c"default<Os>")),
        };
        let session = Session::parse(self.api, &to_text(module, level), generation)?;
        if let Some(passes) = passes {
            session.run_passes(passes)?;
        }
        Ok(session)
    }
}
