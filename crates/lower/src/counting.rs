//! Copies and destroys values by retaining and releasing their parts: in line where there are few, and
//! otherwise through two functions for each type.

use std::mem::offset_of;
use std::rc::Rc;

use apus_abi::{Entry, Sharing};
use apus_layout::LEAST_ADDRESS;
use apus_layout::counters::Cost;
use apus_layout::metadata::Metadata;
use apus_lir::{self as lir, Access, IntCondition, Likelihood, Signature, Value};
use apus_types::Type;
use indexmap::IndexMap;

use crate::context::{Context, Helper};
use crate::emitter::Emitter;
use crate::repr::{Part, PartKind, Repr, Scalar, Shape};
use crate::values::Lowered;

/// With more parts than this, a call is much less code.
const MOST_INLINE_PARTS: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Count {
    Retain,
    Release,
}

/// The type of the innermost field that has the byte at `offset`.
fn field_at(whole: &Repr, offset: u64) -> Type {
    let Shape::Record(fields) = &whole.shape else { return whole.ty };
    let field =
        fields.iter().find(|field| (field.offset..field.offset + field.repr.layout.size).contains(&offset));
    field.map_or(whole.ty, |field| field_at(&field.repr, offset - field.offset))
}

impl Emitter<'_, '_> {
    pub fn copy(&mut self, value: Lowered) -> Lowered {
        let copy = self.detach(value);
        self.count(Count::Retain, &copy);
        copy
    }

    pub fn destroy(&mut self, value: &Lowered) {
        self.count(Count::Release, value);
    }

    pub fn count(&mut self, count: Count, value: &Lowered) {
        let limit = if self.cx.options.optimize { MOST_INLINE_PARTS } else { 1 };
        if value.repr.parts.len() <= limit {
            self.count_parts(count, value);
        } else {
            self.call_count_helper(count, value);
        }
    }

    fn count_parts(&mut self, count: Count, value: &Lowered) {
        for &Part { offset, kind } in &value.repr.parts {
            let (retain, release) = match kind {
                PartKind::Object => (Entry::Retain, Entry::Release),
                PartKind::MaybeObject => (Entry::RetainIfObject, Entry::ReleaseIfObject),
                PartKind::Weak => (Entry::WeakRetain, Entry::WeakRelease),
                PartKind::Nested(ty) => {
                    let nested = self.view(value, offset, self.repr(ty));
                    self.call_count_helper(count, &nested);
                    continue;
                }
            };
            let word = self.read(value, Scalar::pointer(offset));
            if self.b.as_constant(word).is_none_or(|bits| (bits as i64) >= LEAST_ADDRESS.into()) {
                self.count_word(
                    if count == Count::Retain { retain } else { release },
                    word,
                    field_at(&value.repr, offset),
                );
            }
        }
    }

    /// Calls `entry` for a word that is part of a value of type `owner`.
    pub fn count_word(&mut self, entry: Entry, word: Value, owner: Type) {
        let sharing = self.cx.sharing(owner);
        let function = self.cx.runtime.function_with(&mut self.cx.lir, entry, sharing);
        self.call_function(function, &[word]);
        self.meter_runtime(entry, &[word], &[]);
    }

    fn call_count_helper(&mut self, count: Count, value: &Lowered) {
        self.note_cost(if count == Count::Retain { Cost::Retain } else { Cost::Release });
        let helper = self.cx.count_helper(count, &value.repr);
        let arguments = self.pass(value);
        self.call_function(helper, &arguments);
    }

