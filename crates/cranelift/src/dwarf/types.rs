//! The entries for types.

use apus_lir::debug::{DebugInfo, DebugType, Member, Number, Shape, Step, TypeId, Variant};
use cranelift_entity::PrimaryMap;
use gimli::write::{AttributeValue, Expression, Unit, UnitEntryId};
use gimli::{DwAt, DwTag};

use super::text;

pub(super) struct Types(PrimaryMap<TypeId, UnitEntryId>);

pub(super) fn add(
    unit: &mut Unit,
    parent: UnitEntryId,
    tag: DwTag,
    attributes: impl IntoIterator<Item = (DwAt, AttributeValue)>,
) -> UnitEntryId {
    let id = unit.add(parent, tag);
    attributes.into_iter().for_each(|(name, value)| unit.get_mut(id).set(name, value));
    id
}

fn evaluate(steps: &[Step]) -> AttributeValue {
    let mut expression = Expression::new();
    for step in steps {
        match *step {
            Step::Object => expression.op(gimli::DW_OP_push_object_address),
            Step::Constant(value) => expression.op_constu(value),
            Step::Load => expression.op_deref(),
            Step::Add => expression.op(gimli::DW_OP_plus),
            Step::And => expression.op(gimli::DW_OP_and),
            Step::Not => expression.op(gimli::DW_OP_not),
            Step::SignedShiftRight => expression.op(gimli::DW_OP_shra),
        }
    }
    AttributeValue::Exprloc(expression)
}

fn add_range(unit: &mut Unit, array: UnitEntryId, count: AttributeValue) {
    let bounds = [(gimli::DW_AT_lower_bound, AttributeValue::Udata(0)), (gimli::DW_AT_count, count)];
    add(unit, array, gimli::DW_TAG_subrange_type, bounds);
}

impl Types {
    pub fn write(unit: &mut Unit, debug: &DebugInfo) -> Types {
        let root = unit.root();
        let declare = |ty: &DebugType| {
            let tag = match ty.shape {
                Shape::Number(_) => gimli::DW_TAG_base_type,
                Shape::Pointer(_) => gimli::DW_TAG_pointer_type,
                Shape::Record(_) | Shape::Variants { .. } => gimli::DW_TAG_structure_type,
                Shape::Enumeration(_) => gimli::DW_TAG_enumeration_type,
                Shape::Array { .. } | Shape::Sequence { .. } => gimli::DW_TAG_array_type,
            };
            let name = (!ty.name.is_empty()).then(|| (gimli::DW_AT_name, text(&ty.name)));
            add(
                unit,
                root,
                tag,
                name.into_iter().chain([(gimli::DW_AT_byte_size, AttributeValue::Udata(ty.size))]),
            )
        };
        let types = Types(debug.types.values().map(declare).collect());
        debug.types.iter().for_each(|(id, ty)| types.define(unit, types.0[id], &ty.shape, debug));
        types
    }

    pub fn attribute(&self, ty: TypeId) -> (DwAt, AttributeValue) {
        (gimli::DW_AT_type, AttributeValue::UnitRef(self.0[ty]))
    }

    fn define(&self, unit: &mut Unit, entry: UnitEntryId, shape: &Shape, debug: &DebugInfo) {
        let mut set = |(name, value)| unit.get_mut(entry).set(name, value);
        match shape {
            Shape::Number(number) => {
                let encoding = match number {
                    Number::Signed => gimli::DW_ATE_signed,
                    Number::Unsigned => gimli::DW_ATE_unsigned,
                    Number::Float => gimli::DW_ATE_float,
                    Number::Boolean => gimli::DW_ATE_boolean,
                    Number::Character => gimli::DW_ATE_unsigned_char,
                };
                set((gimli::DW_AT_encoding, AttributeValue::Encoding(encoding)));
            }
            Shape::Pointer(target) => target.iter().for_each(|&target| set(self.attribute(target))),
            Shape::Record(members) => {
                members.iter().for_each(|member| _ = self.member(unit, entry, member, debug))
            }
            Shape::Enumeration(names) => {
                for (name, value) in names {
                    let value = (gimli::DW_AT_const_value, AttributeValue::Udata(*value));
                    add(unit, entry, gimli::DW_TAG_enumerator, [(gimli::DW_AT_name, text(name)), value]);
                }
            }
            Shape::Variants { tag, variants } => self.variants(unit, entry, tag, variants, debug),
            Shape::Array { element, count } => {
                set(self.attribute(*element));
                add_range(unit, entry, AttributeValue::Udata(*count));
            }
            Shape::Sequence { element, address, count } => {
                set(self.attribute(*element));
                set((gimli::DW_AT_data_location, evaluate(address)));
                add_range(unit, entry, evaluate(count));
            }
        }
    }

    fn member(
        &self,
        unit: &mut Unit,
        parent: UnitEntryId,
        member: &Member,
        debug: &DebugInfo,
    ) -> UnitEntryId {
        let place = match u64::from(member.shift) {
            0 => vec![(gimli::DW_AT_data_member_location, member.offset)],
            shift => vec![
                (gimli::DW_AT_data_bit_offset, 8 * member.offset + shift),
                (gimli::DW_AT_bit_size, 8 * debug.types[member.ty].size - shift),
            ],
        };
        let place = place.into_iter().map(|(name, number)| (name, AttributeValue::Udata(number)));
        let attributes = [(gimli::DW_AT_name, text(&member.name)), self.attribute(member.ty)];
        add(unit, parent, gimli::DW_TAG_member, attributes.into_iter().chain(place))
    }

    fn variants(
        &self,
        unit: &mut Unit,
        entry: UnitEntryId,
        tag: &Member,
        variants: &[Variant],
        debug: &DebugInfo,
    ) {
        let part = unit.add(entry, gimli::DW_TAG_variant_part);
        let discriminant = self.member(unit, part, tag, debug);
        unit.get_mut(part).set(gimli::DW_AT_discr, AttributeValue::UnitRef(discriminant));
        for variant in variants {
            let value = variant.tag.map(|value| (gimli::DW_AT_discr_value, AttributeValue::Udata(value)));
            let entry = add(unit, part, gimli::DW_TAG_variant, value);
            self.member(unit, entry, &variant.member, debug);
        }
    }
}
