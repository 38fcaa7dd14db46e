//! What a manifest says, in the form in which PackageDescription writes it.

use std::collections::BTreeSet;
use std::fmt;
use std::path::PathBuf;

use semver::Version;
use serde::Deserialize;

/// The name of the trait that is on unless a package's user says otherwise.
pub const DEFAULT_TRAIT: &str = "default";

pub type Traits = BTreeSet<String>;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Configuration {
    #[default]
    Debug,
    Release,
}

#[derive(Debug, Deserialize)]
pub struct Manifest {
    pub name: String,
    pub products: Vec<Product>,
    pub traits: Vec<Trait>,
    pub dependencies: Vec<Dependency>,
    pub targets: Vec<Target>,
    pub language_modes: Vec<String>,
    /// Absolute.
    #[serde(skip)]
    pub root: PathBuf,
    #[serde(skip)]
    pub tools_version: [u32; 3],
}

#[derive(Debug, Deserialize)]
pub struct Product {
    pub name: String,
    pub kind: ProductKind,
    pub targets: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ProductKind {
    Library,
    Executable,
    Plugin,
}

#[derive(Debug, Deserialize)]
pub struct Trait {
    pub name: String,
    pub enables: Vec<String>,
}

#[derive(Debug, Deserialize)]
pub struct Dependency {
    pub name: Option<String>,
    pub source: Source,
    pub traits: Vec<DependencyTrait>,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Source {
    Path(String),
    Git(String, Requirement),
    Registry(String),
}

#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Requirement {
    Exact(Version),
    /// The second is not included.
    Range(Version, Version),
    Revision(String),
    Branch(String),
}

#[derive(Debug, Deserialize)]
pub struct DependencyTrait {
    pub name: String,
    pub condition: Condition,
}

/// An empty list allows anything.
#[derive(Debug, Default, Deserialize)]
pub struct Condition {
    platforms: Vec<String>,
    configuration: Option<Configuration>,
    traits: Vec<String>,
}

#[derive(Debug, Deserialize)]
pub struct Target {
    pub name: String,
    pub kind: TargetKind,
    pub dependencies: Vec<TargetDependency>,
    pub path: Option<String>,
    pub exclude: Vec<String>,
    pub sources: Option<Vec<String>>,
    pub resources: Vec<Resource>,
    pub settings: Vec<Setting>,
    pub plugins: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum TargetKind {
    Regular,
    Executable,
    Test,
    System,
    Binary,
    Plugin,
    Macro,
}

#[derive(Debug, Deserialize)]
pub struct TargetDependency {
    pub kind: DependencyKind,
    pub name: String,
    pub package: Option<String>,
    #[serde(default)]
    pub has_aliases: bool,
    #[serde(default)]
    pub condition: Condition,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum DependencyKind {
    Target,
    Product,
    /// A bare name: a target of the same package if there is one.
    Either,
}

#[derive(Debug, Deserialize)]
pub struct Resource {
    pub rule: ResourceRule,
    pub path: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ResourceRule {
    Process,
    Copy,
    Embed,
}

#[derive(Debug, Deserialize)]
pub struct Setting {
    pub flags: Vec<String>,
    #[serde(default)]
    pub condition: Condition,
}

impl Configuration {
    pub fn name(self) -> &'static str {
        match self {
            Configuration::Debug => "debug",
            Configuration::Release => "release",
        }
    }
}

impl Condition {
    /// Only settings can depend on the configuration.
    pub fn holds(&self, configuration: Option<Configuration>, traits: &Traits) -> bool {
        (self.platforms.is_empty() || self.platforms.iter().any(|platform| platform == "linux"))
            && self.configuration.is_none_or(|wanted| Some(wanted) == configuration)
            && (self.traits.is_empty() || self.traits.iter().any(|name| traits.contains(name)))
    }
}

impl Manifest {
    pub fn target(&self, name: &str) -> Option<&Target> {
        self.targets.iter().find(|target| target.name == name)
    }

    pub fn product(&self, name: &str) -> Option<&Product> {
        self.products.iter().find(|product| product.name == name)
    }

