//! The machine code of one function, with all that the object file must say about it.

use apus_lir::{FunctionId, Location, Symbol, Value};
use apus_source::activity;
use cranelift_codegen::control::ControlPlane;
use cranelift_codegen::ir::ExternalName;
use cranelift_codegen::isa::unwind::{UnwindInfo, systemv};
use cranelift_codegen::{Context, FinalizedMachReloc, FinalizedRelocTarget};
use cranelift_entity::EntityRef;

use rustc_hash::FxHashMap;

use crate::translate::translate;
use crate::{Error, Job};

/// Something whose address or value the linker supplies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Reference {
    Symbol(Symbol),
    /// A function of the C library, or one that every C compiler brings.
    Library(&'static str),
    ThreadPointer,
    /// The distance of a thread-local object from the thread pointer.
    ThreadOffset(Symbol),
}

/// Four bytes that hold a thread offset, or else the distance from themselves to `target` plus `addend`.
pub(crate) struct Relocation {
    pub offset: u32,
    pub target: Reference,
    pub addend: i64,
}

pub(crate) struct Code {
    pub bytes: Vec<u8>,
    pub alignment: u32,
    pub relocations: Vec<Relocation>,
    /// Where each location starts to hold, in increasing order.
    pub lines: Vec<(u32, Location)>,
    /// Where the stack slots of variables are, from the frame pointer.
    pub slot_offsets: FxHashMap<Value, i64>,
    pub unwinding: Option<systemv::UnwindInfo>,
}

impl Code {
    pub fn compile(job: &Job, id: FunctionId, context: &mut Context) -> Result<Code, Error> {
        let function = &job.module[id];
        let _note = activity::stage_of("cranelift", &function.name);
        context.clear();
        let notes = translate(job, id, &mut context.func);
        let compiled =
            context.compile(&*job.isa, &mut ControlPlane::default()).unwrap_or_else(|it| reject(it.inner));
        let buffer = &compiled.buffer;

        let start = function.body.as_ref().and_then(|body| body.location).map(|location| (0, location));
        let located = buffer.get_srclocs_sorted().iter().filter(|range| !range.loc.is_default());
        let rows = located.map(|range| (range.start, notes.locations[range.loc.bits() as usize]));
        let mut lines: Vec<_> = start.into_iter().chain(rows).collect();
        lines.dedup_by_key(|&mut (_, location)| location);

        let unwinding = match compiled.create_unwind_info(&*job.isa).unwrap_or_else(|cause| reject(cause)) {
            Some(UnwindInfo::SystemV(unwinding)) => Some(unwinding),
            _ => None,
        };
        let offset_of = |&(value, slot)| {
            let frame = buffer.frame_layout()?;
            Some((value, i64::from(frame.stackslots[slot].offset) - i64::from(frame.frame_to_fp_offset)))
        };
        let slot_offsets = notes.slots.iter().filter_map(offset_of).collect();
        let (bytes, alignment) = (buffer.data().to_vec(), buffer.alignment);
        let mut code = Code { bytes, alignment, relocations: Vec::new(), lines, slot_offsets, unwinding };
        for FinalizedMachReloc { offset, target, addend, .. } in buffer.relocs() {
            let FinalizedRelocTarget::ExternalName(ExternalName::User(name)) = target else {
                return Err(Error(format!("in {}: it needs {target:?}", function.name)));
            };
            code.relocate(Relocation {
                offset: *offset,
                target: notes.references[name.index()],
                addend: *addend,
            });
        }
        Ok(code)
    }

    /// Cranelift reaches thread-local objects only through a call. So the translation asks for the thread pointer
    /// and the offset as far addresses, and here the ten bytes of each `movabs` become the usual instruction.
    fn relocate(&mut self, relocation: Relocation) {
        if !matches!(relocation.target, Reference::ThreadPointer | Reference::ThreadOffset(_)) {
            return self.relocations.push(relocation);
        }
        let instruction = &mut self.bytes[relocation.offset as usize - 2..][..10];
        let (high, low) = (instruction[0] & 1, instruction[1] & 7);
        if relocation.target == Reference::ThreadPointer {
            // mov %fs:0, register; nop
            instruction.copy_from_slice(&[
                0x64,
                0x48 | high << 2,
                0x8B,
                low << 3 | 4,
                0x25,
                0,
                0,
                0,
                0,
                0x90,
            ]);
        } else {
            // mov $offset, register; nop
            instruction.copy_from_slice(&[0x48 | high, 0xC7, 0xC0 | low, 0, 0, 0, 0, 0x0F, 0x1F, 0]);
            self.relocations.push(Relocation { offset: relocation.offset + 1, ..relocation });
        }
    }
}

fn reject(cause: cranelift_codegen::CodegenError) -> ! {
    panic!("{}", Error(format!("{cause:?}")))
}
