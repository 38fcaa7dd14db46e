//! The frames of suspended functions. Each is an object that owns nothing, so the leak check reads it.

use std::mem::offset_of;

use apus_layout::WORD;
use apus_layout::frame::{Frame, RESULTS_SIZE};
use apus_layout::object::PLAIN_TYPE;
use apus_lir::{Access, Builder, FrameServices, IntCondition, Likelihood, Module, Type, Value};

use crate::{Context, Entry, Runtime, UNWINDING_REGION};

const LINK: Access = Access::region(UNWINDING_REGION);

impl Runtime {
    pub fn frame_services(&mut self, module: &mut Module) -> FrameServices {
        FrameServices {
            is_unwinding: self.function(module, Entry::IsUnwinding),
            allocate: self.function(module, Entry::AllocateFrame),
            free: self.function(module, Entry::Free),
            link: self.function(module, Entry::LinkFrame),
            header_size: size_of::<Frame>() as u64,
            results_size: RESULTS_SIZE as u64,
        }
    }
}

/// The variable that holds, while the stack unwinds, the address of the word that is to point at the next frame.
fn next_link(context: &mut Context, b: &mut Builder) -> Value {
    context.variable(b, "apus_next_link", WORD)
}

pub(crate) fn is_unwinding(context: &mut Context, b: &mut Builder) {
    let variable = next_link(context, b);
    let link = b.load(Type::Ptr, variable, 0, LINK);
    let is_set = b.compare_with(IntCondition::NotEqual, link, 0);
    b.ret(&[is_set]);
}

pub(crate) fn allocate(context: &mut Context, b: &mut Builder) {
    let type_number = b.int(Type::I32, PLAIN_TYPE);
    let frame = context.call(b, Entry::Allocate, &[b.param(0), type_number]);
    b.ret(&frame);
}

pub(crate) fn link(context: &mut Context, b: &mut Builder) {
    let (given, size, resume) = (b.param(0), b.param(1), b.param(2));
    let ready = b.new_block_with(&[Type::Ptr]);
    let is_first_time = b.compare_with(IntCondition::Equal, given, 0);
    b.when(Likelihood::Unknown, is_first_time, |b| {
        let frame = context.call(b, Entry::AllocateFrame, &[size]);
        b.jump(ready.with(&frame));
    });
    b.jump(ready.with(&[given]));

    b.switch_to(ready);
    let (frame, variable) = (b.block_params(ready)[0], next_link(context, b));
    b.store(resume, frame, offset_of!(Frame, resume) as u64, Access::ANY);
    let link = b.load(Type::Ptr, variable, 0, LINK);
    b.store(frame, link, 0, Access::ANY);
    let caller = b.offset(frame, offset_of!(Frame, caller) as u64);
    b.store(caller, variable, 0, LINK);
    b.ret(&[frame]);
}