    /// `traits` and all that they enable.
    pub fn close_traits(&self, mut traits: Traits) -> Traits {
        let mut pending: Vec<String> = traits.iter().cloned().collect();
        while let Some(name) = pending.pop() {
            let enabled = self
                .traits
                .iter()
                .filter(|declared| declared.name == name)
                .flat_map(|declared| &declared.enables);
            pending.extend(enabled.filter(|&other| traits.insert(other.clone())).cloned());
        }
        traits
    }

    /// The target of this package that `used` names, if it names one.
    pub fn local_target(&self, used: &TargetDependency) -> Option<&Target> {
        self.target(&used.name).filter(|_| used.kind != DependencyKind::Product)
    }

    /// The packages that may have the product that `used` names.
    pub fn providers(&self, used: &TargetDependency) -> Vec<&Dependency> {
        let name = used.package.as_ref().unwrap_or(&used.name);
        let is_named = |dependency: &&Dependency| {
            dependency.name.as_ref() == Some(name) || dependency.identity(self) == name.to_lowercase()
        };
        match self.dependencies.iter().find(is_named) {
            _ if used.kind == DependencyKind::Target => Vec::new(),
            Some(named) => vec![named],
            // It may be known by the name in its own manifest, which only fetching it tells.
            None => self.dependencies.iter().collect(),
        }
    }
}

impl Dependency {
    /// What makes two dependencies the same package: the last part of the location, in lower case.
    pub fn identity(&self, owner: &Manifest) -> String {
        match &self.source {
            Source::Path(path) => {
                let path = owner.root.join(path);
                identity_of(&path.canonicalize().unwrap_or(path).to_string_lossy())
            }
            Source::Git(location, _) | Source::Registry(location) => identity_of(location),
        }
    }
}

pub fn identity_of(location: &str) -> String {
    let last = location.trim_end_matches('/').rsplit(['/', ':']).next().unwrap_or(location);
    last.strip_suffix(".git").unwrap_or(last).to_lowercase()
}

impl Requirement {
    /// A prerelease only counts for a range that mentions one.
    pub fn allows(&self, version: &Version) -> bool {
        match self {
            Requirement::Exact(wanted) => wanted.cmp_precedence(version).is_eq(),
            Requirement::Range(least, end) => {
                let wants_prereleases = !least.pre.is_empty() || !end.pre.is_empty();
                let limit = if end.pre.is_empty() {
                    Version::new(version.major, version.minor, version.patch)
                } else {
                    version.clone()
                };
                least <= version && limit < *end && (version.pre.is_empty() || wants_prereleases)
            }
            Requirement::Revision(_) | Requirement::Branch(_) => false,
        }
    }
}

impl fmt::Display for Requirement {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Requirement::Exact(version) => write!(f, "{version}"),
            Requirement::Range(least, end) => write!(f, "{least}..<{end}"),
            Requirement::Revision(revision) => write!(f, "at revision {revision}"),
            Requirement::Branch(branch) => write!(f, "on branch {branch}"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn allows(least: &str, end: &str, version: &str) -> bool {
        let [least, end, version] = [least, end, version].map(|text| Version::parse(text).unwrap());
        Requirement::Range(least, end).allows(&version)
    }

    #[test]
    fn a_range_takes_prereleases_only_if_it_names_one() {
        assert!(allows("1.0.0", "2.0.0", "1.9.0"));
        assert!(!allows("1.0.0", "2.0.0", "2.0.0"));
        assert!(!allows("1.0.0", "2.0.0", "1.1.0-beta"));
        assert!(allows("1.0.0-alpha", "2.0.0", "1.1.0-beta"));
        assert!(!allows("1.0.0-alpha", "2.0.0", "2.0.0-beta"));
    }

    #[test]
    fn spellings_of_one_location_have_one_identity() {
        for location in ["https://host/owner/Kit.git", "git@host:Kit", "/srv/kit/"] {
            assert_eq!(identity_of(location), "kit");
        }
    }
}
