//! Builds the typed tree of a solved expression.

mod closures;
mod dynamic;
mod key_paths;
mod uses;

use apus_syntax::TryKind;
use apus_types::Type;
use apus_types::limits::oversized;
use apus_types::tree::{Argument, CastKind, ExprId, ExprKind, LocalKind, Stmt, StmtKind};

use super::generate::{Node, NodeKind};
use super::mutability::Change;
use super::results::Destination;
use super::solver::Solver;

impl Solver<'_, '_, '_> {
    /// Solves, and gives the expression's tree; an error node after a mistake.
    pub(super) fn finish(&mut self, node: &Node) -> ExprId {
        if self.solve() { self.build(node) } else { self.body.invalid(node.span) }
    }

    pub(super) fn build(&mut self, node: &Node) -> ExprId {
        let (ty, span) = (self.solved_type(node.ty), node.span);
        if ty.is_oversized() {
            self.body.error(span, oversized("the type of this expression"));
        }
        if ty.has_error() || ty.is_oversized() {
            return self.body.invalid(span);
        }
        let kind = match &node.kind {
            NodeKind::Error => return self.body.invalid(span),
            NodeKind::Module(_) => {
                self.body.error(span, "a module is not a value");
                return self.body.invalid(span);
            }
            NodeKind::Typed(expr) => return *expr,
            NodeKind::Integer { magnitude, is_negative } => {
                return self.body.integer_literal(*magnitude, *is_negative, ty, span);
            }
            NodeKind::BigInteger(value) => return self.body.big_integer_literal(*value, ty, span),
            NodeKind::Float(value) => return self.body.float_literal(*value, ty, span),
            NodeKind::Bool(value) => return self.body.bool_literal(*value, ty, span),
            NodeKind::Nil => return self.body.nil_literal(ty, span),
            NodeKind::String(text) => return self.body.string_literal(*text, ty, span),
            NodeKind::Interpolation(expr, locals) => {
                return self.body.with_locals(locals.clone(), |body| body.interpolation(*expr, ty, span));
            }
            NodeKind::Array(nodes, element) => {
                self.body.check_inferred_arguments(ty, span);
                let element = self.solved_type(*element);
                let elements = nodes.iter().map(|node| self.build_as(node, element)).collect();
                return self.body.array_literal(elements, element, ty, span);
            }
            NodeKind::Dictionary(entries, types) => {
                self.body.check_inferred_arguments(ty, span);
                let types = types.map(|ty| self.solved_type(ty));
                let entries = entries
                    .iter()
                    .map(|[key, value]| [self.build_as(key, types[0]), self.build_as(value, types[1])])
                    .collect();
                return self.body.dictionary_literal(entries, types, ty, span);
            }
            NodeKind::Tuple(nodes) => return self.build_list(nodes, ty, span),
            NodeKind::Expansion(parts) => {
                let result = self.solved_type(parts.0.ty);
                return self.build_expansion(parts, result, |_, value| {
                    vec![Stmt { kind: StmtKind::Return(Some(value)), span }]
                });
            }
            NodeKind::GenericValue(value) => ExprKind::GenericValue(*value),
            NodeKind::Type(_) | NodeKind::Metatype => {
                if let Some(inferred) = ty.instance_type().filter(|_| node.ty.has_variable()) {
                    self.body.check_inferred_arguments(inferred, span);
                }
                ExprKind::Metatype
            }
            NodeKind::TypeOf(value) => ExprKind::TypeOf(self.build(value)),
            NodeKind::Local(local) => return self.body.read_variable(*local, span),
            NodeKind::Super(local) => ExprKind::Reinterpret(self.body.read(*local, span)),
            NodeKind::Discard => ExprKind::Discard,
            NodeKind::Use { site, base, args } => {
                let is_super = base.as_ref().is_some_and(|base| matches!(base.kind, NodeKind::Super(_)));
                let base = base.as_ref().map(|base| self.build(base));
                let value = self.build_use(*site, base, is_super, args, span);
                return self.body.coerce(value, ty);
            }
            NodeKind::Delegate { site, args, is_super, traps_on_nil } => {
                return self.build_delegation(*site, args, *is_super, *traps_on_nil, span);
            }
            NodeKind::InOut(inner) | NodeKind::Convert(inner) => return self.build_as(inner, ty),
            NodeKind::Assign(parts) => {
                let target = self.build(&parts[0]);
                self.body.require_mutable(target, Change::Assign);
                ExprKind::Assign { target, value: self.build_as(&parts[1], self.body.type_of(target)) }
            }
            NodeKind::Ternary(parts) => ExprKind::Ternary {
                condition: self.build(&parts[0]),
                then: self.build(&parts[1]),
                otherwise: self.build(&parts[2]),
            },
            NodeKind::Cast { value, target, dynamic_self: None, kind } => {
                let (value, target) = (self.build(value), self.solved_type(*target));
                return self.body.cast(value, target, *kind, ty, span);
            }
            NodeKind::Cast { value, target, dynamic_self: Some(wanted), kind } => {
                self.cast_to_self(value, *target, wanted, *kind)
            }
            NodeKind::Try(kind, operand) => {
                let is_handled = *kind != TryKind::Plain;
                self.body.begin_try(is_handled);
                let operand = self.build_as(operand, ty);
                self.body.end_try(is_handled);
                match kind {
                    TryKind::Plain => return operand,
                    TryKind::Optional => {
                        self.body.check_optional_try(operand);
                        ExprKind::TryOptional(operand)
                    }
                    TryKind::Forced => ExprKind::TryForced(operand),
                }
            }
            NodeKind::Await(operand) => {
                self.body.begin_await(span);
                let operand = self.build_as(operand, ty);
                self.body.end_await();
                return operand;
            }
            NodeKind::Force(value) => ExprKind::ForceUnwrap { value: self.build(value), is_implicit: false },
            NodeKind::Consume(value) => ExprKind::Consume(self.build(value)),
            NodeKind::Bind(value, label) => ExprKind::BindOptional(self.build(value), *label),
            NodeKind::Chain(inner, label) => ExprKind::OptionalChain(self.build_as(inner, ty), *label),
            NodeKind::Closure(closure) => return self.build_closure(closure, ty, span),
            NodeKind::Statement(statement, locals) => {
                let result = self.body.temporary(ty, LocalKind::Let, span);
                let mut block = vec![self.body.declare(result, None)];
                self.body.with_locals(locals.clone(), |body| {
                    body.check_value_statement(*statement, Destination::Assign(result), &mut block)
                });
                ExprKind::Block(block, self.body.read(result, span))
            }
            NodeKind::KeyPath(key_path) => return self.build_key_path(key_path, ty, span),
            NodeKind::KeyPathRoot => {
                return self.generation.key_path_root.unwrap_or_else(|| self.body.invalid(span));
            }
            NodeKind::Hoisted(_, local) => {
                return local
                    .get()
                    .map(|local| self.body.read(local, span))
                    .unwrap_or_else(|| self.body.invalid(span));
            }
        };
        self.body.expr(kind, ty, span)
    }

    pub(super) fn build_as(&mut self, node: &Node, ty: Type) -> ExprId {
        let value = self.build(node);
        self.body.coerce(value, ty)
    }

    /// Casts to the class, and then checks against the dynamic type `wanted`.
    fn cast_to_self(&mut self, value: &Node, class: Type, wanted: &Node, kind: CastKind) -> ExprKind {
        let (span, optional) = (value.span, self.program.optional(class));
        let cast = ExprKind::Cast { value: self.build(value), target: class, kind: CastKind::Conditional };
        let arguments = [self.body.expr(cast, optional, span), self.build(wanted)].map(Argument::Value);
        let value = self.body.call_library("_castToDynamicSelf", &[class], arguments.into(), span);
        ExprKind::Cast { value, target: class, kind }
    }
}
