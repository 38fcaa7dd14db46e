//! What a debugger is told beyond lines: inlined calls, variables with their scopes, and types.

use cranelift_entity::{PrimaryMap, entity_impl};
use rustc_hash::FxHashMap;

use crate::{DataId, Location, Value};

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct TypeId(u32);
entity_impl!(TypeId, "type");

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct InlinedCallId(u32);
entity_impl!(InlinedCallId, "call");

#[derive(Default)]
pub struct DebugInfo {
    /// Whether every instruction is in the line table. If not, calls are, which is all that traps need.
    pub is_complete: bool,
    /// What relative paths start from, or nothing.
    pub folder: String,
    pub types: PrimaryMap<TypeId, DebugType>,
    /// The data objects that are variables of the program.
    pub globals: FxHashMap<DataId, TypeId>,
    pub inlined_calls: PrimaryMap<InlinedCallId, InlinedCall>,
}

#[derive(Clone, Debug)]
pub struct InlinedCall {
    pub callee: String,
    /// `None` if the caller has no locations.
    pub location: Option<Location>,
}

impl DebugInfo {
    /// What the entry for a function calls it.
    pub fn function_name(&self, name: &str) -> String {
        if self.is_complete { plain_name(name) } else { name.to_owned() }
    }
}

/// A function's name as one would type it. A debugger would take argument labels for C++ parameter types.
fn plain_name(name: &str) -> String {
    let is_label = |c: char| c.is_alphanumeric() || matches!(c, '_' | ':');
    let mut pieces = name.trim_start_matches("specialized ").split('(');
    let mut plain = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        match piece.trim_start_matches(is_label).strip_prefix(')') {
            Some(rest) if piece.starts_with(')') || piece[..piece.len() - rest.len()].ends_with(":)") => {
                plain += rest
            }
            _ => plain.extend(["(", piece]),
        }
    }
    plain
}

#[derive(Clone, Debug)]
pub struct DebugType {
    pub name: String,
    /// In bytes.
    pub size: u64,
    pub shape: Shape,
}

#[derive(Clone, Debug)]
pub enum Shape {
    Number(Number),
    /// To a value of that type, or to anything.
    Pointer(Option<TypeId>),
    Record(Vec<Member>),
    /// An unsigned integer whose values have names.
    Enumeration(Vec<(String, u64)>),
    /// The tag says which variant is there.
    Variants {
        tag: Member,
        variants: Vec<Variant>,
    },
    Array {
        element: TypeId,
        count: u64,
    },
    /// Elements at an address and in a number that depend on the value.
    Sequence {
        element: TypeId,
        address: Vec<Step>,
        count: Vec<Step>,
    },
}

#[derive(Clone, Copy, Debug)]
pub enum Number {
    Signed,
    Unsigned,
    Float,
    Boolean,
    /// A byte of text.
    Character,
}

#[derive(Clone, Debug)]
pub struct Member {
    pub name: String,
    pub offset: u64,
    pub ty: TypeId,
    /// How many of the lowest bits there belong to something else.
    pub shift: u32,
}

impl Member {
    pub fn new(name: impl Into<String>, offset: u64, ty: TypeId) -> Self {
        Member { name: name.into(), offset, ty, shift: 0 }
    }
}

#[derive(Clone, Debug)]
pub struct Variant {
    /// `None` for all the values that no other variant has.
    pub tag: Option<u64>,
    pub member: Member,
}

/// An operation on DWARF's stack of 64-bit words.
#[derive(Clone, Copy, Debug)]
pub enum Step {
    /// Pushes the address of the value that is being shown.
    Object,
    Constant(u64),
    Load,
    Add,
    And,
    Not,
    SignedShiftRight,
}

#[derive(Clone, Debug)]
pub struct Variable {
    pub name: String,
    pub ty: TypeId,
    /// A stack slot. It holds the variable, or leads to it through that many pointers.
    pub slot: Value,
    pub indirections: u8,
    /// Where it is visible, end included. `None` for a parameter.
    pub scope: Option<(Location, Location)>,
}

/// Each local variable has a scope of its own, inside that of the latest one that is still visible. A scope is
/// known by its variable's position, and an outer one has a lower position. `None` is the function's scope.
pub struct Scopes<'a> {
    /// The parameters in order, and then the others by the start of their scopes.
    pub variables: Vec<&'a Variable>,
    parents: Vec<Option<usize>>,
}

impl<'a> Scopes<'a> {
    pub fn new(variables: &'a [Variable]) -> Self {
        let mut variables: Vec<&Variable> = variables.iter().collect();
        variables.sort_by_key(|variable| variable.scope.map(|(start, _)| start.position()));
        let mut scopes = Scopes { variables, parents: Vec::new() };
        for index in 0..scopes.variables.len() {
            let start = scopes.variables[index].scope.map(|(start, _)| start);
            scopes.parents.push(start.and_then(|start| scopes.enclosing(index.checked_sub(1), start)));
        }
        scopes
    }

    pub fn parent(&self, scope: usize) -> Option<usize> {
        self.parents[scope]
    }

    /// The innermost scope at `location`.
    pub fn at(&self, location: Location) -> Option<usize> {
        let has_begun = |variable: &&Variable| {
            variable.scope.is_none_or(|(start, _)| start.position() <= location.position())
        };
        self.enclosing(self.variables.partition_point(has_begun).checked_sub(1), location)
    }

    /// The first of `scope` and those around it that has not ended before `location`.
    fn enclosing(&self, scope: Option<usize>, location: Location) -> Option<usize> {
        let is_open = |&index: &usize| {
            self.variables[index].scope.is_some_and(|(_, end)| location.position() <= end.position())
        };
        std::iter::successors(scope, |&index| self.parents[index]).find(is_open)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn plain_names_lose_only_labels() {
        assert_eq!(plain_name("Stack.push(_:onto:).closure1"), "Stack.push.closure1");
        assert_eq!(plain_name("specialized run<Int>()"), "run<Int>");
        assert_eq!(plain_name("first(of:)<(Int, Int), (Int) -> Bool>"), "first<(Int, Int), (Int) -> Bool>");
    }
}
