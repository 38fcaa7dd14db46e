//! Divides memory into places that cannot overlap, and finds the place of each address in a function.
//!
//! Exclusivity keeps an `inout` parameter apart from everything else, and Swift's rule that memory is bound to
//! one type keeps the elements of collections apart by their types. A variable whose address is captured or
//! turned into a pointer is, within that function, in two places. For a pointer to a global, that holds everywhere.

use std::cell::RefCell;
use std::sync::Arc;

use apus_sil::{Builtin, Callees, Function, Module, Op, Ownership, TypeFacts, Value};
use apus_types::{DeclId, Type, TypeKind};
use cranelift_entity::{EntitySet, SecondaryMap};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::{SmallVec, smallvec};

use super::calls::{Step, steps};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Place {
    /// A stack slot or an `inout` parameter.
    Local(Value),
    Global(DeclId),
    /// A stored property in all instances of the class that declares it.
    Field(DeclId, Type),
    /// All boxes and captured variables of this type.
    Variable(Type),
    /// All trivial data that is reached through a pointer, as the tail of an object is.
    Bytes,
    /// The values of this type, which has no parts, inside anything else that is reached through a pointer.
    Pointee(Type),
    /// Not memory, but the dynamic exclusivity of a property or global; `None` is every captured variable.
    /// Beginning an access that modifies writes this place, and beginning any other reads it.
    Access(Option<DeclId>),
}

pub type Places = SmallVec<[Place; 4]>;

/// What an address was derived from.
#[derive(Clone, Debug, Default)]
pub enum Origin {
    /// It was yielded by a coroutine.
    #[default]
    Unknown,
    Pointer,
    /// `path` has the positions of the nested elements, as far as the first enum or existential.
    Known {
        place: Place,
        path: SmallVec<[u32; 4]>,
        is_path_complete: bool,
    },
}

/// Remembers the [`Place::Pointee`]s of types.
#[derive(Clone, Default)]
pub struct Pointees(RefCell<FxHashMap<Type, Arc<Leaves>>>);

struct Leaves {
    places: Vec<Place>,
    has_trivial_part: bool,
}

impl Pointees {
    fn leaves(&self, ty: Type, facts: &TypeFacts<'_>) -> Arc<Leaves> {
        let find = || {
            let mut leaves = Leaves { places: Vec::new(), has_trivial_part: false };
            let (mut seen, mut pending) = (FxHashSet::from_iter([ty]), vec![ty]);
            while let Some(next) = pending.pop() {
                let is_composite = matches!(next.kind(), TypeKind::Nominal { .. } | TypeKind::Tuple(_))
                    && !facts.program.is_class(next);
                let parts = if is_composite { facts.parts(next) } else { SmallVec::new() };
                if parts.is_empty() {
                    leaves.places.push(Place::Pointee(next));
                    leaves.has_trivial_part |= facts.is_trivial(next);
                }
                pending.extend(parts.into_iter().filter(|&part| seen.insert(part)));
            }
            Arc::new(leaves)
        };
        Arc::clone(self.0.borrow_mut().entry(ty).or_insert_with(find))
    }

    /// The places that an access to a `ty` through a pointer touches.
    pub fn touched(&self, ty: Type, facts: &TypeFacts<'_>) -> Places {
        let leaves = self.leaves(ty, facts);
        leaves.places.iter().copied().chain(leaves.has_trivial_part.then_some(Place::Bytes)).collect()
    }

    /// The places of which every access that overlaps a `ty` behind a pointer touches one. Trivial data may be
    /// read as any other trivial type, but what holds references only as itself.
    pub fn watched(&self, ty: Type, facts: &TypeFacts<'_>) -> Places {
        if facts.is_trivial(ty) { smallvec![Place::Bytes] } else { self.leaves(ty, facts).places[..].into() }
    }
}

/// The addresses of one function.
pub struct Addresses {
    origins: SecondaryMap<Value, Origin>,
    /// Objects that the function allocates, and the addresses in them and pointers to them.
    fresh: EntitySet<Value>,
    /// The places that a pointer may reach.
    exposed: FxHashSet<Place>,
    /// The places that closures know as captured variables, with the types that they know them by.
    captured: FxHashMap<Place, SmallVec<[Type; 1]>>,
}

