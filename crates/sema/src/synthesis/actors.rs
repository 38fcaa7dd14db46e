//! The queue of an actor that does not name an executor of its own.

use apus_syntax::ItemKind;
use apus_types::{DeclId, Program};

use crate::Checker;

const QUEUE_MEMBERS: &str = "private let `$defaultActor` = Swift._ActorQueue()
public nonisolated var unownedExecutor: Swift.UnownedSerialExecutor { self.`$defaultActor`.executor }";

impl Checker<'_> {
    /// Empty for anything but an actor.
    pub(crate) fn actor_members(&self, context: DeclId) -> Vec<DeclId> {
        if !self.is_actor(context) || self.contexts_of(context).into_iter().any(|it| self.names_executor(it))
        {
            return Vec::new();
        }
        self.synthesize_members(context, self.decl(context).span, QUEUE_MEMBERS.to_owned())
    }

    /// Reads the syntax, since the members are being declared.
    fn names_executor(&self, context: DeclId) -> bool {
        let tree = self.tree(self.entry(context).outer.file);
        self.member_items(context).iter().any(|&item| match &tree[item].kind {
            ItemKind::Variable { bindings, .. } => {
                let mut names = bindings.iter().flat_map(|binding| tree.bindings(binding.pattern));
                names.any(|(_, ident)| ident.name == "unownedExecutor")
            }
            _ => false,
        })
    }
}
