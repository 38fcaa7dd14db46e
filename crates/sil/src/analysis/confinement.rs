//! Finds the types whose objects only the first thread ever counts, so that it needs no atomic instructions for them.
//!
//! Other threads enter the program through C function pointers. All that those can call is *foreign*, and so is the
//! type of every value in foreign code, with whatever destroying such a value can release or run. A type is confined
//! if it is not foreign and cannot stand for an object of a type that is.

use std::cell::RefCell;

use apus_types::{Existential, Type, TypeKind};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Shape;
use crate::{Builtin, Callee, Function, FunctionId, Inst, Module, Op, TypeFacts};

/// Boxes can nest a type inside itself without end.
const DEPTH_LIMIT: u32 = 32;

struct Closure<'m> {
    callee: &'m Callee,
    captures: Vec<Type>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum Foreign {
    Function(FunctionId),
    Type(Type),
    /// The contexts of the closures of this shape.
    Contexts(Shape),
    /// The code of the closures of this shape.
    Calls(Shape),
    /// The boxes of existentials, which pass from one existential type to another.
    Boxes,
}

pub struct Confinement<'m> {
    module: &'m Module,
    facts: TypeFacts<'m>,
    closures: FxHashMap<Shape, Vec<Closure<'m>>>,
    /// The allocated classes at or under each class.
    subclasses: FxHashMap<Type, Vec<Type>>,
    /// The types that the same references are converted to or from without a check.
    aliases: FxHashMap<Type, FxHashSet<Type>>,
    foreign: FxHashSet<Foreign>,
    pending: Vec<Foreign>,
    has_foreign_objects: bool,
    answers: RefCell<FxHashMap<Type, bool>>,
}

impl<'m> Confinement<'m> {
    /// `None` if other threads may count objects of any type.
    pub fn of(module: &'m Module, facts: TypeFacts<'m>) -> Option<Self> {
        if module.is_open() {
            return None;
        }
        let mut this = Confinement {
            module,
            facts,
            closures: FxHashMap::default(),
            subclasses: FxHashMap::default(),
            aliases: FxHashMap::default(),
            foreign: FxHashSet::default(),
            pending: Vec::new(),
            has_foreign_objects: false,
            answers: RefCell::default(),
        };
        for (&class, _) in module.classes.iter().filter(|(_, destructor)| destructor.is_some()) {
            for ancestor in this.facts.program.ancestors(class, None) {
                this.subclasses.entry(ancestor).or_default().push(class);
            }
        }
        for (_, function) in module.live_functions() {
            function.insts().for_each(|inst| this.survey(function, inst));
        }
        while let Some(next) = this.pending.pop() {
            this.follow(next)?;
        }
        Some(this)
    }

    fn survey(&mut self, function: &Function, inst: &'m Inst) {
        let program = self.facts.program;
        match &inst.op {
            Op::MakeClosure { callee, .. } => {
                let ty = function.type_of(inst.results[0]);
                if self.facts.is_trivial(ty) {
                    self.add_callee(callee);
                }
                if let (&Callee::Function(id), Some(written)) = (callee, ty.as_function()) {
                    let own = &self.module.function(id).signature;
                    own.params
                        .iter()
                        .zip(&written.params)
                        .for_each(|(own, written)| self.alias(own.ty, written.ty));
                    self.alias(own.result, written.result);
                }
                let captures = inst.operands.iter().map(|&capture| function.type_of(capture)).collect();
                if let Some(shape) = Shape::of(ty, program) {
                    self.closures.entry(shape).or_default().push(Closure { callee, captures });
                }
            }
            Op::Reinterpret | Op::Builtin(Builtin::BitCast | Builtin::CastReference, _) => {
                self.alias(function.type_of(inst.operands[0]), function.type_of(inst.results[0]))
            }
            _ => {}
        }
    }