    /// Cases whose payloads have the same parts, counted in the same way, share their code.
    fn count_payload(&mut self, count: Count, value: &Lowered) {
        type Counting<'r> = (&'r [Part], Vec<Sharing>);
        let mut groups: IndexMap<Counting, (u32, lir::Block)> = IndexMap::new();
        let mut targets = Vec::new();
        for (case, payload) in (0..).zip(&value.repr.cases().payloads) {
            if let Some(payload) = payload.as_ref().filter(|payload| !payload.is_trivial()) {
                let sharing = payload
                    .parts
                    .iter()
                    .map(|part| self.cx.sharing(field_at(payload, part.offset)))
                    .collect();
                let group =
                    groups.entry((&payload.parts, sharing)).or_insert_with(|| (case, self.b.new_block()));
                targets.push((case, group.1));
            }
        }
        let done = self.b.new_block();
        self.switch_on_case(value, &targets, Some(done));
        for &(case, block) in groups.values() {
            self.b.switch_to(block);
            let payload = self.payload(value, case);
            self.count(count, &payload);
            self.b.jump(done);
        }
        self.b.switch_to(done);
    }

    /// `length` is not zero.
    fn count_elements(&mut self, count: Count, array: &Lowered, element: &Rc<Repr>, length: u64) {
        let (body, done, first) =
            (self.b.new_block_with(&[lir::Type::I64]), self.b.new_block(), self.word(0));
        self.b.jump(body.with(&[first]));
        self.b.switch_to(body);
        let index = self.b.block_params(body)[0];
        let element = self.element(array, index, Rc::clone(element));
        self.count(count, &element);
        let next = self.b.binary_with(lir::BinaryOp::AddInRange, index, 1);
        let is_last = self.b.compare_with(IntCondition::Equal, next, length);
        self.b.branch(is_last, done, body.with(&[next]));
        self.b.switch_to(done);
    }

    /// Retains or releases the value at `address`, of which only the metadata is known.
    pub fn count_through_witness(&mut self, count: Count, address: Value, metadata: Value, most_bytes: u64) {
        let offset = match count {
            Count::Retain => offset_of!(Metadata, copy),
            Count::Release => offset_of!(Metadata, destroy),
        };
        let witness = self.b.load(lir::Type::Ptr, metadata, offset as u64, Access::INVARIANT);
        let has_witness = self.b.compare_with(IntCondition::NotEqual, witness, 0);
        self.when(Likelihood::Unknown, has_witness, |e| {
            let arguments = match count {
                // The copy has the same bytes, so forgetting it leaves them retained.
                Count::Retain => vec![e.b.stack_slot(most_bytes, 16), address, metadata],
                Count::Release => vec![address, metadata],
            };
            e.b.call_indirect(&Signature::c(vec![lir::Type::Ptr; arguments.len()], []), witness, &arguments);
        });
    }
}

impl Context<'_> {
    fn sharing(&self, ty: Type) -> Sharing {
        let is_confined = self.confinement.as_ref().is_some_and(|confinement| confinement.is_confined(ty));
        if is_confined { Sharing::Confined } else { Sharing::Possible }
    }

    fn count_helper(&mut self, count: Count, repr: &Rc<Repr>) -> lir::FunctionId {
        let declare = |cx: &Context| {
            let verb = if count == Count::Retain { "retain" } else { "release" };
            let params: Vec<lir::Type> = match &repr.scalars {
                Some(scalars) => scalars.iter().map(|scalar| scalar.ty).collect(),
                None => vec![lir::Type::Ptr],
            };
            lir::Function::new(
                format!("{verb} {}", cx.program.describe(repr.ty)),
                Signature::internal(params, []),
            )
        };
        self.helper(Helper::Count(count, repr.ty), declare, |e| {
            let value = e.receive(Rc::clone(repr), &mut e.b.params().into_iter());
            match repr.shape {
                _ if repr.parts[0].kind != PartKind::Nested(repr.ty) => e.count_parts(count, &value),
                Shape::Enum(_) => e.count_payload(count, &value),
                Shape::Array { ref element, count: length } => {
                    e.count_elements(count, &value, element, length)
                }
                _ => e.count_content(count, &value),
            }
        })
    }

    /// The witnesses that copy and destroy a value of a type that is not trivial.
    pub fn value_witnesses(&mut self, repr: &Rc<Repr>) -> (lir::FunctionId, lir::FunctionId) {
        let declare = |verb: &'static str, addresses: usize| {
            move |cx: &Context| {
                let name = format!("{verb} witness of {}", cx.program.describe(repr.ty));
                lir::Function::new(name, Signature::c(vec![lir::Type::Ptr; addresses], []))
            }
        };
        let copy = self.helper(Helper::CopyWitness(repr.ty), declare("copy", 2), |e| {
            let source = e.settle(Lowered::at(Rc::clone(repr), e.b.param(1)));
            e.store(&source, e.b.param(0));
            e.count(Count::Retain, &source);
        });
        let destroy = self.helper(Helper::DestroyWitness(repr.ty), declare("destroy", 1), |e| {
            e.destroy(&Lowered::at(Rc::clone(repr), e.b.param(0)));
        });
        (copy, destroy)
    }
}
