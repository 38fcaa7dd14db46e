//! Types and declarations as text.

use apus_source::Name;

use crate::{
    AccessorKind, BodyOwner, Convention, DeclId, DeclKind, Existential, FunctionType, Program, Reference,
    Type, TypeKind,
};

#[derive(Clone, Copy, PartialEq)]
enum Style {
    /// As a programmer writes it: `[Int]?`, `any P`.
    Source,
    /// As `print` shows a type: `Optional<Array<Int>>`, `P`.
    Plain,
    /// As `debugPrint` does: `Swift.Array<main.Outer.Inner>`.
    Qualified,
}

impl dyn Program + '_ {
    /// For diagnostics and SIL.
    pub fn describe(&self, ty: Type) -> String {
        self.type_text(ty, Style::Source)
    }

    /// The name that a running program prints.
    pub fn runtime_name(&self, ty: Type, is_qualified: bool) -> String {
        self.type_text(ty, if is_qualified { Style::Qualified } else { Style::Plain })
    }

    /// The name with its argument labels: `insert(_:at:)`.
    pub fn full_name(&self, decl: DeclId) -> String {
        let decl = self.decl(decl);
        match decl.kind {
            DeclKind::Function
            | DeclKind::Initializer(_)
            | DeclKind::Subscript(_)
            | DeclKind::EnumCase { has_payload: true, .. } => {
                let labels =
                    decl.labels.iter().map(|label| format!("{}:", label.map_or("_", |name| name.as_str())));
                format!("{}({})", decl.name, labels.collect::<String>())
            }
            _ => decl.name.to_string(),
        }
    }

    /// The full name after those of the types that it is in: `Array.insert(_:at:)`, `Point.x.get`.
    pub fn member_name(&self, id: DeclId) -> String {
        let decl = self.decl(id);
        match (&decl.kind, decl.parent, self.owner(id)) {
            (DeclKind::Accessor(kind), Some(storage), _) => {
                format!("{}.{}", self.member_name(storage), accessor_name(*kind))
            }
            (_, _, Some(owner)) => format!("{}.{}", self.member_name(owner), self.full_name(id)),
            _ => self.full_name(id),
        }
    }

    /// The name of the function that holds the body.
    pub fn body_name(&self, owner: BodyOwner) -> String {
        match owner {
            BodyOwner::Main => "main".to_owned(),
            BodyOwner::Decl(decl) => self.member_name(decl),
            BodyOwner::InitialValue(variable) => format!("{}.initial", self.member_name(variable)),
            BodyOwner::DefaultArgument(decl, position) => {
                format!("{}.default{position}", self.member_name(decl))
            }
        }
    }

    fn type_text(&self, ty: Type, style: Style) -> String {
        let text = |ty: &Type| self.type_text(*ty, style);
        match ty.kind() {
            TypeKind::Nominal { decl, args } => {
                self.sugared_text(ty, style).unwrap_or_else(|| self.nominal_text(*decl, args, style))
            }
            TypeKind::Tuple(elements) => {
                let elements = elements.iter().map(|element| match element.label {
                    Some(label) => format!("{label}: {}", text(&element.ty)),
                    None => text(&element.ty),
                });
                format!("({})", join(elements, ", "))
            }
            TypeKind::Function(function) => self.function_text(function, style),
            TypeKind::Metatype(instance) if style != Style::Source && instance.as_existential().is_some() => {
                format!("{}.Protocol", self.operand_text(*instance, style))
            }
            TypeKind::Metatype(instance) => format!("{}.Type", self.operand_text(*instance, style)),
            TypeKind::Existential(existential) => self.existential_text(existential, style),
            TypeKind::ExistentialMetatype(instance) => format!("{}.Type", text(instance)),
            TypeKind::Param { name, .. } => name.to_string(),
            TypeKind::Member { base, name } => format!("{}.{name}", self.operand_text(*base, style)),
            TypeKind::Opaque { decl, .. } => format!("some result of {}", self.full_name(*decl)),
            TypeKind::Opened { existential, .. } => format!("opened {}", text(existential)),
            TypeKind::DynamicSelf(_) => "Self".to_owned(),
            TypeKind::Pack(types) => format!("Pack{{{}}}", join(types.iter().map(text), ", ")),
            TypeKind::PackExpansion { pattern, .. } => format!("repeat {}", text(pattern)),
            TypeKind::Integer(value) => value.to_string(),
            TypeKind::Box(content) => format!("@box {}", text(content)),
            TypeKind::Reference { kind: Reference::Weak, strong } => format!("@weak {}", text(strong)),
            TypeKind::Reference { kind: Reference::Unowned, strong } => format!("@unowned {}", text(strong)),
            TypeKind::Reference { strong, .. } => format!("@unmanaged {}", text(strong)),
            TypeKind::Token => "@token".to_owned(),
            TypeKind::Variable(_) | TypeKind::Error => "_".to_owned(),
        }
    }

    /// In parentheses where a suffix would otherwise bind to a part of it.
    fn operand_text(&self, ty: Type, style: Style) -> String {
        let text = self.type_text(ty, style);
        let is_loose = match ty.kind() {
            TypeKind::Function(_) | TypeKind::Opaque { .. } | TypeKind::Opened { .. } => true,
            TypeKind::Existential(_) | TypeKind::ExistentialMetatype(_) => text.contains(' '),
            _ => false,
        };
        if is_loose { format!("({text})") } else { text }
    }

    fn sugared_text(&self, ty: Type, style: Style) -> Option<String> {
        if style != Style::Source {
            None
        } else if let Some(wrapped) = self.wrapped_type(ty) {
            Some(format!("{}?", self.operand_text(wrapped, style)))
        } else if let Some(&[element]) = self.library_args(ty, "Array") {
            Some(format!("[{}]", self.describe(element)))
        } else if let Some(&[key, value]) = self.library_args(ty, "Dictionary") {
            Some(format!("[{}: {}]", self.describe(key), self.describe(value)))
        } else {
            None
        }
    }

    fn nominal_text(&self, nominal: DeclId, args: &[Type], style: Style) -> String {
        let decl = self.decl(nominal);
        let outer_count = decl.parent.map_or(0, |parent| self.signature(parent).params.len()).min(args.len());
        let (outer_args, own_args) = args.split_at(outer_count);
        let mut text = match (self.owner(nominal), style) {
            (_, Style::Plain) | (None, Style::Source) => String::new(),
            (Some(outer), Style::Qualified) if self.decl(outer).module != decl.module => {
                format!(
                    "(extension in {}):{}.",
                    self.module(decl.module).name,
                    self.nominal_text(outer, outer_args, style)
                )
            }
            (Some(outer), _) => self.nominal_text(outer, outer_args, style) + ".",
            (None, _) => format!("{}.", self.module(decl.module).name),
        };
        text += &decl.name;
        if !own_args.is_empty() {
            text += &format!("<{}>", join(own_args.iter().map(|arg| self.type_text(*arg, style)), ", "));
        }
        text
    }

    fn function_text(&self, function: &FunctionType, style: Style) -> String {
        let params = function.params.iter().map(|param| match self.library_args(param.ty, "Array") {
            Some(&[element]) if param.is_variadic => format!("{}...", self.type_text(element, style)),
            _ if param.convention == Convention::Inout => {
                format!("inout {}", self.type_text(param.ty, style))
            }
            _ => self.type_text(param.ty, style),
        });
        let throws = match function.throws {
            None => String::new(),
            Some(thrown) if thrown == self.any_error() => " throws".to_owned(),
            Some(thrown) => format!(" throws({})", self.type_text(thrown, style)),
        };
        let asynchronous = if function.is_async { " async" } else { "" };
        let convention = if function.is_c {
            "@convention(c) "
        } else if function.is_sendable {
            "@Sendable "
        } else {
            ""
        };
        let actor = match function.isolation {
            crate::Isolation::GlobalActor(actor) => format!("@{} ", self.type_text(actor, style)),
            _ => String::new(),
        };
        format!(
            "{actor}{convention}({}){asynchronous}{throws} -> {}",
            join(params, ", "),
            self.type_text(function.result, style)
        )
    }

    fn existential_text(&self, existential: &Existential, style: Style) -> String {
        let superclass = existential.superclass.map(|class| self.type_text(class, style));
        let protocols = existential.protocols.iter().map(|&protocol| self.nominal_text(protocol, &[], style));
        let mut text = join(superclass.into_iter().chain(protocols), " & ");
        if !existential.constraints.is_empty() {
            let constraint = |(name, ty): &(Name, Type)| match style {
                Style::Source => self.describe(*ty),
                _ => format!("Self.{text}.{name} == {}", self.type_text(*ty, style)),
            };
            let constraints: Vec<String> = existential.constraints.iter().map(constraint).collect();
            text += &format!("<{}>", constraints.join(", "));
        }
        match (text.is_empty(), existential.is_class_bound) {
            (true, false) => "Any".to_owned(),
            (true, true) if style == Style::Qualified => "Swift.AnyObject".to_owned(),
            (true, true) => "AnyObject".to_owned(),
            (false, _) if style == Style::Source || !existential.constraints.is_empty() => {
                format!("any {text}")
            }
            (false, _) => text,
        }
    }
}

fn join(parts: impl Iterator<Item = String>, separator: &str) -> String {
    parts.collect::<Vec<String>>().join(separator)
}

fn accessor_name(kind: AccessorKind) -> &'static str {
    match kind {
        AccessorKind::Get => "get",
        AccessorKind::Set => "set",
        AccessorKind::Read => "read",
        AccessorKind::Modify => "modify",
        AccessorKind::WillSet => "willSet",
        AccessorKind::DidSet => "didSet",
        AccessorKind::Address => "unsafeAddress",
        AccessorKind::MutableAddress => "unsafeMutableAddress",
        AccessorKind::Init => "init",
    }
}
