//! The declared operators and the order of their precedence groups.

use std::sync::Arc;

use apus_source::{Diagnostics, Name};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::tree::{Associativity, Fixity, Ident, ItemKind, PrecedenceGroup, SyntaxTree};

/// Cheap to clone.
#[derive(Clone, Debug, Default)]
pub struct OperatorTable {
    /// The precedence group of each operator; it matters for infix operators only.
    operators: Arc<FxHashMap<(Name, Fixity), Name>>,
    groups: Arc<FxHashMap<Name, Group>>,
}

#[derive(Clone, Debug)]
struct Group {
    associativity: Associativity,
    is_assignment: bool,
    /// Every group that binds less tightly, directly or not.
    looser: FxHashSet<Name>,
}

impl OperatorTable {
    /// Collects the declarations of `trees`. A later declaration hides an earlier one of the same name.
    pub fn new<'t>(trees: impl IntoIterator<Item = &'t SyntaxTree>, diagnostics: &Diagnostics) -> Self {
        let mut table = Self::default();
        let mut declarations: Vec<&PrecedenceGroup> = Vec::new();
        let mut mentions: Vec<Ident> = Vec::new();
        for tree in trees {
            for item in tree.top_level_items() {
                match &tree[item].kind {
                    ItemKind::Operator { name, fixity, group } => {
                        mentions.extend(group);
                        let group = group.map_or_else(|| Name::from("DefaultPrecedence"), |group| group.name);
                        Arc::make_mut(&mut table.operators).insert((name.name, *fixity), group);
                    }
                    ItemKind::PrecedenceGroup(group) => {
                        mentions.extend(group.higher_than.iter().chain(&group.lower_than));
                        declarations.push(group);
                    }
                    _ => {}
                }
            }
        }
        table.order_groups(&declarations, diagnostics);
        for mention in mentions.iter().filter(|mention| !table.groups.contains_key(&mention.name)) {
            diagnostics.error(mention.span, format!("there is no precedence group named '{}'", mention.name));
        }
        table
    }

    pub fn declares(&self, operator: Name, fixity: Fixity) -> bool {
        self.operators.contains_key(&(operator, fixity))
    }

    /// Whether an infix operator, like `+=`, joins an optional chain on its left.
    pub fn is_assignment(&self, operator: Name) -> bool {
        let group = self.group_of(operator).and_then(|group| self.groups.get(&group));
        group.is_some_and(|group| group.is_assignment)
    }

    pub(crate) fn group_of(&self, operator: Name) -> Option<Name> {
        self.operators.get(&(operator, Fixity::Infix)).copied()
    }

    /// Which of two neighbouring operators, given by their groups, takes the operand between them.
    pub(crate) fn associate(&self, left: Name, right: Name) -> Associativity {
        match (self.groups.get(&left), self.groups.get(&right)) {
            (Some(group), _) if left == right => group.associativity,
            (Some(group), _) if group.looser.contains(&right) => Associativity::Left,
            (_, Some(group)) if group.looser.contains(&left) => Associativity::Right,
            (Some(_), Some(_)) => Associativity::None,
            // The missing group is already reported.
            _ => Associativity::Left,
        }
    }

    fn order_groups(&mut self, declarations: &[&PrecedenceGroup], diagnostics: &Diagnostics) {
        let mut directly_looser: FxHashMap<Name, Vec<Name>> = FxHashMap::default();
        for group in declarations {
            let name = group.name.name;
            directly_looser.entry(name).or_default().extend(group.higher_than.iter().map(|low| low.name));
            for higher in &group.lower_than {
                directly_looser.entry(higher.name).or_default().push(name);
            }
        }
        let mut cycle = None;
        for &&PrecedenceGroup { name, associativity, is_assignment, .. } in declarations {
            let mut looser = FxHashSet::default();
            let mut pending = vec![name.name];
            while let Some(group) = pending.pop() {
                pending.extend(
                    directly_looser.get(&group).into_iter().flatten().filter(|&&low| looser.insert(low)),
                );
            }
            if looser.contains(&name.name) {
                cycle = Some(name);
            }
            Arc::make_mut(&mut self.groups).insert(name.name, Group { associativity, is_assignment, looser });
        }
        if let Some(last) = cycle {
            diagnostics.error(last.span, format!("precedence group '{}' is ranked above itself", last.name));
        }
    }
}
