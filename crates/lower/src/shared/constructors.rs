//! Type constructors: what the runtime needs to make, name and lay out a type from its arguments.
//!
//! A constructor lists only the associated types and conformances that something asks about. Each of those
//! can ask about more, so the lists grow until nothing is missing.

use apus_abi::{ConformanceRecord, ConstructorRecord, FieldRecord};
use apus_layout::ExistentialShape;
use apus_layout::shared::{ARGUMENT_MARKS, Form, Relation};
use apus_lir::DataId;
use apus_sil::unknown_type;
use apus_source::Name;
use apus_types::{DeclKind, FunctionType, Primitive, Reference, Requirement, Type, TypeKind};

use super::map_arguments;
use crate::context::Context;
use crate::metadata::{Demand, is_cast_by_library, property_name};

pub(super) struct Constructor {
    data: DataId,
    record: Option<ConstructorRecord>,
    /// How many of the program's names and protocols the record has been given.
    names_done: usize,
    protocols_done: usize,
}

/// `ty` with a placeholder for each argument. The names of the placeholders make its name a template.
fn skeleton(ty: Type) -> Type {
    let mut indexes = 0..;
    map_arguments(ty, &mut |_| {
        let ([open, close], index) = (ARGUMENT_MARKS, indexes.next().unwrap_or_default());
        Type::new(TypeKind::Param { index, name: Name::from(&format!("{open}{index}{close}")) })
    })
}

