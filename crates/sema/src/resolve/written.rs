//! Walks a written type.

use apus_source::{Diagnostic, Span};
use apus_syntax::{FunctionTypeExpr, Ident, Ownership, SyntaxTree, Throws, TypeExprId, TypeExprKind};
use apus_types::{
    Convention, DeclId, FunctionParam, FunctionType, Isolation, Program, Requirement, TupleElement, Type,
    TypeKind, Types,
};

use super::mistakes::{STRAY_EXPANSION, has_stray_expansion};
use crate::lookup::access_keyword;
use crate::{Checker, Scope};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Stage {
    /// Takes `T.Name` on trust where some protocol has such an associated type.
    Structural,
    /// Checks member names and generic arguments against the signature of the scope.
    Checked,
}

/// Its results are not reduced.
pub(super) struct Resolver<'c, 'a, 'h> {
    checker: &'c Checker<'a>,
    tree: &'c SyntaxTree,
    scope: Scope,
    stage: Stage,
    hole: Option<&'h mut dyn FnMut() -> Type>,
    is_inside_each: bool,
    /// Whether it has met a `repeat`.
    has_expansion: bool,
}

impl<'c, 'a, 'h> Resolver<'c, 'a, 'h> {
    pub fn new(
        checker: &'c Checker<'a>,
        scope: Scope,
        stage: Stage,
        hole: Option<&'h mut dyn FnMut() -> Type>,
    ) -> Self {
        Self {
            checker,
            tree: checker.tree(scope.file),
            scope,
            stage,
            hole,
            is_inside_each: false,
            has_expansion: false,
        }
    }

    pub fn resolve(&mut self, node: TypeExprId) -> Type {
        let ty = self.resolve_form(node);
        self.has_expansion |= matches!(ty.kind(), TypeKind::PackExpansion { .. });
        if self.has_expansion && has_stray_expansion(ty) {
            self.fail(self.tree[node].span, STRAY_EXPANSION)
        } else {
            ty
        }
    }

    fn resolve_form(&mut self, node: TypeExprId) -> Type {
        let (program, span) = (self.checker.program(), self.tree[node].span);
        match &self.tree[node].kind {
            TypeExprKind::Error => Type::error(),
            TypeExprKind::Named { name, arguments } => {
                let ty = self.named(*name, arguments);
                if self.stage == Stage::Checked
                    && !self.is_inside_each
                    && self.checker.is_pack(ty, self.scope.decl)
                {
                    return self
                        .fail(span, &format!("'{0}' is a pack, so it is written 'each {0}'", name.name));
                }
                ty
            }
            TypeExprKind::Member { base, name, arguments } => self.member(*base, *name, arguments),
            TypeExprKind::Placeholder => {
                self.fill_hole().unwrap_or_else(|| self.fail(span, "'_' cannot stand for a type here"))
            }
            TypeExprKind::Tuple(elements) => Type::tuple(elements.iter().map(|element| TupleElement {
                label: element.label.map(|label| label.name).filter(|label| *label != "_"),
                ty: self.resolve(element.ty),
            })),
            TypeExprKind::Function(function) => self.function(function),
            TypeExprKind::Array(element) => program.array(self.resolve(*element)),
            TypeExprKind::Dictionary { key, value } => {
                let dictionary =
                    program.library_type("Dictionary", &[self.resolve(*key), self.resolve(*value)]);
                self.check_arguments(dictionary, span)
            }
            TypeExprKind::Optional(wrapped) | TypeExprKind::ImplicitlyUnwrapped(wrapped) => {
                program.optional(self.resolve(*wrapped))
            }
            TypeExprKind::Metatype(base) => {
                let instance = self.resolve(*base);
                let is_parenthesized_any = matches!(self.tree[*base].kind, TypeExprKind::Existential(_));
                let is_existential = matches!(instance.kind(), TypeKind::Existential(_));
                if is_existential && !is_parenthesized_any {
                    Type::new(TypeKind::ExistentialMetatype(instance))
                } else {
                    instance.metatype()
                }
            }
            TypeExprKind::ProtocolMetatype(base) => self.resolve(*base).metatype(),
            TypeExprKind::Composition(parts) => self.composition(parts),
            TypeExprKind::Existential(bound) => self.existential(*bound),
            TypeExprKind::Opaque(_) => self.opaque(node),
            TypeExprKind::Suppressed(_) => Type::any(),
            TypeExprKind::Attributed { attributes, base } => {
                let ty = self.resolve(*base);
                let is_c =
                    attributes.iter().any(|it| it.name.name == "convention" && it.first_word() == Some("c"));
                let is_sendable = attributes.iter().any(|it| it.name.name == "Sendable");
                let isolation = self.isolation(attributes);
                match ty.as_function() {
                    Some(function) => Type::new(TypeKind::Function(FunctionType {
                        isolation: isolation.unwrap_or(function.isolation),
                        // Every call of one is awaited, and as an async function it goes to its actor itself.
                        is_async: function.is_async || isolation == Some(Isolation::Erased),
                        is_c: is_c || function.is_c,
                        is_sendable: is_sendable || function.is_sendable,
                        ..function.clone()
                    })),
                    None => ty,
                }
            }
            TypeExprKind::InlineArray { count, element } => {
                let array =
                    program.library_type("InlineArray", &[self.resolve(*count), self.resolve(*element)]);
                self.check_arguments(array, span)
            }
            TypeExprKind::Integer(value) => match i64::try_from(*value) {
                Ok(value) => Type::new(TypeKind::Integer(value)),
                Err(_) => self.fail(span, "this generic argument does not fit in 'Int'"),
            },
            TypeExprKind::PackElement(pack) => self.pack_element(*pack),
            TypeExprKind::PackExpansion(pattern) => {
                let pattern = self.resolve(*pattern);
                match self.checker.packs_in(pattern, self.scope.decl).first().copied() {
                    Some(count) => Type::new(TypeKind::PackExpansion { pattern, count }),
                    None if pattern.has_error() => pattern,
                    None => self.fail(span, "'repeat' needs a type with 'each' in it"),
                }
            }
        }
    }

