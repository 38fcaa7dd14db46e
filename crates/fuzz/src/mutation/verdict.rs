//! Decides whether a run of apus ended as it should, and groups those that did not by their cause.

use crate::Fault;
use crate::process::Finished;

pub const TIME_OUT: &str = "a time-out";
/// How the path of each of the library's files starts.
const LIBRARY_PATH: &str = "library/";

/// It should succeed, or else fail with errors about the program.
pub fn fault(command: &str, run: &Finished) -> Option<Fault> {
    let mut errors = run.stderr.lines().filter(|line| !line.starts_with(' ') && line.contains("error: "));
    let kind = match (run.status, run.code()) {
        (None, _) => TIME_OUT.to_owned(),
        (_, Some(0)) => return None,
        (_, Some(1)) if errors.clone().next().is_none() => "a failure without an error".to_owned(),
        (_, Some(1)) => {
            let stray = errors.find(|line| line.starts_with("apus: ") || line.starts_with(LIBRARY_PATH))?;
            format!("an error outside the program: {}", without_names(stray))
        }
        (Some(status), _) => internal_error(&run.stderr).unwrap_or_else(|| status.to_string()),
    };
    Some(Fault { kind, details: format!("apus {command}\n{run}") })
}

/// The stage, the place in the compiler's source, and the gist of the message.
fn internal_error(stderr: &str) -> Option<String> {
    let mut lines = stderr.split_once("apus: internal error")?.1.lines();
    let stage = lines.next()?.split('\'').nth(1).unwrap_or_default();
    let cause = lines.next()?;
    let (place, message) = cause.split_once(": ").unwrap_or(("", cause));
    Some(format!("an internal error in {stage}: {place} {}", without_names(message)))
}

/// Leaves out the numbers and quotations, which differ between programs with the same fault.
fn without_names(message: &str) -> String {
    const LONGEST: usize = 100;
    let unquoted = message.split(['`', '\'']).step_by(2).flat_map(str::chars);
    unquoted.filter(|character| !character.is_ascii_digit()).take(LONGEST).collect()
}

#[cfg(test)]
mod tests {
    use std::os::unix::process::ExitStatusExt;
    use std::process::ExitStatus;

    use super::*;

    fn kind(code: i32, stderr: &str) -> Option<String> {
        let run = Finished {
            status: Some(ExitStatus::from_raw(code << 8)),
            stdout: Vec::new(),
            stderr: stderr.into(),
        };
        fault("check", &run).map(|fault| fault.kind)
    }

    #[test]
    fn only_success_and_errors_in_the_program_pass() {
        assert_eq!(kind(0, ""), None);
        assert_eq!(kind(1, "main.swift:1:1: error: no\n"), None);
        assert!(kind(1, "main.swift:1:1: warning: hm\n").is_some());
        assert!(kind(1, &format!("{LIBRARY_PATH}Swift/Array.swift:1:1: error: no\n")).is_some());
        assert!(kind(1, "apus: error: 'cc' could not link the program\n").is_some());
        assert!(kind(101, "").is_some());
    }

    #[test]
    fn internal_errors_are_grouped_by_cause() {
        let report = |function, value| {
            kind(
                70,
                &format!(
                    "apus: internal error in 'lower' while compiling '{function}'\na.rs:3:1: %{value} is lost\n"
                ),
            )
        };
        assert_eq!(report("f()", 1), report("g()", 22));
        assert_eq!(report("f()", 1).unwrap(), "an internal error in lower: a.rs:3:1 % is lost");
    }
}
