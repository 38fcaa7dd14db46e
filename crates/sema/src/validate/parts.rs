//! Divides the checking of a module into parts, which different checkers of the same program may share out.

use apus_source::activity;
use apus_types::{BodyOwner, DeclId, ModuleId, Program};

use crate::Checker;

#[derive(Clone, Copy)]
pub struct Part {
    pub module: ModuleId,
    /// The position of a top-level declaration, with all that is in it. `None` for the rules about the module as a
    /// whole, and its top-level code.
    position: Option<usize>,
}

impl Checker<'_> {
    /// Checks all declarations and bodies.
    pub fn check_module(&self, module: ModuleId) {
        for part in self.parts_of(module) {
            self.check_part(part);
        }
    }

    /// Top-level code comes first, since it gives its variables their types.
    pub fn parts_of(&self, module: ModuleId) -> impl Iterator<Item = Part> + use<> {
        let positions = (0..self.module_entry(module).top_level.all.len()).map(Some);
        std::iter::once(None).chain(positions).map(move |position| Part { module, position })
    }

    /// Gives the bodies in it.
    pub fn check_part(&self, Part { module, position }: Part) -> Vec<BodyOwner> {
        let mut bodies = Vec::new();
        let has_main = self.main_scope().is_some_and(|scope| self.scope_module(scope) == module);
        if has_main && position.is_none() {
            self.check_written_body(BodyOwner::Main);
            bodies.push(BodyOwner::Main);
        } else if has_main {
            self.body(BodyOwner::Main);
        }
        let mut check = |decl: DeclId| {
            let _note = activity::stage_of("check", &self.program().member_name(decl));
            self.check_decl(decl);
            self.finiteness.borrow_mut().check(self, decl);
            for owner in self.bodies_of(decl) {
                self.check_written_body(owner);
                bodies.push(owner);
            }
        };
        let root = position.map(|position| self.module_entry(module).top_level.all[position]);
        match root {
            Some(root) => self.visit_with_members(root, &mut check),
            None => self.check_module_rules(module),
        }
        if root.is_some() || has_main {
            let locals = (0..).map_while(|index| self.local_decl_under(root, index));
            locals.for_each(|local| self.visit_with_members(local, &mut check));
        }
        bodies
    }
}
