//! What one walk of a body tells: the effects of its expressions, and how its locals are used and captured.

mod effects;

use apus_types::tree::{
    Argument, Body, ClosureId, ClosureKind, ExprId, ExprKind, Local, LocalId, LocalKind, PatternId,
    PatternKind, StmtKind, Use,
};
use apus_types::{BodyOwner, Environment, FunctionType, Inline, Program, Reference, Type, TypeKind};
use cranelift_entity::{EntitySet, SecondaryMap};
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

pub use apus_types::walk::{
    Node, for_each_child, for_each_node, inout_operands, is_struct_field, writes_to_receiver,
    written_argument,
};
pub use effects::Effects;

#[derive(Default)]
pub struct BodyFacts {
    /// The root, and the closures and local functions that are written in it.
    pub reached: Vec<ClosureId>,
    pub closures: SecondaryMap<ClosureId, ClosureFacts>,
    pub locals: SecondaryMap<LocalId, LocalFacts>,
    pub effects: SecondaryMap<ExprId, Effects>,
    pub pattern_effects: SecondaryMap<PatternId, Effects>,
    /// Whether it calls `self.init` or `super.init`.
    pub delegates: bool,
    pub has_fallthrough: bool,
}

#[derive(Clone, Default)]
pub struct ClosureFacts {
    /// Also those of the closures in it and of the local functions that it calls. They are in the order of
    /// their first use, in which its context releases them.
    pub captures: IndexSet<LocalId, FxBuildHasher>,
    /// Of the expression that makes it; a local function has none.
    pub ty: Option<&'static FunctionType>,
    pub environment: Environment,
    /// The closures that it makes and the local functions that it calls.
    needs: Vec<ClosureId>,
}

#[derive(Clone, Copy, Default)]
pub struct LocalFacts {
    /// Whether its value can change once it has one.
    pub is_mutable: bool,
    /// Whether a closure changes it, so that any call may.
    pub is_shared: bool,
    /// Whether an escaping closure captures it.
    escapes: bool,
    is_boxed: bool,
    /// Whether it is the operand of `consume`.
    pub is_consumed: bool,
    /// Whether it is mentioned just once, by code that every path still in its function runs once.
    pub is_forwarded: bool,
    pub is_mentioned: bool,
}

/// How closures get at a local.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Capture {
    Value,
    Address,
    Box,
}

impl BodyFacts {
    pub fn new(program: &dyn Program, owner: BodyOwner, body: &Body) -> BodyFacts {
        let mut walker = Walker {
            program,
            body,
            facts: BodyFacts::default(),
            closure: Body::ROOT,
            is_conditional: false,
            entered: EntitySet::new(),
        };
        walker.enter(Body::ROOT, owner.environment());
        let mut facts = walker.facts;
        for (id, local) in &body.locals {
            let is_made_here = local.kind == LocalKind::Var && body.closures[Body::ROOT].receiver == Some(id);
            facts.locals[id].is_mutable |= local.kind == LocalKind::Inout || is_made_here;
        }
        facts.spread_captures(body);
        for (id, local) in &body.locals {
            let environment = facts.closures[local.owner].environment;
            let facts = &mut facts.locals[id];
            facts.is_boxed =
                facts.escapes && (facts.is_mutable || !program.is_copyable(local.ty, environment));
        }
        facts
    }

    pub fn capture(&self, local: LocalId) -> Capture {
        match self.locals[local] {
            LocalFacts { is_boxed: true, .. } => Capture::Box,
            LocalFacts { is_mutable: true, .. } => Capture::Address,
            _ => Capture::Value,
        }
    }

    /// Inner closures come first in `reached`, so only calls of local functions need more than one round.
    fn spread_captures(&mut self, body: &Body) {
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for &closure in &self.reached {
                let needed =
                    self.closures[closure].needs.iter().flat_map(|&inner| &self.closures[inner].captures);
                let outer: Vec<LocalId> =
                    needed.copied().filter(|&local| body.locals[local].owner != closure).collect();
                for local in outer {
                    changed |= self.closures[closure].captures.insert(local);
                }
            }
        }
        for &closure in self.reached.iter().filter(|&&id| body.closures[id].kind == ClosureKind::Escaping) {
            for &local in &self.closures[closure].captures {
                self.locals[local].escapes = true;
            }
        }
    }
}

