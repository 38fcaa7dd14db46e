//! Puts concrete types into one function, and rewrites the instructions whose meaning that settles.

use apus_sil::{
    Builder, Builtin, Callee, Function, Inst, Instance, LoadKind, Op, Param, Replacements, Signature, Symbol,
    Terminator, TerminatorKind, Value,
};
use apus_source::Name;
use apus_types::{Primitive, Program, Type, TypeKind, Types};
use rustc_hash::FxHashMap;

use super::Specializer;
use super::shared::could_be_same;
use crate::Level;
use crate::transform::casts::{NONE, SOME, fits, fold_cast, is_container};
use crate::transform::constants::fold_integers;

/// Generic arguments, and the types that they have been put into so far.
pub struct Substitution<'a> {
    program: &'a dyn Program,
    args: &'a [Type],
    known: FxHashMap<Type, Type>,
}

impl<'a> Substitution<'a> {
    pub fn new(program: &'a dyn Program, args: &'a [Type]) -> Substitution<'a> {
        Substitution { program, args, known: FxHashMap::default() }
    }

    pub fn ty(&mut self, ty: Type) -> Type {
        if ty.is_concrete() {
            return ty;
        }
        *self.known.entry(ty).or_insert_with(|| self.program.instantiate(ty, self.args))
    }

    pub fn types(&mut self, types: &[Type]) -> Types {
        types.iter().map(|&ty| self.ty(ty)).collect()
    }

    /// A closure inherits each cursor in a pack as it is, since it may need both the element and the pack.
    pub fn arguments(&mut self, callee: &Instance) -> Types {
        let mut args = self.types(&callee.args);
        if let Symbol::Closure(..) | Symbol::Derived { .. } = callee.symbol {
            // A derived function has no arguments of its own, and makes the cursors.
            let inherited = args.iter_mut().zip(if self.args.is_empty() { &callee.args } else { self.args });
            inherited
                .filter(|(_, own)| matches!(own.kind(), TypeKind::PackExpansion { .. }))
                .for_each(|(arg, &own)| *arg = own);
        }
        args
    }

    /// What throws `Never` does not throw.
    pub fn thrown(&mut self, thrown: Option<Type>) -> Option<Type> {
        thrown.map(|ty| self.ty(ty)).filter(|&ty| ty != self.program.never_type())
    }

    pub fn signature(&mut self, signature: &Signature) -> Signature {
        let mut param = |param: &Param| Param { ty: self.ty(param.ty), ..*param };
        Signature {
            params: signature.params.iter().map(&mut param).collect(),
            yields: signature.yields.as_ref().map(param),
            result: self.ty(signature.result),
            throws: self.thrown(signature.throws),
        }
    }
}

/// What becomes of an instruction.
enum Outcome {
    Keep,
    Remove,
    /// It is removed, and this stands for its result.
    Replace(Value),
}

