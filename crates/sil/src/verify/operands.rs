//! Checks the number, kinds and types of each instruction's operands and results.

use apus_types::{Convention, Primitive, Type, TypeKind};

use super::{Checked, Verifier, at, require};
use crate::{
    Builtin, Callee, Callees, Inst, LoadKind, Op, Ownership, Param, Signature, Terminator, TerminatorKind,
    Value,
};

/// The kinds of the operands and of the results, a letter each: `v` any value, `o` an owned value, `b` a
/// borrowed one, `a` an address, `_` anything. `*` repeats the letter before it any number of times.
fn shape(op: &Op) -> (&'static str, &'static str) {
    match op {
        Op::Integer(_) | Op::Float(_) | Op::Bytes(_) | Op::Strings(_) | Op::Metatype | Op::Undefined => {
            ("", "v")
        }
        Op::String(_) => ("", "b"),
        Op::AllocObject => ("v", "v"),
        Op::Builtin(Builtin::AllocateWithTail, _) => ("vv", "v"),
        Op::Copy | Op::MakeReference | Op::LoadReference => ("v", "o"),
        Op::MakeExistential | Op::TypeOf | Op::Cast { .. } => ("v", "o"),
        Op::Destroy | Op::Deallocate | Op::EndAccess | Op::EndCall | Op::TrapIf(_) => ("v", ""),
        Op::Reinterpret | Op::Payload(_) => ("v", "v"),
        Op::Aggregate | Op::Enum(_) => ("v*", "v"),
        Op::MakeClosure { on_stack: false, .. } => ("v*", "o"),
        Op::Extract(_) | Op::UnwrapExistential => ("v", "b"),
        Op::Destructure => ("v", "o*"),
        Op::AllocStack | Op::GlobalAddress(_) => ("", "a"),
        Op::AllocBox => ("", "v"),
        Op::BoxAddress | Op::FieldAddress(_) | Op::PointerToAddress => ("v", "a"),
        Op::ElementAddress(_) | Op::PayloadAddress | Op::ExistentialAddress => ("a", "a"),
        Op::InitializeGlobal(_) => ("", ""),
        Op::Load(LoadKind::Borrow) => ("a", "b"),
        Op::AddressToPointer | Op::Load(_) => ("a", "o"),
        Op::BeginAccess { .. } => ("a*", "o"),
        Op::Store => ("va", ""),
        Op::MakeClosure { on_stack: true, .. } => ("_*", "b"),
        Op::Call(_) => ("_*", "o"),
        Op::Builtin(..) => ("_*", "v"),
        Op::BeginCall(_) => ("_*", "_v"),
        Op::Yield | Op::NameVariable { .. } => ("_", ""),
    }
}

