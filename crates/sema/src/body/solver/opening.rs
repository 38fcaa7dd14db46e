//! Takes one candidate: gives its generic parameters unknowns, and relates its type to the site.

use std::rc::Rc;

use apus_source::{Diagnostic, Name};
use apus_types::{
    Convention, DeclId, DeclKind, FunctionParam, FunctionType, GenericParamKind, Requirement, Type, TypeKind,
    Types,
};

use super::arguments::unlabelled;
use super::packs::Repeated;
use super::{
    Arg, Blame, Candidate, Change, Choice, Matched, Origin, Outcome, Problem, Relation, Site, SiteId,
    SiteKind, Solver, Stated, Target,
};
use crate::body::functions::concrete_default;

/// The generic arguments of one use of a declaration.
pub(super) struct Opening {
    pub args: Types,
    /// The positions of the arguments that are packs.
    pub packs: Vec<usize>,
    /// What `Self` means in a class's member.
    dynamic_self: Option<Type>,
    /// The unknowns made for associated types so far, so that each has one.
    members: Vec<(Type, Type)>,
}

impl Opening {
    pub(super) fn new(args: Types) -> Opening {
        Opening { args, packs: Vec::new(), dynamic_self: None, members: Vec::new() }
    }
}

impl Solver<'_, '_, '_> {
    pub(super) fn choose(&mut self, id: SiteId, candidate: Candidate) -> Outcome {
        let site = self.site(id);
        let blame = site.blame();
        self.steps += 1;
        self.score = self.score + candidate.penalty;
        let mut choice =
            Choice { candidate, generic_args: Types::new(), matched: None, ty: site.result, inner: None };
        match candidate.target {
            Target::Value(ty) => choice.ty = ty,
            Target::TupleElement(index) => {
                choice.ty = candidate
                    .base
                    .and_then(Type::as_tuple)
                    .map_or(Type::error(), |elements| elements[index as usize].ty);
            }
            Target::Function(ty) => {
                let Some(function) = ty.as_function() else {
                    return Err(self.fail(blame, Problem::NotCallable(ty)));
                };
                let matched = self.match_labelled(&site, &unlabelled(&function.params))?;
                self.pass_arguments(&site, &function.params, &matched)?;
                (choice.ty, choice.matched) = (function.result, Some(matched));
            }
            Target::Inner => choice.inner = Some(self.apply_operator_value(&site)?),
            Target::Decl(decl) if self.program.decl(decl).is_type() => {
                choice.ty = self.nested_type(&site, decl, candidate.base)?;
                if let Some(integer) =
                    choice.ty.instance_type().filter(|&ty| self.is_integer_argument(self.head(ty)))
                {
                    choice.ty = self.program.int_type();
                    choice.generic_args.push(integer);
                }
            }
            Target::Decl(decl)
            | Target::Unbound(decl)
            | Target::DynamicMember(decl)
            | Target::DynamicCall(decl) => self.open_decl(&site, decl, &mut choice)?,
        }
        if choice.ty.has_error() {
            return Err(self.fail(blame, Problem::Reported));
        }
        let value = if candidate.unwraps {
            self.program.wrapped_type(self.head(choice.ty)).unwrap_or(choice.ty)
        } else {
            choice.ty
        };
        let takes_arguments = match candidate.target {
            Target::DynamicCall(_) => true,
            Target::DynamicMember(_) => site.name == "subscript",
            _ => choice.matched.is_some(),
        };
        if site.args.is_some() && !takes_arguments {
            let call = self.new_site(Site {
                kind: SiteKind::Call(value),
                labels: None,
                generic_args: None,
                ..Site::clone(&site)
            });
            choice.inner = Some(call);
            self.record(Change::Choose(id, Rc::new(choice)));
            return self.narrow(call);
        }
        self.record(Change::Choose(id, Rc::new(choice)));
        self.unify(value, site.result, blame)
    }

    fn nested_type(&mut self, site: &Site, decl: DeclId, base: Option<Type>) -> Outcome<Type> {
        let (checker, scope, args) = (self.checker, self.scope, site.generic_args.as_deref());
        match checker.type_of_type_decl(scope, decl, base, args, &mut || self.fresh(site.span)) {
            Ok(ty) => Ok(ty.metatype()),
            Err(mistake) => {
                Err(self.fail(site.blame(), Problem::InBody(Some(Diagnostic::error(site.span, mistake)))))
            }
        }
    }

    /// An operator used as a function is that operator applied to the function's parameters.
    fn apply_operator_value(&mut self, site: &Site) -> Outcome<SiteId> {
        let blame = site.blame();
        let Some(function) = self.head(site.result).as_function() else {
            return Err(self.fail(blame, Problem::Unknown));
        };
        let operand =
            |ty: Type, is_inout: bool| Arg { is_inout, is_constant: !is_inout, ..Arg::plain(ty, site.span) };
        let args: Rc<[Arg]> = match function.params[..] {
            [only] if let Some(pair @ [_, _]) = self.head(only.ty).as_tuple() => {
                pair.iter().map(|it| operand(it.ty, false)).collect()
            }
            _ => function.params.iter().map(|param| operand(param.ty, param.is_inout())).collect(),
        };

        let result = self.fresh(site.span);
        self.convert(result, function.result, blame)?;
        self.convert_thrown(None, function.throws, blame)?;
        let inner =
            self.new_site(Site::new(SiteKind::Operator(None), site.name, Some(args), result, site.span));
        self.narrow(inner)?;
        Ok(inner)
    }

    fn open_decl(&mut self, site: &Site, decl: DeclId, choice: &mut Choice) -> Outcome {
        let blame = site.blame();
        let program = self.program;
        let mut opening = self.open_context(decl, choice.candidate.base, blame);
        opening.dynamic_self = site.subclass.or(opening.dynamic_self);
        let is_called = site.args.is_some() && self.parameters(&choice.candidate).is_some();
        if is_called {
            let params = &program.callable(decl).params;
            let matched = self.match_labels(site, params, &choice.candidate)?;
            for (parameter, position) in self.openable_arguments(site, decl, &matched) {
                self.open_argument(decl, parameter, position, &site.arguments()[position], &mut opening);
            }
            choice.matched = Some(matched);
        }
        for &requirement in &program.signature(decl).requirements {
            self.add_requirement(requirement, Some(&mut opening), blame)?;
        }
        if opening.packs.len() > 1 {
            // Opening an expansion gives its packs one length.
            for written in self.checker.where_clause_types(decl) {
                self.open_type(Type::unlabelled_tuple([written]), &mut opening, blame)?;
            }
        }
        if !program.is_library(decl)
            && let Some(sendable) = program.library_decl("Sendable")
        {
            for &subject in self
                .checker
                .sendable_subjects(decl)
                .iter()
                .filter(|it| matches!(it.kind(), TypeKind::Param { .. }))
            {
                self.add_requirement(Requirement::Conforms(subject, sendable), Some(&mut opening), blame)?;
            }
        }
        let ty = match program.decl(decl).kind {
            DeclKind::Variable(_) => self.open_type(program.value_type(decl), &mut opening, blame)?,
            DeclKind::EnumCase { has_payload: false, .. } => {
                self.open_type(program.callable(decl).result, &mut opening, blame)?
            }
            _ => self.open_callable(site, decl, choice, &mut opening)?,
        };
        choice.ty =
            if ty.has_opened() { self.checker.erase_opened(self.resolve(ty), self.environment) } else { ty };
        choice.generic_args = opening.args;
        Ok(())
    }

    /// Arguments for the parameters of the declaration's context, and unknowns for the rest.
    pub(super) fn open_context(&mut self, decl: DeclId, base: Option<Type>, blame: Blame) -> Opening {
        let declaration = self.program.decl(decl);
        let mut args = match (base, declaration.parent) {
            (Some(base), _)
                if base.as_existential().is_some()
                    && self.program.owner(decl) != self.program.library_decl("_KeyPathRoot") =>
            {
                let opened = Type::new(TypeKind::Opened { existential: base, id: 0 });
                self.checker.context_args(opened, decl, self.environment)
            }
            (Some(base), _) => self.checker.context_args(self.resolve(base), decl, self.environment),
            (None, Some(parent)) if declaration.is_local => {
                let outer = self.program.signature(parent).identity();
                outer.into_iter().map(|param| self.checker.reduce(param, self.environment)).collect()
            }
            (None, _) => Types::new(),
        };
        while args.len() < self.program.signature(decl).params.len() {
            args.push(self.fresh(blame.span));
        }
        let params = self.program.signature(decl).params.iter().zip(&args).enumerate();
        let packs = params
            .filter(|(_, (param, arg))| param.kind == GenericParamKind::Pack && !arg.is_abstract())
            .map(|(index, _)| index)
            .collect();
        Opening { dynamic_self: base, packs, ..Opening::new(args) }
    }

    fn open_callable(
        &mut self,
        site: &Site,
        decl: DeclId,
        choice: &Choice,
        opening: &mut Opening,
    ) -> Outcome<Type> {
        let blame = site.blame();
        let callable = self.program.callable(decl);
        if callable.params.iter().any(|param| param.passing.ty.has_error()) {
            return Err(self.fail(blame, Problem::Reported));
        }
        let mut params = Vec::with_capacity(callable.params.len());
        for param in &callable.params {
            params.push(FunctionParam {
                ty: self.open_type(param.passing.ty, opening, blame)?,
                ..param.passing
            });
        }
        for (index, param) in params.iter_mut().enumerate() {
            let given = choice
                .matched
                .as_ref()
                .and_then(|matched| site.arguments()[matched[index].positions()].first());
            let is_defaulted =
                choice.matched.as_ref().is_some_and(|matched| matches!(matched[index], Matched::Default));
            if is_defaulted && let Some(default) = concrete_default(self.checker, decl, index as u32) {
                self.convert(
                    self.argument_type(&FunctionParam { ty: default, ..*param }),
                    self.argument_type(param),
                    blame,
                )?;
            }
            param.ty = self.body.as_seen_by_caller(param.ty);
            if callable.params[index].is_wrapped {
                let is_projection =
                    given.and_then(|arg| arg.label).is_some_and(|label| label.starts_with('$'));
                param.ty = self.body.wrapper_member_type(param.ty, is_projection);
            }
            if let Some(Origin::Closure(shape)) = given.and_then(|arg| self.origin(arg.ty))
                && let Some(builder) = shape.builder
            {
                let declared = self.checker.parameter_builder(decl, index).unwrap_or(Type::void());
                let declared = self.open_type(declared, opening, blame)?;
                self.unify(builder, declared, blame)?;
            }
        }
        let mut result = self.open_type(callable.result, opening, blame)?;
        if let (Some(initializer), Some(base)) =
            (self.program.decl(decl).initializer(), choice.candidate.base)
        {
            result = if initializer.is_failable { self.program.optional(base) } else { base };
        }
        if let Some(matched) = &choice.matched {
            self.pass_arguments(site, &params, matched)?;
            return Ok(result);
        }
        if let Target::DynamicCall(_) = choice.candidate.target {
            self.pass_dynamically(site, decl, params[0].ty)?;
            return Ok(result);
        }
        if let Target::DynamicMember(_) = choice.candidate.target {
            self.look_up_dynamically(site, params[0].ty)?;
            return Ok(result);
        }
        let throws = callable.throws.map(|thrown| self.open_type(thrown, opening, blame)).transpose()?;
        let throws = throws.map(|thrown| self.program.as_caught(thrown));
        // In a function type, a pack parameter is the bare expansion.
        for param in params.iter_mut().filter(|param| param.is_variadic) {
            if let Some([pack]) = param.ty.as_tuple() {
                *param = FunctionParam::plain(pack.ty);
            }
        }
        for param in params.iter_mut().filter(|param| param.convention == Convention::Owned) {
            param.convention = Convention::Borrowed;
        }
        let function = Type::new(TypeKind::Function(FunctionType {
            is_async: callable.is_async,
            isolation: self.checker.isolation(decl).of_value(),
            is_sendable: self.checker.has_attribute(decl, "Sendable"),
            ..FunctionType::plain(params, result, throws)
        }));
        Ok(match (choice.candidate.target, choice.candidate.base) {
            (Target::Unbound(_), Some(base)) => {
                Type::function(vec![FunctionParam::plain(base)], function, None)
            }
            _ => function,
        })
    }

    /// Without an opening, the requirement's types are already those of this solver.
    pub(super) fn add_requirement(
        &mut self,
        requirement: Requirement,
        opening: Option<&mut Opening>,
        blame: Blame,
    ) -> Outcome {
        let (relation, left, right) = match requirement {
            Requirement::Conforms(subject, protocol) => (Relation::Conforms(protocol), subject, None),
            Requirement::Class(subject) => (Relation::Class, subject, None),
            Requirement::Superclass(subject, class) => (Relation::Subclass, subject, Some(class)),
            Requirement::SameType(left, right) => (Relation::Equal, left, Some(right)),
        };
        let mut unchanged = Opening::new(Types::new());
        let opening = opening.unwrap_or(&mut unchanged);
        let packs = self.mentioned_packs(Type::unlabelled_tuple([left, right.unwrap_or(left)]), opening);
        if !packs.is_empty() {
            return self.repeat(Repeated::Requirement(requirement), packs, opening, blame).map(drop);
        }
        let left = self.open_type(left, opening, blame)?;
        let right = right.map_or(Ok(left), |right| self.open_type(right, opening, blame))?;
        self.relate(relation, left, right, blame)
    }

    /// While generating.
    pub(crate) fn require_requirement(&mut self, requirement: Requirement, blame: Blame) {
        self.state(Stated::Requirement(requirement, blame));
    }

    pub(super) fn open_type(&mut self, ty: Type, opening: &mut Opening, blame: Blame) -> Outcome<Type> {
        let mut outcome = Ok(());
        let opened = match ty.kind() {
            _ if !ty.has_param() && !ty.has_member() && !ty.has_dynamic_self() => ty,
            TypeKind::Member { .. } if opening.args.is_empty() && is_member_of_opaque(ty) => ty,
            TypeKind::Param { index, .. } => opening.args.get(*index as usize).copied().unwrap_or(ty),
            TypeKind::PackExpansion { pattern, count } if !opening.packs.is_empty() => {
                let packs = self.mentioned_packs(Type::unlabelled_tuple([*count, *pattern]), opening);
                let list = match (pattern.kind(), packs.first()) {
                    (_, None) => ty,
                    (TypeKind::Param { index, .. }, _) if pattern == count => opening.args[*index as usize],
                    _ => self.repeat(Repeated::Pattern(*pattern), packs, opening, blame)?,
                };
                if list == ty { ty } else { self.list_variable(list, blame)? }
            }
            TypeKind::DynamicSelf(class) => {
                return opening.dynamic_self.map_or_else(|| self.open_type(*class, opening, blame), Ok);
            }
            TypeKind::Member { .. }
                if let Some(&(_, known)) = opening.members.iter().find(|(member, _)| *member == ty) =>
            {
                known
            }
            TypeKind::Member { base, name } => {
                let base = self.open_type(*base, opening, blame)?;
                let member = self.associated_type(base, *name, blame)?;
                opening.members.push((ty, member));
                member
            }
            _ => ty.map_children(&mut |child| {
                self.open_type(child, opening, blame).unwrap_or_else(|failure| {
                    outcome = Err(failure);
                    child
                })
            }),
        };
        outcome.map(|()| opened)
    }

    pub(super) fn associated_type(&mut self, base: Type, name: Name, blame: Blame) -> Outcome<Type> {
        if self.unbound(base).is_some() {
            let member = self.fresh(blame.span);
            self.postpone(Relation::Associated(name), base, member, blame)?;
            return Ok(member);
        }
        let base = self.resolve(base);
        match self.checker.member_type(base, name, self.environment) {
            Some(member) if member.has_variable() && member.has_member() => {
                self.open_type(member, &mut Opening::new(Types::new()), blame)
            }
            Some(member) => Ok(member),
            None => Err(self.fail(blame, Problem::NoAssociatedType(self.shown(base), name))),
        }
    }
}

/// Such a type is abstract, even where the opaque type's arguments are still unknown.
fn is_member_of_opaque(ty: Type) -> bool {
    match ty.kind() {
        TypeKind::Member { base, .. } => is_member_of_opaque(*base),
        kind => matches!(kind, TypeKind::Opaque { .. }),
    }
}
