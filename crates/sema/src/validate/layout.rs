//! Finds structs and enums that would contain themselves.

use apus_source::Diagnostic;
use apus_types::limits::{MOST_PARTS, oversized};
use apus_types::{DeclId, DeclKind, Environment, Program, Reference, Type, TypeKind};
use rustc_hash::FxHashSet;

use crate::Checker;

#[derive(Default)]
pub(crate) struct Finiteness {
    /// Types that are finite, or whose fault has been reported.
    settled: FxHashSet<Type>,
    path: FxHashSet<Type>,
    /// How many generic types and tuples have been met inside the current declaration.
    compounds: u32,
}

impl Finiteness {
    pub fn check(&mut self, checker: &Checker, decl: DeclId) {
        // Those that hold a type that is too large would each be reported too.
        if self.compounds > MOST_PARTS {
            return;
        }
        self.compounds = 0;
        self.check_storage(checker, decl);
        if checker.is_nominal(decl) || checker.is_extension(decl) {
            self.check_associated_types(checker, decl);
        }
    }

    fn check_storage(&mut self, checker: &Checker, nominal: DeclId) {
        let decl = checker.decl(nominal);
        let help = match decl.kind {
            DeclKind::Struct => "hold the inner value in a class or an array",
            DeclKind::Enum => "mark the enum or the case 'indirect'",
            _ => return,
        };
        if !self.is_finite(checker, checker.self_type(nominal), Some(nominal)) {
            let message = self.fault(&format!("'{}'", decl.name));
            checker.diagnostics().report(Diagnostic::error(decl.span, message).with_help(help));
        }
    }

    /// A generic type that stores a `T.Part` is finite by itself, but not if some type's `Part` leads back to it.
    fn check_associated_types(&mut self, checker: &Checker, context: DeclId) {
        let Some(nominal) = checker.context_nominal(context).filter(|&it| !checker.decl(it).is_protocol())
        else {
            return;
        };
        let stated = checker.own_conformances(nominal).iter().filter(|it| it.context == context);
        let members =
            stated.flat_map(|it| &checker.type_members(it.protocol).all).map(|&it| checker.decl(it));
        for member in members.filter(|it| matches!(it.kind, DeclKind::AssociatedType)) {
            if let Some(witness) =
                checker.type_witness(nominal, member.name).filter(|it| it.depth() > 0 || it.has_opaque())
                && !self.is_finite(checker, checker.reduce(witness, Some(context)), Some(context))
            {
                let (member, name) = (member.name, checker.decl(nominal).name);
                let message = self.fault(&format!("the '{member}' of '{name}'"));
                checker.error(checker.decl(context).span, message);
            }
        }
    }

    fn fault(&self, subject: &str) -> String {
        match self.compounds > MOST_PARTS {
            true => oversized(subject),
            false => format!("{subject} would have no end: it stores a value that contains itself"),
        }
    }

    /// A type that grows past the limits is taken to grow without end.
    fn is_finite(&mut self, checker: &Checker, ty: Type, environment: Environment) -> bool {
        if self.settled.contains(&ty) {
            return true;
        }
        self.compounds += u32::from(ty.depth() > 0);
        if ty.is_oversized() || self.compounds > MOST_PARTS || !self.path.insert(ty) {
            return false;
        }
        let parts = inline_parts(checker, ty, environment);
        let is_finite = parts.into_iter().all(|part| self.is_finite(checker, part, environment));
        self.path.remove(&ty);
        self.settled.insert(ty);
        is_finite
    }
}

/// The types of what a value holds in its own memory.
fn inline_parts(checker: &Checker, ty: Type, environment: Environment) -> Vec<Type> {
    match ty.kind() {
        TypeKind::Tuple(elements) => elements.iter().map(|element| element.ty).collect(),
        _ if ty.has_opaque() && ty.is_abstract() => {
            Vec::from_iter(Some(checker.reveal_opaque(ty)).filter(|&revealed| revealed != ty))
        }
        // A library type can hold a user's type only through its arguments.
        TypeKind::Nominal { decl, args } if args.is_empty() && checker.program().is_library(*decl) => {
            Vec::new()
        }
        TypeKind::Nominal { decl, args } if !checker.decl(*decl).is_class() => {
            let is_strong = |&&it: &&DeclId| {
                checker.decl(it).storage().is_some_and(|it| it.reference == Reference::Strong)
            };
            let is_direct = |&&it: &&DeclId| {
                matches!(checker.decl(it).kind, DeclKind::EnumCase { is_indirect: false, .. })
            };
            let properties =
                checker.stored_properties(*decl).iter().filter(is_strong).map(|&it| checker.value_type(it));
            let payloads = checker
                .enum_cases(*decl)
                .iter()
                .filter(is_direct)
                .filter_map(|&it| checker.program().payload_type(it));
            properties
                .chain(payloads)
                .map(|part| checker.reduce(checker.apply_args(part, args), environment))
                .collect()
        }
        _ => Vec::new(),
    }
}
