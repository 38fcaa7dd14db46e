//! What is shared by the lowering of all functions, and the list of what is still to be emitted.

use std::collections::VecDeque;
use std::rc::Rc;

use apus_abi::Runtime;
use apus_lir::{self as lir, Attributes};
use apus_sil as sil;
use apus_sil::analysis::Confinement;
use apus_source::SourceMap;
use apus_types::tree::Body;
use apus_types::{BodyOwner, DeclId, Inline, Program, Type};
use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashMap;

use crate::classes::Classes;
use crate::closures::Adapter;
use crate::costs::{Ledger, Site};
use crate::counting::Count;
use crate::debug::DebugTypes;
use crate::dispatch::Tables;
use crate::emitter::Emitter;
use crate::globals::Global;
use crate::metadata::Records;
use crate::objects::HeapTypes;
use crate::regions::Regions;
use crate::repr::Repr;
use crate::shared::Descriptions;
use crate::suspension::{Suspension, with_suspension};
use crate::{Layouts, Options, function};

pub(crate) struct Context<'p> {
    pub program: &'p dyn Program,
    pub sources: &'p SourceMap,
    pub sil: &'p sil::Module,
    pub options: Options,
    pub layouts: Layouts<'p>,
    pub lir: lir::Module,
    pub runtime: Runtime,
    /// `None` where it is not needed or knows nothing.
    pub confinement: Option<Confinement<'p>>,
    pub classes: Classes,
    pub heap_types: HeapTypes,
    pub records: Records,
    pub tables: Tables,
    pub regions: Regions,
    pub shared: Descriptions,
    pub suspension: Suspension,
    /// Only where costs are counted.
    pub ledger: Option<Ledger>,
    pub globals: FxHashMap<DeclId, Global>,
    pub string_objects: FxHashMap<apus_source::Name, lir::DataId>,
    pub debug_types: DebugTypes,
    pub inlined_calls: FxHashMap<(apus_source::Name, Option<lir::Location>), lir::debug::InlinedCallId>,
    functions: SecondaryMap<sil::FunctionId, Option<lir::FunctionId>>,
    helpers: FxHashMap<Helper, lir::FunctionId>,
    pending: VecDeque<Pending>,
}

/// A function that has no SIL.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) enum Helper {
    /// Retains or releases everything that a value refers to.
    Count(Count, Type),
    CopyWitness(Type),
    DestroyWitness(Type),
    /// Destroys and frees an instance of this class.
    ObjectDestroyer(Type),
    /// Destroys and frees a box or a context with these fields.
    CellDestroyer(Vec<Type>),
    Adapter(Adapter),
    /// Runs the initializer of this global.
    Once(DeclId),
    SharedStart,
}

/// Something that is declared and not yet defined.
pub(crate) enum Pending {
    Function(sil::FunctionId),
    Record(Type),
}

impl<'p> Context<'p> {
    pub fn new(
        program: &'p dyn Program,
        sources: &'p SourceMap,
        sil: &'p sil::Module,
        options: Options,
    ) -> Self {
        let mut lir = lir::Module::default();
        lir.debug.is_complete = options.has_debug_info;
        let classes = Classes::new(program, sil);
        let has_threads = sil::analysis::may_start_threads(sil);
        Context {
            program,
            sources,
            sil,
            options,
            layouts: Layouts::new(program),
            runtime: Runtime::new(&mut lir, has_threads),
            confinement: (has_threads && options.optimize && !options.has_narrow_scope)
                .then(|| Confinement::of(sil, sil::TypeFacts::new(program)))
                .flatten(),
            lir,
            heap_types: HeapTypes::after(&classes),
            classes,
            records: Records::new(program, sil),
            tables: Tables::new(sil),
            regions: Regions::default(),
            shared: Descriptions::default(),
            suspension: Suspension::new(sil),
            ledger: None,
            globals: FxHashMap::default(),
            string_objects: FxHashMap::default(),
            debug_types: DebugTypes::default(),
            inlined_calls: FxHashMap::default(),
            functions: SecondaryMap::new(),
            helpers: FxHashMap::default(),
            pending: VecDeque::new(),
        }
    }

