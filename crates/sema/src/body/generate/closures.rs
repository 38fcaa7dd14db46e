//! Closures, and `if` and `switch` expressions. One expression in a closure is solved with its surroundings;
//! statements are checked apart, and tell their surroundings only their result.

use std::rc::Rc;

use apus_source::{Name, Span};
use apus_syntax::{self as syntax, CaptureStrength, ExprKind, StmtKind, Throws};
use apus_types::tree::{LocalId, LocalKind};
use apus_types::{FunctionParam, Isolation, Reference, Type};

use super::{ClosureBody, ClosureNode, Node, NodeKind};
use crate::body::concurrency::{ClosureMarks, ClosureOrigin};
use crate::body::packs::as_value_type;
use crate::body::scope::Binding;
use crate::body::solver::{Blame, ClosureParam, ClosureShape, DeferredBody, Origin, Relation, Role, Solver};
use crate::body::wrappers::wrapped_parameters;
use crate::body::{effects, results};
use crate::isolation::may_await;

impl Solver<'_, '_, '_> {
    pub(super) fn generate_closure(
        &mut self,
        expr: syntax::ExprId,
        closure: &syntax::Closure,
        span: Span,
    ) -> Node {
        let is_async = closure.effects.is_async || may_await(self.syntax(), &closure.body.statements);
        let is_marked = |name: &str| closure.attributes.iter().any(|it| it.name.name == name);
        let actor = self.checker.global_actor_among(self.scope, &closure.attributes);
        let marks = ClosureMarks {
            origin: ClosureOrigin::Literal,
            isolation: actor.map_or(Isolation::None, Isolation::GlobalActor),
            is_concurrent: is_marked("concurrent"),
            is_sendable: is_marked("Sendable"),
            ..ClosureMarks::default()
        };
        let may_be_built = std::mem::take(&mut self.generation.may_take_builder)
            && !results::returns(self.syntax(), &closure.body.statements);
        let builder = may_be_built.then(|| self.fresh(span));
        if let Some(builder) = builder {
            self.require(Relation::Default, builder, Type::void(), Blame::new(span, Role::Value));
        }
        let outer_locals = self.body.locals.clone();
        let captures: Vec<(LocalId, Node)> =
            closure.captures.iter().map(|capture| self.generate_capture(capture)).collect();
        self.body.locals = self.body.locals.nested();
        self.body.locals.is_async = is_async;
        for (local, _) in &captures {
            self.body.bring_into_scope(*local, false);
        }
        let (params, locals): (Vec<ClosureParam>, Vec<LocalId>) =
            self.closure_parameters(closure, span).into_iter().unzip();
        let result =
            closure.result.map(|written| self.written_type(written)).unwrap_or_else(|| self.fresh(span));
        let throws = match closure.effects.throws {
            Throws::No => {
                effects::may_throw(self.syntax(), &closure.body.statements).then(|| self.program.any_error())
            }
            written => self.checker.resolve_throws(self.scope, written),
        };
        let is_thrown_type_written = closure.effects.throws != Throws::No;
        let shape = Rc::new(ClosureShape {
            params,
            result,
            is_result_written: closure.result.is_some(),
            throws,
            is_thrown_type_written,
            builder,
            is_async,
            marks,
        });
        let body = self.generate_closure_body(expr, closure, &shape, span);
        self.body.locals = outer_locals;
        let ty = self.contextual(Origin::Closure(shape.clone()), span);
        Node {
            kind: NodeKind::Closure(Box::new(ClosureNode { shape, captures, params: locals, body })),
            ty,
            span,
        }
    }

    fn generate_capture(&mut self, capture: &syntax::Capture) -> (LocalId, Node) {
        let mut value = self.generate(capture.value);
        let reference = match capture.strength {
            CaptureStrength::Strong => Reference::Strong,
            CaptureStrength::Weak => Reference::Weak,
            CaptureStrength::Unowned => Reference::Unowned,
            CaptureStrength::UnownedUnsafe => Reference::Unmanaged,
        };
        if reference == Reference::Weak {
            let optional = self.flattened_optional(&value, false);
            value = self.converted(value, optional, Role::Initializer);
        }
        let local = self.body.new_local(capture.name.name, value.ty, LocalKind::Let, capture.name.span);
        self.body.tree.locals[local].reference = reference;
        (local, value)
    }

    /// Declares them, as variables until it is known which are `inout`.
    fn closure_parameters(&mut self, closure: &syntax::Closure, span: Span) -> Vec<(ClosureParam, LocalId)> {
        let (checker, scope) = (self.checker, self.scope);
        let mut declared: Vec<(Name, Span, ClosureParam)> = Vec::new();
        for index in 0..closure.anonymous_parameter_count * u32::from(closure.parameters.is_none()) {
            let param =
                ClosureParam { passing: FunctionParam::plain(self.fresh(span)), is_type_written: false };
            declared.push((Name::from(&format!("${index}")), span, param));
        }
        for written in closure.parameters.iter().flatten() {
            let passing = checker.resolve_parameter(scope, written, &mut || self.fresh(written.span));
            if passing.ty.has_error() {
                self.invalid(span);
            }
            let passing = match passing.ty.as_tuple() {
                // In a function type, a pack parameter is the bare expansion.
                Some([pack]) => FunctionParam::plain(pack.ty),
                _ => FunctionParam { ty: self.body.as_written(passing.ty, span), ..passing },
            };
            declared.push((
                written.name.name,
                written.span,
                ClosureParam { passing, is_type_written: written.ty.is_some() },
            ));
        }
        let declare = |(name, span, param): (Name, Span, ClosureParam)| {
            let local = self.body.new_local(name, as_value_type(param.passing.ty), LocalKind::Var, span);
            self.body.bring_into_scope(local, false);
            // `{ $value in ... }` is given the projection, and also names what that wraps.
            if let Some(wrapped) = name.strip_prefix('$').filter(|rest| rest.parse::<u32>().is_err()) {
                self.body.add_binding(
                    Name::from(wrapped),
                    span,
                    Binding::Member { local, name: Name::from("wrappedValue"), depth: 1 },
                );
            }
            (param, local)
        };
        declared.into_iter().map(declare).collect()
    }

    fn generate_closure_body(
        &mut self,
        expr: syntax::ExprId,
        closure: &syntax::Closure,
        shape: &ClosureShape,
        span: Span,
    ) -> ClosureBody {
        let (syntax, result) = (self.syntax(), shape.result);
        if closure.body.statements.is_empty() && shape.builder.is_none() {
            self.require(Relation::ClosureResult, Type::void(), result, Blame::new(span, Role::Return));
            return ClosureBody::Expr(Node { kind: NodeKind::Tuple(Vec::new()), ty: Type::void(), span });
        }
        let single = match closure.body.statements[..] {
            [only] if shape.builder.is_none() && wrapped_parameters(closure).next().is_none() => {
                match syntax[only].kind {
                    StmtKind::Expr(value) => Some((value, Relation::ClosureResult)),
                    StmtKind::Return(Some(value)) => Some((value, Relation::Convert)),
                    _ => None,
                }
            }
            _ => None,
        };
        // A long chain can be solved in parts only once the parameters are known.
        let is_apart = |value: syntax::ExprId| {
            matches!(syntax[value].kind, ExprKind::Statement(_)) || self.is_long_chain(value)
        };
        if let Some((value, relation)) = single.filter(|&(value, _)| !is_apart(value)) {
            let value = self.generate(value);
            self.require(relation, value.ty, result, Blame::new(value.span, Role::Return));
            return ClosureBody::Expr(value);
        }
        if shape.builder.is_some() || results::gives_value(syntax, &closure.body.statements) {
            self.defer_statements(expr, shape.builder, Some(result), span);
        } else {
            self.require(Relation::Default, result, Type::void(), Blame::new(span, Role::Return));
            self.defer_statements(expr, None, None, span);
        }
        ClosureBody::Statements(expr, self.body.locals.clone())
    }

    pub(super) fn generate_statement(
        &mut self,
        expr: syntax::ExprId,
        statement: syntax::StmtId,
        span: Span,
    ) -> Node {
        let ty = self.fresh(span);
        self.defer_statements(expr, None, Some(ty), span);
        Node { kind: NodeKind::Statement(statement, self.body.locals.clone()), ty, span }
    }

    fn defer_statements(
        &mut self,
        expr: syntax::ExprId,
        builder: Option<Type>,
        result: Option<Type>,
        span: Span,
    ) {
        let mut inputs: Vec<(LocalId, Type)> = Vec::new();
        let names = results::mentioned_names(self.syntax(), syntax::Node::Expr(expr));
        for name in names.into_iter().chain([Name::from("self")]) {
            if let [Binding::Local { local, .. } | Binding::Member { local, .. }] =
                self.body.lookup_local(name, span)[..]
            {
                inputs.push((local, self.local(local, span).ty));
            }
        }
        self.defer_body(
            DeferredBody {
                expr,
                locals: self.body.locals.clone(),
                gives_value: result.is_some(),
                builder,
                inputs,
            },
            result,
            span,
        );
    }
}
