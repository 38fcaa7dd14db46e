//! Standard output and standard error, either of which may be closed or full.

use std::io::{self, IsTerminal, Write};
use std::path::Path;
use std::process::ExitCode;

use apus_driver::{Compiler, Failure, Output};

/// Where a listing or a report goes.
pub enum Destination<'a> {
    StandardOutput,
    File(Output<'a>),
}

impl<'a> Destination<'a> {
    /// `path` is what followed `-o`.
    pub fn new(path: Option<&'a Path>, compiler: &Compiler) -> Result<Self, Failure> {
        match path.filter(|&path| path != "-") {
            Some(path) => compiler.output(path).map(Self::File),
            None => Ok(Self::StandardOutput),
        }
    }

    pub fn is_colored(&self) -> bool {
        matches!(self, Self::StandardOutput) && shows_color(&io::stdout())
    }

    pub fn write(&self, text: &str) -> Result<(), Failure> {
        match self {
            Self::StandardOutput => print(text),
            Self::File(output) => output.write(text.as_bytes()),
        }
    }
}

pub fn shows_color(stream: &impl IsTerminal) -> bool {
    stream.is_terminal() && std::env::var_os("NO_COLOR").is_none()
}

pub fn print(text: impl AsRef<[u8]>) -> Result<(), Failure> {
    finish_printing(io::stdout().write_all(text.as_ref()))
}

pub fn finish_printing(written: io::Result<()>) -> Result<(), Failure> {
    match written.and_then(|()| io::stdout().flush()) {
        // The reader has seen enough, as `head` does.
        Err(cause) if cause.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        written => written.map_err(|cause| Failure::Unwritable { path: "standard output".into(), cause }),
    }
}

pub fn fail(reason: &dyn std::fmt::Display) -> ExitCode {
    complain(&format!("apus: error: {reason}\n"));
    ExitCode::FAILURE
}

/// Writes to standard error. If that is closed there is nowhere left to say so.
pub fn complain(text: &str) {
    io::stderr().write_all(text.as_bytes()).ok();
}
