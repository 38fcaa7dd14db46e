//! Numbers the classes so that each is followed by its subclasses. A cast is then a range check, and a
//! method's implementations fill a dense table.

use std::ops::Range;

use apus_layout::object::FREED_TYPE;
use apus_sil as sil;
use apus_types::{Program, Type};
use indexmap::IndexMap;

use crate::context::Context;

/// The runtime has the numbers below.
const FIRST_NUMBER: u32 = FREED_TYPE + 1;

pub(crate) struct Classes {
    /// In order of number, each with the number after that of its last subclass.
    ends: IndexMap<Type, u32>,
}

impl Classes {
    pub fn new(program: &dyn Program, module: &sil::Module) -> Classes {
        let dynamic = module.dynamic_types.iter().filter(|&&ty| program.is_class(ty));
        let mut superclasses: IndexMap<Type, Option<Type>> = IndexMap::new();
        for &class in module.classes.keys().chain(dynamic) {
            let mut next = Some(class);
            while let Some(class) = next.filter(|class| !superclasses.contains_key(class)) {
                next = program.superclass(class, None);
                superclasses.insert(class, next);
            }
        }
        let mut subclasses: IndexMap<Option<Type>, Vec<Type>> = IndexMap::new();
        for (&class, &superclass) in &superclasses {
            subclasses.entry(superclass).or_default().push(class);
        }

        let mut ends = IndexMap::new();
        let mut pending: Vec<Type> = subclasses.get(&None).cloned().unwrap_or_default();
        while let Some(class) = pending.pop() {
            ends.insert(class, FIRST_NUMBER + ends.len() as u32 + 1);
            pending.extend(subclasses.get(&Some(class)).into_iter().flatten());
        }
        for index in (0..ends.len()).rev() {
            let (class, &end) = ends.get_index(index).expect("the index is in range");
            if let Some(superclass) = superclasses[class] {
                ends[&superclass] = ends[&superclass].max(end);
            }
        }
        Classes { ends }
    }

    /// The number of `class`, then those of its subclasses. Empty if the program has no use for any of them.
    pub fn numbers(&self, class: Type) -> Range<u32> {
        self.ends.get_full(&class).map_or(0..0, |(index, _, &end)| FIRST_NUMBER + index as u32..end)
    }

    /// `class` and its subclasses, in order of number.
    pub fn family(&self, class: Type) -> Vec<Type> {
        self.numbers(class).map(|number| self.ends.keys()[(number - FIRST_NUMBER) as usize]).collect()
    }

    pub fn all(&self) -> impl Iterator<Item = Type> {
        self.ends.keys().copied()
    }

    pub fn end(&self) -> u32 {
        FIRST_NUMBER + self.ends.len() as u32
    }
}

impl Context<'_> {
    /// Whether shared code can make a subclass of `ty` that has no number here.
    pub fn is_open_class(&self, ty: Type) -> bool {
        let is_open = |decl| self.program.decl(decl).is_class() && !self.program.decl(decl).is_final;
        self.sil.is_open() && ty.as_nominal().is_some_and(|(decl, _)| is_open(decl))
    }

    pub fn has_subclasses(&self, ty: Type) -> bool {
        self.classes.numbers(ty).len() > 1 || self.is_open_class(ty)
    }

    /// Whether the objects of `class` and its subclasses are exactly those with its [numbers](Classes::numbers).
    pub fn is_numbered(&self, class: Type) -> bool {
        !self.sil.is_open() || !self.is_open_class(class) && !self.classes.numbers(class).is_empty()
    }
}
