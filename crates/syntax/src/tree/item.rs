//! Declarations, here called items to tell them from the checker's.

use apus_source::Span;

use super::{
    Argument, Block, Effects, ExprId, Ident, ItemId, MacroExpansion, Ownership, PatternId, TypeExprId,
};
use crate::Lines;

#[derive(Clone, Debug)]
pub struct Item {
    pub kind: ItemKind,
    pub attributes: Vec<Attribute>,
    pub modifiers: Vec<Modifier>,
    pub span: Span,
}

impl Item {
    pub fn has_modifier(&self, kind: ModifierKind) -> bool {
        self.modifiers.iter().any(|modifier| modifier.kind == kind)
    }

    /// The first attribute of that name, given without the `@`.
    pub fn attribute(&self, name: &str) -> Option<&Attribute> {
        self.attributes.iter().find(|attribute| attribute.name.name == name)
    }
}

#[derive(Clone, Debug)]
pub enum ItemKind {
    /// The dotted path; the first name is the module's.
    Import(Vec<Ident>),
    /// `let` or `var`: stored or computed, global, member or local.
    Variable {
        is_mutable: bool,
        bindings: Vec<VariableBinding>,
    },
    Function(Box<Function>),
    Initializer {
        failability: Failability,
        function: Box<Function>,
    },
    Deinitializer(Option<Block>),
    Subscript(Box<Subscript>),
    Nominal(Box<Nominal>),
    Extension(Box<Extension>),
    /// `case a, b(Int)`
    EnumCases(Vec<EnumCase>),
    TypeAlias {
        name: Ident,
        generics: Generics,
        ty: TypeExprId,
    },
    AssociatedType {
        name: Ident,
        inherited: Vec<TypeExprId>,
        default: Option<TypeExprId>,
        requirements: Vec<Requirement>,
    },
    Operator {
        name: Ident,
        fixity: Fixity,
        group: Option<Ident>,
    },
    PrecedenceGroup(Box<PrecedenceGroup>),
    /// `macro name(parameters) -> Result = definition`
    Macro {
        function: Box<Function>,
        definition: Option<ExprId>,
    },
    /// A macro used among members, or after attributes or modifiers. Elsewhere it is an expression.
    MacroExpansion(Box<MacroExpansion>),
}

