//! Notes the costs of the code as it is emitted, and adds counters to it, for `apus explain`.
//!
//! An instruction that the user wrote, or that was inlined into one, has a row of counters. Any other adds to
//! the row that was current when its function was entered, and each makes its row the current one before it runs
//! other code. So what the library does is charged to the line that called it, also after a callback.

mod anatomy;

use std::mem::offset_of;

use apus_abi::Entry;
use apus_layout::LEAST_ADDRESS;
use apus_layout::counters::{Cost, DISCARDED_ROW, PAGE_SIZE, Row};
use apus_layout::object::{ERROR_BOX_CONTENT_OFFSET, VALUE_BOX_CONTENT_OFFSET};
use apus_lir::{self as lir, Access, BinaryOp, Contents, Data, IntCondition, Region, Signature, Value};
use apus_sil::{self as sil, Builtin, Callee, LoadKind, Op, Service, Table};

pub use anatomy::{Anatomy, Member};

use crate::context::Context;
use crate::emitter::Emitter;

/// Apart from all other memory, so that counting leaves the back end's optimizations as they are.
const COUNTERS: Access = Access::region(Region::Numbered(apus_abi::FIRST_PROGRAM_REGION - 1));

/// One SIL instruction that has costs of its own or runs other code.
#[derive(Clone, Debug)]
pub struct Site {
    pub function: sil::FunctionId,
    pub block: sil::Block,
    /// That after the last instruction is the terminator's.
    pub index: usize,
    pub costs: Vec<Cost>,
    /// `None` where it is not the user's.
    pub row: Option<u32>,
}

pub(crate) struct Ledger {
    pub sites: Vec<Site>,
    row_count: u32,
    rows: lir::DataId,
    /// This and the next are each thread's own, and hold offsets, so that they are valid from its start.
    current_row: lir::DataId,
    /// The row whose uniqueness check has failed, counted from the discarded one. The copy is counted when its
    /// memory is allocated.
    copying_row: lir::DataId,
}

/// The offsets of the rows to which the function that is being emitted charges its costs.
pub(crate) struct Meter {
    caller_row: Value,
    row: Value,
    site: Option<usize>,
}

impl Ledger {
    pub fn new(module: &mut lir::Module) -> Ledger {
        let word = || Contents::zeroed(8);
        let per_thread = |data| Data { thread_local: true, ..data };
        Ledger {
            sites: Vec::new(),
            row_count: DISCARDED_ROW + 1,
            rows: module.declare_data(Data::variable("counters", PAGE_SIZE as u32, word())),
            current_row: module.declare_data(per_thread(Data::import("apus_current_row", 8, 8))),
            copying_row: module.declare_data(per_thread(Data::variable("copying row", 8, word()))),
        }
    }
}

impl Context<'_> {
    /// Gives the function that starts counting and then runs `program`, once every row is known.
    pub fn counting_entry(&mut self, program: lir::FunctionId) -> lir::FunctionId {
        let Some(ledger) = &self.ledger else { return program };
        let module = &mut self.lir;
        let size = (u64::from(ledger.row_count) * size_of::<Row>() as u64).next_multiple_of(PAGE_SIZE);
        module.define_data(ledger.rows, Contents::zeroed(size));
        let start =
            lir::Function::import("apus_start_counting", Signature::c([lir::Type::Ptr, lir::Type::I64], []));
        let start = module.declare_function(start);
        let signature = Signature::internal([], []);
        let mut b = lir::Builder::new(&signature);
        let (rows, size) = (b.address_of(ledger.rows), b.int(lir::Type::I64, size));
        b.call(module, start, &[rows, size]);
        module[program].attributes.inline = lir::Inline::Never;
        b.call(module, program, &[]);
        b.ret(&[]);
        let entry = module.declare_function(lir::Function::new("counted program", signature));
        module.define_function(entry, b.finish());
        entry
    }
}

impl Emitter<'_, '_> {
    /// At the start of a function.
    pub fn start_meter(&mut self) {
        if let Some(ledger) = &self.cx.ledger {
            let current = self.b.address_of(ledger.current_row);
            let row = self.b.load(lir::Type::I64, current, 0, COUNTERS);
            self.meter = Some(Meter { caller_row: row, row, site: None });
        }
    }

