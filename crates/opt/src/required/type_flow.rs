//! Which dynamic types can be behind each static type.
//!
//! A *holder* is a type whose values have other dynamic types: an existential, a class, or a metatype of
//! either. Each has a growing set of members, and sinks that are told of every member exactly once.

use std::collections::VecDeque;

use apus_sil::SlotId;
use apus_types::{Program, Type};
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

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

#[derive(Default)]
struct Holder {
    members: IndexSet<Type, FxBuildHasher>,
    sinks: IndexSet<Sink, FxBuildHasher>,
}

pub struct TypeFlow<'p> {
    program: &'p dyn Program,
    holders: FxHashMap<Type, Holder>,
    arrivals: VecDeque<(Type, Sink)>,
}

impl<'p> TypeFlow<'p> {
    pub fn new(program: &'p dyn Program) -> TypeFlow<'p> {
        TypeFlow { program, holders: FxHashMap::default(), arrivals: VecDeque::new() }
    }

    /// Has every dynamic type of a value of type `source`, now or later, arrive at `sink`.
    pub fn send(&mut self, source: Type, sink: Sink) {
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

    pub fn next_arrival(&mut self) -> Option<(Type, Sink)> {
        self.arrivals.pop_front()
    }
}
