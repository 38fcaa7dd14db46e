//! Divides a module into parts that can be optimized and compiled apart, on several cores.
//!
//! The cuts are at calls that would not be inlined anyway. A part has a copy of every other function that it calls,
//! and of the small constants that it reads. The parts depend on the module alone, never on the number of threads.

use std::cmp::Reverse;

use cranelift_entity::{EntitySet, SecondaryMap};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::run_once::not_worth_optimizing;
use crate::{Body, Callee, FunctionId, Inline, Instruction, Linkage, Module, Symbol, ValueKind};

/// Weights are about the statements that a function has once its calls are inlined.
///
/// Less work than this does not pay for starting a back end once more.
const LIGHTEST_PART: usize = 1500;
/// Up to this, the program's own code stays together, so that the back end sees all the uses of its variables.
const HEAVIEST_PART: usize = 14_000;
/// A heavier function is not copied, unless it has one caller.
const HEAVIEST_COPY: usize = 700;
/// The back end inlines every function that has one caller, and takes quadratic time over a huge one. A function that
/// would grow past this has its callees cut off.
const HEAVIEST_CALLER: usize = 4 * HEAVIEST_PART;
/// In bytes.
const LARGEST_COPIED_CONSTANT: u64 = 1024;

/// How a symbol appears in a part.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Presence {
    /// Defined here, as its linkage says.
    Own,
    /// Defined here and used by other parts.
    Shared,
    /// Defined elsewhere, and given here only to be inlined or read.
    Copy,
    /// Defined in another part, or imported.
    Declared,
}

#[derive(Clone)]
pub struct Part {
    /// In the order in which they were found.
    pub symbols: Vec<(Symbol, Presence)>,
    /// Optimizing its code would take far more time than it could save.
    pub is_hasty: bool,
}

/// The whole module as one part.
pub fn whole(module: &Module) -> Part {
    let presence = |linkage| if linkage == Linkage::Import { Presence::Declared } else { Presence::Own };
    let data = module.data().map(|(id, data)| (id.into(), presence(data.linkage)));
    let functions = module.functions().map(|(id, function)| (id.into(), presence(function.linkage)));
    Part { symbols: data.chain(functions).collect(), is_hasty: false }
}

/// `body_of` gives the body that will be compiled. The heaviest part is first.
pub fn divide<'m>(module: &'m Module, body_of: &dyn Fn(FunctionId) -> Option<&'m Body>) -> Vec<Part> {
    let graph = Graph::new(module, body_of);
    let bins = graph.bins();
    let mut owners: FxHashMap<Symbol, usize> = FxHashMap::default();
    for (index, bin) in bins.iter().enumerate() {
        owners.extend(bin.iter().map(|&root| (Symbol::Function(root), index)));
    }
    let mut parts: Vec<Part> =
        bins.iter().enumerate().map(|(index, bin)| graph.fill(bin, index, &mut owners)).collect();
    let is_borrowed =
        |(_, presence): &&(Symbol, Presence)| matches!(presence, Presence::Copy | Presence::Declared);
    let borrowed: FxHashSet<Symbol> =
        parts.iter().flat_map(|part| &part.symbols).filter(is_borrowed).map(|&(symbol, _)| symbol).collect();
    for (symbol, presence) in parts.iter_mut().flat_map(|part| &mut part.symbols) {
        if *presence == Presence::Own && borrowed.contains(symbol) {
            *presence = Presence::Shared;
        }
    }
    parts
}

#[derive(Clone, Default)]
struct Node {
    /// One for each call.
    callees: Vec<FunctionId>,
    addresses: Vec<Symbol>,
    size: usize,
    weight: usize,
    callers: usize,
    /// Whether it has source lines, which the library's code has not.
    is_programs: bool,
}

struct Graph<'m> {
    module: &'m Module,
    nodes: SecondaryMap<FunctionId, Node>,
    /// The functions that are never copied.
    cuts: EntitySet<FunctionId>,
    /// The cuts that are not worth optimizing.
    hasty: EntitySet<FunctionId>,
    /// The cuts, and the others that must exist exactly once. Callees come first.
    roots: Vec<FunctionId>,
}

