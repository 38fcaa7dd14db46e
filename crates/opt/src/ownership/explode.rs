//! Takes an owned struct apart where it is defined, if a field of it is consumed or has a life of its own.
//!
//! ```text
//! %pair = call @make                 %pair = call @make
//! %a = extract 0 %pair         =>    %a, %b = destructure %pair
//! store %a, %p                       store %a, %p
//! destroy %pair                      destroy %a
//!                                    destroy %b
//! ```

use apus_sil::{
    Callees, Function, Inst, Location, Op, Ownership, Replacements, TerminatorKind, Value, Values,
};
use cranelift_entity::{EntitySet, SecondaryMap};
use rustc_hash::FxHashMap;

use super::Scope;
use crate::analysis::flow::ControlFlow;

/// Whether it changed anything.
pub(super) fn run(function: &mut Function, flow: &ControlFlow, scope: &Scope<'_>) -> bool {
    let (divided, extracts) = find_divided(function, flow, scope);
    let mut exploder = Exploder { scope, divided, extracts, replacements: Replacements::default() };
    let mut added: FxHashMap<Value, Vec<Inst>> = FxHashMap::default();
    for root in roots(function, flow) {
        if exploder.divided.contains(root) && !exploder.replacements.contains_key(&root) {
            let mut insts = Vec::new();
            exploder.explode(function, root, &[root], &mut insts);
            added.insert(root, insts);
        }
    }
    if added.is_empty() {
        return false;
    }
    function.replace_uses(&exploder.replacements);
    for &block in &flow.order {
        let data = &mut function.blocks[block];
        let mut insts: Vec<Inst> =
            data.params.iter().filter_map(|param| added.remove(param)).flatten().collect();
        for inst in std::mem::take(&mut data.insts) {
            let following = inst.results.first().and_then(|result| added.remove(result));
            insts.push(inst);
            insts.extend(following.into_iter().flatten());
        }
        data.insts = insts;
    }
    crate::transform::remove_dead_values(function, scope.facts);
    true
}

/// The values that are owned or may turn out to be, apart from what is loaded.
fn roots(function: &Function, flow: &ControlFlow) -> Vec<Value> {
    let mut roots = Vec::new();
    let mut may_own = EntitySet::with_capacity(function.values.len());
    for &block in &flow.order {
        let data = &function.blocks[block];
        let is_owned = |value: Value| function.ownership(value) == Ownership::Owned;
        let start = roots.len();
        roots.extend(data.params.iter().filter(|&&param| block != Function::ENTRY || is_owned(param)));
        may_own.extend(roots[start..].iter().copied());
        for inst in &data.insts {
            let Some(&result) = inst.results.first() else { continue };
            match inst.op {
                Op::Extract(_) if may_own.contains(inst.operands[0]) => {}
                Op::Payload(_) | Op::Reinterpret if may_own.contains(inst.operands[0]) => roots.push(result),
                _ if is_owned(result) => roots.push(result),
                _ => continue,
            }
            may_own.insert(result);
        }
    }
    roots
}

type Extracts = SecondaryMap<Value, Vec<(u32, Value)>>;

/// The values that are consumed, themselves or in part. `with_markers` counts a marker as consuming.
pub fn given_values(
    function: &Function,
    flow: &ControlFlow,
    scope: &Scope<'_>,
    with_markers: bool,
) -> EntitySet<Value> {
    let callees = Callees::Module(scope.module);
    let mut given = EntitySet::new();
    for &block in flow.order.iter().rev() {
        let terminator = &function.blocks[block].terminator;
        for (index, used) in terminator.uses().enumerate() {
            if terminator.kind == TerminatorKind::Jump || terminator.consumes(index, function, callees) {
                given.insert(used);
            }
        }
        for inst in
            function.blocks[block].insts.iter().rev().filter(|inst| with_markers || inst.op != Op::Destroy)
        {
            let passes_on = matches!(
                inst.op,
                Op::Extract(_) | Op::Payload(_) | Op::Reinterpret | Op::Aggregate | Op::Enum(_)
            ) && given.contains(inst.results[0])
                && scope.is_counted(function, inst.results[0]);
            let consumed = inst
                .operands
                .iter()
                .enumerate()
                .filter(|&(index, _)| passes_on || inst.consumes(index, function, callees));
            given.extend(consumed.map(|(_, &operand)| operand));
        }
    }
    given
}

/// The structs with a field that needs an owner, and what is extracted from each struct.
fn find_divided(function: &Function, flow: &ControlFlow, scope: &Scope<'_>) -> (EntitySet<Value>, Extracts) {
    let given = given_values(function, flow, scope, true);
    let (mut divided, mut extracts) = (EntitySet::new(), Extracts::new());
    for inst in function.insts() {
        if let (Op::Extract(index), &[whole], &[field]) = (&inst.op, &inst.operands[..], &inst.results[..]) {
            extracts[whole].push((*index, field));
            divided.extend((given.contains(field) && scope.is_counted(function, field)).then_some(whole));
        }
    }
    (divided, extracts)
}

struct Exploder<'a> {
    scope: &'a Scope<'a>,
    divided: EntitySet<Value>,
    extracts: Extracts,
    replacements: Replacements,
}

impl Exploder<'_> {
    /// Gives what stands for `value`, and for each of `equals`, from now on.
    fn explode(
        &mut self,
        function: &mut Function,
        value: Value,
        equals: &[Value],
        insts: &mut Vec<Inst>,
    ) -> Value {
        let mut whole = value;
        if equals.iter().any(|&equal| self.divided.contains(equal)) {
            let ty = function.type_of(value);
            let types = self.scope.facts.program.field_types(ty, None);
            let mut fields: Values =
                types.iter().map(|&ty| function.add_value(ty, Ownership::Borrowed)).collect();
            insts.push(Inst::new(Op::Destructure, &[value], &fields, Location::NONE));
            for (index, field) in (0..).zip(&mut fields) {
                let extracts = equals.iter().flat_map(|&equal| &self.extracts[equal]);
                let same: Values =
                    extracts.filter(|(other, _)| *other == index).map(|&(_, extract)| extract).collect();
                *field = self.explode(function, *field, &same, insts);
            }
            whole = function.add_value(ty, Ownership::Borrowed);
            insts.push(Inst::new(Op::Aggregate, &fields, &[whole], Location::NONE));
        }
        self.replacements.extend(equals.iter().map(|&equal| (equal, whole)));
        whole
    }
}
