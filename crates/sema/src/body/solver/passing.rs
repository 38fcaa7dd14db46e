//! Relates the arguments at a site to the parameters of one candidate.

use apus_types::{DeclId, DeclKind, FunctionParam, Parameter, Requirement, Type, TypeKind};

use super::arguments::{match_arguments, unlabelled};
use super::opening::Opening;
use super::packs::expansion_parts;
use super::{
    Arg, Blame, Candidate, Matched, Origin, Outcome, Penalty, Problem, Relation, Role, Site, Solver, Target,
};

impl Solver<'_, '_, '_> {
    /// The parameters that a site's arguments go to; `None` if the candidate is a value, not a function.
    pub(super) fn parameters(&self, candidate: &Candidate) -> Option<&[Parameter]> {
        let Target::Decl(decl) = candidate.target else { return None };
        match self.program.decl(decl).kind {
            DeclKind::Function
            | DeclKind::Initializer(_)
            | DeclKind::Subscript(_)
            | DeclKind::EnumCase { has_payload: true, .. } => Some(&self.program.callable(decl).params),
            _ => None,
        }
    }

    pub(super) fn match_labels(
        &self,
        site: &Site,
        params: &[Parameter],
        candidate: &Candidate,
    ) -> Outcome<Vec<Matched>> {
        if candidate.scans_backward {
            let closure = site.arguments().len() - 1;
            let listed = Site { args: Some(site.arguments()[..closure].into()), ..site.clone() };
            return Ok([
                self.match_labelled(&listed, &params[..params.len() - 1])?,
                vec![Matched::One(closure)],
            ]
            .concat());
        }
        if site.is_operator() || site.labels.is_some() {
            let passing: Vec<FunctionParam> = params.iter().map(|param| param.passing).collect();
            return self.match_labelled(site, &unlabelled(&passing));
        }
        self.match_labelled(site, params)
    }

    pub(super) fn takes_closure(&self, param: &Parameter) -> bool {
        let ty =
            if param.passing.is_variadic { self.argument_type(&param.passing) } else { param.passing.ty };
        !param.passing.is_autoclosure && self.program.wrapped_type(ty).unwrap_or(ty).as_function().is_some()
    }

    pub(super) fn match_labelled(&self, site: &Site, params: &[Parameter]) -> Outcome<Vec<Matched>> {
        match_arguments(params, site.arguments(), |param| self.takes_closure(param))
            .map_err(|mistake| self.fail(site.blame(), Problem::Labels(mistake)))
    }

    pub(super) fn pass_arguments(
        &mut self,
        site: &Site,
        params: &[FunctionParam],
        matched: &[Matched],
    ) -> Outcome {
        for (param, matched) in params.iter().zip(matched) {
            if is_pack(param) {
                self.pass_pack(&site.arguments()[matched.positions()], param.ty, site.blame())?;
                continue;
            }
            let expected = self.argument_type(param);
            for arg in &site.arguments()[matched.positions()] {
                let blame = Blame::new(arg.span, Role::Argument);
                let pointer = self.head(self.program.wrapped_type(expected).unwrap_or(expected));
                if (param.is_inout() && arg.is_constant) || (arg.is_non_escaping && !param.is_non_escaping) {
                    self.score.charge(Penalty::Misuse);
                }
                if param.is_inout() {
                    if !arg.is_inout && !site.is_operator() {
                        return Err(self.fail(blame, Problem::MissingAmpersand));
                    }
                    let place = match expected.kind() {
                        TypeKind::Opened { existential, .. } => *existential,
                        _ => expected,
                    };
                    self.unify(arg.ty, place, blame)?;
                } else if self.is_pointer(pointer) && !site.is_operator() {
                    self.relate(Relation::Pointer { is_inout: arg.is_inout }, arg.ty, expected, blame)?;
                } else if arg.is_inout {
                    return Err(self.fail(blame, Problem::NeedlessAmpersand));
                } else if self.forwards_autoclosure(arg, param) {
                    self.convert(arg.ty, param.ty, blame)?;
                } else {
                    if param.is_autoclosure && matches!(self.origin(arg.ty), Some(Origin::Closure(_))) {
                        self.score.charge(Penalty::FunctionConversion);
                    }
                    self.convert(arg.ty, expected, blame)?;
                }
            }
            if let Some(function) = param.ty.as_function().filter(|_| param.is_autoclosure) {
                self.convert_thrown(None, function.throws, site.blame())?;
            }
        }
        Ok(())
    }

    /// Swift 4 hands an autoclosure parameter on to another without calling it.
    pub(crate) fn forwards_autoclosure(&self, arg: &Arg, param: &FunctionParam) -> bool {
        param.is_autoclosure
            && arg.is_non_escaping
            && self.checker.language(self.scope).is_swift4
            && self.head(arg.ty).as_function().is_some_and(|function| function.params.is_empty())
    }

    /// What a caller writes for the parameter: an element of a variadic one, the result of an autoclosure.
    pub(crate) fn argument_type(&self, param: &FunctionParam) -> Type {
        let inner = match param.ty.kind() {
            TypeKind::Function(function) if param.is_autoclosure => Some(function.result),
            TypeKind::Nominal { args, .. } if param.is_variadic => args.first().copied(),
            _ => None,
        };
        self.head(inner.unwrap_or(param.ty))
    }

    /// The generic parameters that an existential argument would be opened for, each with that argument's
    /// position: those with a conformance requirement that are the type of exactly one parameter.
    pub(super) fn openable_arguments(
        &self,
        site: &Site,
        decl: DeclId,
        matched: &[Matched],
    ) -> Vec<(u32, usize)> {
        let signature = self.program.signature(decl);
        let outer =
            self.program.decl(decl).parent.map_or(0, |parent| self.program.signature(parent).params.len());
        let params = &self.program.callable(decl).params;
        let openable = |(param, matched): (&Parameter, &Matched)| {
            let declared = param.passing.ty;
            let generic =
                declared.instance_type().or(self.program.wrapped_type(declared)).unwrap_or(declared);
            let (&TypeKind::Param { index, .. }, &Matched::One(position)) = (generic.kind(), matched) else {
                return None;
            };
            let is_constrained = signature.requirements.iter().any(|requirement| match *requirement {
                Requirement::Conforms(subject, protocol) => {
                    subject == generic && !self.program.decl(protocol).attributes.is_marker
                }
                Requirement::Class(subject) => subject == generic,
                _ => false,
            });
            let uses = params.iter().filter(|other| other.passing.ty == param.passing.ty).count();
            let is_forced = site.arguments()[position].is_opened
                || declared.instance_type().is_some()
                    && !self.program.is_library(decl)
                    && self.checker.language(self.scope).is_swift6;
            (index as usize >= outer
                && (is_constrained || is_forced)
                && uses == 1
                && !site.arguments()[position].is_coerced)
                .then_some((index, position))
        };
        params.iter().zip(matched).filter_map(openable).collect()
    }

    pub(super) fn open_argument(
        &mut self,
        decl: DeclId,
        parameter: u32,
        position: usize,
        arg: &Arg,
        opening: &mut Opening,
    ) {
        let argument = self.resolve(arg.ty);
        let existential = match argument.kind() {
            TypeKind::ExistentialMetatype(existential) => *existential,
            TypeKind::Existential(_) => argument,
            _ => return,
        };
        let signature = self.program.signature(decl);
        let generic = signature.identity()[parameter as usize];
        let suffices = |requirement: &Requirement| match *requirement {
            Requirement::Conforms(subject, protocol) if subject == generic => {
                self.program.conforms(existential, protocol, self.environment)
            }
            Requirement::Class(subject) if subject == generic => {
                self.program.requires_class(existential, self.environment)
            }
            _ => true,
        };
        if !signature.requirements.iter().all(suffices) || argument != existential || arg.is_opened {
            opening.args[parameter as usize] =
                Type::new(TypeKind::Opened { existential, id: position as u32 + 1 });
        }
    }
}

/// Whether the parameter is written `repeat T`.
fn is_pack(param: &FunctionParam) -> bool {
    expansion_parts(param.ty).is_some() || (param.is_variadic && param.ty.as_tuple().is_some())
}
