//! Expressions of a given type.

use super::declarations::Kind;
use super::places::Place;
use super::routines::Closure;
use super::types::{ANY_HOLDER, CONCRETE_HOLDERS, FunctionType, Type};
use super::{Generator, when};

impl Generator {
    /// Has exactly the type, without context, and can be the operand of anything.
    pub(super) fn expression(&mut self, ty: &Type, depth: u32) -> String {
        let nests = depth > 0;
        let made = self.any_of(&[
            (if nests { 8 } else { 30 }, &|this| this.place_of(ty).map(|place| place.text)),
            (4, &|this| this.construct(ty, depth.saturating_sub(1))),
            (when(nests, 8), &|this| this.operation(ty, depth - 1)),
            (when(nests, 8), &|this| this.call(Some(ty), depth - 1)),
            (when(nests, 3), &|this| this.selection(ty, depth - 1)),
        ]);
        made.expect(
            "a generic routine has a constant of its parameter's type, and other types can be constructed",
        )
    }

    /// Without depth it is one that can be made without making another value of `ty`.
    pub(super) fn subtype(&mut self, ty: &Type, depth: u32) -> Type {
        match *ty {
            Type::Nominal(index, _) => {
                let heirs = self.heirs(index);
                let heir = heirs[if depth == 0 { 0 } else { self.rng.usize(..heirs.len()) }];
                self.nominal(heir)
            }
            Type::Any if depth > 0 => {
                self.pick(self.nominal_types()).filter(Type::is_value).unwrap_or(Type::Int)
            }
            Type::Any => Type::Int,
            _ => ty.clone(),
        }
    }

    pub(super) fn int(&mut self, depth: u32) -> String {
        self.expression(&Type::Int, depth)
    }

    pub(super) fn condition(&mut self) -> String {
        self.operation(&Type::Bool, 1).unwrap_or_else(|| "true".into())
    }

    fn construct(&mut self, ty: &Type, depth: u32) -> Option<String> {
        Some(match ty {
            Type::Void => "()".into(),
            Type::Int if self.chance(35) => format!("input({})", self.rng.u32(..40)),
            Type::Int if self.features.deinits && self.chance(10) => "deaths".into(),
            Type::Int if self.chance(5) => self.word(["Int.max", "Int.min", "(-1)", "(1 << 40)"]).into(),
            Type::Int => format!("({})", self.rng.u32(..100)),
            Type::Byte => format!("UInt8({})", self.rng.u8(..)),
            Type::Double => format!("Double({})", self.word(["0.5", "-0.0", "3", "1e300", "-7.25"])),
            Type::Bool => format!("(input({}) < 5)", self.rng.u32(..10)),
            Type::String => format!(
                "\"{}\"",
                self.word(["", "a", "swift", "é€", "fifteen bytes .", "too long to be stored inline"])
            ),
            Type::Optional(_) if self.chance(25) => format!("{ty}.none"),
            Type::Optional(wrapped) => format!("{ty}.some({})", self.argument(wrapped, depth)),
            Type::Array(element) => {
                let elements: Vec<_> =
                    (0..self.rng.u32(1..=2 + depth)).map(|_| self.argument(element, depth)).collect();
                format!("([{}] as {ty})", elements.join(", "))
            }
            Type::Dictionary(value) => {
                format!("([{}: {}] as {ty})", self.rng.u32(..4), self.argument(value, depth))
            }
            Type::Pair(first, second) => {
                format!("({}, {})", self.expression(first, depth), self.expression(second, depth))
            }
            Type::Holder(ANY_HOLDER, held) => {
                let concrete = Type::Holder(self.word(CONCRETE_HOLDERS), held.clone());
                format!("({} as {ty})", self.expression(&concrete, depth))
            }
            Type::Holder(_, held) => format!("{ty}(value: {})", self.argument(held, depth)),
            Type::Function(function) => format!("({})", self.closure(function, Closure::Escaping)),
            &Type::Nominal(index, Kind::Enum) => format!("{ty}{}", self.case(index, depth)),
            Type::Nominal(..) | Type::Any => match self.subtype(ty, depth) {
                Type::Nominal(index, _) if self.nominal(index) == *ty => {
                    format!("{ty}({})", self.initial_values(index, depth))
                }
                heir => format!("({} as {ty})", self.expression(&heir, depth)),
            },
            Type::Generic(_) => return None,
        })
    }

