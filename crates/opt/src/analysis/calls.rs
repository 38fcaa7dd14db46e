//! The call graph's nodes, and the steps of a function that lead to them.

use apus_sil::analysis::Shape;
use apus_sil::{Block, Callee, Function, FunctionId, Inst, Op, SlotId, Terminator, Value};
use apus_types::{Program, Type};

/// Code that may run.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Node {
    Function(FunctionId),
    /// Any entry of a table's slot.
    Slot(SlotId),
    /// Any function value of this shape.
    Closures(Shape),
    /// The destructor of any class that has a `deinit` written by the user.
    Deinits,
}

impl Node {
    /// What a call with these operands runs. `None` for a C function.
    pub fn of_call(
        callee: &Callee,
        operands: &[Value],
        caller: &Function,
        program: &dyn Program,
    ) -> Option<Node> {
        match callee {
            Callee::Function(id) => Some(Node::Function(*id)),
            Callee::Table(slot) => Some(Node::Slot(*slot)),
            Callee::Value => Node::of_value(caller.type_of(*operands.last()?), program),
            Callee::External(_) | Callee::Symbol(_) => None,
        }
    }

    /// What calling a value of type `ty` runs, if that is a function or an optional one.
    pub fn of_value(ty: Type, program: &dyn Program) -> Option<Node> {
        Shape::of(ty, program).map(Node::Closures)
    }
}

/// An instruction or a terminator.
#[derive(Clone, Copy)]
pub enum Step<'f> {
    Inst(&'f Inst),
    Terminator(&'f Terminator),
}

impl<'f> From<&'f Inst> for Step<'f> {
    fn from(inst: &'f Inst) -> Self {
        Step::Inst(inst)
    }
}

impl<'f> From<&'f Terminator> for Step<'f> {
    fn from(terminator: &'f Terminator) -> Self {
        Step::Terminator(terminator)
    }
}

impl<'f> Step<'f> {
    pub fn op(self) -> Option<&'f Op> {
        match self {
            Step::Inst(inst) => Some(&inst.op),
            Step::Terminator(_) => None,
        }
    }

    /// Without the arguments of a jump.
    pub fn operands(self) -> &'f [Value] {
        match self {
            Step::Inst(inst) => &inst.operands,
            Step::Terminator(terminator) => &terminator.operands,
        }
    }

    /// The callee and the operands, if this is a call of any kind.
    pub fn as_call(self) -> Option<(&'f Callee, &'f [Value])> {
        match self {
            Step::Inst(Inst { op: Op::Call(callee) | Op::BeginCall(callee), operands, .. }) => {
                Some((callee, operands))
            }
            Step::Inst(_) => None,
            Step::Terminator(terminator) => Some((terminator.callee()?, &terminator.operands)),
        }
    }
}

/// The steps of `block`, starting with the instruction at `start`.
pub fn steps_from(function: &Function, block: Block, start: usize) -> impl Iterator<Item = Step<'_>> {
    let block = &function.blocks[block];
    block.insts[start..].iter().map(Step::Inst).chain([Step::Terminator(&block.terminator)])
}

/// The steps of the reachable blocks, in reverse postorder.
pub fn steps(function: &Function) -> impl Iterator<Item = Step<'_>> {
    function.reverse_postorder().into_iter().flat_map(|block| steps_from(function, block, 0))
}
