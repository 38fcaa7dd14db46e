//! Rewrites the command lines that clap cannot parse: those of scripts, and swiftc's spellings of options.

use std::ffi::OsString;
use std::path::Path;

use clap::Subcommand;

use crate::arguments::Command;

/// The long options that swiftc spells with one dash.
const SINGLE_DASH_OPTIONS: &[&str] = &[
    "-emit-ir",
    "-emit-sil",
    "-emit-silgen",
    "-enable-experimental-feature",
    "-enable-upcoming-feature",
    "-default-isolation",
    "-module-name",
    "-no-whole-module-optimization",
    "-parse-as-library",
    "-swift-version",
    "-whole-module-optimization",
    "-wmo",
];

pub fn standardize(arguments: Vec<OsString>) -> Vec<OsString> {
    let mut arguments = spell_out_script(arguments);
    for argument in arguments.iter_mut().take_while(|argument| *argument != "--") {
        if let Some(option) = argument.to_str().and_then(respell) {
            *argument = option.into();
        }
    }
    arguments
}

fn respell(option: &str) -> Option<String> {
    // `*.swift` may give a name that looks like an option.
    if option.starts_with('-') && option.ends_with(".swift") && Path::new(option).is_file() {
        return Some(format!("./{option}"));
    }
    match option.strip_prefix("-O") {
        Some(level) if level.starts_with(char::is_alphabetic) => Some(format!("-O={level}")),
        _ => SINGLE_DASH_OPTIONS.contains(&option).then(|| format!("-{option}")),
    }
}

/// Turns `apus OPTIONS SCRIPT ARGS` into the `run` command that it stands for.
fn spell_out_script(mut arguments: Vec<OsString>) -> Vec<OsString> {
    let is_command = |word: &OsString| word.to_str().is_some_and(Command::has_subcommand);
    let is_script = |word: &OsString| {
        let path = Path::new(word);
        path.extension().is_some_and(|suffix| suffix == "swift") || path.exists() && !path.is_dir()
    };
    let has_options = arguments.get(1).is_some_and(|first| first.as_encoded_bytes().starts_with(b"-"));
    let mut candidates = arguments.iter().enumerate().skip(1).take(if has_options { usize::MAX } else { 1 });
    if let Some((index, word)) = candidates.find(|(_, word)| is_command(word) || is_script(word))
        && !is_command(word)
    {
        arguments.insert(index + 1, "--".into());
        if arguments[index - 1] == "--" {
            arguments.remove(index - 1);
        }
        arguments.splice(1..1, ["run".into(), "--as-script".into()]);
    }
    arguments
}
