//! Parameter packs and integer generic parameters.
//!
//! In generic code a pack is one tuple, whose length is unknown. Each step that depends on the length is a call
//! of a [`Symbol::Derived`], and the second half of this file builds that function once its types are known.

use apus_sil::{Callee, Derivation, Instance, Op, Ownership, Param, Signature, Symbol, Value, Values};
use apus_types::tree::{ClosureId, ExprId};
use apus_types::{BodyOwner, Convention, Inline, Type, TypeKind, Types};

use super::Emitter;
use super::calls::direct;
use super::scopes::Scope;
use crate::derived::{elements_of, is_expansion, shape_of};
use crate::facts::Effects;

impl Emitter<'_> {
    pub(super) fn generic_value(&mut self, parameter: Type, ty: Type) -> Value {
        let shape = Signature::new(Vec::new(), ty);
        self.call_derived(Derivation::Integer(parameter), &shape, Values::new(), self.scope())
    }

    pub(super) fn expansion(
        &mut self,
        id: ExprId,
        element: ClosureId,
        packs: &[ExprId],
        over: &[u32],
    ) -> Value {
        let scope = self.scope();
        let meanwhile = self.facts.effects[id] | Effects::CALLS;
        let mut operands: Values = packs.iter().map(|&pack| self.lend(pack, meanwhile)).collect();
        let mut params: Vec<Param> =
            operands.iter().map(|&pack| Param::new(self.type_of(pack), Convention::Borrowed)).collect();
        let signature = self.signature(self.closure_symbol(element));
        params.extend(&signature.params[packs.len()..]);
        operands.extend(self.captures(element));
        let shape = Signature { throws: signature.throws, ..Signature::new(params, self.expr_type(id)) };
        let over = over.iter().fold(0, |mask, &index| mask | 1 << index);
        self.call_derived(
            Derivation::Expand { owner: self.body_owner(), element, over },
            &shape,
            operands,
            scope,
        )
    }

    pub(super) fn spread(&mut self, parts: &[(ExprId, bool)], ty: Type) -> Value {
        let scope = self.scope();
        let (mut params, mut operands) = (Vec::new(), Values::new());
        for &(part, is_spread) in parts {
            let whole = self.expr_type(part);
            let declared = whole.as_tuple().filter(|_| is_spread).map_or(whole, |elements| elements[0].ty);
            params.push(Param::new(declared, Convention::Owned));
            let value = self.owned(part);
            operands.push(self.hold(value));
        }
        self.call_derived(Derivation::Spread, &Signature::new(params, ty), operands, scope)
    }

    /// Calls the last operand, some of whose parameters are packs.
    pub(super) fn call_with_packs(&mut self, operands: Values, result: Type, scope: Scope) -> Value {
        let callee = self.type_of(operands[operands.len() - 1]);
        let function = callee.as_function().expect("only a function is called");
        let declared = function.params.iter().map(|param| Param::new(param.ty, param.convention));
        let params = declared.chain([Param::new(callee, Convention::Borrowed)]).collect();
        let shape = Signature { throws: function.throws, ..Signature::new(params, result) };
        self.call_derived(Derivation::Scatter, &shape, operands, scope)
    }

    /// What a closure of type `ty` runs. Its body takes each pack as a tuple, and its callers pass the elements.
    pub(super) fn closure_entry(&self, closure: ClosureId, ty: Type) -> Symbol {
        let body = self.closure_symbol(closure);
        let Some(function) =
            ty.as_function().filter(|ty| ty.params.iter().any(|param| is_expansion(param.ty)))
        else {
            return body;
        };
        let mut shape = self.signature(body).clone();
        shape.params.iter_mut().zip(&function.params).for_each(|(own, declared)| own.ty = declared.ty);
        let derivation = Derivation::Gather { owner: self.body_owner(), closure };
        Symbol::Derived { derivation, shape: shape_of(&shape), args: None }
    }

    fn call_derived(
        &mut self,
        derivation: Derivation,
        shape: &Signature,
        operands: Values,
        scope: Scope,
    ) -> Value {
        let symbol = Symbol::Derived { derivation, shape: shape_of(shape), args: None };
        self.apply(direct(symbol, self.own_generic_args()), operands, shape.result, shape.throws, scope)
    }

    pub(super) fn derived(&mut self, derivation: Derivation, shape: Type, args: &[Type]) {
        self.function.inline = Inline::Always;
        if derivation == Derivation::Destroy {
            return self.value_destructor();
        }
        let scope = self.scope();
        let params = self.hold_params();
        let declared = shape.as_function().into_iter().flat_map(|function| &function.params);
        let packs: Vec<Option<Types>> =
            declared.map(|param| elements_of(self.program, param.ty, args)).collect();
        let (result, throws) = (self.function.signature.result, self.function.signature.throws);
        let value = match derivation {
            Derivation::Expand { owner, element, over } => {
                self.expand(owner, element, over, &params, args, scope)
            }
            Derivation::Spread => {
                let elements = self.scatter(&params, &packs, scope);
                self.tuple_of(&elements, result, scope)
            }
            Derivation::Scatter => {
                let operands = self.scatter(&params, &packs, scope);
                self.apply(Callee::Value, operands, result, throws, scope)
            }
            Derivation::Gather { owner, closure } => {
                let operands = self.gather(&params, &packs, scope);
                self.apply(
                    direct(Symbol::Closure(owner, closure), Types::from_slice(args)),
                    operands,
                    result,
                    throws,
                    scope,
                )
            }
            Derivation::Integer(parameter) => match *self.program.instantiate(parameter, args).kind() {
                TypeKind::Integer(value) => self.build().owned(Op::Integer(value.into()), &[], result),
                _ => unreachable!("the argument of an integer parameter is an integer"),
            },
            Derivation::Destroy => unreachable!("it has been built above"),
        };
        self.return_value(value);
    }

    fn expand(
        &mut self,
        owner: BodyOwner,
        element: ClosureId,
        over: u64,
        params: &[Value],
        args: &[Type],
        scope: Scope,
    ) -> Value {
        let symbol = Symbol::Closure(owner, element);
        let pack_count = self.program.body(owner).map_or(0, |body| body.closures[element].params.len());
        let (packs, captures) = params.split_at(pack_count);
        let is_expanded = |index: usize| index < u64::BITS as usize && over >> index & 1 == 1;
        let length = args.get(over.trailing_zeros() as usize).map_or(0, |&pack| whole_pack(pack).1.len());
        let mut results = Values::new();
        for position in 0..length {
            let at_position =
                |(index, &arg): (usize, &Type)| if is_expanded(index) { cursor(arg, position) } else { arg };
            let instance = Instance { symbol, args: args.iter().enumerate().map(at_position).collect() };
            let callee = self.generator.concrete_signature(&instance);
            let mut operands: Values =
                packs.iter().map(|&pack| self.element_of(pack, position, length)).collect();
            operands.extend_from_slice(captures);
            let result = self.apply(
                direct(symbol, instance.args),
                operands,
                callee.result,
                callee.throws,
                self.scope(),
            );
            results.push(self.hold(result));
        }
        self.tuple_of(&results, self.function.signature.result, scope)
    }

    /// A view of one element of a pack, which is not a tuple if it has only one.
    fn element_of(&mut self, pack: Value, position: usize, length: usize) -> Value {
        match self.type_of(pack).as_tuple() {
            Some(elements) if length != 1 => {
                self.build().borrowed(Op::Extract(position as u32), &[pack], elements[position].ty)
            }
            _ => pack,
        }
    }

    fn tuple_of(&mut self, elements: &[Value], ty: Type, scope: Scope) -> Value {
        let elements: Values = elements.iter().map(|&element| self.claim(element, scope)).collect();
        match elements[..] {
            [only] => self.reinterpret(only, ty, Ownership::Owned),
            _ => self.build().owned(Op::Aggregate, &elements, ty),
        }
    }

    /// Puts the elements of each pack in its place.
    fn scatter(&mut self, values: &[Value], packs: &[Option<Types>], scope: Scope) -> Values {
        let mut scattered = Values::new();
        for (&value, pack) in values.iter().zip(packs) {
            match pack.as_ref().map(Types::len) {
                None | Some(1) => scattered.push(value),
                Some(_) if self.is_held(value, scope) => {
                    let tuple = self.claim(value, scope);
                    let elements = self.destructure(tuple);
                    scattered.extend(elements.into_iter().map(|element| self.hold(element)));
                }
                Some(length) => {
                    scattered.extend((0..length).map(|position| self.element_of(value, position, length)))
                }
            }
        }
        scattered
    }

    /// The reverse of `scatter`.
    fn gather(&mut self, mut values: &[Value], packs: &[Option<Types>], scope: Scope) -> Values {
        let gather = |pack: &Option<Types>| {
            let group;
            (group, values) = values.split_at(pack.as_ref().map_or(1, Types::len));
            let Some(types) = pack else { return group[0] };
            let tuple = self.tuple_of(group, Type::unlabelled_tuple(types.iter().copied()), scope);
            self.hold(tuple)
        };
        packs.iter().map(gather).collect()
    }
}

/// The pack that an argument is, or is a cursor in, with its elements.
fn whole_pack(argument: Type) -> (Type, &'static [Type]) {
    match argument.kind() {
        TypeKind::PackExpansion { count, .. } => whole_pack(*count),
        TypeKind::Pack(elements) => (argument, elements),
        _ => (argument, &[]),
    }
}

/// The generic argument that stands for one element of a pack where the parameter is used alone, and for the
/// whole pack where it is expanded.
fn cursor(argument: Type, position: usize) -> Type {
    let (pack, elements) = whole_pack(argument);
    Type::new(TypeKind::PackExpansion { pattern: elements[position], count: pack })
}
