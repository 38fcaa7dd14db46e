//! Scripts, and the options that every command has.

#[allow(dead_code, reason = "each test program uses a part of it")]
mod common;

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::ExitStatusExt;
use std::path::Path;
use std::process::Command;

use common::{Folder, assert_one_line, complaint, printed};

const ECHO: &str = "#!/usr/bin/env apus\nprint(CommandLine.arguments.joined(separator: \" \"))\n";

#[test]
fn everything_after_the_script_is_for_the_script() {
    let folder = Folder::with(&[("echo.swift", ECHO)]);
    assert_eq!(printed(folder.apus(&["echo.swift"])), "echo.swift\n");
    let arguments = ["echo.swift", "-Osize", "--help", "--", "-wmo", "other.swift", "run"];
    assert_eq!(printed(folder.apus(&arguments)), arguments.join(" ") + "\n");
}

#[test]
fn options_before_the_script_are_for_apus() {
    let folder = Folder::with(&[("a.swift", "#if LOUD\nprint(CommandLine.arguments.count)\n#endif")]);
    assert_eq!(printed(folder.apus(&["-Onone", "-D", "LOUD", "a.swift", "-DQUIET"])), "2\n");
}

#[test]
fn a_script_runs_by_its_first_line_whatever_its_name() {
    let folder = Folder::with(&[("build", ECHO)]);
    fs::set_permissions(folder.path("build"), Permissions::from_mode(0o755)).unwrap();
    let tools = Path::new(env!("CARGO_BIN_EXE_apus")).parent().unwrap();
    let mut shell = Command::new("sh");
    shell.args(["-c", "PATH=$0:$PATH ./build now"]).arg(tools).current_dir(folder.path(""));
    assert_eq!(printed(shell.env("APUS_CACHE_DIR", folder.cache.path()).output().unwrap()), "./build now\n");
}

#[test]
fn a_script_takes_the_place_of_apus() {
    let script = "import Glibc\nif CommandLine.argc > 1 { raise(SIGPIPE) }\nprint(getpid())\nexit(7)";
    let folder = Folder::with(&[("a.swift", script)]);
    let child = folder.command(&["a.swift"]).stdout(std::process::Stdio::piped()).spawn().unwrap();
    let process = child.id();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stdout), (Some(7), format!("{process}\n").into_bytes()));
    assert_eq!(folder.apus(&["a.swift", "signal"]).status.signal(), Some(13));
}

#[test]
fn a_missing_script_is_told_apart_from_a_misspelled_command() {
    let folder = Folder::with(&[("a.swift", ECHO)]);
    assert_one_line(folder.apus(&["absent.swift"]), "'absent.swift': no such file");
    assert!(complaint(folder.apus(&["biuld", "a.swift"]), 2).contains("'build'"));
}

#[test]
fn timings_come_before_the_program_starts() {
    let folder = Folder::with(&[("a.swift", "fatalError(\"started\")")]);
    let shown = String::from_utf8(folder.apus(&["--timings", "a.swift"]).stderr).unwrap();
    let place = |text| shown.find(text).unwrap_or_else(|| panic!("no {text:?} in {shown}"));
    assert!(["\nparse ", "\nlink ", "\ntotal ", "started"].map(place).is_sorted());
}

#[test]
fn a_limit_on_address_space_means_fewer_threads() {
    let folder = Folder::with(&[("a.swift", "print(1)")]);
    let mut shell = Command::new("sh");
    shell.args(["-c", "ulimit -v 4000000 && exec \"$0\" --jobs 16 a.swift", env!("CARGO_BIN_EXE_apus")]);
    assert_eq!(
        printed(shell.current_dir(folder.path("")).env("APUS_CACHE_SIZE", "0").output().unwrap()),
        "1\n"
    );
}

#[test]
fn the_number_of_threads_does_not_change_the_executable() {
    let folder = Folder::with(&[("a.swift", "print([3, 1, 2].sorted(), [\"key\": 1.5])")]);
    let build = |level, jobs| {
        let mut command = folder.command(&["build", level, "--jobs", jobs, "a.swift"]);
        printed(command.env("APUS_CACHE_SIZE", "0").output().unwrap());
        fs::read(folder.path("a")).unwrap()
    };
    assert!(build("-Onone", "1") == build("-Onone", "5") && build("-O", "1") == build("-O", "5"));
    assert!(complaint(folder.apus(&["build", "a.swift", "-j", "0"]), 2).contains("--jobs"));
}
