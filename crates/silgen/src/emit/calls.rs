//! Calls. Operands are evaluated from left to right, then default arguments; `inout` accesses begin last, the
//! receiver's before the others.

use apus_sil::{
    Builtin, CallDispatch, Callee, Entry, FunctionSource, Instance, LoadKind, Op, Signature, Symbol,
    SymbolCall, TerminatorKind, Value, Values,
};
use apus_source::Diagnostic;
use apus_types::tree::{Argument, Body, Dispatch, ExprId, ExprKind, Operand, Stmt, StmtKind, Use};
use apus_types::{BodyOwner, Convention, DeclId, DeclKind, InitializerSource, Type, TypeKind, Types};
use smallvec::SmallVec;

use super::Emitter;
use super::places::{Intent, Place};
use super::pointers::PendingPointer;
use super::scopes::Scope;
use crate::derived::is_expansion;
use crate::facts::{Effects, written_argument};

type Conventions = SmallVec<[Convention; 4]>;

/// An operand that has been evaluated as far as its turn allows.
enum Pending {
    Ready(Value),
    Inout(Place),
    Pointer(Box<PendingPointer>),
    Default,
    Late(Argument, Convention),
}

/// The operands of a call, before they are evaluated.
pub(super) struct Operands<'o> {
    pub receiver: Option<ExprId>,
    pub arguments: &'o [Argument],
    /// The declaration that has the default arguments, with its generic arguments.
    pub defaults: Option<(DeclId, &'o [Type])>,
    /// The positions of the arguments that stand for defaults.
    pub late: &'o [usize],
    /// What may happen until the callee returns.
    pub meanwhile: Effects,
    /// Whether the callee can run none of the user's code.
    pub stays_in_library: bool,
}

