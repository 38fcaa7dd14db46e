//! Functions that give a witness the signature of its requirement, or an override that of what it overrides.

use apus_sil::{Callee, Entry, LoadKind, Op, Ownership, Param, Symbol, SymbolCall, Value, Values};
use apus_source::Diagnostic;
use apus_types::{Convention, FunctionType, Hop, Inline, Type, TypeKind};

use super::Emitter;
use super::access::SOME;
use super::places::{Accessed, Place, Stability};
use super::scopes::Scope;

impl Emitter<'_> {
    pub(super) fn thunk(&mut self, target: SymbolCall, hop: Option<Hop>) {
        self.function.inline = Inline::Always;
        let scope = self.scope();
        let callee = self.generator.concrete_signature(&target.instance);
        let params = self.hold_params();
        // An operator at the top level has no `self`, so the last parameter may be left over.
        let operands: Values = params
            .into_iter()
            .zip(callee.params.iter().filter(|param| !param.may_alias))
            .map(|(value, &wanted)| self.adapt(value, wanted, scope))
            .collect();
        match (hop, operands.last()) {
            (Some(Hop::GlobalActor(actor)), _) => {
                let metatype = self.metatype(actor.metatype());
                self.call_library("_hopToGlobalActor", &[actor], &[metatype], Type::void());
            }
            (Some(Hop::Receiver), Some(&actor)) => {
                self.call_library("_hopToActor", &[self.type_of(actor)], &[actor], Type::void());
            }
            _ => {}
        }
        if let Some(yielded) = callee.yields {
            let address = match self.lazy_property(&target, &operands, yielded.ty) {
                Some(property) => self.modify(&property),
                None => self.begin_call(
                    Callee::Symbol(Box::new(target)),
                    operands,
                    yielded.ty,
                    Ownership::Address,
                ),
            };
            self.suspend(address);
            return self.return_void();
        }
        let result =
            self.apply(Callee::Symbol(Box::new(target)), operands, callee.result, callee.throws, scope);
        let result = self.convert(result, self.function.signature.result);
        self.return_value(result);
    }

    /// The object's lazy property that `target` would change in place, where the user's code could see that.
    fn lazy_property(&self, target: &SymbolCall, operands: &[Value], ty: Type) -> Option<Place> {
        let Symbol::Decl(decl, Entry::Modify) = target.instance.symbol else { return None };
        let accessed = Accessed {
            decl,
            generic_args: target.instance.args.clone(),
            dispatch: target.dispatch,
            opened: Vec::new(),
            receiver: Some(Place::known(*operands.last()?, Stability::Lasting)),
            indices: Values::new(),
            ty,
            can_throw: false,
            copies_if_lazy: true,
        };
        self.generator.is_lazy_in_object(decl).then(|| Place::Accessed(accessed.into()))
    }

    fn adapt(&mut self, mut value: Value, wanted: Param, scope: Scope) -> Value {
        if wanted.convention == Convention::Inout {
            return self.modify(&Place::known(value, Stability::Lasting));
        }
        if self.is_address(value) {
            value = self.build().load(LoadKind::Borrow, value);
        }
        if self.has_same_representation(self.type_of(value), wanted.ty) {
            return self.reinterpret(value, wanted.ty, Ownership::Borrowed);
        }
        let value = self.claim(value, scope);
        let converted = self.convert(value, wanted.ty);
        self.hold(converted)
    }

    /// Consumes a value of a subtype of `to`, or an optional that an `init!` returned.
    fn convert(&mut self, value: Value, to: Type) -> Value {
        let program = self.program;
        let from = self.type_of(value);
        let optional_depth = |ty| std::iter::successors(Some(ty), |&ty| program.wrapped_type(ty)).count();
        match (program.wrapped_type(to), to.kind()) {
            _ if self.has_same_representation(from, to) => self.reinterpret(value, to, Ownership::Owned),
            (Some(wrapped), _) if optional_depth(from) >= optional_depth(to) => {
                let (done, result) = self.block_with_param(to);
                let content = self.unwrap_owned(value, |this| {
                    let nil = this.nil(to);
                    this.jump(done, &[nil]);
                });
                let content = self.convert(content, wrapped);
                let optional = self.some(content);
                self.jump(done, &[optional]);
                self.begin(done);
                result
            }
            (Some(wrapped), _) => {
                let content = self.convert(value, wrapped);
                self.build().owned(Op::Enum(SOME), &[content], to)
            }
            (_, TypeKind::Existential(_) | TypeKind::ExistentialMetatype(_)) => self.erase(value, to),
            (_, TypeKind::Metatype(_)) => self.metatype(to),
            // In shared code, the conditions of a conformance may be what makes the two types the same.
            _ if (from.has_param() || to.has_param())
                && (to.is_abstract() || program.wrapped_type(from).is_none()) =>
            {
                self.reinterpret(value, to, Ownership::Owned)
            }
            _ if program.wrapped_type(from).is_some() => {
                let content = self.unwrap_owned(value, |this| this.trap_on_nil(true));
                self.convert(content, to)
            }
            _ => {
                let (from, wanted) = (program.describe(from), program.describe(to));
                let message = format!(
                    "an override or a witness that needs '{from}' converted to '{wanted}' is not supported yet"
                );
                self.report(Diagnostic::error(self.span, message));
                self.build().owned(Op::Undefined, &[], to)
            }
        }
    }

    fn has_same_representation(&self, a: Type, b: Type) -> bool {
        let program = self.program;
        match (a.kind(), b.kind()) {
            _ if a == b || self.generator.are_both_classes(a, b) => true,
            (TypeKind::Function(a), TypeKind::Function(b)) => self.are_called_alike(a, b),
            (TypeKind::Tuple(a), TypeKind::Tuple(b)) => {
                a.len() == b.len() && a.iter().zip(b).all(|(a, b)| self.has_same_representation(a.ty, b.ty))
            }
            _ if a.without_isolation() == b.without_isolation() => true,
            // An array of objects does not record their class.
            _ => ["Optional", "Array"].into_iter().any(|name| {
                let args = program.library_args(a, name).zip(program.library_args(b, name));
                args.is_some_and(|(a, b)| self.generator.are_both_classes(a[0], b[0]))
            }),
        }
    }

    fn are_called_alike(&self, a: &FunctionType, b: &FunctionType) -> bool {
        let mut params = a.params.iter().zip(&b.params);
        a.params.len() == b.params.len()
            && a.is_async == b.is_async
            && a.throws == b.throws
            && self.has_same_representation(a.result, b.result)
            && params.all(|(a, b)| a.convention == b.convention && self.has_same_representation(a.ty, b.ty))
    }
}