    /// Records that one value has both types, and so has whatever is reached through it.
    fn alias(&mut self, first: Type, second: Type) {
        let program = self.facts.program;
        let inherits =
            |class, base| program.is_class(class) && program.ancestors(class, None).any(|own| own == base);
        let is_plain = first == second || inherits(first, second) || inherits(second, first);
        if is_plain
            || [first, second].iter().any(|&ty| self.facts.is_trivial(ty) || ty.depth() > DEPTH_LIMIT)
            || !self.aliases.entry(first).or_default().insert(second)
        {
            return;
        }
        self.aliases.entry(second).or_default().insert(first);
        let (firsts, seconds) = (self.components(first), self.components(second));
        let is_alike = firsts.len() == seconds.len()
            && first.as_nominal().map(|(decl, _)| decl) == second.as_nominal().map(|(decl, _)| decl);
        if is_alike {
            firsts.into_iter().zip(seconds).for_each(|(first, second)| self.alias(first, second));
        } else {
            firsts.into_iter().for_each(|inner| self.alias(inner, second));
            seconds.into_iter().for_each(|inner| self.alias(first, inner));
        }
    }

    fn components(&self, ty: Type) -> Vec<Type> {
        match ty.kind() {
            TypeKind::Nominal { args, .. } if self.facts.program.is_class(ty) => args.to_vec(),
            TypeKind::Nominal { .. } | TypeKind::Tuple(_) => self.facts.parts(ty).to_vec(),
            TypeKind::Function(function) => {
                function.params.iter().map(|param| param.ty).chain([function.result]).collect()
            }
            &TypeKind::Box(content) => vec![content],
            _ => Vec::new(),
        }
    }

    fn add(&mut self, item: Foreign) {
        if !matches!(item, Foreign::Type(ty) if self.facts.is_trivial(ty))
            && self.foreign.insert(item.clone())
        {
            self.pending.push(item);
        }
    }

    fn add_callee(&mut self, callee: &Callee) {
        match *callee {
            Callee::Function(id) => self.add(Foreign::Function(id)),
            Callee::Table(slot) => {
                self.module.slots[slot].entries.values().for_each(|&entry| self.add(Foreign::Function(entry)))
            }
            Callee::Value | Callee::External(_) | Callee::Symbol(_) => {}
        }
    }

    fn follow(&mut self, item: Foreign) -> Option<()> {
        let closures = |shape| self.closures.get(shape).into_iter().flatten();
        match &item {
            &Foreign::Function(id) => self.follow_function(self.module.function(id)),
            &Foreign::Type(ty) => return self.follow_type(ty),
            Foreign::Contexts(shape) => {
                let captures: Vec<Type> =
                    closures(shape).flat_map(|closure| closure.captures.iter().copied()).collect();
                captures.into_iter().for_each(|capture| self.add(Foreign::Type(capture)));
            }
            Foreign::Calls(shape) => {
                let callees: Vec<&Callee> = closures(shape).map(|closure| closure.callee).collect();
                callees.into_iter().for_each(|callee| self.add_callee(callee));
            }
            Foreign::Boxes => {}
        }
        Some(())
    }

    fn follow_function(&mut self, function: &Function) {
        for block in function.reverse_postorder() {
            let block = &function.blocks[block];
            let values = block.insts.iter().flat_map(|inst| &inst.results).chain(&block.params);
            values.for_each(|&value| self.add(Foreign::Type(function.type_of(value))));
            let mut calls =
                Vec::from_iter(block.terminator.callee().map(|callee| (callee, &block.terminator.operands)));
            for inst in &block.insts {
                let runs = match &inst.op {
                    Op::Call(callee) | Op::BeginCall(callee) => {
                        calls.push((callee, &inst.operands));
                        None
                    }
                    Op::InitializeGlobal(global) => self.module.globals[global].initializer,
                    Op::Cast { .. } => self.module.cast_hook,
                    _ => None,
                };
                runs.into_iter().for_each(|id| self.add(Foreign::Function(id)));
            }
            for (callee, operands) in calls {
                self.add_callee(callee);
                let called = match callee {
                    Callee::Value => &operands[operands.len() - 1..],
                    Callee::External(_) => &operands[..],
                    _ => &[],
                };
                let program = self.facts.program;
                let shapes = called.iter().filter_map(|&value| Shape::of(function.type_of(value), program));
                shapes.for_each(|shape| self.add(Foreign::Calls(shape)));
            }
        }
    }

