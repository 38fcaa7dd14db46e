//! Writes the metadata records of [`apus_layout::metadata`] as data objects.

use std::mem::offset_of;

use apus_layout::metadata::{Conformance, Kind, List, Member, Metadata, Protocol, Storage, TABLE_OFFSET};
use apus_layout::{Encoding, ExistentialShape, Layout, WORD};
use apus_lir::{Contents, Data, DataId, FunctionId, Module, Symbol};

/// The compiler's form of [`Metadata`], which says what each field means. Other types are named by the
/// data objects of their records, so declare those first and define them afterwards.
#[derive(Clone, Debug)]
pub struct TypeRecord {
    pub kind: Kind,
    pub layout: Layout,
    pub name: String,
    pub qualified_name: String,
    /// `(destination, source)`, for any type that is not trivial.
    pub copy: Option<FunctionId>,
    /// `(address)`, for any type that is not trivial.
    pub destroy: Option<FunctionId>,
    pub shape: ExistentialShape,
    pub is_cast_by_library: bool,
    pub stands_for_other_types: bool,
    pub members: Vec<MemberRecord>,
    pub arguments: Vec<DataId>,
    /// Each protocol's record, with the witness table.
    pub conformances: Vec<(DataId, DataId)>,
    pub protocols: Vec<DataId>,
    pub superclass: Option<DataId>,
    pub metatype: Option<DataId>,
    pub encoding: Encoding,
    pub type_number: u32,
    pub instance_size: u32,
    pub constructor: Option<DataId>,
    /// The words at [`TABLE_OFFSET`]: a class's vtable, or anything else that is found from metadata.
    pub table: Vec<Option<Symbol>>,
}

/// The compiler's form of [`Member`].
#[derive(Clone, Debug, Default)]
pub struct MemberRecord {
    pub name: Option<String>,
    pub ty: Option<DataId>,
    pub offset: u64,
    pub storage: Storage,
}

impl TypeRecord {
    /// The record of a trivial type with no members and no relations to other types.
    pub fn new(kind: Kind, layout: Layout, name: String, qualified_name: String) -> Self {
        TypeRecord {
            kind,
            layout,
            name,
            qualified_name,
            copy: None,
            destroy: None,
            shape: ExistentialShape::Opaque,
            is_cast_by_library: false,
            stands_for_other_types: false,
            members: Vec::new(),
            arguments: Vec::new(),
            conformances: Vec::new(),
            protocols: Vec::new(),
            superclass: None,
            metatype: None,
            encoding: Encoding::Single,
            type_number: 0,
            instance_size: 0,
            constructor: None,
            table: Vec::new(),
        }
    }

    /// The contents of the record's data object, which is aligned to 8 bytes.
    pub fn contents(&self, module: &mut Module) -> Contents {
        let mut record = Writer::new(module, TABLE_OFFSET as usize + self.table.len() * WORD as usize);
        let Layout { size, alignment, niche, .. } = self.layout;
        record.bytes(offset_of!(Metadata, kind), &[self.kind as u8]);
        record.bytes(offset_of!(Metadata, shape), &[self.shape as u8]);
        record.bytes(offset_of!(Metadata, is_cast_by_library), &[self.is_cast_by_library.into()]);
        record.bytes(offset_of!(Metadata, stands_for_other_types), &[self.stands_for_other_types.into()]);
        record.words(offset_of!(Metadata, alignment), &[alignment]);
        record.bytes(offset_of!(Metadata, size), &size.to_le_bytes());
        record.address(offset_of!(Metadata, copy), self.copy);
        record.address(offset_of!(Metadata, destroy), self.destroy);
        record.string(offset_of!(Metadata, name), Some(&self.name));
        record.string(offset_of!(Metadata, qualified_name), Some(&self.qualified_name));
        record.list(offset_of!(Metadata, members), &self.members, size_of::<Member>(), write_member);
        record.addresses(offset_of!(Metadata, arguments), &self.arguments);
        record.list(
            offset_of!(Metadata, conformances),
            &self.conformances,
            size_of::<Conformance>(),
            write_conformance,
        );
        record.addresses(offset_of!(Metadata, protocols), &self.protocols);
        record.address(offset_of!(Metadata, superclass), self.superclass);
        record.address(offset_of!(Metadata, metatype), self.metatype);
        record.words(offset_of!(Metadata, encoding), &self.encoding.to_words());
        record.words(offset_of!(Metadata, niche), &[niche.offset, niche.size, niche.start, niche.count]);
        record.words(offset_of!(Metadata, type_number), &[self.type_number]);
        record.words(offset_of!(Metadata, instance_size), &[self.instance_size]);
        record.address(offset_of!(Metadata, constructor), self.constructor);
        for (index, &entry) in self.table.iter().enumerate() {
            record.address(TABLE_OFFSET as usize + index * WORD as usize, entry);
        }
        record.contents
    }
}

