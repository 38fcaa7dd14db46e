//! Calls and closures with the universal convention.

use apus_sil::{
    Builtin, CallDispatch, Callee, Inst, LoadKind, Op, Ownership, Service, Signature, Site, SiteTarget,
    SlotId, SymbolCall, Terminator, TerminatorKind, Value, Values,
};
use apus_types::{Convention, Type};

use super::super::shared::{ValueOperation, is_pattern, parameter, parameters};
use super::{Eraser, Form};
use crate::scope::declaration_of;
use crate::transform::casts::{NONE, SOME};

/// Something to call with the universal convention.
struct Target {
    code: Callee,
    /// The last argument: the callee's context, or a universal closure.
    context: Value,
    /// Of the operands.
    conventions: Vec<Convention>,
}

fn conventions(signature: &Signature) -> Vec<Convention> {
    signature.params.iter().map(|param| param.convention).collect()
}

impl Eraser<'_, '_> {
    /// `dynamic` is the metadata for the parameter after this function's last.
    fn target_at(&mut self, site: Site, dynamic: Option<Value>, conventions: Vec<Convention>) -> Target {
        site.args.iter().for_each(|&arg| self.specializer.note_bound(arg));
        let code = match site.target {
            SiteTarget::Function(id) => Callee::Function(id),
            SiteTarget::Entry(slot) => Callee::Table(slot),
        };
        let sites = &mut self.shared.sites;
        let index = sites.iter().position(|known| *known == site && dynamic.is_none()).unwrap_or(sites.len());
        sites.extend((index == sites.len()).then_some(site));
        let operands = [self.context, self.int(index as i128), dynamic.unwrap_or_else(|| self.null())];
        Target { code, context: self.service(Service::Callee, &operands), conventions }
    }

    fn entry_target(&mut self, slot: SlotId, ty: Type, conventions: Vec<Convention>) -> Target {
        self.specializer.note_named(ty);
        self.target_at(Site { target: SiteTarget::Entry(slot), args: vec![ty] }, None, conventions)
    }

    /// `result` is the value that the call returns or yields.
    fn target(&mut self, callee: &Callee, operands: &[Value], result: Value) -> Option<Target> {
        let arity = self.shared.arity;
        Some(match callee {
            &Callee::Function(id) => {
                let site = self.specializer.site_of_function(id, arity);
                self.target_at(site, None, conventions(&self.specializer.declared_signature(id)?))
            }
            Callee::Symbol(call) => self.symbol_target(call, operands, result)?,
            Callee::Value if self.form == Form::CallingUniversal => {
                let mut conventions = conventions(&self.function.signature);
                conventions.pop();
                Target { code: Callee::Value, context: *operands.last()?, conventions }
            }
            Callee::Value => {
                let ty = self.type_of(*operands.last()?);
                let function = ty.as_function()?;
                let slot = self.specializer.function_value_slot(ValueOperation::Call, ty, function);
                let conventions = function.params.iter().map(|param| param.convention);
                self.entry_target(slot, ty, conventions.chain([Convention::Borrowed]).collect())
            }
            Callee::Table(_) | Callee::External(_) => return None,
        })
    }

