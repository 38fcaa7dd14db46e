//! Builds a generated program in every mode, and compares what it prints.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;
use std::{fs, io};

use crate::generator::{FILE_MARK, LIBRARY, generate};
use crate::process::{Finished, finish};
use crate::{Fault, Search};

const BUILD_PATIENCE: Duration = Duration::from_secs(120);
const RUN_PATIENCE: Duration = Duration::from_secs(10);

/// What the others are compared with.
const BASELINE: &str = "-Onone";
const SWIFTC: &str = "swiftc";
/// These differ from `-O` mostly in apus's own passes, so they take turns at LLVM, which is slower than Cranelift.
const VARIANTS: [&str; 4] = ["-Osize", "-O --scope file", "-O --scope module", "-O --no-specialize"];

pub struct Differential {
    pub apus: PathBuf,
    /// The folder of apus's cache, which keeps the checked library between programs.
    pub cache: PathBuf,
    /// The words that start swiftc, if it is to be compared too.
    pub swiftc: Vec<String>,
    /// The modes to compare with `-Onone`, if not the usual ones.
    pub modes: Vec<String>,
}

impl Search for Differential {
    fn program(&self, seed: u64) -> Vec<u8> {
        generate(seed).into_bytes()
    }

    fn judge(&self, seed: u64, program: &[u8], scratch: &Path) -> io::Result<Option<Fault>> {
        self.compare(&self.modes_for(seed), program, scratch)
    }

    fn repeats(&self, seed: u64, program: &[u8], fault: &Fault, scratch: &Path) -> io::Result<bool> {
        let mut modes = self.modes_for(seed);
        modes.retain(|mode| fault.kind.starts_with(&format!("{mode}:")));
        Ok(self.compare(&modes, program, scratch)?.is_some_and(|other| other.kind == fault.kind))
    }
}

impl Differential {
    fn modes_for(&self, seed: u64) -> Vec<String> {
        let mut modes = self.modes.clone();
        if modes.is_empty() {
            let turn = seed % (3 * VARIANTS.len() as u64);
            let back_end = |index| if index == turn { "llvm" } else { "cranelift" };
            modes.push("-O".into());
            modes.extend(
                (0..)
                    .zip(VARIANTS)
                    .map(|(index, mode)| format!("{mode} --jobs 1 --back-end {}", back_end(index))),
            );
        }
        modes.extend((!self.swiftc.is_empty()).then(|| SWIFTC.into()));
        modes
    }

    fn compare(&self, modes: &[String], program: &[u8], scratch: &Path) -> io::Result<Option<Fault>> {
        let files = write_files(&String::from_utf8_lossy(program), scratch)?;
        let expected = match self.run(BASELINE, &files, scratch)? {
            Ok(run) => run,
            Err(fault) => return Ok(Some(fault)),
        };
        for mode in modes {
            let run = match self.run(mode, &files, scratch)? {
                Ok(run) => run,
                Err(fault) if mode == SWIFTC && fault.details.contains("swift-frontend: ") => {
                    println!("swiftc crashed, so one program is not compared with it");
                    continue;
                }
                Err(fault) => return Ok(Some(fault)),
            };
            if run.stdout != expected.stdout || run.succeeded() != expected.succeeded() {
                let details =
                    format!("{}\n{BASELINE}: {expected}\n{mode}: {run}", difference(&expected, &run));
                return Ok(Some(Fault { kind: format!("{mode}: prints something else"), details }));
            }
        }
        Ok(None)
    }

    /// Builds the program and runs it. A trap is a proper end, and any other failure a fault.
    fn run(&self, mode: &str, files: &[String], scratch: &Path) -> io::Result<Result<Finished, Fault>> {
        let fault = |what: &str, ended: Finished| {
            let reason = ended.stderr.lines().find(|line| line.contains("error") || line.starts_with("apus"));
            let reason = reason.and_then(|line| line.split("error: ").last()).unwrap_or_default();
            // Names and numbers change as the program shrinks.
            let words = reason.split(' ').filter(|word| word.chars().all(|it| it.is_ascii_lowercase()));
            let reason = words.take(12).collect::<Vec<_>>().join(" ");
            Ok(Err(Fault { kind: format!("{mode}: {what} {reason}"), details: ended.to_string() }))
        };
        let build = finish(self.compiler(mode, files).current_dir(scratch), scratch, BUILD_PATIENCE)?;
        if !build.succeeded() {
            return fault("does not build:", build);
        }
        // Unbuffered, or swiftc's program would lose its output at a trap.
        let mut program = Command::new("stdbuf");
        program.args(["-oL", "./program"]).current_dir(scratch).stdin(Stdio::null());
        let run = finish(
            program.env("APUS_LEAK_CHECK", "1").env("SWIFT_BACKTRACE", "enable=no"),
            scratch,
            RUN_PATIENCE,
        )?;
        // swiftc's program gives no reason for an overflow.
        let has_reason =
            mode == SWIFTC || ["Fatal error", "Fatal access"].iter().any(|it| run.stderr.contains(it));
        let has_trapped = has_reason && run.status.is_some_and(|status| status.code().is_none());
        if run.succeeded() || has_trapped { Ok(Ok(run)) } else { fault("fails to run:", run) }
    }

    fn compiler(&self, mode: &str, files: &[String]) -> Command {
        let mut command;
        if let (SWIFTC, [program, words @ ..]) = (mode, &self.swiftc[..]) {
            command = Command::new(program);
            command.args(words).args(["-Onone", "-wmo", "-suppress-warnings"]).args(files);
        } else {
            let (imported, own): (Vec<_>, Vec<_>) = files.iter().partition(|file| file.starts_with(LIBRARY));
            command = Command::new(&self.apus);
            command
                .args(["build", "--verify"])
                .args(mode.split(' '))
                .args(own)
                .env("APUS_CACHE_DIR", &self.cache);
            if !imported.is_empty() {
                command.args(["--module", &format!("{LIBRARY}={LIBRARY}")]);
            }
        }
        command.args(["-module-name", "main", "-o", "program"]);
        command
    }
}

/// Splits the program where it names a file, and gives the names.
fn write_files(program: &str, folder: &Path) -> io::Result<Vec<String>> {
    let marked = if program.starts_with(FILE_MARK) {
        program.into()
    } else {
        format!("{FILE_MARK}main.swift\n{program}")
    };
    fs::create_dir_all(folder.join(LIBRARY))?;
    let files = marked.split(FILE_MARK).filter_map(|file| file.split_once('\n'));
    files.map(|(name, text)| fs::write(folder.join(name), text).map(|()| name.into())).collect()
}

fn difference(expected: &Finished, actual: &Finished) -> String {
    let [expected, actual] = [expected, actual].map(|run| String::from_utf8_lossy(&run.stdout));
    let common = expected.lines().zip(actual.lines()).take_while(|(a, b)| a == b).count();
    let rest = |text: &str| text.lines().skip(common).take(6).collect::<Vec<_>>().join(" | ");
    format!("from line {}\nexpected: {}\n printed: {}", common + 1, rest(&expected), rest(&actual))
}
