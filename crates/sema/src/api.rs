//! What the checking of bodies asks about declarations.
#![allow(unused)]

use apus_source::{Diagnostics, FileId, Name, SourceMap, Span};
use apus_syntax::{self as syntax, ExprId, ItemId, PatternId, StmtId, SyntaxTree, TypeExprId};
use apus_types::*;

pub struct OperatorTable;

pub struct ModuleSource {
    pub name: Name,
    pub is_library: bool,
    /// With their operators folded.
    pub files: Vec<SyntaxTree>,
}

#[derive(Clone, Debug, Default)]
pub struct Options {
    /// No file has top-level code.
    pub parse_as_library: bool,
}

pub struct Checker<'a> {
    sources: &'a SourceMap,
}

/// A lexical place: a file, the innermost declaration, and the local types in sight.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Scope(u32);

/// What a name means in one scope.
#[derive(Clone, Debug)]
pub(crate) struct Lookup {
    pub decls: Vec<DeclId>,
    /// The enclosing type, protocol or extension whose members they are.
    pub member_of: Option<DeclId>,
}

/// The code of a body. Its nodes are in the tree of `scope_file(scope)`.
pub(crate) enum BodySyntax<'t> {
    Block {
        scope: Scope,
        statements: &'t [StmtId],
        span: Span,
    },
    /// Where the value is that of a variable in a tuple pattern, `variable_syntax` tells which part.
    Expr {
        scope: Scope,
        expr: ExprId,
    },
    Nil,
    None,
}

#[derive(Clone, Copy)]
pub(crate) struct VariableSyntax {
    pub scope: Scope,
    pub pattern: PatternId,
    /// The node in `pattern` that names this variable.
    pub binding: PatternId,
    pub annotation: Option<TypeExprId>,
    pub initializer: Option<ExprId>,
}

