//! The records through which the runtime casts, names and looks inside values.

use apus_abi::{MemberRecord, TypeRecord, protocol_record};
use apus_layout::WORD;
use apus_layout::metadata::{Kind, Storage};
use apus_lir::{Contents, Data, DataId, Value};
use apus_types::{DeclId, DeclKind, Program, Reference, Type, TypeKind};
use rustc_hash::FxHashMap;

use crate::context::{Context, Pending};
use crate::emitter::Emitter;
use crate::repr::{Field, Repr, Shape};

#[derive(Default)]
pub(crate) struct Records {
    types: FxHashMap<Type, DataId>,
    protocols: FxHashMap<DeclId, DataId>,
    has_dynamic_classes: bool,
}

impl Records {
    pub fn emitted(&self, ty: Type) -> Option<DataId> {
        self.types.get(&ty).copied()
    }
}

pub(crate) fn is_cast_by_library(program: &dyn Program, ty: Type) -> bool {
    ["Array", "Set", "Dictionary", "AnyHashable"].iter().any(|name| program.library_args(ty, name).is_some())
}

impl Emitter<'_, '_> {
    pub fn metadata(&mut self, ty: Type) -> Value {
        let record = self.cx.record(ty);
        self.b.address_of(record)
    }

    pub fn protocol_record(&mut self, protocol: DeclId) -> Value {
        let record = self.cx.protocol_record(protocol);
        self.b.address_of(record)
    }
}

