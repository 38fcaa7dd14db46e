//! Moves objects, boxes, closure contexts and small arrays that do not escape to the stack.
//!
//! ```text
//! %o = alloc_object %t                   %o = alloc_object %t : borrowed
//! %c = copy %o
//! call @area(%c)               =>        call @area(%o)
//! destroy %o
//! destroy %c                             call @destructor(%o)
//! ```
//!
//! The destructor runs where the last reference was destroyed, so lifetimes do not change. If nothing but the
//! function itself looks inside and there is no `deinit`, each property becomes a stack slot of its own, which
//! later passes turn into values.

use std::collections::BTreeMap;

use apus_sil::{
    Block, Builder, Builtin, Callee, Callees, Function, FunctionId, Inst, LoadKind, Module, Op, Ownership,
    Replacements, TypeFacts, Value, Values,
};
use apus_source::activity;
use apus_types::{DeclId, Type, TypeKind};
use cranelift_entity::SecondaryMap;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Context;
use crate::analysis::escapes::{Escape, Escapes, Flow};

/// Larger objects would make deep recursion overflow the stack sooner, and gain little.
const MOST_BYTES: u64 = 256;

type Position = (Block, usize);

/// What a reference owns, and so what the end of its life involves.
enum Content {
    Destructor(FunctionId),
    /// Properties, or with `None` the content of a box, in the order of their destruction.
    Parts(Vec<(Option<DeclId>, Type)>),
    Captures(Values),
}

struct Promotion {
    flow: Flow,
    content: Content,
    /// The instructions that give up the last reference.
    ends: Vec<Position>,
}

pub fn run(module: &mut Module, context: &Context<'_>) {
    let escapes = Escapes::new(module, &context.facts);
    let plans: Vec<(FunctionId, Vec<Promotion>)> = module
        .live_functions()
        // The frame of a coroutine outlasts its stack.
        .filter(|(_, function)| function.signature.yields.is_none())
        .map(|(id, function)| {
            let _note = activity::function(&function.name);
            (id, Planner::new(id, function, module, &escapes, context).plan())
        })
        .collect();
    drop(escapes);
    for (id, promotions) in plans.into_iter().filter(|(_, promotions)| !promotions.is_empty()) {
        module.rewrite(id, |function, _| rewrite(function, &promotions, &context.facts));
    }
}

struct Planner<'a, 'm> {
    id: FunctionId,
    function: &'m Function,
    module: &'m Module,
    escapes: &'a Escapes<'m>,
    context: &'a Context<'a>,
    order: Vec<Block>,
    ranks: SecondaryMap<Block, usize>,
    constants: FxHashMap<Value, &'m Op>,
}

impl<'a, 'm> Planner<'a, 'm> {
    fn new(
        id: FunctionId,
        function: &'m Function,
        module: &'m Module,
        escapes: &'a Escapes<'m>,
        context: &'a Context<'a>,
    ) -> Self {
        let order = function.reverse_postorder();
        let mut ranks = SecondaryMap::new();
        order.iter().enumerate().for_each(|(rank, &block)| ranks[block] = rank);
        let constants = function.insts().filter(|inst| matches!(inst.op, Op::Integer(_) | Op::Metatype));
        let constants = constants.map(|inst| (inst.results[0], &inst.op)).collect();
        Planner { id, function, module, escapes, context, order, ranks, constants }
    }

    fn plan(&self) -> Vec<Promotion> {
        let mut promotions = Vec::new();
        for &block in &self.order {
            for (index, inst) in self.function.blocks[block].insts.iter().enumerate() {
                if !self.allocates(inst) {
                    continue;
                }
                match self.promotion(inst, (block, index)) {
                    Ok(promotion) if self.context.may_rewrite(&self.function.name) => {
                        promotions.push(promotion)
                    }
                    Ok(_) => {}
                    Err(reason) => self.context.remark(&inst.location, || format!("it {reason}")),
                }
            }
        }
        promotions
    }

    fn allocates(&self, inst: &Inst) -> bool {
        match inst.op {
            Op::AllocObject | Op::AllocBox | Op::Builtin(Builtin::AllocateWithTail, _) => {
                !inst.is_view(self.function)
            }
            Op::MakeClosure { on_stack, .. } => !on_stack && !inst.operands.is_empty(),
            _ => false,
        }
    }

