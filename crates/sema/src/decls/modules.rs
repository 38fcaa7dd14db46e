//! Indexes the top level of each module, and attaches extensions to their types.

use std::path::Path;
use std::sync::Arc;

use apus_source::{FileId, Name};
use apus_syntax::{ItemId, ItemKind, STANDARD_PARTS, SyntaxTree};
use apus_types::{DeclId, DeclKind, Module, ModuleId, Program};
use indexmap::IndexSet;
use rustc_hash::FxHashSet;

use super::{Members, Site, Sketch};
use crate::memo::Memo;
use crate::{Checker, Language, Scope};

const STANDARD_MODULE: &str = "Swift";

pub(crate) struct ModuleEntry {
    pub module: Module,
    pub language: Language,
    pub files: Vec<FileId>,
    pub top_level: Members,
    /// Itself and what it imports, directly or not.
    pub dependencies: FxHashSet<ModuleId>,
}

pub(crate) struct FileEntry {
    pub tree: Arc<SyntaxTree>,
    pub module: ModuleId,
    /// The file whose imports and private names this one sees: itself, unless it is synthesized.
    pub home: FileId,
    imports: Memo<Vec<ModuleId>>,
    testable_imports: Memo<Vec<ModuleId>>,
    scoped_imports: Memo<Vec<(Name, ModuleId)>>,
}