impl Context<'_> {
    /// The metadata of `ty`, which is defined later.
    fn record(&mut self, ty: Type) -> DataId {
        if let Some(known) = self.records.emitted(ty) {
            return known;
        }
        let name = format!("metadata of {}", self.program.describe(ty));
        let data = self.lir.declare_data(Data::constant(name, WORD as u32, Contents::default()));
        self.records.types.insert(ty, data);
        self.defer(Pending::Record(ty));
        data
    }

    /// Gives metadata to every class that a reference of this class or existential type may point at.
    pub fn describe_classes_of(&mut self, ty: Type) {
        if self.program.is_class(ty) {
            self.record(ty);
        } else if !std::mem::replace(&mut self.records.has_dynamic_classes, true) {
            let (program, module) = (self.program, self.sil);
            for &class in module.dynamic_types.iter().filter(|&&ty| program.is_class(ty)) {
                self.record(class);
            }
        }
    }

    fn protocol_record(&mut self, protocol: DeclId) -> DataId {
        *self.records.protocols.entry(protocol).or_insert_with(|| {
            let name = self.program.runtime_name(Type::nominal(protocol, []), true);
            protocol_record(&mut self.lir, &name)
        })
    }

    pub fn define_record(&mut self, ty: Type) {
        let (program, module) = (self.program, self.sil);
        let repr = self.repr(ty);
        let (name, qualified_name) = (program.runtime_name(ty, false), program.runtime_name(ty, true));
        let mut record = TypeRecord::new(self.kind(ty), repr.layout.clone(), name, qualified_name);
        if !repr.is_trivial() {
            let (copy, destroy) = self.value_witnesses(&repr);
            (record.copy, record.destroy) = (Some(copy), Some(destroy));
        }
        record.is_cast_by_library = is_cast_by_library(program, ty);
        record
            .arguments
            .extend(program.wrapped_type(ty).or(ty.instance_type()).map(|inner| self.record(inner)));
        // A cast takes tuples and optionals apart.
        if module.reflected_types.contains(&ty) || matches!(record.kind, Kind::Tuple | Kind::Optional) {
            record.members = self.members(&repr);
        }
        match &repr.shape {
            Shape::Enum(cases) => record.encoding = cases.encoding,
            Shape::Existential(container) => {
                record.shape = container.shape;
                record.protocols =
                    container.protocols.iter().map(|&protocol| self.protocol_record(protocol)).collect();
                let existential = ty.instance_type().unwrap_or(ty).as_existential();
                record.superclass =
                    existential.and_then(|own| own.superclass).map(|class| self.record(class));
                if existential.is_some_and(|own| own.is_class_bound) {
                    self.describe_classes_of(ty);
                }
            }
            Shape::Leaf | Shape::Record(_) => {}
        }
        if record.kind == Kind::Class {
            self.describe_class(ty, &mut record);
        }
        if repr.container().is_none() {
            for &protocol in
                module.cast_protocols.iter().filter(|&&protocol| program.conforms(ty, protocol, None))
            {
                record.conformances.push((self.protocol_record(protocol), self.witness_table(ty, protocol)));
            }
            record.table = self.metadata_entries(ty);
        }
        let contents = record.contents(&mut self.lir);
        self.lir.define_data(self.records.types[&ty], contents);
    }

    fn describe_class(&mut self, class: Type, record: &mut TypeRecord) {
        record.superclass = self.program.superclass(class, None).map(|superclass| self.record(superclass));
        record.type_number = self.classes.numbers(class).start;
        record.instance_size = self.layouts.cell(class).size() as u32;
        // The runtime goes from any reference of this type to the metadata of its object.
        if record.superclass.is_none() {
            for subclass in self.classes.family(class) {
                self.record(subclass);
            }
        }
    }

    fn kind(&self, ty: Type) -> Kind {
        match ty.kind() {
            TypeKind::Nominal { decl, .. } => match self.program.decl(*decl).kind {
                DeclKind::Class => Kind::Class,
                DeclKind::Enum if self.program.wrapped_type(ty).is_some() => Kind::Optional,
                DeclKind::Enum => Kind::Enum,
                _ => Kind::Struct,
            },
            TypeKind::Tuple(_) => Kind::Tuple,
            TypeKind::Function(_) => Kind::Function,
            TypeKind::Metatype(_) => Kind::Metatype,
            TypeKind::Existential(_) => Kind::Existential,
            TypeKind::ExistentialMetatype(_) => Kind::ExistentialMetatype,
            _ => Kind::Other,
        }
    }

    fn members(&mut self, repr: &Repr) -> Vec<MemberRecord> {
        let program = self.program;
        if let Some(elements) = repr.ty.as_tuple() {
            let names = elements.iter().map(|element| element.label.map(|label| label.to_string()));
            return names.zip(repr.fields()).map(|(name, field)| self.member(name, field)).collect();
        }
        let Some((decl, _)) = repr.ty.as_nominal() else { return Vec::new() };
        if let Shape::Enum(cases) = &repr.shape {
            let cases = program.enum_cases(decl).iter().zip(&cases.payloads);
            return cases.map(|(&case, payload)| self.case_member(case, payload.as_deref())).collect();
        }
        let cell = program.is_class(repr.ty).then(|| self.layouts.cell(repr.ty));
        let fields = cell.as_ref().map_or(repr.fields(), |cell| &cell.fields);
        let names = program.stored_properties(decl).iter().map(|&property| {
            let property = program.decl(property);
            let is_lazy = property.storage().is_some_and(|storage| storage.is_lazy);
            Some(format!("{}{}", if is_lazy { "$__lazy_storage_$_" } else { "" }, property.name))
        });
        names.zip(fields).map(|(name, field)| self.member(name, field)).collect()
    }

    fn member(&mut self, name: Option<String>, field: &Field) -> MemberRecord {
        let (ty, storage) = match *field.repr.ty.kind() {
            TypeKind::Reference { kind: Reference::Weak, strong } => (strong, Storage::Weak),
            TypeKind::Reference { kind: Reference::Unowned, strong } => (strong, Storage::Unowned),
            TypeKind::Reference { strong, .. } => (strong, Storage::Direct),
            _ => (field.repr.ty, Storage::Direct),
        };
        MemberRecord { name, payload_label: None, ty: Some(self.record(ty)), offset: field.offset, storage }
    }

    fn case_member(&mut self, case: DeclId, payload: Option<&Repr>) -> MemberRecord {
        let case = self.program.decl(case);
        let mut member = MemberRecord { name: Some(case.name.to_string()), ..MemberRecord::default() };
        let Some(payload) = payload else { return member };
        if let [Some(label)] = case.labels[..] {
            member.payload_label = Some(label.to_string());
        }
        let mut ty = payload.ty;
        if let TypeKind::Box(content) = *ty.kind() {
            (member.offset, member.storage) = (self.layouts.cell(ty).fields[0].offset, Storage::Indirect);
            ty = content;
        }
        member.ty = Some(self.record(ty));
        member
    }
}
