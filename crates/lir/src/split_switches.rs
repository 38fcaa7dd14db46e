//! Splits a huge switch by comparing its value with the middle case, since LLVM takes quadratic time over one.

use crate::{Block, Builder, FunctionId, IntCondition, Module, Target, Terminator, Value};

/// An interpreter's switch is smaller than this, and stays one jump.
const LARGEST_SWITCH: usize = 1024;
const PIECE_SIZE: usize = 256;

pub fn split_huge_switches(module: &mut Module) {
    let mut huge: Vec<(FunctionId, Block)> = Vec::new();
    for (id, body) in module.functions().filter_map(|(id, function)| Some((id, function.body.as_ref()?))) {
        huge.extend(body.blocks.iter().filter_map(|(block, data)| match &data.terminator {
            Some(Terminator::Switch { cases, .. }) if cases.len() > LARGEST_SWITCH => Some((id, block)),
            _ => None,
        }));
    }
    for (id, block) in huge {
        let mut body = module[id].body.take().expect("the switch is in it");
        let Some(Terminator::Switch { value, mut cases, default }) = body.blocks[block].terminator.take()
        else {
            unreachable!("the block was chosen for its switch")
        };
        let mut b = Builder::reopen(body, &module[id].signature);
        cases.sort_unstable_by_key(|&(bits, _)| bits);
        b.continue_block(block);
        search(&mut b, value, &cases, &default);
        module.define_function(id, b.finish());
    }
}

fn search(b: &mut Builder, value: Value, cases: &[(u128, Target)], default: &Target) {
    if cases.len() <= PIECE_SIZE {
        return b.switch(value, cases.iter().cloned(), default.clone());
    }
    let (below, above) = cases.split_at(cases.len() / 2);
    let bound = b.constant(b.type_of(value), above[0].0);
    let is_below = b.compare(IntCondition::UnsignedLess, value, bound);
    let blocks = [b.new_block(), b.new_block()];
    b.branch(is_below, blocks[0], blocks[1]);
    for (block, cases) in blocks.into_iter().zip([below, above]) {
        b.switch_to(block);
        search(b, value, cases, default);
    }
}
