//! Equality, implicit conversion and conformance between types that may hold variables.

use apus_types::limits::{MOST_LEVELS, MOST_PARTS};
use apus_types::{DeclId, DeclKind, Existential, FunctionType, TupleElement, Type, TypeKind, Types};

use super::opening::Opening;
use super::packs::has_list_variable;
use super::{Blame, Change, Literal, Origin, Outcome, Penalty, Problem, Relation, Solver};
use crate::body::conversions::is_mutable_pointer;

/// The library's generic types that convert when their arguments do.
const COVARIANT_COLLECTIONS: [&str; 3] = ["Array", "Dictionary", "Set"];

impl Solver<'_, '_, '_> {
    pub(super) fn bind(&mut self, variable: u32, ty: Type, blame: Blame) -> Outcome {
        let (mut occurs, mut room) = (false, MOST_PARTS);
        if !self.fits(ty, &mut room, MOST_LEVELS, &mut |inner| occurs |= inner == variable) {
            return Err(self.fail(blame, Problem::TooLarge));
        }
        if occurs {
            return Err(self.fail(blame, Problem::Unknown));
        }
        self.record(Change::Bind(variable, ty));
        match self.variables[variable as usize].origin {
            Origin::Plain => Ok(()),
            _ => self
                .relate(Relation::Suits(variable), ty, ty, blame)
                .map_err(|failure| failure.at_role(blame.role)),
        }
    }

    pub(super) fn unify(&mut self, left: Type, right: Type, blame: Blame) -> Outcome {
        let (left, right) = self.aligned(left, right, blame)?;
        match (left.kind(), right.kind()) {
            _ if left == right || left.has_error() || right.has_error() => Ok(()),
            // The variable that says more about itself stays.
            (TypeKind::Variable(_), TypeKind::Variable(other))
                if matches!(self.origin(right), Some(Origin::Plain)) =>
            {
                self.bind(*other, left, blame)
            }
            (TypeKind::Variable(variable), _) => self.bind(*variable, right, blame),
            (_, TypeKind::Variable(variable)) => self.bind(*variable, left, blame),
            (TypeKind::Function(first), TypeKind::Function(second))
                if same_parameters(first, second) && first.is_async == second.is_async =>
            {
                let never = self.program.never_type();
                let parts = |function: &FunctionType| -> Types {
                    let ends = [function.result, function.throws.unwrap_or(never)];
                    function.params.iter().map(|param| param.ty).chain(ends).collect()
                };
                self.unify_parts(left, right, &parts(first), &parts(second), blame)
            }
            (
                TypeKind::PackExpansion { pattern: first, .. },
                TypeKind::PackExpansion { pattern: second, .. },
            ) => self.unify(*first, *second, blame),
            _ if same_form(left, right) => {
                self.unify_parts(left, right, &children(left), &children(right), blame)
            }
            _ => Err(self.mismatch(left, right, blame)),
        }
    }

    fn unify_parts(
        &mut self,
        left: Type,
        right: Type,
        first: &[Type],
        second: &[Type],
        blame: Blame,
    ) -> Outcome {
        let outcome =
            first.iter().zip(second).try_for_each(|(&first, &second)| self.unify(first, second, blame));
        self.as_mismatch_of(outcome, left, right, blame)
    }

    pub(super) fn convert(&mut self, from: Type, to: Type, blame: Blame) -> Outcome {
        // A list of unknown length may be a tuple or a single value, so what else it converts to says nothing of it.
        if has_list_variable(self.head(from))
            && has_list_variable(self.resolve(from))
            && self.is_container(self.head(to))
        {
            return self.postpone(Relation::Convert, from, to, blame);
        }
        let (from, to) = self.aligned(from, to, blame)?;
        if from == to || from.has_error() || to.has_error() {
            return Ok(());
        }
        if self.unbound(to).is_some() {
            return self.postpone(Relation::Convert, from, to, blame);
        }
        if let Some(variable) = self.unbound(from) {
            return self.convert_variable(variable, from, to, blame);
        }
        let outcome = self.convert_known(from, to, blame);
        self.as_mismatch_of(outcome, from, to, blame)
    }

    fn convert_variable(&mut self, variable: u32, from: Type, to: Type, blame: Blame) -> Outcome {
        let origin = self.variables[variable as usize].origin.clone();
        let wrapped = self.program.wrapped_type(to);
        let takes_type = match origin {
            Origin::Plain | Origin::Arithmetic => {
                if let Some(shape) = self.covariant_shape(to, blame) {
                    self.bind(variable, shape, blame)?;
                    return self.convert(shape, to, blame);
                }
                !self.has_subtypes(to)
            }
            Origin::ImplicitMember(name) => {
                to.as_existential().is_none() || !self.static_protocol_members(to, name).is_empty()
            }
            Origin::Literal(Literal::Nil) => to.as_existential().is_none(),
            _ if let Some(wrapped) = wrapped => {
                self.score.charge(Penalty::ValueToOptional);
                return self.convert(from, wrapped, blame);
            }
            _ => to.as_existential().is_none() && !self.is_any_hashable(to),
        };
        if takes_type {
            self.bind(variable, to, blame)
        } else {
            self.postpone(Relation::Convert, from, to, blame)
        }
    }

    /// Whether any other type converts to `ty`.
    fn has_subtypes(&self, ty: Type) -> bool {
        match ty.kind() {
            TypeKind::Nominal { decl, .. } => {
                let decl = self.program.decl(*decl);
                match decl.kind {
                    DeclKind::Class => !decl.is_final,
                    _ => {
                        self.program.wrapped_type(ty).is_some()
                            || self.is_any_hashable(ty)
                            || self.is_covariant(ty)
                            || self.is_interchangeable_float(ty)
                    }
                }
            }
            _ => !ty.is_void() && !ty.is_abstract(),
        }
    }

    fn is_container(&self, ty: Type) -> bool {
        ty.as_existential().is_some() || self.program.wrapped_type(ty).is_some()
    }

    fn is_any_hashable(&self, ty: Type) -> bool {
        self.program.library_args(ty, "AnyHashable").is_some()
    }

    pub(crate) fn is_covariant(&self, ty: Type) -> bool {
        COVARIANT_COLLECTIONS.iter().any(|name| self.program.library_args(ty, name).is_some())
    }

    /// The same collection as `ty`, with unknowns for the arguments that have subtypes.
    fn covariant_shape(&mut self, ty: Type, blame: Blame) -> Option<Type> {
        self.is_covariant(ty).then(|| {
            ty.map_children(&mut |arg| match self.head(arg) {
                arg if self.unbound(arg).is_some() || self.has_subtypes(arg) => self.fresh(blame.span),
                arg => arg,
            })
        })
    }

    fn convert_known(&mut self, from: Type, to: Type, blame: Blame) -> Outcome {
        if let Some(wrapped) = self.program.wrapped_type(to) {
            if let Some(inner) = self.program.wrapped_type(from) {
                return self.convert(inner, wrapped, blame);
            }
            self.score.charge(Penalty::ValueToOptional);
            return self.convert(from, wrapped, blame);
        }
        match (from.kind(), to.kind()) {
            (_, TypeKind::Existential(existential)) => {
                if to == Type::any() {
                    self.score.charge(Penalty::ErasureToAny);
                }
                self.erase(from, existential, blame)
            }
            (TypeKind::Existential(_), TypeKind::Opened { existential, .. }) => {
                self.unify(from, *existential, blame)
            }
            (TypeKind::Metatype(from), TypeKind::Metatype(to)) if self.program.is_class(self.head(*to)) => {
                self.relate(Relation::Subclass, *from, *to, blame)
            }
            (TypeKind::Metatype(instance), TypeKind::ExistentialMetatype(bound))
                if self.head(*instance).as_existential().is_some() && *bound != Type::any() =>
            {
                Err(self.mismatch(from, to, blame))
            }
            (
                TypeKind::Metatype(instance) | TypeKind::ExistentialMetatype(instance),
                TypeKind::ExistentialMetatype(bound),
            ) if let Some(existential) = self.head(*bound).as_existential() => {
                self.erase(self.head(*instance), existential, blame)
            }
            (TypeKind::ExistentialMetatype(from), TypeKind::Metatype(to))
                if let TypeKind::Opened { existential, .. } = self.head(*to).kind() =>
            {
                self.unify(*from, *existential, blame)
            }
            (TypeKind::Tuple(first), TypeKind::Tuple(second)) if compatible_labels(first, second) => first
                .iter()
                .zip(second)
                .try_for_each(|(first, second)| self.convert_element(first.ty, second.ty, blame)),
            (TypeKind::Tuple(first), TypeKind::Tuple(second))
                if let Some(order) = reordering(first, second) =>
            {
                order
                    .into_iter()
                    .zip(second)
                    .try_for_each(|(index, second)| self.convert(first[index].ty, second.ty, blame))
            }
            (TypeKind::Function(first), TypeKind::Function(second)) => self
                .convert_function(first, second, blame)
                .unwrap_or_else(|| Err(self.mismatch(from, to, blame))),
            _ if self.is_covariant(to) && same_form(from, to) => {
                children(from).into_iter().zip(children(to)).try_for_each(|(from, to)| {
                    self.convert(from, to, blame)?;
                    self.relate(Relation::Upcast, from, to, blame)
                })
            }
            _ if self.program.is_class(to) => self.subclass(from, to, blame),
            _ if self.is_interchangeable_float(from) && self.is_interchangeable_float(to) => {
                self.score.charge(Penalty::FloatConversion);
                if self.program.library_args(from, "Double").is_some() {
                    self.score.charge(Penalty::FloatConversion);
                }
                Ok(())
            }
            _ if self.is_any_hashable(to)
                && let Some(hashable) = self.program.library_decl("Hashable") =>
            {
                self.score.charge(Penalty::AnyHashable);
                self.erase(from, &Existential { protocols: vec![hashable], ..Existential::default() }, blame)
            }
            _ => self.unify(from, to, blame),
        }
    }

    /// `None` where their shapes differ.
    fn convert_function(&mut self, from: &FunctionType, to: &FunctionType, blame: Blame) -> Option<Outcome> {
        match (from.is_async, to.is_async) {
            (true, false) => return None,
            (false, true) => self.score.charge(Penalty::SyncInAsync),
            _ => {}
        }
        let types =
            |function: &FunctionType| Type::unlabelled_tuple(function.params.iter().map(|param| param.ty));
        let outcome = if same_parameters(from, to) {
            from.params.iter().zip(&to.params).try_for_each(|(from, to)| match from.is_inout() {
                true => self.unify(to.ty, from.ty, blame),
                false => self.convert(to.ty, from.ty, blame),
            })
        } else if to.params.len() == 1
            && from.params.len() != 1
            && !from.params.iter().any(|param| param.is_inout())
        {
            self.score.charge(Penalty::FunctionConversion);
            self.convert(types(to), types(from), blame)
        } else {
            return None;
        };
        let outcome = outcome.and_then(|()| self.convert(from.result, to.result, blame));
        Some(outcome.and_then(|()| self.convert_thrown(from.throws, to.throws, blame)))
    }

    pub(super) fn convert_thrown(&mut self, from: Option<Type>, to: Option<Type>, blame: Blame) -> Outcome {
        let never = self.program.never_type();
        match (from, to) {
            (None, None) => Ok(()),
            (None, Some(to)) => self.relate(Relation::Default, to, never, blame),
            (Some(_), Some(to)) if self.head(to) == self.program.any_error() => Ok(()),
            (Some(from), None) if self.unbound(from).is_none() => {
                Err(self.fail(blame, Problem::ThrowsUnexpectedly))
            }
            (Some(from), to) => self.unify(from, to.unwrap_or(never), blame),
        }
    }

    fn erase(&mut self, from: Type, to: &Existential, blame: Blame) -> Outcome {
        // The content of an existential has the conformances that the container lacks.
        let content = match from.as_existential() {
            Some(_) => Type::new(TypeKind::Opened { existential: self.resolve(from), id: 0 }),
            None => from,
        };
        for &protocol in &to.protocols {
            self.relate(Relation::Conforms(protocol), content, content, blame)?;
        }
        if let Some(superclass) = to.superclass {
            self.relate(Relation::Subclass, content, superclass, blame)?;
        } else if to.is_class_bound && to.protocols.is_empty() {
            self.relate(Relation::Class, content, content, blame)?;
        }
        to.constraints
            .iter()
            .try_for_each(|&(name, ty)| self.relate(Relation::Associated(name), content, ty, blame))
    }

    pub(super) fn conform(&mut self, ty: Type, protocol: DeclId, blame: Blame) -> Outcome {
        let ty = self.resolve(ty);
        if ty.has_error() || self.program.decl(protocol).attributes.is_marker {
            // It is no mistake in Swift 5, but an overload that does not ask for `Sendable` is better.
            if !ty.has_variable()
                && self.checker.is_standard(protocol, "Sendable")
                && self.checker.is_unsendable(ty, self.environment)
            {
                self.score.charge(Penalty::FunctionConversion);
            }
            return Ok(());
        }
        let conditions = match ty.has_variable() {
            true => self.checker.conformance(ty, protocol, self.environment),
            false => self.program.conforms(ty, protocol, self.environment).then(Vec::new),
        };
        let Some(conditions) = conditions else {
            return Err(self.fail(blame, Problem::NotConforming(self.shown(ty), protocol)));
        };
        conditions.into_iter().try_for_each(|condition| self.add_requirement(condition, None, blame))
    }

    pub(super) fn subclass(&mut self, class: Type, ancestor: Type, blame: Blame) -> Outcome {
        let ancestor = self.head(ancestor);
        match self.class_ancestors(class).into_iter().find(|&candidate| same_form(candidate, ancestor)) {
            Some(found) => {
                let found = self.open_type(found, &mut Opening::new(Types::new()), blame)?;
                self.unify(found, ancestor, blame)
            }
            None => Err(self.mismatch(class, ancestor, blame)),
        }
    }

    /// The class that `ty` is or is bound by, and its superclasses.
    pub(super) fn class_ancestors(&self, ty: Type) -> Types {
        let ty = self.resolve(ty);
        let class = match ty.kind() {
            TypeKind::Nominal { .. } => Some(ty).filter(|&ty| self.program.is_class(ty)),
            _ if ty.is_abstract() || ty.as_existential().is_some() => {
                self.checker.superclass_bound(ty, self.environment)
            }
            _ => None,
        };
        class.into_iter().flat_map(|class| self.program.ancestors(class, self.environment)).collect()
    }

    pub(crate) fn is_pointer(&self, ty: Type) -> bool {
        self.program.primitive(ty) == Some(apus_types::Primitive::Pointer)
            && ty.as_nominal().is_some_and(|(decl, _)| self.program.decl(decl).name.starts_with("Unsafe"))
    }

    /// Arrays, strings, `inout` values and stricter pointers can all be passed as a pointer.
    pub(super) fn pass_as_pointer(&mut self, from: Type, to: Type, is_inout: bool, blame: Blame) -> Outcome {
        let pointer = self.program.wrapped_type(to).map_or(to, |wrapped| self.head(wrapped));
        let is_mutable = |ty: Type| is_mutable_pointer(self.program, ty);
        let (needs_mutable, from_mutable) = (is_mutable(pointer), is_mutable(from));
        let pointee = |ty: Type| ty.as_nominal().and_then(|(_, args)| args.first().copied());
        let element = self.program.library_args(from, "Array").map(|args| args[0]);
        let source = match self.origin(from).cloned() {
            Some(Origin::Literal(literal)) if !matches!(literal, Literal::Nil) => {
                let default = self.default_literal_type(&literal, blame.span);
                self.unify(from, default, blame)?;
                return self.pass_as_pointer(default, to, is_inout, blame);
            }
            Some(Origin::Plain | Origin::Arithmetic) => {
                return self.postpone(Relation::Pointer { is_inout }, from, to, blame);
            }
            None if !is_inout
                && pointer != to
                && let Some(inner) = self.program.wrapped_type(from).filter(|&inner| {
                    let inner = self.head(inner);
                    self.is_pointer(inner)
                        || inner == self.program.string_type()
                        || self.program.library_args(inner, "Array").is_some()
                }) =>
            {
                return self.pass_as_pointer(self.head(inner), pointer, false, blame);
            }
            _ if is_inout => Some(element.unwrap_or(from)),
            _ if element.is_some() && !needs_mutable => element,
            _ if from == self.program.string_type() && !needs_mutable => {
                let is_byte = |ty: Type| {
                    matches!(self.program.primitive(ty), Some(apus_types::Primitive::Integer { bits: 8, .. }))
                };
                Some(
                    pointee(pointer)
                        .filter(|&ty| is_byte(self.head(ty)))
                        .unwrap_or(self.program.library_type("Int8", &[])),
                )
            }
            _ if self.is_pointer(from)
                && !same_form(from, pointer)
                && (from_mutable || !needs_mutable)
                && (pointee(from).is_some() || pointee(pointer).is_none()) =>
            {
                pointee(from)
            }
            _ => return self.convert(from, to, blame),
        };
        self.score.charge(Penalty::Pointer);
        source.zip(pointee(pointer)).map_or(Ok(()), |(source, pointee)| self.unify(source, pointee, blame))
    }
}

