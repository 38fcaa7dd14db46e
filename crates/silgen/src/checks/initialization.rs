//! Definite initialization, on the finished blocks of a function.
//!
//! A variable that gets its value later is divided into *elements*: its tuple elements or stored properties.
//! While SIL is built, whatever depends on their state is left as an [`Event`] between two instructions. A
//! forward data flow then finds that state, reports the uses that may come too early, and turns the other
//! events into instructions. An element whose state depends on the path taken gets a flag.

use std::ops::Range;

use apus_sil::{Block, Builder, Builtin, Function, LoadKind, Location, Op, Ownership, TerminatorKind, Value};
use apus_source::{Diagnostic, Span};
use apus_types::{Type, Types};
use cranelift_entity::{EntitySet, SecondaryMap};
use fixedbitset::FixedBitSet;

pub type Elements = Range<usize>;

pub struct Element {
    pub subject: Subject,
    /// Where it is stored, if it has a value that needs destroying.
    pub to_destroy: Option<Value>,
    pub is_ever_moved: bool,
}

pub enum Subject {
    /// A variable or a part of one, by name.
    Named(String),
    /// `self` where `self.init` or an assignment gives it as a whole.
    WholeSelf,
    SuperInit,
    Yield,
    /// A variable that borrows part of a noncopyable one, and is valid until that changes.
    Loan(String),
}

pub struct Event {
    /// The number of instructions before it in its block.
    pub position: usize,
    pub span: Span,
    pub elements: Elements,
    pub kind: EventKind,
}

#[derive(Clone, Copy)]
pub enum EventKind {
    /// The elements start without values.
    Declare,
    Require(Requirement),
    /// Stores an owned value, if it has one, at an address that covers the elements.
    Assign {
        store: Option<(Value, Value)>,
        only_once: bool,
    },
    /// The elements have been given values by other means.
    Fill,
    /// Their values have been moved out.
    Move,
    /// Destroys the elements that have values.
    Destroy,
    /// Defines a Bool: whether all the elements have values.
    Query(Value),
    /// Defines a constant Bool: whether they all have values, whichever path was taken.
    QueryEveryPath(Value),
}

/// Why the elements must have values.
#[derive(Clone, Copy)]
pub enum Requirement {
    Use,
    UseOfSelf,
    Capture,
    SuperInit,
    Return,
    /// An `inout` parameter goes back to the caller.
    GiveBack,
}

#[derive(Default)]
pub struct Tracking {
    pub elements: Vec<Element>,
    pub events: SecondaryMap<Block, Vec<usize>>,
    pub log: Vec<Event>,
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    Empty,
    Full,
    Either,
}

#[derive(Clone)]
struct States {
    may_be_empty: FixedBitSet,
    may_be_full: FixedBitSet,
}

impl States {
    fn get(&self, element: usize) -> State {
        match (self.may_be_empty[element], self.may_be_full[element]) {
            (true, true) => State::Either,
            (false, true) => State::Full,
            (_, false) => State::Empty,
        }
    }

    fn apply(&mut self, event: &Event) {
        let is_full = match event.kind {
            EventKind::Declare | EventKind::Move | EventKind::Destroy => false,
            EventKind::Assign { .. } | EventKind::Fill => true,
            _ => return,
        };
        self.may_be_empty.set_range(event.elements.clone(), !is_full);
        self.may_be_full.set_range(event.elements.clone(), is_full);
    }

    /// Returns whether that added anything.
    fn merge(&mut self, other: &States) -> bool {
        let is_new = !other.may_be_empty.is_subset(&self.may_be_empty)
            || !other.may_be_full.is_subset(&self.may_be_full);
        self.may_be_empty.union_with(&other.may_be_empty);
        self.may_be_full.union_with(&other.may_be_full);
        is_new
    }
}

impl Tracking {
    pub fn record(&mut self, block: Block, event: Event) {
        if let EventKind::Move = event.kind {
            self.elements[event.elements.clone()].iter_mut().for_each(|element| element.is_ever_moved = true);
        }
        self.events[block].push(self.log.len());
        self.log.push(event);
    }

    /// Completes the function, or returns its mistakes.
    pub fn resolve(&mut self, function: &mut Function, bool_type: Type) -> Vec<Diagnostic> {
        if self.log.is_empty() {
            return Vec::new();
        }
        let order = function.reverse_postorder();
        if self.elements.iter().any(|element| element.is_ever_moved) {
            self.balance_moves(function, &order);
        }
        let (before, _) = self.flow(function, &order);
        let seen =
            || self.log.iter().zip(&before).filter_map(|(event, states)| Some((event, states.as_deref()?)));
        let mistakes: Vec<Diagnostic> =
            seen().filter_map(|(event, states)| self.mistake(event, states)).collect();
        if !mistakes.is_empty() {
            return mistakes;
        }
        let mut rewriter = Rewriter { tracking: self, bool_type, flags: vec![None; self.elements.len()] };
        for (event, states) in seen() {
            rewriter.add_flags(function, event, states);
        }
        for block in order.into_iter().filter(|&block| !self.events[block].is_empty()) {
            rewriter.rewrite(function, block, &before);
        }
        Vec::new()
    }

