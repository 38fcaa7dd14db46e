//! Attributes and modifiers.

use apus_source::Name;

use super::{Context, Parser};
use crate::token::TokenKind;
use crate::tree::*;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum AttributePlace {
    /// Before a declaration or parameter.
    Item,
    /// Before a type or the signature of a closure, where a parenthesis usually starts the parameters.
    Type,
}

/// Whether an attribute belongs to the language, rather than naming a type or macro.
pub(crate) fn is_builtin_attribute(name: &str) -> bool {
    #[rustfmt::skip]
    let is_listed = matches!(
        name,
        "abi" | "attached" | "autoclosure" | "available" | "backDeployed" | "concurrent" | "convention"
            | "derivative" | "differentiable" | "discardableResult" | "dynamicCallable"
            | "dynamicMemberLookup" | "escaping" | "exclusivity" | "freestanding" | "frozen"
            | "globalActor" | "inlinable" | "inline" | "isolated" | "lifetime" | "main" | "noDerivative"
            | "nonexhaustive" | "nonobjc" | "objc" | "objcMembers" | "preconcurrency" | "propertyWrapper"
            | "reasync" | "resultBuilder" | "rethrows" | "retroactive" | "safe" | "Sendable"
            | "storageRestrictions" | "testable" | "unchecked" | "unknown" | "unsafe" | "usableFromInline"
            | "warn_unqualified_access" | "IBAction" | "IBDesignable" | "IBInspectable" | "IBOutlet"
            | "NSCopying" | "NSManaged"
    );
    is_listed || name.strip_prefix('_').is_some_and(|rest| !rest.starts_with(char::is_uppercase))
}

/// The modifier that a word stands for, before any argument refines it.
fn modifier_named(word: &str) -> Option<ModifierKind> {
    Some(match word {
        "private" => ModifierKind::Access(AccessLevel::Private),
        "fileprivate" => ModifierKind::Access(AccessLevel::FilePrivate),
        "internal" => ModifierKind::Access(AccessLevel::Internal),
        "package" => ModifierKind::Access(AccessLevel::Package),
        "public" => ModifierKind::Access(AccessLevel::Public),
        "open" => ModifierKind::Access(AccessLevel::Open),
        "static" => ModifierKind::Static,
        "class" => ModifierKind::Class,
        "final" => ModifierKind::Final,
        "override" => ModifierKind::Override,
        "required" => ModifierKind::Required,
        "convenience" => ModifierKind::Convenience,
        "dynamic" => ModifierKind::Dynamic,
        "optional" => ModifierKind::Optional,
        "lazy" => ModifierKind::Lazy,
        "weak" => ModifierKind::Weak,
        "unowned" => ModifierKind::Unowned,
        "mutating" => ModifierKind::Mutating,
        "nonmutating" => ModifierKind::Nonmutating,
        "borrowing" => ModifierKind::Borrowing,
        "consuming" | "__consuming" => ModifierKind::Consuming,
        "indirect" => ModifierKind::Indirect,
        "prefix" => ModifierKind::Fixity(Fixity::Prefix),
        "infix" => ModifierKind::Fixity(Fixity::Infix),
        "postfix" => ModifierKind::Fixity(Fixity::Postfix),
        "async" => ModifierKind::Async,
        "isolated" => ModifierKind::Isolated,
        "nonisolated" => ModifierKind::Nonisolated,
        "distributed" => ModifierKind::Distributed,
        _ => return None,
    })
}

