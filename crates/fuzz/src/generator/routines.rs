//! Functions, methods and closures.

use super::declarations::Kind;
use super::scope::{Effects, Storage, Variable};
use super::types::{Bound, FunctionType, Type, keyword};
use super::{Generator, when};

#[derive(Clone, Copy, PartialEq)]
pub enum Passing {
    Plain,
    Inout,
    NonEscaping,
    /// The callee owns it.
    Owned,
    /// A small number that bounds recursion.
    Depth,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Closure {
    Escaping,
    NonEscaping,
    /// It escapes, and its types are not written.
    Inferred,
}

#[derive(Clone, Default)]
pub struct Routine {
    pub name: String,
    /// The nominal that it is a method of.
    pub owner: Option<usize>,
    pub is_mutating: bool,
    pub generic: Option<Bound>,
    pub parameters: Vec<(Type, Passing)>,
    pub result: Type,
    pub throws: bool,
    pub is_async: bool,
    pub is_local: bool,
    /// Those of all its implementations.
    pub effects: Effects,
    /// Within its own body, the name of its depth.
    pub depth: Option<String>,
}

impl Routine {
    /// A call of it, with the keywords that it needs.
    pub fn marked(&self, call: &str) -> String {
        format!("({}{}{call})", keyword(self.throws, "try "), keyword(self.is_async, "await "))
    }
}

impl Generator {
    /// Gives the top-level text of a new routine. Only in the library can it be added to a type's own members.
    pub(super) fn routine(&mut self, is_in_library: bool) -> String {
        let mut routine = self.signature();
        routine.owner = self.pick(self.nominal_types()).filter(|_| self.chance(55)).and_then(|ty| match ty {
            Type::Nominal(index, _) => Some(index),
            _ => None,
        });
        let text = match routine.owner {
            None => self.implement(&mut routine, None, ""),
            Some(owner) => {
                routine.is_mutating = self.nominals[owner].kind != Kind::Class && self.chance(50);
                self.method(&mut routine, owner, is_in_library)
            }
        };
        self.routines.push(routine);
        text
    }

    pub(super) fn local_function(&mut self) -> Option<String> {
        let mut routine =
            Routine { is_local: true, ..self.body.generic.is_none().then(|| self.signature())? };
        // A recursive call could lend a variable that the function goes on to capture.
        routine.parameters.retain(|parameter| parameter.1 != Passing::Depth);
        let text = self.implement(&mut routine, None, "");
        self.routines.push(routine);
        Some(text)
    }

    fn signature(&mut self) -> Routine {
        let bounds = [Bound::Nothing, Bound::Value, Bound::Protocol(0)];
        let has_conformers = self.features.protocols && !self.heirs(0).is_empty();
        let bound = bounds[self.rng.usize(..2 + usize::from(has_conformers))];
        let generic = (self.features.generics && self.chance(50)).then_some(bound);
        self.scoped(|this| {
            this.body.generic = generic;
            let mut parameters = Vec::from_iter(generic.map(|bound| (Type::Generic(bound), Passing::Plain)));
            for _ in 0..this.rng.usize(1..=3) {
                parameters.extend(this.any_of(&[
                    (6, &|this| Some((this.likely_type(), Passing::Plain))),
                    (3, &|this| Some((this.likely_type(), Passing::Inout))),
                    (1, &|this| Some((this.likely_type(), Passing::Owned))),
                    (when(this.features.closures, 2), &|this| {
                        Some((Type::Function(this.function_type().into()), Passing::NonEscaping))
                    }),
                ]));
            }
            if this.chance(15) {
                parameters.push((Type::Int, Passing::Depth));
            }
            let given = this.pick(parameters.iter().map(|parameter| parameter.0.clone()));
            Routine {
                name: this.name("r"),
                generic,
                result: given.filter(|_| this.chance(45)).unwrap_or_else(|| this.random_type(1)),
                parameters,
                throws: this.features.errors && this.chance(50),
                is_async: this.features.asynchrony && this.chance(60),
                ..Routine::default()
            }
        })
    }

