//! Whether the cases of a `switch` cover every value, after Maranget's "Warnings for pattern matching".
//!
//! The patterns are the rows of a matrix. If some constructor of the first column's type heads no row, only
//! the rows that start with a wildcard can cover it, and they decide. Otherwise the rows are dealt out by
//! constructor, and each pile is checked with the constructor's fields as new columns:
//!
//! ```text
//! (.some(true), _)      .some:  true  _        .some, false:  true     =>  (.some(false), false)
//! (_, true)                     _     true
//! (.none, _)
//! ```

use apus_source::{Diagnostic, Span};
use apus_types::tree::{Case, ExprId, PatternId, PatternKind};
use apus_types::{DeclId, Existential, Type};

use super::Checked;

/// How many patterns may be looked at for one `switch`. The problem is NP-hard.
const MOST_STEPS: usize = 100_000_000;

/// The first column is last. `None` is a wildcard.
type Row = Vec<Option<PatternId>>;

/// One way to make a value of a column's type.
#[derive(Clone, Copy)]
enum Constructor {
    Tuple(usize),
    Bool(bool),
    Case(DeclId),
}

pub(super) fn check_switch(checked: Checked<'_>, subject: ExprId, cases: &[Case], span: Span) {
    let ty = checked.body.exprs[subject].ty;
    let unguarded = cases.iter().flat_map(|case| &case.alternatives).filter(|(_, guard)| guard.is_none());
    let rows = unguarded.filter(|&&(pattern, _)| checked.is_decidable(pattern));
    let rows: Vec<Row> = rows.map(|&(pattern, _)| vec![checked.refutable(pattern)]).collect();
    if checked.is_empty_type(ty) {
        return;
    }
    let mut steps = 0;
    let error = match checked.uncovered(rows, 1, &mut steps).map(|missing| missing.concat()).as_deref() {
        None if steps <= MOST_STEPS => return,
        None => Diagnostic::error(
            span,
            format!("it takes more than {MOST_STEPS} steps to tell whether this switch covers every value"),
        )
        .with_help("add a 'default' case"),
        Some("_") => Diagnostic::error(span, "this switch does not cover every value")
            .with_help("add a 'default' case"),
        Some(example) => Diagnostic::error(span, format!("this switch does not cover '{example}'"))
            .with_help(format!("add 'case {example}:' or a 'default' case")),
    };
    checked.program.diagnostics().report(error);
}

