//! The control flow of one function, and the regions in which a fact holds on every path.

use apus_sil::analysis::Dominators;
use apus_sil::{Block, Function, Inst, Predecessors};
use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashSet;

use super::calls::{Step, steps_from};

/// A block, and the index of an instruction in it. The terminator follows the last.
pub type Position = (Block, usize);

pub struct ControlFlow {
    /// The reachable blocks, in reverse postorder.
    pub order: Vec<Block>,
    pub predecessors: Predecessors,
    ranks: SecondaryMap<Block, u32>,
}

impl ControlFlow {
    pub fn new(function: &Function) -> ControlFlow {
        let order = function.reverse_postorder();
        let mut ranks = SecondaryMap::with_capacity(function.blocks.len());
        (0..).zip(&order).for_each(|(rank, &block)| ranks[block] = rank);
        ControlFlow { predecessors: function.predecessors(&order), order, ranks }
    }

    pub fn dominators(&self) -> Dominators {
        Dominators::new(&self.order, &self.predecessors)
    }

    pub fn insts<'f>(&self, function: &'f Function) -> impl Iterator<Item = (Position, &'f Inst)> {
        self.order.iter().flat_map(|&block| {
            function.blocks[block].insts.iter().enumerate().map(move |(index, inst)| ((block, index), inst))
        })
    }

    /// The steps on the paths from `start`, which dominates `end`, to `end`. `None` if there are over `limit`.
    pub fn between<'f>(
        &self,
        function: &'f Function,
        start: Position,
        end: Position,
        limit: usize,
    ) -> Option<Vec<(Position, Step<'f>)>> {
        let mut steps = Vec::new();
        let mut seen = FxHashSet::default();
        let mut pending = vec![end];
        while let Some((block, last)) = pending.pop() {
            let first = if block == start.0 { start.1 + 1 } else { 0 };
            steps.extend(
                (first..last)
                    .map(|index| (block, index))
                    .zip(steps_from(function, block, first))
                    .take(limit + 1),
            );
            if steps.len() > limit {
                return None;
            }
            if block != start.0 {
                pending.extend(
                    self.predecessors[block]
                        .iter()
                        .filter(|&&from| seen.insert(from))
                        .map(|&from| (from, usize::MAX)),
                );
            }
        }
        Some(steps)
    }

    /// Whether the edge closes a cycle.
    pub fn goes_back(&self, from: Block, to: Block) -> bool {
        self.ranks[to] <= self.ranks[from]
    }

    pub fn is_loop_header(&self, block: Block) -> bool {
        self.predecessors[block].iter().any(|&from| self.goes_back(from, block))
    }

    /// The blocks at whose start a fact holds on every path. It holds at the end of each of `sources`, and a
    /// block that `preserves` it passes it on.
    pub fn region(
        &self,
        function: &Function,
        sources: &[Block],
        mut preserves: impl FnMut(Block) -> bool,
    ) -> FxHashSet<Block> {
        let is_source: FxHashSet<Block> = sources.iter().copied().collect();
        let (mut region, mut holds_at_end) = (FxHashSet::default(), is_source.clone());
        let mut pending = sources.to_vec();
        while let Some(block) = pending.pop() {
            for next in function.successors(block) {
                if region.insert(next) && !is_source.contains(&next) && preserves(next) {
                    holds_at_end.insert(next);
                    pending.push(next);
                }
            }
        }
        let has_other_way_in =
            |block: &Block| self.predecessors[*block].iter().any(|from| !holds_at_end.contains(from));
        pending.extend(region.iter().copied().filter(has_other_way_in));
        while let Some(block) = pending.pop() {
            if region.remove(&block) && !is_source.contains(&block) && holds_at_end.remove(&block) {
                pending.extend(function.successors(block));
            }
        }
        region
    }
}
