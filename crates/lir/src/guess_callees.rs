//! Turns an indirect call that has few possible callees into tests and direct calls, which can be inlined.
//!
//! ```text
//! r = call code(x)     =>     r = if code == f { call f(x) } else { call g(x) }
//! ```

use crate::{
    Block, BlockData, Body, Callee, FunctionId, Instruction, IntCondition, Likelihood, Linkage, Module,
    Param, Signature, Statement, Target, Terminator, Type, Value, ValueKind, Values,
};

/// A longer chain of tests is mispredicted more often than one indirect call.
const MOST_CALLEES: usize = 4;
/// In statements. A call of anything larger is not inlined, and its cost hardly counts.
const LARGEST_CALLEE: usize = 150;

/// The functions that the calls of one kind may reach.
#[derive(Clone, Debug, Default)]
pub struct Family {
    /// Members stop being recorded once there are too many to test for.
    pub(crate) members: Vec<FunctionId>,
    /// Whether the calls reach no others.
    pub(crate) is_complete: bool,
}

impl Family {
    pub(crate) fn add(&mut self, function: FunctionId) {
        if self.members.len() <= MOST_CALLEES && !self.members.contains(&function) {
            self.members.push(function);
        }
    }
}

/// The rewritten body, or `None` if it has no such call.
pub fn guess_callees(body: &Body, module: &Module) -> Option<Body> {
    let worthwhile = |statement: &Statement| match &statement.instruction {
        Instruction::Call { callee: Callee::Indirect { signature, family: Some(family), .. }, .. } => {
            Some(&module[*family]).filter(|family| is_worthwhile(family, signature, module))
        }
        _ => None,
    };
    let mut guessed: Option<Body> = None;
    for block in body.reachable_blocks() {
        // From the end, so that each split leaves the earlier statements where they are.
        for (index, statement) in body.blocks[block].statements.iter().enumerate().rev() {
            if let Some(family) = worthwhile(statement) {
                expand(guessed.get_or_insert_with(|| body.clone()), block, index, family, module);
            }
        }
    }
    guessed
}

fn is_worthwhile(family: &Family, call: &Signature, module: &Module) -> bool {
    let types = |params: &[Param]| params.iter().map(|param| param.ty).collect::<Vec<_>>();
    let fits = |&member: &FunctionId| {
        let own = &module[member].signature;
        types(&own.results) == types(&call.results) && types(&call.params).starts_with(&types(&own.params))
    };
    (1..=MOST_CALLEES).contains(&family.members.len())
        && family.members.iter().all(fits)
        && family.members.iter().any(|&member| size(member, module, true) <= LARGEST_CALLEE)
}

/// With that of its direct callees, since many members only pass their arguments on.
fn size(function: FunctionId, module: &Module, counts_callees: bool) -> usize {
    let blocks = module[function].body.iter().flat_map(|body| body.blocks.values());
    let cost = |statement: &Statement| match statement.instruction {
        Instruction::Call { callee: Callee::Direct(callee), .. }
            if counts_callees && module[callee].linkage == Linkage::Internal =>
        {
            size(callee, module, false)
        }
        _ => 1,
    };
    blocks.flat_map(|block| &block.statements).take(LARGEST_CALLEE + 1).map(cost).sum()
}

fn expand(body: &mut Body, block: Block, index: usize, family: &Family, module: &Module) {
    let data = &mut body.blocks[block];
    let (statements, terminator) = (data.statements.split_off(index + 1), data.terminator.take());
    let call = data.statements.pop().expect("the call is at that index");
    let Instruction::Call { callee: ref indirect @ Callee::Indirect { code, .. }, ref arguments } =
        call.instruction
    else {
        unreachable!("only indirect calls are expanded")
    };
    let after = body.blocks.push(BlockData { params: call.results.clone(), statements, terminator });
    let add_call = |body: &mut Body, callee: Callee, arguments: &[Value]| -> Target {
        let results: Values =
            call.results.iter().map(|&result| body.values.push(body.values[result])).collect();
        let terminator = Some(Terminator::Jump(after.with(&results)));
        let instruction = Instruction::Call { callee, arguments: arguments.into() };
        let statements = vec![Statement { instruction, results, location: call.location }];
        body.blocks.push(BlockData { params: Values::new(), statements, terminator }).into()
    };

    let mut otherwise =
        (!family.is_complete).then(|| (add_call(body, indirect.clone(), arguments), Likelihood::Likely));
    for &member in family.members.iter().rev() {
        let mut start =
            add_call(body, Callee::Direct(member), &arguments[..module[member].signature.params.len()]);
        if let Some((if_false, likelihood)) = otherwise {
            let address = body.values.push((Type::Ptr, ValueKind::Address(member.into())));
            let condition = body.values.push((Type::I1, ValueKind::Computed));
            let instruction = Instruction::Compare(IntCondition::Equal, code, address);
            let statements = vec![Statement { instruction, results: [condition][..].into(), location: None }];
            let terminator = Some(Terminator::Branch { condition, likelihood, if_true: start, if_false });
            start = body.blocks.push(BlockData { params: Values::new(), statements, terminator }).into();
        }
        otherwise = Some((start, Likelihood::Unknown));
    }
    body.blocks[block].terminator = otherwise.map(|(start, _)| Terminator::Jump(start));
}
