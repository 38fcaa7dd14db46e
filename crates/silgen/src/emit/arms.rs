//! The bodies of cases: where the rows of a match end, the variables that they bind, and `fallthrough`.

use apus_sil::{Block, Value, Values};
use apus_source::Diagnostic;
use apus_types::tree::{Case, LocalId, PatternId, PatternKind};

use super::Emitter;
use super::names::Visibility;
use super::scopes::Destination;
use super::variables::Binding;

/// Where the rows of one case go.
pub(super) struct Arm {
    pub block: Block,
    destination: Destination,
    /// Whether several paths lead here, so that the variables are parameters of the block.
    pub is_joined: bool,
    /// Each variable, and whether its value is owned.
    bindings: Vec<(LocalId, Value, bool)>,
    /// If the arm keeps them alive, the parts of a consumed subject that it does not bind. Each has the number of
    /// variables before it.
    unbound: Option<Vec<(usize, Value)>>,
}

#[derive(Clone)]
pub(super) struct Fallthrough {
    destination: Destination,
    /// The variables of this case that give their values to those of the next, or one of the next that gets none.
    passed: Result<Vec<LocalId>, LocalId>,
}

impl<'a> Emitter<'a> {
    pub(super) fn go_to_arm(&mut self, arm: &mut Arm, mut bindings: Vec<(LocalId, Value, bool)>) {
        bindings.sort_by_key(|&(local, ..)| local);
        let mut passed = Values::new();
        if arm.is_joined {
            passed.extend(bindings.iter().map(|&(_, value, _)| value));
        } else {
            arm.bindings = bindings;
        }
        self.exit(arm.destination, &passed);
    }

    /// Consumes the parts of the subject.
    pub(super) fn move_to_arm(&mut self, arm: &mut Arm, parts: Vec<(Option<LocalId>, Value)>) {
        let mut bindings = Vec::new();
        for (local, value) in parts {
            match (local, &mut arm.unbound) {
                (Some(local), _) => bindings.push((local, value, true)),
                (None, Some(unbound)) => unbound.push((bindings.len(), value)),
                (None, None) => self.destroy(value),
            }
        }
        self.go_to_arm(arm, bindings);
    }

    pub(super) fn arm(&mut self) -> Arm {
        let (block, destination) = self.destination();
        Arm { block, destination, is_joined: false, bindings: Vec::new(), unbound: None }
    }

    pub(super) fn arms(&mut self, cases: &[Case]) -> Vec<Arm> {
        let arm = |case: &Case| {
            let mut arm = self.arm();
            arm.is_joined = case.alternatives.len() > 1 || self.facts.has_fallthrough;
            arm.unbound = (!arm.is_joined).then(Vec::new);
            if let (true, Some(&(pattern, _))) = (arm.is_joined, case.alternatives.first()) {
                for local in self.bound_by(pattern) {
                    let param = self.function.add_block_param(arm.block, self.body.locals[local].ty);
                    arm.bindings.push((local, param, true));
                }
            }
            arm
        };
        cases.iter().map(arm).collect()
    }

    /// Sorted.
    pub(super) fn bound_by(&self, pattern: PatternId) -> Vec<LocalId> {
        let mut locals = Vec::new();
        let mut pending = vec![pattern];
        while let Some(pattern) = pending.pop() {
            match &self.body.patterns[pattern].kind {
                &PatternKind::Bind(local) => locals.push(local),
                PatternKind::Tuple(elements) => pending.extend(elements),
                PatternKind::Case { payload, .. } => pending.extend(payload),
                PatternKind::Cast(inner) => pending.push(*inner),
                _ => {}
            }
        }
        locals.sort();
        locals
    }

    pub(super) fn enter_arm(&mut self, arm: &Arm) {
        self.begin(arm.block);
        let mut unbound = arm.unbound.iter().flatten().peekable();
        for position in 0..=arm.bindings.len() {
            while let Some(&(_, value)) = unbound.next_if(|part| part.0 == position) {
                self.hold(value);
            }
            match arm.bindings.get(position) {
                Some(&(local, value, true)) => self.bind_owned(local, value),
                Some(&(local, value, false)) => self.bind_lent(local, value),
                None => {}
            }
        }
    }

    pub(super) fn fallthrough_from(&self, arms: &[Arm], position: usize) -> Option<Fallthrough> {
        let identity = |local: LocalId| (self.body.locals[local].name, self.body.locals[local].ty);
        let own = |wanted| {
            arms[position]
                .bindings
                .iter()
                .map(|binding| binding.0)
                .find(|&own| identity(own) == identity(wanted))
        };
        arms.get(position + 1).map(|next| Fallthrough {
            destination: next.destination,
            passed: next.bindings.iter().map(|binding| own(binding.0).ok_or(binding.0)).collect(),
        })
    }

    /// `prepare` runs before each body, with its position.
    pub(super) fn arm_bodies(&mut self, cases: &'a [Case], arms: &[Arm], prepare: impl Fn(&mut Self, usize)) {
        let after = self.function.add_block();
        for (position, (case, arm)) in cases.iter().zip(arms).enumerate() {
            prepare(self, position);
            self.scoped(|this| {
                this.visibility = Visibility::of_block(&case.body);
                this.enter_arm(arm);
                this.statements(&case.body);
            });
            self.jump(after, &[]);
        }
        self.begin(after);
    }

    pub(super) fn fall_through(&mut self) {
        let Some(Fallthrough { destination, passed }) = self.fallthrough.clone() else {
            self.report(Diagnostic::error(self.span, "there is no case after this one to fall through to"));
            return self.unreachable();
        };
        let passed = match passed {
            Ok(passed) => passed,
            Err(unset) => {
                let name = self.body.locals[unset].name;
                let message =
                    format!("the next case binds '{name}', so this one must bind it too, with the same type");
                self.report(Diagnostic::error(self.span, message));
                return self.unreachable();
            }
        };
        let copy = |local| {
            let (Binding::Value(value) | Binding::Memory { address: value, .. }) = self.binding(local);
            self.copy(value)
        };
        let values: Values = passed.into_iter().map(copy).collect();
        self.exit(destination, &values);
    }
}
