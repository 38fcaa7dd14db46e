//! Finds the tests of XCTest and Testing. Top-level code that imports `_TestSupport` starts by registering them.
//!
//! Each `@Test` function and each XCTest class gets a function beside it that does the registering, so that
//! private tests are in reach and the arguments of `@Test` mean what they would there.

use apus_source::Name;
use apus_syntax::{Argument, AttributeArguments, ExprKind as Written};
use apus_types::tree::{Body, Dispatch, Expr, ExprKind, Stmt, StmtKind, Use};
use apus_types::{Access, DeclId, DeclKind, Program, Type};
use indexmap::IndexSet;

use super::{Draft, quoted};
use crate::{Checker, Scope};

impl Checker<'_> {
    pub(crate) fn register_tests(&self, main: &mut Body) {
        if !self
            .main_scope()
            .is_some_and(|scope| self.tree(scope.file).imports().any(|it| it.name == "_TestSupport"))
        {
            return;
        }
        let mut registrars = Vec::new();
        for module in self.module_ids().filter(|&module| !self.module(module).is_library) {
            self.for_each_decl(module, &mut |decl| {
                if !self.decl(decl).is_local {
                    registrars.extend(self.testing_registrar(decl).or_else(|| self.xctest_registrar(decl)));
                }
            });
        }
        let span = main.closures[Body::ROOT].span;
        let mut add = |kind, ty| main.exprs.push(Expr { kind, ty, span });
        let call = |decl: DeclId| {
            let receiver =
                self.callable(decl).receiver.map(|(metatype, _)| add(ExprKind::Metatype, metatype));
            let (generic_args, arguments, opened) = Default::default();
            let call = Use {
                decl,
                generic_args,
                receiver,
                arguments,
                dispatch: Dispatch::Ordinary,
                opened,
                can_throw: false,
            };
            Stmt { kind: StmtKind::Expr(add(ExprKind::Call(Box::new(call)), Type::void())), span }
        };
        let calls: Vec<Stmt> = registrars.into_iter().map(call).collect();
        main.closures[Body::ROOT].block.splice(..0, calls);
    }

    /// Whether the attribute is one of Testing's macros.
    pub(crate) fn is_testing_attribute(&self, scope: Scope, name: Name) -> bool {
        (name == "Test" || name == "Suite") && self.lookup_module(scope, Name::from("Testing")).is_some()
    }

    fn testing_registrar(&self, test: DeclId) -> Option<DeclId> {
        let (decl, scope, owner) = (self.decl(test), self.entry(test).outer, self.program().owner(test));
        if !self.has_attribute(test, "Test") || !self.is_testing_attribute(scope, Name::from("Test")) {
            return None;
        }
        if !matches!(decl.kind, DeclKind::Function) || !self.params(test).all.is_empty() {
            self.error(
                decl.span,
                "'@Test' applies only to a function that is not generic, nor in a generic type",
            );
            return None;
        }
        let (mut traits, collections) = self.attribute_arguments(test, "Test");
        for suite in std::iter::successors(owner, |&it| self.program().owner(it)) {
            traits.extend(self.attribute_arguments(suite, "Suite").0);
        }
        let mut draft = Draft::default();
        let (mut parameters, mut passed) = (Vec::new(), Vec::new());
        for (index, param) in self.callable(test).params.iter().enumerate() {
            parameters.push(format!("a{index}: {}", draft.name_type(param.passing.ty)));
            passed.push(format!(
                "{}a{index}",
                param.label.map_or_else(String::new, |label| format!("{}: ", quoted(label)))
            ));
        }
        let call = format!("{}({})", quoted(decl.name), passed.join(", "));
        let body = match owner {
            Some(suite) if !decl.is_static => {
                format!("var suite = try {}()\n_ = try suite.{call}", draft.name_type(self.self_type(suite)))
            }
            _ => format!("_ = try {call}"),
        };
        let arguments = if collections.is_empty() {
            String::new()
        } else {
            format!(", arguments: try {}", collections.join(", try "))
        };
        let suite = owner.map_or_else(|| self.module(decl.module).name.to_string(), |it| self.suite_name(it));
        draft.text = format!(
            "{}func _registerTest{}() {{\nTesting._registerTest(suite: \"{}\", name: \"{}\", traits: [{}]{arguments}) {{ ({}) throws -> Void in\n{body}\n}}\n}}",
            if owner.is_some() { "static " } else { "" },
            decl.span.start,
            suite.escape_default(),
            self.program().full_name(test).escape_default(),
            traits.join(", "),
            parameters.join(", "),
        );
        self.synthesize_at(scope, decl.span, draft).pop()
    }

    /// The text of the traits in an attribute, and that of what follows `arguments:`.
    fn attribute_arguments(&self, decl: DeclId, name: &str) -> (Vec<&str>, Vec<&str>) {
        let tree = self.tree(self.entry(decl).outer.file);
        let arguments = match self.item(decl).and_then(|item| item.attribute(name)).map(|it| &it.arguments) {
            Some(AttributeArguments::Custom { arguments: Some(arguments), .. }) => &arguments[..],
            _ => &[],
        };
        let (traits, collections) =
            arguments.split_at(arguments.iter().take_while(|it| it.label.is_none()).count());
        let is_trait = |it: &&Argument| !matches!(tree[it.value].kind, Written::String(_));
        let text = |it: &Argument| self.sources().text(tree[it.value].span);
        (traits.iter().filter(is_trait).map(text).collect(), collections.iter().map(text).collect())
    }

    fn xctest_registrar(&self, class: DeclId) -> Option<DeclId> {
        let is_test_case = |it: DeclId| self.decl(it).name == "XCTestCase" && self.program().is_library(it);
        if !self.class_chain(class).any(is_test_case) || !self.params(class).all.is_empty() {
            return None;
        }
        let is_test = |&&method: &&DeclId| {
            let decl = self.decl(method);
            matches!(decl.kind, DeclKind::Function)
                && decl.name.starts_with("test")
                && decl.labels.is_empty()
                && !decl.is_static
                && decl.access > Access::FilePrivate
                && self.callable(method).result.is_void()
        };
        let contexts =
            self.class_chain(class).take_while(|&it| !is_test_case(it)).flat_map(|it| self.contexts_of(it));
        let methods = contexts.flat_map(|context| &self.value_members(context).all).filter(is_test);
        let mut names: IndexSet<Name> = methods.map(|&method| self.decl(method).name).collect();
        names.sort();
        let mut draft = Draft::default();
        let (ty, suite, span) =
            (draft.name_type(self.self_type(class)), self.suite_name(class), self.decl(class).span);
        let register = |name: Name| {
            let (suite, text) = (suite.escape_default(), name.escape_default());
            format!(
                "_registerXCTest({ty}.self, suite: \"{suite}\", name: \"{text}\") {{ (test: {ty}) throws -> Void in try test.{}() }}\n",
                quoted(name)
            )
        };
        draft.text = format!(
            "func _registerTests{}() {{\n{}}}",
            span.start,
            names.into_iter().map(register).collect::<String>()
        );
        self.synthesize_at(Scope::of_file(span.file), span, draft).pop()
    }

    fn suite_name(&self, suite: DeclId) -> String {
        self.program().runtime_name(self.self_type(suite), true)
    }
}
