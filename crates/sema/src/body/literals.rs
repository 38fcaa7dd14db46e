//! Builds literals: constants for primitive types, and calls of the literal protocols for the others.

use apus_source::{Name, Span};
use apus_syntax::{self as syntax, BigInteger, SourceLocationLiteral, StringSegment};
use apus_types::tree::{Argument, Block, ExprId, ExprKind, LocalKind};
use apus_types::{DeclKind, Primitive, Type};

use super::BodyChecker;
use super::generate::{Call, Node};
use super::solver::Solver;

#[derive(Clone, Copy)]
pub(super) enum Constant {
    Integer(u128),
    String(Name),
}

impl BodyChecker<'_, '_> {
    fn literal_type(&self, kind: &str, ty: Type) -> Option<Type> {
        self.checker.member_type(ty, Name::from(&format!("{kind}LiteralType")), self.environment())
    }

    /// Builds the literal as the associated type that the protocol takes, and then `ty` from that.
    fn through_protocol(
        &mut self,
        kind: &str,
        ty: Type,
        span: Span,
        build: impl FnOnce(&mut Self, Type) -> ExprId,
    ) -> ExprId {
        let Some(associated) = self.literal_type(kind, ty) else { return self.invalid(span) };
        let value = build(self, associated);
        let label = kind[..1].to_lowercase() + &kind[1..];
        self.initialize(
            &format!("ExpressibleBy{kind}Literal"),
            &format!("init({label}Literal:)"),
            ty,
            &[value],
            span,
        )
    }

    fn initialize(
        &mut self,
        protocol: &str,
        initializer: &str,
        ty: Type,
        arguments: &[ExprId],
        span: Span,
    ) -> ExprId {
        let metatype = self.expr(ExprKind::Metatype, ty.metatype(), span);
        self.call_requirement(protocol, initializer, metatype, arguments)
    }

    fn primitive_literal(&mut self, kind: &str, constant: ExprKind, ty: Type, span: Span) -> ExprId {
        match self.program.primitive(ty) {
            Some(_) => self.expr(constant, ty, span),
            None => {
                self.through_protocol(kind, ty, span, |body, primitive| body.expr(constant, primitive, span))
            }
        }
    }

    pub(super) fn integer_literal(
        &mut self,
        magnitude: u128,
        is_negative: bool,
        ty: Type,
        span: Span,
    ) -> ExprId {
        if magnitude >> 126 != 0 && self.is_static_big_int(self.literal_type("Integer", ty).unwrap_or(ty)) {
            let digits = Name::from(&magnitude.to_string());
            return self.big_integer_literal(
                BigInteger { digits, radix: 10, negative: is_negative },
                ty,
                span,
            );
        }
        if let Some(Primitive::Integer { bits, is_signed }) = self.program.primitive(ty) {
            let largest = u128::MAX >> (128 - u32::from(bits) + u32::from(is_signed));
            let limit =
                if is_negative { (largest + u128::from(is_signed)) * u128::from(is_signed) } else { largest };
            if magnitude > limit {
                let sign = if is_negative { "-" } else { "" };
                self.error(
                    span,
                    format!("{sign}{magnitude} does not fit in '{}'", self.program.describe(ty)),
                );
            }
        }
        self.primitive_literal("Integer", ExprKind::Integer { magnitude, is_negative }, ty, span)
    }

    fn is_static_big_int(&self, ty: Type) -> bool {
        self.program.library_args(ty, "StaticBigInt").is_some()
    }

    pub(super) fn big_integer_literal(&mut self, value: BigInteger, ty: Type, span: Span) -> ExprId {
        match self.program.primitive(ty) {
            _ if self.is_static_big_int(ty) => {
                let arguments = [
                    self.string_literal(value.digits, self.program.string_type(), span),
                    self.integer_literal(value.radix.into(), false, self.program.int_type(), span),
                    self.bool_literal(value.negative, self.program.bool_type(), span),
                ];
                self.call_library("_largeStaticBigInt", &[], arguments.map(Argument::Value).into(), span)
            }
            Some(Primitive::Integer { .. }) => {
                self.error(span, format!("this number does not fit in '{}'", self.program.describe(ty)));
                self.invalid(span)
            }
            Some(_) => {
                let digits = value.digits.chars().filter_map(|digit| digit.to_digit(value.radix));
                let summed =
                    || digits.fold(0.0, |sum, digit| sum * f64::from(value.radix) + f64::from(digit));
                let magnitude =
                    value.digits.parse().ok().filter(|_| value.radix == 10).unwrap_or_else(summed);
                self.float_literal(if value.negative { -magnitude } else { magnitude }, ty, span)
            }
            None => self.through_protocol("Integer", ty, span, |body, inner| {
                body.big_integer_literal(value, inner, span)
            }),
        }
    }

