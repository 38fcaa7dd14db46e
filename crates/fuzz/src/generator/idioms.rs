//! Features of the language and the library that each have one shape, filled in with random types and values.

use super::declarations::Kind;
use super::places::Place;
use super::routines::{Closure, Routine};
use super::scope::Storage;
use super::types::{FunctionType, Type};
use super::{Generator, when};

impl Generator {
    pub(super) fn idiom(&mut self) -> Option<String> {
        let features = &self.features;
        self.any_of(&[
            (when(features.weak_references, 6), &|this| this.weak_variable()),
            (when(features.weak_references, 2), &|this| this.unowned_constant()),
            (when(features.deinits && features.generics, 3), &|this| this.token()),
            (when(features.pointers, 8), &|this| this.change_through_pointer()),
            (when(features.arithmetic, 25), &|this| Some(this.arithmetic())),
            (2, &|this| this.slice()),
            (2, &|this| this.sort_or_filter()),
            (2, &|this| this.destructure()),
            (when(features.closures, 2), &|this| this.convert_function()),
            (when(features.protocols && features.generics, 2), &|this| this.open_existential()),
            (when(features.accessors && features.generics, 2), &|this| this.lazy_value()),
            (when(features.errors, 2), &|this| this.fallible_object()),
            (when(features.threads, 20), &|this| this.read_in_parallel()),
            // Text would show the order of a dictionary, and a module's name.
            (when(features.reflection && !features.dictionaries && !features.several_files, 20), &|this| {
                let place = this.any_place(&|_| true)?;
                this.digest_of(&place);
                Some(format!("print({0} as Any, type(of: {0} as Any))", place.text))
            }),
            (when(self.body.is_async, 4), &|this| this.child_task()),
        ])
    }

    fn weak_variable(&mut self) -> Option<String> {
        let object = self.any_place(&|place| matches!(place.ty, Type::Nominal(_, Kind::Class)))?;
        let ty = object.ty.optional();
        Some(format!("weak var {}: {ty} = {}", self.bind(&ty, true, Storage::Local), object.text))
    }

    /// It is read only while a constant in the same scope holds the object.
    fn unowned_constant(&mut self) -> Option<String> {
        let object = self.any_place(&|place| matches!(place.ty, Type::Nominal(_, Kind::Class)))?;
        let (owner, name) = (self.name("v"), self.name("u"));
        let between = self.block(|_| Some("do {".into()))?;
        let read = format!("let {} = {name}", self.constant(&object.ty));
        Some(format!("let {owner} = {}\nunowned let {name} = {owner}\n{between}}}\n{read}", object.text))
    }

    fn token(&mut self) -> Option<String> {
        let (ty, id) = (self.likely_type(), self.tag());
        let value = format!("pawn({id}, {} as {ty}, {})", self.expression(&ty, 1), self.condition());
        Some(self.declare_as(Storage::Local, &ty.optional(), &value))
    }

    fn change_through_pointer(&mut self) -> Option<String> {
        self.scoped(|this| {
            let place = this.lend(&|_| true, &Routine::default())?;
            let is_argument = this.chance(50);
            let (opening, element, ty) = match &place.ty {
                Type::Array(ty) if is_argument => {
                    (format!("through(&{}, ({ty}).self)", place.text), "[0]", &**ty)
                }
                ty if is_argument => (format!("through(&{}, ({ty}).self)", place.text), ".pointee", ty),
                Type::Array(ty) => (format!("{}.withUnsafeMutableBufferPointer", place.text), "[0]", &**ty),
                ty => (format!("withUnsafeMutablePointer(to: &{})", place.text), ".pointee", ty),
            };
            let pointer = this.name("p");
            let (change, effects) = this.nested(false, |this| {
                // Other code could reach the place.
                this.body.forbids_calls = true;
                let memory = Place { text: format!("{pointer}{element}"), ty: ty.clone(), ..place.clone() };
                this.change_place(&memory)
            });
            this.incur(&effects);
            Some(format!("{opening} {{ ({pointer}) -> Void in\n{}\n}}", change?))
        })
    }

    fn slice(&mut self) -> Option<String> {
        let (array, element) = self.array_place()?;
        let (name, value) = (self.name("s"), self.argument(&element, 1));
        let change = self.word(["#[#.startIndex] = @", "#.append(@)", "#.insert(@, at: #.startIndex)"]);
        let change = change.replace('#', &name).replace('@', &format!("{name}new"));
        let copy = self.declare_as(Storage::Local, &array.ty, &format!("Array({name})"));
        Some(format!(
            "var {name} = {}.suffix(2)\nlet {name}new: {element} = {value}\n{change}\n{copy}",
            array.text
        ))
    }