impl Parser<'_> {
    pub(super) fn attributes(&mut self, place: AttributePlace) -> Vec<Attribute> {
        let mut attributes = Vec::new();
        while self.at(TokenKind::At) {
            attributes.extend(self.attribute(place));
        }
        attributes
    }

    fn attribute(&mut self, place: AttributePlace) -> Option<Attribute> {
        let start = self.bump().start;
        if !self.token.is_word() || self.token.follows_space {
            self.expected("the name of an attribute directly after '@'");
            return None;
        }
        let (name, arguments) = if is_builtin_attribute(self.token.text) {
            let name = self.bump_ident();
            let may_have_arguments = place == AttributePlace::Item
                || matches!(name.name.as_str(), "convention" | "isolated" | "differentiable");
            let has_arguments = may_have_arguments && self.at_on_same_line(TokenKind::LeftParen);
            (
                name,
                AttributeArguments::Builtin(if has_arguments { self.attribute_words() } else { Vec::new() }),
            )
        } else {
            let ty = self.postfix_type();
            let (TypeExprKind::Named { name, .. } | TypeExprKind::Member { name, .. }) = self.tree[ty].kind
            else {
                self.error(self.span_from(start), "an attribute is the name of a type or macro");
                return None;
            };
            let has_arguments = place == AttributePlace::Item && self.at_on_same_line(TokenKind::LeftParen);
            let arguments = has_arguments.then(|| self.in_context(Context::default(), Self::argument_list));
            (name, AttributeArguments::Custom { ty, arguments })
        };
        Some(Attribute { name, arguments, span: self.span_from(start) })
    }

    /// Consumes the parentheses that are next, and gives the tokens between them.
    pub(super) fn attribute_words(&mut self) -> Vec<Ident> {
        let open = self.token;
        let inside = &self.tokens[self.index + 1..self.index + self.distance_past(0).max(2) - 1];
        self.skip_group();
        if open.closer.is_none() {
            self.report_unclosed(open, ')');
        }
        inside
            .iter()
            .filter(|token| !matches!(token.kind, TokenKind::StringStart | TokenKind::StringEnd))
            .map(|token| Ident {
                name: Name::from(token.text),
                span: self.file.span(token.start, token.end()),
            })
            .collect()
    }

    /// The distance of the first token after the attributes that start at `distance`.
    pub(super) fn distance_past_attributes(&self, mut distance: usize) -> usize {
        while self.peek(distance).kind == TokenKind::At {
            distance += 2;
            if self.peek(distance).kind == TokenKind::LeftParen {
                distance = self.distance_past(distance);
            }
        }
        distance
    }

    /// The distance of the first token after the modifiers that start at `distance`.
    pub(super) fn distance_past_modifiers(&self, mut distance: usize) -> usize {
        while let Some((_, length)) = self.modifier_at(distance) {
            distance += length;
        }
        distance
    }

    pub(super) fn modifiers(&mut self) -> Vec<Modifier> {
        let mut modifiers: Vec<Modifier> = Vec::new();
        while let Some(modifier) = self.modifier() {
            let clashes = |earlier: &Modifier| match (earlier.kind, modifier.kind) {
                (ModifierKind::Access(_), ModifierKind::Access(_)) => true,
                (earlier, later) => earlier == later,
            };
            if modifiers.iter().any(clashes) {
                self.error(modifier.span, "the declaration already has a modifier of this kind");
            } else {
                modifiers.push(modifier);
            }
        }
        modifiers
    }

    pub(super) fn modifier(&mut self) -> Option<Modifier> {
        let start = self.token.start;
        let (kind, length) = self.modifier_at(0)?;
        for _ in 0..length {
            self.bump();
        }
        Some(Modifier { kind, span: self.span_from(start) })
    }

    /// The modifier at a distance, and how many tokens it has.
    fn modifier_at(&self, distance: usize) -> Option<(ModifierKind, usize)> {
        let kind = modifier_named(self.peek(distance).word())?;
        let next = self.peek(distance + 1);
        if kind == ModifierKind::Class {
            let precedes_member = matches!(next.word(), "func" | "var" | "let" | "subscript" | "init")
                || (modifier_named(next.word()).is_some() && self.peek(distance + 2).is_word());
            return precedes_member.then_some((kind, 1));
        }
        if next.kind != TokenKind::LeftParen || self.peek(distance + 3).kind != TokenKind::RightParen {
            return Some((kind, 1));
        }
        let refined = match (kind, self.peek(distance + 2).word()) {
            (ModifierKind::Access(level), "set") => ModifierKind::SetterAccess(level),
            (ModifierKind::Unowned, "safe") => ModifierKind::Unowned,
            (ModifierKind::Unowned, "unsafe") => ModifierKind::UnownedUnsafe,
            (ModifierKind::Nonisolated, "unsafe") => ModifierKind::NonisolatedUnsafe,
            (ModifierKind::Nonisolated, "nonsending") => ModifierKind::NonisolatedNonsending,
            _ => return None,
        };
        Some((refined, 4))
    }
}
