//! Checks that what is assigned to or modified is a place that may change.

use apus_source::{Diagnostic, Name};
use apus_types::tree::{Body, Dispatch, ExprId, ExprKind, LocalId, LocalKind, Use};
use apus_types::{AccessorKind, BodyOwner, DeclKind};

use super::BodyChecker;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Change {
    Assign,
    /// Passed `inout`, or the operand of an operator such as `+=`.
    Modify,
    /// The receiver of this mutating member.
    Call(Name),
}

/// Why a place cannot change, and what would let it.
struct Obstacle(String, Option<&'static str>);

impl BodyChecker<'_, '_> {
    pub(super) fn require_mutable(&mut self, place: ExprId, change: Change) {
        if let ExprKind::Tuple(_) | ExprKind::Spread(_) = self.tree.exprs[place].kind {
            self.check_fixed_length(self.type_of(place), self.span_of(place));
        }
        let Some(Obstacle(reason, help)) = self.obstacle(place, change == Change::Assign) else { return };
        let message = match change {
            Change::Assign => format!("this cannot be assigned to: {reason}"),
            Change::Modify => format!("this cannot be modified: {reason}"),
            Change::Call(member) => format!("'{member}' is mutating, but {reason}"),
        };
        self.report(Diagnostic {
            help: help.map(str::to_owned),
            ..Diagnostic::error(self.span_of(place), message)
        });
    }

    /// `may_initialize` allows the one assignment that a constant gets, which the flow checks count.
    fn obstacle(&self, place: ExprId, may_initialize: bool) -> Option<Obstacle> {
        match &self.tree.exprs[place].kind {
            ExprKind::Error | ExprKind::Discard => None,
            ExprKind::Local(local) => self.local_obstacle(*local, may_initialize),
            ExprKind::Storage(storage) => self.storage_obstacle(storage, may_initialize),
            ExprKind::Tuple(targets) if may_initialize => {
                targets.iter().find_map(|&target| self.obstacle(target, true))
            }
            ExprKind::TupleElement(tuple, _) => self.obstacle(*tuple, may_initialize),
            ExprKind::ForceUnwrap { value, .. } | ExprKind::BindOptional(value, _) => {
                self.obstacle(*value, false)
            }
            _ => Some(Obstacle("it is a temporary value".to_owned(), None)),
        }
    }

    /// Whether the statements of an initializer or of an `init` accessor are being checked.
    fn is_initializing(&self) -> bool {
        let is_accessor =
            |decl| matches!(self.program.decl(decl).kind, DeclKind::Accessor(AccessorKind::Init));
        self.initializer().is_some() || self.owner.environment().is_some_and(is_accessor)
    }

    fn local_obstacle(&self, id: LocalId, may_initialize: bool) -> Option<Obstacle> {
        let local = &self.tree.locals[id];
        let name = local.name;
        if local.kind != LocalKind::Let || (may_initialize && self.unassigned.contains(&id)) {
            None
        } else if name == "_" {
            Some(Obstacle(
                "it is used as a function value, which cannot change its receiver".to_owned(),
                None,
            ))
        } else if self.tree.closures[Body::ROOT].receiver == Some(id) {
            let help = (!self.program.is_class(local.ty)).then_some("mark the member 'mutating'");
            Some(Obstacle("'self' is immutable here".to_owned(), help))
        } else if self.tree.closures[local.owner].params.contains(&id) {
            Some(Obstacle(
                format!("the parameter '{name}' is a constant"),
                Some("copy it into a 'var', or make it 'inout'"),
            ))
        } else {
            Some(Obstacle(format!("'{name}' is a constant"), Some("declare it with 'var'")))
        }
    }

    fn storage_obstacle(&self, used: &Use, may_initialize: bool) -> Option<Obstacle> {
        let decl = self.program.decl(used.decl);
        let (storage, name) = (decl.storage()?, decl.name);
        if storage.is_let {
            let is_initializing = match self.owner {
                BodyOwner::Main => {
                    storage.is_top_level
                        && self.checker.variable_syntax(used.decl).is_some_and(|it| it.initializer.is_none())
                }
                _ => {
                    used.dispatch == Dispatch::Direct && !storage.has_initial_value && self.is_initializing()
                }
            };
            return (!may_initialize || !is_initializing)
                .then(|| Obstacle(format!("'{name}' is a constant"), Some("declare it with 'var'")));
        }
        let can_initialize =
            may_initialize && self.is_initializing() && storage.accessor(AccessorKind::Init).is_some();
        if !storage.is_settable && !can_initialize {
            return Some(Obstacle(format!("'{name}' has no setter"), None));
        }
        if self.has_hidden_type(used.decl, &used.generic_args) {
            let help = "pass the value to a generic function";
            return Some(Obstacle(format!("the existential hides the type of '{name}'"), Some(help)));
        }
        if !self.checker.is_setter_accessible(self.scope, used.decl) {
            return Some(Obstacle(format!("the setter of '{name}' is not accessible here"), None));
        }
        used.receiver
            .filter(|_| storage.setter_mutates && !decl.is_static)
            .and_then(|receiver| self.obstacle(receiver, false))
    }
}
