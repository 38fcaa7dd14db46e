//! Huge programs build and run, and those past a limit are refused with an error that names it.

#[allow(dead_code, reason = "each test program uses a part of it")]
mod common;

use std::fs::File;

use common::{Folder, assert_one_line, complaint, printed};

const ONE: &str = "let one = CommandLine.arguments.count\n";

fn joined(count: usize, separator: &str, item: impl Fn(usize) -> String) -> String {
    (0..count).map(item).collect::<Vec<_>>().join(separator)
}

fn lines(count: usize, line: impl Fn(usize) -> String) -> String {
    joined(count, "\n", line) + "\n"
}

fn run(source: &str, options: &[&str]) -> String {
    let folder = Folder::with(&[("main.swift", source)]);
    let mut command = folder.command(&[&["run", "main.swift"], options].concat());
    printed(command.env("APUS_LEAK_CHECK", "1").output().unwrap())
}

#[track_caller]
fn assert_prints(source: &str, expected: &str) {
    for level in ["-Onone", "-O"] {
        assert_eq!(run(source, &[level]), expected, "at {level}");
    }
}

#[track_caller]
fn assert_refused(source: &str, part: &str) {
    let message = complaint(Folder::with(&[("main.swift", source)]).apus(&["build", "main.swift"]), 1);
    assert!(message.contains(part) && message.len() < 2000, "{message}");
}

