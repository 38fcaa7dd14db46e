//! Makes a well-typed Swift program from a seed. It ends, and prints the same on every run.
//!
//! - A routine calls only earlier ones, or itself with a smaller depth. A closure that calls closures spends fuel.
//! - Arrays are never empty and indices wrap, so traps are rare. Those that happen must happen in every mode.
//! - Each program uses a random part of the [`Features`], since a `deinit` or a weak reference anywhere keeps the
//!   optimizer from rewrites that need testing too.
//!
//! A statement takes one line, or a block of lines, so that the program can be shrunk by lines.

mod calls;
mod changes;
mod control_flow;
mod declarations;
mod expressions;
mod idioms;
mod numbers;
mod places;
mod routines;
mod scope;
mod shorthand;
mod statements;
mod types;

use fastrand::Rng;

use declarations::Nominal;
use routines::Routine;
use scope::{Body, Storage, Variable};
use types::keyword;

/// Starts a line that names the file which the lines after it belong to.
pub const FILE_MARK: &str = "// file: ";
/// The folder and the name of the module that the other files import.
pub const LIBRARY: &str = "Lib";

pub fn generate(seed: u64) -> String {
    let mut rng = Rng::with_seed(seed);
    let features = Features::random(&mut rng);
    let generator = Generator {
        rng,
        features,
        names: 0,
        nominals: Vec::new(),
        routines: Vec::new(),
        body: Body::default(),
    };
    indent(&generator.program())
}

struct Features {
    classes: bool,
    deinits: bool,
    weak_references: bool,
    closures: bool,
    protocols: bool,
    generics: bool,
    errors: bool,
    strings: bool,
    dictionaries: bool,
    accessors: bool,
    pointers: bool,
    arithmetic: bool,
    asynchrony: bool,
    threads: bool,
    reflection: bool,
    several_files: bool,
    /// Large enough to be checked and compiled in parts.
    bulk: bool,
}

impl Features {
    fn random(rng: &mut Rng) -> Self {
        let mut has = |percent| rng.u32(..100) < percent;
        let classes = has(80);
        Self {
            classes,
            deinits: classes && has(55),
            weak_references: classes && has(35),
            closures: has(55),
            protocols: has(55),
            generics: has(55),
            errors: has(45),
            strings: has(35),
            dictionaries: has(20),
            accessors: has(40),
            pointers: has(15),
            arithmetic: has(25),
            asynchrony: has(10),
            threads: has(6),
            reflection: has(12),
            several_files: has(60),
            bulk: has(1) && has(20),
        }
    }
}

struct Generator {
    rng: Rng,
    features: Features,
    /// How many names and tags have been given out.
    names: usize,
    nominals: Vec<Nominal>,
    /// Those that can be called from here.
    routines: Vec<Routine>,
    body: Body,
}

/// One way to make something, with its weight. It gives `None` where it does not apply.
type Way<'a, T> = (u32, &'a dyn Fn(&mut Generator) -> Option<T>);

impl Generator {
    fn program(mut self) -> String {
        self.declare_nominals();
        let mut library = self.globals();
        for _ in 0..if self.features.bulk { 30 } else { self.rng.usize(1..=3) } {
            library += &self.routine(true);
        }
        let middle = if self.chance(60) { self.routine(false) } else { String::new() };
        // Top-level variables would belong to the main actor.
        let mut main = if self.features.asynchrony { String::new() } else { self.globals() };
        for _ in 0..self.rng.usize(0..=1) {
            main += &self.routine(false);
        }
        main += &self.entry_point();
        let dispatch = keyword(self.features.threads, "import Dispatch\n");
        let library =
            format!("{dispatch}{}{}{library}", include_str!("prelude.swift"), self.nominal_declarations());
        if !self.features.several_files {
            return format!("{library}{middle}{main}");
        }
        let import = format!("{dispatch}#if canImport({LIBRARY})\n@testable import {LIBRARY}\n#endif\n");
        format!(
            "{FILE_MARK}{LIBRARY}/types.swift\n{library}{FILE_MARK}middle.swift\n{import}{middle}{FILE_MARK}main.swift\n{import}{main}"
        )
    }

    /// They are made without calls, which could read a later one before it has a value.
    fn globals(&mut self) -> String {
        self.body.forbids_calls = true;
        let declarations = (0..self.rng.usize(0..=2)).map(|_| {
            let ty = self.random_type(2);
            let value = self.argument(&ty, 1);
            if self.chance(75) {
                return self.declare_as(Storage::Global, &ty, &value) + "\n";
            }
            // Its first use shows.
            let (owner, tag) = (self.name("G"), self.tag());
            let name = format!("{owner}.value");
            let text = format!(
                "enum {owner} {{ static var value: {ty} = {{\nnote({tag}, 0)\nreturn {value}\n}}() }}\n"
            );
            self.body.variables.push(Variable { name, ty, is_mutable: true, storage: Storage::Global });
            text
        });
        let text = declarations.collect();
        self.body.forbids_calls = false;
        text
    }

    fn chance(&mut self, percent: u32) -> bool {
        self.rng.u32(..100) < percent
    }

    fn pick<T: Clone>(&mut self, choices: impl IntoIterator<Item = T>) -> Option<T> {
        self.rng.choice(choices.into_iter().collect::<Vec<T>>())
    }

    fn word<const N: usize>(&mut self, words: [&'static str; N]) -> &'static str {
        words[self.rng.usize(..N)]
    }

    /// Tries the ways in a random order that favours the heavy ones.
    fn any_of<T>(&mut self, ways: &[Way<'_, T>]) -> Option<T> {
        let mut left: Vec<_> = ways.iter().filter(|way| way.0 > 0).collect();
        while !left.is_empty() {
            let mut ticket = self.rng.u32(..left.iter().map(|way| way.0).sum::<u32>());
            let index =
                left.iter().position(|way| ticket.checked_sub(way.0).map(|rest| ticket = rest).is_none())?;
            if let Some(made) = left.swap_remove(index).1(self) {
                return Some(made);
            }
        }
        None
    }

    fn tag(&mut self) -> usize {
        self.names += 1;
        self.names
    }

    fn name(&mut self, prefix: &str) -> String {
        format!("{prefix}{}", self.tag())
    }
}

/// The weight of a way that needs a feature.
fn when(applies: bool, weight: u32) -> u32 {
    if applies { weight } else { 0 }
}

fn indent(program: &str) -> String {
    let mut depth = 0;
    let lines = program.lines().filter(|line| !line.is_empty()).map(|line| {
        let margin = "    ".repeat(depth - usize::from(line.starts_with('}')));
        depth = depth + line.matches('{').count() - line.matches('}').count();
        format!("{margin}{line}\n")
    });
    lines.collect()
}
