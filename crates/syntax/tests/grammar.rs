//! The shape that the parser gives to what is easy to misread, and where it reports mistakes.

use apus_source::{Diagnostics, SourceMap};
use apus_syntax::*;

const OPERATORS: &str = "
    precedencegroup AssignmentPrecedence { associativity: right assignment: true }
    precedencegroup TernaryPrecedence { associativity: right higherThan: AssignmentPrecedence }
    precedencegroup Comparison { higherThan: TernaryPrecedence }
    precedencegroup CastingPrecedence { higherThan: Comparison }
    precedencegroup Product { associativity: left }
    precedencegroup Sum { associativity: left higherThan: CastingPrecedence lowerThan: Product }
    infix operator += : AssignmentPrecedence
    infix operator < : Comparison
    infix operator > : Comparison
    infix operator + : Sum
    infix operator - : Sum
    infix operator * : Product
    infix operator / : Product
    prefix operator -
    postfix operator ...
";

/// Every construct once or twice.
const SAMPLE: &str = include_str!("sample.swift");

struct Parsed {
    sources: SourceMap,
    tree: SyntaxTree,
    error_lines: Vec<u32>,
    messages: String,
}

fn parsed(text: &str) -> Parsed {
    let (sources, diagnostics) = (SourceMap::default(), Diagnostics::default());
    let configuration =
        Configuration { defines: vec!["ON".into()], language_mode: Version([6, 0, 0]), ..Default::default() };
    let operators = parse(sources.add("operators", OPERATORS, true), &configuration, &diagnostics);
    let mut tree = parse(sources.add("test", text, false), &configuration, &diagnostics);
    let table = OperatorTable::new([&operators, &tree], &diagnostics);
    fold_operators(&mut tree, &table, &diagnostics);
    let errors = diagnostics.take();
    let messages = errors.iter().map(|error| error.render(&sources, false)).collect();
    let error_lines = errors.iter().map(|error| sources.locate(error.span).unwrap().1.line).collect();
    Parsed { sources, tree, error_lines, messages }
}

impl Parsed {
    /// The source text of a leaf, and otherwise `Kind(children)`. An expression statement is its expression.
    fn shape(&self, node: Node) -> String {
        let tree = &self.tree;
        let (kind, span) = match node {
            Node::Expr(id) => (format!("{:?}", tree[id].kind), tree[id].span),
            Node::Stmt(id) => (format!("{:?}", tree[id].kind), tree[id].span),
            Node::Item(id) => (format!("{:?}", tree[id].kind), tree[id].span),
            Node::Pattern(id) => (format!("{:?}", tree[id].kind), tree[id].span),
        };
        let kind = kind.split(|character: char| !character.is_alphabetic()).next().unwrap();
        let mut children = Vec::new();
        tree.for_each_child(node, |child| children.push(self.shape(child)));
        match (kind, &children[..]) {
            ("Expr" | "Item", [only]) => only.clone(),
            ("Binding" | "Type", []) => format!("{kind}<{}>", self.sources.text(span)),
            (_, []) => self.sources.text(span).to_string(),
            _ => format!("{kind}({})", children.join(", ")),
        }
    }
}

#[track_caller]
fn assert_shapes(cases: &[(&str, &str)]) {
    for (text, expected) in cases {
        let parsed = parsed(text);
        let shapes: Vec<_> =
            parsed.tree.top_level.iter().map(|&stmt| parsed.shape(Node::Stmt(stmt))).collect();
        assert_eq!((&*shapes.join("; "), &*parsed.messages), (*expected, ""), "{text}");
    }
}

#[test]
fn operators_fold_by_precedence_and_associativity() {
    assert_shapes(&[
        ("a + b * c - d", "Binary(Binary(a, Binary(b, c)), d)"),
        ("a = b += c", "Assign(a, Binary(b, c))"),
        ("a ? b : c ? d : e", "Ternary(a, b, Ternary(c, d, e))"),
        ("x < a + b as T + c", "Binary(x, Binary(Cast(Binary(a, b)), c))"),
        ("x = try a + b", "Assign(x, Try(Binary(a, b)))"),
        ("try? await a as? T", "Try(Await(Cast(a)))"),
    ]);
}

