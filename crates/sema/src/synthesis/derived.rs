//! Decides which missing witnesses the compiler writes, and writes those that compare, hash and list cases.

use apus_source::Name;
use apus_types::{DeclId, DeclKind, Program, Requirement, Type};
use rustc_hash::FxHashMap;

use super::{Draft, quoted};
use crate::Checker;
use crate::conformance::Conformance;

/// A requirement that can be derived: its protocol, its base name, its first label, and what writes it.
type Derivation = (&'static str, &'static str, Option<&'static str>, fn(&Checker, DeclId) -> Draft);

const DERIVATIONS: [Derivation; 12] = [
    ("Equatable", "==", None, |checker, nominal| checker.equality(nominal).into()),
    ("Hashable", "hash", Some("into"), |checker, nominal| checker.hashing(nominal).into()),
    ("Comparable", "<", None, |checker, nominal| checker.enum_ordering(nominal).into()),
    ("CaseIterable", "allCases", None, |checker, nominal| checker.all_cases(nominal).into()),
    ("RawRepresentable", "rawValue", None, |checker, nominal| checker.raw_value_getter(nominal).into()),
    ("RawRepresentable", "init", Some("rawValue"), |checker, nominal| {
        checker.raw_value_initializer(nominal).into()
    }),
    ("Encodable", "encode", Some("to"), |checker, nominal| checker.encoding(nominal)),
    ("Decodable", "init", Some("from"), |checker, nominal| checker.decoding(nominal)),
    ("CodingKey", "stringValue", None, |checker, nominal| checker.key_string_value(nominal)),
    ("CodingKey", "intValue", None, |checker, nominal| checker.key_int_value(nominal)),
    ("CodingKey", "init", Some("stringValue"), |checker, nominal| checker.key_from_string(nominal)),
    ("CodingKey", "init", Some("intValue"), |checker, nominal| checker.key_from_int(nominal)),
];

/// Past this many cases, arms are shared, which costs a second look at the case and saves most of the code.
const MOST_SEPARATE_ARMS: usize = 64;

/// Why a witness is not derived.
pub(crate) enum Obstacle {
    /// No such type ever gets one.
    NotDerivable,
    /// The conformance is stated in another file than the type.
    OtherFile,
    /// What is wrong with one property, case or key.
    Part(DeclId, String),
}

impl Checker<'_> {
    /// The members of that name that the compiler writes for a type.
    pub(crate) fn derived_members(&self, nominal: DeclId, name: Name) -> &[DeclId] {
        let derivations = DERIVATIONS.iter().filter(|(_, base, ..)| name == *base);
        if derivations.clone().next().is_none() {
            return &[];
        }
        self.synthesis
            .derived
            .list((nominal, name), || derivations.filter_map(|it| self.derive(nominal, it)).collect())
    }

    fn derive(&self, nominal: DeclId, &(protocol, name, label, write): &Derivation) -> Option<DeclId> {
        let conformance = self
            .find_conformance(nominal, self.standard_decl(protocol)?)
            .filter(|it| it.conformer == nominal)?;
        let has_label =
            |&&it: &&DeclId| self.decl(it).labels.first().copied().flatten().map(|it| it.as_str()) == label;
        let requirement =
            *self.value_members(conformance.protocol).named(Name::from(name)).iter().find(has_label)?;
        if self.has_written_witness(conformance, requirement) {
            return None;
        }
        let is_property = |&it: &DeclId| self.decl(it).storage().is_some() && !self.decl(it).is_static;
        let draft = if name == "hash"
            && self.written_values(nominal, Name::from("hashValue")).iter().any(is_property)
        {
            hash_method("hasher.combine(self.hashValue)\n").into()
        } else {
            self.derivation_obstacle(conformance).is_none().then(|| write(self, nominal))?
        };
        self.synthesize_members(conformance.context, self.decl(nominal).span, draft).pop()
    }

    /// The library compares and hashes raw values; comparing the cases gives the same answers sooner.
    fn has_written_witness(&self, conformance: Conformance, requirement: DeclId) -> bool {
        let nominal = conformance.conformer;
        self.best_witness(conformance, requirement, &[]).is_some_and(|witness| {
            let is_by_raw_value = self.has_raw_type(nominal)
                && ["Equatable", "Hashable"].iter().any(|name| self.is_standard(conformance.protocol, name))
                && self.program().is_library(witness.decl)
                && self.program().owner(witness.decl) != Some(nominal)
                && self.written_values(nominal, Name::from("rawValue")).is_empty();
            !is_by_raw_value
        })
    }

    pub(crate) fn derivation_obstacle(&self, conformance: Conformance) -> Option<Obstacle> {
        let (nominal, protocol) = (conformance.conformer, conformance.protocol);
        let is = |name| self.is_standard(protocol, name);
        let is_coding = is("Encodable") || is("Decodable");
        let is_derivable = match self.decl(nominal).kind {
            DeclKind::Class => is("Encodable") || is_coding && conformance.context == nominal,
            _ if is_coding => true,
            DeclKind::Enum if is("CodingKey") => {
                self.is_simple_enum(nominal) || self.enum_cases(nominal).is_empty()
            }
            DeclKind::Struct => is("Equatable") || is("Hashable"),
            DeclKind::Enum if is("RawRepresentable") => {
                self.has_raw_type(nominal) && self.is_simple_enum(nominal)
            }
            DeclKind::Enum if is("CaseIterable") => {
                self.is_simple_enum(nominal) || self.enum_cases(nominal).is_empty()
            }
            DeclKind::Enum if is("Comparable") => !self.has_raw_type(nominal),
            DeclKind::Enum => is("Equatable") || is("Hashable"),
            _ => false,
        };
        if !is_derivable || self.decl(nominal).attributes.primitive.is_some() {
            return Some(Obstacle::NotDerivable);
        }
        let is_elsewhere = self.decl(conformance.context).span.file != self.decl(nominal).span.file;
        if is_elsewhere && !(self.is_simple_enum(nominal) && (is("Equatable") || is("Hashable"))) {
            return Some(Obstacle::OtherFile);
        }
        if is_coding {
            return self.coding_obstacle(conformance);
        }
        let properties = self.eager_properties(nominal).map(|property| (property, self.value_type(property)));
        let payloads = (self.enum_cases(nominal).iter())
            .flat_map(|&case| self.callable(case).params.iter().map(move |param| (case, param.passing.ty)));
        self.nonconforming_part(conformance, properties.chain(payloads))
    }

    pub(super) fn nonconforming_part(
        &self,
        conformance: Conformance,
        mut parts: impl Iterator<Item = (DeclId, Type)>,
    ) -> Option<Obstacle> {
        let (part, ty) =
            parts.find(|&(_, ty)| !self.conforms(ty, conformance.protocol, Some(conformance.context)))?;
        Some(Obstacle::Part(part, self.describe_failure(Requirement::Conforms(ty, conformance.protocol))))
    }

    pub(super) fn eager_properties(&self, nominal: DeclId) -> impl Iterator<Item = DeclId> {
        let is_eager =
            |&property: &DeclId| self.decl(property).storage().is_some_and(|storage| !storage.is_lazy);
        self.stored_properties(nominal).iter().copied().filter(is_eager)
    }

    fn equality(&self, nominal: DeclId) -> String {
        if matches!(self.decl(nominal).kind, DeclKind::Enum) {
            return self.enum_equality(nominal);
        }
        let names = self.eager_properties(nominal).map(|property| quoted(self.decl(property).name));
        let checks: String =
            names.map(|name| unequal_returns_false(&format!("a.{name}"), &format!("b.{name}"))).collect();
        operator("==", &format!("{checks}return true"))
    }

    fn enum_equality(&self, nominal: DeclId) -> String {
        let compare = |count: usize| {
            let checks: String =
                (0..count).map(|it| unequal_returns_false(&format!("a{it}"), &format!("b{it}"))).collect();
            format!("{checks}return true")
        };
        operator("==", &self.compare_cases(nominal, "==", &compare))
    }

    fn enum_ordering(&self, nominal: DeclId) -> String {
        let compare = |count: usize| {
            let checks: String =
                (0..count).map(|it| format!("if !(a{it} == b{it}) {{ return a{it} < b{it} }}\n")).collect();
            format!("{checks}return false")
        };
        operator("<", &self.compare_cases(nominal, "<", &compare))
    }

    /// Runs `same_case` on two payloads of one case, and otherwise applies `operator` to the cases' positions.
    fn compare_cases(&self, nominal: DeclId, operator: &str, same_case: &dyn Fn(usize) -> String) -> String {
        let arm = |cases: &[DeclId], count: usize| {
            let (patterns, body) = (self.case_patterns(cases, "b"), same_case(count));
            let is_same = "Swift._caseIndex(a) == Swift._caseIndex(b)";
            match cases {
                [_] => format!("if case {patterns} = b {{\n{body}\n}}\n"),
                _ => format!(
                    "if {is_same} {{\nswitch b {{\ncase {patterns}:\n{body}\ndefault: break\n}}\n}}\n"
                ),
            }
        };
        let payloads = self.switch_over_payloads(nominal, "a", &arm);
        format!("{payloads}return Swift._caseIndex(a) {operator} Swift._caseIndex(b)")
    }

    /// Binds the associated values of `subject` to `a0`, `a1`... for `arm`, which gets its cases and that number.
    fn switch_over_payloads(
        &self,
        nominal: DeclId,
        subject: &str,
        arm: &dyn Fn(&[DeclId], usize) -> String,
    ) -> String {
        let write = |cases: &Vec<DeclId>| {
            let count = self.decl(cases[0]).labels.len();
            format!("case {}:\n{}", self.case_patterns(cases, "a"), arm(cases, count))
        };
        let groups = self.payload_groups(nominal);
        if groups.is_empty() {
            return String::new();
        }
        let is_whole = groups.iter().map(Vec::len).sum::<usize>() == self.enum_cases(nominal).len();
        let rest = if is_whole { "" } else { "default: break\n" };
        format!("switch {subject} {{\n{}{rest}}}\n", groups.iter().map(write).collect::<String>())
    }

    /// The cases that have associated values. In a large enum, those with the same types are together.
    fn payload_groups(&self, nominal: DeclId) -> Vec<Vec<DeclId>> {
        let cases = self.enum_cases(nominal);
        let (mut groups, mut positions) = (Vec::new(), FxHashMap::default());
        for &case in cases.iter().filter(|&&case| !self.decl(case).labels.is_empty()) {
            let types: Vec<Type> = self.callable(case).params.iter().map(|param| param.passing.ty).collect();
            let own = Some(case).filter(|_| cases.len() <= MOST_SEPARATE_ARMS);
            let position = *positions.entry((types, own)).or_insert(groups.len());
            groups.resize_with(positions.len(), Vec::new);
            groups[position].push(case);
        }
        groups
    }

    fn case_patterns(&self, cases: &[DeclId], prefix: &str) -> String {
        cases.iter().map(|&case| self.case_pattern(case, prefix)).collect::<Vec<_>>().join(", ")
    }

    fn hashing(&self, nominal: DeclId) -> String {
        let mut body = String::new();
        for property in self.eager_properties(nominal) {
            body += &format!("hasher.combine(self.{})\n", quoted(self.decl(property).name));
        }
        if matches!(self.decl(nominal).kind, DeclKind::Enum) {
            body += "hasher.combine(Swift._caseIndex(self))\n";
        }
        let combine =
            |_: &[DeclId], count: usize| (0..count).map(|it| format!("hasher.combine(a{it})\n")).collect();
        body += &self.switch_over_payloads(nominal, "self", &combine);
        hash_method(&body)
    }

    fn all_cases(&self, nominal: DeclId) -> String {
        let cases: Vec<String> = self
            .enum_cases(nominal)
            .iter()
            .map(|&it| format!("Self.{}", quoted(self.decl(it).name)))
            .collect();
        format!("public static var allCases: [Self] {{ [{}] }}", cases.join(", "))
    }

    /// `let .name(a0, label: a1)`
    pub(super) fn case_pattern(&self, case: DeclId, prefix: &str) -> String {
        let decl = self.decl(case);
        let element = |(index, label): (usize, &Option<Name>)| match label {
            Some(label) if decl.labels.len() > 1 => format!("{}: {prefix}{index}", quoted(*label)),
            _ => format!("{prefix}{index}"),
        };
        let elements: Vec<String> = decl.labels.iter().enumerate().map(element).collect();
        format!("let .{}({})", quoted(decl.name), elements.join(", "))
    }
}

fn operator(name: &str, body: &str) -> String {
    format!("public static func {name} (a: Self, b: Self) -> Swift.Bool {{\n{body}\n}}")
}

fn unequal_returns_false(left: &str, right: &str) -> String {
    format!("guard {left} == {right} else {{ return false }}\n")
}

fn hash_method(body: &str) -> String {
    format!("public func hash(into hasher: inout Swift.Hasher) {{\n{body}}}")
}
