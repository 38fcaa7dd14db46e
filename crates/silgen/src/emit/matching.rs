//! Patterns that may fail, in `switch`, `catch` and conditions.
//!
//! Each alternative is a row of tests on borrowed parts of the subject. Consecutive rows that begin with a
//! case of the same enum value share one `SwitchEnum`; a row that fails goes on to the rows after it. So every
//! test is built once, and only what a successful row binds is copied.

use std::collections::{BTreeMap, VecDeque};

use apus_sil::{Block, Op, TerminatorKind, Value};
use apus_types::tree::{Case, ExprId, ExprKind, LocalId, PatternId, PatternKind};
use apus_types::{DeclId, DeclKind, Type};
use rustc_hash::FxHashMap;

use super::Emitter;
use super::arms::Arm;
use super::exprs::is_place;
use super::places::{Intent, Source, Stability};
use super::scopes::{Destination, Scope};
use super::variables::Binding;
use crate::facts::Effects;

#[derive(Default)]
struct Row {
    /// What is left to test, in reverse order.
    tests: Vec<(Source, PatternId)>,
    bindings: Vec<(LocalId, Source)>,
    guard: Option<ExprId>,
    arm: usize,
}

/// The elements that have been taken out of tuples, so that rows can tell that they test the same value.
type Extracted = FxHashMap<(Value, u32), Value>;

impl<'a> Emitter<'a> {
    pub(super) fn switch(&mut self, subject: ExprId, cases: &'a [Case]) {
        let alternatives = alternatives(cases);
        let (unmatched, otherwise) = self.destination();
        let arms = if self.keeps_subject(subject, &alternatives) {
            let rows = self.subject_rows(subject, &alternatives, Effects::ANYTHING);
            let mut arms = self.arms(cases);
            self.match_rows(rows, &mut arms, otherwise);
            arms
        } else {
            let is_consumed = !is_place(&self.body.exprs[subject].kind);
            self.match_subject(subject, is_consumed, &alternatives, |this| this.arms(cases), otherwise)
        };
        self.begin(unmatched);
        self.unreachable();
        let outer = self.fallthrough.take();
        self.arm_bodies(cases, &arms, |this, position| {
            this.fallthrough = this.fallthrough_from(&arms, position)
        });
        self.fallthrough = outer;
    }

    /// Whether the subject lives until the arm ends, which a `deinit` can notice. It is given up before where a case
    /// binds a variable, so that the arm can change that in place.
    fn keeps_subject(&self, subject: ExprId, alternatives: &[Alternative]) -> bool {
        let mut bound = alternatives.iter().flat_map(|&(_, pattern, _)| self.bound_by(pattern));
        !self.function.is_library
            && self.is_copyable(self.expr_type(subject))
            && !bound.any(|local| self.facts.locals[local].is_mutable)
    }

    /// Consumes the error, and throws it on if no clause matches.
    pub(super) fn catch_clauses(&mut self, error: Value, catches: &'a [Case]) {
        let source = Source { value: self.hold(error), stability: Stability::Lasting };
        let mut arms = self.arms(catches);
        let rows = self.rows(&alternatives(catches), |pattern| vec![(source, pattern)]);
        let (unmatched, otherwise) = self.destination();
        self.match_rows(rows, &mut arms, otherwise);
        self.begin(unmatched);
        let error = self.copy(error);
        self.throw(error);
        self.arm_bodies(catches, &arms, |_, _| {});
    }

    /// Continues where the pattern matches, with its variables bound in the current scope.
    pub(super) fn test_pattern(&mut self, pattern: PatternId, subject: ExprId, otherwise: Destination) {
        let alternatives = [(0, pattern, None)];
        if !self.is_copyable(self.expr_type(subject)) {
            let binds_noncopyable =
                self.bound_by(pattern).iter().any(|&local| !self.is_copyable(self.body.locals[local].ty));
            let is_consumed = !is_place(&self.body.exprs[subject].kind)
                || binds_noncopyable && self.tracked_part(subject).is_some_and(|part| part.can_move);
            let arms =
                self.match_subject(subject, is_consumed, &alternatives, |this| vec![this.arm()], otherwise);
            return self.enter_arm(&arms[0]);
        }
        let scope = self.scope();
        let mut arms = [self.arm()];
        let rows = self.subject_rows(subject, &alternatives, Effects::NONE);
        if let [Row { tests, bindings, .. }] = &rows[..]
            && let [(source, test)] = tests[..]
            && bindings.is_empty()
            && self.move_payload(source.value, test, scope, otherwise)
        {
            return;
        }
        self.match_rows(rows, &mut arms, otherwise);
        self.close(scope);
        self.enter_arm(&arms[0]);
    }

