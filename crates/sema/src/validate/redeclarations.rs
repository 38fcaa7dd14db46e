//! Finds declarations that no use could tell apart.

use apus_source::{Diagnostic, Name, Span};
use apus_syntax::{Fixity, Ident};
use apus_types::{Access, DeclId, DeclKind, Program, Requirement, Type, TypeKind};
use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use crate::Checker;

/// What overloads of one name may differ in, with the names of generic parameters left out.
#[derive(PartialEq, Eq, Hash)]
struct Overload {
    labels: Vec<Option<Name>>,
    /// Each with whether it is `inout`, variadic and an autoclosure.
    params: Vec<(Type, [bool; 3])>,
    result: Option<Type>,
    requirements: Vec<Requirement>,
    fixity: Fixity,
    is_async: bool,
    /// Those that it requires to be `Sendable`.
    sendable: Vec<Type>,
}

impl Checker<'_> {
    /// Over the type's body and those of its extensions that are in its module.
    pub(super) fn check_member_redeclarations(&self, nominal: DeclId) {
        self.check_contexts_in_module(nominal, nominal);
        let generic_params = self
            .generics_syntax(nominal)
            .iter()
            .flat_map(|it| &it.parameters)
            .map(|it| it.name)
            .collect::<Vec<_>>();
        self.check_distinct_names(generic_params.into_iter());
    }

    /// The first extension in a module of another module's type answers for them all.
    pub(super) fn check_extension_redeclarations(&self, extension: DeclId) {
        let (Some(nominal), module) = (self.extended_nominal(extension), self.decl(extension).module) else {
            return;
        };
        if self.contexts_of(nominal).into_iter().find(|&it| self.decl(it).module == module) == Some(extension)
        {
            self.check_contexts_in_module(nominal, extension);
        }
    }

    fn check_contexts_in_module(&self, nominal: DeclId, first: DeclId) {
        let mut contexts = self.contexts_of(nominal);
        contexts.retain(|&context| self.decl(context).module == self.decl(first).module);
        let members = |contexts: &[DeclId]| -> Vec<DeclId> {
            let tables = contexts.iter().flat_map(|&it| [self.type_members(it), self.value_members(it)]);
            tables.flat_map(|members| members.all.iter().copied()).collect()
        };
        // A default implementation repeats its requirement.
        let (requirements, rest) = contexts.split_at(usize::from(self.decl(first).is_protocol()));
        self.check_redeclarations(&members(requirements));
        self.check_redeclarations(&members(rest));
    }

    pub(super) fn check_redeclarations(&self, decls: &[DeclId]) {
        let mut by_name: IndexMap<(Name, bool), Vec<DeclId>> = IndexMap::new();
        for &id in decls.iter().filter(|&&decl| !self.is_extension(decl)) {
            let decl = self.decl(id);
            by_name
                .entry((decl.name, decl.is_static || decl.is_type() && decl.parent.is_some()))
                .or_default()
                .push(id);
        }
        for group in by_name.values_mut().filter(|group| group.len() > 1) {
            group.sort_by_key(|&decl| self.decl(decl).span);
            let mut seen: FxHashMap<Overload, Vec<DeclId>> = FxHashMap::default();
            for &decl in group.iter() {
                let earlier = seen.entry(self.overload(decl)).or_default();
                if let Some(&first) = earlier.iter().find(|&&first| self.are_seen_together(first, decl)) {
                    self.report_redeclaration(
                        &self.program().full_name(decl),
                        self.decl(decl).span,
                        self.decl(first).span,
                    );
                }
                earlier.push(decl);
            }
        }
    }

    fn are_seen_together(&self, first: DeclId, second: DeclId) -> bool {
        let (first, second) = (self.decl(first), self.decl(second));
        first.span.file == second.span.file
            || first.access > Access::FilePrivate && second.access > Access::FilePrivate
    }

    pub(crate) fn has_same_signature(&self, first: DeclId, second: DeclId) -> bool {
        self.decl(first).labels == self.decl(second).labels && self.overload(first) == self.overload(second)
    }

    fn overload(&self, id: DeclId) -> Overload {
        let decl = self.decl(id);
        let anonymous = |ty: Type| {
            ty.transform(&mut |part| match part.kind() {
                TypeKind::Param { index, .. } => {
                    Some(Type::new(TypeKind::Param { index: *index, name: Name::from("") }))
                }
                _ => None,
            })
        };
        let is_overloaded_by_type =
            matches!(decl.kind, DeclKind::Function | DeclKind::Initializer(_) | DeclKind::Subscript(_));
        let callable = is_overloaded_by_type.then(|| self.callable(id));
        let params = callable.iter().flat_map(|callable| &callable.params).map(|param| param.passing);
        let constrained = if is_overloaded_by_type { Some(id) } else { decl.parent };
        Overload {
            labels: decl.labels.clone(),
            params: params
                .map(|it| (anonymous(it.ty), [it.is_inout(), it.is_variadic, it.is_autoclosure]))
                .collect(),
            result: callable
                .filter(|_| decl.initializer().is_none())
                .map(|callable| anonymous(callable.result)),
            requirements: self
                .generics_of(constrained)
                .signature
                .requirements
                .iter()
                .map(|it| it.map_types(anonymous))
                .collect(),
            fixity: self.fixity(id),
            sendable: constrained
                .iter()
                .flat_map(|&it| self.sendable_subjects(it))
                .map(|&it| anonymous(it))
                .collect(),
            is_async: callable.is_some_and(|callable| callable.is_async),
        }
    }

    /// For generic parameters, which nothing overloads.
    fn check_distinct_names(&self, names: impl Iterator<Item = Ident>) {
        let mut seen = FxHashMap::default();
        for name in names.filter(|name| name.name != "_") {
            if let Some(first) = seen.insert(name.name, name.span) {
                self.report_redeclaration(&name.name, name.span, first);
            }
        }
    }

    fn report_redeclaration(&self, name: &str, span: Span, first: Span) {
        let diagnostic = Diagnostic::error(span, format!("'{name}' is already declared"));
        self.diagnostics().report(diagnostic.with_note(first, "the first declaration is here"));
    }
}