    /// What follows `each`, which is a pack or a member type of one.
    fn pack_element(&mut self, pack: TypeExprId) -> Type {
        let is_inside_each = std::mem::replace(&mut self.is_inside_each, true);
        let element = self.resolve(pack);
        self.is_inside_each = is_inside_each;
        element
    }

    fn parameter(
        &mut self,
        written: Option<TypeExprId>,
        ownership: Ownership,
        is_variadic: bool,
    ) -> FunctionParam {
        let ty = match written {
            Some(written) => self.resolve(written),
            None => self.fill_hole().unwrap_or_else(Type::error),
        };
        let has =
            |name: &str| written.is_some_and(|written| self.tree.type_attribute(written, name).is_some());
        let convention = match ownership {
            Ownership::InOut => Convention::Inout,
            Ownership::Consuming | Ownership::Owned => Convention::Owned,
            Ownership::Default | Ownership::Borrowing | Ownership::Shared => Convention::Borrowed,
        };
        let is_function = ty.as_function().is_some();
        if let Some(written) = written.filter(|_| !is_function && !ty.has_error() && !ty.is_abstract()) {
            for attribute in ["escaping", "autoclosure"].into_iter().filter(|name| has(name)) {
                self.fail(
                    self.tree[written].span,
                    &format!("'@{attribute}' applies only to a function type"),
                );
            }
        }
        if let Some(written) = written.filter(|_| has("autoclosure"))
            && ty.as_function().is_some_and(|it| !it.params.is_empty() || convention == Convention::Inout)
        {
            self.fail(self.tree[written].span, "an autoclosure takes no parameters, and cannot be 'inout'");
        }
        if let Some(written) = written.filter(|_| matches!(ty.kind(), TypeKind::PackExpansion { .. }))
            && (is_variadic || convention == Convention::Inout)
        {
            self.fail(self.tree[written].span, "a 'repeat' parameter cannot be 'inout' or variadic");
        }
        FunctionParam {
            ty: if is_variadic { self.checker.program().array(ty) } else { ty },
            convention,
            is_variadic,
            is_isolated: has("isolated"),
            is_autoclosure: is_function && has("autoclosure"),
            is_non_escaping: is_function
                && written.is_some()
                && !is_variadic
                && convention != Convention::Inout
                && !has("escaping")
                && !ty.as_function().is_some_and(|function| function.is_c)
                && !has("convention"),
        }
    }

    /// Of a declaration or a closure, where a pack arrives as one tuple.
    pub fn declared_parameter(&mut self, written: &apus_syntax::Parameter) -> FunctionParam {
        let param = self.parameter(written.ty, written.ownership, written.is_variadic);
        match param.ty.kind() {
            TypeKind::PackExpansion { .. } => {
                FunctionParam { ty: Type::unlabelled_tuple([param.ty]), is_variadic: true, ..param }
            }
            _ => param,
        }
    }

    pub fn thrown(&mut self, throws: Throws) -> Option<Type> {
        match throws {
            Throws::No => None,
            Throws::Untyped | Throws::Rethrows => Some(self.checker.program().any_error()),
            Throws::Typed(written) => {
                let thrown = self.resolve(written);
                let error = self.checker.standard_decl("Error").filter(|_| self.stage == Stage::Checked);
                if error.is_some_and(|error| !self.checker.conforms(thrown, error, self.scope.decl)) {
                    let text = self.checker.program().describe(thrown);
                    self.fail(
                        self.tree[written].span,
                        &format!("'{text}' cannot be thrown: it does not conform to 'Error'"),
                    );
                }
                Some(thrown).filter(|&thrown| !self.checker.is_never(thrown))
            }
        }
    }

