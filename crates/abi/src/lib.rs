//! How generated code talks to the runtime, written as LIR.
//!
//! Every operation is an [`Entry`], called through [`Runtime::call`]. Some are functions of the runtime
//! library. The frequent ones are small functions in the program itself, which the back end inlines when
//! it optimizes, so a constant argument costs nothing. [`TypeRecord`] writes the metadata that the
//! runtime reads, and [`Runtime::finish`] adds the table of heap types and C's `main`.
//!
//! In a program that can start a thread, counting tests whether one has been started, and is then atomic.
//!
//! Functions that the runtime calls (destroyers, value witnesses and the library's cast) may have the
//! C or the internal convention, and may leave out trailing parameters.

mod counts;
mod entry;
mod exclusivity;
mod frames;
mod heap;
mod records;
mod shared;
mod threads;

use std::mem::offset_of;

use apus_layout::object::{Header, HeapType, PLAIN_TYPE, TYPE_NUMBER_LIMIT, VALUE_BOX_TYPE};
use apus_lir::{
    Access, Builder, Contents, Data, DataId, Function, FunctionId, Inline, Module, Region, Signature, Type,
    Value, Values,
};
use rustc_hash::FxHashMap;

pub use entry::Entry;
use entry::Implementation;
pub use records::{MemberRecord, TypeRecord, protocol_record};
pub use shared::{
    ConformanceRecord, ConstructorRecord, EntryRecord, FieldRecord, FunctionRecord, PatternRecord,
    ProgramRecord, SiteRecord, entry_list,
};

const COUNT_REGION: Region = Region::Numbered(0);
const INFO_REGION: Region = Region::Numbered(1);
const FREE_LIST_REGION: Region = Region::Numbered(2);
const ACCESS_REGION: Region = Region::Numbered(3);
const THREADS_REGION: Region = Region::Numbered(4);
const UNWINDING_REGION: Region = Region::Numbered(5);
/// Regions below this number are the runtime's: object headers, free lists and access records.
pub const FIRST_PROGRAM_REGION: u32 = 8;

/// The size of [`Runtime::empty_storage`] after its header.
const EMPTY_STORAGE_SIZE: u64 = 128;

/// Whether another thread may count the object that an operation is given.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Sharing {
    Confined,
    Possible,
}

/// The runtime as one module sees it.
pub struct Runtime {
    has_threads: bool,
    functions: FxHashMap<(Entry, Sharing), FunctionId>,
    heap_types: Vec<(FunctionId, Option<DataId>)>,
    heap_type_table: DataId,
    empty_storage: DataId,
    roots: Vec<DataId>,
}

impl Runtime {
    /// Unless the program `has_threads`, its code may run on one thread only.
    pub fn new(module: &mut Module, has_threads: bool) -> Self {
        // In the order of their reserved type numbers.
        let destroyers = ["apus_destroy_box", "apus_destroy_box", "apus_free_object", "apus_report_freed"];
        let heap_types = destroyers
            .map(|name| {
                (module.declare_function(Function::import(name, Signature::c([Type::Ptr], []))), None)
            })
            .to_vec();
        let empty = static_object(PLAIN_TYPE, size_of::<Header>() as u64 + EMPTY_STORAGE_SIZE);
        Runtime {
            has_threads,
            functions: FxHashMap::default(),
            heap_types,
            roots: Vec::new(),
            heap_type_table: module.declare_data(Data::constant("heap types", 16, Contents::default())),
            empty_storage: module.declare_data(Data::variable("empty storage", 16, empty)),
        }
    }

    pub fn has_threads(&self) -> bool {
        self.has_threads
    }

    #[track_caller]
    pub fn call(
        &mut self,
        module: &mut Module,
        b: &mut Builder,
        entry: Entry,
        arguments: &[Value],
    ) -> Values {
        let function = self.function(module, entry);
        b.call(module, function, arguments)
    }

    /// The function for `entry`, which is added to the module at its first use.
    pub fn function(&mut self, module: &mut Module, entry: Entry) -> FunctionId {
        self.function_with(module, entry, Sharing::Possible)
    }

