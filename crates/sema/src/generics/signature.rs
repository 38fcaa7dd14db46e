//! Gathers the requirements of declarations and the rules of protocols.

use apus_syntax::{self as syntax, ItemKind, RequirementKind, TypeExprId, TypeExprKind};
use apus_types::{DeclId, DeclKind, Environment, GenericSignature, Program, Requirement, Type, TypeKind};

use super::rewrite::RewriteSystem;
use super::{Generics, GenericsId, protocol_self};
use crate::decls::Origin;
use crate::{Checker, Scope};

impl Checker<'_> {
    pub(crate) fn generics_of(&self, environment: Environment) -> &Generics {
        self.generics_by_id(self.generics_id(environment))
    }

    pub(super) fn generics_by_id(&self, id: GenericsId) -> &Generics {
        &self.generics.all[id.0 as usize]
    }

    pub(crate) fn generics_id(&self, environment: Environment) -> GenericsId {
        let Some(decl) = environment else {
            let empty = self
                .generics
                .empty
                .get()
                .unwrap_or_else(|| self.intern_generics(GenericSignature::default()));
            self.generics.empty.set(Some(empty));
            return empty;
        };
        match self.entry(decl).generics.get_or_compute(|| self.build_generics(decl)) {
            Some(&id) => id,
            // A requirement is being resolved, and sees only those further out.
            None => self.intern_generics(self.outer_signature(decl)),
        }
    }

    pub(crate) fn intern_generics(&self, signature: GenericSignature) -> GenericsId {
        *self.generics.ids.borrow_mut().entry(signature.clone()).or_insert_with(|| {
            let system = RewriteSystem::new(&signature);
            self.generics.all.push(Box::new(Generics { signature, system, reduced: Default::default() }));
            GenericsId(self.generics.all.len() as u32 - 1)
        })
    }

    /// A nameless declaration inside `parent` that exists only to be an environment with this signature.
    pub(crate) fn declare_environment(&self, parent: DeclId, signature: GenericSignature) -> DeclId {
        let decl = self.new_implicit(parent, "".into(), DeclKind::Function);
        let environment = self.add_decl(decl, Origin::Implicit, self.scope_of(parent));
        self.set_signature(environment, signature);
        environment
    }

    /// For an implicit declaration, whose signature no syntax gives.
    pub(crate) fn set_signature(&self, decl: DeclId, signature: GenericSignature) {
        let (all, identity) = (signature.params.clone(), signature.identity());
        self.generics.params.set(decl, super::Params { all, identity, ..Default::default() });
        self.entry(decl).generics.set(self.intern_generics(signature));
    }

    /// The signature of `context` followed by the parameters and requirements that `member` adds to its own
    /// context, whose arguments are `context_args`. Also gives the arguments of `member` in those terms.
    pub(crate) fn transplant_signature(
        &self,
        context: DeclId,
        member: DeclId,
        context_args: &[Type],
    ) -> (GenericSignature, apus_types::Types) {
        let mut signature = self.signature(context).clone();
        let outer_count = signature.params.len();
        let (original, around) =
            (self.signature(member), &self.generics_of(self.decl(member).parent).signature);
        signature.params.extend(&original.params[around.params.len()..]);
        let args: apus_types::Types =
            context_args.iter().chain(&signature.identity()[outer_count..]).copied().collect();
        let added = original.requirements.iter().skip(around.requirements.len());
        signature
            .requirements
            .extend(added.map(|requirement| requirement.map_types(|ty| self.apply_args(ty, &args))));
        (signature, args)
    }

    fn outer_signature(&self, decl: DeclId) -> GenericSignature {
        let requirements = self.generics_of(self.generic_parent(decl)).signature.requirements.clone();
        GenericSignature { params: self.params(decl).all.clone(), requirements }
    }

    fn build_generics(&self, decl: DeclId) -> GenericsId {
        let adds_nothing = match self.decl(decl).kind {
            DeclKind::Protocol | DeclKind::Extension => false,
            DeclKind::AssociatedType => true,
            _ => self.where_clause(decl).is_empty() && !self.has_own_params(decl),
        };
        if adds_nothing {
            return self.generics_id(self.generic_parent(decl));
        }
        let GenericSignature { params, requirements } = self.outer_signature(decl);
        let mut gatherer = Gatherer { checker: self, scope: self.scope_of(decl), requirements, infers: true };
        if self.decl(decl).is_protocol() {
            gatherer.requirements.push(Requirement::Conforms(protocol_self(), decl));
        } else {
            gatherer.add_declaration(decl);
            gatherer.add_conditions();
        }
        self.intern_generics(GenericSignature { params, requirements: gatherer.requirements })
    }

    pub(crate) fn has_own_params(&self, decl: DeclId) -> bool {
        self.generics_syntax(decl)
            .is_some_and(|generics| !generics.parameters.is_empty() || !self.params(decl).opaque.is_empty())
    }

    /// What a protocol requires of `Self` and its associated types, apart from the protocols it inherits.
    pub(crate) fn protocol_rules(&self, protocol: DeclId) -> &[Requirement] {
        self.generics.protocol_rules.list(protocol, || {
            let scope = self.scope_of(protocol);
            let mut gatherer = Gatherer { checker: self, scope, requirements: Vec::new(), infers: false };
            gatherer.add_clauses(protocol, protocol_self());
            for &member in &self.type_members(protocol).all {
                let name = self.decl(member).name;
                if matches!(self.decl(member).kind, DeclKind::AssociatedType) {
                    gatherer.add_clauses(member, protocol_self().member(name));
                } else if self.associated_types(self.protocol_closure(protocol), name).next().is_some() {
                    gatherer
                        .add(Requirement::SameType(protocol_self().member(name), self.alias_type(member)));
                }
            }
            let inherited =
                |rule: &Requirement| matches!(*rule, Requirement::Conforms(ty, _) if ty == protocol_self());
            gatherer.requirements.retain(|rule| !inherited(rule));
            gatherer.requirements
        })
    }

    /// What `subject: bound` requires; none if `bound` is neither a class nor made of protocols.
    pub(crate) fn requirements_of_bound(&self, subject: Type, bound: Type) -> Option<Vec<Requirement>> {
        let existential = match bound.kind() {
            TypeKind::Existential(existential) => existential,
            TypeKind::Error => return Some(Vec::new()),
            _ => {
                return self.program().is_class(bound).then(|| vec![Requirement::Superclass(subject, bound)]);
            }
        };
        let protocols =
            existential.protocols.iter().map(|&protocol| Requirement::Conforms(subject, protocol));
        let superclass = existential.superclass.map(|class| Requirement::Superclass(subject, class));
        let is_implied =
            superclass.is_some() || existential.protocols.iter().any(|&it| self.is_class_bound(it));
        let class = (existential.is_class_bound && !is_implied).then_some(Requirement::Class(subject));
        let fixed =
            existential.constraints.iter().map(|&(name, ty)| Requirement::SameType(subject.member(name), ty));
        Some(protocols.chain(superclass).chain(class).chain(fixed).collect())
    }
}

