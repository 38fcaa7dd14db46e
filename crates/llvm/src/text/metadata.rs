//! The numbered metadata nodes: alias regions, and the scopes of the line table.

use std::fmt::{self, Display, Write};

use apus_lir::Location;
use rustc_hash::FxHashMap;

use super::spelling::Escaped;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Node(usize);

impl Display for Node {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "!{}", self.0)
    }
}

#[derive(Default)]
pub(super) struct Metadata {
    nodes: Vec<String>,
    known: FxHashMap<String, Node>,
    regions: FxHashMap<u32, Node>,
    unit: Option<Node>,
}

impl Metadata {
    /// The TBAA tag of a region. All are siblings, so none aliases another.
    pub(super) fn region(&mut self, number: u32) -> Node {
        if let Some(&tag) = self.regions.get(&number) {
            return tag;
        }
        let root = self.intern("!{!\"regions\"}".to_owned());
        let ty = self.add(format!("!{{!\"region {number}\", {root}, i64 0}}"));
        let tag = self.add(format!("!{{{ty}, {ty}, i64 0}}"));
        self.regions.insert(number, tag);
        tag
    }

    pub(super) fn file(&mut self, path: &str) -> Node {
        self.intern(format!("!DIFile(filename: \"{}\", directory: \"\")", Escaped(path.as_bytes())))
    }

    pub(super) fn function_scope(&mut self, name: &str, file: Node, start: Location) -> Node {
        let unit = match self.unit {
            Some(unit) => unit,
            None => self.add(format!(
                "distinct !DICompileUnit(language: DW_LANG_Swift, file: {file}, producer: \"apus\", \
                 emissionKind: LineTablesOnly, nameTableKind: None)"
            )),
        };
        self.unit = Some(unit);
        let ty = self.intern("!DISubroutineType(types: !{})".to_owned());
        self.add(format!(
            "distinct !DISubprogram(name: \"{}\", file: {file}, line: {line}, scopeLine: {line}, type: {ty}, \
             spFlags: DISPFlagDefinition, unit: {unit})",
            Escaped(name.as_bytes()),
            line = start.line
        ))
    }

    /// The scope of code that was inlined into `function` from another file.
    pub(super) fn file_scope(&mut self, function: Node, file: Node) -> Node {
        self.intern(format!("!DILexicalBlockFile(scope: {function}, file: {file}, discriminator: 0)"))
    }

    pub(super) fn finish(&mut self, out: &mut String) -> fmt::Result {
        if let Some(unit) = self.unit {
            let format = self.add("!{i32 2, !\"Debug Info Version\", i32 3}".to_owned());
            let dwarf = self.add("!{i32 7, !\"Dwarf Version\", i32 4}".to_owned());
            writeln!(out, "!llvm.dbg.cu = !{{{unit}}}\n!llvm.module.flags = !{{{format}, {dwarf}}}")?;
        }
        self.nodes.iter().enumerate().try_for_each(|(number, node)| writeln!(out, "!{number} = {node}"))
    }

    fn add(&mut self, text: String) -> Node {
        self.nodes.push(text);
        Node(self.nodes.len() - 1)
    }

    fn intern(&mut self, text: String) -> Node {
        if let Some(&node) = self.known.get(&text) {
            return node;
        }
        let node = self.add(text.clone());
        self.known.insert(text, node);
        node
    }
}
