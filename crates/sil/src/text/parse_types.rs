//! Reads concrete types, and the declarations that instructions name.

use apus_source::Name;
use apus_types::{
    Convention, DeclId, Existential, FunctionParam, Program, Reference, TupleElement, Type, TypeKind, Types,
};

use super::scanner::{Parsed, Scanner};

pub struct Reader<'a> {
    pub scanner: Scanner<'a>,
    pub program: &'a dyn Program,
}

impl Reader<'_> {
    /// Items with commas between them, and then `close`.
    pub fn list<T>(&mut self, close: &str, mut item: impl FnMut(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        let mut items = Vec::new();
        while !self.scanner.eat(close) {
            if !items.is_empty() {
                self.scanner.expect(",")?;
            }
            items.push(item(self)?);
        }
        Ok(items)
    }

    /// `#Outer.member`.
    pub fn decl(&mut self) -> Parsed<DeclId> {
        self.scanner.expect("#")?;
        let mut decl = self.member(None)?;
        while self.scanner.eat(".") {
            decl = self.member(Some(decl))?;
        }
        Ok(decl)
    }

    fn member(&mut self, parent: Option<DeclId>) -> Parsed<DeclId> {
        let start = self.scanner.clone();
        self.program
            .find_decl(parent, self.scanner.word()?)
            .map_or_else(|| start.expected("a declared name"), Ok)
    }

    pub fn arguments(&mut self) -> Parsed<Vec<Type>> {
        if self.scanner.eat("<") { self.list(">", Self::ty) } else { Ok(Vec::new()) }
    }

    pub fn ty(&mut self) -> Parsed<Type> {
        const REFERENCES: [(&str, Reference); 3] = [
            ("@weak", Reference::Weak),
            ("@unowned", Reference::Unowned),
            ("@unmanaged", Reference::Unmanaged),
        ];
        if let Some((_, kind)) = REFERENCES.into_iter().find(|(word, _)| self.scanner.eat(word)) {
            return Ok(Type::new(TypeKind::Reference { kind, strong: self.ty()? }));
        }
        if self.scanner.eat("@box") {
            return Ok(self.ty()?.boxed());
        }
        let is_parenthesized = self.scanner.sees("(");
        let mut ty = self.primary()?;
        if !is_parenthesized && ty.as_existential().is_some() && self.scanner.eat(".Type") {
            ty = Type::new(TypeKind::ExistentialMetatype(ty));
        }
        loop {
            if self.scanner.eat("?") {
                ty = self.program.optional(ty);
            } else if self.scanner.eat(".Type") {
                ty = ty.metatype();
            } else {
                return Ok(ty);
            }
        }
    }

    fn primary(&mut self) -> Parsed<Type> {
        if self.scanner.eat("(") {
            self.tuple_or_function()
        } else if self.scanner.eat("[") {
            let first = self.ty()?;
            let collection = match self.scanner.eat(":") {
                true => self.program.library_type("Dictionary", &[first, self.ty()?]),
                false => self.program.array(first),
            };
            self.scanner.expect("]").map(|()| collection)
        } else if self.scanner.eat("any") {
            self.existential()
        } else if self.scanner.eat("Any") {
            Ok(Type::any())
        } else if self.scanner.eat("AnyObject") {
            Ok(Type::any_object())
        } else if self.scanner.eat("@token") {
            Ok(Type::new(TypeKind::Token))
        } else {
            self.nominal()
        }
    }

    fn nominal(&mut self) -> Parsed<Type> {
        let mut decl = self.member(None)?;
        let mut args = Types::from_vec(self.arguments()?);
        while !self.scanner.sees(".Type") && self.scanner.eat(".") {
            decl = self.member(Some(decl))?;
            args.extend(self.arguments()?);
        }
        Ok(Type::nominal(decl, args))
    }

    /// Without constraints on associated types.
    fn existential(&mut self) -> Parsed<Type> {
        let mut existential = Existential::default();
        loop {
            let part = self.nominal()?;
            match part.as_nominal() {
                Some((protocol, _)) if self.program.decl(protocol).is_protocol() => {
                    let conformer = self.program.signature(protocol).identity()[0];
                    existential.is_class_bound |= self.program.requires_class(conformer, Some(protocol));
                    existential.protocols.push(protocol);
                }
                _ => (existential.superclass, existential.is_class_bound) = (Some(part), true),
            }
            if !self.scanner.eat("&") {
                return Ok(Type::new(TypeKind::Existential(existential)));
            }
        }
    }

    fn tuple_or_function(&mut self) -> Parsed<Type> {
        let elements = self.list(")", |reader| {
            let label = reader.scanner.label().map(Name::from);
            let convention =
                if reader.scanner.eat("inout") { Convention::Inout } else { Convention::Borrowed };
            Ok((label, FunctionParam { convention, ..FunctionParam::plain(reader.ty()?) }))
        })?;
        let throws = self.throws()?;
        if self.scanner.eat("->") {
            return Ok(Type::function(
                elements.into_iter().map(|(_, param)| param).collect(),
                self.ty()?,
                throws,
            ));
        }
        Ok(Type::tuple(elements.into_iter().map(|(label, param)| TupleElement { label, ty: param.ty })))
    }

    pub fn throws(&mut self) -> Parsed<Option<Type>> {
        if !self.scanner.eat("throws") {
            return Ok(None);
        }
        if !self.scanner.eat("(") {
            return Ok(Some(self.program.any_error()));
        }
        let thrown = self.ty()?;
        self.scanner.expect(")").map(|()| Some(thrown))
    }
}
