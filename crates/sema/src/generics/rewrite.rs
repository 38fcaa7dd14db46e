//! Decides which type parameters of one signature are equal, and what each is bound by.
//!
//! A term is a parameter followed by the names of associated types, such as `T.SubSequence.Element`. The
//! signature's requirements are equations between terms. A protocol's rules, resolved once and shared by all
//! signatures, add equations under each term that conforms to it. Equations between such ground terms are
//! completed by congruence closure: equal terms form a class, and merging two classes merges their members of
//! the same name. Every term then rewrites to the shortest one of its class, or to the class's concrete type.
//!
//! A recursive protocol has rules under infinitely many terms (`T.Indices.Indices...`), so completion is
//! bounded. Rules are applied under the terms that a question or a requirement passes through, then under
//! the terms that those rules pass through, and so on for `LOOKAHEAD` steps. What is derived is always true;
//! an equality whose proof lies further out is missed, and the program that needs it is rejected.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;

use apus_source::Name;
use apus_types::{DeclId, GenericSignature, Requirement, Type, TypeKind};

use super::{match_types, root_of};
use crate::Checker;

const LOOKAHEAD: u8 = 3;
/// Ends completion where concrete types keep growing. The library's largest signatures take a few thousand.
const MAX_STEPS: u32 = 100_000;

pub(super) struct RewriteSystem {
    /// The first ones are those of the parameters.
    classes: RefCell<Vec<Class>>,
    param_count: usize,
    /// Each with the lookahead that the terms it passes through get.
    pending: RefCell<VecDeque<(Requirement, u8)>>,
    are_terms_stale: Cell<bool>,
    steps: Cell<u32>,
    /// Two types that are required to be the same, and cannot be.
    conflict: Cell<Option<(Type, Type)>>,
}

/// What is known of a term.
#[derive(Clone, Default)]
pub(crate) struct Bounds {
    /// With all that they inherit.
    pub protocols: Vec<DeclId>,
    pub superclass: Option<Type>,
    pub is_class: bool,
}

struct Class {
    merged_into: Option<usize>,
    term: Type,
    members: Vec<(Name, usize)>,
    bounds: Bounds,
    concrete: Option<Type>,
    /// The rules of all its protocols have been applied if this is not zero.
    lookahead: u8,
}

impl Class {
    fn new(term: Type) -> Class {
        Class {
            merged_into: None,
            term,
            members: Vec::new(),
            bounds: Bounds::default(),
            concrete: None,
            lookahead: 0,
        }
    }
}

impl RewriteSystem {
    pub fn new(GenericSignature { params, requirements }: &GenericSignature) -> Self {
        Self {
            classes: RefCell::new(
                (0..).zip(params).map(|(index, param)| Class::new(param.as_type(index))).collect(),
            ),
            param_count: params.len(),
            pending: RefCell::new(requirements.iter().map(|&requirement| (requirement, LOOKAHEAD)).collect()),
            are_terms_stale: Cell::new(false),
            steps: Cell::new(0),
            conflict: Cell::new(None),
        }
    }

    /// The shortest equal term, or a concrete type whose own terms are not yet rewritten.
    pub fn rewrite(&self, checker: &Checker, term: Type) -> Type {
        let Some(class) = self.ask(checker, term) else { return term };
        self.refresh_terms();
        let class = &self.classes.borrow()[class];
        class.concrete.unwrap_or(class.term)
    }

    pub fn bounds(&self, checker: &Checker, term: Type) -> Bounds {
        self.ask(checker, term)
            .map_or_else(Bounds::default, |class| self.classes.borrow()[class].bounds.clone())
    }

    pub fn conflict(&self, checker: &Checker) -> Option<(Type, Type)> {
        self.complete(checker);
        self.conflict.get()
    }

    pub fn is_exhausted(&self) -> bool {
        self.steps.get() >= MAX_STEPS
    }

    /// Completes along the path of `term`, and gives its class. Adds no member to a concrete type.
    fn ask(&self, checker: &Checker, term: Type) -> Option<usize> {
        self.complete(checker);
        let class = match term.kind() {
            TypeKind::Member { base, name } => {
                let base = self.ask(checker, *base)?;
                self.expand(checker, base, LOOKAHEAD);
                self.complete(checker);
                self.member(checker, self.find(base), *name)
            }
            _ => self.class_of(checker, term, 0)?,
        };
        self.expand(checker, class, LOOKAHEAD - 1);
        self.complete(checker);
        Some(self.find(class))
    }

