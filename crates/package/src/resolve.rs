//! Chooses a version of each package that the goal needs, by a search that takes the pinned or else the newest
//! version first, and goes back on a conflict.

use std::collections::{BTreeSet, HashMap, VecDeque};
use std::path::PathBuf;
use std::rc::Rc;

use indexmap::IndexMap;

use crate::evaluate::{is_readable, load_manifest};
use crate::git::Repository;
use crate::manifest::{Dependency, Manifest, Requirement, Source, Target, Traits, identity_of};
use crate::pins::{Pin, Pins, State};
use crate::store::Store;
use crate::{Outcome, problem};

/// Going back can take exponential time. Real graphs need a few tries for each package.
const MOST_TRIES: u32 = 2_000;

/// By identity. The root comes first.
pub type Packages = IndexMap<String, Package>;

#[derive(Clone)]
pub struct Package {
    pub manifest: Rc<Manifest>,
    pub traits: Traits,
    /// `None` for a folder, which stands in for any version.
    pin: Option<Pin>,
    /// The request that it was chosen for.
    reason: String,
    /// Those whose dependencies are needed.
    targets: BTreeSet<String>,
}

/// A package's wish for a product of another.
#[derive(Clone)]
struct Need {
    owner: Rc<Manifest>,
    /// The position among the owner's dependencies.
    dependency: usize,
    product: String,
    traits: Traits,
}

/// Why there is no solution with the choices so far.
struct Conflict {
    message: String,
    /// The packages of which another version could help.
    culprits: BTreeSet<String>,
}

struct Resolver<'a> {
    store: &'a Store,
    pins: &'a Pins,
    repositories: HashMap<String, Repository>,
    manifests: HashMap<PathBuf, Rc<Manifest>>,
    tries: u32,
}

pub fn resolve(store: &Store, root: &Rc<Manifest>, goals: &[&Target], traits: &Traits) -> Outcome<Packages> {
    let pins = Pins::read(&root.root)?;
    let mut package = Package::new(root.clone(), None, String::new());
    let needs = package.extend(goals.iter().map(|target| &target.name), traits);
    let packages = Packages::from([(identity_of(&root.root.to_string_lossy()), package)]);
    let mut resolver =
        Resolver { store, pins: &pins, repositories: HashMap::new(), manifests: HashMap::new(), tries: 0 };
    let packages = resolver.solve(packages, needs.into())?.or_else(|conflict| problem(conflict.message))?;
    pins.record(
        packages.iter().filter_map(|(identity, package)| Some((identity.clone(), package.pin.clone()?))),
    )?;
    Ok(packages)
}

impl Package {
    fn new(manifest: Rc<Manifest>, pin: Option<Pin>, reason: String) -> Package {
        Package { manifest, pin, reason, traits: Traits::new(), targets: BTreeSet::new() }
    }

    /// Adds targets and traits, and gives what the package needs if that has changed anything.
    fn extend<'n>(&mut self, targets: impl Iterator<Item = &'n String>, traits: &Traits) -> Vec<Need> {
        let manifest = &self.manifest;
        let before = (self.targets.len(), self.traits.len());
        self.targets.extend(targets.cloned());
        self.traits.extend(manifest.close_traits(traits.clone()));
        let mut needs = Vec::new();
        let mut pending: Vec<&Target> =
            self.targets.iter().filter_map(|name| manifest.target(name)).collect();
        while let Some(target) = pending.pop().filter(|_| before != (self.targets.len(), self.traits.len())) {
            for used in target.dependencies.iter().filter(|used| used.condition.holds(None, &self.traits)) {
                if let Some(local) = manifest.local_target(used) {
                    pending.extend(self.targets.insert(local.name.clone()).then_some(local));
                    continue;
                }
                let providers = manifest.providers(used);
                for (position, dependency) in manifest.dependencies.iter().enumerate() {
                    if providers.iter().any(|&provider| std::ptr::eq(provider, dependency)) {
                        let traits = dependency
                            .traits
                            .iter()
                            .filter(|wanted| wanted.condition.holds(None, &self.traits));
                        let traits = traits.map(|wanted| wanted.name.clone()).collect();
                        needs.push(Need {
                            owner: manifest.clone(),
                            dependency: position,
                            product: used.name.clone(),
                            traits,
                        });
                    }
                }
            }
        }
        // A folder, a branch or a revision takes the place of the versions that others ask for.
        needs.sort_by_key(|need| {
            matches!(need.declared().source, Source::Git(_, Requirement::Range(..) | Requirement::Exact(_)))
        });
        needs
    }
}

impl Need {
    fn declared(&self) -> &Dependency {
        &self.owner.dependencies[self.dependency]
    }

    fn describe(&self, identity: &str) -> String {
        match &self.declared().source {
            Source::Git(_, requirement) => format!("'{}' needs '{identity}' {requirement}", self.owner.name),
            Source::Path(place) | Source::Registry(place) => format!("'{}' needs '{place}'", self.owner.name),
        }
    }

    fn is_met_by(&self, package: &Package) -> bool {
        match (&self.declared().source, &package.pin) {
            (Source::Git(_, Requirement::Range(..) | Requirement::Exact(_)), Some(pin))
                if pin.state.version.is_none() =>
            {
                true
            }
            (Source::Git(_, requirement), Some(pin)) => pin.state.meets(requirement),
            _ => true,
        }
    }

    /// Takes the product and the traits from `package`.
    fn draw_on(&self, package: &mut Package) -> Vec<Need> {
        let manifest = package.manifest.clone();
        package.extend(
            manifest.product(&self.product).into_iter().flat_map(|product| &product.targets),
            &self.traits,
        )
    }

