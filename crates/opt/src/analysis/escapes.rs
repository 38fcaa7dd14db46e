//! Finds whether a reference can outlive the function that has it, following it into the functions that borrow it.
//!
//! The reference is followed through copies, casts, and structs or enums that own nothing else. Storing it,
//! returning it, passing it to another block or giving it away in any other manner is an escape.

use std::cell::RefCell;
use std::rc::Rc;

use apus_sil::{
    Builtin, Callee, Callees, Function, FunctionId, Inst, Module, Op, TerminatorKind, TypeFacts, Value,
};
use apus_types::Convention;
use cranelift_entity::SecondaryMap;
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;

use super::calls::{Step, steps};

/// How many parameters one reference is followed into, which keeps the time linear.
const MOST_BORROWERS: usize = 64;

/// Why a reference may outlive its function.
pub type Escape = &'static str;

/// A function, and the position of its parameter.
type Borrower = (FunctionId, usize);

/// Where a reference goes within one function.
#[derive(Default)]
pub struct Flow {
    /// The reference itself, first, and its copies and casts.
    pub aliases: IndexSet<Value, FxBuildHasher>,
    /// The structs and enums that hold it, and what is taken out of them.
    pub wrapped: IndexSet<Value, FxBuildHasher>,
    /// Whether anything but its own function's `field_address` and `box_address` may look inside it.
    pub is_shared: bool,
    borrowers: Vec<Borrower>,
}

impl Flow {
    pub fn contains(&self, value: Value) -> bool {
        self.aliases.contains(&value) || self.wrapped.contains(&value)
    }
}

type Uses<'m> = SecondaryMap<Value, SmallVec<[(Step<'m>, usize); 1]>>;

pub struct Escapes<'m> {
    module: &'m Module,
    facts: &'m TypeFacts<'m>,
    uses: RefCell<FxHashMap<FunctionId, Rc<Uses<'m>>>>,
    params: RefCell<FxHashMap<Borrower, Rc<Result<Flow, Escape>>>>,
}

impl<'m> Escapes<'m> {
    pub fn new(module: &'m Module, facts: &'m TypeFacts<'m>) -> Self {
        Escapes { module, facts, uses: RefCell::default(), params: RefCell::default() }
    }

    /// The flow of `reference`, a value of function `id`, if neither it nor `destructor` lets the reference escape.
    pub fn follow(
        &self,
        id: FunctionId,
        reference: Value,
        destructor: Option<FunctionId>,
    ) -> Result<Flow, Escape> {
        let flow = self.flow_within(id, reference)?;
        let mut borrowers: IndexSet<Borrower, FxBuildHasher> = flow.borrowers.iter().copied().collect();
        borrowers.extend(destructor.map(|destructor| (destructor, 0)));
        let mut next = 0;
        while let Some(&(callee, position)) = borrowers.get_index(next) {
            next += 1;
            if next > MOST_BORROWERS {
                return Err("is passed to too many functions to follow");
            }
            let find = || Rc::new(self.flow_within(callee, self.module.function(callee).params()[position]));
            match &**self.params.borrow_mut().entry((callee, position)).or_insert_with(find) {
                Ok(inner) => borrowers.extend(&inner.borrowers),
                Err(_) => return Err("is passed to a function that may keep it"),
            }
        }
        Ok(flow)
    }

