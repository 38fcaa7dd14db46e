//! Package.resolved: the revisions that were chosen before. All three of its formats are read.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use semver::Version;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::git::is_revision;
use crate::manifest::{Requirement, identity_of};
use crate::{Outcome, files, problem};

#[derive(Clone, Debug, PartialEq, Eq, Deserialize, Serialize)]
pub struct State {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub branch: Option<String>,
    #[serde(default)]
    pub revision: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub version: Option<Version>,
}

#[derive(Clone, PartialEq, Eq, Deserialize)]
pub struct Pin {
    #[serde(alias = "repositoryURL")]
    pub location: String,
    pub state: State,
}

pub struct Pins {
    path: PathBuf,
    pins: BTreeMap<String, Pin>,
}

impl State {
    pub fn meets(&self, requirement: &Requirement) -> bool {
        match requirement {
            Requirement::Branch(branch) => self.branch.as_ref() == Some(branch),
            Requirement::Revision(name) => {
                self.revision.starts_with(name) || self.branch.as_ref() == Some(name)
            }
            _ => self.version.as_ref().is_some_and(|version| requirement.allows(version)),
        }
    }
}

impl Pins {
    pub fn read(root: &Path) -> Outcome<Pins> {
        let path = root.join("Package.resolved");
        if !path.exists() {
            return Ok(Pins { path, pins: BTreeMap::new() });
        }
        let listed = serde_json::from_slice::<Value>(&files::read(&path)?)
            .and_then(|file| Vec::<Pin>::deserialize(&file.get("object").unwrap_or(&file)["pins"]))
            .or_else(|error| {
                problem(format!(
                    "'{}' is damaged ({error}); delete it to choose versions anew",
                    path.display()
                ))
            })?;
        let of_git = listed.into_iter().filter(|pin| is_revision(&pin.state.revision));
        Ok(Pins { path, pins: of_git.map(|pin| (identity_of(&pin.location), pin)).collect() })
    }

    pub fn get(&self, identity: &str) -> Option<&State> {
        self.pins.get(identity).map(|pin| &pin.state)
    }

    /// Keeps the pins of packages that this build did not need. Writes only if a choice is new.
    pub fn record(mut self, chosen: impl Iterator<Item = (String, Pin)>) -> Outcome<()> {
        let news: Vec<_> = chosen.filter(|(identity, pin)| self.get(identity) != Some(&pin.state)).collect();
        if news.is_empty() {
            return Ok(());
        }
        self.pins.extend(news);
        let describe = |(identity, Pin { location, state }): (&String, &Pin)| {
            let kind = if location.starts_with('/') { "localSourceControl" } else { "remoteSourceControl" };
            json!({ "identity": identity, "kind": kind, "location": location, "state": state })
        };
        let file = json!({ "pins": self.pins.iter().map(describe).collect::<Vec<_>>(), "version": 2 });
        files::write(&self.path, &format!("{file:#}\n"))
    }
}
