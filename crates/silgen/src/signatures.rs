//! How each symbol is called.

use apus_sil::{Entry, FunctionSource, Instance, Param, Signature, Symbol};
use apus_types::tree::{Body, ClosureId, Local, LocalKind};
use apus_types::{
    AccessorKind, BodyOwner, Convention, DeclId, DeclKind, Environment, Storage, Type, TypeKind,
};

use crate::Generator;
use crate::derived::value_type;
use crate::dispatch::unpack;
use crate::facts::{Capture, stored_type};

impl<'p> Generator<'p> {
    pub(crate) fn make_signature(&self, symbol: Symbol) -> Signature {
        let program = self.program;
        match symbol {
            Symbol::Main | Symbol::GlobalInitializer(_) => Signature::new(Vec::new(), Type::void()),
            Symbol::Decl(decl, Entry::Call) => self.call_signature(decl),
            Symbol::Decl(decl, Entry::Initialize) => self.initialize_signature(decl),
            Symbol::Decl(decl, entry) => self.storage_signature(decl, entry),
            Symbol::Closure(owner, closure) => self.closure_signature(owner, closure),
            Symbol::InitialValue(variable) => {
                let storage = self.storage(variable);
                let receiver = self.storage_receiver(variable, storage.getter_mutates);
                let params = receiver.filter(|_| storage.is_lazy).into_iter().collect();
                Signature::new(params, program.value_type(variable))
            }
            Symbol::DefaultArgument(decl, position) => Signature::new(
                Vec::new(),
                static_self(program.callable(decl).params[position as usize].passing.ty),
            ),
            Symbol::Derived { derivation, shape, args } => self.derived_signature(derivation, shape, args),
            Symbol::Destructor(class) => {
                let object = Param::new(program.declared_type(class), Convention::Borrowed);
                Signature::new(vec![object], Type::void())
            }
            Symbol::WitnessThunk { requirement: member, entry, args }
            | Symbol::OverrideThunk { base: member, entry, args, .. } => {
                self.concrete_signature(&Instance { symbol: Symbol::Decl(member, entry), args: unpack(args) })
            }
        }
    }

    /// The signature of an instance whose arguments have no generic parameters.
    pub(crate) fn concrete_signature(&self, instance: &Instance) -> Signature {
        let generic = self.signature(instance.symbol);
        let instantiate = |ty| self.program.instantiate(ty, &instance.args);
        let param = |param: Param| Param { ty: instantiate(param.ty), ..param };
        Signature {
            params: generic.params.iter().copied().map(param).collect(),
            result: instantiate(generic.result),
            throws: generic.throws.map(instantiate).filter(|&thrown| !self.program.is_uninhabited(thrown)),
            yields: generic.yields.map(param),
        }
    }

