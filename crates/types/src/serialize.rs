//! Serializes a type in full where it first occurs, and by its number after that.

use apus_source::Numbered;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::{DeclId, Type, TypeKind};

apus_source::serialized_as_number!(DeclId);
apus_source::numbered!(Type);

/// A new type gets its number after its parts have got theirs.
#[derive(Serialize, Deserialize)]
enum Mention<Kind> {
    New(Kind),
    Again(u32),
}

impl Serialize for Type {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if let Some(number) = self.known_number() {
            return Mention::<&TypeKind>::Again(number).serialize(serializer);
        }
        let written = Mention::New(self.kind()).serialize(serializer);
        self.number();
        written
    }
}

impl<'de> Deserialize<'de> for Type {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match Mention::deserialize(deserializer)? {
            Mention::New(kind) => {
                let ty = Type::new(kind);
                ty.append();
                Ok(ty)
            }
            Mention::Again(number) => {
                Type::with_number(number).ok_or_else(|| de::Error::custom("no type has this number"))
            }
        }
    }
}