#[test]
fn spacing_and_line_breaks_decide() {
    assert_shapes(&[
        ("a\n-b", "a; Prefix(b)"),
        ("a\n- b", "Binary(a, b)"),
        ("a\n.b\n(c)", "Member(a); Paren(c)"),
        ("-1 - -2.5", "Binary(-1, -2.5)"),
        ("a[1...]", "Subscript(a, Postfix(1))"),
        ("a?.b!.c = d", "Assign(OptionalChain(Member(ForceUnwrap(Member(BindOptional(a))))), d)"),
        ("a.0.1", "TupleIndex(TupleIndex(a))"),
        ("f(1, /) / g(/[)]/)", "Binary(Call(f, 1, /), Call(g, /[)]/))"),
    ]);
}

#[test]
fn types_are_found_among_expressions() {
    assert_shapes(&[
        ("A<B<C>?>.d", "Member(Specialize(A))"),
        ("f(a<b, c>d)", "Call(f, Binary(a, b), Binary(c, d))"),
        ("[(A) throws -> B]()", "Call(Array(Type<(A) throws -> B>))"),
        ("(any P & Q).self", "DotSelf(Paren(Type<any P & Q>))"),
        ("any(some)", "Call(any, some)"),
        ("f(a:_:)(1, 2)", "Call(f(a:_:), 1, 2)"),
    ]);
}

#[test]
fn a_brace_is_a_closure_only_where_it_can_be() {
    assert_shapes(&[
        ("f(1) { a } else: { b }", "Call(f, 1, Closure(a), Closure(b))"),
        ("if a { b }", "If(a, b)"),
        ("if f({ a }), g { b }.c { d }", "If(Call(f, Closure(a)), Member(Call(g, Closure(b))), d)"),
        ("var a = b { didSet { c } }", "Variable(Binding<a>, b, c)"),
        ("f { [weak a, b = c] (d: E) -> F in d }", "Call(f, Closure(a, c, d))"),
        ("f { [a] }", "Call(f, Closure(Array(a)))"),
    ]);
}

#[test]
fn names_bind_only_under_let_and_var() {
    assert_shapes(&[
        ("if case .a(let x, y) = z {}", "If(EnumCase(Binding<x>, y), z)"),
        ("if case let T.a(x, _)? = z {}", "If(Optional(EnumCase(Binding<x>, _)), z)"),
        ("if case (var x as T, is U, 1 + 2) = z {}", "If(Tuple(As(Binding<x>), is U, Binary(1, 2)), z)"),
        ("if let x {}", "If(Binding<x>, x)"),
        ("do {} catch {}", "Do(Binding<catch>)"),
    ]);
}

#[test]
fn inactive_branches_vanish() {
    assert_shapes(&[
        ("#if OFF\na\n#elseif ON && !os(macOS) || OFF\nb\n#else\nc\n#endif", "b"),
        ("#if swift(>=7)\n' #\n#if ON\na\n#endif\n#else\nb\n#endif", "b"),
        ("a\n#if ON\n.b\n#endif\n.c", "Member(Member(a))"),
        ("#if ON\nreturn\n#endif\na", "return; a"),
    ]);
}