    pub(crate) fn storage(&self, decl: DeclId) -> &'p Storage {
        self.program.decl(decl).storage().expect("only variables and subscripts are accessed")
    }

    pub(crate) fn is_class_member(&self, member: DeclId) -> bool {
        self.program.owner(member).is_some_and(|owner| self.program.decl(owner).is_class())
    }

    pub(crate) fn is_designated(&self, decl: DeclId) -> bool {
        self.program.decl(decl).initializer().is_some_and(|initializer| !initializer.is_convenience)
            && self.is_class_member(decl)
    }

    pub(crate) fn is_failable(&self, decl: DeclId) -> bool {
        self.program.decl(decl).initializer().is_some_and(|initializer| initializer.is_failable)
    }

    /// Whether an initializer may return `nil` or throw.
    pub(crate) fn may_fail(&self, initializer: DeclId) -> bool {
        self.is_failable(initializer) || self.program.callable(initializer).throws.is_some()
    }

    fn declared_params(&self, decl: DeclId) -> Vec<Param> {
        let params = self.program.callable(decl).params.iter();
        params
            .map(|param| Param::new(static_self(value_type(param.passing.ty)), param.passing.convention))
            .collect()
    }

    fn call_signature(&self, decl: DeclId) -> Signature {
        let callable = self.program.callable(decl);
        let mut params = self.declared_params(decl);
        params.extend(callable.receiver.map(|(ty, convention)| Param::new(static_self(ty), convention)));
        let result = static_self(callable.result);
        match self.program.decl(decl).kind {
            DeclKind::Accessor(AccessorKind::Read) => coroutine(params, result, Convention::Borrowed),
            DeclKind::Accessor(AccessorKind::Modify) => self.modify_signature(decl, params, result),
            _ => Signature { throws: callable.throws, ..Signature::new(params, result) },
        }
    }

    /// The object is borrowed. One that may fail also takes a flag, which it sets if it fails after the
    /// object became complete; a failable one returns whether it succeeded.
    fn initialize_signature(&self, decl: DeclId) -> Signature {
        let program = self.program;
        let mut params = self.declared_params(decl);
        if self.may_fail(decl) {
            params.push(Param::new(program.bool_type(), Convention::Inout));
        }
        params.extend(self.self_type(decl).map(|class| Param::new(class, Convention::Borrowed)));
        let result = if self.is_failable(decl) { program.bool_type() } else { Type::void() };
        Signature { throws: program.callable(decl).throws, ..Signature::new(params, result) }
    }

    fn storage_signature(&self, decl: DeclId, entry: Entry) -> Signature {
        let program = self.program;
        let storage = self.storage(decl);
        let ty = static_self(program.value_type(decl));
        let is_subscript = matches!(program.decl(decl).kind, DeclKind::Subscript(_));
        let mut params = if is_subscript { self.declared_params(decl) } else { Vec::new() };
        let mutates = match entry {
            Entry::Get => storage.getter_mutates,
            Entry::Set => storage.setter_mutates,
            _ => storage.getter_mutates || storage.setter_mutates,
        };
        params.extend(self.storage_receiver(decl, mutates));
        match entry {
            Entry::Get => {
                let described_by = storage.accessor(AccessorKind::Get).or(is_subscript.then_some(decl));
                let throws = described_by.and_then(|getter| program.callable(getter).throws);
                Signature { throws, ..Signature::new(params, ty) }
            }
            Entry::Set => {
                params.insert(0, Param::new(ty, Convention::Owned));
                Signature::new(params, Type::void())
            }
            _ => self.modify_signature(decl, params, ty),
        }
    }

    /// Outside the library, a flag before `self` tells the coroutine whether the access has ended in an error.
    fn modify_signature(&self, decl: DeclId, mut params: Vec<Param>, ty: Type) -> Signature {
        let program = self.program;
        if !program.is_library(decl) {
            let position = params.len() - usize::from(program.owner(decl).is_some());
            params.insert(
                position,
                Param { may_alias: true, ..Param::new(program.bool_type(), Convention::Inout) },
            );
        }
        coroutine(params, ty, Convention::Inout)
    }

    /// `Self` inside a member.
    pub(crate) fn self_type(&self, member: DeclId) -> Option<Type> {
        let program = self.program;
        let owner = program.owner(member)?;
        let args = program.signature(member).identity();
        let declared = if program.decl(owner).is_protocol() { args[0] } else { program.declared_type(owner) };
        Some(program.substitute(declared, &args, Some(member)))
    }

    fn storage_receiver(&self, decl: DeclId, mutates: bool) -> Option<Param> {
        let ty = self.self_type(decl)?;
        Some(if self.program.decl(decl).is_static {
            Param::new(ty.metatype(), Convention::Borrowed)
        } else {
            Param::new(ty, if mutates { Convention::Inout } else { Convention::Borrowed })
        })
    }

    /// The box of a captured variable. Only a class runs the `deinit` of what it holds.
    pub(crate) fn box_type(&self, content: Type, environment: Environment) -> Type {
        if self.is_copyable(content, environment) {
            content.boxed()
        } else {
            self.program.library_type("_CapturedValue", &[content])
        }
    }

    fn closure_signature(&self, owner: BodyOwner, id: ClosureId) -> Signature {
        let (body, facts) = self.body(owner).expect("a closure is found through its body");
        let closure = &body.closures[id];
        let mut params: Vec<Param> = match facts.closures[id].ty {
            Some(ty) => {
                ty.params.iter().map(|param| Param::new(value_type(param.ty), param.convention)).collect()
            }
            None => local_function_params(body, id),
        };
        params.extend(facts.closures[id].captures.iter().map(|&local| {
            let ty = stored_type(&body.locals[local]);
            match facts.capture(local) {
                Capture::Value => Param::new(ty, Convention::Borrowed),
                Capture::Box => {
                    Param::new(self.box_type(ty, facts.closures[id].environment), Convention::Borrowed)
                }
                Capture::Address => Param { may_alias: true, ..Param::new(ty, Convention::Inout) },
            }
        }));
        Signature { throws: closure.throws, ..Signature::new(params, closure.result) }
    }
}

fn local_function_params(body: &Body, function: ClosureId) -> Vec<Param> {
    let param = |local: &Local| {
        let is_inout = local.kind == LocalKind::Inout;
        Param::new(local.ty, if is_inout { Convention::Inout } else { Convention::Borrowed })
    };
    body.closures[function].params.iter().map(|&local| param(&body.locals[local])).collect()
}

fn coroutine(params: Vec<Param>, yielded: Type, convention: Convention) -> Signature {
    Signature { yields: Some(Param::new(yielded, convention)), ..Signature::new(params, Type::void()) }
}

/// Puts the declaring class for `Self`, as typed trees do.
pub(crate) fn static_self(ty: Type) -> Type {
    ty.transform(&mut |part| match part.kind() {
        _ if !part.has_dynamic_self() => Some(part),
        TypeKind::DynamicSelf(class) => Some(*class),
        _ => None,
    })
}
