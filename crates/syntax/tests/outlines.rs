//! An outline gives the same tree as parsing everything at once.

use std::fs;
use std::path::Path;

use apus_source::{Diagnostics, SourceMap};
use apus_syntax::{Configuration, Node, OperatorTable, SyntaxTree, fold_operators, parse, parse_outline};

const HIDDEN_BRACES: &str = r##"
struct Braces {
    var stored = Braces.init { "}" }
    class var computed: Int { /* } /* { */ } */ 1 + 2 * 3 }
    func text(with closure: () -> Int = { 1 }) -> String {
        // }
        let `}` = 1 / 2
        return "}\(closure() + { "\"}" }().count)" + #"\(}"# + """
            "}"
            """
    }
    init() { _ = #/}/#; let line = 1 + 1 }
    func directive() {
        #if os(Linux)
        print(#line)
        #endif
    }
}
protocol Bare { func first()
    var second: Int { get nonmutating set } }
enum Last { case only; func third() -> Int { 1 + 2 * 3 - 4 * 5 } }
"##;

fn add_files(folder: &Path, sources: &SourceMap, files: &mut Vec<apus_source::FileId>) {
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        if path.is_dir() {
            add_files(&path, sources, files);
        } else if path.extension().is_some_and(|suffix| suffix == "swift") {
            files.push(sources.add(path.to_string_lossy(), fs::read_to_string(&path).unwrap(), true).id);
        }
    }
}

/// Each node's kind and place, in the order of a walk.
fn nodes(tree: &SyntaxTree) -> Vec<String> {
    let mut nodes = Vec::new();
    for &statement in &tree.top_level {
        tree.walk(Node::Stmt(statement), |node| {
            use std::mem::discriminant as kind;
            nodes.extend(match node {
                Node::Expr(id) => Some(format!("{:?}", (kind(&tree[id].kind), tree[id].span))),
                Node::Stmt(id) => Some(format!("{:?}", (kind(&tree[id].kind), tree[id].span))),
                Node::Item(id) => Some(format!("{:?}", (kind(&tree[id].kind), tree[id].span))),
                _ => None,
            });
            true
        });
    }
    nodes
}

#[test]
fn the_library_reads_the_same_from_its_outline() {
    let (sources, diagnostics, configuration) =
        (SourceMap::default(), Diagnostics::default(), Configuration::default());
    let mut files = vec![sources.add("braces", HIDDEN_BRACES, true).id];
    files.push(
        sources
            .add("plain", HIDDEN_BRACES.replace("#line", "").replace("#if", "//").replace("#end", "//"), true)
            .id,
    );
    add_files(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../../library"), &sources, &mut files);
    let whole: Vec<_> =
        files.iter().map(|&file| parse(&sources[file], &configuration, &diagnostics)).collect();
    let operators = OperatorTable::new(&whole, &diagnostics);

    let (mut parsed_at_once, mut all) = (0, 0);
    for mut whole in whole {
        let mut outline = parse_outline(sources.shared(whole.file), &configuration, &diagnostics);
        fold_operators(&mut whole, &operators, &diagnostics);
        fold_operators(&mut outline, &operators, &diagnostics);
        assert!(nodes(&outline) == nodes(&whole), "{}", sources[whole.file].path);
        parsed_at_once += outline.exprs.values().len();
        all += whole.exprs.values().len();
    }
    assert_eq!(diagnostics.take(), []);
    assert!(parsed_at_once * 10 < all, "{parsed_at_once} of {all}");
}
