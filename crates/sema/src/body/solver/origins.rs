//! Expressions that take their type from their context, and what each demands of that type.

use std::rc::Rc;

use apus_source::{Name, Span};
use apus_syntax as syntax;
use apus_types::tree::LocalId;
use apus_types::{DeclId, FunctionParam, FunctionType, Type, TypeKind, Types};

use super::{
    Blame, Constraint, Outcome, Penalty, Problem, Relation, Role, SiteId, Solver, Target, expansion_parts,
    reordering,
};
use crate::body::concurrency::ClosureMarks;
use crate::body::results::Inferred;
use crate::body::scope::Locals;

#[derive(Clone)]
pub(crate) enum Origin {
    Plain,
    Literal(Literal),
    Closure(Rc<ClosureShape>),
    KeyPath(Rc<KeyPathShape>),
    /// `.name`, with what follows it.
    ImplicitMember(Name),
    /// An operator used as a function value.
    OperatorValue,
    /// The result of operators on nothing but literals.
    Arithmetic,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Literal {
    Nil,
    Float,
    Integer,
    Bool,
    Interpolation,
    String,
    /// A string literal of one character, and of one Unicode scalar.
    Character,
    Scalar,
    Array {
        element: Type,
        count: usize,
    },
    Dictionary {
        key: Type,
        value: Type,
    },
}

pub(crate) struct ClosureShape {
    pub params: Vec<ClosureParam>,
    pub result: Type,
    pub is_result_written: bool,
    pub throws: Option<Type>,
    pub is_thrown_type_written: bool,
    /// Where the parameter may turn out to have a result builder: that builder, or `Void` for none.
    pub builder: Option<Type>,
    pub is_async: bool,
    pub marks: ClosureMarks,
}

pub(crate) struct ClosureParam {
    pub passing: FunctionParam,
    pub is_type_written: bool,
}

pub(crate) struct KeyPathShape {
    pub root: Type,
    pub value: Type,
    /// Those of its properties and subscripts.
    pub sites: Vec<SiteId>,
    pub has_optional_chain: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Capability {
    Read,
    Write,
    WriteThroughReference,
}

/// Statements inside an expression: they are checked apart, once the types of their inputs are known.
pub(crate) struct DeferredBody {
    /// A closure, or an `if` or `switch` expression.
    pub expr: syntax::ExprId,
    pub locals: Locals,
    pub gives_value: bool,
    pub builder: Option<Type>,
    /// The parameters and captures that it mentions, with their types in this solver.
    pub inputs: Vec<(LocalId, Type)>,
}

impl Origin {
    /// The types that become related to the variable's once that is known.
    pub(super) fn parts(&self) -> Types {
        match self {
            Origin::Literal(Literal::Array { element, .. }) => [*element].into_iter().collect(),
            Origin::Literal(Literal::Dictionary { key, value }) => [*key, *value].into_iter().collect(),
            Origin::Closure(shape) => shape
                .params
                .iter()
                .map(|param| param.passing.ty)
                .chain([shape.result])
                .chain(shape.builder)
                .collect(),
            Origin::KeyPath(shape) => [shape.root, shape.value].into_iter().collect(),
            _ => Types::new(),
        }
    }

    /// Whether its default type still has unknown parts, so that choosing it decides little.
    pub(super) fn is_structural(&self) -> bool {
        !self.parts().is_empty()
    }
}

impl Literal {
    pub(crate) fn protocol(self) -> &'static str {
        match self {
            Literal::Nil => "ExpressibleByNilLiteral",
            Literal::Float => "ExpressibleByFloatLiteral",
            Literal::Integer => "ExpressibleByIntegerLiteral",
            Literal::Bool => "ExpressibleByBooleanLiteral",
            Literal::Interpolation => "ExpressibleByStringInterpolation",
            Literal::String => "ExpressibleByStringLiteral",
            Literal::Character => "ExpressibleByExtendedGraphemeClusterLiteral",
            Literal::Scalar => "ExpressibleByUnicodeScalarLiteral",
            Literal::Array { .. } => "ExpressibleByArrayLiteral",
            Literal::Dictionary { .. } => "ExpressibleByDictionaryLiteral",
        }
    }

    pub(super) fn default_name(self) -> &'static str {
        match self {
            Literal::Nil => "Optional",
            Literal::Float => "Double",
            Literal::Integer => "Int",
            Literal::Bool => "Bool",
            Literal::Interpolation | Literal::String | Literal::Character | Literal::Scalar => "String",
            Literal::Array { .. } => "Array",
            Literal::Dictionary { .. } => "Dictionary",
        }
    }
}

