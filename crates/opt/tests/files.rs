//! Runs each file under `tests/sil` through some passes, and looks for text in the SIL that comes out.
//!
//! A `.swift` file is specialized first. A `.sil` file is Swift declarations, a line `sil`, and a module, which
//! must also print and parse back unchanged. The verifier runs after every pass. Comments direct the test:
//!
//! - `// pass: NAME, NAME` runs these passes; `// level: O` runs the whole pipeline of a level instead.
//! - `// scope: file` or `module` narrows the scope, and `// specialize: no` shares the generic code.
//! - `// file: NAME.swift` begins another file, and `// file: MODULE/NAME.swift` one of another module.
//! - `// case: TEXT` begins another compilation of the same source, with its own directives.
//! - `// function: NAME` limits the checks below it to the functions of that name, or `*` to the whole module.
//!   A name that ends in `*` stands for any that begins so.
//! - `// check: TEXT` must be found, after the previous check. `// check-not: TEXT` must be nowhere.
//! - `// invalid: TEXT` says that the verifier refuses the function in these words.
//! - `// error: TEXT` says that compilation ends with this diagnostic.

use std::fs;
use std::path::{Path, PathBuf};
use std::thread;

use apus_driver::{Checked, Compiler, stack_bytes};
use apus_opt::{DebugOptions, Level, Options, Scope};
use apus_sil::{
    Callees, Function, Module, TypeFacts, parse_module, print_function, print_module, verify_function,
};
use apus_types::Program;
use libtest_mimic::{Arguments, Trial};

fn main() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/sil");
    let trial = |path: PathBuf| {
        let name = path.strip_prefix(&root).unwrap_or(&path).display().to_string();
        Trial::test(name, move || {
            let worker = thread::Builder::new().stack_size(stack_bytes()).spawn(move || run_file(&path))?;
            Ok(worker.join().map_err(|_| "the compiler panicked")??)
        })
    };
    libtest_mimic::run(&Arguments::from_args(), files_under(&root).into_iter().map(trial).collect()).exit();
}

fn files_under(path: &Path) -> Vec<PathBuf> {
    let Ok(entries) = fs::read_dir(path) else { return vec![path.to_owned()] };
    let mut files: Vec<PathBuf> = entries.flatten().flat_map(|entry| files_under(&entry.path())).collect();
    files.sort();
    files
}

fn run_file(path: &Path) -> Result<(), String> {
    let text = fs::read_to_string(path).map_err(|error| error.to_string())?;
    let directives: Vec<(&str, &str)> =
        text.lines().filter_map(|line| line.trim().strip_prefix("// ")?.split_once(": ")).collect();
    let (swift, sil) = match text.split_once("\nsil\n") {
        // Blank lines keep the line numbers.
        Some((swift, sil)) => (swift, Some("\n".repeat(swift.matches('\n').count() + 2) + sil)),
        None => (text.as_str(), None),
    };
    let cases = directives
        .chunk_by(|_, (kind, _)| *kind != "case")
        .filter(|case| case.iter().any(|(kind, _)| *kind != "file"));
    let tests: Vec<Test<'_>> = cases.map(|directives| Test { directives, sil: sil.as_deref() }).collect();
    let is_idle = |test: &Test<'_>| {
        ["check", "check-not", "invalid", "error"].iter().all(|kind| test.values(kind).next().is_none())
    };
    if tests.is_empty() || tests.iter().any(is_idle) {
        return Err("the test checks nothing".to_owned());
    }
    let mut compiler = Compiler::new(Default::default());
    for file in format!("main.swift\n{swift}").split("\n// file: ") {
        let (name, source) = file.split_once('\n').unwrap_or((file, ""));
        match name.split_once('/') {
            Some((module, _)) => compiler.add_module_source(module, name, source),
            None => compiler.add_source(name, source),
        }
    }
    compiler
        .with_checked(|checked| Ok(tests.iter().try_for_each(|test| test.run(checked))))
        .unwrap_or_else(|_| Err(compiler.take_diagnostics(false)))
}

struct Test<'t> {
    directives: &'t [(&'t str, &'t str)],
    sil: Option<&'t str>,
}

