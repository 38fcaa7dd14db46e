//! Branches, loops, errors and early exits.

use super::declarations::Kind;
use super::scope::{Body, Storage};
use super::types::{Type, keyword};
use super::{Generator, when};

impl Generator {
    pub(super) fn control_flow(&mut self) -> Option<String> {
        let text = self.any_of(&[
            (6, &|this| this.branch()),
            (6, &|this| this.repetition()),
            (4, &|this| this.switch_on_enum()),
            (2, &|this| this.switch_on_type()),
            (1, &|this| this.switch_on_number()),
            (2, &|this| this.block(|_| Some("do {".into()))),
            (when(self.features.errors, 5), &|this| this.catch()),
            (when(self.body.result.is_some() || self.body.nesting > 0, 2), &|this| {
                this.block(|this| {
                    let outer = this.body.clone();
                    this.body =
                        Body { result: None, may_throw: false, is_async: false, loops: Vec::new(), ..outer };
                    Some("defer {".into())
                })
            }),
        ])?;
        Some(text + "}")
    }

    fn branch(&mut self) -> Option<String> {
        let first = self.block(|this| Some(format!("if {} {{", this.clause())))?;
        Some(if self.chance(40) { first + &self.block(|_| Some("} else {".into()))? } else { first })
    }

    /// A test, or a binding that may fail.
    fn clause(&mut self) -> String {
        if self.chance(55) {
            return self.condition();
        }
        let ty = self
            .optional_content()
            .filter(|_| self.chance(70))
            .map_or_else(|| self.likely_type(), |it| it.ty);
        let value = self.expression(&ty.optional(), 1);
        let is_mutable = self.chance(30);
        format!(
            "{} {} = {value}",
            if is_mutable { "var" } else { "let" },
            self.bind(&ty, is_mutable, Storage::Local)
        )
    }

    fn repetition(&mut self) -> Option<String> {
        self.block(|this| {
            let label = this.name("loop");
            let heading = this.any_of(&[
                (4, &|this| {
                    let count = if this.chance(50) { "3".into() } else { format!("({} & 3)", this.int(1)) };
                    Some(format!("{label}: for {} in 0..<{count} {{", this.constant(&Type::Int)))
                }),
                (4, &|this| {
                    let (array, element) = this.array_place()?;
                    let view = this.word(["", "", ".reversed()", ".dropFirst()"]);
                    // Its length is bounded, since the body may append to the array.
                    let source = format!("{}.prefix(5){view}", array.text);
                    Some(format!("{label}: for {} in {source} {{", this.constant(&element)))
                }),
                (2, &|this| {
                    let (array, element) = this.array_place()?;
                    let (index, name) = (this.constant(&Type::Int), this.constant(&element));
                    Some(format!(
                        "{label}: for ({index}, {name}) in {}.enumerated() where {index} < 4 {{",
                        array.text
                    ))
                }),
                (2, &|this| {
                    let counter = this.name("n");
                    Some(format!(
                        "var {counter} = 0\n{label}: while {counter} < 3, {} {{ {counter} += 1",
                        this.clause()
                    ))
                }),
            ])?;
            this.body.loops.push(label);
            this.body.repeats = this.body.repeats * 3 + 2;
            Some(heading)
        })
    }

    fn switch_on_enum(&mut self) -> Option<String> {
        let (subject, index) = self.place_with(|place| {
            if let Type::Nominal(index, Kind::Enum) = place.ty { Some(index) } else { None }
        })?;
        let mut text = format!("switch {} {{\n", subject.text);
        for case in self.fields(index) {
            if self.chance(70) {
                text += &self.block(|this| {
                    let is_mutable = this.chance(30);
                    let binding =
                        (case.ty != Type::Void).then(|| this.bind(&case.ty, is_mutable, Storage::Local));
                    let pattern =
                        binding.map(|name| format!("({} {name})", if is_mutable { "var" } else { "let" }));
                    let guard = (!is_mutable && this.chance(25))
                        .then(|| format!(" where {}", this.deferred(&Type::Bool, 1)));
                    Some(
                        format!(
                            "case .{}{}{}: ()",
                            case.name,
                            pattern.unwrap_or_default(),
                            guard.unwrap_or_default()
                        ) + ";",
                    )
                })?;
            }
        }
        Some(text + "default: break\n")
    }

    fn switch_on_type(&mut self) -> Option<String> {
        let subject = self
            .any_place(&|it| matches!(it.ty, Type::Any | Type::Nominal(_, Kind::Protocol | Kind::Class)))?;
        let mut text = format!("switch {} {{\n", subject.text);
        for _ in 0..2 {
            let ty = self.subtype(&subject.ty, 1);
            text += &self.block(|this| Some(format!("case let {} as {ty}: ();", this.constant(&ty))))?;
        }
        Some(text + "default: break\n")
    }

    fn switch_on_number(&mut self) -> Option<String> {
        let subject = self.int(1);
        let first = self.block(|_| Some("case 0, 5: ();".into()))?;
        let ending = keyword(self.chance(40), "fallthrough\n");
        let second = self.block(|_| Some("case 1...3: ();".into()))?;
        Some(format!("switch {subject} & 7 {{\n{first}{ending}{second}default: break\n"))
    }

    fn catch(&mut self) -> Option<String> {
        let attempt = self.block(|this| {
            this.body.may_throw = true;
            let first =
                this.typed_call(None, 1).map(|(call, ty)| this.declare_as(Storage::Local, &ty, &call));
            Some(format!("do {{\n{}", first.or_else(|| this.early_exit())?))
        })?;
        let coded =
            self.block(|this| Some(format!("}} catch Trouble.coded(let {}) {{", this.constant(&Type::Int))))?;
        let tag = self.tag();
        Some(format!(
            "{attempt}{coded}}} catch {{\nif case Trouble.carrying(let it) = error {{ note({tag}, it.digest(2)) }}\n"
        ))
    }

    pub(super) fn early_exit(&mut self) -> Option<String> {
        let exit = self.any_of(&[
            (2, &|this| {
                this.body.result.clone().map(|result| format!("return {}", this.argument(&result, 1)))
            }),
            (3, &|this| {
                Some(format!("{} {}", this.word(["break", "continue"]), this.pick(this.body.loops.clone())?))
            }),
            (when(self.body.may_throw, 2), &|this| Some(format!("throw Trouble.coded({})", this.int(1)))),
            (when(self.body.may_throw, 2), &|this| {
                Some(format!(
                    "throw Trouble.carrying({})",
                    this.any_place(&|place| place.ty.is_value())?.text
                ))
            }),
        ])?;
        if self.chance(30) {
            return Some(format!("guard {} else {{\n{exit}\n}}", self.clause()));
        }
        Some(format!("if {} % 3 == 1 {{\n{exit}\n}}", self.int(1)))
    }
}
