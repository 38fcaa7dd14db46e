//! Finds the variables of top-level code that may be used before their declarations have run.
//!
//! Top-level statements are taken in order, each with every body that it may newly lead to. A type stands for
//! all of its members, since tables and the library can call them. The variables found here, usually none,
//! carry a flag that each use checks. Trivial ones need none: they read as zero, as they do with `swiftc`.

use apus_types::tree::{Body, ClosureId, ExprKind, PatternKind, StmtKind};
use apus_types::{BodyOwner, DeclId, DeclKind, Program, Type};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Generator;
use crate::facts::{Node, for_each_node};

impl Generator<'_> {
    pub(crate) fn may_be_used_early(&self, variable: DeclId) -> bool {
        self.is_suspect(variable)
            && self.early_variables.get_or_init(|| early_variables(self)).contains(&variable)
    }

    /// Whether only the search can tell, which has to check the bodies that it reaches.
    fn is_suspect(&self, variable: DeclId) -> bool {
        self.storage(variable).is_top_level
            && !self.types.is_trivial(self.program.stored_type(variable))
            && self.program.is_named_early(variable)
    }
}

/// What makes a group of bodies reachable.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Trigger {
    /// A type, or a function or variable outside any type.
    Decl(DeclId),
    /// Any of the user's types, which may take its witnesses from the extension of a protocol.
    Conformer,
}

struct Search<'a> {
    program: &'a dyn Program,
    unreached: FxHashMap<Trigger, Vec<BodyOwner>>,
    pending: Vec<(BodyOwner, ClosureId)>,
    entered: FxHashSet<(BodyOwner, ClosureId)>,
    seen_types: FxHashSet<Type>,
    initialized: FxHashSet<DeclId>,
    /// Declared without a value. Top-level code itself is checked for these by definite initialization.
    deferred: FxHashSet<DeclId>,
    early: FxHashSet<DeclId>,
}

fn early_variables(generator: &Generator) -> FxHashSet<DeclId> {
    let program = generator.program;
    let Some(main) = program.body(BodyOwner::Main) else { return FxHashSet::default() };
    let mut search = Search::new(program);
    let bound = main.patterns.values().filter_map(|pattern| match pattern.kind {
        PatternKind::BindGlobal(variable) => Some(variable),
        _ => None,
    });
    let mut suspects: Vec<DeclId> = bound.filter(|&variable| generator.is_suspect(variable)).collect();
    for stmt in &main.closures[Body::ROOT].block {
        suspects.truncate(
            suspects.iter().rposition(|it| !search.initialized.contains(it)).map_or(0, |last| last + 1),
        );
        if suspects.is_empty() {
            break;
        }
        search.scan((BodyOwner::Main, Body::ROOT), main, Node::Stmt(stmt));
        while let Some(next @ (owner, closure)) = search.pending.pop() {
            let Some(body) = program.body(owner).filter(|_| search.entered.insert(next)) else { continue };
            body.closures[closure].block.iter().for_each(|stmt| search.scan(next, body, Node::Stmt(stmt)));
        }
        let declared = match stmt.kind {
            StmtKind::Let { value: None, .. } => &mut search.deferred,
            StmtKind::Let { .. } | StmtKind::Guard { .. } => &mut search.initialized,
            _ => continue,
        };
        for_each_node(main, Node::Stmt(stmt), &mut |node| {
            if let Node::Pattern(pattern) = node
                && let PatternKind::BindGlobal(variable) = main.patterns[pattern].kind
            {
                declared.insert(variable);
            }
        });
    }
    search.early
}

impl<'a> Search<'a> {
    fn new(program: &'a dyn Program) -> Search<'a> {
        let mut unreached: FxHashMap<Trigger, Vec<BodyOwner>> = FxHashMap::default();
        for owner in program.bodies_of_module(program.main_module()) {
            if let Some(decl) = owner.environment() {
                unreached.entry(trigger(program, decl)).or_default().push(owner);
            }
        }
        Search {
            program,
            unreached,
            pending: Vec::new(),
            entered: FxHashSet::default(),
            seen_types: FxHashSet::default(),
            initialized: FxHashSet::default(),
            deferred: FxHashSet::default(),
            early: FxHashSet::default(),
        }
    }

    fn scan(&mut self, (owner, closure): (BodyOwner, ClosureId), body: &Body, node: Node<'_>) {
        let is_top_level = owner == BodyOwner::Main && closure == Body::ROOT;
        for_each_node(body, node, &mut |node| {
            let Node::Expr(expr) = node else { return };
            self.mention(body.exprs[expr].ty);
            match &body.exprs[expr].kind {
                &(ExprKind::Closure(inner)
                | ExprKind::Expansion { element: inner, .. }
                | ExprKind::CallLocal { function: inner, .. }) => {
                    self.pending.push((owner, inner));
                }
                ExprKind::Storage(used) | ExprKind::Call(used) | ExprKind::Delegate { call: used, .. } => {
                    self.reach(trigger(self.program, used.decl));
                    used.generic_args.iter().for_each(|&arg| self.mention(arg));
                    let is_safe = self.initialized.contains(&used.decl)
                        || (is_top_level && self.deferred.contains(&used.decl));
                    if !is_safe
                        && self.program.decl(used.decl).storage().is_some_and(|storage| storage.is_top_level)
                    {
                        self.early.insert(used.decl);
                    }
                }
                _ => {}
            }
        });
    }

    fn mention(&mut self, ty: Type) {
        if !self.seen_types.insert(ty) {
            return;
        }
        ty.for_each_child(&mut |child| self.mention(child));
        let Some((decl, _)) = ty.as_nominal() else { return };
        self.reach(Trigger::Decl(decl));
        if !self.program.is_library(decl) {
            self.reach(Trigger::Conformer);
        }
        // A local type may have come to light only now.
        if self.program.decl(decl).module == self.program.main_module() {
            self.pending
                .extend(self.program.bodies_of_type(decl).into_iter().map(|owner| (owner, Body::ROOT)));
        }
        if let Some(superclass) =
            self.program.decl(decl).is_class().then(|| self.program.superclass_of_decl(decl)).flatten()
        {
            self.mention(superclass);
        }
    }

    fn reach(&mut self, trigger: Trigger) {
        let bodies = self.unreached.remove(&trigger).into_iter().flatten();
        self.pending.extend(bodies.map(|owner| (owner, Body::ROOT)));
    }
}

fn trigger(program: &dyn Program, id: DeclId) -> Trigger {
    let decl = program.decl(id);
    match (program.owner(id), &decl.kind, decl.parent) {
        (Some(owner), ..) if program.decl(owner).is_protocol() => Trigger::Conformer,
        (Some(owner), ..) => Trigger::Decl(owner),
        (None, DeclKind::Accessor(_), Some(storage)) => Trigger::Decl(storage),
        _ => Trigger::Decl(id),
    }
}
