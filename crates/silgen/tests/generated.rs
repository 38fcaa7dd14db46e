//! What the generated SIL does without: copies, boxes, dispatch and repeated tests. And the warnings.

use std::thread;

use apus_driver::{Compiler, Listing, Options, stack_bytes};

/// The verified SIL of a program, and its diagnostics.
fn compile(source: &str) -> (String, String) {
    let source = source.to_owned();
    let run = move || {
        let mut options = Options::default();
        options.debug.verifies = true;
        let mut compiler = Compiler::new(options);
        compiler.add_source("main.swift", &source);
        let sil = compiler.listing(Listing::GeneratedSil);
        let diagnostics = compiler.take_diagnostics(false);
        (sil.unwrap_or_else(|_| panic!("{diagnostics}")), diagnostics)
    };
    thread::Builder::new().stack_size(stack_bytes()).spawn(run).unwrap().join().unwrap()
}

/// How often `text` occurs in the function of that name.
fn count(sil: &str, function: &str, text: &str) -> usize {
    let header = format!("func @\"{function}\"");
    let start = sil.find(&header).unwrap_or_else(|| panic!("no {function} in\n{sil}"));
    let body = sil[start..].split("\n}").next().unwrap_or_default();
    body.matches(text).count()
}

#[test]
fn a_read_copies_only_what_may_change_meanwhile() {
    let (sil, _) = compile(
        "final class Node { var next: Node?; var size = 0; let names = [String]() }
        func take(_ names: [String], _ extra: Int) {}
        func chain(node: Node) -> Int { node.next!.next!.size }
        func constant(node: Node) { let names = node.names; take(names, 0) }
        func quiet(list: inout [String]) { take(list, 0) }
        func changed(list: inout [String]) { take(list, list.removeLast().count) }",
    );
    let copies = |function| count(&sil, function, "destroy");
    assert_eq!([copies("chain(node:)"), copies("constant(node:)"), copies("quiet(list:)")], [0, 0, 0]);
    assert_eq!(count(&sil, "changed(list:)", "load_copy"), 1);
}

#[test]
fn only_a_changed_variable_that_escapes_is_boxed() {
    let (sil, _) = compile(
        "func lent() -> Int { var sum = 0; [1].forEach { sum += $0 }; return sum }
        func constant(n: Int) -> () -> Int { let kept = n; return { kept } }
        func counter() -> () -> Int { var n = 0; return { n += 1; return n } }",
    );
    let boxes = |function| count(&sil, function, "alloc_box");
    assert_eq!([boxes("lent()"), boxes("constant(n:)"), boxes("counter()")], [0, 0, 1]);
}

#[test]
fn a_property_is_dispatched_only_if_something_overrides_it() {
    let (sil, _) = compile(
        "class Base { var plain = 0; var watched = 0 }
        class Derived: Base { override var watched: Int { didSet {} } }
        func plain(object: Base) -> Int { object.plain }
        func watched(object: Base) -> Int { object.watched }",
    );
    assert_eq!([count(&sil, "plain(object:)", "call"), count(&sil, "watched(object:)", "call")], [0, 1]);
}

#[test]
fn the_cases_of_an_enum_share_one_switch() {
    let (sil, _) = compile(
        "enum Shape { case dot, line(String), box(Int, Int) }
        func area(shape: Shape) -> Int {
            switch shape {
            case .box(0, _): 0
            case .line(let name): name.count
            case .box(let width, let height): width * height
            case .dot: 1
            }
        }",
    );
    assert_eq!([count(&sil, "area(shape:)", "switch_enum"), count(&sil, "area(shape:)", "copy")], [1, 0]);
}

#[test]
fn many_exits_share_their_cleanups() {
    const GUARDS: usize = 200;
    let guards =
        (0..GUARDS).map(|index| format!("guard let s{index} = next() else {{ return }}; use(s{index})\n"));
    let (sil, _) = compile(&format!(
        "func next() -> String? {{ nil }}\nfunc use(_: String) {{}}\nfunc run() {{\n{}}}",
        guards.collect::<String>()
    ));
    assert!(count(&sil, "run()", "destroy") < 4 * GUARDS);
}

#[test]
fn what_is_unused_gets_a_warning() {
    let source = "func value() -> Int { 1 }
        @discardableResult func ignorable() -> Int { 1 }
        func run(parameter: Int) {
            let unused = 1 // warns
            var unchanged = 2 // warns
            var unread = 3 // warns
            unread = unchanged
            value() // warns
            ignorable()
            _ = value()
            for index in 0..<2 {} // warns
            do { try [1].forEach { _ in throw Stop() } } catch {}
            fatalError()
            print(1) // warns
        }
        struct Stop: Error {}";
    let (_, diagnostics) = compile(source);
    let line_number = |line: &str| line.strip_prefix("main.swift:")?.split(':').next()?.parse().ok();
    let warned: Vec<usize> = diagnostics.lines().filter_map(line_number).collect();
    let marked = (1..).zip(source.lines()).filter(|(_, line)| line.ends_with("// warns"));
    assert_eq!(warned, marked.map(|(number, _)| number).collect::<Vec<usize>>(), "{diagnostics}");
}