    /// Before each SIL instruction and terminator, once its location is set.
    pub fn meter_instruction(&mut self, function: sil::FunctionId, block: sil::Block, index: usize) {
        let Some(meter) = &mut self.meter else { return };
        (meter.row, meter.site) = (meter.caller_row, None);
        let body = self.cx.sil.function(function);
        let data = &body.blocks[block];
        let inst = data.insts.get(index);
        if !inst.map_or(data.terminator.callee().is_some(), |inst| self.may_cost(body, inst)) {
            return;
        }
        let (Some(ledger), Some(meter)) = (&mut self.cx.ledger, &mut self.meter) else { return };
        let row = self.b.location().map(|_| ledger.row_count);
        if let Some(row) = row {
            ledger.row_count += 1;
            meter.row = self.b.int(lir::Type::I64, row_offset(row));
        }
        meter.site = Some(ledger.sites.len());
        ledger.sites.push(Site { function, block, index, costs: Vec::new(), row });
        self.make_row_current();
        match inst.map(|inst| &inst.op) {
            Some(Op::Cast { .. }) => self.count_once(Cost::DynamicCast),
            Some(Op::Call(Callee::External(name))) => self.meter_service(name),
            _ => {}
        }
    }

    fn may_cost(&self, function: &sil::Function, inst: &sil::Inst) -> bool {
        match inst.op {
            Op::Copy | Op::Destroy | Op::Load(LoadKind::Copy) => {
                !self.repr(function.type_of(inst.operands[0])).is_trivial()
            }
            Op::Call(_) | Op::Cast { .. } | Op::InitializeGlobal(_) | Op::BeginAccess { .. } => true,
            Op::AllocBox | Op::AllocObject | Op::MakeClosure { .. } | Op::LoadReference => true,
            Op::MakeExistential | Op::ExistentialAddress => true,
            Op::Builtin(builtin, _) => {
                !builtin.is_pure() || matches!(builtin, Builtin::IsUnique | Builtin::EmptyStorage)
            }
            _ => false,
        }
    }

    /// The runtime counts what it allocates itself.
    fn meter_service(&mut self, name: &str) {
        if name == Service::Cast.name() || name == Service::ForcedCast.name() {
            self.count_once(Cost::DynamicCast);
        } else if name == Service::Allocate.name() || name == "apus_allocate_raw" {
            self.note_cost(Cost::Allocation);
        }
    }

    /// Before a call that is direct or not.
    pub fn meter_call(&mut self, callee: &Callee, is_direct: bool) {
        if self.meter.is_none() {
            return;
        }
        let module = self.cx.sil;
        let cost = match callee {
            Callee::Function(id)
                if module.shared.functions.get(id).is_some_and(|shared| shared.arity > 0) =>
            {
                Cost::SharedGenericCall
            }
            _ if is_direct => return,
            // No value can have a table for it.
            Callee::Table(slot)
                if module.slots[*slot].entries.is_empty() && module.slots[*slot].table != Table::Shared =>
            {
                return;
            }
            Callee::Table(slot) => match module.slots[*slot].table {
                Table::Class(_) => Cost::VtableCall,
                Table::Protocol(_) | Table::Metadata => Cost::WitnessCall,
                Table::Shared if module.slots[*slot].entries.is_empty() => Cost::SharedGenericCall,
                Table::Shared => Cost::WitnessCall,
            },
            _ => Cost::ClosureCall,
        };
        self.count_once(cost);
    }

    /// After a call of the runtime.
    pub fn meter_runtime(&mut self, entry: Entry, arguments: &[Value], results: &[Value]) {
        if self.meter.is_none() {
            return;
        }
        match entry {
            Entry::Retain => self.count_once(Cost::Retain),
            Entry::RetainIfObject => self.count_if_object(Cost::Retain, arguments[0]),
            Entry::WeakLoad | Entry::UnownedLoad => self.count_if_object(Cost::Retain, results[0]),
            Entry::Release | Entry::ReleaseKnown | Entry::ReleaseIfObject => {
                self.count_if_object(Cost::Release, arguments[0]);
                // A `deinit` may have made its own rows current.
                self.make_row_current();
            }
            Entry::BeginAccess | Entry::CheckAccess => self.count_once(Cost::ExclusivityCheck),
            Entry::Allocate | Entry::AllocateWithTail => {
                self.count_allocation(Cost::Allocation, arguments[0], 0)
            }
            Entry::AllocateValueBox => {
                self.count_allocation(Cost::ExistentialBox, arguments[0], VALUE_BOX_CONTENT_OFFSET)
            }
            Entry::AllocateErrorBox => {
                self.count_allocation(Cost::ExistentialBox, arguments[0], ERROR_BOX_CONTENT_OFFSET)
            }
            Entry::AllocateShared => self.note_cost(Cost::Allocation),
            Entry::MakeBoxUnique => self.note_cost(Cost::ExistentialBox),
            Entry::IsUnique | Entry::IsUniqueIfObject => self.expect_copy(arguments[0], results[0]),
            _ => {}
        }
    }

