//! The types of functions, initializers, subscripts, cases, accessors and variables.

use apus_source::{Name, Span};
use apus_syntax::{
    self as syntax, Effects, ExprKind, ModifierKind, Node, Ownership, PatternId, PatternKind, SyntaxTree,
    Throws,
};
use apus_types::{
    AccessorKind, Callable, Convention, DeclId, DeclKind, FunctionParam, InitializerSource, Parameter,
    Program, Type, TypeKind,
};

use super::written::{Resolver, Stage};
use crate::{Checker, VariableSyntax};

impl Checker<'_> {
    /// A variable has one too, without parameters, so that it can be compared with other members.
    pub(crate) fn reduced_callable(&self, decl: DeclId) -> &Callable {
        let memo = &self.entry(decl).callable;
        if let Some(callable) =
            memo.get_or_compute(|| self.reduce_callable(self.build_callable(decl, Stage::Checked), decl))
        {
            return callable;
        }
        self.report_type_cycle(decl);
        let mut broken = Callable { result: Type::error(), ..self.empty_callable(decl) };
        broken.params = self
            .parameter_syntax(decl)
            .iter()
            .map(|it| parameter(it, FunctionParam::plain(Type::error())))
            .collect();
        memo.set(broken);
        self.reduced_callable(decl)
    }

    /// As written, without resolving any associated type.
    pub(crate) fn structural_callable(&self, decl: DeclId) -> Callable {
        self.build_callable(decl, Stage::Structural)
    }

    fn reduce_callable(&self, callable: Callable, decl: DeclId) -> Callable {
        self.map_callable(callable, |ty| self.reduce(ty, Some(decl)))
    }

    pub(crate) fn map_callable(&self, mut callable: Callable, map: impl Fn(Type) -> Type) -> Callable {
        callable.receiver = callable.receiver.map(|(ty, convention)| (map(ty), convention));
        callable.params.iter_mut().for_each(|param| param.passing.ty = map(param.passing.ty));
        callable.result = map(callable.result);
        callable.throws = callable.throws.map(map).filter(|&thrown| !self.is_never(thrown));
        callable
    }

    fn build_callable(&self, id: DeclId, stage: Stage) -> Callable {
        let decl = self.decl(id);
        let mut callable = self.empty_callable(id);
        let mut resolver = Resolver::new(self, self.scope_of(id), stage, None);
        match decl.kind {
            DeclKind::Accessor(kind) => return self.accessor_callable(id, kind, callable),
            DeclKind::Variable(_) => callable.result = self.variable_result(id, stage),
            DeclKind::EnumCase { .. } => callable.result = self.unreduced_self(id),
            DeclKind::Initializer(initializer) => {
                let made = self.unreduced_self(id);
                callable.result = if initializer.is_failable { self.program().optional(made) } else { made };
                if let InitializerSource::Inherited(original) = initializer.source {
                    return self.inherited_callable(id, original, callable);
                }
                if let Some(properties) = self.classes.memberwise_properties.get(id) {
                    callable.params =
                        properties.iter().map(|&property| self.memberwise_parameter(id, property)).collect();
                    return callable;
                }
            }
            _ => {}
        }
        let stores_arguments = matches!(decl.kind, DeclKind::Initializer(_) | DeclKind::EnumCase { .. });
        for written in self.parameter_syntax(id) {
            let mut passing = resolver.declared_parameter(written);
            if stores_arguments && written.ownership == Ownership::Default {
                passing.convention = Convention::Owned;
            }
            passing.is_non_escaping &= decl.case_index().is_none();
            let is_implicitly_unwrapped = self.is_implicitly_unwrapped(self.scope_of(id), written.ty);
            let wrapper = self.parameter_wrapper(self.scope_of(id), written, passing.ty);
            passing.ty = wrapper.unwrap_or(passing.ty);
            callable.params.push(Parameter {
                is_implicitly_unwrapped,
                is_wrapped: wrapper.is_some(),
                ..parameter(written, passing)
            });
        }
        let signature = self.signature_syntax(id);
        if let Some(result) = signature.and_then(|signature| signature.result) {
            callable.result = resolver.resolve(result);
        }
        let getter = self.written_accessors(id).iter().find(|it| it.kind == syntax::AccessorKind::Get);
        let effects = getter.map(|it| it.effects).or(signature.map(|it| it.effects));
        set_effects(&mut callable, effects.unwrap_or_default(), &mut resolver);
        // Whether such a function throws also depends on its callers' conformances.
        if callable.rethrows && !self.rethrowing_conformances(id).is_empty() {
            callable.rethrows = false;
        }
        callable
    }

    fn empty_callable(&self, decl: DeclId) -> Callable {
        let receiver = self.receiver(decl);
        Callable {
            receiver,
            params: Vec::new(),
            result: Type::void(),
            throws: None,
            rethrows: false,
            is_async: false,
        }
    }

    fn receiver(&self, id: DeclId) -> Option<(Type, Convention)> {
        self.program().owner(id)?;
        let (decl, ty) = (self.decl(id), self.unreduced_self(id));
        if decl.is_static || decl.initializer().is_some() {
            return Some((ty.metatype(), Convention::Borrowed));
        }
        let mutates = match (&decl.kind, decl.parent.and_then(|parent| self.decl(parent).storage())) {
            (DeclKind::Accessor(kind), Some(storage)) if is_reading(*kind) => storage.getter_mutates,
            (DeclKind::Accessor(_), Some(storage)) => storage.setter_mutates,
            _ => self.modifier(id, ModifierKind::Mutating).is_some(),
        };
        let is_dying_value = matches!(decl.kind, DeclKind::Deinitializer) && !self.program().is_class(ty);
        let convention = if mutates {
            Convention::Inout
        } else if is_dying_value || self.modifier(id, ModifierKind::Consuming).is_some() {
            Convention::Owned
        } else {
            Convention::Borrowed
        };
        Some((ty, convention))
    }

    fn accessor_callable(&self, id: DeclId, kind: AccessorKind, mut callable: Callable) -> Callable {
        let (Some(storage), Some(accessor)) = (self.decl(id).parent, self.accessor_syntax(id)) else {
            return callable;
        };
        let (value, scope) = (self.value_type(storage), self.scope_of(id));
        let incoming = |default: &str, convention| {
            let (name, span) =
                accessor.parameter.map_or((Name::from(default), accessor.span), |it| (it.name, it.span));
            let is_implicitly_unwrapped = self.decl(storage).attributes.is_implicitly_unwrapped;
            let passing = FunctionParam { convention, ..FunctionParam::plain(value) };
            Parameter { is_implicitly_unwrapped, ..unlabelled(name, span, passing) }
        };
        match kind {
            AccessorKind::Get | AccessorKind::Read | AccessorKind::Modify => callable.result = value,
            AccessorKind::Address => callable.result = self.program().library_type("UnsafePointer", &[value]),
            AccessorKind::MutableAddress => {
                callable.result = self.program().library_type("UnsafeMutablePointer", &[value])
            }
            AccessorKind::Set | AccessorKind::Init => {
                callable.params.push(incoming("newValue", Convention::Owned))
            }
            AccessorKind::WillSet => callable.params.push(incoming("newValue", Convention::Borrowed)),
            AccessorKind::DidSet => {
                if wants_old_value(self.tree(scope.file), accessor) {
                    callable.params.push(incoming("oldValue", Convention::Borrowed));
                }
            }
        }
        if matches!(self.decl(storage).kind, DeclKind::Subscript(_)) {
            callable.params.extend(&self.callable(storage).params);
        }
        set_effects(&mut callable, accessor.effects, &mut Resolver::new(self, scope, Stage::Checked, None));
        callable
    }

    fn inherited_callable(&self, id: DeclId, original: DeclId, own: Callable) -> Callable {
        let args = self.args_seen_from_subclass(id, original);
        let inherited = self.map_callable(self.callable(original).clone(), |ty| self.apply_args(ty, &args));
        Callable { receiver: own.receiver, result: own.result, ..inherited }
    }

    fn memberwise_parameter(&self, initializer: DeclId, property: DeclId) -> Parameter {
        let decl = self.decl(property);
        let (value, is_built) = (self.value_type(property), self.is_built(property));
        // An initializer that is a function of its own has to be told that a lazy property is left out.
        let has_init_accessors =
            || self.program().owner(property).is_some_and(|it| !self.init_accessors(it).is_empty());
        let is_optional =
            self.is_lazy(property) && (self.item(initializer).is_some() || has_init_accessors());
        let is_delayed = self.is_delayed(property);
        let ty = if is_built || is_delayed {
            Type::function(Vec::new(), value, None)
        } else if is_optional {
            self.program().optional(value)
        } else {
            value
        };
        let passing = FunctionParam {
            convention: Convention::Owned,
            is_non_escaping: is_built,
            is_autoclosure: is_delayed,
            ..FunctionParam::plain(ty)
        };
        Parameter {
            label: Some(self.memberwise_label(property)),
            has_default: self.has_memberwise_default(property),
            is_implicitly_unwrapped: decl.attributes.is_implicitly_unwrapped,
            ..unlabelled(self.memberwise_label(property), decl.span, passing)
        }
    }

    fn variable_result(&self, variable: DeclId, stage: Stage) -> Type {
        let written = self.variable_syntax(variable).filter(|_| stage == Stage::Structural);
        written
            .and_then(|syntax| self.annotated_type(syntax, stage))
            .unwrap_or_else(|| self.value_type(variable))
    }

    pub(crate) fn storage_type(&self, decl: DeclId) -> Type {
        let compute = || {
            if matches!(self.decl(decl).kind, DeclKind::Subscript(_)) {
                return self.callable(decl).result;
            }
            let Some(syntax) = self.variable_syntax(decl) else { return Type::error() };
            let known =
                self.wrapper_property_type(decl).or_else(|| self.annotated_type(syntax, Stage::Checked));
            match known {
                Some(ty) => self.reduce(ty, Some(decl)),
                None if syntax.initializer.is_some() => self.inferred_type(decl),
                None => {
                    let decl = self.decl(decl);
                    self.error(
                        decl.span,
                        format!("'{}' needs a complete type or an initial value", decl.name),
                    );
                    Type::error()
                }
            }
        };
        let computed = self.entry(decl).value_type.get_or_compute(compute).copied();
        computed.or_else(|| self.constructed_type(decl)).unwrap_or_else(|| {
            self.report_type_cycle(decl);
            Type::error()
        })
    }

    fn inferred_type(&self, variable: DeclId) -> Type {
        let inferred = crate::body::infer_variable_type(self, variable);
        if !inferred.has_error() {
            return inferred;
        }
        // Top-level code reports its own mistakes. Elsewhere, a value fails in silence only if it uses an associated
        // type that is being inferred from this very variable.
        let is_top_level = self.decl(variable).storage().is_some_and(|storage| storage.is_top_level);
        if !is_top_level && !self.diagnostics().has_errors() {
            self.report_type_cycle(variable);
        }
        // A value that mentions the variable shows its mistakes only if the variable has a type.
        self.constructed_type(variable).unwrap_or(inferred)
    }

    pub(crate) fn is_inferring_type(&self, variable: DeclId) -> bool {
        self.entry(variable).value_type.is_computing()
    }

    /// The `Node` of the global `let root = Node { root }`, whose closures may mention the variable itself.
    fn constructed_type(&self, variable: DeclId) -> Option<Type> {
        let written = self.variable_syntax(variable).filter(|_| self.decl(variable).parent.is_none())?;
        let (tree, mut value) = (self.tree(written.scope.file), written.initializer?);
        if let syntax::ExprKind::Try { kind: syntax::TryKind::Forced, operand } = tree[value].kind {
            value = operand;
        }
        let syntax::ExprKind::Call { callee, arguments } = &tree[value].kind else { return None };
        let syntax::ExprKind::Name(name) = &tree[*callee].kind else { return None };
        let is_closure = |it: &syntax::Argument| matches!(tree[it.value].kind, syntax::ExprKind::Closure(_));
        let nominal = self.lookup_type(written.scope, name.name).filter(|&it| self.is_nominal(it))?;
        let can_fail = |&it: &DeclId| self.decl(it).initializer().is_some_and(|it| it.is_failable);
        (arguments.list.iter().chain(&arguments.trailing).any(is_closure)
            && !self.has_own_params(nominal)
            && !self.inheritable_members(nominal, Name::from("init")).iter().any(can_fail))
        .then(|| self.self_type(nominal))
    }

    /// None where the annotation leaves some of the type to inference.
    fn annotated_type(&self, syntax: VariableSyntax, stage: Stage) -> Option<Type> {
        let mut hole = || Type::new(TypeKind::Variable(0));
        let whole = Resolver::new(self, syntax.scope, stage, Some(&mut hole)).resolve(syntax.annotation?);
        if whole.has_variable() {
            return None;
        }
        part_for_binding(self.tree(syntax.scope.file), syntax.pattern, syntax.binding, whole)
    }

    fn report_type_cycle(&self, decl: DeclId) {
        let decl = self.decl(decl);
        self.error(decl.span, format!("the type of '{}' depends on itself", decl.name));
    }
}

