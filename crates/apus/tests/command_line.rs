//! The `apus` command as a user meets it: good use, bad input, and a machine that lacks something.

mod common;

use std::fs;
use std::io::Write;
use std::os::unix::process::ExitStatusExt;
use std::process::{Command, Stdio};

use common::{Folder, assert_one_line, complaint, printed};

const HELLO: &str = "print(\"hello\")\n";

#[test]
fn the_whole_library_is_free_of_errors_and_warnings() {
    let output = Folder::with(&[]).apus(&["check", "--library"]);
    assert_eq!(String::from_utf8_lossy(&output.stderr), "");
    assert!(output.status.success());
}

#[test]
fn run_passes_on_arguments_and_input_and_leaves_no_file() {
    let folder = Folder::with(&[("echo.swift", "print(CommandLine.arguments.dropFirst(), readLine()!)")]);
    let mut command = folder.command(&["run", "echo.swift", "--", "-Onone", "two words"]);
    let mut child =
        command.env("TMPDIR", folder.path("")).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(b"typed\n").unwrap();
    assert_eq!(printed(child.wait_with_output().unwrap()), "[\"-Onone\", \"two words\"] typed\n");
    assert_eq!(folder.names(), ["echo.swift"]);
}

#[test]
fn run_ends_as_the_program_does() {
    let folder =
        Folder::with(&[("exits.swift", "import Glibc\nexit(7)"), ("traps.swift", "fatalError(\"no\")")]);
    assert_eq!(folder.apus(&["run", "exits.swift"]).status.code(), Some(7));
    assert!(folder.apus(&["run", "traps.swift"]).status.signal().is_some());
}

#[test]
fn build_names_the_executable_after_the_file() {
    let folder = Folder::with(&[("héllo there.swift", HELLO)]);
    printed(folder.apus(&["build", "héllo there.swift"]));
    assert_eq!(folder.names(), ["héllo there", "héllo there.swift"]);
    assert_eq!(printed(Command::new(folder.path("héllo there")).output().unwrap()), "hello\n");
}

#[test]
fn the_same_source_gives_the_same_bytes() {
    let folder = Folder::with(&[("a.swift", "print([3, 1, 2].sorted(), [\"key\": 1.5])")]);
    let build = || {
        printed(folder.command(&["build", "-O", "a.swift"]).env("APUS_CACHE_SIZE", "0").output().unwrap());
        fs::read(folder.path("a")).unwrap()
    };
    assert!(build() == build());
}

#[test]
fn the_spellings_of_swiftc_work() {
    let program = "struct Point {}\n#if LOUD && swift(>=6)\nprint(String(reflecting: Point.self))\n#endif";
    let folder = Folder::with(&[("a.swift", program)]);
    let flags =
        ["run", "-Osize", "-g", "-wmo", "-DLOUD", "-swift-version", "6", "-module-name", "Maps", "a.swift"];
    assert_eq!(printed(folder.apus(&flags)), "Maps.Point\n");
}

#[test]
fn listings_go_to_standard_output_or_a_file() {
    let folder = Folder::with(&[("a.swift", "func greet() { print(1) }\ngreet()")]);
    assert!(printed(folder.apus(&["build", "-emit-sil", "a.swift"])).contains("greet"));
    assert_eq!(printed(folder.apus(&["build", "-emit-ir", "a.swift", "-o", "a.ll"])), "");
    assert!(fs::read_to_string(folder.path("a.ll")).unwrap().contains("define "));
}

#[test]
fn an_error_shows_its_place_and_keeps_an_earlier_output() {
    let folder = Folder::with(&[("a.swift", "let a = 1\nlet b = (a +)\n"), ("out", "earlier")]);
    let message = complaint(folder.apus(&["build", "a.swift", "-o", "out"]), 1);
    assert!(message.starts_with("a.swift:2:13: error: "), "{message}");
    assert!(message.contains("| let b = (a +)\n"), "{message}");
    assert_eq!(fs::read_to_string(folder.path("out")).unwrap(), "earlier");
    assert_eq!(folder.names(), ["a.swift", "out"]);
}

#[test]
fn nesting_without_bound_is_an_error() {
    let folder =
        Folder::with(&[("a.swift", &format!("let a = {}1{}", "(".repeat(10_000), ")".repeat(10_000)))]);
    let message = complaint(folder.apus(&["check", "a.swift"]), 1);
    assert!(message.contains("nested") && message.lines().count() == 3, "{message}");
}

