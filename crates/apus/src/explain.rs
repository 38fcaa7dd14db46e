//! The command line of `apus explain`.

use std::ffi::OsString;
use std::path::PathBuf;

use apus_driver::{Appearance, Compiler, Failure, Format, Questions};
use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};

use crate::arguments::Compilation;
use crate::console::Destination;

/// How many lines a report in the terminal shows unless it is asked for all.
const SHORT_REPORT_LINES: usize = 10;

pub const EXAMPLES: &str = "\
The program is optimized (-O) unless another level is given.

Examples:
  apus explain app.swift                          What remains on each line, and why
  apus explain --measure app.swift -- 1000        Run it with an argument, and count
  apus explain --compare app.swift                Levels and scopes side by side
  apus explain --type Line app.swift              The layout and tables of a type
  apus explain --measure --format html -o costs.html app.swift";

#[derive(Args)]
pub struct Explain {
    /// Swift files, of which main.swift has the top-level code; or a package or its product [default: the package here]
    #[arg(value_name = "FILES | PACKAGE")]
    pub files: Vec<PathBuf>,
    /// Arguments for the program, when it is run
    #[arg(last = true, value_name = "ARGS")]
    arguments: Vec<OsString>,
    /// Run the program with counters; its own output goes to standard error
    #[arg(long)]
    measure: bool,
    /// Run the program at -Onone, -O in each scope and -Osize, for its counts, time and code size
    #[arg(long)]
    compare: bool,
    /// Also list what the optimizer has removed, and how
    #[arg(long)]
    removed: bool,
    /// Draw the layout and the tables of a type
    #[arg(long = "type", value_name = "NAME")]
    types: Vec<String>,
    /// Show every line and every reason, not only the hottest
    #[arg(long)]
    all: bool,
    /// The form of the report; html is one page that needs no other file
    #[arg(long, default_value = "text", value_parser = format_parser())]
    format: Format,
    /// Where to write the report [default: standard output]
    #[arg(short, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    pub compilation: Compilation,
}

impl Explain {
    pub fn report(&self, compiler: &Compiler) -> Result<(), Failure> {
        let destination = Destination::new(self.output.as_deref(), compiler)?;
        let report = compiler.explain(&Questions {
            measures: self.measure,
            compares: self.compare,
            lists_removed: self.removed,
            types: self.types.clone(),
            draws_own_types: self.format == Format::Html,
            arguments: self.arguments.clone(),
        })?;
        let line_limit = (!self.all).then_some(SHORT_REPORT_LINES);
        let appearance = Appearance { is_colored: destination.is_colored(), line_limit };
        destination.write(&report.render(self.format, appearance))
    }
}

fn format_parser() -> impl TypedValueParser<Value = Format> {
    PossibleValuesParser::new(["text", "json", "html"]).map(|format| match format.as_str() {
        "json" => Format::Json,
        "html" => Format::Html,
        _ => Format::Text,
    })
}