    /// Records that the current instruction has this cost, which other code counts.
    pub fn note_cost(&mut self, cost: Cost) {
        if let (Some(ledger), Some(site)) =
            (&mut self.cx.ledger, self.meter.as_ref().and_then(|meter| meter.site))
            && !ledger.sites[site].costs.contains(&cost)
        {
            ledger.sites[site].costs.push(cost);
        }
    }

    fn make_row_current(&mut self) {
        if let (Some(ledger), Some(meter)) = (&self.cx.ledger, &self.meter) {
            let current = self.b.address_of(ledger.current_row);
            self.b.store(meter.row, current, 0, COUNTERS);
        }
    }

    fn count_once(&mut self, cost: Cost) {
        let one = self.word(1);
        self.count_many(cost, one);
    }

    fn count_if_object(&mut self, cost: Cost, word: Value) {
        let is_object = self.b.compare_with(IntCondition::SignedGreaterOrEqual, word, LEAST_ADDRESS);
        let amount = self.b.resize(is_object, lir::Type::I64, false);
        self.count_many(cost, amount);
    }

    fn count_many(&mut self, cost: Cost, amount: Value) {
        self.note_cost(cost);
        if let Some(meter) = &self.meter {
            self.add_to_row(meter.row, count_offset(cost), amount);
        }
    }

    fn count_allocation(&mut self, cost: Cost, size: Value, header_size: u64) {
        self.count_once(cost);
        let (Some(ledger), Some(meter)) = (&self.cx.ledger, &self.meter) else { return };
        let (row, copying) = (meter.row, self.b.address_of(ledger.copying_row));
        let bytes = if cost == Cost::Allocation {
            offset_of!(Row, allocation_bytes)
        } else {
            offset_of!(Row, box_bytes)
        };
        let size = self.b.binary_with(BinaryOp::Add, size, header_size);
        self.add_to_row(row, bytes as u64, size);
        let (copier, zero, one) =
            (self.b.load(lir::Type::I64, copying, 0, COUNTERS), self.word(0), self.word(1));
        self.add_to_row(copier, row_offset(DISCARDED_ROW) + count_offset(Cost::CowCopy), one);
        self.b.store(zero, copying, 0, COUNTERS);
    }

    fn add_to_row(&mut self, row: Value, offset: u64, amount: Value) {
        let Some(ledger) = &self.cx.ledger else { return };
        let b = &mut self.b;
        let (rows, offset) = (b.address_of(ledger.rows), b.binary_with(BinaryOp::Add, row, offset));
        let counter = b.index(rows, offset, 1);
        if self.cx.runtime.has_threads() {
            b.atomic_update_in(COUNTERS.region, lir::AtomicOp::Add, counter, amount);
        } else {
            let count = b.load(lir::Type::I64, counter, 0, COUNTERS);
            let count = b.binary(BinaryOp::Add, count, amount);
            b.store(count, counter, 0, COUNTERS);
        }
    }

    /// An empty collection and a small string share nothing, so making them unique is no copy.
    fn expect_copy(&mut self, word: Value, is_unique: Value) {
        self.note_cost(Cost::CowCopy);
        let empty = self.b.address_of(self.cx.runtime.empty_storage());
        let (Some(ledger), Some(meter)) = (&self.cx.ledger, &self.meter) else { return };
        let (row, copying_row) = (meter.row, ledger.copying_row);
        let b = &mut self.b;
        let is_object = b.compare_with(IntCondition::SignedGreaterOrEqual, word, LEAST_ADDRESS);
        let has_content = b.compare(IntCondition::NotEqual, word, empty);
        let is_shared = b.not(is_unique);
        let is_copied = [is_object, has_content]
            .into_iter()
            .fold(is_shared, |all, one| b.binary(BinaryOp::And, all, one));
        b.when(lir::Likelihood::Unlikely, is_copied, |b| {
            let copying = b.address_of(copying_row);
            let row = b.binary_with(BinaryOp::Sub, row, row_offset(DISCARDED_ROW));
            b.store(row, copying, 0, COUNTERS);
        });
    }
}

fn row_offset(row: u32) -> u64 {
    u64::from(row) * size_of::<Row>() as u64
}

fn count_offset(cost: Cost) -> u64 {
    (offset_of!(Row, counts) + cost as usize * size_of::<u64>()) as u64
}
