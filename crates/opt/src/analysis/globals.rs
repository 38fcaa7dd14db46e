//! What the program does with each global variable.

use std::cell::LazyCell;

use apus_sil::{Block, Function, FunctionId, LoadKind, Module, Op, Value};
use apus_types::DeclId;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::calls::steps_from;

/// The positions of nested elements, outermost first.
pub type Path = SmallVec<[u32; 2]>;

#[derive(Default)]
pub struct Usage {
    /// The functions that take its address.
    pub users: SmallVec<[FunctionId; 2]>,
    /// The instructions that store a whole value in it.
    pub stores: SmallVec<[(FunctionId, Block, usize); 1]>,
    /// The parts of it that are loaded.
    pub loaded: Vec<Path>,
    /// Whether anything else may change it.
    pub is_changed_otherwise: bool,
}

/// The addresses in `function` of globals and their elements.
pub fn global_addresses(function: &Function) -> FxHashMap<Value, (DeclId, Path)> {
    let mut addresses: FxHashMap<Value, (DeclId, Path)> = FxHashMap::default();
    for inst in function.insts() {
        let place = match inst.op {
            Op::GlobalAddress(global) => Some((global, Path::new())),
            Op::ElementAddress(index) => addresses
                .get(&inst.operands[0])
                .map(|(global, path)| (*global, path.iter().copied().chain([index]).collect())),
            _ => None,
        };
        addresses.extend(place.map(|place| (inst.results[0], place)));
    }
    addresses
}

/// The globals that a pointer is made to. It stays valid, since they never move.
pub fn pointed_to(module: &Module) -> FxHashSet<DeclId> {
    let mut globals = FxHashSet::default();
    for (_, function) in module.live_functions() {
        let addresses = LazyCell::new(|| global_addresses(function));
        let pointers = function.insts().filter(|inst| inst.op == Op::AddressToPointer);
        globals.extend(pointers.filter_map(|inst| Some(addresses.get(&inst.operands[0])?.0)));
    }
    globals
}

pub fn usage(module: &Module) -> FxHashMap<DeclId, Usage> {
    let mut all: FxHashMap<DeclId, Usage> = FxHashMap::default();
    for (id, function) in module.live_functions() {
        let addresses = global_addresses(function);
        for block in function.reverse_postorder().into_iter().filter(|_| !addresses.is_empty()) {
            for (index, step) in steps_from(function, block, 0).enumerate() {
                for (global, path) in step.operands().iter().filter_map(|operand| addresses.get(operand)) {
                    let usage = all.entry(*global).or_default();
                    if usage.users.last() != Some(&id) {
                        usage.users.push(id);
                    }
                    match step.op() {
                        Some(Op::Store) if path.is_empty() => usage.stores.push((id, block, index)),
                        Some(Op::Load(LoadKind::Copy | LoadKind::Borrow)) => usage.loaded.push(path.clone()),
                        Some(Op::ElementAddress(_) | Op::BeginAccess { .. }) => {}
                        _ => usage.is_changed_otherwise = true,
                    }
                }
            }
        }
    }
    all
}
