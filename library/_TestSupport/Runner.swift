// The command line of a test program: `--filter REGEX`, `--skip REGEX`, `--list` and `--xunit-output FILE`.

import Glibc

/// Exits with status 1 if a test fails.
public func _runTests() {
    if !_runSelectedTests() { exit(1) }
}

/// Returns whether none failed.
@discardableResult
public func _runSelectedTests() -> Bool {
    let options = Options(CommandLine.arguments.dropFirst())
    let tests = groupedBySuite(registeredTests.filter(options.selects))
    if options.onlyLists {
        for test in tests { print(test.fullName) }
        return true
    }
    if tests.isEmpty && !registeredTests.isEmpty { fputs("warning: no test matches the filter\n", stderr) }

    let outcomes = runInWorkers(tests)
    let failed = outcomes.count { (outcome: Outcome) -> Bool in !outcome.failures.isEmpty }
    let skipped = outcomes.count { (outcome: Outcome) -> Bool in outcome.isSkipped }
    print("\(outcomes.count - failed - skipped) passed, \(failed) failed" + (skipped > 0 ? ", \(skipped) skipped" : ""))
    if let path = options.reportPath { save(junitReport(Array(zip(tests, outcomes))), to: path) }
    return failed == 0
}

func stop(_ message: String) -> Never {
    fputs("error: \(message)\n", stderr)
    exit(1)
}

private struct Options {
    var filters: [Regex<AnyRegexOutput>] = []
    var skips: [Regex<AnyRegexOutput>] = []
    var onlyLists = false
    /// As the system gave it, since a path need not be UTF-8.
    var reportPath: UnsafePointer<CChar>? = nil

    init(_ arguments: ArraySlice<String>) {
        var rest = arguments
        while let flag = rest.popFirst() {
            func value() -> String {
                guard let text = rest.popFirst() else { stop("'\(flag)' needs a value") }
                return text
            }
            func pattern() -> Regex<AnyRegexOutput> {
                let text = value()
                do { return try Regex<AnyRegexOutput>(text) } catch {
                    stop("'\(text)' is not a regular expression: \(error)")
                }
            }
            switch flag {
            case "--filter": filters.append(pattern())
            case "--skip": skips.append(pattern())
            case "--list": onlyLists = true
            case "--xunit-output":
                reportPath = UnsafePointer(CommandLine.unsafeArgv[rest.startIndex])
                _ = value()
            default: stop("unknown option '\(flag)'")
            }
        }
    }

    func selects(_ test: _Test) -> Bool {
        let matches = { (pattern: Regex<AnyRegexOutput>) -> Bool in
            test.fullName.contains(pattern) || test.swiftPMName.contains(pattern)
        }
        return (filters.isEmpty || filters.contains(where: matches)) && !skips.contains(where: matches)
    }
}

private func junitReport(_ results: [(_Test, Outcome)]) -> String {
    var cases = ""
    var (failed, skipped, seconds) = (0, 0, 0.0)
    for (test, outcome) in results {
        cases +=
            "    <testcase classname=\(quoted(test.suite)) name=\(quoted(test.name)) time=\(quoted(outcome.seconds))>\n"
        for failure in outcome.failures { cases += "      <failure message=\(quoted(failure))/>\n" }
        if outcome.isSkipped { cases += "      <skipped message=\(quoted(outcome.skipReason ?? ""))/>\n" }
        cases += "    </testcase>\n"
        failed += outcome.failures.isEmpty ? 0 : 1
        skipped += outcome.isSkipped ? 1 : 0
        seconds += outcome.seconds
    }
    return """
        <?xml version="1.0" encoding="UTF-8"?>
        <testsuites>
          <testsuite name="TestResults" tests="\(results.count)" failures="\(failed)" errors="0" skipped="\(skipped)" time=\(quoted(seconds))>
        \(cases)  </testsuite>
        </testsuites>

        """
}

private func quoted(_ seconds: Double) -> String { quoted(String((seconds * 1000).rounded() / 1000)) }

/// An XML attribute value. XML cannot hold most control characters at all.
private func quoted(_ text: String) -> String {
    var result = "\""
    for scalar in text.unicodeScalars {
        switch scalar {
        case "<", ">", "&", "\"", "\t", "\n", "\r": result += "&#\(scalar.value);"
        case ..<" ", "\u{FFFE}", "\u{FFFF}": result += "\u{FFFD}"
        default: result.unicodeScalars.append(scalar)
        }
    }
    return result + "\""
}

private func save(_ text: String, to path: UnsafePointer<CChar>) {
    guard let file = fopen(path, "w"), fputs(text, file) >= 0, fclose(file) == 0 else {
        stop("cannot write the report to '\(String(cString: path))': \(String(cString: strerror(errno)))")
    }
}
