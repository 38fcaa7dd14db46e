//! What `--type` shows: a type's bytes, what copying it costs, and its tables.

use apus_layout::object::HEADER_SIZE;
use apus_layout::{BUFFER_SIZE, WORD};
use apus_sil::{Callee, Function, Instance, Symbol, Table};
use apus_types::{DeclId, DeclKind, Type, TypeKind};
use rustc_hash::FxHashSet;

use crate::Build;
use crate::reasons::member_name;

pub struct TypeDrawing {
    pub name: String,
    /// Sentences about its size, its copies and existentials.
    pub facts: Vec<String>,
    /// In order of offset. Those of an enum overlap.
    pub segments: Vec<Segment>,
    pub size: u64,
    pub tables: Vec<TableDrawing>,
}

pub struct Segment {
    pub offset: u64,
    pub size: u64,
    pub label: String,
    pub kind: SegmentKind,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum SegmentKind {
    Plain,
    /// Holds references that a copy retains.
    Counted,
    Padding,
    /// Belongs to the runtime, not to the program.
    Overhead,
}

pub struct TableDrawing {
    pub title: String,
    /// Each member that the program calls through it, with the function that runs.
    pub entries: Vec<(String, String)>,
}

impl SegmentKind {
    pub(crate) fn name(self) -> &'static str {
        match self {
            SegmentKind::Plain => "plain",
            SegmentKind::Counted => "counted",
            SegmentKind::Padding => "padding",
            SegmentKind::Overhead => "overhead",
        }
    }
}