    /// Where a path that has consumed a value meets one that has not, the second gives its value up too.
    fn balance_moves(&mut self, function: &Function, order: &[Block]) {
        let (_, at_entry) = self.flow(function, order);
        let moved: Vec<usize> =
            (0..self.elements.len()).filter(|&index| self.elements[index].is_ever_moved).collect();
        for &block in order {
            let data = &function.blocks[block];
            let [target] = &data.terminator.targets[..] else { continue };
            let mut at_exit = at_entry[block].clone();
            self.events[block].iter().for_each(|&index| at_exit.apply(&self.log[index]));
            for &element in moved.iter().rev() {
                if at_exit.get(element) == State::Full && at_entry[target.block].get(element) == State::Either
                {
                    let (position, span) = (data.insts.len(), data.terminator.location.span);
                    self.record(
                        block,
                        Event { position, span, elements: element..element + 1, kind: EventKind::Destroy },
                    );
                }
            }
        }
    }

    /// The states of its elements before each event that can be reached, and all states on entry to each block.
    fn flow(
        &self,
        function: &Function,
        order: &[Block],
    ) -> (Vec<Option<Vec<State>>>, SecondaryMap<Block, States>) {
        let none = FixedBitSet::with_capacity(self.elements.len());
        let mut at_entry: SecondaryMap<Block, States> =
            SecondaryMap::with_default(States { may_be_empty: none.clone(), may_be_full: none });
        let mut before = vec![None; self.log.len()];
        let mut visited = EntitySet::new();
        let mut changed = true;
        while std::mem::take(&mut changed) {
            visited.clear();
            for &block in order {
                visited.insert(block);
                let mut states = at_entry[block].clone();
                for &index in &self.events[block] {
                    let event = &self.log[index];
                    before[index] = Some(event.elements.clone().map(|element| states.get(element)).collect());
                    states.apply(event);
                }
                for successor in function.successors(block) {
                    changed |= at_entry[successor].merge(&states) && visited.contains(successor);
                }
            }
        }
        (before, at_entry)
    }

    fn mistake(&self, event: &Event, states: &[State]) -> Option<Diagnostic> {
        let first_not = |wanted| {
            let position = states.iter().position(|&state| state != wanted)?;
            Some(&self.elements[event.elements.start + position])
        };
        let message = match event.kind {
            EventKind::Require(requirement) => too_early(first_not(State::Full)?, requirement),
            EventKind::Assign { only_once: true, .. } => match &first_not(State::Empty)?.subject {
                Subject::Named(name) | Subject::Loan(name) => {
                    format!("'{name}' is a constant, and may already have a value here")
                }
                Subject::WholeSelf => "'self.init' may already have been called here".to_owned(),
                Subject::SuperInit => "'super.init' may already have been called here".to_owned(),
                Subject::Yield => "this accessor may already have yielded here".to_owned(),
            },
            _ => return None,
        };
        Some(Diagnostic::error(event.span, message))
    }
}

fn too_early(element: &Element, requirement: Requirement) -> String {
    let subject = &element.subject;
    let missing = match subject {
        Subject::Named(name) if matches!(requirement, Requirement::GiveBack) => {
            return format!("'{name}' has been consumed, and needs a new value before the function ends");
        }
        Subject::Named(name) if element.is_ever_moved => {
            return format!("'{name}' may be used here after it has been consumed");
        }
        Subject::Named(name) => format!("'{name}' is initialized"),
        Subject::WholeSelf => "'self.init' is called or 'self' is assigned".to_owned(),
        Subject::SuperInit => "'super.init' is called".to_owned(),
        Subject::Loan(name) => {
            return format!("'{name}' may be used here after what it borrows from has changed");
        }
        Subject::Yield => return "this accessor may end without yielding".to_owned(),
    };
    match (requirement, subject) {
        (Requirement::Use, Subject::Named(name)) => {
            format!("'{name}' may be used here before it is initialized")
        }
        (Requirement::Use | Requirement::UseOfSelf, _) => format!("'self' may be used here before {missing}"),
        (Requirement::Capture, _) => format!("this may capture a variable before {missing}"),
        (Requirement::SuperInit, _) => format!("'super.init' may be called here before {missing}"),
        (Requirement::Return | Requirement::GiveBack, _) => {
            format!("this initializer may return before {missing}")
        }
    }
}

