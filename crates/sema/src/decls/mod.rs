//! Declarations, and the syntax that each one comes from.

mod bodies;
mod declare;
mod early_names;
mod locals;
mod members;
mod modules;
mod paths;
mod sketch;
mod storage;

use std::cell::{OnceCell, RefCell};

use apus_source::{FileId, Name};
use apus_syntax::{self as syntax, Item, ItemId, ItemKind, PatternId, TypeExprId};
use apus_types::{Callable, Decl, DeclId, DeclKind, ModuleId, Program, Type};
use cranelift_entity::{EntityRef, PrimaryMap};
use elsa::FrozenVec;
use rustc_hash::{FxHashMap, FxHashSet};

pub(crate) use self::bodies::{BodySyntax, VariableSyntax};
pub(crate) use self::declare::{Site, attribute_words};
pub(crate) use self::members::Members;
use self::modules::{FileEntry, ModuleEntry};
pub use self::paths::Step;
pub use self::sketch::Sketch;
use crate::generics::GenericsId;
use crate::memo::{Memo, MemoTable};
use crate::{Checker, Scope};

#[derive(Default)]
pub(crate) struct Declarations {
    entries: FrozenVec<Box<Entry>>,
    modules: PrimaryMap<ModuleId, ModuleEntry>,
    standard_module: Option<ModuleId>,
    files: MemoTable<FileId, FileEntry>,
    /// The file with top-level code.
    main_file: Option<FileId>,
    entry_point: Memo<Option<Scope>>,
    top_level_variables: RefCell<FxHashMap<(FileId, PatternId), DeclId>>,
    pub extended: MemoTable<DeclId, DeclId>,
    extensions: RefCell<FxHashMap<DeclId, Vec<DeclId>>>,
    /// The name of every associated type of every protocol.
    associated_names: RefCell<FxHashSet<Name>>,
    type_members: MemoTable<DeclId, Members>,
    value_members: MemoTable<DeclId, Members>,
    locals: MemoTable<(FileId, ItemId), (Scope, Vec<DeclId>)>,
    local_opaques: MemoTable<(FileId, TypeExprId), DeclId>,
    /// In the order in which the checking of bodies met them.
    local_decls: RefCell<Vec<DeclId>>,
    /// The same, by the top-level declaration that they are in; `None` for top-level code.
    locals_by_root: RefCell<FxHashMap<Option<DeclId>, Vec<DeclId>>>,
    first_uses: OnceCell<FxHashMap<Name, u32>>,
}

pub(crate) struct Entry {
    pub decl: Decl,
    pub origin: Origin,
    /// Where it is written.
    pub outer: Scope,
    pub generics: Memo<GenericsId>,
    pub callable: Memo<Callable>,
    pub value_type: Memo<Type>,
}

/// Nodes in the file of the declaration's outer scope.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Origin {
    Item(ItemId),
    /// The node `name` in the pattern of the `binding`th binding.
    Variable {
        item: ItemId,
        binding: usize,
        name: PatternId,
    },
    Case {
        item: ItemId,
        index: usize,
    },
    /// The `index`th accessor of a subscript, or of the `binding`th binding of a variable.
    Accessor {
        item: ItemId,
        binding: usize,
        index: usize,
    },
    /// With its position in the whole signature.
    GenericParam(u32),
    /// The type of a local variable that has `some` in it.
    Annotation(TypeExprId),
    Implicit,
}

