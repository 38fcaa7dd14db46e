//! From the sites that `lower` has noted, and the counts of a run, to findings.

use std::collections::BTreeMap;

use apus_layout::counters::DISCARDED_ROW;
use apus_lower::{Layouts, Site};
use apus_sil::analysis::{Dominators, Loops};
use apus_sil::{Block, Callee, Function, FunctionId, Location, Module, Op, Value};
use apus_source::SourceMap;
use apus_types::Program;

use rustc_hash::FxHashMap;

use crate::library::Reach;
use crate::reasons::Remarks;
use crate::{Configuration, Cost, Count, Finding, Hints, Position, Row, Totals};

/// A program as it has been compiled in one configuration.
pub struct Build<'a> {
    pub program: &'a dyn Program,
    pub sources: &'a SourceMap,
    pub layouts: &'a Layouts<'a>,
    pub configuration: Configuration,
    pub module: &'a Module,
    pub sites: &'a [Site],
}

/// The instruction or terminator of a site.
#[derive(Clone, Copy)]
pub(crate) struct Step<'a> {
    pub function: &'a Function,
    pub op: Option<&'a Op>,
    pub callee: Option<&'a Callee>,
    pub operands: &'a [Value],
    pub result: Option<Value>,
    pub location: &'a Location,
}

/// The rows in a file of counters.
pub fn read_rows(bytes: &[u8]) -> Vec<Row> {
    let row = |bytes: &[u8]| {
        let mut words = bytes.as_chunks().0.iter().map(|&word| u64::from_ne_bytes(word));
        let mut next = || words.next().unwrap_or(0);
        Row { counts: std::array::from_fn(|_| next()), allocation_bytes: next(), box_bytes: next() }
    };
    bytes.chunks_exact(size_of::<Row>()).map(row).collect()
}

pub fn totals(rows: &[Row]) -> Totals {
    let mut totals = Totals::new();
    for cost in Cost::ALL {
        let total = totals.entry(cost).or_default();
        (0..)
            .zip(rows)
            .filter(|&(index, _)| index != DISCARDED_ROW)
            .for_each(|(_, row)| *total += count_in(row, cost));
    }
    totals
}

fn count_in(row: &Row, cost: Cost) -> Count {
    let bytes = match cost {
        Cost::Allocation => row.allocation_bytes,
        Cost::ExistentialBox => row.box_bytes,
        _ => 0,
    };
    Count { times: row.counts[cost as usize], bytes }
}

impl<'a> Build<'a> {
    /// In source order. With the rows of a run they have counts.
    pub fn findings(&self, hints: &Hints, rows: Option<&[Row]>) -> Vec<Finding> {
        let (reach, remarks) = (Reach::new(self), Remarks::new(self.module));
        let mut loops: FxHashMap<FunctionId, Loops> = FxHashMap::default();
        let mut merged: BTreeMap<(Position, Cost, String), Finding> = BTreeMap::new();
        for site in self.sites {
            let step = self.step(site);
            let Some((row, position)) = site.row.zip(self.position(step.location)) else { continue };
            let is_in_loop =
                loops.entry(site.function).or_insert_with(|| loops_of(step.function)).contains(site.block);
            for cost in Cost::ALL {
                let count = rows.map(|rows| {
                    rows.get(row as usize).map_or_else(Count::default, |row| count_in(row, cost))
                });
                let (reason, advice) = if site.costs.contains(&cost) {
                    (self.reason(step, cost, &remarks), self.advice(step, cost, hints))
                } else if let Some(inner) = reach.within(step, cost) {
                    let inner = self.step(inner);
                    (self.reason_within(step, inner, cost, &remarks), self.advice(inner, cost, hints))
                } else if count.is_some_and(|count| count.times > 0) {
                    (self.indirect_reason(step, cost), None)
                } else {
                    continue;
                };
                let advice = hints.on_line(position).or(advice);
                let blank =
                    Finding { position, cost, reason: reason.clone(), advice, count: None, is_in_loop };
                let finding = merged.entry((position, cost, reason)).or_insert(blank);
                finding.is_in_loop |= is_in_loop;
                count.into_iter().for_each(|count| *finding.count.get_or_insert_default() += count);
            }
        }
        merged.into_values().collect()
    }

    pub(crate) fn step(&self, site: &Site) -> Step<'a> {
        Step::at(self.module.function(site.function), site.block, site.index)
    }

    /// The innermost place that the user wrote.
    pub(crate) fn position(&self, location: &Location) -> Option<Position> {
        let (file, at) = location
            .spans()
            .filter_map(|span| self.sources.locate(span))
            .find(|(file, _)| !file.is_library)?;
        Some(Position { file: file.id, line: at.line, column: at.column })
    }
}

impl<'a> Step<'a> {
    pub fn at(function: &'a Function, block: Block, index: usize) -> Step<'a> {
        let data = &function.blocks[block];
        match data.insts.get(index) {
            Some(inst) => Step {
                function,
                op: Some(&inst.op),
                callee: inst.op.callee().filter(|_| !matches!(inst.op, Op::MakeClosure { .. })),
                operands: &inst.operands,
                result: inst.results.first().copied(),
                location: &inst.location,
            },
            None => Step {
                function,
                op: None,
                callee: data.terminator.callee(),
                operands: &data.terminator.operands,
                result: data
                    .terminator
                    .targets
                    .first()
                    .and_then(|to| function.blocks[to.block].params.first().copied()),
                location: &data.terminator.location,
            },
        }
    }

    /// Every instruction and terminator of a function.
    pub fn all(function: &'a Function) -> impl Iterator<Item = Step<'a>> {
        let of_block = move |block: Block| {
            (0..=function.blocks[block].insts.len()).map(move |index| Step::at(function, block, index))
        };
        function.reverse_postorder().into_iter().flat_map(of_block)
    }
}

fn loops_of(function: &Function) -> Loops {
    let order = function.reverse_postorder();
    let predecessors = function.predecessors(&order);
    Loops::new(&order, &predecessors, &Dominators::new(&order, &predecessors))
}
