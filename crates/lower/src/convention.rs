//! The calling convention.
//!
//! | | in registers | in memory |
//! | --- | --- | --- |
//! | parameter | its scalars | its address; the callee never writes there |
//! | `inout` parameter | its address | its address |
//! | result | the first results | written to the first parameter |
//! | error | the next results | written to the next parameter |
//!
//! The last result of a throwing function is zero unless it threw. An `any Error` is that result itself.
//! The context of a function value follows all parameters. For the types that C has, this is C's convention.

use std::rc::Rc;

use apus_lir::{self as lir, IntCondition, Value, Values};
use apus_sil as sil;
use apus_types::{Convention as Passing, FunctionType, Primitive};
use smallvec::smallvec;

use crate::context::Context;
use crate::emitter::Emitter;
use crate::repr::{Fact, Repr, Scalar};
use crate::suspension::with_suspension;
use crate::values::{Form, Lowered};

pub(crate) struct Convention {
    pub signature: lir::Signature,
    params: Vec<(Rc<Repr>, Passing)>,
    result: Rc<Repr>,
    error: Option<Rc<Repr>>,
}

/// The code that a call runs.
#[derive(Clone, Copy)]
pub(crate) enum Code {
    Direct(lir::FunctionId),
    Indirect(Value),
    Closure { code: Value, context: Value },
}

pub(crate) struct Outcome {
    pub result: Lowered,
    /// Whether the callee threw, and what.
    pub thrown: Option<(Value, Lowered)>,
}

/// How the function under construction ends.
pub(crate) struct Exit {
    result: Rc<Repr>,
    error: Option<Rc<Repr>>,
    pub result_address: Option<Value>,
    error_address: Option<Value>,
}

pub(crate) fn signature_of(function: &FunctionType) -> sil::Signature {
    let params = function.params.iter().map(|param| sil::Param::new(param.ty, param.convention)).collect();
    sil::Signature { throws: function.throws, ..sil::Signature::new(params, function.result) }
}

fn is_own_flag(error: &Repr) -> bool {
    error.scalars.as_deref() == Some(&[Scalar::non_null(0)])
}

fn address_param(repr: &Repr) -> lir::Param {
    lir::Param { no_alias: true, non_null: true, dereferenceable: repr.layout.size, ..lir::Type::Ptr.into() }
}

impl Convention {
    /// That of the code of a function value.
    pub fn with_context(mut self) -> Convention {
        self.signature.params.push(lir::Type::Ptr.into());
        self
    }
}

impl Context<'_> {
    /// Narrow integers are widened as C does it.
    pub fn scalar_params(&self, repr: &Repr, scalars: &[Scalar]) -> impl Iterator<Item = lir::Param> {
        let is_signed =
            matches!(self.program.primitive(repr.ty), Some(Primitive::Integer { is_signed: true, .. }));
        let extension = if is_signed { lir::Extension::Sign } else { lir::Extension::Zero };
        scalars.iter().map(move |scalar| lir::Param {
            extension,
            non_null: scalar.fact == Fact::NonNull,
            ..scalar.ty.into()
        })
    }

    pub fn convention(&self, source: &sil::Signature) -> Convention {
        let result = self.repr(source.result);
        let error = source.throws.map(|error| self.repr(error));
        let params: Vec<_> =
            source.params.iter().map(|param| (self.repr(param.ty), param.convention)).collect();

        let mut signature = lir::Signature::internal([], []);
        for returned in std::iter::once(&result).chain(&error) {
            match &returned.scalars {
                Some(scalars) if error.is_none() => {
                    signature.results.extend(self.scalar_params(returned, scalars))
                }
                Some(scalars) => {
                    signature.results.extend(scalars.iter().map(|scalar| lir::Param::from(scalar.ty)))
                }
                None => signature.params.push(address_param(returned)),
            }
        }
        if error.as_ref().is_some_and(|error| !is_own_flag(error)) {
            signature.results.push(lir::Type::I1.into());
        }
        for (param, (repr, _)) in source.params.iter().zip(&params) {
            match &repr.scalars {
                _ if param.convention == Passing::Inout => {
                    signature.params.push(lir::Param { no_alias: !param.may_alias, ..address_param(repr) });
                }
                Some(scalars) => signature.params.extend(self.scalar_params(repr, scalars)),
                None => signature.params.push(lir::Param { read_only: true, ..address_param(repr) }),
            }
        }
        Convention { signature, params, result, error }
    }
}

impl Emitter<'_, '_> {
    /// The arguments that carry `value`.
    pub fn pass(&mut self, value: &Lowered) -> Values {
        if value.repr.scalars.is_some() { self.scalars(value) } else { smallvec![self.address(value)] }
    }

    /// The value that the next of `carriers` hold.
    pub fn receive(&mut self, repr: Rc<Repr>, carriers: &mut impl Iterator<Item = Value>) -> Lowered {
        let form = match &repr.scalars {
            Some(scalars) => Form::Registers(carriers.take(scalars.len()).collect()),
            None => Form::Memory { address: carriers.next().expect("an address is passed"), is_stable: true },
        };
        Lowered { repr, form }
    }

