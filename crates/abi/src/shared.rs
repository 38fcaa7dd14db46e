//! Writes the records of [`apus_layout::shared`], which says what each field means.
//!
//! Constructors and functions can refer to themselves, so declare their data objects first.

use std::mem::offset_of;

use apus_layout::ExistentialShape;
use apus_layout::metadata::Kind;
use apus_layout::shared::{
    AssociatedType, Condition, Conformance, Constructor, Entry, Field, Form, Function, Local, Pattern,
    PatternKind, Program, Relation, Site,
};
use apus_lir::{Contents, DataId, FunctionId, Module, Symbol};

use crate::records::Writer;

pub struct ProgramRecord {
    pub functions: Vec<Option<DataId>>,
    pub types: Vec<DataId>,
    pub destructors: Vec<EntryRecord>,
    pub methods: Vec<Option<Symbol>>,
    pub never: DataId,
    pub heap_type_count: u32,
}

pub struct ConstructorRecord {
    pub form: Form,
    pub kind: Kind,
    pub shape: ExistentialShape,
    pub is_cast_by_library: bool,
    pub name: String,
    pub qualified_name: String,
    pub fields: Vec<FieldRecord>,
    pub protocols: Vec<DataId>,
    pub superclass: Option<DataId>,
    pub associated_types: Vec<(u32, DataId)>,
    pub conformances: Vec<ConformanceRecord>,
    pub without_error: Option<DataId>,
    pub unadorned: Option<DataId>,
}

pub struct FieldRecord {
    pub name: Option<String>,
    pub ty: Option<DataId>,
}

pub enum PatternRecord {
    Known(DataId),
    Argument(u32),
    Member { base: DataId, name: u32 },
    Application { constructor: DataId, arguments: Vec<DataId> },
}

pub struct ConformanceRecord {
    pub protocol: DataId,
    pub witness_table: DataId,
    /// Each has the subject, and the protocol or the other pattern.
    pub conditions: Vec<(Relation, DataId, Option<DataId>)>,
}

pub struct FunctionRecord {
    pub code: FunctionId,
    /// Each has the pattern, and whether it is a buffer.
    pub locals: Vec<(DataId, bool)>,
    pub sites: Vec<SiteRecord>,
}

pub struct SiteRecord {
    pub function: Option<DataId>,
    /// The data object and the length of a list from [`entry_list`].
    pub entries: Option<(DataId, usize)>,
    pub arguments: Vec<DataId>,
}

pub struct EntryRecord {
    pub ty: Option<DataId>,
    pub constructor: Option<DataId>,
    pub function: DataId,
}

impl ProgramRecord {
    pub fn contents(&self, module: &mut Module) -> Contents {
        let mut record = Writer::new(module, size_of::<Program>());
        let word = size_of::<usize>();
        record.list(offset_of!(Program, functions), &self.functions, word, |list, at, &item| {
            list.address(at, item)
        });
        record.addresses(offset_of!(Program, types), &self.types);
        record.list(offset_of!(Program, destructors), &self.destructors, size_of::<Entry>(), write_entry);
        record.list(offset_of!(Program, methods), &self.methods, word, |list, at, &item| {
            list.address(at, item)
        });
        record.address(offset_of!(Program, never), Some(self.never));
        record.words(offset_of!(Program, heap_type_count), &[self.heap_type_count]);
        record.contents
    }
}