#[test]
fn an_input_that_cannot_be_read_gets_one_line() {
    let folder = Folder::with(&[("a.swift", HELLO)]);
    assert_one_line(folder.apus(&["run", "absent.swift"]), "'absent.swift': no such file");
    assert_one_line(folder.apus(&["check", "."]), "it is a folder");
    assert_one_line(folder.apus(&["check", "a.swift", "./a.swift"]), "given twice");
    assert_one_line(folder.apus(&["check", "--library", "Absent"]), "no module 'Absent'");
    assert_one_line(
        folder.command(&["check", "a.swift"]).env("APUS_LIBRARY", "absent").output().unwrap(),
        "'absent'",
    );
}

#[test]
fn cc_links_only_what_needs_it() {
    let from_static_library = "@_silgen_name(\"at_quick_exit\") func register(_: Int) -> Int32\n\
        if CommandLine.argc > 1 { _ = register(0) }\nprint(1)";
    let plain = "import Glibc\natexit { print(\"hello\") }";
    let folder = Folder::with(&[("plain.swift", plain), ("static.swift", from_static_library)]);
    assert_eq!(printed(folder.command(&["plain.swift"]).env("PATH", "").output().unwrap()), "hello\n");
    assert_eq!(printed(folder.apus(&["static.swift"])), "1\n");
}

#[test]
fn a_missing_tool_gets_one_line() {
    let folder = Folder::with(&[("a.swift", "@_silgen_name(\"absent\") func absent()\nabsent()")]);
    let build =
        |variable, value| folder.command(&["build", "-O", "a.swift"]).env(variable, value).output().unwrap();
    assert_one_line(build("PATH", folder.path("")), "cannot find 'cc'");
    assert_one_line(build("APUS_LLVM", folder.path("absent.so")), "APUS_LLVM");
    assert_eq!(folder.names(), ["a.swift"]);
}

#[test]
fn a_wrong_command_line_is_told_apart_from_a_wrong_program() {
    let folder = Folder::with(&[("a.swift", HELLO)]);
    assert!(complaint(folder.apus(&["build"]), 1).contains("there is no Package.swift"));
    assert!(complaint(folder.apus(&["build", "a.swift", "-swift-version", "3"]), 2).contains("4.2"));
    assert!(complaint(folder.apus(&["build", "a.swift", "-module-name", "a b"]), 2).contains("identifier"));
    assert!(complaint(folder.apus(&["build", "a.swift", "--disable-pass", "absent"]), 2).contains("absent"));
}

#[test]
fn a_module_is_checked_like_the_program() {
    let folder = Folder::with(&[("main.swift", "import A\n")]);
    fs::create_dir(folder.path("a")).unwrap();
    let arguments = ["check", "main.swift", "--module", "A=a"];
    assert!(complaint(folder.apus(&arguments), 1).contains("no Swift files in 'a'"));

    let inlinable = "func hidden() {}\n@inlinable public func shown() { hidden() }\n";
    fs::write(folder.path("a/a.swift"), inlinable).unwrap();
    assert!(
        complaint(folder.apus(&arguments), 1).starts_with("a/a.swift:2:34: error: 'hidden()' is internal")
    );

    fs::write(folder.path("a/a.swift"), format!("@usableFromInline {inlinable}")).unwrap();
    printed(folder.apus(&arguments));
    let overwrite = ["build", "main.swift", "--module", "A=a", "-o", "a/a.swift"];
    assert!(complaint(folder.apus(&overwrite), 1).contains("one of the source files"));
}

#[test]
fn modules_cannot_import_each_other_or_share_a_name() {
    let folder = Folder::with(&[("main.swift", "import A\n")]);
    for (module, text) in [("a", "import B\n"), ("b", "import A\n")] {
        fs::create_dir(folder.path(module)).unwrap();
        fs::write(folder.path(module).join("file.swift"), text).unwrap();
    }
    let check =
        |second| complaint(folder.apus(&["check", "main.swift", "--module", "A=a", "--module", second]), 1);
    assert!(check("B=b").contains("'B' cannot import 'A', which imports it"));
    assert!(check("A=b").contains("already a module named 'A'"));
}
