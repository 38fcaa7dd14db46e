//! Splits the elements of a long array literal into the code that they share and the constants in which they differ.
//!
//! ```text
//! [P(x: 1, y: nil), P(x: 2, y: "b"), ...]    =>    P(x: <Int>, y: nil | <String>)    with    1 0 2 1 ...,  "b" ...
//! ```
//!
//! The data is in the order of evaluation. Where a position has several forms, a `UInt32` chooses one; another
//! comes before the elements of an inner array, and counts them.

use apus_sil::Op;
use apus_source::Name;
use apus_types::tree::{Argument, Body, Dispatch, ExprId, ExprKind, LocalId};
use apus_types::{DeclId, Primitive, Type, Types};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Emitter;
use crate::facts::written_argument;

/// A table pays if each form stands for this many expressions on average.
const LEAST_SHARING: usize = 4;

pub(super) struct Table {
    pub template: Template,
    pub bytes: Vec<u8>,
    pub strings: Vec<Name>,
}

/// The element, or an operand of one of the forms at another position.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Position(usize);

impl Position {
    pub const ROW: Position = Position(0);
}

pub(super) struct Form {
    /// The first expression of this form.
    pub model: ExprId,
    /// All the elements of an array have one position.
    pub operands: Vec<Position>,
}

pub(super) struct Template {
    forms: Vec<Vec<Form>>,
    is_only_constants: bool,
}

impl Template {
    pub fn forms(&self, position: Position) -> &[Form] {
        &self.forms[position.0]
    }

    /// Whether the bytes are the elements themselves.
    pub fn is_only_constants(&self) -> bool {
        self.is_only_constants
    }
}

/// With the types of an expression and its operands, this decides its code.
#[derive(PartialEq, Eq, Hash)]
enum Operation {
    Constant,
    Local(LocalId),
    /// It has the receiver's type, and tells which arguments are written.
    Use(DeclId, Types, Option<Type>, SmallVec<[bool; 8]>),
    Other(std::mem::Discriminant<ExprKind>),
}

enum Datum {
    Choice(Position, u32),
    Count(u32),
    /// With its size in bytes.
    Constant(u128, u8),
    String(Name),
}

#[derive(Default)]
struct Builder {
    forms: Vec<Vec<Form>>,
    choices: FxHashMap<(Position, Operation, Types), u32>,
    data: Vec<Datum>,
    expressions: usize,
}

/// In the order of evaluation. A receiver that only names a type is not one.
pub(super) fn operands_of(body: &Body, kind: &ExprKind) -> SmallVec<[ExprId; 4]> {
    match kind {
        ExprKind::Tuple(elements) => SmallVec::from_slice(elements),
        &(ExprKind::Some(value) | ExprKind::Erase(value) | ExprKind::Reinterpret(value)) => {
            SmallVec::from_slice(&[value])
        }
        ExprKind::Call(used) | ExprKind::Storage(used) => {
            let receiver = used.receiver.filter(|&it| !matches!(body.exprs[it].kind, ExprKind::Metatype));
            receiver.into_iter().chain(used.arguments.iter().filter_map(written_argument)).collect()
        }
        _ => SmallVec::new(),
    }
}

