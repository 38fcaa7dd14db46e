// Runs tests in a child process, so that one that traps does not end the run.

import Glibc

/// One outcome for each test, in order.
func runInWorkers(_ tests: [_Test]) -> [Outcome] {
    var outcomes = Array<Outcome>()
    while outcomes.count < tests.count {
        guard let child = Child() else {
            let worker = Worker(tests, startingAt: outcomes.count)
            worker.run(outcomes.count..<tests.count, depth: 0)
            worker.advance(to: tests.count)
            Child.exit()
        }
        let (ending, records) = child.wait()
        var unfinished = Outcome()
        for (record, text) in records {
            unfinished.add(record, text)
            if record == .end { outcomes.append(exchange(&unfinished, with: Outcome())) }
        }
        if outcomes.count < tests.count {
            unfinished.add(.failure, describe(ending))
            showProgress("")
            unfinished.printFailures(of: tests[outcomes.count])
            outcomes.append(unfinished)
        }
    }
    return outcomes
}

private func describe(_ ending: _Ending) -> String {
    switch ending {
    case .exitCode(let status): "exited with status \(status)"
    case .signal: ending == .timeLimit ? "ran past its time limit" : "trapped"
    }
}

/// Brings the tests of each suite that has a wrapper together, where the first of them is.
func groupedBySuite(_ tests: [_Test]) -> [_Test] {
    var firstPositions: [String: Int] = [:]
    let keys = tests.indices.map { (position: Int) -> [Int] in
        let suites = tests[position].wrappedSuites
        for suite in suites where firstPositions[suite] == nil { firstPositions[suite] = position }
        return suites.compactMap { firstPositions[$0] } + [position]
    }
    return tests.indices.sorted { keys[$0].lexicographicallyPrecedes(keys[$1]) }.map { tests[$0] }
}

extension _Test {
    fileprivate var wrappedSuites: [String] { enclosingSuites.filter { suiteWrappers[$0] != nil } }
}

/// A test lasts until the next one starts, so what goes wrong around a suite falls on its first or its last test.
private final class Worker {
    private let tests: [_Test]
    private var present: Int
    private var startTime = _secondsNow()

    init(_ tests: [_Test], startingAt position: Int) {
        self.tests = tests
        present = position
        announce()
    }

    /// The tests in `positions` are within the same `depth` wrappers, which have been entered.
    func run(_ positions: Range<Int>, depth: Int) {
        var start = positions.lowerBound
        while start < positions.upperBound {
            advance(to: start)
            var end = start + 1
            if let suite = tests[start].wrappedSuites.dropFirst(depth).first, let wrapper = suiteWrappers[suite] {
                while end < positions.upperBound && tests[end].enclosingSuites.contains(suite) { end += 1 }
                run(start..<end, within: wrapper, depth: depth + 1)
            } else {
                do { try tests[start].run() } catch { record(error) }
            }
            start = end
        }
    }

    private func run(_ positions: Range<Int>, within wrapper: _Wrapper, depth: Int) {
        var hasRun = false
        do {
            try wrapper {
                if !exchange(&hasRun, with: true) { run(positions, depth: depth) }
            }
            if !hasRun { throw _Skip(reason: "its suite did not run it") }
        } catch {
            for position in present..<positions.upperBound {
                advance(to: position)
                record(error)
            }
        }
    }

    private func record(_ error: any Error) {
        if let skip = error as? _Skip {
            send(.skip, skip.reason)
        } else if !(error is _Stop) {
            send(.failure, "threw \(error)")
        }
    }

    func advance(to position: Int) {
        while present < position {
            showProgress("")
            presentOutcome.withLock { exchange(&$0, with: Outcome()) }.printFailures(of: tests[present])
            fflush(nil)
            send(.end, String(_secondsNow() - startTime))
            present += 1
            startTime = _secondsNow()
            announce()
        }
    }

    private func announce() {
        if present < tests.count { showProgress("[\(present + 1)/\(tests.count)] \(tests[present].fullName.suffix(60))") }
    }
}

/// Replaces the line of progress, if there is a terminal to show it on.
private func showProgress(_ text: String) {
    if isatty(2) == 1 { fputs("\u{1B}[K\(text)\r", stderr) }
}

/// From a clock that never goes back.
public func _secondsNow() -> Double {
    var time = timespec()
    clock_gettime(CLOCK_MONOTONIC, &time)
    return Double(time.tv_sec) + Double(time.tv_nsec) / 1e9
}
