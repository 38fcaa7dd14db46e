//! Files as people save and name them, outputs that must not be written, and streams that are full or closed.

mod common;

use std::ffi::OsStr;
use std::fs::{self, File};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::symlink;
use std::os::unix::process::ExitStatusExt;
use std::process::{Command, Stdio};

use common::{Folder, assert_one_line, complaint, printed};

const HELLO: &str = "print(\"hello\")\n";

/// The text as other editors and systems save it.
fn variations(text: &str) -> [String; 4] {
    [format!("\u{feff}{text}"), text.replace('\n', "\r\n"), text.replace('\n', "\r"), text.trim_end().into()]
}

fn utf16(text: &str) -> Vec<u8> {
    text.encode_utf16().flat_map(u16::to_le_bytes).collect()
}

fn closed_pipe() -> Stdio {
    std::io::pipe().unwrap().1.into()
}

#[test]
fn marks_and_line_ends_change_nothing() {
    let traps = "#!/usr/bin/env apus\n// a\nprint(\"\"\"\n\ta \\\n\tb\n\tc\n\t\"\"\", #line)\n[1][CommandLine.argc > 0 ? 1 : 0]\n";
    let folder = Folder::with(&[("empty.swift", "")]);
    let run = |text: &str| {
        folder.write("a.swift", text);
        folder.apus(&["a.swift"])
    };
    assert_eq!(run(traps).stdout, b"a b\nc 7\n");
    for clean in [traps, "let a = 1 /*\n*/\n\tlet b: String = a\n"] {
        let expected = run(clean);
        variations(clean).iter().for_each(|text| assert_eq!(run(text), expected, "{text:?}"));
    }
    assert_eq!(printed(folder.apus(&["run", "empty.swift"])), "");
}

#[test]
fn another_encoding_is_one_error_that_names_it() {
    let folder = Folder::with(&[]);
    let cases: [(&[u8], &str); 5] = [
        (b"\n// caf\xe9\n", "2:7: error: the byte 0xe9"),
        (&utf16("\u{feff}print(1)"), "1:1: error: this file is UTF-16"),
        (&utf16(HELLO), "1:1: error: this file is UTF-16"),
        (b"\xff\xfe\0\0a\0\0\0", "1:1: error: this file is UTF-32"),
        ("_ = 1\n\u{feff}_ = 2".as_bytes(), "2:1: error: the character '\\u{feff}'"),
    ];
    for (bytes, expected) in cases {
        fs::write(folder.path("a.swift"), bytes).unwrap();
        let message = complaint(folder.apus(&["check", "a.swift"]), 1);
        assert!(message.starts_with(&format!("a.swift:{expected}")), "{message}");
        assert_eq!(message.matches("error:").count(), 1, "{message}");
    }
}

#[test]
fn a_nul_byte_between_tokens_is_a_warning() {
    let output = Folder::with(&[("a.swift", "print(1)\0\0\nprint(2)\n")]).apus(&["a.swift"]);
    assert!(output.stderr.starts_with(b"a.swift:1:9: warning: a NUL byte"));
    assert_eq!(printed(output), "1\n2\n");
}

#[test]
fn a_manifest_is_read_as_any_source_is() {
    let folder = Folder::with(&[]);
    printed(folder.apus(&["init", "--type", "executable", "--name", "App"]));
    let manifest = fs::read_to_string(folder.path("Package.swift")).unwrap();
    for text in variations(&manifest) {
        folder.write("Package.swift", &text);
        printed(folder.apus(&["check"]));
    }
    fs::write(folder.path("Package.swift"), utf16(&format!("\u{feff}{manifest}"))).unwrap();
    assert!(complaint(folder.apus(&["check"]), 1).contains("this file is UTF-16"));
}

#[test]
fn a_path_may_hold_any_bytes() {
    let folder = Folder::with(&[]);
    let place = folder.path("").join(OsStr::from_bytes(b"-a \"b\\ e\xcc\x81 \xe9"));
    printed(folder.command(&["init", "--type", "executable", "--name", "App"]).arg(&place).output().unwrap());
    assert_eq!(printed(folder.command(&["run"]).arg(&place).output().unwrap()), "Hello, world!\n");

    let script = place.join("script");
    fs::write(&script, HELLO).unwrap();
    assert_eq!(printed(folder.command(&["-O", "-g"]).arg(&script).output().unwrap()), "hello\n");
    let overwrite = folder.command(&["build"]).arg(&script).arg("-o").arg(&script).output().unwrap();
    assert_one_line(overwrite, "is one of the source files");
}

