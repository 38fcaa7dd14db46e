//! The entries that shared code looks up by a type's declaration.
//!
//! A declaration is *bindable* if a parameter of shared code may turn out to be one of its instances. Each slot
//! gets an entry for each bindable declaration that has the member, generic over that declaration's parameters.

use apus_sil::{CallDispatch, FunctionId, Instance, Slot, SlotId, Symbol, SymbolCall, Table};
use apus_source::Name;
use apus_types::{DeclId, Type, TypeKind};
use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxHashSet;

use super::super::Specializer;
use super::super::adapter::Adapter;
use super::ValueOperation;
use super::patterns::{could_be_same, for_each_part, parameters};
use crate::required::reach::Request;
use crate::transform::casts::is_container;

/// What a slot of shared code is for.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Selector {
    Member(Symbol),
    Destructor,
    /// For the function types that match a pattern.
    Value(ValueOperation, Type),
}

#[derive(Default)]
pub struct Tables {
    /// Each with the number of candidates that it has been offered.
    slots: IndexMap<Selector, (SlotId, usize)>,
    bindable: IndexSet<DeclId>,
    /// The associated types that are asked of bindable types.
    names: IndexSet<Name>,
    /// How many of the bindable declarations have been asked for how many of the names.
    asked: (usize, usize),
    seen_bound: FxHashSet<Type>,
    seen_named: FxHashSet<Type>,
    /// The generic classes that shared code may allocate.
    classes: IndexSet<DeclId>,
    pub requests: Vec<Request>,
}

