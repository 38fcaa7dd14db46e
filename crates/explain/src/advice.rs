//! The changes in the source that would remove a cost.

use apus_sil::{Callee, Entry, Function, Op, Symbol, Table, TerminatorKind, Value};
use apus_source::{FileId, Name, SourceMap};
use apus_types::{AccessorKind, DeclId, DeclKind, Program, Type};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::findings::Step;
use crate::{Build, Cost, Position};

/// A struct with this many references is cheaper to copy behind one.
const MANY_REFERENCES: usize = 3;

/// What the program's own SIL shows before inlining blurs it: how it uses strings.
#[derive(Default)]
pub struct Hints {
    by_line: FxHashMap<(FileId, u32), &'static str>,
    /// For each `String` property of a struct, whether it has only ever been given literals.
    is_fixed: FxHashMap<DeclId, bool>,
}

const STRUCT_KEY: &str = "use a `Hashable` struct as the key instead of building a string";
const ENUM_FOR_STRING: &str = "use an enum instead of comparing with fixed strings";

impl Hints {
    /// `functions` are the user's, as they are generated.
    pub fn new(program: &dyn Program, sources: &SourceMap, functions: &[&Function]) -> Hints {
        let mut hints = Hints::default();
        let readers: Vec<Strings> =
            functions.iter().map(|function| Strings::new(program, function)).collect();
        let builders: FxHashMap<Symbol, Step> = readers.iter().filter_map(Strings::built_result).collect();
        for strings in &readers {
            let mut note = |step: Step, advice| {
                let place = sources.locate(step.location.span);
                hints.by_line.extend(place.map(|(file, at)| ((file.id, at.line), advice)));
            };
            for step in Step::all(strings.function) {
                if let Some(built) = strings.built_key(step, &builders) {
                    note(step, STRUCT_KEY);
                    note(built, STRUCT_KEY);
                } else if strings.compares_with_literal(step) {
                    note(step, ENUM_FOR_STRING);
                }
                for (field, is_literal) in strings.string_fields(step) {
                    *hints.is_fixed.entry(field).or_insert(true) &= is_literal;
                }
            }
        }
        hints
    }

    pub(crate) fn on_line(&self, position: Position) -> Option<String> {
        self.by_line.get(&(position.file, position.line)).map(|&advice| advice.to_owned())
    }
}

/// Where the strings of one function come from.
struct Strings<'a> {
    program: &'a dyn Program,
    function: &'a Function,
    definitions: FxHashMap<Value, Step<'a>>,
}

impl<'a> Strings<'a> {
    fn new(program: &'a dyn Program, function: &'a Function) -> Self {
        let definitions = Step::all(function)
            .filter(|step| step.op.is_some())
            .filter_map(|step| Some((step.result?, step)));
        Strings { program, function, definitions: definitions.collect() }
    }

    /// The step that makes the string, past copies.
    fn maker(&self, value: Value) -> Option<Step<'a>> {
        let step = *self
            .definitions
            .get(&value)
            .filter(|_| self.function.type_of(value) == self.program.string_type())?;
        if step.op == Some(&Op::Copy) { self.maker(step.operands[0]) } else { Some(step) }
    }

    fn is_literal(&self, value: Value) -> bool {
        self.maker(value).is_some_and(|step| matches!(step.op, Some(Op::String(_))))
    }

    /// The interpolation or concatenation that makes the string.
    fn building(&self, value: Value) -> Option<Step<'a>> {
        let step = self.maker(value)?;
        let decl = self.program.decl(called(step)?.0);
        (decl.name == "+" || decl.labels == [Some(Name::from("stringInterpolation"))]).then_some(step)
    }

    /// This function, if it returns a string that it builds.
    fn built_result(&self) -> Option<(Symbol, Step<'a>)> {
        let mut returns =
            self.function.blocks.values().filter(|block| block.terminator.kind == TerminatorKind::Return);
        let built = returns.find_map(|block| self.building(block.terminator.operands[0]))?;
        Some((self.function.origin.as_ref()?.symbol, built))
    }

    /// Where the key is built, if the step looks one up in a dictionary or a set.
    fn built_key(&self, step: Step<'a>, builders: &FxHashMap<Symbol, Step<'a>>) -> Option<Step<'a>> {
        let program = self.program;
        let (member, args) = called(step)?;
        let is_hashed =
            ["Dictionary", "Set"].iter().any(|name| program.owner(member) == program.library_decl(name));
        if !is_hashed || args.first() != Some(&program.string_type()) {
            return None;
        }
        let by_function = |key| match self.maker(key)?.callee? {
            Callee::Symbol(call) => builders.get(&call.instance.symbol).copied(),
            _ => None,
        };
        // A setter's first operand is the new value.
        let sets = matches!(program.decl(member).kind, DeclKind::Accessor(AccessorKind::Set))
            || matches!(step.callee, Some(Callee::Symbol(call)) if matches!(call.instance.symbol, Symbol::Decl(_, Entry::Set)));
        let key = *step.operands.get(usize::from(sets))?;
        self.building(key).or_else(|| by_function(key))
    }

    fn compares_with_literal(&self, step: Step<'a>) -> bool {
        called(step)
            .is_some_and(|(decl, _)| matches!(self.program.decl(decl).name.as_str(), "==" | "!=" | "~="))
            && step.operands.iter().any(|&operand| self.is_literal(operand))
    }

    /// The `String` constants of the struct that the step makes, and whether each gets a literal.
    fn string_fields(&self, step: Step<'a>) -> Vec<(DeclId, bool)> {
        let program = self.program;
        let made = step
            .result
            .filter(|_| step.op == Some(&Op::Aggregate))
            .and_then(|it| self.function.type_of(it).as_nominal());
        let fields =
            made.map_or(&[][..], |(decl, _)| program.stored_properties(decl)).iter().zip(step.operands);
        let is_constant_string = |&(&field, &value): &(&DeclId, &Value)| {
            self.function.type_of(value) == program.string_type()
                && program.decl(field).storage().is_some_and(|it| it.is_let)
        };
        fields.filter(is_constant_string).map(|(&field, &value)| (field, self.is_literal(value))).collect()
    }
}

