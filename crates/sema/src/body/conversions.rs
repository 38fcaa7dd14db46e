//! Spells out the implicit conversions that the solver has allowed.

use apus_source::Span;
use apus_types::tree::{Argument, Block, CastKind, ExprId, ExprKind};
use apus_types::{FunctionParam, FunctionType, Primitive, Program, TupleElement, Type, TypeKind};

use super::BodyChecker;
use super::mutability::Change;
use super::solver::{expansion_parts, reordering};

impl BodyChecker<'_, '_> {
    pub(super) fn coerce(&mut self, value: ExprId, to: Type) -> ExprId {
        let (from, span) = (self.type_of(value), self.span_of(value));
        if from == to || from.has_error() || to.has_error() {
            return value;
        }
        if let Some(wrapped) = self.program.wrapped_type(to) {
            return self.coerce_to_optional(value, wrapped, to);
        }
        let kind = match (from.kind(), to.kind()) {
            _ if self.is_same_but_for_labels(from, to)
                && !matches!(self.tree.exprs[value].kind, ExprKind::Tuple(_)) =>
            {
                ExprKind::Reinterpret(value)
            }
            (TypeKind::Tuple(_), TypeKind::Tuple(elements)) => return self.coerce_tuple(value, elements, to),
            (TypeKind::Function(source), TypeKind::Function(target)) => {
                return self.coerce_function(value, source, target, to);
            }
            _ if from.without_isolation() == to.without_isolation() => ExprKind::Reinterpret(value),
            (_, TypeKind::Existential(_) | TypeKind::ExistentialMetatype(_))
            | (TypeKind::Existential(_), _)
                if !self.is_any_hashable(to) =>
            {
                ExprKind::Erase(value)
            }
            _ if self.is_any_hashable(to) => {
                let content = from
                    .as_existential()
                    .map_or(from, |_| Type::new(TypeKind::Opened { existential: from, id: 1 }));
                return self.make_any_hashable(value, content, span);
            }
            _ if self.program.primitive(from).is_some() && self.program.primitive(to).is_some() => {
                return self.call_library("_convertFloat", &[from, to], vec![Argument::Value(value)], span);
            }
            (TypeKind::Nominal { args: sources, .. }, TypeKind::Nominal { decl, args: targets })
                if !self.program.is_class(to) =>
            {
                let mut arguments = vec![Argument::Value(value)];
                for (&source, &target) in sources.iter().zip(targets) {
                    let function = Type::function(vec![FunctionParam::plain(source)], target, None);
                    arguments.push(Argument::Value(self.forwarding_closure(
                        function,
                        span,
                        |body, element| body.coerce_argument(element[0], target),
                    )));
                }
                let generic_args: Vec<Type> = sources.iter().chain(targets).copied().collect();
                return self.call_library(
                    &format!("_map{}", self.program.decl(*decl).name),
                    &generic_args,
                    arguments,
                    span,
                );
            }
            _ => ExprKind::Reinterpret(value),
        };
        self.expr(kind, to, span)
    }

    /// `nil as! T?` is `nil`, also where `T` turns out to be an optional that could hold it.
    pub(super) fn cast(
        &mut self,
        value: ExprId,
        target: Type,
        kind: CastKind,
        ty: Type,
        span: Span,
    ) -> ExprId {
        let keeps_nil =
            kind == CastKind::Forced && self.program.wrapped_type(target).is_some_and(Type::is_abstract);
        let Some(inner) = self.program.wrapped_type(self.type_of(value)).filter(|_| keeps_nil) else {
            return self.expr(ExprKind::Cast { value, target, kind }, ty, span);
        };
        let label = self.new_label();
        let value = self.expr(ExprKind::BindOptional(value, label), inner, span);
        let present = self.expr(ExprKind::Cast { value, target, kind }, ty, span);
        self.expr(ExprKind::OptionalChain(present, label), ty, span)
    }

    fn is_any_hashable(&self, ty: Type) -> bool {
        self.program.library_args(ty, "AnyHashable").is_some()
    }

    fn make_any_hashable(&mut self, value: ExprId, content: Type, span: Span) -> ExprId {
        let Some(decl) = self.program.library_decl("_makeAnyHashable") else { return self.invalid(span) };
        let usage = super::calls::Usage::new(decl, [content].into_iter().collect(), None, span);
        self.use_as(
            super::calls::Usage { arguments: vec![Argument::Value(value)], ..usage },
            self.program.library_type("AnyHashable", &[]),
        )
    }

