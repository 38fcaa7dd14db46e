//! What the pending conversions say about each variable, and the types worth trying for it.

use std::collections::BTreeMap;

use apus_types::{DeclId, TupleElement, Type, TypeKind, Types};

use super::relations::{children, same_form};
use super::{Constraint, Effort, Literal, Origin, Outcome, Relation, Role, Solver};

#[derive(Default)]
pub(super) struct Bounds {
    /// Known types that convert to the variable, and that it converts to.
    pub lower: Types,
    pub upper: Types,
    /// The same for other variables.
    pub sources: Vec<u32>,
    pub sinks: Vec<u32>,
    /// Variables of contextual expressions that have been merged into this one.
    merged: Vec<u32>,
    pub protocols: Vec<DeclId>,
    pub defaults: Types,
    /// Another constraint will say what it is.
    pub is_produced: bool,
    /// A body or a context that is not yet known will say more about it.
    awaits_more: bool,
    /// It is the element type of a collection literal.
    is_element: bool,
    /// A member lookup or a body waits for it.
    pub is_awaited: bool,
    /// It is an argument of a site that is still to be chosen.
    pub is_argument: bool,
}

/// By variable, in the order of the source.
pub(super) type AllBounds = BTreeMap<u32, Bounds>;

impl Solver<'_, '_, '_> {
    pub(super) fn collect_bounds(&self, constraints: &[Constraint]) -> AllBounds {
        let mut all = AllBounds::new();
        let mut dependencies = Vec::new();
        for constraint in constraints {
            for ty in self.types_of(constraint) {
                self.for_each_variable(ty, &mut |variable| _ = all.entry(variable).or_default());
            }
            let mut update = |ty: Type, change: &dyn Fn(&mut Bounds)| {
                if let Some(variable) = self.unbound(ty) {
                    change(all.entry(variable).or_default());
                }
            };
            let (left, right) = (self.resolve(constraint.left), self.resolve(constraint.right));
            match constraint.relation {
                Relation::ClosureResult if right.is_void() => {
                    update(left, &|bounds| bounds.defaults.push(right))
                }
                Relation::Convert | Relation::ClosureResult | Relation::Subclass => {
                    match (self.unbound(left), self.unbound(right)) {
                        (Some(source), Some(sink)) => {
                            update(left, &|bounds| bounds.sinks.push(sink));
                            update(right, &|bounds| bounds.sources.push(source));
                        }
                        (Some(_), None) => update(left, &|bounds| push_new(&mut bounds.upper, right)),
                        _ => update(right, &|bounds| {
                            push_new(&mut bounds.lower, left);
                            bounds.is_element |= constraint.blame.role == Role::Element;
                        }),
                    }
                }
                Relation::Conforms(protocol) => update(left, &|bounds| bounds.protocols.push(protocol)),
                Relation::Default | Relation::Splat | Relation::Pointer { .. } => {
                    update(left, &|bounds| bounds.defaults.push(right))
                }
                Relation::Suits(variable) => update(left, &|bounds| bounds.merged.push(variable)),
                Relation::Associated(_) | Relation::TypeOf => {
                    update(right, &|bounds| bounds.is_produced = true);
                    dependencies.push((left, right));
                }
                Relation::Flatten { .. } => {
                    update(right, &|bounds| bounds.is_produced = true);
                    update(left, &|bounds| bounds.defaults.push(right));
                }
                Relation::Overload(site) => {
                    let site = &self.sites[site.index()];
                    let is_inferred = matches!(site.kind, super::SiteKind::OperatorValue);
                    update(site.result, &|bounds| bounds.is_produced |= !is_inferred);
                    site.arguments()
                        .iter()
                        .for_each(|arg| update(arg.ty, &|bounds| bounds.is_argument = true));
                    if let Some(base) = site.base().filter(|_| !self.is_base_known(site)) {
                        self.for_each_variable(base, &mut |variable| {
                            all.entry(variable).or_default().is_awaited = true
                        });
                    }
                }
                // The context of a literal or closure has the first word on its elements or result.
                Relation::Resolved => match self.origin(left) {
                    Some(Origin::Closure(shape)) => update(shape.result, &|bounds| bounds.awaits_more = true),
                    Some(origin) => origin
                        .parts()
                        .into_iter()
                        .for_each(|part| update(part, &|bounds| bounds.awaits_more = true)),
                    None => {}
                },
                Relation::Repeat(_) => update(left, &|bounds| bounds.is_produced = true),
                Relation::Body(index) => {
                    update(left, &|bounds| bounds.awaits_more = true);
                    for &(_, input) in &self.deferred_bodies[index as usize].inputs {
                        self.for_each_variable(input, &mut |variable| {
                            all.entry(variable).or_default().is_awaited = true
                        });
                    }
                }
                _ => {}
            }
        }
        for (base, member) in dependencies {
            let is_awaited = self.unbound(member).is_some_and(|member| {
                all[&member].is_awaited || all[&member].is_argument || !all[&member].sinks.is_empty()
            });
            if let Some(base) = self.unbound(base).and_then(|base| all.get_mut(&base)) {
                base.is_awaited |= is_awaited;
            }
        }
        all
    }

    pub(super) fn origin_of(&self, variable: u32) -> &Origin {
        &self.variables[variable as usize].origin
    }

    /// The variable and all that flow into it, directly or not.
    pub(super) fn inflow(&self, variable: u32, all: &AllBounds) -> Vec<u32> {
        let mut found = vec![variable];
        let mut seen = rustc_hash::FxHashSet::from_iter([variable]);
        let mut next = 0;
        while let Some(&current) = found.get(next) {
            let Some(bounds) = all.get(&current) else { break };
            found.extend(bounds.sources.iter().filter(|&&source| seen.insert(source)));
            next += 1;
        }
        found
    }

    /// The contextual expressions whose values reach the variable.
    pub(super) fn origins_into(&self, variable: u32, all: &AllBounds) -> Vec<Origin> {
        let merged =
            |source: u32| all.get(&source).into_iter().flat_map(|bounds| bounds.merged.iter().copied());
        let sources = self
            .inflow(variable, all)
            .into_iter()
            .flat_map(|source| std::iter::once(source).chain(merged(source)));
        let origins = sources.map(|source| self.origin_of(source).clone());
        origins
            .filter(|origin| matches!(origin, Origin::Literal(_) | Origin::Closure(_) | Origin::KeyPath(_)))
            .collect()
    }

    /// Whether every value that reaches the variable has a known type or takes the one that it is given.
    pub(super) fn is_complete(&self, variable: u32, all: &AllBounds) -> bool {
        !all[&variable].awaits_more
            && all[&variable].sources.iter().all(|&source| !matches!(self.origin_of(source), Origin::Plain))
    }

    /// The types to try for a variable with lower bounds: their join, then what its uses ask for.
    pub(super) fn types_by_lower_bounds(&mut self, variable: u32, all: &AllBounds) -> Types {
        let bounds = &all[&variable];
        let origins = self.origins_into(variable, all);
        let is_complete = self.is_complete(variable, all);
        let mut join = self.join(variable, &bounds.lower, is_complete && origins.is_empty());
        let is_optional = self.program.wrapped_type(join).is_some();
        let has_nil = origins.iter().any(|origin| matches!(origin, Origin::Literal(Literal::Nil)));
        let takes_nil = |protocol| self.checker.conformance(join, protocol, self.environment).is_some();
        if !is_optional
            && has_nil
            && !self.program.library_decl(Literal::Nil.protocol()).is_some_and(takes_nil)
        {
            join = self.program.optional(join);
        }
        let mut types: Types = [join].into_iter().collect();
        // `Any` holds optionals too, unless a use wants to see them.
        if is_optional
            && bounds.lower.contains(&Type::any())
            && self.upper_bounds(variable, all).iter().all(|&ty| self.program.wrapped_type(ty).is_none())
        {
            types.insert(0, Type::any());
        }
        // The elements of a literal keep their labels only if all have them, or a use needs them.
        let is_unlabelled = |ty: &Type| {
            ty.as_tuple().is_some_and(|tuple| tuple.iter().all(|element| element.label.is_none()))
        };
        if bounds.is_element && bounds.lower.iter().any(is_unlabelled) && join.as_tuple().is_some() {
            types.insert(0, Type::unlabelled_tuple(children(join)));
        }
        // A requirement such as `Element == (Key, Value)` is met by an array without its labels.
        if let Some(&[element]) =
            self.program.library_args(bounds.lower[0], "Array").filter(|_| !bounds.protocols.is_empty())
            && element.as_tuple().is_some()
        {
            types.push(self.program.array(Type::unlabelled_tuple(children(element))));
        }
        if !is_complete {
            types.extend((!is_optional).then(|| self.program.optional(join)));
            types.extend(self.class_ancestors(join).into_iter().skip(1));
        }
        for upper in self.upper_bounds(variable, all) {
            types.extend(self.unwrappings(upper).into_iter().rev());
        }
        types.extend(bounds.defaults.iter().copied());
        if self.effort > Effort::Quick {
            types.extend(self.wider_types(variable, join, &bounds.lower));
        }
        distinct(types)
    }

    /// Those of the variable and of the variables that it flows into.
    pub(super) fn upper_bounds(&self, variable: u32, all: &AllBounds) -> Types {
        let bounds = &all[&variable];
        bounds
            .upper
            .iter()
            .chain(bounds.sinks.iter().filter_map(|sink| all.get(sink)).flat_map(|sink| &sink.upper))
            .copied()
            .collect()
    }

    /// A type that all of `lower` convert to. Unless it is `exact`, it leaves room for other values.
    fn join(&mut self, variable: u32, lower: &[Type], exact: bool) -> Type {
        let span = self.variables[variable as usize].span;
        if let (&[only], true) = (lower, exact) {
            return only;
        }
        let widest = lower.iter().find(|&&ty| self.program.wrapped_type(ty).is_some());
        let widest = *widest.or(lower.iter().find(|ty| ty.as_existential().is_some())).unwrap_or(&lower[0]);
        match widest.kind() {
            TypeKind::Tuple(elements) => {
                let labelled = lower
                    .iter()
                    .filter_map(|ty| ty.as_tuple())
                    .find(|tuple| tuple.iter().any(|it| it.label.is_some()));
                // An unknown stands for one type, and so not for the elements of a pack.
                let fresh = |element: &TupleElement| match element.ty.kind() {
                    TypeKind::PackExpansion { .. } => *element,
                    _ => TupleElement { ty: self.fresh(span), ..*element },
                };
                Type::tuple(labelled.unwrap_or(elements).iter().map(fresh).collect::<Vec<TupleElement>>())
            }
            TypeKind::Metatype(instance) if self.program.is_class(*instance) => {
                let instances: Types = lower.iter().filter_map(|ty| ty.instance_type()).collect();
                self.join(variable, &instances, true).metatype()
            }
            TypeKind::Function(first) => {
                let mut joined = first.clone();
                for other in lower.iter().filter_map(|ty| ty.as_function()) {
                    joined.throws = joined.throws.or(other.throws);
                    joined.is_async |= other.is_async;
                    joined.is_sendable &= other.is_sendable;
                    if other.result != first.result {
                        joined.result = self.fresh(span);
                    }
                }
                Type::new(TypeKind::Function(joined))
            }
            _ if self.is_covariant(widest) || self.program.wrapped_type(widest).is_some() => {
                widest.map_children(&mut |_| self.fresh(span))
            }
            _ => {
                let may_agree = |one: Type, other: Type| {
                    one == other || (same_form(one, other) && (one.has_variable() || other.has_variable()))
                };
                let is_common = |&class: &Type| {
                    lower.iter().all(|&ty| self.class_ancestors(ty).iter().any(|&it| may_agree(it, class)))
                };
                let common = self.class_ancestors(widest).into_iter().find(is_common);
                common.filter(|_| lower.len() > 1 && widest.as_existential().is_none()).unwrap_or(widest)
            }
        }
    }

    /// The types to try for a variable that only literals, closures and key paths reach.
    pub(super) fn types_by_origins(&mut self, variable: u32, all: &AllBounds) -> Types {
        let span = self.variables[variable as usize].span;
        let origins = self.origins_into(variable, all);
        let has = |wanted: Literal| {
            origins.iter().any(|origin| matches!(origin, Origin::Literal(literal) if *literal == wanted))
        };
        let is_own_literal = !matches!(self.origin_of(variable), Origin::Plain);
        let mut types = Types::new();
        if origins.iter().all(|origin| matches!(origin, Origin::Literal(Literal::Nil)))
            && !all[&variable].defaults.is_empty()
        {
            // `nil` alone says nothing of what it would wrap.
        } else if has(Literal::Nil) && origins.len() > 1 {
            types.push(self.default_literal_type(&Literal::Nil, span));
        } else if has(Literal::Float) {
            types.push(self.default_literal_type(&Literal::Float, span));
        } else {
            types.extend(origins.first().and_then(|origin| self.default_type(origin, span)));
            if has(Literal::Integer) {
                types.push(self.default_literal_type(&Literal::Float, span));
            }
        }
        if !is_own_literal {
            for upper in self.upper_bounds(variable, all) {
                types.extend(self.unwrappings(upper).into_iter().rev());
            }
        }
        types.extend(all[&variable].defaults.iter().copied());
        distinct(types)
    }

    /// `ty`, then what each level of optional wraps, as far as that is known.
    pub(super) fn unwrappings(&self, ty: Type) -> Types {
        let levels = std::iter::successors(Some(self.resolve(ty)), |&ty| self.program.wrapped_type(ty));
        levels.filter(|&ty| self.unbound(ty).is_none()).collect()
    }

    /// Fails where a variable must conform to a protocol that nothing its lower bound converts to conforms to.
    /// This is how a trial sees that `String` is not a `T: BinaryInteger`.
    pub(super) fn check_lower_bounds(&mut self) -> Outcome {
        let conformances: Vec<Constraint> =
            self.pending.iter().filter(|it| matches!(it.relation, Relation::Conforms(_))).copied().collect();
        for conformance in conformances {
            let Relation::Conforms(protocol) = conformance.relation else { continue };
            let flows_in = |it: &&Constraint| {
                it.relation == Relation::Convert && self.head(it.right) == self.head(conformance.left)
            };
            let lower: Types = self.pending.iter().filter(flows_in).map(|it| self.resolve(it.left)).collect();
            for ty in lower {
                let is_value_type = ty.as_nominal().is_some() && !self.program.is_class(ty);
                let could_conform =
                    |ty: Type| self.checker.conformance(ty, protocol, self.environment).is_some();
                if is_value_type && !could_conform(ty) && !could_conform(self.program.optional(ty)) {
                    self.conform(ty, protocol, conformance.blame)?;
                }
            }
        }
        Ok(())
    }
}

fn push_new(types: &mut Types, ty: Type) {
    // Thousands of elements of a literal say no more than their first few distinct types do.
    const ENOUGH: usize = 16;
    if types.len() < ENOUGH && !types.contains(&ty) {
        types.push(ty);
    }
}

pub(super) fn distinct(types: Types) -> Types {
    let mut distinct = Types::new();
    types.into_iter().for_each(|ty| push_new(&mut distinct, ty));
    distinct
}