impl Checker<'_> {
    pub(crate) fn entry(&self, decl: DeclId) -> &Entry {
        &self.declarations.entries[decl.index()]
    }

    fn next_decl(&self) -> DeclId {
        DeclId::new(self.declarations.entries.len())
    }

    pub(crate) fn add_decl(&self, decl: Decl, origin: Origin, outer: Scope) -> DeclId {
        let id = self.next_decl();
        let (generics, callable, value_type) = Default::default();
        self.declarations.entries.push(Box::new(Entry {
            decl,
            origin,
            outer,
            generics,
            callable,
            value_type,
        }));
        id
    }

    /// The item that declares `decl`; none for an accessor or what is implicit.
    pub(crate) fn item(&self, decl: DeclId) -> Option<&Item> {
        let entry = self.entry(decl);
        match entry.origin {
            Origin::Item(item) | Origin::Variable { item, .. } | Origin::Case { item, .. } => {
                Some(&self.tree(entry.outer.file)[item])
            }
            Origin::Accessor { .. } | Origin::GenericParam(_) | Origin::Annotation(_) | Origin::Implicit => {
                None
            }
        }
    }

    pub(crate) fn item_kind(&self, decl: DeclId) -> Option<&ItemKind> {
        self.item(decl).map(|item| &item.kind)
    }

    pub(crate) fn modifier(&self, decl: DeclId, kind: syntax::ModifierKind) -> Option<&syntax::Modifier> {
        self.item(decl)?.modifiers.iter().find(|modifier| modifier.kind == kind)
    }

    pub(crate) fn has_attribute(&self, decl: DeclId, name: &str) -> bool {
        self.item(decl).is_some_and(|item| item.attribute(name).is_some())
    }

    pub(crate) fn nominal_syntax(&self, decl: DeclId) -> Option<&syntax::Nominal> {
        match self.item_kind(decl)? {
            ItemKind::Nominal(nominal) => Some(nominal),
            _ => None,
        }
    }

    /// Of a function, initializer or subscript.
    pub(crate) fn signature_syntax(&self, decl: DeclId) -> Option<&syntax::Signature> {
        match self.item_kind(decl)? {
            ItemKind::Function(function) | ItemKind::Initializer { function, .. } => {
                Some(&function.signature)
            }
            ItemKind::Subscript(subscript) => Some(&subscript.signature),
            _ => None,
        }
    }

    /// Of a function, initializer, subscript or enum case.
    pub(crate) fn parameter_syntax(&self, decl: DeclId) -> &[syntax::Parameter] {
        match self.case_syntax(decl) {
            Some(case) => case.payload.as_deref().unwrap_or_default(),
            None => self.signature_syntax(decl).map_or(&[], |signature| &signature.parameters),
        }
    }

    pub(crate) fn parameter_attributes(&self, decl: DeclId, index: usize) -> &[syntax::Attribute] {
        self.parameter_syntax(decl).get(index).map_or(&[], |parameter| &parameter.attributes)
    }

    pub(crate) fn case_syntax(&self, decl: DeclId) -> Option<&syntax::EnumCase> {
        match (self.entry(decl).origin, self.item_kind(decl)?) {
            (Origin::Case { index, .. }, ItemKind::EnumCases(cases)) => cases.get(index),
            _ => None,
        }
    }

    pub(crate) fn accessor_syntax(&self, decl: DeclId) -> Option<&syntax::Accessor> {
        let entry = self.entry(decl);
        let Origin::Accessor { item, binding, index } = entry.origin else { return None };
        storage::accessors_of(&self.tree(entry.outer.file)[item], binding).get(index)
    }

    /// The accessors of a variable or subscript, with or without bodies.
    pub(crate) fn written_accessors(&self, storage: DeclId) -> &[syntax::Accessor] {
        let binding = match self.entry(storage).origin {
            Origin::Variable { binding, .. } => binding,
            _ => 0,
        };
        self.item(storage).map_or(&[], |item| storage::accessors_of(item, binding))
    }

    /// Whether it is a struct, enum, class or protocol.
    pub(crate) fn is_nominal(&self, decl: DeclId) -> bool {
        matches!(
            self.decl(decl).kind,
            DeclKind::Struct | DeclKind::Enum | DeclKind::Class | DeclKind::Protocol
        )
    }

    pub(crate) fn is_extension(&self, decl: DeclId) -> bool {
        matches!(self.decl(decl).kind, DeclKind::Extension)
    }

    /// The type or protocol that `context` is or extends.
    pub(crate) fn context_nominal(&self, context: DeclId) -> Option<DeclId> {
        if self.is_nominal(context) { Some(context) } else { self.extended_nominal(context) }
    }

    pub(crate) fn is_associated_name(&self, name: Name) -> bool {
        self.declarations.associated_names.borrow().contains(&name)
    }
}
