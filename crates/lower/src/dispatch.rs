//! Vtables and witness tables.
//!
//! The vtables of a class hierarchy are stored by method: each slot has one table, indexed by the number in
//! the object's header, so that a call needs no metadata. A witness table has the slots of its protocol and
//! of all that the protocol inherits.

use std::rc::Rc;

use apus_layout::WORD;
use apus_layout::metadata::TABLE_OFFSET;
use apus_lir::{self as lir, Access, BinaryOp, Contents, Data, IntCondition, Symbol, Value};
use apus_sil::{self as sil, SlotId, Table, unknown_type};
use apus_types::{DeclId, Type};
use indexmap::IndexSet;
use rustc_hash::FxHashMap;

use crate::closures::Adapter;
use crate::context::Context;
use crate::convention::Code;
use crate::emitter::Emitter;
use crate::values::Lowered;

#[derive(Default)]
pub(crate) struct Tables {
    /// The slots that have entries.
    slots: FxHashMap<Table, IndexSet<SlotId>>,
    witness_layouts: FxHashMap<DeclId, Rc<IndexSet<SlotId>>>,
    data: FxHashMap<Key, lir::DataId>,
    slot_families: FxHashMap<SlotId, lir::FamilyId>,
    closure_families: FxHashMap<Type, lir::FamilyId>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Key {
    Methods(SlotId),
    Witnesses(Type, DeclId),
    /// The witness tables of a class and its subclasses, by number.
    Conformances(Type, DeclId),
    Empty,
}

impl Tables {
    pub fn new(module: &sil::Module) -> Tables {
        let mut tables = Tables::default();
        for (id, slot) in module.slots.iter().filter(|(_, slot)| !slot.entries.is_empty()) {
            tables.slots.entry(slot.table).or_default().insert(id);
        }
        tables
    }
}

impl Context<'_> {
    fn table(
        &mut self,
        key: Key,
        describe: impl FnOnce(&mut Self) -> (String, Vec<Option<Symbol>>),
    ) -> lir::DataId {
        if let Some(&known) = self.tables.data.get(&key) {
            return known;
        }
        let (name, entries) = describe(self);
        let mut contents = Contents::zeroed(entries.len().max(1) as u64 * WORD);
        for (index, entry) in (0..).zip(entries) {
            if let Some(symbol) = entry {
                contents.set_address(index * WORD, symbol);
            }
        }
        let data = self.lir.declare_data(Data::constant(name, WORD as u32, contents));
        self.tables.data.insert(key, data);
        data
    }

    /// The classes in a table that is indexed by number. In an open module a last row serves all others.
    fn table_rows(&self, class: Type) -> Vec<Type> {
        self.classes.family(class).into_iter().chain(self.sil.is_open().then(unknown_type)).collect()
    }

    fn entry(&mut self, slot: SlotId, ty: Type) -> Option<Symbol> {
        let entries = &self.sil.slots[slot].entries;
        let function = *entries.get(&ty).or_else(|| entries.get(&unknown_type()))?;
        Some(self.adapted(slot, function).into())
    }

    fn adapted(&mut self, slot: SlotId, function: sil::FunctionId) -> lir::FunctionId {
        let signature = self.sil.slots[slot].signature.clone();
        self.entry_point(Adapter { callee: sil::Callee::Function(function), signature, captures: Vec::new() })
    }

    /// The entries that a call through `slot` may reach, unless more can be added while the program runs.
    pub fn slot_family(&mut self, slot: SlotId) -> Option<lir::FamilyId> {
        let sil = self.sil;
        if !self.options.optimize || sil.is_open() {
            return None;
        }
        if let Some(&known) = self.tables.slot_families.get(&slot) {
            return Some(known);
        }
        let family = self.lir.declare_family(true);
        self.tables.slot_families.insert(slot, family);
        for &entry in sil.slots[slot].entries.values() {
            let code = self.adapted(slot, entry);
            self.lir.add_member(family, code);
        }
        Some(family)
    }

    /// The closures that are made with the function type `ty`. Others may be converted to it.
    pub fn closure_family(&mut self, ty: Type) -> lir::FamilyId {
        *self.tables.closure_families.entry(ty).or_insert_with(|| self.lir.declare_family(false))
    }

    fn witness_layout(&mut self, protocol: DeclId) -> Rc<IndexSet<SlotId>> {
        if let Some(known) = self.tables.witness_layouts.get(&protocol) {
            return Rc::clone(known);
        }
        let mut slots = self.tables.slots.get(&Table::Protocol(protocol)).cloned().unwrap_or_default();
        for &inherited in self.program.inherited_protocols(protocol) {
            slots.extend(self.witness_layout(inherited).iter());
        }
        Rc::clone(self.tables.witness_layouts.entry(protocol).or_insert(Rc::new(slots)))
    }

