//! What a checked body may not use: unavailable declarations, and, if it is inlinable, hidden ones.

use apus_source::{Diagnostic, Span};
use apus_types::tree::ExprKind;
use apus_types::{Access, BodyOwner, DeclId, DeclKind, Inline, Program, Type};

use crate::Checker;
use crate::lookup::access_keyword;

impl Checker<'_> {
    pub(super) fn check_written_body(&self, owner: BodyOwner) {
        let Some(body) = self.body(owner) else { return };
        let environment = owner.environment();
        if environment.is_some_and(|decl| self.program().is_library(decl) || self.is_unavailable(decl)) {
            return;
        }
        let is_inlinable = self.is_inlinable(owner);
        for expr in body.exprs.values() {
            let used = match &expr.kind {
                ExprKind::Storage(used) | ExprKind::Call(used) | ExprKind::Delegate { call: used, .. } => {
                    Some(used)
                }
                _ => None,
            };
            if let Some(used) = used {
                self.check_availability(used.decl, expr.span);
            }
            if is_inlinable {
                let types = match &expr.kind {
                    ExprKind::Cast { target, .. } => vec![*target],
                    ExprKind::Metatype => vec![expr.ty],
                    _ => Vec::new(),
                };
                self.check_usable_from_inline(used.map(|used| used.decl), &types, expr.span);
            }
        }
        for local in body.locals.values().filter(|local| is_inlinable && local.name != "self") {
            self.check_usable_from_inline(None, &[local.ty], local.span);
        }
    }

    /// Whether it or a declaration around it is marked unavailable.
    pub(crate) fn is_unavailable(&self, decl: DeclId) -> bool {
        std::iter::successors(Some(decl), |&it| self.decl(it).parent)
            .any(|it| self.decl(it).attributes.is_unavailable)
    }

    fn check_availability(&self, decl: DeclId, span: Span) {
        if !self.is_unavailable(decl) {
            return;
        }
        let diagnostic =
            Diagnostic::error(span, format!("'{}' is unavailable", self.program().full_name(decl)));
        let attributes = self.item(decl).into_iter().flat_map(|item| &item.attributes);
        let words: Vec<_> = attributes.flat_map(crate::decls::attribute_words).collect();
        let help = words.windows(3).find_map(|words| match words[0] {
            "message" => Some(words[2].to_owned()),
            "renamed" => Some(format!("use '{}'", words[2])),
            _ => None,
        });
        self.diagnostics().report(Diagnostic { help, ..diagnostic });
    }

    /// Whether other modules get a copy of the code.
    fn is_inlinable(&self, owner: BodyOwner) -> bool {
        let is_marked = |decl: DeclId| {
            let attributes = &self.decl(decl).attributes;
            attributes.is_inlinable || attributes.inline == Inline::Transparent
        };
        match owner {
            BodyOwner::Decl(decl) => is_marked(decl) && self.is_usable_from_inline(decl),
            BodyOwner::DefaultArgument(decl, _) => {
                self.item(decl).is_some() && self.visibility(decl) == Access::Public
            }
            BodyOwner::Main | BodyOwner::InitialValue(_) => false,
        }
    }

    pub(super) fn is_usable_from_inline(&self, id: DeclId) -> bool {
        let decl = self.decl(id);
        let follows_parent = self.program().is_requirement(id)
            || matches!(decl.kind, DeclKind::EnumCase { .. } | DeclKind::Accessor(_));
        let is_exposed = decl.access >= Access::Package
            || decl.attributes.is_usable_from_inline
            || decl.attributes.is_inlinable;
        let around = if follows_parent { decl.parent } else { self.program().owner(id) };
        self.program().is_library(id)
            || (is_exposed || follows_parent) && around.is_none_or(|it| self.is_usable_from_inline(it))
    }

    pub(super) fn check_usable_from_inline(&self, used: Option<DeclId>, types: &[Type], span: Span) {
        let is_hidden = |decl: DeclId| !self.is_usable_from_inline(decl);
        let Some(hidden) =
            used.filter(|&it| is_hidden(it)).or_else(|| self.find_named_type(types, &is_hidden))
        else {
            return;
        };
        let (name, access) = (
            self.program().full_name(hidden),
            access_keyword(self.visibility(hidden).min(self.decl(hidden).access)),
        );
        let diagnostic = Diagnostic::error(
            span,
            format!("'{name}' is {access}, so code that other modules inline cannot use it"),
        );
        self.diagnostics()
            .report(diagnostic.with_help("make it public, or internal with '@usableFromInline'"));
    }
}
