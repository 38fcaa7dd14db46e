//! Copies a function, and into it the callees that the caller of this module chooses.
//!
//! Blocks are copied in reverse postorder, and only once an edge reaches them. Constants are folded on the
//! way, so a call on a branch that is not taken is never offered, and a block with one way in is merged into
//! its predecessor. A coroutine is copied up to its yield, and the rest of it at each `end_call`.

use std::ops::Deref;
use std::sync::Arc;

use apus_sil::analysis::Dominators;
use apus_sil::{
    Block, Callee, Function, Inst, Location, Op, Ownership, Terminator, TerminatorKind, TypeFacts, Value,
    Values,
};
use apus_types::{Type, TypeKind};
use cranelift_entity::{EntityRef, EntitySet, SecondaryMap};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::rebuilt::{Folded, Rebuilt};
use super::remove_dead_values;

/// A call that could be inlined.
pub struct CallSite<'a> {
    /// The new function, in which `definition` and `integer` tell what the arguments are.
    pub caller: &'a Rebuilt<'a>,
    pub callee: &'a Callee,
    pub arguments: &'a [Value],
    /// Whether it was a call of a function value, whose captures now follow the arguments.
    pub is_of_closure: bool,
    /// How many inlined calls it is inside. Calls in a copied body are offered too, so this must be bounded.
    pub depth: u32,
    /// The block of the original function that holds the outermost of those calls.
    pub block: Block,
    pub location: &'a Location,
}

/// `choose` gives the body to put in place of a call. A coroutine with several yields is left alone.
pub fn inline_calls<Body: Deref<Target = Function>>(
    function: &Function,
    facts: &TypeFacts<'_>,
    choose: &mut dyn FnMut(&CallSite<'_>) -> Option<Body>,
) -> Function {
    let out = Rebuilt::like(function, facts);
    let mut frame = Frame::new(function, out.function.params(), None, 0);
    let mut copier = Copier { out, choose, suspended: FxHashMap::default(), outer_block: Function::ENTRY };
    copier.copy_from(function, &mut frame, Position::ENTRY, Function::ENTRY);
    let mut function = copier.out.function;
    remove_dead_values(&mut function, facts);
    function
}

struct Copier<'a, Body> {
    out: Rebuilt<'a>,
    choose: &'a mut dyn FnMut(&CallSite<'_>) -> Option<Body>,
    /// The inlined coroutines by their tokens, each with the position after its yield.
    suspended: FxHashMap<Value, (Body, Frame, Position)>,
    outer_block: Block,
}

/// One copy of a body.
struct Frame {
    /// The new value for each of the body's.
    values: Vec<Value>,
    /// `None` for the outermost function.
    call: Option<Arc<Location>>,
    /// The last chain of calls that `call` was appended to, and the outcome. Neighbours share their chains.
    last_chain: Option<(Arc<Location>, Arc<Location>)>,
    depth: u32,
}

#[derive(Clone, Copy)]
struct Position {
    block: Block,
    index: usize,
}

impl Position {
    const ENTRY: Position = Position { block: Function::ENTRY, index: 0 };
}

/// A new block without a terminator, and the values that it passes on.
struct Edge {
    from: Block,
    args: Values,
    location: Location,
}

type Edges = SmallVec<[Edge; 1]>;

/// The ways out of an inlined body.
#[derive(Default)]
struct Exits {
    returns: Edges,
    throws: Edges,
    /// The new block that yields, the value, and where the body goes on.
    yielded: Option<(Block, Value, Position)>,
}

/// The state of the walk over a body's blocks.
#[derive(Default)]
struct Walk {
    /// The edges into each block that is still to be copied.
    waiting: FxHashMap<Block, Edges>,
    /// The copy of each loop header.
    headers: FxHashMap<Block, Block>,
    /// A loop with two entries could lose the one that comes first in the order.
    keeps_all_branches: bool,
    exits: Exits,
}

impl Frame {
    fn new(body: &Function, arguments: &[Value], call: Option<Location>, depth: u32) -> Frame {
        let values = vec![Value::new(0); body.values.len()];
        let callee = || (!body.is_library).then(|| body.name.as_str().into());
        let call = call.map(|call| Arc::new(Location { callee: callee(), ..call }));
        let mut frame = Frame { values, call, last_chain: None, depth };
        frame.bind(body.params(), arguments);
        frame
    }

    fn bind(&mut self, old: &[Value], new: &[Value]) {
        old.iter().zip(new).for_each(|(old, &new)| self.values[old.index()] = new);
    }

    fn map(&self, old: &[Value]) -> Values {
        old.iter().map(|old| self.values[old.index()]).collect()
    }

