//! The forms of the report, and what goes where.

use crate::Program;

#[test]
fn without_a_run_there_are_sites_but_no_counts() {
    let report = Program::example("existentials").report(&["-Onone"]);
    let site = report.entries("sites", "let large", "existential_box")[0];
    assert_eq!((&site["column"], site.get("count")), (&31.into(), None));
    assert_eq!(report.json["totals"], serde_json::json!({}));
}

#[test]
fn text_is_short_hottest_first_and_plain_in_a_pipe() {
    let lines: String = (1..=12)
        .map(|n| format!("for _ in 0..<{n}00 {{ kept.append([kept.count]) }} // \u{1b}[31m\n"))
        .collect();
    let program = Program::new(&format!("var kept: [[Int]] = []\n{lines}"));
    let places = |text: String| {
        assert!(!text.contains('\u{1b}'), "{text}");
        text.lines()
            .filter_map(|line| line.strip_prefix("main.swift:")?.split(' ').next()?.parse().ok())
            .collect::<Vec<u32>>()
    };
    let short = places(program.explain(&["--measure"]));
    assert!(short.len() == 10 && !short.contains(&2) && short[0] > 9, "{short:?}");
    assert!(places(program.explain(&["--measure", "--all"])).contains(&2));
}

#[test]
fn the_program_gets_its_arguments_and_input_and_writes_to_standard_error() {
    let program = Program::new(
        "var kept: [[Int]] = []
        while let line = readLine() { kept.append([line.count]) }
        print(CommandLine.arguments[1], kept.count)",
    );
    let output = program
        .explain_with_input(&["--measure", "--compare", "--format", "json", "--", "lines:"], "a\nb\nc\n");
    assert_eq!(String::from_utf8_lossy(&output.stderr), "lines: 3\n");
    let json: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
    let variants = json["comparison"].as_array().unwrap();
    let names: Vec<String> =
        variants.iter().map(|it| format!("{} {}", it["level"], it["scope"]).replace('"', "")).collect();
    assert_eq!(names, ["-Onone program", "-O file", "-O module", "-O program", "-Osize program"]);
    assert_eq!(variants[3]["totals"], json["totals"], "each run reads the same input");
    assert!(variants.iter().all(|it| it["code_bytes"].as_u64().unwrap() > 0));
}

#[test]
fn a_type_is_drawn_with_its_padding_references_and_tables() {
    let program = Program::new(
        "protocol Named { func name() -> String }
        struct Badge: Named { var level: UInt8; var owner: String; var tags: [Int]; func name() -> String { owner } }
        class Base { var id: Int32 = 0; func act() {} }
        class Derived: Base { var flag = false; override func act() {} }
        struct Unused { var a: Int16 }
        let named: any Named = Badge(level: 1, owner: \"o\", tags: []), base: Base = Derived()
        base.act()
        print(named.name())",
    );
    let text = program.explain(&["--type", "Badge", "--type", "Derived", "--type", "Unused"]);
    let squeezed = text.split_whitespace().collect::<Vec<_>>().join(" ");
    for expected in [
        "1 +7 | ░░░░░░░ | padding",
        "owner: String (counted)",
        "Size 32, stride 32, alignment 8. A copy retains 2 references. In an existential it is boxed",
        "witness table for Named Named.name() -> Badge.name()",
        "12 +1 | █| flag: Bool",
        "vtable Base.act() -> Derived.act()",
        "a: Int16",
    ] {
        assert!(squeezed.contains(expected), "no {expected:?} in\n{text}");
    }
    let missing = program.explain_with_input(&["--type", "Nothing"], "");
    assert_eq!(missing.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&missing.stderr).contains("no type named 'Nothing'"));
}

#[test]
fn the_page_escapes_the_source_and_loads_nothing() {
    let page = Program::new("print([\"<b>bold</b> & \\\"more\\\"\"] as Array<Any>) // </code></script>")
        .explain(&["--format", "html"]);
    assert!(page.contains("&lt;b&gt;bold&lt;/b&gt; &amp;") && !page.contains("<b>bold"));
    assert_eq!(page.matches("</script>").count(), 1);
    assert!(!page.contains("src=") && !page.contains("http"));
}