    pub(super) fn case(&mut self, index: usize, depth: u32) -> String {
        let cases = self.fields(index);
        let case = &cases[if depth == 0 && self.chance(60) { 0 } else { self.rng.usize(..cases.len()) }];
        let payload = (case.ty != Type::Void).then(|| format!("({})", self.argument(&case.ty, depth)));
        format!(".{}{}", case.name, payload.unwrap_or_default())
    }

    pub(super) fn initial_values(&mut self, index: usize, depth: u32) -> String {
        let given = self.fields(index).into_iter().filter(|field| field.is_given);
        given.map(|field| self.argument(&field.ty, depth)).collect::<Vec<_>>().join(", ")
    }

    /// One of several values of any type.
    fn selection(&mut self, ty: &Type, depth: u32) -> Option<String> {
        let is_optional = matches!(ty, Type::Optional(_) | Type::Any);
        self.any_of(&[
            (3, &|this| {
                let test = this.expression(&Type::Bool, depth);
                Some(format!("({test} ? {} : {})", this.expression(ty, depth), this.expression(ty, depth)))
            }),
            (when(!is_optional, 4), &|this| {
                Some(format!(
                    "(({} ?? {}) as {ty})",
                    this.expression(&ty.optional(), depth + 1),
                    this.deferred(ty, depth)
                ))
            }),
            (1, &|this| Some(format!("{}[0]", this.expression(&ty.array(), depth)))),
            (2, &|this| {
                let holder = this.any_place(&|it| {
                    it.is_mutable
                        && matches!(&it.ty, Type::Holder(name, held) if **held == *ty && *name != ANY_HOLDER)
                })?;
                Some(format!("{}.exchange({})", holder.text, this.argument(ty, depth)))
            }),
            (when(self.features.closures, 1), &|this| {
                let (array, element) = this.array_place()?;
                let step =
                    FunctionType { parameter: element, is_inout: false, throws: false, result: ty.clone() };
                Some(format!("{}.lazy.map({}).first!", array.text, this.closure(&step, Closure::Escaping)))
            }),
            (when(self.body.is_async, 6), &|this| {
                Some(format!(
                    "(await Vault<{ty}>({}).exchange({}))",
                    this.argument(ty, depth),
                    this.argument(ty, depth)
                ))
            }),
        ])
    }

    pub(super) fn array_place(&mut self) -> Option<(Place, Type)> {
        self.place_with(
            |place| if let Type::Array(element) = &place.ty { Some((**element).clone()) } else { None },
        )
    }

    /// A closure that the library calls with each element.
    pub(super) fn element_closure(&mut self, element: &Type, result: &Type) -> String {
        let function = FunctionType {
            parameter: element.clone(),
            is_inout: false,
            throws: false,
            result: result.clone(),
        };
        self.scoped(|this| {
            this.body.repeats = this.body.repeats * 4 + 3;
            this.closure(&function, Closure::NonEscaping)
        })
    }

    /// What is particular to the type.
    fn operation(&mut self, ty: &Type, depth: u32) -> Option<String> {
        let binary = |this: &mut Self, operator: &str| {
            Some(format!("({} {operator} {})", this.expression(ty, depth), this.expression(ty, depth)))
        };
        match ty {
            Type::Int => self.any_of(&[
                (5, &|this| {
                    let operator = this.word(["&+", "&-", "&*", "^", "&", "|", "&>>"]);
                    // Left to itself, swiftc multiplies two literals as `Int128`.
                    binary(this, operator)
                        .map(|it| if operator == "&*" { format!("({it} as Int)") } else { it })
                }),
                (3, &|this| {
                    let (left, operator) = (this.int(depth), this.word(["+", "-", "*", "/", "%", "<<"]));
                    Some(format!("(({left} % 1000) {operator} (({} & 15) | 1))", this.int(depth)))
                }),
                (1, &|this| {
                    // It may overflow.
                    let (left, operator) = (this.place_of(ty)?.text, this.word(["+", "-", "*"]));
                    Some(format!("({left} {operator} input({}))", this.int(depth)))
                }),
                (4, &|this| this.any_place(&|_| true).map(|place| this.digest_of(&place))),
                (2, &|this| {
                    let sized = this.any_place(&|it| {
                        matches!(it.ty, Type::Array(_) | Type::Dictionary(_) | Type::String)
                    })?;
                    Some(format!("{}.count", sized.text))
                }),
            ]),
            Type::Byte if self.chance(50) => Some(format!("UInt8(truncatingIfNeeded: {})", self.int(depth))),
            Type::Byte => binary(self, "&+"),
            Type::Double if self.chance(40) => Some(format!("Double({})", self.int(depth))),
            Type::Double => {
                let operator = self.word(["+", "-", "*", "/"]);
                binary(self, operator)
            }
            Type::Bool => self.test(depth),
            Type::String if self.chance(50) => {
                Some(format!("\"<\\(({}) % 1000)>\"", self.place_of(&Type::Int)?.text))
            }
            Type::String => Some(format!("String({}.suffix(24))", binary(self, "+")?)),
            Type::Array(element) => self.any_of(&[
                (2, &|this| Some(format!("{ty}({}.prefix(5))", binary(this, "+")?))),
                (1, &|this| Some(format!("{ty}({}.reversed())", this.expression(ty, depth)))),
                (1, &|this| Some(format!("{ty}(repeating: {}, count: 2)", this.argument(element, depth)))),
                (when(self.features.closures, 3), &|this| {
                    let (source, from) = this.array_place()?;
                    Some(format!("{}.map({})", source.text, this.element_closure(&from, element)))
                }),
            ]),
            Type::Optional(wrapped) => self.attempt(wrapped, depth),
            _ => None,
        }
    }

