//! Checks a program's parts on all cores.
//!
//! Each helper thread has a checker of its own over the same syntax trees. The calling thread takes parts from the
//! front of the list, and helpers from the back. When all are checked, each generates the SIL of those that it took,
//! and the helpers hand theirs over. If anyone finds an error, the helpers' work is dropped and the calling thread
//! carries on from where it is: so errors are always those of one checker that went through the list in order.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, PoisonError, RwLock, mpsc};

use apus_archive::{Archive, Parcel};
use apus_sema::{Checker, Part, Sketch};
use apus_silgen::Generator;
use apus_source::{Diagnostics, SourceMap};
use apus_syntax::OperatorTable;
use apus_types::Program;

use super::progress::Progress;
use crate::Compiler;

/// A helper has to resolve the library's declarations again, which less source than this does not repay.
const BYTES_FOR_EACH_THREAD: usize = 16 << 10;

struct Shared<'a> {
    parts: &'a [Part],
    untaken: Mutex<Range<usize>>,
    has_errors: AtomicBool,
    /// Each thread reads it while it checks, so that writing it waits for all of them.
    checking: RwLock<()>,
    sketch: Sketch,
    operators: &'a OperatorTable,
    frees_memory: bool,
    names_variables: bool,
}

impl Compiler {
    /// Whether every part is done. Otherwise `progress` has got through some at the front.
    pub(super) fn share_out(
        &self,
        parts: &[Part],
        progress: &mut Progress,
        operators: &OperatorTable,
    ) -> bool {
        let Progress { checker, archive, .. } = *progress;
        let modules = parts.chunk_by(|a, b| a.module == b.module).map(|parts| parts[0].module);
        let files = modules.flat_map(|module| checker.files_of_module(module));
        let bytes: usize = files.map(|&file| self.sources[file].text.len()).sum();
        let threads = rayon::current_num_threads().min(bytes / BYTES_FOR_EACH_THREAD);
        if threads < 2 || self.diagnostics.has_errors() {
            return false;
        }
        let shared = &Shared {
            parts,
            names_variables: self.options.names_variables(),
            untaken: Mutex::new(0..parts.len()),
            has_errors: AtomicBool::new(false),
            checking: RwLock::new(()),
            sketch: checker.sketch(),
            operators,
            frees_memory: self.options.frees_memory,
        };
        let (sender, parcels) = mpsc::channel();
        let is_clean = rayon::in_place_scope(|scope| {
            for _ in 1..threads {
                let (sources, sender) = (self.sources.fork(), sender.clone());
                scope.spawn(move |_| drop(sender.send(shared.help(&sources))));
            }
            let is_clean = shared.check(Iterator::next, &self.diagnostics, |part| progress.check(part));
            if is_clean {
                progress.generate();
            }
            is_clean
        });
        let parcels: Option<Vec<Parcel>> = parcels.try_iter().collect();
        let parcels = parcels.filter(|_| is_clean && !self.diagnostics.has_errors());
        // Other bodies find the variables of top-level code only after that has been checked.
        let unpack = |parcels: Vec<Parcel>| {
            checker.body(apus_types::BodyOwner::Main);
            parcels.into_iter().map(|parcel| archive.unpack(parcel)).collect::<Option<Vec<_>>>()
        };
        let Some(warnings) = parcels.and_then(unpack) else { return false };
        warnings.into_iter().flatten().for_each(|warning| self.diagnostics.report(warning));
        true
    }
}

impl Shared<'_> {
    /// Checks the parts that `take` gets, waits for the other threads, and tells whether all found no error.
    fn check(
        &self,
        take: fn(&mut Range<usize>) -> Option<usize>,
        diagnostics: &Diagnostics,
        mut check: impl FnMut(Part),
    ) -> bool {
        let checking = self.checking.read();
        let next = || take(&mut self.untaken.lock().unwrap_or_else(PoisonError::into_inner));
        while !self.has_errors.load(Ordering::Relaxed)
            && let Some(index) = next()
        {
            check(self.parts[index]);
            self.has_errors.fetch_or(diagnostics.has_errors(), Ordering::Relaxed);
        }
        drop(checking);
        drop(self.checking.write());
        !self.has_errors.load(Ordering::Relaxed)
    }

    fn help(&self, sources: &SourceMap) -> Option<Parcel> {
        let diagnostics = Diagnostics::default();
        let checker = Checker::from_sketch(self.sketch.clone(), sources, self.operators, &diagnostics);
        let mut bodies = Vec::new();
        let check = |part| bodies.extend(checker.check_part(part));
        self.check(DoubleEndedIterator::next_back, &diagnostics, check).then_some(())?;
        let archive = Archive::for_parcel(&checker);
        let mut generator = Generator::with_store(checker.program(), &archive);
        generator.names_variables = self.names_variables;
        for owner in bodies {
            generator.functions_of(owner);
        }
        let parcel = archive.pack();
        if !self.frees_memory {
            std::mem::forget(generator);
            drop(archive);
            std::mem::forget(checker);
        }
        parcel
    }
}
