//! Function values: code, and a context that holds the captures.
//!
//! The code is an adapter that loads the captures and calls the function. Captures without a size need no
//! context, and a single captured object is the context itself.

use std::rc::Rc;

use apus_layout::WORD;
use apus_lir::{self as lir, Likelihood};
use apus_sil as sil;
use apus_types::Type;

use crate::context::{Context, Helper};
use crate::convention::signature_of;
use crate::emitter::Emitter;
use crate::objects::Placement;
use crate::regions::Memory;
use crate::repr::{Cell, PartKind, Repr};
use crate::suspension::with_suspension;
use crate::values::Lowered;

/// A function with `signature`, then a context, that calls `callee` with its arguments and the captures.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Adapter {
    pub callee: sil::Callee,
    pub signature: sil::Signature,
    pub captures: Vec<Capture>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Capture {
    pub ty: Type,
    pub is_address: bool,
}

enum Storage {
    Nothing,
    /// The context is the capture at this position, and the others have no size.
    Itself(usize),
    Cell(Cell),
}

impl Context<'_> {
    fn stored_types(&self, captures: &[Capture]) -> Vec<Type> {
        let pointer = self.program.library_type("UnsafeRawPointer", &[]);
        captures.iter().map(|capture| if capture.is_address { pointer } else { capture.ty }).collect()
    }

    fn storage(&self, captures: &[Capture]) -> Storage {
        if captures.is_empty() {
            return Storage::Nothing;
        }
        let cell = self.layouts.cell_of(self.stored_types(captures));
        let is_context = |repr: &Repr| {
            let is_counted = |kind| matches!(kind, PartKind::Object | PartKind::MaybeObject);
            repr.layout.size == WORD && repr.parts.first().is_some_and(|part| is_counted(part.kind))
        };
        let mut sized = cell.fields.iter().enumerate().filter(|(_, field)| field.repr.layout.size > 0);
        match (sized.next(), sized.next()) {
            (None, _) => Storage::Nothing,
            (Some((index, only)), None) if is_context(&only.repr) => Storage::Itself(index),
            _ => Storage::Cell(cell),
        }
    }

    /// The code that `adapter` describes, which is the callee itself wherever that will do.
    pub fn entry_point(&mut self, adapter: Adapter) -> lir::FunctionId {
        let storage = self.storage(&adapter.captures);
        let convention = self.convention(&adapter.signature);
        if let (sil::Callee::Function(id), Storage::Nothing) = (&adapter.callee, &storage)
            && self.sil.function(*id).signature.throws == adapter.signature.throws
        {
            return self.function(*id);
        }
        let convention =
            if matches!(storage, Storage::Nothing) { convention } else { convention.with_context() };
        let declare = |cx: &Context| {
            let name = match &adapter.callee {
                sil::Callee::Function(id) => &cx.sil.function(*id).name,
                sil::Callee::Table(slot) => &cx.sil.slots[*slot].name,
                _ => "function",
            };
            let signature = with_suspension(convention.signature.clone(), cx.suspension.of(&adapter.callee));
            let only_forwards = matches!(adapter.callee, sil::Callee::Function(id)
                if cx.convention(&cx.sil.function(id).signature).signature.results == convention.signature.results
                    && cx.sil.function(id).signature.throws == adapter.signature.throws);
            lir::Function::new(format!("entry of {name}"), signature)
                .with_attributes(lir::Attributes { only_forwards, ..Default::default() })
        };
        self.helper(Helper::Adapter(adapter.clone()), declare, |e| {
            let (mut operands, exit) = e.enter(&convention);
            operands.extend(e.load_captures(&adapter.captures, &storage));
            if let sil::Callee::External(name) = adapter.callee {
                let operands: Vec<_> =
                    operands.into_iter().map(|value| (value, sil::Ownership::Borrowed)).collect();
                let result = e.call_external(&name, &operands, adapter.signature.result);
                return e.return_value(&exit, &result);
            }
            let outcome = e.call(&adapter.callee, &operands, exit.result_address);
            if let Some((threw, error)) = &outcome.thrown {
                e.when(Likelihood::Unlikely, *threw, |e| e.throw(&exit, error));
            }
            e.return_value(&exit, &outcome.result);
        })
    }
}

impl Emitter<'_, '_> {
    pub fn make_closure(
        &mut self,
        ty: Type,
        callee: &sil::Callee,
        operands: &[(Lowered, sil::Ownership)],
        placement: Placement,
    ) -> Lowered {
        let capture = |(value, ownership): &(Lowered, _)| Capture {
            ty: value.repr.ty,
            is_address: *ownership == sil::Ownership::Address,
        };
        let captures: Vec<Capture> = operands.iter().map(capture).collect();
        let context = match self.cx.storage(&captures) {
            Storage::Nothing => self.b.null(),
            Storage::Itself(index) => self.pointer(&operands[index].0),
            Storage::Cell(cell) => {
                let context = self.allocate_cell(&cell, placement);
                for ((field, capture), (value, _)) in cell.fields.iter().zip(&captures).zip(operands) {
                    let place = self.interior(context, field.offset, Memory::ClosureContext);
                    if capture.is_address {
                        let address = self.address(value);
                        self.store_scalar(address, place, 0, WORD as u32);
                    } else {
                        self.store(value, place);
                    }
                }
                context
            }
        };
        let signature = signature_of(ty.as_function().expect("a closure has a function type"));
        let code = self.cx.entry_point(Adapter { callee: callee.clone(), signature, captures });
        let family = self.cx.closure_family(ty);
        self.cx.lir.add_member(family, code);
        let code = self.b.address_of(code);
        self.combine(self.repr(ty), &[(0, code), (WORD, context)], true)
    }

    fn load_captures(&mut self, captures: &[Capture], storage: &Storage) -> Vec<Lowered> {
        let context = self.b.params().last().copied();
        let load = |(index, capture): (usize, &Capture)| {
            let repr = self.repr(capture.ty);
            match (storage, context) {
                (&Storage::Itself(own), Some(context)) if own == index => {
                    self.combine(repr, &[(0, context)], true)
                }
                (Storage::Cell(cell), Some(context)) => {
                    let field = &cell.fields[index];
                    let place = self.interior(context, field.offset, Memory::ClosureContext);
                    let stored = Lowered::at(Rc::clone(&field.repr), place);
                    if capture.is_address { Lowered::at(repr, self.scalar(&stored)) } else { stored }
                }
                _ => self.undefined(repr),
            }
        };
        captures.iter().enumerate().map(load).collect()
    }
}
