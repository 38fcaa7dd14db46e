//! `repeat`, `each`, and loops over packs. The repeated code becomes a closure, called for each position.

use apus_source::Span;
use apus_syntax as syntax;
use apus_types::tree::{
    Argument, Block, ClosureId, ClosureKind, Condition, ExprId, ExprKind, Label, Local, LocalId, LocalKind,
    PatternKind, Stmt, StmtKind,
};
use apus_types::walk::written_argument;
use apus_types::{Parameter, TupleElement, Type, TypeKind};

use super::BodyChecker;
use super::calls::Usage;
use super::generate::{Node, NodeKind};
use super::patterns::Binder;
use super::results::Destination;
use super::solver::{Solver, expansion, expansion_parts};
use super::statements::JumpKind;
use crate::generics::children;

/// What the pattern of one `repeat` walks.
#[derive(Default)]
pub(super) struct Walked {
    /// Each pack of values, with the local that holds its current element.
    values: Vec<(Node, LocalId)>,
    /// The pack parameters.
    types: Vec<Type>,
}

/// The values of an expansion are held as a tuple.
pub(super) fn as_value_type(ty: Type) -> Type {
    Type::unlabelled_tuple([ty])
}

impl Solver<'_, '_, '_> {
    pub(super) fn generate_expansion(&mut self, pattern: syntax::ExprId, span: Span) -> Node {
        if self.generation.walked.replace(Walked::default()).is_some() {
            return self.reject(span, "a 'repeat' inside another is not supported yet");
        }
        self.body.expansions.push(span);
        let pattern = self.generate(pattern);
        let mut walked = self.generation.walked.take().unwrap_or_default();
        self.note_packs(self.resolve(pattern.ty), &mut walked);
        if walked.types.len() > 1
            && self.environment.is_some_and(|it| !self.checker.have_one_length(&walked.types, it))
        {
            return self.reject(span, "nothing says that the packs in this 'repeat' have the same length");
        }
        match walked.types.first() {
            Some(&count) => Node {
                ty: expansion(pattern.ty, count),
                kind: NodeKind::Expansion(Box::new((pattern, walked))),
                span,
            },
            None if pattern.ty.has_error() => pattern,
            None => self.reject(span, "what 'repeat' repeats must mention a pack with 'each'"),
        }
    }

    pub(super) fn generate_element(&mut self, pack: Node, span: Span) -> Node {
        let Some(mut walked) = self.generation.walked.take() else {
            return self.reject(span, "'each' is only for use inside 'repeat'");
        };
        let node = match (pack.named_type(), self.resolve(pack.ty).as_tuple()) {
            (Some(ty), _) => {
                self.note_packs(ty, &mut walked);
                pack
            }
            (_, Some([only])) if let Some((element, count)) = expansion_parts(only.ty) => {
                self.note_packs(Type::unlabelled_tuple([count, element]), &mut walked);
                let local = self.body.temporary(element, LocalKind::Let, span);
                walked.values.push((pack, local));
                self.local(local, span)
            }
            _ if pack.ty.has_error() => pack,
            _ => self.reject(span, "'each' must be followed by a pack"),
        };
        self.generation.walked = Some(walked);
        node
    }

    /// Adds the pack parameters that `ty` mentions.
    pub(super) fn note_packs(&self, ty: Type, walked: &mut Walked) {
        for pack in self.checker.packs_in(ty, self.environment) {
            if !walked.types.contains(&pack) {
                walked.types.push(pack);
            }
        }
    }

    /// `repeat` with the statements that `body` makes of each value of the pattern, which return `result`.
    pub(super) fn build_expansion(
        &mut self,
        parts: &(Node, Walked),
        result: Type,
        body: impl FnOnce(&mut BodyChecker, ExprId) -> Block,
    ) -> ExprId {
        let (pattern, walked) = parts;
        let packs: Vec<ExprId> = walked.values.iter().map(|(pack, _)| self.build(pack)).collect();
        let (try_depth, span) = (self.body.function().try_depth, pattern.span);
        let element = self.body.begin_element_function(result, span);
        self.body.function_mut().try_depth = try_depth;
        let params: Vec<LocalId> = walked.values.iter().map(|&(_, local)| local).collect();
        params.iter().for_each(|&local| self.body.tree.locals[local].owner = element);
        let first_expr = self.body.tree.exprs.len();
        let value = self.build(pattern);
        let block = body(self.body, value);
        self.body.check_outer_elements(first_expr, element, &walked.types);
        self.body.end_closure(params, block);
        match self.body.tree.closures[element]
            .throws
            .filter(|_| self.body.throwing_closures.contains(&element))
        {
            Some(thrown) => self.body.note_thrown(thrown, span),
            None => self.body.tree.closures[element].throws = None,
        }
        let ty = as_value_type(expansion(result, walked.types[0]));
        self.body.walk(element, packs, &walked.types, ty, span)
    }

    /// A tuple of type `ty` whose operands may be expansions.
    pub(super) fn build_list(&mut self, nodes: &[Node], ty: Type, span: Span) -> ExprId {
        let is_spread = |node: &Node| matches!(node.kind, NodeKind::Expansion(_));
        let types = match ty.as_tuple() {
            Some(elements) if elements.len() == nodes.len() => {
                elements.iter().map(|element| element.ty).collect()
            }
            _ => vec![ty],
        };
        let build = |(node, ty): (&Node, Type)| {
            (self.build_as(node, if is_spread(node) { as_value_type(ty) } else { ty }), is_spread(node))
        };
        let parts: Vec<(ExprId, bool)> = nodes.iter().zip(types).map(build).collect();
        self.body.list(parts, ty, span)
    }
}

