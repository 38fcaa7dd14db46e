//! Checks the rules of SIL in the reachable blocks of a function:
//!
//! - Nothing jumps to the entry, whose parameters are the signature's; other blocks' parameters are values.
//! - A target of a terminator other than a jump has no other predecessor, so no edge is critical.
//! - A value is defined once, and its definition dominates each use.
//! - Operands and results have the number, the kind (value or address) and, where concrete, the types that
//!   their instruction takes.
//! - An owned value is consumed exactly once on each path that returns or throws, and a borrowed value never.
//! - Nothing uses a value after it is consumed, directly or through a view of it.
//!
//! Each rule takes one sweep; that for ownership also copies the set of live values at each branch.

mod lifetimes;
mod operands;

use std::fmt;

use apus_source::activity;
use cranelift_entity::SecondaryMap;

use crate::analysis::Dominators;
use crate::{Block, Callees, Function, Ownership, Predecessors, Printer, TerminatorKind, TypeFacts, Value};

/// A broken rule, which is always the compiler's own fault.
#[derive(Debug)]
pub struct VerifyError {
    pub message: String,
    /// The text of the function.
    pub function: String,
}

impl fmt::Display for VerifyError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}\n{}", self.message, self.function)
    }
}

/// Makes a broken rule an internal error.
pub fn assert_valid(function: &Function, callees: Callees<'_>, facts: &TypeFacts<'_>) {
    let _note = activity::function(&function.name);
    if let Err(violation) = verify_function(function, callees, facts) {
        panic!("invalid SIL: {violation}");
    }
}

pub fn verify_function(
    function: &Function,
    callees: Callees<'_>,
    facts: &TypeFacts<'_>,
) -> Result<(), VerifyError> {
    let order = function.reverse_postorder();
    let verifier = Verifier { function, callees, facts, predecessors: function.predecessors(&order), order };
    let checked = verifier
        .check_edges()
        .and_then(|()| verifier.check_dominance())
        .and_then(|()| verifier.check_operands())
        .and_then(|()| verifier.check_lifetimes());
    checked.map_err(|violation| verifier.describe(violation))
}

struct Verifier<'a> {
    function: &'a Function,
    callees: Callees<'a>,
    facts: &'a TypeFacts<'a>,
    order: Vec<Block>,
    predecessors: Predecessors,
}

struct Violation {
    block: Block,
    /// The position of the instruction; that after the last one is the terminator's.
    index: usize,
    problem: String,
}

type Checked<E = Violation> = Result<(), E>;

fn require(holds: bool, problem: impl FnOnce() -> String) -> Checked<String> {
    if holds { Ok(()) } else { Err(problem()) }
}

fn at(block: Block, index: usize) -> impl Fn(String) -> Violation {
    move |problem| Violation { block, index, problem }
}

impl Verifier<'_> {
    fn describe(&self, Violation { block, index, problem }: Violation) -> VerifyError {
        let module = match self.callees {
            Callees::Module(module) => Some(module),
            Callees::Source(_) => None,
        };
        let printer = Printer { program: self.facts.program, module };
        let data = &self.function.blocks[block];
        let place = match data.insts.get(index) {
            Some(inst) => printer.inst(self.function, inst),
            None => printer.terminator(self.function, &data.terminator),
        };
        let message = format!("{problem}, at `{place}` in {block} of {}", self.function.name);
        VerifyError { message, function: printer.function(self.function) }
    }

    fn check_edges(&self) -> Checked {
        let function = self.function;
        let declared = function.signature.params.iter().map(|param| param.value_data());
        let agrees = declared.eq(function.params().iter().map(|&param| function.values[param]));
        require(agrees, || "the entry's parameters are not the signature's".into())
            .map_err(at(Function::ENTRY, 0))?;
        for &block in &self.order {
            let data = &function.blocks[block];
            let is_jump = data.terminator.kind == TerminatorKind::Jump;
            let check = |target: Block| {
                require(target != Function::ENTRY, || "the entry has a predecessor".into())?;
                require(is_jump || self.predecessors[target].len() == 1, || {
                    format!("the edge to {target} is critical")
                })?;
                let is_value = |&param: &Value| function.ownership(param) != Ownership::Address;
                require(function.blocks[target].params.iter().all(is_value), || {
                    format!("a parameter of {target} is an address")
                })
            };
            function.successors(block).try_for_each(check).map_err(at(block, data.insts.len()))?;
        }
        Ok(())
    }

    /// In reverse postorder a definition that dominates a use is seen before it.
    fn check_dominance(&self) -> Checked {
        let dominators = Dominators::new(&self.order, &self.predecessors);
        let mut homes: SecondaryMap<Value, Option<Block>> = SecondaryMap::new();
        for &block in &self.order {
            let data = &self.function.blocks[block];
            let mut step = |uses: &[Value], definitions: &[Value]| {
                for &used in uses {
                    let is_dominated = homes[used].is_some_and(|home| dominators.dominates(home, block));
                    require(is_dominated, || format!("no definition of {used} dominates its use"))?;
                }
                definitions.iter().try_for_each(|&value| {
                    require(homes[value].replace(block).is_none(), || format!("{value} is defined twice"))
                })
            };
            step(&[], &data.params).map_err(at(block, 0))?;
            for (index, inst) in data.insts.iter().enumerate() {
                step(&inst.operands, &inst.results).map_err(at(block, index))?;
            }
            step(&data.terminator.uses().collect::<Vec<Value>>(), &[])
                .map_err(at(block, data.insts.len()))?;
        }
        Ok(())
    }
}
