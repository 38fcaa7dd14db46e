//! A target's resources: a folder beside the executable, and the Swift code that finds it.

use std::fs;
use std::path::{Path, PathBuf};

use crate::files::{self, files_under, unwritable};
use crate::graph::module_name;
use crate::manifest::{Manifest, ResourceRule, Target};
use crate::sources::Sources;
use crate::{Outcome, problem};

/// Fills the target's folder of resources in `products`, and gives the code that the target needs for them.
pub fn prepare(manifest: &Manifest, target: &Target, sources: &Sources, products: &Path) -> Outcome<String> {
    // By where they go in the folder.
    let mut placed: Vec<(PathBuf, PathBuf)> = Vec::new();
    let mut embedded = String::new();
    // As in SwiftPM, one that is missing is no error.
    for resource in target.resources.iter().filter(|resource| sources.folder.join(&resource.path).exists()) {
        let path = sources.folder.join(&resource.path);
        for file in files_under(&path, &|_| false)? {
            let (name, parent) = (file.file_name().unwrap_or_default(), file.parent().unwrap_or(&path));
            let base = match resource.rule {
                ResourceRule::Embed => {
                    let bytes = files::read(&file)?;
                    embedded += &format!(
                        "    static let {}: [UInt8] = {bytes:?}\n",
                        module_name(&name.to_string_lossy())
                    );
                    continue;
                }
                ResourceRule::Copy => path.parent(),
                ResourceRule::Process if parent.extension().is_some_and(|extension| extension == "lproj") => {
                    parent.parent()
                }
                ResourceRule::Process => Some(parent),
            };
            let place = base.and_then(|base| file.strip_prefix(base).ok()).unwrap_or(Path::new(name));
            placed.push((place.to_owned(), file.clone()));
        }
    }
    placed.sort();
    placed.dedup();
    if let Some(pair) = placed.windows(2).find(|pair| pair[0].0 == pair[1].0) {
        return problem(format!(
            "the target '{}' has two resources named '{}'",
            target.name,
            pair[0].0.display()
        ));
    }

    let mut code = String::new();
    if target.resources.iter().any(|resource| resource.rule != ResourceRule::Embed) {
        let name = format!("{}_{}.resources", manifest.name.replace('/', "_"), target.name);
        copy_if_changed(&placed, &products.join(&name))?;
        // A module that never looks for them need not pay for Foundation.
        if mentions(sources, ".module")? {
            code += &bundle_accessor(&name, &products.join(&name));
        }
    }
    if !embedded.is_empty() {
        code += &format!("struct PackageResources {{\n{embedded}}}\n");
    }
    Ok(code)
}

fn mentions(sources: &Sources, text: &str) -> Outcome<bool> {
    for file in &sources.swift {
        if String::from_utf8_lossy(&files::read(file)?).contains(text) {
            return Ok(true);
        }
    }
    Ok(false)
}

fn copy_if_changed(placed: &[(PathBuf, PathBuf)], folder: &Path) -> Outcome<()> {
    let is_same = |(place, file): &(PathBuf, PathBuf)| {
        fs::read(folder.join(place)).ok().is_some_and(|copy| fs::read(file).is_ok_and(|own| own == copy))
    };
    if folder.exists() && files_under(folder, &|_| false)?.len() == placed.len() && placed.iter().all(is_same)
    {
        return Ok(());
    }
    files::replace_folder(folder, |draft| {
        files::create_folder(draft)?;
        placed.iter().try_for_each(|(place, file)| {
            let copy = draft.join(place);
            copy.parent().map_or(Ok(()), files::create_folder)?;
            fs::copy(file, &copy).map(drop).map_err(unwritable(&copy))
        })
    })
}

/// Looks beside the executable first, so that the two can be moved together.
fn bundle_accessor(name: &str, built: &Path) -> String {
    let (beside, built) = (string_literal(&format!("/{name}")), string_literal(&built.to_string_lossy()));
    format!(
        "import Foundation

extension Foundation.Bundle {{
    static let module: Foundation.Bundle = {{
        guard let bundle = Foundation.Bundle(path: Foundation.Bundle.main.bundlePath + {beside}) ?? Foundation.Bundle(path: {built}) else {{
            Swift.fatalError(\"the resources are neither beside the executable nor in \" + {built})
        }}
        return bundle
    }}()
}}
"
    )
}

/// Swift reads Rust's escapes alike.
fn string_literal(text: &str) -> String {
    format!("\"{}\"", text.escape_default())
}
