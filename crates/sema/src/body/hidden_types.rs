//! What a call cannot do with the type inside an existential that it opens, since nothing outside it can name that.

use apus_source::Diagnostic;
use apus_types::tree::Argument;
use apus_types::{DeclId, Type, TypeKind};

use super::BodyChecker;
use super::calls::{Usage, opened_type};
use crate::generics::children;

impl BodyChecker<'_, '_> {
    /// The only value of such a type is the operand that is opened.
    pub(super) fn check_hidden_arguments(&mut self, usage: &Usage) {
        let is_opened_itself = |ty| {
            let of_argument = |opened: Type| !matches!(opened.kind(), TypeKind::Opened { id: 0, .. });
            opened_type(self.program, ty).is_some_and(of_argument)
        };
        let params = self.parameter_types(usage).into_iter().zip(&usage.arguments);
        let mut passed = params.filter(|(_, argument)| !matches!(argument, Argument::Default));
        if passed.any(|(param, _)| param.ty.has_opened() && !is_opened_itself(param.ty)) {
            self.report_hidden_type(usage, "takes");
        }
    }

    pub(super) fn check_hidden_result(&mut self, usage: &Usage, result: Type) {
        if !self.is_erasable(result) {
            self.report_hidden_type(usage, "gives a type that is built on");
        }
    }

    /// Whether a property or subscript has such a type, and so cannot be given a value.
    pub(super) fn has_hidden_type(&self, storage: DeclId, generic_args: &[Type]) -> bool {
        let program = self.program;
        generic_args.iter().any(|arg| arg.has_opened())
            && program.substitute(program.value_type(storage), generic_args, self.environment()).has_opened()
    }

    /// Whether a value converts to the type that has existentials in place of the opened types.
    fn is_erasable(&self, ty: Type) -> bool {
        let program = self.program;
        match ty.kind() {
            _ if !ty.has_opened() => true,
            TypeKind::Nominal { args, .. } => {
                let is_container = ["Optional", "Array", "Dictionary"]
                    .iter()
                    .any(|name| program.library_args(ty, name).is_some());
                matches!(&args[..], [keys @ .., element]
                    if is_container && keys.iter().all(|key| !key.has_opened()) && self.is_erasable(*element))
            }
            TypeKind::Function(function) => {
                let mut params = function.params.iter().map(|param| self.as_seen_by_caller(param.ty));
                params.all(|param| !param.has_opened()) && self.is_erasable(function.result)
            }
            TypeKind::Tuple(_) => children(ty).into_iter().all(|element| self.is_erasable(element)),
            _ => true,
        }
    }

    fn report_hidden_type(&mut self, usage: &Usage, verb: &str) {
        let message =
            format!("'{}' {verb} a type that the existential hides", self.program.full_name(usage.decl));
        self.report(Diagnostic::error(usage.span, message).with_help("pass the value to a generic function"));
    }
}
