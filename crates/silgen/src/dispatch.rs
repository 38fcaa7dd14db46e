//! Which function a use of a member reaches, and what goes into witness tables and vtables.

use apus_sil::{CallDispatch, Entry, Instance, Symbol, SymbolCall};
use apus_types::{AccessorKind, Convention, DeclId, DeclKind, Hop, Type, TypeKind, Types};

use crate::Generator;

impl Generator<'_> {
    /// How a member is reached when nothing is known of its receiver's dynamic type.
    pub(crate) fn dispatch_of(&self, member: DeclId) -> CallDispatch {
        let program = self.program;
        if program.is_requirement(member) {
            return CallDispatch::Witness;
        }
        let is_dynamic = program.is_overridable(member)
            && match &program.decl(member).kind {
                DeclKind::Initializer(initializer) => !initializer.is_convenience || initializer.is_required,
                DeclKind::Variable(_) | DeclKind::Subscript(_) => {
                    program.is_library(member) || program.may_be_overridden(member)
                }
                _ => true,
            };
        if is_dynamic { CallDispatch::Class } else { CallDispatch::Static }
    }

    /// A call of an entry. A static one goes straight to the accessor that is written for it.
    pub(crate) fn entry_call(
        &self,
        decl: DeclId,
        entry: Entry,
        args: Types,
        dispatch: CallDispatch,
    ) -> SymbolCall {
        let kind = match entry {
            Entry::Get => Some(AccessorKind::Get),
            Entry::Set => Some(AccessorKind::Set),
            Entry::Modify => Some(AccessorKind::Modify),
            Entry::Call | Entry::Initialize => None,
        };
        let written = kind
            .filter(|_| dispatch == CallDispatch::Static)
            .and_then(|kind| self.storage(decl).accessor(kind));
        let symbol =
            written.map_or(Symbol::Decl(decl, entry), |accessor| Symbol::Decl(accessor, Entry::Call));
        SymbolCall { instance: Instance { symbol, args }, dispatch, opened: Vec::new() }
    }

    pub(crate) fn witness_entry(&self, required: &Instance) -> Option<Instance> {
        let Symbol::Decl(requirement, entry) = required.symbol else { return None };
        let call = self.witness_call(requirement, entry, &required.args)?;
        let thunk = Symbol::WitnessThunk { requirement, entry, args: pack(&required.args) };
        let is_copied =
            matches!(call.instance.symbol, Symbol::Decl(decl, Entry::Modify) if self.is_lazy_in_object(decl));
        if is_copied || self.witness_hop(requirement, &required.args).is_some() {
            return Some(Instance { symbol: thunk, args: Types::new() });
        }
        Some(self.table_entry(call, required, thunk))
    }

    pub(crate) fn is_lazy_in_object(&self, decl: DeclId) -> bool {
        self.program.decl(decl).storage().is_some_and(|storage| storage.is_lazy) && self.is_class_member(decl)
    }

    pub(crate) fn witness_hop(&self, requirement: DeclId, args: &[Type]) -> Option<Hop> {
        self.program.witness(args.first()?.as_nominal()?.0, requirement)?.hop
    }

    /// The callee itself if it is called as `member` is, but for which classes `self` and the result have.
    fn table_entry(&self, call: SymbolCall, member: &Instance, thunk: Symbol) -> Instance {
        let mut own = self.concrete_signature(&call.instance);
        let wanted = self.concrete_signature(member);
        if self.are_both_classes(own.result, wanted.result) {
            own.result = wanted.result;
        }
        if let Some((own, wanted)) = own.params.last_mut().zip(wanted.params.last())
            && own.convention == Convention::Borrowed
            && self.are_both_classes(own.ty, wanted.ty)
        {
            own.ty = wanted.ty;
        }
        let fits = call.dispatch == CallDispatch::Static && own == wanted;
        if fits { call.instance } else { Instance { symbol: thunk, args: Types::new() } }
    }

    /// Also true of the metatypes of two classes.
    pub(crate) fn are_both_classes(&self, a: Type, b: Type) -> bool {
        match (a.kind(), b.kind()) {
            (TypeKind::Metatype(a), TypeKind::Metatype(b)) => self.are_both_classes(*a, *b),
            _ => self.program.is_class(a) && self.program.is_class(b),
        }
    }

    /// The call of what satisfies a requirement, given the requirement's concrete generic arguments.
    pub(crate) fn witness_call(
        &self,
        requirement: DeclId,
        entry: Entry,
        args: &[Type],
    ) -> Option<SymbolCall> {
        let program = self.program;
        let (&conforming, own_args) = args.split_first()?;
        let witness = program.witness(conforming.as_nominal()?.0, requirement)?;
        let mut nominals = program.ancestors(conforming, None).filter_map(Type::as_nominal);
        let (_, conformer_args) = nominals.find(|&(decl, _)| decl == witness.conformer)?;
        let context = [conformer_args, own_args].concat();
        let mut witness_args: Types =
            witness.generic_args.iter().map(|&arg| program.instantiate(arg, &context)).collect();
        // In a protocol's extension, `Self` is the subclass that inherits the conformance.
        let is_in_protocol =
            program.owner(witness.decl).is_some_and(|owner| program.decl(owner).is_protocol());
        if is_in_protocol && witness_args[0].as_nominal().is_some_and(|(decl, _)| decl == witness.conformer) {
            witness_args[0] = conforming;
        }
        let entry = if program.decl(witness.decl).storage().is_some() { entry } else { Entry::Call };
        Some(self.entry_call(witness.decl, entry, witness_args, self.dispatch_of(witness.decl)))
    }

    pub(crate) fn vtable_entry(&self, member: &Instance, class: Type) -> Instance {
        let program = self.program;
        let Symbol::Decl(base, entry) = member.symbol else { return member.clone() };
        let declaring = program.owner(base);
        let class_decl = |class: &Type| class.as_nominal().map(|(decl, _)| decl);
        let overriding = program
            .ancestors(class, None)
            .take_while(|ancestor| class_decl(ancestor) != declaring)
            .find(|ancestor| class_decl(ancestor).and_then(|decl| program.override_in(decl, base)).is_some());
        match overriding
            .and_then(|class| Some((class, self.override_call(base, entry, &member.args, class)?)))
        {
            Some((class, call)) => self.table_entry(
                call,
                member,
                Symbol::OverrideThunk { base, entry, args: pack(&member.args), class },
            ),
            None => self.entry_call(base, entry, member.args.clone(), CallDispatch::Static).instance,
        }
    }

    /// The call of the member of `class` itself that overrides `base`.
    pub(crate) fn override_call(
        &self,
        base: DeclId,
        entry: Entry,
        args: &[Type],
        class: Type,
    ) -> Option<SymbolCall> {
        let program = self.program;
        let (class_decl, class_args) = class.as_nominal()?;
        let own_args = &args[program.signature(program.owner(base)?).params.len()..];
        let args = class_args.iter().chain(own_args).copied().collect();
        Some(self.entry_call(program.override_in(class_decl, base)?, entry, args, CallDispatch::Static))
    }

    /// The generic arguments of `base`, which `member` overrides or inherits, given those of `member`.
    pub(crate) fn inherited_args(
        &self,
        member: DeclId,
        base: DeclId,
        args: &[Type],
        environment: Option<DeclId>,
    ) -> Types {
        let program = self.program;
        let class = program.owner(member).expect("only the members of a class inherit");
        let (class_args, own_args) = args.split_at(program.signature(class).params.len());
        let ancestors = program.ancestors(Type::nominal(class, class_args.iter().copied()), environment);
        let (_, base_args) = ancestors
            .filter_map(Type::as_nominal)
            .find(|&(decl, _)| Some(decl) == program.owner(base))
            .expect("what is inherited belongs to a superclass");
        base_args.iter().chain(own_args).copied().collect()
    }
}

fn pack(args: &Types) -> Type {
    Type::new(TypeKind::Pack(args.clone()))
}

/// The generic arguments that a thunk's symbol holds.
pub(crate) fn unpack(args: Type) -> Types {
    match args.kind() {
        TypeKind::Pack(args) => args.clone(),
        _ => Types::from_slice(&[args]),
    }
}