impl ConstructorRecord {
    pub fn contents(&self, module: &mut Module) -> Contents {
        let mut record = Writer::new(module, size_of::<Constructor>());
        record.bytes(offset_of!(Constructor, form), &[self.form as u8]);
        record.bytes(offset_of!(Constructor, kind), &[self.kind as u8]);
        record.bytes(offset_of!(Constructor, shape), &[self.shape as u8]);
        record.bytes(offset_of!(Constructor, is_cast_by_library), &[self.is_cast_by_library.into()]);
        record.string(offset_of!(Constructor, name), Some(&self.name));
        record.string(offset_of!(Constructor, qualified_name), Some(&self.qualified_name));
        record.list(offset_of!(Constructor, fields), &self.fields, size_of::<Field>(), |list, at, field| {
            list.string(at + offset_of!(Field, name), field.name.as_deref());
            list.address(at + offset_of!(Field, ty), field.ty);
        });
        record.addresses(offset_of!(Constructor, protocols), &self.protocols);
        record.address(offset_of!(Constructor, superclass), self.superclass);
        let (offset, stride) = (offset_of!(Constructor, associated_types), size_of::<AssociatedType>());
        record.list(offset, &self.associated_types, stride, |list, at, &(name, ty)| {
            list.words(at + offset_of!(AssociatedType, name), &[name]);
            list.address(at + offset_of!(AssociatedType, ty), Some(ty));
        });
        let (offset, stride) = (offset_of!(Constructor, conformances), size_of::<Conformance>());
        record.list(offset, &self.conformances, stride, write_conformance);
        record.address(offset_of!(Constructor, without_error), self.without_error);
        record.address(offset_of!(Constructor, unadorned), self.unadorned);
        record.contents
    }
}

impl PatternRecord {
    pub fn declare(&self, module: &mut Module) -> DataId {
        let mut record = Writer::new(module, size_of::<Pattern>());
        let (kind, number) = match self {
            &PatternRecord::Known(metadata) => {
                record.address(offset_of!(Pattern, metadata), Some(metadata));
                (PatternKind::Known, 0)
            }
            &PatternRecord::Argument(position) => (PatternKind::Argument, position),
            &PatternRecord::Member { base, name } => {
                record.addresses(offset_of!(Pattern, arguments), &[base]);
                (PatternKind::Member, name)
            }
            PatternRecord::Application { constructor, arguments } => {
                record.address(offset_of!(Pattern, constructor), Some(*constructor));
                record.addresses(offset_of!(Pattern, arguments), arguments);
                (PatternKind::Application, 0)
            }
        };
        record.words(offset_of!(Pattern, kind), &[kind as u32]);
        record.words(offset_of!(Pattern, number), &[number]);
        record.declare("pattern")
    }
}

impl FunctionRecord {
    pub fn contents(&self, module: &mut Module) -> Contents {
        let mut record = Writer::new(module, size_of::<Function>());
        record.address(offset_of!(Function, code), Some(self.code));
        record.list(
            offset_of!(Function, locals),
            &self.locals,
            size_of::<Local>(),
            |list, at, &(ty, is_buffer)| {
                list.address(at + offset_of!(Local, ty), Some(ty));
                list.bytes(at + offset_of!(Local, is_buffer), &[is_buffer.into()]);
            },
        );
        record.list(offset_of!(Function, sites), &self.sites, size_of::<Site>(), |list, at, site| {
            list.address(at + offset_of!(Site, function), site.function);
            if let Some((entries, count)) = site.entries {
                list.refer_to_list(at + offset_of!(Site, entries), entries, count);
            }
            list.addresses(at + offset_of!(Site, arguments), &site.arguments);
        });
        record.contents
    }
}

/// The entries of one slot, which all its sites share.
pub fn entry_list(module: &mut Module, entries: &[EntryRecord]) -> DataId {
    Writer::items(module, entries, size_of::<Entry>(), write_entry)
}

fn write_entry(list: &mut Writer, at: usize, entry: &EntryRecord) {
    list.address(at + offset_of!(Entry, ty), entry.ty);
    list.address(at + offset_of!(Entry, constructor), entry.constructor);
    list.address(at + offset_of!(Entry, function), Some(entry.function));
}

fn write_conformance(list: &mut Writer, at: usize, conformance: &ConformanceRecord) {
    list.address(at + offset_of!(Conformance, protocol), Some(conformance.protocol));
    list.address(at + offset_of!(Conformance, witness_table), Some(conformance.witness_table));
    let (offset, stride) = (at + offset_of!(Conformance, conditions), size_of::<Condition>());
    list.list(offset, &conformance.conditions, stride, |list, at, &(relation, subject, object)| {
        list.words(at + offset_of!(Condition, relation), &[relation as u32]);
        list.address(at + offset_of!(Condition, subject), Some(subject));
        let is_protocol = relation == Relation::ConformsTo;
        list.address(
            at + if is_protocol { offset_of!(Condition, protocol) } else { offset_of!(Condition, other) },
            object,
        );
    });
}
