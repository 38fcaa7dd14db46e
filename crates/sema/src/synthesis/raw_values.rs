//! The raw values of an enum's cases, and the members that convert to and from them.

use apus_source::Diagnostic;
use apus_syntax::ExprKind;
use apus_types::{DeclId, Primitive, Program, Type};
use rustc_hash::FxHashMap;

use super::quoted;
use crate::Checker;

/// A literal, written or implied.
#[derive(Clone, PartialEq, Eq, Hash)]
enum RawValue {
    Integer {
        magnitude: u128,
        is_negative: bool,
    },
    /// The bits of an `f64`.
    Float(u64),
    String(String),
    Bool(bool),
}

impl RawValue {
    fn successor(&self) -> Option<RawValue> {
        let &RawValue::Integer { magnitude, is_negative } = self else { return None };
        Some(match magnitude.checked_sub(1).filter(|_| is_negative) {
            Some(magnitude) => RawValue::Integer { magnitude, is_negative: magnitude > 0 },
            None => RawValue::Integer { magnitude: magnitude.checked_add(1)?, is_negative: false },
        })
    }

    fn literal_protocol(&self) -> &'static str {
        match self {
            RawValue::Integer { .. } => "ExpressibleByIntegerLiteral",
            RawValue::Float(_) => "ExpressibleByFloatLiteral",
            RawValue::String(_) => "ExpressibleByUnicodeScalarLiteral",
            RawValue::Bool(_) => "ExpressibleByBooleanLiteral",
        }
    }

    fn text(&self) -> String {
        match self {
            RawValue::Integer { magnitude, is_negative } => {
                format!("{}{magnitude}", if *is_negative { "-" } else { "" })
            }
            RawValue::Float(bits) => format!("{:?}", f64::from_bits(*bits)),
            RawValue::String(text) => format!("\"{}\"", text.escape_default()),
            RawValue::Bool(value) => value.to_string(),
        }
    }
}

impl Checker<'_> {
    pub(super) fn raw_value_getter(&self, nominal: DeclId) -> String {
        let arm = |(case, value): (DeclId, RawValue)| {
            format!("case .{}: return {}\n", quoted(self.decl(case).name), value.text())
        };
        let arms: String = self.raw_values(nominal).into_iter().map(arm).collect();
        format!("public var rawValue: Self.RawValue {{\nswitch self {{\n{arms}}}\n}}")
    }

    pub(super) fn raw_value_initializer(&self, nominal: DeclId) -> String {
        let arm = |(case, value): (DeclId, RawValue)| {
            format!("case {}: self = .{}\n", value.text(), quoted(self.decl(case).name))
        };
        let arms: String = self.raw_values(nominal).into_iter().map(arm).collect();
        format!(
            "public init?(rawValue: Self.RawValue) {{\nswitch rawValue {{\n{arms}default: return nil\n}}\n}}"
        )
    }

    /// Reports the cases whose raw values are missing, of the wrong kind, or not unique.
    pub(crate) fn check_raw_values(&self, nominal: DeclId) {
        let mut seen = FxHashMap::default();
        for (case, value) in self.raw_values(nominal) {
            if let Some(earlier) = seen.insert(value.clone(), case) {
                let diagnostic = Diagnostic::error(
                    self.decl(case).span,
                    format!("the raw value {} is used twice", value.text()),
                );
                self.diagnostics()
                    .report(diagnostic.with_note(self.decl(earlier).span, "this case has it too"));
            }
        }
    }

    /// Leaves out, and reports, the cases that have no valid one.
    fn raw_values(&self, nominal: DeclId) -> Vec<(DeclId, RawValue)> {
        let raw_type = self.raw_type(nominal).map_or_else(Type::error, |ty| self.reduce(ty, Some(nominal)));
        let is_named_by_case = self.accepts_literal(raw_type, "ExpressibleByStringLiteral", nominal);
        let mut next = Some(RawValue::Integer { magnitude: 0, is_negative: false });
        let mut values = Vec::new();
        for &case in self.enum_cases(nominal).iter().filter(|&&case| self.decl(case).labels.is_empty()) {
            let decl = self.decl(case);
            let value = match self.case_syntax(case).and_then(|syntax| syntax.raw_value) {
                Some(written) => literal(&self.tree(self.entry(case).outer.file)[written].kind)
                    .ok_or("a raw value must be a literal".to_owned()),
                None if is_named_by_case => Ok(RawValue::String(decl.name.to_string())),
                None => {
                    (next.take().filter(|it| self.accepts_literal(raw_type, it.literal_protocol(), nominal)))
                        .ok_or(format!("'{}' needs a raw value", decl.name))
                }
            };
            match value.and_then(|value| self.check_raw_value(value, raw_type, nominal)) {
                Ok(value) => {
                    next = value.successor();
                    values.push((case, value));
                }
                Err(message) => self.error(decl.span, message),
            }
        }
        values
    }

    fn check_raw_value(&self, value: RawValue, raw_type: Type, nominal: DeclId) -> Result<RawValue, String> {
        let fits = match (&value, self.program().primitive(raw_type)) {
            (&RawValue::Integer { magnitude, is_negative }, Some(Primitive::Integer { bits, is_signed })) => {
                let largest = u128::MAX >> (128 - bits + u8::from(is_signed));
                if is_negative { is_signed && magnitude <= largest + 1 } else { magnitude <= largest }
            }
            _ => self.accepts_literal(raw_type, value.literal_protocol(), nominal),
        };
        if fits {
            Ok(value)
        } else {
            Err(format!("{} is not a value of '{}'", value.text(), self.program().describe(raw_type)))
        }
    }

    fn accepts_literal(&self, ty: Type, protocol: &str, nominal: DeclId) -> bool {
        self.standard_decl(protocol).is_some_and(|protocol| self.conforms(ty, protocol, Some(nominal)))
    }
}

fn literal(written: &ExprKind) -> Option<RawValue> {
    Some(match written {
        &ExprKind::Integer { magnitude, negative } => {
            RawValue::Integer { magnitude, is_negative: negative && magnitude > 0 }
        }
        ExprKind::Float(value) => RawValue::Float(value.to_bits()),
        ExprKind::String(text) => RawValue::String(text.clone()),
        ExprKind::Bool(value) => RawValue::Bool(*value),
        _ => return None,
    })
}
