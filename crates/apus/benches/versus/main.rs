//! Times the programs under `benchmarks/` as apus and another Swift compiler build them.
//!
//! A program is `GROUP/NAME.swift`. It takes the arguments of its `// args:` line and must print `NAME.out`.

mod report;

use std::error::Error;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode, Stdio};

use clap::Parser;
use wait4::Wait4;

type Outcome<T> = Result<T, Box<dyn Error>>;

/// Goes before a program's own code.
const IDLE_THREAD: &str = "\
import Glibc
var idleThread = pthread_t()
pthread_create(&idleThread, nil, { _ in while true { sleep(1000) } }, nil)
";

#[derive(Parser)]
#[command(name = "cargo bench --bench versus --", about = "Times apus's programs beside swiftc's")]
struct Options {
    /// Run only the programs whose GROUP/NAME contains one of these
    filters: Vec<String>,
    /// The compiler to compare with; words are split at spaces
    #[arg(long, value_name = "COMMAND", default_value = "swiftc", env = "SWIFTC")]
    swiftc: String,
    /// How many times to run each program; the best time counts
    #[arg(long, default_value_t = 5, value_parser = clap::value_parser!(u32).range(1..))]
    runs: u32,
    /// Have each program first start a thread that does nothing
    #[arg(long)]
    idle_thread: bool,
    /// Also draw the results, in an SVG file relative to the repository
    #[arg(long, value_name = "FILE")]
    chart: Option<PathBuf>,
    /// Cargo passes this
    #[arg(long, hide = true)]
    bench: bool,
}

#[derive(Clone, Copy)]
struct Measurement {
    /// Processor time, which other work on the machine disturbs less than elapsed time.
    seconds: f64,
    mebibytes: f64,
}

struct Comparison {
    group: String,
    name: String,
    swiftc: Measurement,
    apus: Measurement,
}

fn main() -> ExitCode {
    match run(&Options::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

fn run(options: &Options) -> Outcome<()> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let mut comparisons = Vec::new();
    for group in sorted_entries(&root.join("benchmarks"))?.iter().filter(|group| group.is_dir()) {
        for source in
            sorted_entries(group)?.iter().filter(|file| file.extension().is_some_and(|kind| kind == "swift"))
        {
            let (group, name) = (stem(group), stem(source));
            let title = format!("{group}/{name}");
            if options.filters.is_empty() || options.filters.iter().any(|filter| title.contains(filter)) {
                eprintln!("{title}");
                let [swiftc, apus] = compare(source, options).map_err(|error| format!("{title}: {error}"))?;
                comparisons.push(Comparison { group, name, swiftc, apus });
            }
        }
    }
    if comparisons.is_empty() {
        return Err("no program matches the filters".into());
    }
    print!("{}", report::tables(&comparisons));
    if let Some(chart) = &options.chart {
        fs::write(root.join(chart), report::chart(&comparisons))?;
    }
    Ok(())
}

fn sorted_entries(folder: &Path) -> Outcome<Vec<PathBuf>> {
    let mut paths = fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<Outcome<Vec<_>>>()?;
    paths.sort();
    Ok(paths)
}

fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

/// The best measurements of swiftc's executable and of apus's, which take turns.
fn compare(source: &Path, options: &Options) -> Outcome<[Measurement; 2]> {
    let (text, expected) = (fs::read_to_string(source)?, fs::read(source.with_extension("out"))?);
    let arguments = text.lines().find_map(|line| line.strip_prefix("// args:")).unwrap_or_default();
    let folder = tempfile::tempdir()?;
    let prelude = if options.idle_thread { IDLE_THREAD } else { "" };
    fs::write(folder.path().join("main.swift"), format!("{prelude}{text}"))?;

    let swiftc: Vec<&str> = options.swiftc.split_whitespace().chain(["-wmo"]).collect();
    let compilers = [("swiftc", &swiftc[..]), ("apus", &[env!("CARGO_BIN_EXE_apus"), "build"])];
    for (name, command) in compilers {
        let mut build = Command::new(command[0]);
        build
            .args(&command[1..])
            .args(["-O", "-module-name", "main", "main.swift", "-o", name])
            .current_dir(&folder);
        let output =
            build.output().map_err(|error| format!("cannot run `{}` ({error}); see --swiftc", command[0]))?;
        if !output.status.success() {
            return Err(format!("{name} failed:\n{}", String::from_utf8_lossy(&output.stderr)).into());
        }
    }

    let mut best = [Measurement { seconds: f64::INFINITY, mebibytes: f64::INFINITY }; 2];
    for _ in 0..options.runs {
        for ((name, _), best) in compilers.iter().zip(&mut best) {
            let Measurement { seconds, mebibytes } =
                measure(&folder.path().join(name), arguments, &expected)?;
            *best =
                Measurement { seconds: seconds.min(best.seconds), mebibytes: mebibytes.min(best.mebibytes) };
        }
    }
    Ok(best)
}

fn measure(executable: &Path, arguments: &str, expected: &[u8]) -> Outcome<Measurement> {
    let output = executable.with_extension("out");
    let mut command = Command::new(executable);
    command.args(arguments.split_whitespace()).stdin(Stdio::null()).stdout(File::create(&output)?);
    let usage = command.spawn()?.wait4()?;
    let seconds = (usage.rusage.utime + usage.rusage.stime).as_secs_f64();
    if !usage.status.success() || fs::read(output)? != expected {
        return Err(format!(
            "{}'s executable did not print what is expected ({})",
            stem(executable),
            usage.status
        )
        .into());
    }
    Ok(Measurement { seconds, mebibytes: usage.rusage.maxrss as f64 / f64::from(1 << 20) })
}
