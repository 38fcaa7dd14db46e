//! `async let`: a child task that each use waits for, and that the end of its scope cancels and waits for.

use apus_source::Span;
use apus_syntax::VariableBinding;
use apus_types::tree::{
    Argument, Block, ClosureId, ClosureKind, ExprId, ExprKind, Local, LocalId, LocalKind, PatternId,
    PatternKind, Stmt, StmtKind,
};
use apus_types::{FunctionType, Type, TypeKind};
use cranelift_entity::EntityRef;
use rustc_hash::FxHashMap;

use super::ClosureOrigin;
use crate::body::BodyChecker;
use crate::body::patterns::Binder;

/// What a variable of an `async let` stands for.
#[derive(Clone)]
pub(super) struct Promise {
    task: LocalId,
    result: Type,
    can_throw: bool,
    /// The tuple elements that lead from the result to the variable.
    path: Vec<u32>,
}

impl BodyChecker<'_, '_> {
    pub(crate) fn check_async_let(&mut self, binding: &VariableBinding, block: &mut Block) {
        let span = binding.span;
        let Some(initializer) = binding.initializer else {
            return self.error(span, "an 'async let' needs a value");
        };
        let (throws, first_expr) = (Some(self.program.any_error()), self.tree.exprs.len());
        let closure = self.begin_closure(ClosureKind::Escaping, Type::void(), throws, span);
        let marks = self.closure_marks(closure);
        (marks.origin, marks.captures_self_implicitly) = (ClosureOrigin::ChildTask, true);
        let function = self.function_mut();
        (function.try_depth, function.await_depth) = (1, 1);
        let (value, result) = self.check_annotated(initializer, binding.ty);
        if !result.has_error() && !self.program.is_copyable(result, self.environment()) {
            self.error(span, "the value of an 'async let' must be copyable");
        }
        self.tree.closures[closure].result = result;
        self.end_closure(Vec::new(), vec![Stmt { kind: StmtKind::Return(Some(value)), span }]);
        self.capture_copies(closure, first_expr, block);
        let ty = Type::new(TypeKind::Function(FunctionType {
            is_async: true,
            ..FunctionType::plain(Vec::new(), result, throws)
        }));
        let work = self.expr(ExprKind::Closure(closure), ty, span);
        let task = self.call_library("_startAsyncLet", &[result], vec![Argument::Value(work)], span);
        let task = self.bind(task, LocalKind::Let, block);
        let promise =
            Promise { task, result, can_throw: self.throwing_closures.contains(&closure), path: Vec::new() };
        self.begin_await(span);
        let finish = self.call_on_task("_finishAsyncLet", &promise, span);
        self.end_await();
        block.push(Stmt { kind: StmtKind::Defer(vec![self.evaluate(finish)]), span });
        let pattern = self.bind_pattern(binding.pattern, result, Binder::default());
        self.promise_variables(pattern, promise);
    }

    /// The task ends within this call, so it may read what an escaping closure could not capture.
    fn capture_copies(&mut self, closure: ClosureId, first_expr: usize, block: &mut Block) {
        let changes = self.changed_places_within(closure);
        let mut copies = FxHashMap::default();
        let mentions =
            self.captures(closure).into_iter().filter(|(_, mention)| mention.index() >= first_expr);
        for (local, mention) in mentions.filter(|(_, mention)| !changes.contains(mention)) {
            let Local { kind, ty, .. } = self.tree.locals[local];
            let is_mutable_self = self.own_receiver() == Some(local) && kind == LocalKind::Var;
            if kind == LocalKind::Inout || is_mutable_self || self.non_escaping.contains(&local) {
                let span = self.span_of(mention);
                let copy = *copies.entry(local).or_insert_with(|| {
                    let value = self.read(local, span);
                    let value = self.expr(ExprKind::Reinterpret(value), ty, span);
                    self.bind(value, LocalKind::Let, block)
                });
                self.tree.exprs[mention].kind = ExprKind::Local(copy);
            }
        }
    }

    fn promise_variables(&mut self, pattern: PatternId, promise: Promise) {
        match self.tree.patterns[pattern].kind.clone() {
            PatternKind::Bind(local) => _ = self.marks.promises.insert(local, promise),
            PatternKind::Tuple(parts) => {
                for (index, part) in (0..).zip(parts) {
                    self.promise_variables(
                        part,
                        Promise { path: [&promise.path[..], &[index]].concat(), ..promise },
                    );
                }
            }
            _ => {}
        }
    }

    fn call_on_task(&mut self, name: &str, promise: &Promise, span: Span) -> ExprId {
        let task = self.read(promise.task, span);
        self.call_library(name, &[promise.result], vec![Argument::Value(task)], span)
    }

    /// The value of a local that is named in the source.
    pub(crate) fn read_variable(&mut self, local: LocalId, span: Span) -> ExprId {
        let Some(promise) = self.marks.promises.get(&local).cloned() else { return self.read(local, span) };
        let (name, owner) = (self.tree.locals[local].name, self.tree.locals[local].owner);
        let closure = self.function().closure;
        if closure != owner
            && !matches!(self.marks_of(closure).origin, ClosureOrigin::Autoclosure | ClosureOrigin::ChildTask)
        {
            self.error(span, format!("'{name}' is an 'async let', so a closure cannot capture it"));
        } else if self.function().await_depth == 0 {
            self.report_missing_await(&format!("'{name}' is an 'async let'"), span);
        }
        let reader = if promise.can_throw { "_asyncLetValue" } else { "_asyncLetKnownValue" };
        let whole = self.call_on_task(reader, &promise, span);
        promise.path.iter().fold(whole, |tuple, &index| {
            let ty =
                self.type_of(tuple).as_tuple().map_or(Type::error(), |elements| elements[index as usize].ty);
            self.expr(ExprKind::TupleElement(tuple, index), ty, span)
        })
    }
}
