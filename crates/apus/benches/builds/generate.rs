//! Programs and packages of any length, made of numbered copies of `unit.swift`. All of their code is reached.

use std::path::Path;
use std::{fs, io};

const UNIT: &str = include_str!("unit.swift");

const SHARED: &str = "\
protocol Scored { var score: Int { get } }
struct Refusal: Error {}
func total(of parts: [any Scored]) -> Int { parts.reduce(0) { $0 &+ $1.score } }
func best<T: Scored>(_ parts: [T]) -> Int { parts.map(\\.score).max() ?? 0 }
";

const MANIFEST: &str = r#"// swift-tools-version: 6.0
import PackageDescription
let package = Package(
    name: "Bank", targets: [.target(name: "Bank"), .testTarget(name: "BankTests", dependencies: ["Bank"])])
"#;

const UNITS_IN_A_FILE: usize = 4;

/// The file of a package that is edited between builds.
pub const EDITED: &str = "Sources/Bank/Part0.swift";

fn unit(number: usize) -> String {
    UNIT.replace("_N_", &number.to_string())
}

pub fn program(lines: usize) -> String {
    let numbers = 0..lines / (UNIT.lines().count() + 1);
    let calls: String = numbers.clone().map(|number| format!("seed = work{number}(seed)\n")).collect();
    format!("{SHARED}{}var seed = 1\n{calls}print(seed)\n", numbers.map(unit).collect::<String>())
}

/// A library, with a test of three lines for each unit.
pub fn package(root: &Path, lines: usize) -> io::Result<()> {
    let write = |name: &str, text: &str| {
        let path = root.join(name);
        fs::create_dir_all(path.parent().unwrap_or(root)).and_then(|()| fs::write(path, text))
    };
    write("Package.swift", MANIFEST)?;
    write("Sources/Bank/Shared.swift", SHARED)?;
    let numbers: Vec<usize> = (0..lines / (UNIT.lines().count() + 3)).collect();
    for (part, numbers) in numbers.chunks(UNITS_IN_A_FILE).enumerate() {
        let units: String = numbers.iter().copied().map(unit).collect();
        write(&format!("Sources/Bank/Part{part}.swift"), &units)?;
        let test =
            |n| format!("    func test{n}() {{\n        XCTAssertGreaterThan(work{n}(3), {n})\n    }}\n");
        let tests: String = numbers.iter().map(test).collect();
        let class =
            format!("import Bank\nimport XCTest\nfinal class Part{part}Tests: XCTestCase {{\n{tests}}}\n");
        write(&format!("Tests/BankTests/Part{part}Tests.swift"), &class)?;
    }
    Ok(())
}
