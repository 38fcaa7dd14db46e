//! The order of the passes, and timing, dumping, disabling and verifying for all of them.

use std::time::Instant;

use apus_sil::{Callees, Function, FunctionSource, Module, assert_valid, print_function, print_module};
use apus_source::{activity, trace};

use crate::passes::Rewrite;
use crate::{Context, passes, required};

pub struct Pass {
    name: &'static str,
    run: Run,
    /// A pass that must have run earlier, and why.
    after: Option<(&'static str, &'static str)>,
    needs_closed_world: bool,
}

enum Run {
    Module(fn(&mut Module, &Context<'_>)),
    /// Once for each function, which is out of the module meanwhile.
    Function(fn(&mut Function, &Module, &Context<'_>)),
    /// One of the rewrites that `optimize-functions` repeats, alone.
    Rewrite(Rewrite),
}

impl Pass {
    pub const fn module(name: &'static str, run: fn(&mut Module, &Context<'_>)) -> Pass {
        Pass { name, run: Run::Module(run), after: None, needs_closed_world: false }
    }

    pub const fn function(name: &'static str, run: fn(&mut Function, &Module, &Context<'_>)) -> Pass {
        Pass { name, run: Run::Function(run), after: None, needs_closed_world: false }
    }

    /// It is skipped where there is shared code, or the scope hides part of the program.
    pub const fn needs_closed_world(self) -> Pass {
        Pass { needs_closed_world: true, ..self }
    }

    pub const fn rewrite(name: &'static str, run: Rewrite) -> Pass {
        Pass { name, run: Run::Rewrite(run), after: None, needs_closed_world: false }
    }

    /// With its name. `None` unless it is a rewrite that is enabled.
    pub fn as_rewrite(&self, context: &Context<'_>) -> Option<(&'static str, Rewrite)> {
        match self.run {
            Run::Rewrite(run) if context.is_enabled(self.name) => Some((self.name, run)),
            _ => None,
        }
    }

    pub const fn after(self, earlier: &'static str, reason: &'static str) -> Pass {
        Pass { after: Some((earlier, reason)), ..self }
    }
}

/// The stages before the first pass, which can be dumped too.
pub const GENERATE: &str = "silgen";
const SPECIALIZE: &str = "specialize";

/// What `lower` depends on. They follow the optional passes, which may remove the need for them.
const FINAL: &[Pass] = &[
    Pass::module("remove-unreached", required::remove_unreached::run),
    Pass::module("split-coroutines", required::split_coroutines::run)
        .after("remove-unreached", "an entry that is never called would make buffers larger"),
];

fn all_passes() -> impl Iterator<Item = &'static Pass> {
    passes::OPTIONAL.iter().chain(FINAL).chain(passes::REWRITES)
}

pub fn known_stage(name: &str) -> Result<String, String> {
    let mut names = vec!["all", GENERATE, SPECIALIZE];
    for pass in all_passes() {
        if !names.contains(&pass.name) {
            names.push(pass.name);
        }
    }
    match names.contains(&name) {
        true => Ok(name.to_owned()),
        false => Err(format!("there is no pass `{name}`; there are {}", names.join(", "))),
    }
}

pub fn compile(source: &dyn FunctionSource, mut context: Context<'_>) -> Option<Module> {
    debug_assert_eq!(check_order(), Ok(()));
    let mut module = specialize(source, &context)?;
    let optional: Vec<&Pass> = passes::OPTIONAL.iter().filter(|pass| context.is_enabled(pass.name)).collect();
    run(&mut module, optional.into_iter().chain(FINAL), &mut context);
    Some(module)
}

pub fn specialize(source: &dyn FunctionSource, context: &Context<'_>) -> Option<Module> {
    let start = Instant::now();
    let _note = activity::stage(SPECIALIZE);
    let module = required::specialize::run(source, context)?;
    inspect(SPECIALIZE, start, &module, context);
    Some(module)
}

pub fn run_named(module: &mut Module, names: &[&str], mut context: Context<'_>) -> Result<(), String> {
    let find = |&name: &&str| {
        all_passes().find(|pass| pass.name == name).ok_or(format!("there is no pass `{name}`"))
    };
    let passes: Vec<&Pass> = names.iter().map(find).collect::<Result<_, String>>()?;
    run(module, passes.into_iter(), &mut context);
    Ok(())
}

fn run<'p>(module: &mut Module, passes: impl Iterator<Item = &'p Pass>, context: &mut Context<'_>) {
    if !module.is_open() {
        context.facts.close_world(module);
    }
    let is_closed = context.scope.sees_whole_program(module);
    for pass in passes.filter(|pass| is_closed || !pass.needs_closed_world) {
        context.pass = pass.name;
        let _note = activity::stage(pass.name);
        let start = Instant::now();
        match pass.run {
            Run::Module(run) => run(module, context),
            Run::Rewrite(run) => passes::run_alone(run, module, context),
            Run::Function(run) => {
                for id in module.functions.keys() {
                    if module.functions[id].is_some() && !module.shared.functions.contains_key(&id) {
                        module.rewrite(id, |function, module| run(function, module, context));
                    }
                }
            }
        }
        inspect(pass.name, start, module, context);
    }
    module.remarks.append(context.remarks.get_mut());
}

/// Does what the debug options ask for after a pass.
fn inspect(pass: &str, start: Instant, module: &Module, context: &Context<'_>) {
    let debug = &context.options.debug;
    if debug.times {
        let milliseconds = start.elapsed().as_secs_f64() * 1e3;
        let sizes: Vec<usize> = module.live_functions().map(|(_, function)| function.size()).collect();
        trace!(
            "{pass:24}{milliseconds:9.1} ms{:7} functions{:8} instructions",
            sizes.len(),
            sizes.iter().sum::<usize>(),
        );
    }
    if debug.dumps(pass) {
        trace!("// after {pass}");
        if debug.dumped_function.is_none() {
            trace!("{}", print_module(context.program, module));
        } else {
            for (_, function) in module.live_functions().filter(|(_, function)| debug.shows(&function.name)) {
                trace!("{}", print_function(context.program, Some(module), function));
            }
        }
    }
    if debug.verifies {
        module
            .live_functions()
            .for_each(|(_, function)| assert_valid(function, Callees::Module(module), &context.facts));
    }
}

fn check_order() -> Result<(), String> {
    for (index, pass) in all_passes().enumerate() {
        if let Some((earlier, reason)) = pass.after
            && !all_passes().take(index).any(|other| other.name == earlier)
        {
            return Err(format!("{} must follow {earlier}: {reason}", pass.name));
        }
    }
    Ok(())
}
