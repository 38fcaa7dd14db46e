//! Questions that are answered from those of [`Program`].

use crate::{
    DeclId, DeclKind, Environment, Existential, Primitive, Program, Reference, TupleElement, Type, TypeKind,
    Types,
};

impl dyn Program + '_ {
    /// A type of module Swift, by name.
    pub fn library_type(&self, name: &str, args: &[Type]) -> Type {
        self.library_decl(name).map_or_else(Type::error, |decl| Type::nominal(decl, args.iter().copied()))
    }

    pub fn bool_type(&self) -> Type {
        self.library_type("Bool", &[])
    }

    pub fn int_type(&self) -> Type {
        self.library_type("Int", &[])
    }

    pub fn string_type(&self) -> Type {
        self.library_type("String", &[])
    }

    pub fn raw_pointer_type(&self) -> Type {
        self.library_type("UnsafeMutableRawPointer", &[])
    }

    pub fn never_type(&self) -> Type {
        self.library_type("Never", &[])
    }

    pub fn optional(&self, wrapped: Type) -> Type {
        self.library_type("Optional", &[wrapped])
    }

    pub fn array(&self, element: Type) -> Type {
        self.library_type("Array", &[element])
    }

    pub fn any_error(&self) -> Type {
        let protocols = self.library_decl("Error").into_iter().collect();
        Type::new(TypeKind::Existential(Existential { protocols, ..Existential::default() }))
    }

    /// The generic arguments of `ty`, if it is the type of that name in module Swift.
    pub fn library_args(&self, ty: Type, name: &str) -> Option<&'static [Type]> {
        let (decl, args) = ty.as_nominal()?;
        (self.decl(decl).name == name && self.library_decl(name) == Some(decl)).then_some(args)
    }

    pub fn wrapped_type(&self, optional: Type) -> Option<Type> {
        self.library_args(optional, "Optional").map(|args| args[0])
    }

    /// Whether the library casts its values to types of every kind: `AnyHashable` and `NSNumber`.
    pub fn stands_for_other_types(&self, ty: Type) -> bool {
        self.is_wrapper(ty, "_BridgedCastSource")
    }

    /// Whether the library casts values of every kind to it: `AnyHashable`, `NSNumber` and `NSError`.
    pub fn wraps_other_types(&self, ty: Type) -> bool {
        self.is_wrapper(ty, "_CastTarget")
    }

    fn is_wrapper(&self, ty: Type, protocol: &str) -> bool {
        let is_library_class =
            ty.as_nominal().is_some_and(|(decl, _)| self.is_class(ty) && self.is_library(decl));
        self.library_args(ty, "AnyHashable").is_some()
            || is_library_class && self.library_decl(protocol).is_some_and(|it| self.conforms(ty, it, None))
    }

    /// Whether it is an enum without cases, such as `Never`.
    pub fn is_uninhabited(&self, ty: Type) -> bool {
        ty.as_nominal().is_some_and(|(decl, _)| {
            matches!(self.decl(decl).kind, DeclKind::Enum) && self.enum_cases(decl).is_empty()
        })
    }

    pub fn primitive(&self, ty: Type) -> Option<Primitive> {
        self.decl(ty.as_nominal()?.0).attributes.primitive
    }

    pub fn is_class(&self, ty: Type) -> bool {
        ty.as_nominal().is_some_and(|(decl, _)| self.decl(decl).is_class())
    }

    /// Whether a value of `instance.Type` may stand for another type than `instance`, and so has to say which.
    pub fn has_dynamic_metatype(&self, instance: Type) -> bool {
        match instance.kind() {
            TypeKind::Metatype(inner) => self.has_dynamic_metatype(*inner),
            TypeKind::ExistentialMetatype(_) => true,
            TypeKind::Existential(existential) => !existential.constraints.is_empty(),
            _ => instance.is_abstract() || self.is_class(instance),
        }
    }

    /// The class of the objects that hold other values as `AnyObject`.
    pub fn value_box_class(&self) -> Type {
        self.library_type("__SwiftValue", &[])
    }

    pub fn is_library(&self, decl: DeclId) -> bool {
        self.module(self.decl(decl).module).is_library
    }

    /// The type or protocol that `member` belongs to, through extensions and, for an accessor, its storage.
    pub fn owner(&self, member: DeclId) -> Option<DeclId> {
        let decl = self.decl(member);
        let parent = decl.parent.filter(|_| !decl.is_local)?;
        match self.decl(parent).kind {
            DeclKind::Struct | DeclKind::Enum | DeclKind::Class | DeclKind::Protocol => Some(parent),
            DeclKind::Extension => self.extended_nominal(parent),
            DeclKind::Variable(_) | DeclKind::Subscript(_) => self.owner(parent),
            _ => None,
        }
    }

    /// What the caller gets of a thrown type, which an opened existential may hide from it.
    pub fn as_caught(&self, thrown: Type) -> Type {
        if thrown.has_opened() { self.any_error() } else { thrown }
    }

    /// Whether it is declared in the body of a protocol.
    pub fn is_requirement(&self, member: DeclId) -> bool {
        self.decl(member).parent.is_some_and(|parent| self.decl(parent).is_protocol())
    }

    /// Whether its declaration lets a subclass override it.
    pub fn is_overridable(&self, member: DeclId) -> bool {
        let decl = self.decl(member);
        let in_open_class = decl
            .parent
            .map(|parent| self.decl(parent))
            .is_some_and(|parent| parent.is_class() && !parent.is_final);
        in_open_class && !decl.is_final && !decl.storage().is_some_and(|storage| storage.is_let)
    }

    /// A struct, enum or class applied to its own parameters.
    pub fn declared_type(&self, nominal: DeclId) -> Type {
        Type::nominal(nominal, self.signature(nominal).identity())
    }

    pub fn superclass(&self, class: Type, environment: Environment) -> Option<Type> {
        let (decl, args) = class.as_nominal().filter(|(decl, _)| self.decl(*decl).is_class())?;
        Some(self.substitute(self.superclass_of_decl(decl)?, args, environment))
    }

    /// `class` itself, then each superclass.
    pub fn ancestors(&self, class: Type, environment: Environment) -> impl Iterator<Item = Type> {
        std::iter::successors(Some(class), move |&class| self.superclass(class, environment))
    }

    /// Substitutes arguments that have no parameters, and reveals opaque types.
    pub fn instantiate(&self, ty: Type, args: &[Type]) -> Type {
        if ty.is_concrete() {
            return ty;
        }
        let substituted = self.substitute(ty, args, None);
        if substituted.has_opaque() { self.reveal(substituted) } else { substituted }
    }

    /// What the memory of a stored variable holds: an optional if it is lazy, a reference if weak or unowned.
    pub fn stored_type(&self, variable: DeclId) -> Type {
        let strong = self.value_type(variable);
        match self.decl(variable).storage() {
            Some(storage) if storage.is_lazy => self.optional(strong),
            Some(storage) if storage.reference != Reference::Strong => {
                Type::new(TypeKind::Reference { kind: storage.reference, strong })
            }
            _ => strong,
        }
    }

    /// The associated values of a case as one value: a labelled tuple where there are several.
    pub fn payload_type(&self, case: DeclId) -> Option<Type> {
        let DeclKind::EnumCase { has_payload: true, .. } = self.decl(case).kind else { return None };
        let params = &self.callable(case).params;
        Some(Type::tuple(
            params.iter().map(|param| TupleElement { label: param.label, ty: param.passing.ty }),
        ))
    }

    /// What a value of an enum holds in the case at `index`: the payload, in a box if it is indirect.
    pub fn stored_payload(&self, enumeration: Type, index: u32, environment: Environment) -> Option<Type> {
        let (decl, args) = enumeration.as_nominal()?;
        let case = *self.enum_cases(decl).get(index as usize)?;
        let payload = self.stored_form(self.payload_type(case)?, args, environment);
        let is_indirect = matches!(self.decl(case).kind, DeclKind::EnumCase { is_indirect: true, .. });
        Some(if is_indirect { payload.boxed() } else { payload })
    }

    /// A [stored payload](Self::stored_payload) as reflection sees it: a single value with a label is a tuple of one.
    pub fn reflected_payload(&self, enumeration: Type, index: u32, environment: Environment) -> Option<Type> {
        let stored = self.stored_payload(enumeration, index, environment)?;
        let case = self.enum_cases(enumeration.as_nominal()?.0)[index as usize];
        let [label @ Some(_)] = self.decl(case).labels[..] else { return Some(stored) };
        let tuple = |ty| Type::new(TypeKind::Tuple(vec![TupleElement { label, ty }]));
        Some(if let TypeKind::Box(content) = *stored.kind() { tuple(content).boxed() } else { tuple(stored) })
    }

    /// The stored types of a tuple's elements, or of a struct's or class's own properties.
    pub fn field_types(&self, ty: Type, environment: Environment) -> Types {
        match ty.kind() {
            TypeKind::Tuple(elements) => elements.iter().map(|element| element.ty).collect(),
            TypeKind::Nominal { decl, args } => {
                let stored = |&field: &DeclId| self.stored_form(self.stored_type(field), args, environment);
                self.stored_properties(*decl).iter().map(stored).collect()
            }
            _ => Types::new(),
        }
    }

    /// Outside generic code opaque types are revealed, as layout needs.
    fn stored_form(&self, ty: Type, args: &[Type], environment: Environment) -> Type {
        let substituted = self.substitute(ty, args, environment);
        if substituted.has_opaque() && !substituted.has_param() {
            self.reveal(substituted)
        } else {
            substituted
        }
    }
}
