//! Contexts, each a shared function with its generic arguments.

use alloc::boxed::Box;
use alloc::collections::BTreeMap;
use alloc::vec::Vec;
use core::ptr;
use core::sync::atomic::AtomicPtr;
use core::sync::atomic::Ordering::{Acquire, Release};

use apus_layout::metadata::Metadata;
use apus_layout::shared::{Entry, Function};

use super::lazy::Lazy;
use super::patterns::{addresses, evaluate};
use super::{Type, constructor, items, name, program};
use crate::global::Global;
use crate::threads::lock::Lock;
use crate::trap::{Text, fatal};

#[repr(C)]
pub struct Context {
    /// Generated code reads this.
    pub code: *const u8,
    pub function: &'static Function,
    pub arguments: Vec<Type>,
    /// Contexts are numbered as they are made.
    pub number: usize,
    /// For each site, the callee that it had last, or null.
    callees: Vec<AtomicPtr<Callee>>,
    pub locals: Lazy<Vec<Type>>,
}

/// What a site calls when it is given a type.
struct Callee {
    given: *const Metadata,
    context: &'static Context,
}

type Key = (*const Function, Vec<*const Metadata>);

static CONTEXTS: Lock<BTreeMap<Key, &'static Context>> = Lock::new(BTreeMap::new());
/// By site and given type.
static CALLEES: Lock<BTreeMap<(*const AtomicPtr<Callee>, *const Metadata), &'static Callee>> =
    Lock::new(BTreeMap::new());
/// One for each function of the program.
static ROOTS: Global<&[Lazy<&'static Context>]> = Global::new(&[]);

pub fn start(function_count: usize) {
    ROOTS.set((0..function_count).map(|_| Lazy::default()).collect::<Vec<_>>().leak());
}

fn context(function: &'static Function, arguments: Vec<Type>) -> &'static Context {
    let mut contexts = CONTEXTS.lock();
    let number = contexts.len();
    contexts.entry((function, addresses(&arguments))).or_insert_with(|| {
        let callees = (0..function.sites.count).map(|_| AtomicPtr::default()).collect();
        Box::leak(Box::new(Context {
            code: function.code,
            function,
            arguments,
            number,
            callees,
            locals: Lazy::default(),
        }))
    })
}

/// The context of the entry for `ty`. `rest` follows any arguments that the entry takes from `ty`.
pub fn select(entries: &'static [Entry], ty: Type, rest: &[Type]) -> &'static Context {
    let own = || entries.iter().find(|entry| entry.ty.is_some_and(|key| ptr::eq(key, ty)));
    let alike = || entries.iter().find(|entry| entry.ty.is_some_and(|key| are_alike(key, ty)));
    let declared =
        || entries.iter().find(|entry| entry.constructor.is_some_and(|key| ptr::eq(key, constructor(ty))));
    let default = || entries.iter().find(|entry| entry.ty.is_none() && entry.constructor.is_none());
    let Some(entry) = own().or_else(alike).or_else(declared).or_else(default) else {
        // SAFETY: a name is a C string.
        fatal!("Shared code has no implementation for '{}'", unsafe { Text::from_c(name(ty, true)) })
    };
    let taken = if entry.constructor.is_some() { items(&ty.arguments) } else { &[] };
    context(entry.function, [taken, rest].concat())
}

/// Whether the two differ at most in what their function types say beyond how they are called. A value converts
/// between such types just as it is, so they must get the same convention.
fn are_alike(a: Type, b: Type) -> bool {
    let unadorned = |ty: Type| constructor(ty).unadorned.unwrap_or(constructor(ty));
    let mut arguments = items(&a.arguments).iter().zip(items(&b.arguments));
    ptr::eq(a, b) || ptr::eq(unadorned(a), unadorned(b)) && arguments.all(|(a, b)| are_alike(a, b))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn apus_shared_root(position: usize) -> Option<&'static Context> {
    let function = items(&program().functions)[position]?;
    Some(ROOTS.get()[position].get_or_init(|| context(function, Vec::new())))
}

#[unsafe(no_mangle)]
extern "C" fn apus_shared_callee(
    caller: &'static Context,
    site: usize,
    given: Option<Type>,
) -> &'static Context {
    let key = given.map_or(ptr::null(), ptr::from_ref);
    let slot = &caller.callees[site];
    // SAFETY: it is null or a callee, which is never freed.
    if let Some(last) = unsafe { slot.load(Acquire).as_ref() }.filter(|last| last.given == key) {
        return last.context;
    }
    let known = CALLEES.lock().get(&(ptr::from_ref(slot), key)).copied();
    let callee = known.unwrap_or_else(|| {
        let callee = &*Box::leak(Box::new(Callee { given: key, context: resolve(caller, site, given) }));
        CALLEES.lock().insert((slot, key), callee);
        callee
    });
    slot.store(ptr::from_ref(callee).cast_mut(), Release);
    callee.context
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
