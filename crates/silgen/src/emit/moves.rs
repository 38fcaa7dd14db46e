//! Values that are moved instead of copied: those of noncopyable types, and the operands of `consume`.
//!
//! A variable that can be moved from is tracked like one that is initialized late, so that definite
//! initialization finds a use after the move and destroys only what is left. Elsewhere a noncopyable value can
//! only be borrowed. Specialization turns each `Destroy` of one into a call of its value destructor.

use apus_sil::{Entry, LoadKind, Op, Symbol, TerminatorKind, Value, Values};
use apus_source::Diagnostic;
use apus_types::tree::{ExprId, ExprKind, LocalId, LocalKind, PatternId, PatternKind, Use};
use apus_types::{DeclKind, Type, Types};

use super::Emitter;
use super::calls::direct;
use super::places::{Intent, Place};
use super::scopes::{Cleanup, Scope};
use super::tracked::{Part, Root};
use super::variables::Binding;
use crate::checks::initialization::{EventKind, Requirement, Subject};
use crate::facts::{Capture, Effects};

impl Emitter<'_> {
    pub(super) fn is_copyable(&self, ty: Type) -> bool {
        self.generator.is_copyable(ty, self.environment())
    }

    /// Whether the local, which owns its value, can be moved from.
    pub(super) fn is_movable(&self, local: LocalId) -> bool {
        (self.facts.locals[local].is_consumed || !self.is_copyable(self.body.locals[local].ty))
            && self.facts.capture(local) != Capture::Box
    }

    pub(super) fn report_copy(&mut self, ty: Type) {
        let message = format!(
            "'{}' is noncopyable, and this value can only be borrowed here",
            self.program.describe(ty)
        );
        let help = "only a local variable, or a 'consuming' or 'inout' parameter, can be consumed";
        self.report(Diagnostic::error(self.span, message).with_help(help));
    }

    /// The library's generic code is checked when it is specialized instead.
    pub(super) fn check_generic_arguments(&mut self, used: &Use) {
        let program = self.program;
        if used.generic_args.iter().all(|&arg| self.is_copyable(arg)) || program.is_library(used.decl) {
            return;
        }
        for (param, &arg) in program.signature(used.decl).identity().into_iter().zip(&used.generic_args) {
            let is_self = program.is_requirement(used.decl) && arg == used.generic_args[0];
            if !is_self && !self.is_copyable(arg) && program.is_copyable(param, Some(used.decl)) {
                let (param, arg) = (program.describe(param), program.describe(arg));
                let error = Diagnostic::error(
                    self.span,
                    format!("'{arg}' is noncopyable, but '{param}' must be copyable"),
                );
                self.report(error.with_help(format!("declare '{param}: ~Copyable'")));
            }
        }
    }

    /// Starts to track a variable whose memory has its value already.
    pub(super) fn track_movable(&mut self, local: LocalId, address: Value) {
        let declared = &self.body.locals[local];
        let is_dying = self.receiver() == Some(local)
            && self
                .environment()
                .is_some_and(|decl| matches!(self.program.decl(decl).kind, DeclKind::Deinitializer));
        let is_constant = declared.kind == LocalKind::Let;
        let divide = if is_dying { Self::divide_struct } else { Self::divide };
        let part = divide(self, declared.name.as_str(), address, is_constant).movable();
        // A `deinit` may consume the properties of `self`, but the whole would run it again.
        let elements = self.track(Root::Local(local), Part { can_move: !is_dying, ..part });
        self.record(elements.clone(), EventKind::Fill);
        let is_lent = declared.kind == LocalKind::Inout;
        self.push_cleanup(if is_lent {
            Cleanup::GiveBack(elements)
        } else {
            Cleanup::DestroyTracked(elements, None)
        });
    }

    /// `consume operand`.
    pub(super) fn consume_expression(&mut self, operand: ExprId) -> Value {
        let is_variable = matches!(self.body.exprs[operand].kind, ExprKind::Local(_));
        if !is_variable && self.is_copyable(self.expr_type(operand)) {
            return self.owned(operand);
        }
        let scope = self.scope();
        let place = self.place(operand, Intent::Read, Effects::NONE);
        self.move_from(&place, scope)
    }

    /// The owned value of a place, which is left empty. `scope` holds the temporaries that it is part of.
    pub(super) fn move_from(&mut self, place: &Place, scope: Scope) -> Value {
        match place {
            Place::Tracked(part, ..) if part.can_move => self.move_part(part),
            Place::Unwrapped { optional, is_implicit } => {
                let optional = self.move_from(optional, scope);
                self.unwrap_owned(optional, |this| this.trap_on_nil(*is_implicit))
            }
            Place::Element(base, index, _) if self.can_take_apart(self.place_type(base)) => {
                let whole = self.move_from(base, scope);
                let mut fields = self.take_apart(whole);
                let wanted = fields.remove(*index as usize);
                fields.into_iter().for_each(|other| self.destroy(other));
                wanted
            }
            _ => {
                let source = self.locate(place);
                self.claim(source.value, scope)
            }
        }
    }

    fn move_part(&mut self, part: &Part) -> Value {
        self.record(part.elements.clone(), EventKind::Require(Requirement::Use));
        let value = self.build().load(LoadKind::Take, part.value.expect("what is moved has memory"));
        self.record(part.elements.clone(), EventKind::Move);
        self.end_loans(part);
        value
    }

    /// Notes that the noncopyable variables of a pattern borrow from its subject.
    pub(super) fn begin_loans(&mut self, subject: ExprId, locals: Vec<LocalId>) {
        let Some(lender) = self.tracked_part(subject).map(|part| part.elements.clone()) else { return };
        for local in locals {
            if !self.is_copyable(self.body.locals[local].ty) {
                let loan =
                    self.indivisible(Subject::Loan(self.body.locals[local].name.to_string()), None, true);
                let loan = self.track(Root::Loan(local), loan);
                self.record(loan.clone(), EventKind::Fill);
                self.loans.push((lender.clone(), loan));
            }
        }
    }

    pub(super) fn end_loans(&mut self, changed: &Part) {
        for (lender, loan) in self.loans.clone() {
            if lender.start < changed.elements.end && changed.elements.start < lender.end {
                self.record(loan, EventKind::Move);
            }
        }
    }

    /// A noncopyable operand that a call borrows must not be consumed by another of its operands.
    pub(super) fn require_still_lent(&mut self, operand: ExprId) {
        if let Some(part) = self.tracked_part(operand).filter(|_| !self.is_copyable(self.expr_type(operand)))
        {
            self.record(part.elements.clone(), EventKind::Require(Requirement::Use));
        }
    }

    /// Whether it is a noncopyable struct or tuple whose fields may be moved out one by one.
    pub(super) fn can_take_apart(&self, ty: Type) -> bool {
        let is_plain_struct = |(decl, _)| {
            matches!(self.program.decl(decl).kind, DeclKind::Struct)
                && self.program.deinitializer(decl).is_none()
        };
        !self.is_copyable(ty) && ty.as_nominal().map_or(ty.as_tuple().is_some(), is_plain_struct)
    }

    fn take_apart(&mut self, value: Value) -> Values {
        let types = self.program.field_types(self.type_of(value), self.environment());
        self.build().destructure(value, &types)
    }

    /// Destroys the fields of a struct or tuple, without a `deinit` of its own.
    fn destroy_fields(&mut self, value: Value) {
        self.take_apart(value).into_iter().for_each(|field| self.destroy(field));
    }

    pub(super) fn discard_self(&mut self) {
        let part = self.receiver().and_then(|local| self.tracked.get(&Root::Local(local)));
        let has_deinit = self
            .environment()
            .and_then(|decl| self.program.deinitializer(self.program.owner(decl)?))
            .is_some();
        let is_owned = self.receiver().is_some_and(|local| self.body.locals[local].kind == LocalKind::Var);
        match part.filter(|part| part.can_move && has_deinit && is_owned).cloned() {
            Some(part) => {
                let value = self.move_part(&part);
                self.destroy_fields(value);
            }
            None => {
                let message =
                    "'discard self' belongs in a 'consuming' method of a struct that has a 'deinit'";
                self.report(Diagnostic::error(self.span, message));
            }
        }
    }

    /// Consumes a value that is known to match the pattern, and adds its parts, each with the local that
    /// binds it if one does.
    pub(super) fn move_bindings(
        &mut self,
        pattern: PatternId,
        value: Value,
        parts: &mut Vec<(Option<LocalId>, Value)>,
    ) {
        match &self.body.patterns[pattern].kind {
            &PatternKind::Bind(local) => parts.push((Some(local), value)),
            PatternKind::Tuple(patterns) => {
                for (&pattern, element) in patterns.iter().zip(self.destructure(value)) {
                    self.move_bindings(pattern, element, parts);
                }
            }
            &PatternKind::Case { case, payload: Some(payload) } => {
                let (index, ty) = (
                    self.program.decl(case).case_index().unwrap_or_default(),
                    self.body.patterns[payload].ty,
                );
                let content = self.build().owned(Op::Payload(index), &[value], ty);
                self.move_bindings(payload, content, parts);
            }
            _ => parts.push((None, value)),
        }
    }

    /// A parameter of the library that is only passed on is moved, so that it may be of a noncopyable type.
    pub(super) fn forwarded_parameter(&mut self, local: LocalId) -> Option<Value> {
        let &Binding::Value(value) = self.bindings.get(&local)? else { return None };
        let is_forwarded = self.function.is_library
            && self.facts.locals[local].is_forwarded
            && self.is_held(value, Scope::FUNCTION)
            && self.function.params().contains(&value);
        is_forwarded.then(|| self.claim(value, Scope::FUNCTION))
    }

    /// The body of the function that destroys a noncopyable value. Its own `Destroy` of one runs nothing.
    pub(super) fn value_destructor(&mut self) {
        let program = self.program;
        let value = self.function.params()[0];
        let ty = self.type_of(value);
        match ty.as_nominal().map(|(decl, args)| (decl, args, program.deinitializer(decl))) {
            Some((_, args, Some(deinitializer))) => {
                let callee = direct(Symbol::Decl(deinitializer, Entry::Call), Types::from_slice(args));
                self.build().owned(Op::Call(callee), &[value], Type::void());
            }
            Some((decl, ..)) if matches!(program.decl(decl).kind, DeclKind::Enum) => {
                self.destroy_payload(value, program.enum_cases(decl).len() as u32);
            }
            _ => self.destroy_fields(value),
        }
        self.return_void();
    }

    fn destroy_payload(&mut self, value: Value, case_count: u32) {
        let after = self.function.add_block();
        let targets: Vec<_> = (0..case_count).map(|_| self.function.add_block()).collect();
        let kind = if targets.is_empty() {
            TerminatorKind::Unreachable
        } else {
            TerminatorKind::SwitchEnum((0..case_count).collect())
        };
        self.terminate(kind, &[value][..targets.len().min(1)], &targets);
        for (index, block) in (0..).zip(targets) {
            self.begin(block);
            let rest = match self.program.stored_payload(self.type_of(value), index, None) {
                Some(payload) => self.build().owned(Op::Payload(index), &[value], payload),
                None => value,
            };
            self.destroy(rest);
            self.jump(after, &[]);
        }
        self.begin(after);
    }
}
