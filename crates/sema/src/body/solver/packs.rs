//! Parameter packs in the solver.
//!
//! An expansion in a declaration's type, such as `repeat [each T]`, is opened as a *list variable*: an
//! expansion whose pattern and count are one unknown, which is bound to a `Pack` and then spliced into the tuple
//! or parameter list around it. As soon as the list, or a pack that it mentions, has a known length, the pattern
//! is opened once for each position.

use std::rc::Rc;

use apus_types::{FunctionParam, FunctionType, Requirement, TupleElement, Type, TypeKind, Types};

use super::opening::Opening;
use super::relations::children;
use super::{Arg, Blame, Constraint, Outcome, Problem, Relation, Role, Solver};

/// Something that holds at each position of some packs.
pub(super) struct Repetition {
    repeated: Repeated,
    /// The declaration's generic arguments, and which of them are the packs that are walked.
    args: Types,
    packs: Vec<usize>,
}

#[derive(Clone, Copy)]
pub(super) enum Repeated {
    /// The constrained list has this type at each position.
    Pattern(Type),
    Requirement(Requirement),
}

impl Repetition {
    pub(super) fn inputs(&self) -> impl Iterator<Item = Type> {
        self.args.iter().copied()
    }
}

/// The pattern and count of an expansion.
pub(crate) fn expansion_parts(ty: Type) -> Option<(Type, Type)> {
    match *ty.kind() {
        TypeKind::PackExpansion { pattern, count } => Some((pattern, count)),
        _ => None,
    }
}

pub(crate) fn expansion(pattern: Type, count: Type) -> Type {
    Type::new(TypeKind::PackExpansion { pattern, count })
}

/// The types in a tuple, parameter list or pack.
fn list_of(ty: Type) -> Option<Types> {
    match ty.kind() {
        TypeKind::Tuple(_) | TypeKind::Pack(_) => Some(children(ty)),
        TypeKind::Function(function) => Some(function.params.iter().map(|param| param.ty).collect()),
        _ => None,
    }
}

/// Whether a list variable, bound or not, stands directly in `ty`.
pub(super) fn has_list_variable(ty: Type) -> bool {
    let is_list = |ty: Type| expansion_parts(ty).is_some_and(|(_, count)| count.has_variable());
    ty.has_variable()
        && match ty.kind() {
            TypeKind::Tuple(elements) => elements.iter().any(|element| is_list(element.ty)),
            TypeKind::Function(function) => function.params.iter().any(|param| is_list(param.ty)),
            TypeKind::Pack(types) => types.iter().copied().any(is_list),
            _ => false,
        }
}

/// Splices in the lists that have become known. The children of `ty` are resolved.
pub(super) fn spliced(ty: Type) -> Type {
    let splice = |ty: Type| match expansion_parts(ty).map(|(pattern, _)| pattern.kind()) {
        Some(TypeKind::Pack(types)) => types.clone(),
        _ => Types::from_elem(ty, 1),
    };
    match ty.kind() {
        TypeKind::Tuple(elements) => Type::tuple(
            elements
                .iter()
                .flat_map(|element| splice(element.ty).into_iter().map(|ty| TupleElement { ty, ..*element })),
        ),
        TypeKind::Function(function) => {
            let params = function
                .params
                .iter()
                .flat_map(|param| splice(param.ty).into_iter().map(|ty| FunctionParam { ty, ..*param }));
            Type::new(TypeKind::Function(FunctionType { params: params.collect(), ..function.clone() }))
        }
        TypeKind::Pack(types) => Type::new(TypeKind::Pack(types.iter().copied().flat_map(splice).collect())),
        _ => ty,
    }
}

