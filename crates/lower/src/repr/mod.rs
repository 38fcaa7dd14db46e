//! How each concrete type is represented: its layout, its scalars and the references that it owns.

mod enums;
mod existentials;
mod objects;

use std::cell::RefCell;
use std::rc::Rc;

use apus_layout::{Layout, RecordLayout, WORD};
use apus_lir as lir;
use apus_source::{Diagnostic, Span};
use apus_types::{DeclKind, Primitive, Program, Reference, Type, TypeKind};
use rustc_hash::FxHashMap;

pub(crate) use enums::Cases;
pub(crate) use existentials::Container;
pub(crate) use objects::Cell;

/// A value of more scalars stays in memory.
const MOST_SCALARS: usize = 8;
/// A record lists the parts of a field that has at most this many, so that nesting cannot multiply the list.
const MOST_FLATTENED_PARTS: usize = 8;

/// The size of the largest value. A frame with a few of them is still within what a back end can address.
const MOST_MEBIBYTES: u64 = 64;
const MOST_BYTES: u64 = MOST_MEBIBYTES << 20;

/// The representations of the types asked about so far.
pub struct Layouts<'p> {
    pub(crate) program: &'p dyn Program,
    reprs: RefCell<FxHashMap<Type, Rc<Repr>>>,
    cells: RefCell<FxHashMap<Type, Rc<Cell>>>,
}

pub(crate) struct Repr {
    pub ty: Type,
    pub layout: Layout,
    /// In order of offset. `None` if values stay in memory.
    pub scalars: Option<Vec<Scalar>>,
    /// What a copy retains, in order. Empty for a trivial type.
    pub parts: Vec<Part>,
    pub shape: Shape,
}

pub(crate) enum Shape {
    Leaf,
    Record(Vec<Field>),
    Array { element: Rc<Repr>, count: u64 },
    Enum(Cases),
    Existential(Container),
}

#[derive(Clone)]
pub(crate) struct Field {
    pub offset: u64,
    pub repr: Rc<Repr>,
}

/// Bytes of a value that one register holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Scalar {
    pub offset: u64,
    pub ty: lir::Type,
    pub fact: Fact,
}

