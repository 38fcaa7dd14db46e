//! Translates terminators.

use apus_lir::{Likelihood, Target, Terminator, Value};
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{self, BlockArg, BlockCall, InstBuilder, JumpTableData, types};
use smallvec::SmallVec;

use super::operands::Operand;
use super::{Translator, UNREACHABLE};

/// Fewer cases than this are tested one by one.
const LEAST_FOR_TABLE: usize = 5;
/// A jump table has at most this many entries for each case.
const SPARSEST_TABLE: u128 = 4;

/// A block of Cranelift's, with its arguments.
struct Edge(ir::Block, SmallVec<[BlockArg; 4]>);

impl Translator<'_> {
    pub(super) fn terminator(&mut self, terminator: Option<&Terminator>) {
        match terminator {
            Some(Terminator::Jump(target)) => self.jump(target),
            Some(Terminator::Branch { condition, likelihood, if_true, if_false }) => {
                if let Operand::Constant(bits) = self.operand(*condition) {
                    return self.jump(if bits == 0 { if_false } else { if_true });
                }
                let condition = self.value(*condition);
                let if_false = self.edge(if_false, *likelihood != Likelihood::Likely);
                let if_true = self.edge(if_true, *likelihood != Likelihood::Unlikely);
                self.branch(condition, &if_true, &if_false);
            }
            Some(Terminator::Switch { value, cases, default }) => self.switch(*value, cases, default),
            Some(Terminator::Return(results)) => {
                let mut results = self.values(results);
                match self.frame.exit {
                    Some(exit) => {
                        self.follow(&Edge(exit, results.into_iter().map(BlockArg::Value).collect()))
                    }
                    None => {
                        for (index, result) in results.iter_mut().enumerate() {
                            *result =
                                self.bitcast(*result, self.cursor.func.signature.returns[index].value_type);
                        }
                        self.cursor.ins().return_(&results);
                    }
                }
            }
            Some(Terminator::Unreachable) | None => drop(self.cursor.ins().trap(UNREACHABLE)),
        }
    }

    /// Computes the arguments, and sees to it that the block is translated.
    fn edge(&mut self, target: &Target, is_likely: bool) -> Edge {
        let block = self.frame.blocks[target.block].unwrap_or_else(|| {
            let block = self.cursor.func.dfg.make_block();
            for &param in &self.frame.body.blocks[target.block].params {
                self.frame.values[param] = Some(self.add_block_param(block, self.type_of(param)));
            }
            *self.frame.blocks[target.block].insert(block)
        });
        if is_likely { &mut self.frame.likely } else { &mut self.frame.unlikely }.push(target.block);
        Edge(block, target.arguments.iter().map(|&argument| self.value(argument).into()).collect())
    }

    fn jump(&mut self, target: &Target) {
        let edge = self.edge(target, true);
        self.follow(&edge);
    }

    fn follow(&mut self, edge: &Edge) {
        self.cursor.ins().jump(edge.0, &edge.1);
    }

    fn branch(&mut self, condition: ir::Value, if_true: &Edge, if_false: &Edge) {
        self.cursor.ins().brif(condition, if_true.0, &if_true.1, if_false.0, &if_false.1);
    }

    fn new_edge(&mut self) -> Edge {
        Edge(self.cursor.func.dfg.make_block(), SmallVec::new())
    }

    fn switch(&mut self, value: Value, cases: &[(u128, Target)], default: &Target) {
        if let Operand::Constant(bits) = self.operand(value) {
            return self
                .jump(cases.iter().find(|(case, _)| *case == bits).map_or(default, |(_, target)| target));
        }
        let mut cases = cases.iter().map(|(bits, target)| (*bits, target));
        let is_impossible = |target: &Target| {
            let block = &self.frame.body.blocks[target.block];
            block.statements.is_empty() && matches!(block.terminator, Some(Terminator::Unreachable))
        };
        let last = if is_impossible(default) { cases.next_back() } else { None };
        let default = self.edge(last.map_or(default, |(_, target)| target), true);
        let mut cases: Vec<(u128, Edge)> =
            cases.rev().map(|(bits, target)| (bits, self.edge(target, true))).collect();
        cases.sort_unstable_by_key(|&(bits, _)| bits);
        let value = self.value(value);
        self.search(value, &cases, &default);
    }

    /// Halves the sorted `cases` until they are few or dense.
    fn search(&mut self, value: ir::Value, cases: &[(u128, Edge)], default: &Edge) {
        match cases {
            [] => self.follow(default),
            [(bits, edge)] => {
                let is_equal = self.compare_with(IntCC::Equal, value, *bits);
                self.branch(is_equal, edge, default);
            }
            [(bits, edge), rest @ ..] if cases.len() < LEAST_FOR_TABLE => {
                let (is_equal, next) = (self.compare_with(IntCC::Equal, value, *bits), self.new_edge());
                self.branch(is_equal, edge, &next);
                self.start(next.0);
                self.search(value, rest, default);
            }
            [(first, _), .., (last, _)] if last - first < SPARSEST_TABLE * cases.len() as u128 => {
                self.jump_table(value, cases, (*first, *last), default);
            }
            _ => {
                let (lower, upper) = cases.split_at(cases.len() / 2);
                let is_lower = self.compare_with(IntCC::UnsignedLessThan, value, upper[0].0);
                let halves = [(self.new_edge(), lower), (self.new_edge(), upper)];
                self.branch(is_lower, &halves[0].0, &halves[1].0);
                for (edge, half) in halves {
                    self.start(edge.0);
                    self.search(value, half, default);
                }
            }
        }
    }

    fn jump_table(
        &mut self,
        value: ir::Value,
        cases: &[(u128, Edge)],
        (first, last): (u128, u128),
        default: &Edge,
    ) {
        let ty = self.cursor.func.dfg.value_type(value);
        let start = self.constant(ty, first);
        let index = self.cursor.ins().isub(value, start);
        // The table's own check of bounds sees only 32 bits.
        if ty.bits() > 32 {
            let (is_inside, inside) =
                (self.compare_with(IntCC::UnsignedLessThanOrEqual, index, last - first), self.new_edge());
            self.branch(is_inside, &inside, default);
            self.start(inside.0);
        }
        let index = self.fit(index, types::I32, false);
        let mut edges = vec![default; (last - first) as usize + 1];
        cases.iter().for_each(|(bits, edge)| edges[(bits - first) as usize] = edge);
        let mut call = |edge: &Edge| self.cursor.func.dfg.block_call(edge.0, &edge.1);
        let entries: Vec<BlockCall> = edges.into_iter().map(&mut call).collect();
        let table = JumpTableData::new(call(default), &entries);
        let table = self.cursor.func.create_jump_table(table);
        self.cursor.ins().br_table(index, table);
    }
}
