//! The mistakes that depend on control flow or on what closures capture.
//!
//! Those that show in the tree are found here, once for each body. `initialization` runs on finished SIL, and
//! a missing `return` or a `guard` that falls through is noticed while SIL is built.

mod escapes;
mod exclusivity;
mod exhaustiveness;
pub mod initialization;
mod usage;

use apus_types::tree::{Body, StmtKind};
use apus_types::{BodyOwner, Program};

use crate::facts::{BodyFacts, Node, for_each_node};

/// One body, with what the checks need to know of it.
#[derive(Clone, Copy)]
struct Checked<'a> {
    program: &'a dyn Program,
    body: &'a Body,
    facts: &'a BodyFacts,
}

pub fn check_body(program: &dyn Program, owner: BodyOwner, body: &Body, facts: &BodyFacts) {
    let checked = Checked { program, body, facts };
    escapes::check(checked, owner);
    if !owner.environment().is_some_and(|decl| program.is_library(decl)) {
        usage::check(checked, owner);
    }
    checked.for_each_node(&mut |node| match node {
        Node::Expr(call) => exclusivity::check_call(checked, call),
        Node::Stmt(stmt) => {
            if let StmtKind::Switch { subject, cases, .. } = &stmt.kind {
                exhaustiveness::check_switch(checked, *subject, cases, stmt.span);
            }
        }
        Node::Pattern(_) => {}
    });
}

impl<'a> Checked<'a> {
    /// Visits the nodes of every closure, parents first.
    fn for_each_node(self, visit: &mut dyn FnMut(Node<'a>)) {
        for stmt in self.facts.reached.iter().flat_map(|&closure| &self.body.closures[closure].block) {
            for_each_node(self.body, Node::Stmt(stmt), visit);
        }
    }
}
