//! What every pass is given besides the code.

use std::cell::{Cell, RefCell};
use std::sync::Arc;

use apus_sil::{ClosedWorld, Location, Remark, TypeFacts};
use apus_source::trace;
use apus_types::Program;

use crate::parallel::Answers;
use crate::scope::Visibility;
use crate::{Layouts, Level, Options};

pub struct Context<'a> {
    pub program: &'a dyn Program,
    pub facts: TypeFacts<'a>,
    pub layouts: Layouts<'a>,
    pub options: &'a Options,
    pub scope: Visibility<'a>,
    /// The name of the one that is running.
    pub pass: &'static str,
    pub remarks: RefCell<Vec<Remark>>,
    pub answers: Answers,
    rewrites: Cell<u64>,
}

/// What a context on another thread is made from.
pub struct Template<'a> {
    options: &'a Options,
    pass: &'static str,
    world: Option<Arc<ClosedWorld>>,
}

impl<'a> Template<'a> {
    pub fn into_context(self, program: &'a dyn Program, layouts: Layouts<'a>) -> Context<'a> {
        let mut context = Context { pass: self.pass, ..Context::new(program, layouts, self.options) };
        context.facts.world = self.world;
        context
    }
}

impl<'a> Context<'a> {
    pub fn new(program: &'a dyn Program, layouts: Layouts<'a>, options: &'a Options) -> Context<'a> {
        let facts = TypeFacts::new(program);
        Context {
            program,
            facts,
            layouts,
            options,
            scope: Visibility { program, scope: options.scope },
            pass: "",
            remarks: RefCell::default(),
            answers: Answers::default(),
            rewrites: Cell::new(0),
        }
    }

    pub fn template(&self) -> Template<'a> {
        Template { options: self.options, pass: self.pass, world: self.facts.world.clone() }
    }

    /// Whether the optional pass of this name is to run.
    pub fn is_enabled(&self, pass: &str) -> bool {
        self.options.level != Level::None
            && !self.options.debug.disabled.iter().any(|name| name == pass || name == "all")
    }

    /// Ask before each optional rewrite of `function`, so that a wrong one can be found by bisection.
    pub fn may_rewrite(&self, function: &str) -> bool {
        let number = self.rewrites.get() + 1;
        self.rewrites.set(number);
        let limit = self.options.debug.rewrite_limit;
        if limit == Some(number) {
            trace!("rewrite {number}: {} in {function}", self.pass);
        }
        limit.is_none_or(|limit| number <= limit)
    }

    /// Records why the cost of the instruction at `location` stays.
    pub fn remark(&self, location: &Location, reason: impl FnOnce() -> String) {
        if self.options.keeps_remarks {
            self.remarks.borrow_mut().push(Remark {
                pass: self.pass,
                location: location.clone(),
                reason: reason(),
            });
        }
    }
}
