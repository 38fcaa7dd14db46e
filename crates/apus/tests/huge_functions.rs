//! A function that is cut into pieces, in a program that is optimized and compiled on several threads, still does
//! what its debug build does.

#[allow(dead_code, reason = "each test program uses a part of it")]
mod common;

use std::fs;
use std::process::Command;

use common::{Folder, printed};

const START: &str = r#"
struct Big { var a = 1, b = 2.5, text = "long enough to be on the heap", more = (1, 2, 3, 4, 5) }
final class Cell { let value: Int; init(_ value: Int) { self.value = value }; deinit { if value % 97 == 0 { print(value) } } }
struct Stop: Error { let step: Int }
@inline(never) func bump(_ big: inout Big, _ n: Int) { big.a += n % 7; big.more.2 += big.a % 3 }
@inline(never) func check(_ n: Int) throws -> Int { if n == 190 { throw Stop(step: n) }; return n }
func run(_ scale: Int, _ outer: inout Big) async throws -> (Int, Double, Big) {
    var big = Big(), sum = scale, list = [Int](), fraction = 0.5
"#;

const END: &str = "
    return (sum, fraction, big)
}
func main() async {
    var outer = Big()
    for scale in [0, 1, 7] { do { print(try await run(scale, &outer), outer.a) } catch { print(error) } }
}
await main()
";

/// Each has a loop, a way out, and a use of something that an earlier one made.
fn step(number: usize) -> String {
    let pause =
        "await Task.yield(); if scale == 0 && sum > 5000 { return (sum + list.count, fraction, big) }";
    format!(
        "let cell{number} = Cell({number}); bump(&big, sum)
        for turn in 0..<sum % 4 {{ sum += turn + cell{number}.value; list.append(turn) }}
        if sum % 5 == 0 {{ fraction += big.b; outer.a += 1 }} else {{ sum += cell{}.value }}
        sum += try check({number} * scale)\n{}\n",
        number / 2,
        if number.is_multiple_of(50) { pause } else { "" }
    )
}

#[test]
fn pieces_do_what_the_whole_does_on_any_number_of_threads() {
    let steps: String = (0..200).map(step).collect();
    let folder = Folder::with(&[("main.swift", &format!("{START}{steps}{END}"))]);
    let expected = printed(folder.apus(&["run", "main.swift"]));
    assert!(expected.contains("Stop(step: 190)"));
    let [one, several] = ["1", "3"].map(|jobs| {
        let mut build = folder.command(&["build", "-O", "main.swift", "--jobs", jobs]);
        printed(build.env("APUS_CACHE_SIZE", "0").output().unwrap());
        fs::read(folder.path("main")).unwrap()
    });
    assert!(one == several, "the executables differ");
    let copies = one.windows(b"run(_:_:).".len()).filter(|name| name == b"run(_:_:).").count();
    assert!(copies > 4, "the function was not cut");
    assert_eq!(
        printed(Command::new(folder.path("main")).env("APUS_LEAK_CHECK", "1").output().unwrap()),
        expected
    );
}
