//! Finds the values that must live exactly as long as they were written to.
//!
//! One is pinned if its type is observed, or if a pointer into it goes where it cannot be followed. So is
//! whatever such a value is borrowed from or becomes part of.

use apus_sil::analysis::blocks_that_can_exit;
use apus_sil::{Builtin, Callee, Function, Inst, Op, Ownership, Value};
use cranelift_entity::{EntitySet, SecondaryMap};
use smallvec::SmallVec;

use super::{Role, Scope};
use crate::analysis::flow::ControlFlow;

pub(super) fn find(function: &Function, flow: &ControlFlow, scope: &Scope<'_>) -> EntitySet<Value> {
    let mut search =
        Search { function, scope, lent: EntitySet::new(), links: SecondaryMap::new(), lost: Vec::new() };
    let exiting = blocks_that_can_exit(function, &flow.order, &flow.predecessors);
    let mut pins = EntitySet::with_capacity(function.values.len());
    for &block in &flow.order {
        let data = &function.blocks[block];
        for inst in &data.insts {
            search.visit(inst);
            // It may not be fully initialized where it is last used.
            if !exiting.contains(block)
                && matches!(
                    inst.op,
                    Op::AllocObject | Op::AllocBox | Op::Builtin(Builtin::AllocateWithTail, _)
                )
            {
                pins.insert(inst.results[0]);
            }
        }
        let terminator = &data.terminator;
        match terminator.callee() {
            Some(callee) => search.call(
                callee,
                &terminator.operands,
                &function.blocks[terminator.targets[0].block].params,
            ),
            None => terminator.uses().for_each(|used| search.lose(used)),
        }
        for target in &terminator.targets {
            for (&arg, &param) in target.args.iter().zip(&function.blocks[target.block].params) {
                if scope.is_counted(function, param) {
                    search.links[arg].push(param);
                    search.links[param].push(arg);
                }
            }
        }
    }
    let mut seen = EntitySet::new();
    while let Some(value) = search.lost.pop() {
        if seen.insert(value) {
            pins.insert(value);
            search.lost.extend(&search.links[value]);
        }
    }
    pins.extend(
        function.values.iter().filter(|(_, data)| scope.is_observed(data.ty)).map(|(value, _)| value),
    );
    pins
}

struct Search<'a> {
    function: &'a Function,
    scope: &'a Scope<'a>,
    /// Pointers into values, and closures on the stack. A copy of one keeps nothing alive.
    lent: EntitySet<Value>,
    /// What is pinned along with each value.
    links: SecondaryMap<Value, SmallVec<[Value; 2]>>,
    lost: Vec<Value>,
}

impl Search<'_> {
    fn lose(&mut self, value: Value) {
        if self.lent.contains(value) {
            self.lost.push(value);
        }
    }

    fn visit(&mut self, inst: &Inst) {
        let (function, scope) = (self.function, self.scope);
        let role = scope.role(function, inst);
        let wraps = matches!(inst.op, Op::MakeExistential | Op::MakeClosure { .. } | Op::Cast { .. });
        if role != Role::Independent || wraps {
            for (&result, &operand) in inst
                .results
                .iter()
                .flat_map(|result| inst.operands.iter().map(move |operand| (result, operand)))
            {
                self.links[result].push(operand);
                if scope.is_counted(function, operand) && scope.is_counted(function, result) {
                    self.links[operand].push(result);
                }
            }
        }
        match &inst.op {
            Op::Call(callee) | Op::BeginCall(callee) => self.call(callee, &inst.operands, &inst.results),
            Op::MakeClosure { on_stack: true, .. } => {
                let pointers = inst.operands.iter().filter(|&&capture| scope.is_pointer(function, capture));
                pointers.for_each(|&pointer| self.lose(pointer));
                self.lent.insert(inst.results[0]);
            }
            Op::PointerToAddress | Op::Destroy => {}
            _ if role == Role::View && scope.is_pointer(function, inst.results[0]) => {
                self.lent.extend([inst.results[0]])
            }
            Op::Builtin(Builtin::BitCast, _) if role == Role::Independent => self.lost.push(inst.operands[0]),
            Op::Builtin(builtin, _) if !matches!(builtin, Builtin::Convert | Builtin::StoreUnaligned) => {}
            _ => inst.operands.iter().for_each(|&operand| self.lose(operand)),
        }
    }

    /// A callee that can hand back a pointer may have derived it from any argument.
    fn call(&mut self, callee: &Callee, operands: &[Value], results: &[Value]) {
        let (function, scope) = (self.function, self.scope);
        let addresses = operands.iter().filter(|&&operand| function.ownership(operand) == Ownership::Address);
        if results.iter().chain(addresses).any(|&output| scope.holds_pointer(function.type_of(output))) {
            self.lost.extend(operands.iter().chain(results));
        }
        let callees = apus_sil::Callees::Module(scope.module);
        for (index, &operand) in operands.iter().enumerate() {
            if self.lent.contains(operand)
                && (scope.is_pointer(function, operand)
                    || callees.convention(function, callee, operands, index) == apus_types::Convention::Owned)
            {
                self.lost.push(operand);
            }
        }
    }
}