impl Addresses {
    pub fn new(function: &Function, module: &Module, facts: &TypeFacts<'_>) -> Addresses {
        let mut addresses = Addresses {
            origins: SecondaryMap::new(),
            fresh: EntitySet::new(),
            exposed: FxHashSet::default(),
            captured: FxHashMap::default(),
        };
        for (&value, param) in function.params().iter().zip(&function.signature.params) {
            if function.ownership(value) == Ownership::Address {
                let place = if param.may_alias { Place::Variable(param.ty) } else { Place::Local(value) };
                addresses.origins[value] = Origin::whole(place);
            }
        }
        for step in steps(function) {
            if let Step::Inst(inst) = step
                && let Some(&result) = inst.results.first()
            {
                addresses.define(result, &inst.op, &inst.operands, function, facts);
            }
            if let Some((callee, operands)) = step.as_call()
                && let Some(signature) = Callees::Module(module).signature(function, callee)
            {
                let shared = operands.iter().zip(&signature.params).filter(|(_, param)| param.may_alias);
                shared.for_each(|(&address, _)| addresses.capture(address, function));
            }
        }
        addresses
    }

    fn define(
        &mut self,
        result: Value,
        op: &Op,
        operands: &[Value],
        function: &Function,
        facts: &TypeFacts<'_>,
    ) {
        use Builtin::{AllocateWithTail, Index, Tail};
        let is_fresh = match op {
            Op::AllocObject | Op::AllocBox | Op::Builtin(AllocateWithTail, _) => true,
            Op::Copy
            | Op::Reinterpret
            | Op::FieldAddress(_)
            | Op::BoxAddress
            | Op::ElementAddress(_)
            | Op::PayloadAddress
            | Op::PointerToAddress
            | Op::Builtin(Tail | Index, _) => self.fresh.contains(operands[0]),
            _ => false,
        };
        if is_fresh {
            self.fresh.insert(result);
        }
        self.origins[result] = match *op {
            Op::AllocStack => Origin::whole(Place::Local(result)),
            Op::GlobalAddress(global) => Origin::whole(Place::Global(global)),
            Op::BoxAddress => Origin::whole(Place::Variable(function.type_of(result))),
            Op::FieldAddress(field) => Origin::whole(Place::Field(
                field,
                declaring_class(function.type_of(operands[0]), field, facts),
            )),
            Op::PointerToAddress => Origin::Pointer,
            Op::ElementAddress(index) => self.origins[operands[0]].part(Some(index)),
            Op::PayloadAddress | Op::ExistentialAddress => self.origins[operands[0]].part(None),
            Op::Reinterpret if function.ownership(result) == Ownership::Address => {
                self.origins[operands[0]].part(None)
            }
            Op::AddressToPointer => return self.exposed.extend(self.origins[operands[0]].place()),
            Op::MakeClosure { .. } => {
                return operands.iter().for_each(|&operand| self.capture(operand, function));
            }
            _ => return,
        };
    }

    fn capture(&mut self, operand: Value, function: &Function) {
        let ty = function.type_of(operand);
        if let Some(place) = self.origins[operand].place().filter(|&place| place != Place::Variable(ty)) {
            let types = self.captured.entry(place).or_default();
            if !types.contains(&ty) {
                types.push(ty);
            }
        }
    }

    pub fn origin(&self, address: Value) -> &Origin {
        &self.origins[address]
    }

    /// Whether no caller can have reached this memory before the call.
    pub fn is_fresh(&self, address: Value) -> bool {
        self.fresh.contains(address)
    }

    pub fn is_exposed(&self, place: Place) -> bool {
        self.exposed.contains(&place)
    }

    /// `place`, and the captured variables that it also is.
    pub fn aliases(&self, place: Place) -> Places {
        let captured = self.captured.get(&place).into_iter().flatten().map(|&ty| Place::Variable(ty));
        captured.chain([place]).collect()
    }
}

fn declaring_class(object: Type, field: DeclId, facts: &TypeFacts<'_>) -> Type {
    let class = object.as_existential().and_then(|existential| existential.superclass).unwrap_or(object);
    let owner = facts.program.owner(field);
    let declares = |class: &Type| class.as_nominal().map(|(decl, _)| decl) == owner;
    facts.program.ancestors(class, None).find(declares).unwrap_or(class)
}

impl Origin {
    fn whole(place: Place) -> Origin {
        Origin::Known { place, path: SmallVec::new(), is_path_complete: true }
    }

    fn part(&self, index: Option<u32>) -> Origin {
        let mut part = self.clone();
        if let Origin::Known { path, is_path_complete, .. } = &mut part {
            *is_path_complete &= index.is_some();
            path.extend(index.filter(|_| *is_path_complete));
        }
        part
    }

    pub fn place(&self) -> Option<Place> {
        match self {
            Origin::Known { place, .. } => Some(*place),
            Origin::Unknown | Origin::Pointer => None,
        }
    }

    /// Whether the two are different elements of the same place.
    pub fn is_beside(&self, other: &Origin) -> bool {
        match (self, other) {
            (
                Origin::Known { place, path, .. },
                Origin::Known { place: other_place, path: other_path, .. },
            ) => place == other_place && path.iter().zip(other_path).any(|(a, b)| a != b),
            _ => false,
        }
    }
}
