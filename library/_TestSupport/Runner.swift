// What XCTest and Testing share: the list of tests, and the record of failures.
//
// Top-level code that imports this module starts by registering every test of the program.

public struct _Test {
    /// `Module.Type`, or just the module for a test outside any type.
    public let suite: String
    public let name: String
    public let run: () throws -> Void

    public init(suite: String, name: String, run: @escaping () throws -> Void) {
        self.suite = suite
        self.name = name
        self.run = run
    }
}

/// Thrown to end a test that neither passes nor fails.
public struct _Skip: Error {
    public let reason: String

    public init(reason: String) { self.reason = reason }
}

/// Thrown to end a test whose failure is already recorded.
public struct _Stop: Error {
    public init() {}
}

private var tests: [_Test] = []
private var failures: [String] = []

public func _register(_ test: _Test) {
    tests.append(test)
}

public func _recordFailure(_ message: String, file: String, line: Int) {
    failures.append("\(file):\(line): \(message)")
}

public func _runTests() {
    var (passed, failed, skipped) = (0, 0, 0)
    for test in tests {
        failures = []
        var isSkipped = false
        do {
            try test.run()
        } catch is _Skip {
            isSkipped = true
        } catch is _Stop {
        } catch {
            failures.append("threw \(error)")
        }
        if !failures.isEmpty {
            failed += 1
            print("failed: \(test.suite)/\(test.name)")
            for failure in failures { print("  \(failure)") }
        } else if isSkipped {
            skipped += 1
        } else {
            passed += 1
        }
    }
    print("\(passed) passed, \(failed) failed" + (skipped > 0 ? ", \(skipped) skipped" : ""))
}
