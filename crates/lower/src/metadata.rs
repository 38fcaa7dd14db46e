//! The records through which the runtime casts, names and looks inside values.

use std::iter::successors;

use apus_abi::{MemberRecord, TypeRecord, protocol_record};
use apus_layout::WORD;
use apus_layout::metadata::{Kind, Storage};
use apus_lir::{Contents, Data, DataId, Value};
use apus_sil as sil;
use apus_source::Name;
use apus_types::{DeclId, DeclKind, Program, Reference, Type, TypeKind};
use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxHashMap;

use crate::context::{Context, Pending};
use crate::emitter::Emitter;
use crate::existentials::may_hold_metatype;
use crate::repr::{Field, Repr, Shape};
use crate::shared::arguments_of;

/// What a cast asks of a type. To the runtime each is a protocol of its own.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Demand {
    pub protocol: DeclId,
    /// Primary associated types, as in `any Collection<Int>`.
    pub constraints: &'static [(Name, Type)],
}

impl From<DeclId> for Demand {
    fn from(protocol: DeclId) -> Demand {
        Demand { protocol, constraints: &[] }
    }
}

/// One for each witness table of an existential or an existential metatype.
fn demands_of(ty: Type) -> impl Iterator<Item = Demand> {
    let existential = ty.instance_type().unwrap_or(ty).as_existential();
    existential.into_iter().flat_map(|existential| {
        existential
            .protocols
            .iter()
            .map(|&protocol| Demand { protocol, constraints: &existential.constraints })
    })
}

fn meets(program: &dyn Program, ty: Type, demand: Demand) -> bool {
    let is_same = |&(name, wanted): &(Name, Type)| program.instantiate(ty.member(name), &[]) == wanted;
    program.conforms(ty, demand.protocol, None) && demand.constraints.iter().all(is_same)
}

#[derive(Default)]
pub(crate) struct Records {
    /// Each record lists those of these that its type meets.
    pub demands: IndexSet<Demand>,
    types: IndexMap<Type, DataId>,
    protocols: FxHashMap<Demand, DataId>,
    has_dynamic_classes: bool,
    /// Whether `type(of:)` is asked of a value that may be a metatype.
    links_metatypes: bool,
}

impl Records {
    pub fn new(program: &dyn Program, module: &sil::Module) -> Records {
        let mut demands: IndexSet<Demand> = module.cast_protocols.iter().copied().map(Demand::from).collect();
        let mut links_metatypes = false;
        for (_, function) in module.live_functions() {
            links_metatypes |= function.insts().any(|inst| {
                inst.op == sil::Op::TypeOf && may_hold_metatype(function.type_of(inst.operands[0]))
            });
            for cast in function.insts().filter(|inst| matches!(inst.op, sil::Op::Cast { .. })) {
                let layers =
                    successors(Some(function.type_of(cast.results[0])), |&ty| program.wrapped_type(ty));
                demands.extend(layers.flat_map(demands_of).filter(|demand| !demand.constraints.is_empty()));
            }
        }
        Records { demands, links_metatypes, ..Records::default() }
    }

    pub fn emitted(&self, ty: Type) -> Option<DataId> {
        self.types.get(&ty).copied()
    }

    pub fn all(&self) -> Vec<DataId> {
        self.types.values().copied().collect()
    }
}

pub(crate) fn is_cast_by_library(program: &dyn Program, ty: Type) -> bool {
    ["Array", "Set", "Dictionary"].iter().any(|name| program.library_args(ty, name).is_some())
        || program.wraps_other_types(ty)
}

pub(crate) fn property_name(program: &dyn Program, property: DeclId) -> Option<String> {
    let property = program.decl(property);
    let is_lazy = property.storage().is_some_and(|storage| storage.is_lazy);
    Some(format!("{}{}", if is_lazy { "$__lazy_storage_$_" } else { "" }, property.name))
}

impl Emitter<'_, '_> {
    pub fn metadata(&mut self, ty: Type) -> Value {
        let record = self.cx.record(ty);
        self.b.address_of(record)
    }

    pub fn protocol_record(&mut self, protocol: DeclId) -> Value {
        let record = self.cx.protocol_record(protocol.into());
        self.b.address_of(record)
    }
}

