//! Times the compiler itself, beside Swift's own tools: small programs, a package's tests, and growth with size.

mod generate;

use std::error::Error;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode, Stdio};
use std::time::Instant;

use clap::{Parser, ValueEnum};
use tempfile::TempDir;
use wait4::Wait4;

type Outcome<T> = Result<T, Box<dyn Error>>;

const HEADING: &str = "\
| Task | Swift (s) | apus (s) | Speed-up | Swift (MiB) | apus (MiB) |
| --- | ---: | ---: | ---: | ---: | ---: |";

#[derive(Parser)]
#[command(name = "cargo bench --bench builds --", about = "Times apus's builds beside Swift's")]
struct Options {
    /// Run only these parts
    parts: Vec<Part>,
    /// The compiler to compare with; words are split at spaces
    #[arg(long, value_name = "COMMAND", default_value = "swiftc", env = "SWIFTC")]
    swiftc: String,
    /// What runs scripts and tests, to compare with
    #[arg(long, value_name = "COMMAND", default_value = "swift", env = "SWIFT")]
    swift: String,
    /// How many times to do each task; the best time counts
    #[arg(long, default_value_t = 3, value_parser = clap::value_parser!(u32).range(1..))]
    runs: u32,
    /// Count processor time, which other work on the machine disturbs less than elapsed time
    #[arg(long)]
    processor_time: bool,
    /// Cargo passes this
    #[arg(long, hide = true)]
    bench: bool,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Part {
    Hello,
    Apps,
    Package,
    Growth,
}

#[derive(Clone, Copy)]
struct Measurement {
    seconds: f64,
    /// Of the largest process.
    mebibytes: f64,
}

/// A folder to work in, with a cache of its own.
struct Bench<'a> {
    options: &'a Options,
    folder: TempDir,
}