impl Capability {
    pub(crate) fn class_name(self) -> &'static str {
        match self {
            Capability::Read => "KeyPath",
            Capability::Write => "WritableKeyPath",
            Capability::WriteThroughReference => "ReferenceWritableKeyPath",
        }
    }
}

impl Solver<'_, '_, '_> {
    /// Relates the known type that a variable has been given to the expression that it came from.
    pub(super) fn suit_origin(&mut self, variable: u32, ty: Type) -> Outcome {
        let blame = Blame::new(self.variables[variable as usize].span, Role::Value);
        match self.variables[variable as usize].origin.clone() {
            Origin::Literal(literal) => self.suit_literal(literal, ty, blame),
            Origin::Closure(shape) => match ty.as_function() {
                Some(function) => self.suit_closure(&shape, function, blame),
                None => Err(self.fail(blame, Problem::Unsuitable("a closure", self.shown(ty)))),
            },
            Origin::KeyPath(shape) => self.suit_key_path(variable, &shape, ty, blame),
            Origin::OperatorValue if ty.as_function().is_none() => {
                Err(self.fail(blame, Problem::Unsuitable("an operator", self.shown(ty))))
            }
            _ => Ok(()),
        }
    }

    fn suit_literal(&mut self, literal: Literal, ty: Type, blame: Blame) -> Outcome {
        if let (Literal::Array { element, count }, Some(&[length, stored])) =
            (literal, self.program.library_args(ty, "InlineArray"))
        {
            self.score.charge(Penalty::NonDefaultLiteral);
            self.unify(Type::new(TypeKind::Integer(count as i64)), length, blame)?;
            return self.unify(element, stored, blame);
        }
        if let Some((&[key, _], hashable)) =
            self.program.library_args(ty, "Dictionary").zip(self.program.library_decl("Hashable"))
        {
            self.relate(Relation::Conforms(hashable), key, key, blame)?;
        }
        if self.program.library_args(ty, literal.default_name()).is_none() {
            let protocol = self.program.library_decl(literal.protocol());
            if protocol.is_none_or(|protocol| self.conform(ty, protocol, blame).is_err()) {
                return Err(self.fail(blame, Problem::Literal(literal, self.shown(ty))));
            }
            self.score.charge(Penalty::NonDefaultLiteral);
        }
        let mut associate =
            |name: &str, part: Type| self.relate(Relation::Associated(Name::from(name)), ty, part, blame);
        match literal {
            Literal::Array { element, .. } => associate("ArrayLiteralElement", element),
            Literal::Dictionary { key, value } => {
                associate("Key", key).and_then(|()| associate("Value", value))
            }
            _ => Ok(()),
        }
    }

    fn suit_closure(&mut self, shape: &ClosureShape, function: &FunctionType, blame: Blame) -> Outcome {
        match (shape.is_async, function.is_async) {
            (true, false) => {
                let expected = self.shown(Type::new(TypeKind::Function(function.clone())));
                return Err(self.fail(blame, Problem::Unsuitable("an async closure", expected)));
            }
            (false, true) => self.score.charge(Penalty::SyncInAsync),
            _ => {}
        }
        let mut function = function;
        if function.params.iter().any(|param| expansion_parts(param.ty).is_some()) {
            let own =
                Type::function(shape.params.iter().map(|param| param.passing).collect(), shape.result, None);
            let expected = Type::new(TypeKind::Function(function.clone()));
            function = self.aligned(expected, own, blame)?.0.as_function().unwrap_or(function);
        }
        if shape.params.len() == function.params.len() {
            for (own, expected) in shape.params.iter().zip(&function.params) {
                if own.is_type_written && own.passing.is_inout() != expected.is_inout() {
                    return Err(self.mismatch(own.passing.ty, expected.ty, blame));
                }
                let is_exact = !own.is_type_written || expected.is_inout();
                let relation = if is_exact { Relation::Equal } else { Relation::Convert };
                // A closure may give the elements of a tuple labels of its own.
                let mut given = self.head(expected.ty);
                if let (Some(elements), Some(written), false) =
                    (given.as_tuple(), own.passing.ty.as_tuple(), is_exact)
                    && reordering(elements, written).is_none()
                {
                    given = Type::unlabelled_tuple(elements.iter().map(|element| element.ty));
                }
                self.relate(relation, given, own.passing.ty, blame)?;
            }
        } else if let [only] = function.params[..]
            && !only.is_inout()
            && (!shape.params.is_empty() || self.head(only.ty).is_void())
        {
            let parts = Type::unlabelled_tuple(shape.params.iter().map(|param| param.passing.ty));
            self.relate(Relation::Splat, only.ty, parts, blame)?;
        } else {
            return Err(self.fail(
                blame,
                Problem::ClosureArity { expected: function.params.len(), found: shape.params.len() },
            ));
        }
        let relation = if shape.is_result_written { Relation::Convert } else { Relation::Equal };
        self.relate(relation, shape.result, function.result, Blame { role: Role::Return, ..blame })?;
        match function.throws {
            Some(thrown) if !shape.is_thrown_type_written && self.unbound(thrown).is_none() => Ok(()),
            expected => self.convert_thrown(shape.throws, expected, blame),
        }
    }

    fn suit_key_path(&mut self, variable: u32, shape: &KeyPathShape, ty: Type, blame: Blame) -> Outcome {
        if let Some(FunctionType { params, result, throws, .. }) = ty.as_function()
            && let [root] = params[..]
        {
            self.score.charge(Penalty::FunctionConversion);
            let relation =
                if self.unbound(shape.root).is_some() { Relation::Equal } else { Relation::Convert };
            self.relate(relation, root.ty, shape.root, blame)?;
            self.convert(shape.value, *result, blame)?;
            return self.convert_thrown(None, *throws, blame);
        }
        let classes = self.class_ancestors(ty);
        if !classes.iter().any(|&class| self.program.library_args(class, "AnyKeyPath").is_some()) {
            return Err(self.fail(blame, Problem::Unsuitable("a key path", self.shown(ty))));
        }
        for (&own, &expected) in
            [shape.root, shape.value].iter().zip(ty.as_nominal().map_or(&[][..], |(_, args)| args))
        {
            self.unify(own, expected, blame)?;
        }
        self.check_key_path(variable, ty, blame)
    }

    pub(super) fn check_key_path(&mut self, variable: u32, ty: Type, blame: Blame) -> Outcome {
        let Origin::KeyPath(shape) = self.variables[variable as usize].origin.clone() else { return Ok(()) };
        let needed = [Capability::WriteThroughReference, Capability::Write];
        let Some(needed) =
            needed.into_iter().find(|it| self.program.library_args(ty, it.class_name()).is_some())
        else {
            return Ok(());
        };
        match self.capability(&shape) {
            None => self.postpone(Relation::KeyPath(variable), ty, ty, blame),
            Some(capability) if capability >= needed => Ok(()),
            Some(_) => Err(self.fail(
                blame,
                Problem::Unsuitable("a key path that cannot be written through", self.shown(ty)),
            )),
        }
    }

    /// `None` until every component is chosen.
    fn capability(&self, shape: &KeyPathShape) -> Option<Capability> {
        self.capability_with(shape, |decl| self.checker.is_setter_accessible(self.scope, decl))
    }

    /// That of the object, which also has the setters that its own module hides from this scope.
    pub(crate) fn dynamic_capability(&self, shape: &KeyPathShape) -> Option<Capability> {
        self.capability_with(shape, |decl| {
            self.checker.is_setter_accessible(self.scope, decl)
                || self.program.decl(decl).module == self.checker.scope_module(self.scope)
        })
    }

    fn capability_with(
        &self,
        shape: &KeyPathShape,
        has_setter: impl Fn(DeclId) -> bool,
    ) -> Option<Capability> {
        let mut capability = Capability::Write;
        for &site in &shape.sites {
            let choice = self.choices[site.index()].as_ref()?;
            let (Target::Decl(decl) | Target::DynamicMember(decl)) = choice.candidate.target else {
                continue;
            };
            match self.program.decl(decl).storage() {
                Some(storage)
                    if storage.is_settable
                        && has_setter(decl)
                        && !self.body.has_hidden_type(decl, &choice.generic_args) =>
                {
                    if !storage.setter_mutates {
                        capability = Capability::WriteThroughReference;
                    }
                }
                _ => capability = Capability::Read,
            }
        }
        Some(if shape.has_optional_chain { Capability::Read } else { capability })
    }

    /// With new unknowns for its parts.
    pub(crate) fn default_literal_type(&mut self, literal: &Literal, span: Span) -> Type {
        let count = match literal {
            Literal::Dictionary { .. } => 2,
            Literal::Array { .. } | Literal::Nil => 1,
            _ => 0,
        };
        let args: Types = (0..count).map(|_| self.fresh(span)).collect();
        self.program.library_type(literal.default_name(), &args)
    }

    /// The type that an expression has where its context says nothing.
    pub(crate) fn default_type(&mut self, origin: &Origin, span: Span) -> Option<Type> {
        match origin {
            Origin::Literal(literal) => Some(self.default_literal_type(literal, span)),
            Origin::Closure(shape) => Some(Type::new(TypeKind::Function(FunctionType {
                is_async: shape.is_async,
                isolation: shape.marks.isolation,
                is_sendable: shape.marks.is_sendable,
                ..FunctionType::plain(
                    shape.params.iter().map(|param| param.passing).collect(),
                    shape.result,
                    shape.throws,
                )
            }))),
            Origin::KeyPath(shape) => {
                let class = self.capability(shape).unwrap_or(Capability::Read).class_name();
                Some(self.program.library_type(class, &[shape.root, shape.value]))
            }
            _ => None,
        }
    }

    /// There is no `result` where the statements say nothing of one.
    pub(crate) fn defer_body(&mut self, body: DeferredBody, result: Option<Type>, span: Span) {
        self.deferred_bodies.push(Rc::new(body));
        let (index, blame) = (self.deferred_bodies.len() as u32 - 1, Blame::new(span, Role::Return));
        self.require(Relation::Inputs(index), Type::void(), Type::void(), blame);
        if let Some(result) = result {
            self.require(Relation::Body(index), result, result, blame);
        }
    }

    pub(super) fn are_inputs_known(&self, index: u32) -> bool {
        self.deferred_bodies[index as usize]
            .inputs
            .iter()
            .all(|&(_, input)| !self.resolve(input).has_variable())
    }

    /// Learns the types of a deferred body's inputs from the first statement that uses each. Among
    /// overloads, one that gives the inputs types that its statements cannot use comes last.
    pub(super) fn infer_inputs(&mut self, index: u32) -> Outcome {
        let deferred = self.deferred_bodies[index as usize].clone();
        let inputs: Vec<(LocalId, Type)> =
            deferred.inputs.iter().map(|&(local, ty)| (local, self.resolve(ty))).collect();
        let blame = Blame::new(self.body.syntax()[deferred.expr].span, Role::Value);
        if !deferred.gives_value || inputs.iter().any(|input| input.1.has_variable()) {
            let (learnt, has_mistakes) = self.body.infer_inputs(&deferred, &inputs);
            if has_mistakes && self.checks_bodies && !deferred.gives_value {
                self.score.charge(Penalty::Misuse);
            }
            inputs
                .iter()
                .zip(learnt)
                .try_for_each(|(&(_, input), learnt)| self.unify(input, learnt, blame))?;
        }
        Ok(())
    }

    /// Checks a deferred body whose inputs are known, to learn its result.
    pub(super) fn infer_body(&mut self, index: u32, result: Type, blame: Blame) -> Outcome {
        let deferred = self.deferred_bodies[index as usize].clone();
        let inputs: Vec<(LocalId, Type)> =
            deferred.inputs.iter().map(|&(local, ty)| (local, self.resolve(ty))).collect();
        let template = self.resolve(result);
        let builder = deferred.builder.map(|builder| self.resolve(builder));
        let found = self.body.infer_results(&deferred, &inputs, builder, template);
        // The wanted type comes first where a result needs it, or where each is erased to `Any` on its own.
        let flows_out = |it: &&Constraint| {
            it.relation == Relation::Convert
                && self.head(it.left) == template
                && self.unbound(it.right).is_none()
        };
        if let Some(wanted) = self
            .pending
            .iter()
            .find(flows_out)
            .map(|it| it.right)
            .filter(|_| self.unbound(template).is_some())
            && found.iter().any(|it| {
                if wanted == Type::any() { found.len() > 1 } else { matches!(it, Inferred::Mistake(_)) }
            })
        {
            self.unify(result, wanted, blame)?;
            return self.relate(Relation::Body(index), result, result, blame);
        }
        for inferred in found.iter() {
            let ty = match inferred {
                Inferred::Type(ty) => *ty,
                Inferred::Literal(literal) => self.contextual(Origin::Literal(*literal), blame.span),
                Inferred::Mistake(diagnostic)
                    if found.iter().all(|other| matches!(other, Inferred::Mistake(_))) =>
                {
                    return Err(self.fail(blame, Problem::InBody(diagnostic.clone())));
                }
                Inferred::Mistake(_) => continue,
            };
            self.relate(Relation::ClosureResult, ty, result, blame)?;
        }
        if found.is_empty() { self.relate(Relation::Default, result, Type::void(), blame) } else { Ok(()) }
    }
}