impl Specializer<'_> {
    pub(super) fn instantiate(&mut self, generic: &Function, args: &[Type]) -> Function {
        let mut substitution = Substitution::new(self.program, args);
        let mut function = generic.clone();
        function.environment = None;
        function.signature = substitution.signature(&generic.signature);
        function.values.values_mut().for_each(|value| value.ty = substitution.ty(value.ty));
        self.call_value_destructors(&mut function, &mut substitution);
        let mut replacements = Replacements::default();
        for block in generic.reverse_postorder() {
            let data = &mut function.blocks[block];
            let mut terminator = data.terminator.clone();
            let capacity = data.insts.len();
            let insts = std::mem::replace(&mut data.insts, Vec::with_capacity(capacity));
            let mut builder = function.at_end(block, terminator.location.clone());
            for mut inst in insts {
                builder.location = inst.location.clone();
                match self.rewrite(&mut builder, &mut inst, &mut substitution) {
                    Outcome::Keep => builder.function.blocks[builder.block].insts.push(inst),
                    Outcome::Remove => {}
                    Outcome::Replace(value) => drop(replacements.insert(inst.results[0], value)),
                }
            }
            builder.location = terminator.location.clone();
            self.rewrite_terminator(&mut builder, &mut terminator, &mut substitution);
            builder.function.blocks[builder.block].terminator = terminator;
        }
        function.replace_uses(&replacements);
        function
    }

    fn rewrite(
        &mut self,
        builder: &mut Builder<'_>,
        inst: &mut Inst,
        substitution: &mut Substitution<'_>,
    ) -> Outcome {
        let (program, facts) = (self.program, &self.context.facts);
        let operand = inst.operands.first().map(|&value| builder.function.type_of(value));
        let result = inst.results.first().map(|&value| builder.function.type_of(value));
        match (&mut inst.op, operand, result) {
            (Op::Copy, Some(ty), _) if facts.is_trivial(ty) => return Outcome::Replace(inst.operands[0]),
            (Op::Destroy, Some(ty), _) if facts.is_trivial(ty) => return Outcome::Remove,
            (Op::Reinterpret | Op::MakeExistential, ..) if operand == result => {
                return Outcome::Replace(inst.operands[0]);
            }
            (Op::Load(LoadKind::Borrow | LoadKind::Take), Some(ty), _) if facts.is_trivial(ty) => {
                return Outcome::Replace(builder.load(LoadKind::Copy, inst.operands[0]));
            }
            (&mut Op::Integer(value), _, Some(ty)) => inst.op = literal(value, program.primitive(ty)),
            (Op::TypeOf, _, Some(ty))
                if !is_container(ty)
                    && !ty.instance_type().is_some_and(|ty| program.has_dynamic_metatype(ty)) =>
            {
                return Outcome::Replace(builder.owned(Op::Metatype, &[], ty));
            }
            (&mut Op::Cast { is_forced }, _, Some(ty)) => {
                let folded = fold_cast(builder, facts, inst.operands[0], ty, is_forced)
                    .or_else(|| self.cast_to_throwing(builder, inst.operands[0], ty, is_forced));
                return folded.map_or(Outcome::Keep, Outcome::Replace);
            }
            (Op::Builtin(builtin, args), _, Some(ty)) => {
                *args = substitution.types(args);
                return self
                    .expand_builtin(builder, *builtin, args, &inst.operands, ty)
                    .map_or(Outcome::Keep, Outcome::Replace);
            }
            (op, _, Some(ty)) => {
                let result = (!matches!(op, Op::MakeClosure { .. })).then_some(ty);
                if let Some(callee) = op.callee_mut() {
                    self.bind(callee, builder, &inst.operands, result, substitution);
                }
            }
            _ => {}
        }
        Outcome::Keep
    }

    fn rewrite_terminator(
        &mut self,
        builder: &mut Builder<'_>,
        terminator: &mut Terminator,
        substitution: &mut Substitution<'_>,
    ) {
        match &mut terminator.kind {
            TerminatorKind::Throw if builder.function.signature.throws.is_none() => {
                *terminator = Terminator::unreachable(builder.location.clone());
            }
            TerminatorKind::TryCall(callee) => {
                let [result, error] = [0, 1].map(|index| {
                    builder
                        .function
                        .type_of(builder.function.blocks[terminator.targets[index].block].params[0])
                });
                self.bind(callee, builder, &terminator.operands, Some(result), substitution);
                if error == self.program.never_type() {
                    let callee = std::mem::replace(callee, Callee::Value);
                    let returned = builder.owned(Op::Call(callee), &terminator.operands, result);
                    *terminator =
                        Terminator::jump(terminator.targets[0].block, &[returned], builder.location.clone());
                }
            }
            _ => {}
        }
    }

    /// Builds the result of a builtin that is a constant by now, or that other instructions can express.
    fn expand_builtin(
        &self,
        builder: &mut Builder<'_>,
        builtin: Builtin,
        args: &[Type],
        operands: &[Value],
        result: Type,
    ) -> Option<Value> {
        let facts = &self.context.facts;
        let layout = || (self.context.layouts)(args[0]);
        let mut constant = |value: i128| builder.owned(Op::Integer(value), &[], result);
        let pointee =
            |builder: &mut Builder<'_>| builder.address(Op::PointerToAddress, &operands[..1], args[1]);
        Some(match builtin {
            Builtin::Size | Builtin::Stride | Builtin::Alignment | Builtin::IsTrivial
                if args[0].has_param() =>
            {
                return None;
            }
            Builtin::IsSameType if args[0] != args[1] && could_be_same(args[0], args[1]) => return None,
            Builtin::Size => constant(layout().size.into()),
            Builtin::Stride => constant(layout().stride.into()),
            Builtin::Alignment => constant(layout().alignment.into()),
            Builtin::IsTrivial => constant(facts.is_trivial(args[0]).into()),
            Builtin::IsSameType => constant((args[0] == args[1]).into()),
            Builtin::IsDebugBuild => constant((self.context.options.level == Level::None).into()),
            Builtin::FirstConformer if args[0].has_param() => builder.owned(Op::Enum(NONE), &[], result),
            Builtin::FirstConformer => {
                let conformers = self.program.ancestors(args[0], None).map(Type::metatype);
                let first = conformers.take_while(|&ty| fits(self.program, ty, args[1])).last()?;
                let metatype = builder.owned(Op::Metatype, &[], first);
                let erased = builder.owned(Op::MakeExistential, &[metatype], args[1]);
                builder.owned(Op::Enum(SOME), &[erased], result)
            }
            Builtin::PayloadMarks => {
                let cases = args[0].as_nominal().map_or(&[][..], |(decl, _)| self.program.enum_cases(decl));
                let mark = |&case| if self.program.payload_type(case).is_some() { '1' } else { '0' };
                let marks = Name::from(&cases.iter().map(mark).collect::<String>());
                let literal = builder.borrowed(Op::String(marks), &[], result);
                builder.copy(literal)
            }
            Builtin::BitCast | Builtin::Convert | Builtin::CastReference if args[0] == args[1] => {
                facts.copy(builder, operands[0])
            }
            Builtin::Address => builder.owned(Op::AddressToPointer, operands, result),
            Builtin::Load | Builtin::Take => {
                let moves = builtin == Builtin::Take && !facts.is_trivial(result);
                let address = pointee(builder);
                builder.load(if moves { LoadKind::Take } else { LoadKind::Copy }, address)
            }
            Builtin::Initialize => {
                let address = pointee(builder);
                builder.store(operands[1], address);
                builder.void()
            }
            Builtin::Destroy => {
                if !facts.is_trivial(args[1]) {
                    let address = pointee(builder);
                    let value = builder.load(LoadKind::Take, address);
                    builder.destroy(value);
                }
                builder.void()
            }
            Builtin::KeepAlive if facts.is_trivial(args[0]) => builder.void(),
            _ => return None,
        })
    }
}

/// An integer literal as a value of the kind that its type has turned out to be.
fn literal(value: i128, primitive: Option<Primitive>) -> Op {
    const WIDEST: Primitive = Primitive::Integer { bits: 128, is_signed: true };
    match primitive {
        // Rounding twice could give another result.
        Some(Primitive::Float { bits: 32 }) => Op::Float(f64::from(value as f32).to_bits()),
        Some(Primitive::Float { .. }) => Op::Float((value as f64).to_bits()),
        Some(kind) => Op::Integer(fold_integers(Builtin::Convert, &[value], WIDEST, kind).unwrap_or(value)),
        None => Op::Integer(value),
    }
}