impl Context<'_> {
    pub fn constructor_of(&mut self, ty: Type) -> DataId {
        let skeleton = skeleton(ty);
        if let Some(known) = self.shared.constructors.get(&skeleton) {
            return known.data;
        }
        let data = self.declare_description(format!("constructor of {}", self.program.describe(skeleton)));
        self.shared
            .constructors
            .insert(skeleton, Constructor { data, record: None, names_done: 0, protocols_done: 0 });
        data
    }

    /// Gives each constructor what it lacks. Returns whether any lacked something.
    pub fn extend_constructors(&mut self) -> bool {
        let mut has_changed = false;
        for index in 0..self.shared.constructors.len() {
            let (names, protocols) = (self.shared.names.len(), self.shared.protocols.len());
            let Some((&skeleton, constructor)) = self.shared.constructors.get_index_mut(index) else { break };
            let new_names = std::mem::replace(&mut constructor.names_done, names)..names;
            let new_protocols = std::mem::replace(&mut constructor.protocols_done, protocols)..protocols;
            let record = constructor.record.take();
            has_changed |= record.is_none() || !new_names.is_empty() || !new_protocols.is_empty();

            let mut record = record.unwrap_or_else(|| self.constructor_record(skeleton));
            for number in new_names {
                let pattern = self.associated_type(skeleton, self.shared.names[number]);
                record.associated_types.extend(pattern.map(|pattern| (number as u32, pattern)));
            }
            for number in new_protocols {
                record.conformances.extend(self.conformance(skeleton, self.shared.protocols[number]));
            }
            self.shared.constructors[index].record = Some(record);
        }
        has_changed
    }

    pub(super) fn define_constructors(&mut self) {
        for constructor in self.shared.constructors.values() {
            let contents =
                constructor.record.as_ref().expect("every constructor is extended").contents(&mut self.lir);
            self.lir.define_data(constructor.data, contents);
        }
    }

    fn constructor_record(&mut self, skeleton: Type) -> ConstructorRecord {
        let program = self.program;
        let is_container =
            matches!(skeleton.kind(), TypeKind::Existential(_) | TypeKind::ExistentialMetatype(_));
        let container = is_container.then(|| self.repr(skeleton).container()).flatten();
        let superclass = match skeleton.kind() {
            TypeKind::Nominal { decl, .. } if program.is_class(skeleton) => {
                program.superclass_of_decl(*decl).map(|class| self.member_pattern(class, skeleton))
            }
            TypeKind::Existential(existential) => existential.superclass.map(|class| self.pattern(class)),
            _ => None,
        };
        let throwing = skeleton.as_function().filter(|function| function.throws.is_some());
        let plain =
            throwing.map(|function| TypeKind::Function(FunctionType { throws: None, ..function.clone() }));
        let protocols = container.iter().flat_map(|container| container.protocols);
        ConstructorRecord {
            form: self.form(skeleton),
            kind: self.kind(skeleton),
            shape: container.map_or(ExistentialShape::Opaque, |container| container.shape),
            is_cast_by_library: is_cast_by_library(program, skeleton),
            name: program.runtime_name(skeleton, false),
            qualified_name: program.runtime_name(skeleton, true),
            fields: self.field_records(skeleton),
            protocols: protocols.map(|&protocol| self.protocol_record(protocol.into())).collect(),
            superclass,
            associated_types: Vec::new(),
            conformances: Vec::new(),
            without_error: plain.map(|plain| self.constructor_of(Type::new(plain))),
            unadorned: skeleton.as_function().map(|_| self.constructor_of(skeleton.unadorned())),
        }
    }

    fn form(&self, skeleton: Type) -> Form {
        match skeleton.kind() {
            TypeKind::Nominal { decl, .. } => {
                match (&self.program.decl(*decl).kind, self.program.primitive(skeleton)) {
                    (_, Some(Primitive::Integer { is_signed: true, .. })) => Form::SignedInteger,
                    (_, Some(Primitive::Integer { .. })) => Form::UnsignedInteger,
                    (_, Some(Primitive::Float { .. })) => Form::Float,
                    (_, Some(Primitive::Bool)) => Form::Bool,
                    (_, Some(Primitive::Pointer)) => Form::Pointer,
                    (_, Some(Primitive::TaggedObject)) => Form::TaggedObject,
                    _ if self.program.decl(*decl).attributes.is_vector => Form::Vector,
                    _ if self.program.decl(*decl).attributes.is_fixed_array => Form::FixedArray,
                    (DeclKind::Class, _) => Form::Class,
                    (DeclKind::Enum, _) if self.layouts.has_generic_payloads(*decl) => Form::GenericEnum,
                    (DeclKind::Enum, _) => Form::Enum,
                    _ => Form::Record,
                }
            }
            TypeKind::Function(function) if function.is_c => Form::Pointer,
            TypeKind::Function(_) => Form::Function,
            TypeKind::Metatype(_) => Form::Metatype,
            TypeKind::Existential(_) | TypeKind::ExistentialMetatype(_) => Form::Existential,
            TypeKind::Box(_) => Form::Box,
            TypeKind::Reference { kind: Reference::Weak, .. } => Form::Weak,
            TypeKind::Reference { kind: Reference::Unowned, .. } => Form::Unowned,
            TypeKind::Reference { .. } => Form::Unmanaged,
            TypeKind::Token => Form::Pointer,
            _ => Form::Record,
        }
    }

    /// `ty` is from the declaration of the nominal `skeleton`.
    fn member_pattern(&mut self, ty: Type, skeleton: Type) -> DataId {
        self.pattern(
            self.program.instantiate(ty, skeleton.as_nominal().map_or(&[], |(_, arguments)| arguments)),
        )
    }

    fn field_records(&mut self, skeleton: Type) -> Vec<FieldRecord> {
        let program = self.program;
        let field = |name, ty| FieldRecord { name, ty: Some(ty) };
        match *skeleton.kind() {
            TypeKind::Tuple(ref elements) => elements
                .iter()
                .map(|element| field(element.label.map(|label| label.to_string()), self.pattern(element.ty)))
                .collect(),
            TypeKind::Box(content) => vec![field(None, self.pattern(content))],
            TypeKind::Nominal { decl, .. } if matches!(program.decl(decl).kind, DeclKind::Enum) => {
                let cases = (0..).zip(program.enum_cases(decl)).map(|(index, &case)| {
                    let payload = program.reflected_payload(program.declared_type(decl), index, Some(decl));
                    FieldRecord {
                        name: Some(program.decl(case).name.to_string()),
                        ty: payload.map(|ty| self.member_pattern(ty, skeleton)),
                    }
                });
                cases.collect()
            }
            TypeKind::Nominal { decl, .. } => {
                let properties = program.stored_properties(decl).iter().map(|&property| {
                    field(
                        property_name(program, property),
                        self.member_pattern(program.stored_type(property), skeleton),
                    )
                });
                properties.collect()
            }
            _ => Vec::new(),
        }
    }

    fn associated_type(&mut self, skeleton: Type, name: Name) -> Option<DataId> {
        skeleton.as_nominal()?;
        let ty = self.program.instantiate(skeleton.member(name), &[]);
        (!ty.has_error()).then(|| self.pattern(ty))
    }

    fn conformance(&mut self, skeleton: Type, demand: Demand) -> Option<ConformanceRecord> {
        let (program, protocol) = (self.program, demand.protocol);
        let requirements = match skeleton.as_nominal() {
            Some((decl, _)) => {
                let declared = program.declared_type(decl);
                let mut requirements = program.conformance_conditions(declared, protocol, Some(decl))?;
                let same =
                    |&(name, ty)| Requirement::SameType(program.instantiate(declared.member(name), &[]), ty);
                requirements.extend(demand.constraints.iter().map(same));
                requirements
            }
            None => (skeleton.is_concrete() && program.conforms(skeleton, protocol, None)).then(Vec::new)?,
        };
        let conditions = requirements.into_iter().filter_map(|requirement| {
            let (relation, subject, object) = match requirement {
                // As under swiftc, nothing checks these at run time.
                Requirement::Conforms(_, required) if program.decl(required).attributes.is_marker => {
                    return None;
                }
                Requirement::Conforms(subject, required) => {
                    self.shared.protocols.insert(required.into());
                    (Relation::ConformsTo, subject, Some(self.protocol_record(required.into())))
                }
                Requirement::Superclass(subject, class) => {
                    (Relation::InheritsFrom, subject, Some(self.pattern(class)))
                }
                Requirement::SameType(subject, other) => {
                    (Relation::SameAs, subject, Some(self.pattern(other)))
                }
                Requirement::Class(subject) => (Relation::IsClass, subject, None),
            };
            Some((relation, self.pattern(subject), object))
        });
        Some(ConformanceRecord {
            conditions: conditions.collect(),
            protocol: self.protocol_record(demand),
            witness_table: self.witness_table(unknown_type(), protocol),
        })
    }
}
