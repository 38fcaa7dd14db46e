//! Protocols, structs, classes and enums. A type stores values of earlier types, and refers to its own.

use super::Generator;
use super::types::{Bound, Type, keyword};

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Protocol,
    Struct,
    Class,
    Enum,
}

impl Kind {
    pub fn name(self, index: usize) -> String {
        format!("{}{index}", ["P", "S", "C", "E"][self as usize])
    }
}

pub struct Nominal {
    pub kind: Kind,
    /// The superclass first, and the protocols.
    pub parents: Vec<usize>,
    /// Only those that it adds. A case of an enum is a field with its payload as the type.
    pub fields: Vec<Field>,
    /// The text of its members, to which routines are added.
    pub members: String,
}

#[derive(Clone)]
pub struct Field {
    pub name: String,
    pub ty: Type,
    pub is_mutable: bool,
    /// Whether the initializer takes it.
    pub is_given: bool,
}

impl Generator {
    pub(super) fn declare_nominals(&mut self) {
        if self.features.protocols {
            let members = "var tag: Int { get set }\n".into();
            let fields = vec![Field { name: "tag".into(), ty: Type::Int, is_mutable: true, is_given: false }];
            self.nominals.push(Nominal { kind: Kind::Protocol, parents: Vec::new(), fields, members });
        }
        for _ in 0..self.rng.usize(2..=4) {
            let kinds = [Kind::Struct, Kind::Enum, Kind::Struct, Kind::Class, Kind::Class, Kind::Class];
            let kind = kinds[self.rng.usize(..if self.features.classes { 6 } else { 3 })];
            let nominal = if kind == Kind::Enum { self.enumeration() } else { self.record(kind) };
            self.nominals.push(nominal);
        }
    }

    pub(super) fn nominal_declarations(&mut self) -> String {
        let mut text = String::new();
        for index in 0..self.nominals.len() {
            let is_final = self.heirs(index).len() == 1 && self.chance(50);
            let Nominal { kind, parents, members, .. } = &self.nominals[index];
            let introducer =
                ["protocol", "struct", if is_final { "final class" } else { "class" }, "indirect enum"];
            let mut parents: Vec<_> =
                parents.iter().map(|&parent| self.nominals[parent].kind.name(parent)).collect();
            if parents.is_empty() {
                parents.push("Value".into());
            }
            text += &format!(
                "{} {}: {} {{\n{members}}}\n",
                introducer[*kind as usize],
                kind.name(index),
                parents.join(", ")
            );
        }
        text
    }

    /// Those of which a value can be made.
    pub(super) fn nominal_types(&self) -> Vec<Type> {
        (0..self.nominals.len())
            .filter(|&index| !self.heirs(index).is_empty())
            .map(|index| self.nominal(index))
            .collect()
    }

    pub(super) fn nominal(&self, index: usize) -> Type {
        Type::Nominal(index, self.nominals[index].kind)
    }

    /// The concrete types that are, inherit from or conform to the nominal. The first stores none of the others.
    pub(super) fn heirs(&self, ancestor: usize) -> Vec<usize> {
        let concrete = (0..self.nominals.len()).filter(|&index| self.nominals[index].kind != Kind::Protocol);
        concrete.filter(|&index| self.inherits(&self.nominal(index), ancestor)).collect()
    }

    pub(super) fn inherits(&self, ty: &Type, ancestor: usize) -> bool {
        match *ty {
            Type::Nominal(index, _) | Type::Generic(Bound::Protocol(index)) => {
                let parents = &self.nominals[index].parents;
                index == ancestor
                    || parents.iter().any(|&parent| self.inherits(&self.nominal(parent), ancestor))
            }
            _ => false,
        }
    }

    pub(super) fn superclass(&self, index: usize) -> Option<usize> {
        self.nominals[index]
            .parents
            .first()
            .copied()
            .filter(|&parent| self.nominals[parent].kind == Kind::Class)
    }

    /// Inherited ones first.
    pub(super) fn fields(&self, index: usize) -> Vec<Field> {
        let inherited = self.superclass(index).map(|parent| self.fields(parent)).unwrap_or_default();
        [inherited, self.nominals[index].fields.clone()].concat()
    }

    fn conformances(&mut self) -> Vec<usize> {
        if self.features.protocols && self.chance(70) { vec![0] } else { Vec::new() }
    }

    fn enumeration(&mut self) -> Nominal {
        let own = Type::Nominal(self.nominals.len(), Kind::Enum);
        let (mut fields, mut members, mut digests) = (Vec::new(), String::new(), String::new());
        for position in 0..self.rng.usize(2..=4) {
            let ty = match self.rng.u32(..8) {
                0 | 1 => Type::Void,
                2 if position > 0 => Type::Pair(self.random_type(0).into(), own.clone().into()),
                _ => self.random_type(1),
            };
            let name = self.name("c");
            if ty == Type::Void {
                members += &format!("case {name}\n");
                digests += &format!("case .{name}: return {position}\n");
            } else {
                members += &format!("case {name}({ty})\n");
                digests += &format!(
                    "case .{name}(let it): return mix({position}, {})\n",
                    ty.digest("it", "depth - 1")
                );
            }
            fields.push(Field { name, ty, is_mutable: false, is_given: true });
        }
        members += &format!(
            "func digest(_ depth: Int) -> Int {{\nif depth == 0 {{ return 0 }}\nswitch self {{\n{digests}}}\n}}\n"
        );
        let parents = self.conformances();
        if !parents.is_empty() {
            members += "var tag: Int { get { digest(1) } set { note(-3, newValue) } }\n";
        }
        Nominal { kind: Kind::Enum, parents, fields, members }
    }

