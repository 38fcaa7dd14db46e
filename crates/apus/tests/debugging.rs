//! Backtraces and debug information, from both back ends.

#[expect(dead_code, reason = "apus never fails here")]
mod common;

use std::collections::BTreeSet;
use std::fs;
use std::process::Command;

use gimli::{AttributeValue, EndianSlice, LittleEndian};
use object::{Object, ObjectSection};

use common::{Folder, complaint, printed};

const BACK_ENDS: [&str; 2] = ["cranelift", "llvm"];

const TRAPS: &str = "import Glibc
struct Stack {
    var items: [Int] = []
    mutating func pop() -> Int { items.removeLast() }
}
func drain(_ stack: inout Stack) -> Int { stack.pop() + 1 }
func down(_ n: Int) -> Int { n < 0 ? 0 : up(n + 1) &* 3 &+ up(n + 2) }
func up(_ n: Int) -> Int { down(n + 1) &* 5 &+ 1 }
if CommandLine.arguments.count == 1 {
    var stack = Stack()
    print(drain(&stack))
} else {
    var thread = pthread_t()
    pthread_create(&thread, nil, { _ in UnsafeMutableRawPointer(bitPattern: down(0)) }, nil)
    pthread_join(thread, nil)
}
";

const VARIABLES: &str = r#"struct Point { var x: Int; var name: String }
enum Shape { case circle(Double), square(side: Int), empty }
final class Node { var next: Node?; var weight = 1.5 }
func measure(_ count: Int, total: inout Int) async {
    let point = Point(x: count, name: "more than fifteen bytes")
    var shape = Shape.empty
    for step in 1...count {
        total += step
    }
    await Task.yield()
    shape = .square(side: total)
    let (node, words, ages, missing) = (Node(), ["a", "é"], ["b": [2, 3]], Int?.none)
    print(point, shape, node, words, ages, missing ?? 0)
}
var sum = 0
await measure(3, total: &sum)
"#;

fn build(folder: &Folder, flags: &[&str], back_end: &str) -> Vec<u8> {
    let arguments = ["build", "main.swift", "-o", "program", "--verify", "--back-end", back_end];
    printed(folder.apus(&[&arguments, flags].concat()));
    fs::read(folder.path("program")).unwrap()
}

#[test]
fn a_trap_prints_the_users_frames_and_folds_recursion_on_any_thread() {
    let folder = Folder::with(&[("main.swift", TRAPS)]);
    let stderr = |arguments: &[&str]| {
        String::from_utf8(Command::new(folder.path("program")).args(arguments).output().unwrap().stderr)
            .unwrap()
    };
    for (back_end, level) in BACK_ENDS.into_iter().flat_map(|it| [(it, "-Onone"), (it, "-O")]) {
        build(&folder, &[level], back_end);
        let expected = "main.swift:4: Fatal error: Can't remove last element from an empty collection\n\
                        Backtrace:\n  Stack.pop() at main.swift:4\n  drain(_:) at main.swift:6\n  main at main.swift:11\n";
        assert_eq!(stderr(&[]), expected, "{back_end} {level}");
        let overflow = stderr(&["overflow"]);
        let parts = ["Fatal error: Stack overflow\n", "up(_:) at main.swift:8", "(those 2 frames at least "];
        assert!(
            parts.iter().all(|part| overflow.contains(part)) && overflow.lines().count() < 9,
            "{overflow}"
        );
    }
}

/// Each variable as `name: Type`, and the lines of the line table.
fn described(executable: &[u8]) -> (BTreeSet<String>, BTreeSet<u64>) {
    let file = object::File::parse(executable).unwrap();
    let section = |id: gimli::SectionId| {
        let bytes = file.section_by_name(id.name()).map_or(Ok(&[][..]), |section| section.data());
        bytes.map(|bytes| EndianSlice::new(bytes, LittleEndian))
    };
    let dwarf = gimli::Dwarf::load(section).unwrap();
    let (mut variables, mut lines, mut headers) = (BTreeSet::new(), BTreeSet::new(), dwarf.units());
    while let Some(header) = headers.next().unwrap() {
        let unit = dwarf.unit(header).unwrap();
        if unit.name.is_none_or(|name| name.slice() != b"main.swift") {
            continue;
        }
        let name = |entry: &gimli::DebuggingInformationEntry<_>| {
            let name = dwarf.attr_string(&unit, entry.attr_value(gimli::DW_AT_name).unwrap()).unwrap();
            String::from_utf8_lossy(name.slice())
        };
        let mut entries = unit.entries();
        while let Some(entry) = entries.next_dfs().unwrap() {
            if let (Some(AttributeValue::UnitRef(ty)), Some(_)) =
                (entry.attr_value(gimli::DW_AT_type), entry.attr_value(gimli::DW_AT_location))
            {
                variables.insert(format!("{}: {}", name(entry), name(&unit.entry(ty).unwrap())));
            }
        }
        let mut rows = unit.line_program.clone().unwrap().rows();
        while let Some((_, row)) = rows.next_row().unwrap() {
            lines.extend(row.line().map(u64::from));
        }
    }
    (variables, lines)
}

