//! Checks statements and expressions, and gives the typed tree of one body.
//!
//! Statements are checked in order. Each expression goes through three steps: `generate` states its
//! constraints, `solver` solves them, and `apply` builds its tree with every conversion made explicit.

mod apply;
mod builder;
mod calls;
mod concurrency;
mod constants;
mod conversions;
mod dynamic_self;
mod effects;
mod functions;
mod generate;
mod hidden_types;
mod lending;
mod literals;
mod local_accessors;
mod loops;
mod mutability;
mod opaque;
mod packs;
mod patterns;
mod regex;
mod result_builders;
mod results;
mod scope;
mod solver;
mod spelling;
mod statements;
mod variables;
mod wrappers;

use std::cell::RefCell;
use std::rc::Rc;

use apus_source::{Diagnostic, Name, Span};
use apus_syntax::{self as syntax, SyntaxTree};
use apus_types::tree::{Body, ClosureId, ExprId, LocalId};
use apus_types::{BodyOwner, DeclId, Environment, Program, Type, Types};
use rustc_hash::{FxHashMap, FxHashSet};

use self::functions::Function;
pub(crate) use self::opaque::{lacks_underlying, opaque_underlying};
use self::results::Inferred;
pub(crate) use self::results::mentioned_names;
use self::scope::Locals;
use self::solver::{Blame, Rank, Relation, Role, Solver};
use crate::conformance::without_dynamic_self;
use crate::memo::Active;
use crate::{BodySyntax, Checker, Scope};

/// Two overloads, and the number of arguments that they are called with.
type Comparison = (DeclId, DeclId, Option<usize>);

/// What checking one body leaves for others.
#[derive(Default)]
pub(crate) struct Caches {
    ranks: RefCell<FxHashMap<Comparison, Rank>>,
    opaque_types: RefCell<FxHashMap<DeclId, Types>>,
    /// The declarations with a `some` type that have a result which never arrives.
    never_returning: RefCell<FxHashSet<DeclId>>,
    typing_defaults: Active<BodyOwner>,
    /// The variables of top-level `guard`s, which the functions after them can use.
    guarded_globals: RefCell<Vec<DeclId>>,
}

struct BodyChecker<'c, 'a> {
    checker: &'c Checker<'a>,
    program: &'c (dyn Program + 'a),
    owner: BodyOwner,
    tree: Body,
    scope: Scope,
    locals: Locals,
    /// The function being checked, after those around it.
    functions: Vec<Function>,
    local_functions: FxHashMap<DeclId, ClosureId>,
    /// The closures in which something is really thrown, which is what `rethrows` looks at.
    throwing_closures: FxHashSet<ClosureId>,
    /// In a trial: the locals whose types still have the unknowns of another solver.
    open_locals: FxHashSet<LocalId>,
    parents: FxHashMap<ClosureId, ClosureId>,
    /// Parameters of function type that are not `@escaping`.
    non_escaping: FxHashSet<LocalId>,
    /// The values of integer arithmetic on literals.
    constants: FxHashMap<ExprId, i128>,
    /// Constants that were declared without a value.
    unassigned: FxHashSet<LocalId>,
    /// Each use of a member of a class's unwritten `self` in a closure.
    implicit_self: Vec<(ClosureId, Name, Span)>,
    marks: concurrency::Marks,
    /// The names in sight where each local function is declared.
    around_functions: FxHashMap<DeclId, Locals>,
    /// The default arguments of local functions that are being checked inside each other.
    open_defaults: Vec<BodyOwner>,
    /// The `repeat` expressions that have been met.
    expansions: Vec<Span>,
    /// Where `Self` stands for the class of `self`.
    written_selves: FxHashSet<Span>,
    has_delegated: bool,
    label_count: u32,
    /// While statements are checked only to infer a type: the mistakes and results found.
    trial: Option<(Vec<Diagnostic>, Vec<Inferred>)>,
    inferred: FxHashMap<(syntax::ExprId, Types), Rc<[Inferred]>>,
    has_errors: bool,
}

pub(crate) fn check_body(checker: &Checker, owner: BodyOwner) -> Option<Body> {
    let syntax = checker.body_syntax(owner);
    let scope = match (&syntax, owner.environment()) {
        (BodySyntax::Block { scope, .. } | BodySyntax::Expr { scope, .. }, _) => *scope,
        (BodySyntax::Nil, Some(decl)) => checker.scope_of(decl),
        _ => return None,
    };
    let mut body = BodyChecker::new(checker, owner, scope);
    body.check_root(&syntax);
    body.check_concurrency();
    (!body.has_errors).then_some(body.tree)
}

pub(crate) fn infer_variable_type(checker: &Checker, variable: DeclId) -> Type {
    let Some(syntax) = checker.variable_syntax(variable) else { return Type::error() };
    BodyChecker::new(checker, BodyOwner::InitialValue(variable), syntax.scope)
        .infer_variable(variable, syntax)
}

