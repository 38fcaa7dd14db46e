//! What must happen when a scope is left, and the jumps that leave scopes.

use std::rc::Rc;

use apus_sil::{Block, LoadKind, Op, Ownership, TerminatorKind, Value, Values};
use apus_source::Diagnostic;
use apus_types::Type;
use apus_types::tree::Stmt;
use rustc_hash::FxHashMap;

use super::Emitter;
use super::places::Accessed;
use crate::checks::initialization::{Elements, EventKind, Requirement};

/// Jumps that leave more cleanups than this share their code, which keeps a function's size linear.
const MOST_REPEATED_CLEANUPS: usize = 4;
/// A `defer` is emitted once for each way out of its scope, so nested ones multiply.
const MOST_NESTED_DEFERS: usize = 20_000;

#[derive(Clone)]
pub(super) enum Cleanup<'a> {
    Destroy(Value),
    DestroyAt(Value),
    /// Of a variable that may not have its value yet, with its box if it has one.
    DestroyTracked(Elements, Option<Value>),
    /// An `inout` parameter that can be moved from must have a value again.
    GiveBack(Elements),
    EndAccess(Value),
    EndCall {
        token: Value,
        abort_flag: Option<Value>,
    },
    /// Passes what is in `temporary` to the setter.
    WriteBack {
        target: Rc<Accessed>,
        temporary: Value,
    },
    /// Stores what is in `temporary` in a weak or unowned variable.
    WriteBackReference {
        target: Value,
        temporary: Value,
    },
    Defer(&'a [Stmt]),
    /// Gives up on what an initializer is making.
    Abandon,
    /// Gets rid of an object whose initializer has failed.
    FreeObject {
        object: Value,
        is_complete: Value,
    },
}

impl Cleanup<'_> {
    /// Whether its code may be of any size.
    fn is_bulky(&self) -> bool {
        match self {
            Cleanup::Defer(_) | Cleanup::Abandon => true,
            Cleanup::DestroyTracked(elements, _) => elements.len() > MOST_REPEATED_CLEANUPS,
            _ => false,
        }
    }
}

/// A height of the stack of cleanups.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Scope(usize);

impl Scope {
    pub const FUNCTION: Scope = Scope(0);
}

/// Somewhere to go, after leaving the scopes inside `scope`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Destination {
    target: Target,
    scope: Scope,
    /// Whether an error is on its way there.
    is_failure: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Target {
    Block(Block),
    Return,
    Throw,
}

impl Destination {
    const RETURN: Destination =
        Destination { target: Target::Return, scope: Scope::FUNCTION, is_failure: false };
    pub const ABORT: Destination = Destination { is_failure: true, ..Destination::RETURN };

    pub fn new(block: Block, scope: Scope) -> Destination {
        Destination { target: Target::Block(block), scope, is_failure: false }
    }
}

/// Where errors go, and as which type.
#[derive(Clone, Copy)]
pub(super) struct Handler {
    destination: Destination,
    thrown: Type,
}

impl Handler {
    pub fn caller(thrown: Type) -> Handler {
        Handler { destination: Destination { target: Target::Throw, ..Destination::ABORT }, thrown }
    }
}

#[derive(Default)]
pub(super) struct Cleanups<'a> {
    /// `None` once cancelled.
    stack: Vec<Option<Cleanup<'a>>>,
    /// The position of the cleanup that destroys each held value.
    holders: FxHashMap<Value, usize>,
    /// By position: blocks that run that cleanup and those under it, on the way to a destination.
    shared_exits: Vec<Vec<(Destination, Block)>>,
    is_in_defer: bool,
    /// How many times a `defer` has been emitted within another.
    nested_defers: usize,
}

impl Cleanups<'_> {
    fn cancel(&mut self, position: usize) {
        self.stack[position] = None;
        self.shared_exits.truncate(position);
    }

    fn shared_exit(&self, position: usize, destination: Destination) -> Option<Block> {
        let exits = self.shared_exits.get(position)?;
        exits.iter().rev().find(|(known, _)| *known == destination).map(|&(_, block)| block)
    }

    fn share_exit(&mut self, position: usize, destination: Destination, block: Block) {
        if self.shared_exits.len() <= position {
            self.shared_exits.resize(position + 1, Vec::new());
        }
        self.shared_exits[position].push((destination, block));
    }
}

