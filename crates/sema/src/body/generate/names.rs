//! Names and members, called or not.

use std::rc::Rc;

use apus_source::{Diagnostic, Name, Span};
use apus_syntax::{self as syntax, ExprKind, NameRef};
use apus_types::tree::LocalId;
use apus_types::{DeclId, DeclKind, GenericParamKind, ModuleId, Type, TypeKind, Types};

use super::calls::Call;
use super::{Node, NodeKind};
use crate::body::scope::Binding;
use crate::body::solver::{
    Blame, Candidate, Literal, Origin, Penalty, Relation, Role, Site, SiteKind, Solver, Target,
};
use crate::body::spelling::closest;

/// A name with all that is written after it.
pub(super) struct Reference<'r> {
    pub name: &'r NameRef,
    pub generic_args: Option<Types>,
    pub call: Option<Call<'r>>,
    pub span: Span,
}

impl<'r> Reference<'r> {
    pub(super) fn plain(name: &'r NameRef) -> Reference<'r> {
        Reference { name, generic_args: None, call: None, span: name.span }
    }
}

impl<'c> Solver<'_, 'c, '_> {
    /// `expr` is a name or a member, perhaps with generic arguments.
    pub(super) fn generate_reference(&mut self, expr: syntax::ExprId, call: Option<Call<'c>>) -> Node {
        let span = call.as_ref().map_or(self.syntax()[expr].span, |call| call.span);
        let (expr, generic_args) = match &self.syntax()[expr].kind {
            ExprKind::Specialize { base, arguments } => {
                (*base, Some(arguments.iter().map(|&it| self.written_type(it)).collect()))
            }
            _ => (expr, None),
        };
        match &self.syntax()[expr].kind {
            ExprKind::Name(name) => self.generate_name(Reference { name, generic_args, call, span }),
            ExprKind::Member { base, name } => {
                let is_self =
                    matches!(&self.syntax()[*base].kind, ExprKind::Name(base) if base.name == "self");
                let is_parenthesized = matches!(self.syntax()[*base].kind, ExprKind::Paren(_));
                let base = self.generate_part(*base);
                if let Some(ty) = base.named_type().filter(|_| is_parenthesized && name.name == "Type") {
                    return Node::of_type(ty.metatype(), span);
                }
                match call {
                    Some(call)
                        if name.name == "init"
                            && (is_self || matches!(base.kind, NodeKind::Super(_)))
                            && base.ty.instance_type().is_none() =>
                    {
                        self.generate_delegation(&base, name, call)
                    }
                    call => self.generate_member(base, Reference { name, generic_args, call, span }),
                }
            }
            ExprKind::ImplicitMember(name) => match self.generation.implicit_bases.last().copied() {
                Some(base) => self.generate_use(
                    SiteKind::ImplicitMember(base),
                    None,
                    Reference { name, generic_args, call, span },
                ),
                None => {
                    self.reject(span, format!("nothing here tells which type '.{}' belongs to", name.name))
                }
            },
            _ => self.reject(span, "only a name can take generic arguments"),
        }
    }

    pub(super) fn generate_use(&mut self, kind: SiteKind, base: Option<Node>, reference: Reference) -> Node {
        let Reference { name, generic_args, call, span } = reference;
        let (nodes, args) = call.map(|call| self.generate_arguments(name.name, call)).unzip();
        let ty = self.fresh(span);
        let subclass = base.as_ref().and_then(|base| match base.kind {
            NodeKind::Super(own) => {
                Some(self.body.tree.locals[own].ty).map(|own| own.instance_type().unwrap_or(own))
            }
            _ => None,
        });
        let site = Site {
            labels: name.labels.clone(),
            subclass,
            is_written: self.generation.written_place == Some(span),
            generic_args,
            ..Site::new(kind, name.name, args, ty, name.span)
        };
        let site = self.require_site(site);
        Node {
            kind: NodeKind::Use { site, base: base.map(Box::new), args: nodes.unwrap_or_default() },
            ty,
            span,
        }
    }

