//! The command line of the searches. docs/development.md says how to use it.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::atomic::{AtomicU64, Ordering};
use std::{fs, path};

use apus_fuzz::{Campaign, Differential, Finding, Mutation, Search};
use clap::{Parser, Subcommand};

#[derive(Parser)]
#[command(about = "Searches for programs that apus miscompiles or cannot survive")]
struct Arguments {
    #[command(subcommand)]
    search: Kind,
    /// The compiler to test
    #[arg(long, global = true, env = "APUS", default_value = "target/release/apus")]
    apus: PathBuf,
    /// The first seed
    #[arg(long, global = true, default_value_t = 0)]
    seed: u64,
    /// How many seeds to try
    #[arg(long, global = true, default_value_t = 100)]
    count: u64,
    /// How many to try at once [default: one for each core]
    #[arg(short, long, global = true)]
    jobs: Option<usize>,
    /// The folder for the programs that fail
    #[arg(long, global = true, default_value = "target/fuzz")]
    findings: PathBuf,
    /// How many findings of each kind to shrink and keep
    #[arg(long, global = true, default_value_t = 1)]
    keep: usize,
    /// Only print the program of the first seed
    #[arg(long, global = true)]
    print: bool,
}

#[derive(Subcommand)]
enum Kind {
    /// Generates programs, and compares what they print in each mode
    Compare {
        /// The command that starts swiftc, to compare with it too
        #[arg(long, env = "SWIFTC", value_delimiter = ' ')]
        swiftc: Vec<String>,
        /// Compares only these flags with -Onone; may be repeated
        #[arg(long = "mode", allow_hyphen_values = true)]
        modes: Vec<String>,
    },
    /// Damages programs, and expects an executable or errors for each
    Mutate {
        /// The folders of the programs to start from
        #[arg(default_values = ["tests/programs", "tests/rejects"])]
        folders: Vec<PathBuf>,
    },
}

fn main() -> io::Result<ExitCode> {
    let arguments = Arguments::parse();
    let apus = path::absolute(&arguments.apus)?;
    let cache = tempfile::tempdir()?;
    let search: Box<dyn Search> = match &arguments.search {
        Kind::Compare { swiftc, modes } => Box::new(Differential {
            apus,
            cache: cache.path().into(),
            swiftc: swiftc.clone(),
            modes: modes.clone(),
        }),
        Kind::Mutate { folders } => Box::new(Mutation::new(apus, cache.path().into(), folders)?),
    };
    if arguments.print {
        return io::stdout().write_all(&search.program(arguments.seed)).map(|()| ExitCode::SUCCESS);
    }
    let seeds = arguments.seed..arguments.seed + arguments.count;
    let campaign = Campaign { seeds, jobs: arguments.jobs.unwrap_or(0) };
    let tried = AtomicU64::new(0);
    let findings = campaign.run(&*search, |finding| {
        if let Some(Finding { seed, fault, .. }) = finding {
            println!("seed {seed}: {}", fault.kind);
        }
        let tried = tried.fetch_add(1, Ordering::Relaxed) + 1;
        if tried.is_multiple_of(arguments.count.div_ceil(20)) {
            println!("{tried} tried");
        }
    })?;
    println!("{} of {} programs failed", findings.len(), arguments.count);
    let status = if findings.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE };
    keep(findings, &*search, &arguments).map(|()| status)
}

/// Shrinks and saves the shortest programs of each kind of fault.
fn keep(findings: Vec<Finding>, search: &dyn Search, arguments: &Arguments) -> io::Result<()> {
    let mut kinds: BTreeMap<String, Vec<Finding>> = BTreeMap::new();
    for finding in findings {
        kinds.entry(finding.fault.kind.clone()).or_default().push(finding);
    }
    for (kind, mut findings) in kinds {
        println!("\n{} x {kind}", findings.len());
        findings.sort_by_key(|finding| finding.program.len());
        for finding in findings.iter_mut().take(arguments.keep) {
            finding.shrink(search)?;
            let path = arguments.findings.join(format!("{}.swift", finding.seed));
            fs::create_dir_all(&arguments.findings)?;
            fs::write(&path, &finding.program)?;
            fs::write(path.with_extension("txt"), format!("{kind}\n{}", finding.fault.details))?;
            println!("  {}", path.display());
        }
    }
    Ok(())
}
