//! Contexts, each a shared function with its generic arguments, and the frames of their calls.

use alloc::boxed::Box;
use alloc::collections::BTreeMap;
use alloc::vec;
use alloc::vec::Vec;
use core::cell::{Cell, OnceCell};
use core::ptr;

use apus_layout::metadata::Metadata;
use apus_layout::shared::{Entry, Function};

use super::patterns::{addresses, evaluate};
use super::{Type, complete, constructor, items, name, program};
use crate::global::Global;
use crate::trap::{Text, fatal};

#[repr(C)]
pub struct Context {
    /// Generated code reads this.
    pub code: *const u8,
    function: &'static Function,
    arguments: Vec<Type>,
    /// For each site, the type that it was last given and the callee for that.
    callees: Vec<Cell<Option<(*const Metadata, &'static Context)>>>,
    locals: OnceCell<Vec<Type>>,
    /// Frames that have ended. Their words are still right, so a call allocates nothing.
    spare_frames: Cell<*mut Frame>,
}

/// The words for the locals follow, and then their buffers.
#[repr(C, align(16))]
struct Frame {
    context: &'static Context,
    next_spare: *mut Frame,
}

type Key = (*const Function, Vec<*const Metadata>);

static CONTEXTS: Global<BTreeMap<Key, &'static Context>> = Global::new(BTreeMap::new());
static ROOTS: Global<Vec<Option<&'static Context>>> = Global::new(Vec::new());

fn context(function: &'static Function, arguments: Vec<Type>) -> &'static Context {
    // SAFETY: making a context does not come back here.
    let contexts = unsafe { CONTEXTS.borrow() };
    contexts.entry((function, addresses(&arguments))).or_insert_with(|| {
        Box::leak(Box::new(Context {
            code: function.code,
            function,
            arguments,
            callees: vec![Cell::new(None); function.sites.count],
            locals: OnceCell::new(),
            spare_frames: Cell::new(ptr::null_mut()),
        }))
    })
}

/// The context of the entry for `ty`. `rest` follows any arguments that the entry takes from `ty`.
pub fn select(entries: &'static [Entry], ty: Type, rest: &[Type]) -> &'static Context {
    let own = || entries.iter().find(|entry| entry.ty.is_some_and(|key| ptr::eq(key, ty)));
    let declared =
        || entries.iter().find(|entry| entry.constructor.is_some_and(|key| ptr::eq(key, constructor(ty))));
    let default = || entries.iter().find(|entry| entry.ty.is_none() && entry.constructor.is_none());
    let Some(entry) = own().or_else(declared).or_else(default) else {
        // SAFETY: a name is a C string.
        fatal!("Shared code has no implementation for '{}'", unsafe { Text::from_c(name(ty, true)) })
    };
    let taken = if entry.constructor.is_some() { items(&ty.arguments) } else { &[] };
    context(entry.function, [taken, rest].concat())
}

#[unsafe(no_mangle)]
unsafe extern "C" fn apus_shared_root(position: usize) -> Option<&'static Context> {
    let (functions, roots) = (items(&program().functions), ROOTS.borrow());
    roots.resize(functions.len(), None);
    roots[position] = roots[position].or_else(|| Some(context(functions[position]?, Vec::new())));
    roots[position]
}

#[unsafe(no_mangle)]
extern "C" fn apus_shared_callee(
    caller: &'static Context,
    site: usize,
    given: Option<Type>,
) -> &'static Context {
    let key = given.map_or(ptr::null(), ptr::from_ref);
    match caller.callees[site].get() {
        Some((last, callee)) if last == key => callee,
        _ => {
            let callee = resolve(caller, site, given);
            caller.callees[site].set(Some((key, callee)));
            callee
        }
    }
}

#[cold]
fn resolve(caller: &Context, site: usize, given: Option<Type>) -> &'static Context {
    let site = &items(&caller.function.sites)[site];
    let scope = [&caller.arguments, given.as_slice()].concat();
    let arguments: Vec<Type> =
        items(&site.arguments).iter().map(|pattern| evaluate(pattern, &scope)).collect();
    match site.function {
        Some(function) => context(function, arguments),
        None => select(items(&site.entries), arguments[0], &arguments[1..]),
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn apus_shared_enter(context: &'static Context) -> *mut *const u8 {
    let mut frame = context.spare_frames.get();
    if frame.is_null() {
        frame = new_frame(context);
    }
    context.spare_frames.set((*frame).next_spare);
    frame.add(1).cast()
}

#[unsafe(no_mangle)]
unsafe extern "C" fn apus_shared_leave(words: *mut *const u8) {
    let frame = words.cast::<Frame>().sub(1);
    (*frame).next_spare = (*frame).context.spare_frames.replace(frame);
}

#[cold]
unsafe fn new_frame(context: &'static Context) -> *mut Frame {
    let locals = items(&context.function.locals);
    let types = context.locals.get_or_init(|| {
        locals.iter().map(|local| complete(evaluate(local.ty, &context.arguments))).collect()
    });
    let mut size = size_of::<Frame>() + locals.len() * size_of::<*const u8>();
    let mut place = |ty: Type| {
        let offset = size.next_multiple_of(ty.alignment as usize);
        size = offset + ty.size.max(1) as usize;
        offset
    };
    let offsets: Vec<Option<usize>> =
        locals.iter().zip(types).map(|(local, ty)| local.is_buffer.then(|| place(ty))).collect();

    let frame = vec![0u128; size.div_ceil(size_of::<u128>())].leak().as_mut_ptr().cast::<Frame>();
    frame.write(Frame { context, next_spare: ptr::null_mut() });
    let words = frame.add(1).cast::<*const u8>();
    for (index, (offset, &ty)) in offsets.into_iter().zip(types).enumerate() {
        words
            .add(index)
            .write(offset.map_or(ptr::from_ref(ty).cast(), |offset| frame.cast::<u8>().add(offset)));
    }
    frame
}
