//! Puts the value of a global that is given a constant and never changed in place of its loads.
//!
//! ```text
//! initialize_global #size
//! %a = global_address #size        =>        %v = integer 64
//! %v = load_copy %a
//! ```

use apus_sil::{Builder, Function, FunctionId, Inst, LoadKind, Module, Op, Replacements, TypeFacts, Value};
use apus_source::activity;
use apus_types::{DeclId, Type};
use rustc_hash::FxHashMap;

use crate::analysis::globals::{global_addresses, usage};
use crate::{Context, transform};

/// Each round finds the constants that are computed from those of the round before.
const MOST_ROUNDS: usize = 6;
/// A larger constant is better loaded than rebuilt at each use.
const MOST_INSTRUCTIONS: usize = 24;

struct Constant {
    op: Op,
    ty: Type,
    operands: Vec<Constant>,
}

pub fn run(module: &mut Module, context: &Context<'_>) {
    for _ in 0..MOST_ROUNDS {
        let constants = find_constants(module, context);
        let mut changed = false;
        for function in module.functions.values_mut().flatten() {
            let _note = activity::function(&function.name);
            if replace_loads(function, &constants, context) {
                transform::simplify(function, &context.facts);
                changed = true;
            }
        }
        if !changed {
            break;
        }
    }
}

fn find_constants(module: &Module, context: &Context<'_>) -> FxHashMap<DeclId, Constant> {
    let mut definitions: FxHashMap<FunctionId, FxHashMap<Value, &Inst>> = FxHashMap::default();
    let mut constants = FxHashMap::default();
    for (global, usage) in usage(module) {
        let initializer = module.globals[&global].initializer;
        let [(id, block, index)] = usage.stores[..] else { continue };
        let function = module.function(id);
        let is_first_value = match initializer {
            Some(initializer) => id == initializer && only_stores_constant(function),
            None => Some(id) == module.main,
        };
        if is_first_value && !usage.is_changed_otherwise {
            let collect =
                || function.insts().filter_map(|inst| Some((*inst.results.first()?, inst))).collect();
            let definitions = definitions.entry(id).or_insert_with(collect);
            let value = function.blocks[block].insts[index].operands[0];
            let constant = Constant::of(value, function, definitions, &mut { MOST_INSTRUCTIONS });
            let is_usable = |constant: &Constant| {
                (constant.is_trivial(&context.facts) || matches!(constant.op, Op::String(_)))
                    && usage.loaded.iter().all(|path| constant.element(path).is_some())
            };
            constants.extend(constant.filter(is_usable).map(|constant| (global, constant)));
        }
    }
    constants
}

fn is_literal(op: &Op) -> bool {
    match op {
        Op::Integer(_)
        | Op::Float(_)
        | Op::String(_)
        | Op::Metatype
        | Op::Aggregate
        | Op::Enum(_)
        | Op::Copy => true,
        Op::Builtin(builtin, _) => builtin.is_pure(),
        _ => false,
    }
}

/// Whether nothing is lost if the initializer never runs.
fn only_stores_constant(initializer: &Function) -> bool {
    let stores = initializer.insts().filter(|inst| inst.op == Op::Store).count();
    let is_harmless =
        |inst: &Inst| is_literal(&inst.op) || matches!(inst.op, Op::GlobalAddress(_) | Op::Store);
    initializer.reverse_postorder().len() == 1 && stores == 1 && initializer.insts().all(is_harmless)
}

impl Constant {
    fn of(
        value: Value,
        function: &Function,
        definitions: &FxHashMap<Value, &Inst>,
        budget: &mut usize,
    ) -> Option<Constant> {
        *budget = budget.checked_sub(1)?;
        let inst = definitions.get(&value).filter(|inst| is_literal(&inst.op) && inst.results.len() == 1)?;
        let operands =
            inst.operands.iter().map(|&operand| Constant::of(operand, function, definitions, budget));
        let mut operands: Vec<Constant> = operands.collect::<Option<_>>()?;
        match inst.op {
            Op::Copy => operands.pop(),
            _ => Some(Constant { op: inst.op.clone(), ty: function.type_of(value), operands }),
        }
    }

    fn is_trivial(&self, facts: &TypeFacts<'_>) -> bool {
        facts.is_trivial(self.ty) && self.operands.iter().all(|operand| operand.is_trivial(facts))
    }

    fn element(&self, path: &[u32]) -> Option<&Constant> {
        path.iter().try_fold(self, |whole, &index| {
            whole.operands.get(index as usize).filter(|_| whole.op == Op::Aggregate)
        })
    }

    fn build(&self, builder: &mut Builder<'_>, kind: LoadKind) -> Value {
        if let Op::String(_) = self.op {
            let string = builder.borrowed(self.op.clone(), &[], self.ty);
            return if kind == LoadKind::Borrow { string } else { builder.copy(string) };
        }
        let operands: Vec<Value> = self.operands.iter().map(|operand| operand.build(builder, kind)).collect();
        builder.owned(self.op.clone(), &operands, self.ty)
    }
}

/// Returns whether anything changed.
fn replace_loads(
    function: &mut Function,
    constants: &FxHashMap<DeclId, Constant>,
    context: &Context<'_>,
) -> bool {
    let addresses = global_addresses(function);
    let loaded = |inst: &Inst| {
        let Op::Load(kind) = inst.op else { return None };
        let (global, path) = addresses.get(&inst.operands[0])?;
        Some((constants.get(global)?.element(path)?, kind))
    };
    if !function.insts().any(|inst| loaded(inst).is_some()) || !context.may_rewrite(&function.name) {
        return false;
    }
    let mut replacements = Replacements::default();
    for block in function.reverse_postorder() {
        for inst in std::mem::take(&mut function.blocks[block].insts) {
            match (&inst.op, loaded(&inst)) {
                (_, Some((constant, kind))) => {
                    replacements.insert(
                        inst.results[0],
                        constant.build(&mut function.at_end(block, inst.location), kind),
                    );
                }
                (Op::InitializeGlobal(global), _) if constants.contains_key(global) => {}
                _ => function.blocks[block].insts.push(inst),
            }
        }
    }
    function.replace_uses(&replacements);
    true
}
