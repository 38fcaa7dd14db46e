//! Expressions that get their type from where they stand, or convert to it.

use super::Generator;
use super::declarations::Kind;
use super::routines::Closure;
use super::types::{ANY_HOLDER, Type};

impl Generator {
    /// For a place where the type is expected.
    pub(super) fn argument(&mut self, ty: &Type, depth: u32) -> String {
        let made = self.any_of(&[
            (3, &|this| this.converted(ty, depth)),
            (2, &|this| this.inferred(ty, depth.checked_sub(1)?)),
            (4, &|this| Some(this.expression(ty, depth))),
        ]);
        made.unwrap_or_default()
    }

    fn converted(&mut self, ty: &Type, depth: u32) -> Option<String> {
        let source = match ty {
            Type::Optional(_) if self.chance(20) => return Some("nil".into()),
            Type::Optional(wrapped) if self.chance(30) && **wrapped != Type::Any => {
                self.subtype(wrapped, depth)
            }
            Type::Optional(wrapped) => (**wrapped).clone(),
            Type::Array(element) if matches!(**element, Type::Nominal(..) | Type::Any) => {
                self.subtype(element, depth).array()
            }
            Type::Nominal(..) | Type::Any => self.subtype(ty, depth),
            _ => return None,
        };
        Some(self.expression(&source, depth))
    }

    fn inferred(&mut self, ty: &Type, depth: u32) -> Option<String> {
        if self.chance(20) && !matches!(ty, Type::Function(_) | Type::Any) {
            let test = self.expression(&Type::Bool, depth);
            return Some(format!("{test} ? {} : {}", self.argument(ty, depth), self.argument(ty, depth)));
        }
        Some(match ty {
            Type::Int | Type::Byte => {
                let [first, second] = [(); 2].map(|()| self.word(["&+", "&-", "|", "^", "&"]));
                format!("{} {first} {} {second} 7", self.rng.u32(..100), self.expression(ty, depth))
            }
            Type::Double => {
                format!("{} * {} - 1 / 4", self.word(["2", "-0.5", "(1 + 2)"]), self.expression(ty, depth))
            }
            Type::Optional(wrapped) => format!(".some({})", self.argument(wrapped, depth)),
            Type::Array(element) => {
                let start = self
                    .place_of(ty)
                    .filter(|_| self.chance(40))
                    .map(|it| format!("{}.suffix(3) + ", it.text));
                format!(
                    "{}[{}, {}]",
                    start.unwrap_or_default(),
                    self.argument(element, depth),
                    self.argument(element, 0)
                )
            }
            Type::Dictionary(_) if self.chance(30) => "[:]".into(),
            Type::Dictionary(value) => {
                format!("[1: {}, 2: {}]", self.argument(value, depth), self.argument(value, 0))
            }
            Type::Pair(first, second) => {
                format!("({}, {})", self.argument(first, depth), self.argument(second, depth))
            }
            Type::Holder(ANY_HOLDER, held) => format!("Box(value: {})", self.expression(held, depth)),
            Type::Holder(name, held) => {
                format!(
                    "{}(value: {})",
                    if self.chance(50) { name } else { ".init" },
                    self.argument(held, depth)
                )
            }
            Type::Function(function) => self.closure(function, Closure::Inferred),
            &Type::Nominal(index, Kind::Enum) => self.case(index, depth),
            &Type::Nominal(index, Kind::Struct | Kind::Class) => {
                format!(".init({})", self.initial_values(index, depth))
            }
            _ => return None,
        })
    }
}
