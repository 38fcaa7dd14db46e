//! Shell completions and manual pages, made from the definitions of the command line.

use std::fs;
use std::path::PathBuf;

use apus_driver::Failure;
use clap::{Args, CommandFactory};
use clap_complete::Shell;

use crate::arguments::Arguments;
use crate::console;

#[derive(Args)]
pub struct Completions {
    /// The shell that is to read it
    shell: Shell,
}

#[derive(Args)]
pub struct Manual {
    /// Where to write them, as apus.1, apus-run.1 and so on
    folder: PathBuf,
}

impl Completions {
    pub fn run(&self) -> Result<(), Failure> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Arguments::command(), "apus", &mut script);
        console::print(script)
    }
}

impl Manual {
    pub fn run(&self) -> Result<(), Failure> {
        fs::create_dir_all(&self.folder)
            .and_then(|()| clap_mangen::generate_to(Arguments::command(), &self.folder))
            .map_err(|cause| Failure::Unwritable { path: self.folder.clone(), cause })
    }
}
