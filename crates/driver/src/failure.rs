//! Why a compilation did not finish.

use std::path::PathBuf;
use std::{fmt, io};

#[derive(Debug)]
pub enum Failure {
    /// The program has errors, which are among the diagnostics.
    Reported,
    Unreadable {
        path: PathBuf,
        cause: io::Error,
    },
    Unwritable {
        path: PathBuf,
        cause: io::Error,
    },
    TooLarge(PathBuf),
    RepeatedInput(PathBuf),
    OutputIsSource(PathBuf),
    NoSuchModule(String),
    NoSuchType(String),
    ReservedModuleName(String),
    RepeatedModule(String),
    EmptyModule(PathBuf),
    /// What is wrong with a package, or with how it was asked for.
    Package(String),
    Llvm(apus_llvm::Error),
    NoLinker(io::Error),
    /// What the linker printed.
    Link(String),
    CannotRun(io::Error),
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Reported => write!(f, "the program has errors"),
            Self::NoSuchType(name) => write!(f, "the program uses no type named '{name}'"),
            Self::Unreadable { path, cause } => {
                write!(f, "cannot read '{}': {}", path.display(), explain(cause))
            }
            Self::Unwritable { path, cause } => {
                write!(f, "cannot write '{}': {}", path.display(), explain(cause))
            }
            Self::TooLarge(path) => write!(f, "'{}' is larger than 1 GiB; split it", path.display()),
            Self::RepeatedInput(path) => write!(f, "'{}' is given twice; give it once", path.display()),
            Self::OutputIsSource(path) => {
                write!(f, "the output '{}' is one of the source files; choose another", path.display())
            }
            Self::NoSuchModule(name) => write!(f, "the library has no module '{name}'"),
            Self::ReservedModuleName(name) => {
                write!(f, "the module name '{name}' belongs to the library; choose another with -module-name")
            }
            Self::RepeatedModule(name) => {
                write!(f, "there is already a module named '{name}'; give yours another name")
            }
            Self::EmptyModule(path) => {
                write!(f, "there are no Swift files in '{}'; check the path after --module", path.display())
            }
            Self::Package(message) => f.write_str(message),
            Self::Llvm(error) => error.fmt(f),
            Self::NoLinker(cause) if cause.kind() == io::ErrorKind::NotFound => {
                write!(
                    f,
                    "cannot find 'cc', which links the program; install gcc or clang, and have it on PATH"
                )
            }
            Self::NoLinker(cause) => {
                write!(f, "cannot start 'cc', which links the program: {}", explain(cause))
            }
            Self::Link(output) => write!(f, "'cc' could not link the program:\n{}", output.trim_end()),
            Self::CannotRun(cause) if cause.kind() != io::ErrorKind::PermissionDenied => {
                write!(f, "cannot start the program: {}", explain(cause))
            }
            Self::CannotRun(cause) => {
                write!(
                    f,
                    "cannot start the program ({cause}); set TMPDIR to a folder whose files may be executed"
                )
            }
        }
    }
}

impl std::error::Error for Failure {}

fn explain(cause: &io::Error) -> String {
    match cause.kind() {
        io::ErrorKind::NotFound => "no such file or folder; check the path".to_string(),
        io::ErrorKind::IsADirectory => "it is a folder; give the path of a file".to_string(),
        io::ErrorKind::NotADirectory => "a folder is expected, and this is a file".to_string(),
        io::ErrorKind::PermissionDenied => "permission denied".to_string(),
        io::ErrorKind::StorageFull => "the disk is full".to_string(),
        io::ErrorKind::FileTooLarge => "it is over the limit on the size of files".to_string(),
        _ => cause.to_string(),
    }
}
