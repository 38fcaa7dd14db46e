//! Which types are not safe to share between actors, and the Swift 6 rules for declarations about that.
//!
//! Types do not record `& Sendable`, and the solver lets `@Sendable` come and go, so the question is one-sided:
//! a type counts as unsendable only where that is certain.

use apus_syntax::{SyntaxTree, TypeExprId, TypeExprKind};
use apus_types::{Access, DeclId, DeclKind, Environment, Isolation, Program, Requirement, Type, TypeKind};

use super::DeclIsolation;
use crate::Checker;
use crate::generics::contains;

/// The library's types that are sendable exactly when their arguments are.
const CONTAINERS: [&str; 7] =
    ["Optional", "Array", "ArraySlice", "ContiguousArray", "Set", "Dictionary", "Result"];

/// The library's types that never are. Nothing is assumed about the rest.
const UNSENDABLE: [&str; 15] = [
    "AnyCollection",
    "AnyHashable",
    "AnyIterator",
    "AnySequence",
    "NSObject",
    "OpaquePointer",
    "Regex",
    "UnsafeBufferPointer",
    "UnsafeMutableBufferPointer",
    "UnsafeMutablePointer",
    "UnsafeMutableRawBufferPointer",
    "UnsafeMutableRawPointer",
    "UnsafePointer",
    "UnsafeRawBufferPointer",
    "UnsafeRawPointer",
];

