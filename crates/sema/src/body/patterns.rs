//! Patterns, checked against the known type of what they match.

use apus_source::{Name, Span};
use apus_syntax::{self as syntax, Fixity, Ident, PatternElement};
use apus_types::tree::{LocalKind, PatternId, PatternKind};
use apus_types::{DeclId, Reference, TupleElement, Type};

use super::BodyChecker;
use super::scope::Binding;
use super::solver::{Role, Solver, reordering};

/// Makes and remembers the variables of a pattern, or of the alternatives of one case.
#[derive(Default)]
pub(super) struct Binder {
    pub place: Place,
    pub reference: Reference,
    pub is_implicitly_unwrapped: bool,
    pub bound: Vec<(Ident, Binding, Type)>,
    /// In a later alternative: how many of the first one's variables it has bound so far.
    rebound: Option<usize>,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Place {
    #[default]
    Local,
    /// Variables of top-level code, which the module has declared.
    TopLevel,
    TopLevelGuard,
}

impl Binder {
    pub(super) fn guarded_globals() -> Binder {
        Binder { place: Place::TopLevelGuard, ..Binder::default() }
    }

    pub(super) fn variables(place: Place, reference: Reference, is_implicitly_unwrapped: bool) -> Binder {
        Binder { place, reference, is_implicitly_unwrapped, ..Binder::default() }
    }
}

impl BodyChecker<'_, '_> {
    /// Checks the pattern and brings its variables into scope.
    pub(super) fn bind_pattern(
        &mut self,
        pattern: syntax::PatternId,
        ty: Type,
        mut binder: Binder,
    ) -> PatternId {
        let pattern = self.check_pattern(pattern, ty, &mut binder);
        self.declare_bindings(&binder);
        pattern
    }

    pub(super) fn declare_bindings(&mut self, binder: &Binder) {
        for &(ident, binding, _) in &binder.bound {
            self.add_binding(ident.name, ident.span, binding);
        }
    }

    pub(super) fn end_alternative(&mut self, binder: &mut Binder, span: Span) {
        if binder.rebound.replace(0).is_some_and(|count| count != binder.bound.len()) {
            self.error(span, "every pattern of a case must bind the same variables");
        }
    }

    pub(super) fn check_pattern(
        &mut self,
        pattern: syntax::PatternId,
        ty: Type,
        binder: &mut Binder,
    ) -> PatternId {
        let syntax::Pattern { kind, span } = &self.syntax()[pattern];
        let span = *span;
        let kind = match kind {
            syntax::PatternKind::Wildcard => PatternKind::Wildcard,
            syntax::PatternKind::Binding { name, is_mutable } => {
                self.bind_name(pattern, *name, *is_mutable, ty, binder)
            }
            syntax::PatternKind::Typed { pattern, .. } => return self.check_pattern(*pattern, ty, binder),
            syntax::PatternKind::Error => return self.invalid_pattern(pattern, binder),
            _ if ty.has_error() => return self.invalid_pattern(pattern, binder),
            syntax::PatternKind::Tuple(elements) => {
                return self.check_tuple_pattern(pattern, elements, ty, binder);
            }
            syntax::PatternKind::Optional(inner) => {
                let Some(wrapped) = self.program.wrapped_type(ty) else {
                    return self.mismatched_pattern(pattern, "an optional pattern", ty, binder);
                };
                let payload = self.check_pattern(*inner, wrapped, binder);
                return self.optional_pattern(Some(payload), ty, span);
            }
            syntax::PatternKind::Is(written) => {
                let target = self.resolve_type(*written);
                PatternKind::Cast(self.pattern(PatternKind::Wildcard, target, span))
            }
            syntax::PatternKind::As { pattern, ty: written } => {
                let target = self.resolve_type(*written);
                let inner = self.check_pattern(*pattern, target, binder);
                if target == ty {
                    return inner;
                }
                PatternKind::Cast(inner)
            }
            syntax::PatternKind::EnumCase { .. } => return self.check_case_pattern(pattern, ty, binder),
            syntax::PatternKind::Expr(expr) => return self.check_expression_pattern(*expr, ty),
        };
        self.pattern(kind, ty, span)
    }