impl<'a> Emitter<'a> {
    /// Opens a scope: the cleanups that are pushed from now on.
    pub(super) fn scope(&self) -> Scope {
        Scope(self.cleanups.stack.len())
    }

    /// Runs the cleanups of the scope, last first, and forgets them.
    pub(super) fn close(&mut self, scope: Scope) {
        while self.cleanups.stack.len() > scope.0 {
            let cleanup = self.cleanups.stack.pop().flatten();
            self.cleanups.shared_exits.truncate(self.cleanups.stack.len());
            if let Some(Cleanup::Destroy(value)) = cleanup {
                self.cleanups.holders.remove(&value);
            }
            if let Some(cleanup) = cleanup.filter(|_| self.is_reachable()) {
                self.run(cleanup);
            }
        }
    }

    pub(super) fn scoped<T>(&mut self, emit: impl FnOnce(&mut Self) -> T) -> T {
        let scope = self.scope();
        let result = emit(self);
        self.close(scope);
        result
    }

    pub(super) fn push_cleanup(&mut self, cleanup: Cleanup<'a>) {
        self.cleanups.stack.push(Some(cleanup));
    }

    /// Cancels the cleanup that was pushed when `scope` had just been opened.
    pub(super) fn cancel_first(&mut self, scope: Scope) {
        self.cleanups.cancel(scope.0);
    }

    /// Makes the current scope the owner of an owned value.
    pub(super) fn hold(&mut self, value: Value) -> Value {
        if !self.is_trivial(value) {
            self.cleanups.holders.insert(value, self.cleanups.stack.len());
            self.push_cleanup(Cleanup::Destroy(value));
        }
        value
    }

    pub(super) fn is_held(&self, value: Value, scope: Scope) -> bool {
        self.cleanups.holders.get(&value).is_some_and(|&position| position >= scope.0)
    }

    /// An owned value: this very one if `scope` holds it, or else a copy. No branch may have begun since it was held.
    pub(super) fn claim(&mut self, value: Value, scope: Scope) -> Value {
        if !self.is_held(value, scope) {
            return self.copy(value);
        }
        if let Some(position) = self.cleanups.holders.remove(&value) {
            self.cleanups.cancel(position);
        }
        value
    }

    /// A new block, to be reached after leaving the scopes that are opened from now on.
    pub(super) fn destination(&mut self) -> (Block, Destination) {
        let block = self.function.add_block();
        (block, Destination::new(block, self.scope()))
    }

    /// Runs the cleanups on the way, which stay in place for other paths, and passes on the owned `values`.
    pub(super) fn exit(&mut self, destination: Destination, values: &[Value]) {
        let mut values = Values::from_slice(values);
        let positions = destination.scope.0..self.cleanups.stack.len();
        let shares = positions.len() > MOST_REPEATED_CLEANUPS
            || self.cleanups.stack[positions.clone()].iter().flatten().any(Cleanup::is_bulky);
        for position in positions.rev() {
            let Some(cleanup) = self.cleanups.stack[position].clone().filter(|_| self.is_reachable()) else {
                continue;
            };
            if let Some(shared) = self.cleanups.shared_exit(position, destination) {
                return self.jump(shared, &values);
            }
            if shares {
                let block = self.function.add_block();
                self.jump(block, &values);
                for value in &mut values {
                    *value = self.function.add_block_param(block, self.type_of(*value));
                }
                self.cleanups.share_exit(position, destination, block);
                self.begin(block);
            }
            if let (Cleanup::EndCall { abort_flag: Some(flag), .. }, true) =
                (&cleanup, destination.is_failure)
            {
                self.set_flag(*flag);
            }
            self.run(cleanup);
        }
        match destination.target {
            Target::Block(block) => self.jump(block, &values),
            Target::Return => self.terminate(TerminatorKind::Return, &values, &[]),
            Target::Throw => self.terminate(TerminatorKind::Throw, &values, &[]),
        }
    }

