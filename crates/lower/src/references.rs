//! Weak, unowned and unmanaged references. Each has the words of the strong reference that it was made from.

use std::rc::Rc;

use apus_abi::Entry;
use apus_layout::WORD;
use apus_lir::IntCondition;
use apus_types::{Reference, TypeKind};

use crate::counting::Count;
use crate::emitter::Emitter;
use crate::repr::Repr;
use crate::values::Lowered;

fn kind_of(reference: &Repr) -> Reference {
    match reference.ty.kind() {
        TypeKind::Reference { kind, .. } => *kind,
        _ => Reference::Strong,
    }
}

impl Emitter<'_, '_> {
    /// Borrows `strong`.
    pub fn make_reference(&mut self, strong: &Lowered, repr: Rc<Repr>) -> Lowered {
        let view = self.view(strong, 0, Rc::clone(&repr));
        let mut words = self.scalars(&view);
        if kind_of(&repr) == Reference::Weak && words.len() > 1 {
            // The witness tables of a nil optional are undefined, and those of a weak reference have its niche.
            let is_nil = self.b.compare_with(IntCondition::Equal, words[0], 0);
            for table in &mut words[1..] {
                let null = self.b.null();
                *table = self.b.select(is_nil, null, *table);
            }
        }
        let reference = Lowered::registers(repr, &words);
        self.count(Count::Retain, &reference);
        reference
    }

    pub fn load_reference(&mut self, reference: &Lowered, strong: Rc<Repr>) -> Lowered {
        let mut words = self.scalars(reference);
        match kind_of(&reference.repr) {
            Reference::Weak => words[0] = self.runtime(Entry::WeakLoad, &words[..1])[0],
            Reference::Unowned => words[0] = self.runtime(Entry::UnownedLoad, &words[..1])[0],
            Reference::Strong | Reference::Unmanaged => {
                self.runtime(Entry::RetainIfObject, &words[..1]);
            }
        }
        let pieces: Vec<_> = (0..).step_by(WORD as usize).zip(words).collect();
        self.combine(strong, &pieces, true)
    }
}