impl Context<'_> {
    /// The metadata of `ty`, which is defined later.
    pub fn record(&mut self, ty: Type) -> DataId {
        if let Some(known) = self.records.emitted(ty) {
            return known;
        }
        let name = format!("metadata of {}", self.program.describe(ty));
        let declaration = Data::constant(name, WORD as u32, Contents::default());
        let data = self.lir.declare_data(Data { mutable: self.sil.is_open(), ..declaration });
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

    pub fn protocol_record(&mut self, demand: Demand) -> DataId {
        // Only a cast checks constraints. A conversion is known to meet them.
        let demand = if self.records.demands.contains(&demand) { demand } else { demand.protocol.into() };
        *self.records.protocols.entry(demand).or_insert_with(|| {
            let name = self.program.runtime_name(Type::nominal(demand.protocol, []), true);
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
        record.stands_for_other_types = program.stands_for_other_types(ty);
        record.constructor = module.is_open().then(|| self.constructor_of(ty));
        if module.is_open() || program.wrapped_type(ty).or(ty.instance_type()).is_some() {
            record.arguments = arguments_of(ty).into_iter().map(|argument| self.record(argument)).collect();
        }
        let is_erased = |ty: Type| module.dynamic_types.contains(&ty.metatype());
        if self.records.links_metatypes && (is_erased(ty) || program.ancestors(ty, None).any(is_erased)) {
            record.metatype = Some(self.record(ty.metatype()));
        }
        // A cast takes tuples and optionals apart.
        if module.reflected_types.contains(&ty) || matches!(record.kind, Kind::Tuple | Kind::Optional) {
            record.members = self.members(&repr);
        }
        match &repr.shape {
            Shape::Enum(cases) => record.encoding = cases.encoding,
            Shape::Existential(container) => {
                record.shape = container.shape;
                record.protocols = demands_of(ty).map(|demand| self.protocol_record(demand)).collect();
                let existential = ty.instance_type().unwrap_or(ty).as_existential();
                record.superclass =
                    existential.and_then(|own| own.superclass).map(|class| self.record(class));
                if existential.is_some_and(|own| own.is_class_bound) {
                    self.describe_classes_of(ty);
                }
            }
            Shape::Leaf | Shape::Record(_) | Shape::Array { .. } => {}
        }
        if record.kind == Kind::Class {
            self.describe_class(ty, &mut record);
        }
        if repr.container().is_none() {
            for demand in self
                .records
                .demands
                .iter()
                .copied()
                .filter(|&demand| meets(program, ty, demand))
                .collect::<Vec<_>>()
            {
                record
                    .conformances
                    .push((self.protocol_record(demand), self.witness_table(ty, demand.protocol)));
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

    pub fn kind(&self, ty: Type) -> Kind {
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
        if let Shape::Enum(_) = repr.shape {
            let cases = (0..).zip(program.enum_cases(decl));
            return cases
                .map(|(index, &case)| self.case_member(case, program.reflected_payload(repr.ty, index, None)))
                .collect();
        }
        let cell = program.is_class(repr.ty).then(|| self.layouts.cell(repr.ty));
        let fields = cell.as_ref().map_or(repr.fields(), |cell| &cell.fields);
        let names = program.stored_properties(decl).iter().map(|&property| property_name(program, property));
        names.zip(fields).map(|(name, field)| self.member(name, field)).collect()
    }

    fn member(&mut self, name: Option<String>, field: &Field) -> MemberRecord {
        let (ty, storage) = match *field.repr.ty.kind() {
            TypeKind::Reference { kind: Reference::Weak, strong } => (strong, Storage::Weak),
            TypeKind::Reference { kind: Reference::Unowned, strong } => (strong, Storage::Unowned),
            TypeKind::Reference { strong, .. } => (strong, Storage::Direct),
            _ => (field.repr.ty, Storage::Direct),
        };
        MemberRecord { name, ty: Some(self.record(ty)), offset: field.offset, storage }
    }

    fn case_member(&mut self, case: DeclId, payload: Option<Type>) -> MemberRecord {
        let name = Some(self.program.decl(case).name.to_string());
        let mut member = MemberRecord { name, ..MemberRecord::default() };
        let Some(mut ty) = payload else { return member };
        if let TypeKind::Box(content) = *ty.kind() {
            (member.offset, member.storage) = (self.layouts.cell(ty).fields[0].offset, Storage::Indirect);
            ty = content;
        }
        member.ty = Some(self.record(ty));
        member
    }
}
