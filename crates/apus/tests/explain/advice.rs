//! Each kind of advice is given, and following it lowers the count that it was given for.

use crate::Program;

/// `edits` follow the advice, whose text contains `advice`. The count must fall at least tenfold.
#[track_caller]
fn follow(
    make: impl Fn(&dyn Fn(&str) -> String) -> Program,
    options: &[&str],
    advice: &str,
    edits: &[(&str, &str)],
    kind: &str,
) {
    let before = make(&str::to_owned).measure(options);
    let advises = |site: &serde_json::Value| {
        site["kind"] == kind && site["advice"].as_str().is_some_and(|text| text.contains(advice))
    };
    assert!(
        before.json["sites"].as_array().unwrap().iter().any(advises),
        "no such advice in {:#}",
        before.json
    );
    let edit = |text: &str| edits.iter().fold(text.to_owned(), |text, (old, new)| text.replace(old, new));
    let (before, after) = (before.total(kind), make(&edit).measure(options).total(kind));
    assert!(after * 10 < before, "{kind} went from {before} to {after}");
}

#[track_caller]
fn follow_in(source: &str, options: &[&str], advice: &str, edits: &[(&str, &str)], kind: &str) {
    follow(|edit| Program::new(&edit(source)), options, advice, edits, kind);
}

const SHAPES: &str = "protocol Shape { func area() -> Int }
    struct Square: Shape { var side: Int; func area() -> Int { side * side } }
    struct Frame: Shape { var a, b, c, d: Int; func area() -> Int { a * b - c * d } }
    ";

#[test]
fn a_generic_for_an_existential_parameter() {
    let source = SHAPES.to_owned()
        + "@inline(never) func double(_ shape: any Shape) -> Int { shape.area() * 2 }
        print((0..<1000).reduce(0) { $0 + double(Square(side: $1)) + double(Frame(a: $1, b: 2, c: 1, d: 1)) })";
    follow_in(&source, &[], "generic parameter", &[("any Shape", "some Shape")], "witness_call");
}

#[test]
fn a_generic_for_an_existential_field() {
    let source = SHAPES.to_owned()
        + "struct Tile { let shape: any Shape }
        let tiles = (0..<1000).map { Tile(shape: Frame(a: $0, b: 2, c: 1, d: 1)) }
        print(tiles.reduce(0) { $0 + $1.shape.area() }, Tile(shape: Square(side: 1)))";
    let edits = [("struct Tile { let shape: any Shape }", "struct Tile<S: Shape> { let shape: S }")];
    follow_in(&source, &[], "generic parameter", &edits, "existential_box");
}

#[test]
fn a_struct_for_a_class() {
    let source = "final class Point { let x: Int; init(x: Int) { self.x = x } }
        let points = (0..<1000).map { Point(x: $0) }
        print(points.reduce(0) { $0 + $1.x })";
    follow_in(source, &[], "make `Point` a struct", &[("final class", "struct")], "allocation");
}

#[test]
fn final_or_private_for_a_class_without_overrides() {
    let source = "class Meter { var total = 0; func add(_ n: Int) { total += n } }
        @inline(never) private func fill(_ meter: Meter) { for n in 0..<1000 { meter.add(n) } }
        fill(Meter())";
    for restricted in ["final class", "private class"] {
        follow_in(source, &["--scope", "file"], "`final`", &[("class", restricted)], "vtable_call");
    }
}

#[test]
fn a_struct_for_an_interpolated_key() {
    let source = "struct Key: Hashable { let row, column: Int }
        var seen: [String: Int] = [:]
        for n in 0..<1000 {
            let key = \"the cell in row \\(n % 3) and column \\(n % 5)\"
            seen[key, default: 0] += 1
        }
        print(seen.count)";
    let edits = [
        ("[String: Int]", "[Key: Int]"),
        ("\"the cell in row \\(n % 3) and column \\(n % 5)\"", "Key(row: n % 3, column: n % 5)"),
    ];
    follow_in(source, &[], "`Hashable` struct", &edits, "allocation");
}

#[test]
fn an_enum_for_a_string() {
    let source = "enum Kind { case document }
        struct Attachment { let kind: String; var size = 0 }
        @inline(never) func repeated(_ attachment: Attachment) -> [Attachment] { (0..<1000).map { _ in attachment } }
        print(repeated(Attachment(kind: \"application/octet-stream\")).count)";
    let edits = [("kind: String", "kind: Kind"), ("\"application/octet-stream\"", ".document")];
    follow_in(source, &["-Onone"], "use an enum for `Attachment.kind`", &edits, "retain");
}

#[test]
fn fewer_references_in_a_struct_that_is_often_copied() {
    let fields: String =
        (0..24).map(|index| format!("let list{index} = [CommandLine.arguments.count]\n")).collect();
    let source = format!(
        "struct Lists {{ {fields} }}
        struct Record {{ var lists = Lists(), id = 0 }}
        @inline(never) func repeated(_ record: Record) -> [Record] {{ (0..<1000).map {{ _ in record }} }}
        print(repeated(Record()).count)"
    );
    follow_in(
        &source,
        &["-Onone"],
        "keep them in one class",
        &[("struct Lists", "final class Lists")],
        "retain",
    );
}

#[test]
fn inlinable_for_a_generic_function_in_another_module() {
    let main = "import Tools\nprint((0..<1000).reduce(0) { larger($0, $1) })";
    let tools = "public func larger<T: Comparable>(_ a: T, _ b: T) -> T { a < b ? b : a }";
    let make =
        |edit: &dyn Fn(&str) -> String| Program::new(main).with_file("Tools/larger.swift", &edit(tools));
    let options = ["--scope", "module", "--module", "Tools=Tools"];
    let reason = make(&str::to_owned).report(&options).reasons("larger(", "shared_generic_call");
    assert!(reason.contains("the body is in another module and not `@inlinable`"), "{reason}");
    follow(make, &options, "`@inlinable`", &[("public", "@inlinable public")], "shared_generic_call");
}
