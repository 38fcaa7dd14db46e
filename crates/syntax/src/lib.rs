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
mod fold;
mod lexer;
mod literal;
mod operators;
mod parser;
mod token;
mod tree;
mod walk;

use apus_source::{Diagnostics, SourceFile};

pub use conditional::STANDARD_PARTS;
pub use configuration::{Configuration, Version};
pub use fold::fold_operators;
pub use lexer::is_identifier;
pub use operators::OperatorTable;
pub use tree::*;
pub use walk::Node;

/// Parses one file. Always gives a tree: what is wrong is reported, and left out or made an `Error` node.
pub fn parse(file: &SourceFile, configuration: &Configuration, diagnostics: &Diagnostics) -> SyntaxTree {
    let lexed = lexer::lex(file, configuration.has_feature("BareSlashRegexLiterals"));
    let mut tokens = conditional::keep_active(lexed, file, configuration, diagnostics);
    token::pair_brackets(&mut tokens);
    parser::parse_file(&tokens, file, diagnostics)
}
