//! Copies of remote repositories, and a checkout for each revision that is used.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use semver::Version;

use crate::store::{Store, with_progress};
use crate::{Outcome, files, problem};

pub struct Repository {
    pub url: String,
    mirror: PathBuf,
    /// With the revision after it.
    checkout_prefix: PathBuf,
    is_up_to_date: bool,
}

/// `Err` holds what git said.
fn git(folder: &Path, arguments: &[impl AsRef<OsStr>]) -> Outcome<Result<String, String>> {
    let mut command = Command::new("git");
    // A dependency's location must not be able to name a command.
    command.args(["-c", "protocol.ext.allow=never", "-c", "advice.detachedHead=false"]).args(arguments);
    // A hook that runs the build has these set for its own repository.
    command.env_remove("GIT_DIR").env_remove("GIT_WORK_TREE").env_remove("GIT_INDEX_FILE");
    let output = match command.current_dir(folder).stdin(Stdio::null()).output() {
        Ok(output) => output,
        Err(cause) => {
            return problem(format!("cannot start 'git', which fetches dependencies ({cause}); install it"));
        }
    };
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).trim().to_owned();
    Ok(if output.status.success() { Ok(text(&output.stdout)) } else { Err(text(&output.stderr)) })
}

/// `1.2.3`, `v1.2.3` or `1.2`.
fn version_of_tag(tag: &str) -> Option<Version> {
    let text = tag.strip_prefix('v').unwrap_or(tag);
    Version::parse(text).or_else(|_| Version::parse(&format!("{text}.0"))).ok()
}

pub fn is_revision(text: &str) -> bool {
    text.len() >= 40 && text.bytes().all(|byte| byte.is_ascii_hexdigit())
}

impl Repository {
    pub fn new(store: &Store, identity: &str, url: String) -> Repository {
        let mirror =
            store.folder.join("repositories").join(format!("{identity}-{}", files::fingerprint(&url)));
        Repository {
            url,
            mirror,
            checkout_prefix: store.folder.join("checkouts").join(identity),
            is_up_to_date: false,
        }
    }

    fn run(&self, folder: &Path, arguments: &[impl AsRef<OsStr>]) -> Outcome<String> {
        git(folder, arguments)?
            .or_else(|said| problem(format!("cannot fetch the dependency '{}':\n{said}", self.url)))
    }

    fn clone_to(&self, folder: &Path, kind: &str, origin: &OsStr) -> Outcome<()> {
        let options = ["clone", "--quiet", kind, "--"].map(OsStr::new);
        self.run(Path::new("/"), &[&options[..], &[origin, folder.as_ref()]].concat()).map(drop)
    }

    /// Asks the remote once in a build.
    fn update(&mut self) -> Outcome<()> {
        if std::mem::replace(&mut self.is_up_to_date, true) {
            return Ok(());
        }
        with_progress(format!("Fetching {}", self.url), || {
            if self.mirror.exists() {
                return self.run(&self.mirror, &["fetch", "--quiet", "--prune", "--force"]).map(drop);
            }
            files::replace_folder(&self.mirror, |draft| self.clone_to(draft, "--mirror", self.url.as_ref()))
        })
    }

    /// Newest first, each with its tag.
    pub fn versions(&mut self) -> Outcome<Vec<(Version, String)>> {
        self.update()?;
        let tags = self.run(&self.mirror, &["tag", "--list"])?;
        let mut versions: Vec<_> =
            tags.lines().filter_map(|tag| Some((version_of_tag(tag)?, format!("refs/tags/{tag}")))).collect();
        versions.sort_by(|a, b| b.cmp(a));
        Ok(versions)
    }

    /// The commit that a name stands for now.
    pub fn find(&mut self, name: &str) -> Outcome<Option<String>> {
        self.update()?;
        self.look_up(name)
    }

    fn look_up(&self, name: &str) -> Outcome<Option<String>> {
        Ok(git(
            &self.mirror,
            &["rev-parse", "--verify", "--quiet", "--end-of-options", &format!("{name}^{{commit}}")],
        )?
        .ok())
    }

    /// Needs no network if the revision has been seen before.
    pub fn checkout(&mut self, revision: &str) -> Outcome<PathBuf> {
        let mut folder = self.checkout_prefix.clone();
        folder.as_mut_os_string().push(format!("-{}", &revision[..12]));
        if folder.exists() {
            return Ok(folder);
        }
        let is_known = self.mirror.exists() && self.look_up(revision)?.is_some();
        if !is_known && self.find(revision)?.is_none() {
            return problem(format!(
                "'{}' has no revision {revision}; remove its entry from Package.resolved to choose anew",
                self.url
            ));
        }
        files::replace_folder(&folder, |draft| {
            self.clone_to(draft, "--no-checkout", self.mirror.as_ref())?;
            self.run(draft, &["checkout", "--quiet", "--detach", revision]).map(drop)
        })?;
        Ok(folder)
    }
}
