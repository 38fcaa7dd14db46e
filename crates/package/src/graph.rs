//! From targets to the modules of one compilation.

use std::path::Path;

use apus_driver::{ModuleInput, ModuleSettings, Version};
use indexmap::{IndexMap, IndexSet};

use crate::evaluate::default_language_mode;
use crate::manifest::{Configuration, DEFAULT_TRAIT, DependencyKind, Target, TargetDependency, TargetKind};
use crate::resolve::{Package, Packages};
use crate::sources::Sources;
use crate::{Outcome, problem, resources};

const LANGUAGE_MODES: std::ops::RangeInclusive<Version> = Version([4, 0, 0])..=Version([6, 0, 0]);

pub struct Graph<'a> {
    pub packages: &'a Packages,
    pub configuration: Configuration,
    /// From the command line, for every module.
    pub defines: &'a [String],
    pub products: &'a Path,
    /// Each after those that it depends on, with the name of its package.
    pub modules: IndexMap<String, (ModuleInput, &'a str)>,
    /// The targets whose dependencies are being added, each needed by the one before it.
    pub path: Vec<&'a Target>,
}

/// Characters that an identifier cannot have become underscores.
pub fn module_name(target: &str) -> String {
    let name: String = target.chars().map(|c| if c.is_alphanumeric() { c } else { '_' }).collect();
    if name.starts_with(char::is_numeric) { format!("_{name}") } else { name }
}

impl<'a> Graph<'a> {
    /// Adds a target and all that it needs, and gives the name of its module.
    pub fn add(&mut self, package: &'a Package, target: &'a Target) -> Outcome<String> {
        let (manifest, name) = (&*package.manifest, module_name(&target.name));
        if let Some(start) = self.path.iter().position(|&other| std::ptr::eq(other, target)) {
            let names: Vec<&str> =
                self.path[start..].iter().chain([&target]).map(|target| target.name.as_str()).collect();
            return problem(format!("these targets depend on each other in a cycle: {}", names.join(" -> ")));
        }
        if self.modules.get(&name).is_some_and(|(_, owner)| std::ptr::eq(*owner, manifest.name.as_str())) {
            return Ok(name);
        }
        let sources = self.buildable_sources(package, target)?;
        let mut importable = IndexSet::new();
        self.path.push(target);
        for used in target.dependencies.iter().filter(|used| used.condition.holds(None, &package.traits)) {
            for (package, target) in self.find(package, target, used)? {
                let added = self.add(package, target)?;
                importable.extend(self.modules[&added].0.settings.importable.iter().flatten().cloned());
                importable.insert(added);
            }
        }
        self.path.pop();
        if let Some((_, other)) = self.modules.get(&name) {
            return problem(format!(
                "the packages '{other}' and '{}' both have a module named '{name}'",
                manifest.name
            ));
        }
        let accessors = resources::prepare(manifest, target, &sources, self.products)?;
        let generated = (!accessors.is_empty()).then(|| (format!("{name}/resources.swift"), accessors));
        let settings = ModuleSettings {
            importable: Some(importable.into_iter().collect()),
            ..self.settings(package, target)?
        };
        let module = ModuleInput {
            name: name.clone(),
            files: sources.swift,
            generated: generated.into_iter().collect(),
            settings,
        };
        self.modules.insert(name.clone(), (module, &manifest.name));
        Ok(name)
    }

    fn buildable_sources(&self, package: &Package, target: &Target) -> Outcome<Sources> {
        let refuse = |what: &str| {
            let user =
                self.path.last().map_or(String::new(), |user| format!(", and '{}' needs it", user.name));
            problem(format!(
                "the target '{}' of '{}' {what}, which apus does not support{user}",
                target.name, package.manifest.name
            ))
        };
        match target.kind {
            TargetKind::System => return refuse("is a system library"),
            TargetKind::Binary => return refuse("is a binary"),
            TargetKind::Plugin => return refuse("is a plugin"),
            TargetKind::Macro => return refuse("is a macro"),
            TargetKind::Regular | TargetKind::Executable | TargetKind::Test => {}
        }
        let sources = Sources::of(&package.manifest, target)?;
        if let Some(plugin) = target.plugins.first() {
            refuse(&format!("uses the plugin '{plugin}'"))
        } else if sources.has_c {
            refuse("is written in C or C++")
        } else if sources.swift.is_empty() && target.kind != TargetKind::Test && target.resources.is_empty() {
            problem(format!(
                "the target '{}' has no Swift files in '{}'",
                target.name,
                sources.folder.display()
            ))
        } else {
            Ok(sources)
        }
    }

