//! Finds what `main` reaches in a closed world, and fills the module's tables with just that.
//!
//! A table entry is reached when both a call through its slot is, and its type flows into the receiver's.
//! Specialization makes functions as they are asked for; later the same search picks from those that exist.

use std::collections::VecDeque;

use apus_sil::{
    Builtin, Callee, Function, FunctionId, Global, Inst, Module, Op, SlotId, Table, Value, unknown_type,
};
use apus_types::{DeclId, DeclKind, Program, Type, TypeKind, Types};
use cranelift_entity::EntitySet;
use rustc_hash::FxHashMap;

use super::type_flow::{Sink, TypeFlow};
use crate::transform::casts::{are_like_collections, class_of, fits, is_container, is_subclass};

/// Where the parts of a module come from. `None` is for what cannot be had.
pub trait Supplier {
    fn module(&mut self) -> &mut Module;
    fn function(&mut self, id: FunctionId) -> Option<Function>;
    fn entry(&mut self, slot: SlotId, ty: Type) -> Option<FunctionId>;
    fn destructor(&mut self, class: Type) -> Option<FunctionId>;
    fn global(&mut self, variable: DeclId, ty: Type) -> Option<Global>;
    fn cast_hook(&mut self) -> Option<FunctionId>;

    /// Asked whenever the search has nothing left to do.
    fn more_requests(&mut self) -> Vec<Request> {
        Vec::new()
    }
}

/// What shared code needs, which its instructions no longer show.
pub enum Request {
    Function(FunctionId),
    /// It may put any type into this existential, or make objects of any instance of this class.
    Open(Type),
    CastHook,
}

/// A type that conforms to one of these is never printed from its fields.
const PRINTING_PROTOCOLS: [&str; 3] =
    ["CustomStringConvertible", "CustomDebugStringConvertible", "TextOutputStreamable"];

/// Only `Mirror` calls this, and it reads the fields of every type that has no children of the library's choosing.
const MIRROR_FUNCTION: &str = "apus_copy_field";

/// How often reflection follows a field whose type is deeper than all on the way to it. A nested data type has no
/// end of them, and the values that go further are made by shared code.
const REFLECTION_GROWTH_LIMIT: u32 = 6;

/// The way by which reflection came to a type.
#[derive(Clone, Copy)]
struct Growth {
    steps: u32,
    greatest_depth: u32,
}

/// The supplier's module starts with its `main`, and no bodies, entries or types.
pub fn fill_module(supplier: &mut dyn Supplier, program: &dyn Program) {
    let main = supplier.module().main;
    let mut search = Search {
        supplier,
        program,
        flow: TypeFlow::new(program),
        reached: EntitySet::new(),
        unvisited: VecDeque::new(),
        growth: FxHashMap::default(),
    };
    search.reach(main);
    loop {
        if let Some(id) = search.unvisited.pop_front() {
            let function = search.supplier.function(id);
            function.iter().for_each(|function| search.visit(function));
            search.supplier.module().functions[id] = function;
        } else if let Some((ty, sink)) = search.flow.next_arrival() {
            search.arrive(ty, sink);
        } else {
            let requests = search.supplier.more_requests();
            if requests.is_empty() {
                return;
            }
            requests.into_iter().for_each(|request| search.grant(request));
        }
    }
}

struct Search<'a> {
    supplier: &'a mut dyn Supplier,
    program: &'a dyn Program,
    flow: TypeFlow<'a>,
    reached: EntitySet<FunctionId>,
    unvisited: VecDeque<FunctionId>,
    growth: FxHashMap<Type, Growth>,
}

/// `Any.Type`.
fn any_type() -> Type {
    Type::new(TypeKind::ExistentialMetatype(Type::any()))
}

/// The types of a function's values, seen through upcasts.
struct NarrowTypes<'f> {
    function: &'f Function,
    narrowed: FxHashMap<Value, Type>,
}

