//! Checks inheritance clauses, and that each conformance is complete.

use apus_source::Diagnostic;
use apus_types::{Access, Decl, DeclId, DeclKind, Program, Requirement, Type};

use crate::Checker;
use crate::conformance::Conformance;
use crate::generics::protocol_self;
use crate::synthesis::Obstacle;

impl Checker<'_> {
    pub(super) fn check_inheritance_clause(&self, context: DeclId) {
        let (scope, kind) = (self.scope_of(context), &self.decl(context).kind);
        for (position, &written) in self.inherited_syntax(context).iter().enumerate() {
            let (ty, span) =
                (self.resolve_complete_type(scope, written), self.tree(scope.file)[written].span);
            let (text, is_class) = (self.program().describe(ty), self.program().is_class(ty));
            let problem = match (kind, ty.as_existential()) {
                _ if ty.has_error() => continue,
                (DeclKind::Class, _) if self.is_declared_noncopyable(context) && ty == Type::any() => {
                    "a reference to an object can always be copied, so a class cannot be '~Copyable'"
                        .to_owned()
                }
                (DeclKind::Extension, _) if self.is_in_protocol(context) => {
                    "an extension of a protocol cannot add a conformance".to_owned()
                }
                (DeclKind::Protocol, Some(_)) => continue,
                (_, Some(_)) if ty == Type::any_object() => {
                    "only a protocol can inherit from 'AnyObject'".to_owned()
                }
                (_, Some(_)) => continue,
                (DeclKind::Protocol, None) if is_class => continue,
                (DeclKind::Class, None) if is_class && position == 0 => continue,
                (DeclKind::Class, None) if is_class => {
                    format!("the superclass '{text}' must come first, and there can be only one")
                }
                (DeclKind::Enum, None) if position == 0 && ty.as_nominal().is_some() => continue,
                (DeclKind::Enum, None) => {
                    format!("the raw type '{text}' must come first, and there can be only one")
                }
                _ => format!("'{text}' cannot be inherited from here: it is not a protocol"),
            };
            self.error(span, problem);
        }
        if self.decl(context).is_protocol() {
            self.protocol_closure(context);
        } else if self.has_raw_type(context) {
            self.check_raw_values(context);
        }
    }

    /// Those that `context` states or implies.
    pub(super) fn check_conformances(&self, context: DeclId) {
        let Some(nominal) = self.context_nominal(context).filter(|&it| !self.decl(it).is_protocol()) else {
            return;
        };
        // A case with associated values is reported where it stands.
        if self.has_raw_type(nominal) && !self.enum_cases(nominal).is_empty() && !self.is_simple_enum(nominal)
        {
            return;
        }
        let (span, name) = (self.decl(context).span, self.decl(nominal).name);
        for &protocol in &self.inheritance(context).protocols {
            let elsewhere = self.find_conformance(nominal, protocol).filter(|it| it.context != context);
            let is_in_this_module =
                |it: &Conformance| self.decl(it.context).module == self.decl(context).module;
            if !self.always_holds(protocol) && elsewhere.is_some_and(|it| is_in_this_module(&it)) {
                self.error(span, format!("'{name}' already conforms to '{}'", self.decl(protocol).name));
            }
        }
        let stated = self.own_conformances(nominal).iter().filter(|it| it.context == context);
        let mut problems = Vec::new();
        // A missing associated type is the likely cause of whatever else is missing.
        let checks = [Self::missing_types, Self::broken_rules, Self::missing_witnesses];
        for check in checks {
            problems.extend(
                stated
                    .clone()
                    .map(|&it| (it.protocol, check(self, it)))
                    .filter(|(_, notes)| !notes.is_empty()),
            );
            if !problems.is_empty() {
                break;
            }
        }
        for (protocol, reasons) in problems {
            let message = format!(
                "'{name}' does not conform to '{}': {}",
                self.decl(protocol).name,
                reasons[0].summary
            );
            let notes = reasons.into_iter().flat_map(|reason| reason.notes).collect();
            self.diagnostics().report(Diagnostic { notes, ..Diagnostic::error(span, message) });
        }
    }

    fn missing_types(&self, conformance: Conformance) -> Vec<Reason> {
        let reason = |&member: &DeclId| {
            let decl = Some(self.decl(member)).filter(|it| matches!(it.kind, DeclKind::AssociatedType))?;
            let problem = match self.type_witness(conformance.conformer, decl.name) {
                None => "is neither stated nor implied",
                Some(ty) if !ty.has_error() && self.reduce(ty, Some(conformance.context)).has_error() => {
                    "is defined in terms of itself, or of a type that is missing"
                }
                Some(_) => return None,
            };
            let note = format!("the associated type '{}' is declared here", decl.name);
            Some(Reason { summary: format!("its '{}' {problem}", decl.name), notes: vec![(decl.span, note)] })
        };
        self.type_members(conformance.protocol).all.iter().filter_map(reason).take(1).collect()
    }

    fn broken_rules(&self, conformance: Conformance) -> Vec<Reason> {
        let (conformer, environment) = (self.self_type(conformance.context), Some(conformance.context));
        let inherited = self
            .inherited_protocols(conformance.protocol)
            .iter()
            .map(|&it| Requirement::Conforms(protocol_self(), it));
        let rules = self.protocol_rules(conformance.protocol).iter().copied().chain(inherited);
        let check = |rule: Requirement| {
            let mut is_known = true;
            let instance = rule.map_types(|ty| {
                let substituted = self.substitute(ty, &[conformer], environment);
                is_known &= !substituted.has_error();
                substituted
            });
            let subject = match rule {
                Requirement::Conforms(ty, _)
                | Requirement::SameType(ty, _)
                | Requirement::Superclass(ty, _)
                | Requirement::Class(ty) => ty,
            };
            let about = if subject == protocol_self() {
                String::new()
            } else {
                format!("as its '{}', ", self.program().describe(subject).trim_start_matches("Self."))
            };
            (is_known && !self.satisfies(instance, environment))
                .then(|| Reason { summary: about + &self.describe_failure(instance), notes: Vec::new() })
        };
        rules.filter_map(check).collect()
    }

    fn missing_witnesses(&self, conformance: Conformance) -> Vec<Reason> {
        let check = |&requirement: &DeclId| match self.witness(conformance.conformer, requirement) {
            Some(witness) => self.unfit_witness(conformance, requirement, witness.decl),
            None => Some(self.missing_witness(conformance, requirement)),
        };
        self.value_requirements(conformance.protocol).iter().filter_map(check).collect()
    }

    fn missing_witness(&self, conformance: Conformance, requirement: DeclId) -> Reason {
        let program = self.program();
        let name = program.full_name(requirement);
        let mut notes = vec![(self.decl(requirement).span, format!("'{name}' is required here"))];
        for (candidate, mismatch) in self.near_witnesses(conformance, requirement) {
            notes.push((self.decl(candidate).span, format!("this does not satisfy it: {mismatch}")));
        }
        let summary = match self.derivation_obstacle(conformance) {
            Some(Obstacle::Part(part, problem)) => {
                let part = self.decl(self.wrapped_property(part));
                notes.push((part.span, problem));
                format!("'{name}' cannot be derived because of '{}'", part.name)
            }
            Some(Obstacle::OtherFile) => {
                format!("'{name}' is derived only in the file that declares the type")
            }
            Some(Obstacle::NotDerivable) | None => format!("it has no matching '{name}'"),
        };
        Reason { summary, notes }
    }

    fn unfit_witness(
        &self,
        conformance: Conformance,
        requirement: DeclId,
        witness: DeclId,
    ) -> Option<Reason> {
        let (decl, conformer) = (self.decl(witness), self.decl(conformance.conformer));
        let needed = self.required_access(conformance.conformer, conformance.protocol);
        let setter_access = decl
            .storage()
            .filter(|_| self.decl(requirement).storage().is_some_and(|it| it.is_settable))
            .map(|it| it.setter_access);
        let access = match setter_access.unwrap_or(decl.access) {
            Access::Private if decl.parent.is_none() => Access::FilePrivate,
            access => access,
        };
        let is_own_initializer = decl.initializer().is_some()
            && self.program().owner(witness).is_some_and(|it| self.decl(it).is_class());
        let problem =
            if access < needed && !self.program().is_library(witness) && !self.is_protocol_member(witness) {
                "is less visible than the conformance"
            } else if is_own_initializer && !conformer.is_final && !self.is_required(witness) {
                "must be marked 'required', since the class is not final"
            } else if self.gives_class_for_self(conformer, requirement, witness) {
                "must return 'Self', since the class is not final"
            } else {
                return None;
            };
        let summary = format!("'{}' {problem}", self.program().full_name(witness));
        Some(Reason { summary, notes: vec![(decl.span, "it is declared here".to_owned())] })
    }

    /// Whether a class's own member gives that class, where its subclasses would have to give theirs.
    fn gives_class_for_self(&self, conformer: &Decl, requirement: DeclId, witness: DeclId) -> bool {
        let gives_self = || {
            let result = self.callable(requirement).result;
            self.program().wrapped_type(result).unwrap_or(result) == protocol_self()
        };
        conformer.is_class()
            && !conformer.is_final
            && self.decl(witness).initializer().is_none()
            && self.program().owner(witness).is_some_and(|owner| self.decl(owner).is_class())
            && gives_self()
            && !self.callable(witness).result.has_dynamic_self()
    }
}

/// Why a conformance fails.
struct Reason {
    summary: String,
    notes: Vec<(apus_source::Span, String)>,
}
