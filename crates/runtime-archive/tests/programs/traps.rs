//! Traps flush the output, say why and where, and end on a signal.

use apus_abi::Entry;
use apus_lir::{Attributes, Builder, Function, Inline, Likelihood, Location, Signature, Type};

use crate::objects::Node;
use crate::{Program, expect_output, run};

fn at_line(program: &mut Program, b: &mut Builder, line: u32) {
    b.set_location(Some(Location {
        file: program.module.file("some folder/é.swift"),
        line,
        column: 1,
        call: None,
    }));
}

#[test]
fn a_trap_in_the_library_names_the_users_line() {
    let outcome = run(false, |program, b| {
        let attributes = Attributes { inline: Inline::Never, ..Attributes::default() };
        let check =
            Function::new("library.check", Signature::internal([Type::I1], [])).with_attributes(attributes);
        let check = program.define(check, |program, b| {
            b.when(Likelihood::Unlikely, b.param(0), |b| {
                let arguments =
                    [b.address_of(program.module.string("Index out of range")), b.null(), b.zero(Type::I32)];
                program.call(b, Entry::Trap, &arguments);
                b.unreachable();
            });
        });
        for (line, fails) in [(3, false), (7, true)] {
            at_line(program, b, line);
            let fails = b.bool(fails);
            program.print_condition(b, fails);
            b.call(&program.module, check, &[fails]);
        }
    });
    assert_eq!(outcome.stderr, "some folder/é.swift:7: Fatal error: Index out of range\n");
    assert_eq!((outcome.stdout.as_str(), outcome.trapped), ("ny", true));
}

#[test]
fn a_dangling_unowned_reference_traps() {
    let outcome = run(false, |program, b| {
        let node = Node::declare(program).make(program, b, 0, &[]);
        for (line, entry) in (1..).zip([Entry::WeakRetain, Entry::Release, Entry::UnownedLoad]) {
            at_line(program, b, line);
            program.call(b, entry, &[node]);
        }
    });
    let expected = "some folder/é.swift:3: Fatal error: Attempted to read an unowned reference but object ADDRESS was \
                    already deallocated\n";
    assert_eq!((outcome.stderr.as_str(), outcome.trapped), (expected, true));
}

#[test]
fn reads_may_overlap_and_end_in_any_order() {
    expect_output("", |program, b| {
        let [variable, first, second] = [(); 3].map(|()| b.stack_slot(24, 8));
        let (reads, modifies) = (b.bool(false), b.bool(true));
        program.call(b, Entry::BeginAccess, &[first, variable, reads]);
        program.call(b, Entry::BeginAccess, &[second, variable, reads]);
        program.call(b, Entry::EndAccess, &[first]);
        program.call(b, Entry::EndAccess, &[second]);
        program.call(b, Entry::CheckAccess, &[variable, modifies]);
    });
}

#[test]
fn a_read_during_a_modification_traps() {
    let outcome = run(false, |program, b| {
        let [variable, other, first, second] = [(); 4].map(|()| b.stack_slot(24, 8));
        let (reads, modifies) = (b.bool(false), b.bool(true));
        program.call(b, Entry::BeginAccess, &[first, variable, modifies]);
        program.call(b, Entry::BeginAccess, &[second, other, modifies]);
        program.call(b, Entry::CheckAccess, &[variable, reads]);
    });
    assert!(outcome.trapped && outcome.stderr.contains("Simultaneous accesses to"), "{outcome:?}");
}

#[test]
fn a_stack_overflow_says_that_it_is_one() {
    let outcome = run(false, |program, b| {
        let signature = Signature::internal([], []);
        let descend = program.module.declare_function(Function::new("descend", signature.clone()));
        let mut body = Builder::new(&signature);
        at_line(program, &mut body, 2);
        program.call(&mut body, Entry::Finish, &[]);
        body.call(&program.module, descend, &[]);
        program.call(&mut body, Entry::Finish, &[]);
        body.ret(&[]);
        program.module.define_function(descend, body.finish());

        let yes = b.bool(true);
        program.print_condition(b, yes);
        b.call(&program.module, descend, &[]);
        program.call(b, Entry::Finish, &[]);
    });
    assert_eq!(outcome.stderr, "some folder/é.swift:2: Fatal error: Stack overflow\n");
    assert_eq!((outcome.stdout.as_str(), outcome.trapped), ("y", true));
}