    /// Implements the method for its owner, and overrides or witnesses it in some heirs.
    fn method(&mut self, routine: &mut Routine, owner: usize, is_in_library: bool) -> String {
        let kind = self.nominals[owner].kind;
        let receiver = self.nominal(owner);
        let own = self.implement(routine, Some(&receiver), "");
        if is_in_library && kind == Kind::Protocol {
            let names: Vec<_> = routine.parameters.iter().map(|_| self.name("v")).collect();
            let requirement = heading(routine, &names, routine.is_mutating);
            self.nominals[owner].members += &(requirement + "\n");
        }
        for heir in self.heirs(owner) {
            // A subclass inherits its conformance, with the witnesses.
            let can_replace = heir != owner && (kind == Kind::Class || self.superclass(heir).is_none());
            if is_in_library && can_replace && self.chance(65) {
                let text = self.implement(
                    routine,
                    Some(&self.nominal(heir)),
                    keyword(kind == Kind::Class, "override "),
                );
                self.nominals[heir].members += &text;
            }
        }
        if is_in_library && kind == Kind::Class {
            self.nominals[owner].members += &own;
            return String::new();
        }
        format!("extension {} {{\n{own}}}\n", kind.name(owner))
    }

    fn implement(&mut self, routine: &mut Routine, receiver: Option<&Type>, modifier: &str) -> String {
        let is_mutating = routine.is_mutating && !matches!(receiver, Some(Type::Nominal(_, Kind::Class)));
        let (text, effects) = self.nested(true, |this| {
            this.body.generic = routine.generic;
            this.body.may_throw = routine.throws;
            this.body.is_async = routine.is_async;
            let mut start = String::new();
            match receiver {
                // The type of `self` is neither that of the existential nor that of the generic parameter.
                Some(ty @ Type::Nominal(_, Kind::Protocol)) => {
                    start = format!(
                        "let {}: {ty} = self\n{}",
                        this.constant(ty),
                        keyword(is_mutating, "tag &+= 1\n")
                    );
                }
                Some(ty) => {
                    let storage = if is_mutating { Storage::Lent } else { Storage::Local };
                    let variable =
                        Variable { name: "self".into(), ty: ty.clone(), is_mutable: is_mutating, storage };
                    this.body.variables.push(variable);
                }
                None => {}
            }
            let names: Vec<_> =
                routine.parameters.iter().map(|(ty, passing)| this.parameter(ty, *passing)).collect();
            if let (Some((_, Passing::Depth)), Some(depth)) = (routine.parameters.last(), names.last()) {
                start += &format!("if {depth} <= 0 {{\nreturn {}\n}}\n", this.expression(&routine.result, 0));
                this.routines.push(Routine {
                    depth: Some(depth.clone()),
                    effects: Effects::default(),
                    ..routine.clone()
                });
            }
            if !modifier.is_empty() && this.chance(50) {
                start += &this.call_super(routine, &names);
            }
            let statements = if routine.is_local { 1..=2 } else { 2..=4 };
            let body = this.function_body(&routine.result, statements);
            let attribute = this.word(["", "", "", "@inline(never) "]);
            format!("{attribute}{modifier}{} {{\n{start}{body}}}\n", heading(routine, &names, is_mutating))
        });
        let calls = if matches!(routine.parameters.last(), Some((_, Passing::Depth))) { 7 } else { 1 };
        routine.effects.cost = routine.effects.cost.max(effects.cost * calls);
        routine
            .effects
            .touches
            .extend(effects.touches.into_iter().filter(|name| name != "self" || routine.is_local));
        routine.effects.calls_closures |= effects.calls_closures;
        text
    }

    fn call_super(&mut self, routine: &Routine, names: &[String]) -> String {
        let passed = routine.parameters.iter().zip(names);
        let arguments: Vec<_> = passed
            .map(|((_, passing), name)| keyword(*passing == Passing::Inout, "&").to_owned() + name)
            .collect();
        self.incur(&routine.effects);
        let call = routine.marked(&format!("super.{}({})", routine.name, arguments.join(", ")));
        self.declare_as(Storage::Local, &routine.result, &call) + "\n"
    }

