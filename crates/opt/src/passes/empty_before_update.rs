//! Empties an element of an array or a dictionary while a copy of it is changed and then stored back.
//!
//! ```text
//! var list = table[key] ?? []          var list = table[key] ?? []
//!                                =>    table[key] = []
//! list.append(x)                       list.append(x)
//! table[key] = list                    table[key] = list
//! ```
//!
//! The copy is then the only reference, and changes in place. Every path from the new assignment must lead to the
//! old one without reading the collection. This works on the library's calls, which the first round of inlining leaves.

use apus_sil::analysis::Dominators;
use apus_sil::{
    Builder, Builtin, Callee, Callees, Entry, Function, Inst, LoadKind, Module, Op, Ownership, Symbol,
    TerminatorKind, Value, Values,
};
use apus_types::{AccessorKind, DeclKind, Program, Type};
use cranelift_entity::EntitySet;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::analysis::calls::{Node, steps_from};
use crate::analysis::definitions::Definitions;
use crate::analysis::effects::Memory;
use crate::analysis::flow::{ControlFlow, Position};
use crate::analysis::lifetimes::is_library_storage;
use crate::ownership::Scope;
use crate::transform::casts::SOME;

/// How many steps may lie between the fetch and the store.
const MOST_STEPS: usize = 400;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Accessor {
    DictionaryGet,
    DictionarySet,
    /// What an assignment to an element of an array begins with.
    MakeArrayUnique,
}

fn accessor(inst: &Inst, module: &Module, program: &dyn Program) -> Option<Accessor> {
    let Op::Call(Callee::Function(id)) = inst.op else { return None };
    as_accessor(module.functions[id].as_ref()?, program)
}

fn as_accessor(callee: &Function, program: &dyn Program) -> Option<Accessor> {
    let Symbol::Decl(member, entry) = callee.origin.as_ref()?.symbol else { return None };
    let is_of = |name| {
        program.library_args(callee.signature.params.last()?.ty, name).filter(|_| program.is_library(member))
    };
    let entry = match program.decl(member).kind {
        DeclKind::Accessor(AccessorKind::Get) => Entry::Get,
        DeclKind::Accessor(AccessorKind::Set) => Entry::Set,
        _ => entry,
    };
    match (program.decl(member).name.as_str(), entry) {
        ("subscript", Entry::Get) => is_of("Dictionary").map(|_| Accessor::DictionaryGet),
        ("subscript", Entry::Set) | ("updateValue", _) if callee.params().len() == 3 => {
            is_of("Dictionary").map(|_| Accessor::DictionarySet)
        }
        ("_makeUnique", _) => is_of("Array").map(|_| Accessor::MakeArrayUnique),
        _ => None,
    }
}

/// Whether calls of `callee` are among those that this pass looks for.
pub fn looks_for(callee: &Function, scope: &Scope<'_>) -> bool {
    let element = || callee.signature.params.last()?.ty.as_nominal()?.1.last().copied();
    as_accessor(callee, scope.facts.program).is_some()
        && element().is_some_and(|element| has_placeholder(element, scope))
}

/// An assignment to an element.
struct Update {
    position: Position,
    /// The address of the collection.
    collection: Value,
    key: Value,
    element: Type,
    /// Instructions that do the same assignment with `assigned` as its value.
    insts: Vec<Inst>,
    assigned: Value,
}

pub fn may_apply(function: &Function, scope: &Scope<'_>) -> bool {
    function.callees().any(|callee| matches!(*callee, Callee::Function(id) if scope.module.functions[id].as_ref().is_some_and(|callee| looks_for(callee, scope))))
}