    pub(super) fn return_value(&mut self, value: Value) {
        self.exit(Destination::RETURN, &[value]);
    }

    pub(super) fn return_void(&mut self) {
        let void = self.build().void();
        self.return_value(void);
    }

    /// With no handler, the checker has shown that nothing is thrown here.
    pub(super) fn throw(&mut self, error: Value) {
        let ty = self.type_of(error);
        match self.handler.filter(|_| !self.program.is_uninhabited(ty)) {
            Some(handler) => {
                let error = if ty != handler.thrown && handler.thrown.as_existential().is_some() {
                    self.build().owned(Op::MakeExistential, &[error], handler.thrown)
                } else if ty != handler.thrown && ty.as_existential().is_some() {
                    self.content_of(error, handler.thrown)
                } else {
                    self.reinterpret(error, handler.thrown, Ownership::Owned)
                };
                self.exit(handler.destination, &[error]);
            }
            None => self.unreachable(),
        }
    }

    /// Returns the block that the errors of `emit` go to, with the owned error.
    pub(super) fn catching(&mut self, thrown: Type, emit: impl FnOnce(&mut Self)) -> (Block, Value) {
        let (block, error) = self.block_with_param(thrown);
        let handler = Handler {
            destination: Destination { is_failure: true, ..Destination::new(block, self.scope()) },
            thrown,
        };
        let outer = self.handler.replace(handler);
        emit(self);
        self.handler = outer;
        (block, error)
    }

    fn run(&mut self, cleanup: Cleanup<'a>) {
        match cleanup {
            Cleanup::Destroy(value) => self.build().destroy(value),
            Cleanup::DestroyAt(address) => self.destroy_at(address),
            Cleanup::DestroyTracked(elements, None) => self.record(elements, EventKind::Destroy),
            Cleanup::DestroyTracked(elements, Some(cell)) => self.destroy_tracked_box(elements, cell),
            Cleanup::GiveBack(elements) => self.record(elements, EventKind::Require(Requirement::GiveBack)),
            Cleanup::EndAccess(token) => self.build().effect(Op::EndAccess, &[token]),
            Cleanup::EndCall { token, .. } => self.build().effect(Op::EndCall, &[token]),
            Cleanup::WriteBack { target, temporary } => {
                let value = self.build().load(LoadKind::Take, temporary);
                self.call_setter(&target, value);
            }
            Cleanup::WriteBackReference { target, temporary } => {
                let strong = self.build().load(LoadKind::Take, temporary);
                let reference = self.stored_form(strong, self.type_of(target));
                self.replace(target, reference);
            }
            Cleanup::Defer(block) => self.run_deferred(block),
            Cleanup::Abandon => self.abandon_instance(),
            Cleanup::FreeObject { object, is_complete } => {
                let is_complete = self.peek(is_complete);
                self.destroy_or_free(object, is_complete, |_| {});
            }
        }
    }

    fn run_deferred(&mut self, block: &'a [Stmt]) {
        let is_nested = std::mem::replace(&mut self.cleanups.is_in_defer, true);
        self.cleanups.nested_defers += usize::from(is_nested);
        if self.cleanups.nested_defers <= MOST_NESTED_DEFERS {
            self.block_in_scope(block);
        } else if !self.has_errors {
            let message = format!(
                "the 'defer' blocks inside others here have more than {MOST_NESTED_DEFERS} ways to run; move some into functions"
            );
            self.report(Diagnostic::error(self.function.span, message));
        }
        self.cleanups.is_in_defer = is_nested;
    }

    /// Destroys a box or object whose content is complete. Otherwise runs `empty` and only frees it.
    pub(super) fn destroy_or_free(&mut self, cell: Value, is_complete: Value, empty: impl FnOnce(&mut Self)) {
        self.choose(
            is_complete,
            |this| this.destroy(cell),
            |this| {
                empty(this);
                this.build().effect(Op::Deallocate, &[cell]);
            },
        );
    }
}
