//! Builds dynamic member lookups and dynamic calls.

use apus_source::{Name, Span};
use apus_syntax::NameRef;
use apus_types::tree::{Argument, ExprId};
use apus_types::{DeclId, Type};

use crate::body::calls::Usage;
use crate::body::generate::{Call, Node};
use crate::body::solver::{Role, Site, Solver};

impl Solver<'_, '_, '_> {
    /// `base.name` is `base[dynamicMember: \.name]` or `base[dynamicMember: "name"]`.
    pub(super) fn build_dynamic_member(
        &mut self,
        subscript: DeclId,
        base: ExprId,
        site: &Site,
        args: &[Node],
        ty: Type,
        span: Span,
    ) -> ExprId {
        let takes_key_path = self.takes_key_path(subscript);
        let indices = site
            .args
            .iter()
            .flat_map(|described| described.iter().zip(args))
            .filter(|_| site.name == "subscript");
        let indices: Vec<(Option<Name>, ExprId)> =
            indices.map(|(arg, node)| (arg.label, self.build(node))).collect();
        let mut solver = Solver::new(self.body);
        let index = match takes_key_path {
            true => solver.generate_member_path(&NameRef { name: site.name, span, labels: None }, &indices),
            false => solver.generate_string(site.name, span),
        };
        let base = solver.typed(base);
        let call = Call { given: vec![(Some(Name::from("dynamicMember")), index)], ..Call::new(&[], span) };
        let element = solver.generate_method_call(base, "subscript", call);
        let element = solver.converted(element, ty, Role::Value);
        solver.finish(&element)
    }

    pub(super) fn build_dynamic_call(
        &mut self,
        mut usage: Usage,
        site: &Site,
        args: &[Node],
        ty: Type,
    ) -> ExprId {
        let (collection, span) = (self.body.parameter_types(&usage)[0].ty, usage.span);
        let member = |name: &str| {
            self.checker.member_type(collection, Name::from(name), self.environment).unwrap_or(Type::error())
        };
        let literal = if self.takes_keywords(usage.decl) {
            let types = [member("Key"), member("Value")];
            let labels = site
                .args
                .iter()
                .flat_map(|described| described.iter())
                .map(|arg| arg.label.unwrap_or_default());
            let entries = labels
                .zip(args)
                .map(|(label, arg)| {
                    [self.body.string_literal(label, types[0], span), self.build_as(arg, types[1])]
                })
                .collect();
            self.body.dictionary_literal(entries, types, collection, span)
        } else {
            let element = member("ArrayLiteralElement");
            let elements = args.iter().map(|arg| self.build_as(arg, element)).collect();
            self.body.array_literal(elements, element, collection, span)
        };
        usage.arguments = vec![Argument::Value(literal)];
        self.body.use_as(usage, ty)
    }
}
