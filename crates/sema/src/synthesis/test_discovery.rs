//! Finds the tests of XCTest and Testing. Top-level code that imports `_TestSupport` starts by registering them.
//!
//! Each `@Test` function, `@Suite` and XCTest class gets a function beside it that does the registering, so that
//! private tests are in reach and the arguments of the attributes mean what they would there. The runner calls
//! tests on the main thread, and starts a task only for those that need one.

use std::collections::BTreeMap;

use apus_source::Name;
use apus_syntax::{Argument, AttributeArguments, ExprKind as Written};
use apus_types::tree::{Body, Expr, ExprKind, Stmt, StmtKind, Use};
use apus_types::{Access, DeclId, DeclKind, Program, Type};

use super::{Draft, quoted};
use crate::isolation::DeclIsolation;
use crate::{Checker, Scope};

/// The source text of the arguments of `@Test` or `@Suite`.
#[derive(Default)]
struct TestAttribute<'t> {
    title: Option<&'t str>,
    traits: Vec<&'t str>,
    /// What follows `arguments:`.
    collections: Vec<&'t str>,
}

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
                    registrars.extend(self.testing_registrar(decl));
                    registrars.extend(self.suite_registrar(decl));
                    registrars.extend(self.xctest_registrar(decl));
                }
            });
        }
        registrars.sort_by_key(|&it| (self.decl(it).span.file, self.decl(it).span.start));
        let span = main.closures[Body::ROOT].span;
        let mut add = |kind, ty| main.exprs.push(Expr { kind, ty, span });
        let call = |decl: DeclId| {
            let receiver =
                self.callable(decl).receiver.map(|(metatype, _)| add(ExprKind::Metatype, metatype));
            let call = Use::plain(decl, Default::default(), receiver);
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
        let attribute = self.test_attribute(test, "Test");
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
        let instance = owner.filter(|_| !decl.is_static);
        let members = instance.into_iter().flat_map(|suite| self.written_values(suite, Name::from("init")));
        let needs_task = members.chain([test]).any(|it| self.needs_task(it));
        let effects = if needs_task { "try await" } else { "try" };
        let mut body = match instance {
            Some(suite) => {
                let ty = draft.name_type(self.self_type(suite));
                format!("var suite = {effects} {ty}()\n_ = {effects} suite.{call}")
            }
            None => format!("_ = {effects} {call}"),
        };
        if needs_task {
            body = format!("try _awaitInTest {{ () async throws -> Swift.Void in\n{body}\n}}");
        }
        let evaluate = |text: &&str| match text.trim_start_matches("try ").starts_with("await ") {
            true => format!("try _awaitInTest {{ try {text} }}"),
            false => format!("try {text}"),
        };
        let collections: Vec<String> = attribute.collections.iter().map(evaluate).collect();
        draft.text = format!(
            "@MainActor {}func _registerTest{}() {{\nTesting._registerTest({}{}{}) {{ ({}) throws -> Swift.Void in\n{body}\n}}\n}}",
            if owner.is_some() { "static " } else { "" },
            decl.span.start,
            self.declaration_arguments(test, owner, &attribute)?,
            if collections.is_empty() { "" } else { ", arguments: " },
            collections.join(", "),
            parameters.join(", "),
        );
        self.synthesize_at(scope, decl.span, draft).pop()
    }

    fn suite_registrar(&self, suite: DeclId) -> Option<DeclId> {
        let span = self.decl(suite).span;
        if !self.has_attribute(suite, "Suite")
            || !self.is_testing_attribute(self.entry(suite).outer, Name::from("Suite"))
        {
            return None;
        }
        if self.nominal_syntax(suite).is_none()
            || self.decl(suite).is_protocol()
            || !self.params(suite).all.is_empty()
        {
            self.error(
                span,
                "'@Suite' applies only to a structure, class, actor or enumeration that is not generic",
            );
            return None;
        }
        let arguments =
            self.declaration_arguments(suite, Some(suite), &self.test_attribute(suite, "Suite"))?;
        let text = format!(
            "@MainActor static func _registerSuite{}() {{\nTesting._registerSuite({arguments})\n}}",
            span.start
        );
        self.synthesize_members(suite, span, text).pop()
    }

    /// Whether calling it from the main actor takes an `await`.
    fn needs_task(&self, decl: DeclId) -> bool {
        self.is_async(decl)
            || match self.isolation(decl) {
                DeclIsolation::Receiver | DeclIsolation::Parameter(_) => true,
                DeclIsolation::Global(actor) => actor != self.main_actor(),
                _ => false,
            }
    }

    /// The first arguments of the function that registers a test or a suite.
    fn declaration_arguments(
        &self,
        decl: DeclId,
        suite: Option<DeclId>,
        attribute: &TestAttribute,
    ) -> Option<String> {
        let (span, module) = (self.decl(decl).span, self.module(self.decl(decl).module).name);
        let (path, position) = self.sources().file_of(span)?.presumed_location(span.start);
        Some(format!(
            "_Declaration(suite: {}, name: {}, title: {}, fileID: {}, path: {}, line: {}, column: {}), traits: try [{}]",
            literal(&suite.map_or_else(|| module.to_string(), |it| self.suite_name(it))),
            if suite == Some(decl) { "nil".to_owned() } else { literal(&self.program().full_name(decl)) },
            attribute.title.unwrap_or("nil"),
            literal(&format!("{module}/{}", path.rsplit('/').next()?)),
            literal(path),
            position.line,
            position.column,
            attribute.traits.join(", "),
        ))
    }

    fn test_attribute(&self, decl: DeclId, name: &str) -> TestAttribute<'_> {
        let tree = self.tree(self.entry(decl).outer.file);
        let arguments: &[Argument] =
            match self.item(decl).and_then(|item| item.attribute(name)).map(|it| &it.arguments) {
                Some(AttributeArguments::Custom { arguments: Some(arguments), .. }) => arguments,
                _ => &[],
            };
        let mut attribute = TestAttribute::default();
        for (position, argument) in arguments.iter().enumerate() {
            let text = self.sources().text(tree[argument.value].span);
            if argument.label.is_some() || !attribute.collections.is_empty() {
                attribute.collections.push(text);
            } else if position == 0 && matches!(tree[argument.value].kind, Written::String(_) | Written::Nil)
            {
                attribute.title = Some(text);
            } else {
                attribute.traits.push(text);
            }
        }
        if self.decl(decl).attributes.is_unavailable {
            attribute.traits.push(".disabled(\"it is unavailable\")");
        }
        attribute
    }

    fn xctest_registrar(&self, class: DeclId) -> Option<DeclId> {
        let is_test_case = |it: DeclId| self.decl(it).name == "XCTestCase" && self.program().is_library(it);
        let root = self
            .class_chain(class)
            .find(|&it| is_test_case(it))
            .filter(|_| self.params(class).all.is_empty())?;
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
        let members: Vec<&DeclId> = contexts.flat_map(|context| &self.value_members(context).all).collect();
        let mut needs_task = BTreeMap::new();
        for &method in members.iter().copied().filter(is_test) {
            needs_task.entry(self.decl(method).name).or_insert_with(|| self.needs_task(method));
        }
        let has_async_step = members
            .iter()
            .any(|&&it| matches!(self.decl(it).name.as_str(), "setUp" | "tearDown") && self.is_async(it));
        let mut draft = Draft::default();
        let (ty, span) = (draft.name_type(self.self_type(class)), self.decl(class).span);
        // The file need not import XCTest, so the text names nothing of it but members.
        let root = draft.name_type(self.self_type(root));
        let add = |(name, needs_task): (Name, bool)| {
            let call = format!("(test as! {ty}).{}()", quoted(name));
            let body = if needs_task { format!("{root}._await {{ try await {call} }}") } else { call };
            format!(
                "tests.append(({}, {{ (test: {root}) throws -> Swift.Void in try {body} }}))\n",
                literal(&name)
            )
        };
        draft.text = format!(
            "@MainActor func _registerTests{}() {{\nvar tests: [(Swift.String, ({root}) throws -> Swift.Void)] = []\n{}{ty}._register(suite: {}, steps: {}, tests)\n}}",
            span.start,
            needs_task.into_iter().map(add).collect::<String>(),
            literal(&self.suite_name(class)),
            if has_async_step { ".init()" } else { "nil" },
        );
        self.synthesize_at(Scope::of_file(span.file), span, draft).pop()
    }

    fn suite_name(&self, suite: DeclId) -> String {
        self.program().runtime_name(self.self_type(suite), true)
    }
}

fn literal(text: &str) -> String {
    format!("\"{}\"", text.escape_default())
}