    /// Resolving a concrete type's member may ask this system again, so no borrow is held across a step.
    fn complete(&self, checker: &Checker) {
        while !self.is_exhausted() {
            let Some((requirement, lookahead)) = self.pending.borrow_mut().pop_front() else { return };
            self.steps.set(self.steps.get() + 1);
            let requirement = requirement.map_types(|ty| checker.resolve_concrete_members(ty));
            if let Some(each) = super::for_each_element(requirement) {
                self.pending
                    .borrow_mut()
                    .extend(each.into_iter().map(|requirement| (requirement, lookahead)));
                continue;
            }
            let class_of = |term| self.class_of(checker, term, lookahead);
            match requirement {
                Requirement::SameType(left, right) => self.equate(checker, left, right, lookahead),
                Requirement::Conforms(term, protocol) => {
                    if let Some(class) = class_of(term) {
                        self.add_protocols(checker, class, checker.protocol_closure(protocol));
                    }
                }
                Requirement::Superclass(term, superclass) => {
                    if let Some(class) = class_of(term) {
                        self.add_superclass(checker, class, superclass);
                    }
                }
                Requirement::Class(term) => {
                    if let Some(class) = class_of(term) {
                        self.classes.borrow_mut()[class].bounds.is_class = true;
                    }
                }
            }
        }
    }

    fn find(&self, mut class: usize) -> usize {
        let classes = self.classes.borrow();
        while let Some(next) = classes[class].merged_into {
            class = next;
        }
        class
    }

    /// None if `term` is not a term of this signature.
    fn class_of(&self, checker: &Checker, term: Type, lookahead: u8) -> Option<usize> {
        match term.kind() {
            TypeKind::Param { index, .. } => {
                Some(*index as usize).filter(|&it| it < self.param_count).map(|it| self.find(it))
            }
            TypeKind::Member { base, name } => {
                let base = self.class_of(checker, *base, lookahead)?;
                self.expand(checker, base, lookahead);
                Some(self.member(checker, base, *name))
            }
            _ => None,
        }
    }

    fn member(&self, checker: &Checker, base: usize, name: Name) -> usize {
        let known =
            self.classes.borrow()[base].members.iter().find(|(it, _)| *it == name).map(|&(_, class)| class);
        if let Some(class) = known {
            return self.find(class);
        }
        let mut classes = self.classes.borrow_mut();
        let (member, term) = (classes.len(), classes[base].term.member(name));
        classes.push(Class::new(term));
        let position = classes[base].members.partition_point(|(other, _)| *other < name);
        classes[base].members.insert(position, (name, member));
        drop(classes);
        self.tie_member_to_type(checker, base, name);
        member
    }

    /// Applies the rules of the class's protocols under it, unless that has been done with as much lookahead.
    fn expand(&self, checker: &Checker, class: usize, lookahead: u8) {
        let class = self.find(class);
        let protocols = {
            let entry = &mut self.classes.borrow_mut()[class];
            if entry.lookahead >= lookahead {
                return;
            }
            entry.lookahead = lookahead;
            entry.bounds.protocols.clone()
        };
        self.apply_rules(checker, class, &protocols);
    }

    fn apply_rules(&self, checker: &Checker, class: usize, protocols: &[DeclId]) {
        let (term, lookahead) = match &self.classes.borrow()[class] {
            Class { lookahead: 0, .. } | Class { concrete: Some(_), .. } => return,
            Class { term, lookahead, .. } => (*term, lookahead - 1),
        };
        for &protocol in protocols {
            let rules = checker.protocol_rules(protocol).iter();
            let instances = rules.map(|rule| (rule.map_types(|ty| ty.replace_params(&[term])), lookahead));
            self.pending.borrow_mut().extend(instances);
        }
    }

    fn add_protocols(&self, checker: &Checker, class: usize, protocols: &[DeclId]) {
        let mut added = protocols.to_vec();
        {
            let known = &mut self.classes.borrow_mut()[class].bounds.protocols;
            added.retain(|protocol| !known.contains(protocol));
            known.extend(&added);
        }
        self.apply_rules(checker, class, &added);
    }

    /// Of two superclasses the more derived one stays.
    fn add_superclass(&self, checker: &Checker, class: usize, superclass: Type) {
        let Some((new, _)) = superclass.as_nominal() else { return };
        let known = self.classes.borrow()[class].bounds.superclass.and_then(Type::as_nominal);
        if known.is_none_or(|(known, _)| checker.class_chain(new).skip(1).any(|above| above == known)) {
            let bounds = Bounds {
                superclass: Some(superclass),
                is_class: true,
                ..self.classes.borrow()[class].bounds.clone()
            };
            self.classes.borrow_mut()[class].bounds = bounds;
            self.tie_members_to_type(checker, class);
        }
    }

