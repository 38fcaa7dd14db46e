//! Chooses the calls to replace by the callee's body.
//!
//! A callee is inlined if its cost is within a limit that depends on how often the call runs, and on what is
//! known of the arguments. Only callees that have been optimized are considered, and none that calls itself.

use apus_sil::{Builtin, Callee, Function, FunctionId, Inst, Op};
use apus_types::Inline;

use crate::analysis::frequency::{CallGraph, Frequency, block_frequencies};
use crate::ownership::Scope;
use crate::parallel::Notes;
use crate::transform::{CallSite, inline_calls};
use crate::{Context, Level};

/// About the cost of a call, so inlining this much makes no code larger.
const TINY: usize = 8;
/// Limits for a call that runs once for each call of a function that is repeated, and for one in a loop.
const SMALL: usize = 50;
const IN_LOOP: usize = 110;
/// The limit for the only call of a function, which then goes away.
const ONLY_CALL: usize = 600;
/// What is added to a limit for each argument that is known.
const CLOSURE_BONUS: usize = 200;
const OBJECT_BONUS: usize = 50;
const CONSTANT_BONUS: usize = 8;
/// A function grows no further than this, except by tiny callees. The back end's time is not linear beyond it.
const LARGEST_CALLER: usize = 2500;
/// How deep calls in bodies that are being inlined are followed.
const MOST_DEPTH: u32 = 6;

pub struct Inliner<'a> {
    graph: &'a CallGraph,
    favors_size: bool,
    /// Of the functions that can be inlined.
    costs: &'a Notes<usize>,
}

/// `None` if its callers are not to inline it.
pub fn cost_as_callee(id: FunctionId, function: &Function) -> Option<usize> {
    let is_recursive = || function.callees().any(|callee| *callee == Callee::Function(id));
    (function.inline != Inline::Never && !is_recursive()).then(|| cost(function))
}

impl<'a> Inliner<'a> {
    pub fn new(graph: &'a CallGraph, costs: &'a Notes<usize>, context: &Context<'_>) -> Inliner<'a> {
        Inliner { graph, favors_size: context.options.level == Level::Size, costs }
    }

    /// Whether it inlined anything.
    pub fn run(&self, id: FunctionId, function: &mut Function, scope: &Scope<'_>) -> bool {
        let frequencies = block_frequencies(function);
        let (mut size, mut has_inlined) = (cost(function), false);
        *function = inline_calls(function, scope.facts, &mut |site| {
            let &Callee::Function(callee) = site.callee else { return None };
            let cost = self.costs[callee].filter(|_| site.depth < MOST_DEPTH)?;
            let body = scope.module.function(callee);
            let frequency = match frequencies[site.block] {
                Frequency::Once if !self.graph.repeated.contains(id) => Frequency::Rare,
                frequency => frequency,
            };
            let is_wanted = cost <= TINY
                || size + cost <= LARGEST_CALLER && cost <= self.limit(site, callee, body, frequency, scope);
            if !is_wanted {
                scope
                    .context
                    .remark(site.location, || format!("`{}` is too large to inline here", body.name));
            }
            if !is_wanted
                || !scope.context.scope.sees_body(function, body)
                || !scope.context.may_rewrite(&function.name)
            {
                return None;
            }
            size += cost;
            has_inlined = true;
            Some(body)
        });
        has_inlined
    }

    fn limit(
        &self,
        site: &CallSite<'_>,
        callee: FunctionId,
        body: &Function,
        frequency: Frequency,
        scope: &Scope<'_>,
    ) -> usize {
        let bonus = |&argument| match site.caller.definition(argument).map(|inst| &inst.op) {
            Some(Op::MakeClosure { .. }) => CLOSURE_BONUS,
            Some(Op::MakeExistential | Op::AllocObject) => OBJECT_BONUS,
            Some(Op::Integer(_) | Op::Enum(_)) => CONSTANT_BONUS,
            _ => 0,
        };
        let is_only_call = self.graph.references[callee] == 1 && (site.depth == 0 || site.is_of_closure);
        let usual = match frequency {
            _ if scope.facts.program.is_uninhabited(body.signature.result) => return 0,
            Frequency::Rare => return 0,
            _ if self.favors_size => return if is_only_call { ONLY_CALL } else { 0 },
            _ if body.inline != Inline::Default => return usize::MAX,
            _ if is_only_call => ONLY_CALL,
            // It was passed over when the body that it is in was optimized.
            _ if site.depth > 0 && !site.is_of_closure => 0,
            Frequency::Once => SMALL,
            Frequency::Repeated => IN_LOOP,
        };
        usual + site.arguments.iter().map(bonus).sum::<usize>().min(CLOSURE_BONUS)
    }
}

/// Roughly the number of machine instructions.
fn cost(function: &Function) -> usize {
    let of_block = |block| {
        let data = &function.blocks[block];
        let branches = data.terminator.targets.len().saturating_sub(1);
        data.insts.iter().map(inst_cost).sum::<usize>()
            + branches
            + data.terminator.callee().map_or(0, |_| CALL)
    };
    function.reverse_postorder().into_iter().map(of_block).sum()
}

const CALL: usize = 3;

fn inst_cost(inst: &Inst) -> usize {
    use Builtin::*;
    match inst.op {
        Op::Integer(_) | Op::Float(_) | Op::String(_) | Op::Metatype | Op::Undefined | Op::Reinterpret => 0,
        Op::Aggregate | Op::Extract(_) | Op::Destructure | Op::Enum(_) | Op::Payload(_) | Op::AllocStack => 0,
        Op::BoxAddress
        | Op::FieldAddress(_)
        | Op::ElementAddress(_)
        | Op::PayloadAddress
        | Op::GlobalAddress(_) => 0,
        Op::PointerToAddress | Op::AddressToPointer | Op::EndAccess => 0,
        Op::Builtin(
            Convert | BitCast | CastReference | AssumeNonNegative | Expect | Tail | Index | Not,
            _,
        ) => 0,
        Op::Builtin(EmptyStorage | TaggedBits | TaggedImmediate | ObjectAddress | KeepAlive, _) => 0,
        Op::Call(_)
        | Op::BeginCall(_)
        | Op::AllocObject
        | Op::AllocBox
        | Op::Cast { .. }
        | Op::Builtin(AllocateWithTail, _) => CALL,
        // Each copy would have data of its own.
        Op::Bytes(_) => LARGEST_CALLER,
        Op::Destroy | Op::MakeClosure { .. } | Op::MakeExistential => 2,
        _ => 1,
    }
}