#[test]
fn literals_of_a_hundred_thousand_elements() {
    let numbers = joined(100_000, ", ", |n| n.to_string());
    let texts = joined(100_000, ", ", |n| format!("\"{}{n}\"", "é".repeat(n % 9)));
    let source = format!(
        "let numbers = [{numbers}], texts = [{texts}]
        print(numbers.reduce(0, +), texts.indices.allSatisfy {{ texts[$0] == String(repeating: \"é\", count: $0 % 9) + String($0) }})"
    );
    assert_prints(&source, "4999950000 true\n");
}

/// Each literal repeats a few elements so often that it becomes a table, and must equal short literals joined.
#[test]
fn tables_hold_what_short_literals_hold() {
    let literals = [
        ("Int8", "-128, 0, 127"),
        ("Int128", "-1, 0x1234_5678_9abc_def0_1234"),
        ("Float", "0.1, -0.0, 16777217, .pi"),
        ("Character", r#""a", "é""#),
        ("String", r#""", "fifteen bytes..", "sixteen bytes...", text, text + "!""#),
        ("Bool??", "true, nil, .some(nil), false"),
        ("(flag: Bool, size: UInt16, part: Double)", "(true, 7, 1), (false, 65535, 2.5)"),
        ("Point", r#"Point(x: 1), .init(x: one, name: nil), Point(x: 2, name: "another long name")"#),
        ("Cell", "Cell(1), Cell(one + 2)"),
        ("Tree", ".leaf, .fork([]), .fork([.leaf, .fork([.value(3, text)])]), .known"),
        ("Any", r#"1, 2.5, "s", [1, ["deep"]] as [Any], Int.self, ["key": 1]"#),
        ("T?", "generic, nil"),
        ("Int", "next(1) &- next(2), next(3)"),
    ];
    let checks = literals.map(|(ty, elements)| {
        let long = joined(320, ", ", |_| elements.to_owned());
        format!(
            "do {{ turn = 0; let long: [{ty}] = [{long}]
            turn = 0; let short = (0..<320).flatMap {{ _ -> [{ty}] in [{elements}] }}
            print(\"\\(long)\" == \"\\(short)\") }}\n"
        )
    });
    let source = format!(
        r#"{ONE}
        struct Point {{ var x: Int; var name: String? = "none" }}
        final class Cell: CustomStringConvertible {{ let description: String; init(_ n: Int) {{ description = String(n) }} }}
        indirect enum Tree {{ case leaf, value(Int, String), fork([Tree]); static let known = Tree.value(1, "k") }}
        var turn = 0
        func next(_ n: Int) -> Int {{ turn = turn &* 31 &+ n; return turn }}
        func check<T>(_ generic: T, _ text: String) {{ {}
            let broken = [{1}, {{ 7 }}(), {1}]
            print(broken.count == 1401 && broken[700] == 7 && broken.last == 699)
        }}
        check([1.5], "a text that is on the heap " + String(one))"#,
        checks.concat(),
        joined(700, ", ", |n| n.to_string())
    );
    for options in [&["--verify"][..], &["--verify", "-O"], &["--verify", "--no-specialize"]] {
        assert_eq!(run(&source, options), "true\n".repeat(literals.len() + 1));
    }
}

#[test]
fn thousands_of_functions_called_from_top_level_code() {
    let functions = lines(5000, |n| format!("func f{n}(_ x: Int) -> String {{ \"\\(x + {n})\" }}"));
    let calls = lines(5000, |n| format!("all.append(f{n}(one))"));
    let source =
        format!("{ONE}{functions}var all = [String]()\n{calls}print(all == (1...5000).map(String.init))");
    assert_prints(&source, "true\n");
}

#[test]
fn an_enum_of_thousands_of_cases() {
    let cases = lines(5000, |n| format!("case c{n}"));
    let arms = lines(4999, |n| format!("case .c{n}: {}", n * n));
    let source = format!(
        "enum E: CaseIterable {{ {cases} }}
        func square(_ e: E) -> Int {{ switch e {{ {arms} default: -1 }} }}
        print(E.allCases.enumerated().filter {{ square($1) != $0 * $0 }}.map(\\.element).map(String.init(describing:)))"
    );
    assert_prints(&source, "[\"c4999\"]\n");
}

/// Past these sizes, derived members share their arms and their coding keys.
#[test]
fn derived_conformances_of_large_enums() {
    let payloads = lines(90, |n| format!("case c{n}{}", ["(Int)", "(x: Int)", "(String, Int)", ""][n % 4]));
    let plain = lines(600, |n| format!("case c{n}"));
    let source = format!(
        "import Foundation
        enum E: Hashable, Comparable {{ {payloads} }}
        let all: [E] = [.c0(1), .c0(2), .c1(x: 1), .c2(\"a\", 2), .c2(\"b\", 1), .c3, .c4(1), .c86(\"a\", 2)]
        print(all.reversed().sorted() == all, Set(all + all).count, all.map {{ e in all.count {{ $0 == e }} }}.max()!)
        enum Plain: Codable {{ {plain} case other(Int) }}
        let data = try JSONEncoder().encode([Plain.c7, .other(1)])
        print(String(decoding: data, as: UTF8.self), try JSONDecoder().decode([Plain].self, from: data).map {{ \"\\($0)\" }})"
    );
    assert_prints(&source, "true 8 1\n[{\"c7\":{}},{\"other\":{\"_0\":1}}] [\"c7\", \"other(1)\"]\n");
}

#[test]
fn top_level_code_that_awaits_a_thousand_functions() {
    let functions =
        lines(1200, |n| format!("func f{n}(_ x: Int) async -> Int {{ await Task.yield(); return x + {n} }}"));
    let calls = lines(1200, |n| format!("sum = await f{n}(sum)"));
    assert_prints(&format!("{functions}var sum = 0\n{calls}print(sum)"), "719400\n");
}

#[test]
fn expressions_of_thousands_of_terms() {
    let products = joined(2000, " + ", |n| format!("one * {n}"));
    let arrays = joined(2000, " + ", |n| format!("[one, {n}]"));
    let defaults = joined(2000, " ?? ", |_| "none".to_owned());
    let tests = joined(2000, " || ", |n| format!("{n} > 1998.5"));
    let halves = joined(2000, " + ", |_| "1 / 2".to_owned());
    let larger = joined(2000, " + ", |n| format!("max({n}, 1999)"));
    let source = format!(
        "{ONE}let none = Int(\"\"), halves: Double = {halves}
        print({products}); print(({arrays}).count); print({defaults} ?? 5); print(halves)
        let isAnyTrue: Bool = {tests}; print(isAnyTrue)
        let typedByContext: Double? = {larger}; print(typedByContext!)"
    );
    assert_prints(&source, "1999000\n4000\n5\n1000.0\ntrue\n3998000.0\n");
}

#[test]
fn ten_million_nodes_are_freed() {
    let source = "
        final class Node { var next: Node?; init(_ next: Node?) { self.next = next }; deinit { freed += 1 } }
        indirect enum List { case end, link(List, Node?) }
        var freed = 0, head: Node?, list = List.link(.end, Node(nil))
        for _ in 0..<10_000_000 { head = Node(head) }
        head = nil
        for _ in 0..<10_000_000 { list = .link(list, nil) }
        list = .end
        print(freed)";
    let folder = Folder::with(&[("main.swift", source)]);
    for level in ["-Onone", "-O"] {
        assert_eq!(printed(folder.apus(&["run", level, "main.swift"])), "10000001\n");
    }
}

#[test]
fn deep_nesting_is_refused() {
    for (start, open, middle, close) in [
        ("let a = ", "(", "1", ")"),
        ("let a = ", "[", "1", "]"),
        ("let a = ", "{", "1", "}"),
        ("let a = ", "\"\\(", "1", ")\""),
        ("let a: ", "Array<", "Int", ">"),
        ("let ", "(", "a", ")"),
    ] {
        let source = format!("{start}{}{middle}{}", open.repeat(10_000), close.repeat(10_000));
        assert_refused(&source, "512 levels");
    }
}

#[test]
fn types_that_double_are_refused() {
    // `#` is the number of a step, and `@` that of the one before.
    let doubling = |first: &str, step: &str, last: &str| {
        let steps = lines(63, |n| step.replace('#', &(n + 1).to_string()).replace('@', &n.to_string()));
        format!("{first}\n{steps}{last}")
    };
    let associated = "protocol P { associatedtype A }; struct T0: P { typealias A = Int }
        struct Twice<T: P>: P { typealias A = (T.A, T.A) }";
    for source in [
        doubling("typealias T0 = Int", "typealias T# = (T@, T@)", "var a: T63?"),
        doubling("let a0 = 1", "let a# = (a@, a@)", "print(a63)"),
        doubling("func f() { let a0 = 1", "let a# = (a@, a@)", "print(a63) }"),
        doubling("let a0 = 1", "let a# = [a@: a@]", "print(a63)"),
        doubling("func f0() -> some Any { 1 }", "func f#() -> some Any { (f@(), f@()) }", "print(f63())"),
        doubling("class C0<T> { var t: T? }", "class C#<T>: C@<(T, T)> {}", "print(C63<Int>().t == nil)"),
        doubling(associated, "typealias T# = Twice<T@>", "var a: T63.A?"),
        doubling("struct S0<T> { var a, b: T }", "struct S#<T> { var a: S@<S@<T>> }", ""),
        format!("func f<T>(_ x: T) -> (T, T) {{ (x, x) }}\nlet a = {}1{}", "f(".repeat(63), ")".repeat(63)),
    ] {
        assert_refused(&source, "10000 parts");
    }
    let fields = doubling("struct S0 { var a = 1 }", "struct S# { var a = S@(), b = S@() }", "print(S63())");
    assert_refused(&fields, "64 MiB");
    assert_refused(&format!("print(InlineArray<{}, Int>(repeating: 0)[0])", i64::MAX), "64 MiB");
}

#[test]
fn a_switch_that_is_too_hard_to_decide_is_refused() {
    // Each case fixes three of sixty flags.
    let mut seed = 1u64;
    let mut cases = String::new();
    for _ in 0..400 {
        let mut patterns = ["_"; 60];
        while patterns.iter().filter(|&&pattern| pattern != "_").count() < 3 {
            seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
            patterns[(seed >> 33) as usize % 60] = if seed >> 63 == 0 { "true" } else { "false" };
        }
        cases += &format!("case ({}): break\n", patterns.join(", "));
    }
    let flags = ["Bool"; 60].join(", ");
    assert_refused(
        &format!("func f(_ flags: ({flags})) {{\nswitch flags {{\n{cases}}} }}"),
        "100000000 steps",
    );
}

#[test]
fn a_file_past_the_limit_is_refused() {
    let folder = Folder::with(&[]);
    File::create(folder.path("main.swift")).unwrap().set_len((1 << 30) + 1).unwrap();
    assert_one_line(folder.apus(&["check", "main.swift"]), "1 GiB");
}

#[test]
fn code_that_doubles_at_each_step() {
    let inlined = lines(40, |n| {
        format!("@inline(__always) func f{}(_ x: Int) -> Int {{ x < 0 ? x : f{n}(f{n}(x)) }}", n + 1)
    });
    assert_prints(&format!("{ONE}func f0(_ x: Int) -> Int {{ x }}\n{inlined}print(f40(-one))"), "-1\n");

    let generic = lines(40, |n| {
        format!(
            "func f{}<T>(_ x: T, _ n: Int) -> Int {{ n > 0 ? f{n}(A(x: x), n) + 1 : f{n}(B(x: x), n) }}",
            n + 1
        )
    });
    let types =
        "struct A<T> { let x: T }; struct B<T> { let x: T }; func f0<T>(_ x: T, _ n: Int) -> Int { 0 }";
    assert_eq!(run(&format!("{ONE}{types}\n{generic}print(f40(1, one))"), &[]), "40\n");

    let (opening, closing) = ("do { defer { ".repeat(40), " }; try fail() } catch {} ".repeat(40));
    assert_refused(
        &format!("func fail() throws {{}}\nfunc f() {{ {opening}print(1){closing} }}"),
        "20000 ways",
    );
}