impl Verifier<'_> {
    pub(super) fn check_operands(&self) -> Checked {
        for &block in &self.order {
            let data = &self.function.blocks[block];
            for (index, inst) in data.insts.iter().enumerate() {
                let (operands, results) = shape(&inst.op);
                self.check_kinds(&inst.operands, operands, "operands")
                    .and_then(|()| self.check_kinds(&inst.results, results, "results"))
                    .and_then(|()| self.check_types(inst))
                    .map_err(at(block, index))?;
            }
            self.check_terminator(&data.terminator).map_err(at(block, data.insts.len()))?;
        }
        Ok(())
    }

    fn check_kinds(&self, values: &[Value], kinds: &str, role: &str) -> Checked<String> {
        require(kinds.ends_with('*') || kinds.len() == values.len(), || {
            format!("expected {} {role}", kinds.len())
        })?;
        for (&value, kind) in values.iter().zip(kinds.trim_end_matches('*').chars().cycle()) {
            let ownership = self.function.ownership(value);
            let is = |expected: Ownership| {
                ownership == expected
                    || ownership != Ownership::Address && self.facts.is_trivial(self.ty(value))
            };
            match kind {
                'a' => require(ownership == Ownership::Address, || format!("{value} is not an address")),
                'v' => require(ownership != Ownership::Address, || format!("{value} is an address")),
                'o' => require(is(Ownership::Owned), || format!("{value} is not owned")),
                'b' => require(is(Ownership::Borrowed), || format!("{value} is not borrowed")),
                _ => Ok(()),
            }?;
        }
        Ok(())
    }

    fn ty(&self, value: Value) -> Type {
        self.function.type_of(value)
    }

    fn expect(&self, value: Value, expected: Type) -> Checked<String> {
        let (actual, program) = (self.ty(value), self.facts.program);
        require(actual == expected || !actual.is_concrete() || !expected.is_concrete(), || {
            let [actual_text, expected_text] = [actual, expected].map(|ty| program.describe(ty));
            if actual_text == expected_text {
                format!("{value} has type {actual:?}, not {expected:?}")
            } else {
                format!("{value} has type {actual_text}, not {expected_text}")
            }
        })
    }

    fn expect_all(&self, values: &[Value], expected: &[Type]) -> Checked<String> {
        require(values.len() == expected.len(), || format!("expected {} values", expected.len()))?;
        values.iter().zip(expected).try_for_each(|(&value, &ty)| self.expect(value, ty))
    }

    fn expect_param(&self, value: Value, param: &Param) -> Checked<String> {
        self.check_kinds(&[value], if param.convention == Convention::Inout { "a" } else { "v" }, "values")?;
        self.expect(value, param.ty)
    }

    fn check_types(&self, inst: &Inst) -> Checked<String> {
        let program = self.facts.program;
        let (operands, results) = (&inst.operands[..], &inst.results[..]);
        let fields = |value: Value| program.field_types(self.ty(value), None);
        let payload = |value: Value, case: u32| program.stored_payload(self.ty(value), case, None);
        let is_concrete = operands.iter().chain(results).all(|&value| self.ty(value).is_concrete());
        match &inst.op {
            Op::Copy | Op::Load(_) => self.expect(results[0], self.ty(operands[0])),
            Op::Store => self.expect(operands[0], self.ty(operands[1])),
            Op::TrapIf(_) => self.expect(operands[0], program.bool_type()),
            Op::String(_) => self.expect(results[0], program.string_type()),
            Op::EndAccess | Op::EndCall => self.expect(operands[0], Type::new(TypeKind::Token)),
            Op::BoxAddress => self.expect(operands[0], self.ty(results[0]).boxed()),
            Op::PayloadAddress => self.expect(operands[0], program.optional(self.ty(results[0]))),
            Op::Yield => match &self.function.signature.yields {
                Some(yielded) => self.expect_param(operands[0], yielded),
                None => Err("this is not a coroutine".into()),
            },
            Op::Call(callee) => self.check_call(callee, operands, |signature| {
                require(signature.yields.is_none(), || "the callee is a coroutine".into())?;
                self.expect(results[0], signature.result)
            }),
            Op::BeginCall(callee) => self.check_call(callee, operands, |signature| match &signature.yields {
                Some(yielded) => self.expect_param(results[0], yielded),
                None => Err("the callee is not a coroutine".into()),
            }),
            Op::MakeClosure { callee, .. } => self.check_closure(callee, operands, self.ty(results[0])),
            _ if !is_concrete => Ok(()),
            Op::Integer(_) | Op::Float(_) => {
                let primitive = program.primitive(self.ty(results[0]));
                let is_float = primitive.map(|primitive| matches!(primitive, Primitive::Float { .. }));
                let may_be_generic = matches!((self.callees, &inst.op), (Callees::Source(_), Op::Integer(_)));
                let fits = is_float
                    .is_some_and(|is_float| may_be_generic || is_float == matches!(inst.op, Op::Float(_)));
                require(fits, || "the literal does not fit its type".into())
            }
            Op::Aggregate => self.expect_all(operands, &fields(results[0])),
            Op::Destructure => self.expect_all(results, &fields(operands[0])),
            Op::Extract(index) | Op::ElementAddress(index) => {
                match fields(operands[0]).get(*index as usize) {
                    Some(&field) => self.expect(results[0], field),
                    None => Err("there is no such field".into()),
                }
            }
            Op::Enum(case) => self.expect_all(operands, payload(results[0], *case).as_slice()),
            Op::Payload(case) => self.expect_all(results, payload(operands[0], *case).as_slice()),
            Op::MakeExistential => self.expect_existential(results[0]),
            Op::UnwrapExistential | Op::ExistentialAddress => self.expect_existential(operands[0]),
            _ => Ok(()),
        }
    }

    fn expect_existential(&self, value: Value) -> Checked<String> {
        let holds =
            matches!(self.ty(value).kind(), TypeKind::Existential(_) | TypeKind::ExistentialMetatype(_));
        require(holds, || format!("{value} is not an existential"))
    }

    /// Checks the arguments, and has `check_results` do the rest if the signature is known.
    fn check_call(
        &self,
        callee: &Callee,
        operands: &[Value],
        check_results: impl FnOnce(&Signature) -> Checked<String>,
    ) -> Checked<String> {
        let check = |signature: &Signature, arguments: &[Value]| {
            let params = &signature.params;
            require(arguments.len() == params.len(), || {
                format!("the callee takes {} arguments", params.len())
            })?;
            arguments.iter().zip(params).try_for_each(|(&value, param)| self.expect_param(value, param))?;
            check_results(signature)
        };
        match (callee, operands) {
            (Callee::External(_), _) => Ok(()),
            (Callee::Value, [arguments @ .., closure]) => match self.ty(*closure).as_function() {
                Some(function) => check(&Signature::of_value(function), arguments),
                None => Err(format!("{closure} is not a function")),
            },
            _ => match self.callees.signature(self.function, callee) {
                Some(signature) => check(signature, operands),
                None => Err("there can be no such callee at this stage".into()),
            },
        }
    }

    fn check_closure(&self, callee: &Callee, captures: &[Value], ty: Type) -> Checked<String> {
        let (Some(function), Some(signature)) =
            (ty.as_function(), self.callees.signature(self.function, callee))
        else {
            return Err("a closure needs a function type and a known callee".into());
        };
        let count = function.params.len();
        require(signature.params.len() == count + captures.len(), || {
            format!("the callee takes {} arguments and captures", signature.params.len())
        })?;
        let (params, captured) = signature.params.split_at(count);
        let same_conventions = params.iter().zip(&function.params).all(|(param, written)| {
            param.convention == written.convention
                || param.convention != Convention::Inout
                    && !written.is_inout()
                    && self.facts.is_trivial(written.ty)
        });
        require(same_conventions, || "the callee's conventions are not those of the closure's type".into())?;
        captures.iter().zip(captured).try_for_each(|(&value, param)| self.expect_param(value, param))
    }

    fn check_terminator(&self, terminator: &Terminator) -> Checked<String> {
        let Terminator { operands, targets, .. } = terminator;
        let (program, signature) = (self.facts.program, &self.function.signature);
        let params = |target: usize| &self.function.blocks[targets[target].block].params[..];
        let shaped = |kinds: &str, target_count: usize| {
            require(targets.len() == target_count, || format!("expected {target_count} targets"))?;
            self.check_kinds(operands, kinds, "operands")
        };
        let plain_targets = || {
            require((0..targets.len()).all(|target| params(target).is_empty()), || {
                "a target has parameters".into()
            })
        };
        match &terminator.kind {
            TerminatorKind::Return => {
                shaped("v", 0).and_then(|()| self.expect(operands[0], signature.result))
            }
            TerminatorKind::Throw => {
                shaped("v", 0)?;
                self.expect(operands[0], signature.throws.ok_or("the function does not throw")?)
            }
            TerminatorKind::Jump => {
                shaped("", 1)?;
                self.check_kinds(&targets[0].args, "v*", "arguments")?;
                self.expect_all(
                    &targets[0].args,
                    &params(0).iter().map(|&param| self.ty(param)).collect::<Vec<Type>>(),
                )
            }
            TerminatorKind::Branch => {
                shaped("v", 2)?;
                plain_targets()?;
                self.expect(operands[0], program.bool_type())
            }
            TerminatorKind::SwitchEnum(cases) => {
                self.check_kinds(operands, "v", "operands")?;
                let (decl, _) = self.ty(operands[0]).as_nominal().ok_or("the operand is not an enum")?;
                let lists_all = cases.len() == program.enum_cases(decl).len();
                shaped("v", cases.len() + usize::from(!lists_all))?;
                plain_targets()
            }
            TerminatorKind::TryCall(callee) => {
                shaped("_*", 2)?;
                self.check_call(callee, operands, |signature| {
                    self.expect_all(params(0), &[signature.result])?;
                    self.expect_all(params(1), &[signature.throws.ok_or("the callee does not throw")?])
                })
            }
            TerminatorKind::Unreachable => shaped("", 0),
        }
    }
}