impl<'c, 'a> BodyChecker<'c, 'a> {
    fn new(checker: &'c Checker<'a>, owner: BodyOwner, scope: Scope) -> Self {
        BodyChecker {
            checker,
            program: checker.program(),
            owner,
            tree: Body::default(),
            scope,
            locals: Locals::default(),
            functions: Vec::new(),
            local_functions: FxHashMap::default(),
            throwing_closures: FxHashSet::default(),
            open_locals: FxHashSet::default(),
            parents: FxHashMap::default(),
            non_escaping: FxHashSet::default(),
            constants: FxHashMap::default(),
            unassigned: FxHashSet::default(),
            implicit_self: Vec::new(),
            marks: concurrency::Marks::default(),
            around_functions: FxHashMap::default(),
            open_defaults: Vec::new(),
            expansions: Vec::new(),
            written_selves: FxHashSet::default(),
            has_delegated: false,
            label_count: 0,
            trial: None,
            inferred: FxHashMap::default(),
            has_errors: false,
        }
    }

    fn syntax(&self) -> &'c SyntaxTree {
        self.checker.tree(self.checker.scope_file(self.scope))
    }

    fn environment(&self) -> Environment {
        self.checker.scope_decl(self.scope)
    }

    fn report(&mut self, diagnostic: Diagnostic) {
        self.has_errors = true;
        match &mut self.trial {
            Some((mistakes, _)) => mistakes.push(diagnostic),
            None => self.program.diagnostics().report(diagnostic),
        }
    }

    fn error(&mut self, span: Span, message: impl Into<String>) {
        self.report(Diagnostic::error(span, message));
    }

    /// An expression whose type nothing outside it decides.
    fn check_expr(&mut self, expr: syntax::ExprId) -> ExprId {
        let mut solver = Solver::new(self);
        let node = solver.generate(expr);
        solver.finish(&node)
    }

    fn check_expr_as(&mut self, expr: syntax::ExprId, ty: Type, role: Role) -> ExprId {
        let mut solver = Solver::new(self);
        solver.generation.statement = Some(expr).filter(|_| role == Role::Thrown);
        let node = solver.generate_as(expr, ty, role);
        solver.finish(&node)
    }

    /// An expression with the type annotation, if any, of what it initializes.
    fn check_annotated(
        &mut self,
        expr: syntax::ExprId,
        annotation: Option<syntax::TypeExprId>,
    ) -> (ExprId, Type) {
        self.check_initializer(expr, annotation, None)
    }

    /// `parts` is the length of the tuple pattern that takes the value, which may choose among overloads.
    fn check_initializer(
        &mut self,
        expr: syntax::ExprId,
        annotation: Option<syntax::TypeExprId>,
        parts: Option<usize>,
    ) -> (ExprId, Type) {
        let mut solver = Solver::new(self);
        solver.generation.statement = Some(expr);
        let written = annotation.map(|annotation| solver.written_type(annotation));
        let node = match written {
            Some(ty) => solver.generate_as(expr, ty, Role::Initializer),
            None => solver.generate(expr),
        };
        if let Some(count) = parts.filter(|_| solver.origin(node.ty).is_some()) {
            let parts = Type::unlabelled_tuple((0..count).map(|_| solver.fresh(node.span)));
            solver.require(Relation::Splat, node.ty, parts, Blame::new(node.span, Role::Pattern));
        }
        let value = solver.finish(&node);
        if written.is_none() && solver.is_erased_by_default(&node) {
            self.error(node.span, "an empty or mixed collection literal needs a type annotation");
        }
        if node.named_type().is_some() {
            self.report(
                Diagnostic::error(node.span, "a type is not a value")
                    .with_help("add '.self' for the type itself, or '()' to make an instance"),
            );
        }
        // A complete annotation holds even if the value is wrong, so that later uses are still checked.
        (value, written.filter(|ty| !ty.has_variable()).unwrap_or(self.type_of(value)))
    }

    /// A type that is written in full.
    fn resolve_type(&mut self, written: syntax::TypeExprId) -> Type {
        let mut has_hole = false;
        let ty = self.checker.resolve_type(self.scope, written, &mut || {
            has_hole = true;
            Type::error()
        });
        if has_hole {
            self.error(self.syntax()[written].span, "this type needs its generic arguments");
        }
        self.has_errors |= ty.has_error();
        self.as_written(ty, self.syntax()[written].span)
    }

    /// What a type that is written in a body means there.
    fn as_written(&mut self, ty: Type, span: Span) -> Type {
        let is_around =
            |outer: &Span| outer.file == span.file && outer.start <= span.start && span.end <= outer.end;
        if !self.checker.packs_in(ty, self.environment()).is_empty() && !self.expansions.iter().any(is_around)
        {
            self.error(span, "a pack is only for use with 'each' inside 'repeat'");
            return Type::error();
        }
        without_dynamic_self(ty)
    }
}
