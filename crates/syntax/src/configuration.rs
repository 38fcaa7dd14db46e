//! The facts that `#if` conditions ask about.

use std::str::FromStr;

#[derive(Clone, Debug)]
pub struct Configuration {
    /// The names given with `-D`.
    pub defines: Vec<String>,
    /// The upcoming and experimental features that are turned on.
    pub features: Vec<String>,
    pub os: &'static str,
    pub arch: &'static str,
    /// As given with `-swift-version`.
    pub language_mode: Version,
    /// The modules for which `canImport` is true.
    pub importable: Vec<String>,
}

impl Default for Configuration {
    fn default() -> Self {
        Self {
            defines: Vec::new(),
            features: Vec::new(),
            os: "Linux",
            arch: "x86_64",
            language_mode: Version([5, 0, 0]),
            importable: Vec::new(),
        }
    }
}

/// The upcoming features that the Swift 6 language mode turns on.
const SWIFT_6_FEATURES: &[&str] = &[
    "BareSlashRegexLiterals",
    "ConciseMagicFile",
    "DeprecateApplicationMain",
    "DisableOutwardActorInference",
    "ForwardTrailingClosures",
    "GlobalConcurrency",
    "ImplicitOpenExistentials",
    "InferSendableFromCaptures",
    "IsolatedDefaultValues",
    "RegionBasedIsolation",
    "StrictConcurrency",
];

impl Configuration {
    /// What `#if compiler(...)` compares with.
    pub const COMPILER_VERSION: Version = Version([6, 2, 0]);

    /// What `#if swift(...)` compares with: the last release whose default was the language mode.
    pub fn language_version(&self) -> Version {
        match self.language_mode.0[0] {
            ..=4 => self.language_mode,
            5 => Version([5, 10, 0]),
            _ => Self::COMPILER_VERSION,
        }
    }

    pub fn has_feature(&self, feature: &str) -> bool {
        self.language_mode.0[0] >= 6 && SWIFT_6_FEATURES.contains(&feature)
            || self.features.iter().any(|name| name == feature)
    }
}

/// Major, minor and patch numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Version(pub [u32; 3]);

impl FromStr for Version {
    type Err = std::num::ParseIntError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let mut numbers = [0; 3];
        for (number, part) in numbers.iter_mut().zip(text.split('.')) {
            *number = part.parse()?;
        }
        Ok(Self(numbers))
    }
}