    fn promotion(&self, inst: &Inst, position: Position) -> Result<Promotion, Escape> {
        let ty = self.function.type_of(inst.results[0]);
        let destructor = self.module.classes.get(&ty).copied().flatten();
        let flow = self.escapes.follow(self.id, inst.results[0], destructor)?;
        let content = match (&inst.op, ty.kind()) {
            // A copy of a closure on the stack would not keep its captures alive.
            (Op::MakeClosure { .. }, _) if !flow.wrapped.is_empty() => {
                return Err("is part of a larger value");
            }
            (Op::MakeClosure { .. }, _) => Content::Captures(inst.operands.clone()),
            (_, &TypeKind::Box(content)) => {
                self.check_size(&[(None, content)], 0)?;
                Content::Parts(vec![(None, content)])
            }
            _ => self.content_of_object(inst, &flow, destructor)?,
        };
        let ends = self.ends(&flow, position);
        Ok(Promotion { flow, content, ends })
    }

    fn content_of_object(
        &self,
        inst: &Inst,
        flow: &Flow,
        destructor: Option<FunctionId>,
    ) -> Result<Content, Escape> {
        let (program, class) = (self.context.program, self.function.type_of(inst.results[0]));
        let constant = |position: usize| self.constants.get(&inst.operands[position]);
        let tail = match (&inst.op, constant(inst.operands.len() - 1)) {
            (Op::AllocObject, Some(Op::Metatype))
                if self.function.type_of(inst.operands[0]) == class.metatype() =>
            {
                0
            }
            (Op::Builtin(..), Some(&&Op::Integer(bytes))) => u64::try_from(bytes).unwrap_or(u64::MAX),
            _ => return Err("has a size that is not known until it is made"),
        };
        let mut ancestors: Vec<(DeclId, Type)> =
            program.ancestors(class, None).filter_map(|class| Some((class.as_nominal()?.0, class))).collect();
        ancestors.reverse();
        let properties = |&(decl, class): &(DeclId, Type)| {
            program.stored_properties(decl).iter().copied().map(Some).zip(program.field_types(class, None))
        };
        let parts: Vec<(Option<DeclId>, Type)> = ancestors.iter().flat_map(properties).collect();
        self.check_size(&parts, tail)?;
        let has_deinit = self.context.facts.has_user_deinit(class)
            || ancestors.iter().any(|&(decl, _)| program.deinitializer(decl).is_some());
        if inst.op == Op::AllocObject && !has_deinit && !flow.is_shared {
            return Ok(Content::Parts(parts));
        }
        destructor.map(Content::Destructor).ok_or("has no destructor")
    }

    fn check_size(&self, parts: &[(Option<DeclId>, Type)], tail: u64) -> Result<(), Escape> {
        let size =
            parts.iter().map(|&(_, ty)| (self.context.layouts)(ty).size).fold(tail, u64::saturating_add);
        if size <= MOST_BYTES { Ok(()) } else { Err("is too large for the stack") }
    }

    /// Counts the references forwards from the allocation. Ownership makes the count the same on every path to a
    /// block, except on the way to a trap, where the highest is taken.
    fn ends(&self, flow: &Flow, (block, index): Position) -> Vec<Position> {
        let function = self.function;
        let is_owner = |value: Value| flow.contains(value) && function.ownership(value) == Ownership::Owned;
        let mut ends = Vec::new();
        let mut pending = BTreeMap::from([(self.ranks[block], (index + 1, 1))]);
        'blocks: while let Some((rank, (start, mut count))) = pending.pop_first() {
            let block = self.order[rank];
            for (index, inst) in function.blocks[block].insts.iter().enumerate().skip(start) {
                count += inst.results.iter().filter(|&&result| is_owner(result)).count();
                let consumes = |&position: &usize| {
                    is_owner(inst.operands[position])
                        && inst.consumes(position, function, Callees::Module(self.module))
                };
                count -= (0..inst.operands.len()).filter(consumes).count();
                if count == 0 {
                    ends.push((block, index));
                    continue 'blocks;
                }
            }
            for next in function.successors(block).map(|next| self.ranks[next]).filter(|&next| next > rank) {
                let (_, known) = pending.entry(next).or_insert((0, count));
                *known = count.max(*known);
            }
        }
        ends
    }
}

