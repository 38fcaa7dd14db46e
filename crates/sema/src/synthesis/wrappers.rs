//! Turns a property with wrappers into the properties that implement it.
//!
//! ```swift
//! @Clamped(1...5) var level = 3
//! // becomes
//! private var _level = Clamped(wrappedValue: 3, 1...5)
//! var level: _ { get { _level.wrappedValue } set { _level.wrappedValue = newValue } }
//! var $level: _ { get { _level.projectedValue } }
//! ```
//!
//! The types written `_` are worked out from that of the storage.

use apus_source::Name;
use apus_syntax::{
    self as syntax, Attribute, AttributeArguments, Item, ItemId, ItemKind, ModifierKind, PatternKind,
    TypeExprId, VariableBinding,
};
use apus_types::{DeclId, FunctionParam, Program, Type, TypeKind};
use rustc_hash::FxHashMap;

use super::quoted;
use crate::decls::Site;
use crate::generics::match_types;
use crate::resolve::wants_old_value;
use crate::{Checker, Scope};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    Storage,
    Value,
    Projection,
    /// A static function value that makes the storage from a value.
    Maker,
}

#[derive(Clone, Copy)]
pub(super) struct Wrapped {
    /// Where the property is written.
    pub scope: Scope,
    pub item: ItemId,
    pub storage: DeclId,
    pub value: DeclId,
}

/// One wrapper attribute.
pub(super) struct Wrapper<'t> {
    nominal: DeclId,
    ty: TypeExprId,
    pub arguments: Option<&'t [syntax::Argument]>,
}

