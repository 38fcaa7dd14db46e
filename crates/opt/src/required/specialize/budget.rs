//! Decides which instances are specialized, and which go to shared code instead.
//!
//! Each function remembers the one that led to it. Instances have no end where a chain of these comes back to
//! the same generic function with ever larger arguments, directly or through the entries of a table.

use apus_sil::{Function, FunctionId, Instance, Op, Symbol};
use apus_types::{Inline, Type};
use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashMap;

use super::shared::needs_shape;
use super::{Recipe, Specializer};
use crate::Level;
use crate::scope::{Home, declaration_of};

/// How many times a chain may come back with larger arguments. Recursion that branches makes this an exponent.
const GROWTH_LIMIT: usize = 2;

/// How many types an instance's arguments may be written with, and how many instances one function may have.
const SIZE_LIMIT: u32 = 500;
const COUNT_LIMIT: u32 = 2_000;
/// A large program has more types, so its limit is this many for each written function that has been reached.
const COUNT_PER_FUNCTION: u32 = 4;
/// For the user's functions: at `-Osize`, and once together they have this many times the instances that one may.
const TOTAL_FACTOR: u32 = 5;
const SMALL_COUNT_LIMIT: u32 = 16;

#[derive(Default)]
pub struct Budget {
    counts: FxHashMap<Symbol, u32>,
    users_total: u32,
    causes: SecondaryMap<FunctionId, Option<FunctionId>>,
    /// The user's code on whose behalf each function is made.
    viewers: SecondaryMap<FunctionId, Option<Home>>,
    /// The first function that put each generic type into an existential or named its metatype.
    introducers: FxHashMap<Type, FunctionId>,
    /// The cause of whatever is declared now.
    pub current: Option<FunctionId>,
}

impl Budget {
    pub fn note_declared(&mut self, id: FunctionId) {
        self.causes[id] = self.current;
        self.viewers[id] = self.viewer();
    }

    pub fn viewer(&self) -> Option<Home> {
        self.viewers[self.current?]
    }

    /// A specialization sees what the code that asked for it sees.
    pub fn note_home(&mut self, id: FunctionId, home: Option<Home>, is_specialization: bool) {
        let inherited = self.viewers[id];
        self.viewers[id] = if is_specialization { inherited.or(home) } else { home.or(inherited) };
    }

    pub fn note_types(&mut self, id: FunctionId, function: &Function) {
        for inst in function.blocks.values().flat_map(|block| &block.insts) {
            let ty = match inst.op {
                Op::MakeExistential => function.type_of(inst.operands[0]),
                Op::AllocObject => function.type_of(inst.results[0]),
                _ => continue,
            };
            self.introducers.entry(ty.instance_type().unwrap_or(ty)).or_insert(id);
        }
    }

    /// What is declared next is there because of `ty`, and of `user`, which asks something of it.
    pub fn blame_type(&mut self, ty: Type, user: Option<FunctionId>) {
        self.current = self.introducers.get(&ty).copied().max(user);
    }
}

impl Specializer<'_> {
    /// Whether the options or the scope keep a concrete instance from being specialized for the current function.
    pub(super) fn is_hidden(&self, instance: &Instance) -> bool {
        let (Symbol::Decl(decl, _) | Symbol::Destructor(decl)) = instance.symbol else { return false };
        let is_visible = !self.context.options.shares_generics
            && self.context.scope.sees_symbol(self.budget.viewer(), instance.symbol);
        !is_visible
            && !self.program.is_library(decl)
            && self.program.decl(decl).attributes.inline != Inline::Transparent
            && self.can_share(&instance.args)
    }

    /// Counts a new concrete instance, and says whether it is one too many.
    pub(super) fn exceeds_budget(&mut self, instance: &Instance) -> bool {
        let Some(decl) = declaration_of(instance.symbol) else { return false };
        let count_limit = self.count_limit();
        let count = self.budget.counts.entry(instance.symbol).or_default();
        *count += 1;
        let is_users = !self.program.is_library(decl) && matches!(instance.symbol, Symbol::Decl(..));
        self.budget.users_total += u32::from(is_users);
        let saves_size = is_users
            && (self.context.options.level == Level::Size
                || self.budget.users_total > TOTAL_FACTOR * count_limit);
        let is_one_of_many = *count > if saves_size { SMALL_COUNT_LIMIT } else { count_limit };
        let size = size_of_all(&instance.args);
        let is_smaller = |recipe: &Recipe| match recipe {
            Recipe::Instance(other) => other.symbol == instance.symbol && size_of_all(&other.args) < size,
            _ => false,
        };
        let grows = size > instance.args.len() as u32 && self.keeps_returning(is_smaller);
        (grows || size > SIZE_LIMIT || is_one_of_many) && self.can_share(&instance.args)
    }

    /// Whether the table entry of `member` for `content` is one of an endless line. An entry erases its result,
    /// whose type then needs an entry too, even where the implementation is shared.
    pub(super) fn entries_grow(&self, member: Symbol, content: Type) -> bool {
        let Some((decl, args @ [_, ..])) = content.as_nominal() else { return false };
        let is_smaller_type = |&(_, other): &(u32, Type)| {
            other.as_nominal().is_some_and(|(own, _)| own == decl) && other.parts() < content.parts()
        };
        let is_smaller = |recipe: &Recipe| match recipe {
            Recipe::Adapter(other) => {
                other.call.instance.symbol == member && other.unwrapped.iter().any(is_smaller_type)
            }
            _ => false,
        };
        self.keeps_returning(is_smaller) && self.can_share(args)
    }

    /// Whether the chain that led to the current function has too many such recipes.
    fn keeps_returning(&self, is_smaller: impl Fn(&Recipe) -> bool) -> bool {
        let chain = std::iter::successors(self.budget.current, |&id| self.budget.causes[id]);
        chain.filter(|&id| is_smaller(&self.recipes[id])).nth(GROWTH_LIMIT).is_some()
    }

    fn count_limit(&self) -> u32 {
        COUNT_LIMIT.max(COUNT_PER_FUNCTION * self.inspected.len() as u32)
    }

    /// Shared code has no form for packs, integer arguments and noncopyable types.
    fn can_share(&self, args: &[Type]) -> bool {
        let is_ordinary = |&arg: &Type| !needs_shape(arg) && self.source.value_destructor(arg).is_none();
        !args.is_empty() && args.iter().all(is_ordinary)
    }

    /// For an instance that cannot be shared either.
    pub(super) fn is_endless(&self, instance: &Instance) -> bool {
        let count = self.budget.counts.get(&instance.symbol).copied().unwrap_or(0);
        count > 2 * self.count_limit() && !self.can_share(&instance.args)
            || size_of_all(&instance.args) > 2 * SIZE_LIMIT
    }
}

fn size_of_all(types: &[Type]) -> u32 {
    types.iter().fold(0, |size, ty| size.saturating_add(ty.parts()))
}