impl<'o> Operands<'o> {
    pub fn arguments_of(used: &'o Use, meanwhile: Effects) -> Operands<'o> {
        let defaults = Some((used.decl, &used.generic_args[..]));
        Operands { defaults, ..Operands::written(&used.arguments, meanwhile) }
    }

    pub fn written(arguments: &'o [Argument], meanwhile: Effects) -> Operands<'o> {
        Operands { receiver: None, arguments, defaults: None, late: &[], meanwhile, stays_in_library: false }
    }
}

pub(super) fn direct(symbol: Symbol, args: Types) -> Callee {
    let instance = Instance { symbol, args };
    Callee::Symbol(Box::new(SymbolCall { instance, dispatch: CallDispatch::Static, opened: Vec::new() }))
}

/// Numbers the opened operands, given where the arguments start and where the receiver is.
pub(super) fn opened_positions(
    opened: &[(Operand, Type)],
    first_argument: usize,
    receiver: usize,
) -> Vec<(u32, Type)> {
    let position = |operand| match operand {
        Operand::Receiver => receiver as u32,
        Operand::Argument(index) => first_argument as u32 + index,
    };
    opened.iter().map(|&(operand, ty)| (position(operand), ty)).collect()
}

impl<'a> Emitter<'a> {
    pub(super) fn signature(&self, symbol: Symbol) -> &'a Signature {
        self.generator.signature(symbol)
    }

    pub(super) fn dispatch(&self, used: &Use) -> CallDispatch {
        let names_the_class =
            used.receiver.is_some_and(|id| matches!(self.body.exprs[id].kind, ExprKind::Metatype));
        match self.generator.dispatch_of(used.decl) {
            CallDispatch::Class if used.dispatch != Dispatch::Ordinary || names_the_class => {
                CallDispatch::Static
            }
            dispatch => dispatch,
        }
    }

    pub(super) fn call(&mut self, id: ExprId, used: &Use) -> Value {
        let decl = self.program.decl(used.decl);
        let (scope, ty) = (self.scope(), self.expr_type(id));
        let mut operands = Operands::arguments_of(used, self.facts.effects[id]);
        if decl.attributes.is_builtin {
            return self.builtin(used, operands, ty);
        }
        let symbol = Symbol::Decl(used.decl, Entry::Call);
        let conventions = self.conventions_of(symbol);
        if let Some(name) = decl.attributes.external_name {
            let values = self.operands(operands, &conventions);
            return self.apply(Callee::External(name), values, ty, None, scope);
        }
        if self.is_constructor(used.decl) {
            used.receiver.into_iter().for_each(|metatype| self.discard(metatype));
            let values = self.operands(operands, &conventions);
            return self.construct(used.decl, &used.generic_args, &values, ty, scope);
        }
        self.check_generic_arguments(used);
        operands.receiver = used.receiver;
        operands.stays_in_library = self.stays_in_library(symbol, used.decl, &used.generic_args);
        let values = self.operands(operands, &conventions);
        let callee = Callee::Symbol(Box::new(SymbolCall {
            instance: Instance { symbol, args: used.generic_args.clone() },
            dispatch: self.dispatch(used),
            opened: opened_positions(&used.opened, 0, used.arguments.len()),
        }));
        let throws = self.thrown_by(&callee).filter(|_| used.can_throw);
        self.apply(callee, values, ty, throws, scope)
    }

    pub(super) fn call_value(&mut self, id: ExprId, callee: ExprId, arguments: &[Argument]) -> Value {
        let callee = self.run_prologue(callee);
        if let ExprKind::Closure(closure) = self.body.exprs[callee].kind {
            return self.call_closure(
                id,
                closure,
                self.own_generic_args(),
                Operands::written(arguments, self.facts.effects[id]),
                &[],
            );
        }
        let scope = self.scope();
        let meanwhile = self.facts.effects[id];
        let function = self.lend(callee, meanwhile);
        let ty = self.type_of(function).as_function().expect("only a function is called");
        let conventions: Conventions = ty.params.iter().map(|param| param.convention).collect();
        let mut values = self.operands(Operands::written(arguments, meanwhile), &conventions);
        values.push(function);
        if ty.params.iter().any(|param| is_expansion(param.ty)) {
            return self.call_with_packs(values, self.expr_type(id), scope);
        }
        self.apply(Callee::Value, values, self.expr_type(id), ty.throws, scope)
    }

    pub(super) fn conventions_of(&self, symbol: Symbol) -> Conventions {
        self.signature(symbol).params.iter().map(|param| param.convention).collect()
    }

    pub(super) fn subscript_indices(&mut self, used: &Use, meanwhile: Effects) -> Values {
        let borrowed = vec![Convention::Borrowed; used.arguments.len()];
        self.operands(Operands::arguments_of(used, meanwhile), &borrowed)
    }

    /// The arguments, then the receiver. The current scope holds those that are owned.
    pub(super) fn operands(&mut self, operands: Operands<'_>, conventions: &[Convention]) -> Values {
        let meanwhile = operands.meanwhile | Effects::CALLS;
        let receiver = operands.receiver.map(|receiver| match conventions[operands.arguments.len()] {
            Convention::Inout => self.pending(Argument::Inout(receiver), Convention::Inout, meanwhile),
            convention => self.pending(Argument::Value(receiver), convention, meanwhile),
        });
        let written = operands.arguments.iter().zip(conventions).enumerate();
        let in_turn = |(position, (&argument, &convention))| match operands.late.contains(&position) {
            true => Pending::Late(argument, convention),
            false => self.pending(argument, convention, meanwhile),
        };
        let mut pending: SmallVec<[Pending; 4]> = written.map(in_turn).collect();
        for (position, operand) in (0..).zip(&mut pending) {
            if let Pending::Late(argument, convention) = *operand {
                *operand = self.pending(argument, convention, meanwhile);
            }
            if let (Pending::Default, Some((decl, generic_args))) = (&operand, operands.defaults) {
                let value = self.default_argument(decl, &self.with_declaring_classes(generic_args), position);
                *operand = Pending::Ready(self.hold(value));
            }
        }
        let written = operands.arguments.iter().map(written_argument).chain([operands.receiver]);
        for (operand, _) in
            written.zip(conventions).filter(|&(_, &convention)| convention == Convention::Borrowed)
        {
            operand.into_iter().for_each(|operand| self.require_still_lent(operand));
        }
        let mut begin = |operand| match operand {
            Pending::Ready(value) => value,
            Pending::Inout(place) if operands.stays_in_library => self.modify(&place),
            Pending::Inout(place) => self.modify(&place.copying_lazy_values()),
            Pending::Pointer(pointer) => self.begin_pointer(*pointer),
            Pending::Default | Pending::Late(..) => unreachable!("every default has been evaluated"),
        };
        let receiver = receiver.map(&mut begin);
        pending.into_iter().map(begin).chain(receiver).collect()
    }

    fn pending(&mut self, argument: Argument, convention: Convention, meanwhile: Effects) -> Pending {
        match argument {
            Argument::Value(value) => {
                let value = self.run_prologue(value);
                if let Some(pointer) = self.pending_pointer(value, meanwhile) {
                    return Pending::Pointer(Box::new(pointer));
                }
                Pending::Ready(if convention == Convention::Owned {
                    let value = self.owned(value);
                    self.hold(value)
                } else {
                    self.lend(value, meanwhile)
                })
            }
            Argument::Inout(place) => Pending::Inout(self.place(place, Intent::Write, meanwhile)),
            Argument::Default => Pending::Default,
        }
    }

    /// Runs the statements that an operand begins with, and returns the rest of it. What they bind lasts for
    /// the call, since a non-escaping closure or a pointer may refer to it.
    fn run_prologue(&mut self, mut operand: ExprId) -> ExprId {
        while let ExprKind::Block(block, value) = &self.body.exprs[operand].kind {
            self.statements(block);
            operand = *value;
        }
        operand
    }

    /// A default is evaluated before the call opens a value of a class's `Self`.
    fn with_declaring_classes(&self, generic_args: &[Type]) -> Types {
        let declared = |&arg: &Type| match *arg.kind() {
            TypeKind::Opened { existential: class, .. } if class.as_nominal().is_some() => class,
            _ => arg,
        };
        generic_args.iter().map(declared).collect()
    }

    fn default_argument(&mut self, decl: DeclId, generic_args: &[Type], position: u32) -> Value {
        match self.program.decl(decl).initializer().map(|initializer| initializer.source) {
            Some(InitializerSource::Inherited(base)) => {
                let args = self.generator.inherited_args(decl, base, generic_args, self.environment());
                self.default_argument(base, &args, position)
            }
            Some(InitializerSource::Memberwise) => {
                let field = self.memberwise_field(decl, position as usize);
                self.stored_initial_value(field, generic_args)
            }
            _ => self.constant(
                BodyOwner::DefaultArgument(decl, position),
                Symbol::DefaultArgument(decl, position),
                generic_args,
            ),
        }
    }

    /// The value of a body without parameters. A literal needs no call.
    pub(super) fn constant(&mut self, owner: BodyOwner, symbol: Symbol, generic_args: &[Type]) -> Value {
        let ty = self.substitute(self.signature(symbol).result, generic_args);
        if let Some(body) = self.program.body(owner)
            && let [Stmt { kind: StmtKind::Return(Some(result)), .. }] = body.closures[Body::ROOT].block[..]
            && let Some(value) = self.literal(&body.exprs[result].kind, ty)
        {
            return value;
        }
        self.apply(direct(symbol, Types::from_slice(generic_args)), Values::new(), ty, None, self.scope())
    }

    /// What a symbol is declared to throw.
    pub(super) fn thrown_by(&self, callee: &Callee) -> Option<Type> {
        let Callee::Symbol(call) = callee else { return None };
        let thrown = self.substitute(self.signature(call.instance.symbol).throws?, &call.instance.args);
        (!self.program.is_uninhabited(thrown)).then(|| self.program.as_caught(thrown))
    }

    /// Makes the call and returns its owned result. An owned parameter takes over a value that `scope` holds.
    pub(super) fn apply(
        &mut self,
        callee: Callee,
        operands: Values,
        result: Type,
        throws: Option<Type>,
        scope: Scope,
    ) -> Value {
        let operands = self.hand_over(&callee, operands, scope);
        let value = match throws {
            None => self.build().owned(Op::Call(callee), &operands, result),
            Some(thrown) => {
                let (returned, value) = self.block_with_param(result);
                let (threw, error) = self.block_with_param(thrown);
                self.terminate(TerminatorKind::TryCall(callee), &operands, &[returned, threw]);
                self.begin(threw);
                self.throw(error);
                self.begin(returned);
                value
            }
        };
        if self.program.is_uninhabited(result) {
            self.unreachable();
        }
        value
    }

    pub(super) fn hand_over(&mut self, callee: &Callee, mut operands: Values, scope: Scope) -> Values {
        let conventions = match (callee, operands.last()) {
            (Callee::Symbol(call), _) => self.conventions_of(call.instance.symbol),
            (Callee::Value, Some(&function)) => {
                let params = self.type_of(function).as_function().into_iter().flat_map(|ty| &ty.params);
                params.map(|param| param.convention).collect()
            }
            _ => Conventions::new(),
        };
        for (operand, _) in
            operands.iter_mut().zip(conventions).filter(|&(_, passed)| passed == Convention::Owned)
        {
            *operand = self.claim(*operand, scope);
        }
        operands
    }

    /// Whether calling it only puts its arguments together.
    pub(super) fn is_constructor(&self, decl: DeclId) -> bool {
        let program = self.program;
        match program.decl(decl).kind {
            DeclKind::Initializer(initializer) if initializer.source == InitializerSource::Memberwise => {
                program.owner(decl).is_some_and(|owner| {
                    !program.decl(owner).is_class() && program.init_accessors(owner).is_empty()
                })
            }
            ref kind => matches!(kind, DeclKind::EnumCase { .. }),
        }
    }

    /// Makes an enum's case, or a struct from the arguments of its memberwise initializer.
    pub(super) fn construct(
        &mut self,
        decl: DeclId,
        generic_args: &[Type],
        arguments: &[Value],
        ty: Type,
        scope: Scope,
    ) -> Value {
        let DeclKind::EnumCase { index, has_payload, is_indirect } = self.program.decl(decl).kind else {
            return self.memberwise_value(decl, generic_args, arguments, ty, scope);
        };
        let values: Values = arguments.iter().map(|&value| self.claim(value, scope)).collect();
        let mut payload = match (self.program.payload_type(decl), &values[..]) {
            (Some(_), &[only]) => only,
            (Some(tuple), _) if has_payload => {
                let tuple = self.substitute(tuple, generic_args);
                self.build().owned(Op::Aggregate, &values, tuple)
            }
            _ => return self.build().owned(Op::Enum(index), &[], ty),
        };
        if is_indirect {
            let content = self.type_of(payload);
            let cell = self.build().owned(Op::AllocBox, &[], content.boxed());
            let address = self.build().address(Op::BoxAddress, &[cell], content);
            self.build().store(std::mem::replace(&mut payload, cell), address);
        }
        self.build().owned(Op::Enum(index), &[payload], ty)
    }

    fn builtin(&mut self, used: &Use, operands: Operands<'_>, ty: Type) -> Value {
        let scope = self.scope();
        let name = self.program.decl(used.decl).name;
        let builtin = Builtin::from_name(&name);
        if let (Some(Builtin::TrapIf), &[Argument::Value(failed), Argument::Value(message)]) =
            (builtin, operands.arguments)
            && let ExprKind::String(message) = self.body.exprs[message].kind
        {
            let failed = self.owned(failed);
            self.build().effect(Op::TrapIf(message), &[failed]);
            return self.build().void();
        }
        let conventions = self.conventions_of(Symbol::Decl(used.decl, Entry::Call));
        let values = self.operands(operands, &conventions);
        let result = match builtin {
            None | Some(Builtin::TrapIf) => {
                self.report(Diagnostic::error(self.span, format!("'{name}' cannot be used like this")));
                self.build().owned(Op::Undefined, &[], ty)
            }
            Some(kind @ (Builtin::Load | Builtin::Take)) => {
                let address = self.build().address(Op::PointerToAddress, &values, ty);
                self.build()
                    .load(if kind == Builtin::Load { LoadKind::Copy } else { LoadKind::Take }, address)
            }
            Some(Builtin::Destroy) => {
                let address = self.build().address(Op::PointerToAddress, &values[..1], used.generic_args[1]);
                self.destroy_at(address);
                self.build().void()
            }
            Some(Builtin::Initialize) => {
                let value = self.claim(values[1], scope);
                let stored = self.type_of(value);
                let address = self.build().address(Op::PointerToAddress, &values[..1], stored);
                self.build().store(value, address);
                self.build().void()
            }
            Some(builtin) => self.build().owned(Op::Builtin(builtin, used.generic_args.clone()), &values, ty),
        };
        if self.program.is_uninhabited(ty) {
            self.unreachable();
        }
        result
    }
}