impl<'t> Test<'t> {
    fn values(&self, kind: &str) -> impl Iterator<Item = &'t str> {
        self.directives.iter().filter(move |(key, _)| *key == kind).map(|&(_, value)| value)
    }

    fn run(&self, checked: &Checked<'_>) -> Result<(), String> {
        match (self.transform(checked), self.values("error").next()) {
            (Ok(module), None) => self.check(checked.program, &module),
            (Ok(_), Some(expected)) => Err(format!("expected the error `{expected}`")),
            (Err(error), Some(expected)) if error.contains(expected) => Ok(()),
            (Err(error), _) => Err(error),
        }
    }

    fn transform(&self, checked: &Checked<'_>) -> Result<Module, String> {
        let &Checked { program, generator: source, layouts, .. } = checked;
        let whole_level = self.values("level").next();
        let level = match whole_level {
            Some("Onone") | None => Level::None,
            Some("O") => Level::Speed,
            Some("Osize") => Level::Size,
            Some(other) => return Err(format!("there is no level `{other}`")),
        };
        let debug = DebugOptions { verifies: true, ..DebugOptions::default() };
        let scope = match self.values("scope").next() {
            Some("program") | None => Scope::Program,
            Some("module") => Scope::Module,
            Some("file") => Scope::File,
            Some(other) => return Err(format!("there is no scope `{other}`")),
        };
        let shares_generics = self.values("specialize").any(|answer| answer == "no");
        let options = Options { level, scope, shares_generics, debug, ..Options::default() };
        let module = match (self.sil, whole_level) {
            (Some(sil), _) => Some(parse_twice(program, sil)?),
            (None, Some(_)) => apus_opt::compile(program, source, layouts, &options),
            (None, None) => apus_opt::specialize(program, source, layouts, &options),
        };
        let messages =
            || program.diagnostics().take().into_iter().map(|diagnostic| diagnostic.message + "\n");
        let mut module = module.ok_or_else(|| messages().collect::<String>())?;
        let passes: Vec<&str> = self.values("pass").flat_map(|names| names.split(", ")).collect();
        apus_opt::run_passes(program, &mut module, &passes, layouts, &options)?;
        Ok(module)
    }

    fn check(&self, program: &dyn Program, module: &Module) -> Result<(), String> {
        let facts = TypeFacts::new(program);
        let verify = |function: &Function| verify_function(function, Callees::Module(module), &facts);
        let mut unverified: Vec<&Function> = module.live_functions().map(|(_, function)| function).collect();
        let (mut selected, mut text, mut position) = (Vec::new(), print_module(program, module), 0);
        for &(kind, value) in self.directives {
            match kind {
                "function" if value == "*" => (text, position) = (print_module(program, module), 0),
                "function" => {
                    let is_named = |function: &&Function| match value.strip_suffix('*') {
                        Some(prefix) => function.name.starts_with(prefix),
                        None => function.name == value,
                    };
                    selected =
                        module.live_functions().map(|(_, function)| function).filter(is_named).collect();
                    if selected.is_empty() {
                        return Err(format!(
                            "there is no function `{value}` in\n{}",
                            print_module(program, module)
                        ));
                    }
                    text = selected
                        .iter()
                        .map(|function| print_function(program, Some(module), function))
                        .collect();
                    position = 0;
                }
                "check" => match text[position..].find(value) {
                    Some(offset) => position += offset + value.len(),
                    None => return Err(format!("`{value}` is not found in its turn in\n{text}")),
                },
                "check-not" if text.contains(value) => return Err(format!("`{value}` is found in\n{text}")),
                "invalid" => match selected.first().map(|function| verify(function)) {
                    Some(Err(error)) if error.message.contains(value) => {
                        unverified.retain(|function| function.name != selected[0].name);
                    }
                    Some(Err(error)) => return Err(format!("expected `{value}`, not: {error}")),
                    _ => return Err(format!("expected `{value}` in\n{text}")),
                },
                _ => {}
            }
        }
        unverified.into_iter().try_for_each(verify).map_err(|error| error.to_string())
    }
}

/// Checks that the printed module reads back as the same one.
fn parse_twice(program: &dyn Program, text: &str) -> Result<Module, String> {
    let compacted = |text: &str| {
        let mut module = parse_module(program, text)?;
        module.functions.values_mut().flatten().for_each(Function::compact);
        Ok::<String, String>(print_module(program, &module))
    };
    let printed = compacted(text)?;
    match compacted(&printed)? {
        again if again == printed => parse_module(program, text),
        again => Err(format!("the module\n{printed}\nreads back as\n{again}")),
    }
}