    /// The targets that one dependency of `user` stands for.
    fn find(
        &self,
        package: &'a Package,
        user: &Target,
        used: &TargetDependency,
    ) -> Outcome<Vec<(&'a Package, &'a Target)>> {
        if let Some(local) = package.manifest.local_target(used) {
            return Ok(vec![(package, local)]);
        }
        if used.has_aliases {
            return problem(format!(
                "the target '{}' gives aliases to modules, which apus does not support",
                user.name
            ));
        }
        let providers = package.manifest.providers(used);
        let mut providers =
            providers.iter().filter_map(|provider| self.packages.get(&provider.identity(&package.manifest)));
        let Some((provider, product)) =
            providers.find_map(|provider| Some((provider, provider.manifest.product(&used.name)?)))
        else {
            let missing = match (used.kind, &used.package) {
                (DependencyKind::Target, _) => "the package has no such target".to_owned(),
                (_, Some(named)) => format!("no dependency '{named}' has such a product"),
                (_, None) => "there is no such target, and no dependency has such a product".to_owned(),
            };
            return problem(format!("the target '{}' depends on '{}', but {missing}", user.name, used.name));
        };
        Ok(product
            .targets
            .iter()
            .filter_map(|name| Some((provider, provider.manifest.target(name)?)))
            .collect())
    }

    fn settings(&self, package: &Package, target: &Target) -> Outcome<ModuleSettings> {
        let manifest = &package.manifest;
        let declared = manifest.language_modes.iter().filter_map(|mode| mode.parse().ok());
        let language_mode = match declared.filter(|mode| LANGUAGE_MODES.contains(mode)).max() {
            Some(mode) => mode,
            None if manifest.language_modes.is_empty() => default_language_mode(manifest.tools_version),
            None => {
                return problem(format!(
                    "'{}' allows none of the language modes 4, 4.2, 5 and 6",
                    manifest.name
                ));
            }
        };
        let mut settings = ModuleSettings {
            language_mode,
            package: Some(package.manifest.name.clone()),
            ..ModuleSettings::default()
        };
        settings.defines.push("SWIFT_PACKAGE".to_owned());
        settings.defines.extend((self.configuration == Configuration::Debug).then(|| "DEBUG".to_owned()));
        settings
            .defines
            .extend(package.traits.iter().filter(|name| *name != DEFAULT_TRAIT).chain(self.defines).cloned());
        let applied = target
            .settings
            .iter()
            .filter(|setting| setting.condition.holds(Some(self.configuration), &package.traits));
        let mut flags = applied.flat_map(|setting| &setting.flags);
        while let Some(flag) = flags.next() {
            match flag.as_str() {
                "-D" => settings.defines.extend(flags.next().cloned()),
                "-enable-upcoming-feature" | "-enable-experimental-feature" => {
                    settings.features.extend(flags.next().cloned())
                }
                "-enable-bare-slash-regex" => settings.features.push("BareSlashRegexLiterals".to_owned()),
                "-strict-concurrency=complete" => settings.features.push("StrictConcurrency".to_owned()),
                "-default-isolation" => {
                    settings.defaults_to_main_actor = flags.next().is_some_and(|actor| actor == "MainActor")
                }
                "-default-isolation=MainActor" => settings.defaults_to_main_actor = true,
                "-swift-version" => {
                    settings.language_mode =
                        flags.next().and_then(|mode| mode.parse().ok()).unwrap_or(language_mode)
                }
                // The other flags of swiftc do not change what a program means.
                _ => settings.defines.extend(flag.strip_prefix("-D").map(str::to_owned)),
            }
        }
        Ok(settings)
    }
}