    /// What the attributes of a function type say about where it runs.
    fn isolation(&self, attributes: &[apus_syntax::Attribute]) -> Option<Isolation> {
        attributes.iter().find_map(|attribute| match (attribute.name.name.as_str(), attribute.first_word()) {
            ("isolated", Some("any")) => Some(Isolation::Erased),
            ("nonisolated", Some("nonsending")) => Some(Isolation::Caller),
            ("concurrent", _) => Some(Isolation::None),
            _ => self.checker.global_actor(self.scope, attribute).map(Isolation::GlobalActor),
        })
    }

    fn function(&mut self, function: &FunctionTypeExpr) -> Type {
        let follows_caller = function.effects.is_async && self.checker.language(self.scope).stays_with_caller;
        let params =
            function.parameters.iter().map(|it| self.parameter(Some(it.ty), it.ownership, it.is_variadic));
        Type::new(TypeKind::Function(FunctionType {
            is_c: false,
            is_sendable: false,
            params: params.collect(),
            result: self.resolve(function.result),
            throws: self.thrown(function.effects.throws),
            is_async: function.effects.is_async,
            isolation: if follows_caller { Isolation::Caller } else { Isolation::None },
        }))
    }

    fn named(&mut self, name: Ident, arguments: &[TypeExprId]) -> Type {
        let checker = self.checker;
        match name.name.as_str() {
            "Any" => Type::any(),
            "AnyObject" => Type::any_object(),
            "Self" => match checker.type_context(self.scope) {
                Some(context) => checker.written_self(context),
                None => self.fail(name.span, "'Self' has a meaning only inside a type"),
            },
            _ => match self.lookup(name) {
                Some(decl) => self.apply(decl, None, name, arguments),
                None => self.fail(name.span, &format!("there is no type named '{}' here", name.name)),
            },
        }
    }

    /// The name of a superclass or protocol is looked up outside the type that inherits from it, and the arguments
    /// of a superclass do not see that class's members.
    fn lookup(&self, name: Ident) -> Option<DeclId> {
        let checker = self.checker;
        let found = checker.lookup_type(self.scope, name.name);
        let Some(heir) = self.scope.decl.filter(|&decl| checker.is_nominal(decl)) else { return found };
        let outer = checker.entry(heir).outer;
        let entries = if outer.file == self.scope.file { checker.inherited_syntax(heir) } else { &[] };
        let Some(entry) = entries
            .iter()
            .map(|&it| self.tree[it].span)
            .find(|it| (it.start..it.end).contains(&name.span.start))
        else {
            return found;
        };
        let owner = found.and_then(|it| checker.program().owner(it));
        if checker.class_chain(heir).skip(1).any(|class| Some(class) == owner) {
            return checker.lookup_type(outer, name.name);
        }
        (entry.start == name.span.start).then(|| checker.lookup_type(outer, name.name)).flatten().or(found)
    }

    fn member(&mut self, base: TypeExprId, name: Ident, arguments: &[TypeExprId]) -> Type {
        let (checker, environment) = (self.checker, self.scope.decl);
        if let Some(module) = checker.qualifying_module(self.scope, base) {
            let found = checker.lookup_in_module(self.scope, module, name.name);
            return match found.into_iter().find(|&decl| checker.decl(decl).is_type()) {
                Some(decl) => self.apply(decl, None, name, arguments),
                None if name.name == "AnyObject" => Type::any_object(),
                None => {
                    let module = checker.module(module).name;
                    self.fail(name.span, &format!("module '{module}' has no type named '{}'", name.name))
                }
            };
        }
        let mut base = self.resolve(base);
        if base.is_abstract() {
            if self.stage == Stage::Structural && checker.is_associated_name(name.name) {
                return base.member(name.name);
            }
            base = checker.reduce(base, environment);
        }
        if base.has_error() {
            return Type::error();
        }
        let found = checker
            .lookup_member_type(base, name.name, environment)
            .map(|it| checker.nearest_member_type(self.scope, it));
        match found.or_else(|| checker.type_in_written_bounds(self.scope, base, name.name)) {
            Some(decl) => self.apply(decl, Some(base), name, arguments),
            None if matches!(base.kind(), TypeKind::Variable(_)) => base.member(name.name),
            None => {
                let base = checker.program().describe(base);
                self.fail(name.span, &format!("'{base}' has no member type named '{}'", name.name))
            }
        }
    }