impl<'m> Graph<'m> {
    fn new(module: &'m Module, body_of: &dyn Fn(FunctionId) -> Option<&'m Body>) -> Self {
        let mut graph = Graph {
            module,
            nodes: SecondaryMap::new(),
            cuts: EntitySet::new(),
            hasty: EntitySet::new(),
            roots: Vec::new(),
        };
        let exports = module.functions().filter(|(_, function)| function.linkage == Linkage::Export);
        let exports: Vec<FunctionId> = exports.map(|(id, _)| id).collect();
        let mut pending: Vec<(Symbol, bool)> = exports.iter().map(|&id| (id.into(), false)).collect();
        let mut has_address: FxHashSet<Symbol> = pending.iter().map(|&(symbol, _)| symbol).collect();
        let (mut seen, mut order) = (FxHashSet::default(), Vec::new());
        while let Some((symbol, is_finished)) = pending.pop() {
            match symbol {
                Symbol::Function(id) if is_finished => order.push(id),
                _ if !seen.insert(symbol) => {}
                Symbol::Function(id) => {
                    graph.nodes[id] = Node {
                        callers: graph.nodes[id].callers,
                        ..body_of(id).map(Node::of).unwrap_or_default()
                    };
                    pending.push((symbol, true));
                    for callee in graph.nodes[id].callees.clone() {
                        graph.nodes[callee].callers += 1;
                        pending.push((callee.into(), false));
                    }
                }
                Symbol::Data(_) => {}
            }
            if !is_finished {
                let fresh = graph.addresses_in(symbol).into_iter().filter(|&other| has_address.insert(other));
                pending.extend(fresh.map(|other| (other, false)));
            }
        }
        order.retain(|&id| module[id].linkage != Linkage::Import);
        let users = graph.count_users(&seen);
        let has_one_user = |id: FunctionId| users[id] == 1 && !graph.must_be_inlined(id);
        let top_level = order.iter().copied().filter(|&id| module[id].attributes.runs_once);
        let entries = exports.into_iter().chain(top_level).collect();
        graph.hasty = not_worth_optimizing(entries, &order, body_of, &has_one_user);
        for &id in order.iter().filter(|&&id| graph.hasty.contains(id)) {
            // What it calls is optimized in another part.
            let callees = graph.nodes[id].callees.iter().filter(|&&callee| !graph.must_be_inlined(callee));
            has_address.extend(callees.map(|&callee| Symbol::Function(callee)));
        }
        order.iter().for_each(|&id| graph.weigh(id));
        order.retain(|&id| graph.cuts.contains(id) || has_address.contains(&id.into()));
        graph.roots = order;
        graph
    }

    fn addresses_in(&self, symbol: Symbol) -> Vec<Symbol> {
        match symbol {
            Symbol::Function(id) => self.nodes[id].addresses.clone(),
            Symbol::Data(id) => {
                self.module[id].contents.relocations().map(|(_, relocation)| relocation.symbol).collect()
            }
        }
    }

    /// How many of `symbols` name each function. Data counts twice, since it may have any number of readers.
    fn count_users(&self, symbols: &FxHashSet<Symbol>) -> SecondaryMap<FunctionId, usize> {
        let mut users = SecondaryMap::new();
        let mut last_users: SecondaryMap<FunctionId, Option<Symbol>> = SecondaryMap::new();
        for &symbol in symbols {
            let (callees, count) = match symbol {
                Symbol::Function(id) if self.module[id].attributes.only_resumes => continue,
                Symbol::Function(id) => (&self.nodes[id].callees[..], 1),
                Symbol::Data(_) => (&[][..], 2),
            };
            for used in self.addresses_in(symbol).into_iter().chain(callees.iter().map(|&id| id.into())) {
                if let Symbol::Function(id) = used
                    && last_users[id].replace(symbol) != Some(symbol)
                {
                    users[id] += count;
                }
            }
        }
        users
    }

    fn is_always_inlined(&self, id: FunctionId) -> bool {
        matches!(self.module[id].attributes.inline, Inline::Always | Inline::WhenOptimizing)
    }

    fn must_be_inlined(&self, id: FunctionId) -> bool {
        self.module[id].attributes.inline == Inline::Always
    }

    /// With the callees that are not cut off.
    fn weight_of(&self, id: FunctionId) -> usize {
        let mut counted = FxHashSet::default();
        let node = &self.nodes[id];
        let copied = node.callees.iter().filter(|&&callee| !self.cuts.contains(callee));
        let copies = copied.filter(|&&callee| self.is_always_inlined(callee) || counted.insert(callee));
        node.size + copies.map(|&callee| self.nodes[callee].weight).sum::<usize>()
    }

    fn weigh(&mut self, id: FunctionId) {
        if self.hasty.contains(id) {
            self.cuts.insert(id);
            self.nodes[id].weight = self.nodes[id].size;
            return;
        }
        if self.weight_of(id) > HEAVIEST_CALLER {
            for &callee in &self.nodes[id].callees {
                let is_defined = self.module[callee].linkage != Linkage::Import;
                if is_defined && self.nodes[callee].callers == 1 && !self.is_always_inlined(callee) {
                    self.cuts.insert(callee);
                }
            }
        }
        let (node, weight) = (&self.nodes[id], self.weight_of(id));
        let attributes = self.module[id].attributes;
        let limit = if node.callers > 1 { HEAVIEST_COPY } else { HEAVIEST_PART / 2 };
        if attributes.inline == Inline::Never
            || attributes.cold
            || weight > limit && !self.is_always_inlined(id)
        {
            self.cuts.insert(id);
        }
        self.nodes[id].weight = weight;
    }

