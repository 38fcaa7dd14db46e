//! apus survives damaged programs, and says where it was if it fails all the same.

#[allow(dead_code, reason = "each test program uses a part of it")]
mod common;

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

use apus_fuzz::{Campaign, Mutation};

use common::{Folder, complaint, printed};

fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(path)
}

#[test]
fn mutants_compile_or_get_errors() {
    let cache = tempfile::tempdir().unwrap();
    let originals = ["tests/programs", "tests/rejects"].map(in_repository);
    let mutation = Mutation::new(env!("CARGO_BIN_EXE_apus").into(), cache.path().into(), &originals).unwrap();
    for finding in (Campaign { seeds: 0..200, jobs: 0 }).run(&mutation, |_| {}).unwrap() {
        let program = String::from_utf8_lossy(&finding.program);
        assert_eq!(finding.fault.details, "", "seed {} gives\n{program}", finding.seed);
    }
}

/// What a build says where the standard library, which apus trusts, has been through `damage`.
fn with_damaged_library(program: &str, damage: impl Fn(String) -> String) -> String {
    let folder = Folder::with(&[("main.swift", program)]);
    printed(
        Command::new("cp").arg("-r").arg(in_repository("library")).arg(folder.path("")).output().unwrap(),
    );
    let runtime = "library/Swift/Runtime.swift";
    folder.write(runtime, &damage(fs::read_to_string(folder.path(runtime)).unwrap()));
    let mut build = folder.command(&["build", "--verify", "main.swift"]);
    let message = complaint(build.env("APUS_LIBRARY", folder.path("library")).output().unwrap(), 70);
    assert_eq!(message.matches("This is a fault in apus").count(), 1, "{message}");
    message
}

#[test]
fn an_internal_error_names_the_stage_and_the_function() {
    let program = "func caller() { damaged() }\ncaller()\n";
    let message = with_damaged_library(program, |text| text + "public func damaged()\n");
    assert!(
        message.starts_with("apus: internal error in 'specialize' while compiling 'caller()'\n"),
        "{message}"
    );
}

#[test]
fn invalid_code_is_an_internal_error() {
    let damaged = "public class Damaged {\npublic init() {}\nstatic deinit {}\n}\n";
    let message = with_damaged_library("_ = Damaged()\n", |text| text + damaged);
    assert!(
        message.starts_with("apus: internal error in 'silgen' while compiling 'Damaged.destroy'\n"),
        "{message}"
    );
    assert!(message.contains("invalid SIL"), "{message}");
}

#[test]
fn an_abort_has_the_status_of_an_internal_error() {
    let folder = Folder::with(&[]);
    printed(Command::new("mkfifo").arg(folder.path("main.swift")).output().unwrap());
    let mut apus = folder.command(&["check", "main.swift"]).spawn().unwrap();
    // It opens once apus has started to read it.
    let _source = File::create(folder.path("main.swift")).unwrap();
    let pid = rustix::process::Pid::from_child(&apus);
    rustix::process::kill_process(pid, rustix::process::Signal::ABORT).unwrap();
    assert_eq!(apus.wait().unwrap().code(), Some(70));
}
