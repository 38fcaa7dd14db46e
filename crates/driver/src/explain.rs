//! Compiles and runs a program in the ways that `apus explain` reports on.

use std::collections::BTreeSet;
use std::ffi::{OsStr, OsString};
use std::io::{self, Read, Write};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Command, ExitStatus, Stdio};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Instant;
use std::{env, fs, thread};

use apus_explain::{Build, Configuration, Finding, Hints, Report, Row, SourceText, Variant};
use apus_layout::counters::FILE_VARIABLE;
use apus_lower::{Layouts, Site};
use apus_opt::Level;
use object::{Object, ObjectSection, SectionKind};
use tempfile::TempDir;

use crate::pipeline::lowering_options;
use crate::{Checked, Compiler, Failure, Output, link};

/// What a report is to hold besides the costs that remain.
#[derive(Clone, Debug, Default)]
pub struct Questions {
    pub measures: bool,
    pub compares: bool,
    pub lists_removed: bool,
    /// The names of the types to draw.
    pub types: Vec<String>,
    /// Draws all of the user's types if none is named.
    pub draws_own_types: bool,
    /// For the program, when it is run.
    pub arguments: Vec<OsString>,
}

/// The program in one configuration, with counters.
struct Compiled {
    configuration: Configuration,
    module: apus_sil::Module,
    counting: apus_lir::Module,
    sites: Vec<Site>,
}

struct Inquiry<'a> {
    compiler: &'a Compiler,
    checked: &'a Checked<'a>,
    questions: &'a Questions,
    layouts: Layouts<'a>,
    scratch: TempDir,
    /// What the first run has read, for the others. `None` until then.
    input: Option<Arc<Mutex<Vec<u8>>>>,
}

impl Compiler {
    pub fn explain(&self, questions: &Questions) -> Result<Report, Failure> {
        self.with_checked(|checked| {
            let scratch =
                tempfile::tempdir().map_err(|cause| Failure::Unwritable { path: env::temp_dir(), cause })?;
            let layouts = Layouts::new(checked.program);
            Inquiry { compiler: self, checked, questions, layouts, scratch, input: None }.report()
        })
    }
}