    fn apply(&mut self, decl: DeclId, base: Option<Type>, name: Ident, arguments: &[TypeExprId]) -> Type {
        let (checker, scope) = (self.checker, self.scope);
        if self.stage == Stage::Checked
            && !checker.is_accessible(scope, decl)
            && !checker.is_synthesized(scope)
        {
            let access = access_keyword(checker.decl(decl).access);
            self.fail(name.span, &format!("'{}' is {access}, so it cannot be used here", name.name));
        }
        let args: Types = arguments.iter().map(|&argument| self.resolve(argument)).collect();
        let args = if args.is_empty() { args } else { checker.group_pack_arguments(decl, args) };
        let expected = checker.argument_count(decl);
        if !args.is_empty() && args.len() != expected {
            let plural = if expected == 1 { "" } else { "s" };
            let message =
                format!("'{}' takes {expected} generic argument{plural}, not {}", name.name, args.len());
            return self.fail(name.span, &message);
        }
        let mut is_incomplete = false;
        let mut hole = || {
            self.fill_hole().unwrap_or_else(|| {
                is_incomplete = true;
                Type::error()
            })
        };
        let ty = checker.apply_type_decl(scope, decl, base, (!args.is_empty()).then_some(&args), &mut hole);
        if is_incomplete {
            let diagnostic =
                Diagnostic::error(name.span, format!("'{}' needs its generic arguments here", name.name));
            checker.diagnostics().report(diagnostic.with_help(format!("write '{}<...>'", name.name)));
            return Type::error();
        }
        if let Some(mistake) = checker.missing_member_type(scope, ty).filter(|_| self.stage == Stage::Checked)
        {
            return self.fail(name.span, &mistake);
        }
        if args.is_empty() { ty } else { self.check_arguments(ty, name.span) }
    }

    /// Reports generic arguments that break their type's requirements. The library is taken to be right.
    fn check_arguments(&self, ty: Type, span: Span) -> Type {
        let checker = self.checker;
        let is_library = checker.module(checker.scope_module(self.scope)).is_library;
        if self.stage == Stage::Structural || is_library || ty.has_variable() || ty.has_error() {
            return ty;
        }
        if let Some(mistake) = checker.misplaced_argument(ty, self.scope.decl) {
            return self.fail(span, &mistake);
        }
        let unmet =
            ty.as_nominal().and_then(|(decl, args)| checker.unmet_requirement(decl, args, self.scope.decl));
        let is_explained = |requirement: &Requirement| matches!(*requirement, Requirement::SameType(left, right) if left.has_error() || right.has_error());
        match unmet.filter(|requirement| !is_explained(requirement)) {
            Some(requirement) => {
                let text = checker.program().describe(ty);
                self.fail(
                    span,
                    &format!("'{text}' is not a valid type: {}", checker.describe_failure(requirement)),
                )
            }
            None => ty,
        }
    }

    fn composition(&mut self, parts: &[TypeExprId]) -> Type {
        let types: Types = parts.iter().map(|&part| self.resolve(part)).collect();
        self.checker
            .composition(&types)
            .unwrap_or_else(|(part, mistake)| self.fail(self.tree[parts[part]].span, mistake))
    }

    fn existential(&mut self, bound: TypeExprId) -> Type {
        let ty = self.resolve(bound);
        let core = self.checker.program().wrapped_type(ty).unwrap_or(ty);
        let is_composition = matches!(self.tree[bound].kind, TypeExprKind::Composition(_));
        if !is_composition && (core.as_nominal().is_some() || core.is_abstract()) {
            let text = self.checker.program().describe(ty);
            self.fail(
                self.tree[bound].span,
                &format!("'any' goes before a protocol, and '{text}' is not one"),
            );
        }
        ty
    }

    fn opaque(&mut self, node: TypeExprId) -> Type {
        let checker = self.checker;
        let declared = self.scope.decl.and_then(|decl| {
            checker.opaque_param(decl, node).or_else(|| {
                let ordinal = checker.opaque_results(decl).iter().position(|&it| it == node)? as u32;
                Some(Type::new(TypeKind::Opaque { decl, ordinal, args: checker.identity_args(Some(decl)) }))
            })
        });
        declared.or_else(|| self.fill_hole()).unwrap_or_else(|| {
            self.fail(
                self.tree[node].span,
                "'some' can be used only in the type of a parameter, a result or a variable",
            )
        })
    }

    fn fill_hole(&mut self) -> Option<Type> {
        self.hole.as_mut().map(|hole| hole())
    }

    fn fail(&self, span: Span, message: &str) -> Type {
        self.checker.error(span, message);
        Type::error()
    }
}