    pub fn function_with(&mut self, module: &mut Module, entry: Entry, sharing: Sharing) -> FunctionId {
        let sharing = if self.has_threads { sharing } else { Sharing::Confined };
        if let Some(&known) = self.functions.get(&(entry, sharing)) {
            return known;
        }
        let (declaration, implementation) = entry.describe();
        let function = module.declare_function(declaration);
        self.functions.insert((entry, sharing), function);
        if let Implementation::Generated(build) = implementation {
            let mut b = Builder::new(&module[function].signature);
            build(&mut Context { runtime: self, module, sharing }, &mut b);
            module.define_function(function, b.finish());
        }
        function
    }

    /// Gives the next type number to a class, a box or a closure context, or `None` if they have run out.
    ///
    /// `destroy` takes the object, runs any `deinit`, destroys what the object owns and ends with
    /// [`Entry::Free`] or [`Entry::FreeAnySize`]. Objects that own nothing may share [`PLAIN_TYPE`].
    pub fn add_heap_type(&mut self, destroy: FunctionId, metadata: Option<DataId>) -> Option<u32> {
        let number = self.heap_types.len() as u32;
        self.heap_types.push((destroy, metadata));
        (number < TYPE_NUMBER_LIMIT).then_some(number)
    }

    /// Gives the class of the boxes that hold values as `AnyObject`.
    pub fn describe_value_boxes(&mut self, metadata: Option<DataId>) {
        self.heap_types[VALUE_BOX_TYPE as usize].1 = metadata;
    }

    /// Keeps a variable that holds references in the executable, where the leak check looks for them. The back
    /// end would drop one that is never read.
    pub fn add_root(&mut self, variable: DataId) {
        self.roots.push(variable);
    }

    /// The immortal, zeroed object that empty collections share. Retain it to get an owned reference.
    pub fn empty_storage(&self) -> DataId {
        self.empty_storage
    }

    /// Adds C's `main`, which runs `program`, a function without parameters. `library_cast` is the
    /// standard library's `_castInLibrary`, if a cast may need it.
    pub fn finish(mut self, module: &mut Module, program: FunctionId, library_cast: Option<FunctionId>) {
        let row_size = size_of::<HeapType>() as u64;
        let mut table = Contents::zeroed(self.heap_types.len() as u64 * row_size);
        for (number, &(destroy, metadata)) in (0..).zip(&self.heap_types) {
            table.set_address(number * row_size + offset_of!(HeapType, destroy) as u64, destroy);
            if let Some(metadata) = metadata {
                table.set_address(number * row_size + offset_of!(HeapType, metadata) as u64, metadata);
            }
        }
        module.define_data(self.heap_type_table, table);

        let signature = Signature::c([Type::I32, Type::Ptr], [Type::I32]);
        let mut b = Builder::new(&signature);
        let library_cast = match library_cast {
            Some(function) => b.address_of(function),
            None => b.null(),
        };
        let arguments = [b.param(0), b.param(1), b.address_of(self.heap_type_table), library_cast];
        self.call(module, &mut b, Entry::Start, &arguments);
        // Inlined into a function without locations, the program would lose its own.
        module[program].attributes.inline = Inline::Never;
        b.call(module, program, &[]);
        for &root in &self.roots {
            let address = b.address_of(root);
            b.load(Type::I8, address, 0, Access { volatile: true, ..Access::ANY });
        }
        self.call(module, &mut b, Entry::Finish, &[]);
        let success = b.zero(Type::I32);
        b.ret(&[success]);
        let main = module.declare_function(Function::export("main", signature));
        module.define_function(main, b.finish());
    }
}

/// The contents of an immortal object of `size` bytes, header included, whose properties are zero. It
/// belongs in a [`Data::variable`], as its count changes.
pub fn static_object(type_number: u32, size: u64) -> Contents {
    let mut contents = Contents::zeroed(size);
    contents.set_bytes(0, &Header::immortal(type_number).to_bits().to_le_bytes());
    contents
}

/// What the body of a generated entry is built with.
struct Context<'a> {
    runtime: &'a mut Runtime,
    module: &'a mut Module,
    sharing: Sharing,
}

impl Context<'_> {
    #[track_caller]
    fn call(&mut self, b: &mut Builder, entry: Entry, arguments: &[Value]) -> Values {
        self.runtime.call(self.module, b, entry, arguments)
    }

    /// The address of this thread's copy of one of the runtime library's variables.
    fn variable(&mut self, b: &mut Builder, name: &str, size: u64) -> Value {
        b.address_of(self.module.declare_data(Data { thread_local: true, ..Data::import(name, 8, size) }))
    }
}