    fn sort_or_filter(&mut self) -> Option<String> {
        let (array, element) = self.array_place()?;
        let value = if self.chance(50) {
            format!(
                "{}.sorted(by: {{ a, b in {} < {} }})",
                array.text,
                element.digest("a", "1"),
                element.digest("b", "1")
            )
        } else {
            format!("{0}.filter({1}) + [{0}[0]]", array.text, self.element_closure(&element, &Type::Bool))
        };
        self.digest_of(&array);
        Some(self.declare_as(Storage::Local, &array.ty, &value))
    }

    fn destructure(&mut self) -> Option<String> {
        let (first, second) = (self.likely_type(), self.likely_type());
        let value = self.expression(&Type::Pair(first.clone().into(), second.clone().into()), 2);
        let kept = self.bind(&first, true, Storage::Local);
        let other = if self.chance(50) { "_".into() } else { self.bind(&second, true, Storage::Local) };
        Some(format!("var ({kept}, {other}) = {value}"))
    }

    fn convert_function(&mut self) -> Option<String> {
        let (place, from) =
            self.place_with(|it| if let Type::Function(from) = &it.ty { Some(from.clone()) } else { None })?;
        let parameter = if from.is_inout { from.parameter.clone() } else { self.subtype(&from.parameter, 1) };
        let result = if self.chance(60) { from.result.optional() } else { from.result.clone() };
        let throws = from.throws || self.features.errors && self.chance(30);
        let to = Type::Function(FunctionType { parameter, result, throws, ..*from }.into());
        Some(self.declare_as(Storage::Local, &to, &place.text))
    }

    fn open_existential(&mut self) -> Option<String> {
        let place = self.any_place(&|it| matches!(it.ty, Type::Nominal(_, Kind::Protocol)))?;
        self.digest_of(&place);
        let name = self.constant(&place.ty);
        Some(format!("let {name} = {}\nnote({}, opened({name}))", place.text, self.tag()))
    }

    fn lazy_value(&mut self) -> Option<String> {
        let (name, ty) = (self.name("l"), self.likely_type());
        let make = self.closure(
            &FunctionType { parameter: Type::Int, is_inout: false, throws: false, result: ty.clone() },
            Closure::Escaping,
        );
        let test = self.condition();
        let first =
            self.block(|this| Some(format!("if {test} {{\nlet {} = {name}.value", this.constant(&ty))))?;
        let read = self.declare_as(Storage::Local, &ty, &format!("{name}.value"));
        Some(format!("var {name} = Postponed<{ty}>({make})\n{first}}}\n{read}"))
    }

    /// An initializer that fails before or after its properties have values.
    fn fallible_object(&mut self) -> Option<String> {
        let ty = self.likely_type();
        let (class, value, stage) = (self.word(["Fragile", "Brittle"]), self.argument(&ty, 1), self.int(1));
        let made = format!("(try? {class}<{ty}>({value}, {stage} & 7)).map({{ $0.value }})");
        Some(self.declare_as(Storage::Local, &ty.optional(), &made))
    }

    /// Two threads count the same objects, which goes wrong unless they do so atomically.
    fn read_in_parallel(&mut self) -> Option<String> {
        let place = self.any_place(&|place| !place.ty.is_scalar())?;
        self.digest_of(&place);
        let (name, ty) = (self.name("v"), &place.ty);
        let work =
            format!("for _ in 0..<300 {{ _ = input({}) }}", ty.digest(&format!("same([{name}])[0]"), "2"));
        self.body.effects.cost += 100;
        Some(format!(
            "let {name}: {ty} = {}\nDispatchQueue.concurrentPerform(iterations: 2) {{ _ in {work} }}",
            place.text
        ))
    }

    /// The value is a number, since a task may release what it holds after its result is seen.
    fn child_task(&mut self) -> Option<String> {
        let (given, task, value) = (self.name("v"), self.name("a"), self.int(1));
        let between = self.block(|_| Some("do {".into()))?;
        let result = self.declare_as(Storage::Local, &Type::Int, &format!("await {task}"));
        Some(format!(
            "let {given}: Int = {value}\nasync let {task} = Vault({given}).exchange(1)\n{between}}}\n{result}"
        ))
    }
}
