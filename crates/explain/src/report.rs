//! What a report says, apart from how it is written.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::AddAssign;
use std::time::Duration;

use apus_opt::{Level, Scope};
use apus_source::FileId;

use crate::{Cost, TypeDrawing};

/// Allocating this many bytes weighs as much as one more event.
const BYTES_PER_EVENT: u64 = 64;

pub struct Report {
    pub configuration: Configuration,
    pub files: Vec<SourceText>,
    /// In source order.
    pub findings: Vec<Finding>,
    /// The costs that `-Onone` has and this build has not, if they were asked for.
    pub removed: Option<Vec<Finding>>,
    /// Only of a measured run.
    pub totals: Option<Totals>,
    /// How the measured run ended, unless it succeeded.
    pub failure: Option<String>,
    pub comparison: Vec<Variant>,
    pub types: Vec<TypeDrawing>,
}

pub struct SourceText {
    pub id: FileId,
    pub path: String,
    pub lines: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Configuration {
    pub level: Level,
    pub scope: Scope,
    pub shares_generics: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Position {
    pub file: FileId,
    pub line: u32,
    pub column: u32,
}

#[derive(Clone, Debug)]
pub struct Finding {
    pub position: Position,
    pub cost: Cost,
    pub reason: String,
    pub advice: Option<String>,
    /// Only of a measured run.
    pub count: Option<Count>,
    pub is_in_loop: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Count {
    pub times: u64,
    pub bytes: u64,
}

pub type Totals = BTreeMap<Cost, Count>;

/// One column of a comparison.
pub struct Variant {
    pub configuration: Configuration,
    pub totals: Totals,
    /// Of a run without counters.
    pub time: Duration,
    pub code_bytes: u64,
}

/// The findings of one line.
pub(crate) struct Line<'r> {
    pub file: &'r SourceText,
    pub number: u32,
    pub findings: Vec<&'r Finding>,
}

impl AddAssign for Count {
    fn add_assign(&mut self, other: Count) {
        self.times += other.times;
        self.bytes += other.bytes;
    }
}

impl Finding {
    /// Without counts, a guess from its kind and its loops.
    pub(crate) fn heat(&self) -> u64 {
        let guess = || ((Cost::ALL.len() - self.cost as usize) as u64) * if self.is_in_loop { 16 } else { 1 };
        self.count.map_or_else(guess, |count| count.times + count.bytes / BYTES_PER_EVENT)
    }
}

impl Report {
    pub(crate) fn file(&self, id: FileId) -> &SourceText {
        self.files.iter().find(|file| file.id == id).expect("findings are in the user's files")
    }

    /// Hottest first, without what a measured run never reached.
    pub(crate) fn lines<'r>(&'r self, findings: &'r [Finding]) -> Vec<Line<'r>> {
        let mut by_line: BTreeMap<(FileId, u32), Vec<&Finding>> = BTreeMap::new();
        for finding in findings.iter().filter(|finding| finding.heat() > 0) {
            by_line.entry((finding.position.file, finding.position.line)).or_default().push(finding);
        }
        let mut lines: Vec<Line> = by_line
            .into_iter()
            .map(|((file, number), findings)| Line { file: self.file(file), number, findings })
            .collect();
        lines.sort_by_cached_key(|line| std::cmp::Reverse(line.heat()));
        lines
    }
}

/// All findings of one kind on a line.
pub(crate) struct Summary<'r> {
    pub cost: Cost,
    pub count: Option<Count>,
    /// The weightiest first.
    pub reasons: Vec<&'r str>,
}

impl<'r> Line<'r> {
    pub fn text(&self) -> &'r str {
        self.file.lines.get(self.number as usize - 1).map_or("", String::as_str)
    }

    pub fn heat(&self) -> u64 {
        let heats = self.findings.iter().map(|finding| finding.heat());
        // Copies of a line that was inlined many times do not make a guess any likelier.
        if self.findings.iter().all(|finding| finding.count.is_some()) {
            heats.sum()
        } else {
            heats.max().unwrap_or(0)
        }
    }

    pub fn summaries(&self) -> Vec<Summary<'r>> {
        let mut findings = self.findings.clone();
        findings.sort_by_key(|finding| (finding.cost, std::cmp::Reverse(finding.heat())));
        let summarize = |alike: &[&'r Finding]| {
            let mut count = alike[0].count.map(|_| Count::default());
            alike
                .iter()
                .filter_map(|finding| finding.count)
                .for_each(|part| *count.get_or_insert_default() += part);
            Summary {
                cost: alike[0].cost,
                count,
                reasons: distinct(alike.iter().map(|finding| finding.reason.as_str())),
            }
        };
        findings.chunk_by(|a, b| a.cost == b.cost).map(summarize).collect()
    }

    pub fn advice(&self) -> Vec<&'r str> {
        distinct(self.findings.iter().filter_map(|finding| finding.advice.as_deref()))
    }
}

fn distinct<'r>(texts: impl Iterator<Item = &'r str>) -> Vec<&'r str> {
    let mut seen = rustc_hash::FxHashSet::default();
    texts.filter(|&text| seen.insert(text)).collect()
}

impl Configuration {
    /// What `--compare` puts side by side.
    pub fn compared(self) -> [Configuration; 5] {
        let at = |level, scope| Configuration { level, scope, ..self };
        [
            at(Level::None, Scope::Program),
            at(Level::Speed, Scope::File),
            at(Level::Speed, Scope::Module),
            at(Level::Speed, Scope::Program),
            at(Level::Size, Scope::Program),
        ]
    }

    pub(crate) fn level_name(self) -> &'static str {
        match self.level {
            Level::None => "-Onone",
            Level::Speed => "-O",
            Level::Size => "-Osize",
        }
    }

    pub(crate) fn scope_name(self) -> &'static str {
        match self.scope {
            Scope::File => "file",
            Scope::Module => "module",
            Scope::Program => "program",
        }
    }
}

impl fmt::Display for Configuration {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match (self.level, self.scope) {
            (Level::None | Level::Size, Scope::Program) => write!(f, "{}", self.level_name()),
            _ => write!(f, "{} {}", self.level_name(), self.scope_name()),
        }
    }
}

pub(crate) fn cost_name(cost: Cost) -> &'static str {
    match cost {
        Cost::Allocation => "allocation",
        Cost::ExistentialBox => "existential_box",
        Cost::CowCopy => "cow_copy",
        Cost::DynamicCast => "dynamic_cast",
        Cost::SharedGenericCall => "shared_generic_call",
        Cost::WitnessCall => "witness_call",
        Cost::VtableCall => "vtable_call",
        Cost::ClosureCall => "closure_call",
        Cost::Retain => "retain",
        Cost::Release => "release",
        Cost::ExclusivityCheck => "exclusivity_check",
    }
}