    fn parameter(&mut self, ty: &Type, passing: Passing) -> String {
        match passing {
            Passing::Inout => self.bind(ty, true, Storage::Lent),
            Passing::NonEscaping => self.bind(ty, false, Storage::NonEscaping),
            Passing::Plain | Passing::Owned | Passing::Depth => self.constant(ty),
        }
    }

    fn function_body(&mut self, result: &Type, statements: std::ops::RangeInclusive<u32>) -> String {
        self.body.result = Some(result.clone());
        let count = self.rng.u32(statements);
        let depth = 2u32.saturating_sub(self.body.nesting);
        format!("{}return {}\n", self.statements(count), self.argument(result, depth))
    }

    pub(super) fn closure(&mut self, function: &FunctionType, form: Closure) -> String {
        let FunctionType { parameter, is_inout, throws, result } = function;
        let (text, effects) = self.nested(form != Closure::NonEscaping, |this| {
            this.body.may_throw = *throws;
            this.body.nesting += 2;
            let captures = if this.chance(30) { this.capture().unwrap_or_default() } else { String::new() };
            let name = this.parameter(parameter, if *is_inout { Passing::Inout } else { Passing::Plain });
            let fallback = this.expression(result, 0);
            let body = this.function_body(result, 0..=if this.body.nesting > 3 { 0 } else { 2 });
            let guard = format!("if !spend() {{ return {fallback} }}\n");
            let signature =
                if form == Closure::Inferred { name } else { function.spelled(&format!("{name}: ")) };
            format!(
                "{{ {captures}{signature} in\n{}{body}}}",
                keyword(this.body.effects.calls_closures, &guard)
            )
        });
        self.incur(&effects);
        text
    }

    fn capture(&mut self) -> Option<String> {
        let place = self.any_place(&|_| true)?;
        if self.features.weak_references && matches!(place.ty, Type::Nominal(_, Kind::Class)) {
            return Some(format!("[weak {} = {}] ", self.constant(&place.ty.optional()), place.text));
        }
        Some(format!("[{} = {}] ", self.constant(&place.ty), place.text))
    }

    /// Calls the routines, and shows what is left in the variables.
    pub(super) fn entry_point(&mut self) -> String {
        self.body.is_async = self.features.asynchrony;
        let is_function = self.body.is_async || self.chance(65);
        let mut text: String = (0..self.rng.u32(2..=4)).map(|_| self.declaration() + "\n").collect();
        for index in 0..self.routines.len() {
            let count = self.rng.u32(0..=2);
            text += &(self.statements(count) + &self.exercise(index));
        }
        let count = self.rng.u32(1..=3);
        text += &self.statements(count);
        for Variable { name, ty, .. } in self.body.variables.clone() {
            if self.chance(60) {
                text += &format!("note({}, {})\n", self.tag(), ty.digest(&name, "3"));
            }
        }
        let (is_async, end) = (self.body.is_async, "note(0, deaths)\n");
        if !is_function {
            return text + end;
        }
        format!(
            "func run(){} {{\n{text}}}\n{}run()\n{end}",
            keyword(is_async, " async"),
            keyword(is_async, "await ")
        )
    }
}

fn heading(routine: &Routine, names: &[String], is_mutating: bool) -> String {
    let generic = match routine.generic {
        None => String::new(),
        Some(Bound::Nothing) => "<T>".into(),
        Some(Bound::Value) => "<T: Value>".into(),
        Some(Bound::Protocol(index)) => format!("<T: {}>", Kind::Protocol.name(index)),
    };
    let parameters = routine.parameters.iter().zip(names).map(|((ty, passing), name)| match (ty, passing) {
        (_, Passing::Inout) => format!("_ {name}: inout {ty}"),
        (Type::Function(_), Passing::Plain | Passing::Owned) => format!("_ {name}: @escaping {ty}"),
        (_, Passing::Owned) => format!("_ {name}: __owned {ty}"),
        _ => format!("_ {name}: {ty}"),
    });
    format!(
        "{}func {}{generic}({}){}{} -> {}",
        keyword(is_mutating, "mutating "),
        routine.name,
        parameters.collect::<Vec<_>>().join(", "),
        keyword(routine.is_async, " async"),
        keyword(routine.throws, " throws"),
        routine.result,
    )
}
