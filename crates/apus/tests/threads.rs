//! A program that is large enough to be checked on several threads gives what it gives on one.

#[allow(dead_code, reason = "each test program uses a part of it")]
mod common;

use std::fs;
use std::process::Command;

use common::{Folder, complaint, printed};

/// Each `N` becomes the number of the copy.
const UNIT: &str = r#"
class BaseN { var size = N; func area() -> Int { size * size } }
final class WideN: BaseN { override var size: Int { get { 2 } set {} } }
enum KindN: String, CaseIterable { case first, second }
func workN(_ values: [Int] = [N, 1]) -> Int {
    struct Pair: Hashable { var left = N; var seen: Int { log.count } }
    func twice<T>(_ value: T) -> [T] { [value, value] }
    var unchanged = Set(twice(Pair()))
    log.append(KindN.allCases.map(\.rawValue).joined())
    return values.reduce(0) { $0 + $1 } + unchanged.count + WideN().area() + Pair().seen
}
"#;

const COPIES: usize = 100;

/// `extra` goes both before and after the copies, so that it meets different threads.
fn program(extra: &str) -> Folder {
    let number = |text: &str, index: usize| text.replace('N', &index.to_string());
    let units: String = (0..COPIES).map(|index| number(UNIT, index)).collect();
    let (first, last) = (number(extra, 0), number(extra, 1));
    let main = "var log: [String] = []\nguard let start = Int(\"5\") else { fatalError() }\n";
    let end =
        "func late() -> Int { start + names.count }\nlet names = [\"a\"]\nprint(work0(), work99(), late())";
    Folder::with(&[("main.swift", &format!("{main}{first}{units}{last}\n{end}"))])
}

/// What is reported, which must be the same on one thread as on several, as must the executable.
#[track_caller]
fn built_on_any_threads(folder: &Folder, status: i32) -> String {
    let [one, several] = ["1", "3"].map(|jobs| {
        let mut command = folder.command(&["build", "main.swift", "--jobs", jobs]);
        let report = complaint(command.env("APUS_CACHE_SIZE", "0").output().unwrap(), status);
        (report, fs::read(folder.path("main")).ok())
    });
    assert_eq!(one.0, several.0);
    assert!(one.1 == several.1, "the executables differ");
    one.0
}

#[test]
fn the_executable_and_the_warnings_are_the_same() {
    let folder = program("");
    assert_eq!(built_on_any_threads(&folder, 0).matches("warning:").count(), COPIES);
    assert_eq!(printed(Command::new(folder.path("main")).output().unwrap()), "7 107 6\n");
}

#[test]
fn errors_are_the_same() {
    let mistakes = [
        "struct EndlessN { var inner: EndlessN? }\nfunc useN(_ it: EndlessN) -> EndlessN { it }",
        "enum CycleN { static let a = b; static let b = a }",
        "func flowN() -> Int { let unset: Int; return unset }",
    ];
    for mistake in mistakes {
        assert!(built_on_any_threads(&program(mistake), 1).matches("error:").count() >= 2, "{mistake}");
    }
}