    /// A struct or a class.
    fn record(&mut self, kind: Kind) -> Nominal {
        let classes: Vec<_> =
            (0..self.nominals.len()).filter(|&index| self.nominals[index].kind == Kind::Class).collect();
        let superclass = self.pick(classes).filter(|_| kind == Kind::Class && self.chance(50));
        let parents = superclass.map_or_else(|| self.conformances(), |superclass| vec![superclass]);
        let mut nominal = Nominal { kind, parents, fields: Vec::new(), members: String::new() };
        if superclass.is_none() {
            nominal.fields.push(Field {
                name: "tag".into(),
                ty: Type::Int,
                is_mutable: true,
                is_given: true,
            });
            nominal.members += "var tag: Int\n";
        }
        for _ in 0..self.rng.usize(1..=3) {
            self.add_property(&mut nominal);
        }
        let given =
            |fields: &[Field]| fields.iter().filter(|field| field.is_given).cloned().collect::<Vec<_>>();
        let (inherited, own) =
            (given(&superclass.map(|it| self.fields(it)).unwrap_or_default()), given(&nominal.fields));
        let parameters = inherited.iter().chain(&own).map(|Field { name, ty, .. }| {
            format!("_ {name}: {}{ty}", keyword(matches!(ty, Type::Function(_)), "@escaping "))
        });
        let mut initializer: String =
            own.iter().map(|field| format!("self.{0} = {0}; ", field.name)).collect();
        if superclass.is_some() {
            let names: Vec<_> = inherited.iter().map(|field| field.name.as_str()).collect();
            initializer += &format!("super.init({})", names.join(", "));
        }
        // With nothing to add, a subclass inherits it.
        if !own.is_empty() {
            let parameters = parameters.collect::<Vec<_>>().join(", ");
            nominal.members += &format!("init({parameters}) {{ {initializer} }}\n");
        }

        let start = if superclass.is_some() { "super.digest(depth)" } else { "0" };
        let sum = nominal
            .fields
            .iter()
            .map(|field| format!("sum = mix(sum, {})\n", field.ty.digest(&field.name, "depth - 1")));
        nominal.members += &format!(
            "{}func digest(_ depth: Int) -> Int {{\nif depth == 0 {{ return 0 }}\nvar sum = {start}\n{}return sum\n}}\n",
            keyword(superclass.is_some(), "override "),
            sum.collect::<String>(),
        );
        if kind == Kind::Class && self.features.deinits && self.chance(70) {
            let effect = self.word(["note(-1, tag)", "note(-1, tag)", "deaths = mix(deaths, tag)"]);
            nominal.members += &format!("deinit {{ {effect} }}\n");
        }
        nominal
    }

    fn add_property(&mut self, nominal: &mut Nominal) {
        let name = self.name("f");
        let own = (nominal.kind == Kind::Class).then_some(Type::Nominal(self.nominals.len(), Kind::Class));
        let mut classes = self.nominal_types();
        classes.retain(|ty| matches!(ty, Type::Nominal(_, Kind::Class)));
        let target = self.pick(classes.into_iter().chain(own.clone())).map(|class| class.optional());
        let stored =
            self.pick(nominal.fields.clone()).filter(|field| field.is_mutable && self.features.accessors);
        let mut field =
            Field { name: name.clone(), ty: self.random_type(2), is_mutable: true, is_given: true };
        let ty = field.ty.clone();
        let declaration = match (self.rng.u32(..14), target, own, stored) {
            (0..=3, Some(ty), ..) if self.features.weak_references => {
                field = Field { ty, is_given: false, ..field };
                format!("weak var {name}: {} = nil", field.ty)
            }
            (4, _, Some(own), _) => {
                field = Field { ty: own.optional(), is_given: false, ..field };
                format!("var {name}: {} = nil", field.ty)
            }
            (5..=7, .., Some(Field { name: stored, ty, .. })) => {
                field = Field { ty, is_given: false, ..field };
                let accessors =
                    self.word(["get { # } set { # = newValue }", "_read { yield # } _modify { yield &# }"]);
                format!("var {name}: {} {{ {} }}", field.ty, accessors.replace('#', &stored))
            }
            (8, ..) if self.features.accessors => {
                let (observer, value) =
                    [("didSet", "oldValue"), ("willSet", "newValue")][self.rng.usize(..2)];
                format!(
                    "var {name}: {ty} {{ {observer} {{ note({}, {}) }} }}",
                    self.tag(),
                    ty.digest(value, "1")
                )
            }
            (9, ..) if self.features.accessors && self.features.generics => {
                format!("@Counted var {name}: {ty}")
            }
            (10 | 11, ..) => {
                field.is_mutable = false;
                format!("let {name}: {ty}")
            }
            _ => format!("var {name}: {ty}"),
        };
        nominal.members += &(declaration + "\n");
        nominal.fields.push(field);
    }
}
