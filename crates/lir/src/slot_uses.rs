//! Finds where the memory of each stack slot is used, and where its address gets out of sight.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::{Block, Body, Callee, Instruction, Module, Statement, Type, Value, ValueKind};

/// Lists of blocks.
#[derive(Default)]
pub struct Uses {
    /// Those that may need what the slot held at their start.
    pub blocks: Vec<Block>,
    /// Those in which its lifetime begins.
    pub beginnings: FxHashSet<Block>,
    /// Those that compute an address within it.
    pub derivations: Vec<Block>,
    pub escapes: Vec<Block>,
}

/// `order` has the reachable blocks, each after its dominators.
pub fn slot_uses(body: &mut Body, module: &Module, order: &[Block]) -> BTreeMap<Value, Uses> {
    let mut uses: BTreeMap<Value, Uses> = BTreeMap::new();
    // The slot that each address is known to point into.
    let mut slots: FxHashMap<Value, Value> = (body.values.iter())
        .filter(|(_, (_, kind))| matches!(kind, ValueKind::StackSlot(_)))
        .map(|(slot, _)| (slot, slot))
        .collect();
    for &block in order {
        let data = &mut body.blocks[block];
        for statement in &mut data.statements {
            let returns_pointer = statement.results.iter().any(|&result| body.values[result].0 == Type::Ptr);
            match statement.instruction {
                Instruction::BeginLifetime(slot) => uses.entry(slot).or_default().beginnings.extend([block]),
                Instruction::EndLifetime(_) => {}
                Instruction::Index { base, .. } => {
                    if let Some(&slot) = slots.get(&base) {
                        slots.insert(statement.results[0], slot);
                        uses.entry(slot).or_default().derivations.push(block);
                    }
                }
                _ => {
                    let mut borrowed = borrowed_addresses(statement, module, returns_pointer);
                    statement.instruction.for_each_operand(&mut |operand| {
                        let Some(&slot) = slots.get(operand) else { return };
                        let uses = uses.entry(slot).or_default();
                        uses.blocks.extend((!uses.beginnings.contains(&block)).then_some(block));
                        match borrowed.iter().position(|address| address == operand) {
                            Some(position) => _ = borrowed.swap_remove(position),
                            None => uses.escapes.push(block),
                        }
                    });
                }
            }
        }
        data.terminator.iter_mut().for_each(|terminator| {
            terminator.for_each_operand(&mut |operand| {
                slots
                    .get(operand)
                    .into_iter()
                    .for_each(|&slot| uses.entry(slot).or_default().escapes.push(block))
            })
        });
    }
    uses
}

/// The operands that are used as addresses only while the statement runs.
fn borrowed_addresses(statement: &Statement, module: &Module, returns_pointer: bool) -> Vec<Value> {
    use Instruction::*;
    match statement.instruction {
        Load { address, .. }
        | Store { address, .. }
        | FillMemory { destination: address, .. }
        | MatchBytes { group: address, .. }
        | TopBitsOfBytes { group: address } => vec![address],
        CopyMemory { destination, source, .. } => vec![destination, source],
        // A callee that returns a pointer may be lending out a part of its argument.
        Call { ref callee, ref arguments }
            if !returns_pointer && !statement.instruction.may_suspend(module) =>
        {
            let signature = match callee {
                Callee::Direct(function) => &module[*function].signature,
                Callee::Indirect { signature, .. } => signature,
            };
            arguments
                .iter()
                .zip(&signature.params)
                .filter(|(_, param)| param.no_alias)
                .map(|(&address, _)| address)
                .collect()
        }
        _ => Vec::new(),
    }
}
