//! Remembered answers about what copying and destroying a value of a type involves.

use std::cell::RefCell;
use std::sync::Arc;

use apus_types::{DeclKind, Primitive, Program, Reference, Type, TypeKind, Types};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{Builder, Function, Module, Ownership, Value};

pub struct TypeFacts<'p> {
    pub program: &'p dyn Program,
    trivial: RefCell<FxHashMap<Type, bool>>,
    runs_user_deinit: RefCell<FxHashMap<Type, bool>>,
    /// `None` while any class may still be allocated.
    pub world: Option<Arc<ClosedWorld>>,
}

pub struct ClosedWorld {
    /// The allocated classes at or under each class.
    subclasses: FxHashMap<Type, Vec<Type>>,
    has_any_user_deinit: bool,
}

impl<'p> TypeFacts<'p> {
    pub fn new(program: &'p dyn Program) -> TypeFacts<'p> {
        TypeFacts { program, trivial: RefCell::default(), runs_user_deinit: RefCell::default(), world: None }
    }

    /// Narrows [`TypeFacts::may_run_user_deinit`] to the classes that `module` allocates.
    pub fn close_world(&mut self, module: &Module) {
        let mut subclasses: FxHashMap<Type, Vec<Type>> = FxHashMap::default();
        for (&class, _) in module.classes.iter().filter(|(_, destructor)| destructor.is_some()) {
            for ancestor in self.program.ancestors(class, None) {
                subclasses.entry(ancestor).or_default().push(class);
            }
        }
        let has_any_user_deinit = subclasses.keys().any(|&class| self.declares_user_deinit(class));
        self.world = Some(Arc::new(ClosedWorld { subclasses, has_any_user_deinit }));
        self.runs_user_deinit.get_mut().clear();
    }

    /// Whether copying is copying bytes, and destroying is nothing. False where generic arguments could matter.
    pub fn is_trivial(&self, ty: Type) -> bool {
        if let Some(&known) = self.trivial.borrow().get(&ty) {
            return known;
        }
        // Ends the search in a type that contains itself, which the checker reports.
        self.trivial.borrow_mut().insert(ty, false);
        let is_trivial = match ty.kind() {
            TypeKind::Metatype(_) | TypeKind::ExistentialMetatype(_) | TypeKind::Token => true,
            TypeKind::Reference { kind, .. } => *kind == Reference::Unmanaged,
            TypeKind::Function(function) => function.is_c,

            TypeKind::Tuple(elements) => elements.iter().all(|element| self.is_trivial(element.ty)),
            TypeKind::Nominal { .. } => match self.program.primitive(ty) {
                Some(primitive) => primitive != Primitive::TaggedObject,
                None if self.program.is_class(ty) || !ty.is_concrete() => false,
                None => self.parts(ty).iter().all(|&part| self.is_trivial(part)),
            },
            _ => false,
        };
        self.trivial.borrow_mut().insert(ty, is_trivial);
        is_trivial
    }

    /// Whether `value` must be consumed exactly once.
    pub fn needs_consuming(&self, function: &Function, value: Value) -> bool {
        function.ownership(value) == Ownership::Owned && !self.is_trivial(function.type_of(value))
    }

    /// An owned copy, which takes no instruction if the type is trivial.
    pub fn copy(&self, builder: &mut Builder<'_>, value: Value) -> Value {
        if self.is_trivial(builder.function.type_of(value)) { value } else { builder.copy(value) }
    }

    /// Takes no instruction if the type is trivial.
    pub fn destroy(&self, builder: &mut Builder<'_>, value: Value) {
        if !self.is_trivial(builder.function.type_of(value)) {
            builder.destroy(value);
        }
    }

    /// The stored types of a concrete tuple, struct or class (without inherited ones), or an enum's payloads.
    pub fn parts(&self, ty: Type) -> Types {
        match ty.as_nominal() {
            Some((decl, _)) if matches!(self.program.decl(decl).kind, DeclKind::Enum) => {
                let cases = 0..self.program.enum_cases(decl).len() as u32;
                cases.filter_map(|case| self.program.stored_payload(ty, case, None)).collect()
            }
            _ => self.program.field_types(ty, None),
        }
    }

    /// Whether destroying a value can run a `deinit` that is not the library's.
    pub fn may_run_user_deinit(&self, ty: Type) -> bool {
        if self.world.as_ref().is_some_and(|world| !world.has_any_user_deinit) || self.is_trivial(ty) {
            return false;
        }
        if let Some(&known) = self.runs_user_deinit.borrow().get(&ty) {
            return known;
        }
        let runs = self.may_own(ty, &|class| self.declares_user_deinit(class));
        self.runs_user_deinit.borrow_mut().insert(ty, runs);
        runs
    }

    /// Whether a `ty` can keep alive an object whose class, or a superclass of it, `is_sought`. Always true of a
    /// type that holds a closure or an existential.
    pub fn may_own(&self, ty: Type, is_sought: &dyn Fn(Type) -> bool) -> bool {
        let mut seen = FxHashSet::from_iter([ty]);
        let mut pending = vec![ty];
        while let Some(next) = pending.pop() {
            let Some(owned) = self.owned_types(next, is_sought) else { return true };
            pending.extend(owned.into_iter().filter(|&part| !self.is_trivial(part) && seen.insert(part)));
        }
        false
    }

    /// What may be destroyed along with a `ty`; `None` if that is unknown, or it `is_sought`.
    fn owned_types(&self, ty: Type, is_sought: &dyn Fn(Type) -> bool) -> Option<Types> {
        /// Boxes can nest a type inside itself without end.
        const DEPTH_LIMIT: u32 = 32;
        match ty.kind() {
            _ if !ty.is_concrete() || ty.depth() > DEPTH_LIMIT => None,
            TypeKind::Reference { .. } => Some(Types::new()),
            TypeKind::Box(content) => Some(Types::from_slice(&[*content])),
            TypeKind::Nominal { .. } if self.program.is_class(ty) => {
                let subclasses = self.world.as_ref()?.subclasses.get(&ty).into_iter().flatten();
                let mut owned = Types::new();
                for class in subclasses.flat_map(|&subclass| self.program.ancestors(subclass, None)) {
                    if is_sought(class) {
                        return None;
                    }
                    owned.extend(self.parts(class));
                    // The library's containers keep values of their generic arguments in their tails.
                    owned.extend_from_slice(class.as_nominal()?.1);
                }
                Some(owned)
            }
            TypeKind::Nominal { .. } | TypeKind::Tuple(_) => Some(self.parts(ty)),
            _ => None,
        }
    }

    /// Whether the class itself or a superclass has a `deinit` that is not the library's.
    pub fn has_user_deinit(&self, class: Type) -> bool {
        self.program.ancestors(class, None).any(|ancestor| self.declares_user_deinit(ancestor))
    }

    fn declares_user_deinit(&self, class: Type) -> bool {
        let deinitializer = class.as_nominal().and_then(|(decl, _)| self.program.deinitializer(decl));
        // A noncopyable property may have a `deinit` of its own.
        deinitializer.is_some_and(|decl| !self.program.is_library(decl))
            || self.parts(class).iter().any(|&field| !self.program.is_copyable(field, None))
    }
}
