//! Where each value is used, directly or through views, and so where it is alive.
//!
//! Within a block, the parameters are at position 0, then come the instructions, then the terminator.

use apus_sil::{Block, Callees, Function, Inst, Op, Ownership, TerminatorKind, Value};
use cranelift_entity::{EntitySet, SecondaryMap};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::Scope;
use crate::analysis::flow::ControlFlow;

/// The position after every other in a block.
pub(super) const BEYOND: usize = usize::MAX;

#[derive(Clone, Copy)]
pub(super) struct Use {
    pub value: Value,
    pub block: Block,
    pub position: usize,
    /// Which of the instruction's operands it is.
    pub index: usize,
    pub kind: UseKind,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum UseKind {
    Borrows,
    Consumes,
    Marks,
}

pub(super) struct Uses<'f> {
    flow: &'f ControlFlow,
    homes: SecondaryMap<Value, Option<(Block, usize)>>,
    direct: SecondaryMap<Value, SmallVec<[Use; 1]>>,
    views: SecondaryMap<Value, SmallVec<[Value; 2]>>,
}

/// Where a value is alive.
pub(super) struct Range {
    home: (Block, usize),
    /// The position of the last use in each block, or [`BEYOND`].
    pub ends: FxHashMap<Block, usize>,
}

impl<'f> Uses<'f> {
    /// `is_view` tells whether the results of an instruction are views of the operands that it does not consume.
    pub fn new(
        function: &Function,
        flow: &'f ControlFlow,
        scope: &Scope<'_>,
        is_view: impl Fn(&Inst) -> bool,
    ) -> Uses<'f> {
        let callees = Callees::Module(scope.module);
        let mut uses = Uses {
            flow,
            homes: SecondaryMap::new(),
            direct: SecondaryMap::new(),
            views: SecondaryMap::new(),
        };
        let kind = |consumes| if consumes { UseKind::Consumes } else { UseKind::Borrows };
        for &block in &flow.order {
            let data = &function.blocks[block];
            for &param in data.params.iter().filter(|&&param| scope.is_counted(function, param)) {
                uses.homes[param] = Some((block, 0));
            }
            for (position, inst) in (1..).zip(&data.insts) {
                let is_view = is_view(inst);
                for (index, &value) in inst.operands.iter().enumerate() {
                    if uses.homes[value].is_none() {
                        continue;
                    }
                    let kind = if inst.op == Op::Destroy {
                        UseKind::Marks
                    } else {
                        kind(inst.consumes(index, function, callees))
                    };
                    // A pointer that is given away has pinned what it points into.
                    if kind == UseKind::Consumes && !scope.is_counted(function, value) {
                        continue;
                    }
                    uses.direct[value].push(Use { value, block, position, index, kind });
                    if is_view && kind == UseKind::Borrows {
                        uses.views[value].extend_from_slice(&inst.results);
                    }
                }
                for (index, &result) in inst.results.iter().enumerate() {
                    let is_trivial_yield = matches!(inst.op, Op::BeginCall(_))
                        && index == 0
                        && function.ownership(result) != Ownership::Address;
                    if is_view && !is_trivial_yield || scope.is_counted(function, result) {
                        uses.homes[result] = Some((block, position));
                    }
                }
            }
            let position = data.insts.len() + 1;
            for (index, value) in
                data.terminator.uses().enumerate().filter(|&(_, value)| uses.homes[value].is_some())
            {
                if data.terminator.callee().is_none() && !scope.is_counted(function, value) {
                    continue;
                }
                let kind = kind(data.terminator.consumes(index, function, callees));
                uses.direct[value].push(Use { value, block, position, index, kind });
            }
        }
        uses
    }

    /// Makes each borrowed block parameter a view of its arguments.
    pub fn link_params(&mut self, function: &Function) {
        for &block in &self.flow.order {
            let terminator = &function.blocks[block].terminator;
            if terminator.kind == TerminatorKind::Jump {
                let target = &terminator.targets[0];
                for (&arg, &param) in target.args.iter().zip(&function.blocks[target.block].params) {
                    if function.ownership(param) == Ownership::Borrowed && self.homes[param].is_some() {
                        self.views[arg].push(param);
                    }
                }
            }
        }
    }

    /// Whether it holds references or is a view. A pointer that is neither may point into anything.
    pub fn is_followed(&self, value: Value) -> bool {
        self.homes[value].is_some()
    }

    /// The uses of `value` and of its views. With `pins`, only the markers of pinned values count.
    pub fn all(&self, value: Value, pins: Option<&EntitySet<Value>>) -> Vec<Use> {
        let mut found = Vec::new();
        let mut seen = FxHashSet::default();
        let mut pending: SmallVec<[Value; 8]> = SmallVec::from_slice(&[value]);
        while let Some(next) = pending.pop() {
            let is_pinned = pins.is_none_or(|pins| pins.contains(next));
            found.extend(self.direct[next].iter().filter(|used| is_pinned || used.kind != UseKind::Marks));
            pending.extend(self.views[next].iter().copied().filter(|&view| seen.insert(view)));
        }
        found
    }

    pub fn range(&self, value: Value, uses: &[Use]) -> Range {
        let home = self.homes[value].expect("the value holds references");
        let mut ends = FxHashMap::from_iter([home]);
        let mut pending: Vec<(Block, usize)> = uses.iter().map(|used| (used.block, used.position)).collect();
        while let Some((block, position)) = pending.pop() {
            let end = ends.entry(block).or_insert_with(|| {
                pending.extend(self.flow.predecessors[block].iter().map(|&from| (from, BEYOND)));
                position
            });
            *end = position.max(*end);
        }
        Range { home, ends }
    }
}

impl Range {
    /// The position in `block` after which the value exists.
    pub fn start(&self, block: Block) -> usize {
        if block == self.home.0 { self.home.1 } else { 0 }
    }

    pub fn home(&self) -> (Block, usize) {
        self.home
    }

    pub fn is_live_into(&self, block: Block) -> bool {
        block != self.home.0 && self.ends.contains_key(&block)
    }

    pub fn is_live_after(&self, block: Block, position: usize) -> bool {
        self.start(block) <= position && self.ends.get(&block).is_some_and(|&end| end > position)
    }
}