#[test]
fn a_name_may_start_with_a_dash() {
    let folder = Folder::with(&[("-a.swift", "print(CommandLine.arguments.dropFirst())")]);
    for command in ["run -a.swift -- -a.swift", "-a.swift -a.swift", "-- -a.swift -a.swift"] {
        assert_eq!(printed(folder.apus(&command.split(' ').collect::<Vec<_>>())), "[\"-a.swift\"]\n");
    }
}

#[test]
fn no_output_replaces_a_source() {
    let folder = Folder::with(&[("a.swift", HELLO), ("b.swift", HELLO)]);
    symlink("a.swift", folder.path("soft")).unwrap();
    fs::hard_link(folder.path("a.swift"), folder.path("hard")).unwrap();
    for command in [&["build"][..], &["build", "-emit-sil"], &["explain"]] {
        for output in ["./a.swift", "soft", "hard", "b.swift"] {
            let refusal = folder.apus(&[command, &["a.swift", "-o", output]].concat());
            assert_one_line(refusal, "is one of the source files");
        }
    }
    printed(folder.apus(&["init", "--name", "Kit"]));
    fs::hard_link(folder.path("Sources/Kit/Kit.swift"), folder.path("report")).unwrap();
    assert_one_line(folder.apus(&["explain", "-o", "Package.swift"]), "is one of the source files");
    assert_one_line(folder.apus(&["test", "--xunit-output", "report"]), "is one of the source files");
    assert_eq!(fs::read_to_string(folder.path("a.swift")).unwrap(), HELLO);
}

#[test]
fn an_output_that_cannot_be_written_gets_one_line_and_leaves_nothing() {
    let folder = Folder::with(&[("a.swift", HELLO)]);
    assert_one_line(folder.apus(&["build", "a.swift", "-o", "absent/out"]), "cannot write 'absent/out'");
    assert_one_line(folder.apus(&["build", "a.swift", "-o", "."]), "it is a folder");
    assert_one_line(folder.apus(&["build", "a.swift", "-o", "/dev/full"]), "the disk is full");

    let mut limited = Command::new("sh");
    limited.args(["-c", "ulimit -f 4; exec \"$0\" build a.swift", env!("CARGO_BIN_EXE_apus")]);
    limited.current_dir(folder.path("")).env("APUS_CACHE_DIR", folder.cache.path());
    assert_one_line(limited.output().unwrap(), "over the limit");
    assert_eq!(folder.names(), ["a.swift"]);
}

#[test]
fn an_open_file_is_written_by_its_number() {
    let folder = Folder::with(&[("a.swift", HELLO)]);
    let mut command = folder.command(&["explain", "a.swift", "-o", "/dev/fd/1"]);
    printed(command.stdout(File::create(folder.path("report")).unwrap()).output().unwrap());
    assert!(fs::read_to_string(folder.path("report")).unwrap().starts_with("Costs"));
}

#[test]
fn a_full_stream_gets_one_line_and_a_closed_one_none() {
    let folder = Folder::with(&[("a.swift", HELLO)]);
    for command in
        ["--help", "--version", "completions bash", "build -emit-sil a.swift", "explain a.swift", "clean"]
    {
        let mut command = folder.command(&command.split(' ').collect::<Vec<_>>());
        assert_one_line(command.stdout(File::create("/dev/full").unwrap()).output().unwrap(), "disk is full");
        assert_eq!(complaint(command.stdout(closed_pipe()).output().unwrap(), 0), "");
    }
    let mut dump = folder.command(&["build", "--time-passes", "--dump-after", "all", "a.swift"]);
    assert!(dump.stderr(closed_pipe()).status().unwrap().success());

    let ended = folder.command(&["a.swift"]).stdout(closed_pipe()).status().unwrap();
    assert_eq!(ended.signal(), Some(signal_hook::consts::SIGPIPE));
}