impl Specializer<'_> {
    pub(in super::super) fn shared_slot(
        &mut self,
        selector: Selector,
        name: String,
        count: usize,
        yields: bool,
    ) -> SlotId {
        if let Some(&(known, _)) = self.sharing.tables.slots.get(&selector) {
            return known;
        }
        let signature = self.universal_signature(count, yields);
        let (name, receiver) = (self.dispatch.slot_names.unique(format!("shared {name}")), count as u32 + 2);
        let slot = self.module.slots.push(Slot {
            name,
            table: Table::Shared,
            receiver,
            signature,
            entries: IndexMap::new(),
        });
        self.sharing.tables.slots.insert(selector, (slot, 0));
        slot
    }

    /// For a protocol's requirement or a class's overridable member.
    pub(in super::super) fn member_slot(&mut self, member: Symbol) -> SlotId {
        let (name, declared) = (self.printer().symbol(member), self.source.signature(member));
        self.shared_slot(Selector::Member(member), name, declared.params.len(), declared.yields.is_some())
    }

    pub(super) fn add_shared_entry(&mut self, slot: SlotId, key: Type, entry: FunctionId) {
        if self.module.slots[slot].entries.insert(key, entry).is_none() {
            self.sharing.tables.requests.push(Request::Function(entry));
        }
    }

    /// Notes that shared code may bind a parameter to `pattern` or, through an entry, to any part of it.
    pub(in super::super) fn note_bound(&mut self, pattern: Type) {
        self.note_named(pattern);
        for_each_part(pattern, &mut |part| {
            let is_new = self.sharing.tables.seen_bound.insert(part);
            if let Some((decl, _)) = part.as_nominal().filter(|_| is_new) {
                self.bind_declaration(decl);
            }
            is_new
        });
    }

    /// Reflection hands out the fields of the user's types.
    fn bind_declaration(&mut self, decl: DeclId) {
        if self.sharing.tables.bindable.insert(decl) && !self.program.is_library(decl) {
            let declared = self.program.declared_type(decl);
            let parts =
                self.context.facts.parts(declared).into_iter().chain(self.program.superclass(declared, None));
            parts.for_each(|part| self.note_bound(self.program.instantiate(part, &[])));
        }
    }

    /// Notes that shared code has the metadata of `pattern`, and so can make values of it, unseen by specialized code.
    pub(in super::super) fn note_named(&mut self, pattern: Type) {
        for_each_part(pattern, &mut |part| {
            let tables = &mut self.sharing.tables;
            let is_new = tables.seen_named.insert(part);
            // Its metatype can be converted to that of a superclass or an existential, and then select an entry.
            if let TypeKind::Member { name, .. } = *part.kind() {
                tables.names.insert(name);
            }
            match part.as_nominal() {
                _ if !is_new => {}
                _ if is_container(part) => tables.requests.push(Request::Open(part)),
                Some((decl, _)) if self.program.decl(decl).is_class() => {
                    tables.requests.push(Request::Open(part));
                    if part.has_param() && tables.classes.insert(decl) {
                        let slot = self.shared_slot(Selector::Destructor, "destructor".to_owned(), 1, false);
                        self.module.shared.destructors = Some(slot);
                    }
                    // An override is looked up by the class of an object, which need never be a generic argument.
                    if !self.program.decl(decl).is_final || self.program.superclass_of_decl(decl).is_some() {
                        self.note_bound(part);
                    }
                }
                _ => {}
            }
            is_new
        });
    }

    /// Makes the entries that the shared code so far can ask for.
    pub(in super::super) fn fill_shared_tables(&mut self) -> Vec<Request> {
        if !self.module.is_open() {
            return Vec::new();
        }
        self.budget.current = None;
        let dynamic: Vec<Type> =
            self.module.dynamic_types.iter().chain(self.module.classes.keys()).copied().collect();
        // Only what an existential holds, or a class with subclasses, can be opened.
        for ty in dynamic {
            for_each_part(ty, &mut |part| {
                let is_new = self.sharing.tables.seen_bound.insert(part);
                if let Some((decl, _)) = part.as_nominal().filter(|_| is_new) {
                    self.bind_declaration(decl);
                }
                is_new
            });
        }
        self.bind_associated_types();
        for position in 0..self.sharing.tables.slots.len() {
            while let Some((selector, slot, key)) = self.next_candidate(position) {
                if let Some(entry) = self.shared_entry(selector, key) {
                    self.add_shared_entry(slot, key, entry);
                }
            }
        }
        std::mem::take(&mut self.sharing.tables.requests)
    }

    fn bind_associated_types(&mut self) {
        loop {
            let tables = &mut self.sharing.tables;
            let counts = (tables.bindable.len(), tables.names.len());
            let asked = std::mem::replace(&mut tables.asked, counts);
            if asked == counts {
                return;
            }
            for decl in 0..counts.0 {
                let declared = self.program.declared_type(self.sharing.tables.bindable[decl]);
                for name in if decl < asked.0 { asked.1 } else { 0 }..counts.1 {
                    self.note_bound(
                        self.program.instantiate(declared.member(self.sharing.tables.names[name]), &[]),
                    );
                }
            }
        }
    }

    fn next_candidate(&mut self, position: usize) -> Option<(Selector, SlotId, Type)> {
        let tables = &mut self.sharing.tables;
        let (&selector, (slot, offered)) = tables.slots.get_index_mut(position)?;
        let key = match selector {
            Selector::Member(_) => self.program.declared_type(*tables.bindable.get_index(*offered)?),
            Selector::Destructor => self.program.declared_type(*tables.classes.get_index(*offered)?),
            Selector::Value(..) => *self.sharing.values.concrete.get_index(*offered)?,
        };
        *offered += 1;
        Some((selector, *slot, key))
    }

    fn shared_entry(&mut self, selector: Selector, key: Type) -> Option<FunctionId> {
        let program = self.program;
        if let Selector::Value(operation, pattern) = selector {
            return could_be_same(pattern.unadorned(), key.unadorned())
                .then(|| self.function_value_entry(operation, key))?;
        }
        let (decl, args) = key.as_nominal()?;
        let count = args.len() as u32;
        let ty = Type::nominal(decl, parameters(0..count));
        let Selector::Member(symbol @ Symbol::Decl(member, _)) = selector else {
            let destructor = self
                .specialization(Instance { symbol: Symbol::Destructor(decl), args: parameters(0..count) });
            return Some(self.universal(destructor, count));
        };
        let owner = program.owner(member)?;
        let own_count =
            (program.signature(member).params.len() - program.signature(owner).params.len()) as u32;
        let own = parameters(count..count + own_count);
        let (member, implementation) = if program.decl(owner).is_protocol() {
            let requirement = Instance { symbol, args: [ty].into_iter().chain(own).collect() };
            let witness = self.source.resolve_witness(&requirement)?;
            (requirement, witness)
        } else {
            let (_, inherited) = program
                .ancestors(ty, None)
                .filter_map(Type::as_nominal)
                .find(|&(class, _)| class == owner)?;
            let member = Instance { symbol, args: inherited.iter().copied().chain(own).collect() };
            let implementation = self.source.resolve_override(&member, ty);
            (member, implementation)
        };
        let name = format!("entry for {} in {}", self.printer().symbol(symbol), program.describe(ty));
        let call =
            SymbolCall { instance: implementation, dispatch: CallDispatch::Static, opened: Vec::new() };
        let signature = self.signature_of(&member);
        let adapter =
            self.declare_adapter(Adapter { name, signature, call, unwrapped: Vec::new(), is_bridge: false });
        Some(self.universal(adapter, count + own_count))
    }
}
