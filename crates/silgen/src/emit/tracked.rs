//! Variables that get their values after they are declared, `self` in an initializer among them.

use apus_sil::{Op, Ownership, Value};
use apus_types::tree::{Dispatch, ExprId, ExprKind, LocalId};
use apus_types::{DeclId, TupleElement};

use super::Emitter;
use crate::checks::initialization::{Element, Elements, Event, EventKind, Requirement, Subject};
use crate::derived::is_expansion;
use crate::facts::is_struct_field;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Root {
    Local(LocalId),
    Global(DeclId),
    /// A stored property of `self`.
    Field(DeclId),
    Loan(LocalId),
    Yield,
}

/// A tracked variable, or a part of one that can be initialized by itself.
#[derive(Clone)]
pub(super) struct Part {
    /// Its address, or the object whose properties it stands for.
    pub value: Option<Value>,
    pub elements: Elements,
    pub is_constant: bool,
    pub can_move: bool,
    /// Those of a tuple, or of a noncopyable struct.
    pub children: Vec<Part>,
    /// The address of a Bool that assignments set, for other functions to check.
    pub flag: Option<Value>,
}

impl Part {
    pub fn new(value: Option<Value>, elements: Elements, is_constant: bool) -> Part {
        Part { value, elements, is_constant, can_move: false, children: Vec::new(), flag: None }
    }

    pub fn movable(self) -> Part {
        Part { can_move: true, children: self.children.into_iter().map(Part::movable).collect(), ..self }
    }
}

impl Emitter<'_> {
    /// Makes elements for the memory at `address`: one for each part that can have a value by itself.
    pub(super) fn divide(&mut self, name: &str, address: Value, is_constant: bool) -> Part {
        let ty = self.type_of(address);
        match (ty.as_tuple(), ty.as_nominal()) {
            (Some(tuple @ [_, _, ..]), _) if !tuple.iter().any(|element| is_expansion(element.ty)) => {
                let label = |(index, element): (usize, &TupleElement)| {
                    element.label.map_or_else(|| index.to_string(), |label| label.to_string())
                };
                self.divide_by(name, tuple.iter().enumerate().map(label).collect(), address, is_constant)
            }
            (_, Some((decl, _)))
                if self.can_take_apart(ty) && !self.program.stored_properties(decl).is_empty() =>
            {
                self.divide_struct(name, address, is_constant)
            }
            _ => self.indivisible(Subject::Named(name.to_owned()), Some(address), is_constant),
        }
    }

    pub(super) fn divide_struct(&mut self, name: &str, address: Value, is_constant: bool) -> Part {
        let program = self.program;
        let fields =
            self.type_of(address).as_nominal().map_or(&[][..], |(decl, _)| program.stored_properties(decl));
        let labels = fields.iter().map(|&field| program.decl(field).name.to_string()).collect();
        self.divide_by(name, labels, address, is_constant)
    }

    fn divide_by(&mut self, name: &str, labels: Vec<String>, address: Value, is_constant: bool) -> Part {
        let first = self.tracking.elements.len();
        let types = self.program.field_types(self.type_of(address), self.environment());
        let mut children = Vec::new();
        for ((index, label), ty) in (0..).zip(labels).zip(types) {
            let inner = self.build().address(Op::ElementAddress(index), &[address], ty);
            children.push(self.divide(&format!("{name}.{label}"), inner, is_constant));
        }
        Part { children, ..Part::new(Some(address), first..self.tracking.elements.len(), is_constant) }
    }

    pub(super) fn indivisible(
        &mut self,
        subject: Subject,
        address: Option<Value>,
        is_constant: bool,
    ) -> Part {
        let element = self.tracking.elements.len();
        let to_destroy = address.filter(|&address| !self.is_trivial(address));
        self.tracking.elements.push(Element { subject, to_destroy, is_ever_moved: false });
        Part::new(address, element..element + 1, is_constant)
    }

    /// From here on the part has no value.
    pub(super) fn track(&mut self, root: Root, part: Part) -> Elements {
        let elements = part.elements.clone();
        self.record(elements.clone(), EventKind::Declare);
        self.tracked.insert(root, part);
        elements
    }

    pub(super) fn tracked_part(&self, expr: ExprId) -> Option<&Part> {
        if self.tracked.is_empty() {
            return None;
        }
        match &self.body.exprs[expr].kind {
            &ExprKind::Local(local) => self.tracked.get(&Root::Local(local)),
            &ExprKind::TupleElement(base, index) => self.tracked_part(base)?.children.get(index as usize),
            ExprKind::Storage(used) => {
                let storage = self.generator.storage(used.decl);
                if storage.is_lazy || (storage.has_observers() && used.dispatch != Dispatch::Direct) {
                    return None;
                }
                match used.receiver {
                    None => self.tracked.get(&Root::Global(used.decl)),
                    Some(receiver)
                        if self.is_self(receiver) && self.tracked.contains_key(&Root::Field(used.decl)) =>
                    {
                        self.tracked.get(&Root::Field(used.decl))
                    }
                    Some(receiver) if is_struct_field(self.program, used) => self
                        .tracked_part(receiver)?
                        .children
                        .get(self.generator.field_position(used.decl) as usize),
                    Some(_) => None,
                }
            }
            _ => None,
        }
    }

    pub(super) fn is_self(&self, expr: ExprId) -> bool {
        matches!(self.body.exprs[expr].kind, ExprKind::Local(local) if self.receiver() == Some(local))
    }

    pub(super) fn receiver(&self) -> Option<LocalId> {
        self.body.closures.get(self.closure)?.receiver
    }

    pub(super) fn record(&mut self, elements: Elements, kind: EventKind) {
        if self.is_reachable() {
            let position = self.function.blocks[self.block].insts.len();
            self.tracking.record(self.block, Event { position, span: self.span, elements, kind });
        }
    }

    pub(super) fn require(&mut self, root: Root, requirement: Requirement) {
        if let Some(part) = self.tracked.get(&root) {
            self.record(part.elements.clone(), EventKind::Require(requirement));
        }
    }

    /// Consumes `value`.
    pub(super) fn assign_tracked(&mut self, part: &Part, value: Value) {
        self.end_loans(part);
        let store = part.value.map(|address| (self.stored_form(value, self.type_of(address)), address));
        self.record(part.elements.clone(), EventKind::Assign { store, only_once: part.is_constant });
        part.flag.into_iter().for_each(|flag| self.set_flag(flag));
    }

    /// Marks a step that must be taken exactly once.
    pub(super) fn take_step(&mut self, elements: Elements) {
        self.record(elements, EventKind::Assign { store: None, only_once: true });
    }

    /// A Bool: whether all the elements have values.
    pub(super) fn is_initialized(&mut self, elements: Elements) -> Value {
        self.ask(elements, EventKind::Query)
    }

    pub(super) fn ask(&mut self, elements: Elements, question: fn(Value) -> EventKind) -> Value {
        let answer = self.function.add_value(self.program.bool_type(), Ownership::Owned);
        self.record(elements, question(answer));
        answer
    }

    pub(super) fn destroy_tracked_box(&mut self, elements: Elements, cell: Value) {
        let is_complete = self.is_initialized(elements.clone());
        self.destroy_or_free(cell, is_complete, |this| this.record(elements, EventKind::Destroy));
    }
}
