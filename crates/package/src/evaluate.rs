//! Chooses a package's manifest, compiles it and runs it.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use apus_driver::{Failure, Options, Version};

use crate::files::{self, unreadable};
use crate::manifest::Manifest;
use crate::store::Store;
use crate::{Outcome, problem};

pub const MANIFEST: &str = "Package.swift";

const OLDEST_TOOLS: Version = Version([4, 0, 0]);
/// Any release of it.
const NEWEST_TOOLS: Version = Version([6, 2, u32::MAX]);

pub fn load_manifest(store: &Store, root: &Path) -> Outcome<Manifest> {
    let root = root.canonicalize().map_err(unreadable(root))?;
    let (path, tools_version) = choose_manifest(&root)?;
    let options = Options { language_mode: default_language_mode(tools_version.0), ..Options::default() };
    let mut compiler = store.compiler(options);
    compiler.add_file(&path)?;
    let executable = store.folder.join("manifests").join(files::fingerprint(&path));
    store.build(&compiler, &executable, &format!("the manifest {}", path.display()))?;

    let description = executable.with_extension("json");
    files::write(&description, "")?;
    let mut command = Command::new(&executable);
    command
        .arg(&description)
        .current_dir(&root)
        .env("PWD", &root)
        .stdin(Stdio::null())
        .stdout(std::io::stderr());
    let status = command.status().map_err(Failure::CannotRun)?;
    let json = files::read(&description)?;
    if !status.success() {
        return problem(format!("the manifest '{}' failed when it was run ({status})", path.display()));
    } else if json.is_empty() {
        return problem(format!(
            "the manifest '{}' makes no package; it needs 'let package = Package(...)'",
            path.display()
        ));
    }
    let manifest: Manifest = serde_json::from_slice(&json)
        .or_else(|error| problem(format!("the manifest '{}' is invalid: {error}", path.display())))?;
    let manifest = Manifest { root, tools_version: tools_version.0, ..manifest };
    validate(&manifest).or_else(|fault| problem(format!("in '{}', {fault}", path.display())))?;
    Ok(manifest)
}

pub fn default_language_mode([major, minor, _]: [u32; 3]) -> Version {
    Version([major, if major == 4 { minor } else { 0 }, 0])
}

/// Whether the package has a manifest that these tools can read.
pub fn is_readable(root: &Path) -> bool {
    choose_manifest(root).is_ok()
}

/// One named for this very release, or else the one with the newest tools version that is supported.
fn choose_manifest(root: &Path) -> Outcome<(PathBuf, Version)> {
    let general = root.join(MANIFEST);
    if !general.exists() {
        return problem(format!("there is no {MANIFEST} in '{}'", root.display()));
    }
    let mut specific: Vec<(Version, PathBuf)> = Vec::new();
    for entry in fs::read_dir(root).map_err(unreadable(root))?.flatten() {
        let name = entry.file_name().to_string_lossy().into_owned();
        let version =
            name.strip_prefix("Package@swift-").and_then(|rest| rest.strip_suffix(".swift")?.parse().ok());
        specific.extend(
            version.filter(|&version| version <= NEWEST_TOOLS).map(|version| (version, entry.path())),
        );
    }
    let general_version = tools_version(&general)?;
    let (path, version) = match specific.into_iter().max() {
        Some((named, path))
            if named.0[..2] == NEWEST_TOOLS.0[..2]
                || general_version > NEWEST_TOOLS
                || general_version < named =>
        {
            let version = tools_version(&path)?;
            (path, version)
        }
        _ => (general, general_version),
    };
    if !(OLDEST_TOOLS..=NEWEST_TOOLS).contains(&version) {
        let [major, minor, _] = version.0;
        return problem(format!(
            "'{}' has tools version {major}.{minor}; apus reads 4.0 to 6.2",
            path.display()
        ));
    }
    Ok((path, version))
}

fn tools_version(manifest: &Path) -> Outcome<Version> {
    match find_tools_version(&String::from_utf8_lossy(&files::read(manifest)?)) {
        Some(version) => Ok(version),
        None => problem(format!(
            "'{}' must begin with a line such as '// swift-tools-version: 6.0'",
            manifest.display()
        )),
    }
}

fn find_tools_version(text: &str) -> Option<Version> {
    // The padding and the marks of other encodings are passed over, so that compiling can name the encoding.
    text.replace(['\0', '\u{feff}', '\u{fffd}'], "").split(['\n', '\r']).find_map(|line| {
        let comment = line.trim().strip_prefix("//")?.trim().to_lowercase();
        let version = comment.strip_prefix("swift-tools-version")?.trim_start().strip_prefix(':')?;
        version.split([';', '-']).next()?.trim().parse().ok()
    })
}

fn validate(manifest: &Manifest) -> Result<(), String> {
    let is_file_name = |name: &str| !name.is_empty() && !name.contains('/') && !name.starts_with('.');
    let targets = manifest.targets.iter().map(|target| &target.name).collect();
    let products = manifest.products.iter().map(|product| &product.name).collect();
    for (kind, mut names) in [("target", targets), ("product", products)] as [(&str, Vec<&String>); 2] {
        names.sort();
        if let Some(pair) = names.windows(2).find(|pair| pair[0] == pair[1]) {
            return Err(format!("two {kind}s are named '{}'", pair[0]));
        } else if let Some(name) = names.iter().find(|name| !is_file_name(name)) {
            return Err(format!("'{name}' cannot be the name of a {kind}"));
        }
    }
    for product in &manifest.products {
        if let Some(missing) = product.targets.iter().find(|name| manifest.target(name).is_none()) {
            return Err(format!(
                "the product '{}' names a target '{missing}' that does not exist",
                product.name
            ));
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tools_version_may_be_spaced_and_follow_other_comments() {
        assert_eq!(find_tools_version("// swift-tools-version:5.9\n"), Some(Version([5, 9, 0])));
        assert_eq!(
            find_tools_version("// Licence\n//Swift-Tools-Version: 6.0.1;(experimental)\r\n"),
            Some(Version([6, 0, 1]))
        );
        assert_eq!(find_tools_version("import PackageDescription\n"), None);
    }
}
