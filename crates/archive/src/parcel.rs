//! Hands what one thread's checker has made to another's.

use apus_cache::Cache;
use apus_sema::Checker;
use apus_source::Diagnostic;
use apus_types::Program;

use crate::Archive;
use crate::volume::Volume;

pub struct Parcel {
    /// One for each module, in order.
    volumes: Vec<Volume>,
    warnings: Vec<u8>,
}

impl<'a> Archive<'a> {
    /// Starts empty, and keeps the functions of every module.
    pub fn for_parcel(checker: &'a Checker<'a>) -> Self {
        let mut archive = Archive::new(checker, &Cache::NONE, |_| None);
        archive.is_for_parcel = true;
        archive
    }

    /// Takes what has been kept and reported. `None` if there are errors.
    pub fn pack(&self) -> Option<Parcel> {
        let diagnostics = Some(self.checker.diagnostics()).filter(|it| !it.has_errors())?;
        let warnings = self.modules[self.checker.main_module()].0.encode(&diagnostics.take())?;
        Some(Parcel {
            volumes: self.modules.values().map(|(_, shelf)| shelf.take_added()).collect(),
            warnings,
        })
    }

    /// Makes the functions available and gives the warnings; or does nothing, if those cannot be read.
    pub fn unpack(&self, parcel: Parcel) -> Option<Vec<Diagnostic>> {
        let warnings = self.modules[self.checker.main_module()].0.decode(&parcel.warnings)?;
        self.modules.values().zip(parcel.volumes).for_each(|((_, shelf), volume)| shelf.receive(volume));
        Some(warnings)
    }
}
