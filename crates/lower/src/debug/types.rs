//! Swift's types as a debugger sees them.

use apus_layout::{Encoding, WORD};
use apus_lir::debug::{DebugType, Member, Number, Shape, TypeId, Variant};
use apus_types::{Primitive, Type, TypeKind};
use rustc_hash::FxHashMap;

use crate::context::Context;
use crate::repr::{self, Cases, Field, Repr};

/// A type can lead to ever larger ones. What lies behind a reference is not shown where they nest deeper than this.
const DEEPEST_ARGUMENTS: u32 = 6;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum View {
    /// The debugger works out from the value what it holds: the text of a string, the payload of an enum.
    Computed,
    /// For the elements of arrays, which gdb takes to be all alike.
    Fixed,
}

#[derive(Default)]
pub(crate) struct DebugTypes {
    known: FxHashMap<(Type, View), TypeId>,
    /// Those that have a number and no shape yet.
    pending: Vec<(Type, View, TypeId)>,
}

fn nests_within(ty: Type, depth: u32) -> bool {
    let is_shallow = |inner: Type| depth > 0 && nests_within(inner, depth - 1);
    match ty.kind() {
        TypeKind::Nominal { args, .. } => args.iter().copied().all(is_shallow),
        TypeKind::Tuple(elements) => elements.iter().all(|element| is_shallow(element.ty)),
        TypeKind::Function(function) => {
            is_shallow(function.result) && function.params.iter().all(|param| is_shallow(param.ty))
        }
        TypeKind::Box(inner) | TypeKind::Metatype(inner) => is_shallow(*inner),
        _ => true,
    }
}