impl Checker<'_> {
    /// For a type that may have been inferred.
    pub(crate) fn is_unsendable(&self, ty: Type, environment: Environment) -> bool {
        self.has_unsendable_part(ty, environment, false)
    }

    /// For a type that is written, whose function types therefore say all.
    pub(crate) fn is_written_unsendable(&self, ty: Type, environment: Environment) -> bool {
        self.has_unsendable_part(ty, environment, true)
    }

    fn has_unsendable_part(&self, ty: Type, environment: Environment, is_written: bool) -> bool {
        let is_unsendable = |&part: &Type| self.has_unsendable_part(part, environment, is_written);
        match ty.kind() {
            TypeKind::Tuple(elements) => elements.iter().any(|element| is_unsendable(&element.ty)),
            TypeKind::Function(function) => {
                let is_isolated = matches!(function.isolation, Isolation::GlobalActor(_));
                is_written && !function.is_sendable && !function.is_c && !is_isolated
            }
            TypeKind::Existential(existential) => {
                let is_plain = |&it: &DeclId| !self.program().is_library(it) && !self.implies_sendable(it);
                !existential.protocols.is_empty()
                    && existential.superclass.is_none()
                    && existential.protocols.iter().all(is_plain)
                    && !self.composes_sendable()
            }
            TypeKind::Param { .. } if let Some(decl) = environment => {
                let bounds = self.bounds_of(ty, environment);
                !bounds.protocols.iter().any(|&it| self.implies_sendable(it))
                    && bounds.superclass.is_none_or(|class| is_unsendable(&class))
                    && !self.sendable_subjects(decl).contains(&ty)
                    && self.is_plainly_declared(ty, decl)
            }
            &TypeKind::Nominal { decl, ref args }
                if self.program().is_library(decl)
                    && self.sendable_context(decl).is_none_or(|it| self.program().is_library(it)) =>
            {
                let name = self.decl(decl).name.as_str();
                UNSENDABLE.contains(&name) || CONTAINERS.contains(&name) && args.iter().any(is_unsendable)
            }
            &TypeKind::Nominal { decl, ref args } => match self.sendable_context(decl) {
                Some(context) if self.decl(context).attributes.is_unavailable => true,
                Some(context) if self.context_nominal(context) != Some(decl) => false,
                Some(context) => self
                    .sendable_subjects(context)
                    .iter()
                    .any(|&subject| is_unsendable(&self.substitute(subject, args, environment))),
                None => self.lacks_implicit_conformance(decl),
            },
            _ => false,
        }
    }

    fn implies_sendable(&self, protocol: DeclId) -> bool {
        self.isolation(protocol).is_actor()
            || self.protocol_closure(protocol).iter().any(|&it| self.is_standard(it, "Sendable"))
    }

    /// Whether it inherits `Sendable` other than through a library protocol, for which Swift only warns.
    fn only_adds_sendable(&self, protocol: DeclId) -> bool {
        let states_it = |&it: &DeclId| {
            !self.program().is_library(it)
                && self.inherited_protocols(it).iter().any(|&it| self.is_standard(it, "Sendable"))
        };
        self.protocol_closure(protocol).iter().any(states_it)
    }

    /// The type or extension that states or implies the conformance.
    fn sendable_context(&self, nominal: DeclId) -> Option<DeclId> {
        Some(self.find_conformance(nominal, self.standard_decl("Sendable")?)?.context)
    }

    /// The types that a declaration, or what it is written in, requires to be `Sendable`. Signatures leave out
    /// marker protocols, so this reads the syntax.
    pub(crate) fn sendable_subjects(&self, decl: DeclId) -> &[Type] {
        self.isolations.sendable_subjects.list(decl, || self.written_sendable_subjects(decl))
    }

    fn written_sendable_subjects(&self, decl: DeclId) -> Vec<Type> {
        let outer = |&it: &DeclId| self.extended_nominal(it).or(self.decl(it).parent);
        let mut subjects = Vec::new();
        for context in std::iter::successors(Some(decl), outer) {
            let scope = self.scope_of(context);
            let is_sendable = |bound: TypeExprId| {
                self.referenced_nominals(scope, bound)
                    .decls
                    .into_iter()
                    .any(|it| self.is_standard(it, "Sendable"))
            };
            for parameter in self.generics_syntax(context).iter().flat_map(|generics| &generics.parameters) {
                let is_meant = |it: &Type| matches!(it.kind(), TypeKind::Param { name, .. } if *name == parameter.name.name);
                let ty = self.identity_args(Some(context)).into_iter().rfind(is_meant);
                subjects.extend(ty.filter(|_| parameter.bound.is_some_and(is_sendable)));
            }
            let required = self.where_clause(context).iter().filter(|it| is_sendable(it.right));
            subjects.extend(required.map(|it| self.resolve_structurally(scope, it.left)));
        }
        subjects
    }

    /// Whether a generic parameter has a name, and nothing could make it `Sendable` on the side.
    fn is_plainly_declared(&self, param: Type, environment: DeclId) -> bool {
        let mentions = |ty: Type| contains(ty, &|part| part == param);
        let is_equated = |requirement: &Requirement| matches!(*requirement, Requirement::SameType(left, right) if mentions(left) || mentions(right));
        // A generic type in the signature passes on what it requires of its arguments.
        let constrains = |part: Type| {
            part.as_nominal()
                .is_some_and(|(decl, _)| mentions(part) && !self.sendable_subjects(decl).is_empty())
        };
        let around: Vec<DeclId> =
            std::iter::successors(Some(environment), |&it| self.decl(it).parent).collect();
        let has_inferred_bound =
            around.iter().filter(|&&it| self.signature_syntax(it).is_some()).any(|&it| {
                let callable = self.callable(it);
                callable
                    .params
                    .iter()
                    .map(|it| it.passing.ty)
                    .chain([callable.result])
                    .any(|ty| contains(ty, &constrains))
            });
        let TypeKind::Param { name, .. } = param.kind() else { return false };
        name.chars().all(|it| it.is_alphanumeric() || it == '_')
            && !has_inferred_bound
            && !self.signature(environment).requirements.iter().any(is_equated)
    }

    /// Whether any type outside the library is written `... & Sendable`.
    fn composes_sendable(&self) -> bool {
        let compute = || {
            let modules = self.module_ids().filter(|&module| !self.module(module).is_library);
            modules.flat_map(|module| &self.module_entry(module).files).map(|&file| self.tree(file)).any(
                |tree| {
                    tree.types.values().any(|ty| match &ty.kind {
                        TypeExprKind::Composition(parts) => {
                            parts.iter().any(|&part| is_named(tree, part, "Sendable"))
                        }
                        _ => false,
                    })
                },
            )
        };
        self.isolations.composes_sendable.get_or_compute(compute).is_none_or(|&composes| composes)
    }

    fn lacks_implicit_conformance(&self, nominal: DeclId) -> bool {
        let compute = || {
            let decl = self.decl(nominal);
            if self.is_actor(nominal)
                || self.isolation(nominal).is_actor()
                || self.is_imported_on_trust(nominal)
            {
                return false;
            }
            if decl.is_class() {
                let mut inherited = self.class_chain(nominal).filter(|&it| self.program().is_library(it));
                return inherited.all(|it| UNSENDABLE.contains(&self.decl(it).name.as_str()));
            }
            let mut around = std::iter::successors(Some(nominal), |&it| self.program().owner(it));
            let is_exported = around.all(|it| self.decl(it).access >= Access::Public)
                && !self.has_attribute(nominal, "frozen");
            is_exported || self.parts(nominal).any(|part| self.has_unsendable_value(part))
        };
        self.isolations.unsendable.get_or_compute(nominal, compute).is_some_and(|&lacks| lacks)
    }

    /// Whether some file imports its module `@preconcurrency`.
    fn is_imported_on_trust(&self, nominal: DeclId) -> bool {
        let modules = self.module_ids().filter(|&module| !self.module(module).is_library);
        let mut files = modules.flat_map(|module| &self.module_entry(module).files);
        let decl = self.decl(nominal);
        self.predates_concurrency(nominal)
            || decl.access >= Access::Package
                && files.any(|&file| self.imports_marked(file, "preconcurrency").any(|it| it == decl.module))
    }

    /// The stored properties or cases whose values any holder of the type can reach.
    fn parts(&self, nominal: DeclId) -> impl Iterator<Item = DeclId> {
        let all = self.stored_properties(nominal).iter().chain(self.enum_cases(nominal)).copied();
        all.filter(|&part| !self.is_guarded(part))
    }

    fn is_guarded(&self, variable: DeclId) -> bool {
        self.isolation(variable).is_actor() || self.isolation(variable) == DeclIsolation::Unsafe
    }

    /// Of a variable, or of a case's payload.
    pub(crate) fn has_unsendable_value(&self, decl: DeclId) -> bool {
        let tree = self.tree(self.entry(decl).outer.file);
        let is_unsendable = |ty: Type, written: Option<TypeExprId>| {
            self.has_unsendable_part(ty, Some(decl), written.is_some())
                || written.is_some_and(|it| holds_any(tree, it))
        };
        if self.decl(decl).storage().is_some() {
            return is_unsendable(
                self.value_type(decl),
                self.variable_syntax(decl).and_then(|it| it.annotation),
            );
        }
        let mut params = self.callable(decl).params.iter().zip(self.parameter_syntax(decl));
        params.any(|(param, written)| is_unsendable(param.passing.ty, written.ty))
    }

    /// A conformance that is not `@unchecked`, must be true of what the type holds.
    pub(super) fn check_sendable_conformance(&self, context: DeclId) {
        let tree = self.tree(self.entry(context).outer.file);
        let written = self.inherited_syntax(context);
        let is_own = |&it: &DeclId| !self.program().is_library(it) && !self.predates_concurrency(it);
        let is_implied =
            self.inheritance(context).protocols.iter().any(|it| is_own(it) && self.only_adds_sendable(*it))
                && written.iter().all(|&it| tree.type_attribute(it, "unchecked").is_none());
        let is_stated = is_implied || written.iter().any(|&it| is_named(tree, it, "Sendable"));
        let Some(nominal) =
            self.context_nominal(context).filter(|&it| is_stated && !self.decl(it).is_protocol())
        else {
            return;
        };
        let is_conditional = context != nominal && !self.where_clause(context).is_empty();
        let is_isolated = self.is_actor(nominal) || self.isolation(nominal).is_actor();
        let is_inherited = self.sendable_context(nominal) != Some(context);
        if is_isolated || is_inherited || is_conditional || self.decl(context).attributes.is_unavailable {
            return;
        }
        let (decl, span) = (self.decl(nominal), self.decl(context).span);
        let refuse = |span, reason: String| {
            self.error(span, format!("'{}' cannot be 'Sendable': {reason}", decl.name))
        };
        if decl.is_class() && !decl.is_final {
            refuse(span, "it is not final".to_owned());
        } else if self.superclass_decl(nominal).is_some_and(|it| self.decl(it).name != "NSObject") {
            refuse(span, "it has a superclass".to_owned());
        }
        for id in self.parts(nominal) {
            let part = self.decl(id);
            if decl.is_class() && part.storage().is_some_and(|it| !it.is_let) {
                return refuse(part.span, format!("'{}' can change", part.name));
            } else if self.has_unsendable_value(id) {
                refuse(part.span, format!("what '{}' holds is not", part.name));
            }
        }
    }

    /// Every thread can reach a global or static variable that belongs to no actor.
    pub(super) fn check_shared_variable(&self, id: DeclId) {
        let decl = self.decl(id);
        let DeclKind::Variable(storage) = &decl.kind else { return };
        let is_shared =
            storage.is_stored && !storage.is_top_level && (decl.is_static || decl.parent.is_none());
        if !is_shared || self.item(id).is_none() || self.is_guarded(id) || self.is_task_local(id) {
            return;
        }
        let reason = match storage.is_let {
            false => "it can change",
            true if self.has_unsendable_value(id) => "its type is not 'Sendable'",
            true => return,
        };
        let error = apus_source::Diagnostic::error(
            decl.span,
            format!("every task shares '{}', but {reason}", decl.name),
        );
        self.diagnostics()
            .report(error.with_help("isolate it to a global actor, or mark it 'nonisolated(unsafe)'"));
    }

    fn is_task_local(&self, variable: DeclId) -> bool {
        self.wrapped_item(variable).is_some_and(|(_, item)| item.attribute("TaskLocal").is_some())
    }
}

fn is_named(tree: &SyntaxTree, ty: TypeExprId, wanted: &str) -> bool {
    matches!(tree[ty].kind, TypeExprKind::Named { name, .. } | TypeExprKind::Member { name, .. } if name.name == wanted)
}

/// `Any` and `any Sendable` are one type, so only the spelling tells them apart.
fn holds_any(tree: &SyntaxTree, ty: TypeExprId) -> bool {
    match tree[ty].kind {
        TypeExprKind::Array(inner)
        | TypeExprKind::Optional(inner)
        | TypeExprKind::Dictionary { value: inner, .. } => holds_any(tree, inner),
        _ => is_named(tree, ty, "Any") || is_named(tree, ty, "AnyObject"),
    }
}