#[test]
fn variables_and_lines_are_described_only_when_asked() {
    let folder = Folder::with(&[("main.swift", VARIABLES)]);
    for back_end in BACK_ENDS {
        let (variables, lines) = described(&build(&folder, &["-g"], back_end));
        for expected in
            ["count: Int", "point: Point", "step: Int", "words: [String]", "missing: Int?", "sum: Int"]
        {
            assert!(variables.contains(expected), "{back_end}: {expected} is not in {variables:?}");
        }
        assert!(
            [5, 6, 7, 8, 10, 11, 12, 13].iter().all(|line| lines.contains(line)),
            "{back_end}: {lines:?}"
        );
        assert_eq!(described(&build(&folder, &[], back_end)).0, BTreeSet::new());
    }
}

#[test]
fn the_number_of_threads_changes_no_byte() {
    let [one, many] =
        ["-j1", "-j4"].map(|jobs| build(&Folder::with(&[("main.swift", VARIABLES)]), &[jobs], "cranelift"));
    assert!(one == many);
}

#[test]
fn gdb_steps_by_line_and_shows_values() {
    if Command::new("gdb")
        .args(["-batch", "-ex", "python pass"])
        .output()
        .ok()
        .is_none_or(|it| !it.status.success())
    {
        return eprintln!("there is no gdb with Python to test with");
    }
    let folder = Folder::with(&[("main.swift", VARIABLES)]);
    let commands =
        ["break main.swift:12", "run", "next", "backtrace 1", "info locals", "print *node", "print sum"];
    for back_end in BACK_ENDS {
        build(&folder, &["-g"], back_end);
        let mut gdb = Command::new("gdb");
        gdb.args(["-batch", "-nx", "-iex", "set debuginfod enabled off", "-iex"]).env("LC_ALL", "C.UTF-8");
        gdb.arg(format!("add-auto-load-safe-path {}", folder.path("program").display()));
        gdb.args(commands.into_iter().flat_map(|command| ["-ex", command])).arg(folder.path("program"));
        let session = printed(gdb.output().unwrap());
        for expected in [
            "#0  measure (count=3, total=6) at main.swift:13",
            "13\t    print(point",
            r#"point = {x = 3, name = "more than fifteen bytes"}"#,
            "shape = .square = {6}",
            r#"words = {"a", "é"}"#,
            r#"ages = {["b"] = {2, 3}}"#,
            "missing = nil",
            "= {next = nil, weight = 1.5}",
            "$2 = 6",
        ] {
            assert!(session.contains(expected), "{back_end}: {expected} is not in\n{session}");
        }
        assert!(!session.contains("step = "), "{session}");
    }
}

#[test]
fn valgrind_sees_a_use_after_free_and_nothing_else() {
    if Command::new("valgrind").arg("--version").output().is_err() {
        return eprintln!("there is no valgrind to test with");
    }
    let program = "var numbers = Array(0...CommandLine.arguments.count)
let first = numbers.withUnsafeBufferPointer { $0.baseAddress! }
print(numbers.map { [String($0): $0] })
if CommandLine.arguments.count > 1 { numbers = [] }
print(first[1])
";
    let folder = Folder::with(&[("main.swift", program)]);
    build(&folder, &["-g"], "cranelift");
    let mut valgrind = Command::new("valgrind");
    valgrind.args(["-q", "--error-exitcode=9"]).arg(folder.path("program")).env("APUS_SYSTEM_MALLOC", "1");
    printed(valgrind.output().unwrap());
    let report = complaint(valgrind.arg("dangle").output().unwrap(), 9);
    assert!(report.contains("Invalid read") && report.contains("main.swift:5"), "{report}");
}
