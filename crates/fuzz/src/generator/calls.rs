//! Calls of routines and of closures.

use super::places::Place;
use super::routines::{Closure, Passing, Routine};
use super::scope::{Effects, Storage};
use super::types::{Type, keyword};
use super::{Generator, when};

/// How many statements one call in a body may run, counting the loops around it.
const MOST_COST: usize = 600;

impl Generator {
    /// A call whose result has the type, if one is wanted.
    pub(super) fn call(&mut self, wanted: Option<&Type>, depth: u32) -> Option<String> {
        self.typed_call(wanted, depth).map(|(text, _)| text)
    }

    pub(super) fn typed_call(&mut self, wanted: Option<&Type>, depth: u32) -> Option<(String, Type)> {
        self.any_of(&[
            (when(!self.body.forbids_calls, 3), &|this| {
                let fits = |routine: &&Routine| {
                    routine.effects.cost * (this.body.repeats + 1) <= MOST_COST
                        && (this.body.may_throw || !routine.throws)
                        && (this.body.is_async || !routine.is_async)
                        && (routine.depth.is_none() || this.body.repeats == 0)
                };
                let routines: Vec<Routine> = this.routines.iter().filter(fits).cloned().collect();
                let instances: Vec<_> =
                    routines.iter().filter_map(|routine| this.instance(routine, wanted)).collect();
                let routine = this.pick(instances)?;
                Some((this.call_routine(&routine, depth)?, routine.result))
            }),
            (when(!self.body.forbids_calls, 2), &|this| this.call_closure(wanted, depth)),
        ])
    }

    /// Statements that call the routine, whatever that needs, and show its result.
    pub(super) fn exercise(&mut self, index: usize) -> String {
        let Some(routine) = self.instance(&self.routines[index].clone(), None) else { return String::new() };
        let lent = routine.parameters.iter().filter(|it| it.1 == Passing::Inout).map(|it| it.0.clone());
        let mut text = String::new();
        for ty in lent.chain(routine.owner.map(|owner| self.nominal(owner))).collect::<Vec<_>>() {
            let value = self.argument(&ty, 2);
            text += &format!("var {}: {ty} = {value}\n", self.bind(&ty, true, Storage::Local));
        }
        text + &self.scoped(|this| {
            this.body.may_throw = routine.throws;
            let Some(call) = this.call_routine(&routine, 1) else { return String::new() };
            let (result, tag) = (&routine.result, this.tag());
            let shown =
                format!("let result: {result} = {call}\nnote({tag}, {})\n", result.digest("result", "3"));
            format!("do {{\n{shown}}}{}\n", keyword(routine.throws, " catch { note(0, 0) }"))
        })
    }

    /// The routine with a type for its generic parameter that gives the wanted result.
    fn instance(&mut self, routine: &Routine, wanted: Option<&Type>) -> Option<Routine> {
        let gives = |result: &Type| wanted.is_none_or(|wanted| wanted == result);
        let Some(bound) = routine.generic else { return gives(&routine.result).then(|| routine.clone()) };
        let mut arguments = vec![self.likely_type(), self.random_type(1)];
        arguments.extend(self.pick(self.nominal_types()));
        arguments.extend(wanted.cloned());
        let argument =
            arguments.iter().find(|ty| self.satisfies(ty, bound) && gives(&routine.result.with(ty)))?;
        let parameters =
            routine.parameters.iter().map(|(ty, passing)| (ty.with(argument), *passing)).collect();
        Some(Routine { parameters, result: routine.result.with(argument), ..routine.clone() })
    }

    fn call_routine(&mut self, routine: &Routine, depth: u32) -> Option<String> {
        let text = self.scoped(|this| {
            let mut lent: Vec<String> = Vec::new();
            for (ty, _) in routine.parameters.iter().filter(|parameter| parameter.1 == Passing::Inout) {
                lent.insert(0, this.lend(&|it| it == ty, routine)?.text);
            }
            let receiver = match routine.owner {
                None => String::new(),
                Some(owner) => this.receiver(routine, owner, depth)? + ".",
            };
            let arguments = routine.parameters.iter().map(|(ty, passing)| match (passing, ty) {
                (Passing::Inout, _) => format!("&{}", lent.pop().unwrap_or_default()),
                (Passing::Depth, _) => {
                    routine.depth.as_ref().map_or("2".into(), |depth| format!("{depth} - 1"))
                }
                (Passing::NonEscaping, Type::Function(function)) if this.chance(80) => {
                    this.closure(function, Closure::NonEscaping)
                }
                // Another type would change what the generic parameter is, and an existential would be opened.
                _ if routine.generic.is_some() => format!("{} as {ty}", this.expression(ty, depth)),
                _ => this.argument(ty, depth),
            });
            Some(format!("{receiver}{}({})", routine.name, arguments.collect::<Vec<_>>().join(", ")))
        })?;
        self.incur(&routine.effects);
        Some(routine.marked(&text))
    }

    fn receiver(&mut self, routine: &Routine, owner: usize, depth: u32) -> Option<String> {
        let mut types: Vec<Type> = self.nominal_types();
        types.extend(self.body.generic.map(Type::Generic));
        types.retain(|ty| self.inherits(ty, owner));
        if routine.is_mutating {
            return self.lend(&|ty| types.contains(ty), routine).map(|place| place.text);
        }
        let ty = self.pick(types)?;
        Some(self.expression(&ty, depth))
    }

    /// Picks a place for the callee to change, and locks its variable. Now and then it is one that the callee may
    /// reach in another way too, which traps if it does.
    pub(super) fn lend(&mut self, fits: &dyn Fn(&Type) -> bool, callee: &Routine) -> Option<Place> {
        let (locked, takes_risk) = (self.body.locked.clone(), !callee.is_local && self.chance(8));
        let place = self.any_place(&|place| {
            place.is_mutable
                && fits(&place.ty)
                && !place.touches.iter().any(|name| locked.contains(name))
                && (takes_risk || !place.conflicts_with(&callee.effects))
        })?;
        self.body.locked.extend(place.touches.iter().cloned());
        Some(place)
    }

    fn call_closure(&mut self, wanted: Option<&Type>, depth: u32) -> Option<(String, Type)> {
        let may_throw = self.body.may_throw;
        let callable = |ty: &Type| match ty {
            Type::Function(it) if (may_throw || !it.throws) && wanted.is_none_or(|ty| *ty == it.result) => {
                Some(it.clone())
            }
            _ => None,
        };
        let parameters =
            self.body.variables.iter().filter(|variable| variable.storage == Storage::NonEscaping);
        let mut callees: Vec<_> =
            parameters.filter_map(|it| Some((it.name.clone(), callable(&it.ty)?))).collect();
        callees.extend(
            self.place_with(|place| callable(&place.ty)).map(|(place, function)| (place.text, function)),
        );
        let (name, function) = self.pick(callees)?;
        let routine = Routine {
            name,
            parameters: vec![(
                function.parameter,
                if function.is_inout { Passing::Inout } else { Passing::Plain },
            )],
            result: function.result,
            throws: function.throws,
            effects: Effects { calls_closures: true, cost: 10, ..Effects::default() },
            ..Routine::default()
        };
        Some((self.call_routine(&routine, depth)?, routine.result))
    }
}
