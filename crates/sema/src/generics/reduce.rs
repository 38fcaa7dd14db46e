//! Substitution, and the one form of a type that stands for all its spellings.

use apus_source::{Name, Span};
use apus_types::limits::oversized;
use apus_types::{DeclId, DeclKind, Environment, FunctionType, Program, Requirement, Type, TypeKind};
use rustc_hash::FxHashMap;

use super::packs::{element_of, map_pack, splice_packs};
use super::{GenericsId, root_of};
use crate::Checker;

/// Types that unfold further than this are taken to do so without end.
const MAX_UNFOLDING: usize = 200;

impl Checker<'_> {
    /// Puts `args` for the parameters of `ty`, and leaves associated types unresolved.
    pub(crate) fn apply_args(&self, ty: Type, args: &[Type]) -> Type {
        match ty.kind() {
            _ if !ty.has_param() => ty,
            TypeKind::Param { index, .. } => args.get(*index as usize).copied().map_or(ty, element_of),
            TypeKind::PackExpansion { pattern, count } => self.expand_pack(*pattern, *count, args),
            _ => splice_packs(
                self.without_thrown_never(ty.map_children(&mut |child| self.apply_args(child, args))),
            ),
        }
    }

    /// An error in place of a type that is too large, which is reported at `place` unless it is the library's.
    pub(crate) fn bounded(&self, ty: Type, place: Option<DeclId>) -> Type {
        if !ty.is_oversized() {
            return ty;
        }
        // Such a type is met many times over, and may follow from an earlier mistake.
        if !self.diagnostics().has_errors() {
            let place = place.filter(|&decl| !self.program().is_library(decl)).map(|decl| self.decl(decl));
            let subject =
                place.map_or("a type".to_owned(), |decl| format!("a type that '{}' leads to", decl.name));
            self.error(place.map_or(Span::NONE, |decl| decl.span), oversized(&subject));
        }
        Type::error()
    }

    pub(crate) fn is_never(&self, ty: Type) -> bool {
        ty.as_nominal().is_some_and(|(decl, _)| self.is_standard(decl, "Never"))
    }

    fn without_thrown_never(&self, ty: Type) -> Type {
        match ty.as_function() {
            Some(function) if function.throws.is_some_and(|thrown| self.is_never(thrown)) => {
                Type::new(TypeKind::Function(FunctionType { throws: None, ..function.clone() }))
            }
            _ => ty,
        }
    }

    /// Resolves the associated types of concrete types, and rewrites each abstract type to the least one that
    /// is the same in `environment`. Members of solver variables stay.
    pub(crate) fn reduce(&self, ty: Type, environment: Environment) -> Type {
        if !ty.has_param() && !ty.has_member() {
            return ty;
        }
        self.reduce_in(ty, self.generics_id(environment))
    }

    /// Resolves the associated types of concrete types, and leaves those of parameters as they are.
    pub(super) fn resolve_concrete_members(&self, ty: Type) -> Type {
        if !ty.has_member() || matches!(root_of(ty).kind(), TypeKind::Param { .. }) {
            return ty;
        }
        self.reduce(ty, None)
    }

    pub(super) fn reduce_in(&self, ty: Type, id: GenericsId) -> Type {
        if !ty.has_param() && !ty.has_member() {
            return ty;
        }
        let cache = &self.generics_by_id(id).reduced;
        if let Some(&known) = cache.borrow().get(&ty) {
            return known;
        }
        let reduced = match ty.kind() {
            TypeKind::Param { .. } => self.reduce_term(ty, id),
            TypeKind::Member { base, name } => self.reduce_member(self.reduce_in(*base, id), *name, id),
            _ => {
                // Errors are not cached, so going on after one could take exponential time.
                let mut has_failed = false;
                self.without_thrown_never(ty.map_children(&mut |child| {
                    let reduced = if has_failed { Type::error() } else { self.reduce_in(child, id) };
                    has_failed |=
                        reduced.has_error() && !child.has_error() && self.diagnostics().has_errors();
                    reduced
                }))
            }
        };
        // An error may only mean that an associated type is still being inferred.
        if !reduced.has_error() && !ty.has_variable() {
            cache.borrow_mut().insert(ty, reduced);
        }
        reduced
    }

    fn reduce_term(&self, term: Type, id: GenericsId) -> Type {
        let rewritten = self.generics_by_id(id).system.rewrite(self, term);
        if matches!(root_of(rewritten).kind(), TypeKind::Param { .. }) {
            return rewritten;
        }
        self.unfold(term, id, || Some(rewritten))
    }

    /// `base` is reduced.
    fn reduce_member(&self, base: Type, name: Name, id: GenericsId) -> Type {
        let member = base.member(name);
        match (base.kind(), root_of(base).kind()) {
            (TypeKind::Nominal { decl, args }, _) => {
                let ty =
                    self.unfold(member, id, || Some(self.apply_args(self.type_witness(*decl, name)?, args)));
                self.bounded(ty, Some(*decl))
            }
            (TypeKind::DynamicSelf(class), _) => self.reduce_member(*class, name, id),
            (TypeKind::Pack(elements), _) => {
                map_pack(elements, |element| self.reduce_member(element, name, id))
            }
            (_, TypeKind::Param { .. }) => self.reduce_term(member, id),
            (_, TypeKind::Opaque { .. } | TypeKind::Opened { .. }) => {
                let hidden = self.hidden_type(member, id);
                let reduced = self.reduce_in(hidden.term, hidden.generics);
                let root = root_of(reduced);
                let result = self.apply_args(reduced, &hidden.args);
                if root == root_of(hidden.term) { result } else { self.reduce_in(result, id) }
            }
            (_, TypeKind::Variable(_)) => member,
            _ => Type::error(),
        }
    }

    /// Reduces what `abstract_type` stands for; an error if that contains it.
    fn unfold(&self, abstract_type: Type, id: GenericsId, meaning: impl FnOnce() -> Option<Type>) -> Type {
        let Some(meaning) = meaning().filter(|_| self.generics.reducing.depth() < MAX_UNFOLDING) else {
            return Type::error();
        };
        self.generics
            .reducing
            .enter((abstract_type, id), || self.reduce_in(meaning, id))
            .unwrap_or_else(Type::error)
    }

    /// The associated or nested type of `base`, whose arguments may be solver variables.
    pub(crate) fn member_type(&self, base: Type, name: Name, environment: Environment) -> Option<Type> {
        if matches!(root_of(base).kind(), TypeKind::Variable(_) | TypeKind::Error) {
            return Some(self.reduce(base.member(name), environment));
        }
        let decl = self.lookup_member_type(base, name, environment)?;
        // A generic parameter may have the name of an associated type and yet not be it.
        let is_parameter =
            matches!(self.decl(decl).kind, DeclKind::GenericParam) && base.as_nominal().is_some();
        let ty = if is_parameter {
            base.member(name)
        } else {
            self.member_decl_type(decl, Some(base), &[], environment)
        };
        let ty = self.reduce(ty, environment);
        (!ty.has_error() || base.has_error()).then_some(ty)
    }

    pub(crate) fn lookup_member_type(
        &self,
        base: Type,
        name: Name,
        environment: Environment,
    ) -> Option<DeclId> {
        let concrete = self.superclass_bound(base, environment).unwrap_or(base).as_nominal();
        concrete.and_then(|(nominal, _)| self.member_type_decl(nominal, name)).or_else(|| {
            let protocols =
                if base.as_nominal().is_some() { Vec::new() } else { self.protocols_of(base, environment) };
            self.protocol_type_decl(&protocols, name)
        })
    }

    pub(crate) fn reveal_opaque(&self, ty: Type) -> Type {
        let mut known = FxHashMap::default();
        let revealed = ty.transform(&mut |part| match part.kind() {
            _ if !part.has_opaque() => Some(part),
            TypeKind::Opaque { decl, ordinal, args } => {
                Some(*known.entry(part).or_insert_with(|| self.reveal_one(part, *decl, *ordinal, args)))
            }
            _ => None,
        });
        let reduced = self.reduce(revealed, None);
        // An associated type of what was revealed may be opaque in turn.
        if reduced.has_opaque() && reduced != ty { self.reveal_opaque(reduced) } else { reduced }
    }

    fn reveal_one(&self, opaque: Type, decl: DeclId, ordinal: u32, args: &[Type]) -> Type {
        let Some(&underlying) = self.underlying_types(decl).and_then(|types| types.get(ordinal as usize))
        else {
            return Type::error();
        };
        let reveal = || {
            let hidden = self.bounded(self.apply_args(underlying, args), Some(decl));
            self.bounded(self.reveal_opaque(hidden), Some(decl))
        };
        let is_bounded = self.generics.revealing.depth() < MAX_UNFOLDING;
        is_bounded.then(|| self.generics.revealing.enter(opaque, reveal)).flatten().unwrap_or_else(|| {
            let name = self.program().full_name(decl);
            self.error(
                self.decl(decl).span,
                format!("the opaque type of '{name}' is defined in terms of itself"),
            );
            Type::error()
        })
    }

    /// Why no types can meet the requirements of `decl`, if that is so.
    pub(crate) fn signature_fault(&self, decl: DeclId) -> Option<String> {
        let (generics, program) = (self.generics_of(Some(decl)), self.program());
        if let Some((left, right)) = generics.system.conflict(self) {
            let (left, right) = (program.describe(left), program.describe(right));
            return Some(format!("the requirements make '{left}' and '{right}' the same type"));
        }
        let is_false = |requirement: &&Requirement| !self.satisfies(**requirement, Some(decl));
        let unmet = self.signature(decl).requirements.iter().find(is_false);
        let is_endless = |requirement: &Requirement| match *requirement {
            Requirement::SameType(left, right) => [left, right]
                .iter()
                .any(|side| side.has_param() && self.reduce(*side, Some(decl)).has_error()),
            _ => false,
        };
        (generics.system.is_exhausted() || self.signature(decl).requirements.iter().any(is_endless))
            .then(|| "the requirements define a type in terms of itself".to_owned())
            .or_else(|| Some(format!("the requirements cannot be met: {}", self.describe_failure(*unmet?))))
    }
}
