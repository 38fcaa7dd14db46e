//! Global and static variables. One whose first value is a constant has it in the executable; the other lazy
//! ones have a flag that each use tests. Each thread has its own flag, so that the test needs no ordering.

use apus_abi::{Entry, Sharing};
use apus_lir::{
    self as lir, Attributes, Block, Contents, Data, DataId, Instruction, Likelihood, Signature, Symbol,
    Value, ValueKind,
};
use apus_sil::{self as sil, Op};
use apus_source::Name;
use apus_types::DeclId;
use rustc_hash::FxHashMap;

use crate::context::{Context, Helper};
use crate::emitter::Emitter;
use crate::function;
use crate::regions::Memory;
use crate::repr::Scalar;
use crate::values::Lowered;

#[derive(Clone, Copy)]
pub(crate) struct Global {
    data: DataId,
    /// Two bytes: whether this thread has seen the initializer end, and begin. `None` if there is nothing to run.
    flag: Option<DataId>,
}

impl Context<'_> {
    fn global(&mut self, decl: DeclId) -> Global {
        if let Some(&known) = self.globals.get(&decl) {
            return known;
        }
        let source = &self.sil.globals[&decl];
        let layout = self.layouts.of(source.ty);
        let name = self.global_name(decl);
        let data =
            self.lir.declare_data(Data::variable(&name, layout.alignment, Contents::zeroed(layout.stride())));
        if !self.repr(source.ty).is_trivial() {
            self.runtime.add_root(data);
        }
        if self.describes_variables() && !self.program.is_library(decl) {
            let ty = self.debug_type(source.ty);
            self.lir.debug.globals.insert(data, ty);
        }
        let mut global = Global { data, flag: None };
        self.globals.insert(decl, global);
        if let Some(initializer) = source.initializer {
            match self.evaluate(initializer, data) {
                Some(contents) => {
                    self.lir[data].contents = contents;
                    self.lir[data].mutable =
                        !self.program.decl(decl).storage().is_some_and(|storage| storage.is_let);
                }
                None => {
                    let flag = Data::variable(format!("{name} is initialized"), 1, Contents::zeroed(2));
                    let flag = Data { thread_local: self.runtime.has_threads(), ..flag };
                    global.flag = Some(self.lir.declare_data(flag));
                    self.globals.insert(decl, global);
                }
            }
        }
        global
    }

    fn global_name(&self, decl: DeclId) -> String {
        let name = self.program.decl(decl).name;
        match self.program.owner(decl) {
            Some(owner) => format!("{}.{name}", self.program.decl(owner).name),
            None => name.to_string(),
        }
    }

    /// What an initializer leaves in `data`, if all it does is store constants there.
    fn evaluate(&mut self, id: sil::FunctionId, data: DataId) -> Option<Contents> {
        let initializer = self.sil.function(id);
        // Lowering these could start on another initializer, and so on without bound.
        let leads_on = |inst: &sil::Inst| match inst.op {
            Op::GlobalAddress(other) => self.globals.get(&other).is_none_or(|other| other.data != data),
            Op::InitializeGlobal(_) | Op::Call(_) => true,
            _ => false,
        };
        let blocks = initializer.reverse_postorder();
        if blocks.into_iter().any(|block| initializer.blocks[block].insts.iter().any(leads_on)) {
            return None;
        }
        // This code never runs, so it has nothing to count.
        let ledger = self.ledger.take();
        let body = function::lower(self, id);
        self.ledger = ledger;
        let entry = &body.blocks[Block::ENTRY];
        if !matches!(entry.terminator, Some(lir::Terminator::Return(_))) {
            return None;
        }
        let retains = [Sharing::Confined, Sharing::Possible].map(|sharing| {
            [Entry::Retain, Entry::RetainIfObject]
                .map(|entry| self.runtime.function_with(&mut self.lir, entry, sharing))
        });
        let retains = retains.as_flattened();
        let mut contents = self.lir[data].contents.clone();
        let mut offsets: FxHashMap<Value, u64> = FxHashMap::default();
        for statement in &entry.statements {
            let offset_of = |address: &Value| match body.kind_of(*address) {
                ValueKind::Address(Symbol::Data(own)) if own == data => Some(0),
                _ => offsets.get(address).copied(),
            };
            match &statement.instruction {
                Instruction::Index { base, index, stride } => {
                    let ValueKind::Constant(index) = body.kind_of(*index) else { return None };
                    let offset = offset_of(base)? + index as u64 * stride;
                    offsets.insert(statement.results[0], offset);
                }
                Instruction::Store { value, address, .. } => {
                    let offset = offset_of(address)?;
                    match body.kind_of(*value) {
                        ValueKind::Constant(bits) => {
                            contents.set_int(offset, body.type_of(*value).bytes(), bits)
                        }
                        ValueKind::Address(symbol) => contents.set_address(offset, symbol),
                        _ => return None,
                    }
                }
                // Only static objects can be retained here, and they are immortal.
                Instruction::Call { callee: lir::Callee::Direct(callee), .. } if retains.contains(callee) => {
                }
                _ => return None,
            }
        }
        Some(contents)
    }
}

impl Emitter<'_, '_> {
    pub fn global(&mut self, decl: DeclId) -> Lowered {
        let data = self.cx.global(decl).data;
        let address = self.b.address_of(data);
        Lowered::at(self.repr(self.cx.sil.globals[&decl].ty), self.locate(address, Memory::Variable(decl)))
    }

    pub fn initialize_global(&mut self, decl: DeclId) {
        let (Some(flag), Some(initializer)) =
            (self.cx.global(decl).flag, self.cx.sil.globals[&decl].initializer)
        else {
            return;
        };
        let flag_address = |e: &mut Emitter| {
            let address = e.b.address_of(flag);
            e.locate(address, Memory::OnceFlag(decl))
        };
        let declare = |cx: &Context| {
            let attributes = Attributes { inline: lir::Inline::Never, ..Attributes::default() };
            let name = format!("initialize {}", cx.global_name(decl));
            lir::Function::new(name, Signature::internal([], [])).with_attributes(attributes)
        };
        let once = self.cx.helper(Helper::Once(decl), declare, |e| {
            let (address, yes) = (flag_address(e), e.b.bool(true));
            let has_begun = e.load_scalar(address, Scalar::new(1, lir::Type::I1), 1);
            let message = format!("'{}' is used while its initial value is computed", e.cx.global_name(decl));
            e.trap_if(has_begun, Name::from(&message));
            e.store_scalar(yes, address, 1, 1);
            e.run_initializer(decl, initializer);
            e.store_scalar(yes, address, 0, 1);
        });
        let address = flag_address(self);
        let has_ended = self.load_scalar(address, Scalar::new(0, lir::Type::I1), 1);
        let is_first_use = self.b.not(has_ended);
        self.when(Likelihood::Unlikely, is_first_use, |e| {
            e.call_function(once, &[]);
        });
    }

    /// Of several threads one runs it, and the others wait.
    fn run_initializer(&mut self, decl: DeclId, initializer: sil::FunctionId) {
        let initialize = |e: &mut Emitter| drop(e.call(&sil::Callee::Function(initializer), &[], None));
        if !self.cx.runtime.has_threads() {
            return initialize(self);
        }
        let state = Data::variable(format!("state of {}", self.cx.global_name(decl)), 4, Contents::zeroed(4));
        let state = self.b.address_of(self.cx.lir.declare_data(state));
        let is_first = self.runtime(Entry::BeginOnce, &[state])[0];
        self.when(Likelihood::Unknown, is_first, |e| {
            initialize(e);
            e.runtime(Entry::EndOnce, &[state]);
        });
    }
}
