//! What the caller can ask of the optimizer.

use std::str::FromStr;

use crate::Scope;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Level {
    /// `-Onone`: only the required passes.
    #[default]
    None,
    /// `-O`.
    Speed,
    /// `-Osize`.
    Size,
}

#[derive(Clone, Debug, Default)]
pub struct Options {
    pub level: Level,
    pub scope: Scope,
    /// Compiles the user's generic code once for all types.
    pub shares_generics: bool,
    /// Whether the module keeps the reasons that passes give for leaving a cost.
    pub keeps_remarks: bool,
    pub debug: DebugOptions,
}

/// Tools for finding a bug in the compiler, which write to standard error.
#[derive(Clone, Debug, Default)]
pub struct DebugOptions {
    /// Checks each generic function, and the module after each pass.
    pub verifies: bool,
    /// Shows each pass's time, and the size of the module after it.
    pub times: bool,
    /// The passes after which to show the module. `silgen` shows generic functions, and `all` is every pass.
    pub dumped: Vec<String>,
    /// Limits a dump to the functions whose names contain this.
    pub dumped_function: Option<String>,
    pub disabled: Vec<String>,
    /// How many optional rewrites to allow. The last of them is shown.
    pub rewrite_limit: Option<u64>,
}

impl DebugOptions {
    pub const SYNTAX: &str = "verify,time,dump=PASS,function=TEXT,disable=PASS,limit=NUMBER";

    pub(crate) fn dumps(&self, pass: &str) -> bool {
        self.dumped.iter().any(|name| name == pass || name == "all")
    }

    pub(crate) fn shows(&self, function: &str) -> bool {
        self.dumped_function.as_ref().is_none_or(|part| function.contains(part))
    }
}

impl FromStr for DebugOptions {
    type Err = String;

    /// Any of the items of [`DebugOptions::SYNTAX`].
    fn from_str(text: &str) -> Result<DebugOptions, String> {
        let mut options = DebugOptions::default();
        for item in text.split(',').filter(|item| !item.is_empty()) {
            match item.split_once('=').unwrap_or((item, "")) {
                ("verify", "") => options.verifies = true,
                ("time", "") => options.times = true,
                ("dump", pass) => options.dumped.push(crate::pipeline::known_stage(pass)?),
                ("function", part) => options.dumped_function = Some(part.to_owned()),
                ("disable", pass) => options.disabled.push(crate::pipeline::known_stage(pass)?),
                ("limit", number) => {
                    options.rewrite_limit =
                        Some(number.parse().map_err(|_| format!("`{number}` is not a number"))?);
                }
                _ => return Err(format!("`{item}` is not one of {}", DebugOptions::SYNTAX)),
            }
        }
        Ok(options)
    }
}