#[test]
fn strings_arrive_as_their_values() {
    let cases = [
        (r#""a\t\u{e9}\\\"""#, "a\té\\\""),
        (r##"#"a\n\#n"b"#"##, "a\\n\n\"b"),
        ("\"\"\"\n  a \\\n  b\n\n   \"c\"\n  \"\"\"", "a b\n\n \"c\""),
        ("\"\"\"\r\n  a\r\n  b\r\n  \"\"\"", "a\nb"),
        ("\"\"\"\n\"\"\"", ""),
        ("\"\"\"\n  \\(a) b\n  \\(f(\")\"))\n  \"\"\"", "<> b\n<>"),
    ];
    for (text, expected) in cases {
        let tree = parsed(text).tree;
        let value = match &tree.exprs.values().last().unwrap().kind {
            ExprKind::String(value) => value.clone(),
            ExprKind::Interpolation(segments) => segments
                .iter()
                .map(|segment| if let StringSegment::Text(text) = segment { text } else { "<>" })
                .collect(),
            other => panic!("{text} is {other:?}"),
        };
        assert_eq!(value, expected);
    }
}

#[test]
fn a_closure_counts_only_its_own_anonymous_parameters() {
    let tree = parsed("f { $1 + g { $2 } + h { 0 } }").tree;
    let counts = tree.exprs.values().filter_map(|expr| match &expr.kind {
        ExprKind::Closure(closure) => Some(closure.anonymous_parameter_count),
        _ => None,
    });
    assert_eq!(counts.collect::<Vec<_>>(), [3, 0, 2]);
}

#[test]
fn source_location_directives_move_the_lines_after_them() {
    let text = "a\n#sourceLocation(file: \"other\", line: 40)\n\nb\n#sourceLocation()\nc";
    let Parsed { sources, tree, .. } = parsed(text);
    let places =
        tree.top_level.iter().map(|&stmt| sources[tree.file].presumed_location(tree[stmt].span.start));
    let lines: Vec<_> = places.map(|(path, position)| (path, position.line)).collect();
    assert_eq!(lines, [("test", 1), ("other", 41), ("test", 6)]);
}

#[test]
fn each_mistake_gets_one_error_and_parsing_goes_on() {
    let mistakes = [
        "let a =",
        "let a = (1 +) * [2 3]",
        "print(\"open \\(a)",
        "let b = 'c'",
        "let c = \"\\q\"",
        "let d = 0b12",
        "let e =1",
        "let class = 1",
        "func f(x) -> { }",
        "func g(x: Int) -> Int throws { x }",
        "struct S { 1 + 2 }",
        "if a b { c }",
        "if { }",
        "for (var i = 0; i < 3; i += 1) { }",
        "guard a { }",
        "a < b < c",
        "a <> b",
        "a + try b",
        "a ? b",
        "$0",
        "f { a in $0 }",
        "case 1: break",
        "if case f(let x) = y { }",
        "}",
        "#error(\"stop\")",
    ];
    for mistake in mistakes {
        let parsed = parsed(&format!("first()\n{mistake}\nvar next: = 1\n"));
        assert_eq!(parsed.error_lines, [2, 3], "{}", parsed.messages);
    }
}

#[test]
fn the_whole_grammar_parses() {
    assert_eq!(parsed(SAMPLE).messages, "");
}

#[test]
fn no_cut_or_gap_in_a_valid_file_stops_the_parser() {
    let boundaries: Vec<usize> = SAMPLE.char_indices().map(|(offset, _)| offset).collect();
    for pair in boundaries.windows(2).step_by(3) {
        let (before, after) = (&SAMPLE[..pair[0]], &SAMPLE[pair[1]..]);
        for text in [before.to_string(), format!("{before}{after}")] {
            let last_line = text.lines().count() as u32 + 1;
            assert!(parsed(&text).error_lines.iter().all(|&line| line <= last_line));
        }
    }
}

#[test]
fn nesting_and_chains_without_bound_get_one_error() {
    let pieces =
        ["(", "[", "{", "-(", "try ", "a ? ", "\"\\(", "if a {", "struct A {", "a + ", "a.", "if a {} else "];
    let check = move || {
        for piece in pieces {
            assert_eq!(parsed(&piece.repeat(20_000)).error_lines.len(), 1, "{piece}");
        }
        assert_eq!(parsed(&format!("let a: {}", "A<".repeat(20_000))).error_lines.len(), 1);
    };
    std::thread::Builder::new().stack_size(64 << 20).spawn(check).unwrap().join().unwrap();
}
