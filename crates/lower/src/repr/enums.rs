//! The representation of enums. The payloads share scalars wherever their bytes overlap.

use std::rc::Rc;

use apus_layout::{Encoding, EnumLayout, Niche, Payloads, TagField};
use apus_lir as lir;
use apus_types::{DeclId, DeclKind, Type, TypeKind};

use super::{Fact, Layouts, MOST_SCALARS, Part, PartKind, Repr, Scalar, Shape};

pub(crate) struct Cases {
    pub encoding: Encoding,
    /// What each case stores.
    pub payloads: Vec<Option<Rc<Repr>>>,
}

impl Cases {
    /// The bytes that tell the cases apart, with what is known of them if they serve nothing else.
    pub fn discriminator(&self) -> Option<Scalar> {
        match self.encoding {
            Encoding::Single => None,
            Encoding::Tag(tag) => {
                let bytes = tag_bytes(tag);
                let count = self.payloads.len() as u64;
                let count = if tag.zero_case == 0 { count } else { count.next_power_of_two() };
                let leaves_values = tag.shift == 0 && count < 1 << bytes.ty.bits();
                Some(Scalar { fact: if leaves_values { Fact::Below(count) } else { Fact::Nothing }, ..bytes })
            }
            Encoding::Niche { niche, .. } => Some(niche_bytes(niche)),
        }
    }

    fn stored(&self) -> impl Iterator<Item = &Rc<Repr>> {
        self.payloads.iter().flatten().filter(|payload| payload.layout.size > 0)
    }

    pub fn has_several_payloads(&self) -> bool {
        self.stored().nth(1).is_some()
    }

    fn scalars(&self) -> Option<Vec<Scalar>> {
        let Some(discriminator) = self.discriminator() else {
            return self.stored().next().map_or(Some(Vec::new()), |only| only.scalars.clone());
        };
        let mut all = Vec::new();
        for payload in self.stored() {
            all.extend(payload.scalars.as_ref()?.iter().map(|scalar| Scalar::new(scalar.offset, scalar.ty)));
        }
        // A pointer that doubles as the niche stays a pointer.
        let is_niche = matches!(self.encoding, Encoding::Niche { .. });
        if !(is_niche && all.contains(&Scalar::pointer(discriminator.offset))) {
            all.push(discriminator);
        }
        all.sort_by_key(|scalar| scalar.offset);

        let mut merged: Vec<Scalar> = Vec::new();
        for scalar in all {
            match merged.last_mut() {
                Some(last) if *last == scalar => {}
                Some(last) if last.overlaps(scalar) => {
                    let size = last.end().max(scalar.end()) - last.offset;
                    if !size.is_power_of_two() || size > lir::Type::I128.bytes().into() {
                        return None;
                    }
                    *last = Scalar::bytes(last.offset, size);
                }
                _ => merged.push(scalar),
            }
        }
        (merged.len() <= MOST_SCALARS).then_some(merged)
    }

    fn parts(&self, ty: Type) -> Vec<Part> {
        let Some(payload) = self.stored().find(|payload| !payload.is_trivial()) else { return Vec::new() };
        match (self.encoding, &payload.parts[..]) {
            (Encoding::Single, parts) => parts.to_vec(),
            // The other cases are extra inhabitants of the only reference, which the runtime passes over.
            (Encoding::Niche { niche, .. }, &[Part { offset, kind }])
                if niche_bytes(niche) == Scalar::bytes(offset, apus_layout::WORD)
                    && !matches!(kind, PartKind::Nested(_)) =>
            {
                let kind = if kind == PartKind::Object { PartKind::MaybeObject } else { kind };
                vec![Part { offset, kind }]
            }
            _ => vec![Part { offset: 0, kind: PartKind::Nested(ty) }],
        }
    }
}

fn tag_bytes(tag: TagField) -> Scalar {
    Scalar::bytes(tag.offset.into(), tag.size.into())
}

fn niche_bytes(niche: Niche) -> Scalar {
    Scalar::bytes(niche.offset.into(), niche.size.into())
}

impl Layouts<'_> {
    pub(super) fn enumeration(&self, ty: Type) -> Repr {
        let (decl, args) = ty.as_nominal().expect("an enum is nominal");
        let count = self.program.enum_cases(decl).len() as u32;
        let payloads: Vec<Option<Rc<Repr>>> = (0..count)
            .map(|case| self.program.stored_payload(ty, case, None).map(|payload| self.repr(payload)))
            .collect();
        let is_generic = !args.is_empty() && self.has_generic_payloads(decl);
        let layouts: Vec<_> =
            payloads.iter().map(|payload| payload.as_ref().map(|repr| &repr.layout)).collect();
        let EnumLayout { layout, encoding } =
            EnumLayout::new(&layouts, if is_generic { Payloads::Generic } else { Payloads::Fixed });
        let cases = Cases { encoding, payloads };
        Repr { ty, layout, scalars: cases.scalars(), parts: cases.parts(ty), shape: Shape::Enum(cases) }
    }

    pub(crate) fn has_generic_payloads(&self, enumeration: DeclId) -> bool {
        self.depends_on_params(self.program.declared_type(enumeration), enumeration)
    }

    /// Whether the layout of `ty` changes with the generic arguments of `declaration`.
    fn depends_on_params(&self, ty: Type, declaration: DeclId) -> bool {
        let environment = Some(declaration);
        let depends = |part: Type| self.depends_on_params(part, declaration);
        match ty.kind() {
            _ if !ty.has_param() => false,
            _ if ty.is_abstract() => !self.program.requires_class(ty, environment),
            TypeKind::Tuple(elements) => elements.iter().any(|element| depends(element.ty)),
            TypeKind::Nominal { decl, .. } => match self.program.decl(*decl).kind {
                DeclKind::Struct => self.program.field_types(ty, environment).into_iter().any(depends),
                DeclKind::Enum => (0..self.program.enum_cases(*decl).len() as u32)
                    .filter_map(|case| self.program.stored_payload(ty, case, environment))
                    .any(depends),
                _ => false,
            },
            _ => false,
        }
    }
}
