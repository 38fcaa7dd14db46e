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

use apus_lir::parts::{self, Part, Presence};
use apus_lir::{FunctionId, Inline, Module, Symbol};
use apus_source::activity;
use rayon::iter::{ParallelBridge, ParallelIterator};

use binding::{Api, CodeGeneration, Session};
pub use locate::expected_files;
use text::Source;

const STAGE: &str = "llvm";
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
    /// The library that `APUS_LLVM` names, or that of the release archive, cannot be used.
    Unusable {
        path: String,
        reason: String,
    },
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
                    "cannot use '{path}' as LLVM ({reason}); set APUS_LLVM to the path of another libLLVM.so"
                )
            }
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
    pub fn compile(&self, module: &Module, level: Level) -> Vec<Vec<u8>> {
        let source = Source::new(module, level);
        // A bridge hands them out in order, so the heaviest start first.
        let parts = parts::divide(module, &|id| source.body(id)).into_iter().enumerate().par_bridge();
        let compile = |(index, part)| (index, self.translate(&source, &part, Session::object_file));
        let mut objects: Vec<_> = parts.map(compile).collect();
        objects.sort_unstable_by_key(|&(index, _)| index);
        objects.into_iter().map(|(_, object)| object).collect()
    }

    /// The module as LLVM IR after the passes of `level`, in one part.
    pub fn optimized_text(&self, module: &Module, level: Level) -> String {
        self.translate(&Source::new(module, level), &parts::whole(module), |session| Ok(session.text()))
    }

    /// If LLVM refuses the part, that is an internal error.
    fn translate<T>(&self, source: &Source, part: &Part, emit: fn(&Session) -> Result<T, String>) -> T {
        let _note = activity::stage(STAGE);
        self.optimize(source, part).and_then(|session| emit(&session)).unwrap_or_else(|message| {
            let _note =
                self.first_rejected(source, part).map(|id| activity::function(&source.module[id].name));
            panic!("LLVM rejected the generated code: {}", message.trim_end())
        })
    }

    /// LLVM's messages name no function, so this looks for the first whose body it cannot take.
    fn first_rejected(&self, source: &Source, part: &Part) -> Option<FunctionId> {
        let is_accepted_up_to = |&last: &usize| {
            let mut part = part.clone();
            let later = part.symbols[last + 1..]
                .iter_mut()
                .filter(|(symbol, _)| matches!(symbol, Symbol::Function(_)));
            later.for_each(|(_, presence)| *presence = Presence::Declared);
            Session::parse(self.api, &source.text(&part), CodeGeneration::Quick).is_ok()
        };
        let positions: Vec<usize> = (0..part.symbols.len()).collect();
        match *part.symbols.get(positions.partition_point(is_accepted_up_to))? {
            (Symbol::Function(id), presence) if presence != Presence::Declared => Some(id),
            _ => None,
        }
    }

    fn optimize(&self, source: &Source, part: &Part) -> Result<Session, String> {
        let (module, level) = (source.module, source.level_of(part));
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
