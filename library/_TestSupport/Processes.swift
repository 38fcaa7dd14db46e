// Copies of this process, in which code may trap or exit.

import Glibc

@_silgen_name("fork") private func forkProcess() -> Int32
@_silgen_name("_exit") private func exitAtOnce(_ status: Int32) -> Never
@_silgen_name("memfd_create") private func makeMemoryFile(_ name: UnsafePointer<CChar>, _ flags: UInt32) -> Int32
@_silgen_name("pread") private func readAt(_ file: Int32, _ bytes: UnsafeMutableRawPointer, _ count: Int, _ offset: Int) -> Int
@_silgen_name("alarm") private func setAlarm(_ seconds: UInt32) -> UInt32

public enum _Ending: Equatable {
    case exitCode(Int32)
    case signal(Int32)

    /// What `_withTimeLimit` ends a process with.
    static var timeLimit: _Ending { .signal(14) }
}

/// A file in memory that a child writes, and its parent then reads.
private struct Capture {
    // The flag keeps the file from the programs that a test starts.
    let descriptor = makeMemoryFile("test", 1)

    func finish() -> [UInt8] {
        defer { close(descriptor) }
        var all = Array<UInt8>()
        var chunk = Array<UInt8>(repeating: 0, count: 4096)
        while case let count = readAt(descriptor, &chunk, 4096, all.count), count > 0 { all += chunk.prefix(count) }
        return all
    }
}

/// A copy of this process, with only the present thread.
struct Child {
    private let reports = Capture()
    private let process: Int32

    /// Returns twice: in the parent, and with `nil` in the child.
    init?() {
        fflush(nil)
        process = reports.descriptor < 0 ? -1 : forkProcess()
        if process < 0 { stop("cannot start a process to run tests in") }
        if process == 0 {
            channel = reports.descriptor
            return nil
        }
    }

    static func exit() -> Never {
        fflush(nil)
        exitAtOnce(0)
    }

    func wait() -> (ending: _Ending, records: [(Record, String)]) {
        var status: Int32 = 0
        while waitpid(process, &status, 0) < 0 && errno == EINTR {}
        return (status & 0x7F == 0 ? .exitCode(status >> 8) : .signal(status & 0x7F), records(in: reports.finish()))
    }
}

/// Runs `body` in a child, whose failures count as the present test's.
public func _runToExit(_ body: () async throws -> Void) async -> (ending: _Ending, output: [UInt8], errors: [UInt8]) {
    let (output, errors) = (Capture(), Capture())
    guard let child = Child() else {
        dup2(output.descriptor, 1)
        dup2(errors.descriptor, 2)
        do { try await body() } catch { fatalError("Error raised at top level: \(error)") }
        Child.exit()
    }
    let (ending, records) = child.wait()
    for (record, text) in records { send(record, text) }
    return (ending, output.finish(), errors.finish())
}

/// Ends the worker, and with it the present test, if `body` takes longer.
public func _withTimeLimit(seconds: Int64, _ body: () throws -> Void) rethrows {
    _ = setAlarm(UInt32(clamping: seconds))
    defer { _ = setAlarm(0) }
    try body()
}