    fn symbol_target(&mut self, call: &SymbolCall, operands: &[Value], result: Value) -> Option<Target> {
        let (program, arity, instance) = (self.specializer.program, self.shared.arity, &call.instance);
        let conventions = conventions(self.specializer.source.signature(instance.symbol));
        let (site, dynamic) = match (call.opened.first(), call.dispatch) {
            (Some(&(opened, _)), _) => {
                let types: Vec<Type> = operands.iter().map(|&operand| self.type_of(operand)).collect();
                let signature = self.specializer.call_signature(call, &types, self.type_of(result));
                let opener = self.specializer.opening_adapter(call, signature, parameter(arity));
                let target = SiteTarget::Function(self.specializer.universal(opener, arity + 1));
                (
                    Site { target, args: parameters(0..arity + 1).to_vec() },
                    Some(self.content_type(operands[opened as usize])),
                )
            }
            (None, CallDispatch::Class) => {
                let inherited =
                    program.signature(program.owner(declaration_of(instance.symbol)?)?).params.len();
                let args = [parameter(arity)]
                    .into_iter()
                    .chain(instance.args[inherited..].iter().copied())
                    .collect();
                let receiver = *operands.last()?;
                self.specializer.note_bound(self.type_of(receiver));
                let target = SiteTarget::Entry(self.specializer.member_slot(instance.symbol));
                (Site { target, args }, Some(self.content_type(receiver)))
            }
            (None, CallDispatch::Witness) => {
                let target = SiteTarget::Entry(self.specializer.member_slot(instance.symbol));
                (Site { target, args: instance.args.to_vec() }, None)
            }
            (None, CallDispatch::Static) => {
                debug_assert!(self.form == Form::Bridge || is_pattern(instance));
                (self.specializer.site_of_instance(instance), None)
            }
        };
        Some(self.target_at(site, dynamic, conventions))
    }

    fn arguments(&mut self, target: &Target, outcome: [Value; 2], operands: &[Value]) -> Values {
        let mut arguments = Values::from_slice(&outcome);
        for (&operand, &convention) in operands.iter().zip(&target.conventions) {
            arguments.push(if convention == Convention::Owned {
                self.give(operand)
            } else {
                self.lend(operand)
            });
        }
        arguments.push(target.context);
        arguments
    }

    /// Gives whether it threw. `outcome` points to the memory for the result and for the error.
    fn call(&mut self, target: Target, outcome: [Value; 2], operands: &[Value]) -> Value {
        let (arguments, bool) =
            (self.arguments(&target, outcome, operands), self.specializer.program.bool_type());
        self.build().owned(Op::Call(target.code), &arguments, bool)
    }

    pub(super) fn erase_call(&mut self, callee: &Callee, inst: &Inst) {
        let result = inst.results[0];
        if matches!(callee, Callee::External(_)) {
            return self.erase_external_call(inst.clone());
        }
        match self.target(callee, &inst.operands, result) {
            Some(target) => self.define_by(result, |this, buffer| {
                this.call(target, [buffer; 2], &inst.operands);
            }),
            None => self.unsupported(inst, "this call"),
        }
    }

    /// C takes and gives a reference or an optional pointer as one word.
    fn erase_external_call(&mut self, mut inst: Inst) {
        let word = self.specializer.program.optional(self.pointer_type);
        for index in 0..inst.operands.len() {
            if self.is_in_memory(inst.operands[index]) {
                inst.operands[index] = self.take_as(inst.operands[index], word);
            }
        }
        let result = inst.results[0];
        if !self.is_in_memory(result) {
            return self.keep(inst);
        }
        let returned = self.build().owned(inst.op, &inst.operands, word);
        self.define_as(result, returned);
    }

    pub(super) fn erase_try_call(&mut self, callee: &Callee, terminator: &Terminator) {
        let blocks = [0, 1].map(|index| terminator.targets[index].block);
        let params = blocks.map(|block| std::mem::take(&mut self.function.blocks[block].params)[0]);
        let Some(target) = self.target(callee, &terminator.operands, params[0]) else {
            let inst = Inst::new(Op::Undefined, &[], &params, terminator.location.clone());
            return self.unsupported(&inst, "this call");
        };
        let outcome = params.map(|param| self.buffer(self.type_of(param)));
        let threw = self.call(target, outcome, &terminator.operands);
        let loans = std::mem::take(&mut self.loans);
        self.end_loans(&loans);
        let [normal, failed] = [(); 2].map(|()| self.function.add_block());
        self.build().terminate(TerminatorKind::Branch, &[threw], &[failed, normal]);
        for (index, landing) in [normal, failed].into_iter().enumerate() {
            self.block = landing;
            self.define(params[index], outcome[index]);
            self.build().jump(blocks[index], &[]);
        }
    }