    fn equate(&self, checker: &Checker, left: Type, right: Type, lookahead: u8) {
        if left == right || left.has_error() || right.has_error() {
            return;
        }
        let classes = (self.class_of(checker, left, lookahead), self.class_of(checker, right, lookahead));
        match classes {
            (Some(first), Some(second)) => self.merge(checker, first, second),
            (Some(class), None) => self.make_concrete(checker, class, right),
            (None, Some(class)) => self.make_concrete(checker, class, left),
            (None, None) => {
                let is_term = |ty: Type| matches!(root_of(ty).kind(), TypeKind::Param { .. });
                let agree = match_types(left, right, &mut |left, right| {
                    (is_term(left) || is_term(right)).then(|| {
                        self.pending.borrow_mut().push_back((Requirement::SameType(left, right), lookahead));
                        true
                    })
                });
                if !agree {
                    self.conflict.set(Some((left, right)));
                }
            }
        }
    }

    fn make_concrete(&self, checker: &Checker, class: usize, ty: Type) {
        let known = self.classes.borrow()[class].concrete;
        match known {
            Some(known) => self.pending.borrow_mut().push_back((Requirement::SameType(known, ty), 1)),
            None => {
                self.classes.borrow_mut()[class].concrete = Some(ty);
                self.are_terms_stale.set(true);
                self.tie_members_to_type(checker, class);
            }
        }
    }

    fn merge(&self, checker: &Checker, first: usize, second: usize) {
        let (first, second) = (self.find(first), self.find(second));
        let (kept, gone) = (first.min(second), first.max(second));
        if kept == gone {
            return;
        }
        self.are_terms_stale.set(true);
        let old = {
            let entry = &mut self.classes.borrow_mut()[gone];
            std::mem::replace(entry, Class { merged_into: Some(kept), ..Class::new(entry.term) })
        };
        self.classes.borrow_mut()[kept].bounds.is_class |= old.bounds.is_class;
        if let Some(ty) = old.concrete {
            self.make_concrete(checker, kept, ty);
        }
        if let Some(superclass) = old.bounds.superclass {
            self.add_superclass(checker, kept, superclass);
        }
        self.add_protocols(checker, kept, &old.bounds.protocols);
        self.expand(checker, kept, old.lookahead);
        for (name, member) in old.members {
            self.merge(checker, self.member(checker, self.find(kept), name), member);
        }
    }

    fn tie_members_to_type(&self, checker: &Checker, class: usize) {
        let members = self.classes.borrow()[class].members.clone();
        members.into_iter().for_each(|(name, _)| self.tie_member_to_type(checker, class, name));
    }

    /// If `T` is `[Int]`, or inherits from a class that conforms, `T.Element` is that type's `Element`.
    fn tie_member_to_type(&self, checker: &Checker, class: usize, name: Name) {
        let (term, concrete, superclass) = {
            let entry = &self.classes.borrow()[class];
            (entry.term, entry.concrete, entry.bounds.superclass)
        };
        let has_member = |ty: &Type| {
            let protocols = ty.as_nominal().map_or(&[][..], |(class, _)| checker.all_protocols(class));
            checker.associated_types(protocols, name).next().is_some()
        };
        if let Some(ty) = concrete.or(superclass.filter(has_member)) {
            self.pending
                .borrow_mut()
                .push_back((Requirement::SameType(term.member(name), ty.member(name)), 1));
        }
    }

    /// Names each class by its shortest term, the first in alphabetical order where there are several.
    fn refresh_terms(&self) {
        if !self.are_terms_stale.replace(false) {
            return;
        }
        let mut is_named = vec![false; self.classes.borrow().len()];
        let roots = (0..self.param_count).map(|param| self.find(param));
        let mut queue: VecDeque<usize> =
            roots.filter(|&root| !std::mem::replace(&mut is_named[root], true)).collect();
        while let Some(class) = queue.pop_front() {
            let (term, members) = match &self.classes.borrow()[class] {
                Class { concrete: Some(_), .. } => continue,
                Class { term, members, .. } => (*term, members.clone()),
            };
            for (name, member) in members {
                let member = self.find(member);
                if !std::mem::replace(&mut is_named[member], true) {
                    self.classes.borrow_mut()[member].term = term.member(name);
                    queue.push_back(member);
                }
            }
        }
    }
}
