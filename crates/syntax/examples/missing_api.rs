//! Lists the names of Swift's standard library that apus's library does not declare.
//!
//! ```text
//! cargo run -p apus-syntax --example missing_api -- NAMES $(find library/Swift -name '*.swift')
//! ```
//!
//! `NAMES` has one name a line, such as `Array.append(_:)`. A type has its own members and those of its
//! protocols and superclasses, whatever their `where` clauses say.

use std::error::Error;
use std::{env, fs};

use apus_source::{Diagnostics, SourceMap};
use apus_syntax::{
    AccessLevel, Configuration, ItemId, ItemKind, ModifierKind, NominalKind, Parameter, SyntaxTree,
    TypeExprId,
};
use rustc_hash::FxHashMap;

fn main() -> Result<(), Box<dyn Error>> {
    let mut arguments = env::args().skip(1);
    let names = fs::read_to_string(arguments.next().ok_or("usage: missing_api NAMES FILE...")?)?;
    let sources = SourceMap::default();
    let mut library = Library::default();
    for path in arguments {
        let file = sources.add(path.as_str(), fs::read_to_string(&path)?, true);
        let tree = apus_syntax::parse(file, &Configuration::default(), &Diagnostics::default());
        let items: Vec<ItemId> = tree.top_level_items().collect();
        Reader { sources: &sources, tree: &tree, library: &mut library }.read("", &items, false);
    }

    let missing: Vec<&str> = names.lines().filter(|name| !library.has("", name)).collect();
    for name in &missing {
        println!("{name}");
    }
    let total = names.lines().count();
    eprintln!("{} of {total} names are declared", total - missing.len());
    Ok(())
}

/// Scopes by their full names. The module's is empty.
#[derive(Default)]
struct Library {
    scopes: FxHashMap<String, Scope>,
}

#[derive(Default)]
struct Scope {
    members: Vec<String>,
    /// Its protocols and superclass or, for a type alias, the type that it stands for.
    parents: Vec<String>,
}

impl Library {
    /// Whether `path`, which may lead through nested types, can be reached from `scope`.
    fn has(&self, scope: &str, path: &str) -> bool {
        let Some(Scope { members, parents }) = self.scopes.get(scope) else { return false };
        members.iter().any(|member| member == path)
            || path.split_once('.').is_some_and(|(first, rest)| self.has(&nested(scope, first), rest))
            || parents.iter().any(|parent| parent != scope && self.has(parent, path))
    }
}

fn nested(scope: &str, name: &str) -> String {
    if scope.is_empty() { name.to_string() } else { format!("{scope}.{name}") }
}

struct Reader<'a> {
    sources: &'a SourceMap,
    tree: &'a SyntaxTree,
    library: &'a mut Library,
}

impl Reader<'_> {
    fn read(&mut self, scope: &str, items: &[ItemId], are_requirements: bool) {
        let tree = self.tree;
        for item in items.iter().map(|&item| &tree[item]) {
            let is_visible = are_requirements
                || matches!(item.kind, ItemKind::EnumCases(_) | ItemKind::Extension(_))
                || item.has_modifier(ModifierKind::Access(AccessLevel::Public))
                || item.has_modifier(ModifierKind::Access(AccessLevel::Open));
            if is_visible {
                let names = self.declare(scope, &item.kind);
                self.library.scopes.entry(scope.to_string()).or_default().members.extend(names);
            }
        }
    }

    /// Reads what is inside the item, and returns the names that it adds to `scope`.
    fn declare(&mut self, scope: &str, item: &ItemKind) -> Vec<String> {
        match item {
            ItemKind::Variable { bindings, .. } => bindings
                .iter()
                .map(|binding| self.sources.text(self.tree[binding.pattern].span).replace('`', ""))
                .collect(),
            ItemKind::Function(function) | ItemKind::Initializer { function, .. } => {
                vec![with_labels(function.name.name.as_str(), &function.signature.parameters)]
            }
            ItemKind::Subscript(subscript) => vec![with_labels("subscript", &subscript.signature.parameters)],
            ItemKind::EnumCases(cases) => cases
                .iter()
                .map(|case| match &case.payload {
                    Some(payload) => with_labels(case.name.name.as_str(), payload),
                    None => case.name.name.to_string(),
                })
                .collect(),
            ItemKind::AssociatedType { name, .. } => vec![name.name.to_string()],
            ItemKind::TypeAlias { name, ty, .. } => {
                self.inherit(nested(scope, name.name.as_str()), &[*ty]);
                vec![name.name.to_string()]
            }
            ItemKind::Nominal(nominal) => {
                let inner = nested(scope, nominal.name.name.as_str());
                self.read(&inner, &nominal.members, matches!(nominal.kind, NominalKind::Protocol));
                self.inherit(inner, &nominal.inherited);
                vec![nominal.name.name.to_string()]
            }
            ItemKind::Extension(extension) => {
                let extended = self.type_name(extension.extended);
                self.read(&extended, &extension.members, false);
                self.inherit(extended, &extension.inherited);
                Vec::new()
            }
            _ => Vec::new(),
        }
    }

    fn inherit(&mut self, scope: String, types: &[TypeExprId]) {
        let parents: Vec<String> = types.iter().map(|&ty| self.type_name(ty)).collect();
        self.library.scopes.entry(scope).or_default().parents.extend(parents);
    }

    /// As written, up to any generic arguments.
    fn type_name(&self, ty: TypeExprId) -> String {
        let text = self.sources.text(self.tree[ty].span);
        text.split_once('<').map_or(text, |(name, _)| name).to_string()
    }
}

fn with_labels(name: &str, parameters: &[Parameter]) -> String {
    let labels = parameters.iter().map(|parameter| parameter.label.map_or("_", |label| label.name.as_str()));
    format!("{name}({})", labels.map(|label| format!("{label}:")).collect::<String>())
}
