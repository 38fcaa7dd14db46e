//! Writes a function's blocks. Block parameters become phi nodes.

use std::fmt::{self, Display, Write};

use apus_lir::{Block, Body, Function, Likelihood, Location, Target, Terminator, Value, ValueKind};
use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashSet;

use super::Writer;
use super::debug::FunctionScopes;
use super::spelling::{Operand, Results, Signed, Ty, separator};

/// How much more often a likely edge is taken than the other: the figure of C's `__builtin_expect`.
const LIKELY_WEIGHT: u32 = 2000;

pub(super) struct BodyWriter<'w, 'a> {
    pub writer: &'w mut Writer<'a>,
    pub body: &'w Body,
    function: &'w Function,
    scopes: Option<FunctionScopes<'w>>,
    temporaries: u32,
}

/// A label. LLVM cannot tell two edges between the same blocks apart, so a repeated edge that has
/// arguments goes through a block of its own.
#[derive(Clone, Copy)]
enum Label {
    Block(Block),
    Edge(Block, usize),
}

impl Display for Label {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Label::Block(block) => write!(f, "{block}"),
            Label::Edge(source, index) => write!(f, "{source}.{index}"),
        }
    }
}

/// A value that has no counterpart in LIR.
#[derive(Clone, Copy)]
pub(super) struct Temporary(u32);

impl Display for Temporary {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "%t{}", self.0)
    }
}

pub(super) fn write(writer: &mut Writer, function: &Function, body: &Body) -> fmt::Result {
    let scopes = writer.function_scopes(&function.name, body);
    if let Some(scopes) = &scopes {
        write!(writer.out, " !dbg {}", scopes.function)?;
    }
    writer.out.push_str(" {\n");
    BodyWriter { writer, body, function, scopes, temporaries: 0 }.blocks()?;
    writer.out.push_str("}\n");
    Ok(())
}

/// The edges that leave `block`, each with the block that it goes through, if it needs one.
fn edges(body: &Body, block: Block) -> Vec<(&Target, Option<Label>)> {
    let targets = body.blocks[block].terminator.iter().flat_map(Terminator::targets);
    let mut seen = FxHashSet::default();
    let mut is_repeated = |target: &Target| !target.arguments.is_empty() && !seen.insert(target.block);
    targets
        .enumerate()
        .map(|(index, target)| (target, is_repeated(target).then_some(Label::Edge(block, index))))
        .collect()
}

