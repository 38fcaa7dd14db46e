//! Builds the chosen reading of a name, member, subscript, call or operator.

use apus_source::Span;
use apus_syntax as syntax;
use apus_types::tree::{Argument, ExprId, ExprKind};
use apus_types::{BodyOwner, DeclId, DeclKind, FunctionParam, Type, Types};

use crate::BodySyntax;
use crate::body::calls::{Usage, opened_type};
use crate::body::concurrency::Placeholder;
use crate::body::generate::{Node, NodeKind};
use crate::body::mutability::Change;
use crate::body::packs::as_value_type;
use crate::body::solver::{Choice, Matched, SiteId, Solver, Target, expansion_parts};
use crate::synthesis::{LOCATION_MAKER, LOCATION_PARTS};

impl Solver<'_, '_, '_> {
    pub(super) fn build_use(
        &mut self,
        site: SiteId,
        base: Option<ExprId>,
        is_super: bool,
        args: &[Node],
        span: Span,
    ) -> ExprId {
        let Some(choice) = self.choice(site) else { return self.body.invalid(span) };
        let ty = self.solved_type(choice.ty);
        let generic_args: Types = choice.generic_args.iter().map(|&arg| self.solved_type(arg)).collect();
        if ty.has_error()
            || generic_args.iter().any(|arg| arg.has_error())
            || base.is_some_and(|base| self.body.type_of(base).has_error())
        {
            return self.body.invalid(span);
        }
        let mut value = match (choice.candidate.target, base) {
            (Target::Value(_), Some(base)) => base,
            (Target::TupleElement(index), Some(base)) => {
                self.body.expr(ExprKind::TupleElement(base, index), ty, span)
            }
            (Target::Function(_), Some(callee)) => {
                let params = self
                    .body
                    .type_of(callee)
                    .as_function()
                    .map(|function| function.params.clone())
                    .unwrap_or_default();
                let arguments = self.build_arguments(None, &params, &choice, args, span);
                self.body.call_value(callee, arguments, span)
            }
            (Target::Inner, _) => return self.build_operator_value(&choice, span),
            (Target::DynamicMember(decl), Some(base)) => {
                self.build_dynamic_member(decl, base, &self.site(site), args, ty, span)
            }
            (Target::DynamicCall(decl), _) => self.build_dynamic_call(
                Usage::new(decl, generic_args, base, span),
                &self.site(site),
                args,
                ty,
            ),
            (Target::Unbound(decl), _) => {
                self.body.unbound_method(Usage::new(decl, generic_args, None, span), ty)
            }
            (Target::Decl(decl), _) if self.program.decl(decl).is_type() => self.body.expr(
                generic_args.first().map_or(ExprKind::Metatype, |&integer| ExprKind::GenericValue(integer)),
                ty,
                span,
            ),
            (Target::Decl(decl), _) => {
                let receiver = self.receiver_of(site, &choice, decl, base, span);
                let usage = Usage { is_super, ..Usage::new(decl, generic_args, receiver, span) };
                // `#line` and `#column` as defaults are those of the opening parenthesis.
                let name = self.site(site).span;
                self.build_declaration(usage, &choice, args, ty, Span { start: name.end, ..name })
            }
            (_, None) => self.body.invalid(span),
        };
        if choice.candidate.unwraps
            && let Some(wrapped) = self.program.wrapped_type(ty)
        {
            value = self.body.expr(ExprKind::ForceUnwrap { value, is_implicit: true }, wrapped, span);
        }
        choice.inner.map_or(value, |call| self.build_use(call, Some(value), false, args, span))
    }

    /// The written or implied base where it is the member's, and otherwise the type that it was found in.
    fn receiver_of(
        &mut self,
        site: SiteId,
        choice: &Choice,
        decl: DeclId,
        base: Option<ExprId>,
        span: Span,
    ) -> Option<ExprId> {
        self.program.owner(decl)?;
        let owner = choice.candidate.base.map(|owner| self.solved_type(owner));
        let declaration = self.program.decl(decl);
        if !declaration.is_static && declaration.initializer().is_none() {
            if self.generation.implicit_receivers.contains(&site) {
                self.body.note_implicit_self(base?, declaration.name, span);
            }
            return base;
        }
        let written = base.filter(|&base| self.body.type_of(base).instance_type() == owner);
        written.or_else(|| Some(self.body.expr(ExprKind::Metatype, owner?.metatype(), span)))
    }

    fn build_declaration(
        &mut self,
        mut usage: Usage,
        choice: &Choice,
        args: &[Node],
        ty: Type,
        call: Span,
    ) -> ExprId {
        let is_value = matches!(
            self.program.decl(usage.decl).kind,
            DeclKind::Variable(_) | DeclKind::EnumCase { has_payload: false, .. }
        );
        if choice.matched.is_some() {
            let params = self.body.parameter_types(&usage);
            usage.arguments = self.build_arguments(Some(usage.decl), &params, choice, args, call);
        } else if !is_value {
            return self.body.function_value(usage, ty);
        }
        self.body.use_as(usage, ty)
    }

    fn build_operator_value(&mut self, choice: &Choice, span: Span) -> ExprId {
        let inner = choice.inner.and_then(|inner| self.choice(inner));
        let Some((inner, Some(decl))) = inner.as_ref().map(|inner| (inner, inner.candidate.decl())) else {
            return self.body.invalid(span);
        };
        let usage = Usage::new(
            decl,
            inner.generic_args.iter().map(|&arg| self.solved_type(arg)).collect(),
            None,
            span,
        );
        let (result, wanted) = (self.solved_type(inner.ty), self.solved_type(choice.ty));
        let Some(wanted) = wanted.as_function() else { return self.body.invalid(span) };
        let declared = self.body.parameter_types(&usage);
        // An autoclosure parameter, as in `&&`, takes a plain value here.
        let plain = |param: &FunctionParam| FunctionParam {
            ty: self.argument_type(param),
            is_autoclosure: false,
            is_non_escaping: false,
            ..*param
        };
        let throws = self
            .program
            .callable(decl)
            .throws
            .filter(|_| !self.program.callable(decl).rethrows)
            .and(wanted.throws);
        let function = Type::function(declared.iter().map(plain).collect(), result, throws);
        self.body.forwarding_closure(function, span, |body, arguments| {
            let delay = |(argument, param): (Argument, &FunctionParam)| match argument {
                Argument::Value(value) if param.is_autoclosure => {
                    Argument::Value(body.autoclosure(param, span, |_| value))
                }
                _ => argument,
            };
            let arguments = arguments.into_iter().zip(&declared).map(delay).collect();
            body.use_as(Usage { arguments, ..usage }, result)
        })
    }

    pub(crate) fn typed(&self, expr: ExprId) -> Node {
        Node {
            kind: NodeKind::Typed(expr),
            ty: self.body.type_of(expr),
            span: self.body.tree.exprs[expr].span,
        }
    }

    pub(super) fn build_delegation(
        &mut self,
        site: SiteId,
        args: &[Node],
        is_super: bool,
        traps_on_nil: bool,
        span: Span,
    ) -> ExprId {
        let choice = self.choice(site);
        let Some((choice, Some(decl))) = choice.as_ref().map(|choice| (choice, choice.candidate.decl()))
        else {
            return self.body.invalid(span);
        };
        let mut usage = Usage {
            is_super,
            ..Usage::new(
                decl,
                choice.generic_args.iter().map(|&arg| self.solved_type(arg)).collect(),
                None,
                span,
            )
        };
        let params = self.body.parameter_types(&usage);
        usage.arguments = self.build_arguments(Some(decl), &params, choice, args, span);
        self.body.delegate(usage, traps_on_nil)
    }

    fn build_arguments(
        &mut self,
        callee: Option<DeclId>,
        params: &[FunctionParam],
        choice: &Choice,
        args: &[Node],
        span: Span,
    ) -> Vec<Argument> {
        let mut arguments = Vec::with_capacity(params.len());
        for (index, (param, matched)) in params.iter().zip(choice.matched.iter().flatten()).enumerate() {
            arguments.push(match matched {
                Matched::One(position)
                    if callee
                        .is_some_and(|callee| self.program.callable(callee).params[index].is_wrapped) =>
                {
                    let value = self.build(&args[*position]);
                    Argument::Value(self.body.wrap_argument(value, param.ty))
                }
                Matched::One(position) => self.build_argument(&args[*position], param),
                Matched::Variadic(positions) if self.takes_pack(callee, index, param) => {
                    Argument::Value(self.build_list(&args[positions.clone()], as_value_type(param.ty), span))
                }
                Matched::Variadic(positions) => {
                    let element = self.argument_type(param);
                    let elements =
                        args[positions.clone()].iter().map(|arg| self.build_as(arg, element)).collect();
                    Argument::Value(self.body.expr(ExprKind::Array(elements), param.ty, span))
                }
                Matched::Default => callee
                    .and_then(|callee| self.caller_location(callee, index, param, span))
                    .map_or(Argument::Default, Argument::Value),
            });
            if let (Some(callee), Some(&Argument::Value(value))) = (callee, arguments.last()) {
                self.body.note_argument(callee, index, value);
            }
        }
        arguments
    }

    fn takes_pack(&self, callee: Option<DeclId>, index: usize, param: &FunctionParam) -> bool {
        callee.map_or(expansion_parts(param.ty).is_some(), |callee| {
            self.program.callable(callee).params[index].passing.ty.as_tuple().is_some()
        })
    }

    /// A default such as `#line` or `#isolation` speaks of the call.
    fn caller_location(
        &mut self,
        callee: DeclId,
        index: usize,
        param: &FunctionParam,
        span: Span,
    ) -> Option<ExprId> {
        let default = self.checker.body_syntax(BodyOwner::DefaultArgument(callee, index as u32));
        let BodySyntax::Expr { scope, expr } = default else { return None };
        let tree = self.checker.tree(self.checker.scope_file(scope));
        match &tree[expr].kind {
            &syntax::ExprKind::SourceLocation(which) => {
                // The defaults of a local function are checked only where they are used.
                if self.program.decl(callee).is_local {
                    self.body.default_argument(&default, param, span);
                }
                let constant = self.body.source_location(which, span)?;
                let ty = self.argument_type(param);
                Some(match param.is_autoclosure {
                    true => self.body.autoclosure(param, span, |body| body.constant(constant, ty, span)),
                    false => self.body.constant(constant, ty, span),
                })
            }
            syntax::ExprKind::Macro(expansion) if param.ty == self.checker.optional_actor() => {
                Some(self.body.placeholder(Placeholder::named(&expansion.name.name)?, span))
            }
            &syntax::ExprKind::Call { callee, .. } if matches!(&tree[callee].kind, syntax::ExprKind::Name(it) if it.name == LOCATION_MAKER) =>
            {
                let location = self.test_location(span)?;
                Some(self.body.coerce(location, param.ty))
            }
            _ => None,
        }
    }

    /// What `#_sourceLocation` means at `span`.
    fn test_location(&mut self, span: Span) -> Option<ExprId> {
        let mut usage =
            Usage::new(self.checker.top_level_decl(LOCATION_MAKER.into())?, Default::default(), None, span);
        for (part, param) in LOCATION_PARTS.into_iter().zip(&self.program.callable(usage.decl).params) {
            let constant = self.body.source_location(part, span)?;
            usage.arguments.push(Argument::Value(self.body.constant(constant, param.passing.ty, span)));
        }
        Some(self.body.use_decl(usage))
    }

    fn build_argument(&mut self, arg: &Node, param: &FunctionParam) -> Argument {
        if param.is_inout() {
            let place = self.build(arg);
            self.body.require_mutable(place, Change::Modify);
            return Argument::Inout(place);
        }
        if param.is_autoclosure && !self.forwards_autoclosure(&self.describe_argument(arg), param) {
            let frame = self.body.begin_autoclosure(param, arg.span);
            let value = self.build(arg);
            return Argument::Value(self.body.end_autoclosure(frame, value));
        }
        let value = self.build(arg);
        let pointer = self.program.wrapped_type(param.ty).unwrap_or(param.ty);
        let value = match self.is_pointer(pointer) {
            true => self.body.pointer_argument(value, matches!(arg.kind, NodeKind::InOut(_)), pointer),
            false => value,
        };
        // An existential that the call opens is passed as it is.
        Argument::Value(if opened_type(self.program, param.ty).is_some() {
            value
        } else {
            self.body.pass(value, param)
        })
    }
}
