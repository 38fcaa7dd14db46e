//! Removes the dynamic checks of exclusive access that cannot fail.
//!
//! ```text
//! %t = begin_access modify #Counter.total %a
//! call @increment(%a)                            =>     call @increment(%a)
//! end_access %t
//! ```
//!
//! Two accesses conflict only if one begins during the other. An access during which no conflicting one can
//! begin need not be recorded, so it ends at once and is merely checked. And it need not be checked either,
//! unless the program has an access to the same storage that is recorded.

use apus_sil::{Block, Function, FunctionId, Inst, Module, Op, Value};
use apus_source::activity;
use apus_types::DeclId;
use cranelift_entity::EntitySet;
use rustc_hash::FxHashSet;

use crate::Context;
use crate::analysis::calls::{Step, steps_from};
use crate::analysis::effects::{Effect, Effects, Memory};
use crate::analysis::places::Place;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Access {
    storage: Option<DeclId>,
    modifies: bool,
}

impl Access {
    fn of(inst: &Inst) -> Option<Access> {
        let Op::BeginAccess { modifies, storage } = inst.op else { return None };
        Some(Access { storage, modifies })
    }

    /// The accesses that may not overlap this one.
    fn rivals(self) -> impl Iterator<Item = Access> {
        let kinds = [true, false].into_iter().filter(move |&modifies| modifies || self.modifies);
        kinds.map(move |modifies| Access { modifies, ..self })
    }

    fn may_conflict_with(self, step: Step<'_>, memory: &Memory<'_>) -> bool {
        let place = Place::Access(self.storage);
        self.rivals().any(|rival| {
            memory.may_have(step, if rival.modifies { Effect::Write(place) } else { Effect::Read(place) })
        })
    }
}

/// An access in a function, known by its token.
type Site = (FunctionId, Value);

pub fn run(module: &mut Module, context: &Context<'_>) {
    let recorded = accesses_to_record(module, context);
    let recorded_kinds: FxHashSet<Access> = recorded.iter().map(|&(_, access)| access).collect();
    for (id, function) in module.functions.iter_mut() {
        let Some(function) = function else { continue };
        let _note = activity::function(&function.name);
        let mut ended = EntitySet::new();
        for block in function.reverse_postorder() {
            let mut insts = Vec::new();
            for inst in std::mem::take(&mut function.blocks[block].insts) {
                match Access::of(&inst) {
                    Some(access)
                        if !recorded.contains(&((id, inst.results[0]), access))
                            && context.may_rewrite(&function.name) =>
                    {
                        ended.insert(inst.results[0]);
                        if access.rivals().any(|rival| recorded_kinds.contains(&rival)) {
                            context.remark(&inst.location, || "another access may be in progress".to_owned());
                            let end = Inst::new(Op::EndAccess, &inst.results, &[], inst.location.clone());
                            insts.extend([inst, end]);
                        }
                    }
                    None if inst.op == Op::EndAccess && ended.contains(inst.operands[0]) => {}
                    _ => insts.push(inst),
                }
            }
            function.blocks[block].insts = insts;
        }
    }
}

fn accesses_to_record(module: &Module, context: &Context<'_>) -> FxHashSet<(Site, Access)> {
    let effects = Effects::new(module, context);
    let mut recorded = FxHashSet::default();
    // The accesses that stay open across a yield, and all that callers do while a coroutine is suspended.
    let mut suspended: Vec<(Site, Access)> = Vec::new();
    let mut interludes: Vec<(Memory<'_>, Vec<Step<'_>>)> = Vec::new();
    for (id, function) in module.live_functions() {
        let scopes = scopes(function);
        if scopes.is_empty() {
            continue;
        }
        let memory = effects.within(function, module, &context.facts);
        let mut interlude = Vec::new();
        for (begin, block, index) in scopes {
            let (yields, inside): (Vec<Step<'_>>, _) = steps_inside(function, block, index)
                .into_iter()
                .partition(|step| step.op() == Some(&Op::Yield));
            match Access::of(begin) {
                Some(access) if inside.iter().any(|&step| access.may_conflict_with(step, &memory)) => {
                    context.remark(&begin.location, || {
                        "the same storage may be accessed before this access ends".to_owned()
                    });
                    recorded.insert(((id, begin.results[0]), access));
                }
                Some(access) => suspended.extend(yields.first().map(|_| ((id, begin.results[0]), access))),
                None => interlude.extend(inside),
            }
        }
        if !interlude.is_empty() {
            interludes.push((memory, interlude));
        }
    }
    let mut endangered: FxHashSet<Access> = suspended.iter().map(|&(_, access)| access).collect();
    endangered.retain(|access| {
        interludes
            .iter()
            .any(|(memory, steps)| steps.iter().any(|&step| access.may_conflict_with(step, memory)))
    });
    recorded.extend(suspended.into_iter().filter(|(_, access)| endangered.contains(access)));
    recorded
}

/// The instructions that begin an access or a coroutine, with their positions.
fn scopes(function: &Function) -> Vec<(&Inst, Block, usize)> {
    let in_block = |block: Block| {
        function.blocks[block].insts.iter().enumerate().map(move |(index, inst)| (inst, block, index))
    };
    let insts = function.reverse_postorder().into_iter().flat_map(in_block);
    insts.filter(|(inst, ..)| matches!(inst.op, Op::BeginAccess { .. } | Op::BeginCall(_))).collect()
}

/// The steps between the instruction at `index` and the uses of its token.
fn steps_inside(function: &Function, block: Block, index: usize) -> Vec<Step<'_>> {
    let token = function.blocks[block].insts[index].results.last();
    let is_end = |step: Step<'_>| matches!(step, Step::Inst(Inst { op: Op::EndAccess | Op::EndCall, operands, .. }) if operands.first() == token);
    let mut inside = Vec::new();
    let (mut seen, mut pending) = (FxHashSet::from_iter([block]), vec![(block, index + 1)]);
    while let Some((block, start)) = pending.pop() {
        for step in steps_from(function, block, start).take_while(|&step| !is_end(step)) {
            inside.push(step);
            if let Step::Terminator(_) = step {
                pending.extend(
                    function.successors(block).filter(|&next| seen.insert(next)).map(|next| (next, 0)),
                );
            }
        }
    }
    inside
}