/// How the body of a loop over a pack tells the code after it that it has left.
struct Exits {
    label: Label,
    is_done: LocalId,
    result: LocalId,
}

impl BodyChecker<'_, '_> {
    /// A tuple with a pack in it has no fixed number of elements to take apart.
    pub(super) fn check_fixed_length(&mut self, tuple: Type, span: Span) {
        if tuple.as_tuple().is_some_and(|elements| elements.iter().any(|it| expansion_parts(it.ty).is_some()))
        {
            self.error(
                span,
                "a tuple with a pack in it cannot be taken apart, or converted element by element",
            );
        }
    }

    /// Converts a tuple that is one expansion, or is written out of expansions and single values.
    pub(super) fn coerce_packs(
        &mut self,
        value: ExprId,
        targets: &[TupleElement],
        to: Type,
    ) -> Option<ExprId> {
        let span = self.span_of(value);
        if let ExprKind::Spread(parts) = self.tree.exprs[value].kind.clone() {
            let convert = |((part, is_spread), target): ((ExprId, bool), &TupleElement)| {
                (self.coerce(part, if is_spread { as_value_type(target.ty) } else { target.ty }), is_spread)
            };
            let parts = parts.into_iter().zip(targets).map(convert).collect();
            return Some(self.list(parts, to, span));
        }
        let ([source], [target]) = (self.type_of(value).as_tuple()?, targets) else { return None };
        let ((source, count), (target, _)) = expansion_parts(source.ty).zip(expansion_parts(target.ty))?;
        let element = self.begin_closure(ClosureKind::NonEscaping, target, None, span);
        let local = self.temporary(source, LocalKind::Let, span);
        let current = self.read(local, span);
        let converted = self.coerce(current, target);
        self.end_closure(vec![local], vec![Stmt { kind: StmtKind::Return(Some(converted)), span }]);
        let packs =
            self.checker.packs_in(Type::unlabelled_tuple([count, source, target]), self.environment());
        Some(self.walk(element, vec![value], &packs, to, span))
    }

    /// Calls `element` at each position of the pack parameters `types`, with the elements of `packs`.
    fn walk(
        &mut self,
        element: ClosureId,
        packs: Vec<ExprId>,
        types: &[Type],
        ty: Type,
        span: Span,
    ) -> ExprId {
        let index =
            |ty: &Type| if let TypeKind::Param { index, .. } = ty.kind() { Some(*index) } else { None };
        let over = types.iter().filter_map(index).collect();
        self.expr(ExprKind::Expansion { element, packs, over }, ty, span)
    }

    /// A function value takes the elements of a pack one by one, and the declaration takes them as a tuple.
    pub(super) fn gather_packs(&mut self, usage: &Usage, arguments: Vec<Argument>) -> Vec<Argument> {
        let (params, mut rest) = (&self.program.callable(usage.decl).params, arguments.into_iter());
        let gather = |param: &Parameter| {
            let Some([pack]) = param.passing.ty.as_tuple().filter(|_| param.passing.is_variadic) else {
                return rest.next();
            };
            let list = Type::new(TypeKind::Pack([pack.ty].into_iter().collect()));
            let types = children(self.program.substitute(list, &usage.generic_args, self.environment()));
            let values = rest.by_ref().take(types.len()).filter_map(|argument| written_argument(&argument));
            let parts = values.zip(types.iter().map(|&ty| expansion_parts(ty).is_some())).collect();
            Some(Argument::Value(self.list(parts, Type::unlabelled_tuple(types), usage.span)))
        };
        params.iter().filter_map(gather).collect()
    }

    /// A tuple of `parts`, each with whether it is a pack whose elements are meant.
    fn list(&mut self, parts: Vec<(ExprId, bool)>, ty: Type, span: Span) -> ExprId {
        match parts[..] {
            [(only, _)] => only,
            _ if parts.iter().any(|&(_, is_spread)| is_spread) => {
                self.expr(ExprKind::Spread(parts), ty, span)
            }
            _ => self.expr(ExprKind::Tuple(parts.into_iter().map(|(part, _)| part).collect()), ty, span),
        }
    }

    fn begin_element_function(&mut self, result: Type, span: Span) -> ClosureId {
        self.begin_closure(
            ClosureKind::NonEscaping,
            result,
            Some(self.accepted_error().unwrap_or(self.program.any_error())),
            span,
        )
    }

