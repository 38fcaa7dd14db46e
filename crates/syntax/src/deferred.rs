//! The members of types and the bodies of functions, parsed only when something looks at them.
//!
//! A program uses little of the library, so in an outline the lexer jumps over these groups. Each is a [`Lines`],
//! which parses itself into a part of the tree when it is first read. Any thread may do so.

use std::ops::{Deref, Range};
use std::sync::{Arc, OnceLock, Weak};
use std::{fmt, slice};

use apus_source::{Diagnostics, SourceFile};

use crate::lexer::{self, Extent};
use crate::parser::Parser;
use crate::{OperatorTable, SyntaxTree, fold_operators, token};

/// A smaller group takes less time to parse than to defer.
pub(crate) const SMALLEST_GROUP: usize = 16;
/// The ids of nodes have room for the parts of a file of this size, and for the nodes of each.
pub(crate) const LARGEST_FILE: usize = 120 << 10;

/// Statements or members, which are read as a slice.
#[derive(Clone)]
pub struct Lines<Id>(State<Id>);

#[derive(Clone)]
enum State<Id> {
    Parsed(Vec<Id>),
    Deferred(Arc<Group<Id>>),
}

struct Group<Id> {
    /// Weak, since it owns the nodes that this group may be in.
    outline: Weak<Outline>,
    /// With the braces.
    text: Range<usize>,
    is_outlined: bool,
    parse: fn(&mut Parser) -> Vec<Id>,
    lines: OnceLock<Vec<Id>>,
}

/// What the deferred groups of one file need for parsing, and their nodes.
pub(crate) struct Outline {
    file: Arc<SourceFile>,
    /// Set when the tree is folded.
    pub operators: OnceLock<OperatorTable>,
    pub parts: boxcar::Vec<OnceLock<SyntaxTree>>,
}

impl Outline {
    pub fn new(file: Arc<SourceFile>) -> Arc<Self> {
        Arc::new(Self { file, operators: OnceLock::new(), parts: boxcar::Vec::new() })
    }

    /// With `is_outlined`, the groups directly inside this one are deferred in their turn.
    pub fn defer<Id>(
        self: &Arc<Self>,
        text: Range<usize>,
        is_outlined: bool,
        parse: fn(&mut Parser) -> Vec<Id>,
    ) -> Lines<Id> {
        let group = Group { outline: Arc::downgrade(self), text, is_outlined, parse, lines: OnceLock::new() };
        Lines(State::Deferred(Arc::new(group)))
    }
}

impl<Id> Group<Id> {
    fn parse(&self) -> Vec<Id> {
        let outline = self.outline.upgrade().expect("lines are read only while their tree lives");
        let (file, diagnostics) = (&*outline.file, Diagnostics::default());
        let extent = Extent { text: self.text.clone(), outline_depth: self.is_outlined.then_some(1) };
        let mut lexed = lexer::lex(file, extent, false);
        lexed.errors.into_iter().for_each(|error| diagnostics.report(error));
        token::pair_brackets(&mut lexed.tokens);

        let part = outline.parts.push(OnceLock::new());
        let tree = SyntaxTree::new(file.id, Some(part));
        let mut parser = Parser::new(&lexed.tokens, file, tree, Some(&outline), &diagnostics);
        let lines = (self.parse)(&mut parser);
        let mut tree = parser.finish();
        let operators = outline.operators.get().expect("an outline is folded before it is read");
        fold_operators(&mut tree, operators, &diagnostics);
        if let Some(fault) = diagnostics.take().first() {
            panic!("{}:{}: {}", file.path, file.line_column(fault.span.start).line, fault.message);
        }
        outline.parts[part].get_or_init(|| tree);
        lines
    }
}

impl<Id> From<Vec<Id>> for Lines<Id> {
    fn from(lines: Vec<Id>) -> Self {
        Self(State::Parsed(lines))
    }
}

impl<Id> Deref for Lines<Id> {
    type Target = [Id];

    fn deref(&self) -> &[Id] {
        match &self.0 {
            State::Parsed(lines) => lines,
            State::Deferred(group) => group.lines.get_or_init(|| group.parse()),
        }
    }
}

impl<'a, Id> IntoIterator for &'a Lines<Id> {
    type Item = &'a Id;
    type IntoIter = slice::Iter<'a, Id>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl<Id: fmt::Debug> fmt::Debug for Lines<Id> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_list().entries(self).finish()
    }
}

impl fmt::Debug for Outline {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Outline").finish_non_exhaustive()
    }
}
