//! Builds the SIL of one symbol.
//!
//! An expression is evaluated in one of two ways. `owned` gives a value that its caller must consume or
//! `hold` before anything can jump. `lend` gives one that stays valid until the current scope ends.

mod access;
mod accessors;
mod arms;
mod arrays;
mod bodies;
mod calls;
mod casts;
mod closures;
mod conditions;
mod coroutines;
mod exprs;
mod globals;
mod init_accessors;
mod initializers;
mod lazy;
mod matching;
mod moves;
mod names;
mod packs;
mod places;
mod pointers;
mod scopes;
mod stmts;
mod tables;
mod thunks;
mod tracked;
mod variables;

use apus_sil::{
    Block, Builder, Entry, Function, FunctionSource, Instance, LoadKind, Location, Op, Ownership, Symbol,
    TerminatorKind, Value,
};
use apus_source::{Diagnostic, Name, Span};
use apus_types::tree::{Body, ClosureId, ExprId, Label, LocalId};
use apus_types::{BodyOwner, DeclId, Environment, Inline, Program, Type, Types};
use cranelift_entity::EntitySet;
use rustc_hash::FxHashMap;

pub use self::conditions::short_circuit;
use self::initializers::Construction;
use self::names::Visibility;
use self::scopes::{Cleanups, Destination, Handler};
use self::tracked::{Part, Root};
use self::variables::Binding;
use crate::Generator;
use crate::checks::initialization::{Elements, Tracking};
use crate::dispatch::unpack;
use crate::facts::BodyFacts;

/// `None` where the body has errors, which are then reported.
pub fn function(generator: &Generator<'_>, symbol: Symbol) -> Option<Function> {
    let mut emitter = Emitter::new(generator, symbol);
    match symbol {
        Symbol::Main => emitter.main()?,
        Symbol::Decl(decl, Entry::Call) => emitter.callable(decl)?,
        Symbol::Decl(decl, Entry::Initialize) => emitter.designated_initializer(decl)?,
        Symbol::Decl(decl, Entry::Get) => emitter.getter(decl),
        Symbol::Decl(decl, Entry::Set) => emitter.setter(decl),
        Symbol::Decl(decl, Entry::Modify) => emitter.modifier(decl),
        Symbol::Closure(owner, closure) => emitter.closure(owner, closure)?,
        Symbol::InitialValue(variable) => emitter.closure(BodyOwner::InitialValue(variable), Body::ROOT)?,
        Symbol::DefaultArgument(decl, position) => {
            emitter.closure(BodyOwner::DefaultArgument(decl, position), Body::ROOT)?;
        }
        Symbol::GlobalInitializer(variable) => emitter.global_initializer(variable),
        Symbol::Destructor(class) => emitter.destructor(class),
        Symbol::Derived { derivation, shape, args } => emitter.derived(derivation, shape, &unpack(args?)),
        Symbol::WitnessThunk { requirement, entry, args } => {
            let args = unpack(args);
            emitter.thunk(
                generator.witness_call(requirement, entry, &args)?,
                generator.witness_hop(requirement, &args),
            );
        }
        Symbol::OverrideThunk { base, entry, args, class } => {
            emitter.thunk(generator.override_call(base, entry, &unpack(args), class)?, None);
        }
    }
    emitter.finish()
}

struct Emitter<'a> {
    generator: &'a Generator<'a>,
    program: &'a dyn Program,
    function: Function,
    /// Where instructions go.
    block: Block,
    /// Takes the instructions that cannot be reached, and is thrown away.
    nowhere: Block,
    reached: EntitySet<Block>,
    /// None in a function that the compiler makes up, whose traps and costs then belong to its caller.
    span: Span,
    has_errors: bool,

    /// What the function is made from, unless the compiler makes it up.
    owner: Option<BodyOwner>,
    body: &'a Body,
    facts: &'a BodyFacts,
    closure: ClosureId,
    bindings: FxHashMap<LocalId, Binding>,
    /// Operands whose owned values have been read from a table, and wait for their user.
    evaluated: FxHashMap<ExprId, Value>,
    visibility: Visibility,

    cleanups: Cleanups<'a>,
    handler: Option<Handler>,
    /// Where `break` goes, or an optional chain that meets `nil`.
    breaks: FxHashMap<Label, Destination>,
    continues: FxHashMap<Label, Destination>,
    fallthrough: Option<arms::Fallthrough>,

    tracking: Tracking,
    tracked: FxHashMap<Root, Part>,
    /// The elements that each loan borrows from, and the one that stands for the loan.
    loans: Vec<(Elements, Elements)>,
    /// What must have been initialized, or done, by the time that the function returns.
    required_at_return: Vec<Root>,
    construction: Option<Construction>,
}

