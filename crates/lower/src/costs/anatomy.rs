//! How a type is laid out, for people.

use apus_layout::ExistentialShape;
use apus_types::Type;

use crate::Layouts;
use crate::repr::{Field, PartKind, Repr, Shape};

pub struct Anatomy {
    /// Of an instance, for a class.
    pub size: u64,
    /// The stored properties, elements or payloads. A class has those of its superclasses first.
    pub members: Vec<Member>,
    /// The most that one copy of a value retains.
    pub references: usize,
    pub fits_in_existential: bool,
}

pub struct Member {
    pub offset: u64,
    pub size: u64,
    pub ty: Type,
    pub references: usize,
}

impl Layouts<'_> {
    pub fn anatomy(&self, ty: Type) -> Anatomy {
        let repr = self.repr(ty);
        let member = |field: &Field| Member {
            offset: field.offset,
            size: field.repr.layout.size,
            ty: field.repr.ty,
            references: self.references(&field.repr),
        };
        let (size, members) = match &repr.shape {
            _ if self.program.is_class(ty) => {
                let mut cells: Vec<_> =
                    self.program.ancestors(ty, None).map(|class| self.cell(class)).collect();
                cells.reverse();
                (self.cell(ty).layout.size, cells.iter().flat_map(|cell| &cell.fields).map(member).collect())
            }
            Shape::Record(fields) => (repr.layout.size, fields.iter().map(member).collect()),
            Shape::Enum(cases) => {
                let payloads =
                    cases.payloads.iter().flatten().map(|repr| Field { offset: 0, repr: repr.clone() });
                (repr.layout.size, payloads.map(|payload| member(&payload)).collect())
            }
            Shape::Leaf | Shape::Existential(_) | Shape::Array { .. } => (repr.layout.size, Vec::new()),
        };
        let fits_in_existential = ExistentialShape::fits_in_buffer(repr.layout.size, repr.layout.alignment);
        Anatomy { size, members, references: self.references(&repr), fits_in_existential }
    }

    fn references(&self, repr: &Repr) -> usize {
        let of_part = |kind| match (kind, &repr.shape) {
            (PartKind::Nested(inner), _) if inner != repr.ty => self.references(&self.repr(inner)),
            (PartKind::Nested(_), Shape::Enum(cases)) => {
                cases.payloads.iter().flatten().map(|payload| self.references(payload)).max().unwrap_or(0)
            }
            (PartKind::Nested(_), Shape::Array { element, count }) => {
                self.references(element) * *count as usize
            }
            _ => 1,
        };
        repr.parts.iter().map(|part| of_part(part.kind)).sum()
    }
}