    fn is_same_but_for_labels(&self, from: Type, to: Type) -> bool {
        match (from.as_tuple(), to.as_tuple()) {
            (Some(first), Some(second)) if reordering(first, second).is_none() => {
                first.iter().zip(second).all(|(a, b)| self.is_same_but_for_labels(a.ty, b.ty))
            }
            // Expansions of one length may be counted by different packs.
            _ => {
                from == to || expansion_parts(from).zip(expansion_parts(to)).is_some_and(|(a, b)| a.0 == b.0)
            }
        }
    }

    fn coerce_argument(&mut self, argument: Argument, to: Type) -> ExprId {
        match argument {
            Argument::Value(value) | Argument::Inout(value) => self.coerce(value, to),
            Argument::Default => self.invalid(Span::NONE),
        }
    }

    fn optional_depth(&self, ty: Type) -> usize {
        std::iter::successors(self.program.wrapped_type(ty), |&inner| self.program.wrapped_type(inner))
            .count()
    }

    fn coerce_to_optional(&mut self, value: ExprId, wrapped: Type, to: Type) -> ExprId {
        let (from, span) = (self.type_of(value), self.span_of(value));
        match self.program.wrapped_type(from).filter(|_| self.optional_depth(from) >= self.optional_depth(to))
        {
            Some(inner) => self.map_optional(value, inner, to, |body, payload| body.coerce(payload, wrapped)),
            None => {
                let payload = self.coerce(value, wrapped);
                // What a pointer refers to must outlive the wrapping.
                let (block, payload) = match &self.tree.exprs[payload].kind {
                    ExprKind::Block(block, pointer)
                        if self.program.primitive(wrapped) == Some(Primitive::Pointer) =>
                    {
                        (block.clone(), *pointer)
                    }
                    _ => (Block::new(), payload),
                };
                let optional = self.expr(ExprKind::Some(payload), to, span);
                self.after(block, optional)
            }
        }
    }

    fn map_optional(
        &mut self,
        value: ExprId,
        inner: Type,
        to: Type,
        map: impl FnOnce(&mut Self, ExprId) -> ExprId,
    ) -> ExprId {
        let (label, span) = (self.new_label(), self.span_of(value));
        let payload = self.expr(ExprKind::BindOptional(value, label), inner, span);
        let payload = map(self, payload);
        let present = self.expr(ExprKind::Some(payload), to, span);
        self.expr(ExprKind::OptionalChain(present, label), to, span)
    }

    fn coerce_tuple(&mut self, value: ExprId, targets: &[TupleElement], to: Type) -> ExprId {
        if let Some(converted) = self.coerce_packs(value, targets, to) {
            return converted;
        }
        let mut block = Block::new();
        let order = reordering(self.type_of(value).as_tuple().unwrap_or_default(), targets);
        // Elements are evaluated in the order in which they are written.
        let value = if order.is_some() { self.stable(value, &mut block) } else { value };
        let mut elements = self.tuple_elements(value, &mut block);
        if let Some(order) = order {
            elements = order.into_iter().map(|index| elements[index]).collect();
        }
        let elements = elements
            .into_iter()
            .zip(targets)
            .map(|(element, target)| self.coerce(element, target.ty))
            .collect();
        let tuple = self.expr(ExprKind::Tuple(elements), to, self.span_of(value));
        self.after(block, tuple)
    }

    fn tuple_elements(&mut self, tuple: ExprId, block: &mut Block) -> Vec<ExprId> {
        if let ExprKind::Tuple(elements) = &self.tree.exprs[tuple].kind {
            return elements.clone();
        }
        let (elements, span) = (self.type_of(tuple).as_tuple().unwrap_or_default(), self.span_of(tuple));
        self.check_fixed_length(self.type_of(tuple), span);
        let tuple = self.stable(tuple, block);
        (0..)
            .zip(elements)
            .map(|(index, element)| self.expr(ExprKind::TupleElement(tuple, index), element.ty, span))
            .collect()
    }

