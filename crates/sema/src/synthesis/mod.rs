//! Members that the compiler writes. They are generated as Swift text and checked like any other code.

mod actors;
mod codable;
mod derived;
mod expectations;
mod memberwise;
mod raw_values;
mod test_discovery;
mod tuple_variables;
mod wrapped_initialization;
mod wrappers;

use apus_source::{FileId, Name, Span};
use apus_syntax::{Configuration, ItemId, ItemKind, fold_operators, parse};
use apus_types::{DeclId, Program, Type};

pub(crate) use self::derived::Obstacle;
pub(crate) use self::expectations::{LOCATION_MAKER, LOCATION_PARTS, expand_expectations};
pub(crate) use self::wrapped_initialization::follow_paths;
use self::wrappers::{Role, Wrapped};
use crate::decls::Site;
use crate::memo::MemoTable;
use crate::{Checker, Scope};

#[derive(Default)]
pub(crate) struct SynthesisTables {
    derived: MemoTable<(DeclId, Name), Vec<DeclId>>,
    derived_types: MemoTable<(DeclId, Name), Option<DeclId>>,
    /// The cases of a coded enum, by the name of the keys of their payloads.
    cases_by_keys: MemoTable<DeclId, rustc_hash::FxHashMap<Name, DeclId>>,
    /// For each of the properties that a wrapped one turns into.
    wrapped: MemoTable<DeclId, (Role, Wrapped)>,
    /// For each variable that is a part of a hidden one.
    whole_tuples: MemoTable<DeclId, DeclId>,
    wrapper_makers: MemoTable<DeclId, Option<DeclId>>,
}

/// The text of some members, and the types that it mentions without spelling them out.
#[derive(Default)]
struct Draft {
    text: String,
    types: Vec<Type>,
}

impl Draft {
    /// A name that means `ty` in the text.
    fn name_type(&mut self, ty: Type) -> Name {
        self.types.push(ty);
        type_name(self.types.len() - 1)
    }
}

impl From<String> for Draft {
    fn from(text: String) -> Draft {
        Draft { text, types: Vec::new() }
    }
}

fn type_name(index: usize) -> Name {
    Name::from(&format!("_Type{index}"))
}

impl Checker<'_> {
    /// Parses `text` as a file that sees what the file of `scope` sees.
    fn add_synthesized_file(&self, scope: Scope, subject: Name, origin: Span, text: String) -> FileId {
        let source = self.sources().add(format!("<synthesized for {subject}>"), text, true);
        self.diagnostics().redirect(source.id, origin);
        let mut tree = parse(source, &Configuration::default(), self.diagnostics());
        fold_operators(&mut tree, self.operators(), self.diagnostics());
        let around = self.file(scope.file);
        self.add_file(tree, around.module, around.home);
        source.id
    }

    /// Declares the members in `text` inside `context`, at the place in the source of `blamed`.
    fn synthesize_members(&self, context: DeclId, blamed: Span, draft: impl Into<Draft>) -> Vec<DeclId> {
        self.synthesize_at(self.scope_of(context), blamed, draft.into())
    }

    fn synthesize_at(&self, scope: Scope, blamed: Span, Draft { text, types }: Draft) -> Vec<DeclId> {
        let owner = scope.decl.and_then(|context| self.context_nominal(context));
        let subject = owner.map_or(self.module(self.scope_module(scope)).name, |owner| self.decl(owner).name);
        let file =
            self.add_synthesized_file(scope, subject, blamed, format!("struct Synthesized {{\n{text}\n}}\n"));
        let tree = self.tree(file);
        let members: &[ItemId] = match tree.top_level_items().next().map(|item| &tree[item].kind) {
            Some(ItemKind::Nominal(nominal)) => &nominal.members,
            _ => &[],
        };
        let scope = self.open_block(scope.in_file(file));
        self.fill_block(
            scope,
            types
                .into_iter()
                .enumerate()
                .map(|(index, ty)| self.declare_alias(scope, type_name(index), ty))
                .collect(),
        );
        let site = Site { span: Some(blamed), ..Site::at(scope) };
        members.iter().flat_map(|&item| self.declare_item(site, item)).collect()
    }

    pub(crate) fn is_synthesized(&self, scope: Scope) -> bool {
        self.file(scope.file).home != scope.file
    }

    /// Top-level code that calls the `main` of an `@main` type.
    pub(crate) fn synthesize_entry_point(&self, entry_type: DeclId) -> Option<Scope> {
        let (decl, scope) = (self.decl(entry_type), self.entry(entry_type).outer);
        let is_entry = |&member: &DeclId| self.decl(member).is_static && self.decl(member).labels.is_empty();
        let members = self.lookup_member(scope, self.unreduced_self(entry_type), Name::from("main"));
        // Whether one is async does not count: a more refined protocol's wins.
        let more_specific = |best, next| if self.is_context_more_specific(next, best) { next } else { best };
        let Some(main) = members.into_iter().filter(is_entry).reduce(more_specific) else {
            self.error(
                decl.span,
                format!("'{}' is marked '@main' but has no 'static func main()'", decl.name),
            );
            return None;
        };
        let (prefix, throws) =
            if self.callable(main).throws.is_some() { ("try ", "throws ") } else { ("", "") };
        let name = if self.is_extension(entry_type) {
            self.sources().text(decl.span).to_owned()
        } else {
            quoted(decl.name)
        };
        // Only in an async function, which top-level code is not, is an async overload preferred.
        let text = match self.is_async(main) {
            true => format!("{prefix}await {{ () async {throws}in {prefix}await {name}.main() }}()\n"),
            false => format!("{prefix}{name}.main()\n"),
        };
        Some(Scope::of_file(self.add_synthesized_file(scope, decl.name, decl.span, text)))
    }
}

/// A user's name as an identifier, even if it is a keyword.
fn quoted(name: Name) -> String {
    format!("`{name}`")
}
