//! Where local variables live, and patterns that always match.

use apus_sil::{Op, Value, Values};
use apus_source::Diagnostic;
use apus_types::tree::{ExprId, ExprKind, LocalId, LocalKind, PatternId, PatternKind};
use apus_types::{Reference, Type, TypeKind, Types};

use super::Emitter;
use super::scopes::Cleanup;
use super::tracked::Root;
use crate::facts::{Capture, Effects, stored_type};

#[derive(Clone, Copy)]
pub(super) enum Binding {
    /// Alive for the whole scope of the local.
    Value(Value),
    Memory {
        address: Value,
        cell: Option<Value>,
    },
}

impl Emitter<'_> {
    pub(super) fn let_statement(&mut self, pattern: PatternId, value: Option<ExprId>) {
        let Some(value) = value else { return self.declare_without_value(pattern) };
        match (&self.body.patterns[pattern].kind, &self.body.exprs[value].kind) {
            // A constant that names part of another needs no copy of its own.
            (&PatternKind::Bind(local), _) if self.is_plain_constant(local) && !self.is_movable(local) => {
                let value = self.lend(value, Effects::ANYTHING);
                self.bind(local, Binding::Value(value));
            }
            (PatternKind::Tuple(patterns), ExprKind::Tuple(elements)) => {
                let values = self.owned_all(elements);
                patterns.iter().zip(values).for_each(|(&pattern, value)| self.bind_pattern(pattern, value));
            }
            _ => {
                let value = self.owned(value);
                self.bind_pattern(pattern, value);
            }
        }
    }

    /// Consumes `value`.
    pub(super) fn bind_pattern(&mut self, pattern: PatternId, value: Value) {
        match &self.body.patterns[pattern].kind {
            &PatternKind::Bind(local) => self.bind_owned(local, value),
            &PatternKind::BindGlobal(variable) => self.initialize_global(variable, value),
            PatternKind::Tuple(patterns) => {
                let elements = self.destructure(value);
                patterns
                    .iter()
                    .zip(elements)
                    .for_each(|(&pattern, element)| self.bind_pattern(pattern, element));
            }
            _ => self.destroy(value),
        }
    }

    /// Whether `bind_pattern` can take it.
    pub(super) fn always_matches(&self, pattern: PatternId) -> bool {
        match &self.body.patterns[pattern].kind {
            PatternKind::Wildcard | PatternKind::Bind(_) | PatternKind::BindGlobal(_) => true,
            PatternKind::Tuple(elements) => elements.iter().all(|&element| self.always_matches(element)),
            _ => false,
        }
    }

    /// Takes an owned tuple apart.
    pub(super) fn destructure(&mut self, tuple: Value) -> Values {
        let types: Types =
            self.type_of(tuple).as_tuple().into_iter().flatten().map(|element| element.ty).collect();
        self.build().destructure(tuple, &types)
    }

    /// Turns an owned value into what a variable of type `stored` holds, which may be a weak or unowned reference.
    pub(super) fn stored_form(&mut self, value: Value, stored: Type) -> Value {
        if !matches!(stored.kind(), TypeKind::Reference { .. }) || self.type_of(value) == stored {
            return value;
        }
        let reference = self.build().owned(Op::MakeReference, &[value], stored);
        self.destroy(value);
        reference
    }

    fn is_plain_constant(&self, local: LocalId) -> bool {
        self.facts.capture(local) == Capture::Value && self.body.locals[local].reference == Reference::Strong
    }

    /// Binds a value that outlives the local.
    pub(super) fn bind_lent(&mut self, local: LocalId, value: Value) {
        let is_view = self.is_plain_constant(local) && !self.facts.locals[local].is_consumed;
        if is_view {
            self.bind(local, Binding::Value(value));
        } else {
            let copy = self.copy(value);
            self.bind_owned(local, copy);
        }
    }

    pub(super) fn bind_owned(&mut self, local: LocalId, value: Value) {
        let value = self.stored_form(value, stored_type(&self.body.locals[local]));
        let is_movable = self.is_movable(local);
        if self.facts.capture(local) == Capture::Value && !is_movable {
            self.hold(value);
            self.bind(local, Binding::Value(value));
            return;
        }
        let (address, cell) = self.allocate(local);
        self.build().store(value, address);
        match cell {
            Some(cell) => self.push_cleanup(Cleanup::Destroy(cell)),
            None if is_movable => self.track_movable(local, address),
            None if self.is_trivial(address) => {}
            None => self.push_cleanup(Cleanup::DestroyAt(address)),
        }
    }

    /// Gives the local uninitialized memory, and returns its address and its box.
    pub(super) fn allocate(&mut self, local: LocalId) -> (Value, Option<Value>) {
        let ty = stored_type(&self.body.locals[local]);
        let (address, cell) = if self.facts.capture(local) == Capture::Box {
            let cell = self.new_box(ty);
            (self.box_content(cell, ty), Some(cell))
        } else {
            (self.build().address(Op::AllocStack, &[], ty), None)
        };
        self.bind(local, Binding::Memory { address, cell });
        (address, cell)
    }

    fn new_box(&mut self, content: Type) -> Value {
        let ty = self.generator.box_type(content, self.environment());
        if ty.as_nominal().is_none() {
            return self.build().owned(Op::AllocBox, &[], ty);
        }
        let class = self.metatype(ty.metatype());
        self.build().owned(Op::AllocObject, &[class], ty)
    }

    /// The address of the variable in a box.
    pub(super) fn box_content(&mut self, cell: Value, content: Type) -> Value {
        let field =
            self.type_of(cell).as_nominal().map(|(class, _)| self.program.stored_properties(class)[0]);
        self.build().address(field.map_or(Op::BoxAddress, Op::FieldAddress), &[cell], content)
    }

    fn declare_without_value(&mut self, id: PatternId) {
        let pattern = &self.body.patterns[id];
        match &pattern.kind {
            &PatternKind::Bind(local) => {
                let (address, cell) = self.allocate(local);
                let declared = &self.body.locals[local];
                let part = self.divide(declared.name.as_str(), address, declared.kind == LocalKind::Let);
                let elements =
                    self.track(Root::Local(local), if cell.is_none() { part.movable() } else { part });
                self.push_cleanup(Cleanup::DestroyTracked(elements, cell));
            }
            &PatternKind::BindGlobal(variable) => self.declare_global(variable, pattern.ty),
            PatternKind::Tuple(elements) => {
                elements.iter().for_each(|&element| self.declare_without_value(element))
            }
            _ => {}
        }
    }

    /// A local function can be called, and so capture a variable, before that is declared.
    pub(super) fn binding(&mut self, id: LocalId) -> Binding {
        if let Some(&binding) = self.bindings.get(&id) {
            return binding;
        }
        let local = &self.body.locals[id];
        let error =
            Diagnostic::error(self.span, format!("this uses '{}' before its declaration", local.name));
        self.report(error.with_note(local.span, "it is declared here"));
        let (address, cell) = self.allocate(id);
        Binding::Memory { address, cell }
    }
}