    pub(super) fn float_literal(&mut self, value: f64, ty: Type, span: Span) -> ExprId {
        self.primitive_literal("Float", ExprKind::Float(value), ty, span)
    }

    pub(super) fn bool_literal(&mut self, value: bool, ty: Type, span: Span) -> ExprId {
        self.primitive_literal("Boolean", ExprKind::Bool(value), ty, span)
    }

    pub(super) fn nil_literal(&mut self, ty: Type, span: Span) -> ExprId {
        if self.program.wrapped_type(ty).is_some() {
            return self.expr(ExprKind::Nil, ty, span);
        }
        if let Some(elements) = ty.as_tuple() {
            let elements = elements.iter().map(|element| self.nil_literal(element.ty, span)).collect();
            return self.expr(ExprKind::Tuple(elements), ty, span);
        }
        let nothing = self.expr(ExprKind::Tuple(Vec::new()), Type::void(), span);
        self.initialize("ExpressibleByNilLiteral", "init(nilLiteral:)", ty, &[nothing], span)
    }

    pub(super) fn string_literal(&mut self, text: Name, ty: Type, span: Span) -> ExprId {
        const BUILTIN: &str = "_ExpressibleByBuiltinStringLiteral";
        let string = self.program.string_type();
        let conforms = |name: &str| {
            self.program
                .library_decl(name)
                .is_some_and(|it| self.program.conforms(ty, it, self.environment()))
        };
        if ty == string {
            return self.expr(ExprKind::String(text), ty, span);
        }
        if conforms(BUILTIN) {
            let value = self.expr(ExprKind::String(text), string, span);
            return self.initialize(BUILTIN, "init(_builtinLiteral:)", ty, &[value], span);
        }
        let kind = ["String", "ExtendedGraphemeCluster"]
            .into_iter()
            .find(|kind| conforms(&format!("ExpressibleBy{kind}Literal")));
        self.through_protocol(kind.unwrap_or("UnicodeScalar"), ty, span, |body, builtin| {
            body.string_literal(text, builtin, span)
        })
    }

    pub(super) fn array_literal(
        &mut self,
        elements: Vec<ExprId>,
        element: Type,
        ty: Type,
        span: Span,
    ) -> ExprId {
        let array = self.expr(ExprKind::Array(elements), self.program.array(element), span);
        if self.program.library_args(ty, "Array").is_some() {
            return self.coerce(array, ty);
        }
        if self.program.library_args(ty, "InlineArray").is_some() {
            let mut solver = Solver::new(self);
            let call = Call {
                given: vec![(Some(Name::from("_elements")), solver.typed(array))],
                ..Call::new(&[], span)
            };
            let inline = solver.generate_method_call(Node::of_type(ty, span), "init", call);
            return solver.finish(&inline);
        }
        self.initialize("ExpressibleByArrayLiteral", "init(arrayLiteral:)", ty, &[array], span)
    }

    pub(super) fn dictionary_literal(
        &mut self,
        entries: Vec<[ExprId; 2]>,
        types: [Type; 2],
        ty: Type,
        span: Span,
    ) -> ExprId {
        let pair = Type::unlabelled_tuple(types);
        let pairs =
            entries.into_iter().map(|entry| self.expr(ExprKind::Tuple(entry.into()), pair, span)).collect();
        let array = self.expr(ExprKind::Array(pairs), self.program.array(pair), span);
        self.initialize("ExpressibleByDictionaryLiteral", "init(dictionaryLiteral:)", ty, &[array], span)
    }

    /// A literal or a protocol's initializer can give generic arguments to a type such as `Set`, and neither holds
    /// them to that type's requirements.
    pub(super) fn check_inferred_arguments(&mut self, ty: Type, span: Span) {
        let unmet = ty
            .as_nominal()
            .and_then(|(decl, args)| self.checker.unmet_requirement(decl, args, self.environment()));
        if let Some(requirement) = unmet {
            let (text, reason) = (self.program.describe(ty), self.checker.describe_failure(requirement));
            self.error(span, format!("'{text}' is not a valid type: {reason}"));
        }
    }

