//! The program as other threads see it.
//!
//! The checker works on demand and belongs to one thread. Its answers are copied into tables that all threads share,
//! and a question that is not there yet is sent to that thread.

use std::cell::RefCell;
use std::hash::Hash;

use apus_source::{Diagnostics, Name};
use apus_types::tree::Body;
use apus_types::{
    BodyOwner, Callable, Decl, DeclId, Environment, GenericSignature, InitAccessor, Module, ModuleId,
    Program, Requirement, Type, Types, Witness,
};
use elsa::sync::FrozenMap;
use rustc_hash::FxHashMap;

use crate::{Layouts, TypeSize};

/// Puts an answer in the tables.
pub type Question<'t> = Box<dyn FnOnce(&dyn Program, Layouts<'_>) + Send + 't>;

macro_rules! tables {
    ($($name:ident: $key:ty => $answer:ty,)*) => {
        #[derive(Default)]
        pub struct Answers {
            $($name: FrozenMap<$key, Box<$answer>>,)*
        }

        /// What one thread has looked up before, so that it takes no lock again.
        #[derive(Default)]
        struct Seen<'t> {
            $($name: RefCell<FxHashMap<$key, &'t $answer>>,)*
        }
    };
}

tables! {
    layout: Type => TypeSize,
    module: ModuleId => Module,
    main_module: () => ModuleId,
    decl: DeclId => Decl,
    library_decl: Name => Option<DeclId>,
    find_decl: (Option<DeclId>, Name) => Option<DeclId>,
    signature: DeclId => GenericSignature,
    callable: DeclId => Callable,
    value_type: DeclId => Type,
    extended_nominal: DeclId => Option<DeclId>,
    stored_properties: DeclId => Vec<DeclId>,
    init_accessors: DeclId => Vec<InitAccessor>,
    properties_set_by: DeclId => Vec<DeclId>,
    enum_cases: DeclId => Vec<DeclId>,
    deinitializer: DeclId => Option<DeclId>,
    deinitializer_actor: DeclId => Option<Type>,
    superclass_of_decl: DeclId => Option<Type>,
    inherited_protocols: DeclId => Vec<DeclId>,
    overridden: DeclId => Option<DeclId>,
    override_in: (DeclId, DeclId) => Option<DeclId>,
    conforms: (Type, DeclId, Environment) => bool,
    conformance_conditions: (Type, DeclId, Environment) => Option<Vec<Requirement>>,
    requires_class: (Type, Environment) => bool,
    is_copyable: (Type, Environment) => bool,
    witness: (DeclId, DeclId) => Option<Witness>,
    substitute: (Type, Types, Environment) => Type,
    reveal: Type => Type,
    may_be_overridden: DeclId => bool,
    bodies_of_module: ModuleId => Vec<BodyOwner>,
    bodies_of_type: DeclId => Vec<BodyOwner>,
    is_named_early: DeclId => bool,
    user_bodies: () => Vec<BodyOwner>,
    user_types: () => Vec<DeclId>,
}

/// For passes over SIL, which report nothing and read no typed tree.
pub struct View<'t, 'a> {
    answers: &'t Answers,
    seen: Seen<'t>,
    /// Returns once the question has been answered.
    ask: &'a dyn Fn(Question<'t>),
    diagnostics: Diagnostics,
}

