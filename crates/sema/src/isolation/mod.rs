//! Which actor each declaration belongs to, and the rules that declarations keep about that.

mod effects;
mod inference;
mod rules;
mod sendable;

use apus_source::Name;
use apus_syntax::{Attribute, AttributeArguments, Configuration, ModifierKind, NominalKind};
use apus_types::{DeclId, Isolation, Program, Type};

pub(crate) use self::effects::may_await;
use crate::memo::{Memo, MemoTable};
use crate::{Checker, Scope};

#[derive(Default)]
pub(crate) struct IsolationTables {
    decls: MemoTable<DeclId, DeclIsolation>,
    is_main_async: Memo<bool>,
    sendable_subjects: MemoTable<DeclId, Vec<Type>>,
    unsendable: MemoTable<DeclId, bool>,
    composes_sendable: Memo<bool>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum DeclIsolation {
    /// Nothing says or implies one. Unlike `Nonisolated`, it is not passed on.
    Unspecified,
    Nonisolated,
    /// `nonisolated(unsafe)`.
    Unsafe,
    /// `nonisolated(nonsending)`: runs on the actor of whoever calls it.
    Caller,
    /// The actor that is its `self`.
    Receiver,
    /// The actor that is passed at this position.
    Parameter(usize),
    Global(Type),
}

impl DeclIsolation {
    pub fn is_actor(self) -> bool {
        matches!(self, DeclIsolation::Receiver | DeclIsolation::Parameter(_) | DeclIsolation::Global(_))
    }

    pub fn global_actor(self) -> Option<Type> {
        match self {
            DeclIsolation::Global(actor) => Some(actor),
            _ => None,
        }
    }

    /// That of the declaration's type, when it is used as a value.
    pub fn of_value(self) -> Isolation {
        match self {
            DeclIsolation::Global(actor) => Isolation::GlobalActor(actor),
            DeclIsolation::Caller => Isolation::Caller,
            _ => Isolation::None,
        }
    }
}

/// The settings of one module that change what its code means.
#[derive(Clone, Copy, Debug, Default)]
pub struct Language {
    pub is_swift4: bool,
    pub is_swift6: bool,
    /// The modules of one package see each other's `package` declarations.
    pub package: Option<Name>,
    /// What has no other isolation belongs to the main actor.
    pub defaults_to_main_actor: bool,
    /// A nonisolated async function stays on its caller's actor unless it is `@concurrent`.
    pub stays_with_caller: bool,
    /// Isolation is as in Swift 6, though what breaks it may only be a warning.
    pub checks_completely: bool,
    /// A type takes the global actor of a property wrapper that it uses.
    pub infers_from_wrappers: bool,
    /// The conformances of a type that belongs to a global actor belong to it too.
    pub infers_isolated_conformances: bool,
}

impl Language {
    pub fn new(
        configuration: &Configuration,
        package: Option<Name>,
        defaults_to_main_actor: bool,
    ) -> Language {
        let has = |feature| configuration.has_feature(feature);
        Language {
            is_swift4: configuration.language_mode.0[0] < 5,
            is_swift6: configuration.language_mode.0[0] >= 6,
            package,
            defaults_to_main_actor,
            stays_with_caller: has("NonisolatedNonsendingByDefault"),
            checks_completely: defaults_to_main_actor
                || has("StrictConcurrency")
                || has("StrictConcurrency=complete"),
            infers_from_wrappers: !has("DisableOutwardActorInference"),
            infers_isolated_conformances: defaults_to_main_actor || has("InferIsolatedConformances"),
        }
    }
}

impl Checker<'_> {
    pub(crate) fn language(&self, scope: Scope) -> Language {
        self.module_entry(self.scope_module(scope)).language
    }

    pub(crate) fn is_actor(&self, nominal: DeclId) -> bool {
        self.nominal_syntax(nominal).is_some_and(|it| it.kind == NominalKind::Actor)
    }

    /// Whether `self` is an actor in the members of a type, protocol or extension.
    pub(crate) fn has_actor_self(&self, context: DeclId) -> bool {
        let is_actor = |nominal: DeclId| match self.decl(nominal).is_protocol() {
            true => self.protocol_closure(nominal).iter().any(|&it| self.is_standard(it, "Actor")),
            false => self.is_actor(nominal),
        };
        self.context_nominal(context).into_iter().chain(self.self_bounds(context).decls).any(is_actor)
    }

    pub(crate) fn main_actor(&self) -> Type {
        self.program().library_type("MainActor", &[])
    }

    /// `(any Actor)?`.
    pub(crate) fn optional_actor(&self) -> Type {
        self.program().optional(self.existential_of(self.standard_decl("Actor").as_slice()))
    }

    /// The global actor that an attribute names.
    pub(crate) fn global_actor(&self, scope: Scope, attribute: &Attribute) -> Option<Type> {
        let AttributeArguments::Custom { ty, .. } = attribute.arguments else { return None };
        self.attribute_nominal(scope, attribute).filter(|&it| self.has_attribute(it, "globalActor"))?;
        Some(self.resolve_structurally(scope, ty))
    }

    pub(crate) fn global_actor_among(&self, scope: Scope, attributes: &[Attribute]) -> Option<Type> {
        attributes.iter().find_map(|attribute| self.global_actor(scope, attribute))
    }

    /// Whether the parameter at that position has an attribute, before its name or on its type.
    pub(crate) fn is_parameter_marked(&self, decl: DeclId, index: usize, name: &str) -> bool {
        let Some(parameter) = self.parameter_syntax(decl).get(index) else { return false };
        let tree = self.tree(self.entry(decl).outer.file);
        parameter.attributes.iter().any(|it| it.name.name == name)
            || parameter.ty.is_some_and(|ty| tree.type_attribute(ty, name).is_some())
    }

    pub(crate) fn has_sending_result(&self, decl: DeclId) -> bool {
        let result = self.signature_syntax(decl).and_then(|signature| signature.result);
        result
            .is_some_and(|ty| self.tree(self.entry(decl).outer.file).type_attribute(ty, "sending").is_some())
    }

    /// Whether top-level code awaits anything.
    pub(crate) fn is_main_async(&self) -> bool {
        let compute = || {
            let tree = self.main_scope().map(|scope| self.tree(scope.file));
            tree.is_some_and(|tree| may_await(tree, &tree.top_level))
        };
        self.isolations.is_main_async.get_or_compute(compute).is_some_and(|&is_async| is_async)
    }

    /// Top-level code and its variables belong to the main actor once a program takes up concurrency.
    pub(crate) fn is_main_isolated(&self, scope: Scope) -> bool {
        self.language(scope).checks_completely || self.is_synthesized(scope) || self.is_main_async()
    }

    /// Whether it is a variable, stored or not, among top-level code.
    pub(crate) fn is_main_variable(&self, id: DeclId) -> bool {
        let decl = self.decl(id);
        decl.storage().is_some_and(|storage| {
            storage.is_top_level || decl.parent.is_none() && self.is_main_file(self.entry(id).outer.file)
        })
    }

    /// Whether it, or what it is written in, is marked `@preconcurrency`.
    pub(crate) fn predates_concurrency(&self, decl: DeclId) -> bool {
        let around = std::iter::successors(Some(decl), |&it| self.decl(it).parent);
        around.chain(self.program().owner(decl)).any(|it| self.has_attribute(it, "preconcurrency"))
    }

    pub(crate) fn is_isolated_deinitializer(&self, decl: DeclId) -> bool {
        self.modifier(decl, ModifierKind::Isolated).is_some()
    }
}