    fn coerce_function(
        &mut self,
        value: ExprId,
        source: &FunctionType,
        target: &FunctionType,
        to: Type,
    ) -> ExprId {
        let span = self.span_of(value);
        let params_agree = |agree: fn(&FunctionParam, &FunctionParam) -> bool| {
            source.params.len() == target.params.len()
                && source.params.iter().zip(&target.params).all(|(a, b)| a.ty == b.ty && agree(a, b))
        };
        match self.tree.exprs[value].kind.clone() {
            ExprKind::Block(block, inner) => {
                let inner = self.coerce(inner, to);
                return self.after(block, inner);
            }
            ExprKind::Closure(_) if target.is_c && !source.is_c => {
                let native = Type::new(TypeKind::Function(FunctionType { is_c: false, ..target.clone() }));
                let value = self.coerce(value, native);
                if let ExprKind::Closure(closure) = self.tree.exprs[value].kind {
                    return self.expr(ExprKind::Closure(closure), to, span);
                }
                return self.coerce(value, to);
            }
            _ if target.is_c => {
                self.error(
                    span,
                    "a C function pointer can only be made from a closure literal or the name of a function",
                );
                return self.invalid(span);
            }
            // A closure literal can simply be compiled with the conventions that are wanted.
            ExprKind::Closure(closure) if source.result == target.result && params_agree(|_, _| true) => {
                self.tree.closures[closure].throws = target.throws;
                return self.expr(ExprKind::Closure(closure), to, span);
            }
            _ if !source.is_c
                && source.is_async == target.is_async
                && source.result == target.result
                && source.throws == target.throws
                && params_agree(|a, b| a.convention == b.convention) =>
            {
                return self.expr(ExprKind::Reinterpret(value), to, span);
            }
            _ => {}
        }
        let mut block = Block::new();
        let can_throw = self.is_throwing_function(value);
        let callee = self.stable(value, &mut block);
        let closure = self.forwarding_closure(to, span, |body, mut arguments| {
            if let [Argument::Value(tuple)] = arguments[..]
                && source.params.len() != 1
            {
                arguments =
                    body.tuple_elements(tuple, &mut Block::new()).into_iter().map(Argument::Value).collect();
            }
            let convert = |(argument, param): (Argument, &FunctionParam)| match argument {
                Argument::Value(value) => Argument::Value(body.coerce(value, param.ty)),
                other => other,
            };
            let arguments = arguments.into_iter().zip(&source.params).map(convert).collect();
            let call = body.call_value(callee, arguments, span);
            body.coerce(call, target.result)
        });
        self.note_conversion(value, closure);
        if let (ExprKind::Closure(wrapper), false) = (&self.tree.exprs[closure].kind, can_throw) {
            self.throwing_closures.remove(wrapper);
        }
        self.after(block, closure)
    }

    /// An argument for a pointer parameter. One that is already of a type that converts is left as it is.
    pub(super) fn pointer_argument(&mut self, mut value: ExprId, is_inout: bool, pointer: Type) -> ExprId {
        let span = self.span_of(value);
        if !is_inout && self.type_of(value) == self.program.string_type() {
            value = self.call_library("_nulTerminated", &[], vec![Argument::Value(value)], span);
        }
        let from = self.type_of(value);
        let element = self.program.library_args(from, "Array").map(|args| args[0]);
        if is_inout {
            self.require_mutable(value, Change::Modify);
            let name = match (is_mutable_pointer(self.program, pointer), element.is_some()) {
                (true, true) => "_pointerToMutableElements",
                (true, false) => "_pointerTo",
                (false, true) => "_pointerToConstantElements",
                (false, false) => "_pointerToConstant",
            };
            return self.call_library(
                name,
                &[element.unwrap_or(from), pointer],
                vec![Argument::Inout(value)],
                span,
            );
        }
        if let Some(element) = element {
            // The block keeps the array alive for the whole call.
            let mut block = Block::new();
            let array = self.stable(value, &mut block);
            let address = self.call_library(
                "_pointerToElements",
                &[element, pointer],
                vec![Argument::Value(array)],
                span,
            );
            return self.after(block, address);
        }
        if let Some(inner) = self.program.wrapped_type(from).filter(|&inner| inner != pointer) {
            if inner == self.program.string_type() {
                let bytes = self.program.library_type("Array", &[self.program.library_type("Int8", &[])]);
                let bytes = self.map_optional(value, inner, self.program.optional(bytes), |body, text| {
                    body.call_library("_nulTerminated", &[], vec![Argument::Value(text)], span)
                });
                return self.pointer_argument(bytes, false, pointer);
            }
            let mut block = Block::new();
            let owner = self.stable(value, &mut block);
            let address = self.map_optional(owner, inner, self.program.optional(pointer), |body, payload| {
                body.pointer_argument(payload, false, pointer)
            });
            return self.after(block, address);
        }
        if from != pointer && self.program.primitive(from).is_some() {
            return self.call_library(
                "_convertPointer",
                &[from, pointer],
                vec![Argument::Value(value)],
                span,
            );
        }
        value
    }
}

pub(super) fn is_mutable_pointer(program: &dyn Program, pointer: Type) -> bool {
    pointer.as_nominal().is_some_and(|(decl, _)| program.decl(decl).name.contains("Mutable"))
}
