//! The dynamic checks of exclusive access.

use apus_abi::Entry;
use apus_layout::object::AccessRecord;
use apus_sil::{Builtin, Inst, Op};

use super::Lowering;

/// How many instructions are searched for the end of an access, which keeps the time linear.
const MOST_SEARCHED: usize = 64;

impl Lowering<'_, '_> {
    /// Gives the token, which is the address of the access's record. `rest` follows `inst` in its block.
    pub(super) fn begin_access(&mut self, inst: &Inst, modifies: bool, rest: &[Inst]) -> apus_lir::Value {
        let token = inst.results[0];
        let place = self.get(inst.operands[0]);
        let (address, modifies) = (self.e.address(&place), self.e.b.bool(modifies));
        let has_size = place.repr.layout.size > 0;

        let first_event = rest.iter().take(MOST_SEARCHED).find(|inst| !self.is_quiet(inst));
        if first_event.is_some_and(|event| event.op == Op::EndAccess && event.operands[0] == token) {
            self.instant_accesses.insert(token);
            if has_size {
                self.e.runtime(Entry::CheckAccess, &[address, modifies]);
            }
            return self.e.b.null();
        }
        // An access that ends in another function brings the memory for its record.
        let record = match inst.operands.get(1) {
            Some(&scratch) => {
                let scratch = self.get(scratch);
                self.e.address(&scratch)
            }
            None => self.e.b.stack_slot(size_of::<AccessRecord>() as u64, align_of::<AccessRecord>() as u32),
        };
        // A value without a size shares its address with its neighbour.
        self.e.runtime(Entry::BeginAccess, &[record, if has_size { address } else { record }, modifies]);
        record
    }

    pub(super) fn end_access(&mut self, inst: &Inst) {
        if !self.instant_accesses.contains(&inst.operands[0]) {
            let record = self.scalar(inst.operands[0]);
            self.e.runtime(Entry::EndAccess, &[record]);
        }
    }

    /// Whether no access can begin or end while `inst` runs.
    fn is_quiet(&self, inst: &Inst) -> bool {
        match inst.op {
            Op::Destroy => self.e.repr(self.function.type_of(inst.operands[0])).is_trivial(),
            Op::Call(_) | Op::BeginAccess { .. } | Op::EndAccess | Op::InitializeGlobal(_) => false,
            Op::Cast { .. } | Op::Builtin(Builtin::Release, _) => false,
            _ => true,
        }
    }
}