    /// The parameters of the function under construction, and how it returns.
    pub fn enter(&mut self, convention: &Convention) -> (Vec<Lowered>, Exit) {
        let mut carriers = self.b.params().into_iter();
        let mut address_for = |repr: &Rc<Repr>| if repr.scalars.is_none() { carriers.next() } else { None };
        let exit = Exit {
            result_address: address_for(&convention.result),
            error_address: convention.error.as_ref().and_then(address_for),
            result: Rc::clone(&convention.result),
            error: convention.error.clone(),
        };
        let params = convention.params.iter().map(|(repr, passing)| match passing {
            Passing::Inout => Lowered::at(Rc::clone(repr), carriers.next().expect("an address is passed")),
            _ => self.receive(Rc::clone(repr), &mut carriers),
        });
        (params.collect(), exit)
    }

    pub fn return_value(&mut self, exit: &Exit, value: &Lowered) {
        let mut results = self.give_back(value, exit.result_address);
        match &exit.error {
            Some(error) if is_own_flag(error) => results.push(self.b.null()),
            Some(error) => {
                results.extend(self.nothing_for(error));
                results.push(self.b.bool(false));
            }
            None => {}
        }
        self.leave(&results);
    }

    pub fn throw(&mut self, exit: &Exit, error: &Lowered) {
        // Specialization may have shown that a function cannot throw, and left the path that would.
        let Some(declared) = &exit.error else { return self.b.unreachable() };
        let mut results = self.nothing_for(&exit.result);
        results.extend(self.give_back(error, exit.error_address));
        if !is_own_flag(declared) {
            results.push(self.b.bool(true));
        }
        self.leave(&results);
    }

    fn give_back(&mut self, value: &Lowered, destination: Option<Value>) -> Values {
        let Some(destination) = destination else { return self.scalars(value) };
        if self.address(value) != destination {
            self.store(value, destination);
        }
        Values::new()
    }

    fn nothing_for(&mut self, repr: &Repr) -> Values {
        repr.scalars.iter().flatten().map(|scalar| self.b.undefined(scalar.ty)).collect()
    }

    /// A result in memory goes to `destination`, if there is one.
    pub fn call(
        &mut self,
        callee: &sil::Callee,
        operands: &[Lowered],
        destination: Option<Value>,
    ) -> Outcome {
        let (mut convention, code) = match callee {
            sil::Callee::Function(id) => (
                self.cx.convention(&self.cx.sil.function(*id).signature),
                Code::Direct(self.cx.function(*id)),
            ),
            sil::Callee::Table(id) => {
                let slot = &self.cx.sil.slots[*id];
                (self.cx.convention(&slot.signature), self.find_entry(*id, &operands[slot.receiver as usize]))
            }
            sil::Callee::Value => {
                let closure = operands.last().expect("the function value is an operand");
                let function = closure.repr.ty.as_function().expect("only a function can be called");
                let convention = self.cx.convention(&signature_of(function));
                match self.scalars(closure)[..] {
                    [code, context] => (convention.with_context(), Code::Closure { code, context }),
                    _ => (convention, Code::Indirect(self.pointer(closure))),
                }
            }
            sil::Callee::External(_) | sil::Callee::Symbol(_) => unreachable!("{callee:?} has no convention"),
        };
        let suspends = match (callee, operands.last()) {
            (sil::Callee::Value, Some(closure)) => self.cx.suspension.of_value(closure.repr.ty),
            _ => self.cx.suspension.of(callee),
        };
        convention.signature = with_suspension(convention.signature, suspends);
        self.meter_call(callee, matches!(code, Code::Direct(_)));
        let family = match callee {
            &sil::Callee::Table(id) => self.cx.slot_family(id),
            sil::Callee::Value => operands.last().map(|closure| self.cx.closure_family(closure.repr.ty)),
            _ => None,
        };
        self.call_code(&convention, code, family, operands, destination)
    }

    fn call_code(
        &mut self,
        convention: &Convention,
        code: Code,
        family: Option<lir::FamilyId>,
        operands: &[Lowered],
        destination: Option<Value>,
    ) -> Outcome {
        let mut slot_for = |repr: &Rc<Repr>, given: Option<Value>| {
            repr.scalars.is_none().then(|| given.unwrap_or_else(|| self.stack_slot(repr)))
        };
        let result_address = slot_for(&convention.result, destination);
        let error_address = convention.error.as_ref().and_then(|error| slot_for(error, None));
        let mut arguments: Values = result_address.into_iter().chain(error_address).collect();
        for (operand, (_, passing)) in operands.iter().zip(&convention.params) {
            match passing {
                Passing::Inout => arguments.push(self.address(operand)),
                _ => arguments.extend(self.pass(operand)),
            }
        }
        let results = match code {
            Code::Direct(function) => self.call_function(function, &arguments),
            Code::Indirect(code) => self.b.call_member(family, &convention.signature, code, &arguments),
            Code::Closure { code, context } => {
                arguments.push(context);
                self.b.call_member(family, &convention.signature, code, &arguments)
            }
        };

        let mut carriers = results.iter().copied();
        let mut take = |e: &mut Self, repr: &Rc<Repr>, address: Option<Value>| match address {
            Some(address) => Lowered::stable(Rc::clone(repr), address),
            None => e.receive(Rc::clone(repr), &mut carriers),
        };
        let result = take(self, &convention.result, result_address);
        let thrown = convention.error.as_ref().map(|repr| {
            let flag = results[results.len() - 1];
            let threw =
                if is_own_flag(repr) { self.b.compare_with(IntCondition::NotEqual, flag, 0) } else { flag };
            (threw, take(self, repr, error_address))
        });
        Outcome { result, thrown }
    }
}