    /// Evaluates and matches the subject. A copyable one is gone before the arms run. A noncopyable one is
    /// consumed into their variables, or else is borrowed until the current scope ends.
    fn match_subject(
        &mut self,
        subject: ExprId,
        is_consumed: bool,
        alternatives: &[Alternative],
        arms: impl FnOnce(&mut Self) -> Vec<Arm>,
        otherwise: Destination,
    ) -> Vec<Arm> {
        let is_copyable = self.is_copyable(self.expr_type(subject));
        let borrowed = (!is_copyable && !is_consumed).then(|| self.borrowed_rows(subject, alternatives));
        let mut arms = arms(self);
        self.scoped(|this| {
            if !is_copyable && is_consumed {
                return this.match_and_move(subject, alternatives, &mut arms, otherwise);
            }
            let rows = borrowed.unwrap_or_else(|| this.subject_rows(subject, alternatives, Effects::NONE));
            this.match_rows(rows, &mut arms, otherwise);
        });
        arms
    }

    /// While noncopyable variables borrow from the subject, nothing may change it.
    fn borrowed_rows(&mut self, subject: ExprId, alternatives: &[Alternative]) -> Vec<Row> {
        let bound: Vec<LocalId> =
            alternatives.iter().flat_map(|&(_, pattern, _)| self.bound_by(pattern)).collect();
        let is_lent = bound.iter().any(|&local| !self.is_copyable(self.body.locals[local].ty));
        let place = self.place(subject, Intent::Read, Effects::ANYTHING);
        if is_lent {
            self.keep_reading(&place);
        }
        let source = self.locate(&place);
        let source = Source { value: self.view(source), ..source };
        let rows = self.rows(alternatives, |pattern| vec![(source, pattern)]);
        self.begin_loans(subject, bound);
        rows
    }

    /// Chooses an alternative while it borrows the subject, and only then takes that apart.
    fn match_and_move(
        &mut self,
        subject: ExprId,
        alternatives: &[Alternative],
        arms: &mut [Arm],
        otherwise: Destination,
    ) {
        let scope = self.scope();
        let value = self.owned(subject);
        let source = Source { value: self.hold(value), stability: Stability::Lasting };
        let mut landings: Vec<Arm> = alternatives.iter().map(|_| self.arm()).collect();
        let mut rows = self.rows(alternatives, |pattern| vec![(source, pattern)]);
        rows.iter_mut().enumerate().for_each(|(landing, row)| row.arm = landing);
        self.match_rows(rows, &mut landings, otherwise);
        self.claim(value, scope);
        for (landing, &(arm, pattern, _)) in landings.iter().zip(alternatives) {
            self.begin(landing.block);
            let mut moved = Vec::new();
            self.move_bindings(pattern, value, &mut moved);
            self.move_to_arm(&mut arms[arm], moved);
        }
    }

    /// Binds the payload of a temporary without copying it, as most `for` loops can. Returns whether it could.
    fn move_payload(
        &mut self,
        subject: Value,
        pattern: PatternId,
        scope: Scope,
        otherwise: Destination,
    ) -> bool {
        let PatternKind::Case { case, payload: Some(payload) } = self.body.patterns[pattern].kind else {
            return false;
        };
        let DeclKind::EnumCase { index, is_indirect: false, .. } = self.program.decl(case).kind else {
            return false;
        };
        if !self.is_held(subject, scope) || !self.always_matches(payload) {
            return false;
        }
        let matched = self.switch_enum(subject, case, vec![index], otherwise);
        self.begin(matched[0]);
        let subject = self.claim(subject, scope);
        self.close(scope);
        let ty = self.body.patterns[payload].ty;
        let value = self.build().owned(Op::Payload(index), &[subject], ty);
        self.bind_pattern(payload, value);
        true
    }