    pub fn repr(&self, ty: Type) -> Rc<Repr> {
        self.layouts.repr(ty)
    }

    pub fn defer(&mut self, pending: Pending) {
        self.pending.push_back(pending);
    }

    /// The translation of a SIL function, which is defined later.
    pub fn function(&mut self, id: sil::FunctionId) -> lir::FunctionId {
        if let Some(known) = self.functions[id] {
            return known;
        }
        let function = self.sil.function(id);
        let suspends = self.suspension.of(&sil::Callee::Function(id));
        let signature = with_suspension(self.convention(&function.signature).signature, suspends);
        let declaration = lir::Function::new(&function.name, signature)
            .with_attributes(self.attributes(function, suspends));
        let declared = self.lir.declare_function(declaration);
        self.functions[id] = Some(declared);
        self.defer(Pending::Function(id));
        declared
    }

    fn attributes(&self, function: &sil::Function, suspends: bool) -> Attributes {
        let signature = &function.signature;
        let no_return =
            !suspends && signature.throws.is_none() && self.program.is_uninhabited(signature.result);
        let is_insistent = |callee: &sil::Callee| {
            let &sil::Callee::Function(id) = callee else { return false };
            let callee = self.sil.function(id);
            callee.inline == Inline::Always && !callee.is_library
        };
        let inline = match function.inline {
            Inline::Default => lir::Inline::Default,
            Inline::Never => lir::Inline::Never,
            // The optimizer has inlined it where that pays. To insist along a chain could double the code at each link.
            Inline::Always if !function.is_library && function.callees().any(is_insistent) => {
                lir::Inline::Default
            }
            Inline::Always | Inline::Transparent => lir::Inline::WhenOptimizing,
        };
        let async_main = sil::Symbol::Closure(BodyOwner::Main, Body::ROOT);
        let runs_once = function.origin.as_ref().is_some_and(|origin| origin.symbol == async_main);
        // A user's function that never returns may well be the program's main loop.
        let cold = no_return && function.is_library;
        Attributes { inline, no_return, cold, runs_once, ..Attributes::default() }
    }

    /// The function for `helper`. At its first use `declare` describes it and `build` emits its body.
    pub fn helper(
        &mut self,
        helper: Helper,
        declare: impl FnOnce(&Self) -> lir::Function,
        build: impl FnOnce(&mut Emitter),
    ) -> lir::FunctionId {
        if let Some(&known) = self.helpers.get(&helper) {
            return known;
        }
        let declaration = declare(self);
        let signature = declaration.signature.clone();
        let id = self.lir.declare_function(declaration);
        self.helpers.insert(helper, id);
        let mut e = Emitter::new(self, &signature);
        build(&mut e);
        let body = e.finish();
        self.lir.define_function(id, body);
        id
    }

    pub fn finish(
        mut self,
        main: lir::FunctionId,
        cast_hook: Option<lir::FunctionId>,
    ) -> (lir::Module, Vec<Site>) {
        let destroyers = self.class_destroyers();
        let (start, description) = self.sil.is_open().then(|| self.describe_shared_code(main)).unzip();
        self.define_pending();
        while self.extend_constructors() {
            self.define_pending();
        }
        if let Some(description) = description {
            self.finish_shared_code(description);
        }
        if self.suspension.is_possible() {
            let services = self.runtime.frame_services(&mut self.lir);
            lir::make_state_machines(&mut self.lir, &services);
        }
        if self.options.optimize {
            lir::split_huge_switches(&mut self.lir);
            lir::outline_huge_functions(&mut self.lir);
        }
        self.register_heap_types(&destroyers);
        let start = self.counting_entry(start.unwrap_or(main));
        self.runtime.finish(&mut self.lir, start, cast_hook);
        (self.lir, self.ledger.map(|ledger| ledger.sites).unwrap_or_default())
    }

    fn define_pending(&mut self) {
        while let Some(pending) = self.pending.pop_front() {
            match pending {
                Pending::Function(id) => {
                    let (body, declared) = (function::lower(self, id), self.function(id));
                    self.lir.define_function(declared, body);
                }
                Pending::Record(ty) => self.define_record(ty),
            }
        }
    }
}
