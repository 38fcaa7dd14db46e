//! One checker's way through the parts of a program, in order.

use std::collections::VecDeque;

use apus_archive::Archive;
use apus_sema::{Checker, Part};
use apus_silgen::Generator;
use apus_types::{BodyOwner, ModuleId, Program};

pub(super) struct Progress<'a> {
    pub checker: &'a Checker<'a>,
    pub archive: &'a Archive<'a>,
    generator: &'a Generator<'a>,
    /// How many parts have been checked.
    pub count: usize,
    ungenerated: VecDeque<(ModuleId, Vec<BodyOwner>)>,
    /// The first module with an error that is not about control flow. Code is generated only for those before it.
    first_ill_typed: Option<ModuleId>,
    /// The first with any error.
    first_faulty: Option<ModuleId>,
}

impl<'a> Progress<'a> {
    pub fn new(checker: &'a Checker<'a>, generator: &'a Generator<'a>, archive: &'a Archive<'a>) -> Self {
        // Mistakes in declarations may have come to light already, in any module.
        let first_faulty = checker.diagnostics().has_errors().then(|| ModuleId::from_u32(0));
        let ungenerated = VecDeque::new();
        Progress {
            checker,
            archive,
            generator,
            count: 0,
            ungenerated,
            first_ill_typed: first_faulty,
            first_faulty,
        }
    }

    pub fn check(&mut self, part: Part) {
        let errors = self.checker.diagnostics().error_count();
        self.ungenerated.push_back((part.module, self.checker.check_part(part)));
        if self.checker.diagnostics().error_count() > errors {
            self.first_ill_typed.get_or_insert(part.module);
            self.blame(part.module);
        }
        self.count += 1;
    }

    /// Generates the SIL of what has been checked, which reports the mistakes in its flow.
    pub fn generate(&mut self) {
        while let Some((module, bodies)) = self.ungenerated.pop_front()
            && self.first_ill_typed.is_none_or(|first| module < first)
        {
            let errors = self.checker.diagnostics().error_count();
            for owner in bodies {
                self.generator.functions_of(owner);
            }
            if self.checker.diagnostics().error_count() > errors {
                self.blame(module);
            }
        }
    }

    pub fn is_faultless(&self, module: ModuleId) -> bool {
        self.first_faulty.is_none_or(|first| module < first)
    }

    fn blame(&mut self, module: ModuleId) {
        self.first_faulty = Some(self.first_faulty.map_or(module, |first| first.min(module)));
    }
}