    pub(super) fn interpolation(&mut self, expr: syntax::ExprId, ty: Type, span: Span) -> ExprId {
        const BUILDER: &str = "StringInterpolationProtocol";
        let syntax::ExprKind::Interpolation(segments) = &self.syntax()[expr].kind else {
            return self.invalid(span);
        };
        let member = |base: Type, name: &str| {
            self.checker.member_type(base, Name::from(name), self.environment()).unwrap_or(Type::error())
        };
        let builder_type = member(ty, "StringInterpolation");
        let text_type = member(builder_type, "StringLiteralType");
        let lengths = segments.iter().filter_map(|segment| match segment {
            StringSegment::Text(text) => Some(text.len()),
            StringSegment::Interpolation { .. } => None,
        });
        let counts = [lengths.clone().sum(), segments.len() - lengths.count()];
        let counts =
            counts.map(|count| self.integer_literal(count as u128, false, self.program.int_type(), span));
        let mut block = Block::new();
        let builder = self.initialize(
            BUILDER,
            "init(literalCapacity:interpolationCount:)",
            builder_type,
            &counts,
            span,
        );
        let builder = self.bind(builder, LocalKind::Var, &mut block);
        // Literals and interpolations alternate. Only a type of the user's can notice the empty literals.
        let empty = StringSegment::Text(String::new());
        let mut appended: Vec<&StringSegment> = Vec::new();
        for segment in segments.iter().map(Some).chain([None]) {
            let is_text = |segment: &StringSegment| matches!(segment, StringSegment::Text(_));
            if !segment.is_some_and(is_text)
                && !appended.last().copied().is_some_and(is_text)
                && self.program.library_args(builder_type, "DefaultStringInterpolation").is_none()
            {
                appended.push(&empty);
            }
            appended.extend(segment);
        }
        for segment in appended {
            let receiver = self.read(builder, span);
            let appended = match segment {
                StringSegment::Text(text) => {
                    let text = self.string_literal(Name::from(text), text_type, span);
                    self.call_requirement(BUILDER, "appendLiteral(_:)", receiver, &[text])
                }
                StringSegment::Interpolation { arguments, span } => {
                    let mut solver = Solver::new(self);
                    let call = solver.generate_method_call(
                        solver.typed(receiver),
                        "appendInterpolation",
                        Call::new(arguments, *span),
                    );
                    solver.finish(&call)
                }
            };
            block.push(self.evaluate(appended));
        }
        let builder = self.read(builder, span);
        let string = self.initialize(
            "ExpressibleByStringInterpolation",
            "init(stringInterpolation:)",
            ty,
            &[builder],
            span,
        );
        self.after(block, string)
    }

    /// Where `ty` is no literal's type, the literal has its usual one and is converted.
    pub(super) fn constant(&mut self, constant: Constant, ty: Type, span: Span) -> ExprId {
        let (program, environment) = (self.program, self.environment());
        let core = std::iter::successors(Some(ty), |&it| program.wrapped_type(it)).last().unwrap_or(ty);
        let literal_type = |protocol, usual| {
            let is_literal =
                program.library_decl(protocol).is_some_and(|it| program.conforms(core, it, environment));
            if is_literal { core } else { program.library_type(usual, &[]) }
        };
        let value = match constant {
            Constant::Integer(value) => {
                self.integer_literal(value, false, literal_type("ExpressibleByIntegerLiteral", "Int"), span)
            }
            Constant::String(text) => {
                self.string_literal(text, literal_type("ExpressibleByUnicodeScalarLiteral", "String"), span)
            }
        };
        self.coerce(value, ty)
    }

    /// The value of `#line` and its relatives at `span`.
    pub(super) fn source_location(&self, which: SourceLocationLiteral, span: Span) -> Option<Constant> {
        let (path, position) = self.checker.sources().file_of(span)?.presumed_location(span.start);
        let module = self.program.module(self.checker.scope_module(self.scope)).name;
        let text = match which {
            SourceLocationLiteral::Line => return Some(Constant::Integer(position.line.into())),
            SourceLocationLiteral::Column => return Some(Constant::Integer(position.column.into())),
            SourceLocationLiteral::DsoHandle => return None,
            SourceLocationLiteral::File | SourceLocationLiteral::FilePath => path.to_owned(),
            SourceLocationLiteral::FileId => {
                format!("{module}/{}", path.rsplit('/').next()?)
            }
            SourceLocationLiteral::Function => {
                self.environment().map_or(module.to_string(), |decl| match self.program.decl(decl) {
                    accessor if matches!(accessor.kind, DeclKind::Accessor(_)) => {
                        self.program.full_name(accessor.parent.unwrap_or(decl))
                    }
                    _ => self.program.full_name(decl),
                })
            }
        };
        Some(Constant::String(Name::from(&text)))
    }
}
