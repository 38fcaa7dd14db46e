//! The files of a new package.

use std::path::{Path, PathBuf};

use crate::graph::module_name;
use crate::{Outcome, files, problem};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Template {
    Library,
    Executable,
}

const LIBRARY_MANIFEST: &str = r#"// swift-tools-version: 6.0
import PackageDescription

let package = Package(
    name: "NAME",
    products: [.library(name: "NAME", targets: ["NAME"])],
    targets: [
        .target(name: "NAME"),
        .testTarget(name: "NAMETests", dependencies: ["NAME"]),
    ]
)
"#;

const LIBRARY_SOURCE: &str = r#"public func greeting(for name: String) -> String {
    "Hello, \(name)!"
}
"#;

const LIBRARY_TESTS: &str = r#"import Testing

@testable import NAME

@Test func greetsByName() {
    #expect(greeting(for: "Ada") == "Hello, Ada!")
}
"#;

const EXECUTABLE_MANIFEST: &str = r#"// swift-tools-version: 6.0
import PackageDescription

let package = Package(
    name: "NAME",
    targets: [.executableTarget(name: "NAME")]
)
"#;

/// Gives the files that it has made. It is named after the folder unless `name` is given, and overwrites nothing.
pub fn create_package(folder: &Path, name: Option<&str>, template: Template) -> Outcome<Vec<PathBuf>> {
    files::create_folder(folder)?;
    let absolute = folder.canonicalize().map_err(files::unreadable(folder))?;
    let name = module_name(
        &name.map_or_else(|| absolute.file_name().unwrap_or_default().to_string_lossy(), Into::into),
    );
    if !apus_driver::is_identifier(&name) {
        return problem(format!("'{name}' cannot name a module; choose another name with --name"));
    }
    let contents: &[(&str, &str)] = match template {
        Template::Library => &[
            ("Package.swift", LIBRARY_MANIFEST),
            ("Sources/NAME/NAME.swift", LIBRARY_SOURCE),
            ("Tests/NAMETests/NAMETests.swift", LIBRARY_TESTS),
        ],
        Template::Executable => &[
            ("Package.swift", EXECUTABLE_MANIFEST),
            ("Sources/NAME/main.swift", "print(\"Hello, world!\")\n"),
        ],
    };
    let mut planned: Vec<(PathBuf, String)> = contents
        .iter()
        .map(|(path, text)| (folder.join(path.replace("NAME", &name)), text.replace("NAME", &name)))
        .collect();
    if let Some((taken, _)) = planned.iter().find(|(path, _)| path.exists()) {
        return problem(format!("'{}' exists already; make the package in another folder", taken.display()));
    }
    planned
        .extend(Some((folder.join(".gitignore"), ".build\n".to_owned())).filter(|(path, _)| !path.exists()));
    planned.into_iter().map(|(path, text)| files::write(&path, &text).map(|()| path)).collect()
}
