//! The back ends agree on every operation, at every kind of width, for operands at the edges.

use apus_lir::{
    Access, BinaryOp, Builder, Contents, Conversion, Data, Function, IntCondition, Likelihood, OverflowOp,
    Signature, Type, UnaryOp, Value,
};

use crate::{Program, run};

const WIDTHS: [u8; 10] = [1, 8, 16, 24, 32, 48, 64, 72, 120, 128];
const FLOATS: [Type; 3] = [Type::F16, Type::F32, Type::F64];
const OPERAND_SIZE: u64 = 16;

/// Prints the bytes of each result of `compute`, for every pair of `operands`. They come from memory, so that
/// nothing is folded.
fn print_table(
    program: &mut Program,
    b: &mut Builder,
    (ty, operands): (Type, &[u128]),
    compute: impl FnOnce(&mut Builder, Value, Value) -> Vec<Value>,
) {
    let mut contents = Contents::default();
    for (index, &bits) in (0..).zip(operands) {
        contents.set_int(index * OPERAND_SIZE, OPERAND_SIZE as u32, bits & u128::MAX >> (128 - ty.bits()));
    }
    let table = program.module.declare_data(Data::variable("operands", 16, contents));
    let printf = Function::import("printf", Signature::c([Type::Ptr, Type::I64, Type::I64], [Type::I32]));
    let (printf, format) = (program.module.declare_function(printf), program.module.string("%lx:%lx\n"));

    let (header, done, first) = (b.new_block_with(&[Type::I64]), b.new_block(), b.zero(Type::I64));
    b.jump(header.with(&[first]));
    b.switch_to(header);
    let (pair, count) = (b.block_params(header)[0], operands.len() as u64);
    let [left, right] = [BinaryOp::UnsignedDiv, BinaryOp::UnsignedRem].map(|op| {
        let (table, index) = (b.address_of(table), b.binary_with(op, pair, count));
        let address = b.index(table, index, OPERAND_SIZE);
        b.load(ty, address, 0, Access::ANY)
    });
    let slot = b.stack_slot(OPERAND_SIZE, 16);
    for result in compute(b, left, right) {
        let (filler, size) = (b.int(Type::I8, 0xAA), b.int(Type::I64, OPERAND_SIZE));
        b.fill_memory(slot, filler, size, 16);
        b.store(result, slot, 0, Access::ANY);
        let [high, low] = [8, 0].map(|offset| b.load(Type::I64, slot, offset, Access::ANY));
        let format = b.address_of(format);
        b.call(&program.module, printf, &[format, high, low]);
    }
    let next = b.binary_with(BinaryOp::Add, pair, 1);
    let is_last = b.compare_with(IntCondition::Equal, next, count * count);
    b.branch_with(Likelihood::Unlikely, is_last, done, header.with(&[next]));
    b.switch_to(done);
}

/// `run` compares the builds.
fn expect_agreement(build: impl FnOnce(&mut Program, &mut Builder)) {
    let outcome = run(false, build);
    assert!(outcome.succeeded && outcome.stdout.lines().count() > 1000, "{}", outcome.stderr);
}

fn integer_results(b: &mut Builder, left: Value, right: Value) -> Vec<Value> {
    use {BinaryOp::*, IntCondition::*, OverflowOp::*};
    let ty = b.type_of(left);
    let mut results = Vec::from([Add, Sub, Mul, And, Or, Xor].map(|op| b.binary(op, left, right)));
    for op in [SignedAdd, UnsignedAdd, SignedSub, UnsignedSub, SignedMul, UnsignedMul] {
        results.extend(<[Value; 2]>::from(b.overflowing(op, left, right)));
    }
    results
        .extend([Equal, SignedLess, SignedGreaterOrEqual, UnsignedLess].map(|it| b.compare(it, left, right)));
    for op in [UnaryOp::LeadingZeros, UnaryOp::TrailingZeros, UnaryOp::PopulationCount] {
        results.push(b.unary(op, left));
    }
    results.extend(ty.bits().is_multiple_of(16).then(|| b.unary(UnaryOp::ByteSwap, left)));
    for width in [8, 40, 104] {
        results.extend([false, true].map(|is_signed| b.resize(left, Type::Int(width), is_signed)));
    }
    if ty != Type::I1 {
        let amount = b.binary_with(UnsignedRem, right, ty.bits());
        results
            .extend([ShiftLeft, SignedShiftRight, UnsignedShiftRight].map(|op| b.binary(op, left, amount)));
        // Neither zero nor minus one.
        let even = b.binary_with(And, right, -2);
        let divisor = b.binary_with(Or, even, 2);
        results
            .extend([SignedDiv, UnsignedDiv, SignedRem, UnsignedRem].map(|op| b.binary(op, left, divisor)));
    }
    for conversion in [Conversion::SignedToFloat, Conversion::UnsignedToFloat] {
        results.extend(FLOATS.map(|float| b.convert(conversion, left, float)));
    }
    results
}

