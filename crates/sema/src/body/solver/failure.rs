//! Why an expression has no solution, and how that is said.

use std::rc::Rc;

use apus_source::{Diagnostic, Name};
use apus_types::{DeclId, Type, TypeKind};

use super::arguments::LabelMistake;
use super::{Blame, Change, Literal, Origin, Outcome, Role, Site, SiteKind, Solver};
use crate::body::spelling::closest;

#[derive(Clone, Debug)]
pub(crate) struct Failure {
    pub blame: Blame,
    pub problem: Problem,
    /// How many overloads had been chosen. The attempt that got furthest is the likeliest to be what was meant.
    pub depth: usize,
}

#[derive(Clone, Debug)]
pub(crate) enum Problem {
    Mismatch {
        found: Type,
        expected: Type,
    },
    Literal(Literal, Type),
    /// What the expression is, and the type that it cannot have.
    Unsuitable(&'static str, Type),
    NotConforming(Type, DeclId),
    NoMember(Type, Name),
    NoAssociatedType(Type, Name),
    NoContext(Name),
    Inaccessible(DeclId),
    NotCallable(Type),
    Labels(LabelMistake),
    NoOverload {
        name: Name,
        is_operator: bool,
        args: Option<Vec<(Option<Name>, Type)>>,
        result: Type,
    },
    Ambiguous(DeclId, DeclId),
    ClosureArity {
        expected: usize,
        found: usize,
    },
    ThrowsUnexpectedly,
    MissingAmpersand,
    NeedlessAmpersand,
    /// The first mistake in the statements of a closure whose result was needed.
    InBody(Option<Diagnostic>),
    Unknown,
    TooComplex,
    TooLarge,
    /// It uses a declaration whose own mistake has been reported.
    Reported,
}

impl Failure {
    pub(super) fn at_role(self: Rc<Failure>, role: Role) -> Rc<Failure> {
        Rc::new(Failure { blame: Blame { role, ..self.blame }, ..Failure::clone(&self) })
    }

    pub(super) fn is_same_as(&self, other: &Failure) -> bool {
        self.blame == other.blame && format!("{:?}", self.problem) == format!("{:?}", other.problem)
    }
}

impl Solver<'_, '_, '_> {
    pub(super) fn fail(&self, blame: Blame, problem: Problem) -> Rc<Failure> {
        let depth =
            self.trail.iter().rev().take(64).filter(|change| matches!(change, Change::Choose(..))).count();
        Rc::new(Failure { blame, problem, depth })
    }

    pub(super) fn mismatch(&self, found: Type, expected: Type, blame: Blame) -> Rc<Failure> {
        self.fail(blame, Problem::Mismatch { found: self.shown(found), expected: self.shown(expected) })
    }

    /// Words a mismatch between parts of two types as one between the wholes.
    pub(super) fn as_mismatch_of(
        &self,
        outcome: Outcome,
        found: Type,
        expected: Type,
        blame: Blame,
    ) -> Outcome {
        outcome.map_err(|failure| match failure.problem {
            Problem::Mismatch { .. } => self.mismatch(found, expected, blame),
            _ => failure,
        })
    }

    /// `ty` as a message shows it: resolved, with literals as their default types.
    pub(super) fn shown(&self, ty: Type) -> Type {
        self.resolve(ty).transform(&mut |part| match self.origin(part) {
            _ if !part.has_variable() => Some(part),
            Some(origin @ Origin::Literal(literal)) if *literal != Literal::Nil => {
                Some(self.program.library_type(literal.default_name(), &origin.parts()))
            }
            _ => None,
        })
    }

    pub(super) fn overload_problem(&self, site: &Site) -> Problem {
        let name = match site.kind {
            SiteKind::Call(callee) => self
                .resolve(callee)
                .instance_type()
                .and_then(Type::as_nominal)
                .map(|(decl, _)| self.program.decl(decl).name),
            _ => None,
        };
        Problem::NoOverload {
            name: name.unwrap_or(site.name),
            is_operator: site.is_operator(),
            args: site
                .args
                .as_ref()
                .map(|args| args.iter().map(|arg| (arg.label, self.shown(arg.ty))).collect()),
            result: self.shown(site.result),
        }
    }

    pub(super) fn report(&mut self, failure: &Failure) {
        // A requirement of one of the library's many operators or subscripts says less than the operands do.
        let is_crowded = |site: &&Rc<Site>| {
            site.span == failure.blame.span && (site.is_operator() || site.name == "subscript")
        };
        let plain = match failure.problem {
            Problem::NotConforming(..) | Problem::NoAssociatedType(..) => self.sites.iter().find(is_crowded),
            _ => None,
        };
        let plain = plain.map(|site| Failure { problem: self.overload_problem(site), ..failure.clone() });
        match self.diagnostic(plain.as_ref().unwrap_or(failure)) {
            Some(diagnostic) => self.body.report(diagnostic),
            None => self.body.has_errors = true,
        }
    }