    fn bind_name(
        &mut self,
        pattern: syntax::PatternId,
        ident: Ident,
        is_mutable: bool,
        ty: Type,
        binder: &mut Binder,
    ) -> PatternKind {
        if let Some(count) = &mut binder.rebound {
            let Some(&(_, Binding::Local { local, .. }, first)) =
                binder.bound.iter().find(|bound| bound.0.name == ident.name)
            else {
                self.error(ident.span, "every pattern of a case must bind the same variables");
                return PatternKind::Wildcard;
            };
            *count += 1;
            if first != ty && !ty.has_error() {
                self.error(
                    ident.span,
                    format!(
                        "'{}' has type '{}' in the first pattern",
                        ident.name,
                        self.program.describe(first)
                    ),
                );
            }
            return PatternKind::Bind(local);
        }
        match binder.place {
            Place::Local => {
                let local = self.new_local(
                    ident.name,
                    ty,
                    if is_mutable { LocalKind::Var } else { LocalKind::Let },
                    ident.span,
                );
                self.tree.locals[local].reference = binder.reference;
                binder.bound.push((
                    ident,
                    Binding::Local { local, is_implicitly_unwrapped: binder.is_implicitly_unwrapped },
                    ty,
                ));
                PatternKind::Bind(local)
            }
            Place::TopLevel => {
                let Some(global) = self.checker.top_level_variable(self.syntax().file, pattern) else {
                    return PatternKind::Wildcard;
                };
                self.checker.set_value_type(global, ty);
                PatternKind::BindGlobal(global)
            }
            Place::TopLevelGuard => {
                let global = self.checker.declare_top_level_binding(ident.name, ident.span, ty, !is_mutable);
                self.checker.body_caches.guarded_globals.borrow_mut().push(global);
                binder.bound.push((ident, Binding::Global(global), ty));
                PatternKind::BindGlobal(global)
            }
        }
    }

    /// Declares the pattern's variables with no type, so that their uses raise no more errors.
    fn invalid_pattern(&mut self, pattern: syntax::PatternId, binder: &mut Binder) -> PatternId {
        self.has_errors = true;
        for (binding, ident) in self.syntax().bindings(pattern) {
            self.bind_name(binding, ident, true, Type::error(), binder);
        }
        self.pattern(PatternKind::Wildcard, Type::error(), self.syntax()[pattern].span)
    }

    fn mismatched_pattern(
        &mut self,
        pattern: syntax::PatternId,
        what: &str,
        ty: Type,
        binder: &mut Binder,
    ) -> PatternId {
        self.error(
            self.syntax()[pattern].span,
            format!("{what} cannot match a value of type '{}'", self.program.describe(ty)),
        );
        self.invalid_pattern(pattern, binder)
    }

    fn check_tuple_pattern(
        &mut self,
        pattern: syntax::PatternId,
        written: &[PatternElement],
        ty: Type,
        binder: &mut Binder,
    ) -> PatternId {
        let span = self.syntax()[pattern].span;
        match (written, ty.as_tuple(), self.program.wrapped_type(ty)) {
            ([only], ..) => self.check_pattern(only.pattern, ty, binder),
            (_, Some(elements), _) if elements.len() == written.len() => {
                self.check_fixed_length(ty, span);
                let label = |it: &PatternElement| TupleElement { label: it.label.map(|it| it.name), ty };
                let order = reordering(&written.iter().map(label).collect::<Vec<_>>(), elements);
                if order.is_some() && binder.place != Place::Local {
                    self.error(
                        span,
                        "a pattern that reorders a tuple's labels is supported only for local variables",
                    );
                }
                let parts = elements.iter().enumerate().map(|(index, element)| {
                    let part = &written[order.as_ref().map_or(index, |order| order[index])];
                    self.check_pattern(part.pattern, element.ty, binder)
                });
                let kind = PatternKind::Tuple(parts.collect());
                self.pattern(kind, ty, span)
            }
            (_, _, Some(wrapped)) if binder.place == Place::Local => {
                let payload = self.check_tuple_pattern(pattern, written, wrapped, binder);
                self.optional_pattern(Some(payload), ty, span)
            }
            _ => self.mismatched_pattern(
                pattern,
                &format!("a pattern of {} elements", written.len()),
                ty,
                binder,
            ),
        }
    }

    fn find_case(&self, ty: Type, name: Name, payload: Option<&[PatternElement]>) -> Option<DeclId> {
        let (decl, _) = ty
            .as_nominal()
            .filter(|(decl, _)| matches!(self.program.decl(*decl).kind, apus_types::DeclKind::Enum))?;
        let members = self.checker.lookup_member(self.scope, ty, name).into_iter();
        let cases = members.filter(|&member| {
            self.program.decl(member).case_index().is_some() && self.program.owner(member) == Some(decl)
        });
        let labels =
            || payload.unwrap_or_default().iter().map(|element| element.label.map(|label| label.name));
        cases.min_by_key(|&case| !labels().eq(self.program.decl(case).labels.iter().copied()))
    }

