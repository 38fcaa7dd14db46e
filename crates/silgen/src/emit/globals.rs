//! The memory of global and static variables.

use apus_sil::{Builtin, Op, Symbol, Value};
use apus_source::Name;
use apus_types::{BodyOwner, DeclId, Type, Types};

use super::Emitter;
use super::tracked::{Part, Root};
use crate::checks::initialization::Subject;
use crate::facts::reference_to;

impl Emitter<'_> {
    /// The address of a variable that holds a `stored`, which has its value from here on.
    pub(super) fn initialized_global(&mut self, variable: DeclId, stored: Type) -> Value {
        if !self.generator.storage(variable).is_top_level {
            self.build().effect(Op::InitializeGlobal(variable), &[]);
        }
        let (address, flag) = self.global_memory(variable, stored);
        if let Some(flag) = flag {
            let is_set = self.peek(flag);
            let bool = self.type_of(is_set);
            let is_clear =
                self.build().owned(Op::Builtin(Builtin::Not, Types::from_slice(&[bool])), &[is_set], bool);
            let message = format!("'{}' is used before it is initialized", self.program.decl(variable).name);
            self.build().effect(Op::TrapIf(Name::from(&message)), &[is_clear]);
        }
        address
    }

    /// Consumes `value`.
    pub(super) fn initialize_global(&mut self, variable: DeclId, value: Value) {
        let ty = reference_to(self.type_of(value), self.generator.storage(variable).reference);
        let (address, flag) = self.global_memory(variable, ty);
        let stored = self.stored_form(value, ty);
        self.build().store(stored, address);
        flag.into_iter().for_each(|flag| self.set_flag(flag));
    }

    /// A variable of top-level code that assignments initialize later.
    pub(super) fn declare_global(&mut self, variable: DeclId, ty: Type) {
        let storage = self.generator.storage(variable);
        let name = self.program.decl(variable).name;
        let part = match self.global_memory(variable, reference_to(ty, storage.reference)) {
            (address, None) => self.divide(&name, address, storage.is_let),
            (address, flag) => Part {
                flag,
                ..self.indivisible(Subject::Named(name.to_string()), Some(address), storage.is_let)
            },
        };
        self.track(Root::Global(variable), part);
    }

    pub(super) fn global_initializer(&mut self, variable: DeclId) {
        let args = self.own_generic_args();
        let value = self.constant(BodyOwner::InitialValue(variable), Symbol::InitialValue(variable), &args);
        self.initialize_global(variable, value);
        self.return_void();
    }

    pub(super) fn set_flag(&mut self, flag: Value) {
        let set = self.bool(true);
        self.build().store(set, flag);
    }

    /// The variable's address, and that of the flag beside it if it may be used before it has a value.
    fn global_memory(&mut self, variable: DeclId, stored: Type) -> (Value, Option<Value>) {
        if !self.generator.may_be_used_early(variable) {
            return (self.build().address(Op::GlobalAddress(variable), &[], stored), None);
        }
        let bool = self.program.bool_type();
        let mut builder = self.build();
        let pair = builder.address(Op::GlobalAddress(variable), &[], Type::unlabelled_tuple([stored, bool]));
        let address = builder.address(Op::ElementAddress(0), &[pair], stored);
        (address, Some(builder.address(Op::ElementAddress(1), &[pair], bool)))
    }
}
