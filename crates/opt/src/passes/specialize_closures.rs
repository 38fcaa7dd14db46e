//! Copies a function for the closure that it is passed, where it was too large or too recursive to inline.
//!
//! ```text
//! %f = stack_closure @less %key
//! call @sort %array, %f              =>    call @"sort with less" %array, %key
//! ```
//!
//! The copy takes the captures and makes the closure itself, so its calls of the closure become direct, and the
//! functions that it passes the closure to are copied in turn. A closure that captures another is treated as a call.

use std::collections::VecDeque;

use apus_sil::{Block, Callee, Function, FunctionId, Inst, Location, Module, Op, Value, Values};
use apus_source::activity;
use apus_types::Convention;
use rustc_hash::FxHashMap;

use crate::analysis::calls::{Step, steps, steps_from};
use crate::analysis::frequency::{Frequency, block_frequencies};
use crate::{Context, Level};

/// In instructions, for one function and for all the copies together.
const LARGEST_COPY: usize = 2000;
const LEAST_BUDGET: usize = 20_000;
/// How many closures are built into one copy. A recursion that wraps its closure in another at each level
/// would otherwise be copied without end.
const MOST_CLOSURES: u32 = 4;

/// A function, the position of its parameter, and the closure's function with its number of captures.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Request {
    callee: FunctionId,
    position: usize,
    body: FunctionId,
    captures: usize,
}

struct Specializer<'a> {
    context: &'a Context<'a>,
    copies: FxHashMap<Request, Option<FunctionId>>,
    /// For a copy, how many closures are built into it.
    built_in: FxHashMap<FunctionId, u32>,
    pending: VecDeque<FunctionId>,
    budget: usize,
}

pub fn run(module: &mut Module, context: &Context<'_>) {
    if context.options.level == Level::Size {
        return;
    }
    let mut specializer = Specializer {
        context,
        copies: FxHashMap::default(),
        built_in: FxHashMap::default(),
        pending: module.live_functions().map(|(id, _)| id).collect(),
        budget: module.live_functions().map(|(_, function)| function.size()).sum::<usize>().max(LEAST_BUDGET),
    };
    while let Some(id) = specializer.pending.pop_front() {
        let _note = activity::function(&module.function(id).name);
        specializer.visit(id, module);
    }
}

/// The closures of a function whose captures stay at hand, and their copies.
fn known_closures(function: &Function) -> FxHashMap<Value, (FunctionId, Values)> {
    let mut closures: FxHashMap<Value, (FunctionId, Values)> = FxHashMap::default();
    for inst in function.insts() {
        let closure = match inst.op {
            Op::MakeClosure { callee: Callee::Function(body), on_stack }
                if on_stack || inst.operands.is_empty() =>
            {
                Some((body, inst.operands.clone()))
            }
            Op::Copy | Op::Reinterpret => closures.get(&inst.operands[0]).cloned(),
            _ => None,
        };
        closures.extend(closure.map(|closure| (inst.results[0], closure)));
    }
    closures
}

/// Whether `function` calls the parameter, or passes it on to what may.
fn is_called(function: &Function, param: Value) -> bool {
    let mut aliases = vec![param];
    steps(function).any(|step| {
        let is_use = step.operands().iter().any(|operand| aliases.contains(operand));
        if let Step::Inst(inst @ Inst { op: Op::Copy | Op::Reinterpret, .. }) = step
            && is_use
        {
            aliases.push(inst.results[0]);
        }
        is_use
            && (step.as_call().is_some() || matches!(step.op(), Some(Op::MakeClosure { on_stack: true, .. })))
    })
}

/// Whether `function` makes a closure from the same source as `body`, and so passes itself ever new ones.
fn makes_closure(function: &Function, body: &Function, module: &Module) -> bool {
    function.insts().any(|inst| match inst.op {
        Op::MakeClosure { callee: Callee::Function(made), .. } => module.function(made).origin == body.origin,
        _ => false,
    })
}