/// Adds the record that stands for a protocol. Each protocol must have only one.
pub fn protocol_record(module: &mut Module, qualified_name: &str) -> DataId {
    let mut record = Writer::new(module, size_of::<Protocol>());
    record.string(offset_of!(Protocol, qualified_name), Some(qualified_name));
    record.declare(format!("protocol {qualified_name}"))
}

fn write_member(list: &mut Writer, start: usize, member: &MemberRecord) {
    list.string(start + offset_of!(Member, name), member.name.as_deref());
    list.address(start + offset_of!(Member, ty), member.ty);
    list.words(start + offset_of!(Member, offset), &[member.offset as u32]);
    list.words(start + offset_of!(Member, storage), &[member.storage as u32]);
}

fn write_conformance(list: &mut Writer, start: usize, &(protocol, table): &(DataId, DataId)) {
    list.address(start + offset_of!(Conformance, protocol), Some(protocol));
    list.address(start + offset_of!(Conformance, witness_table), Some(table));
}

pub(crate) struct Writer<'a> {
    module: &'a mut Module,
    pub contents: Contents,
}

impl<'a> Writer<'a> {
    pub fn new(module: &'a mut Module, size: usize) -> Self {
        Writer { module, contents: Contents::zeroed(size as u64) }
    }

    pub fn declare(self, name: impl Into<String>) -> DataId {
        self.module.declare_data(Data::constant(name, WORD as u32, self.contents))
    }

    pub fn bytes(&mut self, offset: usize, bytes: &[u8]) {
        self.contents.set_bytes(offset as u64, bytes);
    }

    pub fn words(&mut self, offset: usize, words: &[u32]) {
        self.bytes(offset, &words.iter().flat_map(|word| word.to_le_bytes()).collect::<Vec<_>>());
    }

    pub fn address(&mut self, offset: usize, symbol: Option<impl Into<Symbol>>) {
        if let Some(symbol) = symbol {
            self.contents.set_address(offset as u64, symbol);
        }
    }

    pub fn string(&mut self, offset: usize, text: Option<&str>) {
        let data = text.map(|text| self.module.string(text));
        self.address(offset, data);
    }

    pub fn addresses(&mut self, offset: usize, items: &[DataId]) {
        self.list(offset, items, WORD as usize, |list, start, &item| list.address(start, Some(item)));
    }

    pub fn list<T>(&mut self, offset: usize, items: &[T], stride: usize, write: fn(&mut Writer, usize, &T)) {
        if !items.is_empty() {
            let data = Writer::items(self.module, items, stride, write);
            self.refer_to_list(offset, data, items.len());
        }
    }

    pub fn items<T>(
        module: &mut Module,
        items: &[T],
        stride: usize,
        write: fn(&mut Writer, usize, &T),
    ) -> DataId {
        let mut list = Writer::new(module, items.len() * stride);
        for (index, item) in items.iter().enumerate() {
            write(&mut list, index * stride, item);
        }
        list.declare("list")
    }

    pub fn refer_to_list(&mut self, offset: usize, items: DataId, count: usize) {
        self.address(offset + offset_of!(List<()>, items), Some(items));
        self.bytes(offset + offset_of!(List<()>, count), &(count as u64).to_le_bytes());
    }
}