impl Checked<'_> {
    /// Values for the columns, as text and with the first column last, that no row matches.
    /// It finds none once `steps` is past its limit.
    fn uncovered(self, rows: Vec<Row>, width: usize, steps: &mut usize) -> Option<Vec<String>> {
        if rows.is_empty() {
            return Some(vec!["_".to_owned(); width]);
        }
        *steps += rows.len() * width;
        if *steps > MOST_STEPS || rows.iter().any(|row| row.iter().all(Option::is_none)) {
            return None;
        }
        let head = rows.iter().find_map(|row| row[width - 1]);
        let constructors = head.map_or_else(Vec::new, |pattern| self.constructors(pattern));
        let mut piles: Vec<Vec<Row>> = vec![Vec::new(); constructors.len()];
        let mut wildcards = Vec::new();
        for mut row in rows {
            match row.pop().flatten() {
                Some(pattern) => piles[self.push_fields(pattern, &mut row)].push(row),
                None => wildcards.push(row),
            }
        }
        let column_type = head.map(|pattern| self.body.patterns[pattern].ty);
        let mut possible: Vec<(Constructor, Vec<Row>)> = constructors.into_iter().zip(piles).collect();
        possible
            .retain(|(constructor, pile)| !pile.is_empty() || self.is_possible(*constructor, column_type));
        let absent = possible.iter().find(|(_, pile)| pile.is_empty()).map(|&(constructor, _)| constructor);
        if head.is_none() || absent.is_some() {
            let mut missing = self.uncovered(wildcards, width - 1, steps)?;
            let example = |constructor| self.text(constructor, vec!["_".to_owned(); self.arity(constructor)]);
            missing.push(absent.map_or_else(|| "_".to_owned(), example));
            return Some(missing);
        }
        possible.into_iter().find_map(|(constructor, mut pile)| {
            let inner_width = width - 1 + self.arity(constructor);
            pile.extend(wildcards.iter().cloned().map(|mut row: Row| {
                row.resize(inner_width, None);
                row
            }));
            let mut missing = self.uncovered(pile, inner_width, steps)?;
            let fields = missing.drain(width - 1..).rev().collect();
            missing.push(self.text(constructor, fields));
            Some(missing)
        })
    }

    /// Whether its constructors alone say what the pattern matches.
    fn is_decidable(self, id: PatternId) -> bool {
        let pattern = &self.body.patterns[id];
        match &pattern.kind {
            PatternKind::Test { .. } => false,
            PatternKind::Tuple(elements) => elements.iter().all(|&element| self.is_decidable(element)),
            PatternKind::Case { payload, .. } => payload.is_none_or(|payload| self.is_decidable(payload)),
            &PatternKind::Cast(inner) => {
                self.always_casts(pattern.ty, self.body.patterns[inner].ty) && self.refutable(inner).is_none()
            }
            _ => true,
        }
    }

    fn always_casts(self, from: Type, to: Type) -> bool {
        let program = self.program;
        let conforms = |&protocol: &DeclId| from.is_concrete() && program.conforms(from, protocol, None);
        let is_plain = |bound: &&Existential| !bound.is_class_bound && bound.constraints.is_empty();
        to.as_existential().filter(is_plain).is_some_and(|bound| bound.protocols.iter().all(conforms))
            || program.ancestors(from, None).any(|ancestor| ancestor == to)
    }

    /// The pattern, unless it matches as a wildcard does.
    fn refutable(self, pattern: PatternId) -> Option<PatternId> {
        match &self.body.patterns[pattern].kind {
            PatternKind::Wildcard | PatternKind::Bind(_) | PatternKind::BindGlobal(_) => None,
            PatternKind::Tuple(elements)
                if elements.iter().all(|&element| self.refutable(element).is_none()) =>
            {
                None
            }
            &PatternKind::Cast(inner) => self.refutable(inner),
            _ => Some(pattern),
        }
    }

    /// All those of the pattern's type.
    fn constructors(self, pattern: PatternId) -> Vec<Constructor> {
        match &self.body.patterns[pattern].kind {
            PatternKind::Tuple(elements) => vec![Constructor::Tuple(elements.len())],
            &PatternKind::Case { case, .. } => {
                let cases = self.program.owner(case).map_or(&[][..], |owner| self.program.enum_cases(owner));
                cases.iter().copied().map(Constructor::Case).collect()
            }
            _ => vec![Constructor::Bool(false), Constructor::Bool(true)],
        }
    }

    /// Adds the pattern's fields to the row, and returns the position of its constructor.
    fn push_fields(self, pattern: PatternId, row: &mut Row) -> usize {
        match &self.body.patterns[pattern].kind {
            PatternKind::Tuple(elements) => {
                row.extend(elements.iter().rev().map(|&element| self.refutable(element)));
                0
            }
            &PatternKind::Case { case, payload } => {
                if self.arity(Constructor::Case(case)) > 0 {
                    row.push(payload.and_then(|payload| self.refutable(payload)));
                }
                self.program.decl(case).case_index().unwrap_or_default() as usize
            }
            kind => usize::from(matches!(kind, PatternKind::Bool(true))),
        }
    }

    fn arity(self, constructor: Constructor) -> usize {
        match constructor {
            Constructor::Tuple(count) => count,
            Constructor::Bool(_) => 0,
            Constructor::Case(case) => usize::from(self.program.payload_type(case).is_some()),
        }
    }

    /// False for an unavailable case, and for one whose payload has no values, as `.failure` of `Result<T, Never>`.
    fn is_possible(self, constructor: Constructor, ty: Option<Type>) -> bool {
        let (Constructor::Case(case), Some((_, args))) = (constructor, ty.and_then(Type::as_nominal)) else {
            return true;
        };
        !self.program.decl(case).attributes.is_unavailable
            && !self
                .program
                .payload_type(case)
                .is_some_and(|payload| self.is_empty_type(payload.replace_params(args)))
    }

    fn is_empty_type(self, ty: Type) -> bool {
        self.program.is_uninhabited(ty)
            || ty
                .as_tuple()
                .is_some_and(|elements| elements.iter().any(|element| self.is_empty_type(element.ty)))
    }

    fn text(self, constructor: Constructor, fields: Vec<String>) -> String {
        let fields = fields.join(", ");
        match constructor {
            Constructor::Tuple(_) => format!("({fields})"),
            Constructor::Bool(value) => value.to_string(),
            Constructor::Case(case) => match fields.as_str() {
                "" | "_" => format!(".{}", self.program.decl(case).name),
                tuple if tuple.starts_with('(') => format!(".{}{tuple}", self.program.decl(case).name),
                single => format!(".{}({single})", self.program.decl(case).name),
            },
        }
    }
}
