//! Generic SIL that outlasts the checker that it came from, so that another build or thread need not check it again.
//!
//! **Records.** A record is one function, or a module's warnings, serialized by the derived implementations of
//! serde. Declarations and files in it are numbers, and a table in front gives each as a path from a module
//! (`record`). A record is decoded only when its symbol is asked for. What has no path, or mentions a module that
//! its own does not import, is left out. Whatever is missing or cannot be decoded is generated from source.
//!
//! **Keys.** A module's records are kept under a key that covers the compiler, the module's sources and settings,
//! the keys of its imports, and whatever else in the program can change its code: see `apus_sema::Influence`. Thunks
//! and derived functions depend on the types that they are made for, and are not kept. Nor is the main module.
//!
//! **Verdicts.** A module that was checked whole without errors has a record of its warnings. A build that finds it
//! shows those, and checks nothing of the module but what it needs to know about its declarations.
//!
//! **Volumes.** A module has two entries in the cache, each a sorted index and the records (`volume`). A build adds
//! to the small one, and merges that into the large one when it has grown (`shelf`). It does so on a thread of its
//! own, and takes no lock: all records under one key are equally true, so a race can lose some but spoil none.
//!
//! **Parcels.** Threads that check parts of one program each have a checker of their own, and hand their functions
//! and warnings to the first as records too (`parcel`).

mod parcel;
mod record;
mod shelf;
mod volume;

use std::cell::RefCell;
use std::thread::{self, JoinHandle};

use apus_cache::{Cache, Key};
use apus_sema::Checker;
use apus_sil::{Function, Symbol};
use apus_silgen::FunctionStore;
use apus_source::Diagnostic;
use apus_types::{BodyOwner, ModuleId, Program};
use cranelift_entity::{EntityRef, PrimaryMap};
use xxhash_rust::xxh3::xxh3_128;

pub use self::parcel::Parcel;
use self::record::Codec;
use self::shelf::Shelf;
use self::volume::RecordId;

/// Any other record goes by the hash of its symbol.
const VERDICT: RecordId = 0;

pub struct Archive<'a> {
    checker: &'a Checker<'a>,
    modules: PrimaryMap<ModuleId, (Codec<'a>, Shelf)>,
    is_for_parcel: bool,
    writers: RefCell<Vec<JoinHandle<()>>>,
}

impl<'a> Archive<'a> {
    /// `inputs` stands for the sources and settings of one module, if its records are to be kept.
    pub fn new(checker: &'a Checker<'a>, cache: &Cache, inputs: impl Fn(ModuleId) -> Option<Key>) -> Self {
        let influences = checker.influences();
        let mut modules: PrimaryMap<ModuleId, (Codec, Shelf)> = PrimaryMap::new();
        for module in (0..=checker.main_module().index()).map(ModuleId::new) {
            let in_sight = checker.modules_in_sight(module);
            let key = inputs(module).and_then(|inputs| {
                let imports = in_sight.iter().filter(|&&other| other != module);
                let imports: Vec<Key> =
                    imports.map(|&other| modules[other].1.key()).collect::<Option<_>>()?;
                let bearing = influences.iter().filter(|influence| checker.bears_on(influence, module));
                let outside: Vec<&str> = bearing.map(|influence| influence.text.as_str()).collect();
                Some(Key::new("module", (inputs, imports, outside)))
            });
            modules.push((Codec::new(checker, in_sight), Shelf::new(cache.clone(), key)));
        }
        Archive { checker, modules, is_for_parcel: false, writers: RefCell::default() }
    }

    /// The warnings of a module that is known to have no errors.
    pub fn verdict(&self, module: ModuleId) -> Option<Vec<Diagnostic>> {
        let (codec, shelf) = &self.modules[module];
        codec.decode(shelf.get(VERDICT)?)
    }

    /// Notes that all of a module has been checked, and that the warnings reported so far are all that it has.
    pub fn note_checked(&self, module: ModuleId) {
        let (codec, shelf) = &self.modules[module];
        let warnings = self.checker.diagnostics().reported_in(self.checker.files_of_module(module));
        if let Some(record) = codec.encode(&warnings) {
            shelf.add(VERDICT, record);
        }
    }

    /// Starts to write what has been added. Dropping the archive waits for that.
    pub fn save(&self) {
        let updates: Vec<_> = self.modules.values().filter_map(|(_, shelf)| shelf.take_update()).collect();
        if !updates.is_empty() {
            let write = move || updates.into_iter().for_each(shelf::Update::write);
            self.writers.borrow_mut().extend(thread::Builder::new().spawn(write));
        }
    }

    /// `None` for the kinds of function that are never kept.
    fn module_of(&self, symbol: Symbol) -> Option<ModuleId> {
        let decl = match symbol {
            Symbol::Main | Symbol::Closure(BodyOwner::Main, _) => return Some(self.checker.main_module()),
            Symbol::Closure(owner, _) => owner.environment()?,
            Symbol::Decl(decl, _)
            | Symbol::InitialValue(decl)
            | Symbol::DefaultArgument(decl, _)
            | Symbol::GlobalInitializer(decl)
            | Symbol::Destructor(decl) => decl,
            _ => return None,
        };
        Some(self.checker.decl(decl).module)
    }
}

impl FunctionStore for Archive<'_> {
    fn load(&self, symbol: Symbol) -> Option<Function> {
        let (codec, shelf) = &self.modules[self.module_of(symbol)?];
        if shelf.is_empty() {
            return None;
        }
        codec.decode(shelf.get(xxh3_128(&codec.encode(&symbol)?))?)
    }

    fn keep(&self, symbol: Symbol, function: &Function) {
        let Some((codec, shelf)) = self.module_of(symbol).map(|module| &self.modules[module]) else { return };
        // A mistake in a declaration is reported once, and may leave its trace in any function after that.
        if (shelf.key().is_some() || self.is_for_parcel)
            && !self.checker.diagnostics().has_errors()
            && let Some((name, record)) = codec.encode(&symbol).zip(codec.encode(function))
        {
            shelf.add(xxh3_128(&name), record);
        }
    }
}

impl Drop for Archive<'_> {
    fn drop(&mut self) {
        self.save();
        for writer in self.writers.take() {
            writer.join().ok();
        }
    }
}
