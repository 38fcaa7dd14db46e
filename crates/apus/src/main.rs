//! The `apus` command: reads the command line, runs the driver, and turns the outcome into an exit status.

mod arguments;
mod console;
mod explain;
mod internal_error;
mod launch;
mod package;
mod reference;
mod spelling;

use std::io;
use std::panic::{self, AssertUnwindSafe};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::Instant;

use apus_driver::{Compiler, Failure, Level, Options};
use clap::Parser;
use signal_hook::consts::SIGXFSZ;

use arguments::{Arguments, Build, Check, Command, Compilation, Run};
use console::{Destination, complain, fail};
use explain::Explain;
use package::Selection;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// When apus started, if timings are asked for and have not been shown yet.
static TIMED_SINCE: Mutex<Option<Instant>> = Mutex::new(None);

fn main() -> ExitCode {
    let start = Instant::now();
    // Caught, this signal leaves a write to fail as it does on a full disk. Programs still get its default action.
    signal_hook::flag::register(SIGXFSZ, Arc::default()).ok();
    let command = match Arguments::try_parse_from(spelling::standardize(std::env::args_os().collect())) {
        Ok(Arguments { command }) => command,
        Err(mistake) if mistake.use_stderr() => mistake.exit(),
        Err(help) => {
            return console::finish_printing(help.print())
                .map_or_else(|it| fail(&it), |()| ExitCode::SUCCESS);
        }
    };
    if let Ok(mut since) = TIMED_SINCE.lock() {
        *since = command.shows_timings().then_some(start);
    }
    internal_error::install_reporters();
    let compiler =
        thread::Builder::new().stack_size(apus_driver::stack_bytes()).spawn(move || match command {
            Command::Run(arguments) => run(&arguments),
            Command::Build(arguments) => build(&arguments),
            Command::Check(arguments) => check(&arguments),
            Command::Explain(mut arguments) => explain(&mut arguments),
            Command::Test(arguments) => arguments.run(),
            Command::Init(arguments) => arguments.run(),
            Command::Clean(arguments) => arguments.run(),
            Command::Completions(arguments) => arguments.run(),
            Command::Manual(arguments) => arguments.run(),
        });
    let outcome = compiler.map(thread::JoinHandle::join);
    show_timings();
    match outcome {
        Ok(Ok(Ok(()))) => ExitCode::SUCCESS,
        Ok(Ok(Err(Failure::Reported))) => ExitCode::FAILURE,
        Ok(Ok(Err(failure))) => fail(&failure),
        Ok(Err(_)) => ExitCode::from(internal_error::STATUS),
        Err(cause) => fail(&format!("cannot reserve a stack for compiling: {cause}")),
    }
}

fn run(Run { files, arguments, as_script, compilation }: &Run) -> Result<(), Failure> {
    if let Some(selection) = Selection::of(files, compilation)? {
        return selection.run(arguments);
    }
    let options = compilation.options(files, None);
    let name =
        if *as_script { files[0].clone().into_os_string() } else { options.module_name.clone().into() };
    let executable = compile(options, files, &compilation.modules, Compiler::executable)?;
    Err(launch::run_executable(&executable, &name, arguments))
}

fn build(arguments: &Build) -> Result<(), Failure> {
    let Build { files, output, compilation, .. } = arguments;
    let Some(listing) = arguments.listing() else {
        match Selection::of(files, compilation)? {
            Some(_) if output.is_some() => {
                return package::refuse("-o does not go with a package, whose products are in .build/apus");
            }
            Some(Selection { workspace, product }) => return workspace.build(product.as_deref(), false),
            None => {}
        }
        let options = compilation.options(files, output.as_deref());
        let path = output.clone().unwrap_or_else(|| default_executable(files, &options));
        return compile(options, files, &compilation.modules, |compiler| {
            compiler.build(&compiler.output(&path)?)
        });
    };
    with_program(files, compilation, |compiler| {
        Destination::new(output.as_deref(), compiler)?.write(&compiler.listing(listing)?)
    })
}

fn check(Check { files, library, compilation }: &Check) -> Result<(), Failure> {
    if library.is_none()
        && let Some(Selection { workspace, product }) = Selection::of(files, compilation)?
    {
        return workspace.build(product.as_deref(), true);
    }
    compile(compilation.options(files, None), files, &compilation.modules, |compiler| match library {
        Some(module) => compiler.check_library(module.as_deref()),
        None => compiler.check(),
    })
}

fn explain(arguments: &mut Explain) -> Result<(), Failure> {
    arguments.compilation.level.get_or_insert(Level::Speed);
    with_program(&arguments.files, &arguments.compilation, |compiler| arguments.report(compiler))
}

/// Runs `task` on the one program that the files or the package make.
fn with_program<T>(
    inputs: &[PathBuf],
    compilation: &Compilation,
    task: impl FnOnce(&Compiler) -> Result<T, Failure>,
) -> Result<T, Failure> {
    match Selection::of(inputs, compilation)? {
        Some(Selection { workspace, product }) => report(&workspace.program(product.as_deref())?, task),
        None => compile(compilation.options(inputs, None), inputs, &compilation.modules, task),
    }
}

fn compile<T>(
    options: Options,
    files: &[PathBuf],
    modules: &[(String, PathBuf)],
    task: impl FnOnce(&Compiler) -> Result<T, Failure>,
) -> Result<T, Failure> {
    let mut compiler = Compiler::new(options);
    files.iter().try_for_each(|file| compiler.add_file(file))?;
    modules.iter().try_for_each(|(name, folder)| compiler.add_module(name, folder))?;
    report(&compiler, task)
}

/// Runs `task` and shows its diagnostics, even if it panics: they often tell why.
fn report<T>(compiler: &Compiler, task: impl FnOnce(&Compiler) -> Result<T, Failure>) -> Result<T, Failure> {
    let outcome = panic::catch_unwind(AssertUnwindSafe(|| task(compiler)));
    complain(&compiler.take_diagnostics(console::shows_color(&io::stderr())));
    outcome.unwrap_or_else(|payload| panic::resume_unwind(payload))
}

/// The module's name; but a lone file whose name is no identifier still gives the executable its own.
fn default_executable(files: &[PathBuf], options: &Options) -> PathBuf {
    match files {
        [file] if options.module_name == Options::default().module_name => file.file_stem().map(Path::new),
        _ => None,
    }
    .unwrap_or(Path::new(&options.module_name))
    .into()
}

fn show_timings() {
    if let Some(start) = TIMED_SINCE.lock().ok().and_then(|mut since| since.take()) {
        complain(&apus_driver::timings_table(start));
    }
}
