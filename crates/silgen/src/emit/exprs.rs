//! The values of expressions.

use apus_sil::{Entry, Op, Ownership, Symbol, Value, Values};
use apus_source::Diagnostic;
use apus_types::tree::{ClosureKind, ExprId, ExprKind, Label};
use apus_types::{Primitive, Type, TypeKind, Types};

use super::Emitter;
use super::access::{NONE, SOME};
use super::calls::{Operands, direct};
use super::places::{Intent, Place, Source, Stability};
use super::scopes::Cleanup;
use crate::facts::Effects;

/// What an assignment writes to, evaluated but not yet accessed.
enum Target {
    Discard,
    Place(Place),
    Tuple(Vec<Target>),
}

impl Emitter<'_> {
    /// An owned value. The expression's temporaries are gone by then.
    pub(super) fn owned(&mut self, id: ExprId) -> Value {
        if let Some(value) = self.evaluated.remove(&id) {
            return value;
        }
        self.at(self.body.exprs[id].span, |this| this.scoped(|this| this.evaluate(id)))
    }

    /// The value, valid until the current scope ends if no more than `meanwhile` happens until its last use.
    pub(super) fn lend(&mut self, id: ExprId, meanwhile: Effects) -> Value {
        self.lend_source(id, meanwhile).value
    }

    /// As `lend`; the source is never an address.
    pub(super) fn lend_source(&mut self, id: ExprId, meanwhile: Effects) -> Source {
        let expr = &self.body.exprs[id];
        self.at(expr.span, |this| match expr.kind {
            _ if let Some(value) = this.evaluated.remove(&id) => this.temporary(value),
            ExprKind::String(text) => Source {
                value: this.build().borrowed(Op::String(text), &[], expr.ty),
                stability: Stability::Lasting,
            },
            ExprKind::Closure(closure) if this.body.closures[closure].kind == ClosureKind::NonEscaping => {
                Source { value: this.make_closure(closure, expr.ty), stability: Stability::Temporary }
            }
            ExprKind::Reinterpret(operand) => {
                let source = this.lend_source(operand, meanwhile);
                Source { value: this.reinterpret(source.value, expr.ty, Ownership::Borrowed), ..source }
            }
            _ if is_place(&expr.kind) => this.lend_from_place(id, meanwhile),
            _ => {
                let value = this.owned(id);
                this.temporary(value)
            }
        })
    }

    fn lend_from_place(&mut self, id: ExprId, meanwhile: Effects) -> Source {
        let scope = self.scope();
        let place = self.place(id, Intent::Read, Effects::NONE);
        let source = self.locate(&place);
        let can_borrow = source.stability.survives(meanwhile) && !self.is_trivial(source.value);
        if can_borrow || !self.is_copyable(self.expr_type(id)) {
            return Source { value: self.view(source), ..source };
        }
        let value = self.claim(source.value, scope);
        self.close(scope);
        self.temporary(value)
    }

    /// Evaluates an expression for its effects.
    pub(super) fn discard(&mut self, id: ExprId) {
        let expr = &self.body.exprs[id];
        match &expr.kind {
            ExprKind::Metatype => {}
            &ExprKind::Assign { target, value } => {
                self.at(expr.span, |this| this.assignment(target, value, this.facts.effects[id]))
            }
            ExprKind::Delegate { call, traps_on_nil, .. } => {
                self.at(expr.span, |this| this.scoped(|this| this.delegate(call, *traps_on_nil)));
            }
            _ => {
                let value = self.owned(id);
                self.destroy(value);
            }
        }
    }

    /// Owned values, which the caller must consume before anything can jump.
    pub(super) fn owned_all(&mut self, exprs: &[ExprId]) -> Values {
        self.scoped(|this| {
            let scope = this.scope();
            let mut values = Values::new();
            for &expr in exprs {
                let value = this.owned(expr);
                values.push(this.hold(value));
            }
            values.into_iter().map(|value| this.claim(value, scope)).collect()
        })
    }

    pub(super) fn evaluate(&mut self, id: ExprId) -> Value {
        let expr = &self.body.exprs[id];
        let ty = expr.ty;
        match &expr.kind {
            ExprKind::Integer { .. }
            | ExprKind::Float(_)
            | ExprKind::Bool(_)
            | ExprKind::String(_)
            | ExprKind::Nil => self.literal(&expr.kind, ty).expect("these are the kinds of literals"),
            ExprKind::Array(elements) => self.array(elements, self.facts.effects[id], ty),
            ExprKind::Tuple(elements) => {
                let values = self.owned_all(elements);
                self.build().owned(Op::Aggregate, &values, ty)
            }
            &ExprKind::Some(wrapped) => {
                let value = self.owned(wrapped);
                self.build().owned(Op::Enum(SOME), &[value], ty)
            }
            ExprKind::Metatype => self.metatype(ty),
            &ExprKind::TypeOf(operand) => self.dynamic_type(operand, ty),
            &ExprKind::Closure(closure) => {
                let value = self.make_closure(closure, ty);
                if self.function.ownership(value) == Ownership::Owned { value } else { self.copy(value) }
            }
            &ExprKind::Local(local) => self.forwarded_parameter(local).unwrap_or_else(|| self.read(id)),
            ExprKind::Storage(_)
            | ExprKind::TupleElement(..)
            | ExprKind::ForceUnwrap { .. }
            | ExprKind::BindOptional(..) => self.read(id),
            &ExprKind::Consume(operand) => self.consume_expression(operand),
            &ExprKind::GenericValue(parameter) => self.generic_value(parameter, ty),
            ExprKind::Expansion { element, packs, over } => self.expansion(id, *element, packs, over),
            ExprKind::Spread(parts) => self.spread(parts, ty),
            &ExprKind::OptionalChain(operand, label) => self.optional_chain(operand, label, ty),
            ExprKind::Assign { .. } | ExprKind::Delegate { .. } => {
                self.discard(id);
                self.build().void()
            }
            ExprKind::Call(used) => match self.short_circuit(id) {
                Some(operation) => self.short_circuit_value(operation, ty),
                None => self.call(id, used),
            },
            ExprKind::CallValue { callee, arguments } => self.call_value(id, *callee, arguments),
            ExprKind::CallLocal { function, generic_args, arguments, defaults, opened } => {
                let operands =
                    Operands { late: defaults, ..Operands::written(arguments, self.facts.effects[id]) };
                self.call_closure(id, *function, generic_args.clone(), operands, opened)
            }
            &ExprKind::Reinterpret(operand) => {
                let value = self.owned(operand);
                self.reinterpret(value, ty, Ownership::Owned)
            }
            &ExprKind::Erase(operand) => {
                if !self.is_copyable(self.expr_type(operand)) {
                    let (from, to) =
                        (self.program.describe(self.expr_type(operand)), self.program.describe(ty));
                    self.report(Diagnostic::error(
                        self.span,
                        format!("'{from}' is noncopyable, so it cannot become '{to}'"),
                    ));
                }
                let value = self.owned(operand);
                self.erase(value, ty)
            }
            &ExprKind::Cast { value, target, kind } => self.cast(value, target, kind),
            &ExprKind::Ternary { condition, then, otherwise } => self.select(
                ty,
                |this, if_false| this.test(condition, if_false),
                |this| this.owned(then),
                |this| this.owned(otherwise),
            ),
            &ExprKind::TryOptional(operand) => self.try_optional(operand, ty),
            &ExprKind::TryForced(operand) => {
                self.recovering(operand, |this, error| this.fail_with("_unexpectedError", error))
            }
            ExprKind::Block(block, value) => {
                self.statements(block);
                self.owned(*value)
            }
            ExprKind::Finally(value, afterwards) => {
                self.push_cleanup(Cleanup::Defer(afterwards));
                self.owned(*value)
            }
            ExprKind::Discard | ExprKind::Error => {
                unreachable!("the checker gives no value to {:?}", expr.kind)
            }
        }
    }

    /// A copy of the value of a place, or if it is noncopyable, the value itself.
    pub(super) fn read(&mut self, id: ExprId) -> Value {
        if let ExprKind::BindOptional(base, chain) = self.body.exprs[id].kind
            && !self.is_copyable(self.expr_type(id))
        {
            let (optional, if_nil) = (self.owned(base), self.breaks[&chain]);
            return self.unwrap_owned(optional, |this| this.exit(if_nil, &[]));
        }
        let scope = self.scope();
        let place = self.place(id, Intent::Read, Effects::NONE);
        if !self.is_copyable(self.expr_type(id)) {
            return self.move_from(&place, scope);
        }
        let source = self.locate(&place);
        self.claim(source.value, scope)
    }

    /// The owned value of an expression that is a constant.
    pub(super) fn literal(&mut self, kind: &ExprKind, ty: Type) -> Option<Value> {
        if let ExprKind::String(text) = *kind {
            let immortal = self.build().borrowed(Op::String(text), &[], ty);
            return Some(self.copy(immortal));
        }
        let op = self.constant_op(kind, ty)?;
        Some(self.build().owned(op, &[], ty))
    }

    pub(super) fn constant_op(&self, kind: &ExprKind, ty: Type) -> Option<Op> {
        Some(match *kind {
            ExprKind::Integer { magnitude, is_negative } => match self.program.primitive(ty) {
                // Rounding twice could give another `Float`.
                Some(Primitive::Float { bits }) => {
                    let rounded = if bits == 32 { f64::from(magnitude as f32) } else { magnitude as f64 };
                    Op::Float((if is_negative && magnitude != 0 { -rounded } else { rounded }).to_bits())
                }
                _ if is_negative => Op::Integer((magnitude as i128).wrapping_neg()),
                _ => Op::Integer(magnitude as i128),
            },
            ExprKind::Float(value) => Op::Float(value.to_bits()),
            ExprKind::Bool(value) => Op::Integer(value.into()),
            ExprKind::Nil => Op::Enum(NONE),
            _ => return None,
        })
    }

    pub(super) fn nil(&mut self, optional: Type) -> Value {
        self.build().owned(Op::Enum(NONE), &[], optional)
    }

    pub(super) fn some(&mut self, value: Value) -> Value {
        let optional = self.program.optional(self.type_of(value));
        self.build().owned(Op::Enum(SOME), &[value], optional)
    }

    /// Calls a function of module Swift by name.
    pub(super) fn call_library(
        &mut self,
        name: &str,
        generic_args: &[Type],
        arguments: &[Value],
        result: Type,
    ) -> Value {
        let decl = self.program.library_decl(name).unwrap_or_else(|| panic!("the library declares {name}"));
        let callee = direct(Symbol::Decl(decl, Entry::Call), Types::from_slice(generic_args));
        self.apply(callee, Values::from_slice(arguments), result, None, self.scope())
    }

    /// Passes an error to a function of the library that reports it and never returns.
    pub(super) fn fail_with(&mut self, reporter: &str, error: Value) -> Value {
        self.call_library(reporter, &[], &[error], self.program.never_type())
    }

    fn dynamic_type(&mut self, operand: ExprId, ty: Type) -> Value {
        if self.is_self(operand)
            && let Some(metatype) = self.type_under_construction(ty)
        {
            return metatype;
        }
        let value = self.lend(operand, Effects::NONE);
        // As under swiftc, only generic code asks a `T.Type` for its dynamic type.
        if let TypeKind::Metatype(_) = self.type_of(value).kind() {
            return self.build().owned(Op::Metatype, &[], ty);
        }
        self.build().owned(Op::TypeOf, &[value], ty)
    }

    fn optional_chain(&mut self, operand: ExprId, label: Label, ty: Type) -> Value {
        let (if_nil, destination) = self.destination();
        self.breaks.insert(label, destination);
        let (done, result) = self.block_with_param(ty);
        let value = self.owned(operand);
        self.jump(done, &[value]);
        self.begin(if_nil);
        let nil = self.nil(ty);
        self.jump(done, &[nil]);
        self.begin(done);
        result
    }

    /// Consumes `value`.
    pub(super) fn erase(&mut self, value: Value, ty: Type) -> Value {
        match ty.kind() {
            _ if self.type_of(value) == ty => value,
            TypeKind::Existential(_) | TypeKind::ExistentialMetatype(_) => {
                self.build().owned(Op::MakeExistential, &[value], ty)
            }
            _ => self.content_of(value, ty),
        }
    }

    /// Consumes an existential that is known to hold a `ty`.
    pub(super) fn content_of(&mut self, existential: Value, ty: Type) -> Value {
        let content = self.build().borrowed(Op::UnwrapExistential, &[existential], ty);
        let content = self.copy(content);
        self.destroy(existential);
        content
    }

    fn try_optional(&mut self, operand: ExprId, ty: Type) -> Value {
        let attempted = match self.body.exprs[operand].kind {
            ExprKind::Some(inner) => inner,
            _ => operand,
        };
        let fails_initializer = matches!(self.body.exprs[attempted].kind, ExprKind::Delegate { .. });
        self.recovering(operand, |this, error| {
            this.destroy(error);
            if fails_initializer {
                this.fail_initializer();
            }
            this.nil(ty)
        })
    }

    /// The value of `operand`, or if that throws, what `recover` makes of the owned error.
    fn recovering(&mut self, operand: ExprId, recover: impl FnOnce(&mut Self, Value) -> Value) -> Value {
        let (done, result) = self.block_with_param(self.expr_type(operand));
        let (caught, error) = self.catching(self.program.any_error(), |this| {
            let value = this.owned(operand);
            this.jump(done, &[value]);
        });
        self.begin(caught);
        if self.is_reachable() {
            let value = recover(self, error);
            self.jump(done, &[value]);
        }
        self.begin(done);
        result
    }

    fn assignment(&mut self, target: ExprId, value: ExprId, effects: Effects) {
        if let Some(accessor) = self.init_accessor_of(target) {
            return self.scoped(|this| this.initialize_or_set(&accessor, target, value));
        }
        self.scoped(|this| {
            let target = this.target(target, effects);
            match (&target, &this.body.exprs[value].kind) {
                (Target::Tuple(targets), ExprKind::Tuple(elements)) => {
                    let values = this.owned_all(elements);
                    this.assign_each(targets, values);
                }
                _ => {
                    let value = this.owned(value);
                    this.assign_target(&target, value);
                }
            }
        });
    }

    fn target(&mut self, id: ExprId, meanwhile: Effects) -> Target {
        match &self.body.exprs[id].kind {
            ExprKind::Discard => Target::Discard,
            ExprKind::Tuple(elements) => {
                Target::Tuple(elements.iter().map(|&element| self.target(element, meanwhile)).collect())
            }
            _ => Target::Place(self.place(id, Intent::Write, meanwhile)),
        }
    }

    fn assign_target(&mut self, target: &Target, value: Value) {
        match target {
            Target::Discard => self.destroy(value),
            Target::Place(place) => self.assign(place, value),
            Target::Tuple(targets) => {
                let values = self.destructure(value);
                self.assign_each(targets, values);
            }
        }
    }

    fn assign_each(&mut self, targets: &[Target], values: Values) {
        targets.iter().zip(values).for_each(|(target, value)| self.assign_target(target, value));
    }
}

pub(super) fn is_place(kind: &ExprKind) -> bool {
    use ExprKind::{BindOptional, ForceUnwrap, Local, Storage, TupleElement};
    matches!(kind, Local(_) | Storage(_) | TupleElement(..) | ForceUnwrap { .. } | BindOptional(..))
}
