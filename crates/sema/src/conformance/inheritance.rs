//! Inheritance clauses: superclasses, raw types, and the protocols that a protocol refines.

use std::iter;

use apus_syntax::{ItemKind, Requirement, RequirementKind, TypeExprId, TypeExprKind};
use apus_types::{DeclId, DeclKind, Program, Type};

use crate::Checker;
use crate::lookup::Referenced;

/// What the clause of one type, protocol or extension names.
#[derive(Default)]
pub(crate) struct Inheritance {
    pub protocols: Vec<DeclId>,
    /// The first struct, enum or class, and where it is written.
    pub concrete: Option<(DeclId, TypeExprId)>,
    has_any_object: bool,
}

impl Checker<'_> {
    pub(crate) fn inherited_syntax(&self, context: DeclId) -> &[TypeExprId] {
        match self.item_kind(context) {
            Some(ItemKind::Nominal(nominal)) => &nominal.inherited,
            Some(ItemKind::Extension(extension)) => &extension.inherited,
            Some(ItemKind::AssociatedType { inherited, .. }) => inherited,
            _ => &[],
        }
    }

    /// For a protocol, `where Self: Other` counts as inheriting.
    pub(crate) fn inheritance(&self, context: DeclId) -> &Inheritance {
        static NONE: Inheritance =
            Inheritance { protocols: Vec::new(), concrete: None, has_any_object: false };
        let compute = || {
            let mut inheritance = Inheritance::default();
            let bounds = self.bound_syntax(context, "Self").filter(|_| self.decl(context).is_protocol());
            for written in self.inherited_syntax(context).iter().copied().chain(bounds) {
                let referenced = self.referenced_nominals(self.entry(context).outer, written);
                inheritance.has_any_object |= referenced.has_any_object;
                for decl in referenced.decls {
                    if self.decl(decl).is_protocol() {
                        inheritance.protocols.push(decl);
                    } else {
                        inheritance.concrete.get_or_insert((decl, written));
                    }
                }
            }
            inheritance
        };
        self.conformances.inheritance.get_or_compute(context, compute).unwrap_or(&NONE)
    }

    /// The right side of each `subject: Bound` in the `where` clause.
    pub(crate) fn bound_syntax(&self, context: DeclId, subject: &str) -> impl Iterator<Item = TypeExprId> {
        let tree = self.tree(self.entry(context).outer.file);
        let bound = move |requirement: &Requirement| match tree[requirement.left].kind {
            TypeExprKind::Named { name, .. } if name.name == subject => {
                (requirement.kind == RequirementKind::Conformance).then_some(requirement.right)
            }
            _ => None,
        };
        self.where_clause(context).iter().filter_map(bound)
    }

    /// What the `where` clause of an extension adds to `Self`.
    pub(crate) fn self_bounds(&self, extension: DeclId) -> Referenced {
        let mut bounds = Referenced::default();
        for bound in self.bound_syntax(extension, "Self").filter(|_| self.is_extension(extension)) {
            self.add_referenced(self.entry(extension).outer, bound, &mut bounds);
        }
        bounds
    }

    /// Whether `self` is a reference in the members of a type, protocol or extension.
    pub(crate) fn has_reference_self(&self, context: DeclId) -> bool {
        let bounds = self.self_bounds(context);
        let mut nominals = self.context_nominal(context).into_iter().chain(bounds.decls);
        bounds.has_any_object || nominals.any(|it| self.decl(it).is_class() || self.is_class_bound(it))
    }

    /// Whether only classes can conform.
    pub(crate) fn is_class_bound(&self, protocol: DeclId) -> bool {
        self.decl(protocol).is_protocol()
            && self.protocol_closure(protocol).iter().any(|&inherited| {
                let inheritance = self.inheritance(inherited);
                inheritance.has_any_object || inheritance.concrete.is_some()
            })
    }

    /// The protocol itself, then all that it inherits, nearer ones first.
    pub(crate) fn protocol_closure(&self, protocol: DeclId) -> &[DeclId] {
        self.conformances.closures.list(protocol, || {
            let mut closure = indexmap::IndexSet::from([protocol]);
            let mut next = 0;
            while let Some(&current) = closure.get_index(next) {
                for &inherited in &self.inheritance(current).protocols {
                    if inherited == protocol {
                        self.report_inheritance_cycle(protocol);
                    }
                    closure.insert(inherited);
                }
                next += 1;
            }
            closure.into_iter().collect()
        })
    }

    /// Also true where they are the same protocol.
    pub(crate) fn inherits(&self, protocol: DeclId, ancestor: DeclId) -> bool {
        self.protocol_closure(protocol).contains(&ancestor)
    }

    /// None for a class that inherits from itself, so every chain of superclasses ends.
    pub(crate) fn superclass_decl(&self, class: DeclId) -> Option<DeclId> {
        let written = |class: &DeclId| {
            Some(self.inheritance(*class).concrete?.0).filter(|&it| self.decl(it).is_class())
        };
        if !self.decl(class).is_class() {
            return None;
        }
        let compute = || {
            let mut seen = rustc_hash::FxHashSet::default();
            let mut above = iter::successors(written(&class), written).take_while(|&it| seen.insert(it));
            if above.any(|ancestor| ancestor == class) {
                self.report_inheritance_cycle(class);
                return None;
            }
            written(&class)
        };
        *self.conformances.superclass_decls.get_or_compute(class, compute)?
    }

    /// The type itself, then each superclass.
    pub(crate) fn class_chain(&self, nominal: DeclId) -> impl Iterator<Item = DeclId> {
        iter::successors(Some(nominal), |&class| self.superclass_decl(class))
    }

    pub(crate) fn superclass_type(&self, class: DeclId) -> Option<Type> {
        let superclass = self.superclass_decl(class)?;
        let compute = || {
            let ty = self.resolve_structurally(self.scope_of(class), self.inheritance(class).concrete?.1);
            let ty = ty.as_existential().and_then(|composition| composition.superclass).unwrap_or(ty);
            let is_intact = ty.as_nominal().is_some_and(|(decl, _)| decl == superclass);
            // A member type in the name means another class once the inherited members count too.
            if !is_intact && !ty.has_error() {
                self.report_inheritance_cycle(class);
            }
            is_intact.then(|| self.reduce(ty, Some(class)))
        };
        *self.conformances.superclass_types.get_or_compute(class, compute)?
    }

    pub(crate) fn has_raw_type(&self, nominal: DeclId) -> bool {
        matches!(self.decl(nominal).kind, DeclKind::Enum) && self.inheritance(nominal).concrete.is_some()
    }

    pub(crate) fn raw_type(&self, nominal: DeclId) -> Option<Type> {
        let (_, written) = self.inheritance(nominal).concrete.filter(|_| self.has_raw_type(nominal))?;
        Some(self.resolve_structurally(self.scope_of(nominal), written))
    }

    fn report_inheritance_cycle(&self, decl: DeclId) {
        let decl = self.decl(decl);
        self.error(decl.span, format!("'{}' inherits from itself", decl.name));
    }
}