fn called<'a>(step: Step<'a>) -> Option<(DeclId, &'a [Type])> {
    let Callee::Symbol(call) = step.callee? else { return None };
    let Symbol::Decl(decl, _) = call.instance.symbol else { return None };
    Some((decl, &call.instance.args))
}

impl Build<'_> {
    pub(crate) fn advice(&self, step: Step<'_>, cost: Cost, hints: &Hints) -> Option<String> {
        let type_of = |value: Option<Value>| value.map(|value| step.function.type_of(value));
        match (cost, step.callee) {
            (Cost::Allocation, None) if step.op == Some(&Op::AllocObject) => {
                self.struct_for_class(type_of(step.result)?)
            }
            (Cost::ExistentialBox, _) => self.generic_for_existential(type_of(step.result)?),
            (Cost::WitnessCall, Some(&Callee::Table(slot))) => {
                let receiver = self.module.slots[slot].receiver as usize;
                self.generic_for_existential(type_of(step.operands.get(receiver).copied())?)
            }
            (Cost::VtableCall, Some(&Callee::Table(slot))) => {
                let slot = &self.module.slots[slot];
                let Table::Class(class) = slot.table else { return None };
                let is_own = self.user_decl(class).is_some() && self.implementers(slot).len() == 1;
                is_own.then(|| {
                    format!("mark {} or this member `final`, or make the class `private`", self.name(class))
                })
            }
            (Cost::SharedGenericCall, _) => {
                let decl = self.callee_decl(step).filter(|&decl| self.is_hidden_in_module(decl))?;
                Some(format!("mark {} `@inlinable`", self.decl_name(decl)))
            }
            (Cost::Retain, None) => self.cheaper_copy(type_of(step.operands.first().copied())?, hints),
            _ => None,
        }
    }

    fn user_decl(&self, ty: Type) -> Option<DeclId> {
        ty.as_nominal().map(|(decl, _)| decl).filter(|&decl| !self.program.is_library(decl))
    }

    /// Not for a class that is part of a hierarchy, has a `deinit`, or refers to itself.
    fn struct_for_class(&self, class: Type) -> Option<String> {
        let program = self.program;
        let decl = self.user_decl(class)?;
        let has_relatives = program.superclass(class, None).is_some()
            || self.module.classes.keys().any(|&other| program.superclass(other, None) == Some(class));
        let is_linked = program
            .field_types(class, None)
            .iter()
            .any(|&field| mentions(field, class, &mut FxHashSet::default()));
        (!has_relatives && !is_linked && program.deinitializer(decl).is_none())
            .then(|| format!("make {} a struct, if nothing relies on sharing one instance", self.name(class)))
    }

    fn generic_for_existential(&self, ty: Type) -> Option<String> {
        let protocols = &ty.as_existential()?.protocols;
        protocols.iter().any(|&protocol| !self.program.is_library(protocol)).then(|| {
            format!(
                "use a generic parameter for the {} parameter or field, where it holds one type at a time",
                self.name(ty)
            )
        })
    }

    fn cheaper_copy(&self, ty: Type, hints: &Hints) -> Option<String> {
        let decl =
            self.user_decl(ty).filter(|&decl| matches!(self.program.decl(decl).kind, DeclKind::Struct))?;
        let is_fixed = |&&field: &&DeclId| hints.is_fixed.get(&field) == Some(&true);
        if let Some(&field) = self.program.stored_properties(decl).iter().find(is_fixed) {
            return Some(format!(
                "use an enum for {}, which only ever holds fixed strings",
                self.decl_name(field)
            ));
        }
        let references = self.layouts.anatomy(ty).references;
        (references >= MANY_REFERENCES).then(|| {
            format!(
                "each copy of {} retains {references} references: keep them in one class, or use fewer",
                self.name(ty)
            )
        })
    }
}

fn mentions(ty: Type, wanted: Type, seen: &mut FxHashSet<Type>) -> bool {
    let mut is_found = ty == wanted;
    if seen.insert(ty) {
        ty.for_each_child(&mut |child| is_found |= mentions(child, wanted, seen));
    }
    is_found
}
