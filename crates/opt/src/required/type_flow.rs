//! Which dynamic types can be behind each static type.
//!
//! A *holder* is a type whose values have other dynamic types: an existential, a class, or a metatype of
//! either. Each has a growing set of members, and sinks that are told of every member exactly once.

use std::collections::VecDeque;

use apus_sil::{SlotId, unknown_type};
use apus_types::{DeclId, Program, Type};
use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashSet};

use crate::transform::casts::{class_of, is_container};

/// What is done with a value.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Sink {
    /// It is put into this existential or existential metatype.
    Erase(Type),
    /// It is cast to this type.
    Cast(Type),
    /// Its type is put into this existential metatype.
    TypeOf(Type),
    /// It selects an entry.
    Dispatch(SlotId),
    /// It is a metatype, of which an object is made.
    Allocate,
    /// It is printed, from its fields if it has no text of its own.
    Print,
    /// A `Mirror` reads its fields.
    Mirror,
}

/// A holder without its generic arguments.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Family {
    Class(DeclId),
    Existential { protocols: &'static [DeclId], is_class_bound: bool, is_of_types: bool },
}

impl Family {
    fn of(holder: Type) -> Option<Family> {
        let instance = holder.instance_type().unwrap_or(holder);
        Some(match instance.as_existential() {
            Some(existential) => Family::Existential {
                protocols: &existential.protocols,
                is_class_bound: existential.is_class_bound,
                is_of_types: instance != holder,
            },
            None => Family::Class(instance.as_nominal()?.0),
        })
    }
}

#[derive(Default)]
struct Holder {
    members: IndexSet<Type, FxBuildHasher>,
    sinks: IndexSet<Sink, FxBuildHasher>,
}

pub struct TypeFlow<'p> {
    program: &'p dyn Program,
    holders: IndexMap<Type, Holder, FxBuildHasher>,
    /// The families of holders that shared code adds to.
    opened: FxHashSet<Family>,
    arrivals: VecDeque<(Type, Sink)>,
}

impl<'p> TypeFlow<'p> {
    pub fn new(program: &'p dyn Program) -> TypeFlow<'p> {
        TypeFlow {
            program,
            holders: IndexMap::default(),
            opened: FxHashSet::default(),
            arrivals: VecDeque::new(),
        }
    }

    /// Has every dynamic type of a value of type `source`, now or later, arrive at `sink`.
    pub fn send(&mut self, source: Type, sink: Sink) {
        self.admit_unknown(source);
        let holder = self.holders.entry(source).or_default();
        if !holder.sinks.insert(sink) {
            return;
        }
        if is_container(source) || class_of(self.program, source).is_some() {
            self.arrivals.extend(holder.members.iter().map(|&member| (member, sink)));
        } else {
            self.arrivals.push_back((source, sink));
        }
    }

    pub fn add_member(&mut self, holder: Type, member: Type) {
        let holder = self.holders.entry(holder).or_default();
        if holder.members.insert(member) {
            self.arrivals.extend(holder.sinks.iter().map(|&sink| (member, sink)));
        }
    }

    /// Makes the unknown type a member of each holder that `pattern` may be, and of each superclass of one.
    pub fn open(&mut self, pattern: Type) {
        let count = self.opened.len();
        self.opened.extend(self.program.ancestors(pattern, None).filter_map(Family::of));
        if self.opened.len() > count {
            (0..self.holders.len()).for_each(|index| self.admit_unknown(self.holders.keys()[index]));
        }
    }

    fn admit_unknown(&mut self, holder: Type) {
        if !self.opened.is_empty() && Family::of(holder).is_some_and(|family| self.opened.contains(&family)) {
            self.add_member(holder, unknown_type());
        }
    }

    pub fn next_arrival(&mut self) -> Option<(Type, Sink)> {
        self.arrivals.pop_front()
    }
}
