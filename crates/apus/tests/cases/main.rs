//! Runs every Swift program under `tests/` and `examples/`. A case is `NAME.swift`, or a folder `NAME` with a `main.swift`.
//!
//! | the case has | it must |
//! | --- | --- |
//! | `NAME.out` beside it | exit 0, print exactly that, and leak nothing; its input is `NAME.in`, if any |
//! | a `// traps: TEXT` header | die on a signal, with TEXT on standard error |
//! | `// error: WHY` on lines | fail to compile, with errors on just those lines |
//!
//! `// args:` and `// flags:` headers go to the program and the compiler. A program is built at `-Onone` and
//! at `-O`, with the verifiers on; half of them also with shared generics, a narrow scope, `-Osize` or the other
//! back end. `APUS_TEST_FLAGS`, such as `--back-end llvm`, go to every build.
//! `APUS_BLESS=1` writes the `.out` files from what `-Onone` prints.

mod case;

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::os::unix::process::ExitStatusExt;
use std::path::Path;
use std::process::{Command, ExitCode, Stdio};
use std::time::Duration;

use apus_fuzz::process::{Finished, finish};
use libtest_mimic::{Arguments, Failed, Trial};

use case::{Case, Line};

/// Ends a run that hangs. No case comes near it.
const PATIENCE: Duration = Duration::from_secs(300);

fn main() -> ExitCode {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let is_blessing = std::env::var_os("APUS_BLESS").is_some_and(|value| value == "1");
    let mut trials = Vec::new();
    for case in ["tests", "examples"].into_iter().flat_map(|folder| Case::find_all(&root.join(folder))) {
        let name =
            case.path.strip_prefix(&root).unwrap_or(&case.path).with_extension("").display().to_string();
        if !case.marked_errors().is_empty() {
            trials.push(Trial::test(name, move || is_rejected(&case)));
            continue;
        }
        let modes = ["-Onone", "-O"].into_iter().chain(sampled_mode(&name));
        for level in modes.take(if is_blessing { 1 } else { usize::MAX }) {
            let case = case.clone();
            trials.push(Trial::test(format!("{name}{level}"), move || behaves(&case, level, is_blessing)));
        }
    }
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}

/// One of the other modes for some of the programs. It follows from the name, so new cases do not change it.
fn sampled_mode(name: &str) -> Option<&'static str> {
    const MODES: [&str; 6] = [
        "-Onone --no-specialize",
        "-O --no-specialize",
        "-O --scope file",
        "-Osize",
        "-Onone -g --back-end llvm",
        "-O -g --back-end cranelift",
    ];
    let sum: usize = name.bytes().map(usize::from).sum();
    MODES.get(sum % (2 * MODES.len())).copied()
}

fn is_rejected(case: &Case) -> Result<(), Failed> {
    let scratch = tempfile::tempdir()?;
    let build = build(case, "-Onone", scratch.path())?;
    let found: BTreeSet<Line> = build.stderr.lines().filter_map(error_line).collect();
    let marked = case.marked_errors();
    if build.code() == Some(1) && found == marked {
        return Ok(());
    }
    Err(format!("expected errors at {marked:?}, but got {build}").into())
}

/// The place in `file:line:column: error: message`.
fn error_line(diagnostic: &str) -> Option<Line> {
    let (place, _) = diagnostic.split_once(": error: ").filter(|_| !diagnostic.starts_with(' '))?;
    let (file, line) = place.rsplit_once(':')?.0.rsplit_once(':')?;
    Some((file.to_string(), line.parse().ok()?))
}

fn behaves(case: &Case, level: &str, is_blessing: bool) -> Result<(), Failed> {
    let scratch = tempfile::tempdir()?;
    let build = build(case, level, scratch.path())?;
    if !build.succeeded() {
        return Err(format!("the build ended with {build}").into());
    }
    let mut program = Command::new(scratch.path().join("program"));
    program.args(case.header_words("args")).current_dir(scratch.path()).env("APUS_LEAK_CHECK", "1");
    program.stdin(File::open(case.path.with_extension("in")).map_or(Stdio::null(), Stdio::from));
    let run = finish(&mut program, scratch.path(), PATIENCE)?;

    if let Some(reason) = case.header("traps") {
        if run.status.is_some_and(|status| status.signal().is_some())
            && run.stderr.to_lowercase().contains(&reason.to_lowercase())
        {
            return Ok(());
        }
        return Err(format!("expected a trap that says {reason:?}, but got {run}").into());
    }
    if !run.succeeded() {
        return Err(format!("the program ended with {run}").into());
    }
    let expected_path = case.path.with_extension("out");
    if is_blessing {
        return Ok(fs::write(expected_path, run.stdout)?);
    }
    let expected = fs::read(expected_path).map_err(|_| "there is no .out file; APUS_BLESS=1 writes one")?;
    if run.stdout == expected { Ok(()) } else { Err(first_difference(&run.stdout, &expected).into()) }
}

fn first_difference(actual: &[u8], expected: &[u8]) -> String {
    let common = actual.iter().zip(expected).take_while(|(a, b)| a == b).count();
    let index = actual[..common].iter().filter(|&&byte| byte == b'\n').count();
    let line = |text: &[u8]| match text.split_inclusive(|&byte| byte == b'\n').nth(index) {
        Some(line) => format!("{:?}", String::from_utf8_lossy(line)),
        None => "nothing".to_string(),
    };
    format!("line {} differs\n printed: {}\nexpected: {}", index + 1, line(actual), line(expected))
}

/// Builds the case as `program` in `scratch`.
fn build(case: &Case, level: &str, scratch: &Path) -> Result<Finished, Failed> {
    let mut apus = Command::new(env!("CARGO_BIN_EXE_apus"));
    apus.arg("build")
        .args(level.split(' '))
        .args(["--verify", "-module-name", "main"])
        .args(std::env::var("APUS_TEST_FLAGS").unwrap_or_default().split_whitespace())
        .args(case.header_words("flags"));
    apus.env("APUS_CACHE_DIR", env!("CARGO_TARGET_TMPDIR"));
    apus.args(case.sources()).arg("-o").arg(scratch.join("program")).current_dir(case.folder());
    Ok(finish(&mut apus, scratch, PATIENCE)?)
}