struct Rewriter<'a> {
    tracking: &'a Tracking,
    bool_type: Type,
    /// For each element, the address of its flag.
    flags: Vec<Option<Value>>,
}

impl Rewriter<'_> {
    fn add_flags(&mut self, function: &mut Function, event: &Event, states: &[State]) {
        for (element, _) in event.elements.clone().zip(states).filter(|&(_, &state)| state == State::Either) {
            let is_asked = match event.kind {
                EventKind::Assign { .. } | EventKind::Destroy => {
                    self.tracking.elements[element].to_destroy.is_some()
                }
                EventKind::Query(_) => true,
                _ => false,
            };
            if is_asked && self.flags[element].is_none() {
                self.flags[element] = Some(function.add_value(self.bool_type, Ownership::Address));
            }
        }
    }

    fn rewrite(&self, function: &mut Function, block: Block, before: &[Option<Vec<State>>]) {
        let mut insts = std::mem::take(&mut function.blocks[block].insts).into_iter();
        let terminator = function.blocks[block].terminator.clone();
        let mut builder = function.at_end(block, Location::NONE);
        let mut position = 0;
        for &index in &self.tracking.events[block] {
            let event = &self.tracking.log[index];
            builder.function.blocks[builder.block]
                .insts
                .extend(insts.by_ref().take(event.position - position));
            position = event.position;
            builder.location = Location::at(event.span);
            self.emit(&mut builder, event, before[index].as_deref().unwrap_or_default());
        }
        let last = &mut builder.function.blocks[builder.block];
        last.insts.extend(insts);
        last.terminator = terminator;
    }

    fn emit(&self, builder: &mut Builder<'_>, event: &Event, states: &[State]) {
        let flags = || self.flags[event.elements.clone()].iter().copied().flatten();
        match event.kind {
            EventKind::Require(_) => {}
            EventKind::Declare => {
                for flag in flags() {
                    builder.push(Op::AllocStack, &[], &[flag]);
                    self.set(builder, flag, false);
                }
            }
            EventKind::Assign { store, .. } => {
                self.destroy(builder, event, states);
                if let Some((value, address)) = store {
                    builder.store(value, address);
                }
                flags().for_each(|flag| self.set(builder, flag, true));
            }
            EventKind::Fill => flags().for_each(|flag| self.set(builder, flag, true)),
            EventKind::Move => flags().for_each(|flag| self.set(builder, flag, false)),
            EventKind::Destroy => {
                self.destroy(builder, event, states);
                flags().for_each(|flag| self.set(builder, flag, false));
            }
            EventKind::QueryEveryPath(result) => {
                let is_certain = states.iter().all(|&state| state == State::Full);
                builder.push(Op::Integer(is_certain.into()), &[], &[result]);
            }
            EventKind::Query(result) => {
                let possible = !states.contains(&State::Empty);
                let mut all = builder.owned(Op::Integer(possible.into()), &[], self.bool_type);
                for flag in flags() {
                    let is_set = builder.load(LoadKind::Copy, flag);
                    let and = Op::Builtin(Builtin::And, Types::from_slice(&[self.bool_type]));
                    all = builder.owned(and, &[all, is_set], self.bool_type);
                }
                builder.push(Op::Copy, &[all], &[result]);
            }
        }
    }

    fn set(&self, builder: &mut Builder<'_>, flag: Value, to: bool) {
        let value = builder.owned(Op::Integer(to.into()), &[], self.bool_type);
        builder.store(value, flag);
    }

    fn destroy(&self, builder: &mut Builder<'_>, event: &Event, states: &[State]) {
        for (element, &state) in
            event.elements.clone().zip(states).filter(|&(_, &state)| state != State::Empty)
        {
            let Some(address) = self.tracking.elements[element].to_destroy else { continue };
            let after =
                self.flags[element].filter(|_| state == State::Either).map(|flag| skip_unless(builder, flag));
            let old = builder.load(LoadKind::Take, address);
            builder.destroy(old);
            if let Some(after) = after {
                builder.jump(after, &[]);
                builder.block = after;
            }
        }
    }
}

/// Continues in a block that runs if the flag is set, and returns the block that the other path goes to.
fn skip_unless(builder: &mut Builder<'_>, flag: Value) -> Block {
    let [set, clear, after] = [(); 3].map(|()| builder.function.add_block());
    let is_set = builder.load(LoadKind::Copy, flag);
    builder.terminate(TerminatorKind::Branch, &[is_set], &[set, clear]);
    builder.block = clear;
    builder.jump(after, &[]);
    builder.block = set;
    after
}
