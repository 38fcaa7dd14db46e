//! Makes a module of concrete functions from the generic ones that `main` reaches.
//!
//! A callee gets its identifier when a call of it is instantiated, and its body only when that call is still
//! there after transparent callees are inlined and constant branches are pruned.

mod adapter;
mod budget;
mod dispatch;
mod erase;
mod function_thunks;
mod instantiate;
mod names;
mod noncopyable;
mod shared;

use std::rc::Rc;
use std::time::{Duration, Instant};

use apus_sil::{
    Callee, Callees, Entry, Function, FunctionId, FunctionSource, Global, Instance, Module, Signature,
    SlotId, Symbol, assert_valid, print_function,
};
use apus_source::{Diagnostic, activity, trace};
use apus_types::{DeclId, Inline, Program, Type, Types};
use cranelift_entity::{EntitySet, PrimaryMap};
use rustc_hash::{FxHashMap, FxHashSet};

use self::adapter::Adapter;
use self::budget::Budget;
use self::dispatch::Dispatch;
use self::erase::Form;
use self::names::Names;
use self::shared::{Sharing, is_pattern};
use super::reach::{Request, Supplier, fill_module};
use crate::Context;
use crate::pipeline::GENERATE;
use crate::transform::{CallSite, inline_calls};

pub fn run(source: &dyn FunctionSource, context: &Context<'_>) -> Option<Module> {
    let mut specializer = Specializer {
        program: context.program,
        source,
        context,
        module: Module::default(),
        recipes: PrimaryMap::new(),
        instances: FxHashMap::default(),
        dispatch: Dispatch::default(),
        inlinable: FxHashMap::default(),
        in_progress: EntitySet::new(),
        nesting: 0,
        inspected: FxHashSet::default(),
        names: Names::default(),
        budget: Budget::default(),
        sharing: Sharing::default(),
        time_in_source: Duration::ZERO,
        has_failed: false,
    };
    specializer.module.main = Some(specializer.instance(Symbol::Main, &[]));
    fill_module(&mut specializer, context.facts.program);
    if context.options.debug.times {
        let milliseconds = specializer.time_in_source.as_secs_f64() * 1e3;
        trace!(
            "{GENERATE:24}{milliseconds:9.1} ms{:7} functions, on demand within the next pass",
            specializer.inspected.len()
        );
    }
    (!specializer.has_failed && !context.program.diagnostics().has_errors()).then_some(specializer.module)
}

/// How many callees may wait on each other to be inlined. Each takes some of the compiler's stack.
const NESTING_LIMIT: u32 = 64;

struct Specializer<'a> {
    program: &'a dyn Program,
    source: &'a dyn FunctionSource,
    context: &'a Context<'a>,
    module: Module,
    recipes: PrimaryMap<FunctionId, Recipe>,
    instances: FxHashMap<Instance, FunctionId>,
    dispatch: Dispatch,
    /// The finished bodies that have been inlined somewhere.
    inlinable: FxHashMap<FunctionId, Rc<Function>>,
    in_progress: EntitySet<FunctionId>,
    nesting: u32,
    /// The generic functions that have been asked for.
    inspected: FxHashSet<Symbol>,
    names: Names,
    budget: Budget,
    sharing: Sharing,
    /// Spent on checking library bodies and generating their SIL, which happens on demand.
    time_in_source: Duration,
    has_failed: bool,
}

/// How to make a function's body.
#[derive(Clone)]
enum Recipe {
    Instance(Instance),
    Adapter(Rc<Adapter>),
    /// Calls a function value of type `source` as one of type `target`.
    Thunk {
        source: Type,
        target: Type,
    },
    /// Another function, which may have `arity` generic parameters, erased to the universal signature.
    Universal {
        function: FunctionId,
        arity: u32,
    },
    Ready(Rc<Function>),
    /// Its call of a function value is to be one of a universal closure.
    CallingUniversal(Rc<Function>),
}

