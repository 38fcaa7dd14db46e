//! Swift source text to a syntax tree. Knows nothing of what names refer to.
//!
//! ```text
//! text -> lexer -> tokens -> conditional (#if) -> parser -> SyntaxTree -> fold_operators
//! ```
//!
//! The parser unescapes literals and expands shorthands, so that later stages see one spelling of each
//! construct. Operators need the declarations of every file, so binary expressions come out flat, and
//! `fold_operators` gives them their shape once an `OperatorTable` exists.

mod conditional;
mod configuration;
mod deferred;
mod fold;
mod lexer;
mod literal;
mod operators;
mod parser;
mod token;
mod tree;
mod walk;

use std::sync::Arc;

use apus_source::{Diagnostics, SourceFile};

use deferred::Outline;
use lexer::Extent;

pub use conditional::STANDARD_PARTS;
pub use configuration::{Configuration, Version};
pub use deferred::Lines;
pub use fold::fold_operators;
pub use lexer::{is_identifier, is_operator_name};
pub use operators::OperatorTable;
pub use tree::*;
pub use walk::Node;

/// Parses one file. Always gives a tree: what is wrong is reported, and left out or made an `Error` node.
pub fn parse(file: &SourceFile, configuration: &Configuration, diagnostics: &Diagnostics) -> SyntaxTree {
    parse_file(file, None, configuration, diagnostics)
}

/// Parses the members of types and the bodies of functions only when they are read, which is after
/// [`fold_operators`]. For a file that is known to be right: an error in those is a panic.
pub fn parse_outline(
    file: Arc<SourceFile>,
    configuration: &Configuration,
    diagnostics: &Diagnostics,
) -> SyntaxTree {
    let is_possible = file.text.len() <= deferred::LARGEST_FILE && !configuration.has_feature(BARE_REGEX);
    parse_file(&file, is_possible.then(|| Outline::new(Arc::clone(&file))), configuration, diagnostics)
}

const BARE_REGEX: &str = "BareSlashRegexLiterals";

fn parse_file(
    file: &SourceFile,
    outline: Option<Arc<Outline>>,
    configuration: &Configuration,
    diagnostics: &Diagnostics,
) -> SyntaxTree {
    let text = file.content_start() as usize..file.text.len();
    let extent = Extent { text, outline_depth: outline.is_some().then_some(0) };
    let lexed = lexer::lex(file, extent, configuration.has_feature(BARE_REGEX));
    let mut tokens = conditional::keep_active(lexed, file, configuration, diagnostics);
    token::pair_brackets(&mut tokens);
    let tree = SyntaxTree::new(file.id, None);
    let mut parser = parser::Parser::new(&tokens, file, tree, outline.as_ref(), diagnostics);
    let top_level = parser.top_level();
    let tree = parser.finish();
    SyntaxTree { top_level, outline, ..tree }
}
