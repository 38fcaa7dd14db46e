//! Statements that change a place.

use super::Generator;
use super::places::Place;
use super::routines::Routine;
use super::scope::Storage;
use super::types::Type;

impl Generator {
    pub(super) fn change(&mut self) -> Option<String> {
        self.any_of(&[
            (16, &|this| {
                let skips_scalars = this.chance(50);
                let place = this.any_place(&|it| it.is_mutable && !(skips_scalars && it.ty.is_scalar()))?;
                this.change_place(&place)
            }),
            (8, &|this| {
                let place = this.any_place(&|it| {
                    it.is_mutable && matches!(it.ty, Type::Array(_) | Type::Dictionary(_))
                })?;
                this.change_place(&place)
            }),
            (2, &|this| {
                this.scoped(|this| {
                    let first = this.lend(&|_| true, &Routine::default())?;
                    let second = this.lend(&|ty| *ty == first.ty, &Routine::default())?;
                    Some(format!("swap(&{}, &{})", first.text, second.text))
                })
            }),
            (2, &|this| {
                let first = this.any_place(&|place| place.is_mutable)?;
                let second =
                    this.any_place(&|it| it.is_mutable && it.ty == first.ty && it.text != first.text)?;
                // The block keeps it from being read as a call of the line before.
                Some(format!("do {{ ({0}, {1}) = ({1}, {0}) }}", first.text, second.text))
            }),
            (3, &|this| {
                let content = this.optional_content()?;
                let mut parts = this.parts(&content);
                parts.retain(|part| part.is_mutable && !part.text.contains(".count"));
                let part = this.pick(parts)?;
                // The value is computed while the optional is being changed.
                this.scoped(|this| {
                    this.body.variables.retain(|variable| {
                        variable.name != part.root || matches!(variable.ty, Type::Generic(_))
                    });
                    Some(format!("{} = {}", part.text, this.argument(&part.ty, 0)))
                })
            }),
        ])
    }

    pub(super) fn change_place(&mut self, place: &Place) -> Option<String> {
        let Place { text, ty, .. } = place;
        if self.chance(30) {
            return Some(assignment(text, &self.argument(ty, 2)));
        }
        Some(match ty {
            Type::Int => format!("{text} {} {}", self.word(["&+=", "&*=", "^="]), self.int(2)),
            Type::Bool => format!("{text}.toggle()"),
            Type::String => format!("{text} += String({}.prefix(9))", self.expression(ty, 1)),
            Type::Array(element) => self.change_array(place, element)?,
            Type::Dictionary(value) => {
                let key = format!("{} & 3", self.int(1));
                match self.rng.u32(..4) {
                    0 => format!("{text}[{key}] = nil"),
                    1 => format!("{text}[{key}] = {}", self.expression(&value.optional(), 1)),
                    2 => format!("_ = {text}.updateValue({}, forKey: {key})", self.argument(value, 1)),
                    _ => {
                        let (fallback, name) = (self.argument(value, 0), self.name("v"));
                        let entry = Place {
                            text: format!("{text}[{}, default: {name}]", self.rng.u32(..4)),
                            ty: (**value).clone(),
                            ..place.clone()
                        };
                        format!("let {name}: {value} = {fallback}\n{}", self.change_place(&entry)?)
                    }
                }
            }
            // The call is often given the value that its result replaces.
            _ => assignment(text, &self.call(Some(ty), 0).unwrap_or_else(|| self.argument(ty, 1))),
        })
    }

    fn change_array(&mut self, array: &Place, element: &Type) -> Option<String> {
        let text = &array.text;
        self.any_of(&[
            (6, &|this| Some(format!("{text}.append({})", this.argument(element, 1)))),
            (1, &|this| Some(format!("{text}.insert({}, at: 0)", this.argument(element, 1)))),
            (1, &|this| Some(format!("{text} += {}.prefix(2)", this.expression(&array.ty, 1)))),
            (2, &|this| {
                Some(format!(
                    "if {text}.count > 1 {{ {text}.{}() }}",
                    this.word(["removeLast", "removeFirst"])
                ))
            }),
            (1, &|_| Some(format!("{text}.swapAt(0, {text}.count - 1)"))),
            (1, &|_| Some(format!("{text}.reverse()"))),
            (2, &|this| {
                let index = this.name("i");
                let each = Place { text: format!("{text}[{index}]"), ty: element.clone(), ..array.clone() };
                this.scoped(|this| {
                    this.body.repeats = this.body.repeats * 4 + 3;
                    Some(format!(
                        "for {index} in {text}.indices.prefix(6) {{\n{}\n}}",
                        this.change_place(&each)?
                    ))
                })
            }),
        ])
    }

    /// Copies a value, changes the copy, and often stores it back: what tempts the optimizer to spare the copy.
    pub(super) fn change_copy(&mut self) -> Option<String> {
        if self.chance(55) {
            let original = self.any_place(&|it| it.is_mutable && !it.ty.is_scalar())?;
            return self.change_copy_of(&original);
        }
        let row =
            if self.chance(60) || self.features.deinits { Type::Int } else { self.likely_type() }.array();
        let ty = if self.features.dictionaries { Type::Dictionary(row.clone().into()) } else { row.array() };
        let value = self.argument(&ty, 1);
        let name = self.bind(&ty, true, Storage::Local);
        let table = self.any_place(&|place| place.text == name)?;
        let original = if self.features.dictionaries { table } else { table.part("[0]", &row) };
        let (change, tag) = (self.change_copy_of(&original)?, self.tag());
        Some(format!("var {name}: {ty} = {value}\n{change}\nnote({tag}, {})", ty.digest(&name, "2")))
    }

    fn change_copy_of(&mut self, original: &Place) -> Option<String> {
        let (source, ty) = match &original.ty {
            Type::Dictionary(value) => {
                (format!("{}[{}]", original.text, self.rng.u32(..4)), (**value).clone())
            }
            ty => (original.text.clone(), ty.clone()),
        };
        let fallback =
            if ty == original.ty { String::new() } else { format!(" ?? {}", self.deferred(&ty, 0)) };
        let name = self.bind(&ty, true, Storage::Local);
        let mut text = format!("var {name}: {ty} = {source}{fallback}\n");
        for _ in 0..self.rng.u32(1..=2) {
            let part = self.any_place(&|place| place.is_mutable && place.root == name)?;
            text += &(self.change_place(&part)? + "\n");
            self.body.nesting += 1;
            text += &match self.rng.u32(..5) {
                0 => self.statements(1),
                1 | 2 => format!("note({}, {})\n", self.tag(), self.digest_of(original)),
                _ => String::new(),
            };
            self.body.nesting -= 1;
        }
        Some(if self.chance(75) { format!("{text}{source} = {name}") } else { text })
    }
}

/// Swift refuses `x = x`.
fn assignment(place: &str, value: &str) -> String {
    if place == value { format!("{place} = same({value})") } else { format!("{place} = {value}") }
}