struct Gatherer<'c, 'a> {
    checker: &'c Checker<'a>,
    scope: Scope,
    requirements: Vec<Requirement>,
    /// Whether mentioning `Set<T>` requires `T: Hashable`.
    infers: bool,
}

impl Gatherer<'_, '_> {
    fn add_declaration(&mut self, decl: DeclId) {
        let checker = self.checker;
        let (params, tree) = (checker.params(decl), checker.tree(self.scope.file));
        let written = checker.generics_syntax(decl).map_or(&[][..], |generics| &generics.parameters);
        let own = params.types_from(params.all.len() - params.opaque.len() - written.len());
        let opaque_bounds = params.opaque.iter().map(|&node| match tree[node].kind {
            TypeExprKind::Opaque(bound) => Some(bound),
            _ => None,
        });
        let is_type =
            |parameter: &syntax::GenericParameter| parameter.kind != syntax::GenericParameterKind::Value;
        let bounds = written
            .iter()
            .map(|parameter| parameter.bound.filter(|_| is_type(parameter)))
            .chain(opaque_bounds);
        for (param, bound) in own.zip(bounds) {
            if let Some(bound) = bound {
                self.add_bound(param, bound);
            }
        }
        self.add_where_clause(decl);
        match checker.item_kind(decl) {
            Some(ItemKind::Extension(extension)) => self.add_extended_arguments(decl, extension.extended),
            Some(ItemKind::TypeAlias { ty, .. }) => {
                self.resolve(*ty);
            }
            _ => {
                let Some(signature) = checker.signature_syntax(decl) else { return };
                for ty in
                    signature.parameters.iter().filter_map(|parameter| parameter.ty).chain(signature.result)
                {
                    self.resolve(ty);
                }
                if let syntax::Throws::Typed(thrown) = signature.effects.throws {
                    let thrown = self.resolve(thrown);
                    self.infer_from_thrown(thrown);
                }
            }
        }
    }