    fn test(&mut self, depth: u32) -> Option<String> {
        self.any_of(&[
            (6, &|this| {
                let operator = this.word(["<", "<=", "!=", ">"]);
                Some(format!("({} {operator} {})", this.int(depth), this.int(depth)))
            }),
            (4, &|this| Some(format!("({} & 1 == 0)", this.int(depth)))),
            (2, &|this| {
                let (left, operator) = (this.expression(&Type::Bool, depth), this.word(["&&", "||"]));
                Some(format!("({left} {operator} !{})", this.deferred(&Type::Bool, depth)))
            }),
            (2, &|this| {
                Some(format!("({} == nil)", this.any_place(&|it| matches!(it.ty, Type::Optional(_)))?.text))
            }),
            (2, &|this| {
                let object = this.any_place(&|it| matches!(it.ty, Type::Nominal(_, Kind::Class)))?;
                Some(format!("({} === {})", object.text, this.expression(&object.ty, depth)))
            }),
            (1, &|this| {
                let left =
                    this.any_place(&|it| [Type::String, Type::Double, Type::Int.array()].contains(&it.ty))?;
                Some(format!("({} == {})", left.text, this.expression(&left.ty, depth)))
            }),
        ])
    }

    /// An optional that is `nil` if something is missing or fails.
    fn attempt(&mut self, wrapped: &Type, depth: u32) -> Option<String> {
        let flattens = matches!(wrapped, Type::Optional(_));
        self.any_of(&[
            (2, &|this| {
                Some(format!("{}.{}", this.place_of(&wrapped.array())?.text, this.word(["first", "last"])))
            }),
            (6, &|this| {
                let table = this.place_of(&Type::Dictionary(wrapped.clone().into()))?;
                Some(format!("{}[{} & 3]", table.text, this.int(depth)))
            }),
            (when(matches!(wrapped, Type::Nominal(..) | Type::Int | Type::Generic(_)), 5), &|this| {
                let is_open =
                    |it: &Place| matches!(it.ty, Type::Any | Type::Nominal(_, Kind::Protocol | Kind::Class));
                Some(format!("({} as? {wrapped})", this.any_place(&is_open)?.text))
            }),
            (when(!flattens, 4), &|this| {
                let inner = this.optional_content()?;
                let part = this
                    .parts(&inner)
                    .into_iter()
                    .find(|part| part.ty == *wrapped && !part.text.contains(".count"))?;
                Some(format!("({})", part.text))
            }),
            (when(self.features.errors && !flattens, 4), &|this| {
                this.scoped(|this| {
                    this.body.may_throw = true;
                    Some(format!("(try? {})", this.call(Some(wrapped), depth)?))
                })
            }),
        ])
    }

    /// What an optional holds, as the start of a chain.
    pub(super) fn optional_content(&mut self) -> Option<Place> {
        let (place, ty) = self.place_with(|it| {
            if let Type::Optional(wrapped) = &it.ty { Some((**wrapped).clone()) } else { None }
        })?;
        Some(Place { text: format!("{}?", place.text), ty, ..place })
    }
}
