//! The numbered metadata nodes, the alias regions among them, and the unit that holds those for debuggers.

use std::fmt::{self, Display, Write};

use apus_lir::debug::TypeId;
use rustc_hash::FxHashMap;

use super::spelling::separator;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Node(usize);

impl Display for Node {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "!{}", self.0)
    }
}

pub(super) struct List(pub Vec<Node>);

impl Display for List {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("!{")?;
        self.0.iter().enumerate().try_for_each(|(index, node)| write!(f, "{}{node}", separator(index)))?;
        f.write_str("}")
    }
}

#[derive(Default)]
pub(super) struct Metadata {
    nodes: Vec<String>,
    known: FxHashMap<String, Node>,
    regions: FxHashMap<u32, Node>,
    /// With its file. It is written last, when its globals are known.
    unit: Option<(Node, Node)>,
    pub globals: Vec<Node>,
    pub types: FxHashMap<TypeId, Node>,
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

    /// The unit is named after the first file that it is asked for with.
    pub(super) fn unit(&mut self, file: Node) -> Node {
        let unit = self.unit.unwrap_or_else(|| (self.add(String::new()), file));
        self.unit.insert(unit).0
    }

    pub(super) fn finish(&mut self, out: &mut String, is_complete: bool) -> fmt::Result {
        if let Some((unit, file)) = self.unit {
            let kind = if is_complete { "FullDebug" } else { "LineTablesOnly" };
            let globals = List(std::mem::take(&mut self.globals));
            let text = format!(
                "distinct !DICompileUnit(language: DW_LANG_Swift, file: {file}, producer: \"apus\", \
                 emissionKind: {kind}, nameTableKind: None, globals: {globals})"
            );
            self.replace(unit, text);
            let format = self.add("!{i32 2, !\"Debug Info Version\", i32 3}".to_owned());
            let dwarf = self.add("!{i32 7, !\"Dwarf Version\", i32 4}".to_owned());
            writeln!(out, "!llvm.dbg.cu = !{{{unit}}}\n!llvm.module.flags = !{{{format}, {dwarf}}}")?;
        }
        self.nodes.iter().enumerate().try_for_each(|(number, node)| writeln!(out, "!{number} = {node}"))
    }

    pub(super) fn add(&mut self, text: String) -> Node {
        self.nodes.push(text);
        Node(self.nodes.len() - 1)
    }

    pub(super) fn replace(&mut self, node: Node, text: String) {
        self.nodes[node.0] = text;
    }

    pub(super) fn intern(&mut self, text: String) -> Node {
        if let Some(&node) = self.known.get(&text) {
            return node;
        }
        let node = self.add(text.clone());
        self.known.insert(text, node);
        node
    }
}
