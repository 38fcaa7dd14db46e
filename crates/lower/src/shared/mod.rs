//! Describes shared generic code to the runtime: each function's locals and calls, and the types in them.
//!
//! The functions themselves are ordinary SIL. None of this is emitted for a program that has none.

mod constructors;

use apus_abi::{Entry, EntryRecord, FunctionRecord, PatternRecord, ProgramRecord, SiteRecord, entry_list};
use apus_layout::WORD;
use apus_lir::{self as lir, Contents, Data, DataId, Signature};
use apus_sil::{self as sil, Local, SiteTarget, SlotId, unknown_type};
use apus_source::Name;
use apus_types::{Type, TypeKind};
use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxHashMap;

use crate::context::{Context, Helper};
use crate::metadata::Demand;
use constructors::Constructor;

#[derive(Default)]
pub(crate) struct Descriptions {
    functions: FxHashMap<sil::FunctionId, DataId>,
    slots: FxHashMap<SlotId, (DataId, usize)>,
    patterns: FxHashMap<Type, DataId>,
    /// By the type that it makes of placeholders.
    constructors: IndexMap<Type, Constructor>,
    /// Those of the associated types that patterns name.
    names: IndexSet<Name>,
    /// Those that a cast or a condition asks about.
    protocols: IndexSet<Demand>,
}

/// The description of the program, of which the types are known only at the end.
pub(crate) struct Unfinished {
    data: DataId,
    record: ProgramRecord,
}

impl Context<'_> {
    /// Gives a function that hands the runtime the description and then runs `main`.
    pub fn describe_shared_code(&mut self, main: lir::FunctionId) -> (lir::FunctionId, Unfinished) {
        let module = self.sil;
        self.shared.protocols.extend(&self.records.demands);
        let live = || module.shared.functions.iter().filter(|&(&id, _)| module.functions[id].is_some());
        for (&id, _) in live() {
            let data = self.declare_description(format!("description of {}", module.function(id).name));
            self.shared.functions.insert(id, data);
        }
        for (&id, function) in live() {
            let contents = self.function_record(id, function).contents(&mut self.lir);
            self.lir.define_data(self.shared.functions[&id], contents);
        }
        // Shared code must find the record, and so the type number, of each class that specialized code knows.
        for class in self.classes.all().collect::<Vec<Type>>() {
            self.record(class);
        }
        let record = ProgramRecord {
            functions: module
                .shared
                .functions
                .keys()
                .map(|id| self.shared.functions.get(id).copied())
                .collect(),
            types: Vec::new(),
            destructors: module.shared.destructors.map(|slot| self.entry_records(slot)).unwrap_or_default(),
            methods: self.metadata_entries(unknown_type()),
            never: self.record(self.program.never_type()),
            heap_type_count: 0,
        };
        let data = self.declare_description("description of the program".to_owned());
        let declare = |_: &Context| lir::Function::new("start shared code", Signature::internal([], []));
        let start = self.helper(Helper::SharedStart, declare, |e| {
            let description = e.b.address_of(data);
            e.runtime(Entry::StartShared, &[description]);
            e.call_function(main, &[]);
        });
        (start, Unfinished { data, record })
    }

    pub fn finish_shared_code(&mut self, Unfinished { data, record }: Unfinished) {
        self.define_constructors();
        let record =
            ProgramRecord { types: self.records.all(), heap_type_count: self.heap_types.end(), ..record };
        let contents = record.contents(&mut self.lir);
        self.lir.define_data(data, contents);
    }

    fn declare_description(&mut self, name: String) -> DataId {
        self.lir.declare_data(Data::constant(name, WORD as u32, Contents::default()))
    }

    fn function_record(&mut self, id: sil::FunctionId, function: &sil::SharedFunction) -> FunctionRecord {
        let locals = function.locals.iter().map(|&local| match local {
            Local::Metadata(ty) => (self.pattern(ty), false),
            Local::Buffer(ty) => (self.pattern(ty), true),
        });
        let locals = locals.collect();
        let sites = function.sites.iter().map(|site| {
            let arguments = site.args.iter().map(|&arg| self.pattern(arg)).collect();
            match site.target {
                SiteTarget::Function(callee) => SiteRecord {
                    function: self.shared.functions.get(&callee).copied(),
                    entries: None,
                    arguments,
                },
                SiteTarget::Entry(slot) => {
                    SiteRecord { function: None, entries: Some(self.entries(slot)), arguments }
                }
            }
        });
        FunctionRecord { locals, sites: sites.collect(), code: self.function(id) }
    }

    fn entries(&mut self, slot: SlotId) -> (DataId, usize) {
        if let Some(&known) = self.shared.slots.get(&slot) {
            return known;
        }
        let records = self.entry_records(slot);
        *self.shared.slots.entry(slot).or_insert((entry_list(&mut self.lir, &records), records.len()))
    }

    fn entry_records(&mut self, slot: SlotId) -> Vec<EntryRecord> {
        let entries = self.sil.slots[slot].entries.iter().filter_map(|(&key, function)| {
            let function = *self.shared.functions.get(function)?;
            let (ty, constructor) = match key {
                _ if key == unknown_type() => (None, None),
                _ if key.is_concrete() => (Some(self.record(key)), None),
                _ => (None, Some(self.constructor_of(key))),
            };
            Some(EntryRecord { ty, constructor, function })
        });
        entries.collect()
    }

    fn pattern(&mut self, ty: Type) -> DataId {
        if let Some(&known) = self.shared.patterns.get(&ty) {
            return known;
        }
        let record = match *ty.kind() {
            _ if ty.is_concrete() => PatternRecord::Known(self.record(ty)),
            TypeKind::Param { index, .. } => PatternRecord::Argument(index),
            TypeKind::Member { base, name } => PatternRecord::Member {
                base: self.pattern(base),
                name: self.shared.names.insert_full(name).0 as u32,
            },
            _ => PatternRecord::Application {
                constructor: self.constructor_of(ty),
                arguments: arguments_of(ty).into_iter().map(|argument| self.pattern(argument)).collect(),
            },
        };
        *self.shared.patterns.entry(ty).or_insert(record.declare(&mut self.lir))
    }
}

/// What the constructor of `ty` is applied to.
pub(crate) fn arguments_of(ty: Type) -> Vec<Type> {
    let mut arguments = Vec::new();
    map_arguments(ty, &mut |argument| {
        arguments.push(argument);
        argument
    });
    arguments
}

/// Each element of a pack is an argument, so a type has a constructor for each length.
fn map_arguments(ty: Type, map: &mut dyn FnMut(Type) -> Type) -> Type {
    ty.map_children(&mut |child| match child.kind() {
        TypeKind::Pack(_) => child.map_children(map),
        _ => map(child),
    })
}
