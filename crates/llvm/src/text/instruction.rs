//! Writes instructions.

use std::fmt::{self, Display, Write};

use apus_lir::{
    Access, AtomicOp, BinaryOp, Callee, Conversion, FloatCondition, Inline, Instruction, IntCondition,
    Linkage, OverflowOp, Region, Statement, Type, UnaryOp, Value,
};

use super::body::{BodyWriter, Temporary};
use super::spelling::{Parameter, Prototype, Results, Signed, Ty, separator};

/// What LLVM has for an operation.
enum Spelling {
    Instruction(&'static str),
    Intrinsic(&'static str),
}

impl BodyWriter<'_, '_> {
    pub(super) fn statement(&mut self, statement: &Statement) -> fmt::Result {
        let results = &statement.results[..];
        match statement.instruction {
            Instruction::Binary(op, left, right) => self.arithmetic(results[0], binary(op), &[left, right]),
            Instruction::Unary(op @ (UnaryOp::LeadingZeros | UnaryOp::TrailingZeros), operand) => {
                self.count_zeros(results[0], op, operand)
            }
            Instruction::Unary(op, operand) => self.arithmetic(results[0], unary(op), &[operand]),
            Instruction::MultiplyAdd(left, right, addend) => {
                self.arithmetic(results[0], Spelling::Intrinsic("fma"), &[left, right, addend])
            }
            Instruction::Overflowing(op, left, right) => self.overflowing(results, op, left, right),
            Instruction::Compare(condition, left, right) => {
                self.arithmetic(results[0], Spelling::Instruction(int_comparison(condition)), &[left, right])
            }
            Instruction::CompareFloats(condition, left, right) => self.arithmetic(
                results[0],
                Spelling::Instruction(float_comparison(condition)),
                &[left, right],
            ),
            Instruction::Convert(kind, operand) => {
                let (operand, ty) = (self.operand(operand), Ty(self.body.type_of(results[0])));
                self.define(results[0], format_args!("{} {operand:#} to {ty}", conversion(kind)))
            }
            Instruction::Select { condition, if_true, if_false } => {
                let [condition, if_true, if_false] =
                    [condition, if_true, if_false].map(|value| self.operand(value));
                self.define(results[0], format_args!("select {condition:#}, {if_true:#}, {if_false:#}"))
            }
            Instruction::Index { base, index, stride } => {
                let (base, index) = (self.operand(base), self.operand(index));
                match stride {
                    1 => self
                        .define(results[0], format_args!("getelementptr inbounds i8, {base:#}, {index:#}")),
                    _ => self.define(
                        results[0],
                        format_args!("getelementptr inbounds [{stride} x i8], {base:#}, {index:#}"),
                    ),
                }
            }
            Instruction::Load { address, access } => self.load(results[0], address, access),
            Instruction::Store { value, address, access } => self.store(value, address, access),
            Instruction::CopyMemory { destination, source, size, alignment, may_overlap } => {
                let name = if may_overlap { "memmove" } else { "memcpy" };
                let [destination, source, size] =
                    [destination, source, size].map(|value| self.operand(value));
                self.effect(
                    &format!("{name}.p0.p0.i64"),
                    "ptr, ptr, i64, i1",
                    format_args!("ptr align {alignment} {destination}, ptr align {alignment} {source}, {size:#}, i1 false"),
                )
            }
            Instruction::FillMemory { destination, byte, size, alignment } => {
                let [destination, byte, size] = [destination, byte, size].map(|value| self.operand(value));
                let arguments =
                    format_args!("ptr align {alignment} {destination}, {byte:#}, {size:#}, i1 false");
                self.effect("memset.p0.i64", "ptr, i8, i64, i1", arguments)
            }
            Instruction::MatchBytes { group, byte } => {
                let byte = self.operand(byte);
                let first = self.compute(format_args!("insertelement <16 x i8> poison, {byte:#}, i32 0"))?;
                let all = self.compute(format_args!(
                    "shufflevector <16 x i8> {first}, <16 x i8> poison, <16 x i32> zeroinitializer"
                ))?;
                self.compare_bytes(results[0], group, "eq", all)
            }
            Instruction::TopBitsOfBytes { group } => {
                self.compare_bytes(results[0], group, "slt", "zeroinitializer")
            }
            Instruction::Call { ref callee, ref arguments } => self.call(statement, callee, arguments),
            Instruction::Assume(condition) => {
                self.effect("assume", "i1", format_args!("{:#}", self.operand(condition)))
            }
            Instruction::BeginLifetime(slot) => self.lifetime("lifetime.start.p0", slot),
            Instruction::EndLifetime(slot) => self.lifetime("lifetime.end.p0", slot),
            Instruction::MemoryBarrier => {
                writeln!(self.writer.out, "  fence syncscope(\"singlethread\") seq_cst")
            }
            Instruction::AtomicLoad { address } => {
                let (ty, address) = (self.body.type_of(results[0]), self.operand(address));
                let load = format_args!("load atomic {}, {address:#} seq_cst, align {}", Ty(ty), ty.bytes());
                self.define(results[0], load)
            }
            Instruction::AtomicStore { value, address } => {
                let size = self.body.type_of(value).bytes();
                let (value, address) = (self.operand(value), self.operand(address));
                writeln!(self.writer.out, "  store atomic {value:#}, {address:#} release, align {size}")
            }
            Instruction::AtomicUpdate { op, address, operand, region } => {
                let (ty, order) = (
                    self.body.type_of(operand),
                    if region == Region::Unknown { "seq_cst" } else { "monotonic" },
                );
                let (name, address, operand) =
                    (atomic_name(op), self.operand(address), self.operand(operand));
                write!(
                    self.writer.out,
                    "  %{} = atomicrmw {name} {address:#}, {operand:#} {order}",
                    results[0]
                )?;
                self.access_hints(ty, Access::region(region))?;
                writeln!(self.writer.out)
            }
            Instruction::CompareExchange { address, expected, desired } => {
                let pair_type = format!("{{ {}, i1 }}", Ty(self.body.type_of(desired)));
                let [address, expected, desired] =
                    [address, expected, desired].map(|value| self.operand(value));
                let pair = self.compute(format_args!(
                    "cmpxchg {address:#}, {expected:#}, {desired:#} seq_cst seq_cst"
                ))?;
                self.unpack(results, pair_type, pair)
            }
            Instruction::Fence => writeln!(self.writer.out, "  fence seq_cst"),
        }
    }

    fn define(&mut self, result: Value, operation: fmt::Arguments) -> fmt::Result {
        writeln!(self.writer.out, "  %{result} = {operation}")
    }

    fn compute(&mut self, operation: fmt::Arguments) -> Result<Temporary, fmt::Error> {
        let temporary = self.temporary();
        writeln!(self.writer.out, "  {temporary} = {operation}").map(|()| temporary)
    }

    /// Declares an intrinsic, and gives the start of a call to it.
    fn intrinsic(&mut self, result: impl Display, name: &str, params: &str) -> String {
        self.writer.intrinsics.insert(format!("{result} @llvm.{name}({params})"));
        format!("call {result} @llvm.{name}")
    }

    /// Calls an intrinsic that has no result.
    fn effect(&mut self, name: &str, params: &str, arguments: fmt::Arguments) -> fmt::Result {
        let call = self.intrinsic("void", name, params);
        writeln!(self.writer.out, "  {call}({arguments})")
    }

    fn lifetime(&mut self, name: &str, slot: Value) -> fmt::Result {
        self.effect(name, "i64, ptr", format_args!("i64 -1, {:#}", self.operand(slot)))
    }

    /// An operation whose operands all have one type.
    fn arithmetic(&mut self, result: Value, spelling: Spelling, operands: &[Value]) -> fmt::Result {
        let ty = Ty(self.body.type_of(operands[0]));
        match spelling {
            Spelling::Instruction(name) => {
                write!(self.writer.out, "  %{result} = {name} {ty} ")?;
                for (index, &operand) in operands.iter().enumerate() {
                    let operand = self.operand(operand);
                    write!(self.writer.out, "{}{operand}", separator(index))?;
                }
                writeln!(self.writer.out)
            }
            Spelling::Intrinsic(name) => {
                let params = vec![ty.to_string(); operands.len()].join(", ");
                let call = self.intrinsic(ty, &format!("{name}.{}", ty.suffix()), &params);
                let arguments: Vec<String> =
                    operands.iter().map(|&value| format!("{:#}", self.operand(value))).collect();
                self.define(result, format_args!("{call}({})", arguments.join(", ")))
            }
        }
    }

    fn count_zeros(&mut self, result: Value, op: UnaryOp, operand: Value) -> fmt::Result {
        let (Spelling::Intrinsic(name) | Spelling::Instruction(name)) = unary(op);
        let ty = Ty(self.body.type_of(operand));
        let call = self.intrinsic(ty, &format!("{name}.{}", ty.suffix()), &format!("{ty}, i1"));
        self.define(result, format_args!("{call}({:#}, i1 false)", self.operand(operand)))
    }

    fn overflowing(&mut self, results: &[Value], op: OverflowOp, left: Value, right: Value) -> fmt::Result {
        let ty = Ty(self.body.type_of(left));
        let pair_type = format!("{{ {ty}, i1 }}");
        let name = format!("{}.with.overflow.{}", overflow_name(op), ty.suffix());
        let call = self.intrinsic(&pair_type, &name, &format!("{ty}, {ty}"));
        let pair =
            self.compute(format_args!("{call}({:#}, {:#})", self.operand(left), self.operand(right)))?;
        self.unpack(results, pair_type, pair)
    }

    fn unpack(&mut self, results: &[Value], ty: impl Display, aggregate: Temporary) -> fmt::Result {
        let mut results = results.iter().enumerate();
        results.try_for_each(|(index, &result)| {
            self.define(result, format_args!("extractvalue {ty} {aggregate}, {index}"))
        })
    }

    fn compare_bytes(
        &mut self,
        result: Value,
        group: Value,
        condition: &str,
        other: impl Display,
    ) -> fmt::Result {
        let bytes = self.compute(format_args!("load <16 x i8>, {:#}, align 1", self.operand(group)))?;
        let lanes = self.compute(format_args!("icmp {condition} <16 x i8> {bytes}, {other}"))?;
        self.define(result, format_args!("bitcast <16 x i1> {lanes} to i16"))
    }

    fn load(&mut self, result: Value, address: Value, access: Access) -> fmt::Result {
        let (ty, address) = (self.body.type_of(result), self.operand(address));
        let load = if access.volatile { "load volatile" } else { "load" };
        if ty != Type::I1 {
            write!(self.writer.out, "  %{result} = {load} {}, {address:#}", Ty(ty))?;
            return self.load_hints(ty, access);
        }
        let byte = self.temporary();
        write!(self.writer.out, "  {byte} = {load} i8, {address:#}")?;
        self.load_hints(Type::I8, access.in_range(0, 2))?;
        self.define(result, format_args!("trunc i8 {byte} to i1"))
    }

    fn load_hints(&mut self, ty: Type, access: Access) -> fmt::Result {
        self.access_hints(ty, access)?;
        if access.invariant {
            self.writer.out.push_str(", !invariant.load !{}");
        }
        if access.non_null {
            self.writer.out.push_str(", !nonnull !{}");
        }
        if let Some((start, end)) = access.range {
            let (start, end) = (Signed(start.into(), ty), Signed(end.into(), ty));
            write!(self.writer.out, ", !range !{{{ty} {start}, {ty} {end}}}", ty = Ty(ty))?;
        }
        writeln!(self.writer.out)
    }

    fn store(&mut self, value: Value, address: Value, access: Access) -> fmt::Result {
        let (ty, value, address) = (self.body.type_of(value), self.operand(value), self.operand(address));
        if ty == Type::I1 {
            let byte = self.compute(format_args!("zext {value:#} to i8"))?;
            write!(self.writer.out, "  store i8 {byte}, {address:#}")?;
        } else {
            write!(self.writer.out, "  store {value:#}, {address:#}")?;
        }
        self.access_hints(ty, access)?;
        writeln!(self.writer.out)
    }

    fn access_hints(&mut self, ty: Type, access: Access) -> fmt::Result {
        write!(self.writer.out, ", align {}", access.alignment_for(ty))?;
        if let Region::Numbered(number) = access.region {
            write!(self.writer.out, ", !tbaa {}", self.writer.metadata.region(number))?;
        }
        Ok(())
    }

    fn call(&mut self, statement: &Statement, callee: &Callee, arguments: &[Value]) -> fmt::Result {
        let (signature, code, function) = match callee {
            &Callee::Direct(id) => {
                let function = &self.writer.module[id];
                (&function.signature, self.writer.names.of(id.into()).to_owned(), Some(function))
            }
            Callee::Indirect { code, signature, .. } => (&**signature, self.operand(*code).to_string(), None),
        };
        let aggregate = self.temporary();
        match statement.results[..] {
            [] => self.writer.out.push_str("  "),
            [only] => write!(self.writer.out, "  %{only} = ")?,
            _ => write!(self.writer.out, "  {aggregate} = ")?,
        }
        // A trap in code without locations is reported at this call, so its frame has to stay.
        let needs_frame = statement.location.is_some()
            && function.is_some_and(|function| {
                function.linkage == Linkage::Internal
                    && function.attributes.inline != Inline::WhenOptimizing
                    && function.body.as_ref().is_some_and(|body| body.location.is_none())
            });
        let tail = if needs_frame { "notail " } else { "" };
        write!(self.writer.out, "{tail}call {} {code}(", Prototype(signature))?;
        for (index, (param, &argument)) in signature.params.iter().zip(arguments).enumerate() {
            let argument = self.operand(argument);
            write!(self.writer.out, "{}{} {argument}", separator(index), Parameter(param))?;
        }
        // Calls that are merged lose their lines.
        let is_trap = function.is_some_and(|function| function.attributes.no_return);
        self.writer.out.push_str(if is_trap || needs_frame { ") nomerge" } else { ")" });
        self.attach_location()?;
        self.writer.out.push('\n');
        if statement.results.len() > 1 {
            self.unpack(&statement.results, Results(&signature.results), aggregate)?;
        }
        Ok(())
    }
}

fn binary(op: BinaryOp) -> Spelling {
    Spelling::Instruction(match op {
        BinaryOp::Add => "add",
        BinaryOp::Sub => "sub",
        BinaryOp::Mul => "mul",
        BinaryOp::AddInRange => "add nsw",
        BinaryOp::SubInRange => "sub nsw",
        BinaryOp::MulInRange => "mul nsw",
        BinaryOp::SignedDiv => "sdiv",
        BinaryOp::UnsignedDiv => "udiv",
        BinaryOp::SignedRem => "srem",
        BinaryOp::UnsignedRem => "urem",
        BinaryOp::And => "and",
        BinaryOp::Or => "or",
        BinaryOp::Xor => "xor",
        BinaryOp::ShiftLeft => "shl",
        BinaryOp::SignedShiftRight => "ashr",
        BinaryOp::UnsignedShiftRight => "lshr",
        BinaryOp::FloatAdd => "fadd",
        BinaryOp::FloatSub => "fsub",
        BinaryOp::FloatMul => "fmul",
        BinaryOp::FloatDiv => "fdiv",
        BinaryOp::FloatRem => "frem",
        BinaryOp::FloatMin => return Spelling::Intrinsic("minnum"),
        BinaryOp::FloatMax => return Spelling::Intrinsic("maxnum"),
        BinaryOp::CopySign => return Spelling::Intrinsic("copysign"),
    })
}

fn unary(op: UnaryOp) -> Spelling {
    Spelling::Intrinsic(match op {
        UnaryOp::FloatNegate => return Spelling::Instruction("fneg"),
        UnaryOp::LeadingZeros => "ctlz",
        UnaryOp::TrailingZeros => "cttz",
        UnaryOp::PopulationCount => "ctpop",
        UnaryOp::ByteSwap => "bswap",
        UnaryOp::FloatAbs => "fabs",
        UnaryOp::SquareRoot => "sqrt",
        UnaryOp::Floor => "floor",
        UnaryOp::Ceiling => "ceil",
        UnaryOp::RoundTowardZero => "trunc",
        UnaryOp::RoundHalfAway => "round",
        UnaryOp::RoundHalfEven => "rint",
    })
}

fn atomic_name(op: AtomicOp) -> &'static str {
    match op {
        AtomicOp::Exchange => "xchg",
        AtomicOp::Add => "add",
        AtomicOp::And => "and",
        AtomicOp::Or => "or",
        AtomicOp::Xor => "xor",
    }
}

fn overflow_name(op: OverflowOp) -> &'static str {
    match op {
        OverflowOp::SignedAdd => "sadd",
        OverflowOp::UnsignedAdd => "uadd",
        OverflowOp::SignedSub => "ssub",
        OverflowOp::UnsignedSub => "usub",
        OverflowOp::SignedMul => "smul",
        OverflowOp::UnsignedMul => "umul",
    }
}

