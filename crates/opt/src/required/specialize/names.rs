//! Readable names that are unique within the module.

use apus_sil::{Function, Printer};
use apus_types::Type;
use rustc_hash::FxHashMap;

use super::Specializer;
use super::shared::{is_pattern, parameters};

/// How often each name has been asked for.
#[derive(Default)]
pub struct Names(FxHashMap<String, u32>);

impl Names {
    /// Overloads, and private declarations of different files, are told apart by a number.
    pub fn unique(&mut self, name: String) -> String {
        let count = self.0.entry(name.clone()).or_default();
        *count += 1;
        if *count == 1 { name } else { format!("{name} [{count}]") }
    }
}

impl Specializer<'_> {
    pub(super) fn printer(&self) -> Printer<'_> {
        Printer { program: self.program, module: None }
    }

    pub(super) fn name_function(&mut self, function: &mut Function) {
        let name = match &function.origin {
            Some(instance) if !instance.args.is_empty() && !is_pattern(instance) => {
                format!("specialized {}", self.with_arguments(&function.name, &instance.args))
            }
            _ => std::mem::take(&mut function.name),
        };
        function.name = self.names.unique(name);
    }

    pub(super) fn name_shared_function(&self, function: &mut Function) {
        let shapes = function
            .origin
            .as_ref()
            .map(|origin| &origin.args)
            .filter(|args| **args != parameters(0..args.len() as u32));
        function.name =
            format!("shared {}", self.with_arguments(&function.name, shapes.map_or(&[], |args| args)));
    }

    /// Puts generic arguments before the labels, as in `max<Int>(_:_:)`.
    pub(super) fn with_arguments(&self, name: &str, args: &[Type]) -> String {
        let (base, labels) = name.split_at(name.find('(').unwrap_or(name.len()));
        format!("{base}{}{labels}", self.printer().arguments(args))
    }
}