    /// In the function for one element, a pack's parameter means that element. So the expressions from `first` on
    /// cannot use an element that a loop further out has taken from one of `packs`.
    fn check_outer_elements(&mut self, first: usize, element: ClosureId, packs: &[Type]) {
        let is_outer_element = |local: &Local| {
            let mentioned = || self.checker.packs_in(local.ty, self.environment());
            local.owner < element && mentioned().iter().any(|pack| packs.contains(pack))
        };
        let misuse = self.tree.exprs.values().as_slice()[first..].iter().find(
            |expr| matches!(expr.kind, ExprKind::Local(local) if is_outer_element(&self.tree.locals[local])),
        );
        if let Some(span) = misuse.map(|expr| expr.span) {
            self.error(
                span,
                "using an element of a pack in another walk over that pack is not supported yet",
            );
        }
    }

    pub(super) fn check_pack_loop(
        &mut self,
        name: Option<apus_source::Name>,
        for_loop: &syntax::ForLoop,
        span: Span,
    ) -> StmtKind {
        let destination = self.function().destination;
        let returned = if let Destination::Return(result) = destination { result } else { Type::void() };
        let mut block = Block::new();
        let (no, nil) = (
            self.bool_literal(false, self.program.bool_type(), span),
            self.nil_literal(self.program.optional(returned), span),
        );
        let (is_done, result) =
            (self.bind(no, LocalKind::Var, &mut block), self.bind(nil, LocalKind::Var, &mut block));
        let mut solver = Solver::new(self);
        let node = solver.generate_spread(for_loop.sequence);
        if let (true, NodeKind::Expansion(parts)) = (solver.solve(), &node.kind) {
            let walk = solver.build_expansion(parts, Type::void(), |body, value| {
                body.function_mut().destination = destination;
                body.jumpable(name, JumpKind::Loop, |body, label| {
                    body.check_pack_iteration(for_loop, value, &Exits { label, is_done, result })
                })
            });
            block.push(self.evaluate(walk));
        }
        let value = self.temporary(returned, LocalKind::Let, span);
        let payload = self.pattern(PatternKind::Bind(value), returned, span);
        let pattern = self.optional_pattern(Some(payload), self.program.optional(returned), span);
        let conditions = vec![Condition::Case { pattern, value: self.read(result, span) }];
        let then = vec![Stmt { kind: StmtKind::Return(Some(self.read(value, span))), span }];
        block.push(Stmt {
            kind: StmtKind::If { label: None, conditions, then, otherwise: Block::new() },
            span,
        });
        StmtKind::Do { label: None, body: block, thrown: None, catches: Vec::new() }
    }

    fn check_pack_iteration(&mut self, for_loop: &syntax::ForLoop, value: ExprId, exits: &Exits) -> Block {
        let span = self.span_of(value);
        let pattern = self.bind_pattern(for_loop.pattern, self.type_of(value), Binder::default());
        let is_running = self.pattern(PatternKind::Bool(false), self.program.bool_type(), span);
        let mut conditions = vec![
            Condition::Case { pattern: is_running, value: self.read(exits.is_done, span) },
            Condition::Case { pattern, value },
        ];
        conditions.extend(for_loop.guard.map(|guard| self.check_condition(guard)));
        let mut then = self.check_block(&for_loop.body.statements);
        self.redirect_exits(&mut then, exits);
        vec![Stmt { kind: StmtKind::If { label: None, conditions, then, otherwise: Block::new() }, span }]
    }

    /// Turns what leaves the loop into returns from the element function.
    fn redirect_exits(&mut self, block: &mut Block, exits: &Exits) {
        for Stmt { kind, span } in block {
            let mut steps = Block::new();
            match kind {
                StmtKind::Return(value) => {
                    let value =
                        value.unwrap_or_else(|| self.expr(ExprKind::Tuple(Vec::new()), Type::void(), *span));
                    let value = self.expr(ExprKind::Some(value), self.tree.locals[exits.result].ty, *span);
                    steps.push(self.assign(exits.result, value));
                }
                StmtKind::Break(label) | StmtKind::Continue(label) if *label == exits.label => {}
                other => {
                    nested_blocks(other).into_iter().for_each(|nested| self.redirect_exits(nested, exits));
                    continue;
                }
            }
            if !matches!(kind, StmtKind::Continue(_)) {
                let yes = self.bool_literal(true, self.program.bool_type(), *span);
                steps.push(self.assign(exits.is_done, yes));
            }
            steps.push(Stmt { kind: StmtKind::Return(None), span: *span });
            *kind = StmtKind::Do { label: None, body: steps, thrown: None, catches: Vec::new() };
        }
    }
}

fn nested_blocks(statement: &mut StmtKind) -> Vec<&mut Block> {
    match statement {
        StmtKind::If { then, otherwise, .. } => vec![then, otherwise],
        StmtKind::Guard { otherwise: body, .. }
        | StmtKind::While { body, .. }
        | StmtKind::Repeat { body, .. } => vec![body],
        StmtKind::Switch { cases, .. } => cases.iter_mut().map(|case| &mut case.body).collect(),
        StmtKind::Do { body, catches, .. } => {
            catches.iter_mut().map(|case| &mut case.body).chain([body]).collect()
        }
        _ => Vec::new(),
    }
}
