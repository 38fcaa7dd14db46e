//! Tries a range of seeds on all cores.

use std::io;
use std::ops::Range;
use std::path::Path;

use rayon::iter::{ParallelBridge, ParallelIterator};

use crate::shrink::shrink;

pub trait Search: Sync {
    /// The same seed always gives the same program.
    fn program(&self, seed: u64) -> Vec<u8>;

    /// What goes wrong with `program`, which is that of `seed` or a part of it. `scratch` is an empty folder.
    fn judge(&self, seed: u64, program: &[u8], scratch: &Path) -> io::Result<Option<Fault>>;

    /// Whether `program` has the fault too. A search may know a quicker way to tell than to judge it whole.
    fn repeats(&self, seed: u64, program: &[u8], fault: &Fault, scratch: &Path) -> io::Result<bool> {
        Ok(self.judge(seed, program, scratch)?.is_some_and(|other| other.kind == fault.kind))
    }
}

#[derive(Debug)]
pub struct Fault {
    /// One line, which stays the same while the program is shrunk.
    pub kind: String,
    pub details: String,
}

#[derive(Debug)]
pub struct Finding {
    pub seed: u64,
    pub fault: Fault,
    pub program: Vec<u8>,
}

pub struct Campaign {
    pub seeds: Range<u64>,
    /// Zero means one for each core.
    pub jobs: usize,
}

impl Campaign {
    /// Returns the findings in the order of their seeds, and tells `observe` of each seed as it is judged.
    pub fn run(
        &self,
        search: &dyn Search,
        observe: impl Fn(Option<&Finding>) + Sync,
    ) -> io::Result<Vec<Finding>> {
        let attempt = |seed| {
            let program = search.program(seed);
            let fault = search.judge(seed, &program, tempfile::tempdir()?.path())?;
            let finding = fault.map(|fault| Finding { seed, fault, program });
            observe(finding.as_ref());
            Ok(finding)
        };
        let pool =
            rayon::ThreadPoolBuilder::new().num_threads(self.jobs).build().map_err(io::Error::other)?;
        let attempts = self.seeds.clone().par_bridge().map(attempt).filter_map(Result::transpose);
        let mut findings: Vec<Finding> = pool.install(|| attempts.collect::<io::Result<_>>())?;
        findings.sort_by_key(|finding| finding.seed);
        Ok(findings)
    }
}

impl Finding {
    /// Cuts the program down to the lines that the fault needs.
    pub fn shrink(&mut self, search: &dyn Search) -> io::Result<()> {
        self.program = shrink(&self.program, |part| {
            search.repeats(self.seed, part, &self.fault, tempfile::tempdir()?.path())
        })?;
        if let Some(fault) = search.judge(self.seed, &self.program, tempfile::tempdir()?.path())? {
            self.fault = fault;
        }
        Ok(())
    }
}