impl Checker<'_> {
    pub(crate) fn collect_modules(&mut self, sketch: &Sketch) {
        self.declarations.main_file = sketch.main_file;
        for source in sketch.modules.iter() {
            let module = Module { name: source.name, is_library: source.is_library };
            let files = source.files.iter().map(|tree| tree.file).collect();
            let imports = source.files.iter().flat_map(|tree| tree.imports());
            let imported =
                imports.filter_map(|it| self.module_named(it.name)).chain(self.declarations.standard_module);
            let dependencies = imported
                .flat_map(|it| self.module_entry(it).dependencies.iter().copied())
                .chain([self.declarations.modules.next_key()])
                .collect();
            let id = self.declarations.modules.push(ModuleEntry {
                module,
                language: source.language,
                files,
                top_level: Members::default(),
                dependencies,
            });
            if source.is_library && source.name == STANDARD_MODULE {
                self.declarations.standard_module = Some(id);
            }
            let mut top_level = Members::default();
            for tree in &source.files {
                let file = tree.file;
                self.add_file(Arc::clone(tree), id, file);
                let site = Site::at(Scope::of_file(file));
                for item in self.tree(file).top_level_items() {
                    for decl in self.declare_item(site, item) {
                        top_level.add(self, decl);
                    }
                }
            }
            self.declarations.modules[id].top_level = top_level;
        }
        self.bind_extensions();
    }

    /// Repeats until nothing changes, since an extension may extend a type that another one declares.
    fn bind_extensions(&self) {
        let top_level = self.declarations.modules.values().flat_map(|module| &module.top_level.all);
        let mut unbound: Vec<DeclId> = top_level.copied().filter(|&decl| self.is_extension(decl)).collect();
        loop {
            let count = unbound.len();
            unbound.retain(|&extension| !self.bind_extension(extension));
            if unbound.len() == count {
                break;
            }
        }
    }

    fn bind_extension(&self, extension: DeclId) -> bool {
        let Some(ItemKind::Extension(syntax)) = self.item_kind(extension) else { return false };
        let [nominal] = self.referenced_nominals(self.entry(extension).outer, syntax.extended).decls[..]
        else {
            return false;
        };
        self.declarations.extended.set(extension, nominal);
        self.declarations.extensions.borrow_mut().entry(nominal).or_default().push(extension);
        true
    }

    /// The type or protocol itself, then its extensions.
    pub(crate) fn contexts_of(&self, nominal: DeclId) -> Vec<DeclId> {
        let extensions = self.declarations.extensions.borrow();
        std::iter::once(nominal).chain(extensions.get(&nominal).into_iter().flatten().copied()).collect()
    }

    pub(crate) fn add_file(&self, tree: impl Into<Arc<SyntaxTree>>, module: ModuleId, home: FileId) {
        let tree = tree.into();
        self.declarations.files.set(
            tree.file,
            FileEntry {
                tree,
                module,
                home,
                imports: Memo::default(),
                testable_imports: Memo::default(),
                scoped_imports: Memo::default(),
            },
        );
    }

    pub(crate) fn file(&self, file: FileId) -> &FileEntry {
        self.declarations.files.get(file).expect("scopes are made only for files that have been added")
    }

    pub(crate) fn is_imported_main_file(&self, file: FileId) -> bool {
        let is_imported = self.scope_module(Scope::of_file(file)) != self.main_module();
        is_imported && Path::new(&self.sources()[file].path).ends_with("main.swift")
    }

    pub(crate) fn is_main_file(&self, file: FileId) -> bool {
        self.declarations.main_file == Some(file)
    }

    pub(crate) fn module_entry(&self, module: ModuleId) -> &ModuleEntry {
        &self.declarations.modules[module]
    }

    pub(crate) fn module_ids(&self) -> impl DoubleEndedIterator<Item = ModuleId> {
        self.declarations.modules.keys()
    }

    pub(crate) fn module_named(&self, name: Name) -> Option<ModuleId> {
        let name = if STANDARD_PARTS.contains(&name.as_str()) { Name::from(STANDARD_MODULE) } else { name };
        self.module_ids().find(|&module| self.module(module).name == name)
    }

    pub(crate) fn standard_decl(&self, name: &str) -> Option<DeclId> {
        let top_level = &self.module_entry(self.declarations.standard_module?).top_level;
        top_level.named(Name::from(name)).first().copied()
    }

    /// The program's own comes before that of a module that it imports.
    pub(crate) fn top_level_decl(&self, name: Name) -> Option<DeclId> {
        self.declarations
            .modules
            .values()
            .rev()
            .find_map(|module| module.top_level.named(name).first().copied())
    }

    pub(crate) fn is_standard(&self, decl: DeclId, name: &str) -> bool {
        let decl = self.decl(decl);
        Some(decl.module) == self.declarations.standard_module
            && decl.name == name
            && decl.parent.is_none()
            && !matches!(decl.kind, DeclKind::Extension)
    }

    /// The modules whose names a file sees: its own, those it imports and what they export, and Swift last.
    /// Each hides the names of those that it imports and of the library, so it comes before them.
    pub(crate) fn visible_modules(&self, file: FileId) -> &[ModuleId] {
        let entry = self.file(self.file(file).home);
        let compute = || {
            let mut modules = IndexSet::from([entry.module]);
            modules.extend(entry.tree.imports().filter_map(|import| self.module_named(import.name)));
            let mut next = 0;
            while let Some(&module) = modules.get_index(next) {
                modules.extend(self.exported_modules(module));
                next += 1;
            }
            modules.extend(self.declarations.standard_module);
            let mut ordered: Vec<ModuleId> = Vec::new();
            for module in modules {
                let is_hidden = |&other: &ModuleId| self.hides(module, other);
                ordered.insert(ordered.iter().position(is_hidden).unwrap_or(ordered.len()), module);
            }
            ordered
        };
        entry.imports.get_or_compute(compute).map_or(&[], Vec::as_slice)
    }

    /// Whether what `module` declares is preferred to the same in `other`.
    pub(crate) fn hides(&self, module: ModuleId, other: ModuleId) -> bool {
        module != other
            && (self.module_entry(module).dependencies.contains(&other)
                || self.module(other).is_library && !self.module(module).is_library)
    }

    /// The visible modules, with one that the file imports `name` from, as in `import struct M.Name`, moved up.
    pub(crate) fn modules_to_search(&self, file: FileId, name: Name) -> impl Iterator<Item = ModuleId> {
        let (visible, entry) = (self.visible_modules(file), self.file(self.file(file).home));
        let compute = || {
            let scoped = |item: ItemId| match &entry.tree[item].kind {
                ItemKind::Import(path) if let [module, .., last] = path[..] => {
                    Some((last.name, self.module_named(module.name)?))
                }
                _ => None,
            };
            entry.tree.top_level_items().filter_map(scoped).collect()
        };
        let mut scoped = entry.scoped_imports.get_or_compute(compute).into_iter().flatten();
        let chosen = scoped.find(|it| it.0 == name).map(|it| it.1);
        let others = visible.iter().skip(1).copied().filter(move |&it| Some(it) != chosen);
        std::iter::once(entry.module).chain(chosen).chain(others)
    }

    pub(crate) fn exported_modules(&self, module: ModuleId) -> Vec<ModuleId> {
        if Some(module) == self.declarations.standard_module {
            return Vec::new();
        }
        self.module_entry(module)
            .files
            .iter()
            .flat_map(|&file| self.imports_marked(file, "_exported"))
            .collect()
    }

    pub(crate) fn testable_modules(&self, file: FileId) -> &[ModuleId] {
        let home = self.file(file).home;
        let compute = || self.imports_marked(home, "testable").collect();
        self.file(home).testable_imports.get_or_compute(compute).map_or(&[], Vec::as_slice)
    }

    pub(crate) fn imports_marked(&self, file: FileId, attribute: &str) -> impl Iterator<Item = ModuleId> {
        let tree = self.tree(file);
        tree.top_level_items().filter_map(move |item| match &tree[item].kind {
            ItemKind::Import(path) if tree[item].attribute(attribute).is_some() => {
                self.module_named(path.first()?.name)
            }
            _ => None,
        })
    }
}
