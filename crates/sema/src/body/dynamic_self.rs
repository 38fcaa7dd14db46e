//! Binds a generic parameter to the class that `Self` is at run time.
//!
//! Typed trees have the declaring class for `Self`. Where a value of it decides a generic argument, the call opens
//! that value as it would an existential, and so reaches an instance for each subclass.

use apus_source::Diagnostic;
use apus_types::tree::{Argument, Body, ExprId, ExprKind, Operand, Use};
use apus_types::{BodyOwner, Requirement, Type, TypeKind};

use super::BodyChecker;
use crate::generics::children;

impl BodyChecker<'_, '_> {
    pub(super) fn open_dynamic_self(&self, used: &mut Use) {
        if used.generic_args.is_empty() || !used.opened.is_empty() {
            return;
        }
        let Some((operand, parameter)) = self.decided_by_dynamic_self(used) else { return };
        self.open_class(used, operand, parameter);
    }

    /// Returns whether it could.
    fn open_class(&self, used: &mut Use, operand: Operand, parameter: Type) -> bool {
        let TypeKind::Param { index, .. } = *parameter.kind() else { return false };
        let class = used.generic_args[index as usize];
        let can_open = self.is_subclassable(class) && self.hides_class(used, operand, parameter);
        if can_open {
            let opened = Type::new(TypeKind::Opened { existential: class, id: 0 });
            used.generic_args[index as usize] = opened;
            used.opened.push((operand, opened));
        }
        can_open
    }

    /// What a function returns. If that is declared as `Self`, callers rely on its being of the receiver's class.
    pub(super) fn returned_as_self(&mut self, value: ExprId) -> ExprId {
        let (program, ty, span) = (self.program, self.type_of(value), self.span_of(value));
        let (BodyOwner::Decl(owner), ExprKind::Call(used)) = (self.owner, &self.tree.exprs[value].kind)
        else {
            return value;
        };
        let content = |ty: Type| program.wrapped_type(ty).unwrap_or(ty);
        if self.function().closure != Body::ROOT
            || !self.is_subclassable(content(ty))
            || !matches!(content(program.callable(owner).result).kind(), TypeKind::DynamicSelf(_))
            || !used.opened.is_empty()
        {
            return value;
        }
        let (mut used, receiver) = (used.clone(), used.receiver);
        let result = content(program.callable(used.decl).result);
        if program.decl(used.decl).initializer().is_some() {
            if receiver.is_some_and(|it| matches!(self.tree.exprs[it].kind, ExprKind::Metatype)) {
                let message =
                    format!("this makes '{}', but 'Self' may be a subclass", program.describe(content(ty)));
                self.report(Diagnostic::error(span, message).with_help("write 'Self(...)'"));
            }
            return value;
        }
        if !self.is_own_parameter(&used, result) {
            return value;
        }
        if receiver.is_some_and(|it| self.is_dynamic_self(it))
            && self.open_class(&mut used, Operand::Receiver, result)
        {
            self.tree.exprs[value].kind = ExprKind::Call(used);
            return value;
        }
        let Some(own) = self.tree.closures[Body::ROOT].receiver else { return value };
        let mut wanted = self.read(own, span);
        if self.type_of(wanted).instance_type().is_none() {
            wanted = self.expr(ExprKind::TypeOf(wanted), content(ty).metatype(), span);
        }
        let check = if ty == content(ty) { "_checkedAsDynamicSelf" } else { "_castToDynamicSelf" };
        self.call_library(check, &[content(ty)], [value, wanted].map(Argument::Value).into(), span)
    }

    fn is_own_parameter(&self, used: &Use, ty: Type) -> bool {
        let parent = self.program.decl(used.decl).parent;
        let inherited = parent.map_or(0, |it| self.program.signature(it).params.len());
        matches!(*ty.kind(), TypeKind::Param { index, .. } if index as usize >= inherited)
    }

    pub(super) fn is_subclassable(&self, ty: Type) -> bool {
        let decl = ty.as_nominal().map(|(decl, _)| self.program.decl(decl));
        decl.is_some_and(|decl| decl.is_class() && !decl.is_final)
    }

    /// A protocol's `Self` or a parameter of the callee's own, with the operand that is of it or of its metatype.
    fn decided_by_dynamic_self(&self, used: &Use) -> Option<(Operand, Type)> {
        let program = self.program;
        if used.receiver.is_some_and(|receiver| self.is_dynamic_self(receiver))
            && self.checker.is_protocol_member(used.decl)
        {
            return Some((Operand::Receiver, program.signature(used.decl).identity()[0]));
        }
        let is_dynamic =
            |argument: &Argument| matches!(*argument, Argument::Value(it) if self.is_dynamic_self(it));
        let position = used.arguments.iter().position(is_dynamic)?;
        let declared = program.callable(used.decl).params[position].passing.ty;
        let parameter = declared.instance_type().unwrap_or(declared);
        self.is_own_parameter(used, parameter).then_some((Operand::Argument(position as u32), parameter))
    }

    /// Whether the caller gives nothing else of that type, and can take what it gets as of the declaring class.
    fn hides_class(&self, used: &Use, opened: Operand, parameter: Type) -> bool {
        let program = self.program;
        let storage = program.decl(used.decl).storage();
        let result =
            storage.map_or_else(|| program.callable(used.decl).result, |_| program.value_type(used.decl));
        let content = program.wrapped_type(result).or(result.instance_type()).unwrap_or(result);
        let element = program.library_args(content, "Array").map_or(content, |args| args[0]);
        let is_upcast = element == parameter && storage.is_none_or(|it| !it.is_settable);
        let is_given = |position: usize| {
            opened != Operand::Argument(position as u32)
                && mentions(program.callable(used.decl).params[position].passing.ty, parameter)
        };
        let mut requirements = program.signature(used.decl).requirements.iter();
        (is_upcast || !mentions(result, parameter))
            && !(0..used.arguments.len()).any(is_given)
            && !requirements.any(|it| matches!(it, Requirement::SameType(a, b) if mentions(*a, parameter) || mentions(*b, parameter)))
    }

    /// Whether Swift gives it the type `Self` or `Self.Type`.
    fn is_dynamic_self(&self, expr: ExprId) -> bool {
        let expr_data = &self.tree.exprs[expr];
        match &expr_data.kind {
            ExprKind::Local(_) | ExprKind::TypeOf(_) if self.written_selves.contains(&expr_data.span) => true,
            ExprKind::Local(_) => self.is_self(expr) && self.has_dynamic_receiver(),
            &ExprKind::TypeOf(operand) => self.is_dynamic_self(operand),
            ExprKind::Call(used) => {
                let keeps_class = self.program.decl(used.decl).initializer().is_some()
                    || self.program.callable(used.decl).result.has_dynamic_self();
                keeps_class && used.receiver.is_some_and(|receiver| self.is_dynamic_self(receiver))
            }
            _ => false,
        }
    }

    /// In other members, `self` is just of the declaring class.
    fn has_dynamic_receiver(&self) -> bool {
        let BodyOwner::Decl(owner) = self.owner else { return false };
        match self.program.decl(owner).initializer() {
            Some(initializer) => initializer.is_convenience,
            None => self.program.callable(owner).result.has_dynamic_self(),
        }
    }
}

/// Its associated types do not count, since subclasses share them.
fn mentions(ty: Type, parameter: Type) -> bool {
    ty == parameter
        || !matches!(ty.kind(), TypeKind::Member { .. })
            && children(ty).into_iter().any(|child| mentions(child, parameter))
}