impl<'a> Specializer<'a> {
    fn declare(&mut self, recipe: Recipe) -> FunctionId {
        self.module.functions.push(None);
        let id = self.recipes.push(recipe);
        self.budget.note_declared(id);
        id
    }

    fn declare_adapter(&mut self, adapter: Adapter) -> FunctionId {
        self.declare(Recipe::Adapter(Rc::new(adapter)))
    }

    /// Its conventions hold, though its types may be generic.
    fn declared_signature(&self, id: FunctionId) -> Option<Signature> {
        match &self.recipes[id] {
            Recipe::Instance(instance) => Some(self.source.signature(instance.symbol).clone()),
            Recipe::Adapter(adapter) => Some(adapter.signature.clone()),
            Recipe::Ready(function) | Recipe::CallingUniversal(function) => Some(function.signature.clone()),
            &Recipe::Thunk { source, target } => function_thunks::signature(source, target),
            Recipe::Universal { .. } => None,
        }
    }

    /// What the current function calls for an instance: its specialization, or a bridge to shared code.
    fn instance(&mut self, symbol: Symbol, args: &[Type]) -> FunctionId {
        let instance = Instance { symbol, args: Types::from_slice(args) }.settled();
        let is_shared = !args.is_empty()
            && !is_pattern(&instance)
            && (self.is_hidden(&instance)
                || !self.instances.contains_key(&instance) && self.exceeds_budget(&instance));
        if is_shared { self.bridge(instance) } else { self.specialization(instance) }
    }

    fn specialization(&mut self, instance: Instance) -> FunctionId {
        if let Some(&id) = self.instances.get(&instance) {
            return id;
        }
        let id = self.declare(Recipe::Instance(instance.clone()));
        self.instances.insert(instance, id);
        id
    }

    fn fail(&mut self, diagnostic: Diagnostic) {
        self.program.diagnostics().report(diagnostic);
        self.has_failed = true;
    }

