//! Shows the library's strings and arrays as their contents, by expressions that a debugger evaluates.

use apus_layout::WORD;
use apus_layout::object::tail_offset;
use apus_lir::debug::Step::{Add, And, Constant, Load, Not, Object, SignedShiftRight};
use apus_lir::debug::{Member, Number, Shape, Step};
use apus_types::Type;

use super::types::View;
use crate::context::Context;
use crate::repr::Repr;
use crate::strings::{LARGE_ASCII, SMALL_CAPACITY, STORAGE_BYTES_OFFSET};

impl Context<'_> {
    pub(super) fn library_shape(&mut self, repr: &Repr, view: View) -> Option<Shape> {
        if repr.ty == self.program.string_type() {
            return Some(self.string_shape(repr, view));
        }
        let element = *self.program.library_args(repr.ty, "Array")?.first()?;
        let storage = self.layouts.cell(repr.fields().first()?.repr.ty);
        let (start, count) =
            (tail_offset(&storage.layout, &self.repr(element).layout), storage.fields.first()?.offset);
        let element = self.type_id(element, View::Fixed);
        let elements = |storage: &[Step]| Shape::Sequence {
            element,
            address: [storage, &[Constant(start), Add]].concat(),
            count: [storage, &[Constant(count), Add, Load]].concat(),
        };
        Some(match view {
            View::Computed => elements(&[Object, Load]),
            View::Fixed => Shape::Pointer(Some(self.add_type("", 0, elements(&[Object])))),
        })
    }

    /// For the storage of a hash table: where its slots begin, with the type of its entries.
    pub(super) fn tail_member(&mut self, class: Type) -> Option<Member> {
        let arguments = self.program.library_args(class, "_HashStorage")?;
        let entry = self.program.library_type("_HashEntry", arguments);
        let entries = Shape::Array { element: self.type_id(entry, View::Fixed), count: 0 };
        let offset = tail_offset(&self.layouts.cell(class).layout, &self.repr(entry).layout);
        Some(Member::new("tail", offset, self.add_type("", 0, entries)))
    }

    fn string_shape(&mut self, repr: &Repr, view: View) -> Shape {
        const HIGH_WORD: &[Step] = &[Object, Constant(WORD), Add, Load];
        let element = self.add_type("char", 1, Shape::Number(Number::Character));
        if view == View::Fixed {
            let count = SMALL_CAPACITY as u64;
            let small = Member::new("small", 0, self.add_type("", count, Shape::Array { element, count }));
            return Shape::Record([vec![small], self.named_fields(repr.ty, repr.fields(), view)].concat());
        }
        // LLVM's expressions have no branches. The top bit, which a small string has, makes a mask.
        let is_small = [HIGH_WORD, &[Constant(63), SignedShiftRight]].concat();
        let choose = |small: &[Step], large: &[Step]| {
            [small, &is_small, &[And], large, &is_small, &[Not, And, Add]].concat()
        };
        let small_count =
            [HIGH_WORD, &[Constant(56), SignedShiftRight, Constant(SMALL_CAPACITY as u64), And]];
        Shape::Sequence {
            element,
            address: choose(&[Object], &[HIGH_WORD, &[Constant(STORAGE_BYTES_OFFSET), Add]].concat()),
            count: choose(&small_count.concat(), &[Object, Load, Constant(!LARGE_ASCII), And]),
        }
    }
}