    fn generate_name(&mut self, reference: Reference) -> Node {
        let NameRef { name, span, .. } = *reference.name;
        let value = match self.body.lookup_local(name, span)[..] {
            [] if name == "Self" => self.generate_self_type(span),
            [] if apus_syntax::is_operator_name(&name) => {
                let ty = self.contextual(Origin::OperatorValue, span);
                let site = self.require_site(Site::new(SiteKind::OperatorValue, name, None, ty, span));
                Node { kind: NodeKind::Use { site, base: None, args: Vec::new() }, ty, span }
            }
            [] => return self.generate_declared_name(reference),
            [Binding::Local { local, is_implicitly_unwrapped }] => {
                let node = self.local(local, span);
                if is_implicitly_unwrapped {
                    let kept = Candidate::new(Target::Value(node.ty), None);
                    let unwrapped = Candidate {
                        unwraps: true,
                        penalty: kept.penalty.with(Penalty::ImplicitUnwrap),
                        ..kept
                    };
                    return self.generate_use(
                        SiteKind::Given(Rc::new([kept, unwrapped])),
                        Some(node),
                        reference,
                    );
                }
                node
            }
            [Binding::Getter(getter)] => {
                let value = self.body.call_getter(getter, span);
                self.typed(value)
            }
            [Binding::Member { local, name, depth }] => {
                let member = NameRef { name, span, labels: None };
                let base = self.generate_variable(Binding::Member { local, name, depth: depth - 1 }, span);
                return self.generate_member(base, Reference { name: &member, ..reference });
            }
            ref bindings => {
                let candidates = bindings
                    .iter()
                    .filter_map(Binding::decl)
                    .map(|decl| Candidate::new(Target::Decl(decl), None));
                return self.generate_use(SiteKind::Given(candidates.collect()), None, reference);
            }
        };
        self.called(value, reference.call)
    }

    /// The place that a local name stands for, without any implicit unwrapping.
    pub(crate) fn generate_variable(&mut self, binding: Binding, span: Span) -> Node {
        match binding {
            Binding::Local { local, .. } => self.local(local, span),
            Binding::Member { local, name, depth } => {
                let (start, member) = (self.local(local, span), NameRef { name, span, labels: None });
                (0..depth).fold(start, |base, _| self.generate_member(base, Reference::plain(&member)))
            }
            _ => self.reject(span, "a computed variable cannot have observers"),
        }
    }

    pub(crate) fn local(&mut self, local: LocalId, span: Span) -> Node {
        Node { kind: NodeKind::Local(local), ty: self.type_of_local(local, span), span }
    }

    fn receiver(&mut self, span: Span) -> Option<Node> {
        match self.body.lookup_local(Name::from("self"), span)[..] {
            [Binding::Local { local, .. }] => Some(self.local(local, span)),
            _ => None,
        }
    }

    /// In a class, `Self` is the dynamic type of `self`.
    pub(super) fn generate_self_type(&mut self, span: Span) -> Node {
        let Some(context) = self.checker.type_context(self.scope) else {
            return self.reject(span, "'Self' is only for use inside a type");
        };
        let ty = self.checker.reduce(self.checker.self_type(context), self.environment);
        let is_subclassable = self.body.is_subclassable(ty);
        self.body.written_selves.extend(is_subclassable.then_some(span));
        match self.receiver(span).filter(|_| is_subclassable) {
            Some(receiver) if receiver.ty == ty => {
                Node { kind: NodeKind::TypeOf(Box::new(receiver)), ty: ty.metatype(), span }
            }
            Some(receiver) if receiver.ty == ty.metatype() => receiver,
            _ => Node::of_type(ty, span),
        }
    }

    pub(super) fn generate_super(&mut self, span: Span) -> Node {
        if let Some(Node { kind: NodeKind::Local(local), ty, .. }) = self.receiver(span)
            && let Some(superclass) =
                self.program.superclass(ty.instance_type().unwrap_or(ty), self.environment)
        {
            let ty = if ty.instance_type().is_some() { superclass.metatype() } else { superclass };
            return Node { kind: NodeKind::Super(local), ty, span };
        }
        self.reject(span, "'super' is only for the members of a class that has a superclass")
    }