fn main() -> ExitCode {
    let options = Options::parse();
    let mut parts =
        Part::value_variants().iter().filter(|it| options.parts.is_empty() || options.parts.contains(it));
    let outcome = parts.try_for_each(|part| {
        let bench = Bench { options: &options, folder: tempfile::tempdir()? };
        match part {
            Part::Hello => bench.hello(),
            Part::Apps => bench.apps(),
            Part::Package => bench.package(),
            Part::Growth => bench.growth(),
        }
    });
    outcome.inspect_err(|error| eprintln!("error: {error}")).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

impl Bench<'_> {
    fn hello(&self) -> Outcome<()> {
        let Options { swiftc, swift, .. } = self.options;
        fs::write(self.path("hello.swift"), "print(\"Hello, world!\")\n")?;
        fs::write(self.path("dated.swift"), "import Foundation\nprint(Date(timeIntervalSince1970: 0))\n")?;
        println!("{HEADING}");
        for (task, file) in [("With Foundation", "dated.swift"), ("Hello world", "hello.swift")] {
            let theirs = self.best(|| self.other(swiftc, &[file, "-o", "theirs"]))?;
            let ours =
                self.best(|| self.remove("cache").and_then(|()| self.apus(&["build", file, "-o", "ours"])))?;
            print_row(&format!("{task}, empty cache"), theirs, ours);
        }
        self.apus(&["hello.swift"])?;
        let theirs = self.best(|| self.other(swift, &["hello.swift"]))?;
        print_row("Run an unchanged script", theirs, self.best(|| self.apus(&["hello.swift"]))?);

        self.other(swiftc, &["-static-stdlib", "hello.swift", "-o", "theirs"])?;
        self.other("strip", &["theirs", "ours"])?;
        let [theirs, ours] =
            ["theirs", "ours"].map(|name| self.path(name).metadata().map(|it| it.len() / 1000));
        println!("\nHello world, stripped: {} KB; swiftc -static-stdlib gives {} KB.\n", ours?, theirs?);
        Ok(())
    }

    /// Each program is new to a cache that only hello world has filled.
    fn apps(&self) -> Outcome<()> {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../benchmarks/apps");
        let mut sources =
            fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<Outcome<Vec<_>>>()?;
        sources.retain(|path| path.extension().is_some_and(|kind| kind == "swift"));
        fs::write(self.path("hello.swift"), "print(\"Hello, world!\")\n")?;
        println!("{HEADING}");
        for level in ["-Onone", "-O"] {
            let (mut theirs, mut ours) = (Vec::new(), Vec::new());
            for source in &sources {
                fs::copy(source, self.path("main.swift"))?;
                theirs.push(self.best(|| self.other(&self.options.swiftc, &[level, "main.swift"]))?);
                ours.push(self.best(|| {
                    self.remove("cache")?;
                    self.apus(&["build", level, "hello.swift"])?;
                    self.apus(&["build", level, "main.swift"])
                })?);
            }
            print_row(&format!("A program of `apps` at `{level}`, mean"), mean(&theirs), mean(&ours));
        }
        println!();
        Ok(())
    }

    fn package(&self) -> Outcome<()> {
        generate::package(self.folder.path(), 3_000)?;
        let times = |test: &dyn Fn() -> Outcome<Measurement>| -> Outcome<_> {
            let clean =
                self.best(|| self.remove(".build").and(self.remove("cache")).and_then(|()| test()))?;
            let edited = self.best(|| {
                let text = fs::read_to_string(self.path(generate::EDITED))?;
                fs::write(self.path(generate::EDITED), text.replacen("\"spare", "\"spare!", 1))?;
                test()
            })?;
            Ok([clean, edited, self.best(test)?])
        };
        let theirs = times(&|| self.other(&self.options.swift, &["test"]))?;
        let ours = times(&|| self.apus(&["test"]))?;
        println!("{HEADING}");
        for (index, state) in ["from clean", "after a one-line edit", "unchanged"].into_iter().enumerate() {
            print_row(&format!("Test a 3,000-line package {state}"), theirs[index], ours[index]);
        }
        println!();
        Ok(())
    }

    fn growth(&self) -> Outcome<()> {
        println!("| Level | 10,000 lines | 100,000 lines | Growth of time | Growth of memory |");
        println!("| --- | ---: | ---: | ---: | ---: |");
        for level in ["-Onone", "-O"] {
            let build = |lines| {
                fs::write(self.path("main.swift"), generate::program(lines))?;
                let built = self.best(|| {
                    self.remove("cache").and_then(|()| self.apus(&["build", level, "main.swift"]))
                })?;
                self.measure(Command::new(self.path("main"))).map(|_| built)
            };
            let (small, large) = (build(10_000)?, build(100_000)?);
            let cell = |Measurement { seconds, mebibytes }| format!("{seconds:.2} s, {mebibytes:.0} MiB");
            let (time, memory) = (large.seconds / small.seconds, large.mebibytes / small.mebibytes);
            println!("| `{level}` | {} | {} | {time:.1}x | {memory:.1}x |", cell(small), cell(large));
        }
        Ok(())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    fn remove(&self, folder: &str) -> Outcome<()> {
        if self.path(folder).exists() {
            fs::remove_dir_all(self.path(folder))?;
        }
        Ok(())
    }

    fn apus(&self, arguments: &[&str]) -> Outcome<Measurement> {
        let mut command = Command::new(env!("CARGO_BIN_EXE_apus"));
        command.args(arguments).env("APUS_CACHE_DIR", self.path("cache")).env_remove("APUS_CACHE_SIZE");
        self.measure(command)
    }

    fn other(&self, words: &str, arguments: &[&str]) -> Outcome<Measurement> {
        let mut words = words.split_whitespace();
        let mut command = Command::new(words.next().ok_or("a command is empty")?);
        command.args(words).args(arguments);
        self.measure(command)
    }

    fn measure(&self, mut command: Command) -> Outcome<Measurement> {
        let log = File::create(self.path("log"))?;
        command.current_dir(&self.folder).stdin(Stdio::null()).stdout(log.try_clone()?).stderr(log);
        let start = Instant::now();
        let usage = command.spawn().map_err(|error| format!("cannot run {command:?} ({error})"))?.wait4()?;
        let time = if self.options.processor_time {
            usage.rusage.utime + usage.rusage.stime
        } else {
            start.elapsed()
        };
        if !usage.status.success() {
            return Err(format!("{command:?} failed:\n{}", fs::read_to_string(self.path("log"))?).into());
        }
        Ok(Measurement {
            seconds: time.as_secs_f64(),
            mebibytes: usage.rusage.maxrss as f64 / f64::from(1 << 20),
        })
    }

    fn best(&self, task: impl Fn() -> Outcome<Measurement>) -> Outcome<Measurement> {
        let all = (0..self.options.runs).map(|_| task()).collect::<Outcome<Vec<_>>>()?;
        Ok(all.into_iter().min_by(|a, b| a.seconds.total_cmp(&b.seconds)).ok_or("nothing was run")?)
    }
}

/// The geometric one.
fn mean(all: &[Measurement]) -> Measurement {
    let of = |part: fn(&Measurement) -> f64| {
        (all.iter().map(|it| part(it).ln()).sum::<f64>() / all.len() as f64).exp()
    };
    Measurement { seconds: of(|it| it.seconds), mebibytes: of(|it| it.mebibytes) }
}

fn print_row(task: &str, theirs: Measurement, ours: Measurement) {
    let (ratio, memory) = (theirs.seconds / ours.seconds, [theirs.mebibytes, ours.mebibytes]);
    println!(
        "| {task} | {:.3} | {:.3} | {ratio:.1}x | {:.0} | {:.0} |",
        theirs.seconds, ours.seconds, memory[0], memory[1]
    );
}
