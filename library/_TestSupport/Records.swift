// How a child process tells its parent what happens: in records of a kind, some text and a zero byte.

import Glibc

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
        print("failed: \(test.fullName)" + (test.title.map { " \"\($0)\"" } ?? ""))
        for failure in failures { print("  \(failure)") }
    }
}

/// In a child: the way to its parent, and what has happened in the present test.
var channel: Int32 = -1
let presentOutcome = _Guarded<Outcome>(Outcome())

func send(_ record: Record, _ text: String) {
    var unsent = ArraySlice<UInt8>([record.rawValue] + text.utf8.filter { (byte: UInt8) -> Bool in byte != 0 } + [0])
    presentOutcome.withLock { (outcome: inout Outcome) -> Void in
        outcome.add(record, text)
        while !unsent.isEmpty {
            let written = unsent.withUnsafeBytes { (bytes: UnsafeRawBufferPointer) -> Int in
                write(channel, bytes.baseAddress, bytes.count)
            }
            if written <= 0 { return }
            unsent.removeFirst(written)
        }
    }
}

func records(in bytes: [UInt8]) -> [(Record, String)] {
    bytes.split(separator: 0).compactMap { (part: ArraySlice<UInt8>) -> (Record, String)? in
        part.first.flatMap(Record.init(rawValue:)).map { ($0, String(decoding: part.dropFirst(), as: UTF8.self)) }
    }
}