    fn diagnostic(&self, failure: &Failure) -> Option<Diagnostic> {
        let Blame { span, role } = failure.blame;
        let program = self.program;
        let show = |ty: &Type| format!("'{}'", program.describe(*ty));
        let error = |message: String| Diagnostic::error(span, message);
        Some(match &failure.problem {
            Problem::Reported => return None,
            Problem::InBody(diagnostic) => return diagnostic.clone(),
            Problem::Mismatch { found, expected } => {
                self.mismatch_diagnostic(failure.blame, *found, *expected)
            }
            Problem::Literal(literal, ty) => {
                error(format!("{} cannot be a value of type {}", literal_name(*literal), show(ty)))
            }
            Problem::Unsuitable(what, ty) => error(format!("{what} cannot be used as {}", show(ty))),
            Problem::NotConforming(ty, _) | Problem::NoAssociatedType(ty, _) if role == Role::Sequence => {
                error(format!("a 'for' loop needs a sequence, and {} is not one", show(ty)))
            }
            Problem::NotConforming(ty, protocol) => {
                error(format!("{} does not conform to '{}'", show(ty), program.decl(*protocol).name))
            }
            Problem::NoAssociatedType(ty, name) => {
                error(format!("{} has no associated type '{name}', which is needed here", show(ty)))
            }
            Problem::NoMember(ty, name) => self.no_member_diagnostic(failure.blame, *ty, *name),
            Problem::NoContext(name) => {
                error(format!("nothing here says which type '.{name}' is a member of"))
            }
            Problem::Inaccessible(decl) => {
                let access = format!("{:?}", program.decl(*decl).access).to_lowercase();
                error(format!("'{}' is {access} and cannot be used here", program.full_name(*decl)))
            }
            Problem::NotCallable(ty) if program.wrapped_type(*ty).is_some() => {
                error(format!("a value of optional type {} cannot be called", show(ty)))
                    .with_help("call it with '?(...)' or '!(...)'")
            }
            Problem::NotCallable(ty) => error(format!("a value of type {} cannot be called", show(ty))),
            Problem::Labels(mistake) => label_diagnostic(failure.blame, *mistake),
            Problem::NoOverload { name, is_operator, args, result } => {
                let wanted = if matches!(result.kind(), TypeKind::Variable(_)) {
                    String::new()
                } else {
                    format!(" and gives {}", show(result))
                };
                let labelled = |(label, ty): &(Option<Name>, Type)| {
                    label.map_or(String::new(), |label| format!("{label}: ")) + &program.describe(*ty)
                };
                let Some(args) = args else { return Some(error(format!("no '{name}' fits here"))) };
                if !is_operator {
                    return Some(error(format!(
                        "no '{name}' takes ({}){wanted}",
                        args.iter().map(labelled).collect::<Vec<String>>().join(", ")
                    )));
                }
                let operands: Vec<String> = args.iter().map(|(_, ty)| show(ty)).collect();
                let diagnostic =
                    error(format!("no operator '{name}' takes {}{wanted}", operands.join(" and ")));
                match args[..] {
                    _ if args.iter().any(|(_, ty)| program.wrapped_type(*ty).is_some()) => {
                        diagnostic.with_help(UNWRAP)
                    }
                    [(_, left), (_, right)]
                        if left != right
                            && program.primitive(left).and(program.primitive(right)).is_some() =>
                    {
                        diagnostic.with_help(format!(
                            "convert one operand, as in '{}(...)'",
                            program.describe(right)
                        ))
                    }
                    _ => diagnostic,
                }
            }
            Problem::Ambiguous(one, other) => {
                error(format!("this use of '{}' is ambiguous", program.full_name(*one)))
                    .with_note(program.decl(*one).span, "this one fits")
                    .with_note(program.decl(*other).span, "and so does this one")
            }
            Problem::ClosureArity { expected, found } => error(format!(
                "the closure takes {found} parameter{}, but is given {expected}",
                if *found == 1 { "" } else { "s" }
            )),
            Problem::ThrowsUnexpectedly => {
                error("this function can throw, but one that does not is expected".to_owned())
            }
            Problem::MissingAmpersand => {
                error("the parameter is 'inout'".to_owned()).with_help("write '&' before the argument")
            }
            Problem::NeedlessAmpersand => error("'&' is only for 'inout' parameters".to_owned()),
            Problem::Unknown => error("there is not enough context to infer this type".to_owned())
                .with_help("add a type annotation"),
            Problem::TooComplex => {
                let steps = super::Effort::Quick.step_budget();
                error(format!("this expression has too many readings to check in {steps} steps"))
                    .with_help("split it, or add type annotations")
            }
            Problem::TooLarge => error(apus_types::limits::oversized("the type of this expression")),
        })
    }

