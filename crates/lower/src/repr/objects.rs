//! The layout of what a reference points at: class instances, boxes and closure contexts.

use std::rc::Rc;

use apus_layout::Layout;
use apus_layout::object::{Header, allocation_size};
use apus_types::{Type, TypeKind};

use super::{Field, Layouts};

/// A header and the fields after it.
pub(crate) struct Cell {
    pub layout: Layout,
    /// Without those of a superclass.
    pub fields: Vec<Field>,
}

impl Cell {
    pub fn size(&self) -> u64 {
        allocation_size(&self.layout)
    }
}

impl Layouts<'_> {
    /// That of an instance of a class, or of a box.
    pub(crate) fn cell(&self, ty: Type) -> Rc<Cell> {
        if let Some(known) = self.cells.borrow().get(&ty) {
            return Rc::clone(known);
        }
        let cell = Rc::new(match ty.kind() {
            TypeKind::Box(content) => self.cell_of([*content]),
            _ => {
                let superclass = self.program.superclass(ty, None);
                let prefix = superclass.map_or_else(Header::layout, |class| self.cell(class).layout.clone());
                let (layout, fields) = self.place_fields(prefix, self.program.field_types(ty, None));
                Cell { layout, fields }
            }
        });
        self.cells.borrow_mut().insert(ty, Rc::clone(&cell));
        cell
    }

    pub(crate) fn cell_of(&self, fields: impl IntoIterator<Item = Type>) -> Cell {
        let (layout, fields) = self.place_fields(Header::layout(), fields);
        Cell { layout, fields }
    }
}
