//! LIR's instructions mean what their documentation says.

use apus_lir::{
    Access, BinaryOp, Builder, Contents, Conversion, Data, FloatCondition, Function, IntCondition,
    Likelihood, OverflowOp, Relocation, Signature, Type, UnaryOp, Value,
};

use crate::{Program, expect_output};

fn expect_bits(program: &mut Program, b: &mut Builder, value: Value, expected: i128) {
    let holds = b.compare_with(IntCondition::Equal, value, expected);
    program.print_condition(b, holds);
}

#[test]
fn integers_of_any_width() {
    expect_output("yyyyyy", |program, b| {
        let (big, two) = (b.int(Type::I128, i128::MAX), b.int(Type::I128, 2));
        let (wrapped, overflowed) = b.overflowing(OverflowOp::SignedMul, big, two);
        program.print_condition(b, overflowed);
        expect_bits(program, b, wrapped, -2);
        let quotient = b.binary_with(BinaryOp::SignedDiv, big, i128::MAX / 3);
        expect_bits(program, b, quotient, 3);
        let odd = b.int(Type::Int(24), -1);
        let widened = b.reinterpret(odd, Type::I64);
        expect_bits(program, b, widened, 0xFF_FFFF);
        let zeros = b.unary(UnaryOp::LeadingZeros, widened);
        expect_bits(program, b, zeros, 40);
        let swapped = b.unary(UnaryOp::ByteSwap, widened);
        expect_bits(program, b, swapped, 0xFF_FFFF << 40);
    });
}

#[test]
fn floats_round_as_asked() {
    let roundings = [
        (UnaryOp::Floor, -3),
        (UnaryOp::Ceiling, -2),
        (UnaryOp::RoundHalfAway, -3),
        (UnaryOp::RoundHalfEven, -2),
    ];
    expect_output(&"yyyyy".repeat(3), |program, b| {
        for ty in [Type::F16, Type::F32, Type::F64] {
            let value = b.float(ty, -2.5);
            for (op, expected) in roundings {
                let rounded = b.unary(op, value);
                let rounded = b.convert(Conversion::FloatToSigned, rounded, Type::I32);
                expect_bits(program, b, rounded, expected);
            }
            let nan = b.unary(UnaryOp::SquareRoot, value);
            let differs = b.compare_floats(FloatCondition::NotEqual, nan, nan);
            program.print_condition(b, differs);
        }
    });
}

#[test]
fn two_edges_to_one_block_pass_different_arguments() {
    expect_output("ba", |program, b| {
        let signature = Signature::internal([Type::I8], [Type::I8, Type::F64]);
        let choose = program.define(Function::new("memcpy", signature.clone()), |_, b| {
            let done = b.new_block_with(&[Type::I8]);
            let [first, second, other] =
                [b'a', b'b', b'c'].map(|letter| done.with(&[b.int(Type::I8, letter)]));
            b.switch(b.param(0), [(0, first), (255, second)], other);
            b.switch_to(done);
            let results = [b.block_params(done)[0], b.float(Type::F64, 1.0)];
            b.ret(&results);
        });
        for case in [-1, 0] {
            let (code, case) = (b.address_of(choose), b.int(Type::I8, case));
            let letter = b.call_indirect(&signature, code, &[case])[0];
            program.print(b, letter);
        }
    });
}

#[test]
fn data_points_at_data_and_groups_of_bytes_match() {
    expect_output("yy", |program, b| {
        let text = program.module.string(b"..a\"b\\a\xFF0123456789");
        let mut contents = Contents::zeroed(32);
        contents.set_relocation(8, Relocation { symbol: text.into(), addend: 2 });
        let table =
            program.module.declare_data(Data { thread_local: true, ..Data::variable("table", 8, contents) });
        let table = b.address_of(table);
        let source = b.load(Type::Ptr, table, 8, Access::ANY.non_null());

        let (slot, size, letter) = (b.stack_slot(16, 1), b.int(Type::I64, 16), b.int(Type::I8, b'a'));
        b.begin_lifetime(slot);
        b.copy_memory(slot, source, size, 1);
        let (matches, top_bits) = (b.match_bytes(slot, letter), b.top_bits_of_bytes(slot));
        b.end_lifetime(slot);
        expect_bits(program, b, matches, 0b1_0001);
        expect_bits(program, b, top_bits, 0b10_0000);
    });
}

#[test]
fn a_loop_goes_on_after_its_rare_paths() {
    expect_output("a-bcd-e+fgg", |program, b| {
        let (header, done) = (b.new_block_with(&[Type::I8]), b.new_block());
        let first = b.int(Type::I8, b'a');
        b.jump(header.with(&[first]));
        b.switch_to(header);
        let letter = b.block_params(header)[0];
        for (rare_letters, mark) in [(*b"be", b'-'), (*b"ff", b'+')] {
            let [one, other] = rare_letters.map(|rare| b.compare_with(IntCondition::Equal, letter, rare));
            let (is_rare, mark) = (b.binary(BinaryOp::Or, one, other), b.int(Type::I8, mark));
            b.when(Likelihood::Unlikely, is_rare, |b| program.print(b, mark));
        }
        program.print(b, letter);
        let next = b.binary_with(BinaryOp::Add, letter, 1);
        let is_last = b.compare_with(IntCondition::Equal, next, b'h');
        b.branch(is_last, done, header.with(&[next]));
        b.switch_to(done);
        let last = b.binary_with(BinaryOp::Sub, next, 1);
        program.print(b, last);
    });
}