    fn mismatch_diagnostic(&self, blame: Blame, found: Type, expected: Type) -> Diagnostic {
        let (has, wants) = (self.program.describe(found), self.program.describe(expected));
        let message = match blame.role {
            Role::Argument => format!("the argument has type '{has}', but the parameter takes '{wants}'"),
            Role::Assignment => format!("a value of type '{has}' cannot be assigned to '{wants}'"),
            Role::Initializer => format!("a value of type '{has}' cannot initialize '{wants}'"),
            Role::Return => format!("the result has type '{has}', but '{wants}' is expected"),
            Role::Condition => format!("a condition must be a 'Bool', not '{has}'"),
            Role::Element => format!("an element of type '{has}' cannot be used as '{wants}'"),
            Role::Thrown => format!("a value of type '{has}' cannot be thrown as '{wants}'"),
            Role::Unwrap => format!("a value of type '{has}' is not optional, so it cannot be unwrapped"),
            Role::Pattern => format!("a pattern of type '{has}' cannot match a value of type '{wants}'"),
            Role::Value | Role::Sequence => format!("this has type '{has}', but '{wants}' is expected"),
        };
        let diagnostic = Diagnostic::error(blame.span, message);
        if self.program.wrapped_type(found) == Some(expected) {
            diagnostic.with_help(UNWRAP)
        } else {
            diagnostic
        }
    }

    fn no_member_diagnostic(&self, blame: Blame, base: Type, name: Name) -> Diagnostic {
        let owner = base.instance_type().unwrap_or(base);
        let what = match (name.as_str(), owner == base) {
            ("init", _) => "initializer that can be used here".to_owned(),
            ("subscript", _) => "subscript".to_owned(),
            (_, true) => format!("member '{name}'"),
            (_, false) => format!("static member '{name}'"),
        };
        let diagnostic =
            Diagnostic::error(blame.span, format!("'{}' has no {what}", self.program.describe(owner)));
        if self
            .program
            .wrapped_type(base)
            .is_some_and(|wrapped| !wrapped.has_variable() && !self.members(wrapped, name).is_empty())
        {
            return diagnostic.with_help("unwrap the optional first, with '?', '!' or 'if let'");
        }
        if owner == base
            && self
                .members(base.metatype(), name)
                .iter()
                .any(|it| matches!(it.target, super::Target::Decl(_)))
        {
            return diagnostic
                .with_help(format!("it is static: write '{}.{name}'", self.program.describe(owner)));
        }
        match closest(name, self.checker.member_names(owner, self.environment)) {
            Some(similar) => diagnostic.with_help(format!("did you mean '{similar}'?")),
            None => diagnostic,
        }
    }
}

const UNWRAP: &str = "unwrap the optional with '??', '!' or 'if let'";

fn literal_name(literal: Literal) -> &'static str {
    match literal {
        Literal::Nil => "'nil'",
        Literal::Float => "a floating-point literal",
        Literal::Integer => "an integer literal",
        Literal::Bool => "a Boolean literal",
        Literal::Interpolation | Literal::String | Literal::Character | Literal::Scalar => {
            "this string literal"
        }
        Literal::Array { .. } => "an array literal",
        Literal::Dictionary { .. } => "a dictionary literal",
    }
}

fn label_diagnostic(blame: Blame, mistake: LabelMistake) -> Diagnostic {
    match mistake {
        LabelMistake::Missing(Some(label)) => {
            Diagnostic::error(blame.span, format!("the call lacks the argument '{label}:'"))
        }
        LabelMistake::Missing(None) => Diagnostic::error(blame.span, "the call lacks an argument"),
        LabelMistake::Extra(span) => Diagnostic::error(span, "no parameter takes this argument"),
        LabelMistake::Wrong { span, found, expected } => Diagnostic::error(
            span,
            match (found, expected) {
                (Some(found), Some(expected)) => {
                    format!("the argument is labelled '{found}:', but '{expected}:' comes here")
                }
                (None, Some(expected)) => format!("the argument needs the label '{expected}:'"),
                (found, None) => {
                    format!("the parameter takes no label, so '{}:' must go", found.unwrap_or_default())
                }
            },
        ),
    }
}
