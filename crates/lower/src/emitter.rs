//! The state of one LIR function under construction. Each subject adds its own methods.

use std::rc::Rc;

use apus_abi::Entry;
use apus_lir::{self as lir, Block, Builder, Likelihood, Region, Value, Values};
use apus_source::Name;
use apus_types::Type;
use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashMap;

use crate::context::Context;
use crate::costs::Meter;
use crate::repr::Repr;

pub(crate) struct Emitter<'a, 'p> {
    pub cx: &'a mut Context<'p>,
    pub b: Builder,
    /// The part of memory that each pointer is known to point into.
    pub regions: SecondaryMap<Value, Region>,
    pub has_regions: bool,
    /// The stack slots that have lifetimes, and the block that ends them and returns.
    temporaries: Vec<Value>,
    exit: Option<Block>,
    /// By message and line.
    pub trap_blocks: FxHashMap<(Name, Option<lir::Location>), Block>,
    pub meter: Option<Meter>,
}

impl<'a, 'p> Emitter<'a, 'p> {
    pub fn new(cx: &'a mut Context<'p>, signature: &lir::Signature) -> Self {
        let b = Builder::new(signature);
        let mut emitter = Emitter {
            cx,
            b,
            regions: SecondaryMap::new(),
            has_regions: true,
            temporaries: Vec::new(),
            exit: None,
            trap_blocks: FxHashMap::default(),
            meter: None,
        };
        emitter.start_meter();
        emitter
    }

    /// A body without results need not end in a return.
    pub fn finish(mut self) -> lir::Body {
        if !self.b.is_terminated() {
            self.leave(&[]);
        }
        if let Some(exit) = self.exit {
            self.b.switch_to(exit);
            self.temporaries.iter().for_each(|&slot| self.b.end_lifetime(slot));
            self.b.ret(&self.b.block_params(exit));
        }
        self.b.finish()
    }

    /// Memory that holds nothing before this point, so that paths that exclude each other can share it.
    pub fn temporary(&mut self, size: u64, alignment: u32) -> Value {
        let slot = self.b.stack_slot(size.max(1), alignment);
        if self.cx.options.optimize {
            self.b.begin_lifetime(slot);
            self.temporaries.push(slot);
        }
        slot
    }

    pub fn leave(&mut self, results: &[Value]) {
        if self.temporaries.is_empty() {
            return self.b.ret(results);
        }
        let types: Vec<lir::Type> = results.iter().map(|&result| self.b.type_of(result)).collect();
        let exit = *self.exit.get_or_insert_with(|| self.b.new_block_with(&types));
        self.b.jump(exit.with(results));
    }

    pub fn repr(&self, ty: Type) -> Rc<Repr> {
        self.cx.repr(ty)
    }

    #[track_caller]
    pub fn runtime(&mut self, entry: Entry, arguments: &[Value]) -> Values {
        let results = self.cx.runtime.call(&mut self.cx.lir, &mut self.b, entry, arguments);
        self.meter_runtime(entry, arguments, &results);
        results
    }

    #[track_caller]
    pub fn call_function(&mut self, function: lir::FunctionId, arguments: &[Value]) -> Values {
        self.b.call(&self.cx.lir, function, arguments)
    }

    pub fn word(&mut self, value: u64) -> Value {
        self.b.int(lir::Type::I64, value)
    }

    /// Emits `then` so that it runs only if `condition` holds. `then` may terminate its block.
    pub fn when(&mut self, likelihood: Likelihood, condition: Value, then: impl FnOnce(&mut Self)) {
        let (taken, after) = (self.b.new_block(), self.b.new_block());
        self.b.branch_with(likelihood, condition, taken, after);
        self.b.switch_to(taken);
        then(self);
        if !self.b.is_terminated() {
            self.b.jump(after);
        }
        self.b.switch_to(after);
    }
}
