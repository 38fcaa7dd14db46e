//! Keeps an actor between two uses that have nothing slow between them, as in a loop of `await counter.add()`.
//!
//! ```text
//! loop:  hop to %a; use %a            loop:  hop to %a; use %a
//!        leave(lingers: false)   =>          leave(lingers: true)
//!        branch loop, done                   branch loop, done
//! done:  call @f                      done:  leave(lingers: false); call @f
//! ```
//!
//! A leave that lingers still gives the actor up now and then, so a loop that polls it lets others in. The library's
//! two functions are not inlined before this pass, which must find their calls, and are inlined by the back end.

use apus_sil::{Block, Builtin, Callee, Function, FunctionId, Inst, Module, Op, Symbol, TerminatorKind};
use apus_source::activity;
use apus_types::Inline;
use indexmap::IndexSet;

use crate::Context;

/// How many instructions are searched for the next hop. The actor is held while they run.
const MOST_STEPS: usize = 200;

pub fn run(module: &mut Module, context: &Context<'_>) {
    let (hop, leave) = (find(module, context, "_enter"), find(module, context, "_returnFromActor"));
    for id in [hop, leave].into_iter().flatten() {
        module.rewrite(id, |function, _| function.inline = Inline::Always);
    }
    let (Some(hop), Some(leave)) = (hop, leave) else { return };
    let (hop, leave) = (Op::Call(Callee::Function(hop)), Op::Call(Callee::Function(leave)));
    for function in module.functions.values_mut().flatten() {
        let _note = activity::function(&function.name);
        let (mut lingering, mut exits) = (Vec::new(), IndexSet::new());
        for block in function.reverse_postorder() {
            for (index, _) in
                function.blocks[block].insts.iter().enumerate().filter(|(_, inst)| inst.op == leave)
            {
                let mut search =
                    Search { function, context, hop: &hop, leave: &leave, found: Found::default() };
                if search.is_brief(block, index + 1)
                    && search.found.has_hop
                    && context.may_rewrite(&function.name)
                {
                    lingering.push((block, index));
                    exits.extend(search.found.exits);
                }
            }
        }
        rewrite(function, &lingering, exits);
    }
}

fn find(module: &Module, context: &Context<'_>, name: &str) -> Option<FunctionId> {
    let decl = context.program.library_decl(name)?;
    let is_it = |function: &Function| matches!(function.origin.as_ref().map(|origin| origin.symbol), Some(Symbol::Decl(own, _)) if own == decl);
    module.live_functions().find(|(_, function)| is_it(function)).map(|(id, _)| id)
}

#[derive(Default)]
struct Found {
    has_hop: bool,
    /// The positions before which the actor must be given up.
    exits: Vec<(Block, usize)>,
    steps: usize,
    path: Vec<Block>,
}

struct Search<'a> {
    function: &'a Function,
    context: &'a Context<'a>,
    hop: &'a Op,
    leave: &'a Op,
    found: Found,
}

impl Search<'_> {
    /// Whether every path from there soon comes to a hop or an exit, without going round a loop.
    fn is_brief(&mut self, block: Block, start: usize) -> bool {
        let data = &self.function.blocks[block];
        let event = (start..data.insts.len()).find(|&index| !self.is_quick(&data.insts[index]));
        self.found.steps += event.unwrap_or(data.insts.len()) - start + 1;
        if self.found.steps > MOST_STEPS || self.found.path.contains(&block) {
            return false;
        }
        match (event, &data.terminator.kind) {
            (Some(index), _) if data.insts[index].op == *self.hop => self.found.has_hop = true,
            (Some(index), _) if data.insts[index].op == *self.leave => {}
            (Some(index), _) => self.found.exits.push((block, index)),
            (None, TerminatorKind::Return | TerminatorKind::Throw | TerminatorKind::TryCall(_)) => {
                self.found.exits.push((block, data.insts.len()))
            }
            (None, _) => {
                let depth = self.found.path.len();
                self.found.path.extend((start == 0).then_some(block));
                let is_brief = self.function.successors(block).all(|next| self.is_brief(next, 0));
                self.found.path.truncate(depth);
                return is_brief;
            }
        }
        true
    }

    /// Whether it cannot wait for another thread, run the program's code, or ask which actor is held.
    fn is_quick(&self, inst: &Inst) -> bool {
        match inst.op {
            Op::Call(_)
            | Op::BeginCall(_)
            | Op::EndCall
            | Op::Yield
            | Op::InitializeGlobal(_)
            | Op::Cast { .. } => false,
            Op::Destroy => !self.context.facts.may_run_user_deinit(self.function.type_of(inst.operands[0])),
            Op::Builtin(builtin, _) => !builtin.is_atomic() && builtin != Builtin::ThreadWords,
            _ => true,
        }
    }
}

fn rewrite(function: &mut Function, lingering: &[(Block, usize)], exits: IndexSet<(Block, usize)>) {
    let Some(&(block, index)) = lingering.first() else { return };
    let model = function.blocks[block].insts[index].clone();
    let edits =
        lingering.iter().map(|&place| (place, true)).chain(exits.into_iter().map(|place| (place, false)));
    let mut edits: Vec<((Block, usize), bool)> = edits.collect();
    // From the end, so that each insertion leaves the earlier positions as they are.
    edits.sort_unstable();
    for ((block, index), lingers) in edits.into_iter().rev() {
        let mut fresh_like = |value| function.add_value(function.type_of(value), function.ownership(value));
        let (flag, result) = (fresh_like(model.operands[0]), fresh_like(model.results[0]));
        let insts = &mut function.blocks[block].insts;
        if lingers {
            insts[index].operands[0] = flag;
        } else {
            insts.insert(index, Inst::new(model.op.clone(), &[flag], &[result], model.location.clone()));
        }
        insts.insert(index, Inst::new(Op::Integer(lingers.into()), &[], &[flag], model.location.clone()));
    }
}
