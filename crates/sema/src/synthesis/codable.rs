//! Writes the coding keys of a type, and its witnesses for Encodable, Decodable and CodingKey.

use apus_source::Name;
use apus_types::{DeclId, DeclKind, Program, Type};

use super::derived::Obstacle;
use super::{Draft, quoted};
use crate::Checker;
use crate::conformance::Conformance;

const KEYS: &str = "CodingKeys";
const MOST_CASES_WITH_KEYS: usize = 500;

/// A stored property or an associated value that has a key.
struct Field {
    key: Name,
    /// The property, or the case that the value belongs to.
    decl: DeclId,
    /// Among the case's associated values.
    position: usize,
    ty: Type,
}

impl Checker<'_> {
    /// `CodingKeys`, or the `CaseCodingKeys` of an enum's case, for a coded type that does not declare it.
    pub(crate) fn derived_type(&self, nominal: DeclId, name: Name) -> Option<DeclId> {
        name.strip_suffix(KEYS)?;
        let compute = || {
            let conformance = |protocol| self.find_conformance(nominal, self.standard_decl(protocol)?);
            conformance("Decodable")
                .or_else(|| conformance("Encodable"))
                .filter(|it| it.conformer == nominal)?;
            let keys: Vec<Name> = if name != KEYS {
                let by_name =
                    || self.enum_cases(nominal).iter().map(|&it| (self.case_keys_name(it), it)).collect();
                let case = self.synthesis.cases_by_keys.get_or_compute(nominal, by_name)?.get(&name)?;
                self.payload_fields(*case).map(|field| field.key).collect()
            } else if matches!(self.decl(nominal).kind, DeclKind::Enum) {
                self.enum_cases(nominal).iter().map(|&case| self.decl(case).name).collect()
            } else {
                self.property_fields(nominal).map(|field| field.key).collect()
            };
            let cases: String = keys.into_iter().map(|key| format!("case {}\n", quoted(key))).collect();
            let text = format!("private enum {}: Swift.CodingKey {{\n{cases}}}", quoted(name));
            self.synthesize_members(nominal, self.decl(nominal).span, text).pop()
        };
        *self.synthesis.derived_types.get_or_compute((nominal, name), compute)?
    }

    fn case_keys_name(&self, case: DeclId) -> Name {
        let mut rest = self.decl(case).name.as_str().chars();
        let first: String = rest.next().into_iter().flat_map(char::to_uppercase).collect();
        Name::from(&format!("{first}{}{KEYS}", rest.as_str()))
    }

    /// Each type of keys has its own copy of the containers' code, so the plain cases of a huge enum have none.
    fn nested_keys_name(&self, nominal: DeclId, case: DeclId) -> Name {
        match self.enum_cases(nominal).len() > MOST_CASES_WITH_KEYS && self.decl(case).labels.is_empty() {
            true => Name::from(KEYS),
            false => self.case_keys_name(case),
        }
    }

    fn property_fields(&self, nominal: DeclId) -> impl Iterator<Item = Field> {
        self.eager_properties(nominal).map(|decl| Field {
            key: self.memberwise_label(decl),
            decl,
            position: 0,
            ty: self.value_type(decl),
        })
    }

    fn payload_fields(&self, case: DeclId) -> impl Iterator<Item = Field> {
        self.callable(case).params.iter().enumerate().map(move |(position, param)| Field {
            key: param.label.unwrap_or_else(|| Name::from(&format!("_{position}"))),
            decl: case,
            position,
            ty: param.passing.ty,
        })
    }

    /// The cases of the keys of that name.
    fn keys(&self, nominal: DeclId, name: Name) -> &[DeclId] {
        let keys = self
            .member_type_decl(nominal, name)
            .map(|keys| self.member_decl_type(keys, None, &[], Some(nominal)));
        keys.and_then(Type::as_nominal).map_or(&[], |(keys, _)| self.enum_cases(keys))
    }

    /// Those of `fields` that have a key, in the order of the keys.
    fn keyed(&self, nominal: DeclId, keys: Name, fields: impl Iterator<Item = Field>) -> Vec<Field> {
        let mut by_key: rustc_hash::FxHashMap<Name, Field> = fields.map(|field| (field.key, field)).collect();
        self.keys(nominal, keys).iter().filter_map(|&key| by_key.remove(&self.decl(key).name)).collect()
    }

    fn keyed_properties(&self, nominal: DeclId) -> Vec<Field> {
        self.keyed(nominal, Name::from(KEYS), self.property_fields(nominal))
    }

    fn keyed_payload(&self, nominal: DeclId, case: DeclId) -> Vec<Field> {
        self.keyed(nominal, self.case_keys_name(case), self.payload_fields(case))
    }

    fn has_key(&self, nominal: DeclId, case: DeclId) -> bool {
        let Some(&any_key) = self.keys(nominal, Name::from(KEYS)).first() else { return false };
        let named = self.decl(any_key).parent.map(|keys| self.own_members(keys, self.decl(case).name));
        named.into_iter().flatten().any(|key| matches!(self.decl(key).kind, DeclKind::EnumCase { .. }))
    }

    pub(super) fn coding_obstacle(&self, conformance: Conformance) -> Option<Obstacle> {
        let (nominal, is_decoding) =
            (conformance.conformer, self.is_standard(conformance.protocol, "Decodable"));
        let properties = self.keyed_properties(nominal);
        let is_known = |key: Name| {
            properties.iter().any(|field| field.key == key)
                || self
                    .value_members(nominal)
                    .named(key)
                    .iter()
                    .any(|&it| self.decl(it).case_index().is_some())
        };
        if let Some(&key) =
            self.keys(nominal, Name::from(KEYS)).iter().find(|&&key| !is_known(self.decl(key).name))
        {
            return Some(Obstacle::Part(
                key,
                "no stored property or case has the name of this key".to_owned(),
            ));
        }
        let mut unset = self.properties_without_value(nominal).filter(|_| is_decoding);
        if let Some(property) = unset.find(|&it| properties.iter().all(|field| field.decl != it)) {
            return Some(Obstacle::Part(property, "this has neither a key nor an initial value".to_owned()));
        }
        let cases = self.enum_cases(nominal).iter().filter(|&&case| self.has_key(nominal, case));
        let fields = properties.into_iter().chain(cases.flat_map(|&case| self.keyed_payload(nominal, case)));
        self.nonconforming_part(conformance, fields.map(|field| (field.decl, field.ty)))
    }

    pub(super) fn encoding(&self, nominal: DeclId) -> Draft {
        let encode = |container: &str, value: String, field: &Field| {
            format!(
                "try {container}.encode{}({value}, forKey: .{})\n",
                self.if_present(field).0,
                quoted(field.key)
            )
        };
        let property = |field: &Field| {
            encode("container", format!("self.{}", quoted(self.decl(field.decl).name)), field)
        };
        let mut body: String = self.keyed_properties(nominal).iter().map(property).collect();
        let arm = |&case: &DeclId| {
            let (name, fields) = (quoted(self.decl(case).name), self.keyed_payload(nominal, case));
            if !self.has_key(nominal, case) {
                let reason = format!(
                    "Case '{}' cannot be encoded because it is not defined in CodingKeys.",
                    self.decl(case).name.escape_default()
                );
                return format!(
                    "case .{name}: throw Swift.EncodingError.invalidValue(self, .init(codingPath: encoder.codingPath, debugDescription: \"{reason}\"))\n"
                );
            }
            let pattern = if fields.is_empty() { format!(".{name}") } else { self.case_pattern(case, "a") };
            let target = if fields.is_empty() { "_" } else { "var nested" };
            let values: String =
                fields.iter().map(|field| encode("nested", format!("a{}", field.position), field)).collect();
            let keys = quoted(self.nested_keys_name(nominal, case));
            format!(
                "case {pattern}:\n{target} = container.nestedContainer(keyedBy: {keys}.self, forKey: .{name})\n{values}"
            )
        };
        if matches!(self.decl(nominal).kind, DeclKind::Enum) {
            body += &format!(
                "switch self {{\n{}}}\n",
                self.enum_cases(nominal).iter().map(arm).collect::<String>()
            );
        }
        let target = if body.is_empty() { "_" } else { "var container" };
        format!("public func encode(to encoder: any Swift.Encoder) throws {{\n{target} = encoder.container(keyedBy: {KEYS}.self)\n{body}}}").into()
    }

    pub(super) fn decoding(&self, nominal: DeclId) -> Draft {
        let mut draft = Draft::default();
        let mut decode = |container: &str, field: &Field| {
            let (suffix, ty) = self.if_present(field);
            format!(
                "try {container}.decode{suffix}({}.self, forKey: .{})",
                draft.name_type(ty),
                quoted(field.key)
            )
        };
        let mut body = String::new();
        for field in self.keyed_properties(nominal) {
            let decl = self.decl(field.decl);
            if decl.storage().is_some_and(|storage| !(storage.is_let && storage.has_initial_value)) {
                body += &format!("self.{} = {}\n", quoted(decl.name), decode("container", &field));
            }
        }
        let mut arms = String::new();
        for &case in self.enum_cases(nominal).iter().filter(|&&case| self.has_key(nominal, case)) {
            let (decl, mut fields) = (self.decl(case), self.keyed_payload(nominal, case));
            fields.sort_by_key(|field| field.position);
            let label = |field: &Field| {
                decl.labels[field.position].map_or_else(String::new, |it| format!("{}: ", quoted(it)))
            };
            let values: Vec<String> =
                fields.iter().map(|field| label(field) + &decode("nested", field)).collect();
            let payload =
                if decl.labels.is_empty() { String::new() } else { format!("({})", values.join(", ")) };
            let target = if fields.is_empty() { "_" } else { "let nested" };
            let (name, keys) = (quoted(decl.name), quoted(self.nested_keys_name(nominal, case)));
            arms += &format!(
                "case .{name}:\n{target} = try container.nestedContainer(keyedBy: {keys}.self, forKey: .{name})\nself = .{name}{payload}\n"
            );
        }
        if matches!(self.decl(nominal).kind, DeclKind::Enum) {
            let context = ".init(codingPath: container.codingPath, debugDescription: \"Invalid number of keys found, expected one.\")";
            body += &format!(
                "let keys = container.allKeys\nguard keys.count == 1 else {{ throw Swift.DecodingError.typeMismatch(Self.self, {context}) }}\nswitch keys[0] {{\n{arms}}}\n"
            );
        }
        let required = if self.decl(nominal).is_class() { "required " } else { "" };
        // A type without keys decodes from any value, which is how a decoder is told to skip one.
        if !body.is_empty() {
            body = format!("let container = try decoder.container(keyedBy: {KEYS}.self)\n{body}");
        }
        draft.text = format!("public {required}init(from decoder: any Swift.Decoder) throws {{\n{body}}}");
        draft
    }

    /// The end of the container's method name, and the type that the method takes.
    fn if_present(&self, field: &Field) -> (&'static str, Type) {
        self.program().wrapped_type(field.ty).map_or(("", field.ty), |wrapped| ("IfPresent", wrapped))
    }

    fn has_raw_type_named(&self, nominal: DeclId, name: &str) -> bool {
        self.raw_type(nominal).and_then(Type::as_nominal).is_some_and(|(raw, _)| self.is_standard(raw, name))
    }

    /// Each case with its name as a literal.
    fn key_arms(&self, nominal: DeclId, arm: impl Fn(String, String) -> String) -> String {
        let names = self.enum_cases(nominal).iter().map(|&case| self.decl(case).name);
        names.map(|name| arm(quoted(name), format!("\"{}\"", name.escape_default()))).collect()
    }

    pub(super) fn key_string_value(&self, nominal: DeclId) -> Draft {
        let body = if self.has_raw_type_named(nominal, "String") {
            "rawValue".to_owned()
        } else {
            format!(
                "switch self {{\n{}}}",
                self.key_arms(nominal, |case, text| format!("case .{case}: return {text}\n"))
            )
        };
        format!("public var stringValue: Swift.String {{\n{body}\n}}").into()
    }

    pub(super) fn key_from_string(&self, nominal: DeclId) -> Draft {
        let body = if self.has_raw_type_named(nominal, "String") {
            "self.init(rawValue: stringValue)".to_owned()
        } else {
            let arms = self.key_arms(nominal, |case, text| format!("case {text}: self = .{case}\n"));
            format!("switch stringValue {{\n{arms}default: return nil\n}}")
        };
        format!("public init?(stringValue: Swift.String) {{\n{body}\n}}").into()
    }

    pub(super) fn key_int_value(&self, nominal: DeclId) -> Draft {
        let value = if self.has_raw_type_named(nominal, "Int") { "rawValue" } else { "nil" };
        format!("public var intValue: Swift.Int? {{ {value} }}").into()
    }

    pub(super) fn key_from_int(&self, nominal: DeclId) -> Draft {
        let body = if self.has_raw_type_named(nominal, "Int") {
            "self.init(rawValue: intValue)"
        } else {
            "return nil"
        };
        format!("public init?(intValue: Swift.Int) {{ {body} }}").into()
    }
}