    /// Evaluates the subject. A tuple that is only taken apart again is never built. The subject must survive the
    /// tests, and what happens `afterwards`.
    fn subject_rows(
        &mut self,
        subject: ExprId,
        alternatives: &[Alternative],
        afterwards: Effects,
    ) -> Vec<Row> {
        let (body, facts) = (self.body, self.facts);
        let effects = |&(_, pattern, guard): &Alternative| {
            facts.pattern_effects[pattern] | guard.map_or(Effects::NONE, |guard| facts.effects[guard])
        };
        let meanwhile = alternatives.iter().map(effects).fold(afterwards, |all, one| all | one);
        let takes_apart = |&(_, pattern, _): &Alternative| {
            matches!(body.patterns[pattern].kind, PatternKind::Tuple(_) | PatternKind::Wildcard)
        };
        match &body.exprs[subject].kind {
            ExprKind::Tuple(elements) if alternatives.iter().all(takes_apart) => {
                let meanwhile = meanwhile | facts.effects[subject];
                let sources: Vec<Source> =
                    elements.iter().map(|&element| self.lend_source(element, meanwhile)).collect();
                let columns = |pattern: PatternId| match &body.patterns[pattern].kind {
                    PatternKind::Tuple(patterns) => {
                        sources.iter().copied().zip(patterns.iter().copied()).collect()
                    }
                    _ => Vec::new(),
                };
                self.rows(alternatives, columns)
            }
            _ => {
                let source = self.lend_source(subject, meanwhile);
                self.rows(alternatives, |pattern| vec![(source, pattern)])
            }
        }
    }

    /// `columns` pairs the parts of the subject with those of a pattern.
    fn rows(
        &mut self,
        alternatives: &[Alternative],
        columns: impl Fn(PatternId) -> Vec<(Source, PatternId)>,
    ) -> Vec<Row> {
        let mut extracted = Extracted::default();
        let row = |&(arm, pattern, guard): &Alternative| {
            let mut row = Row { guard, arm, ..Row::default() };
            for (source, pattern) in columns(pattern).into_iter().rev() {
                self.add_tests(&mut row, source, pattern, &mut extracted);
            }
            row
        };
        alternatives.iter().map(row).collect()
    }

    /// Puts the tests of `pattern` before those that the row has.
    fn add_tests(&mut self, row: &mut Row, source: Source, pattern: PatternId, extracted: &mut Extracted) {
        match &self.body.patterns[pattern].kind {
            PatternKind::Wildcard => {}
            &PatternKind::Bind(local) => row.bindings.push((local, source)),
            PatternKind::Tuple(elements) => {
                for (index, &element) in elements.iter().enumerate().rev() {
                    let (index, inner) = (index as u32, &self.body.patterns[element]);
                    if !matches!(inner.kind, PatternKind::Wildcard) {
                        let extract = || self.build().borrowed(Op::Extract(index), &[source.value], inner.ty);
                        let value = *extracted.entry((source.value, index)).or_insert_with(extract);
                        self.add_tests(row, Source { value, ..source }, element, extracted);
                    }
                }
            }
            _ => row.tests.push((source, pattern)),
        }
    }

    /// The enum value and case that the row tests first.
    fn leading_case(&self, row: &Row) -> Option<(Value, DeclId)> {
        let &(source, pattern) = row.tests.last()?;
        match self.body.patterns[pattern].kind {
            PatternKind::Case { case, .. } => Some((source.value, case)),
            _ => None,
        }
    }

    fn match_rows(&mut self, rows: Vec<Row>, arms: &mut [Arm], otherwise: Destination) {
        let mut rows = VecDeque::from(rows);
        if rows.is_empty() {
            return self.exit(otherwise, &[]);
        }
        while self.is_reachable() && !rows.is_empty() {
            let leading = self.leading_case(&rows[0]);
            let is_alike =
                |row: &&Row| self.leading_case(row).zip(leading).is_some_and(|(own, first)| own.0 == first.0);
            let count = rows.iter().take_while(is_alike).count().max(1);
            let mut group: Vec<Row> = rows.drain(..count).collect();
            let next = (!rows.is_empty()).then(|| self.destination());
            let failure = next.map_or(otherwise, |(_, destination)| destination);
            match leading {
                Some((subject, case)) => self.match_cases(subject, case, group, arms, failure),
                None => self.scoped(|this| this.match_row(group.remove(0), arms, failure)),
            }
            if let Some((block, _)) = next {
                self.begin(block);
            }
        }
    }

    /// Returns a block for each of the cases at `indices`. `any_case` tells which enum it is.
    fn switch_enum(
        &mut self,
        subject: Value,
        any_case: DeclId,
        indices: Vec<u32>,
        otherwise: Destination,
    ) -> Vec<Block> {
        let total = self.program.owner(any_case).map_or(0, |owner| self.program.enum_cases(owner).len());
        let mut targets: Vec<Block> = indices.iter().map(|_| self.function.add_block()).collect();
        let others = (indices.len() < total).then(|| self.function.add_block());
        targets.extend(others);
        self.terminate(TerminatorKind::SwitchEnum(indices), &[subject], &targets);
        if let Some(others) = others {
            self.begin(others);
            self.exit(otherwise, &[]);
        }
        targets
    }

