//! Allocation, destruction, weak references and the leak check.

use apus_abi::Entry;
use apus_lir::{Access, BinaryOp, Builder, Function, IntCondition, Likelihood, Signature, Type, Value};

use crate::{Program, expect_output, run};

const LETTER: u64 = 8;
const CHILDREN: [u64; 2] = [16, 24];
const SIZE: u64 = 32;

/// A class with two optional children, whose `deinit` prints its letter unless that is zero.
#[derive(Clone, Copy)]
pub struct Node(u32);

impl Node {
    pub fn declare(program: &mut Program) -> Self {
        let destroy = program.define(
            Function::new("Node.deinit", Signature::internal([Type::Ptr], [])),
            |program, b| {
                let node = b.param(0);
                program.call(b, Entry::Retain, &[node]);
                program.call(b, Entry::Release, &[node]);
                let letter = b.load(Type::I8, node, LETTER, Access::ANY);
                let has_letter = b.compare_with(IntCondition::NotEqual, letter, 0);
                b.when(Likelihood::Unknown, has_letter, |b| program.print(b, letter));
                for offset in CHILDREN {
                    let child = b.load(Type::Ptr, node, offset, Access::ANY);
                    program.call(b, Entry::ReleaseIfObject, &[child]);
                }
                let size = b.int(Type::I64, SIZE);
                program.call(b, Entry::Free, &[node, size]);
            },
        );
        Node(program.runtime.add_heap_type(destroy, None).unwrap())
    }

    pub fn make(self, program: &mut Program, b: &mut Builder, letter: u8, children: &[Value]) -> Value {
        let arguments = [b.int(Type::I64, SIZE), b.int(Type::I32, self.0)];
        let node = program.call(b, Entry::Allocate, &arguments)[0];
        let (letter, nil) = (b.int(Type::I8, letter), b.null());
        b.store(letter, node, LETTER, Access::ANY);
        for (index, offset) in CHILDREN.into_iter().enumerate() {
            b.store(children.get(index).copied().unwrap_or(nil), node, offset, Access::ANY);
        }
        node
    }

    /// A tree that prints "abcde" when it is destroyed in Swift's order.
    fn tree(self, program: &mut Program, b: &mut Builder) -> Value {
        let [c, d, e] = b"cde".map(|letter| self.make(program, b, letter, &[]));
        let left = self.make(program, b, b'b', &[c, d]);
        self.make(program, b, b'a', &[left, e])
    }
}

/// Applies `step` to `start` this many times.
fn repeat(
    b: &mut Builder,
    times: u64,
    start: Value,
    step: impl FnOnce(&mut Builder, Value) -> Value,
) -> Value {
    let (body, done) = (b.new_block_with(&[Type::I64, Type::Ptr]), b.new_block());
    let times = b.int(Type::I64, times);
    b.jump(body.with(&[times, start]));
    b.switch_to(body);
    let params = b.block_params(body);
    let next = step(b, params[1]);
    let left = b.binary_with(BinaryOp::Sub, params[0], 1);
    let is_last = b.compare_with(IntCondition::Equal, left, 0);
    b.branch(is_last, done, body.with(&[left, next]));
    b.switch_to(done);
    next
}

#[test]
fn parents_die_before_their_children_in_order() {
    expect_output("abcde", |program, b| {
        let root = Node::declare(program).tree(program, b);
        program.call(b, Entry::Release, &[root]);
    });
}

#[test]
fn ten_million_nodes_die_in_bounded_stack_and_in_order() {
    let outcome = run(false, |program, b| {
        let node = Node::declare(program);
        let tree = node.tree(program, b);
        let list = repeat(b, 10_000_000, tree, |b, next| node.make(program, b, 0, &[next]));
        let last = node.make(program, b, b'f', &[]);
        let root = node.make(program, b, 0, &[list, last]);
        program.call(b, Entry::Release, &[root]);
    });
    assert_eq!((outcome.stdout.as_str(), outcome.succeeded), ("abcdef", true));
}

#[test]
fn more_weak_references_than_the_header_counts_all_become_nil() {
    expect_output("yanby", |program, b| {
        let node = Node::declare(program);
        let target = node.make(program, b, b'a', &[]);
        let call_often = |program: &mut Program, b: &mut Builder, entry, times| {
            repeat(b, times, target, |b, _| {
                program.call(b, entry, &[target]);
                target
            })
        };
        let print_if_alive = |program: &mut Program, b: &mut Builder| {
            let loaded = program.call(b, Entry::WeakLoad, &[target])[0];
            let is_alive = b.compare_with(IntCondition::NotEqual, loaded, 0);
            program.print_condition(b, is_alive);
            program.call(b, Entry::ReleaseIfObject, &[loaded]);
        };
        call_often(program, b, Entry::WeakRetain, 1000);
        print_if_alive(program, b);
        program.call(b, Entry::Release, &[target]);
        call_often(program, b, Entry::WeakRelease, 999);
        let other = node.make(program, b, b'b', &[]);
        print_if_alive(program, b);
        program.call(b, Entry::WeakRelease, &[target]);
        let is_unique = program.call(b, Entry::IsUnique, &[other])[0];
        program.call(b, Entry::Release, &[other]);
        program.print_condition(b, is_unique);
    });
}

#[test]
fn the_leak_check_accepts_a_cycle() {
    expect_output("", |program, b| {
        let node = Node::declare(program);
        let first = node.make(program, b, b'a', &[]);
        let second = node.make(program, b, b'b', &[first]);
        b.store(second, first, CHILDREN[0], Access::ANY);
    });
}

#[test]
fn the_leak_check_finds_a_missing_release() {
    let outcome = run(true, |program, b| {
        Node::declare(program).tree(program, b);
    });
    assert!(!outcome.succeeded && outcome.stderr.starts_with("leak check: 1 leaked\n"), "{outcome:?}");
}

#[test]
fn the_leak_check_finds_a_second_release() {
    let outcome = run(true, |program, b| {
        let node = Node::declare(program).make(program, b, b'a', &[]);
        program.call(b, Entry::Release, &[node]);
        program.call(b, Entry::Release, &[node]);
    });
    assert!(outcome.trapped && outcome.stderr.contains("freed twice"), "{outcome:?}");
}