impl NarrowTypes<'_> {
    fn of(&self, value: Value) -> Type {
        self.narrowed.get(&value).copied().unwrap_or_else(|| self.function.type_of(value))
    }
}

impl Search<'_> {
    fn reach(&mut self, function: Option<FunctionId>) -> Option<FunctionId> {
        self.unvisited.extend(function.filter(|&id| self.reached.insert(id)));
        function
    }

    fn grant(&mut self, request: Request) {
        match request {
            Request::Function(id) => drop(self.reach(Some(id))),
            Request::Open(holder) => {
                self.look_up_conformances(holder);
                if holder.is_concrete() && !is_container(holder) {
                    self.make_metatype(holder.metatype());
                } else {
                    self.flow.open(holder);
                }
            }
            Request::CastHook => {
                self.box_values();
                self.cast_in_library(unknown_type());
                self.flow.open(any_type());
            }
        }
    }

    fn visit(&mut self, function: &Function) {
        let mut types = NarrowTypes { function, narrowed: FxHashMap::default() };
        for block in function.reverse_postorder() {
            let block = &function.blocks[block];
            for inst in &block.insts {
                self.visit_inst(inst, &mut types);
                self.visit_call(inst.op.callee(), &inst.operands, &types);
            }
            self.visit_call(block.terminator.callee(), &block.terminator.operands, &types);
        }
    }

    fn visit_call(&mut self, callee: Option<&Callee>, operands: &[Value], types: &NarrowTypes<'_>) {
        match callee {
            Some(&Callee::Function(id)) => drop(self.reach(Some(id))),
            Some(Callee::External(name)) if *name == MIRROR_FUNCTION => {
                self.flow.send(Type::any(), Sink::Mirror)
            }
            Some(&Callee::Table(slot)) if self.supplier.module().slots[slot].table != Table::Shared => {
                let receiver = operands[self.supplier.module().slots[slot].receiver as usize];
                self.flow.send(types.of(receiver), Sink::Dispatch(slot));
            }
            _ => {}
        }
    }

    fn visit_inst(&mut self, inst: &Inst, types: &mut NarrowTypes<'_>) {
        let function = types.function;
        let operand = || types.of(inst.operands[0]);
        let result = || function.type_of(inst.results[0]);
        match inst.op {
            Op::Metatype => self.make_metatype(result()),
            Op::AllocObject | Op::Builtin(Builtin::AllocateWithTail, _) => {
                self.flow.send(operand(), Sink::Allocate)
            }
            Op::GlobalAddress(variable) => self.use_global(variable, result()),
            Op::InitializeGlobal(variable) => {
                self.use_global(variable, self.program.instantiate(self.program.stored_type(variable), &[]))
            }
            Op::MakeExistential => {
                if is_container(operand()) {
                    self.look_up_conformances(result());
                }
                self.flow.send(operand(), Sink::Erase(result()));
            }
            Op::TypeOf | Op::Builtin(Builtin::DynamicType, _) if is_container(result()) => {
                self.flow.send(operand(), Sink::TypeOf(result()));
            }
            Op::TypeOf if class_of(self.program, result()).is_none() => {
                self.flow.send(operand(), Sink::TypeOf(any_type()));
            }
            Op::Builtin(Builtin::Child, _) => self.flow.send(operand(), Sink::Print),
            Op::Cast { .. } => self.cast(operand(), result()),
            Op::Copy | Op::Reinterpret
                if operand() != result() && is_subclass(self.program, operand(), result()) =>
            {
                types.narrowed.insert(inst.results[0], operand());
            }
            Op::Reinterpret | Op::Builtin(Builtin::BitCast | Builtin::CastReference, _)
                if is_container(self.without_optionals(result())) =>
            {
                self.cast(operand(), result());
            }
            _ => {}
        }
    }

    fn use_global(&mut self, variable: DeclId, ty: Type) {
        if !self.supplier.module().globals.contains_key(&variable)
            && let Some(global) = self.supplier.global(variable, ty)
        {
            self.reach(global.initializer);
            self.supplier.module().globals.insert(variable, global);
        }
    }

    fn make_metatype(&mut self, metatype: Type) {
        let Some(class) = class_of(self.program, metatype) else { return };
        if !self.supplier.module().classes.contains_key(&class) {
            self.supplier.module().classes.insert(class, None);
            self.program
                .ancestors(class, None)
                .for_each(|base| self.flow.add_member(base.metatype(), metatype));
        }
    }

    fn without_optionals(&self, ty: Type) -> Type {
        self.program.wrapped_type(ty).map_or(ty, |wrapped| self.without_optionals(wrapped))
    }

    fn look_up_conformances(&mut self, container: Type) {
        if let Some(existential) = container.instance_type().unwrap_or(container).as_existential() {
            self.supplier.module().cast_protocols.extend(&existential.protocols);
        }
    }

    fn cast(&mut self, source: Type, target: Type) {
        let target = self.without_optionals(target);
        self.look_up_conformances(target);
        self.flow.send(source, Sink::Cast(target));
    }

    /// `ty` is the exact type of a value, or stands for all those that only shared code knows.
    fn arrive(&mut self, ty: Type, sink: Sink) {
        match sink {
            Sink::Erase(container) | Sink::TypeOf(container) if ty.has_param() => {
                self.flow.add_member(container, ty)
            }
            Sink::Print | Sink::Mirror | Sink::Allocate if ty.has_param() => {}
            Sink::Cast(target) if ty.has_param() => self.cast_unknown(target),
            Sink::Erase(container) => self.erase(ty, container),
            // Erasing the type of every erased value would never end. No witness tells such types apart.
            Sink::TypeOf(_) if ty.instance_type().and_then(Type::instance_type).is_some() => {}
            Sink::TypeOf(container) => self.erase(ty.metatype(), container),
            Sink::Cast(target) => self.arrive_at_cast(ty, target),
            Sink::Print if self.is_printed_from_fields(ty) => self.reflect(ty),
            Sink::Mirror if !self.conforms(ty, "_LibraryReflectable") => self.reflect(ty),
            Sink::Print | Sink::Mirror => {}
            Sink::Allocate => {
                let Some(class) = ty.instance_type() else { return };
                let destructor = self.supplier.destructor(class);
                self.reach(destructor);
                self.supplier.module().classes.insert(class, destructor);
                self.program.ancestors(class, None).for_each(|base| self.flow.add_member(base, class));
            }
            Sink::Dispatch(slot) => {
                let declared = &self.supplier.module().slots[slot];
                let takes_type =
                    declared.signature.params[declared.receiver as usize].ty.instance_type().is_some();
                let ty = ty.instance_type().filter(|_| takes_type).unwrap_or(ty);
                if !declared.entries.contains_key(&ty)
                    && let Some(entry) = self.supplier.entry(slot, ty)
                {
                    self.reach(Some(entry));
                    self.supplier.module().slots[slot].entries.insert(ty, entry);
                }
            }
        }
    }

    fn erase(&mut self, ty: Type, container: Type) {
        let is_of_types = matches!(container.kind(), TypeKind::ExistentialMetatype(_));
        self.supplier.module().dynamic_types.insert(ty.instance_type().filter(|_| is_of_types).unwrap_or(ty));
        self.flow.add_member(container, ty);
    }

    /// Follows the runtime's casts: through optionals, into tuples, and to the library for the rest.
    fn arrive_at_cast(&mut self, ty: Type, target: Type) {
        let program = self.program;
        if let Some(wrapped) = program.wrapped_type(ty) {
            self.cast(wrapped, target);
        }
        if ty == target {
            return;
        }
        if fits(program, ty, target) {
            self.erase(ty, target);
        } else if target == Type::any_object() {
            self.box_values();
            self.erase(ty, target);
        } else if let (Some(elements), Some(targets)) = (ty.as_tuple(), target.as_tuple()) {
            elements.iter().zip(targets).for_each(|(element, target)| self.cast(element.ty, target.ty));
        } else if program.stands_for_other_types(ty)
            && !(program.is_class(ty) && program.wraps_other_types(target))
        {
            self.cast_in_library(ty);
            self.cast(Type::any(), target);
        } else if program.wraps_other_types(target) || are_like_collections(program, ty, target) {
            self.cast_in_library(ty);
            self.erase(target.metatype(), any_type());
        }
    }

    fn box_values(&mut self) {
        self.supplier.module().dynamic_types.insert(self.program.value_box_class());
    }

    fn cast_unknown(&mut self, target: Type) {
        if target == Type::any_object() {
            self.box_values();
        }
        if is_container(target) {
            self.flow.add_member(target, unknown_type());
        } else if let Some(elements) = target.as_tuple() {
            elements.iter().for_each(|element| self.cast(unknown_type(), element.ty));
        } else if self.program.wraps_other_types(target) || are_like_collections(self.program, target, target)
        {
            self.cast_in_library(unknown_type());
            self.erase(target.metatype(), any_type());
        }
    }

    fn cast_in_library(&mut self, source: Type) {
        let hook = self.supplier.cast_hook();
        self.supplier.module().cast_hook = self.reach(hook);
        self.arrive(source, Sink::Erase(Type::any()));
    }

    fn conforms(&self, ty: Type, protocol: &str) -> bool {
        self.program.library_decl(protocol).is_some_and(|protocol| self.program.conforms(ty, protocol, None))
    }

    /// Optionals are always taken apart: a cast to a printing protocol would look through them.
    fn is_printed_from_fields(&self, ty: Type) -> bool {
        self.program.wrapped_type(ty).is_some()
            || !self.program.is_class(ty)
                && !PRINTING_PROTOCOLS.iter().any(|protocol| self.conforms(ty, protocol))
    }

    fn reflect(&mut self, ty: Type) {
        let growth = self.growth.get(&ty).copied().unwrap_or(Growth { steps: 0, greatest_depth: ty.depth() });
        let has_fields = ty.as_tuple().is_some() || ty.as_nominal().is_some();
        if !has_fields || growth.steps > REFLECTION_GROWTH_LIMIT {
            return;
        }
        for ty in self.program.ancestors(ty, None) {
            self.supplier.module().reflected_types.insert(ty);
            for part in self.reflected_parts(ty) {
                let part = match part.kind() {
                    TypeKind::Box(content) | TypeKind::Reference { strong: content, .. } => *content,
                    _ => part,
                };
                let steps = growth.steps + u32::from(part.depth() > growth.greatest_depth);
                self.note_growth(
                    part,
                    Growth { steps, greatest_depth: growth.greatest_depth.max(part.depth()) },
                );
                self.supplier.module().dynamic_types.insert(part);
                self.flow.send(part, Sink::Erase(Type::any()));
            }
        }
    }

    fn reflected_parts(&self, ty: Type) -> Types {
        let program = self.program;
        match ty.as_nominal() {
            Some((decl, _)) if matches!(program.decl(decl).kind, DeclKind::Enum) => {
                let cases = 0..program.enum_cases(decl).len() as u32;
                cases.filter_map(|case| program.reflected_payload(ty, case, None)).collect()
            }
            _ => program.field_types(ty, None),
        }
    }

    /// The types inside `ty` are as far along as it is: casts and the library take values apart too.
    fn note_growth(&mut self, ty: Type, growth: Growth) {
        if ty.depth() > 0 && !self.growth.contains_key(&ty) {
            self.growth.insert(ty, growth);
            ty.for_each_child(&mut |child| self.note_growth(child, growth));
        }
    }
}