    fn match_cases(
        &mut self,
        subject: Value,
        any_case: DeclId,
        rows: Vec<Row>,
        arms: &mut [Arm],
        otherwise: Destination,
    ) {
        let mut by_case: BTreeMap<u32, Vec<Row>> = BTreeMap::new();
        for row in rows {
            let index = self.leading_case(&row).and_then(|(_, case)| self.program.decl(case).case_index());
            by_case.entry(index.unwrap_or_default()).or_default().push(row);
        }
        let targets = self.switch_enum(subject, any_case, by_case.keys().copied().collect(), otherwise);
        for (mut rows, block) in by_case.into_values().zip(targets) {
            self.begin(block);
            let (mut content, mut extracted) = (None, Extracted::default());
            for row in &mut rows {
                if let Some((source, pattern)) = row.tests.pop()
                    && let PatternKind::Case { case, payload: Some(payload) } =
                        self.body.patterns[pattern].kind
                {
                    let ty = self.body.patterns[payload].ty;
                    let value = *content.get_or_insert_with(|| self.payload(subject, case, ty));
                    self.add_tests(row, Source { value, ..source }, payload, &mut extracted);
                }
            }
            self.match_rows(rows, arms, otherwise);
        }
    }

    /// A view of the associated values.
    fn payload(&mut self, subject: Value, case: DeclId, ty: Type) -> Value {
        match self.program.decl(case).kind {
            DeclKind::EnumCase { index, is_indirect: true, .. } => {
                let cell = self.build().borrowed(Op::Payload(index), &[subject], ty.boxed());
                let address = self.build().address(Op::BoxAddress, &[cell], ty);
                self.peek(address)
            }
            DeclKind::EnumCase { index, .. } => self.build().borrowed(Op::Payload(index), &[subject], ty),
            _ => unreachable!("a case pattern names a case"),
        }
    }

    /// Takes one step in a row that does not begin with a case.
    fn match_row(&mut self, mut row: Row, arms: &mut [Arm], otherwise: Destination) {
        let Some((source, pattern)) = row.tests.pop() else { return self.succeed(row, arms, otherwise) };
        let pattern = &self.body.patterns[pattern];
        self.at(pattern.span, |this| match pattern.kind {
            PatternKind::Bool(expected) => this.expect(source.value, expected, otherwise),
            PatternKind::Test { subject, condition } => {
                this.bindings.insert(subject, Binding::Value(source.value));
                this.test(condition, otherwise);
            }
            PatternKind::Cast(inner) => {
                let optional = this.program.optional(this.body.patterns[inner].ty);
                let result = this.build().owned(Op::Cast { is_forced: false }, &[source.value], optional);
                let value = this.unwrap_owned(result, |this| this.exit(otherwise, &[]));
                let source = this.temporary(value);
                this.add_tests(&mut row, source, inner, &mut Extracted::default());
            }
            PatternKind::BindGlobal(variable) => {
                let value = this.copy(source.value);
                this.initialize_global(variable, value);
            }
            _ => unreachable!("the other patterns are not tests of a single row"),
        });
        self.match_rows(vec![row], arms, otherwise);
    }

    fn succeed(&mut self, row: Row, arms: &mut [Arm], otherwise: Destination) {
        if let Some(guard) = row.guard {
            self.scoped(|this| {
                row.bindings.iter().for_each(|&(local, source)| this.bind_lent(local, source.value));
                this.test(guard, otherwise);
            });
        }
        let arm = &mut arms[row.arm];
        let bind = |(local, source): (LocalId, Source)| {
            let may_change =
                source.stability != Stability::Lasting && self.is_copyable(self.type_of(source.value));
            let is_copied = arm.is_joined || may_change;
            (local, if is_copied { self.copy(source.value) } else { source.value }, is_copied)
        };
        let bindings = row.bindings.into_iter().map(bind).collect();
        self.go_to_arm(arm, bindings);
    }
}

/// A pattern with the position of its case and its `where` clause.
type Alternative = (usize, PatternId, Option<ExprId>);

fn alternatives(cases: &[Case]) -> Vec<Alternative> {
    let of_case = |(arm, case): (usize, &Case)| -> Vec<Alternative> {
        case.alternatives.iter().map(|&(pattern, guard)| (arm, pattern, guard)).collect()
    };
    cases.iter().enumerate().flat_map(of_case).collect()
}