    /// The roots of each part. Neighbours in the call graph stay together.
    fn bins(&self) -> Vec<Vec<FunctionId>> {
        let weight_of =
            |roots: &[FunctionId]| roots.iter().map(|&root| self.nodes[root].weight).sum::<usize>();
        let (hasty, others): (Vec<FunctionId>, Vec<_>) =
            self.roots.iter().partition(|&&root| self.hasty.contains(root));
        let (programs, librarys): (Vec<_>, Vec<_>) =
            others.iter().partition(|&&root| self.nodes[root].is_programs);
        let mut bins: Vec<Vec<FunctionId>> = Vec::new();
        for (roots, may_join) in [(programs, true), (librarys, true), (hasty, false)] {
            let total = weight_of(&roots);
            let share = total.div_ceil(total.div_ceil(HEAVIEST_PART).max(1));
            let mut room = match bins.last() {
                Some(last) if may_join && total.min(weight_of(last)) < LIGHTEST_PART => usize::MAX,
                _ => 0,
            };
            for root in roots {
                if room == 0 {
                    bins.push(Vec::new());
                    room = share + 1;
                }
                room = room.saturating_sub(self.nodes[root].weight);
                bins.last_mut().expect("one was just added").push(root);
            }
        }
        bins.sort_by_cached_key(|bin| Reverse(weight_of(bin)));
        bins
    }

    /// Data belongs to the first part that uses it.
    fn fill(&self, roots: &[FunctionId], index: usize, owners: &mut FxHashMap<Symbol, usize>) -> Part {
        let (mut part, is_hasty) = (Vec::new(), self.hasty.contains(roots[0]));
        let mut positions: FxHashMap<Symbol, usize> = FxHashMap::default();
        // Each with whether its contents are of use: a called function's, and those of data that code reads.
        let mut pending: Vec<(Symbol, bool)> = roots.iter().rev().map(|&root| (root.into(), true)).collect();
        while let Some((symbol, is_wanted)) = pending.pop() {
            let is_wanted = is_wanted
                && !(is_hasty && matches!(symbol, Symbol::Function(id) if !self.must_be_inlined(id)));
            let presence = self.presence(symbol, is_wanted, index, owners);
            let position = *positions.entry(symbol).or_insert(part.len());
            match part.get_mut(position) {
                None => part.push((symbol, presence)),
                Some((_, known @ Presence::Declared)) => *known = presence,
                Some(_) => continue,
            }
            if presence == Presence::Declared {
                continue;
            }
            let is_code = matches!(symbol, Symbol::Function(_));
            let is_read = |other: Symbol| is_code && matches!(other, Symbol::Data(_));
            pending.extend(self.addresses_in(symbol).into_iter().map(|other| (other, is_read(other))));
            if let Symbol::Function(id) = symbol {
                pending.extend(self.nodes[id].callees.iter().map(|&callee| (callee.into(), true)));
            }
        }
        Part { symbols: part, is_hasty }
    }

    fn presence(
        &self,
        symbol: Symbol,
        is_wanted: bool,
        index: usize,
        owners: &mut FxHashMap<Symbol, usize>,
    ) -> Presence {
        let (owner, may_be_copied) = match symbol {
            Symbol::Function(id) if self.module[id].linkage == Linkage::Import => return Presence::Declared,
            Symbol::Data(id) if self.module[id].linkage == Linkage::Import => return Presence::Declared,
            Symbol::Function(id) => (owners.get(&symbol).copied().unwrap_or(index), !self.cuts.contains(id)),
            Symbol::Data(id) if self.module[id].mergeable => return Presence::Own,
            Symbol::Data(id) => {
                let data = &self.module[id];
                (
                    *owners.entry(symbol).or_insert(index),
                    !data.mutable && data.contents.size() <= LARGEST_COPIED_CONSTANT,
                )
            }
        };
        match owner == index {
            true => Presence::Own,
            false if is_wanted && may_be_copied => Presence::Copy,
            false => Presence::Declared,
        }
    }
}

impl Node {
    fn of(body: &Body) -> Node {
        let mut node = Node { is_programs: body.location.is_some(), ..Node::default() };
        for block in body.reachable_blocks() {
            let statements = &body.blocks[block].statements;
            node.size += statements.len() + 1;
            node.callees.extend(statements.iter().filter_map(|statement| match statement.instruction {
                Instruction::Call { callee: Callee::Direct(callee), .. } => Some(callee),
                _ => None,
            }));
        }
        node.addresses.extend(body.values.values().filter_map(|&(_, kind)| match kind {
            ValueKind::Address(symbol) => Some(symbol),
            _ => None,
        }));
        node
    }
}
