//! A build with nothing changed compiles nothing, and every change is noticed.

#[allow(dead_code, reason = "each test program uses a part of it")]
mod common;

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use common::{Folder, complaint, printed};

/// Whether the command did any compiling, and what the program printed.
#[track_caller]
fn outcome(mut command: Command) -> (bool, String) {
    let output = command.arg("--timings").output().unwrap();
    (String::from_utf8_lossy(&output.stderr).contains("\nparse "), printed(output))
}

fn compiled(text: &str) -> (bool, String) {
    (true, text.to_string())
}

fn reused(text: &str) -> (bool, String) {
    (false, text.to_string())
}

/// An edit that neither the size nor the modification time gives away.
fn edit_unseen(path: &Path, old: &str, new: &str) {
    let (text, modified) = (fs::read_to_string(path).unwrap(), path.metadata().unwrap().modified().unwrap());
    assert!(text.contains(old) && old.len() == new.len());
    fs::write(path, text.replace(old, new)).unwrap();
    File::open(path).unwrap().set_modified(modified).unwrap();
}

fn entries(folder: &Folder) -> Vec<PathBuf> {
    let files = fs::read_dir(folder.cache.path().join("apus-entries")).unwrap();
    files.map(|entry| entry.unwrap().path()).filter(|path| !path.ends_with("tally")).collect()
}

fn copy(from: &Path, to: &Path) {
    assert!(Command::new("cp").arg("-R").args([from, to]).status().unwrap().success());
}

#[test]
fn a_change_to_a_source_its_path_or_a_module_is_noticed() {
    let main = "import Extra\nprint(1, extra, #filePath)";
    let folder =
        Folder::with(&[("a.swift", main), ("x/a.swift", main), ("extra/e.swift", "public let extra = 5")]);
    let run = |file| outcome(folder.command(&["run", file, "--module", "Extra=extra"]));
    assert_eq!(run("a.swift"), compiled("1 5 a.swift\n"));
    assert_eq!(run("a.swift"), reused("1 5 a.swift\n"));
    assert_eq!(run("x/a.swift"), compiled("1 5 x/a.swift\n"));
    edit_unseen(&folder.path("a.swift"), "1", "2");
    assert_eq!(run("a.swift"), compiled("2 5 a.swift\n"));
    edit_unseen(&folder.path("extra/e.swift"), "5", "6");
    assert_eq!(run("a.swift"), compiled("2 6 a.swift\n"));
    folder.write("extra/more.swift", "let broken: Int");
    complaint(folder.apus(&["run", "a.swift", "--module", "Extra=extra"]), 1);
}

#[test]
fn every_flag_that_shapes_the_program_is_noticed() {
    let folder = Folder::with(&[("a.swift", "@main enum Program { static func main() {} }")]);
    let compiles = |flags: &str| {
        let mut command = folder.command(&["build", "a.swift"]);
        command.args(flags.split_whitespace());
        outcome(command).0
    };
    let flags = "|-O|-Osize|-g|--back-end llvm|-DA|-DB|-module-name Other|-parse-as-library|-swift-version 6|--scope file|\
        --no-specialize|-enable-upcoming-feature ExistentialAny|-default-isolation MainActor|--verify";
    flags.split('|').for_each(|flags| assert!(compiles(flags), "{flags}"));
    assert!(!compiles("") && !compiles("-DA --jobs 3"));
}

