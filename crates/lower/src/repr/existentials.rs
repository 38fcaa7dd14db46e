//! The representation of existentials and existential metatypes.

use apus_layout::{ExistentialShape, WORD};
use apus_types::{DeclId, Type, TypeKind};

use super::{Layouts, PartKind, Repr, Scalar, Shape};

#[derive(Clone, Copy)]
pub(crate) struct Container {
    pub shape: ExistentialShape,
    /// Each has a witness table, in this order.
    pub protocols: &'static [DeclId],
}

impl Container {
    /// Where the witness table of `protocol` is, in the container or the error box.
    pub fn table_offset(self, protocol: DeclId) -> Option<u64> {
        let index = self.protocols.iter().position(|&own| own == protocol)?;
        Some(self.shape.witness_table_offset(index as u32))
    }
}

impl Layouts<'_> {
    pub(super) fn existential(&self, ty: Type) -> Repr {
        let existential = ty.instance_type().unwrap_or(ty).as_existential();
        let protocols = existential.map_or(&[][..], |existential| &existential.protocols);
        let shape = match ty.kind() {
            TypeKind::Existential(existential) if existential.is_class_bound => ExistentialShape::Class,
            TypeKind::Existential(_) if ty == self.program.any_error() => ExistentialShape::Error,
            TypeKind::Existential(_) => ExistentialShape::Opaque,
            _ => ExistentialShape::Metatype,
        };
        let layout = shape.layout(protocols.len() as u32);
        let words = (0..layout.size / WORD).map(|word| Scalar::non_null(word * WORD));
        // An opaque container stays in memory, where a call through it finds the content without a copy.
        let scalars = (shape != ExistentialShape::Opaque).then(|| words.collect());
        let container = Shape::Existential(Container { shape, protocols });
        let repr = Repr { ty, layout, scalars, parts: Vec::new(), shape: container };
        match shape {
            ExistentialShape::Opaque => repr.owning(0, PartKind::Nested(ty)),
            ExistentialShape::Class | ExistentialShape::Error => repr.owning(0, PartKind::Object),
            ExistentialShape::Metatype => repr,
        }
    }
}