impl Context<'_> {
    pub fn debug_type(&mut self, ty: Type) -> TypeId {
        let id = self.type_id(ty, View::Computed);
        while let Some((ty, view, id)) = self.debug_types.pending.pop() {
            self.lir.debug.types[id].shape = self.shape(&self.repr(ty), view);
        }
        id
    }

    pub(super) fn type_id(&mut self, ty: Type, view: View) -> TypeId {
        if let Some(&known) = self.debug_types.known.get(&(ty, view)) {
            return known;
        }
        let id = self.add_type(
            self.program.describe(ty),
            self.repr(ty).layout.stride(),
            Shape::Record(Vec::new()),
        );
        self.debug_types.known.insert((ty, view), id);
        self.debug_types.pending.push((ty, view, id));
        id
    }

    pub(super) fn add_type(&mut self, name: impl Into<String>, size: u64, shape: Shape) -> TypeId {
        self.lir.debug.types.push(DebugType { name: name.into(), size, shape })
    }

    fn shape(&mut self, repr: &Repr, view: View) -> Shape {
        let is_followed = nests_within(repr.ty, DEEPEST_ARGUMENTS);
        if let Some(shape) = is_followed.then(|| self.library_shape(repr, view)).flatten() {
            return shape;
        }
        match &repr.shape {
            repr::Shape::Record(fields) => Shape::Record(self.named_fields(repr.ty, fields, view)),
            &repr::Shape::Array { ref element, count } => {
                Shape::Array { element: self.type_id(element.ty, View::Fixed), count }
            }
            repr::Shape::Enum(cases) => self.enum_shape(repr.ty, cases, view),
            repr::Shape::Leaf | repr::Shape::Existential(_) => self.leaf_shape(repr, is_followed),
        }
    }

    fn leaf_shape(&mut self, repr: &Repr, is_followed: bool) -> Shape {
        let primitive =
            repr.ty.as_nominal().and_then(|(decl, _)| self.program.decl(decl).attributes.primitive);
        match (primitive, repr.ty.kind()) {
            (Some(Primitive::Integer { is_signed: true, .. }), _) => Shape::Number(Number::Signed),
            (Some(Primitive::Integer { .. }), _) => Shape::Number(Number::Unsigned),
            (Some(Primitive::Float { .. }), _) => Shape::Number(Number::Float),
            (Some(Primitive::Bool), _) => Shape::Number(Number::Boolean),
            (Some(_), TypeKind::Nominal { args, .. }) if is_followed => {
                Shape::Pointer(args.first().map(|&pointee| self.type_id(pointee, View::Computed)))
            }
            (None, TypeKind::Nominal { .. } | TypeKind::Box(_)) if is_followed => {
                self.reference_shape(repr.ty)
            }
            (_, &TypeKind::Reference { strong, .. }) if repr.layout.size == WORD => {
                let object = self.program.library_args(strong, "Optional").map_or(strong, |args| args[0]);
                if self.program.is_class(object) {
                    self.reference_shape(object)
                } else {
                    Shape::Pointer(None)
                }
            }
            _ if repr.layout.size == WORD => Shape::Pointer(None),
            _ => {
                let ty = self.add_type("", WORD, Shape::Pointer(None));
                let word = |index| Member::new(format!("word{index}"), index * WORD, ty);
                Shape::Record((0..repr.layout.size / WORD).map(word).collect())
            }
        }
    }

    /// A pointer to an instance of a class, or to a box.
    fn reference_shape(&mut self, ty: Type) -> Shape {
        let lineage: Vec<Type> = match ty.kind() {
            TypeKind::Box(_) => vec![ty],
            _ => std::iter::successors(Some(ty), |&class| self.program.superclass(class, None)).collect(),
        };
        let tail = self.tail_member(ty);
        let fields = |owner| self.named_fields(owner, &self.layouts.cell(owner).fields, View::Computed);
        let shape = Shape::Record(lineage.into_iter().rev().flat_map(fields).chain(tail).collect());
        let name = format!("{} instance", self.program.describe(ty));
        Shape::Pointer(Some(self.add_type(name, self.layouts.cell(ty).size(), shape)))
    }

    pub(super) fn named_fields(&mut self, owner: Type, fields: &[Field], view: View) -> Vec<Member> {
        let program = self.program;
        let name = |index: usize| match owner.kind() {
            TypeKind::Nominal { decl, .. } => {
                program.decl(program.stored_properties(*decl)[index]).name.to_string()
            }
            TypeKind::Tuple(elements) => {
                elements[index].label.map_or_else(|| format!("_{index}"), |it| it.to_string())
            }
            _ => "value".to_owned(),
        };
        let member = |(index, field): (usize, &Field)| {
            Member::new(name(index), field.offset, self.type_id(field.repr.ty, view))
        };
        fields.iter().enumerate().map(member).collect()
    }

    fn enum_shape(&mut self, ty: Type, cases: &Cases, view: View) -> Shape {
        let (decl, _) = ty.as_nominal().expect("an enum is nominal");
        let names: Vec<String> = self
            .program
            .enum_cases(decl)
            .iter()
            .map(|&case| self.program.decl(case).name.to_string())
            .collect();
        let tag_of = |case: usize| match cases.encoding {
            Encoding::Single => None,
            Encoding::Tag(tag) => Some(tag.value(case as u32).into()),
            Encoding::Niche { payload_case, niche } => {
                let position = case - usize::from(case > payload_case as usize);
                (case != payload_case as usize).then(|| u64::from(niche.start) + position as u64)
            }
        };
        let payload = |cx: &mut Self, case: usize| {
            let payload = cases.payloads[case].as_ref().filter(|payload| payload.layout.size > 0)?;
            Some(Member::new(&names[case], 0, cx.type_id(payload.ty, view)))
        };
        let Some(bytes) = cases.discriminator() else {
            return Shape::Record((0..names.len()).filter_map(|case| payload(self, case)).collect());
        };
        let tags = Shape::Enumeration(
            names.iter().enumerate().filter_map(|(case, name)| Some((name.clone(), tag_of(case)?))).collect(),
        );
        if cases.payloads.iter().all(Option::is_none) {
            return tags;
        }
        let shift = if let Encoding::Tag(tag) = cases.encoding { tag.shift } else { 0 };
        let tags = self.add_type(format!("case of {}", self.program.describe(ty)), bytes.size(), tags);
        let tag = Member { shift, ..Member::new("case", bytes.offset, tags) };
        let all = 0..names.len();
        if view == View::Fixed {
            return Shape::Record(
                [tag].into_iter().chain(all.filter_map(|case| payload(self, case))).collect(),
            );
        }
        // A niche names a case only where it does not hold the payload.
        let is_niche = matches!(cases.encoding, Encoding::Niche { .. });
        let variant = |case| {
            let member = payload(self, case).or_else(|| is_niche.then(|| tag.clone()))?;
            Some(Variant { tag: tag_of(case), member })
        };
        let variants = all.filter_map(variant).collect();
        if !is_niche {
            return Shape::Variants { tag, variants };
        }
        let bits = self.add_type("bits", bytes.size(), Shape::Number(Number::Unsigned));
        Shape::Variants { tag: Member::new("_bits", bytes.offset, bits), variants }
    }
}