#[derive(Clone, Debug)]
pub struct Attribute {
    /// Without the `@`. For `@A.B`, the last name.
    pub name: Ident,
    pub arguments: AttributeArguments,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum AttributeArguments {
    /// An attribute of the language: the tokens between its parentheses, punctuation included and string
    /// literals without their quotes. `@inline(never)` has `["never"]`, and `@_silgen_name("f")` has `["f"]`.
    Builtin(Vec<Ident>),
    /// Any other name: a property wrapper, result builder, global actor or macro.
    Custom { ty: TypeExprId, arguments: Option<Vec<Argument>> },
}

impl Attribute {
    /// The first token between the parentheses of an attribute of the language.
    pub fn first_word(&self) -> Option<&'static str> {
        match &self.arguments {
            AttributeArguments::Builtin(words) => words.first().map(|word| word.name.as_str()),
            AttributeArguments::Custom { .. } => None,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Modifier {
    pub kind: ModifierKind,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ModifierKind {
    Access(AccessLevel),
    /// `private(set)`
    SetterAccess(AccessLevel),
    Static,
    Class,
    Final,
    Override,
    Required,
    Convenience,
    Dynamic,
    Optional,
    Lazy,
    Weak,
    Unowned,
    UnownedUnsafe,
    Mutating,
    Nonmutating,
    Borrowing,
    /// Also `__consuming`.
    Consuming,
    Indirect,
    Fixity(Fixity),
    /// `async let`
    Async,
    Isolated,
    Nonisolated,
    NonisolatedUnsafe,
    NonisolatedNonsending,
    Distributed,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum AccessLevel {
    Private,
    FilePrivate,
    Internal,
    Package,
    Public,
    Open,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Fixity {
    Prefix,
    Infix,
    Postfix,
}

#[derive(Clone, Debug)]
pub struct VariableBinding {
    pub pattern: PatternId,
    /// In `var a, b: Int` both bindings have the type.
    pub ty: Option<TypeExprId>,
    pub initializer: Option<ExprId>,
    /// Empty for a plain stored variable. A body without keywords arrives as one `get`.
    pub accessors: Vec<Accessor>,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Accessor {
    pub kind: AccessorKind,
    pub attributes: Vec<Attribute>,
    pub modifiers: Vec<Modifier>,
    /// The name in `set(name)`.
    pub parameter: Option<Ident>,
    pub effects: Effects,
    /// None in a protocol.
    pub body: Option<Block>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum AccessorKind {
    Get,
    Set,
    WillSet,
    DidSet,
    Read,
    Modify,
    UnsafeAddress,
    UnsafeMutableAddress,
    Init,
}

#[derive(Clone, Debug)]
pub struct Function {
    /// An identifier, an operator, or `init`.
    pub name: Ident,
    pub is_operator: bool,
    pub signature: Signature,
    pub body: Option<Block>,
}

#[derive(Clone, Debug)]
pub struct Signature {
    pub generics: Generics,
    pub parameters: Vec<Parameter>,
    pub effects: Effects,
    pub result: Option<TypeExprId>,
}

#[derive(Clone, Debug)]
pub struct Parameter {
    /// Those before the name, such as a result builder. `@escaping` and `@autoclosure` are on the type.
    pub attributes: Vec<Attribute>,
    /// What callers write, with the rules for operators, subscripts and `_` already applied.
    pub label: Option<Ident>,
    /// What the body writes; may be `_`.
    pub name: Ident,
    pub ownership: Ownership,
    /// None only in a closure. For a variadic parameter, the type of one element.
    pub ty: Option<TypeExprId>,
    pub is_variadic: bool,
    pub default: Option<ExprId>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Failability {
    Never,
    /// `init?`
    Optional,
    /// `init!`
    ImplicitlyUnwrapped,
}

#[derive(Clone, Debug)]
pub struct Subscript {
    /// The word `subscript`.
    pub name: Ident,
    pub signature: Signature,
    pub accessors: Vec<Accessor>,
}

#[derive(Clone, Debug)]
pub struct Nominal {
    pub kind: NominalKind,
    pub name: Ident,
    /// A protocol has only the `where` clause here.
    pub generics: Generics,
    /// `protocol P<Element>`
    pub primary_associated_types: Vec<Ident>,
    pub inherited: Vec<TypeExprId>,
    pub members: Lines<ItemId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum NominalKind {
    Struct,
    Enum,
    Class,
    Actor,
    Protocol,
}

#[derive(Clone, Debug)]
pub struct Extension {
    pub extended: TypeExprId,
    pub inherited: Vec<TypeExprId>,
    pub requirements: Vec<Requirement>,
    pub members: Lines<ItemId>,
}

#[derive(Clone, Debug)]
pub struct EnumCase {
    pub name: Ident,
    /// An associated value without a label has the name `_`.
    pub payload: Option<Vec<Parameter>>,
    pub raw_value: Option<ExprId>,
    pub span: Span,
}

/// The parameters in angle brackets and the `where` clause; either may be empty.
#[derive(Clone, Debug, Default)]
pub struct Generics {
    pub parameters: Vec<GenericParameter>,
    pub requirements: Vec<Requirement>,
}

#[derive(Clone, Copy, Debug)]
pub struct GenericParameter {
    pub kind: GenericParameterKind,
    pub name: Ident,
    /// What follows the colon: a constraint, or the type of a value parameter.
    pub bound: Option<TypeExprId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum GenericParameterKind {
    Type,
    /// `each T`
    Pack,
    /// `let count: Int`
    Value,
}

#[derive(Clone, Copy, Debug)]
pub struct Requirement {
    pub kind: RequirementKind,
    pub left: TypeExprId,
    pub right: TypeExprId,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum RequirementKind {
    /// `left: right`
    Conformance,
    /// `left == right`
    SameType,
}

#[derive(Clone, Debug)]
pub struct PrecedenceGroup {
    pub name: Ident,
    pub associativity: Associativity,
    pub is_assignment: bool,
    pub higher_than: Vec<Ident>,
    pub lower_than: Vec<Ident>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Associativity {
    None,
    Left,
    Right,
}
