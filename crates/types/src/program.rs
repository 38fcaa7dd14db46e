//! The questions that later stages ask of a checked program.

use apus_source::Diagnostics;
use serde::{Deserialize, Serialize};

use crate::tree::Body;
use crate::{Callable, Decl, DeclId, GenericSignature, Module, ModuleId, Requirement, Type, Types};

/// The declaration whose generic signature gives meaning to the parameters in a type; `None` outside generic code.
pub type Environment = Option<DeclId>;

/// The types of a declaration are in terms of its own generic signature, and reduced by it.
/// More questions, answered from these, are methods of `dyn Program`.
pub trait Program {
    fn diagnostics(&self) -> &Diagnostics;

    fn module(&self, module: ModuleId) -> &Module;

    /// The one that has the entry point.
    fn main_module(&self) -> ModuleId;

    fn decl(&self, decl: DeclId) -> &Decl;

    /// The one top-level declaration of that name in module Swift.
    fn library_decl(&self, name: &str) -> Option<DeclId>;

    /// A member of the type `parent`, or a top-level declaration of any module, whatever its access.
    fn find_decl(&self, parent: Option<DeclId>, name: &str) -> Option<DeclId>;

    /// Every declaration has one: its parent's, where it adds nothing. An extension has its type's parameters.
    fn signature(&self, decl: DeclId) -> &GenericSignature;

    fn callable(&self, decl: DeclId) -> &Callable;

    /// The type of a variable or of a subscript's element, as its users see it.
    fn value_type(&self, decl: DeclId) -> Type;

    /// The struct, enum, class or protocol that an extension extends.
    fn extended_nominal(&self, extension: DeclId) -> Option<DeclId>;

    /// Of a struct or class, in order, without inherited ones.
    fn stored_properties(&self, nominal: DeclId) -> &[DeclId];

    fn init_accessors(&self, nominal: DeclId) -> Vec<InitAccessor>;

    /// The properties that a memberwise initializer with a body always sets, so that their initial values are not run.
    fn properties_set_by(&self, initializer: DeclId) -> Vec<DeclId>;

    fn enum_cases(&self, nominal: DeclId) -> &[DeclId];

    fn deinitializer(&self, nominal: DeclId) -> Option<DeclId>;

    /// The global actor that the `deinit` of a class, or of a superclass, must run on.
    fn deinitializer_actor(&self, class: DeclId) -> Option<Type>;

    /// In terms of the class's own parameters.
    fn superclass_of_decl(&self, class: DeclId) -> Option<Type>;

    /// Those that it inherits directly.
    fn inherited_protocols(&self, protocol: DeclId) -> &[DeclId];

    /// The member of the nearest superclass that this method, storage or initializer overrides.
    fn overridden(&self, member: DeclId) -> Option<DeclId>;

    /// The member written or implied in `class` itself that overrides `member`, directly or not.
    fn override_in(&self, class: DeclId, member: DeclId) -> Option<DeclId>;

    /// False if no class outside the library overrides this property or subscript.
    fn may_be_overridden(&self, storage: DeclId) -> bool;

    /// Conditional requirements are checked. Of the existentials only `any Error` conforms, to `Error`.
    fn conforms(&self, ty: Type, protocol: DeclId, environment: Environment) -> bool;

    /// What must hold for `ty` to conform, unchecked; `None` if it cannot.
    fn conformance_conditions(
        &self,
        ty: Type,
        protocol: DeclId,
        environment: Environment,
    ) -> Option<Vec<Requirement>>;

    /// Whether values of the type are single references: a class, `AnyObject`, or an abstract type bound to one.
    fn requires_class(&self, ty: Type, environment: Environment) -> bool;

    /// False for a `~Copyable` type or parameter, and for a tuple or an optional of one.
    fn is_copyable(&self, ty: Type, environment: Environment) -> bool;

    /// What satisfies `requirement` for `nominal`, which conforms itself or through a superclass.
    fn witness(&self, nominal: DeclId, requirement: DeclId) -> Option<&Witness>;

    /// Puts `args` for the parameters of `ty`, resolves associated types, and reduces the result in
    /// `environment`, which is where `args` come from. A thrown `Never` becomes not throwing.
    fn substitute(&self, ty: Type, args: &[Type], environment: Environment) -> Type;

    /// Replaces opaque types by what they stand for, at any depth. `ty` has no parameters.
    fn reveal(&self, ty: Type) -> Type;

    /// `None` where there is no such body, or it has errors, which are then reported.
    fn body(&self, owner: BodyOwner) -> Option<&Body>;

    /// Top-level code first. Those of local types are included once the bodies around them are checked.
    fn bodies_of_module(&self, module: ModuleId) -> Vec<BodyOwner>;

    /// Those of the members that are written in the type itself, other than types.
    fn bodies_of_type(&self, nominal: DeclId) -> Vec<BodyOwner>;

    /// False if the name of this variable of top-level code occurs only in the statements after it has its value.
    fn is_named_early(&self, variable: DeclId) -> bool;

    /// Those of every module outside the library.
    fn user_bodies(&self) -> Vec<BodyOwner>;

    /// Every struct, enum and class outside the library.
    fn user_types(&self) -> Vec<DeclId>;
}

/// A computed property's `init`, with the stored properties that its `@storageRestrictions` names.
#[derive(Clone, Debug)]
pub struct InitAccessor {
    pub property: DeclId,
    pub accessor: DeclId,
    pub initializes: Vec<DeclId>,
    pub accesses: Vec<DeclId>,
}

#[derive(Clone, Debug)]
pub struct Witness {
    /// A function, initializer, variable, subscript or enum case, perhaps of a protocol extension.
    pub decl: DeclId,
    /// The type that declares the conformance: the one asked about, or a superclass of it.
    pub conformer: DeclId,
    /// The generic arguments of `decl`, in terms of the conformer's parameters followed by the requirement's
    /// own (those after `Self`).
    pub generic_args: Types,
    /// For a synchronous witness of an async requirement: the actor to go to first.
    pub hop: Option<Hop>,
}

#[derive(Clone, Copy, Debug)]
pub enum Hop {
    Receiver,
    GlobalActor(Type),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum BodyOwner {
    /// Top-level code, or the call of the `@main` type. May throw `any Error`.
    Main,
    /// A function, initializer, deinitializer or accessor. Local functions are part of the body around them.
    Decl(DeclId),
    /// Returns the first value of a stored variable. Has `self` only if the variable is lazy.
    InitialValue(DeclId),
    /// Returns the default for the parameter at that position, as a closure if it is an autoclosure.
    DefaultArgument(DeclId, u32),
}

impl BodyOwner {
    pub fn environment(self) -> Environment {
        match self {
            BodyOwner::Main => None,
            BodyOwner::Decl(decl) | BodyOwner::InitialValue(decl) | BodyOwner::DefaultArgument(decl, _) => {
                Some(decl)
            }
        }
    }
}