impl Specializer<'_> {
    fn visit(&mut self, id: FunctionId, module: &mut Module) {
        let mut closures = known_closures(module.function(id));
        if closures.is_empty() {
            return;
        }
        let frequencies = block_frequencies(module.function(id));
        for block in module.function(id).reverse_postorder() {
            if frequencies[block] == Frequency::Rare {
                continue;
            }
            for index in 0..=module.function(id).blocks[block].insts.len() {
                while let Some((copy, operands)) = self.specialize_use(id, block, index, &closures, module) {
                    let data =
                        &mut module.functions[id].as_mut().expect("the function is live").blocks[block];
                    match data.insts.get_mut(index) {
                        Some(inst) => {
                            inst.op
                                .callee_mut()
                                .into_iter()
                                .for_each(|callee| *callee = Callee::Function(copy));
                            closures
                                .entry(inst.results[0])
                                .and_modify(|closure| *closure = (copy, operands.clone()));
                            inst.operands = operands;
                        }
                        None => {
                            data.terminator
                                .callee_mut()
                                .into_iter()
                                .for_each(|callee| *callee = Callee::Function(copy));
                            data.terminator.operands = operands;
                        }
                    }
                }
            }
        }
    }

    /// The new callee and operands for the call or stack closure at `index`, which may be the terminator.
    fn specialize_use(
        &mut self,
        caller: FunctionId,
        block: Block,
        index: usize,
        closures: &FxHashMap<Value, (FunctionId, Values)>,
        module: &mut Module,
    ) -> Option<(FunctionId, Values)> {
        let step = steps_from(module.function(caller), block, index).next()?;
        let callee = match step.op() {
            Some(Op::MakeClosure { callee, on_stack: true }) => callee,
            _ => step.as_call()?.0,
        };
        let &Callee::Function(callee) = callee else { return None };
        if !self.context.scope.sees_body(module.function(caller), module.function(callee)) {
            return None;
        }
        let operands = Values::from_slice(step.operands());
        let first_position = module.function(callee).params().len() - operands.len();
        operands.iter().enumerate().find_map(|(index, operand)| {
            let (body, captures) = closures.get(operand)?;
            let request =
                Request { callee, position: first_position + index, body: *body, captures: captures.len() };
            let copy = self.copy_for(request, module)?;
            let kept =
                operands.iter().enumerate().filter(|&(other, _)| other != index).map(|(_, &kept)| kept);
            Some((copy, kept.chain(captures.iter().copied()).collect()))
        })
    }

    fn copy_for(&mut self, request: Request, module: &mut Module) -> Option<FunctionId> {
        if let Some(&known) = self.copies.get(&request) {
            return known;
        }
        let (original, body) = (module.function(request.callee), module.function(request.body));
        let built_in =
            1 + [request.callee, request.body].iter().filter_map(|id| self.built_in.get(id)).sum::<u32>();
        let size = original.size();
        let is_wanted = original.signature.params[request.position].convention == Convention::Borrowed
            && built_in <= MOST_CLOSURES
            && !makes_closure(original, body, module)
            && size <= LARGEST_COPY.min(self.budget)
            && is_called(original, original.params()[request.position])
            && self.context.may_rewrite(&original.name);
        let copy = is_wanted.then(|| with_closure(original, body, request, module.functions.len()));
        let copy = copy.map(|copy| module.functions.push(Some(copy)));
        if let Some(copy) = copy {
            self.budget -= size;
            self.built_in.insert(copy, built_in);
            self.pending.push_back(copy);
        }
        self.copies.insert(request, copy);
        copy
    }
}

/// `serial` makes the name unique.
fn with_closure(original: &Function, body: &Function, request: Request, serial: usize) -> Function {
    let mut copy = original.clone();
    copy.name = format!("{} with {} [{serial}]", original.name, body.name);
    copy.signature.params.remove(request.position);
    let closure = copy.blocks[Function::ENTRY].params.remove(request.position);
    let captured = &body.signature.params[body.params().len() - request.captures..];
    let captures: Values = captured.iter().map(|param| copy.values.push(param.value_data())).collect();
    copy.signature.params.extend(captured);

    let make = Op::MakeClosure { callee: Callee::Function(request.body), on_stack: true };
    let entry = &mut copy.blocks[Function::ENTRY];
    entry.params.extend(&captures);
    entry.insts.insert(0, Inst::new(make, &captures, &[closure], Location::at(original.span)));
    copy
}