    fn location(&mut self, old: &Location) -> Location {
        fn append(chain: &Location, call: &Arc<Location>) -> Arc<Location> {
            let rest = chain.inlined_at.as_ref().map_or_else(|| call.clone(), |rest| append(rest, call));
            Arc::new(Location { inlined_at: Some(rest), ..*chain })
        }
        let chain = match (&self.call, &old.inlined_at, &self.last_chain) {
            (None, ..) => return old.clone(),
            (Some(call), None, _) => call.clone(),
            (_, Some(chain), Some((last, appended))) if Arc::ptr_eq(chain, last) => appended.clone(),
            (Some(call), Some(chain), _) => {
                self.last_chain.insert((chain.clone(), append(chain, call))).1.clone()
            }
        };
        Location { inlined_at: Some(chain), ..*old }
    }
}

/// The loop headers, and whether each loop has a single entry.
fn find_loops(body: &Function, order: &[Block]) -> (EntitySet<Block>, bool) {
    let mut seen: SecondaryMap<Block, bool> = SecondaryMap::with_capacity(body.blocks.len());
    let mut back_edges = Vec::new();
    for &block in order {
        seen[block] = true;
        back_edges
            .extend(body.successors(block).filter(|&target| seen[target]).map(|header| (block, header)));
    }
    let is_reducible = back_edges.is_empty() || {
        let dominators = Dominators::new(order, &body.predecessors(order));
        back_edges.iter().all(|&(from, header)| dominators.dominates(header, from))
    };
    let mut headers = EntitySet::new();
    headers.extend(back_edges.into_iter().map(|(_, header)| header));
    (headers, is_reducible)
}

