//! The signatures of derived functions, which their symbols hold as function types.

use apus_sil::{Derivation, Instance, Param, Signature, Symbol};
use apus_types::{Convention, FunctionParam, Program, Type, TypeKind, Types};

use crate::Generator;
use crate::dispatch::unpack;

impl Generator<'_> {
    pub(crate) fn derived_signature(
        &self,
        derivation: Derivation,
        shape: Type,
        args: Option<Type>,
    ) -> Signature {
        let function = shape.as_function().expect("a shape is a function type");
        let args = args.map(unpack);
        let instantiate = |ty| args.as_ref().map_or(ty, |args| self.program.instantiate(ty, args));
        let mut params = Vec::new();
        for declared in &function.params {
            let param = |ty| Param { may_alias: declared.is_inout(), ..Param::new(ty, declared.convention) };
            let takes_elements = args.as_ref().filter(|_| matches!(derivation, Derivation::Gather { .. }));
            match takes_elements.and_then(|args| elements_of(self.program, declared.ty, args)) {
                Some(elements) => params.extend(elements.into_iter().map(param)),
                None => params.push(param(instantiate(value_type(declared.ty)))),
            }
        }
        let throws = function.throws.map(instantiate).filter(|&thrown| !self.program.is_uninhabited(thrown));
        Signature { throws, ..Signature::new(params, instantiate(function.result)) }
    }

    pub(crate) fn destructor_of_value(&self, ty: Type) -> Option<Instance> {
        (!self.is_copyable(ty, None)).then(|| {
            let shape = shape_of(&Signature::new(vec![Param::new(ty, Convention::Owned)], Type::void()));
            let symbol = Symbol::Derived { derivation: Derivation::Destroy, shape, args: None };
            Instance { symbol, args: Types::new() }.settled()
        })
    }
}

pub(crate) fn shape_of(signature: &Signature) -> Type {
    let param =
        |param: &Param| FunctionParam { convention: param.convention, ..FunctionParam::plain(param.ty) };
    Type::function(signature.params.iter().map(param).collect(), signature.result, signature.throws)
}

pub(crate) fn is_expansion(ty: Type) -> bool {
    matches!(ty.kind(), TypeKind::PackExpansion { .. })
}

/// The type of the value that generic code has for a parameter: a tuple if it is a pack.
pub(crate) fn value_type(param: Type) -> Type {
    if is_expansion(param) { Type::unlabelled_tuple([param]) } else { param }
}

/// The types that a parameter stands for, if it is a pack.
pub(crate) fn elements_of(program: &dyn Program, param: Type, args: &[Type]) -> Option<Types> {
    let pack = || Type::new(TypeKind::Pack(Types::from_slice(&[param])));
    is_expansion(param).then(|| unpack(program.instantiate(pack(), args)))
}