/// What the memory of a local holds.
pub fn stored_type(local: &Local) -> Type {
    reference_to(local.ty, local.reference)
}

/// How a variable of type `strong` is stored.
pub fn reference_to(strong: Type, kind: Reference) -> Type {
    if kind == Reference::Strong { strong } else { Type::new(TypeKind::Reference { kind, strong }) }
}

fn runs_children_once(body: &Body, node: Node<'_>) -> bool {
    match node {
        Node::Stmt(stmt) => {
            matches!(stmt.kind, StmtKind::Expr(_) | StmtKind::Let { .. } | StmtKind::Return(_))
        }
        Node::Expr(expr) => !matches!(
            body.exprs[expr].kind,
            ExprKind::Ternary { .. }
                | ExprKind::OptionalChain(..)
                | ExprKind::TryOptional(_)
                | ExprKind::TryForced(_)
                | ExprKind::Finally(..)
        ),
        Node::Pattern(_) => false,
    }
}

struct Walker<'a> {
    program: &'a dyn Program,
    body: &'a Body,
    facts: BodyFacts,
    closure: ClosureId,
    /// Whether it is in a branch, a loop or a closure.
    is_conditional: bool,
    entered: EntitySet<ClosureId>,
}

impl<'a> Walker<'a> {
    fn enter(&mut self, id: ClosureId, outer_environment: Environment) {
        let closure = &self.body.closures[id];
        self.facts.closures[id].environment = match closure.kind {
            ClosureKind::LocalFunction(decl) => Some(decl),
            _ => outer_environment,
        };
        let outer = std::mem::replace(&mut self.closure, id);
        for stmt in &closure.block {
            self.visit(Node::Stmt(stmt));
        }
        self.closure = outer;
        self.facts.reached.push(id);
    }

    fn enter_nested(&mut self, id: ClosureId) {
        if self.entered.insert(id) {
            self.enter(id, self.facts.closures[self.closure].environment);
        }
    }

    /// Takes on what is known so far of the captures of a closure that is made or called here.
    fn need(&mut self, inner: ClosureId) {
        let mut captures = self.facts.closures[inner].captures.clone();
        captures.retain(|&local| self.body.locals[local].owner != self.closure);
        let own = &mut self.facts.closures[self.closure];
        own.captures.extend(captures);
        own.needs.push(inner);
    }

    fn visit(&mut self, node: Node<'a>) -> Effects {
        let mut effects = Effects::NONE;
        let was_conditional = self.is_conditional;
        self.is_conditional |= !runs_children_once(self.body, node);
        for_each_child(self.body, node, &mut |child| effects |= self.visit(child));
        self.is_conditional = was_conditional;
        match node {
            Node::Expr(expr) => {
                effects |= self.expr(expr);
                self.facts.effects[expr] = effects;
            }
            Node::Pattern(pattern) => {
                if let PatternKind::Cast(_) = self.body.patterns[pattern].kind {
                    effects |= Effects::CALLS;
                }
                self.facts.pattern_effects[pattern] = effects;
            }
            Node::Stmt(stmt) => match stmt.kind {
                StmtKind::LocalFunction(function) => self.enter_nested(function),
                StmtKind::Fallthrough => self.facts.has_fallthrough = true,
                StmtKind::Yield(Argument::Inout(place)) => effects |= self.write(place),
                _ => {}
            },
        }
        effects
    }

