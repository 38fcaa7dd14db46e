//! Swift packages as a user meets them. Git dependencies are repositories in the test's own folder.

mod common;

use std::fs;
use std::process::{Command, Output, Stdio};

use common::{Folder, assert_one_line, complaint, printed};

/// `body` is the arguments of `Package` after its name.
fn manifest(name: &str, body: &str) -> String {
    format!(
        "// swift-tools-version: 6.1\nimport PackageDescription\nlet package = Package(name: \"{name}\", {body})\n"
    )
}

/// A library package with one module of the same name.
fn write_library(folder: &Folder, name: &str, dependency: Option<(&str, &str)>, source: &str) {
    let (package, product) = match dependency {
        Some((other, requirement)) => (git_dependency(folder, other, requirement), format!("\"{other}\"")),
        None => Default::default(),
    };
    let body = format!(
        "products: [.library(name: \"{name}\", targets: [\"{name}\"])], dependencies: [{package}], \
         targets: [.target(name: \"{name}\", dependencies: [{product}])]"
    );
    folder.write(&format!("{name}/Package.swift"), &manifest(name, &body));
    folder.write(&format!("{name}/Sources/{name}/{name}.swift"), source);
}

/// An executable package in `App` that prints `expression`. Each dependency has a product of its name.
fn write_app(folder: &Folder, dependencies: &[(&str, String)], expression: &str) {
    let packages: Vec<&str> = dependencies.iter().map(|(_, declaration)| declaration.as_str()).collect();
    let names: Vec<&str> = dependencies.iter().map(|(name, _)| *name).collect();
    let body = format!(
        "dependencies: [{}], targets: [.executableTarget(name: \"App\", dependencies: {names:?})]",
        packages.join(", ")
    );
    let imports: String = names.iter().map(|name| format!("import {name}\n")).collect();
    folder.write("App/Package.swift", &manifest("App", &body));
    folder.write("App/Sources/App/main.swift", &format!("{imports}print({expression})\n"));
}

fn git_dependency(folder: &Folder, name: &str, requirement: &str) -> String {
    format!(".package(url: \"file://{}\", {requirement})", folder.path(name).display())
}

fn release(folder: &Folder, name: &str, tag: &str) {
    let steps: [&[&str]; 4] = [&["init", "-b", "main"], &["add", "."], &["commit", "-m", tag], &["tag", tag]];
    for step in steps {
        let mut git = Command::new("git");
        git.args(["-c", "user.name=test", "-c", "user.email=test@example.com"]).args(step);
        printed(git.env("GIT_CONFIG_GLOBAL", "/dev/null").current_dir(folder.path(name)).output().unwrap());
    }
}

/// Releases a library `Core` whose `version` is its tag.
fn release_core(folder: &Folder, tags: &[&str]) {
    for tag in tags {
        write_library(folder, "Core", None, &format!("public let version = \"{tag}\"\n"));
        release(folder, "Core", tag);
    }
}

fn run_app(folder: &Folder) -> Output {
    folder.apus(&["run", "App"])
}

#[test]
fn a_new_library_passes_its_tests_and_a_broken_one_does_not() {
    let folder = Folder::with(&[]);
    printed(folder.apus(&["init", "--name", "Greeter"]));
    assert_eq!(folder.names(), [".gitignore", "Package.swift", "Sources", "Tests"]);
    assert_one_line(folder.apus(&["init"]), "exists already");
    assert!(printed(folder.apus(&["test"])).ends_with("1 passed, 0 failed\n"));

    folder.write(
        "Sources/Greeter/Greeter.swift",
        "public func greeting(for name: String) -> String { name }\n",
    );
    let failing = folder.apus(&["test", "--xunit-output", "report.xml"]);
    assert_eq!(failing.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&failing.stdout).ends_with("0 passed, 1 failed\n"));
    assert!(fs::read_to_string(folder.path("report.xml")).unwrap().contains("<failure"));
    assert!(printed(folder.apus(&["test", "--list", "--filter", "greets"])).contains("greetsByName"));
}

#[test]
fn tests_may_import_and_run_an_executable() {
    let tests = r#"import Foundation
        import Testing
        @testable import Tool
        @Test func answer() throws {
            try Process.run(Bundle.main.bundleURL.appendingPathComponent("Tool"), arguments: []).waitUntilExit()
            #expect(Tool.answer == 42)
        }"#;
    let targets = r#"targets: [.executableTarget(name: "Tool"), .testTarget(name: "ToolTests", dependencies: ["Tool"])]"#;
    let folder = Folder::with(&[
        ("Package.swift", &manifest("Tool", targets)),
        (
            "Sources/Tool/Tool.swift",
            "@main struct Tool { static let answer = 42; static func main() { print(answer) } }\n",
        ),
        ("Tests/ToolTests/Answer.swift", tests),
    ]);
    assert_eq!(printed(folder.apus(&["test"])), "42\n1 passed, 0 failed\n");
}

