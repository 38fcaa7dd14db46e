//! Damages programs at random, and sees that apus either compiles each or says what is wrong with it.
//!
//! Most changes keep the grammar, since a syntax error ends a compilation before the checker starts. No mutant is run.

mod edits;
mod noise;
mod text;
mod verdict;
mod vocabulary;

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;
use std::{fs, io};

use fastrand::Rng;

use crate::process::{Finished, finish};
use crate::{Fault, Search};
use edits::Editor;

/// Longer programs cost more than they find.
const LONGEST_ORIGINAL: usize = 6000;
/// Hundreds of times what a case takes, so that a busy machine makes no finding.
const CHECK_PATIENCE: Duration = Duration::from_secs(10);
const BUILD_PATIENCE: Duration = Duration::from_secs(60);
const FILE_NAME: &str = "main.swift";

/// The options of a build, and how often they are chosen.
const BUILDS: &[(u32, &str)] = &[
    (76, "-Onone"),
    (5, "-Onone -g"),
    (4, "-Onone --no-specialize"),
    (12, "-O --back-end cranelift"),
    (1, "-Osize --back-end cranelift --scope file"),
    (2, "-O"),
];

pub struct Mutation {
    apus: PathBuf,
    /// The folder that its builds share.
    cache: PathBuf,
    originals: Vec<String>,
}

impl Mutation {
    /// Starts from the Swift files in and under `folders`. A seed means the same for as long as those stay the same.
    pub fn new(apus: PathBuf, cache: PathBuf, folders: &[PathBuf]) -> io::Result<Mutation> {
        let mut originals = Vec::new();
        folders.iter().try_for_each(|folder| collect(folder, &mut originals))?;
        if originals.is_empty() {
            return Err(io::Error::other("there are no Swift files to mutate"));
        }
        Ok(Mutation { apus, cache, originals })
    }

    /// Short programs are cheaper, so they come up more often.
    fn original(&self, rng: &mut Rng) -> &str {
        let [first, second] = [(); 2].map(|()| &self.originals[rng.usize(..self.originals.len())]);
        if first.len() <= second.len() || rng.bool() { first } else { second }
    }

    fn apus(&self, arguments: &str, scratch: &Path, patience: Duration) -> io::Result<Finished> {
        let mut command = Command::new(&self.apus);
        command.args(arguments.split_whitespace()).args(["-j1", FILE_NAME]).current_dir(scratch);
        finish(command.env("APUS_CACHE_DIR", &self.cache), scratch, patience)
    }
}

impl Search for Mutation {
    fn program(&self, seed: u64) -> Vec<u8> {
        let rng = &mut Rng::with_seed(seed);
        let (original, donor) = (self.original(rng), self.original(rng));
        let mut editor = Editor { rng, donor };
        let mut edit = |edits: &[_], count| {
            (0..count).fold(original.into(), |text: String, _| editor.apply(edits, &text))
        };
        // One change often leaves a program that gets to the back end. Many try the checker in many places at once.
        match seed % 20 {
            0..6 => edit(edits::GRAMMATICAL, 1).into(),
            6..9 => edit(edits::GRAMMATICAL, 2).into(),
            9..12 => edit(edits::GRAMMATICAL, 4).into(),
            12..14 => edit(edits::GRAMMATICAL, 10).into(),
            14..17 => edit(edits::BLIND, 1).into(),
            17 => edit(edits::BLIND, 4).into(),
            18 => noise::corrupt(rng, original),
            _ => noise::soup(rng, donor),
        }
    }

    fn judge(&self, seed: u64, program: &[u8], scratch: &Path) -> io::Result<Option<Fault>> {
        fs::write(scratch.join(FILE_NAME), program)?;
        let flags = language_flags(&String::from_utf8_lossy(program));
        let check = format!("check {flags}");
        let checked = self.apus(&check, scratch, CHECK_PATIENCE)?;
        if !checked.succeeded() {
            return Ok(verdict::fault(&check, &checked));
        }
        let build =
            format!("build --verify -o program {} {flags}", weighted(&mut Rng::with_seed(!seed), BUILDS));
        Ok(verdict::fault(&build, &self.apus(&build, scratch, BUILD_PATIENCE)?))
    }

    /// A time-out is left whole, since each step towards a smaller one would take as long.
    fn repeats(&self, seed: u64, program: &[u8], fault: &Fault, scratch: &Path) -> io::Result<bool> {
        Ok(fault.kind != verdict::TIME_OUT
            && self.judge(seed, program, scratch)?.is_some_and(|other| other.kind == fault.kind))
    }
}

/// Those in a test's `// flags:` header that decide what its source means.
fn language_flags(program: &str) -> &'static str {
    let header = program.lines().find(|line| line.starts_with("// flags:")).unwrap_or_default();
    let known =
        ["-swift-version 6 -default-isolation MainActor", "-swift-version 6", "-default-isolation MainActor"];
    known.into_iter().find(|flags| flags.split(' ').all(|word| header.contains(word))).unwrap_or_default()
}

fn collect(path: &Path, programs: &mut Vec<String>) -> io::Result<()> {
    if path.is_dir() {
        let mut entries =
            fs::read_dir(path)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
        entries.sort();
        return entries.iter().try_for_each(|entry| collect(entry, programs));
    }
    if fs::metadata(path)?.len() <= LONGEST_ORIGINAL as u64 && path.extension() == Some(OsStr::new("swift")) {
        programs.extend(String::from_utf8(fs::read(path)?));
    }
    Ok(())
}

fn pick<T: Copy>(rng: &mut Rng, items: &[T]) -> T {
    items[rng.usize(..items.len())]
}

fn weighted<T: Copy>(rng: &mut Rng, choices: &[(u32, T)]) -> T {
    let tickets: Vec<T> =
        choices.iter().flat_map(|&(weight, choice)| (0..weight).map(move |_| choice)).collect();
    pick(rng, &tickets)
}