    /// `T: Equatable` and `T == [U]` together require `U: Equatable`.
    fn add_conditions(&mut self) {
        let stated = self.requirements.clone();
        for &equation in &stated {
            let Requirement::SameType(term, concrete) = equation else { continue };
            for &requirement in
                stated.iter().filter(|_| concrete.has_param() && concrete.as_nominal().is_some())
            {
                if let Requirement::Conforms(subject, protocol) = requirement
                    && subject == term
                {
                    self.add_conditions_of(concrete, protocol);
                }
            }
        }
    }

    fn add_conditions_of(&mut self, concrete: Type, protocol: DeclId) {
        for condition in self.checker.conformance(concrete, protocol, None).unwrap_or_default() {
            match condition {
                Requirement::Conforms(subject, protocol) if subject.as_nominal().is_some() => {
                    self.add_conditions_of(subject, protocol)
                }
                _ => self.add(condition),
            }
        }
    }

    /// Throwing `E` requires `E: Error`.
    fn infer_from_thrown(&mut self, thrown: Type) {
        let is_term = matches!(super::root_of(thrown).kind(), TypeKind::Param { .. });
        if let Some(error) = self.checker.standard_decl("Error").filter(|_| is_term) {
            self.add(Requirement::Conforms(thrown, error));
        }
    }

    /// `extension Array<Int>` is `extension Array where Element == Int`.
    fn add_extended_arguments(&mut self, extension: DeclId, extended: TypeExprId) {
        let identity = &self.checker.params(extension).identity;
        if identity.is_empty() {
            return;
        }
        self.add_alias_requirements(extension, extended);
        let omitted = Type::new(TypeKind::Variable(0));
        let ty =
            self.checker.resolve_pattern_type(self.checker.entry(extension).outer, extended, &mut || omitted);
        for &(name, fixed) in ty.as_existential().iter().flat_map(|existential| &existential.constraints) {
            self.add(Requirement::SameType(protocol_self().member(name), fixed));
        }
        for (&param, &arg) in identity.iter().zip(ty.as_nominal().map_or(&[][..], |(_, args)| args)) {
            if !arg.has_variable() {
                self.add(Requirement::SameType(param, arg));
            }
        }
    }