impl Emitter<'_> {
    /// Whether it is made of constants, variables and plain calls, each of which is evaluated exactly once.
    pub(super) fn fits_in_table(&self, id: ExprId) -> bool {
        let (kind, ty) = (&self.body.exprs[id].kind, self.expr_type(id));
        let operands = operands_of(self.body, kind);
        let fits = match kind {
            ExprKind::Integer { .. } | ExprKind::Float(_) | ExprKind::Bool(_) => {
                return self.constant_datum(id).is_some();
            }
            ExprKind::String(_) | ExprKind::Nil | ExprKind::Metatype => return true,
            ExprKind::Array(elements) => return elements.iter().all(|&it| self.fits_in_table(it)),
            ExprKind::Local(_) | ExprKind::Tuple(_) | ExprKind::Some(_) => true,
            ExprKind::Erase(_) | ExprKind::Reinterpret(_) => true,
            ExprKind::Storage(used) => operands.is_empty() && used.dispatch == Dispatch::Ordinary,
            ExprKind::Call(used) => {
                let has_instance = used.receiver.is_some_and(|it| operands.first() == Some(&it));
                used.dispatch == Dispatch::Ordinary
                    && used.opened.is_empty()
                    && !self.program.decl(used.decl).attributes.is_builtin
                    && !(has_instance && self.is_constructor(used.decl))
                    && apus_types::walk::inout_operands(self.program, kind).is_empty()
            }
            _ => false,
        };
        fits && self.is_copyable(ty) && operands.into_iter().all(|it| self.fits_in_table(it))
    }

    fn constant_datum(&self, id: ExprId) -> Option<Datum> {
        let ty = self.expr_type(id);
        Some(match (self.constant_op(&self.body.exprs[id].kind, ty)?, self.program.primitive(ty)?) {
            (Op::Integer(value), Primitive::Integer { bits, .. }) => Datum::Constant(value as u128, bits / 8),
            (Op::Integer(value), Primitive::Bool) => Datum::Constant(value as u128, 1),
            (Op::Float(bits), Primitive::Float { bits: 64 }) => Datum::Constant(bits.into(), 8),
            (Op::Float(bits), Primitive::Float { bits: 32 }) => {
                Datum::Constant((f64::from_bits(bits) as f32).to_bits().into(), 4)
            }
            _ => return None,
        })
    }

    /// `None` if they have too little in common. Each of `rows` fits in a table.
    pub(super) fn tabulate(&self, rows: &[ExprId]) -> Option<Table> {
        let mut builder = Builder { forms: vec![Vec::new()], ..Builder::default() };
        rows.iter().for_each(|&row| self.enter(row, Position::ROW, &mut builder));
        let Builder { forms, choices, data, expressions } = builder;
        if choices.len() * LEAST_SHARING > expressions {
            return None;
        }
        let (mut bytes, mut strings) = (Vec::new(), Vec::new());
        for datum in data {
            match datum {
                Datum::Choice(position, _) if forms[position.0].len() == 1 => {}
                Datum::Choice(_, number) | Datum::Count(number) => bytes.extend(number.to_le_bytes()),
                Datum::Constant(bits, size) => bytes.extend(&bits.to_le_bytes()[..size.into()]),
                Datum::String(text) => strings.push(text),
            }
        }
        let is_only_constants = choices.keys().all(|key| key.1 == Operation::Constant);
        Some(Table { template: Template { forms, is_only_constants }, bytes, strings })
    }

    fn enter(&self, id: ExprId, position: Position, builder: &mut Builder) {
        let kind = &self.body.exprs[id].kind;
        let (operands, constant) = (operands_of(self.body, kind), self.constant_datum(id));
        let operation = match kind {
            _ if constant.is_some() => Operation::Constant,
            &ExprKind::Local(local) => Operation::Local(local),
            ExprKind::Call(used) | ExprKind::Storage(used) => Operation::Use(
                used.decl,
                used.generic_args.clone(),
                used.receiver.map(|receiver| self.expr_type(receiver)),
                used.arguments.iter().map(|argument| !matches!(argument, Argument::Default)).collect(),
            ),
            _ => Operation::Other(std::mem::discriminant(kind)),
        };
        let types = [id].iter().chain(&operands).map(|&it| self.expr_type(it)).collect();
        let forms = &mut builder.forms;
        let choice = *builder.choices.entry((position, operation, types)).or_insert_with(|| {
            let count = if matches!(kind, ExprKind::Array(_)) { 1 } else { operands.len() };
            let fresh = forms.len()..forms.len() + count;
            forms.resize_with(fresh.end, Vec::new);
            forms[position.0].push(Form { model: id, operands: fresh.map(Position).collect() });
            forms[position.0].len() as u32 - 1
        });
        builder.expressions += 1;
        builder.data.push(Datum::Choice(position, choice));
        let inner =
            |builder: &Builder, index: usize| builder.forms[position.0][choice as usize].operands[index];
        match kind {
            &ExprKind::String(text) => builder.data.push(Datum::String(text)),
            ExprKind::Array(elements) => {
                builder.data.push(Datum::Count(elements.len() as u32));
                elements.iter().for_each(|&element| self.enter(element, inner(builder, 0), builder));
            }
            _ => builder.data.extend(constant),
        }
        for (index, operand) in operands.into_iter().enumerate() {
            self.enter(operand, inner(builder, index), builder);
        }
    }
}