impl Checker<'_> {
    /// None unless the item is a property with a wrapper.
    pub(crate) fn declare_wrapped(&self, site: Site, id: ItemId) -> Option<Vec<DeclId>> {
        let (scope, tree) = (site.scope, self.tree(site.scope.file));
        let (item, binding) = self.wrappable_binding(scope, id)?;
        let wrappers = self.wrappers(scope, &item.attributes);
        let (context, outermost) = (scope.decl?, wrappers.first()?);
        let PatternKind::Binding { name, .. } = tree[binding.pattern].kind else { return None };
        let is_static = item.has_modifier(ModifierKind::Static);
        let keyword = if is_static { "static var" } else { "var" };
        let storage = format!("self.{}", quoted(Name::from(&format!("_{}", name.name))));
        let access = self.access_text(item);
        let is_in_value = !is_static && !self.has_reference_self(context);

        let mut text = format!(
            "private {keyword} `_{}`{}\n",
            name.name,
            self.storage_initializer(scope, binding, &wrappers)
        );
        let members: Option<Vec<DeclId>> =
            wrappers.iter().map(|it| self.wrapper_member(it.nominal, "wrappedValue")).collect();
        let class = self.context_nominal(context).filter(|&it| !is_static && self.decl(it).is_class());
        // A wrapper in a class may ask for the object, and for key paths to the property and its storage.
        let reach = |label: &str, property: &str, member: &str| {
            let takes_object = |&it: &DeclId| {
                self.decl(it).labels
                    == ["_enclosingInstance", label, "storage"].map(|label| Some(Name::from(label)))
            };
            match class.filter(|_| {
                self.written_values(outermost.nominal, Name::from("subscript")).iter().any(takes_object)
            }) {
                Some(class) => {
                    let (root, name) = (quoted(self.decl(class).name), name.name);
                    format!(
                        "Swift.type(of: {storage})[_enclosingInstance: self, {label}: \\{root}.`{property}{name}`, storage: \\{root}.`_{name}`]"
                    )
                }
                None => format!("{storage}.{member}"),
            }
        };
        let path = reach("wrapped", "", "wrappedValue") + &".wrappedValue".repeat(wrappers.len() - 1);
        let accessors = self.forwarding_accessors(scope, &path, &members?, &binding.accessors, is_in_value);
        text += &format!("{access}{keyword} {}: _ {{\n{accessors}}}\n", quoted(name.name));
        if let Some(projection) = self.wrapper_member(outermost.nominal, "projectedValue") {
            let accessors = self.forwarding_accessors(
                scope,
                &reach("projected", "$", "projectedValue"),
                &[projection],
                &[],
                is_in_value,
            );
            text += &format!("{access}{keyword} `${}`: _ {{\n{accessors}}}\n", name.name);
        }
        self.note_wrapped(scope, id, self.synthesize_members(context, name.span, text))
    }

    /// `@TaskLocal` is the one wrapper that a global may have. Nothing can be looked up this early.
    pub(crate) fn declare_global_task_local(&self, site: Site, id: ItemId) -> Option<Vec<DeclId>> {
        let (scope, tree) = (site.scope, self.tree(site.scope.file));
        let (item, binding) = self.wrappable_binding(scope, id).filter(|_| scope.decl.is_none())?;
        item.attribute("TaskLocal")?;
        let PatternKind::Binding { name: ident, .. } = tree[binding.pattern].kind else { return None };
        let value = binding.initializer.map_or("nil", |value| self.sources().text(tree[value].span));
        let (name, access) = (ident.name, self.access_text(item));
        let text = format!(
            "private let `_{name}` = TaskLocal(wrappedValue: {value})
            {access}var `{name}`: _ {{ `_{name}`.wrappedValue }}
            {access}var `${name}`: _ {{ `_{name}`.projectedValue }}"
        );
        self.note_wrapped(scope, id, self.synthesize_at(scope, ident.span, text.into()))
    }

    fn access_text(&self, item: &Item) -> String {
        let modifiers = item.modifiers.iter();
        let access =
            modifiers.filter(|it| matches!(it.kind, ModifierKind::Access(_) | ModifierKind::SetterAccess(_)));
        access.map(|modifier| format!("{} ", self.sources().text(modifier.span))).collect()
    }

    /// `decls` are the storage, the value, and the projection if there is one.
    fn note_wrapped(&self, scope: Scope, item: ItemId, decls: Vec<DeclId>) -> Option<Vec<DeclId>> {
        let wrapped = Wrapped { scope, item, storage: *decls.first()?, value: *decls.get(1)? };
        for (&decl, role) in decls.iter().zip([Role::Storage, Role::Value, Role::Projection]) {
            self.synthesis.wrapped.set(decl, (role, wrapped));
        }
        Some(decls)
    }

    /// The item as it is written, for one of the properties that a wrapped one turns into.
    pub(crate) fn wrapped_item(&self, property: DeclId) -> Option<(Scope, &Item)> {
        let (_, wrapped) = self.synthesis.wrapped.get(property).filter(|(role, _)| *role != Role::Maker)?;
        Some((wrapped.scope, &self.tree(wrapped.scope.file)[wrapped.item]))
    }

    /// A `var` with attributes, one binding, and at most observers.
    pub(super) fn wrappable_binding(&self, scope: Scope, id: ItemId) -> Option<(&Item, &VariableBinding)> {
        let item = &self.tree(scope.file)[id];
        let ItemKind::Variable { is_mutable: true, bindings } = &item.kind else { return None };
        let [binding] = &bindings[..] else { return None };
        let is_observer = |it: &syntax::Accessor| {
            matches!(it.kind, syntax::AccessorKind::WillSet | syntax::AccessorKind::DidSet)
        };
        (!item.attributes.is_empty() && binding.accessors.iter().all(is_observer)).then_some((item, binding))
    }

    /// Outermost first.
    pub(super) fn wrappers<'t>(&self, scope: Scope, attributes: &'t [Attribute]) -> Vec<Wrapper<'t>> {
        let wrapper = |attribute: &'t Attribute| {
            let AttributeArguments::Custom { ty, arguments } = &attribute.arguments else { return None };
            let nominal = self
                .attribute_nominal(scope, attribute)
                .filter(|&it| self.has_attribute(it, "propertyWrapper"))?;
            Some(Wrapper { nominal, ty: *ty, arguments: arguments.as_deref() })
        };
        attributes.iter().filter_map(wrapper).collect()
    }

    pub(crate) fn wrapper_member(&self, wrapper: DeclId, name: &str) -> Option<DeclId> {
        self.class_chain(wrapper)
            .find_map(|class| self.written_values(class, Name::from(name)).first().copied())
    }

    /// What follows the name of the storage: its initial value, or else a type to be worked out.
    fn storage_initializer(&self, scope: Scope, binding: &VariableBinding, wrappers: &[Wrapper]) -> String {
        let (tree, outermost) = (self.tree(scope.file), &wrappers[0]);
        // The value need not have the property's type, which is enough to settle one generic parameter.
        let is_settled = wrappers.iter().all(|it| self.params(it.nominal).written.len() <= 1);
        let annotated = |value: &str| match binding.ty.filter(|_| !is_settled) {
            Some(ty) => format!("({value}) as {}", self.sources().text(tree[ty].span)),
            None => value.to_owned(),
        };
        let starts_as_nil =
            binding.ty.is_some_and(|ty| matches!(tree[ty].kind, syntax::TypeExprKind::Optional(_)));
        let value = match binding.initializer {
            Some(value) => {
                self.wrapping_call(scope, wrappers, annotated(self.sources().text(tree[value].span)))
            }
            None if self.stands_alone(outermost) => format!(
                "{}({})",
                self.sources().text(tree[outermost.ty].span),
                self.argument_text(scope, outermost)
            ),
            None if starts_as_nil
                && self
                    .wrapper_initializers(outermost.nominal)
                    .into_iter()
                    .any(|it| self.takes_wrapped_value(it)) =>
            {
                self.wrapping_call(scope, wrappers, annotated("nil"))
            }
            None => return ": _".to_owned(),
        };
        format!(" = {value}")
    }

    /// Whether the attribute alone can make the wrapper.
    fn stands_alone(&self, wrapper: &Wrapper) -> bool {
        let has_initializer = |is_wanted: &dyn Fn(DeclId) -> bool| {
            self.wrapper_initializers(wrapper.nominal).into_iter().any(is_wanted)
        };
        match wrapper.arguments {
            Some(arguments) => {
                arguments.first().and_then(|it| it.label).is_some_and(|label| label.name == "wrappedValue")
                    || has_initializer(&|it| !self.takes_wrapped_value(it))
            }
            None => has_initializer(&|it| {
                self.parameter_syntax(it).iter().filter(|it| it.default.is_some()).count()
                    == self.decl(it).labels.len()
                    && self.decl(it).parent.is_some_and(|parent| !self.is_extension(parent))
            }),
        }
    }

    /// Whether a local with these attributes and no initial value gets its wrapper from an assignment.
    pub(crate) fn wrapper_awaits_value(&self, scope: Scope, attributes: &[Attribute]) -> bool {
        let wrappers = self.wrappers(scope, attributes);
        wrappers.first().is_some_and(|it| it.arguments.is_none() && !self.stands_alone(it))
    }

    fn wrapper_initializers(&self, wrapper: DeclId) -> Vec<DeclId> {
        self.inheritable_members(wrapper, Name::from("init"))
    }

    fn takes_wrapped_value(&self, initializer: DeclId) -> bool {
        self.decl(initializer).labels.contains(&Some(Name::from("wrappedValue")))
    }

    /// `Outer(wrappedValue: Inner(wrappedValue: value, arguments), arguments)`
    pub(super) fn wrapping_call(&self, scope: Scope, wrappers: &[Wrapper], value: String) -> String {
        wrappers.iter().rfold(value, |value, wrapper| {
            let (ty, arguments) =
                (self.tree(scope.file)[wrapper.ty].span, self.argument_text(scope, wrapper));
            let separator = if arguments.is_empty() { "" } else { ", " };
            format!("{}(wrappedValue: {value}{separator}{arguments})", self.sources().text(ty))
        })
    }

    fn argument_text(&self, scope: Scope, wrapper: &Wrapper) -> String {
        let text = |argument: &syntax::Argument| {
            let label = argument.label.map_or_else(String::new, |label| format!("{}: ", quoted(label.name)));
            label + self.sources().text(self.tree(scope.file)[argument.value].span)
        };
        wrapper.arguments.unwrap_or_default().iter().map(text).collect::<Vec<String>>().join(", ")
    }

    /// Accessors for `path`, which ends in `members`. Observers become local functions of the setter.
    fn forwarding_accessors(
        &self,
        scope: Scope,
        path: &str,
        members: &[DeclId],
        observers: &[syntax::Accessor],
        is_in_value: bool,
    ) -> String {
        let storages: Vec<_> = members.iter().filter_map(|&member| self.decl(member).storage()).collect();
        let reads_mutate = is_in_value && storages.first().is_some_and(|it| it.getter_mutates);
        let mut text = format!("{}get {{ {path} }}\n", if reads_mutate { "mutating " } else { "" });
        // A write reaches outwards only as long as each setter changes the wrapper that it belongs to.
        let changed =
            storages.iter().rev().position(|it| !it.setter_mutates).map_or(storages.len(), |it| it + 1);
        let can_set = |&member: &DeclId| {
            self.decl(member).storage().is_some_and(|it| it.is_settable)
                && self.is_setter_accessible(scope, member)
        };
        if !members.iter().rev().take(changed).all(can_set) {
            return text;
        }
        let (mut before, mut after) = (String::new(), String::new());
        for observer in observers {
            let body = observer.body.as_ref().map_or("{}", |body| self.sources().text(body.span));
            let name = |default: &str| observer.parameter.map_or(default.to_owned(), |it| quoted(it.name));
            if observer.kind == syntax::AccessorKind::WillSet {
                before += &format!(
                    "do {{\nlet {} = _new\nfunc _willSet() {body}\n_willSet()\n}}\n",
                    name("newValue")
                );
            } else {
                if wants_old_value(self.tree(scope.file), observer) {
                    before.insert_str(0, &format!("let {} = {path}\n", name("oldValue")));
                }
                after += &format!("func _didSet() {body}\n_didSet()\n");
            }
        }
        let writes_mutate = storages.iter().all(|it| it.setter_mutates) || !observers.is_empty();
        let modifier = if is_in_value && !writes_mutate { "nonmutating " } else { "" };
        text += &format!("{modifier}set(_new) {{\n{before}{path} = _new\n{after}}}\n");
        // A stored value changes in place, and a wrapper that holds a lock must see a change as one access.
        if observers.is_empty()
            && storages
                .iter()
                .any(|it| it.is_stored || it.accessor(apus_types::AccessorKind::Modify).is_some())
        {
            text += &format!("{modifier}_modify {{ yield &{path} }}\n");
        }
        text
    }

    /// The type of one of the properties that a wrapped one turns into, unless its initial value must tell.
    pub(crate) fn wrapper_property_type(&self, property: DeclId) -> Option<Type> {
        let &(role, wrapped) = self.synthesis.wrapped.get(property)?;
        let (item, binding) = self.wrappable_binding(wrapped.scope, wrapped.item)?;
        let wrappers = self.wrappers(wrapped.scope, &item.attributes);
        let annotation = || binding.ty.map(|ty| self.resolve_complete_type(wrapped.scope, ty));
        let member_type = |base: Type, name: &str| {
            let member = base.as_nominal().and_then(|(wrapper, _)| self.wrapper_member(wrapper, name));
            member.map_or_else(Type::error, |member| {
                self.substitute(
                    self.value_type(member),
                    &self.context_args(base, member, Some(property)),
                    Some(property),
                )
            })
        };
        let storage = || self.value_type(wrapped.storage);
        match role {
            Role::Storage => {
                let mut inside_out = wrappers.iter().rev();
                inside_out.try_fold(annotation(), |value, it| {
                    self.wrapper_type(wrapped.scope, it, value).map(Some)
                })?
            }
            Role::Value => annotation().or_else(|| {
                Some(wrappers.iter().fold(storage(), |base, _| member_type(base, "wrappedValue")))
            }),
            Role::Maker => Some(Type::function(
                vec![FunctionParam::plain(self.value_type(wrapped.value))],
                storage(),
                None,
            )),
            Role::Projection => Some(member_type(storage(), "projectedValue")),
        }
    }

    /// The wrapper that callers make for a parameter of type `value`: one without arguments that can also be
    /// made from a projected value.
    pub(crate) fn parameter_wrapper(
        &self,
        scope: Scope,
        parameter: &syntax::Parameter,
        value: Type,
    ) -> Option<Type> {
        let wrappers = self.wrappers(scope, &parameter.attributes);
        let [wrapper @ Wrapper { arguments: None, .. }] = &wrappers[..] else { return None };
        let takes_projection = |it: DeclId| self.decl(it).labels == [Some(Name::from("projectedValue"))];
        self.wrapper_initializers(wrapper.nominal).into_iter().find(|&it| takes_projection(it))?;
        self.wrapper_type(scope, wrapper, Some(value))
    }

    /// The wrapper as written, with omitted arguments taken from the type of the value that it wraps.
    fn wrapper_type(&self, scope: Scope, wrapper: &Wrapper, value: Option<Type>) -> Option<Type> {
        let mut holes = 0..;
        let mut hole = || Type::new(TypeKind::Variable(holes.next().unwrap_or_default()));
        let written = self.resolve_pattern_type(scope, wrapper.ty, &mut hole);
        let mut found: FxHashMap<Type, Type> = FxHashMap::default();
        if let Some(value) = value.filter(|_| written.has_variable()) {
            let member = self.wrapper_member(wrapper.nominal, "wrappedValue")?;
            let args = self.context_args(written, member, scope.decl);
            let wrapped = self.substitute(self.value_type(member), &args, scope.decl);
            match_types(wrapped, value, &mut |declared, actual| match declared.kind() {
                TypeKind::Variable(_) => Some(*found.entry(declared).or_insert(actual) == actual),
                _ => (declared.is_abstract() || declared.has_error()).then_some(true),
            });
        }
        Some(written.transform(&mut |part| found.get(&part).copied())).filter(|ty| !ty.has_variable())
    }

    /// The storage of a wrapped property and its `Role::Maker`, if the wrappers can be made from a value.
    pub(super) fn wrapper_maker(&self, property: DeclId) -> Option<(DeclId, DeclId)> {
        let &(_, wrapped) = self.synthesis.wrapped.get(property).filter(|(role, _)| *role == Role::Value)?;
        let compute = || {
            let wrappers =
                self.wrappers(wrapped.scope, &self.tree(wrapped.scope.file)[wrapped.item].attributes);
            if !wrappers.iter().all(|wrapper| self.can_wrap_value(wrapper)) {
                return None;
            }
            let call = self.wrapping_call(wrapped.scope, &wrappers, "$0".to_owned());
            let text = format!(
                "private static var `_wrap_{}`: _ {{ return {{ {call} }} }}",
                self.decl(property).name
            );
            let maker = self.synthesize_members(wrapped.scope.decl?, self.decl(property).span, text).pop()?;
            self.synthesis.wrapped.set(maker, (Role::Maker, wrapped));
            Some(maker)
        };
        Some((wrapped.storage, (*self.synthesis.wrapper_makers.get_or_compute(property, compute)?)?))
    }

    /// Such a wrapper may take the literal `nil` and no other value of its optional type.
    pub(super) fn has_initializer_for_nil(&self, wrapper: &Wrapper) -> bool {
        self.wrapper_initializers(wrapper.nominal).into_iter().any(|it| {
            let first = self.parameter_syntax(it).first().and_then(|parameter| parameter.ty);
            let named = first.and_then(|ty| self.named_type_decl(self.scope_of(it), ty, &[]));
            named.is_some_and(|named| self.is_standard(named, "_OptionalNilComparisonType"))
        })
    }

    pub(super) fn can_wrap_value(&self, wrapper: &Wrapper) -> bool {
        let needs_no_more =
            |it: DeclId| self.parameter_syntax(it).iter().filter(|it| it.default.is_none()).count() <= 1;
        let mut initializers = self.wrapper_initializers(wrapper.nominal).into_iter();
        initializers
            .any(|it| self.takes_wrapped_value(it) && (wrapper.arguments.is_some() || needs_no_more(it)))
    }
}