    /// An extension of a generic alias that passes its parameters on, such as `CountableRange`, takes its requirements.
    fn add_alias_requirements(&mut self, extension: DeclId, extended: TypeExprId) {
        let checker = self.checker;
        let TypeExprKind::Named { name, .. } = checker.tree(self.scope.file)[extended].kind else { return };
        let named = checker.lookup_type(checker.entry(extension).outer, name.name);
        let Some(alias) = named.filter(|&it| matches!(checker.decl(it).kind, DeclKind::TypeAlias)) else {
            return;
        };
        let (Some((_, passed)), identity) =
            (checker.alias_type(alias).as_nominal(), &checker.params(extension).identity)
        else {
            return;
        };
        let own = |param: &Type| Some(identity[passed.iter().position(|it| it == param)?]);
        let Some(args) = checker.params(alias).identity.iter().map(own).collect::<Option<Vec<Type>>>() else {
            return;
        };
        for requirement in &checker.signature(alias).requirements {
            self.add(requirement.map_types(|ty| checker.apply_args(ty, &args)));
        }
    }

    /// The inheritance and `where` clauses of a protocol or an associated type.
    fn add_clauses(&mut self, decl: DeclId, subject: Type) {
        for &bound in self.checker.inherited_syntax(decl) {
            self.add_bound(subject, bound);
        }
        self.add_where_clause(decl);
    }

    fn add_where_clause(&mut self, decl: DeclId) {
        for requirement in self.checker.where_clause(decl) {
            let left = super::element_of(self.resolve(requirement.left));
            match requirement.kind {
                RequirementKind::Conformance => self.add_bound(left, requirement.right),
                RequirementKind::SameType => {
                    let right = super::element_of(self.resolve(requirement.right));
                    if !left.has_error() && !right.has_error() {
                        self.add(Requirement::SameType(left, right));
                    }
                }
            }
        }
    }

    fn add_bound(&mut self, subject: Type, written: TypeExprId) {
        let bound = self.resolve(written);
        match self.checker.requirements_of_bound(subject, bound) {
            Some(requirements) => {
                for requirement in requirements {
                    // In an extension of a generic type, `Self: Equatable` stands for the conditions of that.
                    if let Requirement::Conforms(_, protocol) = requirement
                        && subject.has_param()
                        && subject.as_nominal().is_some()
                        && self.checker.conformance(subject, protocol, None).is_some()
                    {
                        self.add_conditions_of(subject, protocol);
                    } else {
                        self.add(requirement);
                    }
                }
            }
            None => {
                let text = self.checker.program().describe(bound);
                let span = self.checker.tree(self.scope.file)[written].span;
                self.checker.error(
                    span,
                    format!("'{text}' cannot be a constraint: it is neither a protocol nor a class"),
                );
            }
        }
    }

    fn resolve(&mut self, written: TypeExprId) -> Type {
        let ty = self.checker.resolve_structurally(self.scope, written);
        if self.infers {
            self.infer_from(ty);
        }
        ty
    }

    fn infer_from(&mut self, ty: Type) {
        if !ty.has_param() {
            return;
        }
        ty.for_each_child(&mut |child| self.infer_from(child));
        if let Some(thrown) = ty.as_function().and_then(|function| function.throws) {
            self.infer_from_thrown(thrown);
        }
        let Some((nominal, args)) = ty.as_nominal() else { return };
        if self.checker.entry(nominal).generics.is_computing() {
            return;
        }
        for requirement in &self.checker.signature(nominal).requirements {
            let requirement = requirement.map_types(|ty| ty.replace_params(args));
            let is_about_params = match requirement {
                Requirement::SameType(left, right) => {
                    left != right && (left.has_param() || right.has_param())
                }
                Requirement::Conforms(subject, _)
                | Requirement::Superclass(subject, _)
                | Requirement::Class(subject) => {
                    matches!(super::root_of(subject).kind(), TypeKind::Param { .. })
                }
            };
            match requirement {
                _ if is_about_params => self.add(requirement),
                // `Set<[T]>` requires `T: Hashable` too.
                Requirement::Conforms(subject, protocol)
                    if subject.has_param() && subject.as_nominal().is_some() =>
                {
                    self.add_conditions_of(subject, protocol)
                }
                _ => {}
            }
        }
    }

    fn add(&mut self, requirement: Requirement) {
        if !self.requirements.contains(&requirement) {
            self.requirements.push(requirement);
        }
    }
}