impl<'a> Emitter<'a> {
    fn new(generator: &'a Generator<'a>, symbol: Symbol) -> Emitter<'a> {
        let program = generator.program;
        let (environment, origin) = match symbol {
            Symbol::Main | Symbol::Derived { .. } => (None, None),
            Symbol::Closure(owner, _) => (owner.environment(), owner.environment()),
            Symbol::WitnessThunk { requirement: decl, .. } | Symbol::OverrideThunk { base: decl, .. } => {
                (None, Some(decl))
            }
            Symbol::Decl(decl, _)
            | Symbol::InitialValue(decl)
            | Symbol::DefaultArgument(decl, _)
            | Symbol::GlobalInitializer(decl)
            | Symbol::Destructor(decl) => (Some(decl), Some(decl)),
        };
        let span = origin.map_or(Span::NONE, |decl| program.decl(decl).span);
        let mut function =
            Function::new(generator.symbol_name(symbol), generator.signature(symbol).clone(), span);
        function.origin = Some(Instance { symbol, args: Types::new() });
        function.environment = environment;
        function.is_library =
            origin.map_or(matches!(symbol, Symbol::Derived { .. }), |decl| program.is_library(decl));
        if let Symbol::Decl(decl, _) = symbol {
            function.inline = declared_inlining(program, decl);
        }
        let nowhere = function.add_block();
        let mut emitter = Emitter {
            generator,
            program,
            function,
            block: Function::ENTRY,
            nowhere,
            reached: EntitySet::new(),
            span: Span::NONE,
            has_errors: false,
            owner: None,
            body: &generator.no_body.0,
            facts: &generator.no_body.1,
            closure: Body::ROOT,
            bindings: FxHashMap::default(),
            evaluated: FxHashMap::default(),
            visibility: Visibility::Throughout,
            cleanups: Cleanups::default(),
            handler: None,
            breaks: FxHashMap::default(),
            continues: FxHashMap::default(),
            fallthrough: None,
            tracking: Tracking::default(),
            tracked: FxHashMap::default(),
            loans: Vec::new(),
            required_at_return: Vec::new(),
            construction: None,
        };
        emitter.handler = emitter.function.signature.throws.map(Handler::caller);
        emitter
    }

    fn finish(mut self) -> Option<Function> {
        for mistake in self.tracking.resolve(&mut self.function, self.program.bool_type()) {
            self.report(mistake);
        }
        self.function.compact();
        (!self.has_errors).then_some(self.function)
    }

    fn report(&mut self, mut diagnostic: Diagnostic) {
        if diagnostic.span.is_none() {
            diagnostic.span = self.function.span;
        }
        self.has_errors = true;
        self.program.diagnostics().report(diagnostic);
    }

    fn environment(&self) -> Environment {
        self.function.environment
    }

    /// The generic parameters in scope, as arguments.
    fn own_generic_args(&self) -> Types {
        self.environment().map(|decl| self.program.signature(decl).identity()).unwrap_or_default()
    }

    fn substitute(&self, ty: Type, args: &[Type]) -> Type {
        if ty.has_param() { self.program.substitute(ty, args, self.environment()) } else { ty }
    }

    fn expr_type(&self, expr: ExprId) -> Type {
        self.body.exprs[expr].ty
    }

    fn type_of(&self, value: Value) -> Type {
        self.function.type_of(value)
    }

    fn is_address(&self, value: Value) -> bool {
        self.function.ownership(value) == Ownership::Address
    }

    /// A noncopyable value is never treated as trivial, so that its moves are checked.
    fn is_trivial(&self, value: Value) -> bool {
        let ty = self.type_of(value);
        self.generator.types.is_trivial(ty) && self.is_copyable(ty)
    }

    /// Gives `span` to the instructions that `emit` adds.
    fn at<T>(&mut self, span: Span, emit: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.span;
        if !span.is_none() {
            self.span = span;
        }
        let result = emit(self);
        self.span = outer;
        result
    }

    fn build(&mut self) -> Builder<'_> {
        self.function.at_end(self.block, Location::at(self.span))
    }

    fn is_reachable(&self) -> bool {
        self.block != self.nowhere
    }

    /// Continues in `block`, or nowhere if nothing has jumped to it.
    fn begin(&mut self, block: Block) {
        self.block = if self.reached.contains(block) { block } else { self.nowhere };
    }

    fn terminate(&mut self, kind: TerminatorKind, operands: &[Value], targets: &[Block]) {
        if self.is_reachable() {
            self.build().terminate(kind, operands, targets);
            self.reached.extend(targets.iter().copied());
        }
        self.block = self.nowhere;
    }

    fn jump(&mut self, target: Block, args: &[Value]) {
        if self.is_reachable() {
            self.build().jump(target, args);
            self.reached.insert(target);
        }
        self.block = self.nowhere;
    }

    fn unreachable(&mut self) {
        self.terminate(TerminatorKind::Unreachable, &[], &[]);
    }

    fn block_with_param(&mut self, ty: Type) -> (Block, Value) {
        let block = self.function.add_block();
        (block, self.function.add_block_param(block, ty))
    }

    /// Ends the block with a choice between two new ones.
    fn fork(&mut self, kind: TerminatorKind, subject: Value) -> [Block; 2] {
        let targets = [self.function.add_block(), self.function.add_block()];
        self.terminate(kind, &[subject], &targets);
        targets
    }

    /// Runs one of two pieces of code, and continues after both.
    fn choose(&mut self, condition: Value, then: impl FnOnce(&mut Self), otherwise: impl FnOnce(&mut Self)) {
        let [if_true, if_false] = self.fork(TerminatorKind::Branch, condition);
        let after = self.function.add_block();
        self.begin(if_true);
        then(self);
        self.jump(after, &[]);
        self.begin(if_false);
        otherwise(self);
        self.jump(after, &[]);
        self.begin(after);
    }

    fn trap(&mut self, message: &str) {
        let always = self.bool(true);
        self.build().effect(Op::TrapIf(Name::from(message)), &[always]);
        self.unreachable();
    }

    fn bool(&mut self, value: bool) -> Value {
        let ty = self.program.bool_type();
        self.build().owned(Op::Integer(value.into()), &[], ty)
    }

    fn metatype(&mut self, ty: Type) -> Value {
        self.build().owned(Op::Metatype, &[], ty)
    }

    /// An owned copy of a value, or of what is at an address.
    fn copy(&mut self, value: Value) -> Value {
        if !self.is_copyable(self.type_of(value)) && self.is_reachable() {
            self.report_copy(self.type_of(value));
        }
        if self.is_address(value) {
            self.build().load(LoadKind::Copy, value)
        } else if self.is_trivial(value) {
            value
        } else {
            self.build().copy(value)
        }
    }

    fn destroy(&mut self, value: Value) {
        if !self.is_trivial(value) {
            self.build().destroy(value);
        }
    }

    fn destroy_at(&mut self, address: Value) {
        if !self.is_trivial(address) {
            let value = self.build().load(LoadKind::Take, address);
            self.build().destroy(value);
        }
    }

    /// What is at `address`, for as long as it stays there.
    fn peek(&mut self, address: Value) -> Value {
        let kind = if self.is_trivial(address) { LoadKind::Copy } else { LoadKind::Borrow };
        self.build().load(kind, address)
    }

    /// Moves an owned value to the stack.
    fn spill(&mut self, value: Value) -> Value {
        let ty = self.type_of(value);
        let slot = self.build().address(Op::AllocStack, &[], ty);
        self.build().store(value, slot);
        slot
    }

    /// The same value under another type: a view of it if `ownership` is borrowed, or else its successor.
    fn reinterpret(&mut self, value: Value, ty: Type, ownership: Ownership) -> Value {
        if self.type_of(value) == ty {
            value
        } else {
            self.build().value(Op::Reinterpret, &[value], ty, ownership)
        }
    }
}

/// An accessor follows its property unless it says otherwise.
fn declared_inlining(program: &dyn Program, id: DeclId) -> Inline {
    let decl = program.decl(id);
    match decl.parent.map(|parent| program.decl(parent)) {
        Some(storage) if decl.attributes.inline == Inline::Default && storage.storage().is_some() => {
            storage.attributes.inline
        }
        _ => decl.attributes.inline,
    }
}
