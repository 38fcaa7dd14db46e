//! Generic code that is compiled once for all types.
//!
//! A shared function starts as an instance whose arguments are *patterns*: types that still have parameters. The
//! user's functions get nothing but parameters. The library's keep the outer shape of their arguments, such as
//! `Array<T0>`, so that most of their witnesses are still known, and transparent callees still inline. `erase`
//! then makes the body concrete. Specialized code reaches it through a *bridge*, which is erased too.

mod function_values;
mod patterns;
mod tables;

use std::rc::Rc;

use apus_sil::{
    CallDispatch, Derivation, Function, FunctionId, Instance, Param, Signature, Site, SiteTarget, Symbol,
    SymbolCall,
};
use apus_types::{Convention, Type};
use rustc_hash::FxHashMap;

pub use self::function_values::ValueOperation;
pub use self::patterns::{could_be_same, needs_shape, parameter, parameters};
use self::tables::Tables;
use super::adapter::Adapter;
use super::{Recipe, Specializer};
use crate::scope::declaration_of;

#[derive(Default)]
pub struct Sharing {
    bridges: FxHashMap<Instance, FunctionId>,
    universal: FxHashMap<(FunctionId, u32), FunctionId>,
    values: function_values::FunctionValues,
    pub tables: Tables,
}

/// Whether its arguments, or those that a thunk's symbol holds, have parameters.
pub fn is_pattern(instance: &Instance) -> bool {
    let held = match instance.symbol {
        Symbol::Derived { derivation: Derivation::Destroy, shape, .. } => shape.has_param(),
        Symbol::WitnessThunk { args, .. } | Symbol::Derived { args: Some(args), .. } => args.has_param(),
        Symbol::OverrideThunk { args, class, .. } => args.has_param() || class.has_param(),
        _ => false,
    };
    held || instance.args.iter().any(|arg| arg.has_param())
}

pub fn has_params(signature: &Signature) -> bool {
    let params = signature.params.iter().chain(&signature.yields).map(|param| param.ty);
    params.chain([signature.result]).chain(signature.throws).any(Type::has_param)
}

impl Specializer<'_> {
    /// Whether its body has types with parameters, so that it can only be inlined or erased.
    pub(super) fn is_generic(&self, id: FunctionId) -> bool {
        match &self.recipes[id] {
            Recipe::Instance(instance) => is_pattern(instance),
            Recipe::Adapter(adapter) => is_pattern(&adapter.call.instance) || has_params(&adapter.signature),
            Recipe::Thunk { source, target } => source.has_param() || target.has_param(),
            Recipe::Universal { .. } | Recipe::Ready(_) | Recipe::CallingUniversal(_) => false,
        }
    }

    /// A function with the signature of a concrete instance, which calls the shared one.
    pub(super) fn bridge(&mut self, instance: Instance) -> FunctionId {
        if let Some(&known) = self.sharing.bridges.get(&instance) {
            return known;
        }
        let name = format!("bridge to shared {}", self.instance_name(&instance));
        let signature = self.signature_of(&instance);
        let call =
            SymbolCall { instance: instance.clone(), dispatch: CallDispatch::Static, opened: Vec::new() };
        let id =
            self.declare_adapter(Adapter { name, signature, call, unwrapped: Vec::new(), is_bridge: true });
        self.sharing.bridges.insert(instance, id);
        id
    }

    /// `function` with the universal signature. Its types have at most `arity` parameters.
    pub(super) fn universal(&mut self, function: FunctionId, arity: u32) -> FunctionId {
        if let Some(&known) = self.sharing.universal.get(&(function, arity)) {
            return known;
        }
        let id = self.declare(Recipe::Universal { function, arity });
        self.sharing.universal.insert((function, arity), id);
        id
    }

    /// How a shared function with `arity` parameters calls `callee`, which is in terms of them.
    pub(super) fn site_of_function(&mut self, callee: FunctionId, arity: u32) -> Site {
        match &self.recipes[callee] {
            Recipe::Instance(instance) if instance.args.iter().any(|arg| arg.has_param()) => {
                self.site_of_instance(&instance.clone())
            }
            _ => {
                let arity = if self.is_generic(callee) { arity } else { 0 };
                Site {
                    target: SiteTarget::Function(self.universal(callee, arity)),
                    args: parameters(0..arity).to_vec(),
                }
            }
        }
    }

    pub(super) fn site_of_instance(&mut self, instance: &Instance) -> Site {
        let keeps_shapes = declaration_of(instance.symbol).is_none_or(|decl| self.program.is_library(decl));
        let (patterns, args) = patterns::abstract_over(&instance.args, keeps_shapes);
        let generic = self.specialization(Instance { symbol: instance.symbol, args: patterns });
        Site { target: SiteTarget::Function(self.universal(generic, args.len() as u32)), args }
    }

    /// That of a function with `count` parameters of its own.
    pub(super) fn universal_signature(&self, count: usize, yields: bool) -> Signature {
        let pointer = Param::new(self.program.raw_pointer_type(), Convention::Borrowed);
        let result = if yields { Type::void() } else { self.program.bool_type() };
        Signature { yields: yields.then_some(pointer), ..Signature::new(vec![pointer; count + 3], result) }
    }

    pub(super) fn declare_ready(&mut self, mut function: Function) -> FunctionId {
        function.is_library = true;
        self.declare(Recipe::Ready(Rc::new(function)))
    }
}
