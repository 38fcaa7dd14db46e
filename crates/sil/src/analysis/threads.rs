//! Whether a program's code can run on more than one thread.
//!
//! Another thread can only enter it through a C function pointer, or through the runtime's executor.

use rustc_hash::FxHashSet;

use super::externals::runs_tasks;
use crate::{Callee, Function, Module, Op};

/// The C functions that call what they are given on no thread but the program's own.
const SAME_THREAD_CALLERS: [&str; 6] =
    ["atexit", "bsearch", "pthread_key_create", "pthread_once", "qsort", "signal"];

pub fn may_start_threads(module: &Module) -> bool {
    module.live_functions().any(|(_, function)| lets_threads_in(function))
}

fn lets_threads_in(function: &Function) -> bool {
    let mut pointers = FxHashSet::default();
    for block in function.reverse_postorder() {
        let block = &function.blocks[block];
        for inst in &block.insts {
            let takes_pointer = inst.operands.iter().any(|operand| pointers.contains(operand));
            match &inst.op {
                Op::MakeClosure { .. }
                    if function.type_of(inst.results[0]).as_function().is_some_and(|ty| ty.is_c) =>
                {
                    pointers.extend(inst.results.iter().copied())
                }
                Op::Copy | Op::Enum(_) | Op::Reinterpret if takes_pointer => {
                    pointers.extend(inst.results.iter().copied())
                }
                Op::Call(Callee::External(name)) if runs_tasks(name) => return true,
                Op::Call(Callee::External(name)) if SAME_THREAD_CALLERS.contains(&name.as_str()) => {}
                Op::Destroy => {}
                _ if takes_pointer => return true,
                _ => {}
            }
        }
        if block.terminator.uses().any(|value| pointers.contains(&value)) {
            return true;
        }
    }
    false
}
