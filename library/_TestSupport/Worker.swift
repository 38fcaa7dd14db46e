// Runs tests in a child process, so that one that traps does not end the run.
//
// The child tells its parent what happens as it goes, in records of a kind, some text and a zero byte.

import Glibc

@_silgen_name("fork") private func forkProcess() -> Int32
@_silgen_name("pipe2") private func makePipe(_ descriptors: UnsafeMutablePointer<Int32>, _ flags: Int32) -> Int32
@_silgen_name("waitpid") private func waitForProcess(
    _ process: Int32, _ status: UnsafeMutablePointer<Int32>, _ options: Int32
) -> Int32
@_silgen_name("_exit") private func exitAtOnce(_ status: Int32) -> Never

/// Keeps the programs that a test starts from holding the pipe open.
private var closeOnExec: Int32 { 0x80000 }

enum Record: UInt8 {
    case failure = 1
    case skip
    /// The text is the test's duration in seconds.
    case end
}

struct Outcome {
    var failures: [String] = []
    var skipReason: String? = nil
    var seconds = 0.0

    var isSkipped: Bool { failures.isEmpty && skipReason != nil }

    mutating func add(_ record: Record, _ text: String) {
        switch record {
        case .failure: failures.append(text)
        case .skip: skipReason = text
        case .end: seconds = Double(text) ?? 0
        }
    }

    func printFailures(of test: _Test) {
        if failures.isEmpty { return }
        print("failed: \(test.fullName)")
        for failure in failures { print("  \(failure)") }
    }
}

extension _Test {
    var fullName: String { "\(suite)/\(name)" }
}

/// In the child: the way to its parent, and what has happened in the present test.
private var channel: Int32 = -1
private var current = Outcome()

func send(_ record: Record, _ text: String) {
    current.add(record, text)
    var unsent = ArraySlice<UInt8>([record.rawValue] + text.utf8.filter { (byte: UInt8) -> Bool in byte != 0 } + [0])
    while !unsent.isEmpty {
        let written = unsent.withUnsafeBytes { (bytes: UnsafeRawBufferPointer) -> Int in
            write(channel, bytes.baseAddress, bytes.count)
        }
        if written <= 0 { return }
        unsent.removeFirst(written)
    }
}

/// One outcome for each test, in order.
func runInWorkers(_ tests: [_Test]) -> [Outcome] {
    var outcomes = Array<Outcome>()
    while outcomes.count < tests.count {
        var pipe: [Int32] = [0, 0]
        fflush(nil)
        let worker = makePipe(&pipe, closeOnExec) == 0 ? forkProcess() : -1
        if worker < 0 { stop("cannot start a process to run the tests in") }
        if worker == 0 {
            channel = pipe[1]
            for position in outcomes.count..<tests.count { run(tests[position], position: position, of: tests.count) }
            exitAtOnce(0)
        }
        close(pipe[1])
        var unfinished = Outcome()
        for bytes in readToEnd(pipe[0]).split(separator: 0) {
            guard let record = bytes.first.flatMap(Record.init(rawValue:)) else { continue }
            unfinished.add(record, String(decoding: bytes.dropFirst(), as: UTF8.self))
            if record == .end { outcomes.append(exchange(&unfinished, with: Outcome())) }
        }
        var status: Int32 = 0
        _ = waitForProcess(worker, &status, 0)
        if outcomes.count < tests.count {
            let signal = status & 0x7F
            unfinished.add(.failure, signal == 0 ? "exited with status \(status >> 8)" : "trapped")
            unfinished.printFailures(of: tests[outcomes.count])
            outcomes.append(unfinished)
        }
    }
    showProgress("")
    return outcomes
}

private func run(_ test: _Test, position: Int, of count: Int) {
    showProgress("[\(position + 1)/\(count)] \(test.fullName.suffix(60))")
    current = Outcome()
    let start = _secondsNow()
    do {
        try test.run()
    } catch let skip as _Skip {
        send(.skip, skip.reason)
    } catch is _Stop {
    } catch {
        send(.failure, "threw \(error)")
    }
    showProgress("")
    current.printFailures(of: test)
    fflush(nil)
    send(.end, String(_secondsNow() - start))
}

/// Replaces the line of progress, if there is a terminal to show it on.
private func showProgress(_ text: String) {
    if isatty(2) == 1 { fputs("\u{1B}[K\(text)\r", stderr) }
}

private func readToEnd(_ descriptor: Int32) -> [UInt8] {
    defer { close(descriptor) }
    var all = Array<UInt8>()
    var chunk = Array<UInt8>(repeating: 0, count: 4096)
    while case let count = read(descriptor, &chunk, 4096), count > 0 { all += chunk.prefix(count) }
    return all
}

/// From a clock that never goes back.
public func _secondsNow() -> Double {
    var time = timespec()
    clock_gettime(CLOCK_MONOTONIC, &time)
    return Double(time.tv_sec) + Double(time.tv_nsec) / 1e9
}