    /// A name that is not a local: a member of an enclosing type, a global, a type or a module.
    fn generate_declared_name(&mut self, reference: Reference) -> Node {
        let NameRef { name, span, .. } = *reference.name;
        let groups = self.checker.lookup_unqualified(self.scope, name);
        let Some(innermost) = groups.first() else {
            return match self.checker.lookup_module(self.scope, name) {
                Some(module) => Node { kind: NodeKind::Module(module), ty: Type::void(), span },
                None if name == "AnyObject" => Node::of_type(Type::any_object(), span),
                None => self.unknown_name(name, span),
            };
        };
        // C gives a struct and a function one name, as with `stat`, and a call may then mean either.
        let is_function = |&decl: &DeclId| matches!(self.program.decl(decl).kind, DeclKind::Function);
        let may_be_function = reference.call.is_some()
            && innermost.member_of.is_none()
            && innermost.decls.iter().any(is_function);
        if let Some(&decl) =
            innermost.decls.iter().find(|&&decl| self.program.decl(decl).is_type() && !may_be_function)
        {
            return self.generate_type_name(decl, None, reference);
        }
        let mut receiver = self.receiver(span);
        let mut candidates = Vec::new();
        let mut uses_receiver = false;
        for (depth, group) in groups.iter().enumerate() {
            let found = match group.member_of {
                None => group.decls.iter().map(|&decl| Candidate::new(Target::Decl(decl), None)).collect(),
                Some(context) => {
                    let own =
                        receiver.as_ref().filter(|_| self.checker.type_context(self.scope) == Some(context));
                    let found = self.members(
                        own.map_or(self.checker.self_type(context).metatype(), |node| self.resolve(node.ty)),
                        name,
                    );
                    uses_receiver |= own.is_some() && !found.is_empty();
                    found
                }
            };
            let shadowed = |it: Candidate| Candidate {
                penalty: if depth > 0 { it.penalty.with(Penalty::Shadowed) } else { it.penalty },
                ..it
            };
            candidates.extend(
                found
                    .into_iter()
                    .filter(|it| reference.call.is_none() || !matches!(it.target, Target::Unbound(_)))
                    .map(shadowed),
            );
            // Only a call, or a name that no member in reach has, looks past the members.
            if group.member_of.is_none() || (reference.call.is_none() && !candidates.is_empty()) {
                break;
            }
        }
        if candidates.is_empty() {
            return self.member_out_of_reach(innermost.decls[0], receiver.as_ref(), span);
        }
        let is_namesake = |decl: DeclId| {
            let decl = self.program.decl(decl);
            !decl.attributes.is_builtin && decl.labels == [Some(Name::from("of"))]
        };
        if let Some(call) = reference.call.as_ref().filter(|call| name == "type" && call.has_only_label("of"))
            && !candidates.iter().filter_map(Candidate::decl).any(is_namesake)
        {
            return self.generate_type_of(call.first(), reference.span);
        }
        receiver = receiver.filter(|_| uses_receiver);
        let node = self.generate_use(SiteKind::Given(candidates.into()), receiver, reference);
        if let NodeKind::Use { site, base: Some(_), .. } = node.kind {
            self.generation.implicit_receivers.push(site);
        }
        node
    }

    fn generate_type_of(&mut self, operand: syntax::ExprId, span: Span) -> Node {
        let operand = self.generate(operand);
        let ty = self.fresh(span);
        self.require(Relation::TypeOf, operand.ty, ty, Blame::new(span, Role::Value));
        Node { kind: NodeKind::TypeOf(Box::new(operand)), ty, span }
    }

    fn member_out_of_reach(&mut self, member: DeclId, receiver: Option<&Node>, span: Span) -> Node {
        let decl = self.program.decl(member);
        let name = decl.name;
        let diagnostic = if decl.is_static {
            Diagnostic::error(span, format!("'{name}' is static, so it needs its type"))
                .with_help(format!("write 'Self.{name}'"))
        } else if receiver.is_some_and(|receiver| self.program.wrapped_type(self.head(receiver.ty)).is_some())
        {
            Diagnostic::error(span, format!("'self' is optional here, so '{name}' cannot be used alone"))
                .with_help(format!("write 'self?.{name}'"))
        } else {
            Diagnostic::error(span, format!("'{name}' is an instance member, and there is no instance here"))
        };
        self.body.report(diagnostic);
        self.invalid(span)
    }

    fn unknown_name(&mut self, name: Name, span: Span) -> Node {
        /// Each guess looks at every name in scope.
        const MOST_GUESSES: usize = 100;
        let message = format!("nothing named '{name}' is in scope");
        if self.program.diagnostics().error_count() >= MOST_GUESSES {
            return self.reject(span, message);
        }
        let members = self
            .checker
            .type_context(self.scope)
            .map(|it| self.checker.member_names(self.checker.self_type(it), self.environment));
        let known = self
            .body
            .locals
            .names()
            .chain(members.into_iter().flatten())
            .chain(self.checker.global_names(self.scope));
        let diagnostic = Diagnostic::error(span, message);
        let diagnostic = match closest(name, known) {
            Some(similar) => diagnostic.with_help(format!("did you mean '{similar}'?")),
            None => diagnostic,
        };
        self.body.report(diagnostic);
        self.invalid(span)
    }

