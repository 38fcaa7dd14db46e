//! Making closures, and calling them and local functions directly.

use apus_sil::{CallDispatch, Callee, Instance, Op, Ownership, Symbol, SymbolCall, Value, Values};
use apus_types::tree::{ClosureId, ClosureKind, ExprId, Operand};
use apus_types::{BodyOwner, Type, Types};

use super::Emitter;
use super::calls::{Operands, direct, opened_positions};
use super::tracked::Root;
use super::variables::Binding;
use crate::checks::initialization::Requirement;
use crate::facts::{Capture, stored_type};

impl Emitter<'_> {
    /// An escaping closure is owned. Another is borrowed from what it captures.
    pub(super) fn make_closure(&mut self, closure: ClosureId, ty: Type) -> Value {
        let is_c = ty.as_function().is_some_and(|function| function.is_c);
        let on_stack = self.body.closures[closure].kind == ClosureKind::NonEscaping && !is_c;
        let mut captures = self.captures(closure);
        if !on_stack {
            captures.iter_mut().for_each(|capture| *capture = self.copy(*capture));
        }
        let callee = direct(self.closure_entry(closure, ty), self.own_generic_args());
        let ownership = if on_stack { Ownership::Borrowed } else { Ownership::Owned };
        self.build().value(Op::MakeClosure { callee, on_stack }, &captures, ty, ownership)
    }

    pub(super) fn call_closure(
        &mut self,
        id: ExprId,
        closure: ClosureId,
        generic_args: Types,
        operands: Operands<'_>,
        opened: &[(Operand, Type)],
    ) -> Value {
        let scope = self.scope();
        let symbol = self.closure_symbol(closure);
        let count = operands.arguments.len();
        let mut values = self.operands(operands, &self.conventions_of(symbol));
        values.extend(self.captures(closure));
        let callee = Callee::Symbol(Box::new(SymbolCall {
            instance: Instance { symbol, args: generic_args },
            dispatch: CallDispatch::Static,
            opened: opened_positions(opened, 0, count),
        }));
        let throws = self.thrown_by(&callee);
        self.apply(callee, values, self.expr_type(id), throws, scope)
    }

    pub(super) fn closure_symbol(&self, closure: ClosureId) -> Symbol {
        Symbol::Closure(self.body_owner(), closure)
    }

    pub(super) fn body_owner(&self) -> BodyOwner {
        self.owner.expect("closures are written in bodies")
    }

    /// Borrowed values and boxes, and addresses.
    pub(super) fn captures(&mut self, closure: ClosureId) -> Values {
        let facts = self.facts;
        let capture = |&local| {
            let is_self = self.receiver() == Some(local);
            self.require(
                Root::Local(local),
                if is_self { Requirement::UseOfSelf } else { Requirement::Capture },
            );
            match (self.binding(local), facts.capture(local)) {
                (Binding::Value(value), _) => value,
                (Binding::Memory { address, .. }, Capture::Value) => self.peek(address),
                (Binding::Memory { cell: Some(cell), .. }, _) => cell,
                (Binding::Memory { address, cell: None }, capture) => {
                    // An escaping closure that captures an `inout` value has been reported.
                    self.has_errors |= capture == Capture::Box;
                    address
                }
            }
        };
        facts.closures[closure].captures.iter().map(capture).collect()
    }

    /// Binds the locals that this closure captures to its last parameters.
    pub(super) fn bind_captures(&mut self, params: &[Value]) {
        for (&local, &param) in self.facts.closures[self.closure].captures.iter().zip(params) {
            let binding = match self.facts.capture(local) {
                Capture::Value => Binding::Value(param),
                Capture::Address => Binding::Memory { address: param, cell: None },
                Capture::Box => {
                    let ty = stored_type(&self.body.locals[local]);
                    Binding::Memory { address: self.box_content(param, ty), cell: Some(param) }
                }
            };
            self.bind(local, binding);
        }
    }
}
