//! Variables and their parts, which can be read, and some of them changed.

use super::Generator;
use super::declarations::Kind;
use super::scope::{Effects, Storage};
use super::types::{Bound, Type};

const LONGEST_PATH: usize = 3;

#[derive(Clone)]
pub struct Place {
    /// Evaluating it has no effects.
    pub text: String,
    pub ty: Type,
    pub is_mutable: bool,
    pub root: String,
    /// The root, and the properties of classes on the way.
    pub touches: Vec<String>,
    /// Whether code that does not name the root can reach it.
    pub is_shared: bool,
}

impl Place {
    pub fn part(&self, suffix: &str, ty: &Type) -> Place {
        Place { text: format!("{}{suffix}", self.text), ty: ty.clone(), ..self.clone() }
    }

    /// Whether code with these effects may use the place while it is being changed.
    pub fn conflicts_with(&self, effects: &Effects) -> bool {
        self.touches.iter().any(|name| effects.touches.contains(name))
            || self.is_shared && effects.calls_closures
    }
}

impl Generator {
    pub(super) fn any_place(&mut self, fits: &dyn Fn(&Place) -> bool) -> Option<Place> {
        let variables =
            self.body.variables.iter().filter(|variable| variable.storage != Storage::NonEscaping);
        let roots = variables.map(|variable| Place {
            text: variable.name.clone(),
            ty: variable.ty.clone(),
            is_mutable: variable.is_mutable,
            root: variable.name.clone(),
            touches: vec![variable.name.clone()],
            is_shared: variable.storage == Storage::Global,
        });
        let mut level: Vec<Place> = roots.collect();
        let mut candidates = Vec::new();
        for length in 0..=LONGEST_PATH {
            // Short paths are few, and would be outnumbered.
            for _ in length..=LONGEST_PATH {
                candidates.extend(level.iter().filter(|place| fits(place)).cloned());
            }
            level = level.iter().flat_map(|place| self.parts(place)).collect();
        }
        let place = self.pick(candidates)?;
        self.body.effects.touches.extend(place.touches.iter().cloned());
        Some(place)
    }

    pub(super) fn place_of(&mut self, ty: &Type) -> Option<Place> {
        self.any_place(&|place| place.ty == *ty)
    }

    /// Picks a place for which `select` gives something, and gives that too.
    pub(super) fn place_with<T>(&mut self, select: impl Fn(&Place) -> Option<T>) -> Option<(Place, T)> {
        let place = self.any_place(&|place| select(place).is_some())?;
        select(&place).map(|selected| (place, selected))
    }

    pub(super) fn parts(&mut self, whole: &Place) -> Vec<Place> {
        let shared = |mut part: Place, name: &str, is_mutable: bool| {
            part.touches.push(name.into());
            Place { is_mutable, is_shared: true, ..part }
        };
        match &whole.ty {
            Type::Array(element) => {
                let index = if self.chance(30) {
                    "0".into()
                } else {
                    format!("wrap({}, {}.count)", self.plain_int(), whole.text)
                };
                vec![whole.part(&format!("[{index}]"), element)]
            }
            Type::Pair(first, second) => vec![whole.part(".0", first), whole.part(".1", second)],
            Type::Holder("Ref", held) => vec![shared(whole.part(".value", held), "value", true)],
            Type::Holder(_, held) => vec![whole.part(".value", held)],
            Type::Nominal(_, Kind::Enum) => Vec::new(),
            &(Type::Nominal(index, _) | Type::Generic(Bound::Protocol(index))) => {
                let (kind, by_key_path) =
                    (self.nominals[index].kind, self.features.accessors && self.chance(6));
                let parts = self.fields(index).into_iter().map(|field| {
                    let part = if by_key_path && kind != Kind::Protocol {
                        whole.part(&format!("[keyPath: \\{}.{}]", whole.ty, field.name), &field.ty)
                    } else {
                        whole.part(&format!(".{}", field.name), &field.ty)
                    };
                    if kind == Kind::Class {
                        shared(part, &field.name, field.is_mutable)
                    } else {
                        Place { is_mutable: whole.is_mutable && field.is_mutable, ..part }
                    }
                });
                parts.collect()
            }
            _ => Vec::new(),
        }
    }

    /// A constant or a literal.
    fn plain_int(&mut self) -> String {
        let constants = self.body.variables.iter().filter(|it| it.ty == Type::Int && !it.is_mutable);
        let names: Vec<String> = constants.map(|constant| constant.name.clone()).collect();
        let literal = self.rng.u32(..6).to_string();
        self.pick(names).filter(|_| self.chance(70)).unwrap_or(literal)
    }

    /// Notes that all which the value of the place refers to is read.
    pub(super) fn digest_of(&mut self, place: &Place) -> String {
        let classes = self.nominals.iter().filter(|nominal| nominal.kind == Kind::Class);
        let properties = classes.flat_map(|class| &class.fields).map(|field| field.name.clone());
        if !place.ty.is_scalar() {
            self.body.effects.touches.extend(properties.chain(["value".into()]));
        }
        place.ty.digest(&place.text, "3")
    }
}