impl Solver<'_, '_, '_> {
    /// The packs among the opened arguments that `ty` mentions outside any expansion of its own.
    pub(super) fn mentioned_packs(&self, ty: Type, opening: &Opening) -> Vec<usize> {
        let mut packs = Vec::new();
        if !opening.packs.is_empty() {
            ty.transform(&mut |part| {
                if let TypeKind::Param { index, .. } = *part.kind() {
                    packs.extend(opening.packs.iter().find(|&&pack| pack == index as usize));
                }
                expansion_parts(part).map(|_| part)
            });
        }
        packs
    }

    /// Gives the list that has `repeated` at each position of `packs`.
    pub(super) fn repeat(
        &mut self,
        repeated: Repeated,
        packs: Vec<usize>,
        opening: &Opening,
        blame: Blame,
    ) -> Outcome<Type> {
        let list = self.fresh(blame.span);
        self.repetitions.push(Rc::new(Repetition { repeated, args: opening.args.clone(), packs }));
        self.relate(Relation::Repeat(self.repetitions.len() as u32 - 1), list, list, blame)?;
        Ok(list)
    }

    /// Stands in a tuple or parameter list for the elements of `list`.
    pub(super) fn list_variable(&mut self, list: Type, blame: Blame) -> Outcome<Type> {
        let variable = self.fresh(blame.span);
        self.unify(list, variable, blame)?;
        Ok(expansion(variable, variable))
    }

    pub(super) fn unroll(&mut self, index: u32, list: Type, blame: Blame) -> Outcome {
        let repetition = self.repetitions[index as usize].clone();
        let lists: Types = repetition.packs.iter().map(|&pack| repetition.args[pack]).chain([list]).collect();
        let is_known = |&ty: &Type| matches!(ty.kind(), TypeKind::Pack(_)) && !has_list_variable(ty);
        let Some(shape) = lists.iter().map(|&ty| self.resolve(ty)).find(is_known).map(children) else {
            return self.postpone(Relation::Repeat(index), list, list, blame);
        };
        let mut columns = Vec::new();
        for ty in lists {
            let column = self.fresh_like(&shape, blame);
            self.unify(ty, Type::new(TypeKind::Pack(column.clone())), blame)?;
            columns.push(column);
        }
        for position in 0..shape.len() {
            let element = |column: &Types| {
                expansion_parts(column[position]).map_or(column[position], |(pattern, _)| pattern)
            };
            let mut opening = Opening::new(repetition.args.clone());
            repetition
                .packs
                .iter()
                .zip(&columns)
                .for_each(|(&pack, column)| opening.args[pack] = element(column));
            match repetition.repeated {
                Repeated::Requirement(requirement) => {
                    self.add_requirement(requirement, Some(&mut opening), blame)?
                }
                Repeated::Pattern(pattern) => {
                    let opened = self.open_type(pattern, &mut opening, blame)?;
                    self.unify(element(&columns[columns.len() - 1]), opened, blame)?;
                }
            }
        }
        Ok(())
    }

    /// Passes arguments to a parameter `repeat T`, given as that expansion or as a tuple of it.
    pub(super) fn pass_pack(&mut self, args: &[Arg], parameter: Type, blame: Blame) -> Outcome {
        let given: Types = args.iter().map(|arg| arg.ty).collect();
        let taken = self.fresh_like(&given, blame);
        let list = parameter.as_tuple().map_or(parameter, |only| only[0].ty);
        self.unify(
            Type::new(TypeKind::Pack(Types::from_elem(list, 1))),
            Type::new(TypeKind::Pack(taken.clone())),
            blame,
        )?;
        // An expansion converts only to a pattern that is already known.
        if given.iter().any(|&ty| expansion_parts(ty).is_some()) {
            let repeats: Vec<Constraint> =
                self.pending.extract_if(.., |it| matches!(it.relation, Relation::Repeat(_))).collect();
            repeats.into_iter().try_for_each(|repeat| self.add(repeat))?;
        }
        args.iter().zip(taken).try_for_each(|(arg, taken)| {
            self.convert_element(arg.ty, taken, Blame::new(arg.span, Role::Argument))
        })
    }

    /// Converts an element of a tuple or pack. An expansion converts at each of its positions.
    pub(super) fn convert_element(&mut self, from: Type, to: Type, blame: Blame) -> Outcome {
        match expansion_parts(from).zip(expansion_parts(to)) {
            Some(((from, _), (to, _))) if self.unbound(from).or(self.unbound(to)).is_none() => {
                self.convert(from, to, blame)
            }
            _ => self.convert(from, to, blame),
        }
    }

    /// Unknowns in the shape of `types`: an expansion stays an expansion of the same length.
    pub(super) fn fresh_like(&mut self, types: &[Type], blame: Blame) -> Types {
        let fresh = |ty: &Type| match (self.fresh(blame.span), expansion_parts(*ty)) {
            (pattern, Some((_, count))) => expansion(pattern, count),
            (fresh, None) => fresh,
        };
        types.iter().map(fresh).collect()
    }

    /// The heads of two types. A list variable in one takes the length that the other implies, and is spliced.
    pub(super) fn aligned(&mut self, left: Type, right: Type, blame: Blame) -> Outcome<(Type, Type)> {
        let (left, right) = (self.head(left), self.head(right));
        if !has_list_variable(left) && !has_list_variable(right) {
            return Ok((left, right));
        }
        let (left, right) = (self.resolve(left), self.resolve(right));
        if self.unbound(left).or(self.unbound(right)).is_some() {
            return Ok((left, right));
        }
        let Some((open, other)) =
            [(left, right), (right, left)].into_iter().find(|(open, _)| has_list_variable(*open))
        else {
            return Ok((left, right));
        };
        let own = list_of(open).unwrap_or_default();
        let is_same_kind = std::mem::discriminant(open.kind()) == std::mem::discriminant(other.kind());
        let given = list_of(other).filter(|_| is_same_kind).unwrap_or(Types::from_elem(other, 1));
        let variable =
            |ty: &Type| expansion_parts(*ty).filter(|(_, count)| count.has_variable()).map(|(list, _)| list);
        let Some((start, list)) = own.iter().enumerate().find_map(|(index, ty)| Some((index, variable(ty)?)))
        else {
            return Ok((left, right));
        };
        let middle = (given.len() + start + 1).checked_sub(own.len()).and_then(|end| given.get(start..end));
        let Some(middle) = middle else { return Err(self.mismatch(left, right, blame)) };
        let value = match middle {
            [only] if let Some(other_list) = variable(only) => other_list,
            _ if middle.iter().any(|ty| variable(ty).is_some()) => {
                return Err(self.fail(blame, Problem::Unknown));
            }
            _ => Type::new(TypeKind::Pack(self.fresh_like(middle, blame))),
        };
        self.unify(list, value, blame)?;
        Ok((self.resolve(left), self.resolve(right)))
    }
}