impl<'w> BodyWriter<'w, '_> {
    pub(super) fn operand(&self, value: Value) -> Operand<'w> {
        Operand { value, body: self.body, names: self.writer.names }
    }

    pub(super) fn temporary(&mut self) -> Temporary {
        self.temporaries += 1;
        Temporary(self.temporaries)
    }

    /// Attaches the latest location to the call that was just written. Traps look up only return addresses.
    pub(super) fn attach_location(&mut self) -> fmt::Result {
        let Some(scopes) = &mut self.scopes else { return Ok(()) };
        let location = self.writer.location(scopes, scopes.latest);
        write!(self.writer.out, ", !dbg {location}")
    }

    /// For a debugger, attaches it to all the instructions that `write` writes. What is at the function's own
    /// location stays without, and so counts as part of the prologue.
    fn located(
        &mut self,
        location: Option<Location>,
        write: impl FnOnce(&mut Self) -> fmt::Result,
    ) -> fmt::Result {
        let start = self.writer.out.len();
        let Some(scopes) = &mut self.scopes else { return write(self) };
        scopes.latest = location.unwrap_or(scopes.latest);
        let is_wanted = self.writer.module.debug.is_complete && scopes.latest != scopes.start;
        write(self)?;
        if !is_wanted {
            return Ok(());
        }
        for line in self.writer.out.split_off(start).lines() {
            self.writer.out.push_str(line);
            let ends_instruction =
                line.starts_with("  ") && !line.starts_with("    ") && !line.ends_with('[');
            if ends_instruction && !line.contains(", !dbg !DILocation(") {
                self.attach_location()?;
            }
            self.writer.out.push('\n');
        }
        Ok(())
    }

    fn blocks(&mut self) -> fmt::Result {
        let body = self.body;
        let order = body.reachable_blocks();
        let mut incoming: SecondaryMap<Block, Vec<(Label, &[Value])>> = SecondaryMap::new();
        for &block in &order {
            for (target, detour) in edges(body, block) {
                incoming[target.block].push((detour.unwrap_or(Label::Block(block)), &target.arguments));
            }
        }
        for block in order {
            writeln!(self.writer.out, "{block}:")?;
            if block == Block::ENTRY {
                self.stack_slots()?;
                self.scopes.iter().try_for_each(|scopes| self.writer.declare_variables(scopes))?;
            } else {
                self.phis(block, &incoming[block])?;
            }
            for statement in &body.blocks[block].statements {
                self.located(statement.location, |this| this.statement(statement))?;
            }
            self.located(None, |this| this.terminator(block))?;
        }
        Ok(())
    }

    fn stack_slots(&mut self) -> fmt::Result {
        for (value, (_, kind)) in &self.body.values {
            if let ValueKind::StackSlot(slot) = kind {
                writeln!(
                    self.writer.out,
                    "  %{value} = alloca [{} x i8], align {}",
                    slot.size, slot.alignment
                )?;
            }
        }
        Ok(())
    }

    fn phis(&mut self, block: Block, incoming: &[(Label, &[Value])]) -> fmt::Result {
        for (position, &param) in self.body.blocks[block].params.iter().enumerate() {
            write!(self.writer.out, "  %{param} = phi {} ", Ty(self.body.type_of(param)))?;
            for (index, (source, arguments)) in incoming.iter().enumerate() {
                let argument = self.operand(arguments[position]);
                write!(self.writer.out, "{}[ {argument}, %{source} ]", separator(index))?;
            }
            self.writer.out.push('\n');
        }
        Ok(())
    }

    fn terminator(&mut self, block: Block) -> fmt::Result {
        let edges = edges(self.body, block);
        let label = |index: usize| edges[index].1.unwrap_or(Label::Block(edges[index].0.block));
        match &self.body.blocks[block].terminator {
            Some(Terminator::Jump(_)) => writeln!(self.writer.out, "  br label %{}", label(0))?,
            Some(Terminator::Branch { condition, likelihood, .. }) => {
                let condition = self.operand(*condition);
                write!(self.writer.out, "  br {condition:#}, label %{}, label %{}", label(0), label(1))?;
                let weights = match likelihood {
                    Likelihood::Unknown => None,
                    Likelihood::Likely => Some((LIKELY_WEIGHT, 1)),
                    Likelihood::Unlikely => Some((1, LIKELY_WEIGHT)),
                };
                if let Some((yes, no)) = weights {
                    write!(self.writer.out, ", !prof !{{!\"branch_weights\", i32 {yes}, i32 {no}}}")?;
                }
                self.writer.out.push('\n');
            }
            Some(Terminator::Switch { value, cases, .. }) => {
                let (operand, ty) = (self.operand(*value), self.body.type_of(*value));
                writeln!(self.writer.out, "  switch {operand:#}, label %{} [", label(cases.len()))?;
                for (index, (bits, _)) in cases.iter().enumerate() {
                    writeln!(
                        self.writer.out,
                        "    {} {}, label %{}",
                        Ty(ty),
                        Signed(*bits, ty),
                        label(index)
                    )?;
                }
                self.writer.out.push_str("  ]\n");
            }
            Some(Terminator::Return(results)) => self.ret(results)?,
            Some(Terminator::Unreachable) | None => self.writer.out.push_str("  unreachable\n"),
        }
        for (target, detour) in edges {
            if let Some(detour) = detour {
                writeln!(self.writer.out, "{detour}:\n  br label %{}", target.block)?;
            }
        }
        Ok(())
    }

    fn ret(&mut self, results: &[Value]) -> fmt::Result {
        let ty = Results(&self.function.signature.results);
        let mut returned = match results {
            [] => String::new(),
            &[only] => self.operand(only).to_string(),
            _ => "poison".to_owned(),
        };
        if results.len() > 1 {
            for (index, &result) in results.iter().enumerate() {
                let (next, result) = (self.temporary(), self.operand(result));
                writeln!(self.writer.out, "  {next} = insertvalue {ty} {returned}, {result:#}, {index}")?;
                returned = next.to_string();
            }
        }
        writeln!(self.writer.out, "  ret {ty} {returned}")
    }
}