    fn generate_type_name(&mut self, decl: DeclId, base: Option<Type>, reference: Reference) -> Node {
        let (checker, scope, span) = (self.checker, self.scope, reference.name.span);
        if !checker.is_accessible(scope, decl) {
            return self.reject(span, format!("the type '{}' is not accessible here", reference.name.name));
        }
        let ty = checker.type_of_type_decl(scope, decl, base, reference.generic_args.as_deref(), &mut || {
            self.fresh(span)
        });
        let ty = match ty {
            Ok(ty) if ty.has_error() => return self.invalid(span),
            Ok(ty) if self.generation.walked.is_none() && checker.is_pack(ty, self.environment) => {
                return self.reject(
                    span,
                    format!("'{}' is a pack, so it needs 'repeat' and 'each'", reference.name.name),
                );
            }
            Ok(ty) => ty,
            Err(mistake) => return self.reject(span, mistake),
        };
        if let Some((nominal, args)) = ty.as_nominal().filter(|_| reference.generic_args.is_some()) {
            for requirement in &self.program.signature(nominal).requirements {
                let requirement =
                    requirement.map_types(|part| self.program.substitute(part, args, self.environment));
                self.require_requirement(requirement, Blame::new(span, Role::Value));
            }
        }
        if self.is_integer_argument(ty) {
            return Node { kind: NodeKind::GenericValue(ty), ty: self.program.int_type(), span };
        }
        self.called(Node::of_type(ty, span), reference.call)
    }

    pub(crate) fn is_integer_argument(&self, ty: Type) -> bool {
        matches!(ty.kind(), TypeKind::Integer(_))
            || self.checker.param_kind(ty, self.environment) == Some(GenericParamKind::Integer)
    }

    pub(super) fn generate_member(&mut self, base: Node, reference: Reference) -> Node {
        let name = reference.name.name;
        match base.kind {
            NodeKind::Module(module) => return self.generate_module_member(module, reference),
            NodeKind::Type(ty) if name == "Type" || name == "Protocol" => {
                let is_existential = name == "Type"
                    && matches!(ty.kind(), TypeKind::Existential(_) | TypeKind::ExistentialMetatype(_));
                let ty =
                    if is_existential { Type::new(TypeKind::ExistentialMetatype(ty)) } else { ty.metatype() };
                return Node::of_type(ty, reference.span);
            }
            NodeKind::Type(ty)
                if name.starts_with(|first: char| !first.is_lowercase()) && self.origin(ty).is_none() =>
            {
                let members = self.members(self.resolve(base.ty), name);
                if let Some(decl) =
                    members.iter().filter_map(Candidate::decl).find(|&decl| self.program.decl(decl).is_type())
                {
                    return self.generate_type_name(decl, Some(self.resolve(ty)), reference);
                }
            }
            _ => self.settle_literal(&base, name),
        }
        self.generate_use(SiteKind::Member(base.ty), Some(base), reference)
    }

    /// A literal whose member is taken has no other context, so it has its default type at once.
    pub(super) fn settle_literal(&mut self, base: &Node, member: Name) {
        let Some(mut origin @ Origin::Literal(_)) = self.origin(base.ty).cloned() else {
            return;
        };
        if matches!(origin, Origin::Literal(Literal::Integer))
            && self.members(self.program.int_type(), member).is_empty()
        {
            origin = Origin::Literal(Literal::Float);
        }
        if let Some(default) = self.default_type(&origin, base.span) {
            self.require(Relation::Equal, base.ty, default, Blame::new(base.span, Role::Value));
        }
    }

    fn generate_module_member(&mut self, module: ModuleId, reference: Reference) -> Node {
        let NameRef { name, span, .. } = *reference.name;
        let decls = self.checker.lookup_in_module(self.scope, module, name);
        match decls.first() {
            None => self.reject(
                span,
                format!("the module '{}' has nothing named '{name}'", self.program.module(module).name),
            ),
            Some(&decl) if self.program.decl(decl).is_type() => {
                self.generate_type_name(decl, None, reference)
            }
            Some(&decl)
                if matches!(self.program.decl(decl).kind, DeclKind::Function)
                    && name == "type"
                    && let Some(call) = &reference.call =>
            {
                self.generate_type_of(call.first(), reference.span)
            }
            Some(_) => {
                let candidates = decls.iter().map(|&decl| Candidate::new(Target::Decl(decl), None));
                self.generate_use(SiteKind::Given(candidates.collect()), None, reference)
            }
        }
    }

    pub(super) fn generate_tuple_element(&mut self, base: Node, index: u32, span: Span) -> Node {
        let name = NameRef { name: Name::from(&index.to_string()), span, labels: None };
        self.generate_member(base, Reference::plain(&name))
    }
}
