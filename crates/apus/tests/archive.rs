//! Code that an earlier build has checked is loaded, and gives what checking it again would give.

#[allow(dead_code, reason = "each test program uses a part of it")]
mod common;

use std::fs;
use std::process::{Command, Stdio};

use common::{Folder, complaint, printed};

const KIT: &str = r#"
open class Counter {
    open var step = 1
    public init() {}
    public func advance(_ value: Int) -> Int { value + step }
}
public struct Tag: Codable, Hashable { public var text = "tag"; public init() {} }
public enum Suit: String, CaseIterable { case hearts, spades }
public struct Plain { public init() {} }
func kind<T>(_ value: T) -> String { "any" }
func kind<T: Error>(_ value: T) -> String { "error" }
public func kindOfPlain() -> String { kind(Plain()) }
public func evens(below limit: Int = 7) -> some Sequence<Int> { (0..<limit).lazy.filter { $0 % 2 == 0 } }
public func describeLocal() -> String {
    struct Local: Equatable { var number = 3; func twice() -> Int { number * 2 } }
    func wrap<T>(_ value: T) -> [T] { [value] }
    var unchanged = Local()
    return "\(wrap(unchanged.twice())) \(unchanged == Local()) \(#line)"
}
"#;

const BUILD: [&str; 6] = ["build", "main.swift", "--module", "Kit=kit", "-o", "program"];

fn folder() -> Folder {
    Folder::with(&[("kit/kit.swift", KIT)])
}

/// The executable, and the warnings.
#[track_caller]
fn built(folder: &Folder, mut command: Command) -> (Vec<u8>, String) {
    let warnings = complaint(command.output().unwrap(), 0);
    (fs::read(folder.path("program")).unwrap(), warnings)
}

/// What a program prints, which must be built the same with the folder's cache as with none.
#[track_caller]
fn output_of(folder: &Folder, main: &str) -> String {
    folder.write("main.swift", &format!("import Kit\n{main}"));
    let mut uncached = folder.command(&BUILD);
    uncached.env("APUS_CACHE_SIZE", "0");
    let (expected, found) = (built(folder, uncached), built(folder, folder.command(&BUILD)));
    assert!(found.1.contains("'unchanged'") && found.1 == expected.1, "{}", found.1);
    assert!(found.0 == expected.0, "the executables differ");
    printed(Command::new(folder.path("program")).output().unwrap())
}

#[test]
fn an_empty_cache_a_warm_one_and_none_give_the_same_bytes() {
    let (folder, uses) =
        (folder(), "print(Array(evens()), describeLocal(), Suit.allCases, Set([Tag()]).count)");
    for main in
        [uses.to_string(), format!("struct First {{ var a = [1: 2.5] }}\n_ = First().a.keys.max()\n{uses}")]
    {
        assert_eq!(
            output_of(&folder, &main),
            "[0, 2, 4, 6] [6] true 18 [Kit.Suit.hearts, Kit.Suit.spades] 1\n"
        );
    }
}

#[test]
fn what_a_program_adds_to_a_module_does_not_reach_other_programs() {
    let (folder, show) = (folder(), "print(counter.advance(1), kindOfPlain())");
    let plain = format!("let counter = Counter()\n{show}");
    let subclass = "class Fast: Counter { override var step: Int { get { 10 } set {} } }";
    assert_eq!(output_of(&folder, &plain), "2 any\n");
    assert_eq!(output_of(&folder, &format!("{subclass}\nlet counter = Fast()\n{show}")), "11 any\n");
    let local =
        format!("func make() -> Counter {{ {subclass}; return Fast() }}\nlet counter = make()\n{show}");
    assert_eq!(output_of(&folder, &local), "11 any\n");
    output_of(&folder, &format!("extension Plain: Error {{}}\n{plain}"));
    assert_eq!(output_of(&folder, &format!("{plain}\n")), "2 any\n");
}

#[test]
fn the_library_is_the_same_with_and_without_foundation() {
    let (folder, uses) =
        (folder(), "print(withVaList([1, 2.5]) { _ in Array(evens()) }, \"a b\".split(separator: \" \"))");
    for main in [format!("import Foundation\n{uses}"), uses.to_string()] {
        assert_eq!(output_of(&folder, &main), "[0, 2, 4, 6] [\"a\", \"b\"]\n");
    }
}

#[test]
fn a_module_with_errors_is_checked_every_time() {
    let folder = folder();
    folder.write("kit/flow.swift", "func unreached() -> Int { let never: Int; return never }");
    for main in ["import Kit", "import Kit\nprint(1)"] {
        folder.write("main.swift", main);
        assert!(complaint(folder.apus(&BUILD), 1).contains("'never'"));
    }
}

#[test]
fn builds_may_add_to_the_same_modules_at_once() {
    let folder = folder();
    let mains = ["print(describeLocal())", "print(Array(evens()))", "print(Suit(rawValue: \"hearts\")!)"];
    let start = |(index, main)| {
        let name = format!("{index}.swift");
        folder.write(&name, &format!("import Kit\n{main}"));
        let mut command = folder.command(&["build", &name, "--module", "Kit=kit", "--emit-sil"]);
        command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap()
    };
    let builds: Vec<_> = mains.iter().enumerate().map(start).collect();
    builds.into_iter().for_each(|mut build| assert!(build.wait().unwrap().success()));
    assert_eq!(output_of(&folder, &mains.join("\n")), "[6] true 18\n[0, 2, 4, 6]\nhearts\n");
}