    fn check_case_pattern(&mut self, pattern: syntax::PatternId, ty: Type, binder: &mut Binder) -> PatternId {
        let syntax::Pattern {
            kind: syntax::PatternKind::EnumCase { qualifier, name, payload, as_expr },
            span,
        } = &self.syntax()[pattern]
        else {
            return self.invalid_pattern(pattern, binder);
        };
        let is_known = |body: &Self, ty: Type| body.find_case(ty, name.name, payload.as_deref());
        let named = qualifier
            .filter(|_| self.is_type_qualifier(pattern))
            .map(|written| self.qualifier_type(written, ty));
        let is_of = |ty: Type| {
            named.is_none_or(|named| named.as_nominal().map(|it| it.0) == ty.as_nominal().map(|it| it.0))
        };
        let could_be_case = qualifier.is_none() || named.is_some();
        if let Some(case) = is_known(self, ty).filter(|_| could_be_case && is_of(ty)) {
            let payload = payload.as_ref().map(|written| {
                let args = ty.as_nominal().map_or(&[][..], |(_, args)| args);
                match self.program.payload_type(case) {
                    Some(declared) => self.check_tuple_pattern(
                        pattern,
                        written,
                        self.program.substitute(declared, args, self.environment()),
                        binder,
                    ),
                    None => self.mismatched_pattern(pattern, "a pattern with associated values", ty, binder),
                }
            });
            return self.pattern(PatternKind::Case { case, payload }, ty, *span);
        }
        let mut levels =
            std::iter::successors(self.program.wrapped_type(ty), |&inner| self.program.wrapped_type(inner));
        if let Some(wrapped) = self
            .program
            .wrapped_type(ty)
            .filter(|_| could_be_case && levels.any(|inner| is_of(inner) && is_known(self, inner).is_some()))
        {
            let payload = self.check_case_pattern(pattern, wrapped, binder);
            return self.optional_pattern(Some(payload), ty, *span);
        }
        if let Some(named) = named.filter(|&named| {
            (ty.as_existential().is_some() || ty.is_abstract() || !is_of(ty))
                && is_known(self, named).is_some()
                && ty.as_nominal().is_none()
        }) {
            let inner = self.check_case_pattern(pattern, named, binder);
            return self.pattern(PatternKind::Cast(inner), ty, *span);
        }
        match as_expr {
            Some(expr) if !self.is_missing_member(named.unwrap_or(ty), name.name, could_be_case) => {
                self.check_expression_pattern(*expr, ty)
            }
            _ => {
                self.error(
                    name.span,
                    format!("'{}' has no case '{}'", self.program.describe(named.unwrap_or(ty)), name.name),
                );
                self.invalid_pattern(pattern, binder)
            }
        }
    }

    fn is_missing_member(&self, ty: Type, name: Name, could_be_case: bool) -> bool {
        let is_enum = ty.as_nominal().is_some_and(|(decl, _)| !self.program.enum_cases(decl).is_empty());
        could_be_case
            && is_enum
            && self.program.wrapped_type(ty).is_none()
            && self.checker.lookup_member(self.scope, ty, name).is_empty()
    }

    /// In `limits.upper`, what looks like a qualifier is a value.
    fn is_type_qualifier(&self, pattern: syntax::PatternId) -> bool {
        let syntax = self.syntax();
        let syntax::PatternKind::EnumCase { qualifier: Some(mut written), .. } = syntax[pattern].kind else {
            return false;
        };
        let mut names_types = true;
        while let syntax::TypeExprKind::Member { base, name, .. } = &syntax[written].kind {
            let outer = self.checker.referenced_nominals(self.scope, *base).decls;
            names_types &= match outer.first() {
                Some(&outer) => self.checker.member_type_decl(outer, name.name).is_some(),
                None => !name.name.starts_with(char::is_lowercase),
            };
            written = *base;
        }
        let syntax::TypeExprKind::Named { name, .. } = &syntax[written].kind else { return true };
        let groups = self.checker.lookup_unqualified(self.scope, name.name);
        let is_value = groups
            .first()
            .is_some_and(|group| !group.decls.iter().any(|&decl| self.program.decl(decl).is_type()));
        names_types && !is_value && name.name != "self" && self.lookup_local(name.name, name.span).is_empty()
    }

    /// Generic arguments that it leaves out are those of the subject.
    fn qualifier_type(&mut self, written: syntax::TypeExprId, subject: Type) -> Type {
        let mut levels = std::iter::successors(Some(subject), |&inner| self.program.wrapped_type(inner));
        let named =
            super::without_dynamic_self(self.checker.resolve_type(self.scope, written, &mut Type::any));
        levels
            .find(|level| level.as_nominal().map(|it| it.0) == named.as_nominal().map(|it| it.0))
            .unwrap_or(named)
    }

    fn check_expression_pattern(&mut self, expr: syntax::ExprId, ty: Type) -> PatternId {
        let span = self.syntax()[expr].span;
        let wrapped = self.program.wrapped_type(ty);
        match self.syntax()[expr].kind {
            syntax::ExprKind::Nil if wrapped.is_some() => return self.optional_pattern(None, ty, span),
            syntax::ExprKind::Bool(value) if ty == self.program.bool_type() => {
                return self.pattern(PatternKind::Bool(value), ty, span);
            }
            syntax::ExprKind::Bool(_) if wrapped == Some(self.program.bool_type()) => {
                let payload = self.check_expression_pattern(expr, self.program.bool_type());
                return self.optional_pattern(Some(payload), ty, span);
            }
            _ => {}
        }
        let subject = self.temporary(ty, LocalKind::Let, span);
        let mut solver = Solver::new(self);
        let operands = vec![solver.generate(expr), solver.local(subject, span)];
        let test =
            solver.apply_operator(Ident { name: Name::from("~="), span }, Fixity::Infix, operands, span);
        let test = solver.converted(test, solver.program.bool_type(), Role::Pattern);
        let condition = solver.finish(&test);
        self.pattern(PatternKind::Test { subject, condition }, ty, span)
    }
}
