//! Programs written in LIR, compiled by each back end, linked with the runtime and run.

mod agreement;
mod instructions;
mod objects;
mod traps;

use std::fs;
use std::os::unix::process::ExitStatusExt;
use std::process::Command;

use apus_abi::{Entry, Runtime};
use apus_lir::{Builder, Function, FunctionId, Module, Signature, Type, Value, Values};
use apus_llvm::{Level, Llvm};
use apus_runtime_archive::{ARCHIVE, LINK_FLAGS};

struct Program {
    module: Module,
    runtime: Runtime,
}

#[derive(Debug, PartialEq)]
struct Outcome {
    stdout: String,
    /// Without any backtrace.
    stderr: String,
    succeeded: bool,
    trapped: bool,
}

impl Program {
    fn call(&mut self, b: &mut Builder, entry: Entry, arguments: &[Value]) -> Values {
        self.runtime.call(&mut self.module, b, entry, arguments)
    }

    fn define(&mut self, function: Function, build: impl FnOnce(&mut Program, &mut Builder)) -> FunctionId {
        let mut b = Builder::new(&function.signature);
        let function = self.module.declare_function(function);
        build(self, &mut b);
        if !b.is_terminated() {
            b.ret(&[]);
        }
        self.module.define_function(function, b.finish());
        function
    }

    /// Prints the low byte of `value` as a character.
    fn print(&mut self, b: &mut Builder, value: Value) {
        let putchar =
            self.module.declare_function(Function::import("putchar", Signature::c([Type::I32], [Type::I32])));
        let value = b.reinterpret(value, Type::I32);
        b.call(&self.module, putchar, &[value]);
    }

    fn print_condition(&mut self, b: &mut Builder, condition: Value) {
        let (yes, no) = (b.int(Type::I8, b'y'), b.int(Type::I8, b'n'));
        let letter = b.select(condition, yes, no);
        self.print(b, letter);
    }
}

/// Runs the program from each back end, with and without optimization, which must make no difference but to addresses.
fn run(leak_check: bool, build: impl FnOnce(&mut Program, &mut Builder)) -> Outcome {
    let mut module = Module::default();
    let runtime = Runtime::new(&mut module, false);
    let mut program = Program { module, runtime };
    let entry = program.define(Function::new("test \"program\"", Signature::internal([], [])), build);
    let Program { mut module, runtime } = program;
    runtime.finish(&mut module, entry, None);

    let folder = tempfile::tempdir().unwrap();
    let [archive, executable] = ["runtime.a", "program"].map(|name| folder.path().join(name));
    fs::write(&archive, ARCHIVE).unwrap();
    let by_llvm = |level| Llvm::load().unwrap().compile(&module, level);
    let by_cranelift = |optimizes| {
        vec![apus_cranelift::compile(&module, apus_cranelift::Options { optimizes, verifies: true }).unwrap()]
    };
    let builds = [by_llvm(Level::None), by_llvm(Level::Speed), by_cranelift(false), by_cranelift(true)];
    let [plain, others @ ..] = builds.map(|objects| {
        let mut link = Command::new("cc");
        for (index, object) in objects.iter().enumerate() {
            let path = folder.path().join(format!("{index}.o"));
            fs::write(&path, object).unwrap();
            link.arg(path);
        }
        let linked = link.arg(&archive).args(LINK_FLAGS).arg("-o").arg(&executable).status();
        assert!(linked.unwrap().success());
        let output = Command::new(&executable)
            .env("APUS_LEAK_CHECK", if leak_check { "1" } else { "0" })
            .output()
            .unwrap();
        let stderr = String::from_utf8(output.stderr).unwrap();
        Outcome {
            stdout: String::from_utf8(output.stdout).unwrap(),
            stderr: stderr[..stderr.find("Backtrace:").unwrap_or(stderr.len())]
                .split(' ')
                .map(|word| if word.starts_with("0x") { "ADDRESS" } else { word })
                .collect::<Vec<_>>()
                .join(" "),
            succeeded: output.status.success(),
            trapped: output.status.signal().is_some(),
        }
    });
    others.iter().for_each(|other| assert_eq!(*other, plain));
    plain
}

#[track_caller]
fn expect_output(expected: &str, build: impl Fn(&mut Program, &mut Builder)) {
    for leak_check in [false, true] {
        let outcome = run(leak_check, &build);
        assert_eq!(
            (outcome.stdout.as_str(), outcome.stderr.as_str(), outcome.succeeded),
            (expected, "", true)
        );
    }
}
