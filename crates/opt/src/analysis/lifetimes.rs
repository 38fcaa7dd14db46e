//! The types whose values a program can see die.
//!
//! It can when the value owns an object that has a `deinit`, is the target of a weak, unowned or unmanaged
//! reference, or has its uniqueness tested outside the library's own collections.

use std::cell::RefCell;

use apus_sil::{Builtin, Module, Op, TypeFacts};
use apus_types::{Primitive, Program, Type, TypeKind};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::transform::casts::fits;

/// Whether it is a class behind the library's copy-on-write types, where a spared copy changes only the time.
pub fn is_library_storage(program: &dyn Program, ty: Type) -> bool {
    ["_ArrayStorage", "_HashStorage", "_StringStorage"]
        .iter()
        .any(|name| program.library_args(ty, name).is_some())
}

#[derive(Clone)]
pub struct Lifetimes {
    /// The allocated classes whose objects can be seen to die.
    watched: FxHashSet<Type>,
    /// Shared code may allocate and watch any others.
    is_open: bool,
    observed: RefCell<FxHashMap<Type, bool>>,
    holds_pointer: RefCell<FxHashMap<Type, bool>>,
    owns_elements: RefCell<FxHashMap<Type, bool>>,
}

impl Lifetimes {
    pub fn new(module: &Module, facts: &TypeFacts<'_>) -> Lifetimes {
        let program = facts.program;
        let mut targets = FxHashSet::default();
        for (_, function) in module.live_functions() {
            let watches = function
                .insts()
                .filter(|inst| matches!(inst.op, Op::MakeReference | Op::Builtin(Builtin::IsUnique, _)));
            let types = watches.map(|inst| function.type_of(inst.operands[0]));
            targets.extend(types.map(|ty| program.wrapped_type(ty).unwrap_or(ty)));
        }
        let containers: Vec<Type> =
            targets.iter().copied().filter(|ty| ty.as_existential().is_some()).collect();
        let is_watched = |&class: &Type| {
            let is_target = program.ancestors(class, None).any(|ancestor| targets.contains(&ancestor))
                || containers.iter().any(|&container| fits(program, class, container));
            facts.has_user_deinit(class) || is_target && !is_library_storage(program, class)
        };
        let watched = module.classes.keys().copied().filter(is_watched).collect();
        Lifetimes {
            watched,
            is_open: module.is_open(),
            observed: RefCell::default(),
            holds_pointer: RefCell::default(),
            owns_elements: RefCell::default(),
        }
    }

    pub fn is_observed(&self, ty: Type, facts: &TypeFacts<'_>) -> bool {
        if self.is_open {
            return !facts.is_trivial(ty);
        }
        !self.watched.is_empty()
            && *self.observed.borrow_mut().entry(ty).or_insert_with(|| {
                !facts.is_trivial(ty) && facts.may_own(ty, &|class| self.watched.contains(&class))
            })
    }

    /// Whether destroying a value of the type can destroy the elements of a collection, and those hold references.
    pub fn may_own_elements(&self, ty: Type, facts: &TypeFacts<'_>) -> bool {
        let has_elements = |class: Type| {
            is_library_storage(facts.program, class)
                && class.as_nominal().is_some_and(|(_, args)| args.iter().any(|&arg| !facts.is_trivial(arg)))
        };
        self.is_open
            || *self.owns_elements.borrow_mut().entry(ty).or_insert_with(|| facts.may_own(ty, &has_elements))
    }

    /// Whether a value of the type is or directly contains an unsafe pointer.
    pub fn holds_pointer(&self, ty: Type, facts: &TypeFacts<'_>) -> bool {
        if let Some(&known) = self.holds_pointer.borrow().get(&ty) {
            return known;
        }
        let program = facts.program;
        let holds = matches!(ty.kind(), TypeKind::Nominal { .. } | TypeKind::Tuple(_))
            && match program.primitive(ty) {
                Some(primitive) => primitive == Primitive::Pointer,
                None => {
                    !program.is_class(ty)
                        && facts.parts(ty).iter().any(|&part| self.holds_pointer(part, facts))
                }
            };
        self.holds_pointer.borrow_mut().insert(ty, holds);
        holds
    }
}
