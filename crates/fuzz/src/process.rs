//! Runs a command to its end, or until patience runs out.

use std::fs::{self, File};
use std::path::Path;
use std::process::{Command, ExitStatus};
use std::time::Duration;
use std::{fmt, io};

use wait_timeout::ChildExt;

pub struct Finished {
    /// `None` if it did not end in time.
    pub status: Option<ExitStatus>,
    pub stdout: Vec<u8>,
    pub stderr: String,
}

impl Finished {
    pub fn code(&self) -> Option<i32> {
        self.status?.code()
    }

    pub fn succeeded(&self) -> bool {
        self.code() == Some(0)
    }
}

/// How it ended, and its standard error.
impl fmt::Display for Finished {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.status {
            Some(status) => write!(f, "{status}\n{}", self.stderr),
            None => write!(f, "a time-out\n{}", self.stderr),
        }
    }
}

/// The output goes to files in `scratch`, so that no pipe can fill.
pub fn finish(command: &mut Command, scratch: &Path, patience: Duration) -> io::Result<Finished> {
    let (stdout, stderr) = (scratch.join(".stdout"), scratch.join(".stderr"));
    let mut child = command.stdout(File::create(&stdout)?).stderr(File::create(&stderr)?).spawn()?;
    let status = child.wait_timeout(patience)?;
    if status.is_none() {
        child.kill()?;
        child.wait()?;
    }
    Ok(Finished {
        status,
        stdout: fs::read(stdout)?,
        stderr: String::from_utf8_lossy(&fs::read(stderr)?).into(),
    })
}