pub fn run(function: &mut Function, scope: &Scope<'_>) -> bool {
    if !may_apply(function, scope) {
        return false;
    }
    let flow = ControlFlow::new(function);
    let mut used = EntitySet::new();
    used.extend(
        function.insts().filter(|inst| inst.op != Op::Destroy).flat_map(|inst| &inst.operands).copied(),
    );
    used.extend(flow.order.iter().flat_map(|&block| function.blocks[block].terminator.uses()));
    let planner = Planner {
        used,
        function,
        scope,
        flow: &flow,
        dominators: flow.dominators(),
        definitions: Definitions::new(function, &flow),
        memory: scope.memory(function),
        homes: flow
            .insts(function)
            .flat_map(|(position, inst)| inst.results.iter().map(move |&result| (result, position)))
            .collect(),
    };
    let mut fetches: FxHashMap<(Value, Value), Vec<Position>> = FxHashMap::default();
    let mut plans = Vec::new();
    for (position, inst) in flow.insts(function) {
        if let Some(element) = planner.fetched(inst) {
            fetches.entry(element).or_default().push(position);
        } else if let Some(update) = planner.update(position, inst) {
            let mut earlier = fetches.get(&(update.collection, update.key)).into_iter().flatten().rev();
            let fetch = earlier.find(|fetch| planner.dominators.dominates(fetch.0, position.0));
            plans.extend(fetch.and_then(|&fetch| planner.place(fetch, &update)).map(|place| (place, update)));
        }
    }
    drop(planner);
    plans.sort_by_key(|(place, _)| std::cmp::Reverse(*place));
    for ((block, index), update) in &plans {
        let rest = function.blocks[*block].insts.split_off(*index);
        assign_placeholder(&mut function.at_end(*block, update.insts[0].location.clone()), update, scope);
        function.blocks[*block].insts.extend(rest);
    }
    !plans.is_empty()
}

struct Planner<'a> {
    function: &'a Function,
    scope: &'a Scope<'a>,
    flow: &'a ControlFlow,
    dominators: Dominators,
    definitions: Definitions,
    memory: Memory<'a>,
    homes: FxHashMap<Value, Position>,
    /// The values that have a use other than a marker.
    used: EntitySet<Value>,
}

