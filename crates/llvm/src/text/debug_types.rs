//! The metadata for the types of variables.

use apus_lir::debug::{DebugType, Member, Number, Shape, Step, TypeId, Variant};

use super::Writer;
use super::metadata::{List, Node};
use super::spelling::Escaped;

fn expression(steps: &[Step]) -> String {
    let spell = |step: &Step| match step {
        Step::Object => "DW_OP_push_object_address".to_owned(),
        Step::Constant(value) => format!("DW_OP_constu, {value}"),
        Step::Load => "DW_OP_deref".to_owned(),
        Step::Add => "DW_OP_plus".to_owned(),
        Step::And => "DW_OP_and".to_owned(),
        Step::Not => "DW_OP_not".to_owned(),
        Step::SignedShiftRight => "DW_OP_shra".to_owned(),
    };
    format!("!DIExpression({})", steps.iter().map(spell).collect::<Vec<_>>().join(", "))
}

impl Writer<'_> {
    pub(super) fn debug_type(&mut self, id: TypeId) -> Node {
        if let Some(&known) = self.metadata.types.get(&id) {
            return known;
        }
        // A type may lead back to itself.
        let node = self.metadata.add(String::new());
        self.metadata.types.insert(id, node);
        let text = self.spell_type(&self.module.debug.types[id]);
        self.metadata.replace(node, text);
        node
    }

    fn spell_type(&mut self, ty: &DebugType) -> String {
        let own = format!("name: \"{}\", size: {}", Escaped(ty.name.as_bytes()), 8 * ty.size);
        let composite =
            |tag: &str, rest: String| format!("distinct !DICompositeType(tag: DW_TAG_{tag}, {own}, {rest})");
        match &ty.shape {
            Shape::Number(number) => {
                let encoding = match number {
                    Number::Signed => "signed",
                    Number::Unsigned => "unsigned",
                    Number::Float => "float",
                    Number::Boolean => "boolean",
                    Number::Character => "unsigned_char",
                };
                format!("!DIBasicType({own}, encoding: DW_ATE_{encoding})")
            }
            Shape::Pointer(target) => {
                let target = target.map_or("null".to_owned(), |target| self.debug_type(target).to_string());
                format!("!DIDerivedType(tag: DW_TAG_pointer_type, {own}, baseType: {target})")
            }
            Shape::Record(members) => {
                let members = members.iter().map(|member| self.member(member, "")).collect();
                composite("structure_type", format!("elements: {}", List(members)))
            }
            Shape::Enumeration(names) => {
                let spell = |(name, value): &(String, u64)| {
                    let name = Escaped(name.as_bytes());
                    self.metadata
                        .add(format!("!DIEnumerator(name: \"{name}\", value: {value}, isUnsigned: true)"))
                };
                let (names, base) =
                    (List(names.iter().map(spell).collect()), format!("size: {}", 8 * ty.size));
                let base = format!("!DIBasicType(name: \"tag\", {base}, encoding: DW_ATE_unsigned)");
                composite("enumeration_type", format!("baseType: {base}, elements: {names}"))
            }
            Shape::Variants { tag, variants } => {
                composite("structure_type", format!("elements: !{{{}}}", self.variant_part(tag, variants)))
            }
            Shape::Array { element, count } => {
                let (element, range) =
                    (self.debug_type(*element), format!("!DISubrange(lowerBound: 0, count: {count})"));
                composite("array_type", format!("baseType: {element}, elements: !{{{range}}}"))
            }
            Shape::Sequence { element, address, count } => {
                let (element, address, count) =
                    (self.debug_type(*element), expression(address), expression(count));
                let range = format!("!DISubrange(lowerBound: 0, count: {count})");
                composite(
                    "array_type",
                    format!("baseType: {element}, dataLocation: {address}, elements: !{{{range}}}"),
                )
            }
        }
    }

    fn member(&mut self, member: &Member, more: &str) -> Node {
        let shift = u64::from(member.shift);
        let (name, ty) = (Escaped(member.name.as_bytes()), self.debug_type(member.ty));
        let size = 8 * self.module.debug.types[member.ty].size - shift;
        let offset = 8 * member.offset + shift;
        let flags = if shift > 0 { ", flags: DIFlagBitField" } else { "" };
        self.metadata.add(format!(
            "!DIDerivedType(tag: DW_TAG_member, name: \"{name}\", baseType: {ty}, size: {size}, offset: {offset}{flags}{more})"
        ))
    }

    fn variant_part(&mut self, tag: &Member, variants: &[Variant]) -> Node {
        let tag = self.member(tag, "");
        let spell = |variant: &Variant| {
            let value = variant.tag.map(|value| format!(", extraData: i64 {value}"));
            self.member(&variant.member, &value.unwrap_or_default())
        };
        let variants = List(variants.iter().map(spell).collect());
        self.metadata.add(format!(
            "!DICompositeType(tag: DW_TAG_variant_part, discriminator: {tag}, elements: {variants})"
        ))
    }
}