    /// The effects of the expression itself, without those of its operands.
    fn expr(&mut self, id: ExprId) -> Effects {
        let expr = &self.body.exprs[id];
        let mut effects = Effects::NONE;
        for place in inout_operands(self.program, &expr.kind) {
            effects |= self.write(place);
        }
        effects
            | match &expr.kind {
                &ExprKind::Local(local) => {
                    let facts = &mut self.facts.locals[local];
                    facts.is_forwarded =
                        !facts.is_mentioned && !self.is_conditional && self.closure == Body::ROOT;
                    facts.is_mentioned = true;
                    if self.body.locals[local].owner != self.closure {
                        self.facts.closures[self.closure].captures.insert(local);
                    }
                    Effects::NONE
                }
                &ExprKind::Closure(closure) => {
                    self.facts.closures[closure].ty = expr.ty.as_function();
                    self.enter_nested(closure);
                    self.need(closure);
                    Effects::NONE
                }
                &ExprKind::Consume(operand) => match self.body.exprs[operand].kind {
                    ExprKind::Local(local) => {
                        self.facts.locals[local].is_consumed = true;
                        Effects::writing(local)
                    }
                    _ => Effects::NONE,
                },
                &ExprKind::Expansion { element, .. } => {
                    self.enter_nested(element);
                    self.need(element);
                    Effects::CALLS | Effects::EXITS
                }
                &ExprKind::CallLocal { function, .. } => {
                    self.need(function);
                    Effects { exits: self.body.closures[function].throws.is_some(), ..Effects::CALLS }
                }
                ExprKind::Storage(used) => self.storage(used),
                ExprKind::Call(used) => self.call(used, expr.ty),
                &ExprKind::Assign { target, .. } => self.write(target),
                ExprKind::Delegate { .. } => {
                    self.facts.delegates = true;
                    Effects::ANYTHING
                }
                ExprKind::CallValue { .. } | ExprKind::Block(..) | ExprKind::Finally(..) => {
                    Effects::CALLS | Effects::EXITS
                }
                ExprKind::Cast { .. } => Effects::CALLS,
                ExprKind::BindOptional(..) => Effects::EXITS,
                _ => Effects::NONE,
            }
    }

    fn storage(&mut self, used: &Use) -> Effects {
        let decl = self.program.decl(used.decl);
        let Some(storage) = decl.storage() else { return Effects::ANYTHING };
        let is_ready = storage.is_top_level || (used.receiver.is_some() && !decl.is_static);
        if storage.is_stored && !storage.is_lazy {
            let runs_code = !is_ready || self.program.is_overridable(used.decl);
            return Effects { calls: runs_code, ..Effects::NONE };
        }
        let own = Effects { exits: used.can_throw, ..Effects::CALLS };
        match used.receiver {
            Some(receiver) if storage.getter_mutates => own | self.write(receiver),
            _ => own,
        }
    }

    fn call(&self, used: &Use, result: Type) -> Effects {
        let program = self.program;
        let is_primitive = |ty| program.primitive(ty).is_some();
        let takes_primitive = |argument: &Argument| matches!(*argument, Argument::Value(value) if is_primitive(self.body.exprs[value].ty));
        let is_arithmetic = program.decl(used.decl).attributes.inline == Inline::Transparent
            && program.is_library(used.decl)
            && program.decl(used.decl).is_static
            && is_primitive(result)
            && used.arguments.iter().all(takes_primitive);
        let throws = used.can_throw && program.callable(used.decl).throws.is_some();
        Effects { calls: !is_arithmetic, exits: throws, ..Effects::NONE }
    }

    /// Notes a change of `place`. Even that of a local can run a `deinit`.
    fn write(&mut self, place: ExprId) -> Effects {
        match &self.body.exprs[place].kind {
            &ExprKind::Local(id) => {
                let local = &self.body.locals[id];
                let facts = &mut self.facts.locals[id];
                facts.is_mutable |= local.kind != LocalKind::Let;
                facts.is_shared |= local.owner != self.closure;
                Effects::writing(id) | Effects::CALLS
            }
            ExprKind::Tuple(targets) => {
                targets.iter().fold(Effects::CALLS, |all, &target| all | self.write(target))
            }
            &(ExprKind::TupleElement(base, _)
            | ExprKind::ForceUnwrap { value: base, .. }
            | ExprKind::BindOptional(base, _)) => self.write(base),
            ExprKind::Storage(used) => match used.receiver {
                Some(base) if writes_to_receiver(self.program, used) => self.write(base),
                _ => Effects::CALLS,
            },
            _ => Effects::CALLS,
        }
    }
}