    /// The package that has this need, and those that led to it.
    fn blame(&self, packages: &Packages) -> BTreeSet<String> {
        let position = packages.values().position(|package| Rc::ptr_eq(&package.manifest, &self.owner));
        packages.keys().take(position.map_or(0, |position| position + 1)).cloned().collect()
    }
}

impl Resolver<'_> {
    fn solve(
        &mut self,
        mut packages: Packages,
        mut needs: VecDeque<Need>,
    ) -> Outcome<Result<Packages, Conflict>> {
        while let Some(need) = needs.pop_front() {
            let identity = need.declared().identity(&need.owner);
            if let Some(package) = packages.get_mut(&identity) {
                if !need.is_met_by(package) {
                    let message = format!(
                        "no versions fit together: {}, but {}",
                        package.reason,
                        need.describe(&identity)
                    );
                    return Ok(Err(Conflict {
                        message,
                        culprits: &need.blame(&packages) | &BTreeSet::from([identity]),
                    }));
                }
                needs.extend(need.draw_on(package));
                continue;
            }
            match &need.declared().source {
                Source::Git(url, requirement) => {
                    return self.choose(&packages, &needs, &need, url, requirement);
                }
                Source::Registry(id) => {
                    return problem(format!(
                        "'{id}' comes from a registry, which is not supported; give its git URL"
                    ));
                }
                Source::Path(path) if !need.owner.root.join(path).is_dir() => {
                    return problem(format!("{}, but there is no such folder", need.describe(&identity)));
                }
                Source::Path(path) => {
                    let package = Package::new(
                        self.manifest(need.owner.root.join(path))?,
                        None,
                        need.describe(&identity),
                    );
                    packages.insert(identity, package);
                    needs.push_front(need);
                }
            }
        }
        Ok(Ok(packages))
    }

    /// Tries each revision that meets `need`.
    fn choose(
        &mut self,
        packages: &Packages,
        rest: &VecDeque<Need>,
        need: &Need,
        url: &str,
        requirement: &Requirement,
    ) -> Outcome<Result<Packages, Conflict>> {
        let identity = identity_of(url);
        let is_relative = url.starts_with('.');
        let location = if is_relative {
            need.owner.root.join(url).to_string_lossy().into_owned()
        } else {
            url.to_owned()
        };
        self.repositories
            .entry(identity.clone())
            .or_insert_with(|| Repository::new(self.store, &identity, location));
        let mut candidates =
            VecDeque::from_iter(self.pins.get(&identity).filter(|pin| pin.meets(requirement)).cloned());
        let (mut has_listed, mut first_conflict, mut culprits) = (false, None, need.blame(packages));
        loop {
            // The remote is asked only if the pin will not do.
            if candidates.is_empty() && !std::mem::replace(&mut has_listed, true) {
                candidates = self.candidates(&identity, requirement)?;
            }
            let Some(state) = candidates.pop_front() else { break };
            let Some(package) = self.try_revision(&identity, state, need)? else { continue };
            let (mut packages, mut needs) = (packages.clone(), rest.clone());
            packages.insert(identity.clone(), package);
            needs.push_front(need.clone());
            match self.solve(packages, needs)? {
                Err(conflict) if conflict.culprits.contains(&identity) => {
                    culprits.extend(conflict.culprits);
                    first_conflict.get_or_insert(conflict.message);
                }
                settled => return Ok(settled),
            }
        }
        let message = first_conflict.unwrap_or_else(|| {
            format!("{}, but '{url}' has no such version that apus can read", need.describe(&identity))
        });
        Ok(Err(Conflict { message, culprits }))
    }

    fn repository(&mut self, identity: &str) -> &mut Repository {
        self.repositories.get_mut(identity).expect("it is added before a revision is chosen")
    }

    /// Their revisions are still the names of tags and branches.
    fn candidates(&mut self, identity: &str, requirement: &Requirement) -> Outcome<VecDeque<State>> {
        let named =
            |branch: Option<&String>, revision| State { branch: branch.cloned(), revision, version: None };
        Ok(match requirement {
            Requirement::Branch(branch) => [named(Some(branch), format!("refs/heads/{branch}"))].into(),
            Requirement::Revision(name) => [named(
                Some(name).filter(|name| !name.bytes().all(|byte| byte.is_ascii_hexdigit())),
                name.clone(),
            )]
            .into(),
            _ => {
                let allowed = self
                    .repository(identity)
                    .versions()?
                    .into_iter()
                    .filter(|(version, _)| requirement.allows(version));
                allowed.map(|(version, tag)| State { version: Some(version), ..named(None, tag) }).collect()
            }
        })
    }

    /// `None` if there is no such revision, or it is a version for newer tools.
    fn try_revision(&mut self, identity: &str, mut state: State, need: &Need) -> Outcome<Option<Package>> {
        self.tries += 1;
        if self.tries > MOST_TRIES {
            return problem(format!(
                "no versions that fit together were found in {MOST_TRIES} tries; narrow the range of '{identity}'"
            ));
        }
        let is_pinned = self.pins.get(identity) == Some(&state);
        let repository = self.repository(identity);
        if !is_pinned {
            let Some(revision) = repository.find(&state.revision)? else { return Ok(None) };
            state.revision = revision;
        }
        let (root, location) = (repository.checkout(&state.revision)?, repository.url.clone());
        if state.version.is_some() && !is_readable(&root) {
            return Ok(None);
        }
        Ok(Some(Package::new(self.manifest(root)?, Some(Pin { location, state }), need.describe(identity))))
    }

    fn manifest(&mut self, root: PathBuf) -> Outcome<Rc<Manifest>> {
        if !self.manifests.contains_key(&root) {
            self.manifests.insert(root.clone(), Rc::new(load_manifest(self.store, &root)?));
        }
        Ok(self.manifests[&root].clone())
    }
}