    fn follow_type(&mut self, ty: Type) -> Option<()> {
        self.has_foreign_objects = true;
        let aliases: Vec<Type> = self.aliases.get(&ty).into_iter().flatten().copied().collect();
        for held in self.held_types(ty)?.into_iter().chain(aliases) {
            self.add(Foreign::Type(held));
        }
        match ty.kind() {
            TypeKind::Function(_) => {
                let shape = Shape::of(ty, self.facts.program)?;
                self.add(Foreign::Contexts(shape));
            }
            TypeKind::Existential(_) => self.add(Foreign::Boxes),
            &TypeKind::Box(held) | &TypeKind::Reference { strong: held, .. } => self.add(Foreign::Type(held)),
            _ => {
                let destructor = self.module.classes.get(&ty).copied().flatten();
                destructor.into_iter().for_each(|id| self.add(Foreign::Function(id)));
            }
        }
        Some(())
    }

    /// The types of the values that a `ty` may be, or have in its own bytes. `None` if they are not known.
    fn held_types(&self, ty: Type) -> Option<Vec<Type>> {
        let program = self.facts.program;
        Some(match ty.kind() {
            _ if ty.depth() > DEPTH_LIMIT => return None,
            // Casts and reflection can put anything in these.
            TypeKind::Existential(Existential { protocols, .. }) if protocols.is_empty() => return None,
            TypeKind::Existential(Existential { protocols, .. }) => {
                let fits =
                    |&held: &Type| protocols.iter().all(|&protocol| program.conforms(held, protocol, None));
                self.module
                    .dynamic_types
                    .iter()
                    .copied()
                    .filter(|held| held.as_existential().is_none())
                    .filter(fits)
                    .collect()
            }
            TypeKind::Nominal { .. } if program.is_class(ty) => {
                self.subclasses.get(&ty).cloned().unwrap_or_default()
            }
            TypeKind::Nominal { .. } | TypeKind::Tuple(_) => self.facts.parts(ty).to_vec(),
            _ => Vec::new(),
        })
    }

    /// Whether no other thread counts any object that copying a `ty` retains.
    pub fn is_confined(&self, ty: Type) -> bool {
        if !self.has_foreign_objects {
            return true;
        }
        if let Some(&known) = self.answers.borrow().get(&ty) {
            return known;
        }
        let (mut seen, mut pending) = (FxHashSet::from_iter([ty]), vec![ty]);
        while let Some(next) = pending.pop() {
            let Some(others) = self.stands_for(next) else {
                self.answers.borrow_mut().insert(ty, false);
                return false;
            };
            let is_new = |&other: &Type| {
                !self.facts.is_trivial(other)
                    && self.answers.borrow().get(&other) != Some(&true)
                    && seen.insert(other)
            };
            pending.extend(others.into_iter().filter(is_new));
        }
        self.answers.borrow_mut().extend(seen.into_iter().map(|confined| (confined, true)));
        true
    }

    /// The other types whose objects a `ty` may refer to directly. `None` if its own may be foreign.
    fn stands_for(&self, ty: Type) -> Option<Vec<Type>> {
        let mut others = self.held_types(ty).filter(|_| !self.foreign.contains(&Foreign::Type(ty)))?;
        others.extend(self.aliases.get(&ty).into_iter().flatten());
        match ty.kind() {
            TypeKind::Existential(_) if self.foreign.contains(&Foreign::Boxes) => return None,
            TypeKind::Function(_) => {
                let shape = Shape::of(ty, self.facts.program)?;
                // A closure that captures one reference has that for its context.
                others.extend(
                    self.closures.get(&shape).into_iter().flatten().flat_map(|closure| &closure.captures),
                );
                if self.foreign.contains(&Foreign::Contexts(shape)) {
                    return None;
                }
            }
            &TypeKind::Reference { strong, .. } => others.push(strong),
            _ => {}
        }
        Some(others)
    }
}
