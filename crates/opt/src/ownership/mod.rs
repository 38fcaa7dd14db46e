//! Takes the copies out of a function, and puts back only those that are needed.
//!
//! A *relaxed* function has no `copy` and no `destructure`, and no use ends a value's life: any value may be
//! used wherever its definition dominates. So a rewrite can replace one value by an equal one without a thought
//! for ownership. A `destroy` stays as a *marker*, which says that the value lived at least that long.
//!
//! ```text
//! %a = load_copy %p          %a = load_borrow %p          %a = load_borrow %p
//! %b = copy %a        relax  call @count %a      restore  call @count %a
//! call @count %b       =>    destroy %a            =>
//! destroy %b                 destroy %a
//! destroy %a
//! ```
//!
//! [`restore`] works in four steps:
//!
//! 1. `pins` finds the values whose death can be noticed. Only their markers must be honoured.
//! 2. `explode` takes apart the structs whose fields live on separately.
//! 3. `borrows` decides which loads, parts and block parameters can be views of something that outlives them.
//! 4. `placement` copies where a value is consumed and still needed, and destroys it after its last use.

mod borrows;
mod explode;
mod markers;
mod pins;
mod placement;
mod ranges;
mod relax;

use apus_sil::{Builtin, Function, Inst, LoadKind, Module, Op, Ownership, TypeFacts, Value};
use apus_types::{Primitive, Type};

use crate::Context;
use crate::analysis::closures::OnlyClosures;
use crate::analysis::effects::{Effects, Memory};
use crate::analysis::flow::ControlFlow;
use crate::analysis::lifetimes::Lifetimes;
use crate::transform::{remove_dead_values, remove_dead_values_despite};
pub use explode::given_values;
pub use markers::dissolve_markers;
pub use relax::{leaves_values_alive, relax};

/// What a rewrite knows of the rest of the program.
pub struct Scope<'a> {
    pub module: &'a Module,
    pub context: &'a Context<'a>,
    pub facts: &'a TypeFacts<'a>,
    pub effects: &'a Effects,
    pub lifetimes: &'a Lifetimes,
    pub closures: &'a OnlyClosures,
}

impl Scope<'_> {
    pub fn memory<'f>(&'f self, function: &'f Function) -> Memory<'f> {
        self.effects.within(function, self.module, self.facts)
    }

    pub fn is_observed(&self, ty: Type) -> bool {
        self.lifetimes.is_observed(ty, self.facts)
    }

    pub fn may_own_elements(&self, ty: Type) -> bool {
        self.lifetimes.may_own_elements(ty, self.facts)
    }

    pub fn holds_pointer(&self, ty: Type) -> bool {
        self.lifetimes.holds_pointer(ty, self.facts)
    }

    /// Whether it is a value that holds references.
    pub fn is_counted(&self, function: &Function, value: Value) -> bool {
        function.ownership(value) != Ownership::Address && !self.facts.is_trivial(function.type_of(value))
    }

    fn is_pointer(&self, function: &Function, value: Value) -> bool {
        function.ownership(value) != Ownership::Address
            && self.facts.program.primitive(function.type_of(value)) == Some(Primitive::Pointer)
    }

    fn role(&self, function: &Function, inst: &Inst) -> Role {
        use Builtin::*;
        let Some(&result) = inst.results.first() else { return Role::Independent };
        let is_counted = |value| self.is_counted(function, value);
        match inst.op {
            Op::BeginCall(_) => Role::View,
            _ if function.ownership(result) == Ownership::Address => Role::View,
            Op::AddressToPointer | Op::Builtin(Tail | Index | ObjectAddress, _) => Role::View,
            Op::Builtin(Convert | BitCast, _) | Op::Reinterpret
                if self.is_pointer(function, result) && self.is_pointer(function, inst.operands[0]) =>
            {
                Role::View
            }
            Op::Destructure => Role::Part,
            _ if !is_counted(result) => Role::Independent,
            Op::Load(LoadKind::Copy | LoadKind::Borrow) => Role::Part,
            Op::Extract(_) | Op::Payload(_) | Op::UnwrapExistential => Role::Part,
            Op::Reinterpret | Op::Builtin(BitCast | CastReference, _) if is_counted(inst.operands[0]) => {
                Role::Part
            }
            Op::Aggregate | Op::Enum(_) | Op::Undefined | Op::Builtin(EmptyStorage | TaggedImmediate, _) => {
                Role::View
            }
            _ if function.ownership(result) == Ownership::Borrowed => Role::View,
            _ => Role::Independent,
        }
    }
}

/// How the results of an instruction depend on its operands.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    /// They are trivial or newly owned.
    Independent,
    /// Using them is using the operands: an address, a pointer, an aggregate or a closure on the stack.
    View,
    /// They are found in the operand, and may be borrowed from it or copied out.
    Part,
}

/// Makes a relaxed function follow the rules of ownership again.
pub fn restore(function: &mut Function, scope: &Scope<'_>) {
    let flow = ControlFlow::new(function);
    dissolve_markers(function, &flow, scope);
    let mut pins = pins::find(function, &flow, scope);
    remove_dead_values_despite(function, scope.facts, &|value| !pins.contains(value));
    if explode::run(function, &flow, scope) {
        dissolve_markers(function, &flow, scope);
        pins = pins::find(function, &flow, scope);
    }
    let owned = borrows::decide(function, &flow, &pins, scope);
    placement::run(function, &flow, &owned, &pins, scope);
    remove_dead_values(function, scope.facts);
}
