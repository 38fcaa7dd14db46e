//! `apus explain`, from its command line.

mod advice;
mod counts;
mod formats;

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use serde_json::Value;
use tempfile::TempDir;

/// A folder with a `main.swift`.
struct Program(TempDir);

/// The JSON report on a program, with the program's text.
struct Report {
    json: Value,
    source: String,
}

fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

impl Program {
    fn new(source: &str) -> Program {
        Program(tempfile::tempdir().unwrap()).with_file("main.swift", source)
    }

    /// One of those that docs/costs.md measures.
    fn example(name: &str) -> Program {
        Program::new(&fs::read_to_string(repository().join(format!("examples/costs/{name}.swift"))).unwrap())
    }

    fn with_file(self, name: &str, text: &str) -> Program {
        let path = self.0.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
        self
    }

    fn apus(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_apus"));
        command.current_dir(self.0.path()).args(arguments).stdin(Stdio::null());
        command
    }

    fn explain_with_input(&self, options: &[&str], input: &str) -> Output {
        let mut command = self.apus(&[&["explain", "main.swift"], options].concat());
        let mut child =
            command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
        child.wait_with_output().unwrap()
    }

    fn explain(&self, options: &[&str]) -> String {
        let output = self.explain_with_input(options, "");
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }

    fn report(&self, options: &[&str]) -> Report {
        let json = serde_json::from_str(&self.explain(&[&["--format", "json"], options].concat())).unwrap();
        Report { json, source: fs::read_to_string(self.0.path().join("main.swift")).unwrap() }
    }

    fn measure(&self, options: &[&str]) -> Report {
        self.report(&[&["--measure"], options].concat())
    }
}

impl Report {
    /// The entries of that kind, in one of the report's lists, on the line that contains `code`.
    fn entries(&self, list: &str, code: &str, kind: &str) -> Vec<&Value> {
        let line =
            self.source.lines().position(|line| line.contains(code)).expect("the code is in the source") + 1;
        let entries = self.json[list].as_array().unwrap().iter();
        entries
            .filter(|site| site["file"] == "main.swift" && site["line"] == line && site["kind"] == kind)
            .collect()
    }

    fn count(&self, code: &str, kind: &str) -> u64 {
        self.entries("sites", code, kind).iter().map(|site| site["count"].as_u64().unwrap()).sum()
    }

    fn reasons(&self, code: &str, kind: &str) -> String {
        self.entries("sites", code, kind).iter().filter_map(|site| site["reason"].as_str()).collect()
    }

    fn total(&self, kind: &str) -> u64 {
        self.json["totals"][kind].as_u64().unwrap()
    }
}
