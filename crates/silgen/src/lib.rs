//! Turns typed trees into generic SIL, one symbol at a time and only when it is asked for.
//!
//! - `facts` walks a body once, to learn what each closure captures and what each expression may change.
//! - `emit` builds a function. Constants are SSA values, variables are stack slots, and only a variable that
//!   an escaping closure captures gets a box. A value is copied only where what it is read from may change
//!   while it is in use.
//! - `checks` reports the mistakes that depend on control flow or on captures.
//! - `signatures`, `names` and `dispatch` answer for a symbol without looking at its instructions.

mod checks;
mod derived;
mod dispatch;
mod emit;
mod facts;
mod names;
mod signatures;
mod top_level;

use std::cell::{OnceCell, RefCell};

use apus_sil::{Entry, Function, FunctionSource, Instance, Signature, Symbol, TypeFacts};
use apus_source::activity;
use apus_types::tree::Body;
use apus_types::{BodyOwner, DeclId, Environment, Program, Type};
use cranelift_entity::EntitySet;
use elsa::FrozenMap;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use crate::facts::BodyFacts;

const STAGE: &str = "silgen";

type Memo<K, V> = FrozenMap<K, Box<V>, FxBuildHasher>;

/// Has functions that were generated earlier or elsewhere, whose bodies therefore need no checking.
pub trait FunctionStore {
    fn load(&self, symbol: Symbol) -> Option<Function>;

    /// Is offered each function that is generated.
    fn keep(&self, symbol: Symbol, function: &Function);
}

pub struct Generator<'p> {
    program: &'p dyn Program,
    /// Whether the program's own functions name their variables for a debugger. Set it before generating any.
    pub names_variables: bool,
    types: TypeFacts<'p>,
    store: Option<&'p dyn FunctionStore>,
    /// Most symbols of a large program are not in the store, and take little room here.
    loaded: Memo<Symbol, Option<Box<Function>>>,
    generated: Memo<Symbol, Option<Function>>,
    signatures: Memo<Symbol, Signature>,
    body_facts: Memo<BodyOwner, BodyFacts>,
    field_positions: RefCell<FxHashMap<DeclId, u32>>,
    copyable: RefCell<FxHashMap<(Type, Environment), bool>>,
    early_variables: OnceCell<FxHashSet<DeclId>>,
    /// Stands in for the body of a function that the compiler makes up.
    no_body: (Body, BodyFacts),
}

impl<'p> Generator<'p> {
    pub fn new(program: &'p dyn Program) -> Generator<'p> {
        Generator {
            program,
            names_variables: false,
            types: TypeFacts::new(program),
            store: None,
            loaded: Memo::default(),
            generated: Memo::default(),
            signatures: Memo::default(),
            body_facts: Memo::default(),
            field_positions: RefCell::default(),
            copyable: RefCell::default(),
            early_variables: OnceCell::new(),
            no_body: Default::default(),
        }
    }

    pub fn with_store(program: &'p dyn Program, store: &'p dyn FunctionStore) -> Generator<'p> {
        Generator { store: Some(store), ..Generator::new(program) }
    }

    /// The function that holds the body, then each closure in it, except those that have errors. They are generated
    /// from source, which reports the mistakes in their flow.
    pub fn functions_of(&self, owner: BodyOwner) -> Vec<&Function> {
        let Some((body, facts)) = self.body(owner) else { return Vec::new() };
        let root = match owner {
            BodyOwner::Main => Symbol::Main,
            BodyOwner::Decl(decl) if self.is_designated(decl) => Symbol::Decl(decl, Entry::Initialize),
            BodyOwner::Decl(decl) => Symbol::Decl(decl, Entry::Call),
            BodyOwner::InitialValue(variable) => Symbol::InitialValue(variable),
            BodyOwner::DefaultArgument(decl, position) => Symbol::DefaultArgument(decl, position),
        };
        let is_root_apart = owner == BodyOwner::Main && body.is_async;
        let mut in_place = EntitySet::new();
        in_place
            .extend(body.exprs.keys().filter_map(|id| Some(emit::short_circuit(self.program, body, id)?.1)));
        in_place.extend((!is_root_apart).then_some(Body::ROOT));
        let nested = facts.reached.iter().filter(|&&closure| !in_place.contains(closure));
        let symbols = std::iter::once(root).chain(nested.map(|&closure| Symbol::Closure(owner, closure)));
        symbols.filter_map(|symbol| self.generate(symbol)).collect()
    }

    fn generate(&self, symbol: Symbol) -> Option<&Function> {
        let generate = || {
            let _note = activity::stage_of(STAGE, &self.symbol_name(symbol));
            let mut function = emit::function(self, symbol)?;
            function.trim();
            self.store.inspect(|store| store.keep(symbol, &function));
            Some(function)
        };
        remember(&self.generated, symbol, generate).as_ref()
    }

    fn load(&self, symbol: Symbol) -> Option<&Function> {
        let store = self.store?;
        remember(&self.loaded, symbol, || store.load(symbol).map(Box::new)).as_deref()
    }

    /// `None` where there is no such body, or the checker found errors in it.
    fn body(&self, owner: BodyOwner) -> Option<(&'p Body, &BodyFacts)> {
        let body = self.program.body(owner)?;
        let facts = remember(&self.body_facts, owner, || {
            let _note = activity::stage_of(STAGE, &self.program.body_name(owner));
            let facts = BodyFacts::new(self.program, owner, body);
            checks::check_body(self.program, owner, body, &facts);
            facts
        });
        Some((body, facts))
    }

    fn is_copyable(&self, ty: Type, environment: Environment) -> bool {
        let key = (ty, environment.filter(|_| ty.has_param()));
        *self.copyable.borrow_mut().entry(key).or_insert_with(|| self.program.is_copyable(ty, environment))
    }

    /// The position of a stored property among those of its type.
    fn field_position(&self, field: DeclId) -> u32 {
        if let Some(&position) = self.field_positions.borrow().get(&field) {
            return position;
        }
        let owner = self.program.owner(field).expect("a stored property belongs to a type");
        let fields = self.program.stored_properties(owner);
        let mut positions = self.field_positions.borrow_mut();
        positions.extend(fields.iter().copied().zip(0..));
        positions[&field]
    }
}

impl FunctionSource for Generator<'_> {
    fn function(&self, symbol: Symbol) -> Option<&Function> {
        match self.generated.get(&symbol) {
            Some(generated) => generated.as_ref(),
            None => self.load(symbol).or_else(|| self.generate(symbol)),
        }
    }

    fn signature(&self, symbol: Symbol) -> &Signature {
        let stored = || self.load(symbol).map(|function| function.signature.clone());
        remember(&self.signatures, symbol, || stored().unwrap_or_else(|| self.make_signature(symbol)))
    }

    fn resolve_witness(&self, requirement: &Instance) -> Option<Instance> {
        self.witness_entry(requirement)
    }

    fn resolve_override(&self, member: &Instance, class: Type) -> Instance {
        self.vtable_entry(member, class)
    }

    fn value_destructor(&self, ty: Type) -> Option<Instance> {
        self.destructor_of_value(ty)
    }
}

fn remember<K: Eq + std::hash::Hash, V>(memo: &Memo<K, V>, key: K, compute: impl FnOnce() -> V) -> &V {
    match memo.get(&key) {
        Some(known) => known,
        None => memo.insert(key, Box::new(compute())),
    }
}