impl Build<'_> {
    /// The user's types, the instances of the generic ones that the program uses, and their existentials.
    pub fn own_types(&self) -> Vec<Type> {
        let program = self.program;
        let is_own = |ty: &Type| match ty.kind() {
            TypeKind::Nominal { decl, .. } => !program.is_library(*decl),
            TypeKind::Existential(existential) => {
                existential.protocols.iter().any(|&it| !program.is_library(it))
            }
            _ => false,
        };
        self.known_types().into_iter().filter(is_own).collect()
    }

    /// `Pair` names every instance of a generic type, `Pair<Int>` one of them, and `Shape` or `any Shape` an existential.
    pub fn types_named(&self, name: &str) -> Vec<Type> {
        let squeeze = |text: &str| text.strip_prefix("any ").unwrap_or(text).replace(' ', "");
        let wanted = squeeze(name);
        let is_named = |ty: &Type| {
            squeeze(&self.program.describe(*ty)) == wanted
                || ty.as_nominal().is_some_and(|(decl, _)| self.program.decl(decl).name == wanted)
        };
        self.known_types().into_iter().filter(is_named).collect()
    }

    fn known_types(&self) -> Vec<Type> {
        let program = self.program;
        let is_plain = |&decl: &DeclId| program.signature(decl).params.is_empty();
        let declared =
            program.user_types().into_iter().filter(is_plain).map(|decl| program.declared_type(decl));
        let values = self
            .module
            .live_functions()
            .flat_map(|(_, function)| function.values.values())
            .map(|value| value.ty);
        let mut seen = FxHashSet::default();
        declared.chain(values).filter(|&ty| ty.is_concrete() && seen.insert(ty)).collect()
    }

    pub fn draw(&self, ty: Type) -> TypeDrawing {
        let program = self.program;
        let (anatomy, layout) = (self.layouts.anatomy(ty), self.layouts.of(ty));
        let is_class = program.is_class(ty);
        let mut segments = self.overhead(ty, layout.size);
        for (member, name) in anatomy.members.iter().zip(self.member_names(ty)) {
            let kind = if member.references > 0 { SegmentKind::Counted } else { SegmentKind::Plain };
            let label = format!("{name}: {}", program.describe(member.ty));
            segments.push(Segment { offset: member.offset, size: member.size, label, kind });
        }
        let is_enum =
            ty.as_nominal().is_some_and(|(decl, _)| matches!(program.decl(decl).kind, DeclKind::Enum));
        let size = if is_class { anatomy.size } else { layout.stride() };
        let covered = segments.iter().map(|segment| segment.offset + segment.size).max().unwrap_or(0);
        if covered < anatomy.size {
            let (label, kind) =
                if is_enum { ("case", SegmentKind::Overhead) } else { ("value", SegmentKind::Plain) };
            segments.push(Segment {
                offset: covered,
                size: anatomy.size - covered,
                label: label.to_owned(),
                kind,
            });
        }

        let mut facts = vec![match is_class {
            true => format!("An instance takes {} bytes on the heap, and a reference {WORD}.", anatomy.size),
            false => {
                format!("Size {}, stride {}, alignment {}.", layout.size, layout.stride(), layout.alignment)
            }
        }];
        facts.push(match anatomy.references {
            0 => "A copy retains nothing.".to_owned(),
            1 => "A copy retains 1 reference.".to_owned(),
            count => format!("A copy retains {}{count} references.", if is_enum { "up to " } else { "" }),
        });
        if ty.as_existential().is_none() {
            let place = if anatomy.fits_in_existential { "inline" } else { "boxed on the heap" };
            facts.push(format!("In an existential it is {place}: the buffer holds {BUFFER_SIZE} bytes."));
        }
        TypeDrawing {
            name: program.describe(ty),
            facts,
            segments: with_padding(segments, size),
            size,
            tables: self.tables(ty),
        }
    }

    /// The header of an object, or the words of an existential.
    fn overhead(&self, ty: Type, size: u64) -> Vec<Segment> {
        let mut parts: Vec<(u64, String, SegmentKind)> = Vec::new();
        match ty.as_existential() {
            _ if self.program.is_class(ty) => {
                parts.push((HEADER_SIZE, "reference count and type".to_owned(), SegmentKind::Overhead))
            }
            Some(_) if ty == self.program.any_error() => {
                parts.push((size, "box".to_owned(), SegmentKind::Counted))
            }
            Some(existential) => {
                if existential.is_class_bound {
                    parts.push((WORD, "object".to_owned(), SegmentKind::Counted));
                } else {
                    parts.push((BUFFER_SIZE, "the value, or its box".to_owned(), SegmentKind::Counted));
                    parts.push((WORD, "type metadata".to_owned(), SegmentKind::Overhead));
                }
                let table = |&protocol| {
                    (
                        WORD,
                        format!("witness table of {}", self.program.decl(protocol).name),
                        SegmentKind::Overhead,
                    )
                };
                parts.extend(existential.protocols.iter().map(table));
            }
            None => {}
        }
        let mut end = 0;
        let place = |(size, label, kind)| {
            end += size;
            Segment { offset: end - size, size, label, kind }
        };
        parts.into_iter().map(place).collect()
    }

    /// In the order of `Anatomy::members`.
    fn member_names(&self, ty: Type) -> Vec<String> {
        let program = self.program;
        if let Some(elements) = ty.as_tuple() {
            return (0..)
                .zip(elements)
                .map(|(index, it)| it.label.map_or(index.to_string(), |label| label.to_string()))
                .collect();
        }
        let mut nominals: Vec<DeclId> =
            program.ancestors(ty, None).filter_map(Type::as_nominal).map(|(decl, _)| decl).collect();
        nominals.reverse();
        let members = |&decl: &DeclId| {
            let cases = program.enum_cases(decl).iter().filter(|&&case| program.payload_type(case).is_some());
            program.stored_properties(decl).iter().chain(cases)
        };
        nominals.iter().flat_map(members).map(|&member| program.decl(member).name.to_string()).collect()
    }

    fn tables(&self, ty: Type) -> Vec<TableDrawing> {
        let mut tables: Vec<TableDrawing> = Vec::new();
        for slot in self.module.slots.values() {
            let Some(function) = slot.entries.get(&ty).and_then(|&id| self.module.functions[id].as_ref())
            else {
                continue;
            };
            let title = match slot.table {
                Table::Class(_) => "vtable".to_owned(),
                Table::Protocol(protocol) => {
                    format!("witness table for {}", self.program.decl(protocol).name)
                }
                Table::Metadata | Table::Shared => continue,
            };
            let position = tables.iter().position(|table| table.title == title).unwrap_or_else(|| {
                tables.push(TableDrawing { title, entries: Vec::new() });
                tables.len() - 1
            });
            tables[position].entries.push((member_name(slot), self.implementation(function).name.clone()));
        }
        tables
    }

    /// An entry that the compiler has made up only unwraps its operands and calls the real one.
    fn implementation<'f>(&'f self, entry: &'f Function) -> &'f Function {
        let is_written = matches!(entry.origin, Some(Instance { symbol: Symbol::Decl(..), .. }));
        let callee = entry.callees().find_map(|callee| match callee {
            &Callee::Function(id) if !is_written => self.module.functions[id].as_ref(),
            _ => None,
        });
        callee.filter(|callee| callee.name != entry.name).map_or(entry, |callee| self.implementation(callee))
    }
}

fn with_padding(segments: Vec<Segment>, size: u64) -> Vec<Segment> {
    let padding = |offset, end: u64| Segment {
        offset,
        size: end - offset,
        label: "padding".to_owned(),
        kind: SegmentKind::Padding,
    };
    let (mut all, mut end) = (Vec::new(), 0);
    for segment in segments {
        all.extend((end < segment.offset).then(|| padding(end, segment.offset)));
        end = end.max(segment.offset + segment.size);
        all.push(segment);
    }
    all.extend((end < size).then(|| padding(end, size)));
    all
}