#[test]
fn a_change_to_the_library_is_noticed() {
    let folder = Folder::with(&[("a.swift", "print(addition)")]);
    copy(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../../library"), &folder.path("library"));
    folder.write("library/Swift/Addition.swift", "public var addition: Int { 1 }");
    let run = || {
        let mut command = folder.command(&["run", "a.swift"]);
        command.env("APUS_LIBRARY", "library");
        outcome(command)
    };
    assert_eq!([run(), run()], [compiled("1\n"), reused("1\n")]);
    edit_unseen(&folder.path("library/Swift/Addition.swift"), "1", "2");
    assert_eq!(run(), compiled("2\n"));
    assert!(complaint(folder.apus(&["run", "a.swift"]), 1).contains("addition"));
}

#[test]
fn another_compiler_or_llvm_is_noticed() {
    let folder = Folder::with(&[("a.swift", "print(1)"), ("llvm.so", "not a library")]);
    let run = || {
        let mut command = Command::new(folder.path("apus"));
        command.args(["run", "-O", "a.swift"]).current_dir(folder.path(""));
        command.env("APUS_CACHE_DIR", folder.cache.path());
        command
    };
    for _ in 0..2 {
        copy(Path::new(env!("CARGO_BIN_EXE_apus")), &folder.path("apus"));
        assert_eq!([outcome(run()), outcome(run())], [compiled("1\n"), reused("1\n")]);
    }
    let message = complaint(run().env("APUS_LLVM", folder.path("llvm.so")).output().unwrap(), 1);
    assert!(message.contains("APUS_LLVM"), "{message}");
}

#[test]
fn a_change_to_a_package_its_dependency_or_a_resource_is_noticed() {
    let start = "// swift-tools-version: 6.0\nimport PackageDescription\nlet package = Package(name: ";
    let app = r#""App", dependencies: [.package(path: "Part")], targets: [.executableTarget(name: "App",
        dependencies: ["Part"], resources: [.embedInCode("data.txt")], swiftSettings: [.define("ONE")])])"#;
    let part =
        r#""Part", products: [.library(name: "Part", targets: ["Part"])], targets: [.target(name: "Part")])"#;
    let main = "import Part\n#if ONE\nprint(part, PackageResources.data_txt)\n#endif";
    let folder = Folder::with(&[
        ("Package.swift", &format!("{start}{app}")),
        ("Sources/App/main.swift", main),
        ("Sources/App/data.txt", "A"),
        ("Part/Package.swift", &format!("{start}{part}")),
        ("Part/Sources/Part/part.swift", "public let part = 1"),
    ]);
    let run = || outcome(folder.command(&["run"]));
    assert_eq!([run(), run()], [compiled("1 [65]\n"), reused("1 [65]\n")]);
    edit_unseen(&folder.path("Part/Sources/Part/part.swift"), "1", "2");
    assert_eq!(run(), compiled("2 [65]\n"));
    edit_unseen(&folder.path("Sources/App/data.txt"), "A", "B");
    assert_eq!(run(), compiled("2 [66]\n"));
    edit_unseen(&folder.path("Package.swift"), "ONE", "TWO");
    assert_eq!(run(), compiled(""));

    printed(folder.apus(&["clean"]));
    assert!(entries(&folder).is_empty() && !folder.path(".build/apus/debug").exists());
    assert_eq!(run(), compiled(""));
}

#[test]
fn warnings_and_errors_are_shown_every_time() {
    let folder = Folder::with(&[("a.swift", "#warning(\"careful\")\n// \u{fffd}")]);
    for command in ["run", "build", "check"] {
        let [first, second] = [(); 2].map(|()| folder.apus(&[command, "a.swift"]).stderr);
        assert!(first.starts_with(b"a.swift:1:1: warning: careful") && first == second);
    }
    fs::write(folder.path("a.swift"), b"#warning(\"careful\")\n// \xff").unwrap();
    assert!(complaint(folder.apus(&["run", "a.swift"]), 1).contains("not valid UTF-8"));
}

#[test]
fn damage_is_repaired_silently() {
    let folder = Folder::with(&[("a.swift", "print(1)")]);
    printed(folder.apus(&["build", "a.swift"]));
    for entry in entries(&folder) {
        let bytes = fs::read(&entry).unwrap();
        fs::write(entry, &bytes[..bytes.len() / 2]).unwrap();
    }
    let output = folder.apus(&["run", "a.swift"]);
    assert_eq!((&output.stdout[..], &output.stderr[..]), (&b"1\n"[..], &b""[..]));

    let length = folder.path("a").metadata().unwrap().len();
    fs::write(folder.path("a"), vec![0; length as usize]).unwrap();
    assert_eq!(outcome(folder.command(&["build", "a.swift"])), reused(""));
    assert_eq!(printed(Command::new(folder.path("a")).output().unwrap()), "1\n");
}

#[test]
fn builds_may_share_a_cache_at_once_or_do_without() {
    let folder = Folder::with(&[("a.swift", "print(1)")]);
    let mut commands = [(); 4].map(|()| folder.command(&["run", "a.swift"]));
    commands[0].env("APUS_CACHE_DIR", folder.path("a.swift/not-a-folder"));
    for child in commands.map(|mut command| command.stdout(Stdio::piped()).spawn().unwrap()) {
        assert_eq!(printed(child.wait_with_output().unwrap()), "1\n");
    }
}