fn is_reading(kind: AccessorKind) -> bool {
    matches!(kind, AccessorKind::Get | AccessorKind::Read | AccessorKind::Address)
}

fn set_effects(callable: &mut Callable, effects: Effects, resolver: &mut Resolver) {
    callable.throws = resolver.thrown(effects.throws);
    callable.rethrows = effects.throws == Throws::Rethrows;
    callable.is_async = effects.is_async;
}

fn unlabelled(name: Name, span: Span, passing: FunctionParam) -> Parameter {
    Parameter {
        label: None,
        name,
        span,
        passing,
        has_default: false,
        is_wrapped: false,
        is_implicitly_unwrapped: false,
    }
}

fn parameter(written: &syntax::Parameter, passing: FunctionParam) -> Parameter {
    Parameter {
        label: written.label.map(|label| label.name),
        has_default: written.default.is_some(),
        ..unlabelled(written.name.name, written.name.span, passing)
    }
}

pub(crate) fn wants_old_value(tree: &SyntaxTree, did_set: &syntax::Accessor) -> bool {
    let mut is_mentioned = did_set.parameter.is_some();
    for &statement in did_set.body.iter().flat_map(|body| &body.statements) {
        tree.walk(Node::Stmt(statement), |node| {
            is_mentioned |= matches!(node, Node::Expr(expr) if matches!(&tree[expr].kind, ExprKind::Name(it) if it.name == "oldValue"));
            !is_mentioned
        });
    }
    is_mentioned
}

/// The type of the name `binding`, where `pattern` as a whole has the type `whole`.
fn part_for_binding(tree: &SyntaxTree, pattern: PatternId, binding: PatternId, whole: Type) -> Option<Type> {
    match &tree[pattern].kind {
        _ if pattern == binding || whole.has_error() => Some(whole),
        PatternKind::Tuple(elements) => (elements.iter().zip(whole.as_tuple()?))
            .find_map(|(element, part)| part_for_binding(tree, element.pattern, binding, part.ty)),
        _ => None,
    }
}
