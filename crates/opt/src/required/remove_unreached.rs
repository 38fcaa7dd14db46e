//! Removes the functions, table entries, globals, classes and dynamic types that `main` no longer reaches.

use apus_sil::{Callee, Function, FunctionId, Global, Module, Slot, SlotId};
use apus_types::{DeclId, Type};
use cranelift_entity::EntitySet;

use super::reach::{Supplier, fill_module};
use crate::Context;

pub fn run(module: &mut Module, context: &Context<'_>) {
    if module.is_open() {
        return remove_uncalled(module);
    }
    let mut old = std::mem::take(module);
    module.main = old.main;
    module.remarks = std::mem::take(&mut old.remarks);
    module.functions = old.functions.keys().map(|_| None).collect();
    module.slots =
        old.slots.values().map(|slot| Slot { entries: Default::default(), ..slot.clone() }).collect();
    fill_module(&mut Survivors { old, new: module }, context.facts.program);
}

/// Shared code hides how types flow, so the tables stay whole.
fn remove_uncalled(module: &mut Module) {
    let entries =
        module.slots.values().flat_map(|slot| slot.entries.values()).chain(module.shared.functions.keys());
    let initializers = module.globals.values().map(|global| &global.initializer);
    let others =
        [&module.main, &module.cast_hook].into_iter().chain(module.classes.values()).chain(initializers);
    let mut pending: Vec<FunctionId> = entries.chain(others.flatten()).copied().collect();
    let mut called = EntitySet::new();
    while let Some(id) = pending.pop() {
        if called.insert(id) {
            pending.extend(module.function(id).callees().filter_map(|callee| match callee {
                Callee::Function(callee) => Some(*callee),
                _ => None,
            }));
        }
    }
    module
        .functions
        .iter_mut()
        .filter(|(id, _)| !called.contains(*id))
        .for_each(|(_, function)| *function = None);
}

/// Moves what is asked for from one module to the other.
struct Survivors<'m> {
    old: Module,
    new: &'m mut Module,
}

impl Supplier for Survivors<'_> {
    fn module(&mut self) -> &mut Module {
        self.new
    }

    fn function(&mut self, id: FunctionId) -> Option<Function> {
        self.old.functions[id].take()
    }

    fn entry(&mut self, slot: SlotId, ty: Type) -> Option<FunctionId> {
        self.old.slots[slot].entries.get(&ty).copied()
    }

    fn destructor(&mut self, class: Type) -> Option<FunctionId> {
        *self.old.classes.get(&class)?
    }

    fn global(&mut self, variable: DeclId, _: Type) -> Option<Global> {
        self.old.globals.get(&variable).cloned()
    }

    fn cast_hook(&mut self) -> Option<FunctionId> {
        self.old.cast_hook
    }
}