fn int_comparison(condition: IntCondition) -> &'static str {
    match condition {
        IntCondition::Equal => "icmp eq",
        IntCondition::NotEqual => "icmp ne",
        IntCondition::SignedLess => "icmp slt",
        IntCondition::SignedLessOrEqual => "icmp sle",
        IntCondition::SignedGreater => "icmp sgt",
        IntCondition::SignedGreaterOrEqual => "icmp sge",
        IntCondition::UnsignedLess => "icmp ult",
        IntCondition::UnsignedLessOrEqual => "icmp ule",
        IntCondition::UnsignedGreater => "icmp ugt",
        IntCondition::UnsignedGreaterOrEqual => "icmp uge",
    }
}

fn float_comparison(condition: FloatCondition) -> &'static str {
    match condition {
        FloatCondition::Equal => "fcmp oeq",
        FloatCondition::NotEqual => "fcmp une",
        FloatCondition::Less => "fcmp olt",
        FloatCondition::LessOrEqual => "fcmp ole",
        FloatCondition::Greater => "fcmp ogt",
        FloatCondition::GreaterOrEqual => "fcmp oge",
        FloatCondition::Unordered => "fcmp uno",
    }
}

fn conversion(kind: Conversion) -> &'static str {
    match kind {
        Conversion::Truncate => "trunc",
        Conversion::ZeroExtend => "zext",
        Conversion::SignExtend => "sext",
        Conversion::FloatTruncate => "fptrunc",
        Conversion::FloatExtend => "fpext",
        Conversion::FloatToSigned => "fptosi",
        Conversion::FloatToUnsigned => "fptoui",
        Conversion::SignedToFloat => "sitofp",
        Conversion::UnsignedToFloat => "uitofp",
        Conversion::PointerToInt => "ptrtoint",
        Conversion::IntToPointer => "inttoptr",
        Conversion::Bitcast => "bitcast",
    }
}
