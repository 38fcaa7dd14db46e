//! The counts that docs/costs.md gives, the reasons beside them, and that counts are exact.

use crate::Program;

#[test]
fn only_a_large_value_is_boxed_and_the_optimizer_removes_the_boxes() {
    let program = Program::example("existentials");
    let plain = program.measure(&["-Onone"]);
    let boxes = ["let small", "let large", "let anyPair", "let pair"]
        .map(|code| plain.count(code, "existential_box"));
    assert_eq!(boxes, [0, 1, 2, 0]);
    assert_eq!(plain.count("let large", "allocation"), 0);
    assert_eq!(
        plain.reasons("let large", "existential_box"),
        "`Line` is 32 bytes and the inline buffer holds 24"
    );
    assert_eq!(
        ["small.draw", "anyPair.first", "+= pair.first"].map(|code| plain.count(code, "witness_call")),
        [2, 2, 0]
    );

    let optimized = program.measure(&["--removed"]);
    assert_eq!([optimized.total("existential_box"), optimized.total("witness_call")], [0, 0]);
    assert_eq!(optimized.entries("removed", "let large", "existential_box").len(), 1);
    assert_eq!(optimized.entries("removed", "small.draw", "witness_call").len(), 1);
}

#[test]
fn a_copy_retains_each_reference_that_it_holds() {
    let program = Program::example("references");
    let retains =
        |report: crate::Report| ["var kitCopy", "var crateCopy"].map(|code| report.count(code, "retain"));
    assert_eq!(retains(program.measure(&["-Onone"])), [3, 1]);
    assert_eq!(retains(program.measure(&[])), [0, 0]);
}

#[test]
fn a_method_is_called_through_the_vtable_unless_it_is_known() {
    let program = Program::example("dispatch");
    let calls = |report: &crate::Report| {
        ["counter.reset", "counter.step", "animal.legs"].map(|code| report.count(code, "vtable_call"))
    };
    assert_eq!(calls(&program.measure(&["-Onone"])), [0, 1, 1000]);
    let optimized = program.measure(&[]);
    assert_eq!(calls(&optimized), [0, 0, 1000]);
    assert_eq!(optimized.reasons("animal.legs", "vtable_call"), "`Animal.legs()` is overridden in `Bird`");
}

#[test]
fn a_shared_array_is_copied_once_for_each_snapshot() {
    let report = Program::example("copy_on_write").measure(&[]);
    assert_eq!(
        [report.count("board[step", "cow_copy"), report.count("board[step", "allocation")],
        [100, 100]
    );
    assert_eq!(report.count("history.append", "cow_copy"), 0);
}

#[test]
fn the_library_is_charged_to_its_caller_also_after_a_callback() {
    let source = "final class Entry { let text: String; init(_ text: String) { self.text = text } }
        var cache: Entry?
        @inline(never) func remember(_ n: Int) -> Int {
            let entry = Entry(String(n))
            cache = entry
            return n
        }
        let kept = (0..<100).filter {
            remember($0) >= 0
        }
        print(kept.count, cache!.text)";
    for level in ["-Onone", "-O"] {
        let report = Program::new(source).measure(&[level]);
        assert_eq!(
            [report.count("let entry", "allocation"), report.count("remember($0)", "allocation")],
            [100, 0]
        );
        assert!((1..10).contains(&report.count(".filter", "allocation")));
        if level == "-O" {
            assert!(report.reasons("let entry", "allocation").contains("escapes into `cache` on line 5"));
        }
    }
}

#[test]
fn casts_closures_and_access_checks_are_counted() {
    let source = "final class Tally { var total = 0 }
        let tally = Tally()
        func apply(_ step: (Int) -> Int, to item: Any) {
            guard let number = item as? Int else { return }
            let result = step(number)
            tally.total = result
        }
        for item in [1, \"two\", 3] as [Any] { apply({ $0 + 1 }, to: item) }";
    let report = Program::new(source).measure(&["-Onone"]);
    assert_eq!(report.count("as? Int", "dynamic_cast"), 3);
    assert_eq!(report.count("step(number)", "closure_call"), 2);
    assert_eq!(report.count("tally.total =", "exclusivity_check"), 2);
}

#[test]
fn the_allocation_total_is_what_the_allocator_counts_in_an_ordinary_build() {
    let source = "protocol Sized { var size: Int { get set } }
        struct Wide: Sized { var size = 0, b = 0, c = 0, d = 0 }
        indirect enum List { case end, more(String, List) }
        struct Failure: Error { let text: String }
        func wrap<T>(_ value: T) -> [T] { [value, value] }
        var list = List.end, table: [String: [Int]] = [:], things: [any Sized] = [], jobs: [() -> Int] = []
        for n in 0..<50 {
            list = .more(\"a text that is too long to be inline \\(n)\", list)
            table[String(n % 7), default: []] += wrap(n)
            things.append(Wide())
            var copy = things[0]
            copy.size += n
            jobs.append { copy.size += 1; return copy.size }
            do { throw Failure(text: \"\\(n)\") } catch { things[n].size = \"\\(error)\".count }
            UnsafeMutablePointer<Int>.allocate(capacity: n + 1).deallocate()
        }
        print(list, table.count, jobs.map { $0() }, (things as [Any]).compactMap { $0 as? any Sized }.count)";
    let program = Program::new(source);
    for options in [&["-Onone"][..], &["-O"], &["-O", "--no-specialize"]] {
        let mut run = program.apus(&[&["run", "main.swift"], options].concat());
        let output = run.env("APUS_LEAK_CHECK", "1").env("APUS_COUNT_ALLOCATIONS", "1").output().unwrap();
        let report = program.measure(options);
        let total = report.total("allocation") + report.total("existential_box");
        assert_eq!(
            String::from_utf8_lossy(&output.stderr),
            format!("{total} allocations\n"),
            "with {options:?}"
        );
        let sites =
            report.json["sites"].as_array().unwrap().iter().filter(|site| site["kind"] == "allocation");
        assert_eq!(
            sites.map(|site| site["count"].as_u64().unwrap()).sum::<u64>(),
            report.total("allocation")
        );
    }
}

#[test]
fn a_program_that_traps_keeps_its_counts() {
    let source = "var rows: [[Int]] = []
        for n in 1...3 { rows.append(Array(repeating: n, count: 9)) }
        print(rows[3])";
    let report = Program::new(source).measure(&[]);
    assert_eq!(report.count("rows.append", "allocation"), 4);
    assert!(report.json["failure"].as_str().unwrap().contains("signal"));
}

#[test]
fn a_long_string_key_is_allocated_for_each_lookup() {
    let report = Program::example("string_keys").measure(&[]);
    let [by_string, by_struct] = ["byString[", "byStruct["].map(|code| report.count(code, "allocation"));
    assert_eq!(by_string - by_struct, 1000);
}
