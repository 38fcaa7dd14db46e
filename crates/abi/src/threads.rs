//! What generated code knows of threads.

use apus_layout::{THREAD_WORDS, WORD};
use apus_lir::Builder;

use crate::Context;

pub(crate) fn words(context: &mut Context, b: &mut Builder) {
    let words = context.variable(b, "apus_thread_words", THREAD_WORDS as u64 * WORD);
    b.ret(&[words]);
}