    fn generic_function(&mut self, symbol: Symbol) -> Option<&'a Function> {
        let start = Instant::now();
        let function = self.source.function(symbol);
        self.time_in_source += start.elapsed();
        let Some(function) = function else {
            assert!(
                self.program.diagnostics().has_errors(),
                "`{}` has no body",
                self.printer().symbol(symbol)
            );
            return None;
        };
        let debug = &self.context.options.debug;
        if self.inspected.insert(symbol) {
            if debug.dumps(GENERATE) && debug.shows(&function.name) {
                trace!("{}", print_function(self.program, None, function));
            }
            if debug.verifies {
                let _note = activity::stage(GENERATE);
                assert_valid(function, Callees::Source(self.source), &self.context.facts);
            }
        }
        Some(function)
    }

    /// The body, with what must be inlined inlined. It has no name of its own yet.
    fn build(&mut self, id: FunctionId) -> Option<Function> {
        let outer = self.budget.current.replace(id);
        let function = self.follow_recipe(id);
        self.budget.current = outer;
        function
    }

    fn follow_recipe(&mut self, id: FunctionId) -> Option<Function> {
        let concrete = match self.recipes[id].clone() {
            Recipe::Instance(instance) => {
                let generic = self.generic_function(instance.symbol)?;
                let _note = activity::function(&generic.name);
                if self.is_endless(&instance) {
                    let message = format!(
                        "`{}` has no end of instances, and its generic arguments cannot be shared",
                        generic.name
                    );
                    self.fail(Diagnostic::error(generic.span, message));
                    return None;
                }
                let is_specialization = !instance.args.is_empty() && !is_pattern(&instance);
                self.budget.note_home(
                    id,
                    self.context.scope.home_of_symbol(instance.symbol, generic),
                    is_specialization,
                );
                let mut function = self.instantiate(generic, &instance.args);
                function.origin = Some(instance);
                function
            }
            Recipe::Adapter(adapter) => {
                let function = self.build_adapter(&adapter);
                if adapter.is_bridge {
                    return Some(self.erase(id, function, Form::Bridge));
                }
                self.instantiate(&function, &[])
            }
            Recipe::Thunk { source, target } => {
                let function = self.build_thunk(source, target)?;
                self.instantiate(&function, &[])
            }
            Recipe::Universal { function, arity } => {
                let mut generic = self.body(function)?;
                self.note_function_types(&generic);
                self.name_shared_function(&mut generic);
                return Some(self.erase(id, generic, Form::Universal(arity)));
            }
            Recipe::Ready(function) => return Some(Function::clone(&function)),
            Recipe::CallingUniversal(function) => {
                return Some(self.erase(id, Function::clone(&function), Form::CallingUniversal));
            }
        };
        let _note = activity::function(&concrete.name);
        self.in_progress.insert(id);
        self.nesting += 1;
        let mut function =
            inline_calls(&concrete, &self.context.facts, &mut |site| self.body_to_inline(site));
        function.trim();
        self.nesting -= 1;
        self.in_progress.remove(id);
        Some(function)
    }

    fn body(&mut self, id: FunctionId) -> Option<Function> {
        match self.inlinable.get(&id) {
            Some(body) => Some(Function::clone(body)),
            None => self.build(id),
        }
    }

    /// Transparent functions, the closures that they call, and coroutines are inlined at every level.
    fn body_to_inline(&mut self, site: &CallSite<'_>) -> Option<Rc<Function>> {
        let &Callee::Function(id) = site.callee else { return None };
        // A direct call in an inlined body was offered when that body was built.
        let is_new = (site.depth > 0) == site.is_of_closure;
        if !is_new || self.in_progress.contains(id) || self.nesting.max(site.depth) > NESTING_LIMIT {
            return None;
        }
        let is_wanted = match &self.recipes[id] {
            Recipe::Adapter(adapter) => !adapter.is_bridge,
            Recipe::Thunk { .. } => true,
            Recipe::Universal { .. } | Recipe::Ready(_) | Recipe::CallingUniversal(_) => false,
            &Recipe::Instance(Instance { symbol, .. }) => {
                let generic = self.generic_function(symbol)?;
                let is_coroutine = generic.signature.yields.is_some();
                generic.inline == Inline::Transparent
                    || generic.inline != Inline::Never && (is_coroutine || site.is_of_closure)
            }
        };
        if is_wanted && !self.inlinable.contains_key(&id) {
            let body = Rc::new(self.build(id)?);
            self.inlinable.insert(id, body);
        }
        self.inlinable.get(&id).filter(|_| is_wanted).cloned()
    }
}

impl Supplier for Specializer<'_> {
    fn module(&mut self) -> &mut Module {
        &mut self.module
    }

    fn function(&mut self, id: FunctionId) -> Option<Function> {
        // What follows from a failed instance may have no types that mean anything.
        let mut function = (!self.has_failed).then(|| self.body(id))??;
        self.budget.note_types(id, &function);
        self.note_function_types(&function);
        self.name_function(&mut function);
        Some(function)
    }

    fn entry(&mut self, slot: SlotId, ty: Type) -> Option<FunctionId> {
        self.table_entry(slot, ty)
    }

    fn destructor(&mut self, class: Type) -> Option<FunctionId> {
        let (decl, args) = class.as_nominal()?;
        self.budget.blame_type(class, None);
        Some(self.instance(Symbol::Destructor(decl), args))
    }

    fn global(&mut self, variable: DeclId, ty: Type) -> Option<Global> {
        let is_lazy = !self.program.decl(variable).storage()?.is_top_level;
        let initializer = is_lazy.then(|| self.instance(Symbol::GlobalInitializer(variable), &[]));
        Some(Global { ty, initializer })
    }

    fn more_requests(&mut self) -> Vec<Request> {
        self.fill_shared_tables()
    }

    fn cast_hook(&mut self) -> Option<FunctionId> {
        let hook = self.program.library_decl("_castInLibrary")?;
        Some(self.instance(Symbol::Decl(hook, Entry::Call), &[]))
    }
}
