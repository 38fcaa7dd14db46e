//! Solves a very long chain of operators or calls a few links at a time.
//!
//! Each decision of the search looks at all that is still open, so a chain that is solved whole takes quadratic time.
//! Links that are solved early do not hear their context. If it disagrees, every link is given the type that the
//! context wants, and failing that `effort` solves the chain whole after all.

use apus_syntax as syntax;
use apus_types::Type;

use super::effort::Stated;
use super::{Change, Constraint, Origin, Relation, Solver};
use crate::body::generate::{Node, NodeKind};

/// Expressions that nest less than this are always solved whole.
const SHORTEST_CHAIN: u32 = 100;
const LINKS_AT_ONCE: u32 = 4;
/// A link with this many below it is part of the chain, and not of one of its operands.
const LONGEST_OPERAND: u32 = 8;

#[derive(Default)]
pub(super) struct Early {
    /// How many links are around the expression that is being generated.
    depth: u32,
    /// The longest chain among its operands so far, and how many links of that are still open.
    inner: (u32, u32),
    /// The types of the links of the longest chain, from the inside out.
    spine: Vec<Type>,
    has_given_up: bool,
    pub has_decided: bool,
}

impl Solver<'_, '_, '_> {
    /// Generates an operator or a call.
    pub(crate) fn generate_link(&mut self, generate: impl FnOnce(&mut Self) -> Node) -> Node {
        let (first_pending, first_variable) = (self.pending.len(), self.variables.len() as u32);
        let siblings = std::mem::take(&mut self.early.inner);
        self.early.depth += 1;
        let node = generate(self);
        self.early.depth -= 1;
        let (length, mut open) = (self.early.inner.0 + 1, self.early.inner.1 + 1);
        if length as usize > LONGEST_OPERAND as usize + self.early.spine.len() {
            self.early.spine.push(node.ty);
        }
        if self.early.depth + length >= SHORTEST_CHAIN
            && open >= LINKS_AT_ONCE
            && !self.is_scalar_arithmetic(&node)
        {
            self.solve_early(first_pending, first_variable);
            open = 0;
        }
        self.early.inner = siblings.max((length, open));
        node
    }

    /// That each link of a long chain has the type that the whole converts to, if that is written.
    pub(super) fn uniform_chain(&self) -> Option<Vec<Stated>> {
        let spine = &self.early.spine;
        let &whole = spine.last().filter(|_| spine.len() >= SHORTEST_CHAIN as usize)?;
        let context = self.stated.iter().find_map(|stated| match *stated {
            Stated::Constraint(it) if it.left == whole && it.relation == Relation::Convert => Some(it),
            _ => None,
        });
        let context = context.filter(|it| !it.right.has_variable())?;
        let right = self.program.wrapped_type(context.right).unwrap_or(context.right);
        let equate =
            |&left| Stated::Constraint(Constraint { relation: Relation::Equal, left, right, ..context });
        Some(spine.iter().map(equate).collect())
    }

    /// Whether `expr` is a chain of operators that is long enough to be solved in parts.
    pub(crate) fn is_long_chain(&self, expr: syntax::ExprId) -> bool {
        let left_operand = |&expr: &syntax::ExprId| match self.body.syntax()[expr].kind {
            syntax::ExprKind::Binary { left, .. } => Some(left),
            _ => None,
        };
        std::iter::successors(Some(expr), left_operand).nth(SHORTEST_CHAIN as usize).is_some()
    }

    /// That takes linear time as it is, and should take its type from its context.
    fn is_scalar_arithmetic(&self, node: &Node) -> bool {
        let is_array = |operand: &Node| matches!(operand.kind, NodeKind::Array(..));
        matches!(self.origin(node.ty), Some(Origin::Arithmetic))
            && !matches!(&node.kind, NodeKind::Use { args, .. } if args.iter().any(is_array))
    }

    fn solve_early(&mut self, first_pending: usize, first_variable: u32) {
        let is_hopeless = self.early.has_given_up || self.is_poisoned || self.failure.is_some();
        if is_hopeless || self.pending.len() <= first_pending {
            return;
        }
        let mut is_closed = true;
        for ty in self.pending[first_pending..].iter().flat_map(|constraint| self.types_of(constraint)) {
            self.for_each_variable(ty, &mut |variable| is_closed &= variable >= first_variable);
        }
        let (mark, all) = (self.mark(), self.pending.clone());
        self.pending.drain(..first_pending);
        let is_solved = is_closed
            && self.solve_pending().is_ok()
            && !self.trail[mark.trail..].iter().any(|change| matches!(change, Change::Ambiguous(_)));
        self.pending = all;
        if is_solved {
            self.pending.truncate(first_pending);
            self.early.has_decided = true;
        } else {
            self.undo(mark);
            self.early.has_given_up = true;
        }
    }
}