impl Planner<'_> {
    /// The address of the collection that `value` was loaded from, or that it is a part or an element of.
    fn collection_of(&self, value: Value) -> Option<Value> {
        match self.definitions.get(value)? {
            (Op::Extract(_) | Op::Builtin(Builtin::Tail, _), operands) => self.collection_of(operands[0]),
            (Op::Load(_), &[address])
                if self.scope.facts.program.is_class(self.function.type_of(address)) =>
            {
                Some(self.definitions.get(address)?.1.first().copied()?)
            }
            (Op::Load(_), &[address]) => Some(address),
            _ => None,
        }
    }

    /// The array and the index of the element that `address` is, or is in.
    fn element_at(&self, address: Value) -> Option<(Value, Value)> {
        match self.definitions.get(address)? {
            (Op::ElementAddress(_) | Op::PointerToAddress, &[base]) => self.element_at(base),
            (Op::Builtin(Builtin::Index, _), &[elements, index, _]) => {
                Some((self.collection_of(elements)?, index))
            }
            _ => None,
        }
    }

    /// The collection and the key, if `inst` reads an element.
    fn fetched(&self, inst: &Inst) -> Option<(Value, Value)> {
        if inst.op == Op::Load(LoadKind::Borrow) {
            return self.element_at(inst.operands[0]);
        }
        accessor(inst, self.scope.module, self.scope.facts.program)
            .filter(|&accessor| accessor == Accessor::DictionaryGet)?;
        Some((self.collection_of(*inst.operands.last()?)?, inst.operands[0]))
    }

    fn update(&self, position: Position, inst: &Inst) -> Option<Update> {
        let accessor = accessor(inst, self.scope.module, self.scope.facts.program)?;
        let collection = *inst.operands.last()?;
        let element = *self.function.type_of(collection).as_nominal()?.1.last()?;
        let (key, assigned, insts) = match accessor {
            Accessor::DictionaryGet => return None,
            // The old value, which `updateValue` returns, must not be looked at.
            Accessor::DictionarySet
                if self.scope.is_counted(self.function, inst.results[0])
                    && self.used.contains(inst.results[0]) =>
            {
                return None;
            }
            Accessor::DictionarySet => (inst.operands[1], inst.operands[0], vec![inst.clone()]),
            Accessor::MakeArrayUnique => {
                let following = &self.function.blocks[position.0].insts[position.1..];
                let is_lookup = |inst: &&Inst| match inst.op {
                    Op::Builtin(builtin, _) => builtin.is_pure(),
                    Op::Load(kind) => kind == LoadKind::Borrow,
                    Op::TrapIf(_)
                    | Op::Metatype
                    | Op::Extract(_)
                    | Op::PointerToAddress
                    | Op::FieldAddress(_)
                    | Op::ElementAddress(_) => true,
                    _ => false,
                };
                let length = 1 + following[1..].iter().take_while(is_lookup).count();
                let take = following.get(length).filter(|take| take.op == Op::Load(LoadKind::Take))?;
                let address = take.operands[0];
                let store = following[length + 1..].iter().find(|inst| !matches!(inst.op, Op::Destroy))?;
                if store.op != Op::Store
                    || store.operands[1] != address
                    || self.function.type_of(address) != element
                {
                    return None;
                }
                let mut insts = following[..=length].to_vec();
                insts.extend([
                    store.clone(),
                    Inst::new(Op::Destroy, &take.results, &[], take.location.clone()),
                ]);
                (self.element_at(address)?.1, store.operands[0], insts)
            }
        };
        has_placeholder(element, self.scope).then_some(Update {
            position,
            collection,
            key,
            element,
            insts,
            assigned,
        })
    }

    fn precedes(&self, first: Position, second: Position) -> bool {
        if first.0 == second.0 { first.1 < second.1 } else { self.dominators.dominates(first.0, second.0) }
    }

    /// Whether no one could tell that the key is hashed and compared once more.
    fn can_look_up_again(&self, (block, index): Position, update: &Update) -> bool {
        let Op::Call(Callee::Function(getter)) = self.function.blocks[block].insts[index].op else {
            return true;
        };
        runs_only_library_code(self.function.type_of(update.key), self.scope.facts.program)
            || self.scope.effects.is_silent(&Node::Function(getter))
    }

    /// The earliest position at which the element can be emptied, if the copy is changed after it.
    fn place(&self, fetch: Position, update: &Update) -> Option<Position> {
        let (function, end) = (self.function, update.position);
        if !self.can_look_up_again(fetch, update) {
            return None;
        }
        let between = self.flow.between(function, fetch, end, MOST_STEPS)?;
        if between.iter().any(|&(_, step)| self.memory.may_write(step, update.collection)) {
            return None;
        }
        let changes = |inst: &Inst| {
            matches!(inst.op, Op::Call(_) | Op::Builtin(Builtin::IsUnique, _))
                && inst.operands.iter().enumerate().any(|(index, &operand)| {
                    (function.ownership(operand) == Ownership::Address
                        || inst.consumes(index, function, Callees::Module(self.scope.module)))
                        && holds_storage(function.type_of(operand), self.scope)
                })
        };
        let inst_at = |(block, index): Position| function.blocks[block].insts.get(index);
        let needed = update
            .insts
            .iter()
            .flat_map(|inst| &inst.operands)
            .filter(|&&operand| operand != update.assigned);
        let needed: Vec<Position> = needed
            .filter_map(|operand| self.homes.get(operand).copied())
            .filter(|&home| self.precedes(home, end))
            .collect();
        let mut candidates: Vec<Position> = between.iter().map(|&(position, _)| position).collect();
        candidates.retain(|&position| {
            inst_at(position).is_some_and(|inst| inst.op == Op::Store || changes(inst))
                && self.precedes(position, end)
                && needed.iter().all(|&home| self.precedes(home, position))
        });
        candidates.sort_by(|&a, &b| self.precedes(b, a).cmp(&self.precedes(a, b)));
        candidates.into_iter().find(|&start| {
            let Some(rest) = self.flow.between(function, start, end, MOST_STEPS) else { return false };
            let positions = rest.iter().map(|&(position, _)| position).chain([start]);
            let entered: FxHashSet<_> = rest
                .iter()
                .map(|&(position, _)| position)
                .chain([end])
                .filter(|position| position.1 == 0)
                .collect();
            let reads = |block, index| {
                steps_from(function, block, index)
                    .next()
                    .is_some_and(|step| self.memory.may_read(step, update.collection))
            };
            let traps_unseen = |block| {
                function.blocks[block].terminator.kind == TerminatorKind::Unreachable
                    && !(0..function.blocks[block].insts.len()).any(|index| reads(block, index))
            };
            positions.clone().filter_map(inst_at).any(changes)
                && positions.into_iter().all(|(block, index)| {
                    !reads(block, index)
                        && (inst_at((block, index)).is_some()
                            || function
                                .successors(block)
                                .all(|next| entered.contains(&(next, 0)) || traps_unseen(next)))
                })
        })
    }
}