/// What holds for a scalar in every value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fact {
    Nothing,
    NonNull,
    Below(u64),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Part {
    pub offset: u64,
    pub kind: PartKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum PartKind {
    Object,
    /// An object, an extra inhabitant or a tagged immediate.
    MaybeObject,
    /// A weak or unowned reference, or an extra inhabitant.
    Weak,
    /// A value that its type's helper functions retain and release.
    Nested(Type),
}

impl<'p> Layouts<'p> {
    pub fn new(program: &'p dyn Program) -> Layouts<'p> {
        Layouts { program, reprs: RefCell::default(), cells: RefCell::default() }
    }

    /// The size, stride and alignment of a concrete type.
    pub fn of(&self, ty: Type) -> Layout {
        self.repr(ty).layout.clone()
    }

    pub(crate) fn repr(&self, ty: Type) -> Rc<Repr> {
        if let Some(known) = self.reprs.borrow().get(&ty) {
            return Rc::clone(known);
        }
        let mut repr = self.compute(ty);
        if repr.layout.size > MOST_BYTES {
            self.report_too_large(ty);
            repr.layout.size = MOST_BYTES;
        }
        let repr = Rc::new(repr);
        self.reprs.borrow_mut().insert(ty, Rc::clone(&repr));
        repr
    }

    /// What holds such a value is too large as well, so only the first is reported.
    fn report_too_large(&self, ty: Type) {
        let program = self.program;
        let own = ty.as_nominal().map(|(decl, _)| decl).filter(|&decl| !program.is_library(decl));
        if !program.diagnostics().has_errors() {
            let message = format!(
                "'{}' is too large: a value may take at most {MOST_MEBIBYTES} MiB",
                program.describe(ty).replace("_FixedArray", "InlineArray")
            );
            let error = Diagnostic::error(own.map_or(Span::NONE, |decl| program.decl(decl).span), message);
            program.diagnostics().report(error.with_help("keep its contents in an 'Array'"));
        }
    }

    fn compute(&self, ty: Type) -> Repr {
        match ty.kind() {
            TypeKind::Nominal { decl, .. } => {
                let decl = self.program.decl(*decl);
                match (&decl.kind, decl.attributes.primitive) {
                    (_, Some(primitive)) => Repr::primitive(ty, primitive),
                    (DeclKind::Class, _) => Repr::word(ty, Layout::reference()).owning(0, PartKind::Object),
                    (DeclKind::Enum, _) => self.enumeration(ty),
                    _ if decl.attributes.is_fixed_array => self.fixed_array(ty),
                    _ if decl.attributes.is_vector => {
                        let record = self.record(ty);
                        Repr { layout: record.layout.as_vector(), ..record }
                    }
                    _ => self.record(ty),
                }
            }
            TypeKind::Tuple(_) => self.record(ty),
            TypeKind::Function(function) if function.is_c => Repr::word(ty, Layout::unsafe_pointer()),
            TypeKind::Function(_) => {
                let scalars = vec![Scalar::non_null(0), Scalar::pointer(WORD)];
                Repr::leaf(ty, Layout::function(), scalars).owning(WORD, PartKind::MaybeObject)
            }
            TypeKind::Metatype(instance) if self.program.has_dynamic_metatype(*instance) => {
                Repr::word(ty, Layout::reference())
            }
            // Generic arguments have metadata, whether or not they are the types of values.
            TypeKind::Metatype(_) | TypeKind::Integer(_) | TypeKind::Pack(_) => {
                Repr::leaf(ty, Layout::empty(), Vec::new())
            }
            TypeKind::Existential(_) | TypeKind::ExistentialMetatype(_) => self.existential(ty),
            TypeKind::Box(_) => Repr::word(ty, Layout::reference()).owning(0, PartKind::Object),
            TypeKind::Reference { kind, strong } => self.reference(ty, *kind, *strong),
            TypeKind::Token => Repr::word(ty, Layout::unsafe_pointer()),
            _ => panic!("`{}` has no layout", self.program.describe(ty)),
        }
    }

    fn record(&self, ty: Type) -> Repr {
        let (layout, fields) = self.place_fields(Layout::empty(), self.program.field_types(ty, None));
        let scalars = record_scalars(&fields);
        Repr { ty, layout, scalars, parts: record_parts(&fields), shape: Shape::Record(fields) }
    }

    /// Stays in memory, where an index can reach its elements.
    fn fixed_array(&self, ty: Type) -> Repr {
        let arguments = ty.as_nominal().map_or(&[][..], |(_, arguments)| arguments);
        let TypeKind::Integer(count) = *arguments[0].kind() else { panic!("{ty:?} has no count") };
        let (element, count) = (self.repr(arguments[1]), (count.max(0) as u64).min(MOST_BYTES + 1));
        let (layout, is_trivial) = (element.layout.repeated(count), element.is_trivial() || count == 0);
        let scalars = (count == 0).then(Vec::new);
        let repr = Repr { ty, layout, scalars, parts: Vec::new(), shape: Shape::Array { element, count } };
        if is_trivial { repr } else { repr.owning(0, PartKind::Nested(ty)) }
    }

    fn place_fields(&self, prefix: Layout, types: impl IntoIterator<Item = Type>) -> (Layout, Vec<Field>) {
        let reprs: Vec<Rc<Repr>> = types.into_iter().map(|ty| self.repr(ty)).collect();
        let record = RecordLayout::after(prefix, reprs.iter().map(|repr| &repr.layout));
        let fields = record.offsets.into_iter().zip(reprs).map(|(offset, repr)| Field { offset, repr });
        (record.layout, fields.collect())
    }

    /// Has the bits of the strong reference: the object, then any witness tables.
    fn reference(&self, ty: Type, kind: Reference, strong: Type) -> Repr {
        let strong = self.repr(strong);
        let words = strong.layout.size / WORD;
        let layout = match kind {
            Reference::Weak => Layout::weak(words as u32 - 1),
            _ => strong.layout.clone(),
        };
        let repr = Repr::leaf(ty, layout, (0..words).map(|word| Scalar::pointer(word * WORD)).collect());
        if kind == Reference::Unmanaged { repr } else { repr.owning(0, PartKind::Weak) }
    }
}

fn record_scalars(fields: &[Field]) -> Option<Vec<Scalar>> {
    let mut scalars = Vec::new();
    for field in fields {
        let inner = field.repr.scalars.as_ref()?;
        scalars.extend(inner.iter().map(|scalar| scalar.moved(field.offset)));
    }
    (scalars.len() <= MOST_SCALARS).then_some(scalars)
}

fn record_parts(fields: &[Field]) -> Vec<Part> {
    let mut parts = Vec::new();
    for Field { offset, repr } in fields {
        if repr.parts.len() > MOST_FLATTENED_PARTS {
            parts.push(Part { offset: *offset, kind: PartKind::Nested(repr.ty) });
        } else {
            parts.extend(repr.parts.iter().map(|part| Part { offset: offset + part.offset, ..*part }));
        }
    }
    parts
}

impl Repr {
    fn leaf(ty: Type, layout: Layout, scalars: Vec<Scalar>) -> Repr {
        Repr { ty, layout, scalars: Some(scalars), parts: Vec::new(), shape: Shape::Leaf }
    }

    /// One pointer that is never null.
    fn word(ty: Type, layout: Layout) -> Repr {
        Repr::leaf(ty, layout, vec![Scalar::non_null(0)])
    }

    fn primitive(ty: Type, primitive: Primitive) -> Repr {
        let number =
            |scalar: lir::Type| Repr::leaf(ty, Layout::scalar(scalar.bytes()), vec![Scalar::new(0, scalar)]);
        match primitive {
            Primitive::Integer { bits, .. } => number(lir::Type::Int(bits)),
            Primitive::Float { bits: 16 } => number(lir::Type::F16),
            Primitive::Float { bits: 32 } => number(lir::Type::F32),
            Primitive::Float { .. } => number(lir::Type::F64),
            Primitive::Bool => Repr::leaf(ty, Layout::bool(), vec![Scalar::new(0, lir::Type::I1)]),
            Primitive::Pointer => Repr::word(ty, Layout::unsafe_pointer()),
            Primitive::TaggedObject => {
                Repr::word(ty, Layout::tagged_object()).owning(0, PartKind::MaybeObject)
            }
        }
    }

    fn owning(self, offset: u64, kind: PartKind) -> Repr {
        Repr { parts: vec![Part { offset, kind }], ..self }
    }

    pub fn is_trivial(&self) -> bool {
        self.parts.is_empty()
    }

    /// That of a primitive.
    pub fn scalar_type(&self) -> lir::Type {
        match self.scalars.as_deref() {
            Some([only]) => only.ty,
            _ => panic!("{:?} is not a primitive", self.ty),
        }
    }

    /// Those of a struct or a tuple.
    pub fn fields(&self) -> &[Field] {
        match &self.shape {
            Shape::Record(fields) => fields,
            _ => &[],
        }
    }

    pub fn cases(&self) -> &Cases {
        match &self.shape {
            Shape::Enum(cases) => cases,
            _ => panic!("{:?} is not an enum", self.ty),
        }
    }

    pub fn container(&self) -> Option<Container> {
        match self.shape {
            Shape::Existential(container) => Some(container),
            _ => None,
        }
    }
}

impl Scalar {
    pub const fn new(offset: u64, ty: lir::Type) -> Scalar {
        Scalar { offset, ty, fact: Fact::Nothing }
    }

    pub const fn pointer(offset: u64) -> Scalar {
        Scalar::new(offset, lir::Type::Ptr)
    }

    pub const fn non_null(offset: u64) -> Scalar {
        Scalar { fact: Fact::NonNull, ..Scalar::pointer(offset) }
    }

    /// The unsigned integer of `size` bytes.
    pub const fn bytes(offset: u64, size: u64) -> Scalar {
        Scalar::new(offset, lir::Type::Int((size * 8) as u8))
    }

    pub fn moved(self, by: u64) -> Scalar {
        Scalar { offset: self.offset + by, ..self }
    }

    pub fn size(self) -> u64 {
        self.ty.bytes().into()
    }

    pub fn end(self) -> u64 {
        self.offset + self.size()
    }

    pub fn overlaps(self, other: Scalar) -> bool {
        self.offset < other.end() && other.offset < self.end()
    }
}