impl Inquiry<'_> {
    fn report(mut self) -> Result<Report, Failure> {
        let (options, questions, program) = (&self.compiler.options, self.questions, self.checked.program);
        let configuration = Configuration {
            level: options.level,
            scope: options.scope,
            shares_generics: options.shares_generics,
        };
        let written: Vec<_> = program
            .user_bodies()
            .into_iter()
            .flat_map(|owner| self.checked.generator.functions_of(owner))
            .collect();
        let hints = Hints::new(program, &self.compiler.sources, &written);
        let compiled = self.compile(configuration)?;

        // Tables are drawn from code that still calls through them.
        let needs_unoptimized =
            questions.lists_removed || questions.draws_own_types || !questions.types.is_empty();
        let unoptimized = needs_unoptimized
            .then(|| self.compile(Configuration { level: Level::None, ..configuration }))
            .transpose()?;
        let types =
            unoptimized.as_ref().map(|it| self.draw_types(&self.build(it))).transpose()?.unwrap_or_default();

        let (rows, status) = questions.measures.then(|| self.count(&compiled)).transpose()?.unzip();
        let findings = self.build(&compiled).findings(&hints, rows.as_deref());
        let removed = unoptimized.filter(|_| questions.lists_removed).map(|unoptimized| {
            self.build(&compiled).removed(&findings, self.build(&unoptimized).findings(&hints, None))
        });
        let compared = configuration.compared().into_iter().filter(|_| questions.compares);
        let comparison =
            compared.map(|configuration| self.variant(configuration)).collect::<Result<_, _>>()?;
        let files = self.files(findings.iter().chain(removed.iter().flatten()));
        Ok(Report {
            configuration,
            files,
            findings,
            removed,
            totals: rows.as_deref().map(apus_explain::totals),
            failure: status
                .filter(|status| !status.success())
                .map(|status| format!("The program ended with {status}; these are its counts until then.")),
            comparison,
            types,
        })
    }

    fn files<'f>(&self, findings: impl Iterator<Item = &'f Finding>) -> Vec<SourceText> {
        let text = |id| {
            let file = &self.compiler.sources[id];
            let line_count = file.line_column(file.text.trim_end().len() as u32).line;
            SourceText {
                id,
                path: file.path.clone(),
                lines: (1..=line_count).map(|line| file.line_text(line).to_owned()).collect(),
            }
        };
        let ids: BTreeSet<_> =
            self.compiler.own_files().chain(findings.map(|finding| finding.position.file)).collect();
        ids.into_iter().map(text).collect()
    }

    fn compile(&self, configuration: Configuration) -> Result<Compiled, Failure> {
        let Configuration { level, scope, shares_generics } = configuration;
        let debug = self.compiler.options.debug.clone();
        let options = apus_opt::Options { level, scope, shares_generics, keeps_remarks: true, debug };
        let module = self.compiler.optimize_with(self.checked, &options)?;
        let (counting, sites) = apus_lower::lower_with_counters(
            self.checked.program,
            &self.compiler.sources,
            &module,
            &lowering_options(level, scope),
        );
        self.compiler.stop_on_errors()?;
        Ok(Compiled { configuration, module, counting, sites })
    }

    fn build<'b>(&'b self, compiled: &'b Compiled) -> Build<'b> {
        let Compiled { configuration, ref module, ref sites, .. } = *compiled;
        Build {
            program: self.checked.program,
            sources: &self.compiler.sources,
            layouts: &self.layouts,
            configuration,
            module,
            sites,
        }
    }

    fn draw_types(&self, build: &Build<'_>) -> Result<Vec<apus_explain::TypeDrawing>, Failure> {
        let mut types = if self.questions.types.is_empty() && self.questions.draws_own_types {
            build.own_types()
        } else {
            Vec::new()
        };
        for name in &self.questions.types {
            let named = build.types_named(name);
            if named.is_empty() {
                return Err(Failure::NoSuchType(name.clone()));
            }
            types.extend(named);
        }
        Ok(types.into_iter().map(|ty| build.draw(ty)).collect())
    }

    fn variant(&mut self, configuration: Configuration) -> Result<Variant, Failure> {
        let compiled = self.compile(configuration)?;
        let totals = apus_explain::totals(&self.count(&compiled)?.0);
        let options = lowering_options(configuration.level, configuration.scope);
        let plain =
            apus_lower::lower(self.checked.program, &self.compiler.sources, &compiled.module, &options);
        let (executable, code_bytes) = self.link(&plain, configuration.level)?;
        let start = Instant::now();
        self.run(Command::new(executable))?;
        Ok(Variant { configuration, totals, time: start.elapsed(), code_bytes })
    }

    fn count(&mut self, compiled: &Compiled) -> Result<(Vec<Row>, ExitStatus), Failure> {
        let (executable, _) = self.link(&compiled.counting, compiled.configuration.level)?;
        let path = self.scratch.path().join("counters");
        fs::write(&path, []).map_err(|cause| Failure::Unwritable { path: path.clone(), cause })?;
        let mut command = Command::new(executable);
        command.env(OsStr::from_bytes(FILE_VARIABLE.to_bytes()), &path);
        let status = self.run(command)?;
        let counters = fs::read(&path).map_err(|cause| Failure::Unreadable { path, cause })?;
        Ok((apus_explain::read_rows(&counters), status))
    }

    /// The executable, and how much machine code the program itself adds to the runtime's.
    fn link(&self, module: &apus_lir::Module, level: Level) -> Result<(PathBuf, u64), Failure> {
        let objects = self.compiler.machine_code(module, level)?;
        let executable = self.scratch.path().join("program");
        Output::new(&executable)?.write_executable(&link::link(&objects)?)?;
        let is_code = |section: &object::Section| section.kind() == SectionKind::Text;
        let files = objects.iter().filter_map(|bytes| object::File::parse(&bytes[..]).ok());
        let size = files.map(|file| file.sections().filter(is_code).map(|it| it.size()).sum::<u64>()).sum();
        Ok((executable, size))
    }

    /// Only the first run shows its output, on standard error so that the report can be piped.
    fn run(&mut self, mut command: Command) -> Result<ExitStatus, Failure> {
        command.arg0(&self.compiler.options.module_name).args(&self.questions.arguments).stdout(io::stderr());
        if !self.questions.compares {
            return command.status().map_err(Failure::CannotRun);
        }
        let known =
            self.input.as_ref().map(|input| input.lock().unwrap_or_else(PoisonError::into_inner).clone());
        if known.is_some() {
            command.stdout(Stdio::null()).stderr(Stdio::null());
        }
        let mut child = command.stdin(Stdio::piped()).spawn().map_err(Failure::CannotRun)?;
        let (mut pipe, input) =
            (child.stdin.take().expect("it is piped"), Arc::clone(self.input.get_or_insert_default()));
        // Nothing waits for this thread, since the program may end without reading its input.
        thread::spawn(move || match known {
            Some(bytes) => pipe.write_all(&bytes),
            None => record_input(&mut pipe, &input),
        });
        child.wait().map_err(Failure::CannotRun)
    }
}

/// Passes standard input on as it comes, and keeps it.
fn record_input(pipe: &mut impl Write, record: &Mutex<Vec<u8>>) -> io::Result<()> {
    let mut buffer = [0; 1 << 16];
    loop {
        let count = io::stdin().read(&mut buffer)?;
        if count == 0 {
            return Ok(());
        }
        record.lock().unwrap_or_else(PoisonError::into_inner).extend(&buffer[..count]);
        pipe.write_all(&buffer[..count])?;
    }
}
