//! Chooses what turns LIR into machine code.

use apus_llvm::Llvm;
use apus_opt::Level;
use apus_source::{Diagnostic, Span};

use crate::{Compiler, Failure};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BackEnd {
    Cranelift,
    Llvm,
}

impl Compiler {
    /// Unless the options say, LLVM is for optimized code only.
    pub(crate) fn preferred_back_end(&self, level: Level) -> BackEnd {
        self.options.back_end.unwrap_or(if level == Level::None { BackEnd::Cranelift } else { BackEnd::Llvm })
    }

    /// Object files, to be linked in this order.
    pub(crate) fn machine_code(
        &self,
        module: &apus_lir::Module,
        level: Level,
    ) -> Result<Vec<Vec<u8>>, Failure> {
        let llvm = match self.preferred_back_end(level) {
            BackEnd::Cranelift => None,
            BackEnd::Llvm => match Llvm::load() {
                Err(apus_llvm::Error::NotFound) if self.options.back_end.is_none() => {
                    let message = "cannot find LLVM, so Cranelift generates the code, which runs slower; \
                                   set APUS_LLVM to the path of libLLVM.so";
                    self.diagnostics.report(Diagnostic::warning(Span::NONE, message));
                    None
                }
                loaded => Some(loaded.map_err(Failure::Llvm)?),
            },
        };
        match llvm {
            Some(llvm) => Ok(self.timed("llvm", || llvm.compile(module, llvm_level(level)))),
            None => {
                let options = apus_cranelift::Options {
                    optimizes: level != Level::None,
                    verifies: self.options.debug.verifies,
                };
                let compile =
                    || apus_cranelift::compile(module, options).unwrap_or_else(|fault| panic!("{fault}"));
                Ok(vec![self.timed("cranelift", compile)])
            }
        }
    }

    pub(crate) fn llvm_text(&self, module: &apus_lir::Module, level: Level) -> Result<String, Failure> {
        Llvm::load().map(|llvm| llvm.optimized_text(module, llvm_level(level))).map_err(Failure::Llvm)
    }
}

fn llvm_level(level: Level) -> apus_llvm::Level {
    match level {
        Level::None => apus_llvm::Level::None,
        Level::Speed => apus_llvm::Level::Speed,
        Level::Size => apus_llvm::Level::Size,
    }
}
