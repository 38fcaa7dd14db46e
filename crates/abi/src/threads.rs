//! What generated code knows of threads.

use apus_layout::{THREAD_WORDS, WORD};
use apus_lir::{Access, Builder, Data, IntCondition, Likelihood, Type};

use crate::{Context, Sharing, THREADS_REGION};

/// Runs `then` if the object may be shared and a second thread has been started.
/// The C library keeps the answer, so it covers the threads of C code.
pub(crate) fn when_started(
    context: &mut Context,
    b: &mut Builder,
    then: impl FnOnce(&mut Context, &mut Builder),
) {
    if context.sharing == Sharing::Possible {
        let flag = b.address_of(context.module.declare_data(Data::import("__libc_single_threaded", 1, 1)));
        let is_alone = b.load(Type::I8, flag, 0, Access::region(THREADS_REGION));
        let is_started = b.compare_with(IntCondition::Equal, is_alone, 0);
        b.when(Likelihood::Unknown, is_started, |b| then(context, b));
    }
}

pub(crate) fn words(context: &mut Context, b: &mut Builder) {
    let words = context.variable(b, "apus_thread_words", THREAD_WORDS as u64 * WORD);
    b.ret(&[words]);
}