#[test]
fn on_integers() {
    expect_agreement(|program, b| {
        for width in WIDTHS {
            let (top, half) = (1u128 << (width - 1), 1u128 << (width / 2));
            let operands =
                [0, 1, 7, u128::MAX, top, top - 1, half, half / 2, half.wrapping_neg(), u128::MAX / 7];
            print_table(program, b, (Type::Int(width), &operands), integer_results);
        }
    });
}

#[test]
fn on_floats() {
    use {BinaryOp::*, UnaryOp::*};
    let operands = [0.5, 1.0, 2.5, -3.5, 0.1, -77.7, 1234.0].map(|value: f64| value.to_bits().into());
    expect_agreement(|program, b| {
        for ty in FLOATS {
            print_table(program, b, (Type::F64, &operands), |b, left, right| {
                let [left, right] = [left, right].map(|it| b.convert(Conversion::FloatTruncate, it, ty));
                let binary = [FloatAdd, FloatSub, FloatMul, FloatDiv, FloatRem, FloatMin, FloatMax, CopySign];
                let mut results = Vec::from(binary.map(|op| b.binary(op, left, right)));
                let unary = [FloatNegate, Floor, Ceiling, RoundTowardZero, RoundHalfAway, RoundHalfEven];
                results.extend(unary.map(|op| b.unary(op, left)));
                let magnitude = b.unary(FloatAbs, left);
                results.extend([b.unary(SquareRoot, magnitude), b.multiply_add(left, right, right)]);
                for integer in [16, 24, 64, 128].map(Type::Int) {
                    results.push(b.convert(Conversion::FloatToSigned, left, integer));
                    results.push(b.convert(Conversion::FloatToUnsigned, magnitude, integer));
                }
                results
            });
        }
    });
}

#[test]
fn on_many_results_and_values_that_live_through_many_blocks() {
    let types =
        [Type::F64, Type::I8, Type::F32, Type::F64, Type::I128, Type::F16, Type::Ptr, Type::F32, Type::I64];
    let operands: Vec<u128> = (1..12).map(|seed| seed * 0x0102_0304_0506_0708).collect();
    expect_agreement(|program, b| {
        let signature = Signature::internal([Type::I64; 2], types);
        let spread = program.define(Function::new("spread", signature.clone()), |_, b| {
            let results: Vec<Value> =
                (0..types.len()).map(|index| b.reinterpret(b.param(index % 2), types[index])).collect();
            for rare in 0..200 {
                let is_rare = b.compare_with(IntCondition::Equal, b.param(0), rare);
                b.when(Likelihood::Unknown, is_rare, Builder::fence);
            }
            b.ret(&results);
        });
        print_table(program, b, (Type::I64, &operands), |b, left, right| {
            let code = b.address_of(spread);
            b.call_indirect(&signature, code, &[left, right]).to_vec()
        });
    });
}

#[test]
fn on_switches_dense_and_sparse() {
    let cases: Vec<u128> = (3..12).chain([40, 90, 200, 254, 255]).collect();
    let operands: Vec<u128> = (0..14).chain([40, 41, 200, 255, (1 << 32) + 4, (1 << 64) + 4]).collect();
    expect_agreement(|program, b| {
        for ty in [8, 24, 64, 128].map(Type::Int) {
            print_table(program, b, (ty, &operands), |b, value, _| {
                let done = b.new_block_with(&[Type::I32]);
                let mut edge = |bits: u128| done.with(&[b.constant(Type::I32, 3 * bits)]);
                let (edges, default) =
                    (cases.iter().map(|&bits| (bits, edge(bits))).collect::<Vec<_>>(), edge(0));
                b.switch(value, edges, default);
                b.switch_to(done);
                b.block_params(done).to_vec()
            });
        }
    });
}
