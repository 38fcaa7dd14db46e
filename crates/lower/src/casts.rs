//! `as?` and `as!`. The runtime can do every cast; the common ones are decided in line by one comparison.

use std::rc::Rc;

use apus_abi::Entry;
use apus_layout::ExistentialShape as Shape;
use apus_lir::{BinaryOp, Block, IntCondition, Likelihood, Value};
use apus_types::Type;

use crate::emitter::Emitter;
use crate::enums::{NONE, SOME};
use crate::metadata::is_cast_by_library;
use crate::repr::Repr;
use crate::values::{Lowered, Merge};

/// Where the paths of one cast end.
struct Ends {
    target: Rc<Repr>,
    is_forced: bool,
    done: Block,
    result: Merge,
}

impl Emitter<'_, '_> {
    /// Borrows `source`. `result` is the target type if the cast is forced, and otherwise an optional of it.
    pub fn cast(&mut self, source: &Lowered, result: Type, is_forced: bool) -> Lowered {
        let wrapped = self.cx.program.wrapped_type(result).filter(|_| !is_forced);
        let target = self.repr(wrapped.unwrap_or(result));
        let done = self.b.new_block();
        let ends = Ends { target, is_forced, done, result: self.merge(done, self.repr(result)) };
        let likelihood = if is_forced { Likelihood::Likely } else { Likelihood::Unknown };

        let test = self.test_in_line(source, &ends.target);
        if let Some(matches) = test {
            self.when(likelihood, matches, |e| {
                let content = match source.repr.container() {
                    Some(_) => e.open(source, Rc::clone(&ends.target)),
                    None => e.view(source, 0, Rc::clone(&ends.target)),
                };
                let copy = e.copy(content);
                e.succeed(&ends, copy);
            });
        }
        if test.is_none() || self.may_hide(source, ends.target.ty) {
            let slot = self.stack_slot(&ends.target);
            let [address, from, to] = self.cast_operands(source, &ends);
            let succeeded = self.runtime(Entry::Cast, &[address, from, to, slot])[0];
            self.when(likelihood, succeeded, |e| {
                let value = e.detach(Lowered::stable(Rc::clone(&ends.target), slot));
                e.succeed(&ends, value);
            });
        }
        if is_forced {
            let operands = self.cast_operands(source, &ends);
            self.runtime(Entry::CastFailed, &operands);
            self.b.unreachable();
        } else {
            let none = self.make_enum(self.repr(result), NONE, None);
            self.finish_cast(&ends, &none);
        }
        self.b.switch_to(done);
        ends.result.value
    }

    fn cast_operands(&mut self, source: &Lowered, ends: &Ends) -> [Value; 3] {
        [self.address(source), self.metadata(source.repr.ty), self.metadata(ends.target.ty)]
    }

    fn succeed(&mut self, ends: &Ends, value: Lowered) {
        let optional = Rc::clone(&ends.result.value.repr);
        let result = if ends.is_forced { value } else { self.make_enum(optional, SOME, Some(value)) };
        self.finish_cast(ends, &result);
    }

    fn finish_cast(&mut self, ends: &Ends, result: &Lowered) {
        let arguments = self.deliver(&ends.result, result);
        self.b.jump(ends.done.with(&arguments));
    }

    /// Whether `source` is or directly holds a `target`, if one comparison can tell.
    fn test_in_line(&mut self, source: &Lowered, target: &Repr) -> Option<Value> {
        let program = self.cx.program;
        let shape = source.repr.container().map(|container| container.shape);
        let is_container = matches!(shape, Some(Shape::Opaque | Shape::Error));
        if program.is_class(target.ty) {
            let number = if !self.cx.is_numbered(target.ty) {
                return None;
            } else if is_container {
                let metadata = self.content_metadata(source);
                self.number_in_metadata(metadata)
            } else if self.is_object(source) {
                self.class_number(source)
            } else {
                return None;
            };
            let numbers = self.cx.classes.numbers(target.ty);
            let index = self.b.binary_with(BinaryOp::Sub, number, numbers.start);
            return Some(self.b.compare_with(IntCondition::UnsignedLess, index, numbers.len() as u64));
        }
        (is_container && target.container().is_none()).then(|| {
            let (found, wanted) = (self.content_metadata(source), self.metadata(target.ty));
            self.b.compare(IntCondition::Equal, found, wanted)
        })
    }

    /// Whether a cast can succeed although `source` holds no `target`: it may hold one inside an optional or
    /// an `AnyHashable`, or hold something that converts.
    fn may_hide(&self, source: &Lowered, target: Type) -> bool {
        let program = self.cx.program;
        if self.is_object(source) {
            return program.wraps_other_types(target);
        }
        let converts = target.as_nominal().is_none()
            || program.wrapped_type(target).is_some()
            || is_cast_by_library(program, target);
        let is_wrapper = |ty: Type| program.stands_for_other_types(ty);
        let wraps_target = |ty: Type| {
            let layers =
                std::iter::successors(program.wrapped_type(ty), |&inner| program.wrapped_type(inner));
            layers.last().is_some_and(|inner| {
                inner == target
                    || inner.as_existential().is_some()
                    || program.is_class(inner)
                    || is_wrapper(inner)
            })
        };
        converts
            || self.cx.sil.is_open()
            || self.cx.possible_contents(&source.repr).any(|ty| is_wrapper(ty) || wraps_target(ty))
    }
}