impl<'a> Checker<'a> {
    /// A module's id is its position. The last module is the program.
    pub fn new(
        modules: Vec<ModuleSource>,
        sources: &'a SourceMap,
        operators: &'a OperatorTable,
        diagnostics: &'a Diagnostics,
        options: Options,
    ) -> Self {
        Self { sources }
    }
    /// Checks all declarations and bodies.
    pub fn check_module(&self, module: ModuleId) {}
    pub fn program(&self) -> &(dyn Program + 'a) {
        unreachable!()
    }
    pub(crate) fn tree(&self, file: FileId) -> &SyntaxTree {
        unreachable!()
    }
    pub(crate) fn sources(&self) -> &'a SourceMap {
        self.sources
    }
    pub(crate) fn operators(&self) -> &'a OperatorTable {
        unreachable!()
    }

    pub(crate) fn scope_of(&self, decl: DeclId) -> Scope {
        unreachable!()
    }
    pub(crate) fn main_scope(&self) -> Option<Scope> {
        unreachable!()
    }
    pub(crate) fn scope_file(&self, scope: Scope) -> FileId {
        unreachable!()
    }
    pub(crate) fn scope_decl(&self, scope: Scope) -> Environment {
        unreachable!()
    }
    pub(crate) fn scope_module(&self, scope: Scope) -> ModuleId {
        unreachable!()
    }

    /// Top-level code has all its items among its statements: only stored variables need the body's attention.
    pub(crate) fn body_syntax(&self, owner: BodyOwner) -> BodySyntax<'_> {
        unreachable!()
    }
    pub(crate) fn variable_syntax(&self, variable: DeclId) -> Option<VariableSyntax> {
        unreachable!()
    }
    pub(crate) fn top_level_variable(&self, file: FileId, binding: PatternId) -> Option<DeclId> {
        unreachable!()
    }
    /// A global that lookup does not find.
    pub(crate) fn declare_top_level_binding(&self, name: Name, span: Span, ty: Type, is_let: bool) -> DeclId {
        unreachable!()
    }
    pub(crate) fn set_value_type(&self, variable: DeclId, ty: Type) {}
    /// One declaration for each function, type and alias among `items`, in order; the same ones if asked again.
    /// Lookup in the new scope finds the types and aliases, not the functions.
    pub(crate) fn declare_locals(&self, scope: Scope, items: &[ItemId]) -> (Scope, Vec<DeclId>) {
        unreachable!()
    }
    /// A local variable with accessors: the `index`th binding of `item`. Its accessors have no receiver.
    pub(crate) fn declare_local_storage(&self, scope: Scope, item: ItemId, index: usize, ty: Type) -> DeclId {
        unreachable!()
    }

    pub(crate) fn resolve_type(&self, scope: Scope, ty: TypeExprId, hole: &mut dyn FnMut() -> Type) -> Type {
        unreachable!()
    }
    /// A parameter without a type gets a hole.
    pub(crate) fn resolve_parameter(
        &self,
        scope: Scope,
        parameter: &syntax::Parameter,
        hole: &mut dyn FnMut() -> Type,
    ) -> FunctionParam {
        unreachable!()
    }
    /// The thrown type; none for `Never`.
    pub(crate) fn resolve_throws(&self, scope: Scope, throws: syntax::Throws) -> Option<Type> {
        unreachable!()
    }
    /// `args` are for the declaration's own parameters. Too many or too few give `Type::error()`, unreported.
    pub(crate) fn type_of_type_decl(
        &self,
        scope: Scope,
        decl: DeclId,
        base: Option<Type>,
        args: Option<&[Type]>,
        hole: &mut dyn FnMut() -> Type,
    ) -> Type {
        unreachable!()
    }
    pub(crate) fn self_type(&self, context: DeclId) -> Type {
        unreachable!()
    }
    /// The innermost type, protocol or extension around a scope.
    pub(crate) fn type_context(&self, scope: Scope) -> Option<DeclId> {
        unreachable!()
    }

    pub(crate) fn lookup_unqualified(&self, scope: Scope, name: Name) -> Vec<Lookup> {
        unreachable!()
    }
    pub(crate) fn lookup_module(&self, scope: Scope, name: Name) -> Option<ModuleId> {
        unreachable!()
    }
    pub(crate) fn lookup_in_module(&self, scope: Scope, module: ModuleId, name: Name) -> Vec<DeclId> {
        unreachable!()
    }
    pub(crate) fn global_operators(&self, scope: Scope, name: Name) -> Vec<DeclId> {
        unreachable!()
    }
    /// The fixity of an operator function.
    pub(crate) fn fixity(&self, function: DeclId) -> syntax::Fixity {
        unreachable!()
    }
    pub(crate) fn lookup_member(&self, scope: Scope, base: Type, name: Name) -> Vec<DeclId> {
        unreachable!()
    }
    pub(crate) fn member_names(&self, base: Type, environment: Environment) -> Vec<Name> {
        unreachable!()
    }
    /// The names declared at the top level of the modules in sight.
    pub(crate) fn global_names(&self, scope: Scope) -> Vec<Name> {
        unreachable!()
    }
    pub(crate) fn is_accessible(&self, scope: Scope, decl: DeclId) -> bool {
        unreachable!()
    }
    pub(crate) fn is_setter_accessible(&self, scope: Scope, decl: DeclId) -> bool {
        unreachable!()
    }
    pub(crate) fn context_args(&self, base: Type, member: DeclId, environment: Environment) -> Types {
        unreachable!()
    }

    pub(crate) fn conformance(
        &self,
        ty: Type,
        protocol: DeclId,
        environment: Environment,
    ) -> Option<Vec<Requirement>> {
        unreachable!()
    }
    pub(crate) fn member_type(&self, base: Type, name: Name, environment: Environment) -> Option<Type> {
        unreachable!()
    }
    pub(crate) fn protocols_of(&self, ty: Type, environment: Environment) -> Vec<DeclId> {
        unreachable!()
    }
    pub(crate) fn superclass_bound(&self, ty: Type, environment: Environment) -> Option<Type> {
        unreachable!()
    }
    /// Also true where they are the same protocol.
    pub(crate) fn inherits(&self, protocol: DeclId, ancestor: DeclId) -> bool {
        unreachable!()
    }
    pub(crate) fn satisfies(&self, requirement: Requirement, environment: Environment) -> bool {
        unreachable!()
    }
    pub(crate) fn reduce(&self, ty: Type, environment: Environment) -> Type {
        unreachable!()
    }
    pub(crate) fn erase_opened(&self, ty: Type, environment: Environment) -> Type {
        unreachable!()
    }
    /// Whether the context of `first` is more specific than that of `second`: a concrete type over a protocol
    /// extension, a subclass over its superclass, a more refined or constrained extension over another.
    pub(crate) fn is_context_more_specific(&self, first: DeclId, second: DeclId) -> bool {
        unreachable!()
    }
    /// What the `ordinal`th `some` of `decl` promises, as requirements on its `Opaque` type with identity arguments.
    pub(crate) fn opaque_requirements(&self, decl: DeclId, ordinal: u32) -> Vec<Requirement> {
        unreachable!()
    }
    /// The canonical existential of these protocols.
    pub(crate) fn existential_of(&self, protocols: &[DeclId]) -> Type {
        unreachable!()
    }
}
