//! The control flow of one function, and the regions in which a fact holds on every path.

use apus_sil::analysis::Dominators;
use apus_sil::{Block, Function, Predecessors};
use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashSet;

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
