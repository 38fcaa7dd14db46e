//! Evaluates patterns, and keeps one record for each type.

use alloc::collections::BTreeMap;
use alloc::vec;
use alloc::vec::Vec;
use core::ptr;
use core::sync::atomic::AtomicPtr;

use apus_layout::metadata::{Kind, Metadata};
use apus_layout::shared::{Constructor, Pattern, PatternKind};
use apus_layout::{Encoding, Niche};

use super::{Type, constructor, items, list, name, program};
use crate::threads::lock::Lock;
use crate::trap::{Text, fatal};

type Key = (*const Constructor, Vec<*const Metadata>);

static TYPES: Lock<BTreeMap<Key, Type>> = Lock::new(BTreeMap::new());

pub fn addresses(types: &[Type]) -> Vec<*const Metadata> {
    types.iter().map(|&ty| ptr::from_ref(ty)).collect()
}

pub fn register(types: &[Type]) {
    let key = |ty: Type| (ptr::from_ref(constructor(ty)), addresses(items(&ty.arguments)));
    *TYPES.lock() = types.iter().map(|&ty| (key(ty), ty)).collect();
}

/// The result may be incomplete.
pub fn evaluate(pattern: &'static Pattern, arguments: &[Type]) -> Type {
    let mut inner = items(&pattern.arguments).iter().map(|inner| evaluate(inner, arguments));
    let found = match pattern.kind {
        PatternKind::Known => pattern.metadata,
        PatternKind::Argument => arguments.get(pattern.number as usize).copied(),
        PatternKind::Member => inner.next().map(|base| associated_type(base, pattern.number)),
        PatternKind::Application => pattern.constructor.map(|applied| apply(applied, inner.collect())),
    };
    found.unwrap_or_else(|| fatal!("A generic argument is missing"))
}

/// `pattern` is over the arguments of `ty`.
pub fn evaluate_in(ty: Type, pattern: &'static Pattern) -> Type {
    evaluate(pattern, items(&ty.arguments))
}

fn associated_type(base: Type, number: u32) -> Type {
    match items(&constructor(base).associated_types).iter().find(|listed| listed.name == number) {
        Some(listed) => evaluate_in(base, listed.ty),
        // SAFETY: a name is a C string.
        None => {
            fatal!("An associated type of '{}' is not described", unsafe { Text::from_c(name(base, true)) })
        }
    }
}

fn apply(constructor: &'static Constructor, mut arguments: Vec<Type>) -> Type {
    if let Some(plain) = constructor.without_error
        && arguments.pop_if(|thrown| ptr::eq(*thrown, program().never)).is_some()
    {
        return apply(plain, arguments);
    }
    let mut types = TYPES.lock();
    types.entry((constructor, addresses(&arguments))).or_insert_with(|| new_record(constructor, arguments))
}

fn new_record(constructor: &'static Constructor, arguments: Vec<Type>) -> Type {
    // An existential metatype has the witness tables of its existential.
    let protocols = match arguments[..] {
        [instance] if constructor.kind == Kind::ExistentialMetatype => &instance.protocols,
        _ => &constructor.protocols,
    };
    let metadata = Metadata {
        kind: constructor.kind,
        shape: constructor.shape,
        is_cast_by_library: constructor.is_cast_by_library,
        stands_for_other_types: false,
        alignment: 0,
        size: 0,
        copy: None,
        destroy: None,
        name: ptr::null(),
        qualified_name: ptr::null(),
        members: list(&[]),
        arguments: list(arguments.leak()),
        conformances: list(&[]),
        protocols: list(items(protocols)),
        superclass: None,
        metatype: None,
        encoding: Encoding::Single,
        niche: Niche::default(),
        type_number: 0,
        instance_size: 0,
        constructor: Some(constructor),
        cache: AtomicPtr::default(),
    };
    let mut words = vec![ptr::null(); size_of::<Metadata>() / size_of::<*const u8>()];
    words.extend(items(&program().methods));
    let record = words.leak().as_mut_ptr().cast::<Metadata>();
    // SAFETY: the words have the size and alignment of a record, and are never freed.
    unsafe {
        record.write(metadata);
        record.expose_provenance();
        &*record
    }
}
