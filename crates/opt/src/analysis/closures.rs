//! The function types of which the whole program makes only one value.

use apus_sil::{Callee, Module, Op};
use apus_types::Type;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::calls::Node;
use crate::Context;

/// What no conversion without a thunk changes: the shape, and the size of each parameter and the result.
type Form = (Node, SmallVec<[u64; 4]>);

/// `None` where closures of a form differ, or have captures.
#[derive(Clone)]
pub struct OnlyClosures(FxHashMap<Form, Option<(Type, Callee)>>);

fn form(ty: Type, context: &Context<'_>) -> Option<Form> {
    let function = ty.as_function()?;
    let types = function.params.iter().map(|param| param.ty).chain([function.result]);
    Some((Node::of_value(ty, context.program)?, types.map(|ty| (context.layouts)(ty).size).collect()))
}

impl OnlyClosures {
    pub fn new(module: &Module, context: &Context<'_>) -> OnlyClosures {
        let mut only = FxHashMap::default();
        let is_closed = context.scope.sees_whole_program(module);
        for (_, function) in module.live_functions().filter(|_| is_closed) {
            for inst in function.insts() {
                let (Op::MakeClosure { callee, .. }, &[result]) = (&inst.op, &inst.results[..]) else {
                    continue;
                };
                let ty = function.type_of(result);
                let Some(form) = form(ty, context) else { continue };
                let this = (inst.operands.is_empty() && matches!(callee, Callee::Function(_)))
                    .then(|| (ty, callee.clone()));
                let known = only.entry(form).or_insert_with(|| this.clone());
                if *known != this {
                    *known = None;
                }
            }
        }
        OnlyClosures(only)
    }

    /// What every value of this function type calls.
    pub fn callee(&self, ty: Type, context: &Context<'_>) -> Option<&Callee> {
        let (made, callee) = self.0.get(&form(ty, context)?)?.as_ref()?;
        (*made == ty).then_some(callee)
    }
}