impl<'t, 'a> View<'t, 'a> {
    pub fn new(answers: &'t Answers, ask: &'a dyn Fn(Question<'t>)) -> Self {
        View { answers, seen: Seen::default(), ask, diagnostics: Diagnostics::default() }
    }

    fn look_up<K: Clone + Eq + Hash + Send + Sync, A: Send + Sync>(
        &self,
        seen: &RefCell<FxHashMap<K, &'t A>>,
        table: &'t FrozenMap<K, Box<A>>,
        key: K,
        find: fn(&dyn Program, Layouts<'_>, K) -> A,
    ) -> &'t A {
        if let Some(answer) = seen.borrow().get(&key) {
            return answer;
        }
        let answer = table.get(&key).unwrap_or_else(|| {
            let asked = key.clone();
            (self.ask)(Box::new(move |program, layouts| {
                table.insert(asked.clone(), Box::new(find(program, layouts, asked)));
            }));
            table.get(&key).expect("the question has been answered")
        });
        seen.borrow_mut().insert(key, answer);
        answer
    }

    pub fn layout(&self, ty: Type) -> TypeSize {
        *self.look_up(&self.seen.layout, &self.answers.layout, ty, |_, layouts, ty| layouts(ty))
    }
}

/// A reference to the answer. The last argument is the checker's, given the parts of the key.
macro_rules! answer {
    ($view:ident.$name:ident($($part:ident),*), |$program:ident| $find:expr) => {{
        #[allow(unused_parens)]
        let answer = $view.look_up(&$view.seen.$name, &$view.answers.$name, ($($part),*), |$program, _, ($($part),*)| $find);
        answer
    }};
}

/// Methods whose keys are their arguments: those that return a value, and those that lend one.
macro_rules! relay {
    ($(fn $name:ident($($part:ident: $ty:ty),*) -> $result:ty;)*) => {
        $(fn $name(&self, $($part: $ty),*) -> $result {
            Clone::clone(answer!(self.$name($($part),*), |program| program.$name($($part),*)))
        })*
    };
    (lent: $(fn $name:ident($part:ident: $ty:ty) -> &$result:ty;)*) => {
        $(fn $name(&self, $part: $ty) -> &$result {
            answer!(self.$name($part), |program| program.$name($part).to_owned())
        })*
    };
}

impl Program for View<'_, '_> {
    relay! {
        fn main_module() -> ModuleId;
        fn value_type(decl: DeclId) -> Type;
        fn extended_nominal(extension: DeclId) -> Option<DeclId>;
        fn init_accessors(nominal: DeclId) -> Vec<InitAccessor>;
        fn properties_set_by(initializer: DeclId) -> Vec<DeclId>;
        fn deinitializer(nominal: DeclId) -> Option<DeclId>;
        fn deinitializer_actor(class: DeclId) -> Option<Type>;
        fn superclass_of_decl(class: DeclId) -> Option<Type>;
        fn overridden(member: DeclId) -> Option<DeclId>;
        fn override_in(class: DeclId, member: DeclId) -> Option<DeclId>;
        fn conforms(ty: Type, protocol: DeclId, environment: Environment) -> bool;
        fn conformance_conditions(ty: Type, protocol: DeclId, environment: Environment) -> Option<Vec<Requirement>>;
        fn requires_class(ty: Type, environment: Environment) -> bool;
        fn is_copyable(ty: Type, environment: Environment) -> bool;
        fn reveal(ty: Type) -> Type;
        fn may_be_overridden(storage: DeclId) -> bool;
        fn bodies_of_module(module: ModuleId) -> Vec<BodyOwner>;
        fn bodies_of_type(nominal: DeclId) -> Vec<BodyOwner>;
        fn is_named_early(variable: DeclId) -> bool;
        fn user_bodies() -> Vec<BodyOwner>;
        fn user_types() -> Vec<DeclId>;
    }

    relay! {
        lent:
        fn module(module: ModuleId) -> &Module;
        fn decl(decl: DeclId) -> &Decl;
        fn signature(decl: DeclId) -> &GenericSignature;
        fn callable(decl: DeclId) -> &Callable;
        fn stored_properties(nominal: DeclId) -> &[DeclId];
        fn enum_cases(nominal: DeclId) -> &[DeclId];
        fn inherited_protocols(protocol: DeclId) -> &[DeclId];
    }

    fn library_decl(&self, name: &str) -> Option<DeclId> {
        let name = Name::from(name);
        *answer!(self.library_decl(name), |program| program.library_decl(&name))
    }

    fn find_decl(&self, parent: Option<DeclId>, name: &str) -> Option<DeclId> {
        let name = Name::from(name);
        *answer!(self.find_decl(parent, name), |program| program.find_decl(parent, &name))
    }

    fn witness(&self, nominal: DeclId, requirement: DeclId) -> Option<&Witness> {
        answer!(self.witness(nominal, requirement), |program| program.witness(nominal, requirement).cloned())
            .as_ref()
    }

    fn substitute(&self, ty: Type, args: &[Type], environment: Environment) -> Type {
        let args = Types::from_slice(args);
        *answer!(self.substitute(ty, args, environment), |program| program.substitute(ty, &args, environment))
    }

    fn diagnostics(&self) -> &Diagnostics {
        &self.diagnostics
    }

    fn body(&self, _: BodyOwner) -> Option<&Body> {
        None
    }
}