#[test]
fn a_test_class_needs_no_import_of_its_own_and_sees_past_what_xctest_hides() {
    let base = "import XCTest\nclass Base: XCTestCase { func expect(_ holds: Bool) { XCTAssert(holds) } }\n";
    let tests =
        "let error = 404\nfinal class Codes: Base { func testCode() async { expect(error == 404) } }\n";
    let folder = Folder::with(&[
        ("Package.swift", &manifest("Web", r#"targets: [.testTarget(name: "WebTests")]"#)),
        ("Tests/WebTests/Base.swift", base),
        ("Tests/WebTests/Codes.swift", tests),
    ]);
    assert_eq!(printed(folder.apus(&["test"])), "1 passed, 0 failed\n");
}

#[test]
fn builds_at_once_wait_for_each_other_and_an_unchanged_package_is_not_rebuilt() {
    let folder = Folder::with(&[]);
    printed(folder.apus(&["init", "--type", "executable", "--name", "Hello"]));
    let builds = [(); 2].map(|()| folder.command(&["run"]).stdout(Stdio::piped()).spawn().unwrap());
    for build in builds {
        assert_eq!(printed(build.wait_with_output().unwrap()), "Hello, world!\n");
    }
    let built = || fs::metadata(folder.path(".build/apus/debug/Hello")).unwrap().modified().unwrap();
    let first = built();
    printed(folder.apus(&["build"]));
    assert_eq!(built(), first);

    folder.write("Sources/Hello/main.swift", "print(CommandLine.arguments.dropFirst())\n");
    assert_eq!(printed(folder.apus(&["run", "Hello", "--", "changed"])), "[\"changed\"]\n");
}

#[test]
fn settings_traits_and_the_manifest_for_this_release_decide_what_is_compiled() {
    let body = r#"traits: [.default(enabledTraits: ["Loud"]), "Loud", "Extra"], targets: [
        .executableTarget(name: "my-tool", path: "Code", exclude: ["Broken.swift"], resources: [.embedInCode("two.bin")], swiftSettings: [
            .define("ON_LINUX", .when(platforms: [.linux])), .define("ON_MAC", .when(platforms: [.macOS])),
            .define("FAST", .when(configuration: .release)),
        ]),
        .target(name: "Unneeded"),
    ]"#;
    let flags = ["ON_LINUX", "ON_MAC", "FAST", "DEBUG", "SWIFT_PACKAGE", "Loud", "Extra", "LATE"];
    let source: String = flags
        .iter()
        .map(|flag| format!("#if {flag}\nprint(\"{flag}\", terminator: \" \")\n#endif\n"))
        .collect();
    let folder = Folder::with(&[
        ("Package.swift", "// swift-tools-version: 5.9\nthis is not chosen\n"),
        (
            "Package@swift-6.1.swift",
            &(manifest("Tool", body) + "package.targets[0].swiftSettings?.append(.define(\"LATE\"))\n"),
        ),
        ("Code/main.swift", &(source + "print(PackageResources.two_bin)\n")),
        ("Code/Broken.swift", "}"),
        ("Code/two.bin", "AB"),
        ("Sources/Unneeded/unneeded.c", ""),
    ]);
    assert_eq!(printed(folder.apus(&["run"])), "ON_LINUX DEBUG SWIFT_PACKAGE Loud LATE [65, 66]\n");
    let release = folder.apus(&["run", "-c", "release", "--traits", "Extra"]);
    assert_eq!(printed(release), "ON_LINUX FAST SWIFT_PACKAGE Extra LATE [65, 66]\n");
    printed(folder.apus(&["check"]));
    assert_one_line(folder.apus(&["run", "--traits", "Quiet"]), "no trait 'Quiet'");
    assert_one_line(folder.apus(&["run", "other"]), "no executable 'other'; it has my-tool");
}

#[test]
fn resources_are_found_through_the_bundle_of_their_module() {
    let body = r#"targets: [.executableTarget(name: "App", resources: [.process("Texts"), .copy("Data")])]"#;
    let source = r#"import Foundation
        for name in ["flat.txt", "Data/kept.txt"] {
            print(try String(contentsOfFile: Bundle.module.bundlePath + "/" + name, encoding: .utf8))
        }"#;
    let folder = Folder::with(&[
        ("Package.swift", &manifest("App", body)),
        ("Sources/App/main.swift", source),
        ("Sources/App/Texts/Deep/flat.txt", "processed"),
        ("Sources/App/Data/kept.txt", "copied"),
    ]);
    assert_eq!(printed(folder.apus(&["run"])), "processed\ncopied\n");
    folder.write("Sources/App/Data/kept.txt", "edited");
    assert_eq!(printed(folder.apus(&["run"])), "processed\nedited\n");
}

#[test]
fn the_newest_version_in_range_is_taken_and_then_stays_pinned() {
    let folder = Folder::with(&[]);
    release_core(&folder, &["1.0.0", "v1.1.0", "1.2.0-beta", "2.0.0"]);
    write_app(&folder, &[("Core", git_dependency(&folder, "Core", "from: \"1.0.0\""))], "version");
    assert_eq!(printed(run_app(&folder)), "v1.1.0\n");

    release_core(&folder, &["1.3.0"]);
    fs::remove_dir_all(folder.path("App/.build/apus/checkouts")).unwrap();
    assert_eq!(printed(run_app(&folder)), "v1.1.0\n");
    fs::remove_file(folder.path("App/Package.resolved")).unwrap();
    assert_eq!(printed(run_app(&folder)), "1.3.0\n");

    fs::remove_dir_all(folder.path("Core")).unwrap();
    assert_eq!(printed(run_app(&folder)), "1.3.0\n");
}

#[test]
fn a_version_is_given_up_for_one_that_suits_everybody() {
    let folder = Folder::with(&[]);
    release_core(&folder, &["1.0.0", "1.1.0"]);
    write_library(&folder, "Kit", Some(("Core", "exact: \"1.0.0\"")), "public let kit = 1\n");
    let kit = ("Kit", ".package(path: \"../Kit\")".to_owned());
    write_app(
        &folder,
        &[("Core", git_dependency(&folder, "Core", "from: \"1.0.0\"")), kit.clone()],
        "version, kit",
    );
    assert_eq!(printed(run_app(&folder)), "1.0.0 1\n");

    write_app(
        &folder,
        &[("Core", git_dependency(&folder, "Core", "from: \"1.1.0\"")), kit.clone()],
        "version, kit",
    );
    assert_one_line(run_app(&folder), "'App' needs 'core' 1.1.0..<2.0.0, but 'Kit' needs 'core' 1.0.0");

    write_app(&folder, &[("Core", git_dependency(&folder, "Core", "branch: \"main\"")), kit], "version, kit");
    assert_eq!(printed(run_app(&folder)), "1.1.0 1\n");
}

#[test]
fn a_missing_dependency_is_named_but_only_if_it_is_needed() {
    let folder = Folder::with(&[("App/Sources/App/main.swift", "print(1)\n")]);
    let gone = git_dependency(&folder, "Gone", "from: \"1.0.0\"");
    folder.write(
        "App/Package.swift",
        &manifest("App", &format!("dependencies: [{gone}], targets: [.executableTarget(name: \"App\")]")),
    );
    assert_eq!(printed(run_app(&folder)), "1\n");

    write_app(&folder, &[("Gone", gone)], "1");
    assert!(complaint(run_app(&folder), 1).contains("cannot fetch the dependency 'file://"));
    write_app(&folder, &[("Gone", ".package(path: \"../Gone\")".to_owned())], "1");
    assert_one_line(run_app(&folder), "'App' needs '../Gone', but there is no such folder");
}

#[test]
fn what_cannot_be_built_is_named() {
    let targets = r#"targets: [
        .executableTarget(name: "Loop", dependencies: ["A"]), .target(name: "A", dependencies: ["B"]), .target(name: "B", dependencies: ["A"]),
        .executableTarget(name: "UsesC", dependencies: ["Native"]), .target(name: "Native"),
        .executableTarget(name: "UsesMacro", dependencies: ["Magic"]), .macro(name: "Magic"),
        .executableTarget(name: "Typo", dependencies: ["Nothing"]), .executableTarget(name: "Homeless"),
    ]"#;
    let folder =
        Folder::with(&[("Package.swift", &manifest("Faults", targets)), ("Sources/Native/native.c", "")]);
    for target in ["Loop", "A", "B", "UsesC", "UsesMacro", "Typo"] {
        folder.write(&format!("Sources/{target}/code.swift"), "");
    }
    assert_one_line(folder.apus(&["run", "Loop"]), "cycle: A -> B -> A");
    assert_one_line(folder.apus(&["run", "UsesC"]), "'Native' of 'Faults' is written in C or C++");
    assert_one_line(folder.apus(&["run", "UsesMacro"]), "'Magic' of 'Faults' is a macro");
    assert_one_line(folder.apus(&["run", "Typo"]), "depends on 'Nothing'");
    assert_one_line(folder.apus(&["run", "Homeless"]), "'Homeless' has no folder");
    assert_one_line(folder.apus(&["run"]), "several executables");
    assert_one_line(folder.apus(&["test"]), "no test target");
}

#[test]
fn a_broken_manifest_says_why() {
    let folder = Folder::with(&[("Package.swift", "import PackageDescription\n")]);
    assert_one_line(folder.apus(&["build"]), "must begin with a line such as");
    folder.write("Package.swift", "// swift-tools-version: 7.0\n");
    assert_one_line(folder.apus(&["build"]), "has tools version 7.0");
    folder.write("Package.swift", &manifest("Broken", "colour: 1"));
    assert!(complaint(folder.apus(&["build"]), 1).contains("Package.swift:3:"));
    folder.write("Package.swift", "// swift-tools-version: 6.0\n");
    assert_one_line(folder.apus(&["build"]), "makes no package");
}

#[test]
fn a_package_declaration_is_hidden_from_other_packages() {
    let folder = Folder::with(&[]);
    write_library(&folder, "Kit", None, "package let secret = 1\n");
    write_app(&folder, &[("Kit", ".package(path: \"../Kit\")".to_owned())], "secret");
    assert!(complaint(run_app(&folder), 1).contains("'secret'"));
}
