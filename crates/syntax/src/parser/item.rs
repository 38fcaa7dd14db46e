//! Declarations of types, extensions, imports and operators, and the choice among all declarations.

use apus_source::Name;

use super::attribute::AttributePlace;
use super::function::LabelRule;
use super::{Body, Parser};
use crate::Lines;
use crate::token::TokenKind;
use crate::tree::*;

impl Parser<'_> {
    /// Whether a declaration starts here, among statements, where most modifiers may also be names.
    pub(super) fn at_item(&self) -> bool {
        if self.at(TokenKind::At) {
            return true;
        }
        let distance = self.distance_past_modifiers(0);
        let next = self.peek(distance + 1);
        match self.peek(distance).word() {
            "import" | "let" | "var" | "func" | "init" | "deinit" | "subscript" | "struct" | "enum"
            | "class" | "protocol" | "extension" | "typealias" | "associatedtype" | "operator"
            | "precedencegroup" => true,
            "actor" | "macro" => next.kind == TokenKind::Identifier && !next.starts_line,
            _ => distance > 0 && self.at(TokenKind::Keyword),
        }
    }

    pub(super) fn item(&mut self) -> Option<ItemId> {
        let start = self.token.start;
        let attributes = self.attributes(AttributePlace::Item);
        let modifiers = self.modifiers();
        let kind = match self.token.word() {
            "import" => self.import()?,
            "let" | "var" => self.variable(),
            "func" => ItemKind::Function(self.function()?),
            "init" => self.initializer(),
            "deinit" => {
                self.bump();
                ItemKind::Deinitializer(self.optional_body())
            }
            "subscript" => self.subscript(),
            "struct" => self.nominal(NominalKind::Struct)?,
            "enum" => self.nominal(NominalKind::Enum)?,
            "class" => self.nominal(NominalKind::Class)?,
            "actor" => self.nominal(NominalKind::Actor)?,
            "protocol" => self.nominal(NominalKind::Protocol)?,
            "extension" => self.extension(),
            "case" => {
                self.bump();
                ItemKind::EnumCases(
                    self.comma_separated(Self::enum_case_item).into_iter().flatten().collect(),
                )
            }
            "typealias" => self.type_alias()?,
            "associatedtype" => self.associated_type()?,
            "operator" => self.operator(&modifiers)?,
            "precedencegroup" => self.precedence_group()?,
            "macro" => {
                let mut function = self.function()?;
                let definition = self.initial_value();
                function.signature.generics.requirements.extend(self.where_clause());
                ItemKind::Macro { function, definition }
            }
            _ if self.at(TokenKind::Pound) => ItemKind::MacroExpansion(self.macro_expansion()),
            _ => {
                self.expected_here("a declaration");
                return None;
            }
        };
        let span = self.span_from(start);
        Some(self.tree.items.push(Item { kind, attributes, modifiers, span }))
    }

    fn import(&mut self) -> Option<ItemKind> {
        self.bump();
        // `import struct M.S` makes the whole module visible, as the plain form does.
        self.bump_if(self.at_on_same_line(TokenKind::Keyword));
        let mut path = vec![self.identifier("the name of a module")?];
        while self.eat(TokenKind::Dot) {
            path.push(self.identifier("a name")?);
        }
        Some(ItemKind::Import(path))
    }

    fn nominal(&mut self, kind: NominalKind) -> Option<ItemKind> {
        self.bump();
        let name = self.identifier("the name of a type")?;
        let mut parameters = self.generic_parameters();
        let mut primary_associated_types = Vec::new();
        if kind == NominalKind::Protocol {
            primary_associated_types.extend(parameters.drain(..).map(|parameter| parameter.name));
        }
        let inherited = self.inheritance();
        let generics = Generics { parameters, requirements: self.where_clause() };
        let members = self.members();
        let nominal = Nominal { kind, name, generics, primary_associated_types, inherited, members };
        Some(ItemKind::Nominal(Box::new(nominal)))
    }

    fn extension(&mut self) -> ItemKind {
        self.bump();
        ItemKind::Extension(Box::new(Extension {
            extended: self.type_expr(),
            inherited: self.inheritance(),
            requirements: self.where_clause(),
            members: self.members(),
        }))
    }

    fn inheritance(&mut self) -> Vec<TypeExprId> {
        if !self.eat(TokenKind::Colon) {
            return Vec::new();
        }
        self.comma_separated(|parser| {
            if !parser.token.is("class") {
                return parser.type_expr();
            }
            let name = Ident { name: Name::from("AnyObject"), ..parser.bump_ident() };
            parser.add_type(name.span.start, TypeExprKind::Named { name, arguments: Vec::new() })
        })
    }

    fn members(&mut self) -> Lines<ItemId> {
        let outer = std::mem::replace(&mut self.body, Body::Function);
        let members = self.deferrable(true, |parser| parser.braced_lines("the members", Parser::item));
        self.body = outer;
        members
    }

    fn enum_case_item(&mut self) -> Option<EnumCase> {
        let name = self.identifier("the name of a case")?;
        let payload =
            self.at_on_same_line(TokenKind::LeftParen).then(|| self.parameters(LabelRule::EnumCase));
        let raw_value = self.initial_value();
        Some(EnumCase { name, payload, raw_value, span: self.span_from(name.span.start) })
    }

    fn type_alias(&mut self) -> Option<ItemKind> {
        self.bump();
        let name = self.identifier("the name of a type")?;
        let parameters = self.generic_parameters();
        self.expect(TokenKind::Equal, "'=' and the type that the alias stands for");
        let ty = self.type_expr();
        Some(ItemKind::TypeAlias {
            name,
            generics: Generics { parameters, requirements: self.where_clause() },
            ty,
        })
    }

    fn associated_type(&mut self) -> Option<ItemKind> {
        self.bump();
        Some(ItemKind::AssociatedType {
            name: self.identifier("the name of a type")?,
            inherited: self.inheritance(),
            default: self.eat(TokenKind::Equal).then(|| self.type_expr()),
            requirements: self.where_clause(),
        })
    }

    pub(super) fn generic_parameters(&mut self) -> Vec<GenericParameter> {
        if !self.at_operator_starting('<') {
            return Vec::new();
        }
        let parameters = self.angle_bracketed(|parser| {
            let is_marked = parser.peek(1).kind == TokenKind::Identifier;
            let kind = match () {
                () if is_marked && parser.eat_word("each") => GenericParameterKind::Pack,
                () if is_marked && parser.eat_word("let") => GenericParameterKind::Value,
                () => GenericParameterKind::Type,
            };
            let name = parser.identifier("the name of a generic parameter")?;
            Some(GenericParameter { kind, name, bound: parser.type_annotation() })
        });
        parameters.into_iter().flatten().collect()
    }

    pub(super) fn where_clause(&mut self) -> Vec<Requirement> {
        if !self.eat_word("where") {
            return Vec::new();
        }
        self.comma_separated(|parser| {
            let start = parser.token.start;
            let left = parser.generic_argument();
            let kind = if parser.eat_operator("==") {
                RequirementKind::SameType
            } else {
                parser.expect(TokenKind::Colon, "':' or '=='");
                RequirementKind::Conformance
            };
            let right = parser.generic_argument();
            Requirement { kind, left, right, span: parser.span_from(start) }
        })
    }

    fn operator(&mut self, modifiers: &[Modifier]) -> Option<ItemKind> {
        let keyword = self.token_span();
        self.bump();
        let Some(&Modifier { kind: ModifierKind::Fixity(fixity), .. }) = modifiers.last() else {
            self.error(keyword, "an operator must be declared 'prefix', 'infix' or 'postfix'");
            return None;
        };
        if !self.token.is_operator() {
            self.expected("the symbols of an operator");
            return None;
        }
        let name = self.bump_ident();
        let group = self.eat(TokenKind::Colon).then(|| self.identifier("a precedence group")).flatten();
        Some(ItemKind::Operator { name, fixity, group })
    }

    fn precedence_group(&mut self) -> Option<ItemKind> {
        self.bump();
        let mut group = Box::new(PrecedenceGroup {
            name: self.identifier("the name of a precedence group")?,
            associativity: Associativity::None,
            is_assignment: false,
            higher_than: Vec::new(),
            lower_than: Vec::new(),
        });
        self.braced_lines("the precedence group", |parser| {
            // Several properties may share a line without semicolons.
            while parser.precedence_property(&mut group) && parser.at_on_same_line(TokenKind::Identifier) {}
            Some(())
        });
        Some(ItemKind::PrecedenceGroup(group))
    }

    /// Parses one `property: value` into `group`, and says whether it was well formed.
    fn precedence_property(&mut self, group: &mut PrecedenceGroup) -> bool {
        let span = self.token_span();
        let property = self.label().map_or("", |label| label.name.as_str());
        match (property, self.token.word()) {
            ("higherThan" | "lowerThan", _) => {
                let names = self.comma_separated(|parser| parser.identifier("a precedence group"));
                let list =
                    if property == "higherThan" { &mut group.higher_than } else { &mut group.lower_than };
                list.extend(names.into_iter().flatten());
                return true;
            }
            ("associativity", "left") => group.associativity = Associativity::Left,
            ("associativity", "right") => group.associativity = Associativity::Right,
            ("associativity", "none") => group.associativity = Associativity::None,
            ("assignment", value @ ("true" | "false")) => group.is_assignment = value == "true",
            _ => {
                match property {
                    "associativity" => self.expected("'left', 'right' or 'none'"),
                    "assignment" => self.expected("'true' or 'false'"),
                    _ => self.error(
                        span,
                        "expected 'higherThan:', 'lowerThan:', 'associativity:' or 'assignment:'",
                    ),
                }
                return false;
            }
        }
        self.bump();
        true
    }
}