fn holds_storage(ty: Type, scope: &Scope<'_>) -> bool {
    let program = scope.facts.program;
    is_library_storage(program, ty)
        || ty == program.string_type()
        || !program.is_class(ty)
            && is_composite(ty)
            && scope.facts.parts(ty).iter().any(|&part| holds_storage(part, scope))
}

fn runs_only_library_code(key: Type, program: &dyn Program) -> bool {
    match key.as_nominal() {
        Some((decl, args)) => {
            program.is_library(decl)
                && program.library_args(key, "AnyHashable").is_none()
                && args.iter().all(|&arg| runs_only_library_code(arg, program))
        }
        None => false,
    }
}

fn is_composite(ty: Type) -> bool {
    ty.as_nominal().is_some() || ty.as_tuple().is_some()
}

fn has_placeholder(ty: Type, scope: &Scope<'_>) -> bool {
    let mut scratch =
        Function::new(String::new(), apus_sil::Signature::new(Vec::new(), ty), apus_source::Span::NONE);
    !scope.facts.is_trivial(ty)
        && !scope.is_observed(ty)
        && holds_storage(ty, scope)
        && placeholder(&mut scratch.at_end(Function::ENTRY, apus_sil::Location::NONE), ty, scope).is_some()
}

/// A value that owns nothing, and is only ever destroyed.
fn placeholder(builder: &mut Builder<'_>, ty: Type, scope: &Scope<'_>) -> Option<Value> {
    let program = scope.facts.program;
    let (op, operands) = match ty.as_nominal() {
        _ if scope.facts.is_trivial(ty) => (Op::Undefined, Values::new()),
        _ if ty == program.string_type() => (Op::String("".into()), Values::new()),
        _ if is_library_storage(program, ty) => {
            let metatype = builder.borrowed(Op::Metatype, &[], ty.metatype());
            (Op::Builtin(Builtin::EmptyStorage, [ty].into_iter().collect()), Values::from_slice(&[metatype]))
        }
        _ if program.is_class(ty) || !is_composite(ty) || program.primitive(ty).is_some() => return None,
        Some((decl, _)) if matches!(program.decl(decl).kind, DeclKind::Enum) => {
            let mut cases = 0..program.enum_cases(decl).len() as u32;
            (Op::Enum(cases.find(|&case| program.stored_payload(ty, case, None).is_none())?), Values::new())
        }
        _ => {
            let fields =
                program.field_types(ty, None).into_iter().map(|field| placeholder(builder, field, scope));
            (Op::Aggregate, fields.collect::<Option<Values>>()?)
        }
    };
    Some(builder.borrowed(op, &operands, ty))
}

fn assign_placeholder(builder: &mut Builder<'_>, update: &Update, scope: &Scope<'_>) {
    let mut empty = placeholder(builder, update.element, scope).expect("the element has a placeholder");
    let assigned_type = builder.function.type_of(update.assigned);
    if assigned_type != update.element {
        empty = builder.borrowed(Op::Enum(SOME), &[empty], assigned_type);
    }
    let mut copies = FxHashMap::from_iter([(update.assigned, empty)]);
    for inst in &update.insts {
        let copy = builder.function.copy_inst(inst, &mut copies);
        builder.function.blocks[builder.block].insts.push(copy);
    }
}