pub(super) fn children(ty: Type) -> Types {
    let mut children = Types::new();
    ty.for_each_child(&mut |child| children.push(child));
    children
}

/// Whether two types differ in their children at most.
pub(crate) fn same_form(left: Type, right: Type) -> bool {
    match (left.kind(), right.kind()) {
        (TypeKind::Nominal { decl, .. }, TypeKind::Nominal { decl: other, .. }) => decl == other,
        (TypeKind::Tuple(first), TypeKind::Tuple(second)) => compatible_labels(first, second),
        (TypeKind::Pack(first), TypeKind::Pack(second)) => first.len() == second.len(),
        (TypeKind::PackExpansion { .. }, TypeKind::PackExpansion { .. }) => true,
        (TypeKind::Metatype(_), TypeKind::Metatype(_))
        | (TypeKind::ExistentialMetatype(_), TypeKind::ExistentialMetatype(_)) => true,
        (TypeKind::Existential(_), TypeKind::Existential(_))
        | (TypeKind::Opaque { .. }, TypeKind::Opaque { .. }) => {
            left.map_children(&mut |_| Type::void()) == right.map_children(&mut |_| Type::void())
        }
        _ => left == right,
    }
}

fn compatible_labels(first: &[TupleElement], second: &[TupleElement]) -> bool {
    let agree = |(first, second): (&TupleElement, &TupleElement)| {
        first.label.zip(second.label).is_none_or(|(a, b)| a == b)
    };
    first.len() == second.len() && first.iter().zip(second).all(agree)
}

/// For each element of `to`, the position in `from` of the one with its label, where both have the same labels.
pub(crate) fn reordering(from: &[TupleElement], to: &[TupleElement]) -> Option<Vec<usize>> {
    let position = |wanted: &TupleElement| {
        from.iter().position(|element| element.label.is_some() && element.label == wanted.label)
    };
    to.iter()
        .map(position)
        .collect::<Option<Vec<usize>>>()
        .filter(|order| order.len() == from.len() && !order.is_sorted())
}

fn same_parameters(first: &FunctionType, second: &FunctionType) -> bool {
    first.params.len() == second.params.len()
        && first
            .params
            .iter()
            .zip(&second.params)
            .all(|(a, b)| a.is_inout() == b.is_inout() && a.is_variadic == b.is_variadic)
}