    fn uses(&self, id: FunctionId) -> Rc<Uses<'m>> {
        let collect = || {
            let mut uses = Uses::new();
            for step in steps(self.module.function(id)) {
                let mut record = |(position, value): (usize, Value)| uses[value].push((step, position));
                match step {
                    Step::Inst(inst) => inst.operands.iter().copied().enumerate().for_each(&mut record),
                    Step::Terminator(terminator) => terminator.uses().enumerate().for_each(&mut record),
                }
            }
            Rc::new(uses)
        };
        Rc::clone(self.uses.borrow_mut().entry(id).or_insert_with(collect))
    }

    fn flow_within(&self, id: FunctionId, reference: Value) -> Result<Flow, Escape> {
        let (function, uses) = (self.module.function(id), self.uses(id));
        let mut flow = Flow { aliases: IndexSet::from_iter([reference]), ..Flow::default() };
        let mut pending = vec![reference];
        while let Some(value) = pending.pop() {
            for &(step, position) in &uses[value] {
                match (step, step.as_call()) {
                    (Step::Inst(Inst { op: Op::BeginCall(_), .. }), _) => {
                        return Err("is passed to an accessor");
                    }
                    (_, Some((Callee::Value, operands))) if position + 1 == operands.len() => {
                        flow.is_shared = true
                    }
                    (_, Some((callee, operands))) => {
                        match Callees::Module(self.module).convention(function, callee, operands, position) {
                            Convention::Borrowed => self.lend(callee, |_| position, &mut flow)?,
                            Convention::Owned | Convention::Inout => return Err("is given to a function"),
                        }
                    }
                    (Step::Inst(inst), None) => {
                        pending.extend(self.through(function, inst, position, &mut flow)?)
                    }
                    (Step::Terminator(terminator), None) => match terminator.kind {
                        TerminatorKind::SwitchEnum(_) => {}
                        TerminatorKind::Jump => return Err("is one of several that a variable may hold"),
                        _ => return Err("is returned or thrown"),
                    },
                }
            }
        }
        Ok(flow)
    }

    /// Accounts for one use by an instruction that is not a call. Gives the values that the reference goes on to.
    fn through(
        &self,
        function: &Function,
        inst: &Inst,
        position: usize,
        flow: &mut Flow,
    ) -> Result<SmallVec<[Value; 1]>, Escape> {
        let counted = |values: &[Value]| -> SmallVec<[Value; 1]> {
            values.iter().copied().filter(|&value| !self.facts.is_trivial(function.type_of(value))).collect()
        };
        let mut holders = counted(&inst.results);
        match &inst.op {
            Op::Copy | Op::Reinterpret if holders.is_empty() => return Err("is converted to a pointer"),
            Op::Copy | Op::Reinterpret if flow.aliases.contains(&inst.operands[0]) => {
                flow.aliases.extend(&holders)
            }
            Op::Copy | Op::Reinterpret | Op::Enum(_) | Op::Extract(_) | Op::Destructure | Op::Payload(_) => {
                flow.wrapped.extend(&holders)
            }
            Op::Aggregate if counted(&inst.operands).len() == 1 => flow.wrapped.extend(&holders),
            Op::Destroy | Op::Deallocate | Op::FieldAddress(_) | Op::BoxAddress | Op::TypeOf => {}
            Op::Builtin(Builtin::KeepAlive | Builtin::CaseIndex, _) => {}
            Op::Builtin(Builtin::Tail, _) => flow.is_shared = true,
            Op::MakeClosure { callee, on_stack: true } => {
                self.lend(callee, |params| params - inst.operands.len() + position, flow)?;
            }
            Op::MakeClosure { .. } => return Err("is captured by an escaping closure"),
            Op::Store => return Err("is stored in memory"),
            Op::MakeReference => return Err("has a weak or unowned reference"),
            Op::MakeExistential => return Err("is put in an existential"),
            _ => return Err("is used in a way that may keep it"),
        }
        holders.retain(|holder| flow.contains(*holder));
        Ok(holders)
    }

    /// `position` finds the borrowing parameter from the number of parameters.
    fn lend(
        &self,
        callee: &Callee,
        position: impl Fn(usize) -> usize,
        flow: &mut Flow,
    ) -> Result<(), Escape> {
        let borrower = |&id: &FunctionId| (id, position(self.module.function(id).params().len()));
        match callee {
            Callee::Function(id) => flow.borrowers.push(borrower(id)),
            Callee::Table(slot) => {
                flow.borrowers.extend(self.module.slots[*slot].entries.values().map(borrower))
            }
            Callee::Value | Callee::External(_) | Callee::Symbol(_) => {
                return Err("is passed to an unknown function");
            }
        }
        flow.is_shared = true;
        Ok(())
    }
}
