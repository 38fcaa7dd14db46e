//! Rewrites every function after its callees, on all cores.
//!
//! The functions come in waves, none of which has a function and its callee. Each is rewritten as a copy, with the
//! module as the earlier waves left it, so the result is the same on any number of threads.

mod answers;

use std::sync::mpsc::{self, Sender};
use std::sync::{Mutex, RwLock};
use std::thread;

use apus_sil::{Function, FunctionId, Module, Remark};
use apus_source::activity;
use cranelift_entity::SecondaryMap;

use crate::Context;
use crate::analysis::closures::OnlyClosures;
use crate::analysis::effects::Effects;
use crate::analysis::lifetimes::Lifetimes;
use crate::ownership::Scope;
pub use answers::Answers;
use answers::{Question, View};

/// In instructions. A smaller module is done before threads have paid for themselves.
const SMALLEST_SHARED: usize = 3000;
/// The passes recurse over long chains of values, as on the main thread.
const STACK_SIZE: usize = 256 << 20;

/// What the rewriting of each function has told its callers.
pub type Notes<T> = SecondaryMap<FunctionId, Option<T>>;

type Visit<'a, T> = &'a (dyn Fn(FunctionId, &mut Function, &Scope<'_>, &Notes<T>) -> Option<T> + Sync);

struct Rewritten<T> {
    id: FunctionId,
    function: Function,
    note: Option<T>,
    remarks: Vec<Remark>,
}

/// What one thread knows of the whole program. It has caches, so each has its own.
#[derive(Clone)]
struct Knowledge {
    effects: Effects,
    lifetimes: Lifetimes,
    closures: OnlyClosures,
}

impl Knowledge {
    fn new(module: &Module, context: &Context<'_>) -> Knowledge {
        Knowledge {
            effects: Effects::new(module, context),
            lifetimes: Lifetimes::new(module, &context.facts),
            closures: OnlyClosures::new(module, context),
        }
    }

    fn rewrite<T: Clone>(
        &self,
        id: FunctionId,
        state: &State<'_, T>,
        context: &Context<'_>,
        visit: Visit<'_, T>,
    ) -> Rewritten<T> {
        let Knowledge { effects, lifetimes, closures } = self;
        let scope =
            Scope { module: state.module, context, facts: &context.facts, effects, lifetimes, closures };
        let mut function = state.module.function(id).clone();
        let _note = activity::stage_of(context.pass, &function.name);
        let note = visit(id, &mut function, &scope, &state.notes);
        Rewritten { id, function, note, remarks: context.remarks.take() }
    }
}

struct State<'m, T: Clone> {
    module: &'m mut Module,
    notes: Notes<T>,
}

impl<T: Clone> State<'_, T> {
    fn finish_wave(&mut self, mut wave: Vec<Rewritten<T>>) {
        wave.sort_unstable_by_key(|rewritten| rewritten.id);
        for Rewritten { id, function, note, remarks } in wave {
            self.module.functions[id] = Some(function);
            self.module.remarks.extend(remarks);
            self.notes[id] = note;
        }
    }
}

pub fn for_each_function<T: Clone + Send + Sync>(
    module: &mut Module,
    context: &Context<'_>,
    waves: &[Vec<FunctionId>],
    visit: Visit<'_, T>,
) {
    module.remarks.extend(context.remarks.take());
    let size: usize = module.live_functions().map(|(_, function)| function.size()).sum();
    let mut state = State { module, notes: Notes::new() };
    let threads = rayon::current_num_threads();
    // Rewrites have numbers only in one order.
    if threads > 1 && size >= SMALLEST_SHARED && context.options.debug.rewrite_limit.is_none() {
        return share_out(state, context, waves, visit, threads);
    }
    let knowledge = Knowledge::new(state.module, context);
    for wave in waves {
        let rewritten = wave.iter().map(|&id| knowledge.rewrite(id, &state, context, visit)).collect();
        state.finish_wave(rewritten);
    }
}

enum Message<'t, T> {
    Ask(Question<'t>, Sender<()>),
    Done(Box<Rewritten<T>>),
    /// A worker has panicked.
    Lost,
}

struct Alarm<'t, T>(Sender<Message<'t, T>>);

impl<T> Drop for Alarm<'_, T> {
    fn drop(&mut self) {
        // At the end of the work nobody listens.
        let _ = self.0.send(Message::Lost);
    }
}

/// This thread only hands out functions and answers questions. The workers block on it, so they are not the pool's.
fn share_out<T: Clone + Send + Sync>(
    state: State<'_, T>,
    context: &Context<'_>,
    waves: &[Vec<FunctionId>],
    visit: Visit<'_, T>,
    threads: usize,
) {
    const UNPOISONED: &str = "a worker's panic ends the pass";
    let answers = &context.answers;
    let knowledge = learn(state.module, context);
    let (state, (jobs, queue), (mailbox, messages)) = (&RwLock::new(state), mpsc::channel(), mpsc::channel());
    let queue = &Mutex::new(queue);
    thread::scope(move |scope| {
        for _ in 0..threads {
            let (knowledge, template, mailbox) =
                (knowledge.clone(), context.template(), Alarm(mailbox.clone()));
            let work = move || {
                let ask = |question| {
                    let (answered, answer) = mpsc::channel();
                    mailbox
                        .0
                        .send(Message::Ask(question, answered))
                        .ok()
                        .and(answer.recv().ok())
                        .expect(UNPOISONED)
                };
                let view = View::new(answers, &ask);
                let layouts = |ty| view.layout(ty);
                let context = template.into_context(&view, &layouts);
                while let Ok(id) = { queue.lock().expect(UNPOISONED).recv() } {
                    let rewritten = knowledge.rewrite(id, &state.read().expect(UNPOISONED), &context, visit);
                    mailbox.0.send(Message::Done(Box::new(rewritten))).expect(UNPOISONED);
                }
            };
            thread::Builder::new()
                .stack_size(STACK_SIZE)
                .spawn_scoped(scope, work)
                .expect("a thread can be started");
        }
        for wave in waves {
            wave.iter().for_each(|&id| jobs.send(id).expect("the queue outlives the workers"));
            let mut rewritten = Vec::new();
            while rewritten.len() < wave.len() {
                match messages.recv().unwrap_or(Message::Lost) {
                    Message::Ask(question, answered) => {
                        question(context.program, context.layouts);
                        answered.send(()).expect(UNPOISONED);
                    }
                    Message::Done(done) => rewritten.push(*done),
                    Message::Lost => return,
                }
            }
            state.write().expect(UNPOISONED).finish_wave(rewritten);
        }
    });
}

/// Asks the usual questions here first, where that takes no messages.
fn learn(module: &Module, context: &Context<'_>) -> Knowledge {
    let ask = |question: Question<'_>| question(context.program, context.layouts);
    let view = View::new(&context.answers, &ask);
    let layouts = |ty| view.layout(ty);
    let context = context.template().into_context(&view, &layouts);
    let types: indexmap::IndexSet<_, rustc_hash::FxBuildHasher> = module
        .live_functions()
        .flat_map(|(_, function)| function.values.values())
        .map(|value| value.ty)
        .collect();
    for ty in types.into_iter().filter(|ty| ty.is_concrete()) {
        context.facts.is_trivial(ty);
    }
    Knowledge::new(module, &context)
}