fn rewrite(function: &mut Function, promotions: &[Promotion], facts: &TypeFacts<'_>) {
    let mut rewriter = Rewriter {
        facts,
        promotions,
        owners: FxHashMap::default(),
        slots: FxHashMap::default(),
        replacements: Replacements::default(),
    };
    let mut ends: FxHashMap<Position, usize> = FxHashMap::default();
    let mut aliases = FxHashSet::default();
    for (number, promotion) in promotions.iter().enumerate() {
        let Flow { aliases: own, wrapped, .. } = &promotion.flow;
        rewriter.owners.extend(own.iter().chain(wrapped).map(|&value| (value, number)));
        ends.extend(promotion.ends.iter().map(|&end| (end, number)));
        aliases.extend(own);
        own.iter().for_each(|&alias| function.values[alias].ownership = Ownership::Borrowed);
    }
    for block in function.reverse_postorder() {
        for (index, inst) in std::mem::take(&mut function.blocks[block].insts).into_iter().enumerate() {
            let mut builder = function.at_end(block, inst.location.clone());
            let is_initialized = inst.op != Op::Deallocate;
            rewriter.instruction(&mut builder, inst, &aliases);
            if let Some(&number) = ends.get(&(block, index)).filter(|_| is_initialized) {
                rewriter.end_life(&mut builder, number);
            }
        }
    }
    function.replace_uses(&rewriter.replacements);
}

struct Rewriter<'a> {
    facts: &'a TypeFacts<'a>,
    promotions: &'a [Promotion],
    /// The number of the promotion that each followed value belongs to.
    owners: FxHashMap<Value, usize>,
    /// The stack slot of each part of a dissolved object.
    slots: FxHashMap<(usize, Option<DeclId>), Value>,
    replacements: Replacements,
}

impl Rewriter<'_> {
    fn instruction(&mut self, builder: &mut Builder<'_>, mut inst: Inst, aliases: &FxHashSet<Value>) {
        let uses_alias = inst.operands.first().is_some_and(|operand| aliases.contains(operand));
        let owner = inst.operands.first().and_then(|operand| self.owners.get(operand)).copied();
        match inst.op {
            Op::Destroy | Op::Deallocate if uses_alias => return,
            Op::Deallocate if owner.is_some() => inst.op = Op::Destroy,
            Op::Copy if uses_alias => return self.replace(&inst, inst.operands[0]),
            Op::Aggregate | Op::Enum(_) if !inst.is_view(builder.function) => {
                let wrapped = inst.operands.iter_mut().filter(|operand| aliases.contains(operand));
                wrapped.for_each(|operand| *operand = builder.copy(*operand));
            }
            Op::FieldAddress(_) | Op::BoxAddress => {
                let field = if let Op::FieldAddress(field) = inst.op { Some(field) } else { None };
                if let Some(&slot) = owner.and_then(|owner| self.slots.get(&(owner, field))) {
                    return self.replace(&inst, slot);
                }
            }
            Op::MakeClosure { ref mut on_stack, .. } if aliases.contains(&inst.results[0]) => {
                *on_stack = true
            }
            Op::AllocObject | Op::AllocBox if aliases.contains(&inst.results[0]) => {
                self.make_slots(builder, self.owners[&inst.results[0]])
            }
            _ => {}
        }
        builder.function.blocks[builder.block].insts.push(inst);
    }

    fn replace(&mut self, inst: &Inst, value: Value) {
        self.replacements.insert(inst.results[0], value);
    }

    fn make_slots(&mut self, builder: &mut Builder<'_>, number: usize) {
        if let Promotion { content: Content::Parts(parts), flow: Flow { is_shared: false, .. }, .. } =
            &self.promotions[number]
        {
            self.slots.extend(
                parts.iter().map(|&(field, ty)| ((number, field), builder.address(Op::AllocStack, &[], ty))),
            );
        }
    }

    fn end_life(&self, builder: &mut Builder<'_>, number: usize) {
        let promotion = &self.promotions[number];
        let object = promotion.flow.aliases[0];
        match &promotion.content {
            Content::Destructor(destructor) => {
                builder.owned(Op::Call(Callee::Function(*destructor)), &[object], Type::void());
            }
            Content::Parts(parts) => {
                for &(field, ty) in parts.iter().filter(|(_, ty)| !self.facts.is_trivial(*ty)) {
                    // Only a box has parts without being dissolved.
                    let slot = self.slots.get(&(number, field)).copied();
                    let address = slot.unwrap_or_else(|| builder.address(Op::BoxAddress, &[object], ty));
                    let value = builder.load(LoadKind::Take, address);
                    builder.destroy(value);
                }
            }
            Content::Captures(captures) => {
                captures.iter().for_each(|&capture| self.facts.destroy(builder, capture))
            }
        }
    }
}