    pub(super) fn erase_begin_call(&mut self, callee: &Callee, inst: &Inst) {
        let (yielded, token) = (inst.results[0], inst.results[1]);
        let Some(target) = self.target(callee, &inst.operands, yielded) else {
            return self.unsupported(inst, "this access");
        };
        let arguments = self.arguments(&target, [self.context; 2], &inst.operands);
        let pointer = self.function.add_value(self.pointer_type, Ownership::Borrowed);
        self.build().push(Op::BeginCall(target.code), &arguments, &[pointer, token]);
        self.suspended_loans.insert(token, std::mem::take(&mut self.loans));
        self.define(yielded, pointer);
    }

    /// Makes a universal closure that holds a pointer to each capture, and has the function's type wrap that.
    pub(super) fn erase_closure(&mut self, callee: &Callee, on_stack: bool, inst: &Inst) {
        let (result, ty) = (inst.results[0], self.type_of(inst.results[0]));
        let is_named = matches!(callee, Callee::Function(_));
        let (Some(function), Some(Some(target))) =
            (ty.as_function(), is_named.then(|| self.target(callee, &[], result)))
        else {
            return self.unsupported(inst, "this closure");
        };
        let (mut captures, owner) = if on_stack || inst.operands.is_empty() {
            (inst.operands.iter().map(|&capture| self.lend_for_good(capture)).collect(), None)
        } else {
            self.box_captures(&inst.operands)
        };
        captures.push(target.context);
        captures.extend(owner);
        let callee = match owner {
            Some(_) => {
                Callee::Function(self.specializer.keeping_alive(target.code, target.conventions.len()))
            }
            None => target.code,
        };
        let closure_type = self.specializer.universal_closure_type(function.params.len());
        let closure =
            self.build().owned(Op::MakeClosure { callee, on_stack: false }, &captures, closure_type);
        let slot = self.specializer.function_value_slot(ValueOperation::Wrap, ty, function);
        let wrap = self.entry_target(slot, ty, vec![Convention::Owned]);
        self.define_by(result, |this, buffer| {
            this.call(wrap, [buffer; 2], &[closure]);
            if on_stack {
                this.own_until_exit(buffer, closure_type);
            }
        });
    }

    /// A pointer to the bytes of `value` that is good for as long as the value is.
    fn lend_for_good(&mut self, value: Value) -> Value {
        if self.is_in_memory(value) || self.function.ownership(value) == Ownership::Address {
            return self.lend(value);
        }
        let ty = self.function.type_of(value);
        let buffer = self.buffer(ty);
        self.builtin(Builtin::StoreUnaligned, &[self.pointer_type, ty], &[buffer, value], Type::void());
        buffer
    }

    /// Moves the captures into a box. Gives a pointer to each, and the box.
    fn box_captures(&mut self, captures: &[Value]) -> (Values, Option<Value>) {
        let tuple = Type::unlabelled_tuple(captures.iter().map(|&capture| self.type_of(capture)));
        let (metadata, zero) = (self.metadata(tuple.boxed()), self.int(0));
        let object = self.service(Service::Allocate, &[metadata, zero]);
        let content = self.service(Service::Property, &[object, metadata, zero]);
        let pointers: Values =
            (0..captures.len() as u32).map(|index| self.field(content, tuple, index)).collect();
        captures.iter().zip(&pointers).for_each(|(&capture, &pointer)| self.put(capture, pointer));
        let owner = self.function.add_value(Type::any_object(), Ownership::Owned);
        self.define_as(owner, object);
        (pointers, Some(owner))
    }

    /// A closure that was on the stack has no end of its own. Any function type destroys it alike.
    fn own_until_exit(&mut self, closure: Value, ty: Type) {
        let optional = self.specializer.program.optional(ty);
        let owner = self.variable(|this| this.build().owned(Op::Enum(NONE), &[], optional));
        self.closure_owners.push(owner);
        self.end_loans(&[owner]);
        let address = self.address_at(closure, ty);
        let mut builder = self.build();
        let closure = builder.load(LoadKind::Take, address);
        let some = builder.owned(Op::Enum(SOME), &[closure], optional);
        builder.store(some, owner);
    }
}