    pub fn witness_table(&mut self, ty: Type, protocol: DeclId) -> lir::DataId {
        let slots = self.witness_layout(protocol);
        if slots.is_empty() {
            return self.table(Key::Empty, |_| ("empty witness table".to_owned(), Vec::new()));
        }
        self.table(Key::Witnesses(ty, protocol), |cx| {
            let name =
                format!("witness table of {}: {}", cx.program.describe(ty), cx.program.decl(protocol).name);
            (name, slots.iter().map(|&slot| cx.entry(slot, ty)).collect())
        })
    }

    /// The entries that follow the metadata of `ty`.
    pub fn metadata_entries(&mut self, ty: Type) -> Vec<Option<Symbol>> {
        let slots = self.tables.slots.get(&Table::Metadata).cloned().unwrap_or_default();
        slots.into_iter().map(|slot| self.entry(slot, ty)).collect()
    }
}

impl Emitter<'_, '_> {
    /// The implementation of `id` for the dynamic type of `receiver`.
    pub fn find_entry(&mut self, id: SlotId, receiver: &Lowered) -> Code {
        let slot = &self.cx.sil.slots[id];
        let mut entries = slot.entries.values();
        match entries.next() {
            _ if slot.table == Table::Shared => {}
            Some(first)
                if self.cx.options.optimize
                    && !self.cx.options.has_narrow_scope
                    && entries.all(|entry| entry == first) =>
            {
                return Code::Direct(self.cx.adapted(id, *first));
            }
            Some(_) => {}
            None => {
                // No type has this slot, so there can be no receiver.
                self.b.unreachable();
                return Code::Indirect(self.b.null());
            }
        }
        Code::Indirect(match slot.table {
            Table::Class(class) => {
                let table = self.cx.table(Key::Methods(id), |cx| {
                    let entries = cx.table_rows(class).into_iter().map(|class| cx.entry(id, class));
                    (format!("vtable entries of {}", slot.name), entries.collect())
                });
                self.look_up_by_class(table, class, receiver)
            }
            Table::Protocol(_) => {
                let container = receiver.repr.container().expect("the receiver is an existential");
                let position = |&protocol: &DeclId| {
                    Some((protocol, self.cx.witness_layout(protocol).get_index_of(&id)?))
                };
                let (protocol, index) =
                    container.protocols.iter().find_map(position).expect("a protocol has the slot");
                let table = self.witness_table_of(receiver, protocol);
                self.load_entry(table, index as u64 * WORD)
            }
            Table::Shared => {
                let context = self.pointer(receiver);
                self.load_entry(context, 0)
            }
            Table::Metadata => {
                let index =
                    self.cx.tables.slots[&Table::Metadata].get_index_of(&id).expect("the slot has entries");
                let metadata = self.content_metadata(receiver);
                self.load_entry(metadata, TABLE_OFFSET + index as u64 * WORD)
            }
        })
    }

    /// The witness table of the dynamic class of `value`, an object or metatype of `class` or a subclass.
    pub fn class_witness_table(&mut self, value: &Lowered, class: Type, protocol: DeclId) -> Value {
        let table = self.cx.table(Key::Conformances(class, protocol), |cx| {
            let name = format!(
                "witness tables of {}: {}",
                cx.program.describe(class),
                cx.program.decl(protocol).name
            );
            let family = cx.table_rows(class);
            (name, family.into_iter().map(|class| Some(cx.witness_table(class, protocol).into())).collect())
        });
        self.look_up_by_class(table, class, value)
    }

    fn look_up_by_class(&mut self, table: lir::DataId, class: Type, value: &Lowered) -> Value {
        let number = self.class_number(value);
        let number = self.b.resize(number, lir::Type::I64, false);
        let numbers = self.cx.classes.numbers(class);
        let mut index = self.b.binary_with(BinaryOp::SubInRange, number, numbers.start);
        if self.cx.sil.is_open() {
            let last = self.word(numbers.len() as u64);
            let is_listed = self.b.compare(IntCondition::UnsignedLess, index, last);
            index = self.b.select(is_listed, index, last);
        }
        let table = self.b.address_of(table);
        let entry = self.b.index(table, index, WORD);
        self.load_entry(entry, 0)
    }

    fn load_entry(&mut self, table: Value, offset: u64) -> Value {
        self.b.load(lir::Type::Ptr, table, offset, Access::INVARIANT.non_null())
    }
}