impl<Body: Deref<Target = Function>> Copier<'_, Body> {
    /// Copies what `start` reaches, beginning at the end of the new block `into`.
    fn copy_from(&mut self, body: &Function, frame: &mut Frame, start: Position, into: Block) -> Exits {
        let mut walk = Walk::default();
        if body.blocks[start.block].terminator.targets.is_empty() {
            self.copy_block(body, frame, &mut walk, start, into);
            return walk.exits;
        }
        let order = body.reverse_postorder();
        let (headers, is_reducible) = find_loops(body, &order);
        walk.keeps_all_branches = !is_reducible;
        self.copy_block(body, frame, &mut walk, start, into);
        for block in order {
            let Some(edges) = walk.waiting.remove(&block) else { continue };
            let is_header = headers.contains(block);
            let Some(into) = self.join(edges, is_header, body, frame, &body.blocks[block].params) else {
                continue;
            };
            if is_header {
                walk.headers.insert(block, into);
            }
            self.copy_block(body, frame, &mut walk, Position { block, index: 0 }, into);
        }
        walk.exits
    }

    /// The block in which `edges` meet, if there are any. `params` of `body` are bound to their arguments.
    fn join(
        &mut self,
        edges: Edges,
        expects_more: bool,
        body: &Function,
        frame: &mut Frame,
        params: &[Value],
    ) -> Option<Block> {
        let first = edges.first()?;
        if edges.len() == 1 && !expects_more {
            frame.bind(params, &first.args);
            return Some(first.from);
        }
        let function = &mut self.out.function;
        let block = function.add_block();
        let new_params: Values = params.iter().map(|&old| function.values.push(body.values[old])).collect();
        function.blocks[block].params = new_params.to_vec();
        frame.bind(params, &new_params);
        for Edge { from, args, location } in edges {
            function.blocks[from].terminator = Terminator::jump(block, &args[..params.len()], location);
        }
        Some(block)
    }

    fn copy_block(
        &mut self,
        body: &Function,
        frame: &mut Frame,
        walk: &mut Walk,
        start: Position,
        mut into: Block,
    ) {
        if frame.call.is_none() {
            self.outer_block = start.block;
        }
        let data = &body.blocks[start.block];
        for (index, inst) in data.insts.iter().enumerate().skip(start.index) {
            if matches!(inst.op, Op::Yield) && frame.call.is_some() {
                let resumed = Position { block: start.block, index: index + 1 };
                walk.exits.yielded = Some((into, frame.map(&inst.operands)[0], resumed));
                return;
            }
            into = match self.copy_inst(body, frame, inst, into) {
                Some(next) => next,
                // What follows goes into a block that nothing reaches.
                None if walk.keeps_all_branches => self.out.function.add_block(),
                None => return,
            };
        }
        self.copy_terminator(body, frame, walk, &data.terminator, into);
    }

    /// The block that goes on after it; `None` if it never ends.
    fn copy_inst(&mut self, body: &Function, frame: &mut Frame, inst: &Inst, into: Block) -> Option<Block> {
        let mut operands = frame.map(&inst.operands);
        let op = match self.out.fold(inst, body, &operands) {
            Some(Folded::Existing(results)) => {
                frame.bind(&inst.results, &results);
                return Some(into);
            }
            Some(Folded::Integer(value)) => {
                operands.clear();
                Op::Integer(value)
            }
            None => inst.op.clone(),
        };
        let mut copy =
            Inst { op, operands, results: Values::new(), location: frame.location(&inst.location) };
        match &mut copy.op {
            Op::Call(callee) | Op::BeginCall(callee) => {
                if let Some(inlined) = self.offer(callee, &mut copy.operands, frame, &copy.location) {
                    let callee_frame =
                        Frame::new(&inlined, &copy.operands, Some(copy.location), frame.depth + 1);
                    return self.inline(inlined, callee_frame, body, frame, &inst.results, into);
                }
            }
            Op::EndCall => {
                let token = copy.operands[0];
                if let Some((coroutine, mut its_frame, position)) = self.suspended.remove(&token) {
                    let exits = self.copy_from(&coroutine, &mut its_frame, position, into);
                    self.suspended.insert(token, (coroutine, its_frame, position));
                    return self.join(exits.returns, false, body, frame, &[]);
                }
            }
            _ => {}
        }
        copy.results =
            inst.results.iter().map(|&old| self.out.function.values.push(body.values[old])).collect();
        frame.bind(&inst.results, &copy.results);
        let never_ends = match copy.op {
            Op::TrapIf(_) => self.out.integer(copy.operands[0]).is_some(),
            Op::Call(_) | Op::Builtin(..) => {
                self.out.facts.program.is_uninhabited(body.type_of(inst.results[0]))
            }
            _ => false,
        };
        self.out.append(into, copy);
        (!never_ends).then_some(into)
    }

    /// Makes a call of a known closure direct, and asks for a body to inline.
    fn offer(
        &mut self,
        callee: &mut Callee,
        operands: &mut Values,
        frame: &Frame,
        location: &Location,
    ) -> Option<Body> {
        let is_of_closure = matches!(callee, Callee::Value);
        if is_of_closure {
            (*callee, *operands) = self.out.direct_call(operands)?;
        }
        let (depth, block) = (frame.depth, self.outer_block);
        let site = CallSite {
            caller: &self.out,
            callee,
            arguments: operands,
            is_of_closure,
            depth,
            block,
            location,
        };
        (self.choose)(&site).filter(|body| body.signature.yields.is_none() || body.yields().count() <= 1)
    }

    /// Of a call that cannot throw, or the beginning of a coroutine.
    fn inline(
        &mut self,
        callee: Body,
        mut callee_frame: Frame,
        body: &Function,
        frame: &mut Frame,
        results: &[Value],
        into: Block,
    ) -> Option<Block> {
        let exits = self.copy_from(&callee, &mut callee_frame, Position::ENTRY, into);
        if callee.signature.yields.is_none() {
            return self.join(exits.returns, false, body, frame, results);
        }
        let (block, yielded, resumed) = exits.yielded?;
        let token = self.out.function.add_value(Type::new(TypeKind::Token), Ownership::Owned);
        frame.bind(results, &[yielded, token]);
        self.suspended.insert(token, (callee, callee_frame, resumed));
        Some(block)
    }

    fn copy_terminator(
        &mut self,
        body: &Function,
        frame: &mut Frame,
        walk: &mut Walk,
        old: &Terminator,
        from: Block,
    ) {
        let mut operands = frame.map(&old.operands);
        let mut kind = old.kind.clone();
        let location = frame.location(&old.location);
        let taken = self.out.taken_target(&kind, &operands).filter(|_| !walk.keeps_all_branches);
        match (&mut kind, taken) {
            (TerminatorKind::Return, _) if frame.call.is_some() => {
                return walk.exits.returns.push(Edge { from, args: operands, location });
            }
            (TerminatorKind::Throw, _) if frame.call.is_some() => {
                return walk.exits.throws.push(Edge { from, args: operands, location });
            }
            (TerminatorKind::Jump, _) | (_, Some(_)) => {
                let target = &old.targets[taken.unwrap_or(0)];
                return self.follow(
                    walk,
                    target.block,
                    Edge { from, args: frame.map(&target.args), location },
                );
            }
            (TerminatorKind::TryCall(callee), _) if !walk.keeps_all_branches => {
                if let Some(inlined) = self.offer(callee, &mut operands, frame, &location) {
                    let mut callee_frame = Frame::new(&inlined, &operands, Some(location), frame.depth + 1);
                    let exits = self.copy_from(&inlined, &mut callee_frame, Position::ENTRY, from);
                    for (target, edges) in old.targets.iter().zip([exits.returns, exits.throws]) {
                        edges.into_iter().for_each(|edge| self.follow(walk, target.block, edge));
                    }
                    return;
                }
            }
            _ => {}
        }
        let mut targets: SmallVec<[Block; 2]> = SmallVec::new();
        for target in &old.targets {
            let function = &mut self.out.function;
            let block = function.add_block();
            let params = body.blocks[target.block].params.iter();
            let args = params.map(|&param| function.add_block_param(block, body.type_of(param))).collect();
            self.follow(walk, target.block, Edge { from: block, args, location: location.clone() });
            targets.push(block);
        }
        self.out.function.blocks[from].terminator = Terminator::new(kind, &operands, &targets, location);
    }

    fn follow(&mut self, walk: &mut Walk, target: Block, edge: Edge) {
        match walk.headers.get(&target) {
            Some(&header) => {
                self.out.function.blocks[edge.from].terminator =
                    Terminator::jump(header, &edge.args, edge.location);
            }
            None => walk.waiting.entry(target).or_default().push(edge),
        }
    }
}
