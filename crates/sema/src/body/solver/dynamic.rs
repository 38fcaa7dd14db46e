//! `@dynamicMemberLookup` and `@dynamicCallable`: what a type offers for the members and calls that it lacks.

use apus_source::Name;
use apus_types::{Attributes, DeclId, Requirement, Type};

use super::{
    Blame, Candidate, Literal, Origin, Outcome, Penalty, Problem, Role, Site, SiteKind, Solver, Target,
};

/// A type may pass a name on to itself, or to an ever larger one.
const MOST_FORWARDINGS: u8 = 8;

impl Solver<'_, '_, '_> {
    /// Whether the type, a superclass or one of its protocols has an attribute.
    fn is_marked(&self, ty: Type, has: fn(&Attributes) -> bool) -> bool {
        let classes =
            self.class_ancestors(ty).into_iter().chain([ty]).filter_map(|ty| Some(ty.as_nominal()?.0));
        classes
            .chain(self.checker.protocols_of(ty, self.environment))
            .any(|decl| has(&self.program.decl(decl).attributes))
    }

    pub(crate) fn takes_key_path(&self, subscript: DeclId) -> bool {
        self.program
            .callable(subscript)
            .params
            .first()
            .is_some_and(|index| self.program.is_class(index.passing.ty))
    }

    /// A key path can also stand for a subscript, which comes after the type's own.
    pub(super) fn dynamic_members(&self, site: &Site, base: Type) -> Vec<Candidate> {
        if site.forwardings == MOST_FORWARDINGS {
            return Vec::new();
        }
        let is_subscript = site.name == "subscript";
        let owner = base.instance_type().unwrap_or(base);
        let subscripts = self.members(base, Name::from("subscript")).into_iter().filter_map(|it| it.decl());
        let is_lookup = |&decl: &DeclId| {
            self.program.decl(decl).labels == [Some(Name::from("dynamicMember"))]
                && (!is_subscript || self.takes_key_path(decl))
                && self.is_marked(owner, |attributes| attributes.is_dynamic_member_lookup)
        };
        let candidate = |decl: DeclId| {
            let plain = Candidate::new(Target::DynamicMember(decl), Some(owner));
            Candidate {
                penalty: if is_subscript { plain.penalty.with(Penalty::Shadowed) } else { plain.penalty },
                ..plain
            }
        };
        let (paths, names): (Vec<DeclId>, Vec<DeclId>) =
            subscripts.filter(is_lookup).partition(|&decl| self.takes_key_path(decl));
        // A string takes the names that no key path does.
        let by_name = names.into_iter().map(candidate).map(|it| Candidate {
            penalty: if paths.is_empty() { it.penalty } else { it.penalty.with(Penalty::Disfavored) },
            ..it
        });
        paths.iter().copied().map(candidate).chain(by_name).collect()
    }

    /// Relates the index of a `subscript(dynamicMember:)`, a key path or a string, to the site.
    pub(super) fn look_up_dynamically(&mut self, site: &Site, index: Type) -> Outcome {
        match index.as_nominal() {
            Some((_, &[root, value])) if self.program.is_class(index) => {
                let args = site.args.clone().filter(|_| site.name == "subscript");
                let member = Site::new(SiteKind::Member(root), site.name, args, value, site.span);
                let member = self.new_site(Site { forwardings: site.forwardings + 1, ..member });
                self.narrow(member)
            }
            _ => {
                let name = self.contextual(Origin::Literal(Literal::String), site.span);
                self.convert(name, index, site.blame())
            }
        }
    }

    pub(super) fn dynamic_calls(&self, callee: Type, site: &Site) -> Vec<Candidate> {
        if callee.instance_type().is_some()
            || !self.is_marked(callee, |attributes| attributes.is_dynamic_callable)
        {
            return Vec::new();
        }
        let mut methods: Vec<DeclId> =
            self.members(callee, Name::from("dynamicallyCall")).iter().filter_map(Candidate::decl).collect();
        methods.retain(|&method| {
            matches!(&self.program.callable(method).params[..], [only] if !only.passing.is_inout()
                && only.label.is_some_and(|label| label == "withArguments" || label == "withKeywordArguments"))
        });
        let is_positional = site.arguments().iter().all(|arg| arg.label.is_none())
            && methods.iter().any(|&method| !self.takes_keywords(method));
        methods.retain(|&method| self.takes_keywords(method) != is_positional);
        methods.into_iter().map(|method| Candidate::new(Target::DynamicCall(method), Some(callee))).collect()
    }

    pub(crate) fn takes_keywords(&self, method: DeclId) -> bool {
        self.program.decl(method).labels == [Some(Name::from("withKeywordArguments"))]
    }

    /// The arguments become one array or dictionary literal.
    pub(super) fn pass_dynamically(&mut self, site: &Site, method: DeclId, collection: Type) -> Outcome {
        let (protocol, element) = match self.takes_keywords(method) {
            true => ("ExpressibleByDictionaryLiteral", "Value"),
            false => ("ExpressibleByArrayLiteral", "ArrayLiteralElement"),
        };
        if let Some(protocol) = self.program.library_decl(protocol) {
            self.add_requirement(Requirement::Conforms(collection, protocol), None, site.blame())?;
        }
        if self.takes_keywords(method) {
            let key = self.associated_type(collection, Name::from("Key"), site.blame())?;
            let label = self.contextual(Origin::Literal(Literal::String), site.span);
            self.unify(label, key, site.blame())?;
        }
        let element = self.associated_type(collection, Name::from(element), site.blame())?;
        site.arguments().iter().try_for_each(|arg| match Blame::new(arg.span, Role::Argument) {
            blame if arg.is_inout => Err(self.fail(blame, Problem::NeedlessAmpersand)),
            blame => self.convert(arg.ty, element, blame),
        })
    }
}
